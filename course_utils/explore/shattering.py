"""Which labellings of a few points a degree can give."""

from functools import cache

import numpy as np

from course_utils.explore.controls import choice, slider
from course_utils.explore.explorer import Explorer, frames
from course_utils.explore.marks import SQUARE, Data, points, region
from course_utils.maths.capacity import count_dichotomies, separator
from course_utils.maths.transforms import n_terms, phi
from course_utils.settings import tr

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
