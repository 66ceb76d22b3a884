"""What a degree costs: terms, memory and the VC bound."""

from math import log10

import numpy as np

from course_utils.explore.controls import choice, slider
from course_utils.explore.explorer import Explorer, frames
from course_utils.explore.marks import Data, mark, path
from course_utils.maths import limits
from course_utils.maths.capacity import vc_bound
from course_utils.maths.transforms import n_terms
from course_utils.settings import tr

TOP = 20
_SUPER = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _log_chart(values: list[float], level: float, name: str, title: str) -> tuple[Data, list[Data]]:
    logs = [log10(value) for value in values]
    low, high = int(np.floor(min(*logs, log10(level)))), int(max(*logs, log10(level))) + 1
    ticks = [
        [k, "10" + str(k).translate(_SUPER)] for k in range(low, high + 1, 1 + (high - low) // 6)
    ]
    panel = {
        "xlim": [-0.5, TOP + 0.5],
        "ylim": [low - 0.1, high + 0.1 * (high - low)],
        "yticks": ticks,
    }
    rule = path([[-1, log10(level)], [TOP + 1, log10(level)]], color="grey", dash=True, label=name)
    curve = path(list(enumerate(logs)), dots="o")
    return panel | {"xlabel": "Q", "ylabel": title, "title": title}, [curve, rule]


def _costs(d: int, N: int) -> Data:
    terms = [n_terms(d, Q) for Q in range(TOP + 1)]
    bounds = [vc_bound(N, n) for n in terms]
    charts = [_log_chart([*terms], N, "N", "C(Q + d, d)"), _log_chart(bounds, 1, "Ω = 1", "Ω")]
    scenes = []
    for Q, (n, bound) in enumerate(zip(terms, bounds, strict=True)):
        panels = [
            panel | {"marks": [*marks, mark("rings", [marks[0]["xy"][Q]], width=2, color="purple")]}
            for panel, marks in charts
        ]
        count, size, gap = limits.count(n), limits.size(8 * N * n), f"{bound:.3g}"
        text = [
            tr(f"d = {d}, Q = {Q}: {count} terms", f"d = {d}，Q = {Q}：共 {count} 项"),
            tr(f"Z, with {N:,} rows, takes {size}.", f"{N:,} 行的 Z 占用 {size}。"),
            tr(f"VC bound (95%): E_out ≤ E_in + {gap}", f"VC 界（95%）：E_out ≤ E_in + {gap}")
            + tr(", which promises nothing", "，等于什么也没保证") * (bound >= 1),
        ]
        scenes.append({"panels": panels, "text": text})
    return frames(scenes, "Q")


def cost() -> Explorer:
    """Sliders for `d` and `Q`, and a menu for `N`, give the terms, the memory and the VC bound."""
    controls = {
        "Q": slider("Q", 2, 0, TOP),
        "d": slider("d", 2, 1, 100),
        "N": choice("N", {10**k: f"{10**k:,}" for k in range(2, 8)}, 10_000),
    }
    return Explorer("cost", controls, _costs, live=["Q"], refit=["d", "N"])
