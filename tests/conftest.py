import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from course_utils import cli

settings.register_profile("course", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("course")


@pytest.fixture(scope="session")
def program():
    """Find a system program by any of its names. A user gets a skip; CI gets a failure."""

    def find(*names):
        for name in names:
            if found := shutil.which(name):
                return found
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"this test needs {names[0]}, which is not on PATH")

    return find


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data with published answers, which we may not bundle."""
    if not (folder := os.environ.get("COURSE_REFERENCE_DATA")):
        pytest.skip("set COURSE_REFERENCE_DATA to check the published answers")
    return Path(folder)


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    chromium = program("chromium", "chromium-browser", "google-chrome", "chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def course(capsys, monkeypatch):
    """Run the `course` command in this process."""

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["course", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return run
