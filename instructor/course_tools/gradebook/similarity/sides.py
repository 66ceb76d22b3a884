"""`OUT/similarity.html`: what is alike, side by side."""

from course_tools.gradebook.reports.pages import render
from course_tools.gradebook.similarity.evidence import likeness
from course_tools.gradebook.similarity.pairs import Match, Pair
from course_tools.gradebook.similarity.tokens import Run, Text
from course_tools.records import Release


def _stretches(text: Text, shared: frozenset[Run]) -> list[tuple[int, int]]:
    """Where the shared runs lie in the source. Within a line, they are joined."""
    covered = {
        token
        for start, run in enumerate(text.runs)
        if run in shared
        for token in range(start, start + len(run))
    }
    stretches: list[tuple[int, int]] = []
    for token in sorted(covered):
        start, end = text.spans[token]
        if token - 1 in covered and "\n" not in text.source[stretches[-1][1] : start]:
            start = stretches.pop()[0]
        while text.source[end : end + 1] in (")", "]", "}"):
            end += 1
        stretches.append((start, end))
    return stretches


def pieces(text: Text, shared: frozenset[Run]) -> list[tuple[str, bool]]:
    """The whole source in order, each piece with whether it is shared."""
    found, at = [], 0
    for start, end in _stretches(text, shared):
        found += [(text.source[at:start], False), (text.source[start:end], True)]
        at = end
    return [*found, (text.source[at:], False)]


def _percent(match: Match, question: str) -> int:
    left, right = match.left.texts[question], match.right.texts[question]
    return int(100 * likeness([left.tokens], [right.tokens])[0, 0])


def page(pairs: list[Pair], release: Release) -> bytes:
    return render("similarity.html", pairs=pairs, release=release, pieces=pieces, percent=_percent)
