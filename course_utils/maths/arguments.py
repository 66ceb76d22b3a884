"""Turn arguments into arrays and numbers, or say what is wrong with them."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Seed = int | np.random.Generator | None


def finite(name: str, values: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("it is complex")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if not np.isfinite(array).all():
        at = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise ValueError(f"{name} holds NaN or infinity, first at {name}{at}")
    return array


def matrix(name: str, values: ArrayLike) -> np.ndarray:
    array = finite(name, values)
    if array.ndim != 2:
        tip = f"; use {name}[:, None] for one column, [{name}] for one row" * (array.ndim == 1)
        raise ValueError(f"{name} must be 2-D, one row a point, not of shape {array.shape}{tip}")
    if not array.size:
        raise ValueError(f"{name} is empty: its shape is {array.shape}")
    return array


def one_per_row(y: ArrayLike, N: int) -> np.ndarray:
    y = np.asarray(y)
    if y.shape != (N,):
        raise ValueError(f"y must have shape ({N},), one label a row, not {y.shape}")
    return y


def sample(Z: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    Z = matrix("Z", Z)
    y = one_per_row(y, len(Z))
    if y.dtype.kind not in "iufO" or not ((y == 1) | (y == -1)).all():
        found = list(dict.fromkeys(y.tolist()))[:4]
        tip = "; for 0/1 labels use 2 * y - 1" * (set(found) <= {0, 1})
        raise ValueError(f"the labels y must be +1 or -1, but they include {found}{tip}")
    return Z, y.astype(float)


def weights(name: str, w: ArrayLike, n: int) -> np.ndarray:
    w = finite(name, w)
    if w.shape != (n,):
        raise ValueError(f"{name} must have shape ({n},), one weight a column of Z, not {w.shape}")
    return w


def whole(name: str, value: Any, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise ValueError(f"{name} must be a whole number (an integer), not {value!r}")
    if value < least:
        raise ValueError(
            f"{name} must be {f'at least {least}' if least else 'non-negative'}, not {value}"
        )
    return int(value)  # type: ignore[call-overload]


def non_negative(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise ValueError(f"{name} must be a finite, non-negative number, not {value!r}")
    return float(value)
