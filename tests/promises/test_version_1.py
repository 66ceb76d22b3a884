"""Programs and files made with version 1.0 keep working. The two zips here were made by it."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from classroom import WRONG_Q5, column, folder_of, grades, rows, unpack

import course_utils
from course_tools.gradebook.grade import grade
from course_utils.homework import own

slow = pytest.mark.slow


@pytest.fixture
def stored(tmp_path):
    return unpack(tmp_path)


def test_a_released_test_still_bans_a_module_by_its_old_path():
    X, y = course_utils.datasets.circle(30, rng=0)
    with pytest.raises(AssertionError, match="yourself"):
        own(lambda: course_utils.sweep(X, y, 1), "course_utils.selection")()
    with pytest.raises(AssertionError, match="yourself"):
        own(lambda: course_utils.tune(X, y, 1), "course_utils.selection")()
    own(lambda: course_utils.phi(X, 2), "course_utils.selection")()
    own(lambda: course_utils.PolynomialClassifier().fit(X, y), "course_utils.selection")()


@slow
def test_a_stored_class_is_kept_when_a_late_file_comes(stored, program):
    program("bwrap")
    release, out = stored / "release", stored / "out"
    before, answers = (out / "grades.csv").read_bytes(), rows(out / "written.csv")
    grade(release, folder_of(stored / "late", {"10.ipynb": WRONG_Q5}), out)
    assert column(out, "score") == {"7": "50", "8": "46", "9": "", "10": "44"}
    assert grades(out)["8"]["late"] == "yes" and "a PDF" in grades(out)["9"]["reason"]
    assert [row[:5] for row in rows(out / "written.csv")[:3]] == answers
    assert (out / "kept/grades-1.csv").read_bytes() == before
    said = grade(release, stored / "in", out)  # full marks stand; 8 used a name again
    assert "; 1 run now" in said and "8 (bo): score 46 → 50 (q4 4 → 8)" in said


@slow
def test_a_stored_result_is_used_and_a_release_without_its_solution_grades(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        archive.extractall(tmp_path)
    for out, run_now in [("out", 0), ("new", 1)]:
        said = grade(tmp_path / "release", tmp_path / "in", tmp_path / out, sandbox=False)
        assert f"{run_now} run now" in said and column(tmp_path / out, "score") == {"7": "50"}


@slow
def test_its_gradescope_zip_grades(stored):
    otter = [sys.executable, "-m", "otter", "run", "-a", "release/instructor/hw1_autograder.zip"]
    subprocess.run([*otter, "in/ada_7_70_hw1.ipynb"], cwd=stored, check=True)
    tests = json.loads((stored / "results.json").read_bytes())["tests"]
    assert sum(test.get("score", 0) for test in tests) == 50
