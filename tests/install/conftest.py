import installs
import pytest


@pytest.fixture(scope="module", autouse=True)
def no_path_to_the_checkout():
    """These tests must import what they installed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONPATH", raising=False)
        yield


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """The learner's wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    return installs.wheel(installs.copy(folder / "source"), folder)
