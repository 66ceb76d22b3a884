"""Fit ridge regression and the lasso at many penalties at once, with NumPy alone.

Z's first column is the constant, whose weight is not penalised. Each result has a row of weights
for each penalty.
"""

import numpy as np


def _with_intercept(W: np.ndarray, Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Put the constant's weight before the weights W, which were fitted on centred columns."""
    return np.column_stack([y.mean() - W @ Z[:, 1:].mean(axis=0), W])


def ridge_path(Z: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Minimise ‖Zw − y‖² + λ·Σ w² for each penalty λ, from one singular value decomposition."""
    U, s, Vt = np.linalg.svd(Z[:, 1:] - Z[:, 1:].mean(axis=0), full_matrices=False)
    W = (s / (s**2 + penalties[:, None]) * ((y - y.mean()) @ U)) @ Vt
    return _with_intercept(W, Z, y)


def _lasso_knots(
    G: np.ndarray, c: np.ndarray, lowest: float
) -> tuple[list[float], list[np.ndarray]]:
    """Return t and w at each knot of argmin ½wᵀGw − cᵀw + t·Σ|w|, as t falls to `lowest`.

    This is least-angle regression. Between knots the weights move in a straight line, and each
    nonzero weight's correlation with the residual is ±t. At a knot another correlation reaches ±t
    and its weight joins, or a weight reaches 0 and leaves.
    """
    w, signs, t = np.zeros(len(c)), np.zeros(len(c)), float(np.abs(c).max())
    signs[np.abs(c).argmax()] = np.sign(c[np.abs(c).argmax()])
    levels, weights = [t], [w]
    while t > lowest:
        active, velocity = signs != 0, np.zeros(len(c))
        velocity[active] = np.linalg.solve(G[active][:, active], signs[active])
        correlation, slope = c - G @ w, G @ velocity
        # For each weight: how far t falls until it leaves, joins as positive, or as negative.
        gaps = np.array([signs * w, t - correlation, t + correlation])
        closing = np.array([-signs * velocity, ~active * (1 - slope), ~active * (1 + slope)])
        falls = np.divide(gaps, closing, out=np.full(gaps.shape, np.inf), where=closing > 1e-9)
        event, j = np.unravel_index(falls.argmin(), falls.shape)
        fall = min(max(falls[event, j], 0), t)
        signs[j] = (0, 1, -1)[event]
        t, w = t - fall, w + fall * velocity
        if fall == falls[0, j]:
            w[j] = 0  # exactly, and not a rounded 0
        levels.append(t)
        weights.append(w)
    return levels, weights


def lasso_path(Z: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Minimise ‖Zw − y‖² + λ·Σ|w| for each penalty λ, by following the exact path from w = 0."""
    A = Z[:, 1:] - Z[:, 1:].mean(axis=0)
    levels, weights = _lasso_knots(A.T @ A, A.T @ y, penalties.min() / 2)
    W = [np.interp(penalties / 2, levels[::-1], weight[::-1]) for weight in np.transpose(weights)]
    return _with_intercept(np.transpose(W), Z, y)
