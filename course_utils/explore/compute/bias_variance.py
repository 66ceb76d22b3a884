"""Many fits round their mean, and their error as bias², variance and noise."""

from functools import lru_cache

import numpy as np
from numpy.polynomial.legendre import legvander

from course_utils.explore.compute.regression_data import Readings, peak, sample
from course_utils.explore.compute.scenes import Data, cursor, frames, graphs, mark, path
from course_utils.settings import tr

TOP = 10
SAMPLES, SHOWN = 200, 25
PLANE: Data = {"xlim": [-1, 1], "ylim": [-2, 2.6], "xlabel": "x", "ylabel": "y"}
CURVE = np.linspace(-1, 1, 81)
NEW = np.linspace(-1, 1, 201)[1::2]  # the middles of 100 slices, on which errors are measured


def _orthonormal(x: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Polynomials that are orthonormal on x, by degree: their values on x, and at `at`."""
    U, R = np.linalg.qr(legvander(x, TOP))
    return U, legvander(at, TOP) @ np.linalg.inv(R)


def _fits(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> np.ndarray:
    """Least squares, a row for each degree: each adds one term to the one before."""
    U, B = _orthonormal(x, at)
    return np.cumsum(B * (y @ U), axis=1).T


def own_sample(N: int, noise: float, seed: int) -> Readings:
    """The first of the samples, whose points the reader may move."""
    return sample(peak, N, noise, np.random.default_rng(seed))


@lru_cache(maxsize=1)  # moving a point changes none of this
def _experiment(N: int, noise: float, seed: int) -> tuple[np.ndarray, Data]:
    """Every sample's curves, and for each degree the three parts and the error on new readings."""
    rng, at = np.random.default_rng(seed), np.r_[CURVE, NEW]
    fits = np.array([_fits(*sample(peak, N, noise, rng), at) for _ in range(SAMPLES)])
    curves, g = np.split(fits, [len(CURVE)], axis=2)
    y_new = peak(NEW) + noise * rng.normal(size=(SAMPLES, 1, len(NEW)))
    return curves, {
        "noise": np.full(TOP + 1, noise**2),
        "bias": np.mean((g.mean(axis=0) - peak(NEW)) ** 2, axis=1),
        "variance": g.var(axis=0).mean(axis=1),
        "e_out": np.mean((g - y_new) ** 2, axis=(0, 2)),
    }


def _stack(errors: Data) -> list[Data]:
    layers = [("noise", "σ²", "grey"), ("bias", "bias²", "orange"), ("variance", "var", "blue")]
    Q, floor, marks = np.arange(TOP + 1), np.zeros(TOP + 1), []
    for part, label, color in layers:
        roof = floor + errors[part]
        outline = np.r_[np.c_[Q, roof], np.c_[Q, floor][::-1]]
        marks.append(path(outline, fill=True, color=color, alpha=0.45, label=label))
        floor = roof
    return [*marks, path(np.c_[Q, errors["e_out"]], color="purple", dots="s", label="E_out")]


def _sum(errors: Data, Q: int) -> list[str]:
    noise, bias, variance, e_out = (values[Q] for values in errors.values())
    parts = f"{bias:.3f} + {variance:.3f} + {noise:.3f} = {bias + variance + noise:.3f}"
    return [
        tr(
            f"Q = {Q}: bias² + variance + noise = {parts}",
            f"Q = {Q}：偏差² + 方差 + 噪声 = {parts}",
        ),
        tr(
            f"Measured on new readings, over {SAMPLES} samples: E_out = {e_out:.3f}",
            f"用新的读数测量，{SAMPLES} 组样本平均：E_out = {e_out:.3f}",
        ),
    ]


def _reaction(shift: np.ndarray, swing: np.ndarray) -> str:
    if not shift.any():
        return tr(
            "Drag a point up or down: the green fit follows.",
            "上下拖动一个点，绿色的拟合曲线会跟着动。",
        )
    points, fit = np.abs(shift).max(), np.abs(swing).max()
    return tr(
        f"Your points moved by up to {points:.2f}, and the green fit by up to {fit:.2f}.",
        f"你的点最多移动了 {points:.2f}，绿色的拟合曲线最多移动了 {fit:.2f}。",
    )


def by_degree(N: int, noise: float, seed: int, heights: dict[int, float]) -> Data:
    """`heights` has the new y of each point that the reader has moved."""
    curves, errors = _experiment(N, noise, seed)
    x, drawn = own_sample(N, noise, seed)
    y = np.array([heights.get(n, drawn[n]) for n in range(N)])
    own, xy = _fits(x, y, CURVE), np.c_[x, y].round(4).tolist()
    highest = 1.25 * errors["e_out"][0]  # a wild fit leaves the chart, and does not flatten it
    chart = {"xlim": [0, TOP], "ylim": [0, 1.2 * highest], "xlabel": "Q", "ylabel": "E"}
    scenes = []
    for Q in range(TOP + 1):
        marks = [
            graphs(curves[:SHOWN, Q], PLANE, color="blue", alpha=0.25, width=1),
            graphs([peak(CURVE)], PLANE, dash=True, label="f"),
            graphs([curves[:, Q].mean(axis=0)], PLANE, color="orange", width=3, label="ḡ"),
            path(np.c_[CURVE, own[Q]], color="green", width=2.4, label="g", follows=True),
            mark("rings", xy, size=3.5, width=1.6, color="green", follows=True),
        ]
        handles = {"clicks": True, "drags": {"xy": xy, "terms": Q + 1}}
        plane = PLANE | handles | {"title": "g₁ … g₂₅", "marks": marks}
        title = f"E_out = {errors['e_out'][Q]:.3f}"
        parts = chart | {"title": title, "marks": ["stack", cursor(Q, highest)]}
        text = [*_sum(errors, Q), _reaction(y - drawn, own[Q] - curves[0, Q])]
        scenes.append({"panels": [plane, parts], "text": text})
    U, B = _orthonormal(x, CURVE)
    basis = {"at_points": U.round(6).tolist(), "at_curve": B.round(6).tolist()}
    return frames(scenes, "Q", stack=_stack(errors)) | {"basis": basis}
