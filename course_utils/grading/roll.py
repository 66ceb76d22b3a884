"""Set the marks beside the class list, the gradebook's column and the last run."""

from course_utils.grading.gradebook import Gradebook
from course_utils.grading.ledger import Change, Ledger
from course_utils.grading.platforms import canvas, moodle
from course_utils.grading.platforms.common import letters, number
from course_utils.grading.records import TOTAL, Mark, Release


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
    if mark.total is not None:
        scores[TOTAL] = mark.total
    return scores


def _in_words(scores: dict[str, float], release: Release) -> str:
    parts = []
    if automatic := [score for name, score in scores.items() if name in release.points]:
        parts.append(f"{sum(automatic):g}")
    if TOTAL in scores:
        parts.append(f"total {scores[TOTAL]:g}")
    return ", ".join(parts) or "no mark"


def record_changes(marks: list[Mark], release: Release, ledger: Ledger) -> None:
    """A mark moves when a number that was reported is now another, or is gone."""
    ledger.runs += 1
    before = {mark.id: _reported(mark, release) for mark in ledger.inherited} | ledger.scores
    ledger.scores = {mark.id: _reported(mark, release) for mark in marks}
    for key, old in before.items():
        new = ledger.scores.get(key, {})
        if moved := [name for name, score in old.items() if new.get(name) != score]:
            words = _in_words(old, release), _in_words(new, release)
            ledger.changes.append(Change(ledger.runs, key, *words, moved))
