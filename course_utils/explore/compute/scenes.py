"""Scenes: pictures as plain data, which js/paint.js and still_picture.py both draw.

A scene has `panels` and lines of `text`. A panel has limits, labels and `marks`:

    points   `xy` with labels `y`               rings    round the points `xy`
    conic    the zero set of six weights `w`    region   `loops`, in thousandths of the panel
    path     a line through `xy`                text     `text` at `xy`
    discs    at `xy`, with radii `sizes`        cells    `shades` from 0 to 1, bottom row first
    graphs   `rows` of heights, in thousandths of the panel, evenly spaced across it

A mark may have `color`, `width`, `alpha`, `dash`, `fill` and `size`; a path `dots` and a `label`.
A panel may take `clicks`; with `drags` (see js/drag.js), a mark that `follows` moves with a point.
In place of a mark, a frame may name a list of marks that all frames share.
"""

from collections.abc import Callable, Sequence
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_utils.explore.compute.contours import outlines
from course_utils.models.polynomial import TIE
from course_utils.settings import tr

Data = dict[str, Any]
SQUARE = {"xlim": [-1.05, 1.05], "ylim": [-1.05, 1.05], "xlabel": "x₁", "ylabel": "x₂"}
GRID = 130
_SUPER = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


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


def graphs(rows: ArrayLike, panel: Data, **style: Any) -> Data:
    """Many curves in few bytes. Far outside the panel, their heights are cut short."""
    low, high = panel["ylim"]
    heights = np.clip(1000 * (np.asarray(rows) - low) / (high - low), -9000, 9999)
    return {"type": "graphs", "rows": np.rint(heights).astype(int).tolist(), **style}


def power_ticks(exponents: range) -> list[list[Any]]:
    """For an axis that shows a logarithm."""
    return [
        [k, f"{10**k:g}" if -2 <= k <= 3 else "10" + str(k).translate(_SUPER)] for k in exponents
    ]


def _shares(grid: int) -> np.ndarray:
    """The grid overhangs the panel, so that its edge is not seen."""
    return np.linspace(-0.012, 1.012, grid)


def grid_points(panel: Data, grid: int = GRID) -> np.ndarray:
    u = _shares(grid)
    x1, x2 = np.meshgrid(*(low + u * (high - low) for low, high in (panel["xlim"], panel["ylim"])))
    return np.column_stack([x1.ravel(), x2.ravel()])


def positive(s: np.ndarray, **style: Any) -> Data:
    """Where the scores s, of a panel's `grid_points`, are positive."""
    grid = isqrt(len(s))
    loops = outlines(s.reshape(grid, grid) - TIE, 1000 * _shares(grid))
    whole = [np.rint(loop).astype(int).tolist() for loop in loops]
    return {"type": "region", "loops": whole, **style}


def region(score: Callable, panel: Data, grid: int = GRID, **style: Any) -> Data:
    """Where the score is positive."""
    return positive(score(grid_points(panel, grid)), **style)
