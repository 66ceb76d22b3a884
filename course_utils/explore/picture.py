"""A scene as a PNG, for GitHub and for plain mode. No pyplot: callbacks run on other threads."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from PIL import Image

from course_utils import plots
from course_utils.explore.marks import Data
from course_utils.maths.transforms import phi
from course_utils.plots.style import label

_TINT = {"blue": "#dbebf4", "orange": "#fbeadb"}


def _draw(ax: Axes, mark: Data) -> None:
    xy = np.reshape(mark.get("xy", []), (-1, 2))
    x, y = xy.T
    color, alpha = getattr(plots, mark.get("color", "ink").upper()), mark.get("alpha", 1)
    dash, width, fill = "--" if mark.get("dash") else "-", mark.get("width", 1.7), mark.get("fill")
    match mark["type"]:
        case "conic":
            w = np.array(mark["w"])
            plots.boundary(
                ax, lambda X: phi(X, 2) @ w, shade=bool(fill), color=color, linestyle=dash
            )
        case "region":
            shape = Path.make_compound_path(*(Path(np.divide(v, 1000)) for v in mark["loops"]))
            if fill:
                ax.set_facecolor(_TINT["orange"])
            face = _TINT["blue"] if fill else "none"
            patch = PathPatch(shape, fc=face, ec=color, lw=0.8 * width, alpha=alpha)
            patch.set_transform(ax.transAxes)
            ax.add_artist(patch)
        case "points":
            plus, area = np.array(mark["y"]) > 0, 2.3 * mark.get("size", 3.2) ** 2
            ax.scatter(x[plus], y[plus], area, fc="none", ec=plots.BLUE, lw=1.2, zorder=3)
            ax.scatter(x[~plus], y[~plus], area, plots.ORANGE, marker="x", lw=1.2, zorder=3)
        case "rings":
            area = 2.3 * mark.get("size", 6.5) ** 2
            ax.scatter(x, y, area, fc="none", ec=color, lw=mark.get("width", 0.6))
        case "path" if fill:
            ax.fill(x, y, color=color, alpha=alpha, lw=0)
        case "path":
            look: Data = {"marker": mark.get("dots"), "ms": 4, "label": mark.get("label")}
            ax.plot(x, y, dash, color=color, lw=0.8 * width, alpha=alpha, **look)
        case "text":
            ax.text(x[0], y[0], mark["text"], color=color, ha="center", va="center", size=9)


def _panel(ax: Axes, panel: Data) -> None:
    ax.set(xlim=panel["xlim"], ylim=panel["ylim"], box_aspect=1)
    ax.set_title("".join(label(letter, "") for letter in panel["title"]), size=10)
    for mark in panel["marks"]:
        _draw(ax, mark)
    if panel.get("turns"):
        ax.set_axis_off()
        return
    ax.set(xlabel=label(panel["xlabel"], "x₁"), ylabel=label(panel["ylabel"], "x₂"))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if ticks := panel.get("yticks"):
        ax.set_yticks([value for value, _ in ticks], [text for _, text in ticks])
    if any("label" in mark for mark in panel["marks"]):
        ax.legend(loc="upper left", fontsize=8, frameon=False)


def png(scene: Data) -> bytes:
    n = len(scene["panels"])
    figure = Figure((3.9 * n, 3.7), dpi=90, layout="constrained")
    for ax, panel in zip(figure.subplots(1, n, squeeze=False)[0], scene["panels"], strict=True):
        _panel(ax, panel)
    figure.savefig(full := io.BytesIO(), format="png")
    # A palette makes it a third of the size, in every notebook that is committed.
    Image.open(full).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
        small := io.BytesIO(), format="png"
    )
    return small.getvalue()
