"""A student gets the credit that they earned, or the instructor is told why not."""

import json
from functools import partial

import pytest
from classroom import BLANK, column, folder_of, grades, unpack
from habits import HABITS, NOTEBOOKS, SECONDS
from otter.run import AutograderConfig
from otter.test_files import GradingResults

from course_tools.gradebook.grade import grade
from course_tools.gradebook.platforms import gradescope
from course_tools.judge import autograder
from course_tools.release.retest import retest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def graded(hw1, tmp_path_factory):
    folder = tmp_path_factory.mktemp("habits")
    files = {f"{name}.ipynb": data for name, data in {**NOTEBOOKS, "blank": BLANK}.items()}
    grade(hw1, folder_of(folder / "in", files), folder / "out", seconds=SECONDS)
    return folder / "out"


@pytest.mark.parametrize("habit", HABITS)
def test_every_mark_is_the_one_earned(graded, habit):
    row, (_, mark, words) = grades(graded)[habit], HABITS[habit]
    assert (row["status"], row["score"]) == ("graded", str(mark)), row["reason"]
    assert words in row["reason"]
    assert bool(words) == bool(row["reason"]), row["reason"]


def test_a_blank_copy_gets_nothing_and_no_excuse(graded):
    assert (grades(graded)["blank"]["score"], grades(graded)["blank"]["reason"]) == ("0", "")


def test_the_summary_lists_the_marks_that_may_be_low(graded):
    page = (graded / "summary.html").read_text("utf-8")
    listed = page.partition("Marks that may be low")[2].partition("</ul>")[0]
    low = {key for key, reason in column(graded, "reason").items() if "may be low" in reason}
    assert len(low) == listed.count("<li>") == 9
    assert "No module named" in listed


def test_a_borrowed_answer_is_told_so(graded):
    [page] = graded.glob("feedback/library_phi*")
    assert page.read_text("utf-8").count("<li>Write this yourself") == 1


def test_only_those_who_lacked_a_module_are_run_again(graded, hw1):
    assert "; 2 run now" in grade(hw1, None, graded)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The autograder zip, brought up to date and unpacked as Gradescope does."""
    folder = unpack(tmp_path_factory.mktemp("gradescope"))
    retest(folder / "release")
    retest(folder / "release")
    data = (folder / "release/instructor/hw1_autograder.zip").read_bytes()
    return folder_of(folder / "source", autograder.unzipped(data))


@pytest.mark.parametrize("habit", HABITS)
def test_gradescope_gives_the_same_marks(graded, source, habit, monkeypatch):
    """The zip's plugin, called as Otter calls it. test_gradescope.py runs the zip whole."""
    monkeypatch.setattr(gradescope, "Runner", partial(gradescope.Runner, seconds=SECONDS))
    path = folder_of(source.parent / "submission", {"a.ipynb": NOTEBOOKS[habit]}) / "a.ipynb"
    config = json.loads((source / "otter_config.json").read_bytes())
    plugin = gradescope.Grader(str(path), {}, config["plugins"][0][gradescope.PLUGIN])
    plugin.before_execution(None)
    plugin.after_grading(results := GradingResults([]))
    tests = results.to_gradescope_dict(AutograderConfig(config))["tests"]
    scores = {test["name"]: f"{test['score']:g}" for test in tests if "score" in test}
    assert len(scores) == 7
    assert scores.items() <= grades(graded)[habit].items()
