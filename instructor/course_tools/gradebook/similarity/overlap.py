"""Measure how much two answers share that the rest of the class does not.

An n-gram weighs 1 if only two students wrote it, and less the more of them did. It weighs nothing
if half of the class wrote it, or if it was given.
"""

from collections import Counter
from dataclasses import dataclass
from math import log

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from course_tools.gradebook.similarity.tokens import Ngram, TokenisedText, is_chinese

NEAR_COPY = 0.85  # a sequence similarity, from 0 to 1
CHINESE_WEIGHT = 0.6  # a character says less than a word
SMALL_CLASS = 12  # a smaller class is judged as one of this size
_WEIGHT_STEPS = 64  # weights are multiples of 1/64, so that sums are exact in any order
_CHUNK = 4096  # n-grams handled at a time, to bound the memory


def sequence_similarity(first: list[list[str]], second: list[list[str]]) -> np.ndarray:
    """Return, for each pair of token lists, the share of their tokens that match in order."""
    ids: dict[str, int] = {}

    def as_ids(lists: list[list[str]]) -> list[list[int]]:  # small numbers compare fastest
        return [[ids.setdefault(token, len(ids)) for token in each] for each in lists]

    rows = as_ids(first)
    columns = rows if second is first else as_ids(second)
    return process.cdist(rows, columns, scorer=Indel.normalized_similarity)


def cluster_near_copies(works: list[list[TokenisedText]]) -> list[int]:
    """Return a cluster number for each student's work, which is the same for near copies.

    A cluster counts as one writer, so that a ring of copiers does not make its own work look
    common. More than half of a class is not treated as a ring.
    """
    whole = [[token for text in work for token in text.tokens][:3000] for work in works]
    first = (sequence_similarity(whole, whole) >= NEAR_COPY).argmax(axis=1).tolist()
    sizes = Counter(first)
    most = max(len(works) / 2, 4)
    return [cluster if sizes[cluster] <= most else -1 - own for own, cluster in enumerate(first)]


def _count_writers(texts: list[TokenisedText], cluster_of: list[int]) -> Counter[Ngram]:
    """Count the clusters that wrote each n-gram."""
    by_cluster: dict[int, set[Ngram]] = {}
    for text, cluster in zip(texts, cluster_of, strict=True):
        by_cluster.setdefault(cluster, set()).update(text.ngram_set)
    return Counter(ngram for ngrams in by_cluster.values() for ngram in ngrams)


def _weight(ngram: Ngram, others: int, answers: int) -> float:
    """Return the weight of an n-gram that `others` of the class's `answers` also have."""
    rarity = max(0, 1 - log(1 + others) / log(max(answers / 2, 3)))
    if is_chinese(ngram[0]):
        rarity *= CHINESE_WEIGHT
    return round(rarity * _WEIGHT_STEPS) / _WEIGHT_STEPS


def _shared_weights(texts: list[TokenisedText], weights: dict[Ngram, float]) -> np.ndarray:
    """Return the matrix of the total weight of the n-grams that each two answers share."""
    holders: dict[Ngram, list[int]] = {}
    for row, text in enumerate(texts):
        for ngram in text.ngram_set:
            if weights.get(ngram):
                holders.setdefault(ngram, []).append(row)
    ngrams = [ngram for ngram, rows in holders.items() if len(rows) > 1]
    shared = np.zeros((len(texts), len(texts)), np.float32)
    for start in range(0, len(ngrams), _CHUNK):
        some = ngrams[start : start + _CHUNK]
        has = np.zeros((len(texts), len(some)), np.float32)
        for column, ngram in enumerate(some):
            has[holders[ngram], column] = 1
        shared += (has * np.array([weights[ngram] for ngram in some], np.float32)) @ has.T
    np.fill_diagonal(shared, 0)
    return shared


@dataclass
class Overlap:
    """The overlaps in one question: a matrix between students, or a vector with the solution."""

    weight: np.ndarray  # of the n-grams that both answers have
    share: np.ndarray  # that weight, as a share of the lighter answer's or of the solution's


def between_students(
    texts: list[TokenisedText], cluster_of: list[int], given: set[Ngram]
) -> Overlap:
    """Return the overlap of each answer to a question with each other one."""
    answers = len({cluster for text, cluster in zip(texts, cluster_of, strict=True) if text.ngrams})
    weights = {
        ngram: _weight(ngram, max(0, writers - 2), answers)
        for ngram, writers in _count_writers(texts, cluster_of).items()
        if ngram not in given
    }
    shared = _shared_weights(texts, weights)
    own = np.array([sum(weights.get(ngram, 0) for ngram in text.ngram_set) for text in texts])
    return Overlap(shared, shared / np.minimum.outer(own, own).clip(1))


def surprise(weight: np.ndarray, cluster_of: list[int]) -> np.ndarray:
    """Return how unlikely each two students' closeness is by chance, in bits.

    It is log2 of the class's size over the geometric mean of their ranks among each other's nearest
    answers. Unlike weight, it does not grow with the length of a method that both chose.
    """
    clusters, representatives = np.unique(cluster_of, return_index=True)
    ranks = np.ones(weight.shape)
    for student, row in enumerate(weight):
        others = np.sort(row[representatives[clusters != cluster_of[student]]])
        ranks[student] = np.maximum(1, len(others) - np.searchsorted(others, row))
    return np.log2(max(len(clusters), SMALL_CLASS) / np.sqrt(ranks * ranks.T))


def share_of(solution: set[Ngram], ngrams: set[Ngram] | frozenset[Ngram]) -> float:
    """Return the share of the solution's n-grams that are among `ngrams`."""
    return len(solution & ngrams) / max(1, len(solution))


def with_solution(
    texts: list[TokenisedText], solution: set[Ngram], independent: list[TokenisedText]
) -> Overlap:
    """Return the overlap of each answer to a question with the solution.

    The `independent` answers show what is common. Those that are nearly the solution itself are
    left out of that count, unless they are the majority.
    """
    answered = [text for text in independent if text.ngrams]
    counted = [text for text in answered if share_of(solution, text.ngram_set) < NEAR_COPY]
    if len(counted) < len(answered) / 2 and len(answered) > 2:
        counted = answered
    writers = Counter(ngram for text in counted for ngram in solution & text.ngram_set)
    weights = {ngram: _weight(ngram, writers[ngram], len(counted)) for ngram in solution}
    shared = np.array(
        [sum(weights[ngram] for ngram in solution & text.ngram_set) for text in texts]
    )
    return Overlap(shared, shared / max(1, sum(weights.values())))
