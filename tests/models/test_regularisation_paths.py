"""Ridge and the lasso at many penalties at once."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from course_utils import datasets, phi
from course_utils.models.regularisation_paths import lasso_path, ridge_path

PENALTIES = np.logspace(-3, 3, 7)
SAMPLES = st.tuples(st.integers(8, 60), st.integers(1, 6), st.integers(0, 99))


def sample(N, Q, seed):
    X, y = datasets.xor(N, noise=0.1, rng=seed)
    return phi(X, Q), y


@given(SAMPLES)
def test_ridge_is_scikit_learns(setting):
    Z, y = sample(*setting)
    fit = Ridge(alpha=PENALTIES).fit(Z[:, 1:], np.outer(y, np.ones(7)))
    assert ridge_path(Z, y, PENALTIES) == pytest.approx(np.c_[fit.intercept_, fit.coef_], abs=1e-6)


@given(SAMPLES)
def test_the_lasso_meets_its_optimality_conditions(setting):
    """The loss is convex, so these conditions on its slope prove the minimum."""
    Z, y = sample(*setting)
    for lam, w in zip(PENALTIES, lasso_path(Z, y, PENALTIES), strict=True):
        constant, *others = 2 * Z.T @ (y - Z @ w)
        downhill, used = np.array(others), w[1:] != 0
        assert constant == pytest.approx(0, abs=1e-6)
        assert downhill[used] == pytest.approx(lam * np.sign(w[1:][used]), abs=1e-6)
        assert np.all(np.abs(downhill) <= lam + 1e-6)
