"""Which of a code cell's statements the room sees."""

import ast
import re

from course_tools.notebooks.sources import CODE_MARK

LONGEST = 8  # lines, of a function that nobody marked
_CHORES = re.compile(r"\b(plots|plt|ax|print|rng|seed)\b")


def _names(node: ast.AST, action: type) -> set[str]:
    found = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in found if isinstance(name.ctx, action)}


def variables(source: str) -> set[str]:
    """What a cell assigns to: the lesson's data."""
    assignments = (node for node in ast.parse(source).body if isinstance(node, ast.Assign))
    return {name for node in assignments for name in _names(node, ast.Store)}


def _is_taught(node: ast.stmt, text: str, data: set[str]) -> bool:
    """A short function of its arguments alone, which neither draws, prints nor simulates."""
    if not isinstance(node, ast.FunctionDef):
        return False
    own = _names(node, ast.Store) | {argument.arg for argument in node.args.args}
    reads_data = (_names(node, ast.Load) - own) & data
    return text.count("\n") < LONGEST and not _CHORES.search(text) and not reads_data


def guessed(source: str, data: set[str]) -> list[str]:
    """For a lesson that has no marks in its code."""
    texts = ((node, ast.get_source_segment(source, node) or "") for node in ast.parse(source).body)
    return [text for node, text in texts if _is_taught(node, text, data)]


def marked(source: str) -> list[tuple[str, bool]]:
    """The code under each mark, down to the next or to an empty line between statements, and
    whether it starts a slide."""
    _, *parts = CODE_MARK.split(source)
    return [
        (re.split(r"\n\n+(?=\S)", code)[0].rstrip(), mark == "new slide")
        for mark, code in zip(parts[::2], parts[1::2], strict=True)
        if mark != "notes"
    ]
