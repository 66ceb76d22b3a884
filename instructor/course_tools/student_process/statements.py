"""Cut a cell into top-level statements, so that one which fails costs only itself."""

import ast
import re
import symtable
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from course_tools.student_process.forgiving import forgiving

# These magics only measure or silence the code that they hold.
_WRAPPERS = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(?:^|(?<=  ))%time +", re.MULTILINE)
_CHANGING_METHODS = {"append", "extend", "insert", "update", "add", "sort", "reverse", "fit"}
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign, ast.AugAssign)
ANY_NAME = "*"


@dataclass
class Statement:
    text: str  # its first line, for messages
    node: ast.stmt | SyntaxError
    binds: set[str]  # the global names that it sets or changes
    reads: set[str]  # and those that it uses, now or when a function of it is called
    cell: str = ""  # the Python that it is part of, for tests that call inspect.getsource

    @property
    def is_definition(self) -> bool:
        """As opposed to a loop, say, which may be using the name for something else."""
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def _root(node: ast.expr) -> set[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _changed_in_place(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef() | ast.Lambda():
            return set()
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return _root(node)
        case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _CHANGING_METHODS:
            return _root(owner)
        case ast.alias(name="*"):
            return {ANY_NAME}
    return set().union(*map(_changed_in_place, ast.iter_child_nodes(node)))


def _global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_symbols(child)


def _statement(node: ast.stmt, cell: str) -> Statement:
    code = ast.unparse(node)
    text = code.partition("\n")[0]
    try:
        symbols = list(_global_symbols(symtable.symtable(code, "<cell>", "exec")))
    except SyntaxError as error:
        return Statement(text, error, set(), set())
    binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    reads = {s.get_name() for s in symbols if s.is_referenced()}
    return Statement(text, forgiving(node), binds | _changed_in_place(node), reads, cell)


def _one_import_each(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """`import seaborn, math` must still import math."""
    for node in body:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
        else:
            yield node


def _parsed(code: str) -> ast.Module:
    """Python 3.12 takes f-strings that 3.11 refuses. A line that only prints one can go."""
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
    """A cell that does not parse gives one statement, which holds the error."""
    try:
        module = _parsed(code := to_python(_WRAPPERS.sub("", source)))
    except (SyntaxError, ValueError) as error:
        meant = re.findall(r"^(?:def +|class +)?(\w+) *[(=]", source, re.MULTILINE)
        text = source.strip().partition("\n")[0]
        return [Statement(text, SyntaxError(str(error)), set(meant), set())]
    return [_statement(node, code) for node in _one_import_each(module.body)]
