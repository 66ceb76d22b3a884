"""Compute the polynomial transform Φ_Q, and count and name its columns."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, groupby
from math import comb, log

import numpy as np
from numpy.typing import ArrayLike

from course_utils.maths import arguments, size_limits
from course_utils.settings import tr

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOG_MAX = log(np.finfo(float).max)
MAX_NAMES = 1_000_000


def n_terms(d: int, Q: int) -> int:
    """Return the number of columns of Φ_Q on d features, constant included, which is C(Q+d, d).

    For example, `n_terms(2, 2)` is 6.
    """
    d = arguments.whole_number("d", d, 1)
    Q = arguments.whole_number(tr("the degree Q", "次数 Q"), Q)
    return comb(Q + d, d)


def monomials(d: int, Q: int) -> Iterator[tuple[int, ...]]:
    """Yield each column of Φ_Q as the features that it multiplies: x₁²x₂ is (0, 0, 1)."""
    for q in range(Q + 1):
        yield from combinations_with_replacement(range(d), q)


def _power_name(j: int, k: int) -> str:
    feature = f"x{j + 1}".translate(_SUBSCRIPTS)
    return feature if k == 1 else feature + str(k).translate(_SUPERSCRIPTS)


def _monomial_name(monomial: tuple[int, ...]) -> str:
    return "".join(_power_name(j, len(list(run))) for j, run in groupby(monomial)) or "1"


def term_names(d: int, Q: int) -> list[str]:
    """Return the names of `phi`'s columns, of which there may be up to a million.

    For example, `term_names(2, 2)` is ["1", "x₁", "x₂", "x₁²", "x₁x₂", "x₂²"].
    """
    if (n := n_terms(d, Q)) > MAX_NAMES:
        raise size_limits.TooLarge(
            tr(
                f"{size_limits.format_count(n)} columns are over the limit of {MAX_NAMES:,} names",
                f"共有 {size_limits.format_count(n)} 列，但最多只能列出 {MAX_NAMES:,} 个名称",
            )
        )
    return [_monomial_name(monomial) for monomial in monomials(int(d), int(Q))]


def _fill_products(x: np.ndarray, Q: int, z: np.ndarray) -> None:
    """Write the terms of degrees 2 to Q into the rows of z, after the constant and the features.

    The terms of degree q that start with x_j are x_j times a tail of those of degree q − 1.
    """
    d = len(x)
    starts, end = list(range(1, d + 1)), d + 1
    for _ in range(2, Q + 1):
        at = end
        for j in range(d):
            tail, starts[j] = z[starts[j] : end], at
            np.multiply(tail, x[j], out=z[at : at + len(tail)])
            at += len(tail)
        end = at


def _fill_powers(x: np.ndarray, Q: int, z: np.ndarray) -> None:
    """Write the features' powers 2 to Q into the rows of z, after those of degrees 0 and 1."""
    by_degree = z[1:].reshape(Q, *x.shape)
    for q in range(1, Q):
        np.multiply(by_degree[q - 1], x, out=by_degree[q])


def phi(
    X: ArrayLike, Q: int, *, cross_terms: bool = True, max_bytes: float = size_limits.MAX_BYTES
) -> np.ndarray:
    """Return every monomial of degree at most Q in X's features, with one row for each point.

    The columns come by degree, in the order 1, x₁, x₂, x₁², x₁x₂, x₂², …, so Φ_{Q−1} is a prefix of
    Φ_Q. For example, `phi([[2, 3]], 2)` is [[1, 2, 3, 4, 6, 9]].

    Without `cross_terms` only the powers of single features remain. A result larger than
    `max_bytes` (2 GB) is refused before any of it is computed.
    """
    X, Q = arguments.matrix("X", X), arguments.whole_number(tr("the degree Q", "次数 Q"), Q)
    N, d = X.shape
    n = comb(Q + d, d) if cross_terms else 1 + Q * d
    what = tr(
        f"degree {Q} on X of shape ({N}, {d})", f"对形状为 ({N}, {d}) 的 X 做 {Q} 次多项式转换"
    )
    size_limits.check_memory(what, n, 8 * N * n, max_bytes)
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
        fill = _fill_products if cross_terms else _fill_powers
        fill(x, Q, z)
    return z.T
