"""Canvas's and Moodle's files, laid out as their source code writes them."""

import csv
import io
import re
import zipfile

import pytest
from classroom import SOLUTION, WRONG_Q5, column, folder_of, grades, pack, rows

from course_tools.gradebook.grade import grade
from course_tools.gradebook.platform_gradebook import Gradebook

CANVAS = """Student,ID,SIS User ID,Section,Quiz (7),Homework 1 (8),Homework 1 Current Score (2026)
,,,,,Manual Posting,
    Points Possible,,,,5.00,50.00,(read only)
"=A, a",101,007,S1,4.50,{},90
"B, b",102,008,S1,EX,,
<i>张三</i>,103,009,S1,,,
D,104,010,S1,3.00,,
"""
MOODLE = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed\n"
TEAMS = """Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed
Participant 12,A,Submitted for grading,Lab_2 - 3,,50.00,Yes
Participant 13,B,Submitted for grading - 3 mins late,Team: A,,50.00,Yes
Participant 14,C,Submitted for grading - 3 mins late,Team: A,,50.00,Yes
Participant 15,D,Submitted for grading,Default group,,50.00,Yes
Participant 16,E,No submission,Team C,,50.00,Yes
"""
TEAM_FILES = {
    "Team A_12_assignsubmission_file/hw1.ipynb": SOLUTION,
    "Lab 2 - 3_13_assignsubmission_file/hw1.ipynb": WRONG_Q5,
    "Default group_assignsubmission_file/hw1.ipynb": WRONG_Q5,
    "Dissolved_16_assignsubmission_file/hw1.ipynb": SOLUTION,
}


def for_import(export):
    """Return what a Canvas export of CANVAS's form is with only the columns that we write."""
    table = [[*row[:4], row[5]] for row in csv.reader(export.splitlines())]
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(table)
    return text.getvalue()


@pytest.fixture
def book(tmp_path):
    def opened(text, column=None, encoding="utf-8"):
        (tmp_path / "book.csv").write_text(text, encoding)
        return Gradebook(tmp_path / "book.csv", "hw1", column)

    return opened


def test_only_our_column_and_the_identifying_ones_are_written(hw1, out, tmp_path):
    (tmp_path / "book.csv").write_text(CANVAS.format(""), "utf-8")
    grade(hw1, None, out, gradebook=tmp_path / "book.csv")
    expected = list(csv.reader(for_import(CANVAS.format("50")).splitlines()))
    assert expected[0] == ["Student", "ID", "SIS User ID", "Section", "Homework 1 (8)"]
    expected[4][4] = "44"
    assert rows(out / "gradebook.csv") == expected
    assert column(out, "status")["104"] == "missing"
    assert column(out, "name")["101"] == "'=A, a"
    assert list(column(out, "late").values()) == ["no", "yes", "no", "no"]


@pytest.mark.parametrize("existing", ["EX", "ex", "N/A", "0.00", "58.00", "B+"])
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_cell_that_holds_something_is_kept_and_listed(book, existing, overwrite):
    opened = book(CANVAS.format(existing))
    text = opened.fill({"101": 50}, 50, overwrite).decode()
    assert text == for_import(
        CANVAS.format(50 if overwrite and existing[0].isdigit() else existing)
    )
    [note] = opened.notes
    assert existing in note
    assert "101" in note
    assert "50" in note


def test_a_cell_that_agrees_gets_no_note(book):
    opened = book(CANVAS.format("41.50"))
    assert opened.fill({"101": 41.5}, 50).decode() == for_import(CANVAS.format("41.50"))
    assert not opened.notes


def test_overwrite_replaces_a_mark_until_another_export_is_given(hw1, out, tmp_path, course):
    (tmp_path / "book.csv").write_text(CANVAS.format("12.00"), "utf-8")
    command = ["grade", hw1, "--out", out, "--gradebook", tmp_path / "book.csv"]
    assert "keeps 12.00 for 101" in course(*command).out
    assert "keeps 12.00 for 101" in (out / "summary.html").read_text("utf-8")
    assert "replaced by 50" in course(*command, "--overwrite").out
    course(*command[:-2])  # a later run on the same export does not take it back
    assert rows(out / "gradebook.csv")[3][4] == "50"
    assert "keeps 12.00" in course(*command).out
    assert "overwritten" in course(*command[:-1], out / "gradebook.csv").err


def test_the_column_is_remembered_and_the_excused_are_not_awaited(hw1, out, tmp_path):
    (tmp_path / "book.csv").write_text(CANVAS.format(""), "utf-8")
    grade(hw1, None, out, gradebook=tmp_path / "book.csv", column="Quiz")
    assert "w1, 1 left: 101" in grade(hw1, None, out)
    assert "excused" in grades(out)["102"]["reason"]


@pytest.mark.slow
def test_canvas_numbers_its_uploads_in_order(hw1, tmp_path):
    files = {"a_7_9_hw1.ipynb": WRONG_Q5, "a_LATE_7_10_hw1-1.ipynb": SOLUTION}
    grade(hw1, pack(tmp_path / "a.zip", files), tmp_path / "out")
    assert column(tmp_path / "out", "score") == {"7": "50"}
    assert column(tmp_path / "out", "late") == {"7": "yes"}


@pytest.mark.parametrize("title", ["Midterm (88)", "Notes", "Homework 10 (9)", "HW1 (1),hw 1 (2)"])
def test_an_unclear_column_is_asked_for(book, title):
    with pytest.raises(ValueError, match="--column"):
        book(f"Student,ID,Section,{title},Final Score\nA,101,S,,\n")


def test_the_column_is_found_by_title_or_added(book):
    assert [book(CANVAS, name).column for name in (None, "quiz", "Quiz (7)", "New")] == [5, 4, 4, 7]
    assert book("Student,ID,HW1 notes,HW 01: lines (3)\nA,1,,\n").column == 3
    with pytest.raises(ValueError, match="takes no marks"):
        book(CANVAS, "ID")


def test_split_names_and_decimal_commas(book):
    text = "LastName;FirstName;ID;hw1 (8)\n    Points Possible;;;50,00\nL;F;101.0;{}\n"
    opened = book(text.format(""), encoding="utf-8-sig")
    assert opened.names == {"101": "L, F"}
    assert opened.fill({"101": 41.5}, 50) == text.format("41,5").encode("utf-8-sig")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Student,ID,hw1 (8)\nA,1.2E+11,\n", "no student"),
        ("Student,ID,hw1 (8)\nA,1,\nB,1,\n", "twice"),
        ("name,mark\nA,1\n", "neither"),
        ('Identifier,Full name,Status,Grade,Scale\nParticipant 1,A,x,,"Fail\nPass"\n', "scale"),
        ('标识符,全名,状态,成绩,等级\n参与者1,甲,已提交,,"不及格\n及格"\n', "scale"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_is_refused(book, text, cause):
    with pytest.raises(ValueError, match=cause):
        book(text)


@pytest.mark.parametrize(
    ("status", "late"),
    [
        ("Submitted for grading", False),
        ("Submitted for grading - 2 hours 5 mins late - Graded", True),
        ("Submitted for grading - Graded", False),
        ("Submitted for grading - Extension granted until: Monday, 4 May 2026, 9:00 AM", False),
        ("Zur Bewertung abgegeben - 2 Stunden später", True),
        ("已提交 - 2 小时之后", True),
        ("Đã nộp - Muộn 1 ngày", True),
    ],
)
@pytest.mark.parametrize("title", ["Status", "Trạng thái"])
def test_moodles_late_flag(book, status, late, title):
    row = f'Participant 7,A - 2,,"{status}",,50.00,Yes\n'
    assert book(MOODLE.replace("Status", title) + row).late == ({"7"} if late else set())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
def test_a_translated_worksheet(book, encoding):
    text = "标识符;全名;状态;成绩;最高成绩;可以更改成绩\n参与者7;张三;已提交;;50,00;是\n"
    text += "参与者8;李四;未提交;;50,00;否\n"
    opened = book(text, encoding=encoding)
    assert opened.fill({"7": 41.5}, 60).decode("utf-8-sig") == text.replace(";;", ";41,5;", 1)
    assert opened.names == {"7": "张三", "8": "李四"}
    assert "locked grades of 8" in opened.notes[0]
    assert "maximum is 50,00" in opened.notes[1]


@pytest.mark.parametrize("team", ["", "Group,"])
def test_a_blind_worksheet_has_no_names(book, team):
    head = f"Identifier,Status,{team}Grade,Maximum grade\n"
    opened = book(f"{head}Participant 12,Submitted - 1 day late,{team},50.00\n")
    assert (opened.names, opened.late) == ({"12": ""}, {"12"})


@pytest.mark.parametrize("head", ["Status,From,Due,Cut-off,Group", "Trạng thái,a,b,c,Nhóm"])
@pytest.mark.parametrize("marker", ["", "Marker,"])
def test_teams_and_late_flags_are_found_beyond_the_dates_of_overrides(book, head, marker):
    text = f"Identifier,Full name,Email,{head},{marker}Grade,Maximum grade\n"
    for key, status, team in [(1, "Submitted", "Red 2026"), (2, "Submitted - 1 day late", "Blue")]:
        dates = f'"Monday, 4 May 2026, 9:00 AM",2026/5/1{key} 23:59,'
        text += f"Participant {key},P{key},p@x,{status},{dates},{team},{marker},50.00\n"
    opened = book(text)
    assert "red2026" in opened.layout.teams["1"]
    assert "blue" in opened.layout.teams["2"]
    assert opened.late == {"2"}


@pytest.mark.parametrize(
    ("titles", "time"),
    [
        ("Last modified (submission),Online text,Last modified (grade),Feedback comments", "-"),
        ("最后修改（作业）,在线文本,最后修改（评分）,评语", ""),
        ("a,b,c,d", "4 May 2026 9:00"),
    ],
)
def test_moodles_comments_are_left_out_so_that_an_import_keeps_later_ones(book, titles, time):
    head, row = f"{MOODLE.strip()},{titles}", f"Participant 7,A,,x,{{}},50.00,Yes,-,,{time},Old"
    written = book(f"{head}\n{row.format('')}\n").fill({"7": 41}, 50).decode()
    assert written.splitlines() == [line.rpartition(",")[0] for line in (head, row.format(41))]


def test_the_summary_gives_moodles_order_of_uploads_and_names_the_zeros(hw1, tmp_path):
    text = MOODLE + "Participant 7,Al,,x,,60.00,Yes\nParticipant 8,Bo,,x,,60.00,Yes\n"
    totals = b"student_id,question,score\n7,total,0\n8,total,5"
    files = {"in/Al_7_assignsubmission_file/a.pdf": b"%PDF", "out/marks/a.csv": totals}
    folder_of(tmp_path, files | {"book.csv": text.encode()})
    output = grade(hw1, tmp_path / "in", tmp_path / "out", gradebook=tmp_path / "book.csv")
    assert [row[4] for row in rows(tmp_path / "out/gradebook.csv")[1:]] == ["0", "5"]
    for said in (output, (tmp_path / "out/summary.html").read_text("utf-8")):
        assert said.index("First upload gradebook.csv") < said.index("Then upload feedback.zip")
        assert "type one in for 7 (Al)." in said


@pytest.mark.slow
@pytest.mark.parametrize("head", ["Status,Group,Grade", "Trạng thái,Nhóm,Điểm"])
def test_a_teams_mark_goes_to_its_members(hw1, tmp_path, head):
    (path := tmp_path / "book.csv").write_text(TEAMS.replace("Status,Group,Grade", head), "utf-8")
    grade(hw1, pack(tmp_path / "a.zip", TEAM_FILES), out := tmp_path / "out")  # no worksheet yet
    grade(hw1, None, out, gradebook=path)
    assert [row[4] for row in rows(out / "gradebook.csv")[1:]] == ["44", "50", "50", "44", ""]
    assert [column(out, "late")[key] for key in ("12", "13", "14")] == ["no", "yes", "yes"]
    assert grades(out)["Dissolved_16"]["status"] == "needs review"
    assert not (out / "feedback/16.html").exists()
    replies = zipfile.ZipFile(out / "feedback.zip").namelist()
    numbered = {name for name in TEAM_FILES if "Default" not in name}  # all that Moodle accepts
    assert {name.replace("feedback.html", "hw1.ipynb") for name in replies} == numbered
    folder_of(out, {"marks/a.csv": b"student_id,question,score\n13,w1,9\n14,w1,2"})
    output = grade(hw1, None, out)
    assert "feedback for 13" in output  # 14 must not be shown the mark of 13
    assert "feedback for 15" in output
    assert len(zipfile.ZipFile(out / "feedback.zip").namelist()) == 2


@pytest.mark.slow
def test_moodle_participants_without_teams_are_matched_by_id_and_name(hw1, tmp_path):
    people = ["7,Ming Li,,Submitted - 1 day late", "8,Bo,,Submitted", "9,Cy,,x", "10,Di,,x"]
    text = MOODLE + "".join(f"Participant {row},,50.00,Yes\n" for row in people)
    files = {
        "Li Ming_7_assignsubmission_file_/hw1.ipynb": SOLUTION,
        "Participant_8_assignsubmission_file/hw1.ipynb": SOLUTION,
        "Someone else_9_assignsubmission_file/hw1.ipynb": SOLUTION,
        "10.ipynb": SOLUTION,
    }
    path = folder_of(tmp_path, {"book.csv": text.encode()}) / "book.csv"
    grade(hw1, pack(tmp_path / "a.zip", files), out := tmp_path / "out", gradebook=path)
    assert [row[4] for row in rows(out / "gradebook.csv")[1:]] == ["50", "50", "", "50"]
    assert column(out, "late")["7"] == "yes"
    assert "participant 9 is Cy" in grades(out)["Someone else_9"]["reason"]
    # Moodle's importer splits a folder's name at underscores, and reads the second part.
    names = zipfile.ZipFile(out / "feedback.zip").namelist()
    read_back = [name.split("/")[0].split("_")[1:4] for name in names]
    assert all([key, "assignsubmission", "file"] in read_back for key in ("7", "8", "10"))


@pytest.mark.slow
def test_canvas_groups_and_their_feedback(hw1, tmp_path):
    files = {"lab_3_101_901_hw1.ipynb": SOLUTION, "bb_102_902_2026_hw.ipynb": WRONG_Q5}
    files |= {"x_103_104_905_hw1.ipynb": SOLUTION, "d_104_text.html": b"<p>see my mail"}
    path = folder_of(tmp_path, {"book.csv": CANVAS.format("").encode()}) / "book.csv"
    grade(hw1, pack(tmp_path / "a.zip", files), out := tmp_path / "out")
    assert "--gradebook would settle it" in grades(out)["3"]["reason"]
    output = grade(hw1, None, out, gradebook=path)
    assert column(out, "score") == {"101": "50", "102": "44", "103": "", "104": ""}
    assert "is 103 or 104" in grades(out)["103"]["reason"]
    assert "lab_3 (101)" in output
    assert "feedback for 104" in output
    # Canvas's importer takes the first two parts that are numbers for the student and the upload.
    names = zipfile.ZipFile(out / "feedback.zip").namelist()
    read_back = [[p for p in name.split("_") if re.fullmatch(r"\d+", p)][:2] for name in names]
    assert read_back[:2] == [["101", "901"], ["102", "902"]]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("anon_a1B2c_901_hw1.pdf", "anonymous"), ("A_101_assignsubmission_file/a.pdf", "Moodle")],
)
def test_ids_that_the_gradebook_cannot_know_are_refused(hw1, tmp_path, name, cause):
    path = folder_of(tmp_path, {"book.csv": CANVAS.encode(), f"in/{name}": b"%PDF"}) / "book.csv"
    with pytest.raises(ValueError, match=cause):
        grade(hw1, tmp_path / "in", tmp_path / "out", gradebook=path)
    assert "1 needs review" in grade(hw1, tmp_path / "in", tmp_path / "out")
