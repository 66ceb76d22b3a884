"""`course release`: one class's copy of a homework, its solution and its autograder."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from course_utils.authoring import catalogue
from course_utils.authoring.setup_cell import add_badges
from course_utils.grading import runner, versioned_json
from course_utils.releasing import masters
from course_utils.releasing.assign import Assigned, assign
from course_utils.releasing.autograder import gradescope_zip
from course_utils.releasing.leaks import refuse_leaks

PRACTICE_KEY = "the-public-practice-copy"


def student_copy(name: str, language: str) -> NotebookNode:
    """The copy in notebooks/homework/."""
    nb = assign(masters.find(name), PRACTICE_KEY, language).student
    add_badges(nb, catalogue.homework_path(name, language))
    return nb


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
        grader = runner.Runner(Path(folder), autograder, blank, sandbox=False)
        with ThreadPoolExecutor() as pool:
            solved, empty = pool.map(grader.grade, [made.solution, made.student])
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
    refuse_leaks(made, None if homework == name and len(key) < 12 else key)
    draw = masters.secret(name, key)[:4].hex()
    made.student.metadata.course["draw"] = made.solution.metadata.course["draw"] = draw
    blank = _blank(made.student)
    autograder = gradescope_zip(made, blank)
    record = {
        "version": versioned_json.VERSION,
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
