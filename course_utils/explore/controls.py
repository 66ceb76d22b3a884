"""Make the explorers' controls: ipywidgets that are sized to wrap on a narrow screen."""

import sys
from math import floor
from numbers import Real
from typing import Any

import ipywidgets as widgets
import traitlets

from course_utils import datasets
from course_utils.models.polynomial import ALGORITHMS
from course_utils.settings import tr

INDENT = {"margin": "2px 2px 2px 94px"}  # for a control with no label, to line up with the rest


class _FloatSlider(widgets.FloatSlider):
    """A slider that rounds the value that the browser sends.

    The browser computes the value from a percentage, so 3 can arrive as 2.9999999999999996.
    """

    def set_state(self, sync_data: dict[str, Any]) -> None:
        if "value" in sync_data:
            sync_data = sync_data | {"value": round(sync_data["value"], 10)}
        super().set_state(sync_data)


class _IntSlider(widgets.IntSlider):
    """A slider of whole numbers that skips no step in Colab.

    Colab's view of an IntSlider rounds down, which turns 2.9999999999999996 into 2. So in Colab
    this slider has a FloatSlider's view, and is rounded here.
    """

    @traitlets.default("_view_name")
    def _view(self) -> str:
        return "FloatSliderView" if "google.colab" in sys.modules else "IntSliderView"

    def set_state(self, sync_data: dict[str, Any]) -> None:
        if "value" in sync_data:
            sync_data = sync_data | {"value": floor(sync_data["value"] + 0.5)}
        super().set_state(sync_data)


def _label_and_layout(label: str) -> dict[str, Any]:
    layout = {"width": "auto"}
    return {"description": label, "layout": layout, "style": {"description_width": "84px"}}


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
    """Return a slider, of whole numbers if `step` is 1. Raise ValueError for a value it lacks."""
    if not isinstance(value, Real) or not low <= value <= high:
        raise ValueError(
            tr(
                f"{label} must be from {low} to {high}, not {value!r}",
                f"{label} 必须在 {low} 到 {high} 之间，不能是 {value!r}",
            )
        )
    if step == 1 and value % 1:
        raise ValueError(
            tr(
                f"{label} must be a whole number, not {value!r}",
                f"{label} 必须是整数，不能是 {value!r}",
            )
        )
    kind = _IntSlider if step == 1 else _FloatSlider
    return kind(value=value, min=low, max=high, step=step, **_label_and_layout(label))


def dropdown(label: str, options: dict[Any, str], value: Any) -> widgets.Dropdown:
    """Return a menu. `options` maps each value to its text, and must contain `value`."""
    if value not in options:
        known = ", ".join(map(str, options))
        raise ValueError(
            tr(
                f"{label} must be one of {known}, not {value!r}",
                f"{label} 必须是 {known} 之一，不能是 {value!r}",
            )
        )
    menu = widgets.Dropdown(**_label_and_layout(label))
    set_options(menu, options, value)
    return menu


def set_options(menu: widgets.Dropdown, options: dict[Any, str], value: Any) -> None:
    """Replace a menu's options, and select `value`."""
    menu.options = [(text, key) for key, text in options.items()]
    menu.value = value


def button(label: str, action: Any) -> widgets.Button:
    """Return a button that calls `action` with no arguments."""
    control = widgets.Button(description=label, layout=INDENT | {"width": "max-content"})
    control.on_click(lambda _: action())
    return control


def play_buttons(slider: widgets.Widget) -> widgets.Play:
    """Return the buttons that play a slider from 0 to its end."""
    play = widgets.Play(value=slider.value, min=0, max=slider.max, interval=350, layout=INDENT)
    widgets.link((play, "value"), (slider, "value"))
    play.slider = slider  # so that the site can run it with no Python
    return play


def algorithm_menu(value: str) -> widgets.Dropdown:
    """Return a menu of the algorithms of `PolynomialClassifier`."""
    names = [
        tr("least squares", "最小二乘"),
        tr("logistic", "逻辑回归"),
        tr("pocket", "口袋算法"),
        "PLA",
    ]
    return dropdown(tr("algorithm", "算法"), dict(zip(ALGORITHMS, names, strict=True)), value)


def data_menu(value: str) -> widgets.Dropdown:
    """Return a menu whose values name the generators in `datasets`."""
    names = {
        datasets.circle: tr("circle", "圆"),
        datasets.ellipse: tr("ellipse", "椭圆"),
        datasets.noisy_line: tr("line", "直线"),
        datasets.xor: tr("XOR", "异或"),
        datasets.moons: tr("moons", "双月牙"),
    }
    return dropdown(tr("data", "数据"), {f.__name__: text for f, text in names.items()}, value)


def seed_controls(value: int = 0) -> dict[str, widgets.Widget]:
    """Return the slider "seed", and the button "again" that raises it by one."""
    seed = slider(tr("draw", "第几次抽样"), value, 0, 99)
    again = button(
        tr("Draw again", "重新抽样"), lambda: setattr(seed, "value", (seed.value + 1) % 100)
    )
    return {"seed": seed, "again": again}
