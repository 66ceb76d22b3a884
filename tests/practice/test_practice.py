import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import count_dichotomies, is_separable, n_terms, phi, practice, settings
from course_utils.practice import check
from course_utils.practice.lessons import EXERCISES, questions

NAMES = list(EXERCISES)


def solved(name, old="", new=""):
    """The worked solution's answer, with one piece of its code replaced."""
    code, space = practice._exercise(name).code, {"np": np, "n_terms": n_terms}
    assert old in code
    exec(code.replace(old, new), space)
    return list(space.values())[-1]


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", NAMES)
def test_the_solution_is_right_and_nothing_raises(name, language, monkeypatch):
    monkeypatch.setattr(settings.current, "language", language)
    assert check(name, solved(name)).correct
    assert check(name, ...).correct is None
    for junk in [None, "<b>", np.nan, [[1], [2, 3]], {}, 10**400, [0] * 6, lambda *_: 1 / 0, print]:
        reply = check(name, junk)
        assert reply.correct is False and "<b>" not in reply.html
        assert bool(re.search("[一-鿿]", reply.text)) == (language == "zh")


@given(st.sampled_from(["1.1", "2.1", "3.1", "3.2", "5.1"]), st.floats(1e-9, 1e9))
def test_any_positive_multiple_is_right(name, scale):
    assert check(name, np.multiply(solved(name), scale)).correct
    assert "classes swapped" in check(name, np.multiply(solved(name), -scale)).text


def test_other_right_answers():
    assert check("2.2", lambda X: np.c_[np.sign(X[:, 0]) != np.sign(X[:, 1]), [1] * len(X)]).correct
    assert check("2.3", lambda X: 2 * phi(X, 2)[:, ::-1]).correct
    assert check("3.3", (0.1, -0.2, 0, 0.1, 0, -0.7)).correct


def test_the_fixed_answers_against_the_library():
    assert solved("4.1") == n_terms(10, 3) and n_terms(2, solved("5.2") - 1) < 300 <= n_terms(2, 23)
    assert solved("4.3") == count_dichotomies(phi(np.random.default_rng(0).random((9, 2)), 2))
    Z = phi(np.outer(range(5), [1, 2]), 2)
    for y in 2 * (np.arange(32)[:, None] >> np.arange(5) & 1) - 1:
        assert check("4.4", y).correct != is_separable(Z, y)


SLIPS = [
    ("1.1", "-1, -2", "-2, -1", "exchanged"),
    ("1.1", "(1,", "(-1,", "sign of w₀"),
    ("1.1", "-2", "-5", "another boundary"),
    ("1.2", "-1, -2, -2", "1, 4, 0", "adds y·z"),
    ("1.2", "-1", "0", "w₀ is updated"),
    ("1.3", "np.sum", "np.mean", "share"),
    ("1.3", "!=", "==", "right ones"),
    ("1.3", "> 0", ">= 0", "exactly 0"),
    ("1.3", "np.where(Z @ w > 0, 1, -1)", "np.sign(Z @ w)", "exactly 0"),
    ("1.3", "np.where(Z @ w > 0, 1, -1) != y", "y * (Z @ w) < 0", "exactly 0"),
    ("1.3", "return ", "", "returns nothing"),
    ("2.1", "0.25", "0.5", "squared"),
    ("2.2", "np.ones(len(X)), ", "", "constant column"),
    ("2.2", " * ", " + ", "No threshold"),
    ("2.2", " * ", ", ", "Two columns"),
    ("2.2", "np.column_stack", "np.array", "one row for each"),
    ("2.3", "range(i, 3)", "range(3)", "counted twice"),
    ("2.3", "range(i, 3)", "[i]", "Missing: x₁x₂, x₁x₃, x₂x₃."),
    ("2.3", "X, *", "X, X**3, *", "not quadratic"),
    ("3.1", "2, -4", "-2, 4", "centre"),
    ("3.1", "(4", "(-2", "squared"),
    ("3.1", "(4", "(9", "constant"),
    ("3.1", "0, -1", "0, 1", "hyperbola"),
    ("3.2", "6", "12", "twice"),
    ("3.2", "6", "3", "2ab"),
    ("3.2", "6", "-6", "wrong sign"),
    ("3.2", "6, -5", "-5, 6", "order"),
    ("3.3", "-1", "1", "centre (−1, 0)"),
    ("3.4", "-w", "w", "signs"),
    ("3.4", "2 * ", "", "derivative"),
    ("3.4", "w[4]", "0", "moves the centre"),
    ("3.4", "w[4]", "2 * w[4]", "twice"),
    ("4.1", "286", "n_terms(10, 3) - 1", "constant"),
    ("4.1", "286", "n_terms(10, 3) - n_terms(10, 2)", "degree 3 alone"),
    ("4.1", "286", "1 + 10 + 10**2 + 10**3", "twice"),
    ("4.1", "286", "1 + 3 * 10", "cross terms"),
    ("4.2", "Q + 1", "Q", "over budget"),
    ("4.2", "<=", "<", "equal"),
    ("4.2", "<=", "- 1 <=", "constant"),
    ("4.3", "438", "2**9", "all of them"),
    ("4.3", "438", "438 // 2", "Double"),
    ("4.3", "438", "438 - 2 * 56", "up to 5"),
    ("4.3", "438", "438 + 2 * 28", "stops"),
    ("4.4", "-1", "0", "+1 or −1"),
    ("5.1", "0, 0, -1, 0, -2", "-1, -2, 0, 0, 0", "places"),
    ("5.1", "-1, 0, -2", "-1, -2, 0", "before"),
    ("5.1", "-2, 0", "-2", "10 numbers"),
    ("5.3", "<= target", "== min(e_in)", "lowest"),
    ("5.3", "<=", "<", "Equal"),
    ("5.3", "for Q", "e_in = [9, *e_in]\n    for Q", "from 0"),
    ("5.3", "len(e_in) - 1", "0", "it gives 0.0, not 4"),
    ("5.2", "23", "24", "constant"),
    ("5.2", "23", "299", "one feature"),
    ("6.3", "X_train.m", "X.m", "X_train alone"),
    ("6.3", "axis=0", "", "each column"),
    ("6.3", "2 * (X - low) / (high - low) - 1", "(X - low) / (high - low)", "[0, 1]"),
    ("6.2", "3", "4", "lowest"),
    ("6.2", "3", "2", "of the best"),
    ("6.1", "y_train.sum", "y_test.sum", "from y_train"),
    ("6.1", "y_test !=", "y_train !=", "on y_test"),
    ("6.1", "!=", "==", "accuracy"),
]


@pytest.mark.parametrize(("name", "old", "new", "message"), SLIPS)
def test_a_likely_mistake_is_named(name, old, new, message):
    reply = check(name, solved(name, old, new))
    assert reply.correct is False and message in reply.text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_question_has_one_right_option_and_explains_all(language, monkeypatch):
    monkeypatch.setattr(settings.current, "language", language)
    for lesson, asked in questions().items():
        assert practice.quiz(lesson).html.count("<details>") == 3 * len(asked)
        for _, options in asked:
            assert sum(right for right, *_ in options) == 1 and all(why for *_, why in options)
