"""Split a student's cell into top-level statements, so that the rest run when one fails."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass

from course_tools.student_process.forgiving import forgiving
from course_tools.student_process.names import names_in, split_imports

# These magics only time or silence the code that they hold, so the code runs without them.
_WRAPPING_MAGICS = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(?:^|(?<=  ))%time +", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign, ast.AugAssign)


@dataclass
class Statement:
    """One top-level statement, ready to run."""

    text: str  # its first line, for messages
    node: ast.stmt | SyntaxError
    binds: set[str]  # the global names that it sets or changes
    reads: set[str]  # those that it uses, now or when a function that it defines is called
    cell: str = ""  # the code of its whole cell, for tests that call inspect.getsource

    @property
    def is_definition(self) -> bool:
        """Whether it is an assignment, `def` or `class`. A loop may reuse a name by accident."""
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def _statement(node: ast.stmt, cell: str) -> Statement:
    text = ast.unparse(node).partition("\n")[0]
    try:
        names = names_in(node)
    except SyntaxError as error:
        return Statement(text, error, set(), set())
    return Statement(text, forgiving(node), names.changes, names.reads, cell)


def _parse(code: str) -> ast.Module:
    """Parse code, skipping any line that does not parse and only prints an f-string.

    A student's Python 3.12 accepts f-strings that the grader's 3.11 refuses.
    """
    lines = code.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            printing = re.fullmatch(r"(\s*)print\(.*\bf['\"].*\)\s*(#.*)?", lines[at])
            if not printing:
                raise
            lines[at] = printing[1] + "pass"


def statements(source: str, to_python: Callable[[str], str]) -> list[Statement]:
    """Return a cell's statements. `to_python` translates IPython's syntax.

    A cell that does not parse gives one statement, which holds the error and the names that the
    cell seems meant to define.
    """
    try:
        module = _parse(code := to_python(_WRAPPING_MAGICS.sub("", source)))
    except (SyntaxError, ValueError) as error:
        meant = re.findall(r"^(?:def +|class +)?(\w+) *[(=]", source, re.MULTILINE)
        text = source.strip().partition("\n")[0]
        return [Statement(text, SyntaxError(str(error)), set(meant), set())]
    return [_statement(node, code) for node in split_imports(module.body)]
