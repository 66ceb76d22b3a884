"""How much two answers share that the rest of the class does not.

A run of tokens weighs 1 if only two students wrote it, less the more of them did, and nothing if
half of the class did or if it was given. Two answers are alike if the runs that they share make
up a good part of one's weight. The evidence is the weight that they share.
"""

from collections import Counter
from dataclasses import dataclass
from math import log

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from course_utils.grading.similarity.tokens import Run, Text, is_chinese

NEAR_COPY = 0.85  # likeness, from 0 to 1
CHINESE_WEIGHT = 0.6  # a character says less than a word
_STEPS = 64  # weights are multiples of 1/64, so that sums are exact in any order
_COLUMNS = 4096  # of the matrix of who wrote which run, at a time


@dataclass(frozen=True)
class Rule:
    """For code or for words. benchmarks/similarity.py shows how the numbers were chosen."""

    share: float  # of an answer's weight that another must have, to be alike
    least: float  # weight, below which a shared answer is too short to count
    enough: float  # evidence to list two students in a class of 30
    growth: float  # more for each doubling of the class, which has more chance matches
    solution: float  # evidence to list a student beside the solution

    def needed(self, students: int) -> float:
        return self.enough + self.growth * max(0, log(students / 30, 2))


def likeness(first: list[list[str]], second: list[list[str]]) -> np.ndarray:
    """Of each list of tokens to each: the share of their tokens that match in order."""
    letters: dict[str, int] = {}

    def spelt(lists: list[list[str]]) -> list[list[int]]:  # small numbers compare fastest
        return [[letters.setdefault(token, len(letters)) for token in each] for each in lists]

    rows = spelt(first)
    columns = rows if second is first else spelt(second)
    return process.cdist(rows, columns, scorer=Indel.normalized_similarity)


def voices(papers: list[list[Text]]) -> list[int]:
    """A number for each paper, the same for near copies, so that a ring does not make its own
    work look common. More than half of a class is no ring."""
    whole = [[token for text in paper for token in text.tokens][:3000] for paper in papers]
    first = (likeness(whole, whole) >= NEAR_COPY).argmax(axis=1).tolist()
    sizes = Counter(first)
    most = max(len(papers) / 2, 4)
    return [voice if sizes[voice] <= most else -1 - own for own, voice in enumerate(first)]


def _writers(texts: list[Text], voice_of: list[int]) -> Counter[Run]:
    by_voice: dict[int, set[Run]] = {}
    for text, voice in zip(texts, voice_of, strict=True):
        by_voice.setdefault(voice, set()).update(text.distinct)
    return Counter(run for runs in by_voice.values() for run in runs)


def _weight(run: Run, others: int, answers: int) -> float:
    """`others` of the class's `answers` have this run too."""
    rarity = max(0, 1 - log(1 + others) / log(max(answers / 2, 3)))
    if is_chinese(run[0]):
        rarity *= CHINESE_WEIGHT
    return round(rarity * _STEPS) / _STEPS


def _shared(texts: list[Text], weights: dict[Run, float]) -> np.ndarray:
    holders: dict[Run, list[int]] = {}
    for row, text in enumerate(texts):
        for run in text.distinct:
            if weights.get(run):
                holders.setdefault(run, []).append(row)
    runs = [run for run, rows in holders.items() if len(rows) > 1]
    shared = np.zeros((len(texts), len(texts)), np.float32)
    for start in range(0, len(runs), _COLUMNS):
        some = runs[start : start + _COLUMNS]
        has = np.zeros((len(texts), len(some)), np.float32)
        for column, run in enumerate(some):
            has[holders[run], column] = 1
        shared += (has * np.array([weights[run] for run in some], np.float32)) @ has.T
    np.fill_diagonal(shared, 0)
    return shared


def between(texts: list[Text], voice_of: list[int], given: set[Run], rule: Rule) -> np.ndarray:
    """The evidence in one question, for each two students."""
    answers = len({voice for text, voice in zip(texts, voice_of, strict=True) if text.runs})
    weights = {
        run: _weight(run, max(0, writers - 2), answers)
        for run, writers in _writers(texts, voice_of).items()
        if run not in given
    }
    shared = _shared(texts, weights)
    own = np.array([sum(weights.get(run, 0) for run in text.distinct) for text in texts])
    alike = shared >= np.maximum(rule.least, rule.share * np.minimum.outer(own, own))
    return np.where(alike, shared, 0)


def with_solution(texts: list[Text], solution: Text, given: set[Run], rule: Rule) -> np.ndarray:
    """The evidence in one question, for each student. Only answers unlike the solution tell what
    is common, so it is found even if everybody copies it."""
    runs = solution.distinct - given
    unlike = [t for t in texts if t.runs and len(runs & t.distinct) < rule.share * len(runs)]
    writers = Counter(run for text in unlike for run in runs & text.distinct)
    weights = {run: _weight(run, writers[run], len(unlike)) for run in runs}
    shared = np.array([sum(weights[run] for run in runs & text.distinct) for text in texts])
    return np.where(shared >= max(rule.least, rule.share * sum(weights.values())), shared, 0)
