"""An explorer as HTML: native controls, its first scenes, and the call that makes it again."""

import pickle
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from course_tools.site import markup
from course_tools.site.in_page import earlier
from course_tools.site.in_page.explorers import described
from course_utils import explore
from course_utils.explore.explorer import Explorer


def _html(explorer: Explorer, call: tuple[str, tuple, dict], notebook: str) -> str:
    view = explorer._view
    state = {
        "call": b64encode(pickle.dumps(call, protocol=5)).decode(),
        "controls": described(explorer),
        "data": view.data,
        "say": view.say,
    }
    values = {"name": call[0], "scene": explorer._scene(), "uploads": view.uploads}
    return markup.template("explorer.html", state=state, notebook=notebook, **values)


@dataclass
class _Recorder:
    """Stands for `explore` in a cell, and notes the call behind each explorer."""

    made: list[tuple[Explorer, tuple[str, tuple, dict]]]

    def __getattr__(self, name: str) -> Callable[..., Explorer]:
        def make(*args: Any, **kwargs: Any) -> Explorer:
            explorer = getattr(explore, name)(*args, **kwargs)
            self.made.append((explorer, (name, args, kwargs)))
            return explorer

        return make


def of_cell(source: str, above: list[str], notebook: str) -> str:
    """The explorers that a cell makes. Of the cells `above`, only what it needs is run.

    `notebook` is the lesson to offer for whatever cannot run in the page.
    """
    recorder = _Recorder([])
    exec(source, earlier.names_for(source, above) | {"explore": recorder})
    page = "".join(_html(explorer, call, notebook) for explorer, call in recorder.made)
    for explorer, _ in recorder.made:
        explorer.close()
    return page
