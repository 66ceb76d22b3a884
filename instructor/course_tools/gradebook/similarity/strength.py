"""When an overlap is enough to be listed.

Two students are listed for any of three reasons.
- Depth: much uncommon text is all but the same, if only in one question.
- Breadth: question after question, they are nearer to each other than to the rest of the class.
- Throughout: nearly every answer is nearly the same. In a large class no one answer is rare.
"""

from dataclasses import dataclass
from math import comb, log2

import numpy as np

from course_tools.gradebook.similarity import evidence
from course_tools.gradebook.similarity.evidence import SMALL_CLASS, Overlap
from course_tools.gradebook.similarity.papers import Papers

ALIKE = 0.35  # the share from which two answers count towards breadth
CLOSE_CODE, CLOSE_WORDS = 0.95, 0.45  # and towards depth
NEARLY = 0.7  # and towards throughout
MANY, MOST = 5, 0.7  # the number and the share of questions that make "throughout"
LIKE_SOLUTION = 0.45
SLIGHT, SHORT = 2, 8  # weights below which an overlap counts for nothing, and for no depth


@dataclass(frozen=True)
class Rules:
    """What it takes to be listed. `benchmarks/similarity.py --tune` chooses the numbers."""

    breadth: float = 0.15  # each question adds this share to the bits that chance would give
    code: float = 90  # weight
    words: float = 22
    solution_code: float = 25
    solution_words: float = 15


RULES = Rules()


@dataclass
class Finding:
    """For each student, or for each two."""

    strength: np.ndarray  # 1 is just enough to be listed
    alike: dict[str, np.ndarray]  # by question

    def at(self, index: int | tuple[int, int]) -> list[str]:
        return [question for question, alike in self.alike.items() if alike[index]]


def _letter_for_letter(group: Papers, question: str) -> np.ndarray:
    """Whether names and comments are the same too."""
    seen: dict[str, int] = {}
    sources = ("".join(text.source.split()) for text in group.answers_to(question))
    kinds = np.array([seen.setdefault(source, len(seen)) for source in sources])
    return np.equal.outer(kinds, kinds)


def _overlaps_with_solution(group: Papers) -> dict[str, Overlap]:
    """Those who have most of the solution have no say in what is common, even if all do."""
    if not group.solution:
        return {}
    runs = {q: set(text.distinct) - group.given for q, text in group.solution.texts.items()}
    code = set().union(*(runs[q] for q in group.release.points))
    witnesses = []
    for paper in group.papers:
        own = set().union(*(paper.texts[q].distinct for q in group.release.points))
        if evidence.share_of(code, own) < 2 / 3:
            witnesses.append(paper)
    return {
        q: evidence.with_solution(group.answers_to(q), runs[q], [p.texts[q] for p in witnesses])
        for q in runs
    }


class Comparison:
    def __init__(self, group: Papers) -> None:
        self.group, self.to_solution = group, _overlaps_with_solution(group)
        self.overlaps: dict[str, Overlap] = {}
        self.bits: dict[str, np.ndarray] = {}
        for kind in (group.release.points, group.release.written):
            voices = evidence.voices([[paper.texts[q] for q in kind] for paper in group.papers])
            for q in kind:
                self.overlaps[q] = evidence.between(group.answers_to(q), voices, group.given)
                self.bits[q] = evidence.surprise(self.overlaps[q].weight, voices)

    def with_solution(self, rules: Rules) -> Finding:
        found = Finding(np.zeros(len(self.group.papers)), {})
        for q, overlap in self.to_solution.items():
            needed = rules.solution_code if q in self.group.release.points else rules.solution_words
            found.alike[q] = (overlap.share >= LIKE_SOLUTION) & (overlap.weight >= SHORT)
            found.strength += np.where(found.alike[q], overlap.weight / needed, 0)
        return found

    def _depth(self, question: str, rules: Rules) -> np.ndarray:
        overlap = self.overlaps[question]
        weight = np.where(overlap.weight >= SHORT, overlap.weight, 0)
        if question in self.group.release.written:
            return np.where(overlap.share >= CLOSE_WORDS, weight / rules.words, 0)
        weight[_letter_for_letter(self.group, question)] *= 2
        return np.where(overlap.share >= CLOSE_CODE, weight / rules.code, 0)

    def between(self, rules: Rules, copied: Finding) -> Finding:
        """What two students both have from the solution is not held against them again."""
        students = len(self.group.papers)
        alike, (depth, bits, nearly) = {}, np.zeros((3, students, students))
        for q, overlap in self.overlaps.items():
            alike[q] = (overlap.share >= ALIKE) & (overlap.weight >= SLIGHT)
            if q in copied.alike:
                explained = copied.alike[q] & (copied.strength >= 1)
                alike[q] &= ~np.outer(explained, explained)
            depth += np.where(alike[q], self._depth(q, rules), 0)
            bits += np.where(alike[q], self.bits[q], 0)
            nearly += alike[q] & (overlap.share >= NEARLY)
        questions = sum(overlap.weight.any() for overlap in self.overlaps.values())
        chance = log2(comb(max(students, SMALL_CLASS), 2))
        breadth = bits / (chance * (1 + rules.breadth * questions))
        throughout = nearly / max(MANY, MOST * questions)
        return Finding(np.maximum.reduce([depth, breadth, throughout]), alike)
