"""The linear learners: PLA, pocket, least squares and logistic regression.

They give the textbook's numbers: Z holds its own constant column, y is ±1, nothing is scaled, and a
score of 0 predicts −1.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from course_utils.maths import arguments, solvers
from course_utils.maths.arguments import Seed
from course_utils.settings import tr


@dataclass(frozen=True, eq=False)
class Fit:
    """A learner's result: its weights, whether it reached its goal, and its number of steps."""

    w: np.ndarray
    converged: bool
    updates: int


def zero_one_error(Z: ArrayLike, y: ArrayLike, w: ArrayLike) -> float:
    """Return the share of rows on which sign(wᵀz) differs from y."""
    Z, y = arguments.labelled_rows(Z, y)
    return solvers.mistakes(Z @ arguments.weights("w", w, Z.shape[1]), y) / len(y)


def _ordered_rows(Z: ArrayLike, y: ArrayLike, rng: Seed) -> tuple[np.ndarray, np.ndarray]:
    """Return the checked rows in the order in which PLA visits them: shuffled, given `rng`."""
    Z, y = arguments.labelled_rows(Z, y)
    order = slice(None) if rng is None else np.random.default_rng(rng).permutation(len(y))
    return Z[order], y[order]


def pla(Z: ArrayLike, y: ArrayLike, *, max_updates: int = 10_000, rng: Seed = None) -> Fit:
    """Run the perceptron learning algorithm: from w = 0, add y·z for each row with y·wᵀz ≤ 0.

    It goes round the rows in order, or in a shuffled order given `rng`. If mistakes remain after
    `max_updates` it warns, and returns its last weights with `converged` false.
    """
    Z, y = _ordered_rows(Z, y, rng)
    steps = solvers.pla_steps(Z, y, np.zeros(Z.shape[1]))
    fit = Fit(*solvers.last_weights(steps, arguments.whole_number("max_updates", max_updates)))
    if not fit.converged:
        warnings.warn(
            tr(
                f"PLA stopped after {fit.updates:,} updates without converging: the data may not "
                "be linearly separable. Try pocket, or raise max_updates.",
                f"PLA 更新 {fit.updates:,} 次后仍未收敛，已停止：数据可能不是线性可分的。"
                "请改用 pocket，或调大 max_updates。",
            ),
            RuntimeWarning,
            stacklevel=2,
        )
    return fit


def pocket(
    Z: ArrayLike,
    y: ArrayLike,
    *,
    max_updates: int = 1000,
    w0: ArrayLike | None = None,
    rng: Seed = None,
) -> Fit:
    """Run PLA from `w0`, or from 0, and return the weights that made the fewest mistakes.

    The result is never worse than `w0`, and `converged` means that E_in = 0.
    """
    Z, y = _ordered_rows(Z, y, rng)
    w = np.zeros(Z.shape[1]) if w0 is None else arguments.weights("w0", w0, Z.shape[1]).copy()
    steps = solvers.pla_steps(Z, y, w)
    max_updates = arguments.whole_number("max_updates", max_updates)
    return Fit(*solvers.pocket_weights(steps, y, max_updates))


def least_squares(
    Z: ArrayLike, y: ArrayLike, *, penalty: float = 0, penalize_intercept: bool = True
) -> Fit:
    """Minimise ‖Zw − y‖² + penalty·‖w‖². Of several minimisers, return the shortest.

    With `penalize_intercept=False`, the weight of the first column is left out of the penalty.
    """
    Z, y = arguments.labelled_rows(Z, y)
    if arguments.non_negative("penalty", penalty):
        return Fit(solvers.ridge(Z, y, penalty, penalize_intercept), True, 1)
    U, T, _ = solvers.best_span(Z)
    return Fit(T @ (U.T @ y), True, 1)


def logistic(
    Z: ArrayLike,
    y: ArrayLike,
    *,
    penalty: float = 0,
    penalize_intercept: bool = True,
    max_updates: int = 200,
) -> Fit:
    """Minimise Σ ln(1 + e^{−y·wᵀz}) + penalty·‖w‖² by Newton's method.

    On separable data with no penalty there is no minimum: the loss falls as w grows. The steps
    then stop at a loss near 1e-10, so the weights are finite and make no mistake.
    """
    Z, y = arguments.labelled_rows(Z, y)
    if arguments.non_negative("penalty", penalty):
        T, p = solvers.penalised_coordinates(Z, penalty, penalize_intercept)
        A = Z @ T
    else:
        A, T, _ = solvers.best_span(Z)
        p = np.zeros(A.shape[1])
    max_updates = arguments.whole_number("max_updates", max_updates)
    v, converged, updates = solvers.newton(A, y, p, max_updates)
    return Fit(T @ v, bool(converged), updates)


def logistic_fixed_step(Z: ArrayLike, y: ArrayLike, *, step: float = 0.1, steps: int = 2000) -> Fit:
    """Minimise the mean logistic loss by gradient descent from w = 0, with a fixed step size.

    `converged` means that the gradient's length has fallen below 1e-6.
    """
    Z, y = arguments.labelled_rows(Z, y)
    step, steps = arguments.non_negative("step", step), arguments.whole_number("steps", steps)

    def gradient(w: np.ndarray) -> np.ndarray:
        return -(y * solvers.sigmoid(-y * (Z @ w))) @ Z / len(y)

    w = np.zeros(Z.shape[1])
    for _ in range(steps):
        w = w - step * gradient(w)
    return Fit(w, bool(np.linalg.norm(gradient(w)) < 1e-6), steps)
