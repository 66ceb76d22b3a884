"""Make grades.csv and written.csv."""

from collections.abc import Iterable, Sequence

from course_tools.records import Mark, Release
from course_utils.tables.writing import as_csv, inert


def _cell(value: object) -> str:
    """Format a value for a spreadsheet, in which text must not run as a formula."""
    if value is None:
        return ""
    if isinstance(value, int | float):
        return f"{value:g}"
    return inert(str(value))


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    return as_csv(map(_cell, row) for row in rows)


def grades(marks: list[Mark], release: Release) -> bytes:
    """Return grades.csv, which has a row of scores for each student."""
    head = ["student_id", "name", "status", "score", "max_score", *release.points]
    head += [*release.written, "penalty", "total", "max_total", "late", "reason"]
    rows: list[list[object]] = []
    for mark in marks:
        row = [mark.id, mark.name, mark.status, mark.score, release.max_score]
        row += [mark.scores.get(name) for name in release.points]
        row += [mark.entered.get(name) for name in release.written]
        row += [mark.penalty or None, mark.total, release.max_total]
        rows.append([*row, "yes" if mark.late else "no", "; ".join(mark.reasons)])
    return _csv([head, *rows])


def written(marks: list[Mark], release: Release) -> bytes:
    """Return written.csv, the written answers. A copy with scores filled in is a marks file."""
    head = ["student_id", "name", "question", "points", "answer", "score", "comment", "submission"]
    rows = [
        (mark.id, mark.name, name, q.points, mark.written[name], "", "", mark.graded_version)
        for name, q in release.written.items()
        for mark in marks
        if name in mark.written
    ]
    return _csv([head, *rows])
