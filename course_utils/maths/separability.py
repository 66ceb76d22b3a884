"""Prove that some w has y·wᵀz > 0 on every row, or that none has.

By Gordan's theorem there is either such a w, or a λ ≥ 0, λ ≠ 0, with Σ λ·y·z = 0. `FloatProver`
looks for both, and accepts what it finds only if it clears a bound on every rounding error. Where
it cannot decide, `Prover` goes on in exact integers.
"""

from collections.abc import Callable
from functools import cached_property
from time import monotonic
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from course_utils.maths import exact_algebra, solvers
from course_utils.maths.exact_matrix import ExactMatrix, row_sizes
from course_utils.maths.solvers import EPS
from course_utils.settings import tr

RAW_ERROR = 1e-12  # more than `ExactMatrix.error_bound`, as a share of a column's size
MAX_STRETCH = 1e7  # the most that one round stretches a direction
MAX_ROUNDS = 200
MAX_PRODUCTS = 100_000_000  # multiplications of long integers, in one proof
MAX_ELIMINATED = 100  # rows; the time grows as their fifth power


class Inconclusive(ValueError):
    """Neither separability nor its opposite could be proven."""


class Verdict(NamedTuple):
    """Separating weights `w`; or else None, and a `core`: some rows that no weights separate."""

    w: np.ndarray | None
    core: np.ndarray = np.empty(0, dtype=int)


def _nearest_to_origin(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the point of the rows' convex hull that is nearest to 0.

    Return the rows that it combines and their coefficients λ, the largest first.
    """
    system = np.vstack([A.T, np.ones(len(A))])
    target = np.r_[np.zeros(A.shape[1]), 1]
    coefficients = nnls(system, target, maxiter=100 * sum(A.shape))[0]
    support = np.argsort(-coefficients)[: np.count_nonzero(coefficients)]
    return support, coefficients[support]


def _balanced_combination(A: np.ndarray) -> np.ndarray:
    """Return the λ ≥ 1 that brings λ @ A nearest to 0. Using every row, it withstands rounding."""
    return 1 + nnls(A.T, -A.sum(axis=0), maxiter=100 * sum(A.shape))[0]


def _equal_score_weights(A: np.ndarray) -> np.ndarray:
    """Return the v that scores each row 1. For the rows nearest to 0, it has the widest margin."""
    return np.linalg.lstsq(A, np.ones(len(A)))[0]


def _surround_origin(
    A: np.ndarray, coefficients: np.ndarray, error_bound: np.ndarray | float
) -> bool:
    """Return whether λ proves that no v has Av > 0, even if each row moves by its error bound.

    The rows have length 1. If a unit v had Av > 0, then σ_min(ΛA) ≤ ‖ΛAv‖ ≤ λᵀAv ≤ ‖λᵀA‖.
    """
    N, r = A.shape
    if not 0 < r < N:
        return False
    least = np.linalg.svd(coefficients[:, None] * A, compute_uv=False)[-1]
    rounding = 2 * np.sum(coefficients * (error_bound + 4 * N * EPS))
    return least > np.linalg.norm(coefficients @ A) + rounding


def _zero_combination(M: np.ndarray, check_time: Callable[[], None]) -> np.ndarray | None:
    """Return rows of M that have a positive combination of exactly 0, or None.

    Only the first linear dependence among the rows is tried.
    """
    if len(M) > MAX_ELIMINATED or exact_algebra.rank(M) == len(M):
        return None
    coefficients = exact_algebra.dependence(M, check_time)
    if coefficients is None or min(coefficients) < 0 < max(coefficients):
        return None
    return np.flatnonzero(coefficients)


def _subsample(items: np.ndarray, most: int) -> np.ndarray:
    """Return at most `most` of the items, evenly spaced."""
    return items[:: 1 + len(items) // (most + 1)]


class FloatProver:
    """Decide the separability of rows of F in floats, given a bound on each entry's error.

    F is whitened and its rows are scaled to length 1, so that one tolerance suits every F. That
    gives `A`, where A @ v has the signs of F @ T @ v. Directions in which F varies by less than its
    error are left out.
    """

    def __init__(self, F: np.ndarray, error_bound: np.ndarray) -> None:
        _, T, spectrum = solvers.scaled_span(F)
        sizes = solvers.column_sizes(F)
        unknown = np.linalg.norm(error_bound / sizes) / (np.linalg.norm(F / sizes) or 1)
        self.noise = max(unknown, 8 * EPS * np.sqrt(max(F.shape)))
        self.rank = int(np.sum(spectrum > self.noise))
        self.least_singular_value = spectrum[: self.rank].min(initial=1)
        self.has_full_span = self.rank == F.shape[1]  # no real direction is left out
        self.T = T[:, : self.rank]
        A = F @ self.T
        lengths = np.hypot.reduce(A, axis=1, keepdims=True, initial=0)  # squares may underflow
        lengths[lengths == 0] = 1
        self.A = A / lengths
        moved = (error_bound + F.shape[1] * EPS * np.abs(F)) @ np.abs(self.T) / lengths
        self.error_bound = np.linalg.norm(moved, axis=1) + 4 * self.rank * EPS

    def proves_signs(self, rows: np.ndarray | int, y: np.ndarray | int, v: np.ndarray) -> bool:
        """Return whether v gives these rows the signs y, by more than rounding could change."""
        return bool(np.all(y * (self.A[rows] @ v) > self.error_bound[rows] * np.linalg.norm(v)))

    def decide(self, rows: np.ndarray, y: np.ndarray) -> Verdict | None:
        """Return the verdict on these rows, with weights for A, or None if floats prove nothing."""
        A, error = y[:, None] * self.A[rows], self.error_bound[rows]
        support, coefficients = _nearest_to_origin(A)
        if self.has_full_span and _surround_origin(A[support], coefficients, error[support]):
            return Verdict(None, rows[support])
        v = _equal_score_weights(A[support])
        if self.proves_signs(rows, y, v):
            return Verdict(v)
        if self.has_full_span and _surround_origin(A, _balanced_combination(A), error):
            return Verdict(None, rows)
        return None


class _IntegerProver:
    """Decide the separability of rows of integers, by stretching space until floats can tell.

    Where a convex combination of rows is nearly 0, any w that separates is nearly orthogonal to
    them. Stretching the directions in which they are flat widens its margin, and in integers this
    adds no error.
    """

    def __init__(self, n: int, deadline: float) -> None:
        self.deadline = deadline
        self.T = np.eye(n, dtype=int).astype(object)
        self.M = self.stretched = self.T[:0]
        self.rounds = self.products = 0

    def _check_time(self) -> None:
        if monotonic() > self.deadline:
            raise Inconclusive

    def _times(self, M: np.ndarray, T: np.ndarray) -> np.ndarray:
        """Return M @ T, or give up if the proof has already cost too much."""
        self.products += len(M) * T.size
        if self.products > MAX_PRODUCTS or self.rounds > MAX_ROUNDS:
            raise Inconclusive(
                tr(
                    "floats cannot settle whether these rows are separable, and Z is too large "
                    "for exact arithmetic; lower the degree, or drop columns that others repeat",
                    "浮点数无法判定这些行是否可分，而 Z 又太大，无法做精确运算；"
                    "请降低次数，或删去与其他列重复的列",
                )
            )
        product = np.empty((len(M), T.shape[1]), object)
        for i, row in enumerate(M):
            self._check_time()
            product[i] = row @ T
        return product

    def add(self, M: np.ndarray) -> None:
        """Add rows, each already multiplied by its label."""
        self.M = np.vstack([self.M, M])
        self.stretched = np.vstack([self.stretched, self._times(M, self.T) if self.rounds else M])

    def decide(self) -> Verdict:
        """Return the verdict on all the rows added so far."""
        n = len(self.T)
        while True:
            A = exact_algebra.unit_rows(self.stretched)
            support, coefficients = _nearest_to_origin(A)
            v = _equal_score_weights(A[support])
            if (A @ v).min() > 8 * n * EPS * np.linalg.norm(v):
                return Verdict(self.T @ exact_algebra.from_floats(v))
            if _surround_origin(A[support], coefficients, 4 * EPS):
                return Verdict(None, support)
            used = support[coefficients > 1e-9]
            core = _zero_combination(self.M[used], self._check_time) if len(used) <= n else None
            if core is not None:
                return Verdict(None, used[core])
            self._stretch(coefficients[:, None] * A[support])

    def _stretch(self, rows: np.ndarray) -> None:
        """Stretch each direction in inverse proportion to these rows' extent along it."""
        _, widths, Vt = np.linalg.svd(rows)
        widths = np.pad(widths, (0, len(Vt) - len(widths)))
        step = exact_algebra.from_floats(np.round(2**20 * Vt.T / np.hypot(widths, 1 / MAX_STRETCH)))
        self.rounds += 1
        self.T, self.stretched = self._times(self.T, step), self._times(self.stretched, step)


class Prover:
    """Decide whether labellings of some of Z's rows are separable, in floats or else exactly.

    Its weights are for `matrix.rows`, and `matrix.to_Z` converts them into weights for Z. Exact
    arithmetic gives up at the `deadline`, which is a value of `time.monotonic`.
    """

    def __init__(self, Z: np.ndarray, deadline: float = np.inf) -> None:
        self.matrix, self.deadline = ExactMatrix(Z), deadline
        self.F, self.error_bound = self.matrix.rows(self.matrix.X), self.matrix.error_bound()
        self.floats = FloatProver(self.F, self.error_bound)
        self.floats.has_full_span = self.floats.has_full_span or self._has_a_clean_gap()

    @cached_property
    def exact_rank(self) -> int:
        return exact_algebra.rank(self.matrix.exact_rows(self.matrix.X))

    def rank(self) -> int:
        """Return Z's rank, leaving out any direction that rounding could account for."""
        return self.floats.rank if self.matrix.slack.any() else self.exact_rank

    def _has_a_clean_gap(self) -> bool:
        """Return whether the directions that floats leave out are truly empty, as on a conic."""
        if not self.matrix.slack.any():
            return self.exact_rank == self.floats.rank
        # A tight cluster of width δ is flat by δ, δ², …, so it leaves no gap as wide as this.
        wide_gap = self.floats.least_singular_value**2 > 1e3 * self.floats.noise
        return wide_gap and self.matrix.is_precise()

    def decide(self, rows: np.ndarray, y: np.ndarray) -> Verdict:
        """Return the verdict on these rows with the labels y, or raise Inconclusive."""
        verdict = self.floats.decide(rows, y)
        if verdict is None:
            return self.decide_exactly(rows, y)
        return verdict if verdict.w is None else Verdict(self.floats.T @ verdict.w)

    def decide_exactly(self, rows: np.ndarray, y: np.ndarray) -> Verdict:
        """Decide in integers: solve for a few rows, add some that come out wrong, and repeat."""
        matrix, n = self.matrix, self.F.shape[1]
        signs = y.astype(int).astype(object)[:, None]
        integers, added, perturbed = _IntegerProver(n, self.deadline), np.empty(0, dtype=int), False
        nearest, _ = _nearest_to_origin(y[:, None] * self.floats.A[rows])
        new = np.union1d(nearest, _subsample(np.arange(len(rows)), 3 * n))
        X = matrix.X[rows[new]]
        while True:
            integers.add(signs[new] * matrix.exact_rows(X))
            added = np.r_[added, rows[new]]
            w, core = integers.decide()
            if w is None:
                if perturbed and not matrix.is_precise():
                    raise _too_imprecise()
                return Verdict(None, np.unique(added[core]))
            rounded = exact_algebra.unit_rows(w[None])[0]
            unproven = self._unproven_rows(rows, y, rounded)
            X = matrix.X[rows[unproven]]
            wrong = self._wrong_rows(X, signs[unproven], w)
            if not len(wrong):  # separable as given, but perhaps only thanks to rounding
                X, perturbed = self._worst_case(rows[unproven], signs[unproven], w), True
                wrong = self._wrong_rows(X, signs[unproven], w)
            if not len(wrong):
                return Verdict(rounded)
            wrong = _subsample(wrong, 5 * n)
            new, X = unproven[wrong], X[wrong]

    def _unproven_rows(self, rows: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Return the positions of the rows that floats cannot prove w to get right."""
        F = self.F[rows]
        error = (self.error_bound[rows] + 4 * len(w) * EPS * np.abs(F)) @ np.abs(w)
        return np.flatnonzero(y * (F @ w) <= error + np.finfo(float).tiny)

    def _wrong_rows(self, X: np.ndarray, signs: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Return the positions of the points that w gets wrong in exact arithmetic."""
        if not len(X):
            return np.empty(0, dtype=int)
        return np.flatnonzero(signs[:, 0] * (self.matrix.exact_rows(X) @ w) <= 0)

    def _worst_case(self, rows: np.ndarray, signs: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Return each point moved toward the wrong side of w, as far as rounding could move it."""
        X, slack = self.matrix.X[rows], self.matrix.slack[rows]
        worst = X.copy()
        for j in np.flatnonzero(slack.any(axis=0)):
            step = slack * (np.arange(X.shape[1]) == j)
            up, down = np.split(self.matrix.exact_rows(np.vstack([X + step, X - step])) @ w, 2)
            worst += np.where(signs * (up - down)[:, None] > 0, -step, step)
        return worst


def _too_imprecise() -> Inconclusive:
    return Inconclusive(
        tr(
            "floats cannot settle whether these rows are separable: it turns on the last digits "
            "of Z, whose values are large beside their differences. Centre the features before "
            "you transform them, or round them to the digits that were measured.",
            "浮点数无法判定这些行是否可分：Z 中的数值远大于它们之间的差异，结论取决于最后几位数字。"
            "请先对特征做中心化再转换，或把特征舍入到实际测得的位数。",
        )
    )


def _has_both_labels(Z: np.ndarray, y: np.ndarray) -> bool:
    """Return whether the same row appears with both labels."""
    return not {z.tobytes() for z in Z[y > 0]}.isdisjoint(z.tobytes() for z in Z[y < 0])


def separable(Z: np.ndarray, y: np.ndarray) -> bool:
    """Return whether Z's rows are separable. `is_separable` checks the arguments first."""
    rows = np.arange(len(Z))
    error_bound = np.broadcast_to(RAW_ERROR * row_sizes(Z), Z.shape)
    as_given = FloatProver(Z / solvers.column_sizes(Z), error_bound)  # nearly always enough
    if verdict := as_given.decide(rows, y):
        return verdict.w is not None
    return not _has_both_labels(Z, y) and Prover(Z).decide(rows, y).w is not None
