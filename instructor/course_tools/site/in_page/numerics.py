"""The two routines of SciPy and scikit-learn that explorers use, in NumPy, with their answers."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np


def nnls(A: np.ndarray, b: np.ndarray, *, maxiter: int) -> tuple[np.ndarray, float]:
    """The x ≥ 0 that minimises ‖Ax − b‖, and that norm. Lawson and Hanson's method."""
    x = np.zeros(A.shape[1])
    noise = 10 * np.finfo(float).eps * max(A.shape) * np.abs(A).max(initial=0) * np.linalg.norm(b)
    for _ in range(maxiter):
        pull = np.where(x > 0, 0, A.T @ (b - A @ x))
        if pull.max(initial=0) <= noise:
            break
        better = _with_column(A, b, x, int(pull.argmax()))
        if np.linalg.norm(A @ better - b) >= np.linalg.norm(A @ x - b):  # only rounding is left
            break
        x = better
    return x, float(np.linalg.norm(A @ x - b))


def _with_column(A: np.ndarray, b: np.ndarray, x: np.ndarray, new: int) -> np.ndarray:
    """Walk from x toward the best fit on its columns and one more, dropping any that reach 0."""
    free = x > 0
    free[new] = True
    while True:
        goal = np.zeros(len(x))
        goal[free] = np.linalg.lstsq(A[:, free], b)[0]
        blocking = np.flatnonzero(goal < 0)
        if not len(blocking):
            return goal
        room = x[blocking] / (x[blocking] - goal[blocking])
        x = x + room.min() * (goal - x)
        x[blocking[room.argmin()]] = 0
        free = x > 0


@dataclass
class StratifiedKFold:
    n_splits: int = 5
    _: KW_ONLY
    shuffle: bool = False
    random_state: int | None = None

    def split(self, X: np.ndarray, y: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The rows are dealt to the folds in turn, class by class as the classes first appear."""
        rng, y = np.random.RandomState(self.random_state), np.asarray(y)
        fold, dealt = np.empty(len(y), dtype=int), 0
        for label in dict.fromkeys(y.tolist()):
            rows = np.flatnonzero(y == label)
            folds = np.sort((dealt + np.arange(len(rows))) % self.n_splits)
            if self.shuffle:
                rng.shuffle(folds)
            fold[rows], dealt = folds, dealt + len(rows)
        for k in range(self.n_splits):
            yield np.flatnonzero(fold != k), np.flatnonzero(fold == k)
