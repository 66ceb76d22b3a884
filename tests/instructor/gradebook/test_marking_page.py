"""Use marking.html in Chromium, and read back what it saves as `course grade` does."""

import base64
import io
import json
import random
import re
import struct
from dataclasses import replace
from itertools import product
from pathlib import Path

import generated_class as made
import pytest
from classroom import cell
from marking import Homework, Tab
from PIL import Image

from course_tools.gradebook.marking_page import figures, notebooks
from course_tools.gradebook.submission import parsed
from course_tools.records import Mark, Result

HEAD = "student_id,question,score,comment\n"
FULL_HEAD = "student_id,question,score,comment,submission\n"


def png(colour="red"):
    Image.new("RGB", (30, 20), colour).save(data := io.BytesIO(), "png")
    return base64.b64encode(data.getvalue()).decode()


def without_time_of_saving(path):
    return re.sub(rb" \d+ \d+ 1/1\r", b"", path.read_bytes())


def test_only_valid_figures_are_included_and_each_once(monkeypatch):
    data = base64.b64decode(png())
    huge = base64.b64encode(data[:16] + struct.pack(">II", 10**5, 10**5) + data[24:]).decode()
    bad = [huge, '"></script>', "图", "", base64.b64encode(b"<svg onload=x>" * 3).decode()]
    assert figures.select([[png() + "\n", *bad], [], [png()]]) == ([png()], [{0: 0}, {}, {0: 0}])
    monkeypatch.setattr(figures, "MAX_CHARACTERS", len(png()) + len(png("blue")))
    assert figures.select([[png(), png("green")], [png("blue")]])[1] == [{0: 0}, {0: 1}]


def test_a_class_is_marked_from_the_keyboard(computer, homework):
    tab = Tab(computer(), homework)
    assert tab.left() == 4
    assert "hyperplanes" in tab.text("#guide")
    tab.type("Ann\n7,5\tSay when it stops.\n4\tNoise?\n6ab\n10bab\n")
    assert tab.left() == 0
    assert tab.text("#unsaved") == "4 not yet saved"
    path = tab.save()
    assert path.name == "Ann.csv"
    assert tab.text("#unsaved") == ""
    assert path.read_bytes().startswith(b"\xef\xbb\xbfstudent_id,question,score,comment,submission")
    assert homework.scores() == {"1001": 7.5, "1002": 4, "1003": 6, "1004": 10}
    comments = [mark.comments["w1"] for mark in homework.graded.values()]
    assert comments[2:] == [["Say when it stops.\nNoise?"], ["Say when it stops."]]


def test_a_reused_comment_can_be_added_to_reworded_and_dropped(computer, homework):
    tab = Tab(computer(), homework, "Ann")
    tab.type("1\tVaeg.\n2a\tShort.\n")
    tab.page.once("dialog", lambda dialog: dialog.accept("Vague."))
    tab.page.locator("#reusable :text('✎')").first.click()
    tab.type("3a\n")
    tab.page.locator("#reusable :text('×')").first.click()
    tab.type("4b")
    assert "Vague" not in tab.text("#reusable")
    tab.save()
    homework.grade()
    comments = [mark.comments["w1"] for mark in homework.graded.values()]
    assert comments == [["Vague."], ["Vague.\nShort."], ["Vague."], ["Short."]]


def test_comments_and_ids_come_back_exactly(computer, tmp_path):
    comments = [
        "=1+1",
        "-2 for the sign",
        "@you",
        "+",
        "'=kept",
        "'a",
        'a, "b";\nc\td',
        "很好😀",
        "5",
    ]
    homework = Homework(tmp_path, len(comments))
    for mark, key in zip(homework.marks, ["007", "7", "-x", "张,三", "__proto__"], strict=False):
        mark.id = key
    homework.grade()
    tab = Tab(computer(), homework, "../张: 老师")
    for comment in comments:
        tab.page.fill("#score", "３")
        tab.page.fill("#comment", comment)
        tab.type("\n")
    saved = without_time_of_saving(path := tab.save())
    assert not re.search(r'(^|,)"?[=+@-]', saved.decode(), re.MULTILINE)
    assert homework.scores() == {mark.id: 3 for mark in homework.marks}
    assert [mark.comments["w1"] for mark in homework.graded.values()] == [[c] for c in comments]
    assert without_time_of_saving(Tab(computer(), homework, path.stem).save()) == saved
    elsewhere = path.rename(tmp_path / path.name)
    homework.grade()
    (tab := Tab(computer(), homework)).load(elsewhere)
    assert without_time_of_saving(tab.save()) == saved


def test_a_bad_score_stops_both_enter_and_saving(computer, homework):
    tab = Tab(computer(), homework, "Ann")
    for score in ["11", "-1", "7.5.", "1e1", "x"]:
        tab.type(f"{score}\n")
        assert tab.page.input_value("#score") == score
        assert "1001" in tab.text("#who")
        assert "0 to 10" in tab.text("#score-error")
        assert tab.left() == 4
        tab.student(2)
        tab.page.click("#save")
        assert "1001" in tab.text("#who")
        assert "Not saved" in tab.text("#status")
    tab.type("0")
    tab.save()
    assert homework.scores() == {"1001": 0}


def test_a_closed_tab_loses_nothing_and_warns_first(computer, homework):
    tab = Tab(laptop := computer(), homework, "Ann")
    tab.type("3\n4\thalf a thou")
    with tab.page.expect_event("dialog") as asked:
        tab.page.close(run_before_unload=True)
    with tab.page.expect_event("close"):
        asked.value.accept()
    tab = Tab(laptop, homework)
    assert tab.left() == 2
    assert "1003" in tab.text("#who")
    tab.save()
    assert homework.scores() == {"1001": 3, "1002": 4}
    assert homework.graded["1002"].comments["w1"] == ["half a thou"]


def test_late_and_replaced_submissions(computer, homework):
    old_tab = Tab(laptop := computer(), homework, "Ann")
    old_tab.type("1\n2\n3\n")
    old_tab.save()
    old_tab.type("4")
    homework.resubmit(0, w1="Better.")
    homework.resubmit(1, q1="")
    homework.resubmit(3, w1="Changed before the mark was saved.")
    homework.marks.append(made.mark("1000", made.honest(random.Random(1))))
    homework.grade()
    tab = Tab(laptop, homework)
    assert tab.left() == 3
    assert "replaced" in tab.text("#other-marks")
    assert tab.text("#answer") == "Better."
    assert Tab(computer(), homework, "Ann").left() == 3
    tab.type("9\n\n5\n")
    assert tab.left() == 0
    for saving in (tab, old_tab):  # the old one has never heard of 1000
        saving.save()
        assert homework.scores() == {"1001": 9, "1002": 2, "1003": 3, "1004": 4, "1000": 5}


def test_marks_from_two_tabs_are_saved_together(computer, homework):
    first = Tab(laptop := computer(), homework, "Ann")
    second = Tab(laptop, homework)
    first.type("1")
    second.type("↓2")
    first.page.locator("#questions button", has_text="2 left").wait_for()
    first.save()
    assert homework.scores() == {"1001": 1, "1002": 2}


@pytest.mark.parametrize("shared", [True, False])
def test_two_markers_split_the_class(computer, tmp_path, shared):
    homework, laptop = Homework(tmp_path, 11), computer()
    homework.marks[0].excused = True
    homework.marks[1] = Mark("1002", "Absent")
    homework.marks[2].result = None
    homework.grade()
    for part, marker in enumerate(["Ann", "Bob"], 1):
        tab = Tab(laptop if shared else computer(), homework, marker)
        tab.page.select_option("#part", f"{part}/2")
        assert tab.left() == 4
        assert tab.text("#part :checked").endswith("(4)")
        tab.type(f"{part}\n" * 4)
        assert len(tab.save().read_text("utf-8").splitlines()) == 1 + 4
    assert sorted(homework.scores().values()) == [1] * 4 + [2] * 4


def test_other_markers_marks_are_shown_and_a_disagreement_counts_as_left(computer, homework):
    homework.file("Bob").write_text(HEAD + "1001,w1,5,Fine\n1002,w1,6,\n")
    homework.file("Cy").write_text(HEAD + "1002,w1,7,\n")
    homework.grade()
    tab = Tab(computer(), homework, "bob")
    assert tab.left() == 3
    assert "Cy: 7" in tab.text("#other-marks")
    assert "disagree" in tab.text("#other-marks")
    tab.type("7")
    assert tab.left() == 2
    assert tab.save().name == "Bob.csv"
    assert homework.scores() == {"1001": 5, "1002": 7}
    tab = Tab(computer(), homework, "Ann")
    tab.type("↑↑")
    assert tab.text("#other-marks") == "Bob: 5 · Fine"
    assert tab.page.input_value("#score") == ""


def test_the_page_shows_what_course_grade_made_of_a_spreadsheet(computer, homework):
    homework.file("Bob").write_text(HEAD + "1001.0,W1,7.5E+00,Fine\n1002,w1,7,5\n1003,w1,6,\n")
    homework.grade()
    homework.resubmit(2, w1="Better.")
    homework.grade()
    tab = Tab(computer(), homework, "Ann")
    assert tab.symbols() == ["7.5", "!", "↻", "●"]
    assert "in doubt" in tab.text("#other-marks")
    tab.type("↑")
    assert tab.text("#other-marks") == "Bob: 7.5 · Fine"


def test_an_edited_answer_is_previewed_as_course_grade_will_decide(computer, tmp_path):
    """Ann marked before the resubmissions. So did Bob where he gave 6, and otherwise after."""
    bob_does = ["", "5,", "6,", "11,", ",Hm"]
    cases = list(product(bob_does, ["5", "\tHm"], [{}, {"w1": "Better."}, {"q1": ""}]))
    homework = Homework(tmp_path, len(cases))
    homework.grade()
    old_tab = Tab(laptop := computer(), homework, "Ann")
    lines = []
    for place, (bob, ann, changes) in enumerate(cases):
        old_tab.student(place)
        old_tab.type(ann)
        before = homework.marks[place].version
        homework.resubmit(place, **changes)
        version = before if bob == "6," else homework.marks[place].version
        lines.append(f"{homework.marks[place].id},w1,{bob or ','},{version}\n")
    homework.file("Bob").write_text(FULL_HEAD + "".join(lines))
    homework.grade()
    tab = Tab(laptop, homework)
    previewed = tab.symbols()
    tab.save()
    homework.grade()
    assert Tab(computer(), homework).symbols() == previewed
    assert set(previewed) == {"5", "6", "●", "!", "≠", "↻"}


def test_two_lines_about_one_answer_must_be_settled_before_saving(computer, homework):
    homework.file("Ann").write_text(HEAD + "1001,w1,5,Clear\n1001,w1,7,Short\n9999,w1,1,\n")
    homework.grade()
    tab = Tab(computer(), homework, "Ann")
    assert tab.page.input_value("#score") == "5 / 7"
    tab.page.click("#save")
    assert "Not saved" in tab.text("#status")
    tab.type("6")
    tab.save()
    assert homework.grade() == {"1001": {"w1": 6}}
    assert homework.graded["1001"].comments["w1"] == ["Clear\nShort"]
    assert homework.problems == ["marks/Ann.csv line 4 (row 3): there is no student '9999'."]


def test_work_that_an_earlier_release_kept_in_the_browser_opens_whole(computer, homework):
    """Ann's 1001 is in her file, her 1003 was saved elsewhere, and her 1002 is changed unsaved."""
    stored = json.loads(Path(__file__).with_name("browser_storage_4f82ddf.json").read_bytes())
    homework.file("Ann").write_text(stored["marks_file"])
    homework.grade()
    fill = f"Object.assign(localStorage, {json.dumps(stored['local_storage'])})"
    tab = Tab(computer(f"if (location.protocol === 'file:') {fill}"), homework)
    assert tab.text("#unsaved") == "1 not yet saved"
    assert "lacked 1" in tab.text("#status")
    tab.type("4a")
    tab.save()
    assert homework.scores() == {"1001": 1, "1002": 8, "1003": 3, "1004": 4}
    comments = [mark.comments["w1"] for mark in homework.graded.values()]
    assert comments == [["Vague."], ["Vague."], [], ["Vague."]]


def test_edits_in_a_spreadsheet_and_in_the_page_both_survive(computer, homework):
    tab = Tab(laptop := computer(), homework, "Ann")
    tab.type("1\n2\n3\n")
    tab.save()
    homework.grade()
    tab = Tab(laptop, homework)
    tab.type("↑8")
    rows = ["Student ID;Question;Score;Comment", "1001;W1;1,5;写得很好，继续努力", ";;;"]
    edited = "\r\n".join([*rows, "1003;w1;3;"])
    homework.file("Ann").write_bytes(edited.encode("gbk"))
    homework.grade()
    Tab(laptop, homework).save()
    assert homework.scores() == {"1001": 1.5, "1003": 8}
    assert homework.graded["1001"].comments["w1"] == ["写得很好，继续努力"]


def test_a_save_that_never_reached_the_folder_is_not_undone(computer, homework, tmp_path):
    tab = Tab(laptop := computer(), homework, "Ann")
    tab.type("1")
    tab.save()
    tab.type("0\n2")
    tab.save(tmp_path)
    homework.grade()
    tab = Tab(laptop, homework)
    assert "lacked 2" in tab.text("#status")
    tab.save()
    assert homework.scores() == {"1001": 10, "1002": 2}


def test_a_second_download_in_the_folder_is_pointed_out(computer, homework):
    homework.file("Ann (1)").write_text(HEAD + "1001,w1,5,\n")
    homework.grade()
    assert "newest, named Ann.csv" in Tab(computer(), homework, "Ann").text("#status")


def test_a_file_that_cannot_be_read_is_not_saved_over(computer, homework):
    homework.file("Ann").write_text(HEAD + '1001,w1,5,"open\n')
    homework.grade()
    tab = Tab(computer(), homework, "Ann")
    assert "cannot be read" in tab.text("#status")
    assert tab.page.is_disabled("#score")


def test_a_saved_file_can_be_loaded_at_another_computer(computer, homework, tmp_path):
    office = Tab(computer(), homework, "Ann")
    office.type("1\tVague.\n2\n")
    home = Tab(computer(), homework)
    home.load(office.save(tmp_path).rename(tmp_path / "Ann (1).csv"))
    assert home.page.input_value("#marker") == "Ann"
    assert home.left() == 2
    home.type("3a↑9")
    path = home.save(tmp_path)
    office.load(path)
    office.save()
    assert homework.scores() == {"1001": 1, "1002": 9, "1003": 3}
    assert homework.graded["1003"].comments["w1"] == ["Vague."]


def test_the_marker_chooses_where_a_loaded_file_has_no_times(computer, homework, tmp_path):
    (tab := Tab(computer(), homework, "Ann")).type("2\n")
    version = homework.marks[0].version
    (path := tmp_path / "Ann.csv").write_text(f"{FULL_HEAD}1001,w1,9,,{version}\n")
    for answer, score in [("dismiss", 2), ("accept", 9)]:
        tab.page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        tab.load(path)
        tab.save()
        assert homework.scores() == {"1001": score}


def test_loading_a_newer_file_withdraws_a_mark_and_an_older_one_undoes_nothing(
    computer, homework, tmp_path
):
    office, home = Tab(computer(), homework, "Ann"), Tab(computer(), homework)
    office.type("1\n2\n")
    home.load(older := office.save(tmp_path).rename(tmp_path / "Ann (1).csv"))
    home.student(1)
    home.page.fill("#score", "")
    for path in (home.save(tmp_path), older):
        office.load(path)
        office.save()
        assert homework.scores() == {"1001": 1}


def test_a_page_opened_before_a_correction_does_not_undo_it(computer, homework):
    old_tab = Tab(laptop := computer(), homework, "Ann")
    old_tab.type("1\n2\n")
    text = old_tab.save().read_text("utf-8")
    homework.grade()
    corrected = re.sub("1002,w1.*", "1002,q5,3,Added.", text.replace("1001,w1,1,", "1001,w1,9,"))
    homework.file("Ann").write_text(corrected, "utf-8")
    homework.grade()
    old_tab.type("3\n")
    expected = {"1001": {"w1": 9}, "1002": {"q5": 3}, "1003": {"w1": 3}}
    old_tab.save()
    assert homework.grade() == expected
    assert "1001's w1 (9), 1002's w1 (withdrawn), 1002's q5 (3)" in homework.manual.notes[0]
    Tab(laptop, homework).save()
    assert homework.grade() == expected
    assert homework.manual.notes == []


def test_a_file_can_be_corrected_as_soon_as_it_arrives(computer, homework):
    (tab := Tab(computer(), homework, "Ann")).type("1\n2\n")
    tab.save()
    homework.grade()
    tab.type("3\n")
    text = tab.save().read_text("utf-8").replace("1002,w1,2,", "1002,w1,7,")
    homework.file("Ann").write_text(re.sub("1001,w1.*\n", "", text), "utf-8")
    assert homework.scores() == {"1002": 7, "1003": 3}
    tab.save()
    assert homework.scores() == {"1002": 7, "1003": 3}


def test_a_mistyped_id_is_gone_once_the_file_is_corrected(computer, homework):
    homework.file("Ann").write_text(HEAD + "1O01,w1,5,\n")
    homework.grade()
    old_tab = Tab(laptop := computer(), homework, "Ann")
    old_tab.type("↓2")
    old_tab.save(homework.out)
    homework.file("Ann").write_text(HEAD + "1001,w1,5,\n")
    homework.grade()
    for tab in (old_tab, Tab(laptop, homework)):
        path = tab.save()
        assert homework.scores() == {"1001": 5, "1002": 2}
    assert "1O01" not in path.read_text("utf-8")


def test_a_comment_with_no_score_stays_on_the_page(computer, homework):
    homework.file("Bob").write_text(HEAD + "1002,w1,,Ask me.\n1003,w1,4,\n1003,w1,,Short.\n")
    homework.grade()
    (tab := Tab(computer(), homework, "Ann")).type("\tSee me.\n")
    tab.save()
    homework.grade()
    tab = Tab(computer(), homework, "Ann")
    assert tab.page.input_value("#comment") == "See me.\n"
    assert tab.page.locator("#roster .commented").count() == 3
    for other_marks in ("Bob: Ask me.", "Bob: 4 · Short."):
        tab.type("↓")
        assert tab.text("#other-marks") == other_marks


def test_a_markers_part_of_the_class_is_remembered(computer, homework, tmp_path):
    tab = Tab(laptop := computer(), homework)
    tab.page.select_option("#part", "2/2")  # before giving a name
    tab.become("Ann")
    tab.type("5\n")
    (home := Tab(computer(), homework)).load(tab.save())
    homework.grade()
    for one in (tab, home, Tab(laptop, homework), Tab(computer(), homework, "Ann")):
        assert one.page.input_value("#part") == "2/2"
    tab.become("Bob")
    assert tab.page.input_value("#part") == "1/1"


def test_the_instructor_settles_a_disagreement_in_the_page(computer, homework):
    homework.file("Ann").write_text(HEAD + "1001,w1,5,\n")
    homework.file("Bob").write_text(HEAD + "1001,w1,6,\n")
    homework.grade()
    (tab := Tab(computer(), homework, "Instructor")).type("8")
    assert tab.symbols()[0] == "8"
    assert "instructor's score counts" in tab.text("#other-marks")
    tab.save()
    assert homework.scores() == {"1001": 8}


def test_a_mark_that_may_be_low_is_flagged_until_somebody_looks(computer, homework):
    result = homework.marks[1].result
    result.questions["q5"].score, result.questions["q5"].cause = 0, "Cell 9 has a syntax error."
    result.notes = ["q5 may be low: cell 9 failed"]
    homework.grade()
    tab = Tab(computer(), homework, "Ann")
    tab.page.check("#hide")
    assert tab.left("q5") == 1
    tab.question("q5")
    tab.student(tab.symbols().index("⚑"))
    assert tab.text("#answer .warning") == "q5 may be low: cell 9 failed"
    assert "syntax error" in tab.text("#answer")
    tab.type("\tIt is wrong anyway.")
    assert tab.left("q5") == 0


def test_a_file_that_the_page_did_not_save_for_this_class_is_refused(computer, homework, tmp_path):
    first, second = (mark.version for mark in homework.marks[:2])
    good_line = f"{FULL_HEAD}1001,w1,7,,{first}\n"
    refused = [
        (b"", "as this page saved"),
        (b"a,b\n1,2\n", "as this page saved"),
        (f"{good_line}1002,w1,7,5,x,{second}\n".encode(), "as this page saved"),
        (f'{good_line}1002,w1,7,"open,{second}\n'.encode(), "as this page saved"),
        (f"{good_line}1002,w1,7,很好,{second}\n".encode("gbk"), "as this page saved"),
        (f"{good_line}1002.0,w1,7,,{second}\n".encode(), "as this page saved"),
        (f"{FULL_HEAD}9,w1,1,,\n".encode(), "this class"),
        (f"{FULL_HEAD}1001,w1,1,,v0\n".encode(), "this class"),
    ]
    tab = Tab(computer(), homework, "Ann")
    for number, (data, reason) in enumerate(refused):
        (path := tmp_path / f"Bob{number}.csv").write_bytes(data)
        tab.load(path)
        assert reason in tab.text("#status")
        assert tab.page.input_value("#marker") == "Ann"


@pytest.mark.parametrize("change", [{"name": "hw2"}, {"draw": "other"}, {}])
def test_homeworks_classes_and_sections_stay_apart(computer, homework, tmp_path, change):
    Tab(laptop := computer(), homework, "Ann").type("1\n2\n")
    other = Homework(tmp_path / "other", release=made.release(**change))
    if not change:
        other.marks = [replace(mark, id=f"b{mark.id}") for mark in other.marks]
    other.grade()
    tab = Tab(laptop, other, "Ann")
    assert tab.left() == 4
    tab.type("5")
    tab.save()
    assert list(other.scores().values()) == [5]


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
)
def test_without_storage_it_warns_and_works(computer, homework, fault):
    tab = Tab(computer(fault), homework, "Ann")
    tab.type("1\n2\n")
    assert tab.page.is_visible("#no-storage")
    tab.save()
    assert homework.scores() == {"1001": 1, "1002": 2}


def test_teams_totals_and_overrides(computer, homework):
    homework.marks[0].team = "red"
    homework.marks[1] = replace(homework.marks[0], id="1002")
    homework.marks[2] = Mark(
        "1003", "C", result=Result(reason="it is a PDF"), file="c.pdf", version="p"
    )
    homework.marks.append(Mark("1005", "Absent"))
    homework.grade()
    tab = Tab(computer(), homework, "Ann")
    assert (tab.left(), tab.left("Totals")) == (2, 1)
    assert "team of 2" in tab.text("#about")
    tab.type("8")
    tab.question("Totals")
    assert tab.symbols() == ["●", "58", "50+?", ""]
    tab.question("w1")
    tab.type("6\n")
    assert tab.text("#answer").split("\n") == ["c.pdf", "it is a PDF"]
    tab.type("41\n")
    tab.question("q1")
    tab.page.fill("#find", "1004")
    tab.type("\n2")
    assert tab.text("#answer pre") == homework.marks[3].code["q1"]
    assert "np.any" in tab.text("#guide")
    tab.save()
    team = {"1001": {"w1": 8}, "1002": {"w1": 8}}
    assert homework.grade() == team | {"1003": {"total": 41}, "1004": {"w1": 6, "q1": 2}}


def test_hidden_names_are_nowhere_on_show(computer, homework):
    homework.resubmit(0, w1="By Zelda Quist, 1001.", q1="def perceptron(): ...  # Zelda Quist")
    homework.marks[0].name, homework.marks[0].notes = (
        "quistzelda",
        ["quistzelda_1001.ipynb was repeated"],
    )
    homework.marks[1].result = Result(reason=f"{homework.marks[1].name}.pdf is a PDF")
    homework.grade()
    tab = Tab(laptop := computer(), homework, "Ann")
    tab.page.check("#hide")
    tab = Tab(laptop, homework)
    tab.page.click("#work-title")
    secrets = ["Zelda", "Quist", *(text for m in homework.marks for text in (m.id, m.name))]
    for question in ("w1", "Totals", "q1"):
        tab.question(question)
        for place in range(4):
            tab.student(place)
            assert [secret for secret in secrets if secret in tab.text("body")] == []


def test_students_text_stays_text_in_the_page(computer, homework):
    markup = "</script><img src=x onerror=alert(1)><!--<script>"
    homework.resubmit(0, w1=f"{markup} a < b, 2*3*4, $x^2$", q1=markup)
    homework.marks[0].name, homework.marks[0].notes = markup, [markup]
    homework.marks[0].submission.figures = [png(), markup]
    homework.marks[0].submission.outputs = {0: [0, 1, markup]}
    homework.file("Bob").write_text(HEAD + f"1001,w1,,{markup}\n")
    homework.grade()
    tab = Tab(computer(), homework, "Ann")
    tab.page.click("#work-title")
    tab.page.locator("#work img").wait_for()
    for part in ("#who", "#answer", "#notes", "#other-marks", "#work", "#roster"):
        assert markup in tab.text(part)
    assert "a < b, 2*3*4" in tab.text("#answer")
    assert tab.page.is_visible("#answer msup")
    assert tab.page.eval_on_selector_all("img", "all => all.map(i => i.naturalWidth)") == [30]
    tab.page.check("#typed")
    assert tab.text("#answer") == homework.marks[0].written["w1"]


def test_the_whole_notebook_is_shown_with_its_outputs(computer, homework):
    outputs = [
        {"output_type": "stream", "text": ["one\n", "  two\n"]},
        {"data": {"text/html": "<b>table</b>"}},
        {"ename": "KeyError", "evalue": "\x1b[31m'k'"},
        {"data": {"image/png": [png()[:9], png()[9:]], "text/plain": "<Figure>"}},
        {"data": {"image/svg+xml": "<svg/>"}},
        "malformed",
    ]
    pasted = {"attachments": {"a.png": {"image/png": png("blue")}}}
    cells = [
        cell("def helper():\n    pass") | {"outputs": outputs},
        cell("$x^2$ ![](https://example.org/a.png)", "markdown") | pasted,
    ]
    homework.marks[0].submission = parsed(json.dumps({"cells": cells}).encode())
    homework.grade()
    tab = Tab(computer(), homework, "Ann")
    tab.page.click("#work-title")
    tab.page.locator("#work msup").wait_for()
    shown = tab.page.locator("#work pre").all_inner_texts()
    assert shown == ["def helper():\n    pass", "one\n  two", "<b>table</b>", "KeyError: 'k'"]
    assert tab.page.locator("#work img").count() == 2
    assert tab.text("#work").count("Left out") == 2
    assert "Cell 2" in tab.text("#work")


def test_shared_cells_are_stored_once_and_a_huge_notebook_is_cut():
    huge = [cell("x" * 10**6) | {"outputs": [{"text": "y" * 10**5}] * 99}, *[cell("z")] * 2000]
    both = [parsed(json.dumps({"cells": cells}).encode()) for cells in (huge, [cell("z")])]
    packed = notebooks.pack([*both, None])
    assert packed.cells == [{"text": "z", "html": ""}]
    assert packed.notebooks[1:] == [[[0]], []]
    assert packed.notebooks[0][0][0] is None
    assert packed.notebooks[0][-1] == [None]
    assert len(json.dumps(packed.notebooks)) < 100_000


def test_in_chinese_and_with_no_written_question(computer, tmp_path, chinese):
    homework = Homework(tmp_path, release=replace(made.release("zh"), written={}))
    homework.grade()
    tab = Tab(computer(), homework, "张")
    homework.marks = []
    homework.grade()
    for text in (tab.text("header") + tab.text("aside"), Tab(computer(), homework).text("body")):
        assert "保存" in text
        assert not re.search("[a-z]{2} [a-z]{2}", text)
