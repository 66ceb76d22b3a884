"""How much two answers share that the rest of the class does not.

A run of tokens weighs 1 if only two students wrote it, less the more of them did, and nothing if
half of the class did or if it was given.
"""

from collections import Counter
from dataclasses import dataclass
from math import log

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from course_tools.gradebook.similarity.tokens import Run, Text, is_chinese

NEAR_COPY = 0.85  # likeness, from 0 to 1
CHINESE_WEIGHT = 0.6  # a character says less than a word
SMALL_CLASS = 12  # a smaller class is judged as one of this size
_STEPS = 64  # weights are multiples of 1/64, so that sums are exact in any order
_COLUMNS = 4096  # of the matrix of who wrote which run, at a time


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


@dataclass
class Overlap:
    """In one question: of each student with each other, or with the solution."""

    weight: np.ndarray  # of the runs that both answers have
    share: np.ndarray  # that weight, out of the lighter answer's or the solution's


def between(texts: list[Text], voice_of: list[int], given: set[Run]) -> Overlap:
    answers = len({voice for text, voice in zip(texts, voice_of, strict=True) if text.runs})
    weights = {
        run: _weight(run, max(0, writers - 2), answers)
        for run, writers in _writers(texts, voice_of).items()
        if run not in given
    }
    shared = _shared(texts, weights)
    own = np.array([sum(weights.get(run, 0) for run in text.distinct) for text in texts])
    return Overlap(shared, shared / np.minimum.outer(own, own).clip(1))


def surprise(weight: np.ndarray, voice_of: list[int]) -> np.ndarray:
    """In bits: log2 of the class's size over the two students' places in each other's order of
    likeness. Unlike weight, it does not grow with the length of a method that both chose."""
    voices, speakers = np.unique(voice_of, return_index=True)
    places = np.ones(weight.shape)
    for student, row in enumerate(weight):
        others = np.sort(row[speakers[voices != voice_of[student]]])
        places[student] = np.maximum(1, len(others) - np.searchsorted(others, row))
    return np.log2(max(len(voices), SMALL_CLASS) / np.sqrt(places * places.T))


def share_of(solution: set[Run], runs: set[Run] | frozenset[Run]) -> float:
    return len(solution & runs) / max(1, len(solution))


def with_solution(texts: list[Text], solution: set[Run], witnesses: list[Text]) -> Overlap:
    """`witnesses` tell what is common. A minority that has the very solution is not heard."""
    answered = [text for text in witnesses if text.runs]
    heard = [text for text in answered if share_of(solution, text.distinct) < NEAR_COPY]
    if len(heard) < len(answered) / 2 and len(answered) > 2:
        heard = answered
    writers = Counter(run for text in heard for run in solution & text.distinct)
    weights = {run: _weight(run, writers[run], len(heard)) for run in solution}
    shared = np.array([sum(weights[run] for run in solution & text.distinct) for text in texts])
    return Overlap(shared, shared / max(1, sum(weights.values())))
