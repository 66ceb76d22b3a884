"""A logistic `sweep` and a least-squares `tune` beside scikit-learn, on one thread."""

import subprocess
import sys
import warnings
from functools import partial

import numpy as np
from library import race, sample
from sklearn.linear_model import LogisticRegression, RidgeClassifierCV
from sklearn.model_selection import StratifiedKFold, cross_val_score, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_limits

from course_utils import PolynomialClassifier, sweep, tune
from course_utils.maths import progress

TARGETS = {(200, 2, 8): (8, 2), (20_000, 2, 8): (4, 2), (5_000, 5, 4): (3, 2)}
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
PENALTY, PENALTIES = 0.005, np.logspace(-4, 3, 15)
OURS = {
    "sweep": partial(sweep, algorithm="logistic", penalty=PENALTY, cv=FOLDS),
    "tune": partial(tune, algorithm="least_squares", penalties=PENALTIES, cv=FOLDS),
}
LARGE = """
import resource, time, tuning
tuning.progress.DELAY = float("inf")
X, y = tuning.sample({N}, {d})
start = time.perf_counter()
assert len(tuning.OURS["{name}"](X, y, {Q}).e_val) == {Q} + 1
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)
"""


def usual_sweep(X: np.ndarray, y: np.ndarray, Q: int, solver: str) -> None:
    model = make_pipeline(PolynomialFeatures(), LogisticRegression(C=0.5 / PENALTY, solver=solver))
    degrees = {"param_name": "polynomialfeatures__degree", "param_range": range(Q + 1)}
    with warnings.catch_warnings(action="ignore"):  # lbfgs may stop early, to its advantage
        validation_curve(model, X, y, cv=FOLDS, **degrees)


def usual_tune(X: np.ndarray, y: np.ndarray, Q: int) -> None:
    """Leave-one-out, which is RidgeClassifierCV's fast way. Given folds, it is far slower."""
    for q in range(Q + 1):
        RidgeClassifierCV(PENALTIES).fit(PolynomialFeatures(q).fit_transform(X), y)


def refits(X: np.ndarray, y: np.ndarray, Q: int, algorithm: str, penalty: float) -> list[float]:
    models = [PolynomialClassifier(q, algorithm, penalty=penalty) for q in range(Q + 1)]
    return [1 - cross_val_score(model, X, y, cv=FOLDS).mean() for model in models]


def check(X: np.ndarray, y: np.ndarray, Q: int) -> None:
    same = partial(np.testing.assert_allclose, atol=1e-12)
    same(OURS["sweep"](X, y, Q).e_val, refits(X, y, Q, "logistic", PENALTY))
    e_val = OURS["tune"](X, y, Q).e_val
    for i in (0, 7, 14):
        same(e_val[:, i], refits(X, y, Q, "least_squares", PENALTIES[i]))


def main() -> bool:
    met = True
    for (N, d, Q), targets in TARGETS.items():
        X, y = sample(N, d)
        check(X, y, Q)
        solvers = [partial(usual_sweep, solver=name) for name in ("lbfgs", "newton-cholesky")]
        for name, peers, target in zip(OURS, [solvers, [usual_tune]], targets, strict=True):
            ours, *theirs = race(*(partial(run, X, y, Q) for run in [OURS[name], *peers]))
            ratio = min(theirs) / ours
            met &= ratio >= target
            print(f"{name:5} {N, d, Q}: {ours * 1e3:.1f} ms, {ratio:.1f}x (target {target}x)")
    return met


def large() -> None:
    """Ten times the rows. Run first: on Linux a child's peak memory starts at its parent's."""
    for name in OURS:
        for N, d, Q in TARGETS:
            code = LARGE.format(name=name, N=10 * N, d=d, Q=Q)
            output = subprocess.check_output([sys.executable, "-c", code], cwd=sys.path[0])
            seconds, peak = map(float, output.split())
            print(f"{name:5} {10 * N, d, Q}: {seconds:.2f} s, process peak {peak:.0f} MB")


if __name__ == "__main__":
    progress.DELAY = np.inf
    with threadpool_limits(1):
        large()
        sys.exit(0 if main() else "a target was missed")
