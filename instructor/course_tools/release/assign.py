"""Run Otter Assign on a master, and add the course's set-up cell and public checks."""

import re
import subprocess
import sys
import zipfile
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_raw_cell

from course_tools.gradebook.written_answers import PROMPTS
from course_tools.notebooks.setup_cell import folded, setup_cell
from course_tools.release import masters
from course_tools.student_process.worker import UNUSED

SKIP_IMPORTS = f"import sys; sys.modules.update(dict.fromkeys({UNUSED}))"
CONFIG = """# ASSIGNMENT CONFIG
init_cell: false
export_cell: false
check_all_cell: false
solutions_pdf: false
template_pdf: false
runs_on: default
tests: {files: true}"""
PREAMBLE = """import numpy as np
from course_utils.homework import close, own
from course_utils.settings import tr
"""
_CHECKS = (
    "# @title The public checks · 公开检查\nfrom course_utils.homework import PublicChecks\n\n"
)


@dataclass
class Assigned:
    """The notebooks and files that one master and one key give."""

    student: NotebookNode
    solution: NotebookNode
    autograder: dict[str, bytes]
    student_files: dict[str, bytes]
    written: dict[str, dict]  # for each written question, its points and its statement


def _written_questions(master: NotebookNode) -> dict[str, dict]:
    """Find the questions that a person marks."""
    found = {}
    for cell, following in zip(master.cells, master.cells[1:], strict=False):
        if cell.cell_type == "raw" and re.match(r"#\s*BEGIN QUESTION", cell.source, re.I):
            config = yaml.safe_load(cell.source)
            if config.get("manual"):
                found[config["name"]] = {
                    "points": config.get("points", 0),
                    "statement": following.source,
                }
    return found


def _add_set_up(nb: NotebookNode, name: str, language: str, public: dict[str, str]) -> NotebookNode:
    """Add the set-up cell and the public tests below the title, and remove Otter's comments."""
    tests = "".join(f"    {question!r}: {source!r},\n" for question, source in public.items())
    checks = f"grader = PublicChecks({{\n{tests}}})"
    at = int(nb.cells[0].cell_type == "markdown")
    nb.cells[at:at] = [folded(setup_cell(language)), folded(_CHECKS + checks)]
    for cell in nb.cells:
        cell.source = re.sub(r"<!-- (BEGIN|END) QUESTION -->", "", cell.source).strip()
        cell.source = cell.source.replace(PROMPTS["en"], PROMPTS[language])
    nb.cells = [cell for cell in nb.cells if cell.source]
    nb.nbformat_minor = 5
    for i, cell in enumerate(nb.cells):
        cell.id = f"cell-{i}"
    nb.metadata.course = {"version": 1, "homework": name}
    return nb


def _files(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def _otter_assign(master: NotebookNode, path: Path, beside: Path) -> None:
    """Save the master at `path`, with its support files from `beside`, and run Otter on it."""
    master = deepcopy(master)
    for cell in master.cells:  # Otter looks for support files beside the master
        if cell.cell_type == "raw" and re.match(r"#\s*ASSIGNMENT CONFIG", cell.source, re.I):
            config = yaml.safe_load(cell.source) or {}
            lists = (config.get(k) for k in ("files", "autograder_files", "requirements"))
            for name in (name for names in lists if isinstance(names, list) for name in names):
                if (beside / name).is_file() and ".." not in name and not Path(name).is_absolute():
                    (path.parent / name).parent.mkdir(parents=True, exist_ok=True)
                    (path.parent / name).write_bytes((beside / name).read_bytes())
    master.cells.append(new_raw_cell(CONFIG))
    master.nbformat_minor = 5
    nbformat.write(nbformat.validator.normalize(master)[1], path)
    # In a process of its own, because Otter writes files in the locale's encoding.
    code = f"{SKIP_IMPORTS}; from otter.assign import main; "
    code += "main(sys.argv[1], 'out', no_run_tests=True)"
    command = [sys.executable, "-X", "utf8", "-c", code, path.name]
    run = subprocess.run(command, cwd=path.parent, capture_output=True, encoding="utf-8")
    if run.returncode:
        cause = run.stderr.rpartition("\nTraceback")[2].strip().splitlines()[-1]
        raise ValueError(f"Otter Assign refused {path.stem}: {cause}")


def _with_preamble(files: dict[str, bytes]) -> dict[str, bytes]:
    """Start each file of tests with the imports that every test may rely on."""
    tests = [name for name in files if name.startswith("tests/")]
    return files | {name: PREAMBLE.encode() + files[name] for name in tests}


def assign(master: Path, key: str, language: str) -> Assigned:
    """Make the students' copy, the solution and Otter's autograder files for this key."""
    nb, file = masters.filled_in(master, key, language), f"{master.stem}.ipynb"
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        _otter_assign(nb, folder / file, master.parent)
        given = _with_preamble(_files(folder / "out/student"))
        solution = nbformat.read(folder / "out/autograder" / file, 4)
        with zipfile.ZipFile(next(folder.glob("out/autograder/*-autograder_*.zip"))) as archive:
            autograder = _with_preamble({name: archive.read(name) for name in archive.namelist()})
    student = nbformat.reads(given.pop(file).decode(), 4)
    tests = [name for name in given if name.startswith("tests/")]
    if not tests:
        raise ValueError(f"{master.name} has no question with tests")
    public = {Path(name).stem: re.sub(r"\r", "", given.pop(name).decode()) for name in tests}
    student, solution = (_add_set_up(n, master.stem, language, public) for n in (student, solution))
    return Assigned(student, solution, autograder, given, _written_questions(nb))
