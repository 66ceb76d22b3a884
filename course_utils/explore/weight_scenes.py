"""The scene for any setting of the weight sliders. Its twin is in js/scenes.js."""

from collections.abc import Sequence

import numpy as np

from course_utils.explore.marks import Data, conic, mark, points
from course_utils.maths.conics import Conic, classify_conic, formula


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
