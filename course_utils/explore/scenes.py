"""Scenes: pictures as plain data, which js/paint.js and picture.py both draw.

A scene has `panels` and lines of `text`. A panel has limits, labels and `marks`:

    points   `xy` with labels `y`               rings    round the points `xy`
    conic    the zero set of six weights `w`    region   `loops`, in thousandths of the panel
    path     a line through `xy`                text     `text` at `xy`

A mark may have `color`, `width`, `alpha`, `dash` and `fill`, and a path `dots` and a `label`.
In place of a mark, a frame may name a list of marks that all frames share.
`weights_scene`, `project` and `current_scene` have twins in js/scenes.js.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from course_utils.conics import Conic, classify_conic, formula
from course_utils.polynomial import TIE

Data = dict[str, Any]
SQUARE = {"xlim": [-1.05, 1.05], "ylim": [-1.05, 1.05], "xlabel": "x₁", "ylabel": "x₂"}
GRID = 130


def mark(kind: str, xy: ArrayLike, **style: Any) -> Data:
    return {"type": kind, "xy": np.asarray(xy, float).tolist(), **style}


def path(xy: ArrayLike, **style: Any) -> Data:
    return mark("path", np.round(np.asarray(xy, float), 4), **style)


def points(X: np.ndarray, y: ArrayLike, **style: Any) -> Data:
    return mark("points", X, y=np.asarray(y, int).tolist(), **style)


def conic(w: ArrayLike, **style: Any) -> Data:
    weights = np.asarray(w, float).tolist()
    return {"type": "conic", "w": weights + [0] * (6 - len(weights)), **style}


def region(score: Callable, panel: Data, grid: int = GRID, **style: Any) -> Data:
    """Where the score is positive. The grid overhangs the panel, so that its edge is not seen."""
    u = np.linspace(-0.012, 1.012, grid)
    x1, x2 = np.meshgrid(*(low + u * (high - low) for low, high in (panel["xlim"], panel["ylim"])))
    s = score(np.column_stack([x1.ravel(), x2.ravel()])).reshape(x1.shape)
    shapes, offsets = contour_generator(1000 * u, 1000 * u, s, fill_type="OuterOffset").filled(
        TIE, np.inf
    )[:2]
    loops = [
        np.rint(loop).astype(int).tolist()
        for shape, starts in zip(shapes, offsets, strict=True)
        for loop in np.split(np.asarray(shape), np.asarray(starts)[1:-1])
    ]
    return {"type": "region", "loops": loops, **style}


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


def weights_scene(w: Sequence[float], spec: Data) -> Data:
    X, y, say = np.array(spec["xy"]), np.array(spec["y"]), spec["say"]
    a, b = X.T
    wrong, curve = (_score(w, a, b) > 0) != (y > 0), classify_conic(w)
    marks = [conic(w, fill=True), *_outline(w, curve), points(X, y), mark("rings", X[wrong])]
    e_in = f"E_in = {wrong.sum()}/{len(y)} = {wrong.mean():.2f}"
    text = [f"h(x) = sign({formula(w)})", str(curve), e_in, *spec["extra"]]
    if target := spec["target"]:
        marks.append(conic(target, color="purple", dash=True))
        share = _agreement(w, target)
        verdict = say["matched"] if share >= 99 else say["swapped"] if share < 1 else ""
        text.append(say["agreement"].format(share) + verdict)
    panels = [{**spec["panels"][0], "marks": marks}]
    for panel in spec["panels"][1:]:
        if "xlim" in panel:
            Z, line = X * X, [w[0], w[3], w[5]]
        else:  # five dimensions, seen along the two halves of w̃
            Z = np.c_[w[1] * a + w[2] * b, w[3] * a * a + w[4] * a * b + w[5] * b * b]
            line = [w[0], 1, 1]
        reach = max(1, int(np.ceil(np.abs(Z).max())))
        marks = [conic(line, fill=True), points(Z, y), mark("rings", Z[wrong])]
        panels.append({"xlim": [-reach, reach], "ylim": [-reach, reach], **panel, "marks": marks})
    return {"panels": panels, "text": text}


def project(xyz: ArrayLike, turn: float, tilt: float) -> np.ndarray:
    (x, y, z), (a, b) = np.transpose(xyz), np.radians([turn, tilt])
    depth = x * np.sin(a) + y * np.cos(a)
    return np.c_[x * np.cos(a) - y * np.sin(a), (z - 0.9) * np.cos(b) + depth * np.sin(b)]


def current_scene(data: Data, values: Data) -> Data:
    if spec := data.get("weights"):
        return weights_scene([round(values[n], 10) if n else 0 for n in spec["sliders"]], spec)
    at = round((values[data["by"]] - data["first"]) / data["step"]) if data["by"] else 0
    frame = data["frames"][max(0, min(at, len(data["frames"]) - 1))]

    def flat(m: Data) -> Data:
        if m.get("xy") and len(m["xy"][0]) == 3:
            return {**m, "xy": project(m["xy"], values["turn"], values["tilt"]).tolist()}
        return m

    def marks(panel: Data) -> list[Data]:
        lists = (data["shared"][m] if isinstance(m, str) else [m] for m in panel["marks"])
        return [flat(m) for some in lists for m in some]

    return {**frame, "panels": [{**panel, "marks": marks(panel)} for panel in frame["panels"]]}
