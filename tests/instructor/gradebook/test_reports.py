"""What students and the instructor are shown."""

import html
import re
import shlex
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from classroom import edit, folder_of, grades, notebook, rewrite, rows

from course_tools.gradebook.grade import grade
from course_tools.gradebook.reports import feedback
from course_tools.gradebook.reports.commands import GradeCommand
from course_tools.gradebook.reports.summary import Summary
from course_tools.gradebook.submission import code_answers
from course_tools.judge.autograder import ReleaseFolder
from course_tools.records import Cell, Mark, QuestionResult, Result, Submission


def words(page):
    return " ".join(re.sub(r"<style.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL).split())


def test_the_summary_starts_with_what_is_left_and_gives_the_means(three):
    text = words((three / "out/summary.html").read_text("utf-8"))
    assert "2 of 3 graded, with a mean of 47.0" in text
    assert "q5 6 3.00 1 1 q6 8 8.00 2 0" in text
    assert text.index("Left to do") < text.index("103 (c)") < text.index("Results")


def test_the_summarys_commands_can_be_pasted(hw1, out, tmp_path, course, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.move(out, "Ann's <b> $marks")
    (tmp_path / "book.csv").write_text("Student,ID,hw1 (8)\nA,101,12\nB,102,\nC,103,\n")
    folder_of(tmp_path, {"Ann's <b> $marks/marks/a.csv": b"id,question,score\n101,w1,7\n9,w1,1"})
    said = course("grade", hw1, "--out", "Ann's <b> $marks", "--gradebook", "book.csv").out
    page = Path("Ann's <b> $marks/summary.html").read_text("utf-8")
    commands = [html.unescape(text) for text in re.findall('"command">(.*)</pre>', page)]
    assert "<b>" not in page
    assert len(commands) == 4
    assert all(command in said for command in commands)
    assert shlex.split(commands[1])[2:4] == [str(hw1), "103.ipynb"]
    assert "12 for 101 (A) is replaced by 57" in course(*shlex.split(commands[3])[1:]).out


def test_commands_keep_the_sandbox_option_and_hold_no_odd_id(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    command = GradeCommand(Path("R&D"), Path("my marks"), sandbox=False)
    assert command.with_notebook("%x% $(y)") == (
        'course grade "R&D" ID.ipynb --out "my marks" --no-sandbox'
    )


def test_a_question_whose_check_calls_an_earlier_answer_shows_its_own_code_only(hw1):
    cells = [Cell("code", "def first(): pass"), Cell("code", "second = 2")]
    names = {"q1": ["first"], "q2": ["first", "second"], "q3": ["first", "third"], "q4": ["first"]}
    code = code_answers(Submission(cells), ReleaseFolder.open(hw1).record, names)
    assert code == {"q1": cells[0].source, "q2": "second = 2", "q3": "", "q4": cells[0].source}


def test_the_columns_of_grades_csv(three):
    head, _, second, third = rows(three / "out/grades.csv")
    assert head[:6] == ["student_id", "name", "status", "score", "max_score", "q1"]
    assert head[-4:] == ["total", "max_total", "late", "reason"]
    assert second[:5] == ["102", "b", "graded", "44", "50"]
    assert third[2:-3] == ["needs review", "", "50", *[""] * 10]


@pytest.mark.slow
def test_feedback_shows_nothing_hidden_and_text_stays_text(hw1, tmp_path):
    """This answer puts its input, a hidden one but for the first, into its error."""
    leaks_its_input = "def quadratic(X):\n    raise {}(f'input {{X.shape}} <b>')"
    answer = edit("PLA sees only Z", "=HYPERLINK(1) <script>")
    files = {
        f"<i>{error}.ipynb": notebook(
            rewrite("def quadratic", leaks_its_input.format(error)), answer
        )
        for error in ("ValueError", "ImportError", "FileNotFoundError")
    }
    grade(hw1, folder_of(tmp_path / "in", files), out := tmp_path / "out")
    for page in out.glob("feedback/*"):
        text = page.read_text("utf-8")
        assert "input (1, 2) &lt;b&gt;" in text
        assert "Hidden tests passed: 0 / 3" in text
        assert not re.search("<(b|i|script)>", text)
        assert "in_order" not in text
    for path in (p for p in out.rglob("*") if p.suffix in (".html", ".csv", ".json")):
        assert "(9, " not in path.read_text("utf-8")
    assert rows(out / "written.csv")[1][4].startswith("'=HYPERLINK")
    assert {row["score"] for row in grades(out).values()} == {"42"}
    assert len(zipfile.ZipFile(out / "feedback.zip").namelist()) == 3


def marked(key, failed, code="def f(): 1"):
    question = QuestionResult(8 - 4 * len(failed), 8, (2 - len(failed), 2), [], failed)
    return Mark(key, key, result=Result({"q1": question}), code={"q1": code})


@pytest.fixture
def release(hw1):
    explanations = {"q1": {"counts": "Miscounted. Reread 01.", "stops": "Never stops."}}
    record = ReleaseFolder.open(hw1).record
    return replace(record, points={"q1": 8}, explanations=explanations, titles={"q1": "q1 · PLA"})


def test_feedback_shows_the_total_the_code_the_explanation_and_the_comment(release):
    mark = replace(
        marked("7", ["counts"]), written={"w1": "Mine: $x^2$"}, total=10, entered={"w1": 6}
    )
    mark.comments = {"w1": ["Say why."]}
    text = words(feedback.page(mark, release).decode())
    in_order = ["Total 10 / 18", "q1 · PLA 4 / 8", "def f(): 1", "Miscounted", "6 / 10", "Say why."]
    assert b"<msup>" in feedback.page(mark, release)
    assert re.search(".*".join(map(re.escape, in_order)), text)
    assert "Never stops" not in text


def test_feedback_names_the_cause_in_place_of_the_mathematics(release):
    mark = marked("7", ["counts", "stops"], code="")
    result = mark.result.questions["q1"]
    result.cause = "Cell 9 has a <syntax> error."
    text = words(feedback.page(mark, release).decode())
    assert "What went wrong Cell 9 has a &lt;syntax&gt; error." in text
    assert "Miscounted" not in text
    assert "No answer" not in text
    mark.code, result.messages = {"q1": "def f("}, [result.cause]
    assert feedback.page(mark, release).count(b"Cell 9") == 1


def test_a_markers_formula_is_rendered_and_their_html_is_text(release):
    mark = replace(marked("7", []), comments={"q1": ["Use $w_0$, <b>not</b> 2*3*4."]})
    page = feedback.page(mark, release).decode()
    assert "<msub>" in page
    assert "&lt;b&gt;not&lt;/b&gt; 2*3*4" in page


def test_feedback_fits_a_phone(release, browser):
    wide = "$$" + "+".join(["x_1^2"] * 60) + "$$\n\n" + "|a" * 40 + "|\n" + "|-" * 40 + "|\n"
    mark = replace(marked("n" * 80, ["counts"], "x = " + "1" * 200), written={"w1": wide})
    mark.comments, mark.result.errors = {"q1": [wide, "u" * 200]}, ["e" * 200]
    page = browser.new_page(viewport={"width": 360, "height": 640})
    page.set_content(feedback.page(mark, release).decode())
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_feedback_in_chinese(release, chinese):
    assert "问题出在哪里" in feedback.page(marked("7", ["counts"]), release).decode()


def test_the_commonest_mistakes(release):
    failures = [["stops"], ["stops"], ["counts", "stops"], ["other"], []]
    marks = [marked(str(i), failed) for i, failed in enumerate(failures)]
    marks.append(marked("blank", ["counts", "stops"], code=""))
    found = [(text[:12], count) for (_, text), count in Summary(release, marks).mistakes]
    assert found == [
        ("Never stops.", 2),
        ("Miscounted. ", 1),
        ("Fails the hi", 1),
    ]


def test_a_may_be_low_warning_is_listed_until_a_marker_has_looked(release):
    mark = replace(marked("7", ["counts"]), entered={"w1": 1}, total=5)
    mark.result.notes = ["q1 may be low: no cell defines f"]
    assert [section.title[:21] for section in Summary(release, [mark]).to_do] == [
        "Marks that may be low"
    ]
    mark.comments["q1"] = ["It is wrong anyway."]
    assert b"ready to upload" in Summary(release, [mark]).page()


def test_feedback_file_names_are_distinct_and_hold_no_folder():
    names = {feedback.file_name(key) for key in ["a/b", "a_b", "a b", ".."]}
    assert len(names) == 4
    assert all(Path(name).name == name for name in names)
