"""The library refuses sparse matrices, and says how to convert them."""

import numpy as np
import pytest
from scipy import sparse

import course_utils as cu

X, y = cu.datasets.circle(20, rng=0)
LEARNERS = [cu.pla, cu.pocket, cu.least_squares, cu.logistic, cu.logistic_fixed_step, cu.min_error]
CALLS = [
    lambda S: cu.phi(S, 2),
    lambda S: cu.sweep(S, y, 2),
    lambda S: cu.is_separable(S, y),
    lambda S: cu.is_separable(X, S[:, :1]),
    lambda S: cu.zero_one_error(S, y, np.ones(2)),
    lambda S: cu.PolynomialClassifier().fit(S, y),
    lambda S: cu.PolynomialRegressor().fit(X, y).predict(S),
    cu.count_dichotomies,
    cu.classify_conic,
    *(lambda S, learn=learn: learn(S, y) for learn in LEARNERS),
]


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array])
@pytest.mark.parametrize("call", CALLS)
def test_a_sparse_matrix_is_refused_with_advice(call, kind):
    with pytest.raises((ValueError, TypeError), match=r"(?i)sparse.*\.toarray\(\)"):
        call(kind(X))
