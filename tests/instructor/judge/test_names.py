"""Which names a statement uses, as both the grader and the site see it."""

import ast

import pytest

from course_tools.student_process.names import Names, names_in, split_imports


@pytest.mark.parametrize(
    ("code", "reads", "binds", "also_changes", "also_may_change"),
    [
        ("Z = phi(X)", "phi X", "Z", "", ""),
        ("n += 1", "n", "n", "", ""),
        ("import numpy as np", "", "np", "", ""),
        ("from math import *", "", "", "*", ""),
        ("X.T[0] = a", "X a", "", "X", ""),
        ("for n in ns: rows.append(n)", "n ns rows", "n", "rows", ""),
        ("rows.pop()", "rows", "", "", "rows"),
        ("def f(X): X[0] = scale", "scale", "f", "", ""),
        ("def f():\n global n\n n = 1", "", "f", "n", ""),
    ],
)
def test_the_names_of_a_statement(code, reads, binds, also_changes, also_may_change):
    changes = f"{binds} {also_changes}"
    expected = [reads, binds, changes, f"{changes} {also_may_change}"]
    assert names_in(ast.parse(code).body[0]) == Names(*(set(names.split()) for names in expected))


def test_each_imported_name_gets_a_statement_of_its_own():
    statements = split_imports(ast.parse("import a, b as c\nfrom .d import e, f\ng = 1").body)
    expected = ["import a", "import b as c", "from .d import e", "from .d import f", "g = 1"]
    assert list(map(ast.unparse, statements)) == expected
