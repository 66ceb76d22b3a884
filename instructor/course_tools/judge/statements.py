"""Split a student's cell into top-level statements, so that the rest run when one fails."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass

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
    cell: str  # the code of its whole cell, with IPython's syntax translated
    index: int = 0  # its position among that cell's statements

    @property
    def is_definition(self) -> bool:
        """Whether it is an assignment, `def` or `class`. A loop may reuse a name by accident."""
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def _statement(node: ast.stmt, cell: str, index: int) -> Statement:
    text = ast.unparse(node).partition("\n")[0]
    try:
        names = names_in(node)
    except SyntaxError as error:
        return Statement(text, error, set(), set(), cell)
    return Statement(text, node, names.changes, names.reads, cell, index)


def _parse(code: str) -> tuple[ast.Module, str]:
    """Return the parsed code and its text, skipping any invalid line that only prints an f-string.

    A student's Python 3.12 accepts f-strings that the grader's 3.11 refuses.
    """
    lines = code.split("\n")
    while True:
        try:
            return ast.parse(code := "\n".join(lines)), code
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            printing = re.fullmatch(r"(\s*)print\(.*\bf['\"].*\)\s*(#.*)?", lines[at])
            if not printing:
                raise
            lines[at] = printing[1] + "pass"


def _reason(error: Exception) -> str:
    """Return what is wrong with a cell, such as "expected ':' → def f(x)"."""
    if not isinstance(error, SyntaxError):
        return str(error)
    return " → ".join(filter(None, [error.msg, (error.text or "").strip()[:80]]))


def statements(source: str, to_python: Callable[[str], str]) -> list[Statement]:
    """Return a cell's statements. `to_python` translates IPython's syntax.

    A cell that does not parse gives one statement, which holds the error and the names that the
    cell seems meant to define.
    """
    try:
        module, code = _parse(to_python(_WRAPPING_MAGICS.sub("", source)))
    except (SyntaxError, ValueError) as error:
        meant = re.findall(r"^(?:def +|class +)?(\w+) *[(=]", source, re.MULTILINE)
        text = source.strip().partition("\n")[0]
        return [Statement(text, SyntaxError(_reason(error)), set(meant), set(), source)]
    return [_statement(node, code, i) for i, node in enumerate(split_imports(module.body))]
