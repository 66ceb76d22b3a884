"""The course's interactive figures, called explorers. Show one as a cell's last expression.

Each control is an ipywidget and an attribute: `e = explore.degree()`, then `e.Q.value = 5`.
`e.controls` lists them, and `e.readout` is the text under the picture.
"""

from importlib import import_module
from typing import Any

__all__ = ["line", "perceptron", "lift", "paraboloid", "weights", "match"]
__all__ += ["cost", "shatter", "degree", "variance", "table"]
__all__ += ["bias_variance", "penalty", "basis", "kernel"]


def __getattr__(name: str) -> Any:
    """Import an explorer on first use, so that `compute` can be imported without ipywidgets."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "table_explorer" if name == "table" else "explorers"  # only the table needs pandas
    return getattr(import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return __all__
