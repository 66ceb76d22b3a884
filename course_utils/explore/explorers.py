"""Define each explorer: its controls, and the function in compute/ that makes its scenes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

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
from course_utils.explore.compute import weights as weights_scenes
from course_utils.explore.compute.scenes import Data
from course_utils.explore.compute.weights import (
    COLUMNS,
    SIX_TERM_PRESETS,
    TARGETS,
    THREE_TERM_PRESETS,
)
from course_utils.explore.controls import (
    algorithm_menu,
    button,
    data_menu,
    dropdown,
    play_buttons,
    seed_controls,
    slider,
)
from course_utils.explore.explorer import Explorer
from course_utils.maths import conics
from course_utils.maths.transforms import term_names
from course_utils.settings import tr


def _weight_sliders(w: Any, columns: list[int], letter: str = "w̃") -> dict[str, Any]:
    """Return sliders "w0", "w1", … that start at w, labelled with these columns of Φ₂."""
    names = term_names(2, 2)
    return {
        f"w{i}": slider(f"{letter}{'₀₁₂₃₄₅'[i]} · {names[column]}", weight, -3, 3, 0.05)
        for i, (weight, column) in enumerate(zip(w, columns, strict=True))
    }


def _preset_menu(sliders: dict[str, Any], vectors: list[Any], name: Callable[[Any], str]) -> Any:
    """Return a menu that sets the sliders to one of `vectors`, and clears when they move."""
    options = {(): "–"} | {w: name(w) for w in vectors}
    menu = dropdown(tr("preset", "预设"), options, vectors[0])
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
    """Move a line by its weights `w0`, `w1` and `w2`, and see its error on the circle data."""
    sliders = _weight_sliders((0.2, 1, -1), [0, 1, 2], "w")
    return Explorer("line", sliders, weights_scenes.line, live=list(sliders))


def perceptron() -> Explorer:
    """Step through PLA and pocket with `step` or `play`. `data` and `seed` choose the points."""
    step = slider(tr("update t", "更新次数 t"), 3, 0, perceptron_scenes.MAX_UPDATES)
    play = play_buttons(step)
    sets = {
        "separable": tr("separable", "线性可分"),
        "noisy": tr("10% noise", "10% 噪声"),
        "circle": tr("circle", "圆"),
    }
    data = dropdown(tr("data", "数据"), sets, "separable")

    def compute(data: str, seed: int) -> Data:
        run = perceptron_scenes.by_update(data, seed)
        step.max = play.max = len(run["frames"]) - 1
        return run

    controls = {"step": step, "play": play, "data": data, **seed_controls(2)}
    return Explorer("perceptron", controls, compute, live=["step"], refit=["data", "seed"])


def lift() -> Explorer:
    """Move every point from X space to Z space with the slider `t`."""
    return Explorer("lift", {"t": slider("X → Z", 0, 0, 1, 0.02)}, feature_map.lift, live=["t"])


def paraboloid() -> Explorer:
    """Cut a paraboloid of points with a plane at `height`. Drag it, or use `turn` and `tilt`."""
    controls = {
        "height": slider(tr("height", "高度"), 0.6, 0, 2, 0.05),
        "turn": slider(tr("turn", "旋转"), -120, -180, 180),
        "tilt": slider(tr("tilt", "俯仰"), 15, 0, 90),
    }
    return Explorer("paraboloid", controls, feature_map.paraboloid, live=list(controls))


def weights(terms: int = 3) -> Explorer:
    """Set w̃ with the sliders `w0`, `w1`, … or the `preset` menu, and see both spaces.

    With 3 terms Φ is (1, x₁², x₂²), and with 6 it is Φ₂.
    """
    if terms not in COLUMNS:
        raise ValueError(
            tr(
                f"terms must be 3, for (1, x₁², x₂²), or 6, for Φ₂, not {terms!r}",
                f"terms 必须是 3（对应 (1, x₁², x₂²)）或 6（对应 Φ₂），不能是 {terms!r}",
            )
        )
    sliders = _weight_sliders(
        (THREE_TERM_PRESETS if terms == 3 else SIX_TERM_PRESETS)[0], COLUMNS[terms]
    )
    if terms == 3:
        menu = _preset_menu(sliders, THREE_TERM_PRESETS, lambda w: str(w).replace("-", "−"))
    else:
        menu = _preset_menu(
            sliders, SIX_TERM_PRESETS, lambda w: conics.words()[conics.classify_conic(w).kind]
        )
    controls = sliders | {"preset": menu}
    return Explorer(
        "weights", controls, partial(weights_scenes.both_spaces, terms), live=list(sliders)
    )


def match() -> Explorer:
    """Find six weights that reproduce a dashed curve, and its kind. `level` picks the curve."""
    sliders = _weight_sliders((0.2, 0, 0, -1, 0, -1), COLUMNS[6])
    controls = sliders | {"level": slider(tr("level", "关卡"), 1, 1, len(TARGETS))}
    return Explorer("match", controls, weights_scenes.match, live=list(sliders), refit=["level"])


def cost() -> Explorer:
    """See the number of terms, the memory and the VC bound for a degree `Q`, `d` and `N`."""
    controls = {
        "Q": slider("Q", 2, 0, costs.MAX_DEGREE),
        "d": slider("d", 2, 1, 100),
        "N": dropdown("N", {10**k: f"{10**k:,}" for k in range(2, 8)}, 10_000),
    }
    return Explorer("cost", controls, costs.by_degree, live=["Q"], refit=["d", "N"])


def shatter() -> Explorer:
    """Click points to flip their labels, and see whether degree `Q` can separate them.

    `N` and `places` choose the points. Bit n of `labelling` is 1 if point n is a ○.
    """
    kinds = {
        "scattered": tr("scattered", "散布"),
        "circle": tr("on a circle", "共圆"),
        "line": tr("on a line", "共线"),
    }
    N = slider("N", 6, 1, 8)
    places = dropdown(tr("points", "点的位置"), kinds, "scattered")
    labelling = slider(tr("labelling", "标法编号"), 13, 0, 63)
    N.observe(lambda _: setattr(labelling, "max", 2**N.value - 1), "value")

    def flip(x1: float, x2: float) -> None:
        distances = np.linalg.norm(shattering.positions(places.value, N.value) - [x1, x2], axis=1)
        if distances.min() < 0.2:
            labelling.value ^= 1 << int(distances.argmin())

    controls = {"Q": slider("Q", 2, 0, 3), "N": N, "places": places, "labelling": labelling}
    return Explorer("shatter", controls, shattering.of_labelling, refit=list(controls), click=flip)


def _sample_controls(Q: int, top: int, N: int, noise: float, data: str) -> Data:
    """Return the controls that `degree` and `variance` share. `top` is the highest Q."""
    return {
        "Q": slider("Q", Q, 0, top),
        "N": slider("N", N, 2, 200),
        "noise": slider(tr("noise", "噪声"), noise, 0, 0.5, 0.01),
        "data": data_menu(data),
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
    """See what `PolynomialClassifier(Q, algorithm)` fits, with its E_in and E_out, as `Q` moves.

    E_out is measured on 4,000 new points. The arguments are the controls' first values. The button
    `again` raises `seed`, which draws a new sample.

    With `carry`, each degree builds on the one before, as in `sweep`: pocket may start from the
    lower degree's weights, and a fit that is worse than the lower degree's is replaced by it.
    """
    controls = _sample_controls(Q, degrees.MAX_DEGREE, N, noise, data) | {
        "algorithm": algorithm_menu(algorithm)
    }
    compute = partial(degrees.by_degree, carry=carry)
    refit = ["N", "noise", "data", "algorithm", "seed"]
    return Explorer("degree", controls | seed_controls(), compute, live=["Q"], refit=refit)


def variance() -> Explorer:
    """Overlay the least-squares boundaries of 12 samples, with controls like those of `degree`."""
    controls = (
        _sample_controls(2, degrees.MAX_VARIANCE_DEGREE, 100, 0.1, "circle") | seed_controls()
    )
    refit = ["N", "noise", "data", "seed"]
    return Explorer("variance", controls, degrees.variance_by_degree, live=["Q"], refit=refit)


def bias_variance() -> Explorer:
    """Fit degree `Q` to many samples of `N` points, and see the bias², variance and noise.

    You can drag a point of the first sample. `click(x, y)` moves the point nearest x to the height
    y.
    """
    controls = {
        "Q": slider("Q", 1, 0, bias_variance_scenes.MAX_DEGREE),
        "N": slider("N", 20, 15, 100),
        "noise": slider(tr("noise σ", "噪声 σ"), 0.3, 0, 0.6, 0.05),
        **seed_controls(),
    }
    refit = ["N", "noise", "seed"]
    moved: dict[tuple, dict[int, float]] = {}  # a moved point belongs to its own sample

    def current_sample() -> tuple:
        return tuple(controls[name].value for name in refit)

    def move(x: float, y: float) -> None:
        places, _ = bias_variance_scenes.first_sample(*current_sample())
        moved.setdefault(current_sample(), {})[int(np.abs(places - x).argmin())] = y

    def compute(N: int, noise: float, seed: int) -> Data:
        return bias_variance_scenes.by_degree(N, noise, seed, moved.get((N, noise, seed), {}))

    def put_back() -> None:
        moved.clear()
        explorer._refresh()

    controls["back"] = button(tr("Put the points back", "把点放回原处"), put_back)
    explorer = Explorer("bias_variance", controls, compute, live=["Q"], refit=refit, click=move)
    return explorer


def penalty() -> Explorer:
    """See how the penalty λ = 10 ** `log_penalty` changes a fit of degree `Q` to 100 noisy points.

    `kind` is "ridge", which is `PolynomialClassifier(Q, penalty=λ)`, or "l1" on the same columns.
    """
    controls = {
        "log_penalty": slider(
            "log₁₀ λ", -4, penalties.MIN_EXPONENT, penalties.MAX_EXPONENT, penalties.STEP
        ),
        "Q": slider("Q", 12, 1, penalties.MAX_DEGREE),
        "kind": dropdown(
            tr("penalty", "惩罚项"), {"ridge": tr("ridge", "岭回归"), "l1": "L1"}, "ridge"
        ),
        "data": data_menu("circle"),
        **seed_controls(),
    }
    refit = ["Q", "kind", "data", "seed"]
    return Explorer("penalty", controls, penalties.by_penalty, live=["log_penalty"], refit=refit)


def basis() -> Explorer:
    """Fit `M` basis functions of one `family` to a noisy `target` on [−1, 1], by least squares."""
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
    controls = {
        "M": slider("M", 8, basis_functions.MIN_M, basis_functions.MAX_M),
        "family": dropdown(tr("family", "函数族"), kinds, "bumps"),
        "target": dropdown(tr("target", "目标函数"), targets, "peak"),
        **seed_controls(),
    }
    return Explorer(
        "basis", controls, basis_functions.by_size, live=["M"], refit=["family", "target", "seed"]
    )


def kernel() -> Explorer:
    """Fit kernel ridge to `N` noisy points, with the penalty λ = 10 ** `log_penalty`.

    If `kind` is "polynomial", `detail` is the degree. If it is "gaussian", `detail` is 1 / width.
    """
    kinds = {"polynomial": tr("polynomial", "多项式核"), "gaussian": tr("Gaussian", "高斯核")}
    meanings = {"polynomial": tr("degree Q", "次数 Q"), "gaussian": tr("1 / width", "1 / 宽度")}
    detail = slider(meanings["polynomial"], 3, 1, kernel_ridge.MAX_DETAIL)
    kind = dropdown(tr("kernel", "核函数"), kinds, "polynomial")
    kind.observe(lambda _: setattr(detail, "description", meanings[kind.value]), "value")
    controls = {
        "detail": detail,
        "kind": kind,
        "log_penalty": slider("log₁₀ λ", 0, -3, 3, 0.5),
        "N": slider("N", 100, 10, 200),
        "data": data_menu("moons"),
        **seed_controls(),
    }
    refit = ["kind", "log_penalty", "N", "data", "seed"]
    return Explorer("kernel", controls, kernel_ridge.by_detail, live=["detail"], refit=refit)
