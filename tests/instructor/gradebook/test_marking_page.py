"""marking.html in Chromium, opened as a file. What it saves is read back as `course grade` does."""

import base64
import io
import random
import re
import struct
from copy import deepcopy
from dataclasses import replace
from html.parser import HTMLParser

import generated_class as made
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from course_tools.gradebook import marking, totals
from course_tools.gradebook.class_state import Ledger
from course_tools.gradebook.marking import figures
from course_tools.gradebook.marking.typeset import typeset
from course_tools.records import Mark, Result

HEAD = "student_id,question,score,comment\n"


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.text, self.tags, self.attributes = "", [], []
        self.feed(markup)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += [name for name, _ in attributes]


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "<script>alert(1)</script> <!-- hidden --> <b>x</b>",
        "2*3*4",
        "x**2 + y**2 and (a+b)*(c+d)*e and a * b * c, 2*-1*.5",
        "w_1 and w_2, __init__, w^* and z^*",
        "![x](figure.png) [y](javascript:alert(1)) <file:///x>",
        "[1]: a note",
        "&lt; &amp; &#60;",
        "> 0 means right",
        "it costs $5 and $10",
        r"$\frac{1}{$",
        r"$5% of x$",
        r"$x^$",
        r"$\def\a{\a\a}\a$",
        "$" + "x+" * 600 + "y$",
    ],
    ids=lambda text: text[:20],
)
def test_text_reads_as_typed(text):
    page = Parsed(typeset(text))
    assert page.text.strip() == text and set(page.tags) <= {"p", "code"}


@pytest.mark.parametrize(
    ("text", "tag", "shown"),
    [
        ("$x^2$", "msup", "x2"),
        (r"\(a < b\)", "math", "a<b"),
        (r"\[\frac{1}{N}\]", "mfrac", "1N"),
        ("$$\nx_1\n- 2\n$$", "msub", "x1−2"),
        (r"so $$\sqrt{2}$$ it is", "msqrt", "so2itis"),
        (r"$\text{<img src=x>&}$", "mtext", "<imgsrc=x>&"),
        (r"$\begin{aligned}a &= 1\\b &= 2\end{aligned}$", "mtable", "a=1b=2"),
        (r"\begin{pmatrix}1\\2\end{pmatrix}", "mtable", "(12)"),
        ("**yes**, *no*", "strong", "yes,no"),
        ("这是**重点**内容，设$x$为1", "strong", "这是重点内容，设x为1"),
        ("```\n$a$ *b*\n```", "pre", "$a$*b*"),
    ],
)
def test_formulas_and_markdown_are_rendered(text, tag, shown):
    page = Parsed(typeset(text))
    assert tag in page.tags and "".join(page.text.split()) == shown


def test_a_norm_reads_the_same_in_either_spelling():
    assert typeset(r"$\lVert w\rVert^2$") == typeset(r"$\|w\|^2$")


PIECES = r"""$ $$ \( \) \[ \] { } \text{ \href{x}{ \style{color:red}{ \phantom{ \hspace{900em}
    \color{white} <img <a </math> src=x onerror=x > * ** ` # | [ ]( ) ![ ^ _ \frac \left("""


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n", "\ud800"]), max_size=25))
def test_no_answer_can_fetch_run_or_hide(pieces):
    page = Parsed(typeset("".join(pieces) + "\n\nthe end"))
    assert not {"img", "a", "script", "style", "mphantom"} & set(page.tags)
    assert not {"src", "href", "onerror", "style", "mathcolor", "id"} & set(page.attributes)
    assert "end" in page.text


def png(colour="red"):
    Image.new("RGB", (30, 20), colour).save(data := io.BytesIO(), "png")
    return base64.b64encode(data.getvalue()).decode()


def test_only_sound_figures_are_carried_and_each_once(monkeypatch):
    data = base64.b64decode(png())
    huge = base64.b64encode(data[:16] + struct.pack(">II", 10**5, 10**5) + data[24:]).decode()
    bad = [huge, '"></script>', "图", "", base64.b64encode(b"<svg onload=x>" * 3).decode()]
    assert figures.gather([[png() + "\n", *bad], [], [png()]]) == ([png()], [[0], [], [0]])
    monkeypatch.setattr(figures, "MAX_CHARACTERS", len(png()) + len(png("blue")))
    assert figures.gather([[png(), png("green")], [png("blue")]])[1] == [[0], [1]]


class Week:
    """An output folder, with `course grade`'s own reading of the marks files."""

    def __init__(self, out, size=4, release=None):
        self.out, self.release = out, release or made.release()
        self.marks = made.generate(size, 0).marks
        self.ledger = Ledger(self.release.name, self.release.draw)
        (out / "marks").mkdir(parents=True)

    def grade(self):
        marks, folder = deepcopy(self.marks), self.out / "marks"
        self.problems = totals.enter(folder, marks, self.release, self.ledger)
        page = marking.page(marks, self.release, made.solution(), folder)
        (self.out / "marking.html").write_bytes(page)
        self.graded = {mark.id: mark for mark in marks}
        return {mark.id: mark.entered for mark in marks if mark.entered}

    def scores(self):
        scores = {key: entered["w1"] for key, entered in self.grade().items()}
        assert self.problems == []
        return scores

    def file(self, marker):
        return self.out / "marks" / f"{marker}.csv"

    def resubmit(self, place, **changes):
        old = self.marks[place]
        self.marks[place] = made.mark(old.id, old.code | old.written | changes)


class Tab:
    def __init__(self, computer, week, marker=None):
        self.week, self.page = week, computer.new_page()
        self.page.goto((week.out / "marking.html").as_uri())
        if marker:
            self.become(marker)

    def become(self, marker):
        self.page.fill("#marker", marker)
        self.page.press("#marker", "Enter")

    def type(self, text):
        for piece in filter(None, re.split("([\t↑↓])", text)):
            if key := {"\t": "Tab", "↑": "ArrowUp", "↓": "ArrowDown"}.get(piece):
                self.page.keyboard.press(key)
            else:
                self.page.keyboard.type(piece)

    def text(self, selector):
        return self.page.inner_text(selector).strip()

    def left(self, question="w1"):
        found = re.search(r"(\d+) left", self.text(f"#questions button:has-text('{question}')"))
        return int(found[1]) if found else 0

    def question(self, name):
        self.page.click(f"#questions button:has-text('{name}')")

    def student(self, place):
        self.page.locator("#roster button").nth(place).click()

    def save(self, folder=None):
        with self.page.expect_download() as started:
            self.page.keyboard.press("Control+s")
        path = (folder or self.week.out / "marks") / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def load(self, path):
        self.page.set_input_files("#chosen", path)
        self.page.locator("#said", has_text=path.name).filter(has_text="loaded").wait_for()


@pytest.fixture
def computer(browser):
    """Makes browser profiles. No page in them may raise an error or ask for anything."""
    contexts, faults = [], []

    def new(before=""):
        contexts.append(context := browser.new_context())
        context.add_init_script(before)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: faults.append(message.text))
        context.on("request", lambda r: r.url.endswith("/marking.html") or faults.append(r.url))
        return context

    yield new
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def week(tmp_path):
    (week := Week(tmp_path / "out")).grade()
    return week


def test_a_class_is_marked_from_the_keyboard(computer, week):
    tab = Tab(computer(), week)
    assert tab.left() == 4 and "hyperplanes" in tab.text("#guide")
    tab.type("Ann\n7,5\tSay when it stops.\n4\tNoise?\n6ab\n10bab\n")
    assert tab.left() == 0 and tab.text("#unsaved") == "4 not yet saved"
    path = tab.save()
    assert path.name == "Ann.csv" and tab.text("#unsaved") == ""
    assert path.read_bytes().startswith(b"\xef\xbb\xbfstudent_id,question,score,comment,submission")
    assert week.scores() == {"1001": 7.5, "1002": 4, "1003": 6, "1004": 10}
    comments = [mark.comments["w1"] for mark in week.graded.values()]
    assert comments[2:] == [["Say when it stops.\nNoise?"], ["Say when it stops."]]


def test_a_reused_comment_can_be_added_to_reworded_and_dropped(computer, week):
    tab = Tab(computer(), week, "Ann")
    tab.type("1\tVaeg.\n2a\tShort.\n")
    tab.page.once("dialog", lambda dialog: dialog.accept("Vague."))
    tab.page.locator("#phrases :text('✎')").first.click()
    tab.type("3a\n")
    tab.page.locator("#phrases :text('×')").first.click()
    tab.type("4b")
    assert "Vague" not in tab.text("#phrases")
    tab.save()
    week.grade()
    comments = [mark.comments["w1"] for mark in week.graded.values()]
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
    week = Week(tmp_path, len(comments))
    for mark, key in zip(week.marks, ["007", "7", "-x", "张,三", "__proto__"], strict=False):
        mark.id = key
    week.grade()
    tab = Tab(computer(), week, "../张: 老师")
    for comment in comments:
        tab.page.fill("#score", "３")
        tab.page.fill("#comment", comment)
        tab.type("\n")
    saved = (path := tab.save()).read_bytes()
    assert not re.search(r'(^|,)"?[=+@-]', saved.decode(), re.MULTILINE)
    assert week.scores() == {mark.id: 3 for mark in week.marks}
    assert [mark.comments["w1"] for mark in week.graded.values()] == [[c] for c in comments]
    assert Tab(computer(), week, path.stem).save().read_bytes() == saved


@pytest.mark.parametrize("score", ["11", "-1", "7.5.", "1e1", "x"])
def test_a_bad_score_stops_both_enter_and_saving(computer, week, score):
    tab = Tab(computer(), week, "Ann")
    tab.type(f"{score}\n")
    assert "1001" in tab.text("#who") and "0 to 10" in tab.text("#fault") and tab.left() == 4
    tab.student(2)
    tab.page.click("#save")
    assert "1001" in tab.text("#who") and "Not saved" in tab.text("#said")
    tab.type("0")
    tab.save()
    assert week.scores() == {"1001": 0}


def test_a_closed_tab_loses_nothing_and_warns_first(computer, week):
    tab = Tab(laptop := computer(), week, "Ann")
    tab.type("3\n4\thalf a thou")
    with tab.page.expect_event("dialog") as asked:
        tab.page.close(run_before_unload=True)
    with tab.page.expect_event("close"):
        asked.value.accept()
    tab = Tab(laptop, week)
    assert tab.left() == 2 and "1003" in tab.text("#who")
    tab.save()
    assert week.scores() == {"1001": 3, "1002": 4}
    assert week.graded["1002"].comments["w1"] == ["half a thou"]


def test_late_and_replaced_submissions(computer, week):
    old_tab = Tab(laptop := computer(), week, "Ann")
    old_tab.type("1\n2\n3\n")
    old_tab.save()
    old_tab.type("4")
    week.resubmit(0, w1="Better.")
    week.resubmit(1, q1="")
    week.resubmit(3, w1="Changed before the mark was saved.")
    week.marks.append(made.mark("1000", made.honest(random.Random(1))))
    week.grade()
    tab = Tab(laptop, week)
    assert tab.left() == 3 and "replaced" in tab.text("#held") and tab.text("#answer") == "Better."
    assert Tab(computer(), week, "Ann").left() == 3
    tab.type("9\n\n5\n")
    assert tab.left() == 0
    for saving in (tab, old_tab):  # the old one has never heard of 1000
        saving.save()
        assert week.scores() == {"1001": 9, "1002": 2, "1003": 3, "1004": 4, "1000": 5}


def test_two_tabs_add_up(computer, week):
    first = Tab(laptop := computer(), week, "Ann")
    second = Tab(laptop, week)
    first.type("1")
    second.type("↓2")
    first.page.locator("#questions button", has_text="2 left").wait_for()
    first.save()
    assert week.scores() == {"1001": 1, "1002": 2}


@pytest.mark.parametrize("shared", [True, False])
def test_two_markers_split_the_class(computer, tmp_path, shared):
    week, laptop = Week(tmp_path, 11), computer()
    week.marks[0].excused = True
    week.marks[1] = Mark("1002", "Absent")
    week.marks[2].result = None
    week.grade()
    for part, marker in enumerate(["Ann", "Bob"], 1):
        tab = Tab(laptop if shared else computer(), week, marker)
        tab.page.select_option("#part", f"{part}/2")
        assert tab.left() == 4 and tab.text("#part :checked").endswith("(4)")
        tab.type(f"{part}\n" * 4)
        assert len(tab.save().read_text("utf-8").splitlines()) == 1 + 4
    assert sorted(week.scores().values()) == [1] * 4 + [2] * 4


def test_what_the_files_hold_is_shown_and_a_disagreement_is_left(computer, week):
    week.file("Bob").write_text(HEAD + "1001,w1,5,Fine\n1002,w1,6,\n")
    week.file("Cy").write_text(HEAD + "1002,w1,7,\n")
    week.grade()
    tab = Tab(computer(), week, "bob")
    assert tab.left() == 3 and "Cy: 7" in tab.text("#held") and "disagree" in tab.text("#held")
    tab.type("7")
    assert tab.left() == 2 and tab.save().name == "Bob.csv"
    assert week.scores() == {"1001": 5, "1002": 7}
    tab = Tab(computer(), week, "Ann")
    tab.type("↑↑")
    assert tab.text("#held") == "Bob: 5 · Fine" and tab.page.input_value("#score") == ""


def test_marks_without_their_files_count_too(computer, week):
    week.marks[0].entered, week.marks[0].comments = {"w1": 5.0}, {"w1": ["Fine"]}
    week.marks[1].unsettled = {"w1"}
    (week.out / "marking.html").write_bytes(marking.page(week.marks, week.release, None))
    tab = Tab(computer(), week, "Ann")
    assert tab.left() == 3 and "in doubt" in tab.text("#held")
    tab.type("↑")
    assert tab.text("#held") == "Marks files: 5 · Fine"


def test_edits_in_a_spreadsheet_and_in_the_page_both_survive(computer, week):
    tab = Tab(laptop := computer(), week, "Ann")
    tab.type("1\n2\n3\n")
    tab.save()
    week.grade()
    tab = Tab(laptop, week)
    tab.type("↑8")
    rows = ["Student ID;Question;Score;Comment", "1001;W1;1,5;写得很好，继续努力", ";;;"]
    edited = "\r\n".join([*rows, "1003;w1;3;"])
    week.file("Ann").write_bytes(edited.encode("gbk"))
    week.grade()
    Tab(laptop, week).save()
    assert week.scores() == {"1001": 1.5, "1003": 8}
    assert week.graded["1001"].comments["w1"] == ["写得很好，继续努力"]


def test_a_save_that_never_reached_the_folder_is_not_undone(computer, week, tmp_path):
    tab = Tab(laptop := computer(), week, "Ann")
    tab.type("1")
    tab.save()
    tab.type("0\n2")
    tab.save(tmp_path)
    week.grade()
    tab = Tab(laptop, week)
    assert "lacked 2" in tab.text("#said")
    tab.save()
    assert week.scores() == {"1001": 10, "1002": 2}


def test_a_second_download_in_the_folder_is_pointed_out(computer, week):
    week.file("Ann (1)").write_text(HEAD + "1001,w1,5,\n")
    week.grade()
    assert "newest, named Ann.csv" in Tab(computer(), week, "Ann").text("#said")


def test_a_file_that_cannot_be_read_is_not_saved_over(computer, week):
    week.file("Ann").write_text(HEAD + '1001,w1,5,"open\n')
    week.grade()
    tab = Tab(computer(), week, "Ann")
    assert "cannot be read" in tab.text("#said") and tab.page.is_disabled("#score")


def test_going_on_at_another_computer(computer, week, tmp_path):
    office = Tab(computer(), week, "Ann")
    office.type("1\tVague.\n2\n")
    home = Tab(computer(), week)
    home.load(office.save(tmp_path).rename(tmp_path / "Ann (1).csv"))
    assert home.page.input_value("#marker") == "Ann" and home.left() == 2
    home.type("3a↑9")
    path = home.save(tmp_path)
    for answer, score in [("dismiss", 2), ("accept", 9)]:
        office.page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        office.load(path)
        office.save()
        assert week.scores() == {"1001": 1, "1002": score, "1003": 3}
    assert week.graded["1003"].comments["w1"] == ["Vague."]


@pytest.mark.parametrize("text", ["a,b\n1,2\n", HEAD + "1001,w1,7,5,x\n", HEAD + "9,w1,1,\n"])
def test_a_wrong_file_is_refused(computer, week, tmp_path, text):
    (tmp_path / "Bob.csv").write_text(text)
    tab = Tab(computer(), week, "Ann")
    tab.load(tmp_path / "Bob.csv")
    assert "not loaded" in tab.text("#said") and tab.page.input_value("#marker") == "Ann"


@pytest.mark.parametrize("change", [{"name": "hw2"}, {"draw": "other"}, {}])
def test_homeworks_classes_and_sections_stay_apart(computer, week, tmp_path, change):
    Tab(laptop := computer(), week, "Ann").type("1\n2\n")
    other = Week(tmp_path / "other", release=made.release(**change))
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
def test_without_storage_it_warns_and_works(computer, week, fault):
    tab = Tab(computer(fault), week, "Ann")
    tab.type("1\n2\n")
    assert tab.page.is_visible("#no-storage")
    tab.save()
    assert week.scores() == {"1001": 1, "1002": 2}


def test_teams_totals_and_overrides(computer, week):
    week.marks[0].team = "red"
    week.marks[1] = replace(week.marks[0], id="1002")
    week.marks[2] = Mark(
        "1003", "C", result=Result(reason="it is a PDF"), file="c.pdf", version="p"
    )
    week.marks.append(Mark("1005", "Absent"))
    week.grade()
    tab = Tab(computer(), week, "Ann")
    assert (tab.left(), tab.left("Totals")) == (2, 1) and "team of 2" in tab.text("#about")
    tab.type("8")
    tab.question("Totals")
    assert tab.page.locator("#roster b").all_inner_texts() == ["●", "58", "50+?", ""]
    tab.question("w1")
    tab.type("6\n")
    assert tab.text("#answer").split("\n") == ["c.pdf", "it is a PDF"]
    tab.type("41\n")
    tab.question("q1")
    tab.page.fill("#find", "1004")
    tab.type("\n2")
    assert tab.text("#answer pre") == week.marks[3].code["q1"] and "np.any" in tab.text("#guide")
    tab.save()
    team = {"1001": {"w1": 8}, "1002": {"w1": 8}}
    assert week.grade() == team | {"1003": {"total": 41}, "1004": {"w1": 6, "q1": 2}}


def test_hidden_names_are_nowhere_on_show(computer, week):
    week.resubmit(0, w1="By Zelda Quist, 1001.", q1="def perceptron(): ...  # Zelda Quist")
    week.marks[0].name, week.marks[0].notes = "quistzelda", ["quistzelda_1001.ipynb was repeated"]
    week.marks[1].result = Result(reason=f"{week.marks[1].name}.pdf is a PDF")
    week.grade()
    tab = Tab(laptop := computer(), week, "Ann")
    tab.page.check("#hide")
    tab = Tab(laptop, week)
    tab.page.click("#work-title")
    secrets = ["Zelda", "Quist", *(text for m in week.marks for text in (m.id, m.name))]
    for question in ("w1", "Totals", "q1"):
        tab.question(question)
        for place in range(4):
            tab.student(place)
            assert [secret for secret in secrets if secret in tab.text("body")] == []


def test_students_text_stays_text_in_the_page(computer, week):
    markup = "</script><img src=x onerror=alert(1)><!--<script>"
    week.resubmit(0, w1=f"{markup} a < b, 2*3*4, $x^2$", q1=markup)
    week.marks[0].name, week.marks[0].notes = markup, [markup]
    week.marks[0].submission.figures = [png(), markup]
    week.file("Bob").write_text(HEAD + f"1001,w1,,{markup}\n")
    week.grade()
    tab = Tab(computer(), week, "Ann")
    tab.page.click("#work-title")
    tab.page.locator("#work img").wait_for()
    for part in ("#who", "#answer", "#notes", "#held", "#work", "#roster"):
        assert markup in tab.text(part)
    assert "a < b, 2*3*4" in tab.text("#answer") and tab.page.is_visible("#answer msup")
    assert tab.page.eval_on_selector_all("img", "all => all.map(i => i.naturalWidth)") == [30]
    tab.page.check("#typed")
    assert tab.text("#answer") == week.marks[0].written["w1"]


def test_in_chinese_and_with_no_written_question(computer, tmp_path, chinese):
    week = Week(tmp_path, release=replace(made.release("zh"), written={}))
    week.grade()
    tab = Tab(computer(), week, "张")
    week.marks = []
    week.grade()
    for text in (tab.text("header") + tab.text("aside"), Tab(computer(), week).text("body")):
        assert "保存" in text and not re.search("[a-z]{2} [a-z]{2}", text)
