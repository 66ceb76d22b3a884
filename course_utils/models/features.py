"""A table of any kind as plain columns, of numbers or of categories."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from course_utils.maths import arguments
from course_utils.settings import tr


@dataclass(frozen=True, eq=False)
class Categories:
    """A column's different values as text, with "" for a gap, and each row's place among them."""

    values: np.ndarray
    codes: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Categories":
        return Categories(self.values, self.codes[rows])


Column = np.ndarray | Categories  # numbers are floats, with NaN for a gap


@dataclass(frozen=True, eq=False)
class Features:
    names: list[str]
    columns: list[Column]
    N: int

    def __getitem__(self, rows: np.ndarray) -> "Features":
        return Features(self.names, [column[rows] for column in self.columns], len(rows))

    @property
    def textual(self) -> list[bool]:
        return [isinstance(column, Categories) for column in self.columns]


def _spelling(value: object) -> str:
    """A gap turns whole numbers into floats, and the category 3 must not become another, 3.0."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return str(value)


def _categories(series: Any) -> Categories:
    codes, values = series.factorize()
    # Sorted, so that the order of the rows changes nothing. A gap's code is −1: the last.
    spelled, places = np.unique([*map(_spelling, values), ""], return_inverse=True)
    return Categories(spelled, places[codes])


def _is_text(series: Any) -> bool:
    if series.dtype.name == "category":
        return True
    if series.dtype.kind in "biufcmM":
        return False
    return not all(isinstance(value, Real | np.bool_) for value in series.dropna().unique())


def _numbers(name: str, series: Any) -> np.ndarray:
    import pandas as pd

    if series.dtype.kind == "M":
        series = pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")
    if series.dtype.kind == "m":
        series = series / pd.Timedelta(days=1)
    known = series.notna().to_numpy()
    x = np.full(len(series), np.nan)
    x[known] = arguments.finite(tr(f"column {name!r}", f"列 {name!r}"), series[known].to_numpy())
    return x


def _as_table(X: Any) -> Any:
    """A DataFrame as it is, and anything else as a 2-D array."""
    if not hasattr(X, "iloc"):
        arguments.dense("X", X)
        X = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)  # numbers stay numbers
    arguments.has_rows_and_columns("X", X)
    return X


def features(X: Any, textual: list[bool] | None = None) -> Features:
    """The columns of an array or DataFrame. `textual`, if given, says which are categories."""
    X = _as_table(X)
    if textual and X.shape[1] != len(textual):
        raise ValueError(
            tr(
                f"X has {X.shape[1]} features, but the model learned from {len(textual)}",
                f"X 有 {X.shape[1]} 个特征，但模型是用 {len(textual)} 个特征训练的",
            )
        )
    names = [str(name) for name in getattr(X, "columns", range(X.shape[1]))]
    if isinstance(X, np.ndarray) and X.dtype.kind in "biuf" and not any(textual or ()):
        X = X.astype(float, order="F")
        arguments.finite("X", np.where(np.isnan(X), 0, X))
        return Features(names, list(X.T), len(X))

    import pandas as pd

    columns: list[Column] = []
    for j, (_, series) in enumerate(pd.DataFrame(X).items()):
        is_text = textual[j] if textual else _is_text(series)
        columns.append(_categories(series) if is_text else _numbers(names[j], series))
    return Features(names, columns, len(X))
