"""A matplotlib backend that draws nothing, and closes figures when Jupyter's would.

That is at `plt.show()` and at the end of a cell, so that the next plot starts on new axes.
"""

import sys
from typing import Any


def show(*_: Any, **__: Any) -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def __getattr__(name: str) -> Any:
    """Supply the canvas only when pyplot asks, since most notebooks never import matplotlib."""
    if name != "FigureCanvas":
        raise AttributeError(name)
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    return globals().setdefault(name, FigureCanvasAgg)  # pyplot also looks among the globals
