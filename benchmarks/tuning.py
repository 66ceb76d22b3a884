"""Time a logistic `sweep` and a least-squares `tune` against scikit-learn, on one thread."""

import sys
import warnings
from functools import partial

import numpy as np
from library import race, sample, time_and_peak
from sklearn.linear_model import LogisticRegression, RidgeClassifierCV
from sklearn.model_selection import StratifiedKFold, cross_val_score, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_limits

from course_utils import PolynomialClassifier, sweep, tune
from course_utils.maths import progress

# For each (N, d, Q): how many times as fast as scikit-learn `sweep` and `tune` must be.
TARGETS = {(200, 2, 8): (8, 2), (20_000, 2, 8): (4, 2), (5_000, 5, 4): (3, 2)}
FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
PENALTY, PENALTIES = 0.005, np.logspace(-4, 3, 15)
OURS = {
    "sweep": partial(sweep, algorithm="logistic", penalty=PENALTY, cv=FOLDS),
    "tune": partial(tune, algorithm="least_squares", penalties=PENALTIES, cv=FOLDS),
}


def sklearn_sweep(X: np.ndarray, y: np.ndarray, Q: int, solver: str) -> None:
    model = make_pipeline(PolynomialFeatures(), LogisticRegression(C=0.5 / PENALTY, solver=solver))
    degrees = {"param_name": "polynomialfeatures__degree", "param_range": range(Q + 1)}
    with warnings.catch_warnings(action="ignore"):  # lbfgs may stop early, to its advantage
        validation_curve(model, X, y, cv=FOLDS, **degrees)


def sklearn_tune(X: np.ndarray, y: np.ndarray, Q: int) -> None:
    """Tune by leave-one-out, which is RidgeClassifierCV's fast way. With folds it is far slower."""
    for q in range(Q + 1):
        RidgeClassifierCV(PENALTIES).fit(PolynomialFeatures(q).fit_transform(X), y)


def refits(X: np.ndarray, y: np.ndarray, Q: int, algorithm: str, penalty: float) -> list[float]:
    """Return each degree's validation error, from one plain fit for each fold."""
    models = [PolynomialClassifier(q, algorithm, penalty=penalty) for q in range(Q + 1)]
    return [1 - cross_val_score(model, X, y, cv=FOLDS).mean() for model in models]


def check_results(X: np.ndarray, y: np.ndarray, Q: int) -> None:
    same = partial(np.testing.assert_allclose, atol=1e-12)
    same(OURS["sweep"](X, y, Q).e_val, refits(X, y, Q, "logistic", PENALTY))
    e_val = OURS["tune"](X, y, Q).e_val
    for i in (0, 7, 14):
        same(e_val[:, i], refits(X, y, Q, "least_squares", PENALTIES[i]))


def check_speed() -> bool:
    met = True
    for (N, d, Q), targets in TARGETS.items():
        X, y = sample(N, d)
        check_results(X, y, Q)
        solvers = [partial(sklearn_sweep, solver=name) for name in ("lbfgs", "newton-cholesky")]
        for name, peers, target in zip(OURS, [solvers, [sklearn_tune]], targets, strict=True):
            ours, *theirs = race(*(partial(run, X, y, Q) for run in [OURS[name], *peers]))
            ratio = min(theirs) / ours
            met &= ratio >= target
            print(f"{name:5} {N, d, Q}: {ours * 1e3:.1f} ms, {ratio:.1f}x (target {target}x)")
    return met


def report_memory() -> None:
    """Print the time and the peak memory with ten times the rows."""
    for name, fit in OURS.items():
        for N, d, Q in TARGETS:
            seconds, peak = time_and_peak(fit, 10 * N, d, Q)
            print(f"{name:5} {10 * N, d, Q}: {seconds:.2f} s, process peak {peak:.0f} MB")


if __name__ == "__main__":
    progress.DELAY = np.inf
    with threadpool_limits(1):
        report_memory()
        sys.exit(0 if check_speed() else "a target was missed")
