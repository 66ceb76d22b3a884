"""Choose among validated models, by the one-standard-error rule on paired differences.

Some rows are hard for every model, so most of the noise in a validation error is shared by all the
candidates. Subtracting two candidates' losses row by row removes that part. The standard error of
the difference can therefore show a gain that the standard error of either mean would hide.
"""

from dataclasses import dataclass

import numpy as np

from course_utils.settings import tr

ERROR_RATE, LOG_LOSS, SQUARED_ERROR = "error rate", "log loss", "squared error"


def log_loss(log_p: np.ndarray, N: int) -> np.ndarray:
    """Return −ln p, given the logarithm of the probability p that each row's true class was given.

    p is first clipped to [1/N, 1 − 1/N], since N rows cannot justify more certainty. On separable
    classes the weights grow without bound, and one confident mistake would outweigh all other rows.
    """
    return -np.clip(log_p, -np.log(N), np.log1p(-1 / N))


def mean_and_se(values: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Return the mean of the values, and its standard error. `groups` numbers their groups from 0.

    Only different groups count as independent, which makes this the cluster-robust standard error.
    With one value in each group, it is the usual standard deviation over √N.
    """
    mean, n = values.mean(), np.count_nonzero(np.bincount(groups))
    totals = np.bincount(groups, values - mean)
    return float(mean), float(np.sqrt(totals @ totals * n / max(n - 1, 1)) / len(values))


@dataclass(frozen=True, eq=False)
class Comparison:
    """How each degree compares with the best one. The arrays are indexed by Q from 0.

    `criterion` is "error rate", "log loss" or "squared error", and `loss[Q]` is its mean over the
    validated rows. `difference[Q]` is `loss[Q] − loss[best]`, and `se[Q]` is the standard error of
    that difference. So the evidence for a curve over the line is `difference[1] ± se[1]`.
    """

    criterion: str
    loss: np.ndarray
    difference: np.ndarray
    se: np.ndarray

    @property
    def best(self) -> int:
        """The degree with the lowest loss."""
        return int(self.loss.argmin())

    @property
    def chosen(self) -> int:
        """The lowest degree whose difference from the best is at most one standard error."""
        rounding = 1e-9 * self.se + 1e-20 * self.loss[0]
        return int(np.argmax(self.difference <= self.se + rounding))

    def column(self) -> list[str]:
        """Return the differences as a column of a printed table, with its heading first."""
        chinese = {ERROR_RATE: "错误率", LOG_LOSS: "对数损失", SQUARED_ERROR: "平方误差"}
        heading = tr(f"{self.criterion} above the best", f"{chinese[self.criterion]}比最好者高出")
        form = ">7.3g" if self.criterion == SQUARED_ERROR else ".3f"
        cells = [
            f"{difference:{form}} ± {se:{form.replace('>', '<')}}"
            for difference, se in zip(self.difference, self.se, strict=True)
        ]
        cells[self.best] = tr("best", "最好").ljust(len(cells[self.best]))
        return [heading, *cells]


def compare(losses: np.ndarray, groups: np.ndarray, criterion: str = ERROR_RATE) -> Comparison:
    """Compare the degrees, given losses[Q, i] on the i-th validated row, which is in groups[i].

    A row that several splits validate appears several times, in one group.
    """
    loss = losses.mean(axis=1)
    best = losses[loss.argmin()].astype(float)
    difference, se = np.transpose([mean_and_se(own - best, groups) for own in losses])
    return Comparison(criterion, loss, difference, se)


def standard_error(errors: np.ndarray) -> np.ndarray:
    """Return the standard error of the mean over the first axis, the folds. One fold gives 0."""
    if len(errors) < 2:
        return np.zeros(errors.shape[1:])
    return errors.std(axis=0, ddof=1) / np.sqrt(len(errors))


def simplest_near_best(errors: np.ndarray) -> int:
    """Return the smallest degree within one standard error of the best, given errors[fold, Q]."""
    e_val = errors.mean(axis=0)
    best = e_val.argmin()
    threshold = e_val[best] + standard_error(errors)[best]
    return int(np.flatnonzero(e_val <= threshold * (1 + 1e-12))[0])
