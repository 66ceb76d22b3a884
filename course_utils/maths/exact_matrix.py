"""Recover the exact matrix that the rounded floats of Z stand for.

Far from the origin, rounding x⁶ wipes out what tells it from the lower powers, while x itself is
still intact in its own column. So Z is read as monomials of a few features, which can be moved to
the origin and multiplied out again with no rounding. Any other column is a feature of its own.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from course_utils.maths import exact_algebra
from course_utils.maths.solvers import EPS, column_sizes

Term = tuple[int, ...]  # the features that a column multiplies: x₁²x₂ is (0, 0, 1)
MAX_FACTORS = 64  # later features are not tried as factors, to keep the search short
NEGLIGIBLE = 1e-9  # rounding below this share of the points' spread cannot hide their shape


def _factors(column: np.ndarray, left: np.ndarray, right: np.ndarray) -> Iterator[tuple[int, int]]:
    """Yield each (i, j) for which the column is left[i] · right[j], up to rounding."""
    i, j = np.indices((len(left), len(right))).reshape(2, -1)
    start = 0
    while len(i) and start < len(column):  # the first few rows rule out nearly every pair
        rows = slice(start, 4 * start + 2)
        with np.errstate(over="ignore"):
            off = np.abs(left[i, rows] * right[j, rows] - column[rows])
        matches = (off <= 8 * EPS * np.abs(column[rows])).all(axis=1)
        i, j, start = i[matches], j[matches], rows.stop
    return zip(i.tolist(), j.tolist(), strict=True)


def _monomials(columns: np.ndarray) -> tuple[np.ndarray, list[Term]]:
    """Return the features, and each column as a term in them.

    A column that is not a product of earlier columns becomes a new feature.
    """
    features: list[int] = []
    terms: list[Term] = []
    for k, column in enumerate(columns):
        if (column == 1).all():
            terms.append(())
            continue
        pairs = _factors(column, columns[:k], columns[features[:MAX_FACTORS]])
        if products := {tuple(sorted((*terms[i], j))) for i, j in pairs}:
            new = products.difference(terms)  # x² of an indicator is also x, which is taken
            terms.append(min(new or products, key=lambda term: (len(term), term)))
        else:
            terms.append((len(features),))
            features.append(k)
    return columns[features].T, terms


def _as_monomials(Z: np.ndarray) -> tuple[np.ndarray, list[Term]]:
    """Return Z's features and terms, from the order of its columns that needs fewest features."""
    given = np.arange(Z.shape[1])
    orders = [given]
    if len(given) <= MAX_FACTORS:  # factors may come last, as in np.vander, or just be smaller
        orders += [given[::-1], np.argsort(column_sizes(Z))]
    readings = []
    for order in orders:
        X, terms = _monomials(Z.T[order])
        readings.append((X, [terms[k] for k in np.argsort(order)]))
    return min(readings, key=lambda reading: reading[0].shape[1])


def _decimal_places(x: np.ndarray) -> int | None:
    """Return x's number of decimal places, or None if it has too many digits to have been typed."""
    top = np.abs(x).max()
    for places in range(23):  # 10²² is the last power that a float holds
        if top >= (1e14 / 10.0**places if places else 2**53):
            break
        if (np.round(x * 10.0**places) / 10.0**places == x).all():
            return places
    return None


def _without_factor(term: Term, j: int) -> Term:
    at = term.index(j)
    return term[:at] + term[at + 1 :]


def _exact_shift(x: np.ndarray) -> float:
    """Return the median if subtracting it from x is exact, and otherwise 0.

    It is exact if every value is within a factor of 2 of it (Sterbenz's lemma).
    """
    middle = np.sort(x)[len(x) // 2]
    low, high = sorted([middle / 2, middle * 2])
    return middle if low <= x.min() and x.max() <= high else 0.0


def row_sizes(Z: np.ndarray) -> np.ndarray:
    """Return each row's largest entry, relative to that entry's column, as an N × 1 array.

    All are 1 if Z has a constant column.
    """
    return (np.abs(Z) / column_sizes(Z)).max(axis=1, keepdims=True)


class ExactMatrix:
    """Z written as `terms` in the features centre + unit·X, where X is exact and lies in [−1, 1].

    Whole numbers and short decimals count as typed. Other features, such as cos t, were rounded:
    each point then stands for any point within `slack` of it.
    """

    def __init__(self, Z: np.ndarray) -> None:
        features, self.terms = _as_monomials(Z)
        self.X, self.slack = np.zeros(features.shape), np.zeros(features.shape)
        self.centre: list[Fraction] = []
        self.unit: list[Fraction] = []
        sizes = row_sizes(Z)[:, 0]
        for j, x in enumerate(features.T):
            places = _decimal_places(x)
            if places is not None:
                x = np.round(x * 10.0**places)
            centre = _exact_shift(x) if self._can_shift(j) else 0.0
            reach, power = np.frexp(np.abs(x - centre).max())
            self.X[:, j] = np.ldexp(x - centre, -power)
            if places is None and x.min() < x.max():
                # Its own last digits, and those of the numbers that it was computed from.
                own = np.ldexp(2 * EPS * np.abs(x), -power)
                self.slack[:, j] = own + 16 * EPS * reach * sizes
            step = Fraction(1, 10 ** (places or 0))
            self.centre.append(step * Fraction(centre))
            self.unit.append(step * Fraction(2) ** int(power))

    def _can_shift(self, j: int) -> bool:
        """Return whether a shift of x_j keeps the columns' span: x² needs x, and x needs 1."""
        return {_without_factor(term, j) for term in self.terms if j in term} <= set(self.terms)

    def rows(self, X: np.ndarray) -> np.ndarray:
        """Return the terms' values at the points X, as floats."""
        return np.column_stack([X[:, term].prod(axis=1) for term in self.terms])

    def exact_rows(self, X: np.ndarray) -> np.ndarray:
        """Return the terms' values at the points X as integers, all times one positive number."""
        whole = exact_algebra.from_floats(np.column_stack([X, np.ones(len(X))]))
        Q = max(1, *map(len, self.terms))
        padded = [term + (-1,) * (Q - len(term)) for term in self.terms]
        return np.column_stack([whole[:, term].prod(axis=1) for term in padded])

    def error_bound(self) -> np.ndarray:
        """Return how far each entry of `rows(X)` can be from its true value."""
        size = np.abs(self.X)
        largest = self.rows(size + self.slack)
        steps = np.array([len(term) for term in self.terms])
        return largest - self.rows(size) + 2 * EPS * steps * largest

    def is_precise(self) -> bool:
        """Return whether rounding is negligible beside the spread, in every direction with one."""
        spread, slack = np.ptp(self.X, axis=0), self.slack.max(axis=0)
        varies = spread > 2 * slack
        if not varies.any():
            return True
        X = (self.X - self.X.mean(axis=0))[:, varies] / spread[varies]
        rounding = np.linalg.norm(slack[varies] / spread[varies])
        widths = np.linalg.svd(X, compute_uv=False) / np.sqrt(len(X))
        return bool(rounding <= NEGLIGIBLE * widths[widths > rounding].min(initial=1))

    def to_Z(self, w: np.ndarray) -> np.ndarray:
        """Convert weights for `rows` into weights for Z, rounding only at the end."""
        total: dict[Term, Fraction] = defaultdict(Fraction)
        for term, weight in zip(self.terms, w.tolist(), strict=True):
            for lower, coefficient in self._expanded(term).items():
                total[lower] += coefficient * Fraction(weight)
        exact = [total.pop(term, Fraction()) for term in self.terms]
        shrink = 1 + max(abs(weight) // 10**300 for weight in exact)  # only their ratios matter
        return np.array([float(weight / shrink) for weight in exact])

    def _expanded(self, term: Term) -> dict[Term, Fraction]:
        """Multiply out Π (x_j − centre_j) / unit_j over the term's features."""
        product: dict[Term, Fraction] = {(): Fraction(1)}
        for j in term:
            before, product = product, defaultdict(Fraction)
            for lower, coefficient in before.items():
                product[(*lower, j)] += coefficient / self.unit[j]
                if self.centre[j]:
                    product[lower] -= coefficient * self.centre[j] / self.unit[j]
        return product
