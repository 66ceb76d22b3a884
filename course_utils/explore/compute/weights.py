"""Scenes in which the reader sets the weights. `weights_scene` has a twin in js/current_scene.js."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from course_utils import datasets
from course_utils.explore.compute.scenes import Data, conic, mark, points, x_space
from course_utils.maths.conics import Conic, classify_conic, formula, words
from course_utils.maths.learners import zero_one_error
from course_utils.maths.min_error import min_error
from course_utils.maths.transforms import phi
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


def _spec(X: np.ndarray, y: np.ndarray, columns: list[int], *more: Data, **options: Any) -> Data:
    """All that `weights_scene` needs, bar the weights."""
    say = words() | {
        "agreement": tr(
            "You agree with the target on {}% of the square.", "正方形内有 {}% 与目标一致。"
        ),
        "matched": tr(" Matched!", "匹配成功！"),
        "swapped": tr(" Right curve, classes swapped.", "曲线对了，但两类颠倒了。"),
        "other kind": tr(
            " Close, but the target is another kind of curve: {}.",
            "很接近，但目标是另一类曲线：{}。",
        ),
    }
    spec = {
        "sliders": [f"w{columns.index(j)}" if j in columns else "" for j in range(6)],
        "xy": X.round(5).tolist(),
        "y": y.tolist(),
        "panels": [x_space(), *more],
        "say": say,
    }
    return {"weights": spec | {"target": None, "extra": []} | options}


@cache
def _best_line() -> float:
    X, y = datasets.circle(100, rng=1)
    return zero_one_error(phi(X, 1), y, min_error(phi(X, 1), y).w)


def lines() -> Data:
    best = _best_line()
    record = tr(f"The best of all lines has E_in = {best:.2f}.", f"最好的直线 E_in = {best:.2f}。")
    return _spec(*datasets.circle(100, rng=1), [0, 1, 2], extra=[record])


def both_spaces(terms: int) -> Data:
    z: Data
    if terms == 3:
        X, y = datasets.circle(100, rng=1)
        z = {"xlim": [-0.05, 1.05], "ylim": [-0.05, 1.05], "title": tr("Z space", "Z 空间")}
        z |= {"xlabel": "z₁ = x₁²", "ylabel": "z₂ = x₂²"}
    else:
        X, y = datasets.ellipse(100, rng=1)
        z = {"xlim": [-1.05, 1.05], "title": tr("Z space, seen edge-on", "Z 空间（侧视）")}
        z |= {"xlabel": "z₁ = x₁", "ylabel": "w̃ · z"}
    return _spec(X, y, COLUMNS[terms], z)


def puzzle(level: int) -> Data:
    X, _ = datasets.circle(100, rng=2)
    target = list(TARGETS[level - 1])
    return _spec(X, np.where(phi(X, 2) @ target > 0, 1, -1), COLUMNS[6], target=target)


def _score(w: Sequence[float], x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return w[0] + w[1] * x + w[2] * y + w[3] * x * x + w[4] * x * y + w[5] * y * y


def _outline(w: Sequence[float], curve: Conic) -> list[Data]:
    _, d, e, a, b, c = w
    line = [d, 2 * a, b] if abs(a) >= abs(c) else [e, b, 2 * c]
    if curve.kind == "point":
        return [mark("path", np.array([curve.centre]), dots="o")]
    return [conic(line)] if curve.kind == "double line" else []


def _agreement(w: Sequence[float], target: Sequence[float]) -> int:
    u = np.arange(-39, 40, 2) / 40
    x, y = np.meshgrid(u + 1e-4, u + 3e-4)  # off the round numbers, where scores tie at 0
    return int(np.sum((_score(w, x, y) > 0) == (_score(target, x, y) > 0))) // 16


def _verdict(share: int, kind: str, wanted: str, say: Data) -> str:
    if 1 <= share < 99:
        return ""
    if kind != wanted:
        return say["other kind"].format(say[wanted]) if share else ""
    return say["matched"] if share else say["swapped"]


def _z_space(w: Sequence[float], X: np.ndarray, panel: Data) -> tuple[np.ndarray, list, Data]:
    """The points, the line and the panel. With no `ylim`, Z has too many axes to draw, and is
    seen along its flat boundary: the height of a point is its score."""
    if "ylim" in panel:
        return X * X, [w[0], w[3], w[5]], panel
    s = _score(w, *X.T)
    low, high = min(s.min(), 0), max(s.max(), 0)
    pad = 0.08 * (high - low) or 1
    line = [0, 0, 1] if any(w) else [0]
    return np.c_[X[:, 0], s], line, panel | {"ylim": [low - pad, high + pad]}


def weights_scene(w: Sequence[float], spec: Data) -> Data:
    X, y, say = np.array(spec["xy"]), np.array(spec["y"]), spec["say"]
    wrong, curve = (_score(w, *X.T) > 0) != (y > 0), classify_conic(w)
    marks = [conic(w, fill=True), *_outline(w, curve), points(X, y), mark("rings", X[wrong])]
    e_in = f"E_in = {wrong.sum()}/{len(y)} = {wrong.mean():.2f}"
    text = [f"h(x) = sign({formula(w)})", str(curve), e_in, *spec["extra"]]
    if target := spec["target"]:
        marks.append(conic(target, color="purple", dash=True))
        share = _agreement(w, target)
        verdict = _verdict(share, curve.kind, classify_conic(target).kind, say)
        text.append(say["agreement"].format(share) + verdict)
    panels = [spec["panels"][0] | {"marks": marks}]
    for blank in spec["panels"][1:]:
        Z, line, panel = _z_space(w, X, blank)
        marks = [conic(line, fill=True), points(Z, y), mark("rings", Z[wrong])]
        panels.append(panel | {"marks": marks})
    return {"panels": panels, "text": text}
