"""Programs and files made with version 1.0 keep working. The two zips here were made by it."""

import inspect
import json
import pickle
import subprocess
import sys
import zipfile
from functools import reduce
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from classroom import VERSION_1, WRONG_Q5, column, folder_of, grades, rows, unpack

import course_utils
from course_utils.grading.grade import grade
from course_utils.homework import own

with zipfile.ZipFile(VERSION_1) as archive:
    NAMES = json.loads(archive.read("names.json"))  # by module and name: the arguments, if any
slow = pytest.mark.slow


@pytest.fixture
def stored(tmp_path):
    return unpack(tmp_path)


@pytest.mark.parametrize("module", NAMES)
def test_every_name_imports_and_takes_its_arguments(module):
    for name, old in NAMES[module].items():
        thing = reduce(getattr, name.split("."), import_module(module))
        if old is None:
            continue
        signature = inspect.signature(thing)
        positional = [n for n, kind, _ in old if kind.startswith("POSITIONAL")]
        keywords = [n for n, kind, _ in old if "KEYWORD" in kind and kind != "VAR_KEYWORD"]
        assert list(signature.parameters)[: len(positional)] == positional, name
        signature.bind_partial(**dict.fromkeys(keywords))
        required = [(n, kind) for n, kind, optional in old if not optional and "VAR" not in kind]
        signature.bind(**{n: None for n, _ in required})


def test_old_paths_in_a_fresh_process():
    code = """import course_utils.teaching.grade, course_utils.learners as learners
from course_utils.teaching import site
from course_utils.capacity import *
import course_utils
assert learners.pla is course_utils.pla and min_error and course_utils.teaching.release.release"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.filterwarnings("ignore:Trying to unpickle")
def test_pickles_load(stored):
    saved = pickle.loads((stored / "pickles.pkl").read_bytes())
    X = np.array(saved["X"])
    for name, model in saved["models"].items():
        assert model.predict(X).tolist() == pytest.approx(saved["predictions"][name])
    assert {name: str(thing) for name, thing in saved["others"].items()} == saved["texts"]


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


@slow
def test_a_program_that_uses_gradings_steps(stored):
    from course_utils.teaching import gradebook, intake, report, run, submission
    from course_utils.teaching import stored as files

    release = files.read(stored / "release/instructor/release.json")
    archive = (stored / "release/instructor/hw1_autograder.zip").read_bytes()
    runner = run.Runner(stored, archive, release["blank"], sandbox=False)
    with intake.opened(stored / "in", stored / "out") as students:
        assert [(s.id, s.files[0].late) for s in students] == [("7", 0), ("8", 1), ("9", 0)]
        nb = submission.read(students[0].files[0], release)
    result = runner.grade(nb)
    mark = report.Mark("7", "ada", report.GRADED, questions=result["questions"])
    mark.written = submission.written(nb, release)
    report.write(stored / "mine", [mark, report.Mark("9", "cy", report.REVIEW)], release, [])
    assert column(stored / "mine", "score") == {"7": "50", "9": ""} and mark.score == 50
    assert rows(stored / "mine/written.csv")[1][:5] == rows(stored / "out/written.csv")[1]
    (stored / "book.csv").write_text("Student,ID,hw1 (1)\nA,7,\n")
    gradebook.Gradebook(stored / "book.csv", "hw1", None).write(stored / "b.csv", {"7": 50}, 50)
    assert rows(stored / "b.csv")[1] == ["A", "7", "50"]
