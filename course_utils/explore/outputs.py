"""What an explorer leaves in a notebook, so that the notebook still reads well without Python.

JupyterLab always prefers an output's widget to its picture, and prints an error if the widget has
gone. So the picture and its caption are outputs of their own, ahead of the widget's, and the
caption's style sheet shows either those two or the widget, whichever has something to show.
"""

import html
import sys
from base64 import b64encode
from collections.abc import Iterable
from importlib import import_module

from IPython.display import display

from course_utils.explore import still_picture
from course_utils.explore.compute.scenes import Data
from course_utils.plots import high_dpi
from course_utils.settings import tr

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def _hidden(output: str, content: str) -> str:
    """Every step names a class: with `*` in its place, each move of a slider restyles the page."""
    caption, live = f"> {content} > .nt-still", ":is(.nt-explorer, .nt-plain)"
    still_if_live = f"{output}:has(+ {output} {caption}):has(+ {output} + {output} {live})"
    caption_if_live = f"{output}:has({caption}):has(+ {output} {live})"
    widget = f"{output}:has({caption}) + {output}"
    widget_if_gone = f"{widget}:not(:has({live}, .jupyter-widgets-error-widget))"
    return f"{still_if_live}, {caption_if_live}, {widget_if_gone} {{ display: none !important }}"


_LAB = _hidden(".jp-OutputArea-child", ".jp-OutputArea-output")
_CLASSIC = _hidden(".output_area", ".output_subarea")
_STYLE = f"<style>{_LAB} {_CLASSIC}</style>"


def as_html(lines: Iterable[str]) -> str:
    """A lone $ in its own element is out of MathJax's reach."""
    return "<br>".join(html.escape(line).replace("$", "<span>$</span>") for line in lines)


def _caption(scene: Data) -> Data:
    advice = tr(
        "This is a still picture. Run the notebook down to this cell to bring the sliders back.",
        "这是一张静态图。把笔记本从头运行到这个单元格，滑块就会回来。",
    )
    text = f'<p class="nt-still">{as_html(scene["text"])}<br><em>{advice}</em></p>'
    return {"text/html": text + _STYLE, "text/plain": "\n".join([*scene["text"], advice])}


def _still(scene: Data) -> tuple[Data, Data]:
    png = still_picture.png(scene)
    return {"image/png": b64encode(png).decode()}, {"image/png": high_dpi.size(png)}


def _widget(model_id: str, name: str) -> Data:
    view = {"version_major": 2, "version_minor": 0, "model_id": model_id}
    return {WIDGET_VIEW: view, "text/plain": name}


def bundle(model_id: str, name: str, scene: Data) -> tuple[Data, Data]:
    """The widget and the picture as one output, with its metadata."""
    still, metadata = _still(scene)
    return _widget(model_id, name) | still, metadata


def without_stills(outputs: list[Data]) -> list[Data]:
    """A cell's outputs for a page that holds the widgets' state, and so needs no stills."""
    captions = [
        i for i, o in enumerate(outputs) if _STYLE in o.get("data", {}).get("text/html", "")
    ]
    return [o for i, o in enumerate(outputs) if i not in captions and i + 1 not in captions]


def _show_in_colab(data: Data, metadata: Data, plain: bool) -> None:
    """Colab saves widgets with the notebook, so one output does. It names the manager that can load
    a canvas on `display` alone, never on a cell's value. Plain mode does without that manager."""
    colab = import_module("google.colab.output")
    if plain:
        colab.disable_custom_widget_manager()
    else:
        colab.enable_custom_widget_manager()
    display(data, metadata=metadata, raw=True)
    colab.enable_custom_widget_manager()


def show(model_id: str, name: str, scene: Data, plain: bool) -> None:
    if "google.colab" in sys.modules:
        _show_in_colab(*bundle(model_id, name, scene), plain)
        return
    still, metadata = _still(scene)
    display(still, metadata=metadata, raw=True)
    display(_caption(scene), raw=True)
    display(_widget(model_id, name), raw=True)
