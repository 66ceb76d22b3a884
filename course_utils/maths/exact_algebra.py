"""Linear algebra with no rounding, on arrays of Python's integers."""

import numpy as np

PRIME = 2**31 - 1  # the product of two remainders fits 64 bits


def from_floats(values: np.ndarray) -> np.ndarray:
    """The values exactly, times the one power of two that makes them all whole."""
    ratios = [value.as_integer_ratio() for value in values.ravel().tolist()]
    common = max(below for _, below in ratios)
    whole = [above * (common // below) for above, below in ratios]
    return np.array(whole, dtype=object).reshape(values.shape)


def directions(M: np.ndarray) -> np.ndarray:
    """Each row as floats of length 1, however large its integers are. A row of zeros stays."""
    tops = np.maximum(np.abs(M).max(axis=1, keepdims=True), 1)
    A = (M / tops).astype(float)
    return A / np.maximum(np.linalg.norm(A, axis=1, keepdims=True), 1)


def rank(M: np.ndarray) -> int:
    """The rank modulo a large prime: never over the true rank, and under it only by a fluke."""
    rest, found = (M % PRIME).astype(np.int64), 0
    while rest.size:
        column, rest = rest[:, 0], rest[:, 1:]
        if column.any():
            i = np.flatnonzero(column)[0]
            rest = (column[i] * rest - np.outer(column, rest[i])) % PRIME
            found += 1
    return found


def dependence(M: np.ndarray) -> np.ndarray | None:
    """A λ ≠ 0 with λ @ M = 0, on as few of the first rows as have one. Bareiss's elimination."""
    rest, last, pivots = M.T, 1, []
    while rest.shape[1] and rest[:, 0].any():
        i = np.flatnonzero(rest[:, 0])[0]
        pivot, others = rest[i], np.delete(rest, i, axis=0)
        rest = (pivot[0] * others[:, 1:] - np.outer(others[:, 0], pivot[1:])) // last
        last = pivot[0]
        pivots.append(pivot)
    if not rest.shape[1]:
        return None
    k = len(pivots)
    shares = np.zeros(len(M), dtype=object)
    shares[k] = last  # a determinant, so by Cramer's rule every division below is exact
    for j in reversed(range(k)):
        shares[j] = -(pivots[j][1:] @ shares[j + 1 :]) // pivots[j][0]
    return shares
