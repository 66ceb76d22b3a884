"""Penalised logistic regression, for a run of problems that each resemble the one before.

Newton's method spends nearly all its time on the Hessian. Here an old Hessian only steers conjugate
gradients, so it may be stale, or come from other rows, without moving the minimum. It is renewed
once the slow steps taken with it have cost about as much as a new one.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

TOLERANCE = 1e-12  # of the loss that is still to be gained
MAX_ROUNDS = 200
SAFE = 1.5  # a Newton step that moves no score further than this is sure to lower the loss
BRISK = 50  # a step is slow unless it divides what is still to be gained by this
BLOCK = 2048  # rows; a block stays in the processor's cache


class Guess(NamedTuple):
    """Weights, and the Hessian of the unpenalised loss near them if one is known."""

    w: np.ndarray
    hessian: np.ndarray | None = None


def penalty_vector(n: int, penalty: float) -> np.ndarray:
    """The penalty on each of n weights. The constant's is free."""
    p = np.full(n, float(penalty))
    p[0] = 0
    return p


def cholesky(H: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
    """The upper triangle of the result is R, with RᵀR = H + diag(diagonal)."""
    H = H.copy()
    H.flat[:: len(H) + 1] += diagonal
    return lapack.dpotrf(H.T, overwrite_a=True, clean=False)[0]


class _Point:
    """The weights on their way down, with the loss's slope and curvature there."""

    def __init__(self, Z: np.ndarray, y: np.ndarray, p: np.ndarray, w: np.ndarray) -> None:
        self.Z, self.y, self.p = Z, y, p
        self._arrive(w, y * (Z @ w))

    def _arrive(self, w: np.ndarray, margins: np.ndarray) -> None:
        doubt = 1 / (1 + np.exp(np.minimum(margins, 30)))
        self.w, self.margins = w, margins
        self.curvature = doubt - doubt**2
        self.downhill = (self.y * doubt) @ self.Z - 2 * self.p * w

    def _loss(self, w: np.ndarray, margins: np.ndarray) -> float:
        softplus = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
        return softplus.sum() + self.p @ w**2

    def hessian(self) -> np.ndarray:
        root = np.sqrt(self.curvature)[:, None]
        H = np.zeros((len(self.w), len(self.w)))
        for i in range(0, len(self.Z), BLOCK):
            B = self.Z[i : i + BLOCK] * root[i : i + BLOCK]
            H += B.T @ B
        return H

    def move(self, direction: np.ndarray) -> None:
        """One Newton step along this line, halved while it would raise the loss."""
        change = self.y * (self.Z @ direction)
        bend = self.curvature @ change**2 + 2 * (self.p @ direction**2)
        eta = (self.downhill @ direction) / bend
        reach = np.abs(change).max()
        if abs(eta) * reach > SAFE:
            now = self._loss(self.w, self.margins)
            while abs(eta) * reach > SAFE:
                if self._loss(self.w + eta * direction, self.margins + eta * change) < now:
                    break
                eta /= 2
        self._arrive(self.w + eta * direction, self.margins + eta * change)


def _descend(point: _Point, R: np.ndarray, patience: int) -> np.ndarray | None:
    """Polak and Ribière's conjugate gradients, steered by RᵀR: the minimum, or None after so many
    slow steps."""
    direction = before = np.zeros(len(R))
    last_gain = np.inf
    while True:
        steered = lapack.dpotrs(R, point.downhill)[0]
        gain = steered @ point.downhill
        if gain <= TOLERANCE:
            return point.w + steered
        if not gain < last_gain / BRISK:
            patience -= 1
        if not patience:
            return None
        beta = max((gain - steered @ before) / last_gain, 0)
        direction, before, last_gain = steered + beta * direction, point.downhill, gain
        point.move(direction)


def logistic(Z: np.ndarray, y: np.ndarray, penalty: float, guess: Guess) -> Guess:
    """Minimise Σ ln(1 + e^{−y·wᵀz}) + penalty·(w₁² + w₂² + …). y must hold both labels."""
    p = penalty_vector(Z.shape[1], penalty)
    point = _Point(Z, y, p, guess.w)
    hessian = point.hessian() if guess.hessian is None else guess.hessian
    for _ in range(MAX_ROUNDS):
        w = _descend(point, cholesky(hessian, 2 * p), patience=1 + len(p) // 16)
        if w is not None:
            return Guess(w, hessian)
        hessian = point.hessian()
    return Guess(point.w, hessian)
