"""Join the pairs of similar work into the groups that are shown."""

from dataclasses import dataclass

import numpy as np

from course_tools.gradebook.similarity.corpus import Corpus, Work
from course_tools.gradebook.similarity.scoring import THRESHOLDS, Comparison, Thresholds
from course_tools.gradebook.similarity.tokens import Ngram
from course_tools.records import Mark, Release, Submission

MAX_NAMED = 8  # students in a line of the summary


@dataclass
class Match:
    """Two pieces of work that are shown side by side."""

    left: Work
    right: Work
    shared: dict[str, frozenset[Ngram]]  # by question that is alike, without what was given


@dataclass
class Group:
    """Two or more pieces of work that are alike. Each match after the first adds one more."""

    matches: list[Match]

    @property
    def with_solution(self) -> bool:
        return not self.matches[0].left.marks

    @property
    def works(self) -> list[Work]:
        everyone = [self.matches[0].left, *(match.right for match in self.matches)]
        return [work for work in everyone if work.marks]

    @property
    def ids(self) -> list[str]:
        return [mark.id for work in self.works for mark in work.marks]

    @property
    def questions(self) -> list[str]:
        return [q for q in self.works[0].texts if any(q in m.shared for m in self.matches)]

    def __str__(self) -> str:
        who = ", ".join(map(str, self.works[:MAX_NAMED]))
        if len(self.works) > MAX_NAMED:
            who += f" and {len(self.works) - MAX_NAMED} more"
        how = "like the solution" if self.with_solution else "alike"
        return " ".join(f"{who}: {how} in {', '.join(self.questions)}".split())


def _connected_groups(strength: np.ndarray) -> list[list[tuple[int, int]]]:
    """Return each connected group of students, as the strongest links that hold it together.

    A link needs a strength of 1. The links are a maximum spanning tree, by Prim's algorithm.
    """
    strength, components = strength.copy(), []
    while strength.max() >= 1:
        newest, links = int(strength.max(axis=1).argmax()), []
        best, source = np.zeros(len(strength)), np.zeros(len(strength), int)
        while True:
            strength[:, newest] = best[newest] = 0
            source[strength[newest] > best] = newest
            best = np.maximum(best, strength[newest])
            strength[newest] = 0
            if best.max() < 1:
                break
            newest = int(best.argmax())
            links.append((int(source[newest]), newest))
        components.append(links)
    return components


def _match(left: Work, right: Work, alike: list[str], given: set[Ngram]) -> Match:
    shared = {q: (left.texts[q].ngram_set & right.texts[q].ngram_set) - given for q in alike}
    return Match(left, right, shared)


def _split_by_questions(matches: list[Match]) -> list[Group]:
    """Split a connected group where its matches are in mostly different questions."""
    groups: list[Group] = []
    for match in matches:
        for group in groups:
            first, own = group.matches[0].shared.keys(), match.shared.keys()
            if match.left in group.works and 2 * len(first & own) >= len(first | own):
                group.matches.append(match)
                break
        else:
            groups.append(Group([match]))
    return groups


def select(comparison: Comparison, thresholds: Thresholds = THRESHOLDS) -> list[Group]:
    """Return the groups whose evidence reaches the thresholds."""
    corpus, groups = comparison.corpus, []
    works, copied = corpus.works, comparison.with_solution(thresholds)
    order = np.argsort(-copied.strength, kind="stable")
    copiers = [i for i in order if copied.strength[i] >= 1]
    if corpus.solution and copiers:
        matches = [
            _match(corpus.solution, works[i], copied.alike_questions(i), corpus.given)
            for i in copiers
        ]
        groups.append(Group(matches))
    between = comparison.between_students(thresholds, copied)
    for links in _connected_groups(between.strength):
        matches = [
            _match(works[i], works[j], between.alike_questions((i, j)), corpus.given)
            for i, j in links
        ]
        groups += _split_by_questions(matches)
    return groups


def find(marks: list[Mark], release: Release, solution: Submission | None) -> list[Group]:
    """Return the groups of similar work in a class.

    Those who are like the solution come first, as one group. The others follow, the most alike
    first.
    """
    corpus = Corpus(marks, release, solution)
    if not corpus.works:
        return []
    return select(Comparison(corpus))
