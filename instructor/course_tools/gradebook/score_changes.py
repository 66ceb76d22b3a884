"""Record how each student's scores have changed from one run to the next."""

from course_tools.gradebook.class_state import Change, ClassState
from course_tools.records import TOTAL, Mark, Release

SCORE = "score"  # the sum of the automatic questions


def _scores(mark: Mark, release: Release) -> dict[str, float]:
    """Return every score that a student has so far, by question, with the two sums."""
    scores = mark.scores | {q: score for q, score in mark.entered.items() if q in release.written}
    if mark.score is not None:
        scores[SCORE] = mark.score
    if mark.total is not None:
        scores[TOTAL] = mark.total
    return scores


def _describe(old: dict[str, float], new: dict[str, float]) -> str:
    """Describe a change, as in "score 44 → 50, total 51 → 57 (q5 0 → 6)", or return "".

    A total that is only withheld while a problem is mended does not count as a change.
    """
    if SCORE in old and SCORE not in new:
        return f"score {old[SCORE]:g} → none"
    changed = {n: f"{n} {was:g} → {new[n]:g}" for n, was in old.items() if new.get(n, was) != was}
    sums = ", ".join(changed.pop(name) for name in (SCORE, TOTAL) if name in changed)
    questions = ", ".join(changed.values())
    return f"{sums} ({questions})" if sums and questions else sums or questions


def record(marks: list[Mark], release: Release, state: ClassState) -> None:
    """Count this run in `state`, and add a `Change` for each student whose scores differ."""
    state.runs += 1
    before = {mark.id: _scores(mark, release) for mark in state.inherited} | state.scores
    now = {mark.id: _scores(mark, release) for mark in marks}
    for key in before | now:
        old, new = before.get(key, {}), now.get(key, {})
        if description := _describe(old, new):
            state.changes.append(Change(state.runs, key, description))
        state.scores[key] = old | new if SCORE in new else new
