"""Solve a series of similar penalised logistic regressions quickly, each from a warm start.

Newton's method spends nearly all its time on the Hessian. Here an old Hessian only preconditions
conjugate gradients, so it may be out of date, or come from other rows, without moving the minimum.
It is recomputed once the slow steps taken with it have cost about as much as a new one.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

TOLERANCE = 1e-12  # on the Newton decrement, which estimates how far the loss can still fall
MAX_ROUNDS = 200
SAFE_CHANGE = 1.5  # a Newton step that moves no score further than this must lower the loss
FAST_RATIO = 50  # a step is slow unless it divides the decrement by this
BLOCK = 2048  # rows; a block stays in the processor's cache


class Guess(NamedTuple):
    """A warm start: weights, and the Hessian of the unpenalised loss near them if it is known."""

    w: np.ndarray
    hessian: np.ndarray | None = None


def penalty_vector(n: int, penalty: float) -> np.ndarray:
    """Return the penalty on each of n weights, which is 0 for the constant's."""
    p = np.full(n, float(penalty))
    p[0] = 0
    return p


def cholesky(H: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
    """Return a matrix whose upper triangle is R, with RᵀR = H + diag(diagonal)."""
    H = H.copy()
    H.flat[:: len(H) + 1] += diagonal
    return lapack.dpotrf(H.T, overwrite_a=True, clean=False)[0]


class _Iterate:
    """The current weights, with the loss's gradient and each row's curvature there."""

    def __init__(self, Z: np.ndarray, y: np.ndarray, p: np.ndarray, w: np.ndarray) -> None:
        self.Z, self.y, self.p = Z, y, p
        self._set(w, y * (Z @ w))

    def _set(self, w: np.ndarray, margins: np.ndarray) -> None:
        p_wrong = 1 / (1 + np.exp(np.minimum(margins, 30)))
        self.w, self.margins = w, margins
        self.curvature = p_wrong - p_wrong**2
        self.minus_gradient = (self.y * p_wrong) @ self.Z - 2 * self.p * w

    def _loss(self, w: np.ndarray, margins: np.ndarray) -> float:
        softplus = np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)
        return softplus.sum() + self.p @ w**2

    def hessian(self) -> np.ndarray:
        """Return the Hessian of the unpenalised loss."""
        root = np.sqrt(self.curvature)[:, None]
        H = np.zeros((len(self.w), len(self.w)))
        for i in range(0, len(self.Z), BLOCK):
            B = self.Z[i : i + BLOCK] * root[i : i + BLOCK]
            H += B.T @ B
        return H

    def line_search(self, direction: np.ndarray) -> None:
        """Take one Newton step along this direction, halved while it would raise the loss."""
        change = self.y * (self.Z @ direction)
        second_derivative = self.curvature @ change**2 + 2 * (self.p @ direction**2)
        eta = (self.minus_gradient @ direction) / second_derivative
        largest_change = np.abs(change).max()
        if abs(eta) * largest_change > SAFE_CHANGE:
            now = self._loss(self.w, self.margins)
            while abs(eta) * largest_change > SAFE_CHANGE:
                if self._loss(self.w + eta * direction, self.margins + eta * change) < now:
                    break
                eta /= 2
        self._set(self.w + eta * direction, self.margins + eta * change)


def _conjugate_gradients(iterate: _Iterate, R: np.ndarray, patience: int) -> np.ndarray | None:
    """Return the minimum, or None after `patience` slow steps.

    The method is Polak and Ribière's, with RᵀR as the preconditioner.
    """
    direction = last_minus_gradient = np.zeros(len(R))
    last_decrement = np.inf
    while True:
        preconditioned = lapack.dpotrs(R, iterate.minus_gradient)[0]
        decrement = preconditioned @ iterate.minus_gradient
        if decrement <= TOLERANCE:
            return iterate.w + preconditioned
        if not decrement < last_decrement / FAST_RATIO:
            patience -= 1
        if not patience:
            return None
        beta = max((decrement - preconditioned @ last_minus_gradient) / last_decrement, 0)
        direction = preconditioned + beta * direction
        last_minus_gradient, last_decrement = iterate.minus_gradient, decrement
        iterate.line_search(direction)


def logistic(Z: np.ndarray, y: np.ndarray, penalty: float, guess: Guess) -> Guess:
    """Minimise Σ ln(1 + e^{−y·wᵀz}) + penalty·(w₁² + w₂² + …). y must hold both labels.

    The result holds the weights, and can be the next problem's `guess`.
    """
    p = penalty_vector(Z.shape[1], penalty)
    iterate = _Iterate(Z, y, p, guess.w)
    hessian = iterate.hessian() if guess.hessian is None else guess.hessian
    for _ in range(MAX_ROUNDS):
        w = _conjugate_gradients(iterate, cholesky(hessian, 2 * p), patience=1 + len(p) // 16)
        if w is not None:
            return Guess(w, hessian)
        hessian = iterate.hessian()
    return Guess(iterate.w, hessian)
