"""Scenes for each penalty λ: the boundary, the weights, and the place on the Q × λ map."""

from functools import lru_cache
from typing import NamedTuple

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
from course_utils.models.bases import Legendre
from course_utils.models.polynomial import TIE, error
from course_utils.models.regularisation_paths import lasso_path, ridge_path
from course_utils.settings import tr

TOP, N, NOISE, TEST_POINTS = 15, 100, 0.1, 4000
LOW, HIGH, STEP = -4, 3, 0.25
EXPONENTS = np.arange(LOW, HIGH + STEP, STEP)
PATHS = {"ridge": ridge_path, "l1": lasso_path}
SMALLEST = -4  # a bar stands on this power of ten


class Study(NamedTuple):
    """One sample, fitted at every degree from 1 (the first index) and every penalty."""

    X: np.ndarray
    y: np.ndarray
    weights: list[np.ndarray]
    e_out: np.ndarray


@lru_cache(maxsize=4)  # so that a change of Q has only the boundaries to draw
def _study(kind: str, data: str, seed: int) -> Study:
    X, y = getattr(datasets, data)(N, noise=NOISE, rng=seed)
    X_test, y_test = getattr(datasets, data)(TEST_POINTS, noise=NOISE, rng=1000)
    basis = Legendre(X, TOP)
    Z, Z_test = basis(X), basis(X_test)
    weights = [PATHS[kind](Z[:, :n], y, 10.0**EXPONENTS) for n in basis.sizes[1:]]
    e_out = [[error(s, y_test) for s in W @ Z_test[:, : W.shape[1]].T] for W in weights]
    return Study(X, y, weights, np.array(e_out))


def _bars(w: np.ndarray) -> Data:
    """|w| by term, on a logarithmic scale. A weight of 0 has no bar."""
    heights = np.log10(np.maximum(np.abs(w[1:]), 10.0**SMALLEST))
    outline = [
        [term + side, y]
        for term, top in enumerate(heights, 1)
        for side, y in [(-0.4, SMALLEST), (-0.4, top), (0.4, top), (0.4, SMALLEST)]
    ]
    return {
        "xlim": [0, len(w)],
        "ylim": [SMALLEST, 2],
        "yticks": power_ticks(range(SMALLEST, 3)),
        "xlabel": tr("term, by degree", "第几项（按次数）"),
        "ylabel": "|w|",
        "title": f"‖w‖ = {np.linalg.norm(w[1:]):.3g}",
        "marks": [path(outline, fill=True, color="blue")],
    }


def _map(e_out: np.ndarray) -> list[Data]:
    """Full colour at the lowest error and blank at a coin's, with a star on the best cell."""
    shades = np.clip((0.5 - e_out) / (0.5 - e_out.min()), 0, 1) ** 2
    row, column = np.unravel_index(e_out.argmin(), e_out.shape)
    cells = {"type": "cells", "shades": (0.85 * shades).round(2).tolist(), "color": "purple"}
    return [cells, mark("text", [[EXPONENTS[column], row + 1]], text="★")]


def _place(exponent: float, Q: int, e_out: float) -> Data:
    here = mark("rings", [[exponent, Q]], size=9, width=2.5)
    limits = {"xlim": [LOW - STEP / 2, HIGH + STEP / 2], "ylim": [0.5, TOP + 0.5]}
    labels = {"xlabel": "log₁₀ λ", "ylabel": "Q", "title": f"E_out = {e_out:.3f}"}
    return limits | labels | {"marks": ["map", here]}


def _best(e_out: np.ndarray) -> str:
    row, column = np.unravel_index(e_out.argmin(), e_out.shape)
    best = f"Q = {row + 1}, λ = {10 ** EXPONENTS[column]:.3g}, E_out = {e_out.min():.3f}"
    return tr(
        f"On the map, more purple is better, and blank is a coin or worse. ★: {best}",
        f"热力图上紫色越浓越好，空白表示不比抛硬币强。★：{best}",
    )


def by_penalty(Q: int, kind: str, data: str, seed: int) -> Data:
    X, y, weights, e_out = _study(kind, data, seed)
    basis = Legendre(X, Q)
    Z, Z_grid = basis(X), basis(grid_points(SQUARE))
    scenes = []
    for exponent, w, e in zip(EXPONENTS, weights[Q - 1], e_out[Q - 1], strict=True):
        wrong = mark("rings", X[(Z @ w > TIE) != (y > 0)].round(4))
        plane = x_space() | {"marks": [positive(Z_grid @ w, fill=True), wrong, "points"]}
        setting, used = f"Q = {Q}, λ = {10**exponent:.4g}", np.count_nonzero(w[1:])
        text = [
            tr(
                f"{setting}: {used} of the {len(w) - 1} penalised weights are not 0",
                f"{setting}：{len(w) - 1} 个受罚的权重中，有 {used} 个不为 0",
            ),
            f"E_in = {error(Z @ w, y):.3f}, E_out = {e:.3f}",
            _best(e_out),
        ]
        scenes.append({"panels": [plane, _bars(w), _place(exponent, Q, e)], "text": text})
    return frames(scenes, "log_penalty", points=[points(X, y)], map=_map(e_out))
