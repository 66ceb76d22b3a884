"""From columns with text, gaps and long tails to the terms of a polynomial.

A `Coding` is learned from training rows alone, and then codes any other rows in the same way.
"""

from dataclasses import dataclass, field
from math import comb

import numpy as np

from course_utils.models.bases import Legendre
from course_utils.models.features import Categories, Column, Features

FEWEST_ROWS = 3  # a rarer category, or gap, gets no indicator
MOST_INDICATORS = 50
CROWDED = 0.2  # a column is skewed if half its rows lie within this share of its range from one end
PARTS = 5


@dataclass
class Inputs:
    """What terms are made of, one row a variable. No term has two factors from one group."""

    numbers: list[np.ndarray] = field(default_factory=list)
    groups: list[np.ndarray] = field(default_factory=list)


def crowded_end(x: np.ndarray) -> float | None:
    """The end of its range at which a skewed column's rows crowd."""
    low, high = x.min(), x.max()
    reach = CROWDED * high - CROWDED * low
    if 2 * np.count_nonzero(x < low + reach) > len(x):
        return low
    if 2 * np.count_nonzero(x > high - reach) > len(x):
        return high
    return None


class Number:
    """A gap becomes the median. Given `logs`, a skewed column goes on a logarithmic scale."""

    def __init__(self, x: np.ndarray, logs: bool) -> None:
        known = x[~np.isnan(x)]
        self.gaps = len(x) - len(known)
        self.marks_gaps = min(self.gaps, len(known)) >= FEWEST_ROWS
        if not len(known):
            known = np.zeros(1)
        self.low, self.high = known.min(), known.max()
        self.median = np.partition(known, len(known) // 2)[len(known) // 2]
        self.has_powers = bool(((known > self.low) & (known < self.high)).any())
        self.origin = crowded_end(known) if self.has_powers else None
        self.logged = logs and self.origin is not None
        if self.logged:
            distances = np.abs(known - self.origin)
            self.unit = np.quantile(distances[distances > 0], 0.05)

    def add(self, x: np.ndarray, inputs: Inputs) -> None:
        gap = np.isnan(x)
        x = np.where(gap, self.median, x)
        if self.logged:  # like a logarithm far from the origin, and defined on both sides of it
            inputs.numbers.append(np.arcsinh((x - self.origin) / self.unit))
        elif self.has_powers:
            inputs.numbers.append(x)
        elif self.low < self.high:
            inputs.groups.append(2 * (x[None] - self.low) / (self.high - self.low) - 1)
        if self.marks_gaps:
            inputs.groups.append(gap[None].astype(float))


def _places(column: Categories, among: np.ndarray) -> np.ndarray:
    """Each row's position among these sorted values; len(among) where it is none of them."""
    found = np.where(np.isin(column.values, among), among.searchsorted(column.values), len(among))
    return found[column.codes]


class Indicators:
    """One column for each common category. A rare or a new category switches none of them on."""

    def __init__(self, common: np.ndarray, covers_all: bool) -> None:
        self.common = common
        self.table = np.eye(len(common), len(common) + 1)
        if covers_all and len(common) == 2:  # one says all, as for a column of two numbers
            self.table = np.array([[-1.0, 1.0, 0.0]])
        elif covers_all and len(common) == 1:
            self.table = np.empty((0, 2))

    def add(self, column: Categories, inputs: Inputs) -> None:
        if len(self.table):
            inputs.groups.append(self.table[:, _places(column, self.common)])


class Means:
    """Too many categories for indicators: each becomes the mean target of its rows.

    That mean is drawn towards the overall one, and a new category gets the overall one itself.
    """

    def __init__(self, column: Categories, Y: np.ndarray) -> None:
        self.common = column.values[np.unique(column.codes)]
        self.overall = Y.mean(axis=0)
        self.table = self._means(_places(column, self.common), Y)

    def _means(self, places: np.ndarray, Y: np.ndarray) -> np.ndarray:
        size = len(self.common) + 1
        sums = np.array([np.bincount(places, y, size) for y in (Y - self.overall).T])
        return sums / (np.bincount(places, minlength=size) + FEWEST_ROWS)

    def add(self, column: Categories, inputs: Inputs) -> None:
        inputs.numbers += list(self.table[:, _places(column, self.common)])

    def add_training(self, column: Categories, Y: np.ndarray, inputs: Inputs) -> None:
        """A row's own target would leak into its mean, so each part takes the others' means."""
        places = _places(column, self.common)
        parts = np.random.default_rng(0).permutation(len(Y)) % PARTS
        means = np.empty(Y.T.shape)
        for part in range(PARTS):
            own = parts == part
            means[:, own] = self._means(places[~own], Y[~own])[:, places[own]]
        inputs.numbers += list(means)


Coder = Number | Indicators | Means


def _coder(column: Column, Y: np.ndarray, logs: bool) -> Coder:
    if not isinstance(column, Categories):
        return Number(column, logs)
    counts = np.bincount(column.codes, minlength=len(column.values))
    common = counts >= FEWEST_ROWS
    if common.sum() > MOST_INDICATORS:
        return Means(column, Y)
    return Indicators(column.values[common], covers_all=counts[common].sum() == len(Y))


def _sizes(d: int, groups: list[np.ndarray], Q: int) -> list[int]:
    """How many terms have degree at most q, for each q up to Q."""
    sizes = [comb(q + d, d) for q in range(Q + 1)]
    for group in groups:
        for q in range(Q, 0, -1):
            sizes[q] += len(group) * sizes[q - 1]
    return sizes


def _times_groups(by_degree: list[np.ndarray], groups: list[np.ndarray]) -> np.ndarray:
    """The terms so far, and their products with one indicator from each of some groups."""
    pieces = [[terms] for terms in by_degree]
    for group in groups:
        for q in range(len(pieces) - 1, 0, -1):
            lower = np.concatenate(pieces[q - 1])
            pieces[q - 1] = [lower]
            pieces[q].append((group[:, None] * lower).reshape(-1, lower.shape[1]))
    return np.concatenate([piece for degree in pieces for piece in degree])


class Terms:
    """Legendre products of the numbers, times indicators, listed by degree.

    An indicator's square is itself, and two of one group multiply to 0: neither is a term.
    """

    def __init__(self, inputs: Inputs, Q: int) -> None:
        self.Q = Q
        self.legendre = Legendre(np.transpose(inputs.numbers), Q) if inputs.numbers else None
        self.sizes = _sizes(len(inputs.numbers), inputs.groups, Q)

    def __call__(self, inputs: Inputs, N: int) -> np.ndarray:
        if self.legendre:
            z, sizes = self.legendre(np.transpose(inputs.numbers)).T, self.legendre.sizes
        else:
            z, sizes = np.ones((1, N)), [1] * (self.Q + 1)
        if inputs.groups:
            z = _times_groups(np.split(z, sizes[:-1]), inputs.groups)
        return z.T


class Coding:
    """How each column is coded. Y holds the targets, one column for each score that is learned."""

    def __init__(self, X: Features, Y: np.ndarray, logs: bool) -> None:
        self.coders = [_coder(column, Y, logs) for column in X.columns]

    def __call__(self, X: Features, Y: np.ndarray | None = None) -> Inputs:
        """Give Y for the training rows, and only for those."""
        inputs = Inputs()
        for coder, column in zip(self.coders, X.columns, strict=True):
            if isinstance(coder, Means) and Y is not None:
                coder.add_training(column, Y, inputs)  # type: ignore[arg-type]
            else:
                coder.add(column, inputs)  # type: ignore[arg-type]
        return inputs

    def sizes(self, X: Features, Q: int) -> list[int]:
        inputs = self(X[np.arange(1)])
        return _sizes(len(inputs.numbers), inputs.groups, Q)

    @property
    def skewed(self) -> bool:
        return any(isinstance(coder, Number) and coder.origin is not None for coder in self.coders)
