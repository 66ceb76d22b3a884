"""The code that answers each question, however a student has spread it over cells."""

import re
from collections import Counter

from course_tools.judge.autograder import defined
from course_tools.records import Mark, Release, Submission

MAX_CELL = 20_000  # characters
MAX_NOTEBOOK = 200_000
_OTTER_MARK = re.compile(r"^ *# (BEGIN|END) SOLUTION.*\n?| {0,2}# SOLUTION.*", re.MULTILINE)
_DEFINITION = re.compile(r"^((?:def|class) .*(?:\n(?:[ \t)#].*)?$)*)", re.MULTILINE)


def _binds(code: str) -> set[str]:
    """Without the names that a line only calls."""
    return defined(re.sub(r"^\w+ *\(", " ", code, flags=re.MULTILINE))


def names(marks: list[Mark], release: Release) -> dict[str, set[str]]:
    """The names that each question asks for: those of the blanks that the class's answers fill."""
    asked = _binds("\n".join(release.blank.stubs))
    votes: dict[str, Counter[str]] = {name: Counter() for name in asked}
    for mark in marks:
        for question, text in mark.code.items():
            filled = _binds(text) & asked
            for name in filled:  # a cell with many answers in it says little about each
                votes[name][question] += len(asked) - len(filled) + 1
    found: dict[str, set[str]] = {question: set() for question in release.points}
    for name in (name for name in asked if votes[name]):
        found[votes[name].most_common(1)[0][0]].add(name)
    return found


def _blocks(submission: Submission, release: Release) -> list[str]:
    """Each function of the student's own cells, and each run of lines between functions."""
    blank = release.blank
    as_released = {*blank.given, *blank.stubs, *blank.checks}
    blocks, room = [], MAX_NOTEBOOK
    for cell in submission.cells:
        if cell.cell_type == "code" and cell.source.strip() not in as_released and room > 0:
            source = _OTTER_MARK.sub("", cell.source[:MAX_CELL])
            blocks += [block.strip() for block in _DEFINITION.split(source)]
            room -= len(source)
    return list(dict.fromkeys(filter(None, blocks)))


def code(submission: Submission, asked: dict[str, set[str]], release: Release) -> dict[str, str]:
    """With the helper functions that an answer calls. No line counts for two questions."""
    free = {block: _binds(block) for block in _blocks(submission, release)}
    own: dict[str, list[str]] = {}
    for question, wanted in asked.items():
        own[question] = [block for block in free if free[block] & wanted]
        free = {block: defines for block, defines in free.items() if not defines & wanted}
    helpers = {name: block for block in free if _DEFINITION.match(block) for name in free[block]}
    for blocks in own.values():
        for block in blocks:  # the list grows, so a helper's helpers are found too
            called = dict.fromkeys(re.findall(r"\w+", block))
            blocks += [helpers.pop(name) for name in called if name in helpers]
    return {question: "\n\n".join(blocks)[:MAX_CELL] for question, blocks in own.items()}
