"""A written answer is found wherever near its question it was typed."""

from dataclasses import replace

import pytest
from classroom import BLANK, add, append, at, cell, delete, edit, notebook, rewrite

from course_tools.gradebook import written_answers
from course_tools.gradebook.submission import parsed
from course_tools.judge.autograder import ReleaseFolder
from course_tools.records import Cell, Submission, WrittenQuestion

MINE = "PLA sees only Z.\n\n42"
PROMPT, QUESTION = written_answers.PROMPTS["en"], "## 8."


def comments(nb):
    nb["cells"].insert(at(nb, QUESTION), cell("# PLA sees only Z."))


@pytest.mark.parametrize(
    "changes",
    [
        [rewrite(PROMPT, MINE, "markdown")],
        [rewrite(PROMPT, "{}\n" + MINE, "markdown")],
        [rewrite(PROMPT, MINE, "raw")],
        [append(MINE)],
        [rewrite(QUESTION, "{}\n\n" + MINE, "markdown")],
        [rewrite(QUESTION, "{} " + MINE, "markdown")],
        [rewrite(QUESTION, "## 8. In your own words (10 points)\n" + MINE, "markdown")],
        [edit("## 8. In your own words (10 points)", MINE)],
        [rewrite(QUESTION, MINE, "markdown")],
        [rewrite(QUESTION, MINE, "markdown"), delete(PROMPT)],
        [rewrite(PROMPT, MINE, "markdown"), delete(QUESTION)],
        [add(MINE, above=QUESTION, kind="markdown")],
        [add(MINE, above="def conic_kind", kind="markdown")],
        [add("Notes on 2.", kind="markdown"), rewrite(PROMPT, MINE, "markdown")],
    ],
)
def test_the_answer_is_found_and_nothing_else(hw1, changes):
    submission = parsed(notebook(*changes, start=BLANK))
    assert written_answers.find(submission, ReleaseFolder.open(hw1).record).texts == {"w1": MINE}


@pytest.mark.parametrize(
    ("changes", "text", "noted"),
    [
        ([], "", False),
        ([comments], "# PLA sees only Z.", False),
        ([add("Notes on 2.", kind="markdown")], "Notes on 2.", True),
    ],
)
def test_text_from_elsewhere_comes_with_a_note(hw1, changes, text, noted):
    found = written_answers.find(
        parsed(notebook(*changes, start=BLANK)), ReleaseFolder.open(hw1).record
    )
    assert found.texts == {"w1": text}
    assert bool(found.notes) == noted


def test_a_copy_in_the_other_language(hw1):
    def translated(nb):
        for found in (found for found in nb["cells"] if found["cell_type"] == "markdown"):
            found["source"] = MINE if PROMPT in found["source"] else "题目"

    submission = parsed(notebook(translated, start=BLANK))
    assert written_answers.find(submission, ReleaseFolder.open(hw1).record).texts == {"w1": MINE}


def test_two_questions_with_the_same_heading(hw1):
    asked = {"w1": "## Explain\nWhy?", "w2": "## Explain\nHow?"}
    questions = {name: WrittenQuestion(5, text) for name, text in asked.items()}
    release = replace(ReleaseFolder.open(hw1).record, written=questions, prose=[*asked.values()])
    texts = [asked["w1"], "Because.", asked["w2"], "Like so."]
    found = written_answers.find(Submission([Cell("markdown", text) for text in texts]), release)
    assert found.texts == {"w1": "Because.", "w2": "Like so."}
