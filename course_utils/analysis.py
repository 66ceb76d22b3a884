"""`course analyze`: choose the degree on a table, and test the choice on rows it never saw."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from course_utils.conics import classify_conic, formula
from course_utils.polynomial import Polynomial, error
from course_utils.selection import Sweep, smaller_class, sweep
from course_utils.tables import Table
from course_utils.transforms import n_terms, phi

TEST_SHARE = 0.25
FOLDS = 5


def default_degree(N: int, d: int) -> int:
    """Up to 10, while the terms stay under the rows and under 600; at least 2 where d ≤ 40."""
    return max([1 + (d <= 40), *(Q for Q in range(1, 11) if n_terms(d, Q) <= min(N, 600))])


def _curve(g: Polynomial, X: np.ndarray, Q: int) -> dict[str, Any]:
    w = g.basis.to_phi(g.w)
    w = np.r_[w, np.zeros(6)][:6] * (np.arange(6) < n_terms(2, Q))
    Z = phi(X, 2)
    w[np.abs(Z * w).max(axis=0) < 1e-13 * np.abs(Z * w).max()] = 0  # what rounding left of 0
    # Far from the origin the terms nearly cancel, so print as many digits as the boundary needs.
    for digits in range(4, 18):
        rounded = np.array([float(f"{weight:.{digits}g}") for weight in w])
        if np.abs(Z @ (rounded - w)).max() <= 1e-3 * np.abs(Z @ w).max():
            break
    conic = classify_conic(w)
    equation = f"{formula(w, digits)} = 0"
    return {"kind": conic.kind, "description": str(conic), "equation": equation, "w": w.tolist()}


@dataclass(frozen=True, eq=False)
class Analysis:
    table: Table
    X: np.ndarray  # the training rows
    y: np.ndarray
    result: Sweep
    facts: dict[str, Any]

    def __str__(self) -> str:
        facts, Q = self.facts, self.result.recommended
        source = "the test file" if facts["test_file"] else "a held-out quarter of the file"
        lines = [
            repr(self.table),
            *facts["notes"][len(self.table.notes) :],
            f"\n{facts['algorithm']} on {len(self.y)} training rows, {facts['folds']} folds:",
            repr(self.result).removesuffix(self.result.note).rstrip(),
            f"\nRecommended: Q = {Q}, the smallest within one standard error of the best.",
            f"Test error: {facts['test_error']:.3f} on {facts['test_rows']} rows ({source}).",
            f"Baseline: {facts['baseline']:.3f} on the training rows and "
            f"{facts['test_baseline']:.3f} on the test rows, by always giving the majority class.",
        ]
        if curve := facts["curve"]:
            x1, x2 = self.table.feature_names
            lines += [
                f"Curve: {curve['description']}",
                f"  {curve['equation']}",
                f"  where x₁ is {x1}, x₂ is {x2}, and ○ (+1) is the positive side.",
            ]
        return "\n".join(lines)

    def plot(self, path: Path) -> None:
        from matplotlib.figure import Figure

        from course_utils import plots

        result, planar = self.result, self.X.shape[1] == 2
        figure = Figure((5 + 4 * planar, 4), dpi=120, layout="constrained")
        ax, *plane = figure.subplots(1, 1 + planar, squeeze=False)[0]
        degrees, Q = np.arange(len(result.e_in)), result.recommended
        ax.axhline(self.facts["baseline"], color=plots.GREY, ls=":", label="baseline")
        ax.axvline(Q, color=plots.GREY, ls="--", label=f"recommended, Q = {Q}")
        ax.errorbar(degrees, result.e_val, result.se, color=plots.PURPLE, ls="", capsize=3)
        plots.curve(ax, degrees, result.e_in, "E_in")
        plots.curve(ax, degrees, result.e_val, "E_val")
        ax.set(ylabel="error", ylim=(0, None))
        for ax in plane:
            X, y, names = self.X[:2000], self.y[:2000], self.table.feature_names
            plots.classifier(ax, X, y, result._fits[Q], title=f"Q = {Q}", names=names)
        figure.savefig(path)


def analyze(table: Table, test: Table | None, max_degree: int | None, algorithm: str) -> Analysis:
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
    Q, majority = result.recommended, 1 if y.mean() > 0 else -1
    notes = [*table.notes, *(f"Test file: {note}" for note in (test.notes if test else []))]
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
        "test_error": error(result._fits[Q](X_test), y_test),
        "test_baseline": float(np.mean(y_test != majority)),
        "curve": _curve(result._fits[Q], X, Q) if X.shape[1] == 2 and Q <= 2 else None,
        "notes": notes + [result.note] * bool(result.note),
    }
    return Analysis(table, X, y, result, facts)
