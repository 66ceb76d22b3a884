"""Find the weights with the fewest 0/1 mistakes, and prove that no weights make fewer."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, islice
from math import comb
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from course_utils.maths import arguments, solvers
from course_utils.maths.learners import Fit
from course_utils.maths.separability import Inconclusive, Prover
from course_utils.settings import tr

ON_PLANE = 1e-9  # a unit row this close to a hyperplane may lie on it
MIP_MARGIN = 2e-5  # safely above what HiGHS's integer tolerance of 1e-6 can hide
MAX_TRIALS = 40_000_000  # hyperplanes × rows, past which the mixed-integer program takes over
MAX_MIP_ROWS = 2000  # on more, HiGHS overruns its time limit many times over, and gains little


def min_error(
    Z: ArrayLike, y: ArrayLike, *, time_limit: float = 10, w0: ArrayLike | None = None
) -> Fit:
    """Return the weights with the fewest 0/1 mistakes. `converged` says whether that is proven.

    Small problems are searched exhaustively, and others go to mixed-integer programs. When
    `time_limit` seconds run out, the result is the best found, and never worse than `w0`. A
    step of linear algebra on Z is not interrupted, so a very large Z can take a little longer.

    Rounding is treated as in `is_separable`. If floats cannot hold the best weights, a warning says
    so.
    """
    Z, y = arguments.labelled_rows(Z, y)
    deadline = monotonic() + arguments.non_negative("time_limit", time_limit)
    w = _initial_weights(Z, y, w0)
    if not solvers.mistakes(Z @ w, y) or not Z.any():
        return Fit(w, True, 0)
    search = Search(Z, y, w, deadline)
    search.run()
    if search.errors > search.upper_bound:
        warnings.warn(
            tr(
                f"floats cannot hold the best weights found, which get {search.upper_bound} of the "
                f"rows wrong; those returned get {search.errors} wrong. Centre the features "
                "before you transform them.",
                f"找到的最优权重会分错 {search.upper_bound} 行，但浮点数无法表示它们；"
                f"返回的权重会分错 {search.errors} 行。请先对特征做中心化再转换。",
            ),
            RuntimeWarning,
            stacklevel=2,
        )
    return Fit(search.w, search.errors <= search.lower_bound, 1)


def _initial_weights(Z: np.ndarray, y: np.ndarray, w0: ArrayLike | None) -> np.ndarray:
    """Return the best of `w0`, a short run of pocket, and 0."""
    U, T, _ = solvers.scaled_span(Z)
    from_least_squares = solvers.pla_steps(U, y, U.T @ y)
    v, _, _ = solvers.pocket_weights(from_least_squares, y, max_updates=min(500, 10**7 // Z.size))
    starts = [T @ v, np.zeros(Z.shape[1])]
    if w0 is not None:
        starts.insert(0, arguments.weights("w0", w0, Z.shape[1]))
    return min(starts, key=lambda w: solvers.mistakes(Z @ w, y))


def _max_margin_weights(prover: Prover, rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return weights for Z from the v in [−1, 1]^r that maximises min(y·Av): a linear program."""
    A = y[:, None] * prover.floats.A[rows]
    N, r = A.shape
    above = LinearConstraint(np.column_stack([A, -np.ones(N)]), lb=0)
    # HiGHS's tolerances are absolute, so a large box and cost resolve narrower margins.
    found = milp(
        [0] * r + [-1e3],
        constraints=above,
        bounds=Bounds(-1e3, 1e3),
        options=_milp_options(prover.deadline),
    )
    v = np.zeros(r) if found.x is None else found.x[:r] / 1e3
    return prover.matrix.to_Z(prover.floats.T @ v)


def _distinct_rows(Z: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where each distinct row first appears, and the sum of its labels.

    Rows of zeros, and rows whose labels cancel, are left out: w cannot change their mistakes.
    """
    _, first, group = np.unique(Z, axis=0, return_index=True, return_inverse=True)
    votes = np.bincount(group.ravel(), y)
    order = np.argsort(first)
    order = order[(votes[order] != 0) & Z[first[order]].any(axis=1)]
    return first[order], votes[order]


def _normals(A: np.ndarray, rounding: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield, in batches, both normals of each hyperplane through r − 1 of the rows.

    With each comes a bound on its error, given that the rows are off by up to `rounding`.
    """
    N, r = A.shape
    subsets = combinations(range(N), r - 1)
    while batch := list(islice(subsets, 1 + 200_000 // (N + r * r))):
        rows = A[np.array(batch, dtype=int)]
        Q, R = np.linalg.qr(rows.transpose(0, 2, 1), mode="complete")
        height = np.abs(R.diagonal(axis1=1, axis2=2)).min(axis=1, initial=1)
        # Dependent rows fix no hyperplane, and any through them will do.
        off = np.divide(rounding, height, out=np.zeros(len(batch)), where=height > rounding)
        yield np.vstack([Q[:, :, -1], -Q[:, :, -1]]), np.r_[off, off]


def _milp_options(until: float) -> dict[str, float]:
    return {"time_limit": max(until - monotonic(), 0), "mip_rel_gap": 0}


class Search:
    """Bring an upper and a lower bound on the number of mistakes together, until time runs out.

    `w` is the best weights so far, and makes `errors` mistakes in floats. Some hypothesis makes
    `upper_bound` mistakes, though floats may not hold its weights. None makes fewer than
    `lower_bound`. A core is a set of rows that no weights separate.
    """

    def __init__(self, Z: np.ndarray, y: np.ndarray, w: np.ndarray, deadline: float) -> None:
        self.Z, self.labels, self.w, self.deadline = Z, y, w, deadline
        self.errors = self.upper_bound = solvers.mistakes(Z @ w, y)
        first, votes = _distinct_rows(Z, y)
        self.distinct, self.y, self.cost = Z[first], np.sign(votes), np.abs(votes)
        # Whatever w is, one of two equal rows with opposite labels is wrong, as is +1 on zeros.
        zeros = ~Z.any(axis=1)
        pairs = round(np.sum(~zeros) - self.cost.sum()) // 2
        self.lower_bound = self.unavoidable = pairs + int(np.sum(y[zeros] > 0))
        self.cores: list[np.ndarray] = []
        self.hits = np.zeros(len(first))  # how many cores each row is in

    def run(self) -> None:
        """Try each method in turn, the cheapest first."""
        if self._is_proven():
            return
        self.prover = Prover(self.distinct, self.deadline)
        with suppress(Inconclusive):
            self._separate_without(np.zeros(len(self.y), dtype=bool))
        N, r = self.prover.floats.A.shape
        if not self._is_proven() and r and comb(N, r - 1) * (N + r**3) <= MAX_TRIALS:
            self._try_all_hyperplanes()
        with suppress(Inconclusive):
            self._hit_cores(self._time_after(1 / 3))
        with suppress(Inconclusive):
            if not self._is_proven() and r and N <= MAX_MIP_ROWS:
                self._solve_mixed_integer(self._time_after(3 / 4))
            self._hit_cores(self.deadline)
        if self.errors > self.upper_bound:
            self._try_lower_degree()

    def _try_lower_degree(self) -> None:
        """Search again without the highest degree, whose weights floats may fail to hold."""
        degrees = np.array([len(term) for term in self.prover.matrix.terms])
        lower = degrees < degrees.max()
        if self.Z[:, lower].any():
            search = Search(self.Z[:, lower], self.labels, np.zeros(lower.sum()), self.deadline)
            search.run()
            w = np.zeros(len(lower))
            w[lower] = search.w
            self._keep_if_better(w)

    def _is_proven(self) -> bool:
        return self.upper_bound <= self.lower_bound

    def _time_after(self, share: float) -> float:
        """Return the moment when this share of the remaining time will have passed."""
        now = monotonic()
        return now + share * (self.deadline - now)

    def _keep_if_better(self, w: np.ndarray) -> None:
        if (errors := solvers.mistakes(self.Z @ w, self.labels)) < self.errors:
            self.w, self.errors, self.upper_bound = w, errors, min(errors, self.upper_bound)

    def _separate_without(self, excluded: np.ndarray) -> np.ndarray | None:
        """Try to separate all but the excluded rows. Return a core of them if that fails."""
        rows = np.flatnonzero(~excluded)
        if not len(rows):
            return None
        w, core = self.prover.decide(rows, self.y[rows])
        if w is None:
            return core
        errors = self.unavoidable + round(self.cost @ excluded)
        if errors < self.upper_bound:
            self.upper_bound = errors
            self._keep_if_better(_max_margin_weights(self.prover, rows, self.y[rows]))
            self._keep_if_better(self.prover.matrix.to_Z(w))
        return None

    def _try_all_hyperplanes(self) -> None:
        """Try every hyperplane through r − 1 rows, tilted to put those rows on their right sides.

        That is exhaustive, since any hyperplane can be moved until it touches r − 1 rows, without
        crossing one. In general position the tilt always works.
        """
        floats, y, cost = self.prover.floats, self.y, self.cost
        A = floats.A
        best, fewest, lower_bound = np.zeros(floats.rank), np.inf, np.inf
        for V, off in _normals(A, floats.error_bound.max()):
            if monotonic() > self.deadline:
                lower_bound = 0
                break
            margins = (V @ A.T) * y
            lower_bound = min(lower_bound, ((margins < -ON_PLANE - off[:, None]) @ cost).min())
            wrong = ((margins < -ON_PLANE) @ cost).astype(int)
            for i in np.argsort(wrong)[:50]:
                if wrong[i] >= fewest:
                    break
                on = np.abs(margins[i]) <= ON_PLANE
                tilt = np.linalg.lstsq(A[on], y[on], rcond=ON_PLANE)[0]
                room = np.abs(margins[i, ~on]).min(initial=1) / (2 * np.linalg.norm(tilt) + 1)
                v = V[i] + room * tilt
                if (count := (y * (A @ v) < 1e-13) @ cost) < fewest:
                    best, fewest = v, count
        if floats.has_full_span:
            self.lower_bound = max(self.lower_bound, self.unavoidable + round(lower_bound))
        self._try_candidate(best, y * (A @ best) < 1e-13)

    def _try_candidate(self, v: np.ndarray, excluded: np.ndarray) -> None:
        """Try v, and try to separate the rows that it is meant to get right."""
        self._keep_if_better(self.prover.matrix.to_Z(self.prover.floats.T @ v))
        if self.unavoidable + self.cost @ excluded < self.upper_bound:
            with suppress(Inconclusive):
                self._separate_without(excluded)

    def _solve_mixed_integer(self, until: float) -> None:
        """Minimise Σ ξ, where ξ_n = 1 frees row n from having to clear the margin.

        This overlooks narrow margins, so it finds weights but proves nothing.
        """
        A = self.prover.floats.A
        N, r = A.shape
        big_m = sparse.diags_array(np.abs(A).sum(axis=1) + MIP_MARGIN)
        is_binary, cost = np.r_[np.zeros(r), np.ones(N)], np.r_[np.zeros(r), self.cost]
        found = milp(
            cost,
            integrality=is_binary,
            bounds=Bounds(is_binary - 1, 1),
            constraints=[
                LinearConstraint(sparse.hstack([self.y[:, None] * A, big_m]), lb=MIP_MARGIN),
                LinearConstraint(cost, ub=self.upper_bound - self.unavoidable - 1),
            ],
            options=_milp_options(until),
        )
        if found.x is not None:
            excluded = found.x[r:] > 0.5
            self._separate_without(excluded)
            self._keep_if_better(self.prover.matrix.to_Z(self.prover.floats.T @ found.x[:r]))

    def _hit_cores(self, until: float) -> None:
        """Raise the lower bound by the implicit hitting set method.

        Every w errs on a row of each core, so the cheapest set with a row of every core gives a
        lower bound. If the other rows are separable, that bound is reached. If not, they hold new
        cores.
        """
        while not self._is_proven() and (excluded := self._cheapest_hitting_set(until)) is not None:
            self.lower_bound = max(self.lower_bound, self.unavoidable + round(self.cost @ excluded))
            while not self._is_proven() and (core := self._separate_without(excluded)) is not None:
                if monotonic() > until or not self._add_core(core):
                    return
                excluded[core[np.argmax(self.hits[core] / self.cost[core])]] = True
            for n in np.flatnonzero(excluded):  # put back each row that can be right after all
                if self._is_proven() or monotonic() > until:
                    return
                excluded[n] = False
                if (core := self._separate_without(excluded)) is not None:
                    excluded[n] = True
                    self._add_core(core)

    def _add_core(self, core: np.ndarray) -> bool:
        """Record the core, and return True, if any useful w must err on one of its rows."""
        # With no constant column, a core's labels may all be −1, and scores of 0 then suit it.
        # If it spans Z, only w = 0 gives those, and the search began from weights as good.
        A = self.prover.floats.A
        if self.y[core].max() < 0 and np.linalg.matrix_rank(A[core], ON_PLANE) < A.shape[1]:
            return False
        self.cores.append(core)
        self.hits[core] += 1
        return True

    def _cheapest_hitting_set(self, until: float) -> np.ndarray | None:
        """Return the cheapest set with a row of every core, or None if time runs out."""
        cores = self.cores
        if monotonic() > until:
            return None
        if not cores:
            return np.zeros(len(self.y), dtype=bool)
        members, starts = np.concatenate(cores), np.cumsum([0, *map(len, cores)])
        shape = len(cores), len(self.y)
        holds = sparse.csr_array((np.ones(len(members)), members, starts), shape=shape)
        found = milp(
            self.cost,
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(holds, lb=1),
            options=_milp_options(until),
        )
        return found.x > 0.5 if found.status == 0 else None
