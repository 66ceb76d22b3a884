"""The zip that Gradescope takes, and that `course grade` reads its tests from."""

import io
import json
import zipfile
from importlib.metadata import requires

import yaml

from course_utils.paths import PACKAGE, ROOT
from course_utils.releasing.assign import Assigned


def gradescope_zip(made: Assigned, blank: dict) -> bytes:
    """Otter's zip, with the course's package, which is on no index, and our notebook repairs."""
    files = dict(made.autograder)
    for path in sorted(p for p in PACKAGE.rglob("*") if p.suffix in (".py", ".js", ".css")):
        files[f"files/course_utils/{path.relative_to(PACKAGE).as_posix()}"] = path.read_bytes()
    for path in (ROOT / "data").glob("*.csv"):
        files[f"files/course_utils/_bundled/data/{path.name}"] = path.read_bytes()
    environment = yaml.safe_load(files["environment.yml"])
    needs = requires("nonlinear-transforms-course") or []
    pip = next(part["pip"] for part in environment["dependencies"] if isinstance(part, dict))
    pip += [need for need in needs if "extra" not in need and not need.startswith("jupyterlab")]
    files["environment.yml"] = yaml.safe_dump(environment).encode()
    config = json.loads(files["otter_config.json"])
    config.pop("assignment_name", None)  # Otter would refuse a notebook with stripped metadata
    config["plugins"] = [*config.get("plugins", []), {"course_utils.grading.worker.Repair": blank}]
    files["otter_config.json"] = json.dumps(config, indent=2).encode()
    path_line = (
        b"import os, sys\nsys.path.insert(0, os.path.join(os.path.dirname(__file__), 'files'))\n"
    )
    files["run_otter.py"] = path_line + files["run_otter.py"]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)  # undated, so that the same key gives the same bytes
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
