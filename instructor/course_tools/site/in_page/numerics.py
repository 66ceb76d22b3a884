"""NumPy versions of the two routines of SciPy and scikit-learn that the explorers call."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np


def nnls(A: np.ndarray, b: np.ndarray, *, maxiter: int) -> tuple[np.ndarray, float]:
    """Return the x ≥ 0 that minimises ‖Ax − b‖, and that norm, by Lawson and Hanson's method."""
    x = np.zeros(A.shape[1])
    tolerance = (
        10 * np.finfo(float).eps * max(A.shape) * np.abs(A).max(initial=0) * np.linalg.norm(b)
    )
    for _ in range(maxiter):
        descent = np.where(x > 0, 0, A.T @ (b - A @ x))
        if descent.max(initial=0) <= tolerance:
            break
        better = _add_column(A, b, x, int(descent.argmax()))
        if np.linalg.norm(A @ better - b) >= np.linalg.norm(A @ x - b):  # only rounding is left
            break
        x = better
    return x, float(np.linalg.norm(A @ x - b))


def _add_column(A: np.ndarray, b: np.ndarray, x: np.ndarray, new: int) -> np.ndarray:
    """Move x toward the best fit on its columns and column `new`, dropping any that reach 0."""
    free = x > 0
    free[new] = True
    while True:
        target = np.zeros(len(x))
        target[free] = np.linalg.lstsq(A[:, free], b)[0]
        blocking = np.flatnonzero(target < 0)
        if not len(blocking):
            return target
        steps = x[blocking] / (x[blocking] - target[blocking])
        x = x + steps.min() * (target - x)
        x[blocking[steps.argmin()]] = 0
        free = x > 0


@dataclass
class StratifiedKFold:
    """Gives the same folds as scikit-learn's class of this name."""

    n_splits: int = 5
    _: KW_ONLY
    shuffle: bool = False
    random_state: int | None = None

    def split(self, X: np.ndarray, y: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield each fold's training and test rows. Classes are dealt in order of appearance."""
        rng, y = np.random.RandomState(self.random_state), np.asarray(y)
        fold, assigned = np.empty(len(y), dtype=int), 0
        for label in dict.fromkeys(y.tolist()):
            rows = np.flatnonzero(y == label)
            folds = np.sort((assigned + np.arange(len(rows))) % self.n_splits)
            if self.shuffle:
                rng.shuffle(folds)
            fold[rows], assigned = folds, assigned + len(rows)
        for k in range(self.n_splits):
            yield np.flatnonzero(fold != k), np.flatnonzero(fold == k)
