"""`course analyze --tune`: choose the degree and the penalty, and test them on unseen rows."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from course_utils.commands.analyze.cautions import cautions
from course_utils.commands.analyze.plain import FOLDS, TEST_SHARE
from course_utils.models import confidence_intervals, encoding_notes, tasks
from course_utils.models.features import features
from course_utils.models.table_estimators import algorithm_for
from course_utils.models.table_fit import TableFit
from course_utils.models.tune import Tuning, best_penalty_index, tune
from course_utils.tables import Frame, labels
from course_utils.tables.text import short_list

FEWEST_ROWS = 10


@dataclass(frozen=True, eq=False)
class Rows:
    X: Any
    y: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Rows":
        return Rows(self.X.iloc[rows], self.y[rows])


@dataclass(frozen=True, eq=False)
class Tuned:
    """The result with --tune. `facts` is what --json prints."""

    result: Tuning
    facts: dict[str, Any]

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        from course_utils import plots

        figure = Figure((7, 4), dpi=120, layout="constrained")
        plots.tuning_map(figure.subplots(), self.result)
        figure.savefig(path)


def _task(frame: Frame, task: str | None) -> str:
    if task:
        return tasks.parse(task)
    return tasks.CLASSIFICATION if frame.values is None else tasks.infer(frame.values)


def _rows(frame: Frame, task: str) -> Rows:
    if task == tasks.CLASSIFICATION:
        return Rows(frame.X, np.array(frame.labels, str))
    if frame.values is None:
        raise ValueError(f"the label {frame.label_name!r} holds words, so it is not a quantity")
    return Rows(frame.X, frame.values)


def _split_off_test(rows: Rows, task: str) -> tuple[Rows, Rows]:
    """Return training rows and a stratified test quarter. A class of one row stays in training."""
    every = np.arange(len(rows.y))
    if task == tasks.REGRESSION:
        train, test = train_test_split(every, test_size=TEST_SHARE, random_state=0)
        return rows[train], rows[test]
    classes, places, counts = np.unique(rows.y, return_inverse=True, return_counts=True)
    alone = counts[places] == 1
    if TEST_SHARE * np.sum(~alone) < max(np.sum(counts > 1), 2):
        raise ValueError(
            f"too few rows: {len(every)} for {len(counts)} classes ({short_list(classes)})"
        )
    train, test = train_test_split(
        every[~alone], test_size=TEST_SHARE, stratify=places[~alone], random_state=0
    )
    return rows[np.r_[train, every[alone]]], rows[test]


def default_degree(train: Rows, task: str, algorithm: str) -> int:
    """Return the highest Q ≤ 10 that takes a few minutes at most. Degree 2 may take longer."""
    X = features(train.X)
    fit = TableFit(X, train.y, task, logs=False)
    sizes = fit.coding.sizes(X, 10)
    passes = fit.target.Y.shape[1] if algorithm == "logistic" else 0.25  # over Z, for each penalty

    def affordable(Q: int) -> bool:
        n = sizes[Q]
        if Q == 2:
            return n <= 3000 and passes * X.N * n <= 4e7
        return sizes[Q - 1] < n <= min(1000, 3 * X.N) and passes * X.N * n <= 1e7

    Q = 1
    while Q < 10 and affordable(Q + 1):
        Q += 1
    return Q


def _losses(model: Any, test: Rows, task: str) -> np.ndarray:
    predicted = model.predict(test.X)
    if task == tasks.CLASSIFICATION:
        return predicted != test.y
    return (predicted - test.y) ** 2


def _test_degree(
    result: Tuning, Q: int, train: Rows, test: Rows
) -> tuple[dict[str, Any], np.ndarray]:
    """Return the figures of degree Q at its best penalty, and its loss on each test row."""
    i = best_penalty_index(result.e_val[Q], result.penalties)
    penalty, model = float(result.penalties[i]), result.model
    if result.degree != Q:
        model = clone(model).set_params(degree=Q, penalty=penalty).fit(train.X, train.y)
    losses = _losses(model, test, result.task)
    is_rate = result.task == tasks.CLASSIFICATION
    interval = (
        confidence_intervals.of_error_rate(losses)
        if is_rate
        else confidence_intervals.of_root_mean(losses)
    )
    figures = {
        "degree": Q,
        "penalty": penalty,
        "e_val": float(result.e_val[Q, i]),
        "test_error": float(tasks.TARGETS[result.task].error(losses.mean())),
        "test_interval": list(interval),
    }
    return figures, losses


def _verdict(result: Tuning, chosen: np.ndarray, line: np.ndarray) -> str:
    """Return a key of `tuned_text.VERDICTS`, given each model's loss on every test row."""
    if len(result.terms) < 3:
        return "no curve tried"
    if result.degree < 2:
        return "line" if result.degree else "baseline"
    return ["unconfirmed", "curve", "contradicted"][confidence_intervals.clear_winner(chosen, line)]


def extrapolation_notes(result: Tuning, X: Any) -> list[str]:
    """Return notes on new categories in X, and on values far outside the training range."""
    return encoding_notes.describe_unfamiliar(
        result.model._fit.coding, features(X, result.model._textual)
    )


def class_named(frame: Frame, positive: str) -> str:
    """Return the class that `positive` names, as the file spells it."""
    classes = np.unique(_rows(frame, tasks.CLASSIFICATION).y).tolist()
    for name in classes:
        if labels.key(name) == labels.key(positive):
            return name
    raise ValueError(
        f"--positive is {positive!r}, but {frame.label_name!r} holds {short_list(classes)}"
    )


def against_the_rest(frame: Frame, positive: str) -> Frame:
    """Return the frame with all other classes merged into one, unless there is only one other."""
    if len(frame.schema.label.spellings) <= 2:
        return frame
    two = np.where(frame.labels == positive, positive, f"not {positive}")
    return replace(frame, labels=two, values=None)


def analyze(
    frame: Frame,
    held_out: Frame | None,
    max_degree: int | None,
    algorithm: str | None,
    task: str | None,
) -> Tuned:
    """Tune by cross-validation, and test the choice on `held_out` or on a quarter of the rows."""
    inferred, task = not task, _task(frame, task)
    algorithm = algorithm_for(task, algorithm)
    train = _rows(frame, task)
    if len(train.y) < FEWEST_ROWS:
        raise ValueError(f"too few rows: --tune needs {FEWEST_ROWS}, and there are {len(train.y)}")
    tasks.check(train.y, task)
    if held_out:
        test = _rows(held_out, task)
    else:
        train, test = _split_off_test(train, task)
    if len(test.y) < 2:
        raise ValueError("the test file needs two rows or more; for one, use --predict")
    if max_degree is None:
        max_degree = default_degree(train, task, algorithm)
    result = tune(train.X, train.y, max_degree, algorithm=algorithm, cv=FOLDS, task=task)

    baseline, _ = _test_degree(result, 0, train, test)
    line, line_losses = _test_degree(result, min(1, len(result.terms) - 1), train, test)
    chosen, losses = _test_degree(result, result.degree, train, test)
    test_notes = [*(held_out.notes if held_out else ()), *extrapolation_notes(result, test.X)]
    notes = [*frame.notes, *result.note.splitlines(), *cautions(result, train.X, train.y)]
    facts = {
        "version": 1,
        "features": list(frame.X.columns),
        "label": frame.label_name,
        "task": task,
        "task_inferred": inferred,
        "classes": np.unique(train.y).tolist() if task == tasks.CLASSIFICATION else None,
        "algorithm": algorithm,
        "train_rows": len(train.y),
        "test_rows": len(test.y),
        "test_file": held_out is not None,
        "folds": FOLDS,
        **{name: getattr(result, name).tolist() for name in ("terms", "penalties", "e_val", "se")},
        "baseline": baseline["e_val"],
        "test_baseline": baseline["test_error"],
        "line": line if line["degree"] else None,
        "recommended": result.degree,
        "degree": result.degree,
        "penalty": result.penalty,
        "test_error": chosen["test_error"],
        "test_interval": chosen["test_interval"],
        "verdict": _verdict(result, losses, line_losses),
        "notes": notes + [f"Test rows: {note}" for note in test_notes],
    }
    return Tuned(result, facts)
