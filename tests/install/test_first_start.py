"""run.py in a fresh copy, with the real pip. Run it with `python3 run.py test -m environments`."""

import os
import sys

import installs
import pytest
from installs import run

pytestmark = pytest.mark.environments
EXECUTE = ["-m", "nbconvert", "--to=notebook", "--execute", "--stdout"]


def packages(python):
    return set(run(python, "-m", "pip", "list", "--format=freeze").lower().split())


def names(frozen):
    return {line.split("==")[0] for line in frozen}


def test_a_learners_install_is_light_and_enough_and_grows(tmp_path):
    source = installs.copy(tmp_path / "my course")
    run(sys.executable, "run.py", "install", cwd=source)
    python = installs.python_in(source / ".venv")
    first = packages(python)
    assert not names(first) & {"otter_grader", "otter-grader", "playwright", "mypy", "pytest"}

    env = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    notebooks = source / "notebooks"
    run(python, *EXECUTE, notebooks / "00_start_here.ipynb", env=env, cwd=source)
    homework = run(python, *EXECUTE, notebooks / "homework/hw1.ipynb", env=env, cwd=source)
    assert "✗ q" in homework  # the public checks ran, on the blank answers
    assert packages(python) == first  # and the set-up cell found nothing missing
    assert int(run("du", "-sk", source / ".venv").split()[0]) * 1024 < 800e6

    run(sys.executable, "run.py", "release", "hw1", "--key", "k", "--out", "r", cwd=source)
    assert first < packages(python)
    assert "pytest" not in names(packages(python))
    run(python, "-m", "pip", "check")
