"""What a degree costs, and what it can shatter."""

from functools import cache
from math import log10

import numpy as np

from course_utils import checks
from course_utils.capacity import count_dichotomies, separator, vc_bound
from course_utils.explore.controls import choice, slider
from course_utils.explore.explorer import Explorer, frames
from course_utils.explore.scenes import SQUARE, Data, mark, path, points, region
from course_utils.settings import tr
from course_utils.transforms import n_terms, phi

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
        count, size, gap = checks.count(n), checks.size(8 * N * n), f"{bound:.3g}"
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


_SCATTERED = [(-0.7, -0.6), (0.75, -0.5), (0.05, 0.8), (0.1, -0.15), (-0.75, 0.45), (0.7, 0.5),
              (-0.1, -0.85), (-0.35, 0.12)]  # fmt: skip


def _positions(places: str, N: int) -> np.ndarray:
    if places == "circle":
        angles = 2 * np.pi * np.arange(N) / N + 0.3
        return 0.75 * np.c_[np.cos(angles), np.sin(angles)]
    if places == "line":
        return np.outer(np.linspace(-0.85, 0.85, N), [1, 0.5])
    return np.array(_SCATTERED[:N])


@cache
def _possible(places: str, N: int, Q: int) -> int:
    return count_dichotomies(phi(_positions(places, N), Q))


def _shattering(Q: int, N: int, places: str, labelling: int) -> Data:
    X, y = _positions(places, N), 2 * (labelling >> np.arange(N) & 1) - 1
    marks = [points(X, y, size=7)]
    if (w := separator(phi(X, Q), y)) is None:
        verdict = tr(
            "Impossible: no curve of this degree gives these labels.",
            "不可能：这个次数的曲线都给不出这组标签。",
        )
    else:
        verdict = tr("Separable: here is one curve that does it.", "可分：图中就是一条可行的曲线。")
        marks.insert(0, region(lambda P: phi(P, Q) @ w, SQUARE, fill=True))
    count, n = _possible(places, N, Q), n_terms(2, Q)
    tally = tr(
        f"With {n} terms, {count} of the {2**N} labellings are possible.",
        f"用 {n} 项，{2**N} 种标法中有 {count} 种可以实现。",
    ) + tr(" The points are shattered.", "这些点被打散了。") * (count == 2**N)
    title = f"Q = {Q}, N = {N}" + tr(": impossible", "：不可能") * (w is None)
    panel = {**SQUARE, "title": title, "marks": marks, "clicks": True}
    return frames([{"panels": [panel], "text": [verdict, tally]}])


def shatter() -> Explorer:
    """Click points to flip their labels. Bit n of `labelling` is point n's; `Q`, `N`, `places`."""
    kinds = {
        "scattered": tr("scattered", "散布"),
        "circle": tr("on a circle", "共圆"),
        "line": tr("on a line", "共线"),
    }
    controls = {
        "Q": slider("Q", 2, 0, 3),
        "N": slider("N", 6, 1, 8),
        "places": choice(tr("points", "点的位置"), kinds, "scattered"),
        "labelling": slider(tr("labelling", "标法编号"), 13, 0, 63),
    }
    _, N, places, labelling = controls.values()
    N.observe(lambda _: setattr(labelling, "max", 2**N.value - 1), "value")

    def flip(x1: float, x2: float) -> None:
        distances = np.linalg.norm(_positions(places.value, N.value) - [x1, x2], axis=1)
        if distances.min() < 0.2:
            labelling.value ^= 1 << int(distances.argmin())

    return Explorer("shatter", controls, _shattering, refit=list(controls), click=flip)
