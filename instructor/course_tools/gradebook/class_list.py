"""Set the marks beside the class list, the gradebook's column and the last run."""

from course_tools.gradebook.class_state import Change, Ledger
from course_tools.gradebook.platform_gradebook import Gradebook
from course_tools.gradebook.platforms import canvas, moodle
from course_tools.gradebook.platforms.common import letters, number
from course_tools.records import TOTAL, Mark, Release

SCORE = "score"


def by_id(mark: Mark) -> tuple[int, str]:
    if mark.id.isdigit():
        return len(mark.id), mark.id
    return 0, mark.id


def _canvas_groups(marks: list[Mark], book: Gradebook) -> list[str]:
    """A group's file has the group's name and one member's id. The export lists no groups."""
    groups = [
        f"{mark.name} ({mark.id})"
        for mark in marks
        if mark.reply and letters(mark.name) != letters(book.names.get(mark.id, mark.name))
    ]
    if not groups or book.layout.platform != canvas.NAME:
        return []
    return [
        f"These files are not named after the student with that id: {', '.join(groups)}. If they "
        "are groups', only that member's cell is filled; check the others after the import."
    ]


def enrol(marks: list[Mark], book: Gradebook) -> list[Mark]:
    """The marks with the gradebook's names, then those who handed nothing in."""
    book.notes += _canvas_groups(marks, book)
    for mark in marks:
        if mark.id not in book.names:
            mark.notes.append("this id is not in the gradebook")
            continue
        mark.name = book.names[mark.id]
        mark.late |= mark.id in book.late
    seen = {mark.id for mark in marks}
    marks = marks + [Mark(key, name) for key, name in book.names.items() if key not in seen]
    for mark in (mark for mark in marks if mark.id in book.excused):
        mark.excused = True
        mark.notes.append("excused in the gradebook")
    if book.layout.platform == moodle.NAME and not any(mark.team for mark in marks):
        for mark in (mark for mark in marks if mark.id in book.names and not mark.reply):
            mark.reply = moodle.reply(mark.name or "Participant", mark.id)
    return marks


def filled(book: Gradebook, marks: list[Mark], release: Release, overwrite: bool) -> bytes:
    """The gradebook gets the total, unless its column is out of the automatic points alone."""
    if not release.written or number(book.maximum) != release.max_score:
        totals = {mark.id: mark.total for mark in marks if mark.total is not None}
        return book.filled(totals, release.max_total, overwrite)
    settled = [mark for mark in marks if mark.unsettled <= release.written.keys()]
    scores = {mark.id: mark.score for mark in settled if mark.score is not None}
    book.notes.append(
        f"The gradebook's column is out of {release.max_score:g}, so it has the automatic points "
        f"alone, with no written mark, total or penalty. Make it {release.max_total:g} for those."
    )
    if left := [mark.id for mark in marks if mark.total is not None and mark.id not in scores]:
        book.notes.append(f"So it is left empty for {', '.join(left)}, who have only a total.")
    return book.filled(scores, release.max_score, overwrite)


def _reported(mark: Mark, release: Release) -> dict[str, float]:
    scores = {**mark.scores, **{q: s for q, s in mark.entered.items() if q in release.written}}
    if mark.score is not None:
        scores[SCORE] = mark.score
    if mark.total is not None:
        scores[TOTAL] = mark.total
    return scores


def _moves(old: dict[str, float], new: dict[str, float]) -> str:
    """Such as "score 44 → 50, total 51 → 57 (q5 0 → 6)". A total that is only withheld while
    something is mended has not moved."""
    if SCORE in old and SCORE not in new:
        return f"score {old[SCORE]:g} → none"
    moved = {n: f"{n} {was:g} → {new[n]:g}" for n, was in old.items() if new.get(n, was) != was}
    sums = ", ".join(moved.pop(name) for name in (SCORE, TOTAL) if name in moved)
    parts = ", ".join(moved.values())
    return f"{sums} ({parts})" if sums and parts else sums or parts


def record_changes(marks: list[Mark], release: Release, ledger: Ledger) -> None:
    ledger.runs += 1
    known = {mark.id: _reported(mark, release) for mark in ledger.inherited} | ledger.scores
    now = {mark.id: _reported(mark, release) for mark in marks}
    for key in known | now:
        old, new = known.get(key, {}), now.get(key, {})
        if what := _moves(old, new):
            ledger.changes.append(Change(ledger.runs, key, what))
        ledger.scores[key] = old | new if SCORE in new else new
