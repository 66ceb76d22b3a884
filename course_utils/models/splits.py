"""Split rows into training and validation sets, keeping rows that belong together on one side."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import KFold, StratifiedKFold, check_cv

from course_utils.maths import arguments
from course_utils.maths.arguments import Seed
from course_utils.models.features import Categories, features
from course_utils.settings import tr

Split = tuple[np.ndarray, np.ndarray]
FEWEST_DISTINCT = 10  # rows; with fewer, copies could not be kept together in five or ten folds
MOST_COPIES = 0.05  # identical rows that make up more of the table are a common case, not copies
MOST_CONFLICTS = 0.25  # the share of repeated feature values that may have several labels


def _numbered(values: np.ndarray) -> np.ndarray:
    """Number the distinct values 0, 1, 2, … in the order in which they first appear."""
    _, first, codes = np.unique(values, return_index=True, return_inverse=True)
    return first.argsort().argsort()[codes]


def _copies(X: Any, y: np.ndarray) -> np.ndarray:
    """Return a number for each row, which rows share if they are copies of each other."""
    N = len(y)
    alone, same_x = np.arange(N), np.zeros(N, np.int64)
    for column in features(X).columns:
        values = column.codes if isinstance(column, Categories) else column
        distinct, codes = np.unique(values, return_inverse=True)
        if len(distinct) == N:
            return alone
        same_x = np.unique(same_x * N + codes, return_inverse=True)[1]
    labels, codes = np.unique(y, return_inverse=True)
    rows, same_row, counts = np.unique(same_x * N + codes, return_inverse=True, return_counts=True)
    conflicts, repeats = np.sum(np.bincount(rows // N) > 1), np.sum(np.bincount(same_x) > 1)
    by_chance = conflicts > MOST_CONFLICTS * repeats and 2 * len(labels) <= len(rows)
    if by_chance or len(rows) < FEWEST_DISTINCT:
        return alone
    common = counts[same_row] > max(MOST_COPIES * N, 3)
    return _numbered(np.where(common, N + alone, same_row))


def row_groups(X: Any, y: np.ndarray, groups: ArrayLike | None = None) -> np.ndarray:
    """Return each row's group, numbered from 0. Rows of one group must not be split up.

    Rows are in one group if `groups` says so, or if they are copies: identical in every column of
    the array or DataFrame X, and in the label.

    Where features take few values, as sex and ticket class do, separate observations are identical
    by chance, and holding them all out would hide what there is to learn. So identical rows are
    not taken for copies if they make up over 5% of the table, if it has under ten different rows,
    or if labels repeat and rows with the same features often have different ones.
    """
    N, copies = len(y), _copies(X, y)
    if groups is None:
        return copies
    import pandas as pd

    given = np.asarray(groups)
    if given.shape != (N,) or pd.isna(given).any():
        raise ValueError(
            tr(
                f"groups must name one group for each of the {N:,} rows, with none missing",
                f"groups 必须为全部 {N:,} 行各指定一个组，不能有缺失值",
            )
        )
    links = coo_array((np.ones(N), (copies, N + pd.factorize(given)[0])), shape=(2 * N, 2 * N))
    return _numbered(connected_components(links, directed=False)[1][copies])


def _shuffled_folds(
    k: int, y: np.ndarray, groups: np.ndarray, rng: Seed, stratified: bool
) -> list[Split]:
    """Deal whole groups into k folds. They are shuffled, as files often come sorted by label."""
    labels = np.empty(groups.max() + 1, y.dtype)
    labels[groups] = y  # a group is stratified by the label of one of its rows
    if (n := len(labels)) < k:
        what = tr("rows", "行") if n == len(y) else tr("groups of rows", "组")
        raise ValueError(
            tr(
                f"{k} folds need {k} {what}, but there are {n}",
                f"{k} 折交叉验证至少需要 {k} {what}，但只有 {n} {what}",
            )
        )
    seed = rng if isinstance(rng, Integral) else np.random.default_rng(rng).integers(2**32)
    splitter = StratifiedKFold if stratified and np.bincount(labels).max() >= k else KFold
    fold = np.empty(n, int)
    for i, (_, test) in enumerate(
        splitter(k, shuffle=True, random_state=seed).split(labels, labels)
    ):
        fold[test] = i
    return [(fold[groups] != i, fold[groups] == i) for i in range(k)]


def make_splits(
    X: Any, y: np.ndarray, cv: Any, groups: Any, rng: Seed = 0, stratified: bool = True
) -> tuple[list[Split], np.ndarray]:
    """Return pairs of training and validation rows, and each row's group from `row_groups`.

    `cv` is a number of folds, which keep each group whole. Or it is a scikit-learn splitter, which
    is given `groups` as they are, or a list of splits.
    """
    together = row_groups(X, y, groups)
    if stratified:
        y = np.unique(y, return_inverse=True)[1]  # scikit-learn takes 0.5 for a quantity
    rows = np.arange(len(y), dtype=np.min_scalar_type(-len(y)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        if cv is None or np.isscalar(cv):
            pairs = _shuffled_folds(
                arguments.whole_number("cv", cv, 2), y, together, rng, stratified
            )
        else:
            pairs = check_cv(cv).split(X, y, groups)
        found = [(rows[train], rows[test]) for train, test in pairs]
    if not found or not all(len(train) and len(test) for train, test in found):
        raise ValueError(
            tr(
                "cv gave no splits, or one with no rows; a generator can be used only once",
                "cv 没有给出任何划分，或某个划分是空的；生成器只能使用一次",
            )
        )
    return found, together
