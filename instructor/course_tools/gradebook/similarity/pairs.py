"""Who is listed beside whom."""

from dataclasses import dataclass

import numpy as np

from course_tools.gradebook.similarity.papers import Paper, Papers
from course_tools.gradebook.similarity.strength import RULES, Comparison, Rules
from course_tools.gradebook.similarity.tokens import Run
from course_tools.records import Mark, Release, Submission

NAMED = 8  # students in a line of the summary


@dataclass
class Match:
    left: Paper
    right: Paper
    shared: dict[str, frozenset[Run]]  # by question that is alike, without what was given


@dataclass
class Pair:
    """Two papers that are alike, or a ring of them. Each match brings in one more."""

    matches: list[Match]

    @property
    def with_solution(self) -> bool:
        return not self.matches[0].left.marks

    @property
    def papers(self) -> list[Paper]:
        everyone = [self.matches[0].left, *(match.right for match in self.matches)]
        return [paper for paper in everyone if paper.marks]

    @property
    def ids(self) -> list[str]:
        return [mark.id for paper in self.papers for mark in paper.marks]

    @property
    def questions(self) -> list[str]:
        return [q for q in self.papers[0].texts if any(q in m.shared for m in self.matches)]

    def __str__(self) -> str:
        who = ", ".join(map(str, self.papers[:NAMED]))
        if len(self.papers) > NAMED:
            who += f" and {len(self.papers) - NAMED} more"
        how = "like the solution" if self.with_solution else "alike"
        return " ".join(f"{who}: {how} in {', '.join(self.questions)}".split())


def _rings(strength: np.ndarray) -> list[list[tuple[int, int]]]:
    """Each connected group, as the strongest links that hold it together (Prim's algorithm)."""
    strength, rings = strength.copy(), []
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
        rings.append(links)
    return rings


def _match(left: Paper, right: Paper, alike: list[str], given: set[Run]) -> Match:
    shared = {q: (left.texts[q].distinct & right.texts[q].distinct) - given for q in alike}
    return Match(left, right, shared)


def _by_questions(matches: list[Match]) -> list[Pair]:
    """Whoever is like one of a ring in quite other questions is no part of that ring."""
    groups: list[Pair] = []
    for match in matches:
        for group in groups:
            first, own = group.matches[0].shared.keys(), match.shared.keys()
            if match.left in group.papers and 2 * len(first & own) >= len(first | own):
                group.matches.append(match)
                break
        else:
            groups.append(Pair([match]))
    return groups


def listed(comparison: Comparison, rules: Rules = RULES) -> list[Pair]:
    group, pairs = comparison.group, []
    papers, copied = group.papers, comparison.with_solution(rules)
    order = np.argsort(-copied.strength, kind="stable")
    copiers = [i for i in order if copied.strength[i] >= 1]
    if group.solution and copiers:
        matches = [_match(group.solution, papers[i], copied.at(i), group.given) for i in copiers]
        pairs.append(Pair(matches))
    between = comparison.between(rules, copied)
    for links in _rings(between.strength):
        matches = [_match(papers[i], papers[j], between.at((i, j)), group.given) for i, j in links]
        pairs += _by_questions(matches)
    return pairs


def find(marks: list[Mark], release: Release, solution: Submission | None) -> list[Pair]:
    """Those who are like the solution, as one group; then the others, the most alike first."""
    group = Papers(marks, release, solution)
    if not group.papers:
        return []
    return listed(Comparison(group))
