"""Split rows into training and validation sets, and apply the one-standard-error rule."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from course_utils.maths import arguments
from course_utils.maths.arguments import Seed
from course_utils.settings import tr

Split = tuple[np.ndarray, np.ndarray]


def _shuffled_folds(k: int, y: np.ndarray, rng: Seed, stratified: bool) -> KFold | StratifiedKFold:
    """Return a k-fold splitter. It shuffles, because files often come sorted by their label."""
    if len(y) < k:
        raise ValueError(
            tr(
                f"{k} folds need {k} rows, but there are {len(y)}",
                f"{k} 折交叉验证至少需要 {k} 行，但只有 {len(y)} 行",
            )
        )
    seed = rng if isinstance(rng, Integral) else np.random.default_rng(rng).integers(2**32)
    if stratified and np.unique(y, return_counts=True)[1].max() >= k:
        return StratifiedKFold(k, shuffle=True, random_state=seed)
    return KFold(k, shuffle=True, random_state=seed)


def splits(X: Any, y: np.ndarray, cv: Any, rng: Seed, stratified: bool = True) -> list[Split]:
    """Return pairs of training and validation rows. `cv` is a number or scikit-learn splits."""
    if stratified:
        y = np.unique(y, return_inverse=True)[1]  # scikit-learn takes 0.5 for a quantity
    if cv is None or np.isscalar(cv):
        cv = _shuffled_folds(arguments.whole_number("cv", cv, 2), y, rng, stratified)
    rows = np.arange(len(y), dtype=np.min_scalar_type(-len(y)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        found = [(rows[train], rows[test]) for train, test in check_cv(cv).split(X, y)]
    if not found or not all(len(train) and len(test) for train, test in found):
        raise ValueError(
            tr(
                "cv gave no splits, or one with no rows; a generator can be used only once",
                "cv 没有给出任何划分，或某个划分是空的；生成器只能使用一次",
            )
        )
    return found


def standard_error(errors: np.ndarray) -> np.ndarray:
    """Return the standard error of the mean over the first axis, the folds. One fold gives 0."""
    if len(errors) < 2:
        return np.zeros(errors.shape[1:])
    return errors.std(axis=0, ddof=1) / np.sqrt(len(errors))


def simplest_near_best(errors: np.ndarray) -> int:
    """Return the smallest degree within one standard error of the best, given errors[fold, Q]."""
    e_val = errors.mean(axis=0)
    best = e_val.argmin()
    threshold = e_val[best] + standard_error(errors)[best]
    return int(np.flatnonzero(e_val <= threshold * (1 + 1e-12))[0])
