"""Build `OUT/similarity.html`, which shows similar answers side by side."""

from course_tools.gradebook.reports.templating import render
from course_tools.gradebook.similarity.groups import Group, Match
from course_tools.gradebook.similarity.overlap import sequence_similarity
from course_tools.gradebook.similarity.tokens import Ngram, TokenisedText
from course_tools.records import Release


def _shared_spans(text: TokenisedText, shared: frozenset[Ngram]) -> list[tuple[int, int]]:
    """Return where the shared n-grams lie in the source, joining neighbours within a line."""
    covered = {
        token
        for start, ngram in enumerate(text.ngrams)
        if ngram in shared
        for token in range(start, start + len(ngram))
    }
    spans: list[tuple[int, int]] = []
    for token in sorted(covered):
        start, end = text.spans[token]
        if token - 1 in covered and "\n" not in text.source[spans[-1][1] : start]:
            start = spans.pop()[0]
        while text.source[end : end + 1] in (")", "]", "}"):
            end += 1
        spans.append((start, end))
    return spans


def pieces(text: TokenisedText, shared: frozenset[Ngram]) -> list[tuple[str, bool]]:
    """Split the whole source into (text, whether it is shared) pieces, for highlighting."""
    found, position = [], 0
    for start, end in _shared_spans(text, shared):
        found += [(text.source[position:start], False), (text.source[start:end], True)]
        position = end
    return [*found, (text.source[position:], False)]


def _percent(match: Match, question: str) -> int:
    """Return the percentage of two answers' tokens that match in order."""
    left, right = match.left.texts[question], match.right.texts[question]
    return int(100 * sequence_similarity([left.tokens], [right.tokens])[0, 0])


def page(groups: list[Group], release: Release) -> bytes:
    """Return similarity.html for the groups that `find` gave."""
    return render(
        "similarity.html", groups=groups, release=release, pieces=pieces, percent=_percent
    )
