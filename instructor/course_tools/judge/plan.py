"""Repair a notebook, and work out when each question is done and what its answer rests on."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from course_tools.judge.statements import Statement, statements
from course_tools.records import Blank, Cell

Cut = Callable[[str], list[Statement]]
_CHECK = re.compile(r"""^\s*grader\.check\(\s*["']([^"']+)""", re.MULTILINE)
_FENCED = re.compile(r"^```\w*\n(.*?)^```", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    """A cell, ready to run."""

    number: int  # its place in the student's notebook, from 1; 0 for a given cell put back
    statements: list[Statement]
    checks: set[str] = field(default_factory=set)  # the questions that it checks
    given: bool = False
    was_text: bool = False

    @property
    def binds(self) -> set[str]:
        return {name for statement in self.statements for name in statement.binds}


def rests_on(names: set[str], blocks: list[Block]) -> set[str]:
    """Return these names, and all the names that their statements use, directly or not."""
    everything = [statement for block in blocks for statement in block.statements]
    while True:
        more = {name for s in everything if s.binds & names for name in s.reads}
        if more <= names:
            return names
        names = names | more


def _as_code(text: str, cut: Cut) -> list[Statement]:
    """Return a Markdown cell's statements, if it is Python: plain, fenced, or made a heading."""
    readings = [text, "\n".join(_FENCED.findall(text)), re.sub(r"^#+ ", "", text)]
    found = [statements for statements in map(cut, readings) if statements]
    valid = [s for s in found if not isinstance(s[0].node, SyntaxError)]
    return max(valid or found, key=lambda s: len(Block(0, s).binds), default=[])


def _with_text_cells(blocks: list[Block], texts: list[Block], answers: set[str]) -> list[Block]:
    """Add each text cell that defines something needed which no code cell does."""
    while True:
        absent = rests_on(answers, blocks).difference(*(block.binds for block in blocks))
        needed = next((text for text in reversed(texts) if text.binds & absent), None)
        if not needed:
            return sorted(blocks, key=lambda block: block.number)
        blocks = [*blocks, needed]


def blocks(
    cells: list[Cell], blank: Blank, answers: set[str], to_python: Callable[[str], str]
) -> list[Block]:
    """Return the notebook's cells in the order in which to run them, with three repairs.

    A given cell that was deleted is put back. A text cell that holds a needed definition is run.
    An answer cell that is still blank is emptied, since a stray copy would undo the answer above.
    """

    def cut(source: str) -> list[Statement]:
        return statements(source, to_python)

    present = {cell.source.strip() for cell in cells if cell.cell_type == "code"}
    restored = list(blank.given)
    while restored and restored[-1] in present:  # an absent one may need those above it
        restored.pop()
    code = [Block(0, cut(source), given=True) for source in restored]
    texts = []
    for number, cell in enumerate(cells, 1):
        source = cell.source.strip()
        checks = set(_CHECK.findall(source))
        if source in blank.checks or source in blank.stubs:
            code.append(Block(number, [], checks))
        elif cell.cell_type == "code":
            code.append(Block(number, cut(cell.source), checks, given=source in blank.given))
        elif re.search(r"^(#+ )?(def |import |from |\w[\w, ]* ?=)", source, re.MULTILINE):
            texts.append(Block(number, _as_code(source, cut), was_text=True))
    return _with_text_cells(code, texts, answers)


def moments(question: str, answers: dict[str, set[str]], blocks: list[Block]) -> set[int]:
    """Return the places in `blocks` after which to test a question, besides the very end.

    They are its first and last check, just before the next question, and its last definition.
    Testing after every cell would let a student try any number of guesses.
    """
    own = answers[question]
    others = set().union(*answers.values()) - own
    start = next((i for i, block in enumerate(blocks) if block.binds & own), 0)
    later = list(enumerate(blocks))[start:]
    checks = [i for i, block in later if question in block.checks]
    moved_on = [i - 1 for i, b in later[1:] if b.binds & others or b.checks - {question}]
    definitions = [
        i for i, b in later if any(s.is_definition and s.binds & own for s in b.statements)
    ]
    return {*checks[:1], *checks[-1:], *moved_on[:1], *definitions[-1:]}
