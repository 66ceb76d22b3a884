"""The warm-started solver of penalised logistic regression."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.models import penalised_logistic


@settings(max_examples=40)
@given(st.integers(0, 999), st.floats(-6, 4), st.floats(0, 30), st.booleans())
def test_the_minimum_is_reached_from_any_warm_start(seed, power, spread, stale):
    rng = np.random.default_rng(seed)
    N, n = rng.integers(3, 60, 2)
    Z = np.c_[np.ones(N), rng.uniform(-1, 1, (N, n))]
    labels = np.r_[1, -1, np.sign(Z[2:, 1] + rng.normal(0, rng.random() ** 3, N - 2))]
    guess = penalised_logistic.Guess(rng.normal(0, spread, n + 1), np.eye(n + 1) if stale else None)
    w = penalised_logistic.logistic(Z, labels, 10**power, guess).w
    doubt = np.exp(-np.logaddexp(0, labels * (Z @ w)))
    assert (labels * doubt) @ Z == pytest.approx(2 * 10**power * np.r_[0, w[1:]], abs=1e-6)
