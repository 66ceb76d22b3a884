"""Find the code that answers each question, however a student has spread it over cells."""

import re
from collections import Counter

from course_tools.judge.autograder import defined
from course_tools.records import Mark, Release, Submission

MAX_CELL = 20_000  # characters
MAX_NOTEBOOK = 200_000
_OTTER_MARK = re.compile(r"^ *# (BEGIN|END) SOLUTION.*\n?| {0,2}# SOLUTION.*", re.MULTILINE)
_DEFINITION = re.compile(r"^((?:def|class) .*(?:\n(?:[ \t)#].*)?$)*)", re.MULTILINE)


def _names_defined(code: str) -> set[str]:
    """Return the names that code defines, without those that a line only calls."""
    return defined(re.sub(r"^\w+ *\(", " ", code, flags=re.MULTILINE))


def answer_names(marks: list[Mark], release: Release) -> dict[str, set[str]]:
    """Return the names that each question asks for.

    Each name in the homework's blanks goes to the question whose answers most often define it.
    """
    asked = _names_defined("\n".join(release.blank.stubs))
    votes: dict[str, Counter[str]] = {name: Counter() for name in asked}
    for mark in marks:
        for question, text in mark.code.items():
            filled = _names_defined(text) & asked
            for name in filled:  # a cell with many answers in it says little about each
                votes[name][question] += len(asked) - len(filled) + 1
    found: dict[str, set[str]] = {question: set() for question in release.points}
    for name in (name for name in asked if votes[name]):
        found[votes[name].most_common(1)[0][0]].add(name)
    return found


def _blocks(submission: Submission, release: Release) -> list[str]:
    """Split the student's own cells into functions and the stretches of lines between them."""
    blank = release.blank
    as_released = {*blank.given, *blank.stubs, *blank.checks}
    blocks, remaining = [], MAX_NOTEBOOK
    for cell in submission.cells:
        if cell.cell_type == "code" and cell.source.strip() not in as_released and remaining > 0:
            source = _OTTER_MARK.sub("", cell.source[:MAX_CELL])
            blocks += [block.strip() for block in _DEFINITION.split(source)]
            remaining -= len(source)
    return list(dict.fromkeys(filter(None, blocks)))


def extract(submission: Submission, asked: dict[str, set[str]], release: Release) -> dict[str, str]:
    """Return each question's code, with the helper functions that it calls.

    `asked` is from `answer_names`. No line counts for two questions.
    """
    unclaimed = {block: _names_defined(block) for block in _blocks(submission, release)}
    own: dict[str, list[str]] = {}
    for question, wanted in asked.items():
        own[question] = [block for block in unclaimed if unclaimed[block] & wanted]
        unclaimed = {block: defines for block, defines in unclaimed.items() if not defines & wanted}
    helpers = {
        name: block for block in unclaimed if _DEFINITION.match(block) for name in unclaimed[block]
    }
    for blocks in own.values():
        for block in blocks:  # the list grows, so a helper's helpers are found too
            called = dict.fromkeys(re.findall(r"\w+", block))
            blocks += [helpers.pop(name) for name in called if name in helpers]
    return {question: "\n\n".join(blocks)[:MAX_CELL] for question, blocks in own.items()}
