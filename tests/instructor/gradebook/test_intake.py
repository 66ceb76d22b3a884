"""Which file is whose, which one counts, and what a zip may hold."""

import io
import json
import os

import pytest
from classroom import BLANK, SOLUTION, WRONG_Q5, cell, edit, folder_of, grades, notebook, pack
from habits import strip

from course_tools.gradebook import intake, students
from course_tools.gradebook.grade import grade


def owners(*paths, known=()):
    return [
        (submitter.id, submitter.name)
        for submitter in students.submitters(list(paths), "hw1", known)
    ]


@pytest.mark.parametrize(
    ("path", "known", "expected"),
    [
        ("张 三_7_assignsubmission_file_/a_1_2_b.ipynb", (), ("7", "张 三")),
        ("A_B_8_assignsubmission_file_x.pdf", (), ("8", "A_B")),
        ("Default group_assignsubmission_file/x.ipynb", (), ("Default group", "Default group")),
        ("lisan_late_12_345_hw1_2_3_x.ipynb", (), ("12", "lisan")),
        ("team_3_101_5001_hw1.ipynb", {"101"}, ("101", "team_3")),
        ("team_3_LATE_101_5001_hw1.ipynb", (), ("101", "team_3")),
        ("team3_b_101_5001_hw1.ipynb", (), ("101", "team3_b")),
        ("ada_101_5001_2026_hw1.ipynb", {"101"}, ("101", "ada")),
        ("ada_LATE_101_text.html", (), ("101", "ada")),
        ("LATE_anon_12345_5001_hw1.ipynb", (), ("anon_12345", "anon_12345")),
        ("anon_aB3xZ_link.html", (), ("anon_aB3xZ", "anon_aB3xZ")),
        ("s7/hw1 (2).ipynb", (), ("s7", "s7")),
        ("s7/mine.ipynb", {"s7"}, ("s7", "s7")),
        ("late/s7.ipynb", (), ("s7", "s7")),
    ],
)
def test_a_path_gives_the_students_id_and_name(path, known, expected):
    assert owners(path, known=known) == [expected]


def test_a_zip_of_a_folder_of_folders():
    assert owners("all/s1/hw1.ipynb", "all/s2/x.ipynb") == [("s1", "s1"), ("s2", "s2")]


def test_one_students_folder_from_moodle(tmp_path):
    name = "Li_7_assignsubmission_file/hw1.ipynb"
    for source in (path := folder_of(tmp_path, {name: b""}) / name, path.parent):
        with intake.files(source) as [file]:
            assert file.path == name


def test_a_zip_from_chinese_windows(tmp_path):
    name = "张三丰的第一次作业".encode("gbk")
    path = pack(tmp_path / "a.zip", {"x" * len(name) + ".ipynb": "", "__MACOSX/._x": ""})
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    with intake.files(path) as files:
        assert [file.path for file in files] == ["张三丰的第一次作业.ipynb"]


@pytest.mark.parametrize("name", ["../a.ipynb", "/a.ipynb", "a\\..\\..\\b", "C:/a", "large.ipynb"])
def test_a_bad_zip_is_refused(tmp_path, name, monkeypatch):
    monkeypatch.setattr(intake, "MAX_ZIP_BYTES", 99 if name == "large.ipynb" else 999)
    path = pack(tmp_path / "a.zip", {name: "x" * 100})
    with pytest.raises(ValueError, match="leaves its folder|over the limit"), intake.files(path):
        pass


def test_a_large_notebook_is_refused_unread(monkeypatch):
    with pytest.raises(ValueError, match="over the limit"):
        intake.File("a.ipynb", intake.MAX_NOTEBOOK_BYTES + 1, (), pytest.fail).read()


def test_links_are_not_followed(hw1, tmp_path):
    private = folder_of(tmp_path / "private", {"solution.ipynb": SOLUTION})
    (tmp_path / "in").mkdir()
    (tmp_path / "in/file.ipynb").symlink_to(private / "solution.ipynb")
    (tmp_path / "in/folder").symlink_to(private)
    grade(hw1, tmp_path / "in", tmp_path / "out")
    found = grades(tmp_path / "out")
    assert [(row["score"], "a link" in row["reason"]) for row in found.values()] == [("", True)] * 2


def zipped(files):
    return pack(io.BytesIO(), files).getvalue()


def test_a_students_zip_has_a_limit_too(monkeypatch):
    monkeypatch.setattr(intake, "MAX_NOTEBOOK_BYTES", 1000)
    data = zipped({"a.ipynb": b" " * 5000})
    with pytest.raises(ValueError, match="over the limit"):
        intake.notebooks_in(intake.File("a.zip", len(data), (), lambda: data))


def practice_copy(nb):
    del nb["metadata"]["course"]["draw"]


def another_release(nb):
    nb["metadata"]["course"]["draw"] = "00000000"


OTHER_DATA = edit("rng=", "rng=1 + 0 * ", within="X_all, y_all")
OTHER_SEED = edit("rng=1", "rng=2", within="X_all, y_all")
OWN_ZIP = {"w/hw1.ipynb": SOLUTION, "w/.ipynb_checkpoints/hw1.ipynb": BLANK, "w/a.png": b""}
# A student's files, from the oldest; their mark, or None for review; and words of the reason.
CASES = {
    "own zip": ({"work.ZIP": zipped(OWN_ZIP)}, 50, ""),
    "two in a zip": ({"a.zip": zipped({"a.ipynb": SOLUTION, "b.ipynb": BLANK})}, None, "not clear"),
    "zip in a zip": ({"a.zip": zipped({"b.zip": zipped(OWN_ZIP)})}, None, "holds no notebook"),
    "damaged zip": ({"a.zip": zipped(OWN_ZIP)[:99]}, None, "damaged"),
    "zip that climbs": ({"a.zip": zipped({"../a.ipynb": SOLUTION})}, None, "leaves its folder"),
    "same time": ({"a.zip": zipped({"a.ipynb": BLANK, "b.ipynb": SOLUTION})}, None, "not clear"),
    "truncated": ({"hw1.ipynb": SOLUTION[:5000]}, None, "cut off"),
    "empty": ({"hw1.ipynb": b""}, None, "not a notebook"),
    "pdf": ({"hw1.pdf": b"%PDF-1.7"}, None, "a PDF"),
    "pdf too": ({"hw1.ipynb": SOLUTION, "hw1.pdf": b"%PDF-1.7"}, 50, "a PDF"),
    "renamed": ({"hw1.ipynb.txt": SOLUTION.decode().encode("utf-16")}, 50, ""),
    "wrong homework": ({"a.ipynb": json.dumps({"cells": [cell("x = 1")]}).encode()}, None, "wrong"),
    "twice the same": ({"hw1.ipynb": SOLUTION, "copy.ipynb": SOLUTION}, 50, ""),
    "sent again": ({"hw1.ipynb": SOLUTION, "hw1 (1).ipynb": WRONG_Q5}, 44, "hw1.ipynb (worth 50)"),
    "draft first": ({"draft.ipynb": BLANK, "hw1.ipynb": SOLUTION}, 50, "repeated"),
    "draft last": ({"hw1.ipynb": SOLUTION, "hw1_draft.ipynb": BLANK}, None, "would score 50, 0"),
    "practice copy": ({"hw1.ipynb": notebook(practice_copy, OTHER_DATA)}, None, "practice copy"),
    "practice, bare": ({"hw1.ipynb": notebook(strip, OTHER_SEED)}, None, "practice copy"),
    "practice, mended": ({"hw1.ipynb": notebook(practice_copy)}, 50, ""),
    "other class": ({"a.ipynb": notebook(another_release, OTHER_DATA)}, None, "another release"),
    "own seed": ({"hw1.ipynb": notebook(OTHER_SEED)}, 42, "changes the given X_all"),
}


@pytest.fixture(scope="module")
def graded(hw1, tmp_path_factory):
    folder = tmp_path_factory.mktemp("intake")
    for name, (files, _, _) in CASES.items():
        folder_of(folder / "in" / name, files)
        for day, file in enumerate(files, 10_000):
            os.utime(folder / "in" / name / file, (86400 * day, 86400 * day))
    grade(hw1, folder / "in", folder / "out")
    return grades(folder / "out")


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_each_kind_of_submission_gets_its_mark_or_its_reason(graded, case):
    row, (_, score, words) = graded[case], CASES[case]
    expected = ("graded", str(score)) if score else ("needs review", "")
    assert (row["status"], row["score"]) == expected, row["reason"]
    assert words in row["reason"]
    assert bool(words) == bool(row["reason"]), row["reason"]
    assert score or row["total"] == row["q1"] == ""
