"""Draw the figure of `course analyze --plot`, without --tune."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course_utils import plots
from course_utils.models.sweep import Sweep

MAX_POINTS = 2000


def _errors(ax: Axes, result: Sweep, baseline: float) -> None:
    degrees, Q = np.arange(len(result.e_in)), result.recommended
    ax.axhline(baseline, color=plots.GREY, ls=":", label="baseline")
    ax.axvline(Q, color=plots.GREY, ls="--", label=f"recommended, Q = {Q}")
    ax.errorbar(degrees, result.e_val, result.se, color=plots.PURPLE, ls="", capsize=3)
    plots.curve(ax, degrees, result.e_in, "E_in")
    plots.curve(ax, degrees, result.e_val, "E_val")
    ax.set(ylabel="error", ylim=(0, None))


def figure(X: np.ndarray, y: np.ndarray, result: Sweep, facts: dict[str, Any]) -> Figure:
    """Return a figure of error against degree and, for two features, the chosen boundary."""
    drawn = Figure((5, 4), dpi=120, layout="constrained")
    if X.shape[1] == 2:
        drawn.set_figwidth(9)
        chart, plane = drawn.subplots(1, 2)
        X, y, Q = X[:MAX_POINTS], y[:MAX_POINTS], result.recommended
        plots.classifier(plane, X, y, result._fits[Q], title=f"Q = {Q}", names=facts["features"])
    else:
        chart = drawn.subplots()
    _errors(chart, result, facts["baseline"])
    return drawn
