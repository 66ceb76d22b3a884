"""Choose the degree and the penalty together, by cross-validation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_utils.maths import arguments, size_limits
from course_utils.maths.arguments import Seed
from course_utils.maths.progress import Tick, progress
from course_utils.models import encoding_notes, tasks, validation
from course_utils.models.features import Features, features
from course_utils.models.sweep import checked_degree, size_limit_note
from course_utils.models.table_estimators import MODELS, algorithm_for
from course_utils.models.table_fit import TableFit, check_memory
from course_utils.models.validation import Split
from course_utils.settings import tr

MAX_PENALTIES = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """The result of `tune`: the chosen `degree` and `penalty`, and a `model` fitted with them.

    `model` is fitted to all the rows. `e_val[Q, i]` is the validation error of degree Q at
    `penalties[i]`, and `se` is its standard error. `note` says how columns were encoded, and why
    the degrees ended early if they did.
    """

    task: str
    terms: np.ndarray
    penalties: np.ndarray
    e_val: np.ndarray
    se: np.ndarray
    degree: int
    penalty: float
    model: Any
    note: str

    def __repr__(self) -> str:
        lines = [
            tr("  Q    terms   best λ     E_val ± s.e.", "  Q     项数   最佳 λ     E_val ± 标准误")
        ]
        for Q, n in enumerate(self.terms):
            i = best_penalty_index(self.e_val[Q], self.penalties)
            penalty = format_number(self.penalties[i]) if Q else "-"
            validated = (
                f"{self.format_error(self.e_val[Q, i]):>9} ± {self.format_error(self.se[Q, i])}"
            )
            line = f"{Q:3} {n:8,} {penalty:>8} {validated}"
            if self.degree == Q:
                line += tr("  <- chosen", "  <- 选中")
            lines.append(line)
        return "\n".join([*lines, self.note]).rstrip()

    @property
    def choice(self) -> str:
        """The chosen degree and penalty as text. Degree 0 has no weight to penalise."""
        return f"Q = {self.degree}, λ = {format_number(self.penalty)}" if self.degree else "Q = 0"

    def format_error(self, error: float) -> str:
        """Format an error with as many decimals as suit the size of this result's errors."""
        least = self.e_val.min()
        if self.task == tasks.CLASSIFICATION or not least:
            return f"{error:.3f}"
        decimals = 3 - int(np.floor(np.log10(least)))
        return f"{error:,.{max(decimals, 0)}f}" if decimals < 8 else f"{error:.3g}"


def format_number(number: float, digits: int = 2) -> str:
    """Round to significant digits, avoiding an exponent: 316.2 gives "320", not "3.2e+02"."""
    return f"{float(f'{number:.{digits}g}'):.12g}"


def best_penalty_index(e_val: np.ndarray, penalties: np.ndarray) -> int:
    """Return the index of the lowest error. Error rates often tie, and the middle penalty wins."""
    tied = np.flatnonzero(e_val <= e_val.min() * (1 + 1e-12))
    return int(tied[np.argsort(penalties[tied])][len(tied) // 2])


def _choose(errors: np.ndarray, penalties: np.ndarray) -> tuple[int, float]:
    """Return the chosen degree and penalty, given errors[fold, Q, i].

    Each degree takes its best penalty, and the one-standard-error rule then picks the degree.
    """
    best = [best_penalty_index(e_val, penalties) for e_val in errors.mean(axis=0)]
    Q = validation.simplest_near_best(errors[:, range(len(best)), best])
    return Q, float(penalties[best[Q]])


def _checked_penalties(penalties: ArrayLike | None) -> np.ndarray:
    if penalties is None:
        return np.logspace(-4, 3, 15)
    values = np.atleast_1d(arguments.finite_array("penalties", penalties))
    if values.ndim > 1 or not 0 < len(values) <= MAX_PENALTIES or values.min() < 0:
        raise ValueError(
            tr(
                f"penalties must list 1 to {MAX_PENALTIES:,} non-negative numbers",
                f"penalties 必须列出 1 到 {MAX_PENALTIES:,} 个非负数",
            )
        )
    return values.copy()


def _highest_affordable_degree(
    sizes: list[int], N: int, scores: int, max_bytes: float
) -> tuple[int, str]:
    """Return the highest degree that fits in memory, and a note if it is not the last."""
    for Q, n in enumerate(sizes):
        try:
            check_memory(Q, N, n, (Q + 1) * scores, max_bytes)
        except size_limits.TooLarge as why:
            if not Q:
                raise
            return Q - 1, size_limit_note(Q - 1, why)
    return len(sizes) - 1, ""


@dataclass
class _CrossValidation:
    X: Features
    y: np.ndarray
    task: str
    algorithm: str
    penalties: np.ndarray
    splits: list[Split]

    def _fit(self, rows: np.ndarray, logs: bool) -> TableFit:
        return TableFit(self.X[rows], self.y[rows], self.task, logs)

    def most_terms(self, on_all_rows: TableFit, Q: int) -> list[int]:
        """Return each degree's largest number of terms, on all rows or in any fold.

        A fold can have more terms than the whole table: with fewer common categories, a column may
        get indicators instead of one mean.
        """
        fits = [on_all_rows]
        if any(self.X.textual):
            fits += [self._fit(train, logs=False) for train, _ in self.splits]
        return list(map(max, zip(*(fit.coding.sizes(self.X, Q) for fit in fits), strict=True)))

    def errors(self, Q: int, logs: bool, tick: Tick) -> np.ndarray:
        """Return the validation errors as an array errors[fold, degree, penalty]."""
        found = []
        for train, test in self.splits:
            fit = self._fit(train, logs)
            fit.learn(range(Q + 1), self.algorithm, self.penalties, tick)
            found.append(fit.errors(self.X[test], self.y[test]))
        return np.array(found)


def tune(
    X: Any,
    y: ArrayLike,
    max_degree: int,
    *,
    penalties: ArrayLike | None = None,
    algorithm: str | None = None,
    cv: Any = 5,
    task: str | None = None,
    rng: Seed = 0,
    max_bytes: float = size_limits.MAX_BYTES,
) -> Tuning:
    """Choose a degree up to `max_degree` and a penalty by cross-validation, and fit that model.

    Print the result to see each degree's errors, and predict with its `model`. The choice is the
    lowest degree that, at its best penalty, is within one standard error of the best.

    X is an array or a DataFrame, and may hold text and missing values. y holds classes or a
    quantity: words, two values and up to 12 whole numbers are taken for classes, unless `task` says
    "classification" or "regression". The error is the share of mistakes, or the root mean squared
    error.

    `algorithm` is "logistic", the default for classes, or "least_squares". `penalties` default to
    15 values from 1e-4 to 1e3, and mean what they do for `PolynomialClassifier`. `cv` is a number
    of folds, shuffled by `rng`, or scikit-learn splits.

    Each fold learns its own encoding of the columns. A category with three rows or more gets an
    indicator, and a rare or new one gets none. If a column has more than 50 such categories, each
    becomes its rows' mean label. A missing number becomes the median, with an indicator. If columns
    are skewed, the search is run with and without their logarithms, and the better result is kept.
    """
    table = features(X)
    y = tasks.labels(y, table.N)
    task = tasks.infer(y) if task is None else tasks.parse(task)
    tasks.check(y, task)
    algorithm = algorithm_for(task, algorithm)
    max_degree, grid = checked_degree(max_degree), _checked_penalties(penalties)
    splits = validation.splits(X, y, cv, rng, stratified=task == tasks.CLASSIFICATION)

    folds = _CrossValidation(table, y, task, algorithm, grid, splits)

    on_all_rows = TableFit(table, y, task, logs=False)
    scores = len(grid) * on_all_rows.target.Y.shape[1]
    sizes = folds.most_terms(on_all_rows, max_degree)
    top, stopped = _highest_affordable_degree(sizes, table.N, scores, max_bytes)
    log_options = [False, True] if on_all_rows.coding.skewed else [False]
    with progress(len(log_options) * len(splits) * (top + 1) * scores, tr("fits", "拟合")) as bar:
        tried = {logs: folds.errors(top, logs, bar.update) for logs in log_options}
    logs = min(tried, key=lambda logs: tried[logs].mean(axis=0).min())
    errors = tried[logs]

    Q, penalty = _choose(errors, grid)
    model = MODELS[task](Q, algorithm, penalty=penalty, logs=logs, max_bytes=max_bytes)
    model._fit_features(table, y)
    terms = np.array(on_all_rows.coding.sizes(table, top))
    e_val, se = errors.mean(axis=0), validation.standard_error(errors)
    notes = [*encoding_notes.describe_coding(model._fit.coding, table), stopped]
    return Tuning(task, terms, grid, e_val, se, Q, penalty, model, "\n".join(notes).strip())
