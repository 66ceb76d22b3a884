"""Check the library's arguments, and raise a ValueError that says what is wrong with one.

`name` is always what the message calls the argument.
"""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_utils.settings import tr

Seed = int | np.random.Generator | None


def refuse_sparse(name: str, values: object) -> None:
    """Refuse a sparse matrix, which NumPy would take for a single object."""
    if hasattr(values, "toarray"):
        raise ValueError(
            tr(
                f"{name} is a sparse matrix, and dense data is required: pass {name}.toarray()",
                f"{name} 是稀疏矩阵，但这里需要普通的（稠密）数组：请传入 {name}.toarray()",
            )
        )


def finite_array(name: str, values: ArrayLike) -> np.ndarray:
    """Return the values as an array of floats. Refuse text, complex numbers, NaN and infinity."""
    refuse_sparse(name, values)
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError(tr("it is complex", "其中含有复数"))
        array = array.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(
            tr(
                f"{name} must be an array of real numbers: {error}",
                f"{name} 必须是实数数组：{error}",
            )
        ) from None
    if not np.isfinite(array).all():
        at = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise ValueError(
            tr(
                f"{name} holds NaN or infinity, first at {name}{at}",
                f"{name} 含有 NaN（缺失值）或无穷大，第一处在 {name}{at}",
            )
        )
    return array


def matrix(name: str, values: ArrayLike) -> np.ndarray:
    """Return the values as a 2-D array of finite floats, which must not be empty."""
    array = finite_array(name, values)
    check_2d(name, array)
    return array


def check_2d(name: str, array: np.ndarray) -> None:
    """Refuse an array that is empty, or is not 2-D."""
    if array.ndim != 2:
        problem = tr(
            f"{name} must be 2-D, one row a point, not of shape {array.shape}",
            f"{name} 必须是二维数组，每行一个点，但它的形状是 {array.shape}",
        )
        if array.ndim == 1:
            problem += tr(
                f"; use {name}[:, None] for one column, [{name}] for one row",
                f"；只有一列时请写 {name}[:, None]，只有一行时请写 [{name}]",
            )
        raise ValueError(problem)
    if not array.size:
        raise ValueError(
            tr(
                f"{name} is empty: its shape is {array.shape}",
                f"{name} 是空的：它的形状是 {array.shape}",
            )
        )


def one_per_row(y: ArrayLike, N: int) -> np.ndarray:
    """Return y as an array, which must hold one label for each of N rows."""
    refuse_sparse("y", y)
    y = np.asarray(y)
    if y.shape != (N,):
        raise ValueError(
            tr(
                f"y must have shape ({N},), one label a row, not {y.shape}",
                f"y 的形状必须是 ({N},)，每行一个标签，而不是 {y.shape}",
            )
        )
    return y


def labelled_rows(Z: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return Z and y as arrays of floats. y must hold +1 or −1 for each row of Z."""
    Z = matrix("Z", Z)
    y = one_per_row(y, len(Z))
    if y.dtype.kind not in "iufO" or not ((y == 1) | (y == -1)).all():
        found = list(dict.fromkeys(y.tolist()))[:4]
        problem = tr(
            f"the labels y must be +1 or -1, but they include {found}",
            f"标签 y 只能是 +1 或 -1，但其中有 {found}",
        )
        if set(found) <= {0, 1}:
            problem += tr("; for 0/1 labels use 2 * y - 1", "；0/1 标签请改用 2 * y - 1")
        raise ValueError(problem)
    return Z, y.astype(float)


def weights(name: str, w: ArrayLike, n: int) -> np.ndarray:
    """Return w as an array of floats, which must hold n weights."""
    w = finite_array(name, w)
    if w.shape != (n,):
        raise ValueError(
            tr(
                f"{name} must have shape ({n},), one weight a column of Z, not {w.shape}",
                f"{name} 的形状必须是 ({n},)，Z 的每列对应一个权重，而不是 {w.shape}",
            )
        )
    return w


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """Return the value as an int, which must be at least `least`. 2.0 passes, but True does not."""
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise ValueError(
            tr(
                f"{name} must be a whole number (an integer), not {value!r}",
                f"{name} 必须是整数，而不是 {value!r}",
            )
        )
    if value < least:
        bound = tr("non-negative", "不能是负数")
        if least:
            bound = tr(f"at least {least}", f"不能小于 {least}")
        raise ValueError(
            tr(f"{name} must be {bound}, not {value}", f"{name} {bound}，但它是 {value}")
        )
    return int(value)  # type: ignore[call-overload]


def non_negative(name: str, value: Any) -> float:
    """Return the value as a float, which must be finite and at least 0."""
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise ValueError(
            tr(
                f"{name} must be a finite, non-negative number, not {value!r}",
                f"{name} 必须是有限的非负数，而不是 {value!r}",
            )
        )
    return float(value)
