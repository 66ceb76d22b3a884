"""Test the exercises of lessons 00 to 03: their answers, and their replies to wrong ones."""

import ast
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from worked import solved

from course_utils import classify_conic, is_separable, phi, term_names
from course_utils.practice import check

# The exercise, a piece of its worked solution, what the learner wrote instead, and the remark.
SLIPS = [
    ("0.1", "0.25", "2", "number of mistakes"),
    ("0.1", "0.25", "6 / 8", "points that are right"),
    ("0.1", "0.25", "25", "percentage"),
    ("0.1", "0.25", "0.5", "4 mistakes among 8"),
    ("1.1", "-1, -2", "-2, -1", "exchanged"),
    ("1.1", "(1,", "(-1,", "through (0, −0.5) and (−1, 0)"),
    ("1.2", "-1, -2, -2", "1, 4, 0", "You added x;"),
    ("1.2", "-1", "0", "w₀ is updated"),
    ("1.2", "-1, -2, -2", "0, 1, -1", "does change"),
    ("1.2", "-1, -2, -2", "-1, -2, 0", "You added [-1, -3, 1] to w"),
    ("1.3", "np.sum", "np.mean", "share"),
    ("1.3", "!=", "==", "points that are right"),
    ("1.3", "> 0", ">= 0", "exactly 0 for +1"),
    ("1.3", "np.where(Z @ w > 0, 1, -1)", "np.sign(Z @ w)", "every score of exactly 0"),
    ("1.3", "np.where(Z @ w > 0, 1, -1) != y", "y * (Z @ w) <= 0", "every score of exactly 0"),
    ("1.3", "np.where(Z @ w > 0, 1, -1) != y", "y * (Z @ w) < 0", "never count"),
    ("1.3", "np.where(Z @ w > 0, 1, -1)", "(Z @ w > 0)", "False equals 0"),
    ("1.3", "return ", "", "returns nothing"),
    ("2.1", "0.25", "0.5", "squared"),
    ("2.2", "np.ones(len(X)), ", "", "constant column"),
    ("2.2", " * ", " + ", "No threshold"),
    ("2.2", "X[:, 1]", "(X[:, 1] + 0.02)", "No threshold"),
    ("2.2", " * ", ", ", "2 columns, not 3"),
    ("2.2", "np.column_stack", "np.array", "shape (2, 100). Expected: (100, 2)"),
    ("2.2", "np.column_stack([np.ones(len(X)),", "([1,", "equally long"),
    ("2.2", "np.column_stack", "sum", "shape (100,). Expected: (100, 2)"),
    ("2.3", "range(i, 3)", "range(3)", "x₁x₂ is counted twice"),
    ("2.3", "range(i, 3)", "[i]", "Missing terms: x₁x₂, x₁x₃, x₂x₃."),
    ("2.3", "np.ones(len(X)), ", "", "Missing terms: 1."),
    ("2.3", "X, *", "X, X**3, *", "Z[:, 4] is not a polynomial of degree at most 2"),
    ("2.3", "X, *", "X, X.sum(axis=1), *", "Z[:, 4] adds nothing"),
    ("2.3", "np.ones", "np.zeros", "Z[:, 0] adds nothing"),
    ("3.1", "2, -4", "-2, 4", "centre is (−1, 2)"),
    ("3.1", "(4", "(-2", "squared"),
    ("3.1", "(4", "(9", "constant"),
    ("3.1", "0, -1", "-1, 0", "order"),
    ("3.1", "0, -1", "0, 1", "hyperbola"),
    ("3.2", "6", "12", "twice"),
    ("3.2", "6", "3", "2ab"),
    ("3.2", "6", "-6", "wrong sign"),
    ("3.2", "6, -5", "-5, 6", "order"),
    ("3.3", "-1", "1", "centre (−1, 0)"),
    ("3.4", "-w", "w", "signs"),
    ("3.4", "2 * ", "", "derivative"),
    ("3.4", "-w", "-2 * w", "doubled"),
    ("3.4", "w[4]", "0", "moves the centre"),
    ("3.4", "w[4]", "2 * w[4]", "twice"),
    ("3.5", "6, 2", "4, 36", "squares"),
    ("3.5", "6, 2", "12, 4", "whole axes"),
    ("3.5", "6, 2", "1, 9", "eigenvalues"),
    ("3.5", "6, 2", "-1, -9", "Those are the eigenvalues"),
    ("3.5", "6, 2", "6, -2", "positive"),
    ("3.5", "6, 2", "3.464, 1.664", "half of w̃₄"),
    ("3.5", "6, 2", "6, 3", "The score there is -45, not 0"),
]


@pytest.mark.parametrize(("name", "old", "new", "message"), SLIPS)
def test_a_likely_mistake_is_named(name, old, new, message):
    reply = check(name, solved(name, old, new))
    assert reply.correct is False
    assert message in reply.text


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("1.3", "np.where(Z @ w > 0, 1, -1)", "Z @ w"),
        ("1.3", "> 0", "> 0.5"),
        ("1.3", "> 0", "> -1"),
        ("1.3", "Z @ w", "Z[:, :2] @ w[:2]"),
        ("1.3", "np.sum(np.where(Z @ w > 0, 1, -1) != y)", "np.sum((Z @ w > 0) & (y < 0))"),
        ("1.3", "np.sum(", "("),
        ("3.4", "w[5]", "w[3]"),
        ("3.4", "-w[2]", "w[2]"),
    ],
)
def test_another_mistake_gets_evidence_alone(name, old, new):
    reply = check(name, solved(name, old, new)).text
    assert re.fullmatch(r"✗ Not yet\. Input: .+\nReturned: .+\nExpected: .+", reply)


@pytest.mark.parametrize("j", range(10))
def test_the_term_that_is_repeated_is_the_one_named(j):
    reply = check("2.3", lambda X: np.c_[phi(X, 2), phi(X, 2)[:, j]])
    assert f". {term_names(3, 2)[j]} is counted twice." in reply.text


def test_other_right_answers():
    assert check("2.2", lambda X: np.c_[np.sign(X[:, 0]) != np.sign(X[:, 1]), [1] * len(X)]).correct
    assert check("2.2", lambda X: np.c_[[2] * len(X), X[:, 0] / X[:, 1]]).correct
    assert check("2.3", lambda X: 2 * phi(X, 2)[:, ::-1]).correct
    assert check("2.3", lambda X: phi(X, 2).astype(np.float32) * 10.0 ** np.arange(10)).correct
    assert check("3.3", (0.1, -0.2, 0, 0.1, 0, -0.7)).correct
    assert check("3.5", classify_conic((36, 0, 0, -5, 8, -5)).axes[::-1]).correct


# Each exercise's Φ, and a score with the right sign, from its wording.
CURVES = {
    "1.1": (lambda a, b: [1, a, b], lambda a, b: 0.5 - 0.5 * a - b),
    "2.1": (lambda a, b: [1, a * a, b * b], lambda a, b: np.hypot(a, b) - 0.5),
    "3.1": (lambda a, b: phi([[a, b]], 2)[0], lambda a, b: 3 - np.hypot(a - 1, b + 2)),
    "3.2": (lambda a, b: phi([[a, b]], 2)[0], lambda a, b: 4 - (a + b) ** 2 - 4 * (a - b) ** 2),
}


@given(st.sampled_from(list(CURVES)), st.lists(st.integers(-6, 6), min_size=6, max_size=6))
def test_wrong_weights_are_shown_a_point_that_they_get_wrong(name, w):
    w, (transform, truth) = w[: len(solved(name))], CURVES[name]
    if not (reply := check(name, w)).correct:
        x, got, wanted = re.search(r"x = (\[.+\]) .* give (.), .* be (.)", reply.text).groups()
        x = ast.literal_eval(x)
        assert (got == "○") == (np.dot(transform(*x), w) > 1e-9)
        assert (wanted == "○") == (truth(*x) > 0)
        assert got != wanted


@given(st.lists(st.integers(-3, 3), min_size=6, max_size=6))
def test_a_feature_that_fails_on_xor_is_shown_three_points_that_it_cannot_separate(w):
    def transform(X):
        return np.c_[np.ones(len(X)), phi(X, 2) @ w]

    reply = check("2.2", transform)
    if reply.correct:
        assert w[4]
        assert not any([*w[1:4], w[5]])
    else:
        X = np.array([ast.literal_eval(x) for x in re.findall(r"x = (\[.+?\])", reply.text)])
        assert len(X) == 3
        assert not is_separable(transform(X).round(9), np.sign(X.prod(axis=1)))
