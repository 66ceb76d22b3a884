"""The weights for every degree and every penalty, from one matrix Z.

Φ_{Q−1} is a prefix of Φ_Q, so for least squares one Gram matrix serves them all, and one Cholesky
factor serves all degrees. Each logistic fit sets out from its neighbour's weights.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from course_utils.maths import solvers
from course_utils.maths.progress import Tick
from course_utils.models import penalised_logistic
from course_utils.models.penalised_logistic import Guess
from course_utils.models.polynomial import Learner

LEAST_PENALTY = 1e-12  # for each entry of Z; less would drown in the rounding of ZᵀZ


def is_firm(penalty: float, N: int, n: int) -> bool:
    return penalty >= LEAST_PENALTY * N * n


def _ridge(Z: np.ndarray, sizes: Sequence[int], Y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    n, K = Z.shape[1], Y.shape[1]
    gram, pull = Z.T @ Z, Z.T @ Y
    in_degree = np.arange(n)[:, None, None] < np.c_[sizes]
    W = np.empty((n, len(sizes), len(penalties), K))
    for i, penalty in enumerate(penalties):
        R = penalised_logistic.cholesky(gram, penalised_logistic.charges(n, penalty))
        half = lapack.dtrtrs(R, pull, trans=1)[0]
        by_degree = (half[:, None] * in_degree).reshape(n, -1)
        W[:, :, i] = lapack.dtrtrs(R, by_degree)[0].reshape(n, -1, K)
    return W


def _logistic(
    Z: np.ndarray, sizes: Sequence[int], Y: np.ndarray, penalties: np.ndarray, tick: Tick
) -> np.ndarray:
    W = np.zeros((Z.shape[1], len(sizes), len(penalties), Y.shape[1]))
    strongest_first = np.argsort(-penalties)
    for q, n in enumerate(sizes):
        for k, y in enumerate(np.ascontiguousarray(Y.T)):
            guess = Guess(W[:n, max(q - 1, 0), strongest_first[0], k].copy())
            for i in strongest_first:
                guess = penalised_logistic.logistic(Z[:, :n], y, penalties[i], guess)
                W[:n, q, i, k] = guess.w
                tick(1)
    return W


def all_weights(
    Z: np.ndarray,
    sizes: Sequence[int],
    Y: np.ndarray,
    algorithm: str,
    penalties: np.ndarray,
    tick: Tick,
) -> np.ndarray:
    """W[:, q, i, k] fits Y[:, k] on the first sizes[q] columns at penalties[i], padded with zeros.

    `tick` is told of each fit. Z's first column is the constant, and its entries are at most 1.
    """
    (N, n), K = Z.shape, Y.shape[1]
    W = np.zeros((n, len(sizes), len(penalties), K))
    firm = np.array([is_firm(penalty, N, min(n, N)) for penalty in penalties])

    def shared(A: np.ndarray, sizes: Sequence[int]) -> np.ndarray:
        if algorithm == "logistic":
            return _logistic(A, sizes, Y, penalties[firm], tick)
        tick(len(sizes) * int(firm.sum()) * K)
        return _ridge(A, sizes, Y, penalties[firm])

    narrow = [size for size in sizes if size <= N + 1]
    if firm.any() and narrow:
        W[: narrow[-1], : len(narrow), firm] = shared(Z[:, : narrow[-1]], narrow)
    for q, size in enumerate(sizes):
        if firm.any() and size > N + 1:
            A, T = solvers.row_space(Z[:, :size])
            W[:size, q, firm] = np.tensordot(T, shared(A, [N + 1])[:, 0], 1)
        for i in np.flatnonzero(~firm):
            alone = Learner(algorithm, penalties[i])  # slower, but sound with so small a penalty
            for k in range(K):
                W[:size, q, i, k] = alone.weights(Z[:, :size], Y[:, k])
                tick(1)
    return W
