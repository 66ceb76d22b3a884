"""Marks that people enter, the late rule, and what reaches the gradebook."""

import io

import openpyxl
import pytest
from classroom import (
    SOLUTION,
    WRONG_Q5,
    add,
    column,
    edit,
    folder_of,
    grades,
    notebook,
    rewrite,
    rows,
)

from course_tools.gradebook.grade import grade

HEAD = "student_id,question,score,comment\n"
BOOK = "Student,ID,Homework 1 (8)\n Points Possible,,{}\nA,101,\nB,102,\nC,103,\nD,104,\n"


@pytest.fixture
def run(hw1, out, tmp_path):
    """Write marks files by name, and grade. Returns what the instructor is told."""

    def again(source=None, most="60.00", options=None, **files):
        folder_of(out / "marks", {f"{n}.csv": (HEAD + text).encode() for n, text in files.items()})
        (tmp_path / "book.csv").write_text(BOOK.format(most))
        return grade(hw1, source, out, gradebook=tmp_path / "book.csv", **options or {})

    return again


def in_book(out):
    return [row[2] for row in rows(out / "gradebook.csv")[2:]]


def test_marks_reach_the_gradebook_as_markers_files_come_in(run, out):
    assert "w1, 2 left: 101 (A), 102 (B)" in run()
    assert in_book(out) == ["", "", "", ""]
    assert "w1, 1 left: 102" in run(ann="101,w1,7.5,Clear\n102,w1,,Ask me\n")
    assert in_book(out) == ["57.5", "", "", ""]
    mine = (out / "marks/ann.csv").read_bytes(), (out / "marks/ann.csv").stat().st_mtime_ns
    output = run(
        bob="102,w1,0,\n102,q5,3,Half\n103,total,41,On paper\n104,total,0,\n101,w1,7.5,Yes"
    )
    assert in_book(out) == ["57.5", "47", "41", "0"]
    assert "left" not in output
    assert list(column(out, "score").values()) == ["50", "47", "", ""]
    assert set(column(out, "status").values()) == {"graded"}
    assert set(column(out, "max_total").values()) == {"60"}
    assert grades(out)["102"]["q5"] == "3"
    assert "ready to upload" not in output
    assert "Clear" in (out / "feedback/101.html").read_text()
    assert mine == (
        (out / "marks/ann.csv").read_bytes(),
        (out / "marks/ann.csv").stat().st_mtime_ns,
    )


def test_a_regrade_is_recorded_also_after_the_total_was_withheld(run):
    run(ann="101,w1,7,")
    assert "moved" not in run(bob="101,w1,9,")
    assert "101 (A): total 57 → 59 (w1 7 → 9)" in run(ann="")


def test_written_csv_with_scores_is_a_marks_file(run, out):
    text = (out / "written.csv").read_text("utf-8").replace(",,,v", ",6,Fair,v")
    folder_of(out, {"marks/sheet.csv": text.encode()})
    assert "Mend" not in run()
    assert in_book(out)[:2] == ["56", "50"]


def workbook(*sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for sheet in sheets:
        for row in [["Student ID", "Question", "Score", "Comment"], *sheet]:
            (book.create_sheet() if row[0] == "Student ID" else book.worksheets[-1]).append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_workbook_is_read_also_beside_a_csv_file_of_its_name(run, out):
    folder_of(out, {"marks/ann.xlsx": workbook([[101, "w1", 7, 5]], [[102, "w1", 2.5]])})
    assert "Mend" not in run(ann="101,w1,7,")
    assert in_book(out)[:2] == ["57", "46.5"]
    assert "ann.csv line 2 gives 6 and marks/ann.xlsx Sheet1 row 2 gives 7" in run(ann="101,w1,6,")
    assert in_book(out)[0] == ""


def test_the_instructors_file_overrules_the_markers(run, out):
    marked = {"ann": "101,w1,7,Weak.\n102,w1,3,Short.", "bob": "101,w1,99,\n102,w1,ten,"}
    assert "Mend" not in run(**marked, instructor="101,w1,9,On appeal.\n102,w1,4,")
    assert in_book(out)[:2] == ["59", "48"]
    pages = [(out / f"feedback/{key}.html").read_text("utf-8") for key in (101, 102)]
    assert "Weak." not in pages[0]
    assert "On appeal." in pages[0]
    assert "Short." in pages[1]
    run(bob="", instructor="101,w1,,Seen.")
    assert in_book(out)[:2] == ["57", "47"]


@pytest.mark.parametrize(
    ("resubmitted", "change", "standing"),
    [
        (True, {}, {"w1", "q5"}),
        (True, {"rests_on": "a mended helper"}, {"w1"}),
        (False, {"score": 6}, {"w1"}),
        (False, {"rests_on": "a later release's digest"}, {"w1", "q5", "total"}),
    ],
)
def test_a_mark_belongs_to_the_code_and_the_result_that_were_seen(
    homework, resubmitted, change, standing
):
    vars(homework.marks[0].result.questions["q5"]).update(score=0, rests_on="a helper")
    homework.grade(page=False)
    homework.file("Ann").write_text(HEAD + "1001,w1,5,\n1001,q5,2,\n1001,total,40,")
    homework.grade(page=False)
    result = homework.marks[0].result
    if resubmitted:
        homework.resubmit(0, q1="# Another cell has changed.")
    vars(result.questions["q5"]).update(change)
    homework.marks[0].result = result
    assert homework.grade(page=False)["1001"].keys() == standing
    assert homework.graded["1001"].unsettled == {"w1", "q5", "total"} - standing


@pytest.mark.slow
def test_an_override_goes_when_a_helper_is_mended_but_not_for_another_cell(run, out, tmp_path):
    def hand_in(factor, other_cell):
        helper = add(f"def factor():\n    return {factor}", above="w_curve =")
        scaled = rewrite("w_curve =", "{}\nw_curve = [factor() * w for w in w_curve]")
        data = notebook(helper, scaled, add(other_cell))
        return run(folder_of(tmp_path, {"101.ipynb": data}) / "101.ipynb")

    hand_in(0, "unrelated = 1")
    run(ann="101,w1,5,\n101,q5,2,")
    hand_in(0, "unrelated = 2")
    assert in_book(out)[0] == "51"
    assert "after q5 was marked" in hand_in(1, "unrelated = 2")
    assert (grades(out)["101"]["q5"], in_book(out)[0]) == ("6", "")
    run(ann="101,w1,5,")
    assert in_book(out)[0] == "55"


def test_a_comment_reaches_a_student_who_sent_nothing(run, out):
    run(ann="104,total,,Please see me.")
    assert "Please see me." in (out / "feedback/104.html").read_text("utf-8")


def test_a_comment_on_a_replaced_answer_is_listed_but_holds_no_total(homework):
    homework.file("Ann").write_text(HEAD + "1001,w1,5,\n1001,total,,Tidy work.")
    homework.grade()
    homework.resubmit(0, q1="")
    homework.grade()
    assert "replaced, or came in, after total was commented on" in homework.problems[0]
    assert homework.graded["1001"].total == 55


def test_a_mark_for_a_student_who_sent_nothing_is_not_dropped(run):
    assert "104 has marks but no submission" in run(ann="104,w1,3,")


def test_a_column_out_of_the_automatic_points_gets_only_those(run, out):
    output = run(most="50.00", ann="101,w1,7,\n102,q5,3,\n103,total,41,")
    assert in_book(out) == ["50", "47", "", ""]
    assert "left empty for 103" in output
    run(most="50.00", bob="102,q5,4,\n101,w1,99,")
    assert in_book(out) == ["50", "", "", ""]


@pytest.mark.parametrize(
    "data",
    [
        "\ufeffStudent_ID;QUESTION;Score;Comment\r\n\r\n;;;\r\n101;W1;7,5;好, 很好\r\n".encode(),
        'My marks\n\ncomment,score,question,Student ID\n"好, 很好","7,5", w1 ,101.0\n'.encode(),
        "student_id\tquestion\tscore\tcomment\n１０１\tw1\t7.5E+00\t好, 很好\n".encode("utf-16"),
    ],
)
def test_marks_files_are_read_as_spreadsheets_save_them(run, out, data):
    folder_of(out, {"marks/Ann.CSV": data, "marks/~$Ann.csv": b"\0", "marks/.~lock.Ann#": b"x"})
    folder_of(out, {"marks/new.csv": b""})
    assert "Mend" not in run()
    assert in_book(out)[0] == "57.5"
    assert "好, 很好" in (out / "feedback/101.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "words", "total"),
    [
        ("999,w1,5,", "bob.csv line 4 (row 3): there is no student '999'", "57"),
        ("101,w2,5,", "bob.csv line 4 (row 3): 'w2' is not one of", ""),
        ("101,q1,8.5,", "bob.csv line 4 (row 3): 8.5 is out of range: 101's q1 takes 0 to 8", ""),
        ("101,total,-1,", "bob.csv line 4 (row 3): -1 is out of range", ""),
        ("101,q1,nan,", "bob.csv line 4 (row 3): the score 'nan' is not a number", ""),
        ("101,w1,7/10,", "bob.csv line 4 (row 3): the score '7/10' is not a number", ""),
        ("101,q1,7,5,Good", "bob.csv line 4 (row 3): it has more cells", ""),
        ("101,q1,7,5", "bob.csv line 4 (row 3): is the score 7,5", ""),
        ("101,w1,6,", "ann.csv line 2 gives 7 and marks/bob.csv line 4 (row 3) gives 6", ""),
    ],
)
def test_a_faulty_line_is_named_and_no_mark_is_picked(run, out, line, words, total):
    output = run(ann="101,w1,7,", bob=f'102,w1,1,"two\nlines"\n{line}')
    assert words in output
    assert in_book(out)[:2] == [total, "45"]
    assert "Mend the marks files" in (out / "summary.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("ann.xlsx", b"PK", "save it as CSV"),
        ("ann.ods", b"PK", "save it as CSV or .xlsx"),
        ("bob.csv", b"who,mark\n101,3", "no row has the titles"),
        ("bob.csv", HEAD.encode() + b'101,q1,0,"open\n102,w1,3,\n', "from line 2 on"),
    ],
)
def test_a_file_that_cannot_be_read_holds_every_total(run, out, name, data, words):
    folder_of(out, {f"marks/{name}": data})
    output = run(ann="101,w1,7,")
    assert f"marks/{name} was not read" in output
    assert words in output
    assert in_book(out)[0] == ""


@pytest.mark.slow
def test_a_mark_outlives_a_resubmission_only_if_the_answer_is_the_same(run, out, tmp_path):
    other_words = notebook(edit("PLA sees only Z", "Something new"))
    late = folder_of(tmp_path / "late", {"101.ipynb": other_words, "102.ipynb": SOLUTION})
    folder_of(late, {"103.ipynb": WRONG_Q5})
    # The marks were entered since the last run, so they are about what that run showed.
    for source in (late, None):
        output = run(source, ann="101,w1,7,\n102,w1,5,\n103,total,30,")
        assert "line 2: 101's submission was replaced" in output
        assert "line 4: 103's" in output
        assert in_book(out) == ["", "55", "", ""]
        assert "same" in grades(out)["102"]["reason"]
    run(bob="101,w1,9,\n102,w1,,Only a remark\n103,total,30,Seen again")
    assert in_book(out) == ["59", "55", "30", ""]


def test_a_total_for_a_pdf_is_flagged_only_when_its_bytes_change(run, out, tmp_path):
    run(folder_of(tmp_path / "again", {"c_103_903_hw1.pdf": b"%PDF-1.7"}), ann="103,total,30,")
    assert in_book(out)[2] == "30"
    assert "replaced" in run(folder_of(tmp_path / "again", {"c_103_903_hw1.pdf": b"%PDF-2.0"}))


def test_the_late_rule_is_shown_and_remembered(run, out):
    run(ann="101,w1,6,\n102,w1,6,", options={"late_penalty": "10%"})
    run()
    assert in_book(out)[:2] == ["56", "45"]
    assert grades(out)["102"]["penalty"] == "5"
    assert "Late penalty" in (out / "feedback/102.html").read_text("utf-8")
    run(options={"late_exempt": ["102,7"]})
    assert "no student with 7" in run()
    assert in_book(out)[1] == "50"
    run(options={"late_exempt": [""], "late_penalty": "99"})
    assert in_book(out)[:2] == ["56", "0"]
    run(options={"late": ["101"], "late_penalty": "2,5"})
    assert in_book(out)[:2] == ["53.5", "47.5"]
    run(bob="102,total,33,")
    assert in_book(out)[1] == "33"


def test_late_options_add_to_the_earlier_ones(run, out):
    run(ann="101,w1,6,\n102,w1,6,", options={"late_penalty": "5", "late": ["101"]})
    run(options={"late": ["103"], "late_exempt": ["102"]})
    assert in_book(out)[:2] == ["51", "50"]
    run(options={"late_exempt": ["101"]})
    assert in_book(out)[:2] == ["56", "50"]
    run(options={"late": ["102"]})
    assert in_book(out)[:2] == ["56", "45"]


@pytest.mark.parametrize("penalty", ["-1", "101%", "ten", "", "%"])
def test_a_bad_penalty_is_refused(run, penalty):
    with pytest.raises(ValueError, match="--late-penalty takes"):
        run(options={"late_penalty": penalty})
