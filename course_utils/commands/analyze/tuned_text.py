"""Write the report of `course analyze --tune`."""

from typing import Any

from course_utils.commands.analyze.tuned import Tuned
from course_utils.models.tasks import CLASSIFICATION
from course_utils.models.tune import format_number
from course_utils.tables.text import short_list

VERDICTS = {
    "curve": "Yes. It beats the best line in validation, and on the test rows by more than luck.",
    "unconfirmed": "Perhaps. It beats the best line in validation, but on the test rows the two "
    "differ by no more than luck.",
    "contradicted": "No, it seems. It won in validation, but on the test rows the line is clearly "
    "better. Do those rows come from the same source?",
    "line": "No. No curve beats the best line by more than a standard error, so keep the line.",
    "baseline": "No, and nor was the line. Nothing beats the baseline by more than a standard "
    "error.",
    "no curve tried": "None was tried. Raise --max-degree, or choose fewer --features.",
}


def _label(facts: dict[str, Any]) -> str:
    if facts["task"] == CLASSIFICATION:
        kind = (
            f"{len(facts['classes'])} classes ({short_list(facts['classes'])}), so classification"
        )
        measure = "the share of mistakes"
    else:
        kind, measure = "a quantity, so regression", "the root mean squared error"
    how = " (inferred; --task overrides)" if facts["task_inferred"] else ""
    return f"Label: {facts['label']}, {kind}{how}.\nEach error is {measure}."


def _comparison(found: Tuned) -> list[str]:
    facts, figure = found.facts, found.result.format_error

    def row(name: str, e_val: float, test_error: float) -> str:
        return f"{name:40} {figure(e_val):>10} {figure(test_error):>11}"

    guess = "the commonest class" if facts["task"] == CLASSIFICATION else "the mean"
    rows = [f"{'':40} {'E_val':>10} {'test error':>11}"]
    rows.append(row(f"Baseline: always {guess}", facts["baseline"], facts["test_baseline"]))
    if line := facts["line"]:
        name = f"Best line: Q = 1, λ = {format_number(line['penalty'])}"
        rows.append(row(name, line["e_val"], line["test_error"]))
    name = f"Chosen: {found.result.choice}"
    rows.append(row(name, min(facts["e_val"][facts["degree"]]), facts["test_error"]))
    return rows


def describe(found: Tuned) -> str:
    facts, result = found.facts, found.result
    source = "the test file" if facts["test_file"] else "a held-out quarter of the file"
    low, high = map(result.format_error, facts["test_interval"])
    lines = [
        f"Features: {short_list(facts['features'], 40)}.",
        _label(facts),
        *facts["notes"],
        f"\n{facts['algorithm']} on {facts['train_rows']} training rows, {facts['folds']} folds, "
        f"{len(facts['penalties'])} penalties:",
        repr(result).removesuffix(result.note).rstrip(),
        "The choice is the lowest degree within one standard error of the best.\n",
        *_comparison(found),
        f"\nTest error: {result.format_error(facts['test_error'])}, 95% interval {low} to {high}, "
        f"on {facts['test_rows']} rows ({source}).",
        f"Was a curve worth it? {VERDICTS[facts['verdict']]}",
    ]
    if predictions := facts.get("predictions"):
        shown = [
            format_number(value, 6) if isinstance(value, float) else value
            for value in predictions[:11]
        ]
        lines.append(f"\nWrote {len(predictions):,} prediction(s) to {facts['predictions_file']}:")
        lines.append(short_list(shown, 10))
    return "\n".join(lines)
