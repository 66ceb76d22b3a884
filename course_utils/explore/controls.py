"""The ipywidgets that explorers are made of, sized to wrap on a narrow screen."""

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


# A browser's slider computes its value from a percentage, so 3 can come out as 2.9999999999999996.
class _Slider(widgets.FloatSlider):
    def set_state(self, sync_data: dict[str, Any]) -> None:
        if "value" in sync_data:
            sync_data = sync_data | {"value": round(sync_data["value"], 10)}
        super().set_state(sync_data)


class _WholeSlider(widgets.IntSlider):
    """Colab's view of an IntSlider rounds down, and skips steps. So there it gets a FloatSlider's
    view, and the rounding is done here."""

    @traitlets.default("_view_name")
    def _view(self) -> str:
        return "FloatSliderView" if "google.colab" in sys.modules else "IntSliderView"

    def set_state(self, sync_data: dict[str, Any]) -> None:
        if "value" in sync_data:
            sync_data = sync_data | {"value": floor(sync_data["value"] + 0.5)}
        super().set_state(sync_data)


def _look(label: str) -> dict[str, Any]:
    layout = {"width": "auto"}
    return {"description": label, "layout": layout, "style": {"description_width": "84px"}}


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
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
    kind = _WholeSlider if step == 1 else _Slider
    return kind(value=value, min=low, max=high, step=step, **_look(label))


def choice(label: str, options: dict[Any, str], value: Any) -> widgets.Dropdown:
    """`options` gives each value's text."""
    if value not in options:
        known = ", ".join(map(str, options))
        raise ValueError(
            tr(
                f"{label} must be one of {known}, not {value!r}",
                f"{label} 必须是 {known} 之一，不能是 {value!r}",
            )
        )
    menu = widgets.Dropdown(**_look(label))
    offer(menu, options, value)
    return menu


def offer(menu: widgets.Dropdown, options: dict[Any, str], value: Any) -> None:
    menu.options = [(text, key) for key, text in options.items()]
    menu.value = value


def button(label: str, action: Any) -> widgets.Button:
    made = widgets.Button(description=label, layout=INDENT | {"width": "max-content"})
    made.on_click(lambda _: action())
    return made


def player(slider: widgets.Widget) -> widgets.Play:
    """Buttons that run a slider from 0 to its end."""
    play = widgets.Play(value=slider.value, min=0, max=slider.max, interval=350, layout=INDENT)
    widgets.link((play, "value"), (slider, "value"))
    play.slider = slider  # so that the site can run it with no Python
    return play


def algorithm(value: str) -> widgets.Dropdown:
    names = [
        tr("least squares", "最小二乘"),
        tr("logistic", "逻辑回归"),
        tr("pocket", "口袋算法"),
        "PLA",
    ]
    return choice(tr("algorithm", "算法"), dict(zip(ALGORITHMS, names, strict=True)), value)


def data_set(value: str) -> widgets.Dropdown:
    names = {
        datasets.circle: tr("circle", "圆"),
        datasets.ellipse: tr("ellipse", "椭圆"),
        datasets.noisy_line: tr("line", "直线"),
        datasets.xor: tr("XOR", "异或"),
        datasets.moons: tr("moons", "双月牙"),
    }
    return choice(tr("data", "数据"), {f.__name__: text for f, text in names.items()}, value)


def draws(value: int = 0) -> dict[str, widgets.Widget]:
    """The seed, and the button that moves it on."""
    seed = slider(tr("draw", "第几次抽样"), value, 0, 99)
    again = button(
        tr("Draw again", "重新抽样"), lambda: setattr(seed, "value", (seed.value + 1) % 100)
    )
    return {"seed": seed, "again": again}
