"""`course release`: one class's copy of a homework, its solution and its autograder."""

import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import requires
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import yaml
from nbformat import NotebookNode

from course_utils.paths import PACKAGE, ROOT
from course_utils.teaching import masters, run, stored
from course_utils.teaching.assign import Assigned, assign
from course_utils.teaching.setup_cell import add_badges

PRACTICE_KEY = "the-public-practice-copy"
MARKER = re.compile(
    r"^.*#\s*(BEGIN )?SOLUTION\b.*|^\s*#\s*(HIDDEN|DRAW)\b.*|^\s*hidden: true", re.M
)


def student_copy(name: str, language: str) -> NotebookNode:
    """The copy in notebooks/homework/."""
    nb = assign(masters.find(name), PRACTICE_KEY, language).student
    add_badges(nb, Path("notebooks", "zh" * (language == "zh"), "homework", f"{name}.ipynb"))
    return nb


def _lines(text: str) -> set[str]:
    return {" ".join(line.partition("#")[0].split()) for line in text.splitlines()}


def _refuse_leaks(made: Assigned, key: str | None) -> None:
    sources = [cell.source for cell in made.student.cells]
    files = [data.decode(errors="replace") for data in made.student_files.values()]
    text = "\n".join(sources + files)
    if key and re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text):
        raise ValueError("the key appears in the students' copy: remove it, or choose another")
    if marker := MARKER.search(text):
        raise ValueError(
            f"a solution or hidden test would reach students: {marker[0].strip()!r} is outside "
            "a SOLUTION or TESTS block"
        )
    if hidden := [s for s in sources if "hidden=True" in s or "'hidden': True" in s]:
        raise ValueError(f"a hidden test would reach students: {hidden[0][:60]!r}")
    answers = [
        c for c in made.solution.cells if "otter_assign_solution_cell" in c.metadata.get("tags", [])
    ]
    stubs = [
        c.source for c in made.student.cells if "otter_answer_cell" in c.metadata.get("tags", [])
    ]
    removed = _lines("\n".join(cell.source for cell in answers)) - _lines("\n".join(stubs))
    shown = " ".join(text.split())
    for stub in stubs:
        if re.search(r"^\s*\.\.\.$", stub, re.M) and stub.count("(") != stub.count(")"):
            raise ValueError("part of a solution would reach students: # SOLUTION hides one line")
    for line in sorted(removed):
        if len(line) > 24 and not line.startswith(("import ", "from ", "for ")) and line in shown:
            raise ValueError(f"a solution would reach students: {line!r} is in their copy too")


def _gradescope(made: Assigned, blank: dict) -> bytes:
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
    config["plugins"] = [*config.get("plugins", []), {"course_utils.teaching.inside.Repair": blank}]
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


def _blank(student: NotebookNode) -> dict[str, list[str]]:
    """The students' code cells by role: what is given, what they fill in, and the checks."""
    roles: dict[str, list[str]] = {"given": [], "stubs": [], "checks": []}
    for cell in student.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "code":
            check = "setup" in tags or cell.source.startswith("grader.check(")
            stub = "otter_answer_cell" in tags and (
                "..." in cell.source or "pass" in cell.source.split()
            )
            role = "checks" if check else "stubs" if stub else "given"
            roles[role].append(cell.source)
    return roles


def _prove(made: Assigned, autograder: bytes, blank: dict) -> dict[str, float]:
    """Grade the solution and the blank copy. Returns each question's points."""
    with TemporaryDirectory() as folder:
        runner = run.Runner(Path(folder), autograder, blank, sandbox=False)
        with ThreadPoolExecutor() as pool:
            solved, empty = pool.map(runner.grade, [made.solution, made.student])
    if reason := solved.get("reason") or empty.get("reason"):
        raise ValueError(f"the master could not be graded: {reason}")
    for name, marks in solved["questions"].items():
        if marks["score"] < marks["points"]:
            why = "; ".join([*solved["errors"], *marks["messages"]])
            raise ValueError(f"the solution of {name} fails its own tests. {why}")
        if empty["questions"][name]["score"] >= marks["points"] > 0:
            raise ValueError(f"the solution of {name} would reach students: the blank copy passes")
    return {name: marks["points"] for name, marks in solved["questions"].items()}


def release(homework: str, key: str, out: Path, language: str = "en") -> list[Path]:
    if not key.strip():
        raise ValueError("the key is empty")
    master = masters.find(homework)
    name, made = master.stem, assign(master, key, language)
    # A short key may be an ordinary word of a bundled homework, which cannot hold any key.
    _refuse_leaks(made, None if homework == name and len(key) < 12 else key)
    draw = masters.secret(name, key)[:4].hex()
    made.student.metadata.course["draw"] = made.solution.metadata.course["draw"] = draw
    blank = _blank(made.student)
    autograder = _gradescope(made, blank)
    record = {
        "version": stored.VERSION,
        "name": name,
        "language": language,
        "draw": draw,
        "points": _prove(made, autograder, blank),
        "written": made.written,
        "blank": blank,
        "prose": [cell.source for cell in made.student.cells if cell.cell_type == "markdown"],
    }
    files = {
        f"student/{name}.ipynb": nbformat.writes(made.student).encode(),
        **{f"student/{file}": data for file, data in made.student_files.items()},
        f"instructor/{name}_solution.ipynb": nbformat.writes(made.solution).encode(),
        f"instructor/{name}_autograder.zip": autograder,
        "instructor/release.json": json.dumps(record, indent=1).encode(),
    }
    for file, data in files.items():
        if (out / file).exists() and (out / file).read_bytes() != data:
            raise ValueError(f"{out / file} exists and differs; give --out a new folder")
    for file, data in files.items():
        (out / file).parent.mkdir(parents=True, exist_ok=True)
        (out / file).write_bytes(data)
    return [out / file for file in files]
