"""Copies of the course outside the checkout."""

import os
import shutil
import subprocess
import sys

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
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, source)
    return next(folder.glob("*.whl"))


def python_in(environment):
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
