"""`PolynomialClassifier` and `PolynomialRegressor` against scikit-learn and mpmath."""

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from course_utils import PolynomialClassifier, PolynomialRegressor, datasets, logistic, phi
from course_utils.maths.transforms import monomials
from course_utils.models.bases import Legendre
from course_utils.models.polynomial import ALGORITHMS
from course_utils.models.table_estimators import TableClassifier, TableRegressor

pytestmark = pytest.mark.filterwarnings("ignore:PLA stopped", "ignore:Skipping check")
X, y = datasets.circle(300, noise=0.1, rng=0)
FRESH = datasets.circle(200, rng=1)[0]


@pytest.mark.parametrize(
    "model",
    [
        *(PolynomialClassifier(algorithm=name) for name in ALGORITHMS),
        PolynomialClassifier(algorithm="logistic", penalty=0.1),
        PolynomialRegressor(),
        PolynomialRegressor(penalty=0.01),
        TableClassifier(),
        TableClassifier(1, "logistic"),
        TableRegressor(),
    ],
    ids=repr,
)
def test_scikit_learns_own_checks(model):
    check_estimator(model)


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


EVERY_KIND = [PolynomialClassifier, PolynomialRegressor, TableClassifier, TableRegressor]


@pytest.mark.parametrize("kind", EVERY_KIND)
@pytest.mark.parametrize("time", ["datetime64", "timedelta64"])
@pytest.mark.parametrize(
    "table", [np.asarray, list, pd.DataFrame, lambda t: pd.DataFrame({"t": t[:, 0], "x": X[:, 0]})]
)
def test_the_unit_in_which_times_are_stored_does_not_matter(kind, time, table):
    days = 18_000 + np.arange(300)[:, None]
    times = days.astype(f"{time}[D]")
    expected = scores(kind().fit(table(1.0 * days), y), table(1.0 * days))
    model = kind().fit(table(times.astype(f"{time}[us]")), y)
    for unit in ("s", "ns"):
        assert scores(model, table(times.astype(f"{time}[{unit}]"))) == pytest.approx(expected)


@pytest.mark.parametrize("kind", EVERY_KIND)
@pytest.mark.parametrize("names", [[0, 1], [1, 0], [2020, 2021]])
def test_columns_that_are_named_by_integers_are_matched_by_name(kind, names):
    frame = pd.DataFrame(X, columns=names)
    model = kind().fit(frame, np.sign(X[:, 0]))
    assert scores(model, frame[names[::-1]]) == pytest.approx(scores(model, X))
    with pytest.raises(ValueError, match=f"lacks the column '{names[1]}'"):
        model.predict(frame.rename(columns={names[1]: 7}))


def test_grid_search_on_a_frame_with_word_labels():
    frame, words = pd.DataFrame(X, columns=["长", "宽"]), np.where(y > 0, "in", "out")
    pipeline = make_pipeline(StandardScaler(), PolynomialClassifier())
    search = GridSearchCV(pipeline, {"polynomialclassifier__degree": [1, 2, 15]}).fit(frame, words)
    assert search.best_index_ == 1
    assert set(search.predict(frame)) == {"in", "out"}


@given(
    st.sampled_from(ALGORITHMS),
    st.sampled_from([0, 1, 2, 6, 30]),
    st.sampled_from([1e-9, -3, 1500, 1e12]),
    st.floats(-1000, 1000),
)
def test_units_and_offsets_do_not_matter(algorithm, Q, unit, offset):
    def raw(X):
        return (X + [offset, 7]) * [unit, 30]

    model = PolynomialClassifier(Q, algorithm, max_updates=100)
    expected = model.fit(X[:80], y[:80]).predict(FRESH)
    assert np.array_equal(model.fit(raw(X[:80]), y[:80]).predict(raw(FRESH)), expected)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("Q", [30, 100])
def test_high_degrees_interpolate(algorithm, Q):
    assert PolynomialClassifier(Q, algorithm).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("algorithm", ["least_squares", "logistic"])
def test_redundant_columns_and_rows_change_nothing(algorithm):
    def padded(X):
        return np.c_[X, np.full(len(X), 0.1), 1.8 * X[:, 0] + 32]

    model = PolynomialClassifier(3, algorithm)
    expected = model.fit(X, y).decision_function(FRESH)
    model.fit(padded(np.r_[X, X]), np.r_[y, y])
    assert model.decision_function(padded(FRESH)) == pytest.approx(expected, abs=1e-6)
    assert phi(padded(FRESH), 3) @ model.weights_ == pytest.approx(expected, abs=1e-6)


def test_a_binary_column_is_fitted_exactly():
    x, flag = X[:, 0], X[:, 1] > 0
    target = np.where(flag, x**2, 1 - x)
    assert PolynomialRegressor(5).fit(np.c_[x, flag], target).predict(
        np.c_[x, flag]
    ) == pytest.approx(target)


def exact_fit(X, y, Q):
    with mpmath.workdps(120):
        rows = [[mpmath.mpf(v) for v in x] for x in X]
        Z = mpmath.matrix(
            [[mpmath.fprod(x[j] for j in m) for m in monomials(len(x), Q)] for x in rows]
        )
        w = mpmath.lu_solve(Z.T * Z, Z.T * mpmath.matrix(y.tolist()))
        return np.array([float(v) for v in Z * w]), np.array([float(v) for v in w])


@pytest.mark.filterwarnings("ignore:floats cannot hold")
@pytest.mark.parametrize(
    ("d", "Q", "sigma"),
    # In the last two, the Legendre basis alone misses the exact fit by 0.7 and by 3.
    [(1, 8, 1), (1, 10, 1.5), (2, 4, 1), (2, 7, 1), (2, 6, 2), (3, 4, 2), (1, 14, 2), (2, 6, 3)],
)
def test_skewed_features_against_mpmath(d, Q, sigma):
    rng = np.random.default_rng(Q)
    skewed = rng.lognormal(0, sigma, (150, d))
    target = np.log(skewed).sum(axis=1) + rng.normal(size=150)
    fitted, w = exact_fit(skewed, target, Q)
    model = PolynomialRegressor(Q).fit(skewed, target)
    assert model.predict(skewed) == pytest.approx(fitted, abs=1e-5)
    assert model.weights_ == pytest.approx(w, rel=1e-3)


def test_weights_are_those_of_the_plain_learner():
    raw = X * [30, 1500] + [200, 4000]
    w = PolynomialClassifier(2, "logistic").fit(raw, y).weights_
    assert w == pytest.approx(logistic(phi(raw, 2), y).w)


@pytest.mark.parametrize("Q", [8, 100])
def test_weights_warn_where_floats_cannot_hold_them(Q):
    model = PolynomialClassifier(Q).fit(X[:60] + 1e5, y[:60])
    with pytest.warns(RuntimeWarning, match="floats cannot hold"):
        assert len(model.weights_) == (Q + 1) * (Q + 2) // 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"degree": -1}, "negative"),
        ({"degree": 1.5}, "whole"),
        ({"degree": 5000}, "columns and needs"),
        ({"algorithm": "svm"}, "least_squares, logistic"),
        ({"algorithm": "pla", "penalty": 1}, "penalty needs"),
        ({"penalty": -1}, "penalty"),
    ],
)
def test_bad_settings_get_an_error_that_names_the_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        PolynomialClassifier(**options).fit(X, y)


def test_probabilities_are_those_of_unpenalised_logistic_regression():
    oracle = LogisticRegression(C=np.inf, tol=1e-10, solver="newton-cholesky")
    expected = oracle.fit(phi(X, 2)[:, 1:], y).predict_proba(phi(FRESH, 2)[:, 1:])
    model = PolynomialClassifier(2, "logistic").fit(X, y)
    assert model.predict_proba(FRESH) == pytest.approx(expected, abs=1e-6)


def test_the_penalty_is_on_legendre_weights_and_spares_the_constant():
    x = np.linspace(-1, 1, 40)
    P, labels = np.polynomial.legendre.legvander(x, 3)[:, 1:], np.where(x > 0.6, 1, -1)
    ridge = Ridge(alpha=5).fit(P, labels).predict(P)
    assert PolynomialRegressor(3, penalty=5).fit(np.c_[x], labels).predict(
        np.c_[x]
    ) == pytest.approx(ridge)
    oracle = LogisticRegression(C=1 / (2 * 5), tol=1e-10, solver="newton-cholesky").fit(P, labels)
    model = PolynomialClassifier(3, "logistic", penalty=5).fit(np.c_[x], labels)
    assert model.decision_function(np.c_[x]) == pytest.approx(oracle.decision_function(P))


def test_pla_warns_when_it_gives_up():
    with pytest.warns(ConvergenceWarning, match="after 20 updates"):
        assert not PolynomialClassifier(1, "pla", max_updates=20).fit(X, y).converged_


def test_a_seed_fixes_the_order_of_the_updates():
    models = (PolynomialClassifier(2, "pla", max_updates=20, rng=seed) for seed in (1, 1, 2))
    a, b, c = (model.fit(X, y).weights_ for model in models)
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


@pytest.mark.parametrize("N", [6, 10, 14, 30])
def test_a_tie_goes_to_the_first_class_whatever_the_rounding(N):
    model = PolynomialClassifier(0).fit(X[:N], np.repeat(["a", "b"], N // 2))
    assert not model.decision_function(FRESH).any()
    assert set(model.predict(FRESH)) == {"a"}


def test_weights_for_phi_give_the_same_polynomial_beside_a_constant_feature():
    padded = np.c_[X, np.full(len(X), 3.0)]
    basis = Legendre(padded, 4)
    w = np.random.default_rng(0).normal(size=basis.sizes[-1])
    assert phi(padded, 4) @ basis.to_phi(w) == pytest.approx(basis(padded) @ w)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", [1, 1e12])
def test_weights_that_floats_can_hold_come_without_a_warning(unit):
    w = unit * np.arange(1, 7)
    assert PolynomialRegressor(2).fit(X, phi(X, 2) @ w).weights_ == pytest.approx(w)
