"""Time `phi` and `sweep` against scikit-learn on one thread, and check that the results agree."""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from time import perf_counter, process_time

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import StratifiedKFold, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_limits

from course_utils import phi, sweep
from course_utils.maths import progress

# For each (N, d, Q): how many times as fast as scikit-learn the course must be.
PHI = {(100, 2, 4): 5, (100_000, 2, 10): 3, (20_000, 10, 4): 2.5}
SWEEP = {(200, 2, 8): 15, (20_000, 2, 12): 8, (5_000, 5, 5): 4}


def race(
    *runners: Callable[[], object], least: int = 3, clock: Callable[[], float] = process_time
) -> np.ndarray:
    """Return each runner's median CPU time. They take turns for at least `least` rounds and 2 s."""
    rounds, end = [], perf_counter() + 2
    while len(rounds) < least or perf_counter() < end:
        marks = [clock()]
        for run in runners:
            run()
            marks.append(clock())
        rounds.append(np.diff(marks))
    return np.median(rounds, axis=0)


def sample(N: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """Return N points in d dimensions, labelled by a sphere, with a tenth of the labels flipped."""
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (N, d))
    return X, np.where((np.sum(X**2, axis=1) < 0.3 * d) ^ (rng.random(N) < 0.1), 1, -1)


def error_rate(model: LinearRegression, X: np.ndarray, y: np.ndarray) -> float:
    return np.mean((model.predict(X) > 1e-12) != (y > 0))


def sklearn_sweep(X: np.ndarray, y: np.ndarray, Q: int) -> np.ndarray:
    _, errors = validation_curve(
        make_pipeline(PolynomialFeatures(), LinearRegression(fit_intercept=False)),
        X,
        y,
        param_name="polynomialfeatures__degree",
        param_range=range(Q + 1),
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
        scoring=error_rate,
    )
    return errors.mean(axis=1)


def check_speed() -> bool:
    met = True
    for (N, d, Q), target in PHI.items():
        X, _ = sample(N, d)
        peers = [partial(PolynomialFeatures(Q, order=order).fit_transform, X) for order in "CF"]
        np.testing.assert_allclose(phi(X, Q), peers[0](), rtol=1e-13)
        ours, c, f = race(partial(phi, X, Q), *peers)
        met &= c / ours >= target
        print(
            f"phi   {N, d, Q}: {ours * 1e3:.3f} ms, "
            f"{c / ours:.1f}x (target {target}x), {f / ours:.1f}x order='F'"
        )
    for (N, d, Q), target in SWEEP.items():
        X, y = sample(N, d)
        np.testing.assert_allclose(sweep(X, y, Q).e_val, sklearn_sweep(X, y, Q), atol=1e-12)
        ours, peer = race(partial(sweep, X, y, Q), partial(sklearn_sweep, X, y, Q))
        met &= peer / ours >= target
        print(f"sweep {N, d, Q}: {ours * 1e3:.1f} ms, {peer / ours:.1f}x (target {target}x)")
    return met


def _time_and_peak(fit: Callable, N: int, d: int, Q: int) -> tuple[float, float]:
    import resource  # not on Windows

    progress.DELAY = np.inf
    X, y = sample(N, d)
    with threadpool_limits(1):
        start = process_time()
        assert len(fit(X, y, Q).e_val) == Q + 1
        seconds = process_time() - start
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def time_and_peak(fit: Callable, N: int, d: int, Q: int) -> tuple[float, float]:
    """Run fit(X, y, Q) in a new process, and return its CPU time and the process's peak in MB.

    Call this before other work: on Linux a child's peak memory starts at its parent's.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_time_and_peak, fit, N, d, Q).result()


def check_memory() -> bool:
    for N in (100_000, 1_000_000):
        seconds, peak = time_and_peak(sweep, N, 2, 10)
        print(f"sweep over {N:,} rows: {seconds:.2f} s, process peak {peak:.0f} MB (target 500)")
    return peak < 500


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(0 if all([check_memory(), check_speed()]) else "a target was missed")
