"""Prove that some w has y·wᵀz > 0 on every row, or that none has.

By Gordan's theorem there is either such a w, or a λ ≥ 0 with Σ λ·y·z = 0. Floats look for both.
What they find counts only if it clears a bound on every rounding error, or holds in integers.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from course_utils.maths import exact_algebra, solvers
from course_utils.maths.exact_matrix import ExactMatrix, row_sizes
from course_utils.maths.solvers import EPS
from course_utils.settings import tr

RAW_DOUBT = 1e-12  # more than `Points.doubt` comes to, as a share of a column's size
ZOOM = 1e7  # the most that one round stretches a direction
MAX_ROUNDS = 200
MAX_PRODUCTS = 100_000_000  # of long integers, in one proof
MAX_ELIMINATED = 100  # rows; the time grows as their fifth power


class Unsettled(ValueError):
    """Neither answer could be proven."""


class Verdict(NamedTuple):
    """Weights that separate, or None and a core: a few of the rows that nothing separates."""

    w: np.ndarray | None
    core: np.ndarray = np.empty(0, dtype=int)


def _nearest(A: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose mixture λ comes nearest to 0, the weightiest first; and that λ."""
    system = np.vstack([A.T, np.ones(len(A))])
    target = np.r_[np.zeros(A.shape[1]), 1]
    shares = nnls(system, target, maxiter=100 * sum(A.shape))[0]
    support = np.argsort(-shares)[: np.count_nonzero(shares)]
    return support, shares[support]


def _balancing(A: np.ndarray) -> np.ndarray:
    """The same with every λ at least 1: a mixture of all the rows, which rounding upsets less."""
    return 1 + nnls(A.T, -A.sum(axis=0), maxiter=100 * sum(A.shape))[0]


def _facing(A: np.ndarray) -> np.ndarray:
    """The v that gives each row a score of 1. For `_nearest`'s rows, it has the widest margin."""
    return np.linalg.lstsq(A, np.ones(len(A)))[0]


def _surround(A: np.ndarray, shares: np.ndarray, doubt: np.ndarray | float) -> bool:
    """Whether unit rows surround 0, even if each moves by its doubt.

    If a unit v had Av > 0, then σ_min(ΛA) ≤ ‖ΛAv‖ ≤ λᵀAv ≤ ‖λᵀA‖.
    """
    N, r = A.shape
    if not 0 < r < N:
        return False
    least = np.linalg.svd(shares[:, None] * A, compute_uv=False)[-1]
    return least > np.linalg.norm(shares @ A) + 2 * np.sum(shares * (doubt + 4 * N * EPS))


def _cancelling(M: np.ndarray) -> np.ndarray | None:
    """The rows of a positive combination that is exactly 0, if their first dependence is one."""
    if len(M) > MAX_ELIMINATED or exact_algebra.rank(M) == len(M):
        return None
    shares = exact_algebra.dependence(M)
    if shares is None or min(shares) < 0 < max(shares):
        return None
    return np.flatnonzero(shares)


def _spaced(items: np.ndarray, most: int) -> np.ndarray:
    return items[:: 1 + len(items) // (most + 1)]


class Frame:
    """Unit rows A, such that A @ v has the signs of F @ T @ v and one tolerance suits every F.

    Each entry of F is known to within its doubt. Directions flatter than that are left out.
    """

    def __init__(self, F: np.ndarray, doubt: np.ndarray) -> None:
        _, T, spectrum = solvers.scaled_span(F)
        sizes = solvers.column_sizes(F)
        unknown = np.linalg.norm(doubt / sizes) / (np.linalg.norm(F / sizes) or 1)
        self.noise = max(unknown, 8 * EPS * np.sqrt(max(F.shape)))
        self.rank = int(np.sum(spectrum > self.noise))
        self.flattest = spectrum[: self.rank].min(initial=1)
        self.complete = self.rank == F.shape[1]  # whether what is left out is known to be nothing
        self.T = T[:, : self.rank]
        A = F @ self.T
        lengths = np.hypot.reduce(A, axis=1, keepdims=True, initial=0)  # squares may underflow
        lengths[lengths == 0] = 1
        self.A = A / lengths
        moved = (doubt + F.shape[1] * EPS * np.abs(F)) @ np.abs(self.T) / lengths
        self.doubt = np.linalg.norm(moved, axis=1) + 4 * self.rank * EPS

    def sure(self, rows: np.ndarray | int, y: np.ndarray | int, v: np.ndarray) -> bool:
        return bool(np.all(y * (self.A[rows] @ v) > self.doubt[rows] * np.linalg.norm(v)))

    def decide(self, rows: np.ndarray, y: np.ndarray) -> Verdict | None:
        """The verdict, with weights for A, if floats can prove it."""
        A = y[:, None] * self.A[rows]
        support, shares = _nearest(A)
        if self.complete and _surround(A[support], shares, self.doubt[rows[support]]):
            return Verdict(None, rows[support])
        v = _facing(A[support])
        if self.sure(rows, y, v):
            return Verdict(v)
        if self.complete and _surround(A, _balancing(A), self.doubt[rows]):
            return Verdict(None, rows)
        return None


class _Magnifier:
    """Decide on rows of integers, by stretching space until floats can see the answer.

    Where a mixture of rows is nearly 0, any w that separates is nearly square to them. Stretching
    the directions in which they are flat widens its margin, and integers lose nothing by it.
    """

    def __init__(self, n: int) -> None:
        self.T = np.eye(n, dtype=int).astype(object)
        self.M = self.stretched = self.T[:0]
        self.rounds = self.products = 0

    def _times(self, M: np.ndarray, T: np.ndarray) -> np.ndarray:
        self.products += len(M) * T.size
        if self.products > MAX_PRODUCTS or self.rounds > MAX_ROUNDS:
            raise Unsettled(
                tr(
                    "floats cannot settle whether these rows are separable, and Z is too large "
                    "for exact arithmetic; lower the degree, or drop columns that others repeat",
                    "浮点数无法判定这些行是否可分，而 Z 又太大，无法做精确运算；"
                    "请降低次数，或删去与其他列重复的列",
                )
            )
        return M @ T

    def add(self, M: np.ndarray) -> None:
        self.M = np.vstack([self.M, M])
        self.stretched = np.vstack([self.stretched, self._times(M, self.T) if self.rounds else M])

    def decide(self) -> Verdict:
        n = len(self.T)
        while True:
            A = exact_algebra.directions(self.stretched)
            support, shares = _nearest(A)
            v = _facing(A[support])
            if (A @ v).min() > 8 * n * EPS * np.linalg.norm(v):
                return Verdict(self.T @ exact_algebra.from_floats(v))
            if _surround(A[support], shares, 4 * EPS):
                return Verdict(None, support)
            weighty = support[shares > 1e-9]
            if len(weighty) <= n and (core := _cancelling(self.M[weighty])) is not None:
                return Verdict(None, weighty[core])
            self._stretch(shares[:, None] * A[support])

    def _stretch(self, rows: np.ndarray) -> None:
        _, widths, Vt = np.linalg.svd(rows)
        widths = np.pad(widths, (0, len(Vt) - len(widths)))
        step = exact_algebra.from_floats(np.round(2**20 * Vt.T / np.hypot(widths, 1 / ZOOM)))
        self.rounds += 1
        self.T, self.stretched = self._times(self.T, step), self._times(self.stretched, step)


class Prover:
    """Decides labellings of any of Z's rows. Its weights are for `points.rows`."""

    def __init__(self, Z: np.ndarray) -> None:
        self.matrix = ExactMatrix(Z)
        self.F, self.doubt = self.matrix.rows(self.matrix.X), self.matrix.doubt()
        self.frame = Frame(self.F, self.doubt)
        self.frame.complete = self.frame.complete or self._has_a_clean_gap()

    @cached_property
    def exact_rank(self) -> int:
        return exact_algebra.rank(self.matrix.exact_rows(self.matrix.X))

    def rank(self) -> int:
        """The rank, leaving out what rounding could account for."""
        return self.frame.rank if self.matrix.slack.any() else self.exact_rank

    def _has_a_clean_gap(self) -> bool:
        """Whether the directions that the frame leaves out are empty, as for points on a conic."""
        if not self.matrix.slack.any():
            return self.exact_rank == self.frame.rank
        # A tight cluster of width δ is flat by δ, δ², …, so it leaves no gap as wide as this.
        return self.frame.flattest**2 > 1e3 * self.frame.noise and self.matrix.is_fine()

    def decide(self, rows: np.ndarray, y: np.ndarray) -> Verdict:
        verdict = self.frame.decide(rows, y)
        if verdict is None:
            return self.exactly(rows, y)
        return verdict if verdict.w is None else Verdict(self.frame.T @ verdict.w)

    def exactly(self, rows: np.ndarray, y: np.ndarray) -> Verdict:
        """Solve for a few rows, add some that the solution gets wrong, and repeat."""
        matrix, n = self.matrix, self.F.shape[1]
        signs = y.astype(int).astype(object)[:, None]
        magnifier, held, nudged = _Magnifier(n), np.empty(0, dtype=int), False
        nearest, _ = _nearest(y[:, None] * self.frame.A[rows])
        new = np.union1d(nearest, _spaced(np.arange(len(rows)), 3 * n))
        X = matrix.X[rows[new]]
        while True:
            magnifier.add(signs[new] * matrix.exact_rows(X))
            held = np.r_[held, rows[new]]
            w, core = magnifier.decide()
            if w is None:
                if nudged and not matrix.is_fine():
                    raise _too_coarse()
                return Verdict(None, np.unique(held[core]))
            rounded = exact_algebra.directions(w[None])[0]
            close = self._close(rows, y, rounded)
            X = matrix.X[rows[close]]
            wrong = self._wrong(X, signs[close], w)
            if not len(wrong):  # separable as they stand, but perhaps only thanks to rounding
                X, nudged = self._worst_case(rows[close], signs[close], w), True
                wrong = self._wrong(X, signs[close], w)
            if not len(wrong):
                return Verdict(rounded)
            wrong = _spaced(wrong, 5 * n)
            new, X = close[wrong], X[wrong]

    def _close(self, rows: np.ndarray, y: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Which of the rows floats cannot show to be right."""
        F = self.F[rows]
        error = (self.doubt[rows] + 4 * len(w) * EPS * np.abs(F)) @ np.abs(w)
        return np.flatnonzero(y * (F @ w) <= error + np.finfo(float).tiny)

    def _wrong(self, X: np.ndarray, signs: np.ndarray, w: np.ndarray) -> np.ndarray:
        if not len(X):
            return np.empty(0, dtype=int)
        return np.flatnonzero(signs[:, 0] * (self.matrix.exact_rows(X) @ w) <= 0)

    def _worst_case(self, rows: np.ndarray, signs: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Each point moved by its slack toward the wrong side."""
        X, slack = self.matrix.X[rows], self.matrix.slack[rows]
        worst = X.copy()
        for j in np.flatnonzero(slack.any(axis=0)):
            step = slack * (np.arange(X.shape[1]) == j)
            up, down = np.split(self.matrix.exact_rows(np.vstack([X + step, X - step])) @ w, 2)
            worst += np.where(signs * (up - down)[:, None] > 0, -step, step)
        return worst


def _too_coarse() -> Unsettled:
    return Unsettled(
        tr(
            "floats cannot settle whether these rows are separable: it turns on the last digits "
            "of Z, whose values are large beside their differences. Centre the features before "
            "you transform them, or round them to the digits that were measured.",
            "浮点数无法判定这些行是否可分：Z 中的数值远大于它们之间的差异，结论取决于最后几位数字。"
            "请先对特征做中心化再转换，或把特征舍入到实际测得的位数。",
        )
    )


def _contradicts(Z: np.ndarray, y: np.ndarray) -> bool:
    """Whether a row comes with both labels."""
    return not {z.tobytes() for z in Z[y > 0]}.isdisjoint(z.tobytes() for z in Z[y < 0])


def separable(Z: np.ndarray, y: np.ndarray) -> bool:
    rows = np.arange(len(Z))
    doubt = np.broadcast_to(RAW_DOUBT * row_sizes(Z), Z.shape)
    as_given = Frame(Z / solvers.column_sizes(Z), doubt)  # nearly always enough
    if verdict := as_given.decide(rows, y):
        return verdict.w is not None
    return not _contradicts(Z, y) and Prover(Z).decide(rows, y).w is not None
