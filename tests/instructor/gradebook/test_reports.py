"""What students and the instructor are shown."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from classroom import edit, folder_of, grades, notebook, rewrite, rows

from course_tools.gradebook.grade import grade
from course_tools.gradebook.reports import feedback
from course_tools.gradebook.reports.summary import Summary
from course_tools.gradebook.submission import code_answers
from course_tools.judge.autograder import ReleaseFolder
from course_tools.records import Cell, Mark, QuestionResult, Result, Submission


def words(html):
    return " ".join(re.sub(r"<style.*</style>|<[^>]*>", " ", html, flags=re.DOTALL).split())


def test_the_summary_starts_with_what_is_left_and_gives_the_means(three):
    text = words((three / "out/summary.html").read_text("utf-8"))
    assert "2 of 3 graded, with a mean of 47.0" in text
    assert "q5 6 3.00 1 1 q6 8 8.00 2 0" in text
    assert text.index("Left to do") < text.index("103 (c)") < text.index("Results")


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
