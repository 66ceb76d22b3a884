"""A class with accidents in it, from the platform's download to its gradebook."""

import csv
import json
import socket
import zipfile
from pathlib import Path

import pytest
from classroom import ACCIDENTS, FULL, add, submissions

from course_utils.grading import intake, report
from course_utils.grading.grade import grade
from course_utils.grading.gradebook import Gradebook
from course_utils.releasing.release import release

KINDS = ["clean", *ACCIDENTS, "truncated", "pdf", "wrong homework"]
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Homework 1 (8),Current Score
    Points Possible,,,,,5.00,50.00,(read only)
"Same, Name",100,007,a,S1,4.50,,90
"=Same, Name",101,008,b,S1,,12,
<i>张三</i>,102,009,c,S1,EX,,
Absent,999,010,d,S1,,,
"""
MOODLE = """标识符;全名;状态;成绩;最高成绩;可以更改成绩
参与者7;张三;已提交;;50,00;是
参与者8;李四;未提交;;50,00;是
"""


def rows(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **options))


def pack(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


@pytest.fixture(scope="module")
def hw1(tmp_path_factory):
    release("hw1", "a-key-for-the-tests", folder := tmp_path_factory.mktemp("hw1"))
    return folder


@pytest.fixture(scope="module")
def graded(hw1, tmp_path_factory, program):
    program("bwrap")
    folder, made = tmp_path_factory.mktemp("class"), submissions(hw1)
    files = {
        f"samename{'_LATE' * (i == 2)}_{100 + i}_50_作业 1.ipynb": made[k][0]
        for i, k in enumerate(KINDS)
    }
    files["samename_100_9_first try.ipynb"] = (hw1 / "student/hw1.ipynb").read_bytes()
    (folder / "book.csv").write_text(CANVAS, "utf-8")

    def run(changes):
        download = pack(folder / "canvas.zip", files | changes)
        return grade(hw1, download, folder / "out", gradebook=folder / "book.csv", seconds=6)

    run({})
    return folder / "out", made, run


@pytest.mark.parametrize("kind", KINDS)
def test_every_mark_is_the_one_earned(graded, kind):
    out, made, _ = graded
    row, mark = rows(out / "grades.csv")[1 + KINDS.index(kind)], made[kind][1]
    assert row[2:5] == (["graded", str(mark), "50"] if mark else ["needs review", "", "50"]), row
    assert mark or kind.split()[-1].replace("truncated", "cut off") in row[-1].lower()


def test_the_reports(graded):
    out = graded[0]
    head, first, second, third, *_, absent = rows(out / "grades.csv")
    assert head[:6] == ["student_id", "name", "status", "score", "max_score", "q1"]
    assert "repeated" in first[-1] and second[1] == "'=Same, Name"
    assert (second[-2], third[-2]) == ("no", "yes") and absent[:4] == [
        "999",
        "Absent",
        "missing",
        "",
    ]
    expected = list(csv.reader(CANVAS.splitlines()))
    for row in expected[2:5]:
        row[6] = str(FULL)
    assert rows(out / "gradebook.csv") == expected
    pages = "".join(path.read_text("utf-8") for path in out.rglob("*.html"))
    assert "&lt;i&gt;张三" in pages and "<i>" not in pages and "SyntaxError" in pages
    assert "default_rng" not in pages and "in_order" not in pages


def test_a_second_run_regrades_only_what_changed(graded):
    _, made, run = graded
    assert "; 0 run now" in run({})
    assert "; 1 run now" in run({"samename_104_60_new.ipynb": made["small accidents"][0]})
    run({})


def test_the_sandbox(hw1, tmp_path, program, monkeypatch):
    """Each probe is of something that this test set up. An error would show in the feedback."""
    program("bwrap")
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "x")
    (tmp_path / "in").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server:
        nb = json.loads((hw1 / "instructor/hw1_solution.ipynb").read_bytes())
        add(
            f"import os, socket\nassert not os.path.exists({str(tmp_path / 'in')!r}), 'LEAK'",
            f"assert not os.path.exists({str(hw1)!r}), 'LEAK'",
            f"assert socket.socket().connect_ex({server.getsockname()!r}), 'LEAK'",
            "assert 'INSTRUCTOR_TOKEN' not in os.environ, 'LEAK'",
        )(nb, None)
        (tmp_path / "in/probe.ipynb").write_text(json.dumps(nb))
        for sandbox, leaks in [(True, 0), (False, 3)]:
            grade(hw1, tmp_path / "in", out := tmp_path / f"out{leaks}", sandbox=sandbox)
            page = (out / "feedback/probe.html").read_text("utf-8")
            assert page.count("AssertionError: LEAK") == leaks and "50 / 50" in page


def test_without_bubblewrap_it_refuses(hw1, course, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    run = course("grade", hw1, hw1 / "student", "--out", tmp_path / "out")
    assert run.status and "--no-sandbox" in run.err and "Gradescope" in run.err


def test_a_stored_release_of_format_1_still_grades(tmp_path):
    stored = Path(__file__).parents[1] / "promises/format_1"
    for name, run_now in [("results", 0), ("nothing", 1)]:
        with zipfile.ZipFile(stored.with_suffix(".zip")) as archive:
            archive.extractall(tmp_path / name)
        folder = tmp_path / name
        out = folder / ("out" if name == "results" else "new")
        assert f"{run_now} run now" in grade(folder / "release", folder / "in", out, sandbox=False)
        assert rows(out / "grades.csv")[1][:5] == ["7", "7", "graded", "50", "50"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["张 三_7_assignsubmission_file_/a_1_2_b.ipynb"], [("7", "张 三")]),
        (
            ["A_B_7_assignsubmission_file/x.ipynb", "A_B_8_assignsubmission_file_x.pdf"],
            [("7", "A_B"), ("8", "A_B")],
        ),
        (["lisan_late_12_345_hw1_2_3_x.ipynb", "__MACOSX/._x"], [("12", "lisan")]),
        (
            ["all/s1/hw1.ipynb", "all/s2/hw1.ipynb", "all/s2/.ipynb_checkpoints/a"],
            [("s1", "s1"), ("s2", "s2")],
        ),
    ],
)
def test_whose_file_it_is(tmp_path, names, expected):
    with intake.opened(pack(tmp_path / "a.zip", dict.fromkeys(names, "")), tmp_path) as students:
        assert [(student.id, student.name) for student in students] == expected


def test_a_zip_from_chinese_windows(tmp_path):
    name = "张三丰的第一次作业".encode("gbk")
    path = pack(tmp_path / "a.zip", {"x" * len(name) + ".ipynb": ""})
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    with intake.opened(path, tmp_path) as students:
        assert students[0].id == "张三丰的第一次作业"


@pytest.mark.parametrize("name", ["../a.ipynb", "/a.ipynb", "a\\..\\..\\b", "C:/a", "large.ipynb"])
def test_a_bad_zip_is_refused(tmp_path, name, monkeypatch):
    monkeypatch.setattr(intake, "MAX_ZIP_BYTES", 99 if name == "large.ipynb" else 999)
    path = pack(tmp_path / "a.zip", {name: "x" * 100})
    with (
        pytest.raises(ValueError, match="leaves its folder|over the limit"),
        intake.opened(path, tmp_path),
    ):
        pass


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_a_translated_moodle_worksheet(tmp_path, encoding):
    (tmp_path / "a.csv").write_text(MOODLE, encoding)
    book = Gradebook(tmp_path / "a.csv", "hw1", None)
    book.write(tmp_path / "b.csv", {"7": 41.5}, 60)
    assert (tmp_path / "b.csv").read_text("utf-8-sig") == MOODLE.replace(";;", ";41,5;", 1)
    assert book.names == {"7": "张三", "8": "李四"} and "maximum is 50,00" in book.notes[0]


def test_an_unclear_column_is_asked_for(tmp_path):
    (path := tmp_path / "a.csv").write_text(CANVAS.replace("Homework 1", "Homework 10"), "utf-8")
    with pytest.raises(ValueError, match="--column"):
        Gradebook(path, "hw1", None)
    assert [Gradebook(path, "hw1", name).column for name in ("quiz", "New")] == [5, 8]


def test_ids_saved_as_floats_are_read_and_other_ids_refused(tmp_path):
    (path := tmp_path / "a.csv").write_text(CANVAS.replace(",999,", ",999.0,"), "utf-8")
    assert list(Gradebook(path, "hw1", None).names) == ["100", "101", "102", "999"]
    path.write_text("Student,ID,Homework 1 (8)\nA,1.2E+11,\n")
    with pytest.raises(ValueError, match="no student"):
        Gradebook(path, "hw1", None)


def test_feedback_files_stay_apart_and_inside():
    names = {report._file_name(key) for key in ["a/b", "a_b", "a b", ".."]}
    assert len(names) == 4 and all(Path(name).name == name for name in names)
