"""What a linear hypothesis in Z can and cannot do: separate, shatter, and err least."""

from collections.abc import Iterator
from itertools import combinations, islice
from math import comb, log, sqrt
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, LinearConstraint, milp

from course_utils.maths import arguments, limits, solvers
from course_utils.maths.learners import Fit
from course_utils.settings import tr

TOUCHING = 1e-9  # a unit row this close to a hyperplane lies on it
MIP_MARGIN = 2e-5  # safely above what HiGHS's integer tolerance of 1e-6 can hide
MAX_DICHOTOMIES = 100_000
MAX_TRIALS = 40_000_000  # hyperplanes × rows, past which the mixed-integer program takes over


def _unit_rows(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A and T such that A @ v has the signs of Z @ T @ v, and one tolerance suits every Z."""
    U, T, _ = solvers.scaled_span(Z)
    U = np.where(np.c_[Z.any(axis=1)], U, 0)
    lengths = np.linalg.norm(U, axis=1, keepdims=True)
    return U / np.where(lengths > 0, lengths, 1), T


def _widest(rows: np.ndarray) -> np.ndarray | None:
    """The v in [−1, 1]^r that maximises min(rows @ v), if that is positive: a linear program."""
    N, r = rows.shape
    above = LinearConstraint(np.column_stack([rows, -np.ones(N)]), lb=0)
    # HiGHS's tolerances are absolute, so a large box and cost resolve narrower margins.
    found = milp([0] * r + [-1e3], constraints=above, bounds=Bounds(-1e3, 1e3))
    if found.x is None:
        raise ArithmeticError(
            tr(f"the linear program failed: {found.message}", f"线性规划求解失败：{found.message}")
        )
    v = found.x[:r] / 1e3
    return v if (rows @ v).min() > TOUCHING else None


def separator(Z: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    A, T = _unit_rows(Z)
    v = _widest(y[:, None] * A)
    return None if v is None else T @ v


def is_separable(Z: ArrayLike, y: ArrayLike) -> bool:
    """Whether some w has y·wᵀz > 0 on every row."""
    return separator(*arguments.sample(Z, y)) is not None


def count_dichotomies(Z: ArrayLike) -> int:
    """How many of the 2^N labellings of Z's rows are separable. Refused if 100,000 could be."""
    A, _ = _unit_rows(arguments.matrix("Z", Z))
    N, r = A.shape
    if not A.any(axis=1).all():
        return 0
    if r == N:
        return 2**N
    most = 2 * sum(comb(N - 1, k) for k in range(r))  # Cover's count
    if most > MAX_DICHOTOMIES:
        raise limits.TooLarge(
            tr(
                f"{N} points in {r} dimensions can have {limits.count(most)} dichotomies, over the "
                f"limit of {MAX_DICHOTOMIES:,}; use fewer points",
                f"{r} 维空间中的 {N} 个点最多可有 {limits.count(most)} 种标法，"
                f"超过了上限 {MAX_DICHOTOMIES:,}；请减少点数",
            )
        )
    # Add one point at a time: only a separable labelling can grow into a separable one.
    found = [([1], A[0])]
    for n in range(1, N):
        grown = []
        for labels, v in found:
            for y in ([*labels, 1], [*labels, -1]):
                holds = y[-1] * (A[n] @ v) > 1e3 * TOUCHING
                u = v if holds else _widest(np.c_[y] * A[: n + 1])
                if u is not None:
                    grown.append((y, u))
        found = grown
    return 2 * len(found)  # −w gives the labellings that start with −1


def vc_bound(N: int, d_vc: int, delta: float = 0.05) -> float:
    """Ω = √(8/N · ln(4((2N)^d_vc + 1)/δ)): with probability 1 − δ, E_out ≤ E_in + Ω."""
    N, d_vc = arguments.whole("N", N, 1), arguments.whole("d_vc", d_vc)
    if not 0 < delta < 1:
        raise ValueError(
            tr(
                f"delta is a probability between 0 and 1, not {delta!r}",
                f"delta 是概率，必须在 0 和 1 之间，而不是 {delta!r}",
            )
        )
    return sqrt(8 / N * (log(4 / delta) + np.logaddexp(d_vc * log(2 * N), 0)))


def _normals(A: np.ndarray) -> Iterator[np.ndarray]:
    """In batches, the normals of the hyperplanes through r − 1 rows, in both directions."""
    N, r = A.shape
    subsets = combinations(range(N), r - 1)
    while batch := list(islice(subsets, 1 + 200_000 // (N + r * r))):
        rows = A[np.array(batch, dtype=int)]
        V = np.linalg.qr(rows.transpose(0, 2, 1), mode="complete")[0][:, :, -1]
        yield np.vstack([V, -V])


def _by_trial(Z: np.ndarray, y: np.ndarray, deadline: float) -> tuple[np.ndarray, int]:
    """The best weights found, and a number of mistakes that nothing can beat.

    Any hyperplane can be moved until it touches r − 1 rows, without crossing one. So try all of
    those, and tilt each to suit the rows it touches. In general position the tilt always works.
    """
    A, T = _unit_rows(Z)
    best, fewest, floor = np.zeros(Z.shape[1]), len(y), len(y)
    for V in _normals(A):
        if monotonic() > deadline:
            return best, 0
        margins = (V @ A.T) * y
        wrong = np.sum(margins < -TOUCHING, axis=1)
        floor = min(floor, wrong.min())
        for i in np.argsort(wrong)[:50]:
            if wrong[i] >= fewest:
                break
            on = np.abs(margins[i]) <= TOUCHING
            tilt = np.linalg.lstsq(A[on], y[on], rcond=TOUCHING)[0]
            room = np.abs(margins[i, ~on]).min(initial=1) / (2 * np.linalg.norm(tilt) + 1)
            v = V[i] + room * tilt
            if (count := int(np.sum(y * (A @ v) < 1e-13))) < fewest:
                best, fewest = T @ v, count
    return best, floor


def _by_program(
    Z: np.ndarray, y: np.ndarray, most: int, deadline: float
) -> tuple[np.ndarray | None, int, bool]:
    """Minimise Σ ξ, where ξ_n = 1 excuses row n from its margin. Only up to `most` is of use."""
    from scipy import sparse

    A, T = _unit_rows(Z)
    N, r = A.shape
    excuse = sparse.diags_array(np.abs(A).sum(axis=1) + MIP_MARGIN)
    is_excuse = np.r_[np.zeros(r), np.ones(N)]
    found = milp(
        is_excuse,
        integrality=is_excuse,
        bounds=Bounds(is_excuse - 1, 1),
        constraints=[
            LinearConstraint(sparse.hstack([y[:, None] * A, excuse]), lb=MIP_MARGIN),
            LinearConstraint(is_excuse, ub=most),
        ],
        options={"time_limit": max(deadline - monotonic(), 0), "mip_rel_gap": 0},
    )
    if found.x is None:
        return None, most + 1, found.status == 2  # infeasible: nothing has so few mistakes
    kept = found.x[r:] < 0.5
    w = separator(Z[kept], y[kept])
    if w is None:
        w = T @ found.x[:r]
    return w, round(found.fun), found.status == 0


def min_error(
    Z: ArrayLike, y: ArrayLike, *, time_limit: float = 10, w0: ArrayLike | None = None
) -> Fit:
    """The weights with the fewest 0/1 mistakes; `converged` says whether that is proven.

    Small problems are searched exhaustively, and others go to a mixed-integer program. When
    `time_limit` seconds run out, the result is the best found, and never worse than `w0`.
    The program overlooks solutions whose margin is under 2e-5 of the data's spread.
    """
    Z, y = arguments.sample(Z, y)
    deadline = monotonic() + arguments.non_negative("time_limit", time_limit)

    def errors(w: np.ndarray) -> int:
        return solvers.mistakes(Z @ w, y)

    U, T, _ = solvers.scaled_span(Z)
    N, r = U.shape
    from_least_squares = solvers.pla_steps(U, y, U.T @ y)
    v, _, _ = solvers.best(from_least_squares, y, max_updates=min(500, 10**7 // Z.size))
    starts = [T @ v, np.zeros(Z.shape[1])]
    if w0 is not None:
        starts.insert(0, arguments.weights("w0", w0, Z.shape[1]))
    w = min(starts, key=errors)
    if not errors(w) or not r:
        return Fit(w, True, 0)
    if (perfect := separator(Z, y)) is not None:
        return Fit(min(w, perfect, key=errors), not errors(perfect), 1)
    if comb(N, r - 1) * (N + r**3) <= MAX_TRIALS:
        tried, floor = _by_trial(Z, y, deadline)
        w = min(w, tried, key=errors)
        if errors(w) <= floor:
            return Fit(w, True, 1)
    found, fewest, proven = _by_program(Z, y, errors(w) - 1, deadline)
    if found is not None:
        w = min(w, found, key=errors)
    return Fit(w, bool(proven and errors(w) <= fewest), 1)
