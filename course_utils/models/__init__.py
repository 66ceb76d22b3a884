"""Models that fit X in the user's own units: estimators, cross-validation, `sweep` and `tune`."""
