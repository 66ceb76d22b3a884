"""What a linear hypothesis in Z can and cannot do: separate, shatter, and err least."""

import warnings
from math import comb, log, sqrt
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike

from course_utils.maths import arguments, separability, size_limits, solvers
from course_utils.maths import min_error as fewest
from course_utils.maths.learners import Fit
from course_utils.maths.separability import Prover, Unsettled
from course_utils.settings import tr

MAX_DICHOTOMIES = 100_000


def separator(Z: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    """Weights with y·wᵀz > 0 on every row, or None if there are none."""
    prover, rows = Prover(Z), np.arange(len(Z))
    proven = prover.decide(rows, y).w
    if proven is None:
        return None
    for w in (fewest.widest(prover, rows, y), prover.points.to_Z(proven)):
        if (y * (Z @ w) > 0).all():
            return w
    raise Unsettled(
        tr(
            "these rows are separable, but floats cannot hold the weights; centre the features "
            "before you transform them",
            "这些行是可分的，但浮点数无法表示所需的权重；请先对特征做中心化再转换",
        )
    )


def is_separable(Z: ArrayLike, y: ArrayLike) -> bool:
    """Whether some w has y·wᵀz > 0 on every row. Either answer is proven.

    Z is read as it was meant. Whole numbers and short decimals count as typed, and a column that
    is a product of others, as in `phi`, counts as their exact product. In other numbers, such as
    cos t, a gap no wider than rounding is no gap. Where the answer turns on rounding that is large
    beside the points' spread, a ValueError says so.
    """
    return separability.separable(*arguments.sample(Z, y))


def _check_count(N: int, r: int) -> None:
    most = 2 * sum(comb(N - 1, k) for k in range(r))  # Cover's count
    if most > MAX_DICHOTOMIES:
        raise size_limits.TooLarge(
            tr(
                f"{N} points in {r} dimensions can have {size_limits.count(most)} dichotomies, "
                f"over the limit of {MAX_DICHOTOMIES:,}; use fewer points",
                f"{r} 维空间中的 {N} 个点最多可有 {size_limits.count(most)} 种标法，"
                f"超过了上限 {MAX_DICHOTOMIES:,}；请减少点数",
            )
        )


def _labels_for(
    prover: Prover, labels: list[int], v: np.ndarray | None
) -> tuple[bool, np.ndarray | None]:
    """Whether the first rows can have these labels, and weights that floats prove to give them.

    `v` is such weights for all but the last label.
    """
    if v is not None and prover.frame.sure(len(labels) - 1, labels[-1], v):
        return True, v
    rows, y = np.arange(len(labels)), np.array(labels)
    if verdict := prover.frame.decide(rows, y):
        return verdict.w is not None, verdict.w
    return prover.exactly(rows, y).w is not None, None


def count_dichotomies(Z: ArrayLike) -> int:
    """How many of the 2^N labellings of Z's rows are separable. Refused if 100,000 could be.

    Z is read as in `is_separable`.
    """
    Z = arguments.matrix("Z", Z)
    N = len(Z)
    if not Z.any(axis=1).all():
        return 0
    if solvers.scaled_span(Z).U.shape[1] == N:
        return 2**N
    prover = Prover(Z)
    if prover.rank() == N:
        return 2**N
    _check_count(N, prover.rank())
    # Add one point at a time: only a separable labelling can grow into a separable one.
    found: list[tuple[list[int], np.ndarray | None]] = [([1], None)]
    for _ in range(1, N):
        grown = []
        for labels, v in found:
            for y in ([*labels, 1], [*labels, -1]):
                possible, u = _labels_for(prover, y, v)
                if possible:
                    grown.append((y, u))
        found = grown
        if 2 * len(found) > MAX_DICHOTOMIES:  # the rank was higher than floats could see
            _check_count(N, min(Z.shape))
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


def _start(Z: np.ndarray, y: np.ndarray, w0: ArrayLike | None) -> np.ndarray:
    """The best of `w0`, a short run of pocket, and 0."""
    U, T, _ = solvers.scaled_span(Z)
    from_least_squares = solvers.pla_steps(U, y, U.T @ y)
    v, _, _ = solvers.best(from_least_squares, y, max_updates=min(500, 10**7 // Z.size))
    starts = [T @ v, np.zeros(Z.shape[1])]
    if w0 is not None:
        starts.insert(0, arguments.weights("w0", w0, Z.shape[1]))
    return min(starts, key=lambda w: solvers.mistakes(Z @ w, y))


def min_error(
    Z: ArrayLike, y: ArrayLike, *, time_limit: float = 10, w0: ArrayLike | None = None
) -> Fit:
    """The weights with the fewest 0/1 mistakes; `converged` says whether that is proven.

    Small problems are searched exhaustively, and others go to mixed-integer programs. When
    `time_limit` seconds run out, the result is the best found, and never worse than `w0`.
    Z is read as in `is_separable`. If floats cannot hold the best weights, a warning says so.
    """
    Z, y = arguments.sample(Z, y)
    deadline = monotonic() + arguments.non_negative("time_limit", time_limit)
    w = _start(Z, y, w0)
    if not solvers.mistakes(Z @ w, y) or not Z.any():
        return Fit(w, True, 0)
    search = fewest.Search(Z, y, w, deadline)
    search.run()
    if search.errors > search.reached:
        warnings.warn(
            tr(
                f"floats cannot hold the best weights found, which get {search.reached} of the "
                f"rows wrong; those returned get {search.errors} wrong. Centre the features "
                "before you transform them.",
                f"找到的最优权重会分错 {search.reached} 行，但浮点数无法表示它们；"
                f"返回的权重会分错 {search.errors} 行。请先对特征做中心化再转换。",
            ),
            RuntimeWarning,
            stacklevel=2,
        )
    return Fit(search.w, search.errors <= search.floor, 1)
