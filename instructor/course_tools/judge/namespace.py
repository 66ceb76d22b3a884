"""The names that tests see: the student's variables, and the judge's own modules and helpers."""

import ast
import builtins
import inspect
import sys
from collections.abc import Iterable
from contextlib import suppress
from types import ModuleType
from typing import Any

from course_tools.judge.statements import Statement
from course_tools.judge.student import Remote, Student
from course_utils import homework

PYPLOT = "matplotlib.pyplot"


def _execute(statement: Statement, names: dict[str, Any]) -> None:
    assert isinstance(statement.node, ast.stmt)
    exec(compile(ast.Module([statement.node], type_ignores=[]), "<given>", "exec"), names)


class Namespace(dict):
    """A notebook's global names, each fetched when a test first uses it.

    A student could redefine `np`, `abs` or a helper of the homework's to approve of any answer. So
    builtins, and what the master imports or defines as a function, are the judge's own.
    """

    def __init__(self, student: Student, master: Iterable[Statement], answers: set[str]) -> None:
        self.student, self.answers = student, answers
        self.own: dict[str, Statement] = {}
        for statement in master:
            if isinstance(statement.node, ast.FunctionDef):
                self.own[statement.node.name] = statement
            elif statement.is_import:
                self.own |= dict.fromkeys(statement.binds, statement)

    def __missing__(self, name: str) -> Any:
        if name not in self.answers:
            if statement := self.own.pop(name, None):
                with suppress(ImportError):  # the solution may import what only its author has
                    _execute(statement, self)
                    return self[name]
            if hasattr(builtins, name):
                raise KeyError(name)
        if found := self.student.variable(name):
            return found[0]
        raise KeyError(name)

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or self.student.ask("has", name) is True


def apply_display_options(given: Iterable[Statement], names: Namespace) -> None:
    """Print arrays and tables as the given cells ask, since doctests compare printed text."""
    for statement in given:
        if ".set_printoptions(" in statement.text or ".set_option(" in statement.text:
            _execute(statement, names)


def redirect_to_student(student: Student) -> None:
    """Make `own`, `inspect.getsource` and pyplot act on the student's process.

    Call this before the tests are read, since they import these.
    """
    local_source, wrappers = inspect.getsource, dict[tuple, Any]()

    def own(function: Any, *modules: str) -> Any:
        if not isinstance(function, Remote):
            return student.ask("own", function, *modules)
        if (key := (function._id, modules)) not in wrappers:  # tests call it inside their loops
            wrappers[key] = student.ask("own", function, *modules)
        return wrappers[key]

    def getsource(value: Any) -> str:
        return student.ask("source", value) if isinstance(value, Remote) else local_source(value)

    def from_pyplot(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(student.ask("import", PYPLOT), name)

    homework.own, inspect.getsource = own, getsource  # type: ignore[assignment]
    sys.modules[PYPLOT] = pyplot = ModuleType(PYPLOT)
    vars(pyplot)["__getattr__"] = from_pyplot
    if matplotlib := sys.modules.get("matplotlib"):
        vars(matplotlib)["pyplot"] = pyplot
