"""The ipywidgets that explorers are made of, sized to wrap on a narrow screen."""

from typing import Any

import ipywidgets as widgets

from course_utils import datasets
from course_utils.maths.polynomial import ALGORITHMS
from course_utils.settings import tr


def _look(label: str) -> dict[str, Any]:
    layout = {"width": "345px", "max_width": "98%"}
    return {"description": label, "layout": layout, "style": {"description_width": "84px"}}


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
    if not low <= value <= high:
        raise ValueError(f"{label} must be from {low} to {high}, not {value!r}")
    if step == 1 and value % 1:
        raise ValueError(f"{label} must be a whole number, not {value!r}")
    kind = widgets.IntSlider if step == 1 else widgets.FloatSlider
    return kind(value=value, min=low, max=high, step=step, **_look(label))


def choice(label: str, options: dict[Any, str], value: Any) -> widgets.Dropdown:
    """`options` gives each value's text."""
    if value not in options:
        raise ValueError(f"{label} must be one of {', '.join(map(str, options))}, not {value!r}")
    pairs = [(text, key) for key, text in options.items()]
    return widgets.Dropdown(options=pairs, value=value, **_look(label))


def button(label: str, action: Any) -> widgets.Button:
    made = widgets.Button(description=label)
    made.on_click(lambda _: action())
    return made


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
