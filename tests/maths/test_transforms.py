"""`phi`, its terms' names and number, and its size limits."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import PolynomialFeatures

from course_utils import n_terms, phi, term_names
from course_utils.maths import size_limits


@given(st.integers(1, 6), st.integers(1, 5), st.integers(0, 6), st.integers(0, 99))
def test_phi_is_polynomial_features(N, d, Q, seed):
    X = np.random.default_rng(seed).normal(size=(N, d))
    oracle = PolynomialFeatures(Q).fit(X)
    np.testing.assert_allclose(phi(X, Q), oracle.transform(X), rtol=1e-13)
    assert n_terms(d, Q) == len(set(term_names(d, Q))) == oracle.n_output_features_
    pure = np.count_nonzero(oracle.powers_, axis=1) <= 1
    np.testing.assert_allclose(phi(X, Q, cross_terms=False), oracle.transform(X)[:, pure])


def test_names_and_counts():
    assert term_names(2, 2) == ["1", "x₁", "x₂", "x₁²", "x₁x₂", "x₂²"]
    assert term_names(12, 1)[-1] == "x₁₂"
    assert term_names(1, 10)[-1] == "x₁¹⁰"
    assert n_terms(2, 50) == 1326
    assert n_terms(np.int8(100), np.int8(100)) > 10**58


def test_integers_do_not_wrap_round():
    assert phi(np.array([[100]], dtype=np.int8), 12)[0, -1] == 1e24


@pytest.mark.parametrize(
    ("X", "Q", "cause"),
    [
        ([1, 2], 2, "2-D"),
        ([[1, 2], [3]], 2, "real numbers"),
        ([["a"]], 2, "real numbers"),
        ([[1j]], 2, "complex"),
        (np.empty((0, 2)), 2, "empty"),
        ([[1, np.nan]], 2, r"NaN.*X\[0, 1\]"),
        ([[1]], -1, "negative"),
        ([[1]], 2.5, "whole"),
        ([[1]], "2", "whole"),
        ([[1]], True, "whole"),
        ([[4000]], 100, "overflows"),
        ([[-4000]], 100, "overflows"),
    ],
)
def test_bad_input_gets_an_error_that_names_the_cause(X, Q, cause):
    with pytest.raises(ValueError, match=cause):
        phi(X, Q)


def test_a_huge_transform_is_refused_before_memory_is_spent():
    tracemalloc.start()
    with pytest.raises(ValueError, match="46,897,636,623,981 columns and needs 37.5 PB.*max_bytes"):
        phi(np.ones((100, 100)), 10)
    with pytest.raises(ValueError, match="limit"):
        term_names(100, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e6


def test_the_caller_sets_the_limit():
    assert phi(np.ones((10, 2)), 2, max_bytes=480).shape == (10, 6)
    with pytest.raises(ValueError, match="limit of 479 bytes"):
        phi(np.ones((10, 2)), 2, max_bytes=479)


@pytest.mark.parametrize(
    ("n", "text"),
    [(999, "999 bytes"), (999_499, "999 kB"), (999_500, "1 MB"), (10**400, "1.00e+400 bytes")],
    ids=lambda value: str(value)[:12],
)
def test_a_number_of_bytes_gets_a_suitable_unit(n, text):
    assert size_limits.format_bytes(n) == text


def test_a_count_too_long_to_read_is_rounded():
    assert size_limits.format_count(1234) == "1,234"
    assert size_limits.format_count(1234 * 10**400) == "1.23e+403"
