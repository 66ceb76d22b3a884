"""Who is listed beside whom."""

import re
from dataclasses import dataclass, replace

import numpy as np

from course_utils.grading import written
from course_utils.grading.records import Mark, Release, Submission
from course_utils.grading.similarity import answers, evidence, tokens
from course_utils.grading.similarity.evidence import Rule
from course_utils.grading.similarity.tokens import Run, Text

CODE = Rule(share=0.6, least=8, enough=60, growth=10, solution=35)
WORDS = Rule(share=0.4, least=8, enough=20, growth=2, solution=15)
NAMED = 8  # students in a line of the summary


@dataclass
class Paper:
    """The work of a student or a team; or the solution, which is nobody's."""

    marks: list[Mark]
    texts: dict[str, Text]

    def __str__(self) -> str:
        names = [m.id if m.name in ("", m.id) else f"{m.id} ({m.name})" for m in self.marks]
        return " + ".join(names)


@dataclass
class Match:
    left: Paper
    right: Paper
    shared: dict[str, frozenset[Run]]  # by question that is alike, without what was given
    strength: float  # 1 is just enough to be listed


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


class _Class:
    """The papers, and the evidence by question: as a share of what it takes to be listed."""

    def __init__(self, marks: list[Mark], release: Release, solution: Submission | None) -> None:
        self.release, self.asked = release, answers.names(marks, release)
        released = [*release.blank.given, *release.blank.stubs]
        imports = re.findall(r"^from .* import (.*)", "\n".join(released), re.MULTILINE)
        self.library = frozenset(re.findall(r"\w+", " ".join(imports)))
        prose = [*release.prose, *(question.statement for question in release.written.values())]
        quoted = [part for text in prose for part in re.findall(r"`+([^`]+)`", text)]
        self.given = {run for t in released + quoted for run in tokens.code(t, self.library).runs}
        self.given |= {run for text in prose for run in tokens.words(text).runs}
        teams: dict[tuple[str, str], list[Mark]] = {}
        for mark in (mark for mark in marks if mark.code or mark.written):
            teams.setdefault((mark.team, "" if mark.team else mark.id), []).append(mark)
        self.papers = [self._paper(team) for team in teams.values()]
        self.solution = None
        if solution:
            texts = written.answers(solution, release).texts
            own = self._paper([Mark("", "", submission=solution, written=texts)])
            self.solution = replace(own, marks=[])

    def _paper(self, team: list[Mark]) -> Paper:
        mark, release = team[0], self.release
        code = answers.code(mark.submission, self.asked, release) if mark.submission else mark.code
        texts = {q: tokens.code(code.get(q, ""), self.library) for q in release.points}
        texts |= {q: tokens.words(mark.written.get(q, "")) for q in release.written}
        return Paper(team, texts)

    def _rule(self, question: str) -> Rule:
        return WORDS if question in self.release.written else CODE

    def _texts(self, question: str) -> list[Text]:
        return [paper.texts[question] for paper in self.papers]

    def with_solution(self) -> dict[str, np.ndarray]:
        found = {}
        for question, text in self.solution.texts.items() if self.solution else []:
            rule = self._rule(question)
            shared = evidence.with_solution(self._texts(question), text, self.given, rule)
            found[question] = shared / rule.solution
        return found

    def between(self) -> dict[str, np.ndarray]:
        found = {}
        for kind in (self.release.points, self.release.written):
            voices = evidence.voices([[paper.texts[q] for q in kind] for paper in self.papers])
            for question in kind:
                rule = self._rule(question)
                shared = evidence.between(self._texts(question), voices, self.given, rule)
                found[question] = shared / rule.needed(len(self.papers))
        return found

    def match(self, left: Paper, right: Paper, strengths: dict[str, float]) -> Match:
        shared = {
            question: (left.texts[question].distinct & right.texts[question].distinct) - self.given
            for question, strength in strengths.items()
            if strength
        }
        return Match(left, right, shared, float(sum(strengths.values())))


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


def find(marks: list[Mark], release: Release, solution: Submission | None) -> list[Pair]:
    """Those who are like the solution, as one group; then the others, the most alike first."""
    group = _Class(marks, release, solution)
    papers, pairs = group.papers, []
    if not papers:
        return []
    between, copied = group.between(), group.with_solution()
    listed = sum(copied.values(), np.zeros(len(papers))) >= 1
    if group.solution and listed.any():
        matches = [
            group.match(group.solution, papers[i], {q: row[i] for q, row in copied.items()})
            for i in np.flatnonzero(listed)
        ]
        pairs.append(Pair(sorted(matches, key=lambda match: -match.strength)))
        for question, row in copied.items():  # the solution explains what these two share
            explained = listed & (row > 0)
            between[question][np.ix_(explained, explained)] = 0
    for links in _rings(sum(between.values(), np.zeros((len(papers), len(papers))))):
        matches = [
            group.match(papers[i], papers[j], {q: table[i, j] for q, table in between.items()})
            for i, j in links
        ]
        pairs.append(Pair(matches))
    return pairs
