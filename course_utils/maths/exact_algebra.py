"""Do linear algebra with no rounding, on arrays of Python's integers."""

from collections.abc import Callable

import numpy as np

PRIME = 2**31 - 1  # the product of two remainders fits in 64 bits


def from_floats(values: np.ndarray) -> np.ndarray:
    """Return the floats as exact integers, all multiplied by the same power of two."""
    ratios = [value.as_integer_ratio() for value in values.ravel().tolist()]
    common = max(denominator for _, denominator in ratios)
    whole = [numerator * (common // denominator) for numerator, denominator in ratios]
    return np.array(whole, dtype=object).reshape(values.shape)


def unit_rows(M: np.ndarray) -> np.ndarray:
    """Return each row as floats of length 1, however large its integers are. Zero rows stay 0."""
    tops = np.maximum(np.abs(M).max(axis=1, keepdims=True), 1)
    A = (M / tops).astype(float)
    return A / np.maximum(np.linalg.norm(A, axis=1, keepdims=True), 1)


def rank(M: np.ndarray) -> int:
    """Return the rank modulo a large prime. It never exceeds the true rank, and is rarely less."""
    rest, found = (M % PRIME).astype(np.int64), 0
    while rest.size:
        column, rest = rest[:, 0], rest[:, 1:]
        if column.any():
            i = np.flatnonzero(column)[0]
            rest = (column[i] * rest - np.outer(column, rest[i])) % PRIME
            found += 1
    return found


def dependence(M: np.ndarray, check_time: Callable[[], None]) -> np.ndarray | None:
    """Return a λ ≠ 0 with λ @ M = 0, or None if the rows are independent.

    λ uses as few of the first rows as possible. The method is Bareiss's fraction-free elimination.
    `check_time` is called at every step, and can stop the work by raising an exception.
    """
    rest, last, pivots = M.T, 1, []
    while rest.shape[1] and rest[:, 0].any():
        check_time()
        i = np.flatnonzero(rest[:, 0])[0]
        pivot, others = rest[i], np.delete(rest, i, axis=0)
        rest = (pivot[0] * others[:, 1:] - np.outer(others[:, 0], pivot[1:])) // last
        last = pivot[0]
        pivots.append(pivot)
    if not rest.shape[1]:
        return None
    k = len(pivots)
    coefficients = np.zeros(len(M), dtype=object)
    coefficients[k] = last  # a determinant, so by Cramer's rule every division below is exact
    for j in reversed(range(k)):
        coefficients[j] = -(pivots[j][1:] @ coefficients[j + 1 :]) // pivots[j][0]
    return coefficients
