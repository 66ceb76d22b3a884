"""Capacity where floats round Z, against exact oracles on the points before their shift."""

import warnings
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import count_dichotomies, is_separable, min_error, phi, zero_one_error
from course_utils.maths import exact_algebra, separability

OFFSETS = [0, 1996, -1e5, 1e6, 1.7e9]
YEARS, ALTERNATING = np.c_[1996:2003], (-1) ** np.arange(7)


def by_simplex(points, Q, y):
    """Separable unless a mixture of the rows y·z is 0: the first phase, with Bland's rule."""
    powers = [(i, j) for i, j in product(range(Q + 1), repeat=2) if i + j <= Q]
    rows = [[s * a**i * b**j for (a, b), s in zip(points, y, strict=True)] for i, j in powers]
    table = Fraction(1) * np.array([[*row, 0] for row in rows] + [[1] * (len(y) + 1)], object)
    cost, basis = table.sum(axis=0), list(range(len(y), len(y) + len(table)))
    while cost[-1]:
        if not (cost[:-1] > 0).any():
            return True
        j = np.argmax(cost > 0)
        allowed = np.flatnonzero(table[:, j] > 0)
        i = min(allowed, key=lambda i: (table[i, -1] / table[i, j], basis[i]))
        pivot, basis[i] = table[i] / table[i, j], j
        table, cost = table - np.outer(table[:, j], pivot), cost - cost[j] * pivot
        table[i] = pivot
    return False


def fewest_on_a_line(x, y, Q):
    """A polynomial of degree Q changes sign at most Q times."""
    best = {(1, 0): 0, (-1, 0): 0}
    for value in np.unique(x):
        before, best, here = best, {}, y[x == value]
        for ((last, changes), errors), sign in product(before.items(), [1, -1]):
            state = sign, changes + (sign != last)
            if state[1] <= Q:
                best[state] = min(best.get(state, len(y)), errors + np.sum(here != sign))
    return min(best.values())


def ring(N):
    t = 2 * np.pi * np.arange(N) / N
    return np.c_[np.cos(t), np.sin(t)]


@pytest.mark.parametrize("Q", range(1, 7))
@pytest.mark.parametrize("offset", OFFSETS)
def test_one_more_point_than_the_degree_is_shattered_and_no_more(Q, offset):
    Z, y = phi(offset + np.c_[: Q + 2] / 10, Q), (-1) ** np.arange(Q + 2)
    assert is_separable(Z[1:], y[1:])
    assert not is_separable(Z, y)
    assert (count_dichotomies(Z[1:]), count_dichotomies(Z)) == (2 ** (Q + 1), 2 ** (Q + 2) - 2)
    twice = np.r_[Z[1:], Z[-1:]]
    assert not is_separable(twice, np.r_[y[1:], -y[-1]])
    assert count_dichotomies(twice) == 2 ** (Q + 1)


@pytest.mark.parametrize("seed", range(30))
def test_many_rows_whose_labels_change_between_neighbours(seed):
    rng, Q = np.random.default_rng(seed), 1 + seed % 6
    draws = [rng.integers(0, 10**6, 500), rng.lognormal(4, 2, 500).round(2), 50 * rng.random(500)]
    x = np.unique(draws[seed // 10] + OFFSETS[seed % 5])
    for changes in (Q, Q + 1):
        y = (-1) ** np.clip(np.arange(len(x)) - rng.integers(400), 0, changes)
        assert is_separable(phi(x[:, None], Q), y) == (changes == Q)


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.sampled_from([1, -1])), max_size=12,
             min_size=4),
    st.integers(1, 3),
    st.tuples(st.sampled_from(OFFSETS), st.sampled_from(OFFSETS)),
    st.sampled_from([1, 100]),
)  # fmt: skip
def test_separability_on_a_shifted_grid_matches_an_exact_simplex(rows, Q, offset, per_unit):
    points, y = [row[:2] for row in rows], [row[2] for row in rows]
    assert is_separable(phi(np.divide(points, per_unit) + offset, Q), y) == by_simplex(points, Q, y)


@pytest.mark.parametrize(
    "Z",
    [
        np.vander(YEARS[:, 0] * 1.0),
        YEARS ** np.arange(7.0),
        phi(YEARS, 7)[:, [3, 1, 5, 7, 6, 2, 4]],
    ],
)
def test_powers_are_recognised_in_any_order_and_without_phi(Z):
    assert is_separable(Z, ALTERNATING)
    assert count_dichotomies(Z) == 128


def test_a_missing_power_is_not_filled_in_by_the_shift():
    Z = phi(YEARS[:3], 2)
    assert not is_separable(Z[:, [0, 2]], [1, -1, 1])
    assert is_separable(Z, [1, -1, 1])


@pytest.mark.parametrize("offset", [0, 3, 1000, 1e5])
def test_rounded_points_on_a_circle_or_line_count_as_lying_on_it(offset):
    assert count_dichotomies(phi(ring(9) + offset, 2)) == 2 * sum(comb(8, k) for k in range(5))
    assert count_dichotomies(phi(np.outer(range(5), [0.1, 1 / 3]) + offset, 2)) == 22
    Z = phi(np.r_[ring(6), [[0.2, 0.1]]] + offset, 2)  # only some of the rows are dependent
    assert not is_separable(Z, ALTERNATING)
    assert count_dichotomies(Z) == 2 * 62


@pytest.mark.parametrize("gap", [1e-9, 1e-13, np.pi * 1e-13])
def test_a_gap_wider_than_rounding_is_separable(gap):
    assert is_separable(phi([[0], [1], [1 + gap], [2]], 1), [-1, -1, 1, 1])


def test_a_gap_made_by_rounding_is_not_separable():
    assert not is_separable(phi([[0], [0.3], [0.1 + 0.2], [1]], 1), [-1, -1, 1, 1])


def test_whole_numbers_are_never_taken_for_rounded():
    nearly_a_line = [[0, 0], [102334155, 165580141], [165580141, 267914296]]  # its area is ½
    assert count_dichotomies(phi(nearly_a_line, 1)) == 8
    assert is_separable(phi(nearly_a_line, 1), [1, -1, 1])


@pytest.mark.parametrize("Z", [phi(ring(7) + 1e10, 2), 3 * phi(YEARS, 6)])
def test_an_answer_that_depends_on_lost_digits_is_refused(Z):
    with pytest.raises(ValueError, match="cannot settle.*Centre"):
        count_dichotomies(Z)


def test_a_proof_that_would_take_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(separability, "MAX_PRODUCTS", 10)
    with pytest.raises(ValueError, match="too large"):
        is_separable(phi([[0], [1], [2], [3], [10**9]], 4), ALTERNATING[:5])


@pytest.mark.parametrize("size", [1e-310, 1e-20, 1e300])
def test_units_do_not_matter(size):
    assert is_separable([[1, size], [1, 2 * size]], [1, -1])
    assert is_separable([[size], [1]], [1, 1])
    assert not is_separable([[size], [1]], [1, -1])


def test_min_errors_weights_separate_years_in_floats():
    Z, y = phi(YEARS[:5], 4), ALTERNATING[:5]
    fit = min_error(Z, y)
    assert fit.converged
    assert zero_one_error(Z, y, fit.w) == 0


def test_min_error_falls_back_to_a_lower_degree_if_floats_cannot_hold_the_weights():
    x = np.arange(40)
    y = np.where((x > 15) ^ np.isin(x, [5, 30]), 1, -1)
    Z = phi(1.7e9 + x[:, None], 5)
    with pytest.warns(RuntimeWarning, match="cannot hold.*get 0 of the rows"):
        fit = min_error(Z, y, time_limit=1e6)
    assert not fit.converged
    assert zero_one_error(Z, y, fit.w) <= 2 / 40


@pytest.mark.parametrize("seed", range(25))
def test_min_error_is_right_or_says_why_not(seed):
    rng, Q = np.random.default_rng(seed), 1 + seed % 4
    x, y = rng.integers(0, 12, 30), rng.choice([-1, 1], 30)
    Z, least = phi(x[:, None] + OFFSETS[seed % 5], Q), fewest_on_a_line(x, y, Q)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        fit = min_error(Z, y, time_limit=1e6)
    if said:
        assert Q > 1
        assert not fit.converged
        assert f"get {least} of the rows" in str(said[0].message)
    else:
        assert fit.converged
        assert zero_one_error(Z, y, fit.w) == least / 30


def test_min_error_finds_a_margin_too_narrow_for_the_program():
    x = np.arange(400)
    y = np.where(np.isin(x, [100, 101, 103, 300]), 1, -1)
    Z = phi(x[:, None], 4)
    fit = min_error(Z, y, time_limit=1e6)
    assert fit.converged
    assert zero_one_error(Z, y, fit.w) == fewest_on_a_line(x, y, 4) / 400


@given(st.lists(st.lists(st.integers(-3, 3), min_size=3, max_size=3), min_size=1, max_size=5))
def test_exact_rank_and_dependence_agree_with_numpy(rows):
    M, rank = np.array(rows, object) * 10**30, np.linalg.matrix_rank(rows)
    shares = exact_algebra.dependence(M, lambda: None)
    assert exact_algebra.rank(M) == rank
    assert (shares is None) == (rank == len(rows))
    assert shares is None or (shares.any() and not (shares @ M).any())
