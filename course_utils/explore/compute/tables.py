"""Scenes for each degree Q, on two columns of a table."""

from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import StratifiedKFold

from course_utils.explore.compute.degrees import chart, classified, curves, stopped, terms
from course_utils.explore.compute.scenes import Data, frames, points, x_space
from course_utils.models.polynomial import Learner, error
from course_utils.models.sweep import smaller_class
from course_utils.models.validation import simplest_near_best
from course_utils.settings import tr
from course_utils.tables import Table

MAX_ROWS = 1000
MAX_DRAWN = 400  # more would be one blot
TOP = 8
Point = tuple[float, float, int]


def _limits(x: np.ndarray) -> list[float]:
    """The range of x, less any outliers that would squeeze the rest into half of it."""
    low, high = x.min(), x.max()
    q1, q3 = np.percentile(x, [25, 75])
    near = x[(q1 - 3 * (q3 - q1) <= x) & (x <= q3 + 3 * (q3 - q1))]
    if 0 < np.ptp(near) < (high - low) / 2:
        low, high = near.min(), near.max()
    pad = 0.08 * (high - low or abs(low) or 1)
    return [float(low - pad), float(high + pad)]


def _outside(X: np.ndarray, panel: Data) -> int:
    low, high = np.transpose([panel["xlim"], panel["ylim"]])
    return int(np.any((low > X) | (high < X), axis=1).sum())


def _validated(learner: Learner, X: np.ndarray, y: np.ndarray) -> tuple[Data, str]:
    """E_val on the folds of `sweep`, and the smallest Q within one standard error of the best."""
    if (k := min(5, smaller_class(y))) < 2:
        return {}, tr(
            "Validation needs two points of each class.", "交叉验证需要每一类至少有两个点。"
        )
    folds = [
        [error(learner.fit(X[train], y[train], Q)(X[test]), y[test]) for Q in range(TOP + 1)]
        for train, test in StratifiedKFold(k, shuffle=True, random_state=0).split(X, y)
    ]
    e_val, Q = np.mean(folds, axis=0), simplest_near_best(np.array(folds))
    return {"E_val": e_val}, tr(f"Validation recommends Q = {Q}.", f"交叉验证推荐 Q = {Q}。")


def _sample(n: int, most: int) -> np.ndarray:
    if n <= most:
        return np.arange(n)
    return np.random.default_rng(0).choice(n, most, replace=False)


def _left_out(rows: int, outside: int) -> list[str]:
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
    rows, more = _sample(len(table.y), MAX_ROWS), np.reshape(added, (-1, 3))
    own, names = table.X[rows][:, [x1, x2]], table.feature_names
    X, y = np.r_[own, more[:, :2]], np.r_[table.y[rows], more[:, 2]]
    panel = x_space() | {"xlim": _limits(own[:, 0]), "ylim": _limits(own[:, 1])}
    panel |= {"xlabel": names[x1], "ylabel": names[x2], "clicks": True}
    shown = _sample(len(own), MAX_DRAWN)
    ringed = np.r_[shown, np.arange(len(own), len(y))]
    size = 3.2 if len(own) <= 200 else 2.4

    learner = Learner(algorithm)
    fits = [learner.fit(X, y, Q) for Q in range(TOP + 1)]
    validation, advice = _validated(learner, X, y)
    errors = {"E_in": np.array([error(g(X), y) for g in fits]), **validation}
    notes = [advice, f"○: {table.label_name} = {table.positive}"]
    notes += _left_out(len(table.y), _outside(own, panel))
    if x1 == x2:
        notes.append(tr("Both axes show the same column.", "两个坐标轴是同一列。"))
    scenes = []
    for Q, g in enumerate(fits):
        plane = classified(g, X[ringed], y[ringed], panel, size=2 * size, width=size / 6)
        measured = ", ".join(f"{name} = {values[Q]:.3f}" for name, values in errors.items())
        text = [terms(Q, len(y)), measured, *stopped(g, algorithm), *notes]
        panels = [plane, chart(Q, TOP, np.max(list(errors.values())))]
        scenes.append({"panels": panels, "text": text})
    marks = [points(X[shown], y[shown], size=size), points(more[:, :2], more[:, 2], size=4.5)]
    return frames(scenes, "Q", points=marks, curves=curves(**errors))
