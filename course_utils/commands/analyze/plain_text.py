"""Write the report of `course analyze`, without --tune."""

from typing import Any

from course_utils.models.sweep import Sweep
from course_utils.tables import Table


def describe(table: Table, result: Sweep, facts: dict[str, Any]) -> str:
    source = "the test file" if facts["test_file"] else "a held-out quarter of the file"
    lines = [
        repr(table),
        *facts["notes"][len(table.notes) :],
        f"\n{facts['algorithm']} on {facts['train_rows']} training rows, {facts['folds']} folds:",
        repr(result).removesuffix(result.note).rstrip(),
        f"\nRecommended: Q = {result.recommended}, "
        "the smallest within one standard error of the best.",
        f"Test error: {facts['test_error']:.3f} on {facts['test_rows']} rows ({source}).",
        f"Baseline: {facts['baseline']:.3f} on the training rows and "
        f"{facts['test_baseline']:.3f} on the test rows, by always giving the majority class.",
    ]
    if curve := facts["curve"]:
        x1, x2 = table.feature_names
        lines += [
            f"Curve: {curve['description']}",
            f"  {curve['equation']}",
            f"  where x₁ is {x1}, x₂ is {x2}, and ○ (+1) is the positive side.",
        ]
    return "\n".join(lines)
