"""Kernel ridge: the boundary, each point's pull, and the size of K beside that of Z."""

from collections.abc import Iterator
from math import log10

import numpy as np

from course_utils import datasets
from course_utils.explore.compute.scenes import (
    SQUARE,
    Data,
    frames,
    grid_points,
    mark,
    path,
    points,
    positive,
    power_ticks,
    x_space,
)
from course_utils.maths.transforms import n_terms
from course_utils.models.polynomial import error
from course_utils.settings import tr

TOP, NOISE, TEST_POINTS, GRID = 15, 0.1, 4000, 90
MANY = 100  # features, as in the case that lesson 04 refused


def polynomial(A: np.ndarray, B: np.ndarray) -> Iterator[np.ndarray]:
    """(1 + xᵀx′)^k for k = 1, 2, …"""
    K = base = 1 + A @ B.T
    for _ in range(TOP):
        yield K
        K = K * base


def gaussian(A: np.ndarray, B: np.ndarray) -> Iterator[np.ndarray]:
    """exp(−‖x − x′‖² / 2ℓ²) for the widths ℓ = 1, 1/2, …"""
    squares = (A[:, :1] - B[:, 0]) ** 2 + (A[:, 1:] - B[:, 1]) ** 2
    for k in range(1, TOP + 1):
        yield np.exp(squares * (-(k**2) / 2))


KERNELS = {"polynomial": polynomial, "gaussian": gaussian}


def _pulls(X: np.ndarray, beta: np.ndarray) -> list[Data]:
    """A disc's area is its |β|, as a share of the largest."""
    sizes = np.round(12 * np.sqrt(np.abs(beta) / np.abs(beta).max()), 1)
    return [
        mark("discs", X[side].round(4), sizes=sizes[side].tolist(), color=color, alpha=0.4)
        for side, color in [(beta > 0, "blue"), (beta <= 0, "orange")]
    ]


def _sizes(kind: str, N: int) -> list[Data]:
    K = path([[k, 2 * log10(N)] for k in (1, TOP)], color="green", width=3, label="K")
    if kind == "gaussian":
        return [K, mark("text", [[TOP / 2 + 0.5, 15]], text="Z: N × ∞", color="purple")]

    def Z(d: int, **style: bool) -> Data:
        xy = [[Q, log10(N * n_terms(d, Q))] for Q in range(1, TOP + 1)]
        return path(xy, color="purple", label=f"Z, d = {d}", **style)

    return [K, Z(2), Z(MANY, dash=True)]


def _chart(kind: str, k: int) -> Data:
    here = path([[k, 0], [k, 21]], color="grey", width=5, alpha=0.35)
    name = "Q" if kind == "polynomial" else "1/ℓ"
    limits = {"xlim": [0.5, TOP + 0.5], "ylim": [0, 25], "yticks": power_ticks(range(0, 21, 5))}
    labels = {
        "xlabel": name,
        "ylabel": tr("numbers to store", "要存储的数"),
        "title": f"{name} = {k}",
    }
    return limits | labels | {"marks": [here, "sizes"]}


def _cost(kind: str, k: int, N: int) -> str:
    if kind == "gaussian":
        return tr(
            f"Width ℓ = {1 / k:.2f}. K has {N * N:,} numbers. Z would have columns without end.",
            f"宽度 ℓ = {1 / k:.2f}。K 有 {N * N:,} 个数；Z 则会有无穷多列。",
        )
    here, there = N * n_terms(2, k), float(N * n_terms(MANY, k))
    return tr(
        f"K has {N * N:,} numbers. Z would have {here:,}, or {there:.2g} with {MANY} features.",
        f"K 有 {N * N:,} 个数；Z 会有 {here:,} 个，若有 {MANY} 个特征则是 {there:.2g} 个。",
    )


def by_detail(kind: str, log_penalty: float, N: int, data: str, seed: int) -> Data:
    X, y = getattr(datasets, data)(N, noise=NOISE, rng=seed)
    X_test, y_test = getattr(datasets, data)(TEST_POINTS, noise=NOISE, rng=1000)
    scenes = []
    for k, rows in enumerate(KERNELS[kind](np.r_[X, X_test, grid_points(SQUARE, GRID)], X), 1):
        beta = np.linalg.solve(rows[:N] + 10.0**log_penalty * np.eye(N), y)
        s, s_test, s_grid = np.split(rows @ beta, [N, N + TEST_POINTS])
        marks = [positive(s_grid, fill=True), *_pulls(X, beta), "points"]
        errors = f"E_in = {error(s, y):.3f}, E_out = {error(s_test, y_test):.3f}"
        largest = f"{np.abs(beta).max():.3g}"
        text = [
            f"λ = {10**log_penalty:.4g}: {errors}",
            tr(
                f"A disc's area is its point's pull |β|, relative to the largest, {largest}.",
                f"圆斑的面积表示该点的拉力 |β| 与最大拉力之比；最大拉力是 {largest}。",
            ),
            _cost(kind, k, N),
        ]
        scenes.append({"panels": [x_space() | {"marks": marks}, _chart(kind, k)], "text": text})
    return frames(scenes, "detail", points=[points(X, y)], sizes=_sizes(kind, N))
