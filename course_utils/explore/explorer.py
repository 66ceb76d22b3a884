"""An explorer: ipywidgets controls over one canvas or, in plain mode, over a picture."""

import html
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import RLock
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython import get_ipython

from course_utils import settings
from course_utils.explore import picture
from course_utils.explore.marks import Data
from course_utils.explore.playback import current_scene
from course_utils.settings import tr

JS = Path(__file__).with_name("js")


def _bundle() -> str:
    """A widget is one module, so the files are joined, without their imports of each other."""
    parts = (JS / f"{name}.js" for name in ("conic", "scenes", "paint", "view"))
    return re.sub(r"(?m)^import .*\n", "", "".join(part.read_text("utf-8") for part in parts))


class Canvas(anywidget.AnyWidget):
    _esm = _bundle()
    _css = (JS / "style.css").read_text("utf-8")
    controls = traitlets.Dict().tag(sync=True, **widgets.widget_serialization)
    needs_python: Any = traitlets.List().tag(sync=True)
    say = traitlets.Dict().tag(sync=True)
    # The default serialiser would visit every number, looking for widgets.
    data = traitlets.Dict().tag(sync=True, to_json=lambda data, _: data)


def _messages() -> dict[str, str]:
    return {
        "busy": tr("Computing…", "正在计算……"),
        "offline": tr(
            "The greyed controls, and clicks on the picture, need Python: open the notebook.",
            "灰色的控件以及点击图像都需要 Python，请打开笔记本使用。",
        ),
        "keys": tr("Arrow keys move the ring; Enter clicks.", "方向键移动圆环，回车键相当于点击。"),
    }


def _close(widget: widgets.Widget) -> None:
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        _close(part)
    widgets.Widget.close(widget)


_by_cell: dict[str, tuple[str, list["Explorer"]]] = {}


def _replace_last_run(explorer: "Explorer") -> None:
    """A widget lives until it is closed, so close those that this cell made on its last run."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    meta = request.get("metadata", {})
    if cell := meta.get("cellId") or meta.get("colab", {}).get("cell_id"):
        run = request["header"]["msg_id"]
        last_run, made = _by_cell.get(cell, (run, []))
        while made and last_run != run:
            made.pop().close()
        _by_cell[cell] = run, [*made, explorer]


def frames(scenes: Sequence[Data], by: str = "", **shared: list[Data]) -> Data:
    """One scene for each position of the slider named `by`."""
    return {"frames": list(scenes), "by": by, "shared": shared}


class Explorer(widgets.VBox):
    """`compute` takes the values of the `refit` controls and returns what the canvas draws.
    The `live` controls act in the browser alone; any others have callbacks of their own."""

    def __init__(
        self,
        name: str,
        controls: dict[str, widgets.Widget],
        compute: Callable[..., Data],
        *,
        live: Sequence[str] = (),
        refit: Sequence[str] = (),
        click: Callable[[float, float], None] | None = None,
    ) -> None:
        self._name, self._compute, self._refit, self._click = name, compute, refit, click
        self._lock, self._serial = RLock(), 0
        self.controls = controls
        for key, control in controls.items():
            setattr(self, key, control)
        self._data = self._computed()
        self._plain = settings.current.plain
        if self._plain:
            self._image = widgets.Image(format="png", layout={"max_width": "100%"})
            self._text = widgets.HTML()
            view = [widgets.Box([self._image]), self._text]
            self._show()
        else:
            needs_python = [key for key in controls if key not in live]
            self._canvas = Canvas(
                controls=controls, needs_python=needs_python, say=_messages(), data=self._data
            )
            self._canvas.on_msg(lambda _, content, __: self.click(*content["click"]))
            view = [self._canvas]
        row = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, *view], layout={"max_width": "730px"})
        for key in [*refit, *live] if self._plain else refit:
            controls[key].observe(self._refresh if key in refit else self._show, "value")
            if controls[key].has_trait("continuous_update"):
                controls[key].continuous_update = False
        _replace_last_run(self)

    def _computed(self) -> Data:
        asked = {key: self.controls[key] for key in self._refit}
        # The canvas compares these with the controls, and greys out a picture that is behind.
        computed_for = {key: getattr(c, "index", c.value) for key, c in asked.items()}
        data = self._compute(**{key: control.value for key, control in asked.items()})
        if slider := self.controls.get(data.get("by", "")):
            data |= {"first": slider.min, "step": slider.step}
        self._serial += 1  # so that even an unchanged picture answers a click
        return data | {"computed_for": computed_for, "serial": self._serial}

    def _refresh(self, _: object = None) -> None:
        with self._lock:
            if self._plain:
                self._text.value = _messages()["busy"]
            self._data = self._computed()
            if self._plain:
                self._show()
            else:
                self._canvas.data = self._data

    def _show(self, _: object = None) -> None:
        scene = self._scene()
        self._image.value = picture.png(scene)
        lines = "<br>".join(
            html.escape(line).replace("$", "<span>$</span>") for line in scene["text"]
        )
        self._text.value = f'<div style="line-height: 1.5">{lines}</div>'

    def _scene(self) -> Data:
        values = {key: getattr(control, "value", None) for key, control in self.controls.items()}
        return current_scene(self._data, values)

    @property
    def readout(self) -> str:
        """The text under the picture."""
        return "\n".join(self._scene()["text"])

    def click(self, x1: float, x2: float) -> None:
        """Do what a click on the picture at (x₁, x₂) does."""
        serial = self._serial
        if self._click:
            self._click(x1, x2)
        if serial == self._serial:
            self._refresh()

    def close(self) -> None:
        if getattr(self, "comm", None):
            _close(self)

    def __repr__(self) -> str:
        return f"<explore.{self._name}: run this cell to use the sliders>"

    _ipython_display_ = None  # ipywidgets 7 would use it, and leave the picture out

    def _repr_mimebundle_(self, **_: Any) -> Data:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {
            "text/plain": repr(self),
            "image/png": b64encode(picture.png(self._scene())).decode(),
            "application/vnd.jupyter.widget-view+json": view,
        }
