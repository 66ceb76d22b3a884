"""Scenes for `explore.table`: classifiers of each degree Q, on two columns of a table."""

from collections.abc import Sequence

import numpy as np

from course_utils.explore.compute.degrees import (
    boundary_panel,
    error_chart,
    error_curves,
    pla_warning,
    terms_text,
)
from course_utils.explore.compute.scenes import Data, frames, points, x_space
from course_utils.models.polynomial import Learner, error_rate
from course_utils.models.splits import make_splits
from course_utils.models.sweep import judge_degrees, smaller_class
from course_utils.settings import tr
from course_utils.tables import Table

MAX_ROWS = 1000
MAX_DRAWN = 400  # more would overlap too much to read
MAX_DEGREE = 8
Point = tuple[float, float, int]  # x₁, x₂ and the label


def _axis_limits(x: np.ndarray) -> list[float]:
    """Return the padded range of x, without outliers that would take up over half of it."""
    low, high = x.min(), x.max()
    q1, q3 = np.percentile(x, [25, 75])
    near = x[(q1 - 3 * (q3 - q1) <= x) & (x <= q3 + 3 * (q3 - q1))]
    if 0 < np.ptp(near) < (high - low) / 2:
        low, high = near.min(), near.max()
    pad = 0.08 * (high - low or abs(low) or 1)
    return [float(low - pad), float(high + pad)]


def _count_outside(X: np.ndarray, panel: Data) -> int:
    """Return how many rows of X lie outside the panel."""
    low, high = np.transpose([panel["xlim"], panel["ylim"]])
    return int(np.any((low > X) | (high < X), axis=1).sum())


def _cross_validate(learner: Learner, X: np.ndarray, y: np.ndarray) -> tuple[Data, str]:
    """Return E_val for each degree, and the readout's line that recommends a degree.

    The folds and the rule that picks the degree are those of `sweep`.
    """
    if (k := min(5, smaller_class(y))) < 2:
        return {}, tr(
            "Validation needs two points of each class.", "交叉验证需要每一类至少有两个点。"
        )
    splits, groups = make_splits(X, y, k, None)
    held_out = [
        [learner.fit(X[train], y[train], Q)(X[test]) for train, test in splits]
        for Q in range(MAX_DEGREE + 1)
    ]
    e_val, _, comparison = judge_degrees(held_out, y, splits, groups, learner.algorithm)
    Q = comparison.chosen
    return {"E_val": e_val}, tr(f"Validation recommends Q = {Q}.", f"交叉验证推荐 Q = {Q}。")


def _random_rows(n: int, limit: int) -> np.ndarray:
    """Return the indices of all n rows, or of `limit` random ones if there are more."""
    if n <= limit:
        return np.arange(n)
    return np.random.default_rng(0).choice(n, limit, replace=False)


def _omission_notes(rows: int, outside: int) -> list[str]:
    """Return a line on the rows that are not fitted or not drawn, or no lines."""
    notes = []
    if rows > MAX_ROWS:
        notes.append(tr(f"{MAX_ROWS} random rows are used.", f"只使用随机抽取的 {MAX_ROWS} 行。"))
    if rows > MAX_DRAWN:
        notes.append(tr(f"{MAX_DRAWN} of the points are drawn.", f"图中只画出 {MAX_DRAWN} 个点。"))
    if outside:
        notes.append(
            tr(
                f"Outliers beyond the picture, which the fit still uses: {outside}.",
                f"有 {outside} 个离群点在图外，拟合时仍然用到它们。",
            )
        )
    return [tr(" ", "").join(notes)] if notes else []


def by_degree(table: Table, x1: int, x2: int, algorithm: str, added: Sequence[Point] = ()) -> Data:
    """Return a scene for each degree Q, on columns x1 and x2 and the points `added` by clicks."""
    rows, clicked = _random_rows(len(table.y), MAX_ROWS), np.reshape(added, (-1, 3))
    X_table, names = table.X[rows][:, [x1, x2]], table.feature_names
    X, y = np.r_[X_table, clicked[:, :2]], np.r_[table.y[rows], clicked[:, 2]]
    panel = x_space() | {"xlim": _axis_limits(X_table[:, 0]), "ylim": _axis_limits(X_table[:, 1])}
    panel |= {"xlabel": names[x1], "ylabel": names[x2], "clicks": True}
    shown = _random_rows(len(X_table), MAX_DRAWN)
    ringed = np.r_[shown, np.arange(len(X_table), len(y))]
    size = 3.2 if len(X_table) <= 200 else 2.4

    learner = Learner(algorithm)
    fits = [learner.fit(X, y, Q) for Q in range(MAX_DEGREE + 1)]
    validation, advice = _cross_validate(learner, X, y)
    errors = {"E_in": np.array([error_rate(g(X), y) for g in fits]), **validation}
    notes = [advice, f"○: {table.label_name} = {table.positive}"]
    notes += _omission_notes(len(table.y), _count_outside(X_table, panel))
    if x1 == x2:
        notes.append(tr("Both axes show the same column.", "两个坐标轴是同一列。"))
    scenes = []
    for Q, g in enumerate(fits):
        left = boundary_panel(g, X[ringed], y[ringed], panel, size=2 * size, width=size / 6)
        measured = ", ".join(f"{name} = {values[Q]:.3f}" for name, values in errors.items())
        text = [terms_text(Q, len(y)), measured, *pla_warning(g, algorithm), *notes]
        panels = [left, error_chart(Q, MAX_DEGREE, np.max(list(errors.values())))]
        scenes.append({"panels": panels, "text": text})
    marks = [points(X[shown], y[shown], size=size), points(clicked[:, :2], clicked[:, 2], size=4.5)]
    return frames(scenes, "Q", points=marks, curves=error_curves(**errors))
