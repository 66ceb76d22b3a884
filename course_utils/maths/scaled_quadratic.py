"""Hold a quadratic in two features in the shifted and scaled coordinates in which it was fitted.

Multiplied out in the user's units, its terms can cancel by more digits than a float has.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

NOISE = 1e-12  # a fitted weight this small, relative to the others, is a 0 with rounding error


@dataclass(frozen=True, eq=False)
class ScaledQuadratic:
    """The score wᵀΦ₂(u), where u = gain · (x − origin)."""

    w: np.ndarray
    origin: np.ndarray
    gain: np.ndarray
    noise: float  # the relative error that rounding may have left in a weight

    def weights_about(self, point: np.ndarray) -> list[Fraction]:
        """Return the exact weights that give the same score with Φ₂(x − point)."""
        f, d, e, a, b, c = map(Fraction, self.w)
        g, h = map(Fraction, self.gain)
        d, e, a, b, c = d * g, e * h, a * g * g, b * g * h, c * h * h
        p, q = (Fraction(x) - Fraction(x0) for x, x0 in zip(point, self.origin, strict=True))
        constant = [f, d * p, e * q, a * p * p, b * p * q, c * q * q]
        slopes = [d, 2 * a * p, b * q], [e, b * p, 2 * c * q]
        lower = [sum_or_zero(*terms, noise=NOISE / 100) for terms in (constant, *slopes)]
        return [*lower, a, b, c]


def sum_or_zero(*terms: Fraction, noise: Fraction | float) -> Fraction:
    """Return the sum of the terms, or 0 if they cancel to within `noise` times their size."""
    total = sum(terms, Fraction())
    return total if abs(total) > Fraction(noise) * sum(map(abs, terms)) else Fraction()
