"""How far a figure measured on a test set may be from the truth: 95% confidence intervals."""

import numpy as np
from scipy import stats

Interval = tuple[float, float]


def of_error_rate(wrong: np.ndarray) -> Interval:
    """Clopper and Pearson's, as in lesson 06."""
    low, high = stats.binomtest(int(wrong.sum()), len(wrong)).proportion_ci()
    return float(low), float(high)


def _margin(values: np.ndarray) -> float:
    """Student's, for the mean of two or more values."""
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))


def of_root_mean(squares: np.ndarray) -> Interval:
    """Squared errors are skewed, so the margin is taken on the logarithm of their mean."""
    mean = squares.mean()
    if not mean:
        return 0.0, 0.0
    factor = np.exp(_margin(squares / mean))
    return float(np.sqrt(mean / factor)), float(np.sqrt(mean * factor))


def clear_winner(first: np.ndarray, second: np.ndarray) -> int:
    """From two models' losses on the same rows: 1 or 2 if that one wins beyond luck, or else 0."""
    gains = second.astype(float) - first
    if first.dtype == bool:  # McNemar's exact test: only rows on which they differ tell
        differ = np.count_nonzero(gains)
        clear = differ > 0 and stats.binomtest(int(np.sum(gains > 0)), differ).pvalue < 0.05
    else:
        clear = abs(gains.mean()) > _margin(gains)
    if not clear:
        return 0
    return 1 if gains.mean() > 0 else 2
