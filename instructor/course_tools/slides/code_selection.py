"""Choose which statements of a code cell appear on the slides."""

import ast
import re

from course_tools.notebooks.sources import CODE_MARK

MAX_LINES = 8  # of a function that is shown without a mark
_DRAWS_PRINTS_OR_SIMULATES = re.compile(r"\b(plots|plt|ax|print|rng|seed)\b")


def _names(node: ast.AST, action: type) -> set[str]:
    found = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in found if isinstance(name.ctx, action)}


def variables(source: str) -> set[str]:
    """Return the names that a cell assigns to, which count as the lesson's data."""
    assignments = (node for node in ast.parse(source).body if isinstance(node, ast.Assign))
    return {name for node in assignments for name in _names(node, ast.Store)}


def _is_worth_showing(node: ast.stmt, text: str, data: set[str]) -> bool:
    """Return whether this is a short function that uses no data, and does nothing but compute."""
    if not isinstance(node, ast.FunctionDef):
        return False
    own = _names(node, ast.Store) | {argument.arg for argument in node.args.args}
    reads_data = (_names(node, ast.Load) - own) & data
    return (
        text.count("\n") < MAX_LINES
        and not _DRAWS_PRINTS_OR_SIMULATES.search(text)
        and not reads_data
    )


def guessed(source: str, data: set[str]) -> list[str]:
    """Return the functions to show from a cell, in a lesson whose code has no marks."""
    texts = ((node, ast.get_source_segment(source, node) or "") for node in ast.parse(source).body)
    return [text for node, text in texts if _is_worth_showing(node, text, data)]


def marked(source: str) -> list[tuple[str, bool]]:
    """Return each piece of marked code, and whether it starts a slide.

    A piece runs from its mark to the next mark, or to an empty line between statements.
    """
    _, *parts = CODE_MARK.split(source)
    return [
        (re.split(r"\n\n+(?=\S)", code)[0].rstrip(), mark == "new slide")
        for mark, code in zip(parts[::2], parts[1::2], strict=True)
        if mark != "notes"
    ]
