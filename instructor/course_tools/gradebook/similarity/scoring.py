"""Decide which overlaps are enough for students to be listed.

Two students are listed for any of three reasons.
- Depth: much uncommon text is all but the same, if only in one question.
- Breadth: question after question, they are nearer to each other than to the rest of the class.
- Throughout: nearly every answer is nearly the same. In a large class no one answer is rare.
"""

from dataclasses import dataclass
from math import comb, log2

import numpy as np

from course_tools.gradebook.similarity import overlap
from course_tools.gradebook.similarity.corpus import Corpus
from course_tools.gradebook.similarity.overlap import SMALL_CLASS, Overlap

# The `Overlap.share` from which an answer counts towards each reason, or as like the solution.
DEPTH_SHARE_CODE, DEPTH_SHARE_WORDS = 0.95, 0.45
BREADTH_SHARE = 0.35
THROUGHOUT_SHARE = 0.7
SOLUTION_SHARE = 0.45
THROUGHOUT_COUNT, THROUGHOUT_FRACTION = 5, 0.7  # of the questions; both must be reached
MIN_WEIGHT = 2  # a lighter overlap is ignored
MIN_DEPTH_WEIGHT = 8  # a lighter one adds no depth, and no likeness to the solution


@dataclass(frozen=True)
class Thresholds:
    """What it takes to be listed. `benchmarks/similarity.py --tune` chooses the numbers."""

    breadth: float = 0.15  # each question adds this share to the bits that chance would give
    code: float = 90  # the shared weight of code that counts as depth
    words: float = 22  # and of prose
    solution_code: float = 25  # the same two, for overlap with the solution
    solution_words: float = 15


THRESHOLDS = Thresholds()


@dataclass
class Scores:
    """The strength of the evidence for each student, or for each pair of students."""

    strength: np.ndarray  # 1 is just enough to be listed
    alike: dict[str, np.ndarray]  # by question

    def alike_questions(self, index: int | tuple[int, int]) -> list[str]:
        """Return the questions in which this student, or this pair, is alike."""
        return [question for question, alike in self.alike.items() if alike[index]]


def _identical_text(corpus: Corpus, question: str) -> np.ndarray:
    """Return the matrix of which answers are the same even in names and comments."""
    seen: dict[str, int] = {}
    sources = ("".join(text.source.split()) for text in corpus.answers_to(question))
    kinds = np.array([seen.setdefault(source, len(seen)) for source in sources])
    return np.equal.outer(kinds, kinds)


def _overlaps_with_solution(corpus: Corpus) -> dict[str, Overlap]:
    """Return each question's overlap with the solution.

    Students who have most of the solution's code do not count towards what is common, even if that
    is everyone.
    """
    if not corpus.solution:
        return {}
    ngrams = {q: set(text.ngram_set) - corpus.given for q, text in corpus.solution.texts.items()}
    code = set().union(*(ngrams[q] for q in corpus.release.points))
    independent = []
    for work in corpus.works:
        own = set().union(*(work.texts[q].ngram_set for q in corpus.release.points))
        if overlap.share_of(code, own) < 2 / 3:
            independent.append(work)
    return {
        q: overlap.with_solution(corpus.answers_to(q), ngrams[q], [w.texts[q] for w in independent])
        for q in ngrams
    }


class Comparison:
    """All the overlaps in a class, computed once so that thresholds can be tried cheaply."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.to_solution = corpus, _overlaps_with_solution(corpus)
        self.overlaps: dict[str, Overlap] = {}
        self.bits: dict[str, np.ndarray] = {}
        for kind in (corpus.release.points, corpus.release.written):
            clusters = overlap.cluster_near_copies(
                [[work.texts[q] for q in kind] for work in corpus.works]
            )
            for q in kind:
                self.overlaps[q] = overlap.between_students(
                    corpus.answers_to(q), clusters, corpus.given
                )
                self.bits[q] = overlap.surprise(self.overlaps[q].weight, clusters)

    def with_solution(self, thresholds: Thresholds) -> Scores:
        """Score each student's likeness to the solution."""
        scores = Scores(np.zeros(len(self.corpus.works)), {})
        for q, found in self.to_solution.items():
            is_code = q in self.corpus.release.points
            needed = thresholds.solution_code if is_code else thresholds.solution_words
            scores.alike[q] = (found.share >= SOLUTION_SHARE) & (found.weight >= MIN_DEPTH_WEIGHT)
            scores.strength += np.where(scores.alike[q], found.weight / needed, 0)
        return scores

    def _depth(self, question: str, thresholds: Thresholds) -> np.ndarray:
        """Return one question's contribution to each pair's depth."""
        found = self.overlaps[question]
        weight = np.where(found.weight >= MIN_DEPTH_WEIGHT, found.weight, 0)
        if question in self.corpus.release.written:
            return np.where(found.share >= DEPTH_SHARE_WORDS, weight / thresholds.words, 0)
        weight[_identical_text(self.corpus, question)] *= 2
        return np.where(found.share >= DEPTH_SHARE_CODE, weight / thresholds.code, 0)

    def between_students(self, thresholds: Thresholds, copied: Scores) -> Scores:
        """Score each pair of students.

        `copied` is from `with_solution`. What two students both took from the solution is not
        counted again.
        """
        students = len(self.corpus.works)
        alike, (depth, bits, nearly) = {}, np.zeros((3, students, students))
        for q, found in self.overlaps.items():
            alike[q] = (found.share >= BREADTH_SHARE) & (found.weight >= MIN_WEIGHT)
            if q in copied.alike:
                explained = copied.alike[q] & (copied.strength >= 1)
                alike[q] &= ~np.outer(explained, explained)
            depth += np.where(alike[q], self._depth(q, thresholds), 0)
            bits += np.where(alike[q], self.bits[q], 0)
            nearly += alike[q] & (found.share >= THROUGHOUT_SHARE)
        questions = sum(found.weight.any() for found in self.overlaps.values())
        chance = log2(comb(max(students, SMALL_CLASS), 2))
        breadth = bits / (chance * (1 + thresholds.breadth * questions))
        throughout = nearly / max(THROUGHOUT_COUNT, THROUGHOUT_FRACTION * questions)
        return Scores(np.maximum.reduce([depth, breadth, throughout]), alike)
