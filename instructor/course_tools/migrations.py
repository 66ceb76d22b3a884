"""Migrations for what instructors stored with earlier releases: an address, results and marks.

What handed-out homework needs is in `course_utils.migrations`, since learners run that too.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path

from course_tools import versioned_json
from course_tools.gradebook import platform_gradebook, students
from course_tools.gradebook.class_state import ClassFolder, digest, digest_of
from course_tools.gradebook.platforms.common import GradebookLayout, number
from course_tools.paths import ROOT
from course_tools.records import GRADED, MISSING, Cell, Mark, Release, Result
from course_utils.tables.text import as_text

NOTE = "marked by an earlier version; give this file again to regrade it"


def address_files() -> list[Path]:
    """Find an `address.json` that `course publish` once wrote inside the package, newest first.

    When a fork merges the move to instructor/, git may carry the file along with its folder.
    """
    folders = ["instructor/course_tools/*", "course_utils/authoring", "course_utils/teaching"]
    return [path for folder in folders for path in ROOT.glob(f"{folder}/address.json")]


def _notebooks_sent(
    class_folder: ClassFolder, layout: GradebookLayout | None
) -> Iterator[tuple[str, list[Cell]]]:
    """Yield the student's id and the cells of every notebook that any run was given."""
    for batch in class_folder.state.deliveries:
        for student in students.identify([batch], class_folder.state.homework, layout):
            for entry in (entry for entry in student.entries if entry.copy):
                yield student.submitter.id, class_folder.read(entry).cells


def remember_what_markers_saw(
    class_folder: ClassFolder, marks: list[Mark], autograder: Path, layout: GradebookLayout | None
) -> None:
    """Bring up to date a class.json that does not record the tests' scores of each version.

    Those scores are in the results that were stored under rules number 2. Such a class.json also
    knows an automatic answer by its own cells alone. Where those are the same in the student's
    latest notebook, it is taken to rest on the same code, so only a change of score outdates it.
    """
    state, release = class_folder.state, class_folder.release
    if state.test_scores or not state.answers:
        return
    settings: dict[str, object] = {"blank": asdict(release.blank), "seconds": state.seconds}
    settings["language"] = release.language
    basis = [sha256(autograder.read_bytes()).hexdigest(), settings, 2]
    graded = {mark.id: mark for mark in marks if mark.test_scores}
    for key, cells in _notebooks_sent(class_folder, layout):
        version = "v" + digest_of(cells)[:8]
        if not (mark := graded.get(key)) or not mark.result or version not in state.answers:
            continue
        name = digest(json.dumps([basis, mark.team or key, [*map(asdict, cells)]]).encode())
        path = class_folder.out / "results" / f"{name}.json"
        seen = versioned_json.load(Result, path) if path.exists() else mark.result
        state.test_scores[version] = replace(mark, result=seen).test_scores
        for question, code in mark.code.items():
            if state.answers[version].get(question) == digest(code.encode())[:8]:
                state.answers[version][question] = (
                    mark.result.questions[question].rests_on or mark.version
                )


def _rows(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    rows, _ = platform_gradebook.split(as_text(path.read_bytes()))
    bare = [[re.sub(r"^'(?=\s*[=+@-])", "", cell) for cell in row] for row in rows if any(row)]
    return [dict(zip(bare[0], row, strict=False)) for row in bare[1:]]


def _stored(out: Path) -> dict[str, list[Result]]:
    found: dict[str, list[Result]] = {}
    for path in sorted(out.glob("results/*.json"), key=lambda path: path.stat().st_mtime):
        key = versioned_json.read(path).get("student_id", "")
        found.setdefault(key, []).append(versioned_json.load(Result, path))
    return found


def _result(row: dict[str, str], stored: list[Result]) -> Result:
    """Return the stored result of a student that this row of grades.csv reports."""
    score = number(row.get("score", ""))
    matching = [result for result in stored if not result.reason and result.score == score]
    if row["status"] == GRADED and matching:
        return matching[-1]
    if score is not None:
        return Result(reason=f"grades.csv had {score:g}, which no stored result confirms")
    return Result(reason=row.get("reason") or "it needed review")


def marks(out: Path, release: Release) -> list[Mark]:
    """Read the marks from an output folder of the first format, which has no `class.json`.

    It has no copies of the notebooks either, so its marks stand until their files are given again.
    """
    rows = [row for row in _rows(out / "grades.csv") if row.keys() >= {"student_id", "status"}]
    if rows and not rows[0].keys() >= release.points.keys():
        raise ValueError(f"{out} holds the marks of another homework; give another --out")
    stored, found = _stored(out), {}
    for row in (row for row in rows if row["status"] != MISSING):
        key = row["student_id"]
        result = _result(row, stored.get(key, []))
        found[key] = Mark(key, row.get("name", ""), row.get("late") == "yes", result, [NOTE])
        if row.get("reason") and not result.reason:
            found[key].notes.insert(0, row["reason"])
    for row in _rows(out / "written.csv"):
        if (mark := found.get(row.get("student_id", ""))) and "answer" in row:
            mark.written[row["question"]] = row["answer"]
    return list(found.values())
