"""The Python that runs in the page, tested here in CPython."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from sklearn.model_selection import StratifiedKFold

from course_tools.site.in_page import exercises, numerics
from course_tools.site.in_page.namespace import namespace_for

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(1, 12), st.integers(1, 12))
def test_nnls_is_as_good_as_scipys(seed, rows, columns):
    rng = np.random.default_rng(seed)
    A, b = rng.normal(size=(rows, columns)), rng.normal(size=rows)
    x, residual = numerics.nnls(A, b, maxiter=1000)
    assert (x >= 0).all()
    assert residual == pytest.approx(np.linalg.norm(A @ x - b))
    assert residual == pytest.approx(nnls(A, b, maxiter=1000)[1], abs=1e-8)


@given(seeds, st.integers(2, 5), st.integers(5, 40), st.integers(5, 40))
def test_the_folds_are_scikit_learns(seed, k, plus, minus):
    y = np.random.default_rng(seed).permutation([1] * plus + [-1] * minus)
    ours, theirs = (
        [test.tolist() for _, test in kind(k, shuffle=True, random_state=seed).split(y, y)]
        for kind in (numerics.StratifiedKFold, StratifiedKFold)
    )
    assert ours == theirs


CELLS = [
    "import math\nimport not_installed as plt",
    "rows = []\nfor n in range(3):\n    rows.append(n)\nplt.show()",
    "def total():\n    return math.fsum(rows)",
    "picture = plt.figure()",
    "def half_written(:",
    "raise SystemExit('no answer needs this cell')",
]


def test_an_answer_finds_the_lessons_names_without_running_the_rest():
    assert namespace_for("total()", CELLS)["total"]() == 3
    assert namespace_for("rows = rows[:1]", CELLS)["rows"] == [0, 1, 2]
    assert "picture" not in namespace_for("picture = 1\nprint(picture)", CELLS)
    with pytest.raises(ImportError, match="not_installed"):
        namespace_for("picture", CELLS)


def test_a_variable_has_the_value_that_its_cell_left_in_it():
    cells = ["rows = [1, 2, 3]\nrows.pop()", "n = 1\ndef bump():\n    global n\n    n += 1"]
    assert namespace_for("rows", cells)["rows"] == [1, 2]
    assert namespace_for("n += 1", cells)["n"] == 1


def test_a_syntax_error_is_reported_on_the_line_that_was_typed():
    reply = exercises.check("0.1", "x = 1\n\ndef f(a, a): pass", "answer", [])
    assert "Line 3: SyntaxError" in reply["text"]


@pytest.mark.parametrize(
    ("code", "correct"),
    [
        ('mine = 0.25\npractice.check("0.1", mine)', True),
        ('practice.check("0.1", 1 / 4)', True),
        ('practice.check("0.1", answer=0.25)', True),
        ('practice.check("2.1", [-1, 4, 4])', False),
        ('practice.hint("0.1")', None),
        ("answer = 0.25", True),
        ("  x = 4\n  answer = 1 / x", True),
        ("share = 0.25", True),
        ("2 / 8", True),
        ("answer = 2\n0.25", False),
        ("# nothing yet", None),
    ],
)
def test_the_answer_is_found_however_it_is_written(code, correct):
    above = ["from course_utils import practice"]
    assert exercises.check("0.1", code, "share", above)["correct"] is correct


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("answer = 2^2", "x**2"),
        ("answer = 0.5^2 + 0", "x**2"),
        ("answer = （1 + 1）/ 8", "plain characters"),
        ("answer = 2 × 0.125", "plain characters"),
        ("answer = int((1 > 0) ^ (2 > 0))  # not x^2，", ""),
        ("answer = (", ""),
    ],
)
def test_a_typing_mistake_gets_advice(code, advice):
    _, _, said = exercises.check("0.1", code, "answer", [])["text"].partition("\n")
    assert advice in said
    assert bool(advice) == bool(said)


def test_printing_is_not_an_answer():
    reply = exercises.check("0.1", "print(0.25)", "answer", [])
    assert reply["printed"] == "0.25\n"
    assert "'answer' is not defined" in reply["text"]


def test_long_output_is_truncated():
    reply = exercises.check("0.1", "for n in range(10**5): print(n)\n0.25", "answer", [])
    assert reply["correct"]
    assert len(reply["printed"]) <= exercises.MAX_PRINTED + 1
