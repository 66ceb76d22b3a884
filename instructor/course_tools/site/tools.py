"""The npm packages of package.json, at the versions of its lock, in a working folder."""

import shutil
import subprocess
from pathlib import Path

BOOK = Path(__file__).parent


def run(what: str, *command: str | Path, cwd: Path, given: str = "") -> str:
    """What the command prints."""
    done = subprocess.run(command, cwd=cwd, input=given, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise ValueError(f"could not {what}: {done.stderr[-800:]}")
    return done.stdout


def program(name: str) -> str:
    if not (found := shutil.which(name)):
        raise ValueError(f"building the site needs {name}, from Node.js")
    return found


class Tools:
    """`folder` holds copies of js/ and css/ beside node_modules/, so they can import from it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.modules = folder, folder / "node_modules"
        unneeded = shutil.ignore_patterns("*.py", "__pycache__", "node_modules")
        shutil.copytree(BOOK, folder, ignore=unneeded, dirs_exist_ok=True)
        options = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--loglevel=error"]
        run("fetch the site's npm packages", program("npm"), "ci", *options, cwd=folder)

    def node(self, what: str, script: str, given: str) -> str:
        """Run a script of node/, which reads `given`."""
        return run(what, program("node"), f"node/{script}", cwd=self.folder, given=given)
