"""`min_error` against brute force, and when its time runs out."""

import subprocess
import sys
from itertools import combinations, count, product
from math import comb

import numpy as np
import pytest
from scipy.optimize import linprog, milp

from course_utils import (
    datasets,
    min_error,
    phi,
    zero_one_error,
)
from course_utils.maths.min_error import MAX_TRIALS, Search
from course_utils.maths.separability import Inconclusive, Prover


def set_clock(monkeypatch, clock):
    monkeypatch.setattr("course_utils.maths.min_error.monotonic", clock)
    monkeypatch.setattr("course_utils.maths.separability.monotonic", clock)


def fewest_by_brute_force(Z, y):
    for k in range(len(y)):
        for kept in map(list, combinations(range(len(y)), len(y) - k)):
            rows = y[kept, None] * Z[kept]
            if linprog(0 * Z[0], -rows, -np.ones(len(kept)), bounds=(None, None)).success:
                return k


@pytest.mark.parametrize("seed", range(12))
def test_min_error_against_brute_force(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (10, 2)) if seed % 2 else rng.normal(size=(10, 2))  # a grid has ties
    Z, y = phi(X, 2 if seed % 3 == 2 else 1), rng.choice([-1, 1], 10)
    least = fewest_by_brute_force(Z, y)
    for trials in (MAX_TRIALS, 0):
        monkeypatch.setattr("course_utils.maths.min_error.MAX_TRIALS", trials)
        fit = min_error(Z, y, time_limit=1e6)
        assert fit.converged
        assert zero_one_error(Z, y, fit.w) == least / 10


@pytest.mark.parametrize("seed", range(10))
def test_the_hitting_set_and_the_mixed_integer_method_each_find_the_minimum(seed, monkeypatch):
    """With no constant column, zero rows and repeats, against every sign pattern in the plane."""
    rng = np.random.default_rng(seed)
    Z, y = rng.integers(-2, 3, (12, 2)), rng.choice([-1, 1], 12)
    least = min(zero_one_error(Z, y, w) for w in product(range(-4, 5), repeat=2))
    monkeypatch.setattr("course_utils.maths.min_error.MAX_TRIALS", 0)
    fit = min_error(Z, y, time_limit=1e6)
    assert zero_one_error(Z, y, fit.w) == least or not fit.converged

    Z = phi(Z, 1)
    least = fewest_by_brute_force(Z[:8], y[:8]) / 8
    monkeypatch.setattr(Search, "_hit_cores", lambda *_: None)
    assert zero_one_error(Z[:8], y[:8], min_error(Z[:8], y[:8], time_limit=1e6).w) == least


@pytest.mark.parametrize("Q", [1, 3])
def test_min_error_claims_no_proof_when_time_runs_out(Q, monkeypatch):
    set_clock(monkeypatch, count().__next__)  # each reading of the clock takes a second
    X, y = datasets.circle(200, noise=0.2, rng=0)
    Z, w0 = phi(X, Q), np.r_[0.6, 0, 0, -1, 0, -1, 0, 0, 0, 0][: comb(Q + 2, 2)]
    fit = min_error(Z, y, time_limit=0, w0=w0)
    assert not fit.converged
    assert zero_one_error(Z, y, fit.w) <= zero_one_error(Z, y, w0)


def test_min_error_keeps_a_start_that_it_has_no_time_to_beat(monkeypatch):
    X, y = datasets.circle(100, noise=0.3, rng=1)
    Z = phi(X, 1)
    best = min_error(Z, y, time_limit=1e6).w
    set_clock(monkeypatch, count().__next__)  # each reading of the clock takes a second
    hurried, started = (min_error(Z, y, time_limit=0, w0=w0).w for w0 in (None, best))
    assert (
        zero_one_error(Z, y, started) == zero_one_error(Z, y, best) < zero_one_error(Z, y, hurried)
    )


def test_the_programs_are_given_only_the_time_that_is_left(monkeypatch):
    clock, ends = [100], []

    def spy(*arguments, **keywords):
        if "options" in keywords:
            ends.append(clock[0] + keywords.pop("options")["time_limit"])
            clock[0] = ends[-1]
        return milp(*arguments, **keywords)

    monkeypatch.setattr("course_utils.maths.min_error.milp", spy)
    monkeypatch.setattr("course_utils.maths.min_error.MAX_TRIALS", 0)
    set_clock(monkeypatch, lambda: clock[0])
    X, y = datasets.circle(16, noise=0.3, rng=0)
    min_error(phi(X, 1), y, time_limit=10)
    assert ends[0] > 100
    assert max(ends) <= 110


def test_exact_arithmetic_gives_up_at_the_deadline():
    X, y = datasets.circle(150, noise=0.3, rng=0)
    Z, rows = phi(X, 1), np.arange(150)
    nearly_dependent = np.c_[Z, Z[:, 1] + 1e-15 * y]
    assert Prover(np.round(nearly_dependent * 2**52)).decide_exactly(rows, y).w is not None
    with pytest.raises(Inconclusive):
        Prover(np.round(nearly_dependent * 2**52), deadline=0).decide_exactly(rows, y)


@pytest.mark.parametrize("N", [30, 3000])
def test_every_program_has_a_time_limit_and_none_is_too_large_to_keep_it(N, monkeypatch):
    programs = []

    def spy(cost, **keywords):
        programs.append((np.sum(keywords.get("integrality", 0)), keywords["options"]["time_limit"]))
        return milp(cost, **keywords)

    monkeypatch.setattr("course_utils.maths.min_error.milp", spy)
    monkeypatch.setattr("course_utils.maths.min_error.MAX_TRIALS", 0)
    set_clock(monkeypatch, count(step=0.01).__next__)
    X, y = datasets.circle(N, noise=0.3, rng=0)
    min_error(phi(X, 2), y, time_limit=1)
    binaries, seconds = np.max(programs, axis=0)
    assert binaries <= 2000
    assert seconds <= 1


@pytest.mark.slow
def test_the_solver_prints_nothing():
    code = """from course_utils import datasets, min_error, phi
for seed in range(6):
    X, y = datasets.circle(40, noise=0.2, rng=seed)
    min_error(phi(X, 2 + seed % 2), y, time_limit=1)"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert run.stdout + run.stderr == b""
