"""Copy the course out of the checkout, build its wheels, and install them."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from course_utils.paths import ROOT

SKIPPED = shutil.ignore_patterns(
    ".*", "node_modules", "__pycache__", "_site", "dist", "address.json"
)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def copy(folder):
    return shutil.copytree(ROOT, folder, ignore=SKIPPED)


def commit(folder):
    run("git", "init", "-q", "-b", "main", cwd=folder)
    run("git", "add", "-A", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "copy", cwd=folder)


def wheel(source, folder):
    """Build the wheel of one of the two projects, with the hatchling that is installed here."""
    build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation"]
    run(*build, "-w", folder, source)
    return next(folder.glob("*.whl"))


def python_in(environment):
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def environment(folder, *requirements, without=()):
    """Make an environment, install these in it with no index, and return its Python.

    To be quick it borrows this environment's libraries, apart from the course's two packages and
    those named in `without`. test_first_start.py and test_environments.py install everything.
    """
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (borrowed := folder / "borrowed").mkdir()
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if not path.name.startswith(("course_", "nonlinear_", *without)):
            (borrowed / path.name).symlink_to(path)
    (next(folder.rglob("site-packages")) / "borrowed.pth").write_text(str(borrowed))
    python = python_in(folder)
    if requirements:
        install = [python, "-m", "pip", "install", "--no-index", "--no-build-isolation"]
        run(*install, *requirements, cwd=folder)
    return python
