"""One penalty at every degree, for all the rows and for each fold, from one Z for each of them."""

from collections.abc import Sequence

import numpy as np

from course_utils.maths.progress import Tick
from course_utils.models import penalised_logistic, penalty_grid
from course_utils.models.bases import Legendre
from course_utils.models.penalised_logistic import Guess
from course_utils.models.polynomial import Learner, Polynomial, error
from course_utils.models.validation import Split


class _Fitter:
    """The fits on all rows come first. A fold's are close to them, so they make good starts; they
    cannot leak into its answers, since each problem has a single minimum."""

    def __init__(self, learner: Learner, N: int, tick: Tick) -> None:
        self.learner, self.N, self.tick = learner, N, tick
        self.on_all_rows: list[Guess] = []

    def __call__(self, Z: np.ndarray, sizes: Sequence[int], y: np.ndarray) -> np.ndarray:
        """One column of weights for each degree, padded with zeros."""
        algorithm, penalty = self.learner.algorithm, self.learner.penalty
        if algorithm == "least_squares":
            one = np.array([penalty])
            W = penalty_grid.all_weights(Z, sizes, y[:, None], algorithm, one, self.tick)
            return W[:, :, 0, 0]
        W, found = np.zeros((Z.shape[1], len(sizes))), []
        for q, n in enumerate(sizes):
            guess = Guess(W[:n, max(q - 1, 0)].copy())
            if self.on_all_rows:
                w, hessian = self.on_all_rows[q]
                assert hessian is not None
                guess = Guess(w, hessian * (len(y) / self.N))
            found.append(penalised_logistic.logistic(Z[:, :n], y, penalty, guess))
            W[:n, q] = found[-1].w
            self.tick(1)
        self.on_all_rows = self.on_all_rows or found
        return W


def _errors(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.array([error(s, y) for s in scores])


def all_degrees(
    learner: Learner, X: np.ndarray, y: np.ndarray, Q: int, splits: list[Split], tick: Tick
) -> tuple[Legendre, np.ndarray, np.ndarray]:
    """The basis, the weights on all rows, and a table with one row a degree: the loss, E_in, then
    each split's error."""
    fit = _Fitter(learner, len(y), tick)
    basis = Legendre(X, Q)
    Z = basis(X)
    W = fit(Z, basis.sizes, y)
    scores = W.T @ Z.T
    del Z
    loss = [learner.loss(Polynomial(basis, w), s, y) for w, s in zip(W.T, scores, strict=True)]
    table = [np.array(loss), _errors(scores, y)]
    for train, test in splits:
        own = Legendre(X[train], Q)  # the penalty depends on the scaling, so each fold has its own
        weights = fit(own(X[train]), own.sizes, y[train])
        table.append(_errors(weights.T @ own(X[test]).T, y[test]))
    return basis, W, np.column_stack(table)
