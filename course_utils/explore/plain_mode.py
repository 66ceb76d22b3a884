"""The view for `configure(plain=True)`, made only of widgets that every front end has."""

from typing import Any

import ipywidgets as widgets

from course_utils.explore import still_picture
from course_utils.explore.canvas import SUFFIXES, OnUpload, messages
from course_utils.explore.compute.scenes import Data
from course_utils.explore.outputs import as_html
from course_utils.plots import high_dpi


def _upload_button(upload: OnUpload) -> widgets.FileUpload:
    """Return a button that calls `upload` with the name and the bytes of a chosen file."""
    layout = {"width": "max-content"}
    button = widgets.FileUpload(description=messages()["upload"], accept=SUFFIXES, layout=layout)

    def received(change: Any) -> None:
        if isinstance(change.new, dict):  # ipywidgets 7
            files = [(name, file["content"]) for name, file in change.new.items()]
        else:
            files = [(file["name"], file["content"]) for file in change.new]
        for name, content in files:
            upload(name, bytes(content))

    button.observe(received, "value")
    return button


class PlainView(widgets.Box):
    """A scene as a matplotlib picture above its readout."""

    def __init__(self, upload: OnUpload | None) -> None:
        self.image = widgets.Image(format="png", layout={"max_width": "100%"})
        self.text = widgets.HTML()
        parts = [widgets.Box([self.image]), self.text]
        if upload:
            parts.insert(0, _upload_button(upload))
        super().__init__(parts, layout={"flex_flow": "column"})
        self.add_class("nt-plain")

    def show_text(self, *lines: str) -> None:
        self.text.value = f'<div style="line-height: 1.5">{as_html(lines)}</div>'

    def show(self, scene: Data, problem: str) -> None:
        """Draw the scene. A `problem` that is not empty goes above the readout."""
        self.image.value = png = still_picture.png(scene)
        self.image.width = high_dpi.display_size(png)["width"]
        self.show_text(*filter(None, [problem, *scene["text"]]))
