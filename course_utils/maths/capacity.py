"""What a linear hypothesis in Z can and cannot do: separate, shatter, and err least."""

from math import comb, log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from course_utils.maths import arguments, separability, size_limits, solvers
from course_utils.maths.separability import Prover
from course_utils.settings import tr

MAX_DICHOTOMIES = 100_000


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
