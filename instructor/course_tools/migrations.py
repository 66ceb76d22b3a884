"""Migrations for what instructors stored with earlier releases: an address, results and marks.

What handed-out homework needs is in `course_utils.migrations`, since learners run that too.
"""

import re
from pathlib import Path

from course_tools import versioned_json
from course_tools.gradebook import platform_gradebook
from course_tools.gradebook.platforms.common import number
from course_tools.paths import ROOT
from course_tools.records import GRADED, MISSING, Mark, Release, Result
from course_utils.tables.text import as_text

NOTE = "marked by an earlier version; give this file again to regrade it"


def address_files() -> list[Path]:
    """Find an `address.json` that `course publish` once wrote inside the package, newest first.

    When a fork merges the move to instructor/, git may carry the file along with its folder.
    """
    folders = ["instructor/course_tools/*", "course_utils/authoring", "course_utils/teaching"]
    return [path for folder in folders for path in ROOT.glob(f"{folder}/address.json")]


def unnumbered_result(path: Path) -> Result | None:
    """Load a result that was stored before the grading rules were numbered, if it still holds.

    Later rules only ever give more, so full marks stand, and any other result is graded again.
    """
    result = versioned_json.load(Result, path) if path.exists() else None
    return result if result and result.full else None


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
