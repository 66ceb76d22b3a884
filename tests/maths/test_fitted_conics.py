"""`classify_conic` on fitted estimators, also far from the origin."""

import re
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from course_utils import PolynomialClassifier, PolynomialRegressor, classify_conic, datasets, phi
from course_utils.commands.analyze.analysis import conic
from course_utils.models.bases import Arnoldi
from course_utils.models.polynomial import Learner

X, y = datasets.ellipse(200, noise=0.05, rng=0)
WHOLE = np.round(X * 60)  # so that a shift is exact
OFFSETS = [(0, 0), (1996, 20), (1.7e9, 0), (-1e12, 1e9)]


def assert_same(found, expected, offset=(0, 0)):
    assert (found.kind, found.positive) == (expected.kind, expected.positive)
    assert found.axes == pytest.approx(expected.axes)
    assert found.angle == pytest.approx(expected.angle)
    if expected.centre:
        assert np.subtract(found.centre, offset) == pytest.approx(expected.centre, abs=1e-3)


@pytest.mark.parametrize("offset", OFFSETS)
@pytest.mark.parametrize(
    "w",
    [
        (900, 20, -8, -1, 0, -1),  # a circle, though its features have different ranges
        (900, 20, -8, -3, 2, -1),
        (900, 20, -8, 1, 3, -1),
        (5, 1, -3, 1, -4, 4),
        (5, 0, -3, 1, 0, 0),
        (-9, 0, 0, 1, -4, 4),
        (0, 0, 0, 1, -4, 4),
        (-4, 4, 0, -1, 0, 1),
        (4, -4, 0, 1, 0, 1),
        (4, 0, 0, 1, 0, 1),
        (3, 1, -2, 0, 0, 0),
        (3, 0, 0, 0, 0, 0),
        (0, 0, 0, 0, 0, 0),
    ],
)
def test_a_regressor_gives_back_the_conic_that_made_its_values(w, offset):
    P = WHOLE * [1, 7]
    g = PolynomialRegressor().fit(P + offset, 2.0**-70 * (phi(P, 2) @ w))
    assert_same(classify_conic(g), classify_conic(w), offset)


@pytest.mark.parametrize("offset", OFFSETS)
@pytest.mark.parametrize("algorithm", ["least_squares", "logistic", "pocket"])
@pytest.mark.parametrize(("degree", "kind"), [(1, "line"), (2, "ellipse")])
def test_a_shift_moves_the_centre_and_nothing_else(degree, kind, algorithm, offset):
    near, far = (PolynomialClassifier(degree, algorithm).fit(WHOLE + o, y) for o in (0, offset))
    assert classify_conic(far).kind == kind
    assert_same(classify_conic(far), classify_conic(np.r_[near.weights_, 0, 0, 0][:6]), offset)


def test_an_outlier_does_not_shrink_the_curve_to_a_point():
    P, w = np.r_[WHOLE, [[3e9, 0], [0, 2e9], [1e9, 1e9]]], (900, 20, -8, -3, 2, -1)
    g = PolynomialClassifier().fit(P, np.sign(phi(P, 2) @ w))
    assert isinstance(g._g.basis, Arnoldi)
    assert_same(classify_conic(g), classify_conic(g.weights_))


def test_a_constant_feature_gives_parallel_lines():
    P = np.c_[WHOLE[:, 0] + 1.7e9, np.full(200, 5)]
    conic = classify_conic(PolynomialClassifier().fit(P, np.abs(WHOLE[:, 0]) < 30))
    assert (conic.kind, conic.positive, conic.angle) == ("parallel lines", "between", 90)


def test_scores_that_are_all_rounding_make_no_line():
    g = PolynomialClassifier(1).fit([[0.1, 0.1], [0.1, 0.7], [0.7, 0.1], [0.7, 0.7]], [1, 0, 0, 1])
    assert classify_conic(g).kind == "plane"


def test_a_distant_centre_is_printed_with_more_digits():
    g = PolynomialRegressor().fit(WHOLE + [1.7e9, 0], 900 - ((WHOLE - [12, 0]) ** 2).sum(axis=1))
    assert str(classify_conic(g)) == "circle, ○ inside, centre (1700000012, 0), radius 30"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PolynomialClassifier(), "not fitted"),
        (PolynomialClassifier(3).fit(X, y), "has degree 3"),
        (PolynomialRegressor().fit(X[:, :1], y), "two features.*on 1"),
        (Ridge().fit(X, y), "not a Ridge"),
    ],
)
def test_a_model_with_no_conic_is_refused(model, message):
    with pytest.raises(ValueError, match=message):
        classify_conic(model)


def evaluate(equation, P):
    text = equation.removesuffix(" = 0").replace("−", "-").replace("²", "**2")
    text = re.sub(r"(?<=[0-9)₁]) ?(?=[(x])", "*", text)
    return eval(text.replace("x₁", "a").replace("x₂", "b"), {"a": P[:, 0], "b": P[:, 1]})


@pytest.mark.parametrize("offset", OFFSETS)
@pytest.mark.parametrize(("Q", "kind"), [(1, "line"), (2, "ellipse")])
def test_the_equation_that_analyze_prints_gives_the_scores(Q, kind, offset):
    P = WHOLE + offset
    g = Learner().fit(P, y, Q)
    curve = conic(P, g(P), Q)
    assert curve["kind"] == kind
    assert evaluate(curve["equation"], P) == pytest.approx(g(P), abs=2e-3 * np.abs(g(P)).max())


def test_conics_need_only_numpy():
    code = "import sys, course_utils.maths.conics; assert not {'scipy', 'sklearn'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)
