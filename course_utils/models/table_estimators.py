"""The estimators that `tune` returns. They take a table with text and missing values."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d

from course_utils.maths import arguments
from course_utils.maths.size_limits import MAX_BYTES
from course_utils.models import tasks
from course_utils.models.features import as_table, column_names, features, in_order
from course_utils.models.polynomial import Learner
from course_utils.models.table_fit import TableFit, check_memory
from course_utils.settings import tr


def algorithm_for(task: str, algorithm: str | None) -> str:
    """Return the given algorithm if it suits the task, or the task's default if none is given."""
    if algorithm is None:
        return "logistic" if task == tasks.CLASSIFICATION else "least_squares"
    if task == tasks.REGRESSION and algorithm != "least_squares":
        raise ValueError(
            tr(
                f"a quantity is fitted by least_squares, not by {algorithm}",
                f"连续值标签要用 least_squares 拟合，不能用 {algorithm}",
            )
        )
    return Learner(algorithm).algorithm  # which refuses an unknown name


def _checked(X: Any, **checks: Any) -> Any:
    """Return a DataFrame as it is, and anything else as an array that scikit-learn has checked."""
    X = as_table(X)
    return (
        X if hasattr(X, "iloc") else check_array(X, dtype=None, ensure_all_finite=False, **checks)
    )


class _TableModel(BaseEstimator):
    """What the classifier and the regressor share. `_fit` is the fitted `TableFit`."""

    _task: str

    def __init__(
        self,
        degree: int = 2,
        algorithm: str = "least_squares",
        *,
        penalty: float = 1.0,
        logs: bool = False,
        max_bytes: float = MAX_BYTES,
    ) -> None:
        self.degree = degree
        self.algorithm = algorithm
        self.penalty = penalty
        self.logs = logs
        self.max_bytes = max_bytes

    def fit(self, X: Any, y: Any) -> Self:
        """Learn how to encode each column, and then the weights."""
        X = _checked(X, ensure_min_samples=2)
        table = features(X)
        y = tasks.labels(column_or_1d(y, warn=True), table.N)
        Q = arguments.whole_number(tr("the degree", "次数 degree"), self.degree)
        penalty = arguments.non_negative("penalty", self.penalty)
        algorithm = algorithm_for(self._task, self.algorithm)
        tasks.check(y, self._task)
        fit = TableFit(table, y, self._task, self.logs)
        n = fit.coding.sizes(table, Q)[Q]
        check_memory(Q, table.N, n, fit.target.Y.shape[1], self.max_bytes)
        fit.learn(table, range(Q, Q + 1), algorithm, np.array([penalty]), lambda _: None)
        self._fit, self._textual, self._names = fit, table.textual, column_names(X)
        self.n_features_in_ = X.shape[1]
        return self

    def _scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = _checked(in_order(X, self._names))
        arguments.check_2d("X", X)
        if (given := X.shape[1]) != (d := self.n_features_in_):
            raise ValueError(
                tr(
                    f"X has {given} features, but {type(self).__name__} is expecting {d} "
                    "features as input",
                    f"X 有 {given} 个特征，但模型是用 {d} 个特征训练的",
                )
            )
        table = features(X, self._textual)
        return np.concatenate([scores[0, 0] for _, scores in self._fit.scores(table)])

    def predict(self, X: Any) -> np.ndarray:
        """Return the predicted label of each row."""
        scores = self._scores(X)
        return self._fit.target.predict(scores)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class TableClassifier(ClassifierMixin, _TableModel):
    """A `PolynomialClassifier` for any table, and for any number of classes.

    With `logs`, skewed columns are put on a logarithmic scale. `tune` says how the other columns
    are encoded.
    """

    _task = tasks.CLASSIFICATION

    @property
    def classes_(self) -> np.ndarray:
        """The labels, in sorted order."""
        check_is_fitted(self)
        return self._fit.target.classes  # type: ignore[union-attr]

    def decision_function(self, X: Any) -> np.ndarray:
        """Return each class's score against the rest; for two classes, only `classes_[1]`'s."""
        scores = self._scores(X)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    @available_if(lambda self: self.algorithm == "logistic")
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each class's probability against the rest, scaled so that they add up to 1."""
        scores = self._scores(X)
        return np.exp(self._fit.target.log_probabilities(scores))  # type: ignore[union-attr]


class TableRegressor(RegressorMixin, _TableModel):
    """A `PolynomialRegressor` for any table. The arguments are those of `TableClassifier`."""

    _task = tasks.REGRESSION


MODELS = {tasks.CLASSIFICATION: TableClassifier, tasks.REGRESSION: TableRegressor}
