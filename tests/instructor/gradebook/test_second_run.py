"""Grading into the same folder again loses nothing."""

import errno
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from classroom import BLANK, SOLUTION, WRONG_Q5, column, folder_of, grades, pack, rows

from course_tools.gradebook import automatic_marks
from course_tools.gradebook.grade import grade
from course_tools.release.retest import retest

BOOK = "Student,ID,Homework 1 (8)\n Points Possible,,50.00\nA,101,\nB,102,\nC,103,\nD,104,\n"
slow = pytest.mark.slow


def reports(out):
    """Return the reports' bytes, without the folder's own name in the summary's commands."""
    paths = [path for path in out.rglob("*") if path.suffix in (".csv", ".html", ".zip")]
    return {p.relative_to(out): re.sub(rb"--out [^<]*", b"", p.read_bytes()) for p in paths}


def test_the_same_input_runs_nothing_and_changes_nothing(hw1, three, out):
    before = reports(out)
    assert "; 0 run now" in grade(hw1, three / "in", out)
    assert "; 0 run now" in grade(hw1, None, out)
    assert reports(out) == before


@slow
def test_a_late_file_joins_the_class(hw1, three, out, tmp_path):
    (tmp_path / "book.csv").write_text(BOOK)
    grade(hw1, None, out, gradebook=tmp_path / "book.csv")
    assert column(out, "status")["104"] == "missing"
    late = folder_of(tmp_path / "mail", {"104.ipynb": WRONG_Q5, "102.ipynb": SOLUTION})
    assert "; 1 run now" in grade(hw1, late / "104.ipynb", out)
    assert column(out, "score") == {"101": "50", "102": "44", "103": "", "104": "44"}
    assert "102 (B): score 44 → 50 (q5 0 → 6)" in grade(hw1, late / "102.ipynb", out)
    again = shutil.copytree(three / "in", tmp_path / "downloaded again")
    for first_download in (three / "in", again):  # neither undoes the resubmission
        assert "moved" not in grade(hw1, first_download, out)
        assert [row[2] for row in rows(out / "gradebook.csv")[2:]] == ["50", "50", "", "44"]
    assert len(rows(out / "written.csv")) == 4
    assert len(list(out.glob("feedback/*"))) == 4
    assert "44 → 50" in (out / "summary.html").read_text("utf-8")


@slow
def test_the_mark_follows_a_file_that_is_replaced_in_its_folder(hw1, tmp_path):
    for data, score in [(SOLUTION, "50"), (WRONG_Q5, "44"), (SOLUTION, "50")]:
        grade(hw1, folder_of(tmp_path / "in", {"7.ipynb": data}), tmp_path / "out")
        assert column(tmp_path / "out", "score") == {"7": score}


@slow
def test_a_held_student_is_settled_by_giving_the_file_that_counts(hw1, tmp_path):
    both = {"s/hw1.ipynb": SOLUTION, "s/hw1_draft.ipynb": BLANK}
    grade(hw1, download := pack(tmp_path / "a.zip", both), out := tmp_path / "out")
    assert column(out, "status") == {"s": "needs review"}
    assert "PLA sees only Z" in rows(out / "written.csv")[1][4]  # markers see the better one
    grade(hw1, folder_of(tmp_path, {"s.ipynb": SOLUTION}) / "s.ipynb", out)
    grade(hw1, download, out)
    assert column(out, "score") == {"s": "50"}


@slow
def test_a_replacement_can_be_taken_back(hw1, three, out, tmp_path):
    grade(hw1, folder_of(tmp_path / "late", {"101.ipynb": WRONG_Q5}), out)
    assert "101 (a): score 44 → 50" in grade(hw1, three / "in/a_101_901_hw1.ipynb", out)


def test_what_cannot_be_graded_displaces_no_mark(hw1, out, tmp_path):
    late = folder_of(tmp_path / "late", {"101.ipynb": SOLUTION[:99], "102.ipynb": b"%PDF"})
    with pytest.raises(ValueError, match="nothing there can be graded"):
        grade(hw1, late, out)
    grade(hw1, late / "101.ipynb", out)
    assert grades(out)["101"]["score"] == "50"
    assert "cut off" in grades(out)["101"]["reason"]


@slow
def test_a_mailed_file_must_name_a_student(hw1, out, tmp_path):
    book = "Student,ID,SIS Login ID,hw1 (8)\nA,101,al,\nD,104,Dee,\n"
    late = folder_of(tmp_path, {"hw1_d.ipynb": SOLUTION, "dee.ipynb": SOLUTION})
    (late / "book.csv").write_text(book)
    grade(hw1, None, out, gradebook=late / "book.csv")
    with pytest.raises(ValueError, match="hw1_d is no id"):
        grade(hw1, late / "hw1_d.ipynb", out)
    grade(hw1, late / "dee.ipynb", out)
    assert column(out, "score") == {"101": "50", "102": "44", "103": "", "104": "50"}
    assert "not in the gradebook" in grades(out)["102"]["reason"]


def test_an_edited_report_is_kept(hw1, out):
    mine = (out / "grades.csv").read_bytes() + b"my own note\r\n"
    (out / "grades.csv").write_bytes(mine)
    (out / "feedback/101.html").write_text("Well done")
    assert "Your grades.csv is kept as kept/grades-1.csv" in grade(hw1, None, out)
    (out / "grades.csv").write_bytes(b"a second edit")
    grade(hw1, None, out)
    assert (out / "kept/grades-1.csv").read_bytes() == mine
    assert (out / "kept/grades-2.csv").read_bytes() == b"a second edit"
    assert (out / "kept/feedback/101-1.html").read_text() == "Well done"
    assert "kept" not in grade(hw1, None, out).replace(str(out), "")


@pytest.mark.parametrize("failing", ["fsync", "replace"])
def test_a_failure_at_any_write_leaves_whole_reports(hw1, out, tmp_path, monkeypatch, failing):
    """A full disk changes nothing. A stop between two renames leaves each file old or new."""
    folder_of(out, {"marks/a.csv": b"student_id,question,score\n101,w1,7\n102,w1,5"})
    old = reports(out)
    grade(hw1, None, finished := shutil.copytree(out, tmp_path / "finished"))
    new, real = reports(finished), getattr(os, failing)
    for n in range(99):
        copy, calls = shutil.copytree(out, tmp_path / f"try{n}"), iter(range(n))

        def fail_later(*arguments, calls=calls):
            if next(calls, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(os, failing, fail_later)
            try:
                grade(hw1, None, copy)
                break
            except OSError:
                pass
        left = reports(copy)
        assert all(left[name] in (old[name], new[name]) for name in old)
        assert failing == "replace" or left in (old, new)
        grade(hw1, None, copy)
        assert reports(copy) == new
        assert not list(copy.rglob("*.partial"))
    assert 5 < n < 98


@pytest.mark.parametrize("locked", ["grades.csv", "marking.html", "summary.html"])
def test_a_report_that_is_open_in_excel_changes_nothing(hw1, out, monkeypatch, locked):
    folder_of(out, {"marks/a.csv": b"student_id,question,score\n101,w1,7\n102,q5,5"})
    before, replace = reports(out), os.replace

    def as_on_windows(source, target):
        if Path(target).name == locked:
            raise PermissionError(errno.EACCES, "Access is denied", source)
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        with pytest.raises(PermissionError, match=f"close it.*{locked}"):
            grade(hw1, None, out)
    assert reports(out) == before
    assert "102 (b): score 44 → 49" in grade(hw1, None, out)
    assert not (out / "kept").exists()


@slow
def test_an_interrupted_run_forgets_nothing_that_it_was_given(hw1, out, tmp_path, monkeypatch):
    folder_of(tmp_path, {"102.ipynb": SOLUTION, "book.csv": BOOK.encode()})

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(automatic_marks, "mark", interrupt)
        grade(hw1, tmp_path / "102.ipynb", out, gradebook=tmp_path / "book.csv", late=["101"])
    assert "102 (B): score 44 → 50" in grade(hw1, None, out)
    assert column(out, "late")["101"] == "yes"


@slow
def test_two_runs_at_once_both_count(hw1, out, tmp_path):
    late = folder_of(tmp_path, {"201.ipynb": SOLUTION, "202.ipynb": WRONG_Q5})
    command = [sys.executable, "-m", "course_utils", "grade", hw1, "--out", out]
    runs = [subprocess.Popen([*command, path]) for path in late.glob("*.ipynb")]
    assert [run.wait() for run in runs] == [0, 0]
    assert list(column(out, "score").values()) == ["50", "44", "", "50", "44"]


@slow
def test_a_faulty_test_is_mended_after_release(hw1, out, tmp_path):
    release = shutil.copytree(hw1, tmp_path / "release")
    given_out = (release / "student/hw1.ipynb").read_bytes()
    assert "Edit the tests" in retest(release)
    test = release / "instructor/tests/q5.py"
    text = test.read_text("utf-8")
    test.write_text(text.replace("assert close(w / w[3]", "assert not close(w / w[3]"), "utf-8")
    with pytest.raises(ValueError, match="course retest"):
        grade(release, None, out)
    with pytest.raises(ValueError, match="q5 fails the test the_curve"):
        retest(release)
    test.write_text(text.replace("assert close(w / w[3]", "assert 1 or close(w / w[3]"), "utf-8")
    retest(release)
    output = grade(release, None, out)
    assert "102 (b): score 44 → 48 (q5 0 → 4)" in output
    assert output.count("→") == 2
    assert (release / "student/hw1.ipynb").read_bytes() == given_out
    earlier = release / "instructor/earlier/hw1_autograder-1.zip"
    assert earlier.read_bytes() == (hw1 / "instructor/hw1_autograder.zip").read_bytes()


def edited(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | fields))


@slow
def test_points_that_were_changed_by_hand_are_noticed(hw1, tmp_path):
    release = shutil.copytree(hw1, tmp_path / "release")
    edited(release / "instructor/release.json", points={f"q{n}": 9 for n in range(1, 8)})
    with pytest.raises(ValueError, match="course retest"):
        grade(release, folder_of(tmp_path / "in", {"1.ipynb": SOLUTION}), tmp_path / "out")


def test_another_class_is_not_mixed_in(hw1, out, tmp_path):
    other = shutil.copytree(hw1, tmp_path / "other")
    edited(other / "instructor/release.json", draw="00000000")
    with pytest.raises(ValueError, match="another --out"):
        grade(other, None, out)


@pytest.mark.parametrize("name", ["*/release.json", "class.json", "results/*.json"])
def test_a_newer_format_is_refused(hw1, out, tmp_path, name):
    release, before = shutil.copytree(hw1, tmp_path / "release"), grades(out)
    for path in [*release.glob(name), *out.glob(name)]:
        edited(path, version=2)
    with pytest.raises(ValueError, match="format 2, from a newer version"):
        grade(release, None, out)
    assert grades(out) == before


def test_the_folder_holds_no_path_of_this_machine(three):
    assert str(Path(three).name) not in (three / "out/class.json").read_text()
