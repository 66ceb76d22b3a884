"""Make the autograder zip. Gradescope takes it, and `course grade` reads its tests from it."""

import io
import json
import zipfile
from dataclasses import asdict
from importlib.metadata import requires
from pathlib import Path

import yaml

from course_tools.judge.autograder import OUR_CODE, Files
from course_tools.paths import PACKAGE, ROOT
from course_tools.records import Release
from course_utils import paths as learner

PLUGIN = "course_tools.gradebook.platforms.gradescope.Grader"
LOCK = "requirements.lock"
_RUN = b"""import os, sys
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "files"))
from course_tools.gradebook.platforms import gradescope

if __name__ == "__main__":
    gradescope.main("/autograder")
"""


def _code(package: Path, leaving_out: str) -> Files:
    paths = (path for path in package.rglob("*") if path.suffix in (".py", ".js", ".css"))
    return {
        f"files/{path.relative_to(package.parent).as_posix()}": path.read_bytes()
        for path in paths
        if not path.is_relative_to(package / leaving_out)
    }


def _packages() -> Files:
    """Collect our code and data, which are on no index and so travel in the zip."""
    data = learner.DATA_FILES
    files = {f"files/course_utils/_bundled/data/{path.name}": path.read_bytes() for path in data}
    return files | _code(learner.PACKAGE, "_bundled") | _code(PACKAGE, "_course")


def _environment(text: bytes) -> bytes:
    """Add the libraries that grading needs to Otter's environment.yml, at the locked versions."""
    environment = yaml.safe_load(text)
    needs = requires("nonlinear-transforms-course") or []
    base = [need for need in needs if "extra" not in need and not need.startswith("jupyterlab")]
    pip = next(part["pip"] for part in environment["dependencies"] if isinstance(part, dict))
    ours = [*base, "psutil", "pydantic>=2", f"-c /autograder/source/{LOCK}"]
    pip += [need for need in ours if need not in pip]
    return yaml.safe_dump(environment).encode()


def _config(text: bytes, release: Release) -> bytes:
    """Add our plugin to Otter's configuration, in place of any earlier one of ours."""
    config = json.loads(text)
    config.pop("assignment_name", None)  # Otter would refuse a notebook with stripped metadata
    config["show_hidden"] = True  # after publishing; the plugin takes out the tests' messages
    theirs = [p for p in config.get("plugins", []) if not str(p).startswith("{'course_")]
    config["plugins"] = [{PLUGIN: asdict(release)}, *theirs]
    return json.dumps(config, indent=2).encode()


def gradescope_zip(autograder: Files, release: Release) -> bytes:
    """Zip Otter's files, or those of an earlier zip, with the current packages and plugin."""
    files = {n: data for n, data in autograder.items() if not n.startswith(OUR_CODE)}
    files |= _packages()
    files["environment.yml"] = _environment(files["environment.yml"])
    files["otter_config.json"] = _config(files["otter_config.json"], release)
    files["run_otter.py"] = _RUN
    files[LOCK] = (ROOT / LOCK).read_bytes()
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)  # undated, so that the same key gives the same bytes
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
