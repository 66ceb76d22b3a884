"""`course analyze`: choose the degree on a table, and test the choice on rows it never saw."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from course_utils.commands.analyze.plain_text import describe
from course_utils.maths.conics import classify_fit, equation
from course_utils.maths.transforms import n_terms
from course_utils.models.polynomial import Polynomial, error_rate
from course_utils.models.sweep import Sweep, smaller_class, sweep
from course_utils.tables import Table

TEST_SHARE = 0.25
FOLDS = 5


def default_degree(N: int, d: int) -> int:
    """Return the highest Q ≤ 10 with at most min(N, 600) terms, but at least 2 if d ≤ 40."""
    least = 2 if d <= 40 else 1
    affordable = [Q for Q in range(1, 11) if n_terms(d, Q) <= min(N, 600)]
    return max([least, *affordable])


def _curve(g: Polynomial, X: np.ndarray, Q: int) -> dict[str, Any]:
    """Return the name, the equation and the weights of a boundary of degree 2 or less."""
    score = g.as_quadratic(Q)
    conic = classify_fit(score)
    return {
        "kind": conic.kind,
        "description": str(conic),
        "equation": equation(score, X),
        "w": [float(weight) for weight in score.weights_about(np.zeros(2))],
    }


@dataclass(frozen=True, eq=False)
class Analysis:
    """The result without --tune. `facts` is what --json prints."""

    table: Table
    X: np.ndarray  # the training rows
    y: np.ndarray
    result: Sweep
    facts: dict[str, Any]

    def __str__(self) -> str:
        return describe(self.table, self.result, self.facts)

    def plot(self, path: Path) -> None:
        from course_utils.commands.analyze.plain_plot import figure

        figure(self.X, self.y, self.result, self.facts).savefig(path)


def analyze(table: Table, test: Table | None, max_degree: int | None, algorithm: str) -> Analysis:
    """Choose the degree by cross-validation, and test it on `test` or on a held-out quarter."""
    X, y = table.X, table.y
    needed = 2 if test else 3
    if (fewest := smaller_class(y)) < needed:
        raise ValueError(f"too few rows: each class needs {needed}, and one has {fewest}")
    if test:
        X_test, y_test = test.X, test.y
    else:
        X, X_test, y, y_test = train_test_split(
            X, y, test_size=TEST_SHARE, stratify=y, random_state=0
        )
    folds = min(FOLDS, smaller_class(y))
    top = default_degree(*X.shape) if max_degree is None else max_degree
    result = sweep(X, y, top, algorithm=algorithm, cv=folds)
    Q = result.recommended
    majority = 1 if y.mean() > 0 else -1
    notes = list(table.notes)
    if test:
        notes += [f"Test file: {note}" for note in test.notes]
    if result.note:
        notes.append(result.note)
    arrays = {name: getattr(result, name).tolist() for name in ("terms", "e_in", "e_val", "se")}
    facts = {
        "version": 1,
        "features": table.feature_names,
        "label": table.label_name,
        "positive": table.positive,
        "algorithm": algorithm,
        "train_rows": len(y),
        "test_rows": len(y_test),
        "test_file": test is not None,
        "folds": folds,
        **arrays,
        "baseline": float(np.mean(y != majority)),
        "recommended": Q,
        "test_error": error_rate(result._fits[Q](X_test), y_test),
        "test_baseline": float(np.mean(y_test != majority)),
        "curve": _curve(result._fits[Q], X, Q) if X.shape[1] == 2 and Q <= 2 else None,
        "notes": notes,
    }
    return Analysis(table, X, y, result, facts)
