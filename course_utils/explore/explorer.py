"""An explorer: ipywidgets controls over one canvas or, in plain mode, over a picture."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import RLock
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from course_utils import settings
from course_utils.explore import outputs
from course_utils.explore.canvas import JS, Canvas, Click, Upload, messages
from course_utils.explore.compute.current_scene import current_scene
from course_utils.explore.compute.scenes import Data, frames
from course_utils.explore.plain_mode import Plain
from course_utils.settings import tr

__all__ = ["JS", "Canvas", "Explorer", "frames"]
# Two columns on a laptop and one on a phone, as for the panels in js/style.css.
_GRID = {
    "grid_template_columns": "repeat(auto-fill, minmax(min(100%, 310px), 1fr))",
    "grid_gap": "0 12px",
}


def _close(widget: widgets.Widget) -> None:
    parts = [getattr(widget, name, None) for name in ("layout", "style", "channel")]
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


def _failure(error: BaseException) -> str:
    cause = str(error) or type(error).__name__
    return tr(
        f"These settings could not be computed ({cause}). Move a control to try again.",
        f"这组设置没能算出来（{cause}）。移动任一控件即可重试。",
    )


class Explorer(widgets.VBox):
    """`compute` takes the values of the `refit` controls and returns what the canvas draws.
    The `live` controls act in the browser alone; any others have callbacks of their own.
    Given `upload`, there is a button that hands it a file's name and bytes."""

    def __init__(
        self,
        name: str,
        controls: dict[str, widgets.Widget],
        compute: Callable[..., Data],
        *,
        live: Sequence[str] = (),
        refit: Sequence[str] = (),
        click: Click | None = None,
        upload: Upload | None = None,
    ) -> None:
        self._name, self._compute, self._refit, self._click = name, compute, refit, click
        self._lock, self._serial, self._changing = RLock(), 0, False
        self.controls = controls
        for key, control in controls.items():
            setattr(self, key, control)
        self._plain = settings.current.plain
        data = self._computed()
        self._view = self._picture(live, upload) if self._plain else self._canvas(live, upload)
        self._publish(data)
        grid = widgets.GridBox(list(controls.values()), layout=_GRID)
        super().__init__([grid, self._view], layout={"max_width": "860px"})
        self.add_class("nt-box")
        for key in refit:
            controls[key].observe(self._observed, "value")
        _replace_last_run(self)

    def _canvas(self, live: Sequence[str], upload: Upload | None) -> Canvas:
        needs_python = [key for key in self.controls if key not in live]
        traits = {"controls": self.controls, "needs_python": needs_python, "say": messages()}
        return Canvas(click=self.click, upload=upload, **traits)

    def _picture(self, live: Sequence[str], upload: Upload | None) -> Plain:
        for key in live:
            self.controls[key].observe(self._show, "value")
        for key in self._refit:
            if self.controls[key].has_trait("continuous_update"):
                self.controls[key].continuous_update = False
        return Plain(upload)

    def _asked(self) -> Data:
        """The canvas compares this with the controls, and fades a picture that is behind them."""
        asked = {key: self.controls[key] for key in self._refit}
        return {"computed_for": {key: getattr(c, "index", c.value) for key, c in asked.items()}}

    def _computed(self) -> Data:
        asked = self._asked()
        data = self._compute(**{key: self.controls[key].value for key in self._refit})
        if slider := self.controls.get(data.get("by", "")):
            data = data | {"first": slider.min, "step": slider.step}
        return data | asked

    def _publish(self, data: Data) -> None:
        self._serial += 1  # so that even an unchanged picture answers a click
        self._data: Data = data | {"serial": self._serial}
        if self._plain:
            self._show()
        else:
            self._view.data = self._data

    def _observed(self, change: Any) -> None:
        with self._lock:
            if not self._changing:
                self._changed(change)

    def _changed(self, change: Any) -> None:
        self._refresh()

    def _refresh(self) -> None:
        """Compute afresh. The browser is waiting, so it gets an answer even if that fails."""
        with self._lock:
            if self._plain:
                self._view.tell(messages()["busy"])
            try:
                data = self._computed()
            except (Exception, KeyboardInterrupt) as error:
                failed = {"problem": _failure(error), "failed": True}
                self._publish(self._data | self._asked() | failed)
                raise
            self._publish(data)

    @contextmanager
    def _one_change(self) -> Iterator[None]:
        """Set several controls, with no refit for each."""
        with self._lock:
            self._changing = True
            try:
                yield
            finally:
                self._changing = False

    def _show(self, _: object = None) -> None:
        self._view.show(self._scene(), self._data.get("problem", ""))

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
        return f"<explore.{self._name}>"

    def _ipython_display_(self, **_: Any) -> None:
        outputs.show(self._model_id, repr(self), self._scene(), self._plain)

    def _repr_mimebundle_(self, **_: Any) -> Data:
        return outputs.single_output(self._model_id, repr(self), self._scene())[0]
