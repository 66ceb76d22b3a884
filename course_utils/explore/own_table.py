"""The degree explorer on two columns of the reader's table."""

from itertools import islice

import numpy as np

from course_utils.explore import controls
from course_utils.explore.controls import button, choice, slider
from course_utils.explore.degrees import chart, classified, curves, terms
from course_utils.explore.explorer import Explorer, frames
from course_utils.explore.marks import Data, points
from course_utils.maths.polynomial import Learner
from course_utils.maths.selection import chain, smaller_class, sweep
from course_utils.settings import tr
from course_utils.tables import Table

MAX_ROWS = 1000
TOP = 8


def _limits(x: np.ndarray) -> list[float]:
    pad = 0.08 * (np.ptp(x) or abs(x[0]) or 1)
    return [float(x.min() - pad), float(x.max() + pad)]


def _fitted(X: np.ndarray, y: np.ndarray, panel: Data, algorithm: str, notes: list[str]) -> Data:
    if (folds := min(5, smaller_class(y))) >= 2:
        found = sweep(X, y, TOP, algorithm=algorithm, cv=folds, max_updates=300)
        fits, errors, best = (
            found._fits,
            {"E_in": found.e_in, "E_val": found.e_val},
            found.recommended,
        )
        advice = tr(f"Validation recommends Q = {best}.", f"交叉验证推荐 Q = {best}。")
    else:
        rungs = list(islice(chain(Learner(algorithm), X, y), TOP + 1))
        fits, errors = [g for g, *_ in rungs], {"E_in": np.array([e for *_, e in rungs])}
        advice = tr(
            "Validation needs two points of each class.", "交叉验证需要每一类至少有两个点。"
        )
    scenes = []
    for Q, g in enumerate(fits):
        panels = [classified(g, X, y, panel), chart(Q, TOP, np.max(list(errors.values())))]
        measured = ", ".join(f"{name} = {values[Q]:.3f}" for name, values in errors.items())
        scenes.append({"panels": panels, "text": [terms(Q, len(y)), measured, advice, *notes]})
    return frames(scenes, "Q", points=[points(X, y)], curves=curves(**errors))


def table(table: Table) -> Explorer:
    """`Q` on columns `x1` and `x2` of what `load_table` returned. A click adds a point of class
    `adding`, to this pair of columns only, and `clear` removes those. The table is not changed."""
    if not isinstance(table, Table) or table.X.shape[1] < 2:
        raise ValueError("explore.table needs what load_table returns, with two or more features")
    names, rows = table.feature_names, np.arange(len(table.y))
    notes = [f"○: {table.label_name} = {table.positive}"]
    if len(rows) > MAX_ROWS:
        rows = np.random.default_rng(0).choice(rows, MAX_ROWS, replace=False)
        notes.append(tr(f"{MAX_ROWS} random rows are used.", f"只使用随机抽取的 {MAX_ROWS} 行。"))
    added: dict[tuple[int, int], list[tuple[float, float, int]]] = {}

    def compute(x1: int, x2: int, algorithm: str) -> Data:
        X, more = table.X[rows][:, [x1, x2]], np.reshape(added.get((x1, x2), []), (-1, 3))
        panel = {"xlim": _limits(X[:, 0]), "ylim": _limits(X[:, 1]), "clicks": True}
        panel |= {"xlabel": names[x1], "ylabel": names[x2], "title": tr("X space", "X 空间")}
        return _fitted(
            np.r_[X, more[:, :2]], np.r_[table.y[rows], more[:, 2]], panel, algorithm, notes
        )

    def add(a: float, b: float) -> None:
        added.setdefault((made["x1"].value, made["x2"].value), []).append(
            (a, b, made["adding"].value)
        )

    def clear() -> None:
        added.clear()
        explorer._refresh()

    made = {
        "Q": slider("Q", 1, 0, TOP),
        "algorithm": controls.algorithm("least_squares"),
        "x1": choice("x₁", dict(enumerate(names)), 0),
        "x2": choice("x₂", dict(enumerate(names)), 1),
        "adding": choice(tr("a click adds", "点击添加"), {1: "○", -1: "×"}, 1),
        "clear": button(tr("Remove my points", "清除添加的点"), clear),
    }
    explorer = Explorer(
        "table", made, compute, live=["Q"], refit=["x1", "x2", "algorithm"], click=add
    )
    return explorer
