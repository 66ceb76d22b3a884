"""The homework runner against Otter's own, on generated files of tests."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from otter.test_files import create_test_file

from course_utils.homework import PublicChecks, as_array
from course_utils.homework_runner import read_tests

# A test's own points, and whether it passes.
cases = st.lists(st.tuples(st.none() | st.integers(0, 3), st.booleans()), min_size=1, max_size=4)
totals = st.none() | st.integers(1, 12) | st.lists(st.integers(0, 3), min_size=1, max_size=4)


def as_functions(cases, total, all_or_nothing=False):
    text = "from otter.test_files import test_case\nOK_FORMAT = False\nname = 'q'\n"
    text += f"points = {total}\nall_or_nothing = {all_or_nothing}\n"
    for i, (points, passes) in enumerate(cases):
        text += f"@test_case(points={points}, hidden={i % 2 == 1})\n"
        text += f"def test_{i}(x, undefined):\n    assert (x, undefined) == ({passes}, None)\n"
    return text


def as_doctests(cases, total, all_or_nothing=False):
    listed = [
        {"code": f">>> y = x\n>>> y\n{passes}\n", "hidden": i % 2 == 1, "points": points}
        for i, (points, passes) in enumerate(cases)
    ]
    suite = {"cases": listed, "scored": True, "setup": "", "teardown": "", "type": "doctest"}
    test = {"name": "q", "points": total, "all_or_nothing": all_or_nothing, "suites": [suite]}
    return f"OK_FORMAT = True\ntest = {test}"


def our_score(source):
    question, passed = read_tests(source), []
    for test in question.tests:
        try:
            test.run({"x": True})
        except AssertionError:
            continue
        passed.append(test)
    return question.score(passed), question.points, [test.hidden for test in question.tests]


def otters_score(path):
    tests = create_test_file(str(path), None)
    tests.run({"x": True})
    return tests.score, tests.possible, [case.hidden for case in tests.test_cases]


@pytest.mark.parametrize("form", [as_functions, as_doctests])
@given(cases, totals, st.booleans())
def test_scores_agree_with_otter(tmp_path_factory, form, cases, total, all_or_nothing):
    (path := tmp_path_factory.getbasetemp() / "q.py").write_text(form(cases, total, all_or_nothing))
    try:
        score, possible, hidden = otters_score(path)
    except ValueError:  # the points do not add up
        with pytest.raises(ValueError, match="points"):
            read_tests(path.read_text())
    else:
        assert our_score(path.read_text()) == (
            pytest.approx(score),
            pytest.approx(possible),
            hidden,
        )


def test_a_doctest_does_not_see_what_the_one_before_it_assigned(tmp_path):
    source = as_doctests([(1, True), (2, True)], None).replace("y = x", "y, x = x, False")
    (path := tmp_path / "q.py").write_text(source)
    question, names = read_tests(source), {"x": True}
    for test in question.tests:
        test.run(names)
    assert otters_score(path)[0] == question.points == 3


@pytest.mark.parametrize("form", [as_functions, as_doctests])
def test_a_public_check_reads_the_notebooks_names_and_adds_none(form, capsys):
    names = {"grader": PublicChecks({"q": form([(1, True)], None)})}
    for x, verdict in [(False, "✗ q"), (True, "✓ q")]:
        exec(f"x = {x}; grader.check('q')", names)
        assert capsys.readouterr().out.startswith(verdict)
    assert "y" not in names


@pytest.mark.parametrize(
    "name", ["points", "name", "all_or_nothing", "test_case", "OK_FORMAT", "len"]
)
def test_a_test_may_have_any_name(name):
    source = as_functions([(None, True), (None, False), (None, True)], 6)
    source = source.replace("all_or_nothing = False\n", "").replace("test_0", name)
    assert our_score(source + "    assert len([x]) == 1\n") == (4, 6, [False, True, False])


@pytest.mark.parametrize("form", [as_functions, as_doctests])
def test_a_public_check_shows_the_author_s_messages(form, capsys):
    source = form([(1, True)], None)
    source = source.replace("hidden=", "success_message='Yes!', failure_message='No!', hidden=")
    source = source.replace(
        "'hidden'", "'success_message': 'Yes!', 'failure_message': 'No!', 'hidden'"
    )
    for x in (True, False):
        exec("grader.check('q')", {"grader": PublicChecks({"q": source}), "x": x})
        said = capsys.readouterr().out
        assert ("Yes!" in said, "No!" in said) == (x, not x)


@pytest.mark.parametrize("value", [np.True_, np.int64(3), np.float64(0.5), np.str_("a")])
def test_numpy_s_scalars_pass_a_doctest_only_where_the_file_asks_for_that(value):
    source = as_doctests([(1, repr(value.item()))], None)
    lenient = read_tests("PLAIN_SCALARS = True\n" + source).tests[0]
    lenient.run({"x": value})
    with pytest.raises(AssertionError):
        lenient.run({"x": np.int64(4)})
    with pytest.raises(AssertionError):
        read_tests(source).tests[0].run({"x": value})


@pytest.mark.parametrize(
    ("answer", "numbers"),
    [
        ({256: 3, 1: 1, 16: 2}, [1, 2, 3]),
        ({"line": 2, "curve": 1}, [2, 1]),
        ({0: {0: 1, 1: 2}, 1: {0: 3, 1: 4}}, [[1, 2], [3, 4]]),
        ([np.array([1]), Fraction(1, 2)], [1, 0.5]),
        (np.array([[1], [2]]), [1, 2]),
        *((nothing, []) for nothing in (None, ..., "3", [1, None], [[1, 2], [3]], len)),
    ],
)
def test_as_array(answer, numbers):
    assert as_array(answer).tolist() == numbers
