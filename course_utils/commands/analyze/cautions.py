"""Warn of signs that a result should not be taken at face value."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from course_utils.commands.analyze.split import FOLDS, Plan
from course_utils.models import encoding_notes, tasks
from course_utils.models.features import features
from course_utils.tables.text import short_list


def restates_label(x: pd.Series, y: np.ndarray) -> bool:
    """Return whether x puts nearly all pairs of rows in the label's order, or in its reverse.

    That is Goodman and Kruskal's gamma, which no monotone function of x changes. Categories get an
    order from the labels of half the rows, and classes from their mean rank in x.
    """
    rng, is_class = np.random.default_rng(0), y.dtype.kind == "U"
    label = pd.Series(np.unique(y, return_inverse=True)[1], x.index)
    if x.dtype == object:
        half = rng.random(len(x)) < 0.5
        x = x.map(label[half].groupby(x[half]).mean()).mask(half)
    x, label = x.dropna(), label[x.notna()]
    if 4 * len(x) < len(y):
        return False
    label = x.rank().groupby(label).transform("mean") + label / 1e6 if is_class else label
    i, j = rng.integers(len(x), size=(2, 20_000))
    dx, dy = (np.sign(v[i] - v[j]) for v in (x.to_numpy(), label.to_numpy()))
    ordered = np.count_nonzero(dx * dy)
    gamma, share = abs(dx @ dy) / (ordered or 1), ordered / (np.count_nonzero(dy) or 1)
    # x must tell most pairs apart. Bands of a quantity tell fewer, but then put none out of order.
    is_banded = not is_class and share > 0.6 and gamma == 1
    return bool(is_banded or (share > 0.9 and gamma > (0.995 if is_class else 0.93)))


def cautions(result: Any, X: Any, y: Any, plan: Plan, losses: Any, lines: Any) -> Iterator[str]:
    """Yield the warnings, given the chosen model's loss on each test row, and that row's line."""
    X, y = X.iloc[plan.train].drop(columns=plan.facts["time"] or [], errors="ignore"), y[plan.train]
    if suspects := short_list([name for name in X if restates_label(X[name], y)]):
        yield (
            f"Check that no feature gives the label away, as {suspects} seems to. If it is not "
            "known before the label is, leave it out with --ignore."
        )
    elif result.e_val.min() <= 1e-3 * result.e_val[0].min():
        yield "Validation is all but perfect. Check that the features do not give the label away."
    if shared := np.isin(plan.groups[plan.test], plan.groups[plan.train]).sum():
        yield f"{shared} test row(s) have a copy or their group in training, which flatters them."
    if result.task == tasks.CLASSIFICATION:
        classes, counts = np.unique(y, return_counts=True)
        if rare := short_list(classes[counts < FOLDS]):
            yield f"These classes have under {FOLDS} training rows: {rare}."
        return
    squares, few = np.sort((y - y.mean()) ** 2), 1 + len(y) // 200
    if len(y) >= 30 and squares[-few:].sum() > squares.sum() / 2:
        yield (
            f"The {few} most extreme label(s) make up most of the squared error, so these figures "
            "say little of the other rows. Check those labels, or predict the label's logarithm."
        )
    if len(losses) >= 10 and losses.max() > losses.sum() / 2:
        yield f"One test row, on line {lines[losses.argmax()]}, makes up most of the test error."


def unfamiliar(model: Any, X: Any) -> list[str]:
    """Return notes on new categories in X, and on values far outside the training range."""
    return encoding_notes.describe_unfamiliar(model._fit.coding, features(X, model._textual))
