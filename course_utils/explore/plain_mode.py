"""Plain mode: a scene as a matplotlib picture, in widgets that every front end has."""

from typing import Any

import ipywidgets as widgets

from course_utils.explore import still_picture
from course_utils.explore.canvas import SUFFIXES, Upload, messages
from course_utils.explore.compute.scenes import Data
from course_utils.explore.outputs import as_html
from course_utils.plots import high_dpi


def _uploader(upload: Upload) -> widgets.FileUpload:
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


class Plain(widgets.Box):
    def __init__(self, upload: Upload | None) -> None:
        self.image = widgets.Image(format="png", layout={"max_width": "100%"})
        self.text = widgets.HTML()
        parts = [widgets.Box([self.image]), self.text]
        if upload:
            parts.insert(0, _uploader(upload))
        super().__init__(parts, layout={"flex_flow": "column"})
        self.add_class("nt-plain")

    def tell(self, *lines: str) -> None:
        self.text.value = f'<div style="line-height: 1.5">{as_html(lines)}</div>'

    def show(self, scene: Data, problem: str) -> None:
        self.image.value = png = still_picture.png(scene)
        self.image.width = high_dpi.display_size(png)["width"]
        self.tell(*filter(None, [problem, *scene["text"]]))
