"""Give 95% confidence intervals for an error measured on a test set, and compare two models."""

import numpy as np
from scipy import stats

Interval = tuple[float, float]


def of_error_rate(wrong: np.ndarray) -> Interval:
    """Return the Clopper–Pearson interval of lesson 06, given whether each row was wrong."""
    low, high = stats.binomtest(int(wrong.sum()), len(wrong)).proportion_ci()
    return float(low), float(high)


def _margin_of_error(values: np.ndarray) -> float:
    """Return half the width of Student's t interval for the mean of two or more values."""
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def of_root_mean(squares: np.ndarray) -> Interval:
    """Return an interval for the root mean squared error, given each row's squared error.

    Squared errors are skewed, so the margin is taken on the logarithm of their mean.
    """
    mean = squares.mean()
    if not mean:
        return 0.0, 0.0
    factor = np.exp(_margin_of_error(squares / mean))
    return float(np.sqrt(mean / factor)), float(np.sqrt(mean * factor))


def clear_winner(first: np.ndarray, second: np.ndarray) -> int:
    """Return 1 or 2 if that model's losses on the same rows are significantly lower, or else 0."""
    gains = second.astype(float) - first
    if first.dtype == bool:  # McNemar's exact test: it counts only the rows on which they differ
        differ = np.count_nonzero(gains)
        clear = differ > 0 and stats.binomtest(int(np.sum(gains > 0)), differ).pvalue < 0.05
    else:
        clear = abs(gains.mean()) > _margin_of_error(gains)
    if not clear:
        return 0
    return 1 if gains.mean() > 0 else 2
