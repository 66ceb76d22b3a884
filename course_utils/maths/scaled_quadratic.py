"""A fit of degree at most 2 on two features, in the scaled coordinates in which it was made.

Multiplied out in the user's units, its terms can cancel by more digits than a float has.
"""

from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from course_utils.settings import tr

if TYPE_CHECKING:  # it needs SciPy
    from course_utils.models.polynomial import Polynomial

NOISE = 1e-12  # a weight this small beside the others is what fitting leaves of 0


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The score wᵀΦ₂(u), where u = gain · (x − origin)."""

    w: np.ndarray
    origin: np.ndarray
    gain: np.ndarray
    noise: float  # the share of a weight that rounding may account for

    def about(self, point: np.ndarray) -> list[Fraction]:
        """The exact weights for Φ₂(x − point)."""
        f, d, e, a, b, c = map(Fraction, self.w)
        g, h = map(Fraction, self.gain)
        d, e, a, b, c = d * g, e * h, a * g * g, b * g * h, c * h * h
        p, q = (Fraction(x) - Fraction(x0) for x, x0 in zip(point, self.origin, strict=True))
        constant = [f, d * p, e * q, a * p * p, b * p * q, c * q * q]
        slopes = [d, 2 * a * p, b * q], [e, b * p, 2 * c * q]
        return [settled(*terms, noise=NOISE / 100) for terms in (constant, *slopes)] + [a, b, c]


def settled(*terms: Fraction, noise: Fraction | float) -> Fraction:
    """The sum, or 0 if it is within this share of its terms' size."""
    total = sum(terms, Fraction())
    return total if abs(total) > Fraction(noise) * sum(map(abs, terms)) else Fraction()


def of_polynomial(g: "Polynomial", Q: int, least_score: float = 1) -> Quadratic:
    """The terms of g up to degree Q. Noise is judged beside scores of at least `least_score`."""
    in_u = copy(g.basis)
    in_u.centre, in_u.gain = np.zeros(2), np.sign(g.basis.gain)
    w = g.w[: in_u.sizes[Q]]
    columns = [np.pad(in_u.to_phi(one), (0, 6))[:6] for one in np.eye(len(w), in_u.sizes[-1])]
    size = max(np.abs(w).max(), least_score)
    v = w @ columns
    usual = size * np.abs(columns).max(axis=0)
    v[np.abs(v) <= NOISE * usual] = 0
    # A small weight is off by as much as the others, which is a larger share of it.
    smallness = np.max(usual[v != 0] / np.abs(v[v != 0]), initial=1)
    noise = np.clip(NOISE / 100 * smallness, NOISE, 1e-8)
    return Quadratic(v, g.basis.centre, g.basis.gain, float(noise))


def of_estimator(model: Any) -> Quadratic:
    name = type(model).__name__
    if not hasattr(type(model), "weights_"):
        raise ValueError(
            tr(
                "classify_conic takes weights, or a fitted PolynomialClassifier or "
                f"PolynomialRegressor, not a {name}",
                "classify_conic 接受权重，或已拟合的 PolynomialClassifier、PolynomialRegressor，"
                f"不接受 {name}",
            )
        )
    if not hasattr(model, "_g"):
        raise ValueError(
            tr(
                f"this {name} is not fitted yet: call fit(X, y) first",
                f"这个 {name} 还没有拟合：请先调用 fit(X, y)",
            )
        )
    d, Q = model._g.basis.d, model._g.basis.Q
    if d != 2:
        raise ValueError(
            tr(
                f"a conic needs two features, but this {name} was fitted on {d}",
                f"二次曲线需要两个特征，但这个 {name} 是用 {d} 个特征拟合的",
            )
        )
    if Q > 2:
        raise ValueError(
            tr(
                f"only degree 1 or 2 gives a conic, but this {name} has degree {Q}; "
                "plots.classifier draws a boundary of any degree",
                f"只有 1 次或 2 次多项式的边界才是二次曲线，但这个 {name} 的次数是 {Q}；"
                "任意次数的边界都可以用 plots.classifier 画出",
            )
        )
    # Labels are ±1, while a quantity may be in any unit.
    return of_polynomial(model._g, Q, least_score=1 if hasattr(model, "classes_") else 0)
