from types import SimpleNamespace

import IPython.display
import pytest

from course_utils.maths import progress


@pytest.fixture
def updates(monkeypatch):
    """What a notebook's output would be updated with."""
    seen = []
    handle = SimpleNamespace(update=lambda data, raw: seen.append(data))
    monkeypatch.setattr(IPython, "get_ipython", lambda: SimpleNamespace(kernel=object()))
    monkeypatch.setattr(IPython.display, "display", lambda *_, **__: handle)
    return seen


def test_a_bar_in_a_notebook_leaves_nothing_behind_even_when_interrupted(updates, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    with pytest.raises(KeyboardInterrupt), progress.progress(3, "fits"):
        raise KeyboardInterrupt
    assert "fits" in updates[0]["text/plain"] and updates[-1] == {}


def test_quick_work_shows_no_bar(updates):
    with progress.progress(3, "fits") as bar:
        bar.update(3)
    assert updates == []
