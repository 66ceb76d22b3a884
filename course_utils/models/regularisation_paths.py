"""Penalised least squares at many penalties at once, with NumPy alone.

Z's first column is the constant, whose weight is free. Each result has a row for each penalty.
"""

import numpy as np


def _with_constant(W: np.ndarray, Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.column_stack([y.mean() - W @ Z[:, 1:].mean(axis=0), W])


def ridge_path(Z: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Minimise ‖Zw − y‖² + λ·Σ w²."""
    U, s, Vt = np.linalg.svd(Z[:, 1:] - Z[:, 1:].mean(axis=0), full_matrices=False)
    W = (s / (s**2 + penalties[:, None]) * ((y - y.mean()) @ U)) @ Vt
    return _with_constant(W, Z, y)


def _knots(G: np.ndarray, c: np.ndarray, lowest: float) -> tuple[list[float], list[np.ndarray]]:
    """The corners of the path of argmin ½wᵀGw − cᵀw + t·Σ|w|, as t falls to `lowest`.

    Between corners the weights move in a straight line, and each nonzero weight's `pull` is ±t.
    At a corner another pull reaches ±t and its weight joins, or a weight reaches 0 and leaves.
    """
    w, signs, t = np.zeros(len(c)), np.zeros(len(c)), float(np.abs(c).max())
    signs[np.abs(c).argmax()] = np.sign(c[np.abs(c).argmax()])
    levels, corners = [t], [w]
    while t > lowest:
        active, velocity = signs != 0, np.zeros(len(c))
        velocity[active] = np.linalg.solve(G[active][:, active], signs[active])
        pull, slope = c - G @ w, G @ velocity
        # For each weight: how far t falls until it leaves, joins as positive, or as negative.
        gaps = np.array([signs * w, t - pull, t + pull])
        closing = np.array([-signs * velocity, ~active * (1 - slope), ~active * (1 + slope)])
        falls = np.divide(gaps, closing, out=np.full(gaps.shape, np.inf), where=closing > 1e-9)
        event, j = np.unravel_index(falls.argmin(), falls.shape)
        fall = min(max(falls[event, j], 0), t)
        signs[j] = (0, 1, -1)[event]
        t, w = t - fall, w + fall * velocity
        if fall == falls[0, j]:
            w[j] = 0  # exactly, and not a rounded 0
        levels.append(t)
        corners.append(w)
    return levels, corners


def lasso_path(Z: np.ndarray, y: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Minimise ‖Zw − y‖² + λ·Σ|w|, by following the exact path down from w = 0."""
    A = Z[:, 1:] - Z[:, 1:].mean(axis=0)
    levels, corners = _knots(A.T @ A, A.T @ y, penalties.min() / 2)
    W = [np.interp(penalties / 2, levels[::-1], weight[::-1]) for weight in np.transpose(corners)]
    return _with_constant(np.transpose(W), Z, y)
