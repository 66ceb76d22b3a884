"""Run the programs that the build needs: npm, Node.js and pip."""

import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent


def run(purpose: str, *command: str | Path, cwd: Path, stdin: str = "") -> str:
    """Run a command and return its output. If it fails, say "could not <purpose>" and why."""
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise ValueError(f"could not {purpose}: {done.stderr[-800:]}")
    return done.stdout


def program(name: str) -> str:
    """Return the path of `node` or `npm`."""
    if not (found := shutil.which(name)):
        raise ValueError(f"building the site needs {name}, from Node.js")
    return found


class Node:
    """Node.js, with the packages of package-lock.json installed in a new working folder.

    They cannot go beside this file, which may be in a read-only site-packages.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.modules = folder, folder / "node_modules"
        folder.mkdir()
        for file in [*HERE.glob("package*.json"), *HERE.glob("node/*.js")]:
            shutil.copyfile(file, folder / file.name)
        options = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--loglevel=error"]
        run("fetch the site's npm packages", program("npm"), "ci", *options, cwd=folder)

    def run(self, purpose: str, script: str, stdin: str) -> str:
        """Run one of the scripts in node/, and return its output."""
        return run(purpose, program("node"), script, cwd=self.folder, stdin=stdin)
