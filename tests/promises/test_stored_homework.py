"""What users stored with an earlier release still opens, and keeps its marks.

Each zip here holds a release, some submissions and a graded class, as these commits wrote them:

    version_1.zip   ed6dc68   hw1
    format_1.zip    ed6dc68   hw2, without its solution
    version_2.zip   4f82ddf   hw3, with class.json, a marks file and a late penalty

To keep the last two small, the course's own code has been taken out of their autograder zips.
"""

import json
import sys
import zipfile
from pathlib import Path

import pytest
from classroom import WRONG_Q5, column, folder_of, grades, rows
from installs import run

import course_utils
from course_tools.gradebook import results
from course_tools.gradebook.grade import grade
from course_tools.judge.autograder import ReleaseFolder
from course_tools.judge.runner import Runner
from course_tools.records import Cell
from course_tools.release.release import release as release_now
from course_tools.release.retest import retest
from course_utils.homework import own

slow = pytest.mark.slow


@pytest.fixture
def stored(tmp_path):
    def unpack(name):
        with zipfile.ZipFile(Path(__file__).with_name(name)) as archive:
            archive.extractall(tmp_path)
        return tmp_path / "release", tmp_path / "in", tmp_path / "out"

    return unpack


def test_a_released_test_still_bans_a_module_by_its_old_path():
    X, y = course_utils.datasets.circle(30, rng=0)
    with pytest.raises(AssertionError, match="yourself"):
        own(lambda: course_utils.sweep(X, y, 1), "course_utils.selection")()
    with pytest.raises(AssertionError, match="yourself"):
        own(lambda: course_utils.tune(X, y, 1), "course_utils.selection")()
    own(lambda: course_utils.phi(X, 2), "course_utils.selection")()
    own(lambda: course_utils.PolynomialClassifier().fit(X, y), "course_utils.selection")()


@slow
def test_a_stored_class_is_kept_when_a_late_file_comes(stored, tmp_path, program):
    program("bwrap")
    release, submissions, out = stored("version_1.zip")
    before, answers = (out / "grades.csv").read_bytes(), rows(out / "written.csv")
    grade(release, folder_of(tmp_path / "late", {"10.ipynb": WRONG_Q5}), out)
    assert column(out, "score") == {"7": "50", "8": "46", "9": "", "10": "44"}
    assert grades(out)["8"]["late"] == "yes"
    assert "a PDF" in grades(out)["9"]["reason"]
    assert [row[:5] for row in rows(out / "written.csv")[:3]] == answers
    assert (out / "kept/grades-1.csv").read_bytes() == before
    said = grade(release, submissions, out)  # 8 used a name again
    assert "; 2 run now" in said
    assert "8 (bo): score 46 → 50 (q4 4 → 8)" in said


@slow
def test_a_release_without_its_solution_grades(stored, tmp_path):
    release, submissions, out = stored("format_1.zip")
    for folder in (out, tmp_path / "new"):
        grade(release, submissions, folder, sandbox=False)
        assert column(folder, "score") == {"7": "50"}


@slow
def test_a_marked_class_keeps_every_mark_comment_and_penalty(stored, program):
    program("bwrap")
    release, _, out = stored("version_2.zip")
    before = grades(out)
    grade(release, None, out)
    assert grades(out) == before
    assert column(out, "total") == {"1": "57.5", "2": "39.6", "3": "41"}
    assert "Partly right." in (out / "feedback/2.html").read_text("utf-8")


@slow
def test_a_stored_override_waits_if_the_regrade_changes_the_score_under_it(
    stored, program, monkeypatch
):
    program("bwrap")
    monkeypatch.setattr(results, "RULES_VERSION", 99)
    release, _, out = stored("version_2.zip")
    for path in out.glob("results/*.json"):  # as if the earlier rules had given q1 less
        result = json.loads(path.read_bytes())
        result["questions"]["q1"]["score"] = 1
        path.write_text(json.dumps(result))
    said = grade(release, None, out)
    assert "2's score from the tests changed after q1 was marked" in said
    assert column(out, "total") == {"1": "57.5", "2": "", "3": "41"}


@slow
def test_stored_submissions_earn_the_same_when_graded_afresh(stored, tmp_path, program):
    program("bwrap")
    release, submissions, _ = stored("version_2.zip")
    grade(release, submissions, tmp_path / "new")
    assert column(tmp_path / "new", "score") == {"1": "50", "2": "38", "3": ""}


@slow
@pytest.mark.parametrize("name", ["version_1.zip", "version_2.zip"])
def test_retest_gives_a_stored_release_a_working_gradescope_zip(stored, tmp_path, name):
    release, *_ = stored(name)
    retest(release)
    retest(release)
    (autograder,), (solution,) = release.glob("*/*.zip"), release.glob("*/*_solution.ipynb")
    run(sys.executable, "-m", "otter", "run", "-a", autograder, solution, cwd=tmp_path)
    tests = json.loads((tmp_path / "results.json").read_bytes())["tests"]
    assert sum(test.get("score", 0) for test in tests) == 50


@slow
@pytest.mark.parametrize("name", ["version_1.zip", "version_2.zip"])
@pytest.mark.parametrize(("path", "sign"), [("student/*.ipynb", "✗"), ("*/*_solution.ipynb", "✓")])
def test_a_notebook_that_was_handed_out_checks_answers_without_otter(stored, name, path, sign):
    release, *_ = stored(name)
    cells = json.loads(next(release.glob(path)).read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    hide = "import sys; sys.modules.update(otter=None, course_tools=None)"
    printed = run(sys.executable, "-X", "utf8", "-", input="\n".join([hide, *code]), cwd=release)
    verdicts = [line[0] for line in printed.splitlines() if line[:1] in ("✓", "✗")]
    assert verdicts == [sign] * sum(source.startswith("grader.check(") for source in code)
    assert len(verdicts) >= 6


@slow
def test_an_answer_from_sweep_is_graded_by_the_rule_of_its_release(stored, tmp_path, program):
    """On this sample, the `sweep` of 4f82ddf recommended Q = 1."""
    program("bwrap")
    code = "from course_utils import datasets, sweep\n"
    code += "raise ValueError(sweep(*datasets.moons(80, noise=0.2, rng=3), 5).recommended)"
    release_now("hw3", "a new class", tmp_path / "new")
    for root, degree in [(stored("version_2.zip")[0], 1), (tmp_path / "new", 3)]:
        folder = ReleaseFolder.open(root)
        with Runner(folder.files(), folder.record.blank, sandbox=True) as runner:
            assert runner.grade([Cell("code", code)]).errors[0].endswith(f"ValueError: {degree}")
