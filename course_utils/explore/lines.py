"""Explorers in which the reader sets the weights."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from course_utils import datasets
from course_utils.explore.controls import choice, slider
from course_utils.explore.explorer import Explorer
from course_utils.explore.marks import SQUARE, Data
from course_utils.maths import conics
from course_utils.maths.capacity import min_error
from course_utils.maths.learners import zero_one_error
from course_utils.maths.transforms import phi, term_names
from course_utils.settings import tr

GALLERY = [(0.6, -1, -1), (-0.6, 1, 1), (0.6, -1, -2), (0.6, -1, 2), (0.6, 1, 2)]
CONICS = [
    (0.5, 0.8, -0.8, -2, 1.5, -2),
    (0.6, 0, 0, -1, 0, -1),
    (0.2, 0, 0, -1, 2, 1),
    (0.5, 0, -1, -2, 0, 0),
    (0.2, 1, -1, 0, 0, 0),
    (0.3, 0, 0, -1, 2, -1),
    (0, 0, 0, 1, 0, -1),
    (0, 0, 0, 1, -2, 1),
    (0, 0, 0, 1, 0, 1),
    (0.6, 0, 0, 1, 0, 2),
    (0, 0, 0, 0, 0, 0),
]
TARGETS = [
    (0.5, 0, 0, -1, 0, -2),
    (0.2, 0.8, 0, -1, 0, -1),
    (-0.5, 0, 1, 2, 0, 0),
    (-0.2, 0, 0, 0, 1, 0),
    (0.4, 0, 0, -1, 1.4, -1),
]
COLUMNS = {3: [0, 3, 5], 6: [0, 1, 2, 3, 4, 5]}  # of Φ₂


def _sliders(w: Any, columns: list[int], letter: str = "w̃") -> dict[str, Any]:
    names = term_names(2, 2)
    return {
        f"w{i}": slider(f"{letter}{'₀₁₂₃₄₅'[i]} · {names[column]}", weight, -3, 3, 0.05)
        for i, (weight, column) in enumerate(zip(w, columns, strict=True))
    }


def _spec(X: np.ndarray, y: np.ndarray, columns: list[int], *more: Data, **options: Any) -> Data:
    say = conics.words() | {
        "agreement": tr(
            "You agree with the target on {}% of the square.", "正方形内有 {}% 与目标一致。"
        ),
        "matched": tr(" Matched!", "匹配成功！"),
        "swapped": tr(" Right curve, classes swapped.", "曲线对了，但两类颠倒了。"),
    }
    spec = {
        "sliders": [f"w{columns.index(j)}" if j in columns else "" for j in range(6)],
        "xy": X.round(5).tolist(),
        "y": y.tolist(),
        "panels": [{**SQUARE, "title": tr("X space", "X 空间")}, *more],
        "say": say,
    }
    return {"weights": spec | {"target": None, "extra": []} | options}


@cache
def _best_line() -> float:
    X, y = datasets.circle(100, rng=1)
    return zero_one_error(phi(X, 1), y, min_error(phi(X, 1), y).w)


def line() -> Explorer:
    """Move a line by its weights `w0`, `w1` and `w2`, and try to beat the circle data."""
    best = _best_line()
    record = tr(f"The best of all lines has E_in = {best:.2f}.", f"最好的直线 E_in = {best:.2f}。")
    data = _spec(*datasets.circle(100, rng=1), [0, 1, 2], extra=[record])
    sliders = _sliders((0.2, 1, -1), [0, 1, 2], "w")
    return Explorer("line", sliders, lambda: data, live=list(sliders))


def _presets(sliders: dict[str, Any], vectors: list[Any], name: Callable[[Any], str]) -> Any:
    """A menu that sets the sliders, and that follows them when they are moved."""
    options = {(): "–"} | {w: name(w) for w in vectors}
    menu = choice(tr("preset", "预设"), options, vectors[0])
    loading = False

    def load(_: object) -> None:
        nonlocal loading
        loading = True
        for control, weight in zip(sliders.values(), menu.value, strict=False):
            control.value = weight
        loading = False

    def follow(_: object) -> None:
        if not loading and menu.value != tuple(round(s.value, 10) for s in sliders.values()):
            menu.value = ()

    menu.observe(load, "value")
    for control in sliders.values():
        control.observe(follow, "value")
    return menu


def weights(terms: int = 3) -> Explorer:
    """Sliders `w0`, `w1`, … for w̃, with X space beside Z space, and a `preset` menu.

    With 3 terms Φ is (1, x₁², x₂²), and with 6 it is Φ₂.
    """
    if terms not in COLUMNS:
        raise ValueError(f"terms must be 3, for (1, x₁², x₂²), or 6, for Φ₂, not {terms!r}")
    sliders = _sliders((GALLERY if terms == 3 else CONICS)[0], COLUMNS[terms])
    if terms == 3:
        X, y = datasets.circle(100, rng=1)
        menu = _presets(sliders, GALLERY, lambda w: str(w).replace("-", "−"))
        z: Data = {"xlim": [-0.05, 1.05], "ylim": [-0.05, 1.05], "title": tr("Z space", "Z 空间")}
        z |= {"xlabel": "z₁ = x₁²", "ylabel": "z₂ = x₂²"}
    else:
        X, y = datasets.ellipse(100, rng=1)
        menu = _presets(sliders, CONICS, lambda w: conics.words()[conics.classify_conic(w).kind])
        z = {"title": tr("Z space, a flat shadow", "Z 空间的平面投影")}
        z |= {"xlabel": "w̃₁x₁ + w̃₂x₂", "ylabel": "w̃₃x₁² + w̃₄x₁x₂ + w̃₅x₂²"}
    data = _spec(X, y, COLUMNS[terms], z)
    return Explorer("weights", sliders | {"preset": menu}, lambda: data, live=list(sliders))


def match() -> Explorer:
    """Find six weights that reproduce a dashed curve. `level` picks the curve."""
    X, _ = datasets.circle(100, rng=2)
    sliders = _sliders((0.2, 0, 0, -1, 0, -1), COLUMNS[6])
    level = slider(tr("level", "关卡"), 1, 1, len(TARGETS))

    def compute(level: int) -> Data:
        target = list(TARGETS[level - 1])
        return _spec(X, np.where(phi(X, 2) @ target > 0, 1, -1), COLUMNS[6], target=target)

    return Explorer(
        "match", sliders | {"level": level}, compute, live=list(sliders), refit=["level"]
    )
