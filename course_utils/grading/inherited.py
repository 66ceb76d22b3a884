"""Take over the class from an output folder of the first format, which had no `class.json`.

That folder has no copies of the notebooks, so its marks stand until their files are given again.
"""

import re
from pathlib import Path

from course_utils.grading import gradebook, versioned_json
from course_utils.grading.platforms.common import number
from course_utils.grading.records import GRADED, MISSING, Mark, Release, Result
from course_utils.tables.rows import as_text

NOTE = "marked by an earlier version; give this file again to regrade it"


def _rows(path: Path) -> list[dict[str, str]]:
    if not path.exists():
        return []
    rows, _ = gradebook.split(as_text(path.read_bytes()))
    bare = [[re.sub(r"^'(?=\s*[=+@-])", "", cell) for cell in row] for row in rows if any(row)]
    return [dict(zip(bare[0], row, strict=False)) for row in bare[1:]]


def _stored(out: Path) -> dict[str, list[Result]]:
    found: dict[str, list[Result]] = {}
    for path in sorted(out.glob("results/*.json"), key=lambda path: path.stat().st_mtime):
        key = versioned_json.read(path).get("student_id", "")
        found.setdefault(key, []).append(versioned_json.load(Result, path))
    return found


def _result(row: dict[str, str], stored: list[Result]) -> Result:
    """Of a student's stored results, the one that the row reports."""
    score = number(row.get("score", ""))
    matching = [result for result in stored if not result.reason and result.score == score]
    if row["status"] == GRADED and matching:
        return matching[-1]
    if score is not None:
        return Result(reason=f"grades.csv had {score:g}, which no stored result confirms")
    return Result(reason=row.get("reason") or "it needed review")


def marks(out: Path, release: Release) -> list[Mark]:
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
