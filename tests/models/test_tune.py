"""`tune` against plain refits, and how it encodes a table's columns."""

import pickle
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import sem
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import KFold, cross_val_predict, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from course_utils import PolynomialClassifier, PolynomialRegressor, datasets, tune
from course_utils.models import tasks
from course_utils.models.encoding import TableEncoder, Terms
from course_utils.models.features import features
from course_utils.models.table_estimators import TableClassifier, TableRegressor

X, y = datasets.circle(70, noise=0.1, rng=3)
FOLDS = KFold(3, shuffle=True, random_state=0)
PENALTIES = [1, 1e-3, 30]  # in no order


def refits(model, X, y, Q, penalties=PENALTIES, cv=FOLDS, groups=None):
    """Return e_val[degree, penalty] and its standard error, from one plain fit for each fold."""

    def error(q, penalty):
        g = clone(model).set_params(degree=q, penalty=penalty)
        if is_classifier(g):
            errors = 1 - cross_val_score(g, X, y, cv=cv, groups=groups, error_score="raise")
            return errors.mean(), sem(errors)
        rmse = root_mean_squared_error(y, cross_val_predict(g, X, y, cv=cv, groups=groups))
        squares = -cross_val_score(g, X, y, cv=cv, groups=groups, scoring="neg_mean_squared_error")
        return rmse, sem(squares) / (2 * rmse)

    return np.array([[error(q, p) for p in penalties] for q in range(Q + 1)]).transpose(2, 0, 1)


def shop(N, seed=0):
    """A price that depends on the size in a way that differs from one colour to the next."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "size": rng.uniform(0, 2, N),
            "colour": rng.choice(["red", "green", "blue"], N),
            "new": rng.random(N) < 0.5,
        }
    )
    slope = table.colour.map({"red": 3, "green": -3, "blue": 0})
    return table, (slope * table["size"] + table.new + rng.normal(0, 0.1, N)).to_numpy(float)


@pytest.mark.parametrize("algorithm", ["least_squares", "logistic"])
def test_two_classes_equal_plain_refits_even_with_more_terms_than_rows(algorithm):
    result = tune(X, y, 9, penalties=PENALTIES, algorithm=algorithm, cv=FOLDS)
    e_val, se = refits(PolynomialClassifier(algorithm=algorithm), X, y, 9)
    assert result.e_val == pytest.approx(e_val)
    assert result.se == pytest.approx(se)
    plain = PolynomialClassifier(result.degree, algorithm, penalty=result.penalty).fit(X, y)
    assert result.model.decision_function(X) == pytest.approx(plain.decision_function(X), abs=1e-5)


@pytest.mark.parametrize("penalties", [PENALTIES, [0, 1e-13, 1]])
def test_a_quantity_in_any_units_equals_plain_refits(penalties):
    values = 1e6 + np.sin(3 * X[:, 0]) * X[:, 1]
    raw = X * [1e4, 1e-3] + [2e6, 0]
    result = tune(raw, values, 5, penalties=penalties, cv=FOLDS)
    e_val, se = refits(PolynomialRegressor(), raw, values, 5, penalties)
    assert result.task == "regression"
    assert result.e_val == pytest.approx(e_val, rel=1e-5)
    assert result.se == pytest.approx(se, rel=1e-4)


@pytest.mark.parametrize(
    ("algorithm", "oracle"),
    [
        ("least_squares", RidgeClassifier(alpha=0.5)),
        ("logistic", OneVsRestClassifier(LogisticRegression(C=1, tol=1e-10))),
    ],
)
def test_many_classes_are_each_set_against_the_rest(algorithm, oracle):
    iris = pd.read_csv(datasets.path("iris"))
    flowers, species = iris.iloc[:, :4], iris.iloc[:, 4]
    ours = TableClassifier(1, algorithm, penalty=0.5).fit(flowers, species)
    theirs = make_pipeline(MinMaxScaler((-1, 1)), oracle).fit(flowers, species)
    scores = theirs.decision_function(flowers)
    assert ours.decision_function(flowers) == pytest.approx(scores, abs=1e-4)
    assert ours.predict(flowers).tolist() == theirs.predict(flowers).tolist()
    if algorithm == "logistic":
        assert ours.predict_proba(flowers) == pytest.approx(theirs.predict_proba(flowers), abs=1e-5)


@pytest.mark.parametrize("classes", [False, True])
def test_each_fold_learns_its_own_encoding(classes):
    table, price = shop(330)
    rng = np.random.default_rng(1)
    table["size"] = np.exp(5 * table["size"].mask(rng.random(330) < 0.1))
    table["town"] = (np.arange(330) % 55).astype(str)
    labels = np.digitize(price, [-1, 2]) if classes else price
    result = tune(table, labels, 1, penalties=PENALTIES, cv=FOLDS)
    assert result.model.logs
    assert "mean label: town" in result.note
    assert "median: size" in result.note
    assert result.e_val == pytest.approx(refits(result.model, table, labels, 1)[0])


@pytest.mark.parametrize("seed", range(6))
def test_the_choice_is_the_lowest_degree_within_a_standard_error(seed):
    X, y = datasets.moons(80, noise=0.1, rng=seed)
    result = tune(X, y, 5, algorithm="least_squares", cv=(folds := KFold(4)))
    best = result.e_val.min(axis=1)
    models = [
        PolynomialClassifier(Q, penalty=result.penalties[i])
        for Q, i in enumerate(result.best_penalty)
    ]
    wrong = np.array([cross_val_predict(model, X, y, cv=folds) != y for model in models], float)
    differences = wrong - wrong[wrong.sum(axis=1).argmin()]
    assert result.comparison.difference == pytest.approx(differences.mean(axis=1))
    se = np.maximum(sem(differences, axis=1), 3 / 80)
    assert np.delete(result.comparison.se - se, result.comparison.best) == pytest.approx(0)
    assert result.degree == np.argmax(differences.mean(axis=1) <= se + 1e-12)
    [chosen] = result.e_val[result.degree, result.penalties == result.penalty]
    assert chosen == pytest.approx(best[result.degree])
    assert (result.model.degree, result.model.penalty) == (result.degree, result.penalty)


@settings(max_examples=25)
@given(st.integers(0, 2), st.lists(st.integers(2, 4), max_size=3), st.integers(0, 3))
def test_the_terms_span_all_products_and_no_useless_one(d, levels, Q):
    rng = np.random.default_rng(0)
    numbers = rng.uniform(-1, 1, (400, d))
    words = {f"c{j}": rng.choice(list("abcd"[:k]), 400) for j, k in enumerate(levels)}
    table = pd.DataFrame(numbers).assign(constant=1.0, **words)
    columns = features(table)
    inputs = TableEncoder(columns, np.zeros((400, 1)), logs=False)(columns)
    terms = Terms(inputs, Q)
    Z, hot = terms(inputs, 400), pd.get_dummies(table).to_numpy(float).T
    assert Z.shape[1] == terms.sizes[-1] == np.unique(Z, axis=1).shape[1]
    assert Z.any(axis=0).all()
    for q, n in enumerate(terms.sizes):
        every = [np.prod([np.ones(400), *f], axis=0) for f in combinations_with_replacement(hot, q)]
        ranks = map(np.linalg.matrix_rank, [every, Z[:, :n], np.vstack([every, Z.T[:n]])])
        assert len(set(ranks)) == 1


def test_a_category_changes_a_slope_and_a_new_one_counts_for_nothing():
    table, price = shop(200)
    result = tune(table, price, 3)
    assert result.degree == 2
    assert result.e_val.min() < 0.12
    assert result.terms.tolist()[:3] == [1, 6, 14]
    new = pd.DataFrame({"new": False, "colour": ["red", "green", "pink", None], "size": 1.5})
    model = pickle.loads(pickle.dumps(result.model))
    assert model.predict(new) == pytest.approx([4.5, -4.5, 0, 0], abs=0.3)
    assert model.predict([[1.5, "red", False]]) == pytest.approx(4.5, abs=0.3)


def test_thousands_of_categories_are_used_and_an_identifier_is_not():
    rng = np.random.default_rng(0)
    town = rng.integers(1500, size=9000)
    table = pd.DataFrame({"town": town.astype(str), "name": np.arange(9000).astype(str)})
    effect, noise = rng.normal(size=1500)[town], rng.normal(size=9000)
    result = tune(table, effect + 0.1 * noise, 2)
    assert result.terms.tolist() == [1, 2, 3]
    assert "3 rows: name" in result.note
    assert result.e_val.min() < 0.45
    # Had a row's own label gone into its town's mean, the fit would trust it, and lose to 0.
    useless = TableRegressor(1).fit(table, noise)
    assert useless.predict(table).std() < 0.05


def test_numbers_that_pandas_read_as_text_are_pointed_out():
    table = pd.DataFrame({"a": ["?", *X[1:, 0].astype(str)], "b": np.resize(["1", "2"], 70)})
    assert "taken for categories: a." in tune(table, y, 1).note


def test_dates_and_durations_are_days():
    days = pd.to_timedelta(np.arange(70), "D")
    for column in (days, pd.Timestamp("2020") + days):
        table = pd.DataFrame({"when": column})
        assert tune(table, np.arange(70), 1).model.predict(table[-1:]) == pytest.approx(
            69, abs=0.01
        )


def test_a_missing_number_becomes_the_median():
    x = np.c_[[5.0, 6, 7, 9, 30]]
    assert TableRegressor(1, penalty=0).fit(x, 2 * x[:, 0]).predict([[np.nan]]) == pytest.approx(14)


def test_a_categorys_mean_is_shrunk_by_its_count():
    column = features(pd.DataFrame({"town": pd.Categorical(np.arange(180) % 60)}))
    Y = np.random.default_rng(0).normal(size=(180, 1))
    [means] = TableEncoder(column, Y, logs=False)(column).numbers
    assert means[:60] == pytest.approx((Y.reshape(3, 60).mean(axis=0) - Y.mean()) / 2)


def test_a_category_is_recognised_when_a_missing_value_makes_it_a_float():
    table = pd.DataFrame({"code": pd.Categorical(np.arange(30) % 3)})
    model = TableRegressor(1, penalty=0).fit(table, np.arange(30) % 3 * 10)
    assert model.predict(pd.DataFrame({"code": [2, np.nan]})) == pytest.approx([20, 10])


def test_of_penalties_that_tie_the_middle_one_is_taken():
    result = tune(np.c_[y], y, 1, penalties=[1, 0.01, 0.1, 1e6])
    assert result.penalty == 0.1
    assert not result.e_val[1, :3].any()
    assert (result.model.predict_proba([[-1], [1]]).round() == np.eye(2)).all()


def test_rows_sorted_by_a_quantity_are_shuffled():
    rising = np.arange(70.0)
    assert tune(X, rising, 0).e_val.min() == pytest.approx(rising.std(), rel=0.05)


def test_a_fold_with_more_terms_than_the_whole_sets_the_size_limit():
    table = pd.DataFrame({"x": np.arange(153.0), "town": pd.Categorical(np.arange(153) % 51)})
    result = tune(table, np.sin(table.x), 2, max_bytes=200_000)
    assert result.terms.tolist() == [1, 3]
    assert "Stopped at Q = 1" in result.note


def test_being_missing_can_predict_the_label():
    x = X[:, :1].copy()
    x[y > 0] = np.nan
    assert tune(x, y, 1).e_val.min() == 0


@pytest.mark.parametrize(("truth", "logs"), [(np.log, True), (np.positive, False)])
@pytest.mark.parametrize("side", [1, -1])
def test_a_skewed_column_is_logged_only_if_that_validates(truth, logs, side):
    rng = np.random.default_rng(0)
    x = rng.lognormal(0, 2, (400, 1))
    result = tune(side * x, truth(x[:, 0]) + rng.normal(0, 0.1, 400), 3)
    assert result.model.logs == logs
    assert result.e_val.min() < 0.3
    assert np.isfinite(result.model.predict([[-5.0], [0], [5]])).all()


@pytest.mark.parametrize("algorithm", ["least_squares", "logistic"])
@pytest.mark.parametrize("others", [["a"], ["a", "b"]])
def test_a_class_that_a_fold_never_saw_is_missed(algorithm, others):
    labels = np.array(["rare", *np.resize(others, 29)])
    result = tune(np.c_[labels == "a"], labels, 1, algorithm=algorithm)
    assert result.e_val[1, -1] >= 1 / 30
    assert result.e_val.min() == pytest.approx(1 / 30)


@pytest.mark.parametrize(
    ("labels", "task"),
    [
        (["a", "b", "c"], "classification"),
        ([0.5, 1.5], "classification"),
        ([True, False], "classification"),
        (np.arange(10.0), "classification"),
        (np.arange(13), "regression"),
        ([0.5, 1, 2], "regression"),
        (np.arange(30).astype(object), "regression"),
    ],
)
def test_the_task_is_inferred(labels, task):
    assert tune(X, np.resize(labels, len(X)), 1, penalties=[1]).task == task


def test_the_task_can_be_given():
    grades = np.arange(70) % 4
    assert tasks.infer(np.arange(10)) == "regression"  # few, but none repeats
    assert tune(X, grades, 1, task="quantity").model.predict(X).dtype == float
    assert set(tune(X, grades / 2, 1, task="classes").model.classes_) == {0, 0.5, 1, 1.5}


def test_it_stops_at_the_size_limit():
    result = tune(X, y, 1000, algorithm="least_squares", max_bytes=70_000)
    assert len(result.e_val) == 5
    assert "Stopped at Q = 4" in repr(result)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"y": np.ones(70)}, "nothing to learn"),
        ({"y": [None, *y[1:]]}, "no label"),
        ({"y": y[1:]}, "shape"),
        ({"y": np.resize(["a", "b"], 70), "task": "regression"}, "real numbers"),
        ({"X": np.ones((200, 1)), "y": np.arange(200).astype(str)}, "200 classes"),
        ({"X": X[:, 0]}, "2-D"),
        ({"X": X + [np.inf, 0]}, "infinity"),
        ({"X": pd.DataFrame({"a": X[:, 0] + np.inf})}, "column 'a'"),
        ({"X": X[:3], "y": [1, -1, 1]}, "5 folds"),
        ({"cv": None}, "cv must be"),
        ({"penalties": []}, "penalties"),
        ({"penalties": [-1]}, "non-negative"),
        ({"algorithm": "pocket", "penalties": [1]}, "not pocket"),
        ({"y": X[:, 0], "algorithm": "logistic"}, "quantity"),
        ({"task": "ranking"}, "classification or regression"),
        ({"max_degree": 1001}, "limit"),
    ],
)
def test_bad_input_gets_an_error_that_names_the_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        tune(**{"X": X, "y": y, "max_degree": 2} | change)


def test_a_model_names_the_column_that_is_missing_or_wrong():
    table, price = shop(30)
    model = TableRegressor().fit(table, price)
    for rows, cause in [
        (table[["size", "new"]], "lacks the column 'colour'"),
        ([[1, "red"]], "2 features"),
        (table.assign(size="big"), "column 'size'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.predict(rows)


def test_a_mistyped_value_gives_no_absurd_prediction():
    x = np.linspace(-1, 1, 60)[:, None]
    cubic = tune(x, x[:, 0] ** 3, 3, penalties=0).model
    assert cubic.predict([[1.9]]) == pytest.approx(1.9**3)  # near the data it is the polynomial
    assert abs(cubic.predict([[100]])[0]) < 100  # and not a million
    assert tune(x, x[:, 0] ** 2, 3, penalties=0).model.predict([[100]]) == pytest.approx(10_000)
