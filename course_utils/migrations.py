"""Migrations for homework that earlier releases handed out, whose tests must keep their marks."""

import numpy as np

# The tests of the first hw3 forbid the library's cross-validation by the name that its module had:
# own(cv_error, "course_utils.selection").
RENAMED_MODULES = {
    "course_utils.selection": ("course_utils.models.sweep", "course_utils.models.tune"),
}

# `sweep` used to recommend by the classical one-standard-error rule, and an answer or a test may
# rest on that. The grader sets this for homework that was released then.
sweep_uses_classical_rule = False


def classical_rule(e_val: np.ndarray, se: np.ndarray) -> int:
    """Return the smallest degree whose error is within one standard error of the lowest error."""
    return int(np.argmax(e_val <= e_val.min() + se[e_val.argmin()] + 1e-12))
