"""Fit every degree at every penalty from one matrix Z, for `sweep` and `tune`.

Φ_{Q−1} is a prefix of Φ_Q, so for least squares one Gram matrix serves all the fits, and at each
penalty one Cholesky factor serves all degrees. A logistic fit starts from a similar fit's weights.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from course_utils.maths import solvers
from course_utils.maths.progress import Tick
from course_utils.models import penalised_logistic
from course_utils.models.penalised_logistic import Guess
from course_utils.models.polynomial import Learner, check_takes_penalty

LEAST_PENALTY = 1e-12  # for each entry of Z
# For each (degree, penalty, column of Y) by position: a logistic fit, and its number of rows.
WarmStarts = dict[tuple[int, int, int], tuple[Guess, int]]


def outweighs_rounding(penalty: float, N: int, n: int) -> bool:
    """Return whether a penalty is larger than the rounding error of ZᵀZ, for Z of shape (N, n)."""
    return penalty >= LEAST_PENALTY * N * n


def _ridge(Z: np.ndarray, sizes: Sequence[int], Y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    n, K = Z.shape[1], Y.shape[1]
    gram, ZtY = Z.T @ Z, Z.T @ Y
    in_degree = np.arange(n)[:, None, None] < np.c_[sizes]
    W = np.empty((n, len(sizes), len(penalties), K))
    for i, penalty in enumerate(penalties):
        R = penalised_logistic.cholesky(gram, penalised_logistic.penalty_vector(n, penalty))
        forward = lapack.dtrtrs(R, ZtY, trans=1)[0]
        by_degree = (forward[:, None] * in_degree).reshape(n, -1)
        W[:, :, i] = lapack.dtrtrs(R, by_degree)[0].reshape(n, -1, K)
    return W


def _logistic(
    Z: np.ndarray,
    sizes: Sequence[int],
    Y: np.ndarray,
    penalties: np.ndarray,
    tick: Tick,
    warm_starts: WarmStarts | None,
) -> np.ndarray:
    """Start each fit from its warm start, or else from the next larger penalty or lower degree."""
    W = np.zeros((Z.shape[1], len(sizes), len(penalties), Y.shape[1]))
    largest_first = np.argsort(-penalties).tolist()
    for q, n in enumerate(sizes):
        for k, y in enumerate(np.ascontiguousarray(Y.T)):
            guess = Guess(W[:n, max(q - 1, 0), largest_first[0], k].copy())
            for i in largest_first:
                if warm_starts and (q, i, k) in warm_starts:
                    (w, hessian), rows = warm_starts[q, i, k]
                    assert hessian is not None
                    guess = Guess(w, hessian * (len(y) / rows))
                guess = penalised_logistic.logistic(Z[:, :n], y, penalties[i], guess)
                if warm_starts is not None:
                    warm_starts.setdefault((q, i, k), (guess, len(y)))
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
    warm_starts: WarmStarts | None = None,
) -> np.ndarray:
    """Return W, where W[:, q, i, k] fits Y[:, k] on Z's first sizes[q] columns at penalties[i].

    The weights are padded with zeros. Z's first column is the constant, and its entries are at
    most 1. `tick` is told of each fit.

    To fit the same grid on several overlapping sets of rows, pass the same dictionary as
    `warm_starts`, empty at first. Later logistic fits then start from those of the first call.
    Each problem has a single minimum, so the first call's rows cannot leak into a later answer.
    """
    (N, n), K = Z.shape, Y.shape[1]
    W = np.zeros((n, len(sizes), len(penalties), K))
    large = np.array([outweighs_rounding(penalty, N, min(n, N)) for penalty in penalties])
    if large.any():
        check_takes_penalty(algorithm)

    def fit_together(A: np.ndarray, sizes: Sequence[int], starts: WarmStarts | None) -> np.ndarray:
        if algorithm == "logistic":
            return _logistic(A, sizes, Y, penalties[large], tick, starts)
        tick(len(sizes) * int(large.sum()) * K)
        return _ridge(A, sizes, Y, penalties[large])

    narrow = [size for size in sizes if size <= N + 1]
    if large.any() and narrow:
        widest = narrow[-1]
        W[:widest, : len(narrow), large] = fit_together(Z[:, :widest], narrow, warm_starts)
    for q, size in enumerate(sizes):
        if large.any() and size > N + 1:  # more terms than rows: fit in the span of the rows
            A, T = solvers.row_space(Z[:, :size])
            W[:size, q, large] = np.tensordot(T, fit_together(A, [N + 1], None)[:, 0], 1)
        for i in np.flatnonzero(~large):
            alone = Learner(algorithm, penalties[i])  # slower, but accurate at so small a penalty
            for k in range(K):
                W[:size, q, i, k] = alone.weights(Z[:, :size], Y[:, k])
                tick(1)
    return W
