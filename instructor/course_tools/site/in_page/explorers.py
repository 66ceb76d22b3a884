"""Drive an explorer's own ipywidgets from the page's controls. The other half is js/explorer.js."""

import pickle
from base64 import b64decode
from contextlib import suppress
from typing import Any

import ipywidgets as widgets

from course_utils import explore as explorers
from course_utils.explore.compute.scenes import Data
from course_utils.explore.explorer import Explorer

_open: dict[int, tuple[Explorer, int]] = {}  # each explorer, and how many events it has had


def _traits(control: widgets.Widget, names: dict[widgets.Widget, str]) -> Data:
    if isinstance(control, widgets.Play):
        return {"kind": "player", "plays": names[control.slider], "interval": control.interval}
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider):
        limits = {"min": control.min, "max": control.max, "step": control.step}
        return {"kind": "slider", "value": control.value, **limits}
    if isinstance(control, widgets.Dropdown):
        labels, values = zip(*control.options, strict=True)
        menu = {"kind": "menu", "value": control.index, "options": labels}
        if sliders := getattr(control, "sliders", None):
            menu |= {"sets": [names[slider] for slider in sliders], "presets": values}
        return menu
    if isinstance(control, widgets.Button):
        return {"kind": "button"}
    raise ValueError(f"the site has no {type(control).__name__}: use those of explore/controls.py")


def described(explorer: Explorer) -> dict[str, Data]:
    """Each control as plain data."""
    names = {control: name for name, control in explorer.controls.items()}
    return {
        name: {"label": control.description, "live": name not in explorer._view.needs_python}
        | _traits(control, names)
        for name, control in explorer.controls.items()
    }


def _apply(explorer: Explorer, event: Data) -> None:
    if "message" in event:
        explorer._view._receive(None, event["message"], [])
    elif "value" in event:
        control = explorer.controls[event["name"]]
        setattr(control, "index" if control.has_trait("index") else "value", event["value"])
    else:
        explorer.controls[event["name"]].click()


def explore(key: int, call: str, events: list[Data]) -> dict[str, Any]:
    """`events` is all that the reader has done, so a Python that was restarted can catch up."""
    if key not in _open:
        name, args, kwargs = pickle.loads(b64decode(call))  # written by the build, not by a reader
        _open[key] = getattr(explorers, name)(*args, **kwargs), 0
    explorer, done = _open[key]
    _open[key] = explorer, len(events)
    with explorer._one_change():
        for event in events[done:]:
            _apply(explorer, event)
    if explorer._asked()["computed_for"] != explorer._data["computed_for"]:
        with suppress(Exception):  # the data then say what went wrong
            explorer._refresh()
    return {"controls": described(explorer), "data": explorer._data}
