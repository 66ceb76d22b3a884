"""Choose the degree: climb Q = 0, 1, 2, … and validate each step."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from course_utils.maths import arguments, size_limits
from course_utils.maths.arguments import Seed
from course_utils.maths.progress import progress
from course_utils.maths.transforms import n_terms
from course_utils.models import nested_least_squares, penalised_sweep, tasks, validation
from course_utils.models.estimators import signs
from course_utils.models.penalty_grid import is_firm
from course_utils.models.polynomial import Learner, Polynomial, error
from course_utils.models.validation import Split
from course_utils.settings import tr

MAX_DEGREE = 1000
Rung = tuple[Polynomial, np.ndarray]  # the fit on all rows; its loss, E_in and each split's error


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """Arrays indexed by Q from 0. `se` is the standard error of `e_val` over the folds, `loss`
    is what the algorithm minimises, per row, and `note` says why the sweep ended early."""

    terms: np.ndarray
    e_in: np.ndarray
    e_val: np.ndarray
    se: np.ndarray
    loss: np.ndarray
    recommended: int
    note: str
    _fits: list[Polynomial] = field(default_factory=list)

    def __repr__(self) -> str:
        lines = [
            tr("  Q    terms    E_in   E_val ±  s.e.", "  Q     项数    E_in   E_val ± 标准误")
        ]
        for Q, n in enumerate(self.terms):
            validated = f"{self.e_val[Q]:.3f} ± {self.se[Q]:.3f}".replace("nan", "    -")
            line = f"{Q:3} {n:8,}   {self.e_in[Q]:.3f}   {validated}"
            if self.recommended == Q:
                line += tr("  <- recommended", "  <- 推荐")
            lines.append(line)
        return "\n".join([*lines, self.note]).rstrip()


def checked_degree(max_degree: object) -> int:
    Q = arguments.whole("max_degree", max_degree)
    if Q > MAX_DEGREE:
        raise ValueError(
            tr(
                f"max_degree is {Q:,}, over the limit of {MAX_DEGREE:,}",
                f"max_degree 是 {Q:,}，超过了上限 {MAX_DEGREE:,}",
            )
        )
    return Q


def smaller_class(y: np.ndarray) -> int:
    """The rows in the smaller class, which is the most stratified folds that y allows."""
    return int(min(np.sum(y > 0), np.sum(y < 0)))


def _splits(X: np.ndarray, y: np.ndarray, cv: Any, rng: Seed) -> list[Split]:
    if cv is None:
        return []
    if np.isscalar(cv):
        k, fewest = arguments.whole("cv", cv, 2), smaller_class(y)
        if fewest < k:
            raise ValueError(
                tr(
                    f"{k} folds need {k} rows of each class, but one class has {fewest}",
                    f"{k} 折交叉验证要求每个类别至少有 {k} 行，但有一个类别只有 {fewest} 行",
                )
            )
    return validation.splits(X, y, cv, rng)


def chain(
    learner: Learner, X: np.ndarray, y: np.ndarray, first: int = 0
) -> Iterator[tuple[Polynomial, float, float]]:
    """The fit, its loss and its E_in for Q = first, first + 1, …

    H_{Q−1} ⊂ H_Q, so where a fit comes out worse than the one before, the one before stays.
    """
    scores, least = None, np.inf
    for Q in count(first):
        g = learner.fit(X, y, Q, scores)
        s = g(X)
        if (loss := learner.loss(g, s, y)) <= least + 1e-12:
            best, scores, least = g, s, min(loss, least)
        assert scores is not None
        yield best, least, error(scores, y)


def _shortcut_degree(d: int, Q: int, rows: int, k: int, max_bytes: float) -> int:
    """The largest degree with no more terms than rows, whose R factors fit in memory."""
    factors = 4 * k + 8  # about so many are held at once, each of n × n floats

    def affordable(n: int) -> bool:
        return n <= rows and 8 * factors * n * n <= max_bytes

    while Q and not affordable(n_terms(d, Q)):
        Q -= 1
    return Q


def _penalised_degree(learner: Learner, X: np.ndarray, Q: int) -> int:
    """The largest degree up to Q whose Z fits in memory, and whose penalty outweighs rounding."""
    N, d = X.shape

    def suits(n: int) -> bool:
        return 4 * 8 * N * n <= learner.max_bytes and is_firm(learner.penalty, N, n)

    while Q >= 0 and not suits(n_terms(d, Q)):
        Q -= 1
    return Q


def _shared_rungs(
    learner: Learner, X: np.ndarray, y: np.ndarray, max_degree: int, splits: list[Split]
) -> list[Rung]:
    """As many of the lowest degrees as can share their work."""
    rows = min([len(y), *(len(train) for train, _ in splits)])
    Q = _shortcut_degree(X.shape[1], max_degree, rows, len(splits), learner.max_bytes)
    if learner.algorithm == "least_squares" and not learner.penalty:
        with progress(2 * len(y), tr("rows", "处理数据")) as bar:
            basis, W, table = nested_least_squares.all_degrees(X, y, Q, splits, bar.update)
    elif (Q := _penalised_degree(learner, X, Q)) >= 0:
        with progress((Q + 1) * (1 + len(splits)), tr("fits", "拟合")) as bar:
            basis, W, table = penalised_sweep.all_degrees(learner, X, y, Q, splits, bar.update)
    else:
        return []
    return [(Polynomial(basis, w), row) for w, row in zip(W.T, table, strict=True)]


def _refitted_rungs(
    learner: Learner, X: np.ndarray, y: np.ndarray, degrees: range, splits: list[Split]
) -> Iterator[Rung]:
    first = degrees.start
    whole = chain(learner, X, y, first)
    parts = [(chain(learner, X[train], y[train], first), test) for train, test in splits]
    with progress(len(degrees) * (1 + len(parts)), tr("fits", "拟合")) as bar:
        for _ in degrees:
            g, *row = next(whole)
            bar.update()
            for fits, test in parts:
                g_fold, _, _ = next(fits)
                row.append(error(g_fold(X[test]), y[test]))
                bar.update()
            yield g, np.array(row)


def _rungs(
    learner: Learner, X: np.ndarray, y: np.ndarray, top: int, splits: list[Split], ladder: bool
) -> Iterator[Rung]:
    # A ladder may stop at once, and then shared work on the higher degrees would be wasted.
    shared = [] if ladder and learner.penalty else _shared_rungs(learner, X, y, top, splits)
    yield from shared
    if len(shared) <= top:
        yield from _refitted_rungs(learner, X, y, range(len(shared), top + 1), splits)


def sweep(
    X: ArrayLike,
    y: ArrayLike,
    max_degree: int,
    *,
    algorithm: str = "least_squares",
    cv: Any = 5,
    penalty: float = 0,
    target: float | None = None,
    max_updates: int = 1000,
    rng: Seed = 0,
    max_bytes: float = size_limits.MAX_BYTES,
) -> Sweep:
    """Fit every degree from 0 to `max_degree`, and recommend one. y has any two labels.

    `cv` is a number of stratified folds, shuffled by `rng`, or scikit-learn splits, or None for no
    validation. The recommendation is the smallest Q within one standard error of the best.
    Given a `target`, the sweep is a ladder: it stops at, and recommends, the first Q with
    E_in ≤ target. It also stops, with a `note`, before a degree that needs more than `max_bytes`.
    """
    X, max_degree = arguments.matrix("X", X), checked_degree(max_degree)
    y = tasks.labels(y, len(X))
    y = signs(y)[1]
    goal = -1.0 if target is None else arguments.non_negative("target", target)
    learner = Learner(algorithm, penalty, max_updates, None, max_bytes)
    splits = _splits(X, y, cv, rng)
    fits, rows, note = [], [], ""
    try:
        for g, row in _rungs(learner, X, y, max_degree, splits, ladder=target is not None):
            fits.append(g)
            rows.append(row)
            if row[1] <= goal:
                break
    except size_limits.TooLarge as why:
        if not rows:
            raise
        note = tr(
            f"Stopped at Q = {len(rows) - 1}: {why}.", f"在 Q = {len(rows) - 1} 处停止。{why}。"
        )

    table = np.transpose(rows)
    loss, e_in, errors = table[0], table[1], table[2:]
    if splits:
        e_val, se = errors.mean(axis=0), validation.standard_error(errors)
    else:
        e_val, se = np.full((2, len(rows)), np.nan)
    Q = len(rows) - 1
    if e_in[-1] <= goal:
        note = tr(
            f"Stopped at Q = {Q}: E_in has reached the target, {goal:g}.",
            f"在 Q = {Q} 处停止：E_in 已达到目标 {goal:g}。",
        )
    else:
        if target is not None:
            note += tr(
                f" No degree reached the target E_in, {goal:g}.",
                f"没有哪个次数使 E_in 达到目标 {goal:g}。",
            )
        if splits:
            Q = validation.simplest_near_best(errors)
    terms = np.array([n_terms(X.shape[1], q) for q in range(len(rows))])
    return Sweep(terms, e_in, e_val, se, np.minimum.accumulate(loss), Q, note.strip(), fits)
