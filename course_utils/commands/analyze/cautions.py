"""Warn of signs that a result should not be taken at face value."""

from typing import Any

import numpy as np
import pandas as pd

from course_utils.commands.analyze.plain import FOLDS
from course_utils.models import tasks
from course_utils.models.tune import Tuning
from course_utils.tables.text import short_list


def _reveals_label(x: pd.Series, y: np.ndarray, task: str) -> bool:
    """Return whether this feature alone almost determines the label."""
    if task == tasks.REGRESSION and x.dtype.kind == "f":
        return x.nunique() > 1 and abs(x.corr(pd.Series(y, x.index))) > 0.9999
    labels_of_each = pd.Series(y, x.index).groupby(x).nunique()
    return 0 < len(labels_of_each) <= len(y) / 3 and labels_of_each.max() == 1


def _label_leak(result: Tuning, X: Any, y: np.ndarray) -> str:
    if result.e_val.min() > 1e-3 * result.e_val[0].min():
        return ""
    found = "Validation is all but perfect: check that no feature gives the label away"
    if suspects := [name for name in X if _reveals_label(X[name], y, result.task)]:
        return f"{found}, as {short_list(suspects)} seems to."
    return f"{found}."


def _rare_classes(y: np.ndarray) -> str:
    classes, counts = np.unique(y, return_counts=True)
    if rare := classes[counts < FOLDS].tolist():
        return f"Classes with under {FOLDS} training rows: {short_list(rare)}."
    return ""


def _extreme_labels(y: np.ndarray) -> str:
    squares = np.sort((y - y.mean()) ** 2)
    few = 1 + len(y) // 200
    if len(y) < 30 or squares[-few:].sum() < squares.sum() / 2:
        return ""
    return (
        f"The {few} most extreme label(s) make up most of the squared error, so these figures say "
        "little of the other rows. Check those labels, or predict the label's logarithm."
    )


def cautions(result: Tuning, X: Any, y: np.ndarray) -> list[str]:
    """Return warnings about a leaked label, rare classes or extreme labels."""
    of_labels = _rare_classes if result.task == tasks.CLASSIFICATION else _extreme_labels
    return [caution for caution in (_label_leak(result, X, y), of_labels(y)) if caution]
