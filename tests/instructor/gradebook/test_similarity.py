"""Similar answers, in generated classes whose answers a model wrote."""

import ast
import html
import os
import random
import re
import sys
from copy import deepcopy
from dataclasses import replace

import generated_class as made
import numpy as np
import pytest
from generated_class import BANK, DISGUISES, POINTS
from hypothesis import given
from hypothesis import strategies as st
from installs import run

import course_utils as cu
from course_tools.gradebook import similarity
from course_tools.gradebook.similarity import question_code, report, tokens
from course_tools.records import Cell, Mark, Result, Submission

RELEASE, SOLUTION = made.release(), made.solution()
ESSAY = {
    "en": "Think of folding a sheet of paper before you cut it with straight scissors. The cut "
    "looks bent once you flatten the sheet again, though your hand never turned. Our learner "
    "holds the scissors and the transform does the folding, so whatever we proved about "
    "straight cuts is untouched. Ten mislabelled dots will still keep it snipping for ever.",
    "zh": "可以想象先把一张纸折起来，再用剪刀笔直地剪一刀。"
    "纸展开以后，切口看上去是弯的，可是拿剪刀的手从来没有拐过弯。"
    "学习器就是那把剪刀，转换负责折纸，所以关于直线切口证明过的一切都原封不动。"
    "不过十来个标错的点会让它永远剪个不停。",
}
ODD_PLA = """def perceptron(Z, y, max_updates):
    queue, trail = list(enumerate(Z)), [np.full(Z[0].size, 0.0)]
    while len(trail) - 1 != max_updates:
        offenders = [place for place, (n, z) in enumerate(queue) if not trail[-1].dot(z) / y[n] > 0]
        if offenders == []:
            break
        queue = queue[offenders[0] + 1 :] + queue[: offenders[0] + 1]
        trail.append(trail[-1] + np.multiply(y[queue[-1][0]], queue[-1][1]))
    return trail.pop(), len(trail)"""


def honest(size=20, language="en"):
    rng = random.Random(3)
    return [made.honest(rng, language) for _ in range(size)]


def marks_of(works, language="en"):
    return [made.mark(str(key), work, language) for key, work in enumerate(works)]


def listed(works, language="en", release=None):
    """Return each listed group as its students' indices, and whether it is like the solution."""
    release = release or made.release(language)
    groups = similarity.find(marks_of(works, language), release, made.solution(language))
    return [(sorted(map(int, group.ids)), group.with_solution) for group in groups]


def disguised(name, own, source):
    return DISGUISES[name](own, source, random.Random(0))


def is_right(question, code):
    """Return whether generated code gives what the library, or the definition, gives."""
    names = {}
    exec("\n".join([*made.GIVEN, code]), names)
    X, y = cu.datasets.noisy_line(12, noise=0, rng=1)
    Z, w = cu.phi(X, 1), np.array([0.3, -1, 2])
    if question == "q1":
        return np.allclose(names["perceptron"](Z, y, 500)[0], cu.pla(Z, y).w)
    if question == "q2":
        return np.allclose(names["gradient"](Z, y, w), -(y / (1 + np.exp(y * (Z @ w)))) @ Z / 12)
    if question == "q3":
        return np.allclose(names["quadratic"](Z), cu.phi(Z, 2))
    if question == "q4":
        fit = cu.least_squares(cu.phi(names["X_train"], 2), names["y_train"])
        return np.allclose(names["w_fit"], fit.w) and names["test_errors"][1] < 0.2
    if question == "q6":
        conic = cu.classify_conic(names["ellipse_weights"]((1, -2), (3, 2), 25))
        return np.allclose([*conic.centre, *conic.axes, conic.angle], [1, -2, 3, 2, 25])
    curves = [(33, -20, -4, 3, 2, 3), (0, 0, 0, 1, 0, -1), (-1, 0, 1, 2, 0, 0), (1, 0, 0, 0, 1, 0)]
    kinds = ["ellipse", "degenerate", "parabola", "hyperbola"]
    return [names["conic_kind"](curve) for curve in curves] == kinds


@pytest.mark.parametrize("question", ["q1", "q2", "q3", "q4", "q6", "q7"])
def test_the_generated_answers_are_real_solutions_and_stay_so_in_disguise(question):
    rng = random.Random(0)
    for method in BANK["code"][question] * 8:
        code = made.honest_code(question, rng, method)
        assert is_right(question, code), code
        for disguise in (made.renamed, made.rewritten, made.padded, made.commented):
            code = disguise(code, rng)
        assert is_right(question, code), code


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_honest_class_lists_nobody(language):
    assert listed(honest(language=language), language) == []


@pytest.mark.parametrize("name", list(DISGUISES)[:5])
def test_a_copy_is_found_through_its_disguise(name):
    works = honest()
    works[7] = disguised(name, works[7], works[4])
    assert listed(works) == [([4, 7], False)]


@pytest.mark.parametrize("size", [2, 3, 6])
def test_a_copy_is_found_in_a_tiny_class(size):
    works = honest(size)
    assert listed(works) == []
    works[1] = disguised("code: renamed", works[1], works[0])
    assert listed(works) == [([0, 1], False)]


def test_one_pasted_answer_is_enough_if_it_is_long_and_odd():
    works = honest()
    works[4]["q1"] = works[9]["q1"] = ODD_PLA
    (group,) = similarity.find(marks_of(works), RELEASE, SOLUTION)
    assert group.ids == ["4", "9"]
    assert "q1" in group.questions


@pytest.mark.parametrize("language", ESSAY)
@pytest.mark.parametrize("name", ["words: unchanged", "words: reordered and reworded"])
def test_written_answers_in_either_language(language, name):
    works = honest(language=language)
    works[3]["w1"] = ESSAY[language]
    works[11] = disguised(name, works[11], works[3])
    assert listed(works, language) == [([3, 11], False)]


def test_a_ring_is_one_entry_and_does_not_hide_itself():
    works = honest(30)
    for place in range(1, 12):
        works[place] = disguised("code: renamed", works[place], works[0])
    (group,) = similarity.find(marks_of(works), RELEASE, SOLUTION)
    assert sorted(map(int, group.ids)) == list(range(12))
    assert len(group.matches) == 11
    assert re.fullmatch(r"(\d+ \(\w+ \w+\),? ){8}and 4 more: alike in q1, .*", str(group))


def test_a_likeness_in_other_questions_is_its_own_entry():
    works = honest()
    works[1] = disguised("code: renamed", works[1], works[0])
    works[1]["w1"] = works[2]["w1"] = ESSAY["en"]
    assert sorted(listed(works)) == [([0, 1], False), ([1, 2], False)]


@pytest.mark.parametrize("copiers", [1, 5, 20])
def test_copies_of_the_solution_are_one_entry_however_many(copiers):
    works = honest()
    for place in range(copiers):
        works[place] = disguised("code: renamed and padded", works[place], made.solution_work())
    assert listed(works) == [(list(range(copiers)), True)]


def test_short_answers_and_right_numbers_are_no_evidence():
    works, right = honest(), made.solution_work()
    for work in works[:2]:
        work |= {"q3": right["q3"], "q5": right["q5"], "w1": "It stops iff the data is separable."}
    assert listed(works) == []
    numbers = {"q5": f"w_curve = {list(range(100, 200))}"}
    marks = marks_of([work | numbers for work in honest(3)])
    assert similarity.find(marks, RELEASE, made.notebook(right | numbers)) == []


def test_what_most_wrote_is_ignored_even_if_it_is_the_solution():
    for common in (ODD_PLA, made.solution_work()["q1"]):
        works = honest()
        for work in works[:14]:
            work |= {"q1": common, "w1": ESSAY["en"]}
        assert listed(works) == []


def test_given_code_and_the_question_are_ignored():
    works = honest()
    for work in works[:2]:
        work |= {"q1": ODD_PLA + "  # mended", "w1": ESSAY["en"]}
    assert listed(works) == [([0, 1], False)]
    blank = replace(RELEASE.blank, stubs=[ODD_PLA, *RELEASE.blank.stubs[1:]])
    assert listed(works, release=replace(RELEASE, blank=blank, prose=[ESSAY["en"]])) == []


def test_team_mates_are_not_compared_with_each_other():
    works = honest()
    works[1] = works[0]
    marks = marks_of(works)
    marks[0].team = marks[1].team = "red"
    assert similarity.find(marks, RELEASE, SOLUTION) == []
    marks[5] = made.mark("5", works[0])
    (group,) = similarity.find(marks, RELEASE, SOLUTION)
    assert group.ids == ["0", "1", "5"]
    assert len(group.matches) == 1


def test_cells_may_be_merged_and_helpers_moved():
    work = honest()[0] | {"q2": "def gradient(Z, y, w):\n    return outer(w)"}
    helpers = ["def outer(w):\n    return inner(w)", "def inner(w):\n    return w"]
    one_cell = "\n".join([*(work[q] for q in POINTS), "gradient(1, 2, 3)"])
    cells = [Cell("code", source) for source in [*helpers, "def unused():\n    pass", one_cell]]
    code = question_code.extract(
        Submission(cells), question_code.answer_names(marks_of(honest()), RELEASE), RELEASE
    )
    assert code["q2"] == "\n\n".join([work["q2"], *helpers])
    assert work["q1"].endswith(code["q1"].split("\n\n")[0])
    assert "unused" not in str(code)


def test_nothing_to_compare():
    blank = dict.fromkeys([*POINTS, "w1"], "")
    marks = [*marks_of([blank] * 3), Mark("a", ""), Mark("b", "", result=Result(reason="a PDF"))]
    for some in (marks, marks[3:], []):
        assert (
            similarity.find(some, RELEASE, None) == similarity.find(some, RELEASE, SOLUTION) == []
        )
    assert b"No answers are unusually alike" in similarity.page([], RELEASE)


def test_broken_or_huge_code_is_read_and_never_run(tmp_path):
    works, trace = honest(), tmp_path / "ran"
    junk = ["(" * 10**6, "'" + "\\" * 10**5, '"""' * 10**5, "9" * 10**5, "x = 1\n" * 10**5, "\0"]
    for work, text in zip(works[10:], junk, strict=False):
        work |= {"q2": f"def gradient(Z, y, w):\n    {text}", "w1": text}
    works[0]["q2"] += f"\nopen({str(trace)!r}, 'w')"
    works[1] = {q: text.replace("):", ")", 1) + "\n    if (" for q, text in works[0].items()}
    marks = marks_of(works)
    before = deepcopy(marks)
    groups = similarity.find(marks, RELEASE, SOLUTION)
    assert [group.ids for group in groups] == [["0", "1"]]
    assert similarity.page(groups, RELEASE)
    assert marks == before
    assert not trace.exists()


@given(st.randoms(use_true_random=False), st.sampled_from(list(POINTS)))
def test_names_comments_and_layout_leave_the_tokens_alone(rng, question):
    code = made.honest_code(question, rng)
    changed = made.commented(made.renamed(code, rng), rng)
    assert (
        tokens.code(changed).tokens
        == tokens.code(code).tokens
        == tokens.code(ast.unparse(ast.parse(code))).tokens
    )


@given(
    st.text("ab1 (.)#'\"\n\\=[]点线²", max_size=60), st.sampled_from([tokens.code, tokens.words])
)
def test_highlighting_loses_no_character(source, read):
    text = read(source)
    assert "".join(piece for piece, _ in report.pieces(text, frozenset(text.ngrams[::2]))) == source


def test_the_page_highlights_what_is_shared_and_keeps_text_as_text():
    works = honest()
    works[0]["w1"] = f"<script>mine</script> {ESSAY['en']}"
    works[1]["w1"] = f"{ESSAY['en']} Zebras disagree."
    marks = marks_of(works)
    marks[0].name = "<img src=x>\nsecond line"
    groups = similarity.find(marks, RELEASE, SOLUTION)
    page = similarity.page(groups, RELEASE).decode()
    assert "<script" not in page
    assert "<img" not in page
    assert "prompt to look" in page
    highlighted = [html.unescape(text) for text in re.findall("<mark>(.*?)</mark>", page)]
    assert highlighted.count(ESSAY["en"].removesuffix(".")) == 2
    assert "Zebras" in page
    assert "\n" not in str(groups[0])


def test_the_page_keeps_codes_lines_and_indents(browser):
    marks = made.generate(30, 0, copied=["unchanged"]).marks
    groups = similarity.find(marks, made.release(), made.solution())
    page = browser.new_page()
    page.set_content(similarity.page(groups, made.release()).decode())
    code = page.locator(".code", has_text="def ").first
    assert "\n    " in code.inner_text()
    assert code.inner_text() == code.text_content()


@pytest.mark.slow
def test_both_pages_are_the_same_in_every_process(monkeypatch):
    code = """if True:
        import hashlib, generated_class as made
        from course_tools.gradebook import marking_page, similarity
        from course_tools.gradebook.manual_marks import ManualMarks
        marks = made.generate(40, 0, copied=list(made.DISGUISES), ring=["unchanged"] * 3).marks
        given = made.release(), made.solution()
        groups = similarity.find(marks, *given)
        pages = similarity.page(groups, given[0]), marking_page.page(marks, *given, ManualMarks())
        print(hashlib.sha256(b"".join(pages)).hexdigest())"""
    monkeypatch.setenv("PYTHONPATH", str(made.ANSWERS.parent), prepend=os.pathsep)
    digests = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        digests.add(run(sys.executable, "-c", code))
    assert len(digests) == 1
