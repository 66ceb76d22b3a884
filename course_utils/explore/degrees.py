"""Explorers with a slider for the degree Q."""

from itertools import islice

import numpy as np

from course_utils import datasets
from course_utils.explore import controls
from course_utils.explore.controls import slider
from course_utils.explore.explorer import Explorer, frames
from course_utils.explore.marks import SQUARE, Data, mark, path, points, region
from course_utils.maths.polynomial import TIE, Learner, Polynomial, error
from course_utils.maths.selection import chain
from course_utils.maths.transforms import n_terms
from course_utils.settings import tr

TEST_POINTS = 4000
DRAWS = 12


def curves(**errors: np.ndarray) -> list[Data]:
    looks = [{"color": "green", "dots": "o"}, {"color": "purple", "dots": "s"}]
    return [
        path(list(enumerate(values)), label=name, **look)
        for (name, values), look in zip(errors.items(), looks, strict=False)
    ]


def chart(Q: int, top: int, highest: float) -> Data:
    marks = [path([[Q, -1], [Q, 1]], color="grey", width=5, alpha=0.35), "curves"]
    limits = {"xlim": [-0.5, top + 0.5], "ylim": [-0.015, 1.25 * max(highest, 0.08)]}
    return limits | {"xlabel": "Q", "ylabel": "E", "title": f"Q = {Q}", "marks": marks}


def classified(g: Polynomial, X: np.ndarray, y: np.ndarray, panel: Data) -> Data:
    wrong = mark("rings", X[(g(X) > TIE) != (y > 0)])
    return panel | {"marks": [region(g, panel, fill=True), "points", wrong]}


def terms(Q: int, N: int) -> str:
    n = n_terms(2, Q)
    return tr(f"Q = {Q}: {n} terms for {N} points", f"Q = {Q}：{n} 项，{N} 个点")


def _settings(Q: int, top: int, N: int, noise: float, data: str) -> Data:
    return {
        "Q": slider("Q", Q, 0, top),
        "N": slider("N", N, 2, 200),
        "noise": slider(tr("noise", "噪声"), noise, 0, 0.5, 0.01),
        "data": controls.data_set(data),
    }


def _degrees(N: int, noise: float, data: str, algorithm: str, seed: int) -> Data:
    generate, top = getattr(datasets, data), 20
    X, y = generate(N, noise=noise, rng=seed)
    X_test, y_test = generate(TEST_POINTS, noise=noise, rng=1000)
    fits, _, e_in = zip(*islice(chain(Learner(algorithm), X, y), top + 1), strict=True)
    e_out = np.array([error(g(X_test), y_test) for g in fits])
    plane, highest = {**SQUARE, "title": tr("X space", "X 空间")}, max(*e_in, *e_out)
    scenes = [
        {
            "panels": [classified(g, X, y, plane), chart(Q, top, highest)],
            "text": [terms(Q, N), f"E_in = {e_in[Q]:.3f}, E_out = {e_out[Q]:.3f}"],
        }
        for Q, g in enumerate(fits)
    ]
    lines = curves(E_in=np.array(e_in), E_out=e_out)
    return frames(scenes, "Q", points=[points(X, y)], curves=lines)


def degree(
    Q: int = 2,
    *,
    N: int = 100,
    noise: float = 0.1,
    data: str = "circle",
    algorithm: str = "least_squares",
) -> Explorer:
    """A slider for `Q`, with the boundary beside E_in and E_out (on 4,000 fresh points).

    The arguments are the controls' first values. `again` moves `seed` on to a new sample.
    """
    made = _settings(Q, 20, N, noise, data) | {"algorithm": controls.algorithm(algorithm)}
    refit = ["N", "noise", "data", "algorithm", "seed"]
    return Explorer("degree", made | controls.draws(), _degrees, live=["Q"], refit=refit)


def _variances(N: int, noise: float, data: str, seed: int) -> Data:
    generate, top, rng = getattr(datasets, data), 10, np.random.default_rng(seed)
    samples = [generate(N, noise=noise, rng=rng) for _ in range(DRAWS)]
    X_test, y_test = generate(TEST_POINTS, noise=noise, rng=1000)
    planes, rows = [], []
    for Q in range(top + 1):
        fits = [Learner().fit(X, y, Q) for X, y in samples]
        marks = [region(g, SQUARE, 70, alpha=0.45, width=1.1) for g in fits]
        planes.append({**SQUARE, "title": "g₁ … g₁₂", "marks": marks})
        plus = np.array([g(X_test) > TIE for g in fits])
        share = plus.mean(axis=0)
        apart = np.mean(2 * share * (1 - share)) * DRAWS / (DRAWS - 1)
        e_in = np.mean([error(g(X), y) for g, (X, y) in zip(fits, samples, strict=True)])
        rows.append((e_in, np.mean(plus != (y_test > 0)), apart))
    scenes = []
    for Q, (plane, (e_in, e_out, apart)) in enumerate(zip(planes, rows, strict=True)):
        summary = tr(
            f"Mean E_in = {e_in:.3f}, E_out = {e_out:.3f}. "
            f"Two draws disagree on {apart:.0%} of points.",
            f"平均 E_in = {e_in:.3f}，E_out = {e_out:.3f}。"
            f"两次抽样的预测在 {apart:.0%} 的点上不同。",
        )
        panels = [plane, chart(Q, top, np.max(rows))]
        scenes.append({"panels": panels, "text": [terms(Q, N), summary]})
    means = np.transpose(rows)
    return frames(scenes, "Q", curves=curves(E_in=means[0], E_out=means[1]))


def variance() -> Explorer:
    """The least-squares boundaries of 12 samples, overlaid. The controls are those of `degree`."""
    made = _settings(2, 10, 100, 0.1, "circle") | controls.draws()
    return Explorer("variance", made, _variances, live=["Q"], refit=["N", "noise", "data", "seed"])
