"""Scenes: pictures as plain data, which js/paint.js and picture.py both draw.

A scene has `panels` and lines of `text`. A panel has limits, labels and `marks`:

    points   `xy` with labels `y`               rings    round the points `xy`
    conic    the zero set of six weights `w`    region   `loops`, in thousandths of the panel
    path     a line through `xy`                text     `text` at `xy`

A mark may have `color`, `width`, `alpha`, `dash`, `fill` and `size`; a path `dots` and a `label`.
In place of a mark, a frame may name a list of marks that all frames share.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from numpy.typing import ArrayLike

from course_utils.maths.polynomial import TIE
from course_utils.settings import tr

Data = dict[str, Any]
SQUARE = {"xlim": [-1.05, 1.05], "ylim": [-1.05, 1.05], "xlabel": "x₁", "ylabel": "x₂"}
GRID = 130


def frames(scenes: Sequence[Data], by: str = "", **shared: list[Data]) -> Data:
    """One scene for each position of the slider named `by`."""
    return {"frames": list(scenes), "by": by, "shared": shared}


def plural(noun: str, n: int) -> str:
    return noun if n == 1 else f"{noun}s"


def x_space() -> Data:
    return {**SQUARE, "title": tr("X space", "X 空间")}


def mark(kind: str, xy: ArrayLike, **style: Any) -> Data:
    return {"type": kind, "xy": np.asarray(xy, float).tolist(), **style}


def path(xy: ArrayLike, **style: Any) -> Data:
    return mark("path", np.round(np.asarray(xy, float), 4), **style)


def cursor(x: float, highest: float) -> Data:
    """Where the slider stands on a chart. It ends below the legend."""
    return path([[x, -1], [x, 1.03 * highest]], color="grey", width=5, alpha=0.35)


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
    contours = contour_generator(1000 * u, 1000 * u, s, fill_type="OuterOffset")
    shapes, offsets = contours.filled(TIE, np.inf)[:2]
    loops = [
        np.rint(loop).astype(int).tolist()
        for shape, starts in zip(shapes, offsets, strict=True)
        for loop in np.split(np.asarray(shape), np.asarray(starts)[1:-1])
    ]
    return {"type": "region", "loops": loops, **style}
