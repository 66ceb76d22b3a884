"""Turn a cell's explorers into HTML: native controls, and the data of the first picture.

The page also holds the call that made each explorer, so that Pyodide can make it again.
"""

import pickle
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from course_tools.site import markup
from course_tools.site.in_page.explorers import describe_controls
from course_tools.site.in_page.namespace import namespace_for
from course_utils import explore
from course_utils.explore.explorer import Explorer


def _html(explorer: Explorer, call: tuple[str, tuple, dict], notebook: str) -> str:
    view = explorer._view
    state = {
        "call": b64encode(pickle.dumps(call, protocol=5)).decode(),
        "controls": describe_controls(explorer),
        "data": view.data,
        "say": view.say,
    }
    values = {"name": call[0], "scene": explorer._scene(), "uploads": view.uploads}
    return markup.template("explorer.html", state=state, notebook=notebook, **values)


@dataclass
class _Recorder:
    """Takes the place of the `explore` module in a cell, and records each call to it."""

    made: list[tuple[Explorer, tuple[str, tuple, dict]]]

    def __getattr__(self, name: str) -> Callable[..., Explorer]:
        def make(*args: Any, **kwargs: Any) -> Explorer:
            explorer = getattr(explore, name)(*args, **kwargs)
            self.made.append((explorer, (name, args, kwargs)))
            return explorer

        return make


def cell_html(source: str, cells_above: list[str], notebook: str) -> str:
    """Run a cell, with what it needs of the cells above, and return its explorers as HTML.

    `notebook` names the lesson that is offered for whatever cannot run in the page.
    """
    recorder = _Recorder([])
    exec(source, namespace_for(source, cells_above) | {"explore": recorder})
    page = "".join(_html(explorer, call, notebook) for explorer, call in recorder.made)
    for explorer, _ in recorder.made:
        explorer.close()
    return page
