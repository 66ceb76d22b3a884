"""Find which global names a Python statement reads, binds and changes.

The grader uses this to tell which statements an answer depends on, and the site uses it to run
only those that an exercise needs. It runs in the sandbox and in Pyodide, so it may import nothing
but the standard library.
"""

import ast
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

ANY_NAME = "*"  # stands for the unknown names of `from module import *`
_MUTATING_METHODS = {"append", "extend", "insert", "update", "add", "sort", "reverse", "fit"}


@dataclass(frozen=True)
class Names:
    """The global names that one top-level statement uses."""

    reads: set[str]  # when it runs, or when a function that it defines is called
    binds: set[str]  # by assignment, import, `def` or `class`
    changes: set[str]  # those, and the likes of `X[0] = 1`, `rows.append(1)` and `global n; n = 1`
    may_change: set[str]  # those, and the owner of any method whose result is unused: `rows.pop()`


def names_in(statement: ast.stmt) -> Names:
    """Return the names that a statement uses, or raise SyntaxError if Python would refuse it.

    `rows.append(phi(X))` reads rows, phi and X, binds nothing, and changes rows.
    """
    table = symtable.symtable(ast.unparse(statement), "<cell>", "exec")
    symbols = list(_global_symbols(table))
    binds = _bound(table.get_symbols())
    reads = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    if isinstance(statement, ast.AugAssign):  # symtable does not count `n += 1` as reading n
        reads |= binds
    touched = list(_changed_in_place(statement))
    changes = _bound(symbols) | {name for name, certain in touched if certain}
    return Names(reads, binds, changes, changes | {name for name, _ in touched})


def split_imports(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements, with `import a, b` as two, so that b does not fail when a does."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in node.names:
                yield ast.copy_location(ast.ImportFrom(node.module, [name], node.level), node)
        else:
            yield node


def _bound(symbols: list[symtable.Symbol]) -> set[str]:
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def _global_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _global_symbols(child)


def _variable(node: ast.expr) -> list[str]:
    """Return the variable that an expression starts from, if any: ["X"] for `X.T[0]`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


def _changed_in_place(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Yield each name whose object the code may change, and whether it certainly does."""
    match node:
        case ast.FunctionDef() | ast.Lambda():
            return
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            yield from ((name, True) for name in _variable(node))
        case ast.Expr(ast.Call(ast.Attribute(owner, method))):
            yield from ((name, method in _MUTATING_METHODS) for name in _variable(owner))
        case ast.alias(name="*"):
            yield ANY_NAME, True
    for child in ast.iter_child_nodes(node):
        yield from _changed_in_place(child)
