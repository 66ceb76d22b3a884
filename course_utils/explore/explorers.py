"""Each explorer's controls, joined to the function in compute/ that makes its scenes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from course_utils.explore import controls
from course_utils.explore.compute import (
    basis_functions,
    costs,
    degrees,
    feature_map,
    kernel_ridge,
    penalties,
    shattering,
)
from course_utils.explore.compute import bias_variance as bias_variance_scenes
from course_utils.explore.compute import perceptron as perceptron_scenes
from course_utils.explore.compute.scenes import Data
from course_utils.explore.compute.weights import (
    COLUMNS,
    CONICS,
    GALLERY,
    TARGETS,
    both_spaces,
    lines,
    puzzle,
)
from course_utils.explore.controls import button, choice, data_set, draws, slider
from course_utils.explore.explorer import Explorer
from course_utils.maths import conics
from course_utils.maths.transforms import term_names
from course_utils.settings import tr


def _sliders(w: Any, columns: list[int], letter: str = "w̃") -> dict[str, Any]:
    names = term_names(2, 2)
    return {
        f"w{i}": slider(f"{letter}{'₀₁₂₃₄₅'[i]} · {names[column]}", weight, -3, 3, 0.05)
        for i, (weight, column) in enumerate(zip(w, columns, strict=True))
    }


def _presets(sliders: dict[str, Any], vectors: list[Any], name: Callable[[Any], str]) -> Any:
    """A menu that sets the sliders, and that follows them when they are moved."""
    options = {(): "–"} | {w: name(w) for w in vectors}
    menu = choice(tr("preset", "预设"), options, vectors[0])
    menu.sliders = list(sliders.values())  # so that the site can set them with no Python
    loading = False

    def load(_: object) -> None:
        nonlocal loading
        loading = True
        for control, weight in zip(sliders.values(), menu.value, strict=False):
            control.value = weight
        loading = False

    def follow(_: object) -> None:
        if not loading and menu.value != tuple(round(s.value, 10) for s in sliders.values()):
            menu.value = ()

    menu.observe(load, "value")
    for control in sliders.values():
        control.observe(follow, "value")
    return menu


def line() -> Explorer:
    """Move a line by its weights `w0`, `w1` and `w2`, and try to beat the circle data."""
    sliders = _sliders((0.2, 1, -1), [0, 1, 2], "w")
    return Explorer("line", sliders, lines, live=list(sliders))


def perceptron() -> Explorer:
    """PLA and pocket: move `step`, or press `play`. `data` and `seed` pick the points."""
    step = slider(tr("update t", "更新次数 t"), 3, 0, perceptron_scenes.UPDATES)
    play = controls.player(step)
    sets = {
        "separable": tr("separable", "线性可分"),
        "noisy": tr("10% noise", "10% 噪声"),
        "circle": tr("circle", "圆"),
    }
    data = choice(tr("data", "数据"), sets, "separable")

    def compute(data: str, seed: int) -> Data:
        run = perceptron_scenes.run(data, seed)
        step.max = play.max = len(run["frames"]) - 1
        return run

    made = {"step": step, "play": play, "data": data, **draws(2)}
    return Explorer("perceptron", made, compute, live=["step"], refit=["data", "seed"])


def lift() -> Explorer:
    """One slider, `t`, carries every point from X space to Z space."""
    return Explorer("lift", {"t": slider("X → Z", 0, 0, 1, 0.02)}, feature_map.journey, live=["t"])


def paraboloid() -> Explorer:
    """The points on a paraboloid, cut by a plane at `height`. Drag it, or use `turn` and `tilt`."""
    made = {
        "height": slider(tr("height", "高度"), 0.6, 0, 2, 0.05),
        "turn": slider(tr("turn", "旋转"), -120, -180, 180),
        "tilt": slider(tr("tilt", "俯仰"), 15, 0, 90),
    }
    return Explorer("paraboloid", made, feature_map.cuts, live=list(made))


def weights(terms: int = 3) -> Explorer:
    """Sliders `w0`, `w1`, … for w̃, with X space beside Z space, and a `preset` menu.

    With 3 terms Φ is (1, x₁², x₂²), and with 6 it is Φ₂.
    """
    if terms not in COLUMNS:
        raise ValueError(
            tr(
                f"terms must be 3, for (1, x₁², x₂²), or 6, for Φ₂, not {terms!r}",
                f"terms 必须是 3（对应 (1, x₁², x₂²)）或 6（对应 Φ₂），不能是 {terms!r}",
            )
        )
    sliders = _sliders((GALLERY if terms == 3 else CONICS)[0], COLUMNS[terms])
    if terms == 3:
        menu = _presets(sliders, GALLERY, lambda w: str(w).replace("-", "−"))
    else:
        menu = _presets(sliders, CONICS, lambda w: conics.words()[conics.classify_conic(w).kind])
    made = sliders | {"preset": menu}
    return Explorer("weights", made, partial(both_spaces, terms), live=list(sliders))


def match() -> Explorer:
    """Find six weights that reproduce a dashed curve, and its kind. `level` picks the curve."""
    sliders = _sliders((0.2, 0, 0, -1, 0, -1), COLUMNS[6])
    made = sliders | {"level": slider(tr("level", "关卡"), 1, 1, len(TARGETS))}
    return Explorer("match", made, puzzle, live=list(sliders), refit=["level"])


def cost() -> Explorer:
    """Sliders for `d` and `Q`, and a menu for `N`, give the terms, the memory and the VC bound."""
    made = {
        "Q": slider("Q", 2, 0, costs.TOP),
        "d": slider("d", 2, 1, 100),
        "N": choice("N", {10**k: f"{10**k:,}" for k in range(2, 8)}, 10_000),
    }
    return Explorer("cost", made, costs.by_degree, live=["Q"], refit=["d", "N"])


def shatter() -> Explorer:
    """Click points to flip their labels. Bit n of `labelling` is point n's; `Q`, `N`, `places`."""
    kinds = {
        "scattered": tr("scattered", "散布"),
        "circle": tr("on a circle", "共圆"),
        "line": tr("on a line", "共线"),
    }
    N = slider("N", 6, 1, 8)
    places = choice(tr("points", "点的位置"), kinds, "scattered")
    labelling = slider(tr("labelling", "标法编号"), 13, 0, 63)
    N.observe(lambda _: setattr(labelling, "max", 2**N.value - 1), "value")

    def flip(x1: float, x2: float) -> None:
        distances = np.linalg.norm(shattering.positions(places.value, N.value) - [x1, x2], axis=1)
        if distances.min() < 0.2:
            labelling.value ^= 1 << int(distances.argmin())

    made = {"Q": slider("Q", 2, 0, 3), "N": N, "places": places, "labelling": labelling}
    return Explorer("shatter", made, shattering.verdict_on, refit=list(made), click=flip)


def _sample(Q: int, top: int, N: int, noise: float, data: str) -> Data:
    return {
        "Q": slider("Q", Q, 0, top),
        "N": slider("N", N, 2, 200),
        "noise": slider(tr("noise", "噪声"), noise, 0, 0.5, 0.01),
        "data": controls.data_set(data),
    }


def degree(
    Q: int = 2,
    *,
    N: int = 100,
    noise: float = 0.1,
    data: str = "circle",
    algorithm: str = "least_squares",
    carry: bool = False,
) -> Explorer:
    """A slider for `Q`: what `PolynomialClassifier(Q, algorithm)` fits, beside its E_in and its
    E_out (on 4,000 fresh points). The arguments are the controls' first values, and `again` moves
    `seed` on to a new sample.

    With `carry`, as in `sweep`, pocket may set out from the degree before, and a fit that is
    worse than the one before gives way to it.
    """
    made = _sample(Q, degrees.TOP, N, noise, data) | {"algorithm": controls.algorithm(algorithm)}
    compute = partial(degrees.by_degree, carry=carry)
    refit = ["N", "noise", "data", "algorithm", "seed"]
    return Explorer("degree", made | draws(), compute, live=["Q"], refit=refit)


def variance() -> Explorer:
    """The least-squares boundaries of 12 samples, overlaid. The controls are those of `degree`."""
    made = _sample(2, degrees.VARIANCE_TOP, 100, 0.1, "circle") | draws()
    refit = ["N", "noise", "data", "seed"]
    return Explorer("variance", made, degrees.variances, live=["Q"], refit=refit)


def bias_variance() -> Explorer:
    """Polynomials of degree `Q` through many samples of `N` readings, with their error in three
    parts. Drag a point of the first sample; `click(x, y)` moves the one nearest x to height y."""
    made = {
        "Q": slider("Q", 1, 0, bias_variance_scenes.TOP),
        "N": slider("N", 20, 15, 100),
        "noise": slider(tr("noise σ", "噪声 σ"), 0.3, 0, 0.6, 0.05),
        **draws(),
    }
    refit = ["N", "noise", "seed"]
    moved: dict[tuple, dict[int, float]] = {}  # a moved point belongs to its own sample

    def setting() -> tuple:
        return tuple(made[name].value for name in refit)

    def move(x: float, y: float) -> None:
        places, _ = bias_variance_scenes.own_sample(*setting())
        moved.setdefault(setting(), {})[int(np.abs(places - x).argmin())] = y

    def compute(N: int, noise: float, seed: int) -> Data:
        return bias_variance_scenes.by_degree(N, noise, seed, moved.get((N, noise, seed), {}))

    def put_back() -> None:
        moved.clear()
        explorer._refresh()

    made["back"] = button(tr("Put the points back", "把点放回原处"), put_back)
    explorer = Explorer("bias_variance", made, compute, live=["Q"], refit=refit, click=move)
    return explorer


def penalty() -> Explorer:
    """λ, as `log_penalty`, and `Q`, for 100 noisy points. `kind` is "ridge", which is
    `PolynomialClassifier(Q, penalty=λ)`, or "l1" on the same columns."""
    made = {
        "log_penalty": slider("log₁₀ λ", -4, penalties.LOW, penalties.HIGH, penalties.STEP),
        "Q": slider("Q", 12, 1, penalties.TOP),
        "kind": choice(
            tr("penalty", "惩罚项"), {"ridge": tr("ridge", "岭回归"), "l1": "L1"}, "ridge"
        ),
        "data": data_set("circle"),
        **draws(),
    }
    refit = ["Q", "kind", "data", "seed"]
    return Explorer("penalty", made, penalties.by_penalty, live=["log_penalty"], refit=refit)


def basis() -> Explorer:
    """Least squares on `M` functions of one `family`, for readings of a `target` on [−1, 1]."""
    kinds = {
        "polynomials": tr("polynomials", "多项式"),
        "bins": tr("bins", "分箱"),
        "splines": tr("splines", "样条"),
        "bumps": tr("radial bumps", "径向基"),
        "waves": tr("waves", "正弦波"),
    }
    targets = {
        "peak": tr("peak", "单峰"),
        "step": tr("step", "台阶"),
        "cycle": tr("cycle", "周期"),
        "trend": tr("trend", "趋势"),
    }
    made = {
        "M": slider("M", 8, basis_functions.FEWEST, basis_functions.MOST),
        "family": choice(tr("family", "函数族"), kinds, "bumps"),
        "target": choice(tr("target", "目标函数"), targets, "peak"),
        **draws(),
    }
    return Explorer(
        "basis", made, basis_functions.by_size, live=["M"], refit=["family", "target", "seed"]
    )


def kernel() -> Explorer:
    """Kernel ridge on `N` noisy points, at λ = 10 ** `log_penalty`. If `kind` is "polynomial",
    `detail` is the degree, and if it is "gaussian", 1 / width."""
    kinds = {"polynomial": tr("polynomial", "多项式核"), "gaussian": tr("Gaussian", "高斯核")}
    meanings = {"polynomial": tr("degree Q", "次数 Q"), "gaussian": tr("1 / width", "1 / 宽度")}
    detail = slider(meanings["polynomial"], 3, 1, kernel_ridge.TOP)
    kind = choice(tr("kernel", "核函数"), kinds, "polynomial")
    kind.observe(lambda _: setattr(detail, "description", meanings[kind.value]), "value")
    made = {
        "detail": detail,
        "kind": kind,
        "log_penalty": slider("log₁₀ λ", 0, -3, 3, 0.5),
        "N": slider("N", 100, 10, 200),
        "data": data_set("moons"),
        **draws(),
    }
    refit = ["kind", "log_penalty", "N", "data", "seed"]
    return Explorer("kernel", made, kernel_ridge.by_detail, live=["detail"], refit=refit)
