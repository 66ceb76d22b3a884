"""The search inside `min_error`: for weights with few mistakes, and for a floor under them."""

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
from course_utils.maths.separability import Prover, Unsettled
from course_utils.settings import tr

TOUCHING = 1e-9  # a unit row this close to a hyperplane may lie on it
MIP_MARGIN = 2e-5  # safely above what HiGHS's integer tolerance of 1e-6 can hide
MAX_TRIALS = 40_000_000  # hyperplanes × rows, past which the mixed-integer program takes over


def min_error(
    Z: ArrayLike, y: ArrayLike, *, time_limit: float = 10, w0: ArrayLike | None = None
) -> Fit:
    """The weights with the fewest 0/1 mistakes; `converged` says whether that is proven.

    Small problems are searched exhaustively, and others go to mixed-integer programs. When
    `time_limit` seconds run out, the result is the best found, and never worse than `w0`.
    Z is read as in `is_separable`. If floats cannot hold the best weights, a warning says so.
    """
    Z, y = arguments.sample(Z, y)
    deadline = monotonic() + arguments.non_negative("time_limit", time_limit)
    w = _start(Z, y, w0)
    if not solvers.mistakes(Z @ w, y) or not Z.any():
        return Fit(w, True, 0)
    search = Search(Z, y, w, deadline)
    search.run()
    if search.errors > search.reached:
        warnings.warn(
            tr(
                f"floats cannot hold the best weights found, which get {search.reached} of the "
                f"rows wrong; those returned get {search.errors} wrong. Centre the features "
                "before you transform them.",
                f"找到的最优权重会分错 {search.reached} 行，但浮点数无法表示它们；"
                f"返回的权重会分错 {search.errors} 行。请先对特征做中心化再转换。",
            ),
            RuntimeWarning,
            stacklevel=2,
        )
    return Fit(search.w, search.errors <= search.floor, 1)


def _start(Z: np.ndarray, y: np.ndarray, w0: ArrayLike | None) -> np.ndarray:
    """The best of `w0`, a short run of pocket, and 0."""
    U, T, _ = solvers.scaled_span(Z)
    from_least_squares = solvers.pla_steps(U, y, U.T @ y)
    v, _, _ = solvers.best(from_least_squares, y, max_updates=min(500, 10**7 // Z.size))
    starts = [T @ v, np.zeros(Z.shape[1])]
    if w0 is not None:
        starts.insert(0, arguments.weights("w0", w0, Z.shape[1]))
    return min(starts, key=lambda w: solvers.mistakes(Z @ w, y))


def widest(prover: Prover, rows: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Weights for Z from the v in [−1, 1]^r that maximises min(y·Av): a linear program."""
    A = y[:, None] * prover.frame.A[rows]
    N, r = A.shape
    above = LinearConstraint(np.column_stack([A, -np.ones(N)]), lb=0)
    # HiGHS's tolerances are absolute, so a large box and cost resolve narrower margins.
    found = milp([0] * r + [-1e3], constraints=above, bounds=Bounds(-1e3, 1e3))
    v = np.zeros(r) if found.x is None else found.x[:r] / 1e3
    return prover.matrix.to_Z(prover.frame.T @ v)


def _merged(Z: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first comes, and the sum of its labels, if w can matter to it."""
    _, first, group = np.unique(Z, axis=0, return_index=True, return_inverse=True)
    votes = np.bincount(group.ravel(), y)
    order = np.argsort(first)
    order = order[(votes[order] != 0) & Z[first[order]].any(axis=1)]
    return first[order], votes[order]


def _normals(A: np.ndarray, blur: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """In batches, the normals of the hyperplanes through r − 1 rows, in both directions.

    With each comes how far it may be off, if the rows are off by `blur`.
    """
    N, r = A.shape
    subsets = combinations(range(N), r - 1)
    while batch := list(islice(subsets, 1 + 200_000 // (N + r * r))):
        rows = A[np.array(batch, dtype=int)]
        Q, R = np.linalg.qr(rows.transpose(0, 2, 1), mode="complete")
        height = np.abs(R.diagonal(axis1=1, axis2=2)).min(axis=1, initial=1)
        # Dependent rows fix no hyperplane, and any through them will do.
        off = np.divide(blur, height, out=np.zeros(len(batch)), where=height > blur)
        yield np.vstack([Q[:, :, -1], -Q[:, :, -1]]), np.r_[off, off]


def _options(until: float) -> dict[str, float]:
    return {"time_limit": max(until - monotonic(), 0), "mip_rel_gap": 0}


class Search:
    """Each step may improve `w`, lower `reached` or raise `floor`, until they meet.

    `w` makes `errors` mistakes in floats. Some hypothesis makes `reached`, though floats may not
    hold its weights. None makes fewer than `floor`.
    """

    def __init__(self, Z: np.ndarray, y: np.ndarray, w: np.ndarray, deadline: float) -> None:
        self.Z, self.labels, self.w, self.deadline = Z, y, w, deadline
        self.errors = self.reached = solvers.mistakes(Z @ w, y)
        first, votes = _merged(Z, y)
        self.distinct, self.y, self.cost = Z[first], np.sign(votes), np.abs(votes)
        # Whatever w is, one of two equal rows with opposite labels is wrong, as is +1 on zeros.
        zeros = ~Z.any(axis=1)
        pairs = round(np.sum(~zeros) - self.cost.sum()) // 2
        self.floor = self.forced = pairs + int(np.sum(y[zeros] > 0))
        self.cores: list[np.ndarray] = []
        self.hits = np.zeros(len(first))  # how many cores each row is in

    def run(self) -> None:
        if self._is_over():
            return
        self.prover = Prover(self.distinct)
        with suppress(Unsettled):
            self._try_without(np.zeros(len(self.y), dtype=bool))
        N, r = self.prover.frame.A.shape
        if not self._is_over() and r and comb(N, r - 1) * (N + r**3) <= MAX_TRIALS:
            self._by_trial()
        with suppress(Unsettled):
            self._by_cores(self._after(1 / 3))
        with suppress(Unsettled):
            if not self._is_over() and r:
                self._by_program(self._after(3 / 4))
            self._by_cores(self.deadline)
        if self.errors > self.reached:
            self._by_lower_degree()

    def _by_lower_degree(self) -> None:
        """Floats may hold the best weights of a lower degree, whose terms cancel less."""
        degrees = np.array([len(term) for term in self.prover.matrix.terms])
        lower = degrees < degrees.max()
        if self.Z[:, lower].any():
            search = Search(self.Z[:, lower], self.labels, np.zeros(lower.sum()), self.deadline)
            search.run()
            w = np.zeros(len(lower))
            w[lower] = search.w
            self.offer(w)

    def _is_over(self) -> bool:
        return self.reached <= self.floor

    def _after(self, share: float) -> float:
        """When this share of the time that is left will have passed."""
        now = monotonic()
        return now + share * (self.deadline - now)

    def offer(self, w: np.ndarray) -> None:
        if (errors := solvers.mistakes(self.Z @ w, self.labels)) < self.errors:
            self.w, self.errors, self.reached = w, errors, min(errors, self.reached)

    def _try_without(self, excused: np.ndarray) -> np.ndarray | None:
        """Separate the other rows, or return a core of them."""
        rows = np.flatnonzero(~excused)
        if not len(rows):
            return None
        w, core = self.prover.decide(rows, self.y[rows])
        if w is None:
            return core
        errors = self.forced + round(self.cost @ excused)
        if errors < self.reached:
            self.reached = errors
            self.offer(widest(self.prover, rows, self.y[rows]))
            self.offer(self.prover.matrix.to_Z(w))
        return None

    def _by_trial(self) -> None:
        """Any hyperplane can be moved until it touches r − 1 rows, without crossing one.

        So try all of those, and tilt each to suit the rows it touches. In general position the
        tilt always works.
        """
        frame, y, cost = self.prover.frame, self.y, self.cost
        A = frame.A
        best, fewest, floor = np.zeros(frame.rank), np.inf, np.inf
        for V, off in _normals(A, frame.doubt.max()):
            if monotonic() > self.deadline:
                floor = 0
                break
            margins = (V @ A.T) * y
            floor = min(floor, ((margins < -TOUCHING - off[:, None]) @ cost).min())
            wrong = ((margins < -TOUCHING) @ cost).astype(int)
            for i in np.argsort(wrong)[:50]:
                if wrong[i] >= fewest:
                    break
                on = np.abs(margins[i]) <= TOUCHING
                tilt = np.linalg.lstsq(A[on], y[on], rcond=TOUCHING)[0]
                room = np.abs(margins[i, ~on]).min(initial=1) / (2 * np.linalg.norm(tilt) + 1)
                v = V[i] + room * tilt
                if (count := (y * (A @ v) < 1e-13) @ cost) < fewest:
                    best, fewest = v, count
        if frame.complete:
            self.floor = max(self.floor, self.forced + round(floor))
        self._take(best, y * (A @ best) < 1e-13)

    def _take(self, v: np.ndarray, excused: np.ndarray) -> None:
        self.offer(self.prover.matrix.to_Z(self.prover.frame.T @ v))
        if self.forced + self.cost @ excused < self.reached:
            with suppress(Unsettled):
                self._try_without(excused)

    def _by_program(self, until: float) -> None:
        """Minimise Σ ξ, where ξ_n = 1 excuses row n from its margin.

        This overlooks narrow margins, so it finds weights but proves nothing.
        """
        A = self.prover.frame.A
        N, r = A.shape
        excuse = sparse.diags_array(np.abs(A).sum(axis=1) + MIP_MARGIN)
        is_excuse, cost = np.r_[np.zeros(r), np.ones(N)], np.r_[np.zeros(r), self.cost]
        found = milp(
            cost,
            integrality=is_excuse,
            bounds=Bounds(is_excuse - 1, 1),
            constraints=[
                LinearConstraint(sparse.hstack([self.y[:, None] * A, excuse]), lb=MIP_MARGIN),
                LinearConstraint(cost, ub=self.reached - self.forced - 1),
            ],
            options=_options(until),
        )
        if found.x is not None:
            excused = found.x[r:] > 0.5
            self._try_without(excused)
            self.offer(self.prover.matrix.to_Z(self.prover.frame.T @ found.x[:r]))

    def _by_cores(self, until: float) -> None:
        """Every w errs on a row of each core, so the cheapest way to hit them all is a floor.

        If the rows that it leaves are separable, the floor is reached. If not, they hold new cores.
        """
        while not self._is_over() and (excused := self._hit(until)) is not None:
            self.floor = max(self.floor, self.forced + round(self.cost @ excused))
            while not self._is_over() and (core := self._try_without(excused)) is not None:
                if monotonic() > until or not self._learn(core):
                    return
                excused[core[np.argmax(self.hits[core] / self.cost[core])]] = True
            for n in np.flatnonzero(excused):  # take back each row that can be right after all
                if self._is_over() or monotonic() > until:
                    return
                excused[n] = False
                if (core := self._try_without(excused)) is not None:
                    excused[n] = True
                    self._learn(core)

    def _learn(self, core: np.ndarray) -> bool:
        # With no constant column, a core's labels may all be −1, and scores of 0 then suit it.
        # If it spans Z, only w = 0 gives those, and the search began from weights as good.
        A = self.prover.frame.A
        if self.y[core].max() < 0 and np.linalg.matrix_rank(A[core], TOUCHING) < A.shape[1]:
            return False
        self.cores.append(core)
        self.hits[core] += 1
        return True

    def _hit(self, until: float) -> np.ndarray | None:
        """The cheapest set with a row of every core, if there is time to find it."""
        cores = self.cores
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
            options=_options(until),
        )
        return found.x > 0.5 if found.status == 0 else None
