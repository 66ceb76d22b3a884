"""The polynomial transform Φ_Q: its columns, their number and their names."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, groupby
from math import comb, log

import numpy as np
from numpy.typing import ArrayLike

from course_utils.maths import arguments, size_limits
from course_utils.settings import tr

_SUB = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPER = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOG_MAX = log(np.finfo(float).max)
MAX_NAMES = 1_000_000


def n_terms(d: int, Q: int) -> int:
    """The number of monomials of degree at most Q in d features, constant included: C(Q+d, d)."""
    d, Q = arguments.whole("d", d, 1), arguments.whole(tr("the degree Q", "次数 Q"), Q)
    return comb(Q + d, d)


def monomials(d: int, Q: int) -> Iterator[tuple[int, ...]]:
    """Each column of Φ_Q as the features it multiplies: x₁²x₂ is (0, 0, 1)."""
    for q in range(Q + 1):
        yield from combinations_with_replacement(range(d), q)


def _power(j: int, k: int) -> str:
    feature = f"x{j + 1}".translate(_SUB)
    return feature if k == 1 else feature + str(k).translate(_SUPER)


def _name(monomial: tuple[int, ...]) -> str:
    return "".join(_power(j, len(list(run))) for j, run in groupby(monomial)) or "1"


def term_names(d: int, Q: int) -> list[str]:
    """The names of `phi`'s columns: "1", "x₁", "x₂", "x₁²", "x₁x₂", … At most a million."""
    if (n := n_terms(d, Q)) > MAX_NAMES:
        raise size_limits.TooLarge(
            tr(
                f"{size_limits.count(n)} columns are over the limit of {MAX_NAMES:,} names",
                f"共有 {size_limits.count(n)} 列，但最多只能列出 {MAX_NAMES:,} 个名称",
            )
        )
    return [_name(monomial) for monomial in monomials(int(d), int(Q))]


def _all_products(x: np.ndarray, Q: int, z: np.ndarray) -> None:
    """The terms of degree q that start with x_j are x_j times a tail of those of degree q − 1."""
    d = len(x)
    starts, end = list(range(1, d + 1)), d + 1
    for _ in range(2, Q + 1):
        at = end
        for j in range(d):
            tail, starts[j] = z[starts[j] : end], at
            np.multiply(tail, x[j], out=z[at : at + len(tail)])
            at += len(tail)
        end = at


def _powers(x: np.ndarray, Q: int, z: np.ndarray) -> None:
    by_degree = z[1:].reshape(Q, *x.shape)
    for q in range(1, Q):
        np.multiply(by_degree[q - 1], x, out=by_degree[q])


def phi(
    X: ArrayLike, Q: int, *, cross_terms: bool = True, max_bytes: float = size_limits.MAX_BYTES
) -> np.ndarray:
    """Every monomial of degree at most Q: 1, x₁, x₂, x₁², x₁x₂, x₂², …, one row a point.

    Φ_{Q−1} is a prefix of Φ_Q. Without `cross_terms` only the powers of single features remain.
    A result larger than `max_bytes` (2 GB) is refused before any of it is computed.
    """
    X, Q = arguments.matrix("X", X), arguments.whole(tr("the degree Q", "次数 Q"), Q)
    N, d = X.shape
    n = comb(Q + d, d) if cross_terms else 1 + Q * d
    what = tr(
        f"degree {Q} on X of shape ({N}, {d})", f"对形状为 ({N}, {d}) 的 X 做 {Q} 次多项式转换"
    )
    size_limits.fits(what, n, 8 * N * n, max_bytes)
    z = np.empty((n, N))  # one row a term, so that every product runs over contiguous memory
    z[0] = 1
    if Q:
        x = z[1 : d + 1]
        x[:] = X.T
        top = max(x.max(), -x.min(), 1)
        if Q * log(top) > _LOG_MAX:
            raise ValueError(
                tr(
                    f"{top:g} to the power {Q} overflows a float; scale X or lower Q",
                    f"{top:g} 的 {Q} 次方超出了浮点数的范围；请缩放 X 或降低 Q",
                )
            )
        fill = _all_products if cross_terms else _powers
        fill(x, Q, z)
    return z.T
