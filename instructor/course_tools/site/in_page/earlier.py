"""The names that code would find in the notebook, from as little of the lesson as gives them."""

import ast
import symtable
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from inspect import ismodule
from io import StringIO
from typing import Any

_ALONE = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


def _tables(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield table
    for child in table.get_children():
        yield from _tables(child)


def _reads(code: str) -> set[str]:
    tables = _tables(symtable.symtable(code, "<cell>", "exec"))
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}


def binds(code: str) -> set[str]:
    symbols = symtable.symtable(code, "<cell>", "exec").get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def _changes(statement: ast.stmt) -> set[str]:
    """The names that it binds, or alters as `X[0] = 1` and `rows.append(1)` do."""
    names = binds(ast.unparse(statement))
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                names.add(name)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)))):
                names.add(name)
    return names


def _statements(cell: str) -> list[ast.stmt]:
    """With each imported name as a statement of its own."""
    found: list[ast.stmt] = []
    for statement in ast.parse(cell).body:
        if isinstance(statement, ast.ImportFrom):
            found += [ast.ImportFrom(statement.module, [name], 0) for name in statement.names]
        else:
            found.append(statement)
    return found


def _giving(name: str, statements: list[ast.stmt]) -> list[ast.stmt]:
    """An import or a definition stands alone. A value may depend on all that comes before it."""
    binding = [s for s in statements if name in binds(ast.unparse(s))]
    if isinstance(binding[-1], _ALONE):
        return binding[-1:]
    last = max(i for i, statement in enumerate(statements) if name in _changes(statement))
    return statements[: last + 1]


def _own(code: str) -> set[str]:
    """The names that code binds before it reads them, unlike X in `X = X[:5]`."""
    own: set[str] = set()
    read: set[str] = set()
    for statement in ast.parse(code).body:
        text = ast.unparse(statement)
        read |= _reads(text)
        if isinstance(statement, ast.AugAssign):
            read |= binds(text)
        own |= binds(text) - (set() if isinstance(statement, _ALONE) else read)
    return own


def _needs(code: str) -> set[str]:
    """The names that must be there before code runs."""
    return (_reads(code) | binds(code)) - _own(code)


def _code(statements: list[ast.stmt]) -> str:
    return "\n".join(map(ast.unparse, statements))


def _readable(cells: list[str]) -> Iterator[list[ast.stmt]]:
    for cell in cells:
        with suppress(SyntaxError):  # an earlier exercise, left half written
            binds(cell)
            yield _statements(cell)


def _plan(names: set[str], cells: list[list[ast.stmt]]) -> list[ast.stmt]:
    """The statements that give these names, and those that they need in turn, in their order."""
    homes = {name: cell for cell in cells for name in binds(_code(cell))}
    chosen: set[ast.stmt] = set()
    waiting, seen = names & set(homes), set()
    while waiting:
        seen.add(name := waiting.pop())
        giving = _giving(name, homes[name])
        chosen.update(giving)
        waiting |= (_needs(_code(giving)) & set(homes)) - seen
    return [statement for cell in cells for statement in cell if statement in chosen]


def names_for(code: str, cells: list[str]) -> dict[str, Any]:
    """A namespace with each name that `code` reads and one of the `cells` above it binds.

    A statement that fails, as a plot does in the page, spoils only the names that it would change.
    """
    space: dict[str, Any] = {"__name__": "__main__"}
    spoilt: dict[str, Exception] = {}

    def refuse_spoilt(reader: str) -> None:
        if names := _needs(reader) & set(spoilt):
            raise spoilt[min(names)]

    for statement in _plan(_needs(code), list(_readable(cells))):
        text = ast.unparse(statement)
        try:
            refuse_spoilt(text)
            with redirect_stdout(StringIO()):  # the page already shows what it prints
                exec(compile(text, "<lesson>", "exec"), space)
        except Exception as error:
            spoilt |= {name: error for name in _changes(statement) if not ismodule(space.get(name))}
        else:
            for name in binds(text):
                spoilt.pop(name, None)
    refuse_spoilt(code)
    return space
