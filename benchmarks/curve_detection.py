"""Measure how often `tune` and `sweep` choose a curve, on data with and without one.

    python benchmarks/curve_detection.py [DRAWS]

A false curve is a degree of 2 or more where the truth is a line. A clear curve is a draw of a
parabola on which the classical test of degree 2 against degree 1 gives p < 0.001: the F-test for a
quantity, and the likelihood-ratio test for classes. The parabola is made weak, so that many draws
only just pass that test.
"""

import sys
from itertools import product

import numpy as np
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_limits

from course_utils import sweep, tune

MOST_FALSE, LEAST_FOUND = 0.05, 0.90
ROWS, FEATURES, NOISES, MAX_DEGREE = (60, 200, 1000), (1, 2), (0.3, 1, 3), 5
STRENGTH = 4.5  # the curved term's expected t statistic; a test of it alone passes from 3.3
# For each method: whether y holds classes, and the degree that it chooses.
METHODS = {
    "tune, quantity": (False, lambda X, y: tune(X, y, MAX_DEGREE).degree),
    "tune, classes": (True, lambda X, y: tune(X, y, MAX_DEGREE).degree),
    "degree alone, quantity": (False, lambda X, y: tune(X, y, MAX_DEGREE, penalties=0).degree),
    "degree alone, classes": (True, lambda X, y: tune(X, y, MAX_DEGREE, penalties=0).degree),
    "sweep, least squares": (True, lambda X, y: sweep(X, y, MAX_DEGREE).recommended),
}


def draw(
    rng: np.random.Generator, N: int, d: int, noise: float, classes: bool, curved: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return N rows on which y, or its log-odds, is a line or a parabola in the first feature."""
    X = rng.uniform(-1, 1, (N, d))
    line, bend = X.sum(axis=1) / noise, X[:, 0] ** 2 - 1 / 3
    information = expit(line) * expit(-line) if classes else 1
    score = line + curved * STRENGTH * bend / np.sqrt(np.sum(information * bend**2))
    return X, rng.random(N) < expit(score) if classes else score + rng.normal(size=N)


def p_value(X: np.ndarray, y: np.ndarray, classes: bool) -> float:
    """Return the p-value of the classical test of degree 2 against degree 1."""
    line, parabola = (PolynomialFeatures(Q, include_bias=False).fit_transform(X) for Q in (1, 2))
    extra, left = parabola.shape[1] - line.shape[1], len(y) - parabola.shape[1] - 1
    if classes:
        model = LogisticRegression(C=1e8, max_iter=1000)
        a, b = (log_loss(y, model.fit(Z, y).predict_proba(Z)) for Z in (line, parabola))
        return stats.chi2.sf(2 * len(y) * (a - b), extra)
    a, b = (1 - LinearRegression().fit(Z, y).score(Z, y) for Z in (line, parabola))
    return stats.f.sf((a - b) / extra / (b / left), extra, left)


def rates(method: str, N: int, d: int, noise: float, draws: int) -> np.ndarray:
    """Return the shares of false curves, and of clear curves found, each over so many draws."""
    classes, choose = METHODS[method]
    rng = np.random.default_rng([N, d, round(10 * noise)])
    false = [choose(*draw(rng, N, d, noise, classes, False)) >= 2 for _ in range(draws)]
    found: list[bool] = []
    while len(found) < draws:
        X, y = draw(rng, N, d, noise, classes, True)
        if p_value(X, y, classes) < 0.001:
            found.append(choose(X, y) >= 2)
    return np.mean([false, found], axis=1)


def main(draws: str = "50") -> bool:
    met = True
    for method in METHODS:
        table = [rates(method, *case, int(draws)) for case in product(ROWS, FEATURES, NOISES)]
        cells = np.reshape(table, (len(ROWS), len(FEATURES), len(NOISES), 2))
        false, found = cells.mean(axis=(0, 1, 2))
        met &= false <= MOST_FALSE and found >= LEAST_FOUND
        print(f"{method}: {false:.1%} false curves, {found:.1%} of clear curves found")
        for axis, (name, values) in enumerate({"N": ROWS, "d": FEATURES, "noise": NOISES}.items()):
            means = np.moveaxis(cells, axis, 0).mean(axis=(1, 2))
            parts = (f"{v}: {a:.1%}, {b:.1%}" for v, (a, b) in zip(values, means, strict=True))
            print(f"  {name:5}", "; ".join(parts), flush=True)
    return met


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(0 if main(*sys.argv[1:]) else "a target was missed")
