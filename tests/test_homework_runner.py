"""The homework runner against Otter's own, on generated files of tests."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from otter.test_files import create_test_file

from course_utils.homework import PublicChecks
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


@pytest.mark.parametrize("form", [as_functions, as_doctests])
def test_a_public_check_reads_the_notebooks_names_and_adds_none(form, capsys):
    names = {"grader": PublicChecks({"q": form([(1, True)], None)})}
    for x, verdict in [(False, "✗ q"), (True, "✓ q")]:
        exec(f"x = {x}; grader.check('q')", names)
        assert capsys.readouterr().out.startswith(verdict)
    assert "y" not in names
