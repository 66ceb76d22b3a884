"""Read and run a homework question's tests. The public checks and grading both use this.

Otter Assign writes a file of tests for each question, either as functions or as doctests. This
module reads both forms and scores them as Otter does, without importing Otter.

    question = read_tests(source)
    question.tests[0].run(globals())  # raises an exception if the test fails
"""

import ast
import doctest
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

Names = dict[str, Any]  # the global variables of a student's notebook


@dataclass
class Test:
    """One test. Its body is a function, or the text of a doctest."""

    name: str
    body: Callable[..., object] | str
    hidden: bool
    points: float | None  # None until `read_tests` has shared out the question's points

    def run(self, names: Names) -> None:
        """Raise an exception if the test fails.

        A function is given the student's variables that its parameters name, with None for one
        that is not defined. A parameter called `env` is given all of them.
        """
        if isinstance(self.body, str):
            _run_doctest(self.name, self.body, names)
        else:
            wanted = inspect.signature(self.body).parameters
            self.body(**{name: names if name == "env" else names.get(name) for name in wanted})


@dataclass
class Question:
    name: str
    tests: list[Test]
    all_or_nothing: bool

    @property
    def points(self) -> float:
        return sum(test.points or 0 for test in self.tests)

    def score(self, passed: Sequence[Test]) -> float:
        """Return the points that these tests of the question earn."""
        if self.all_or_nothing and len(passed) < len(self.tests):
            return 0
        return sum(test.points or 0 for test in passed)


def _run_doctest(name: str, text: str, names: Names) -> None:
    test = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    test.globs = names  # not a copy: a doctest may use what the one before it assigned
    report: list[str] = []
    if doctest.DocTestRunner(verbose=False).run(test, out=report.append, clear_globs=False).failed:
        raise AssertionError("".join(report).lstrip("*\n").rstrip())


def _test_case(
    name: str = "", points: float | None = None, hidden: bool = False, *_: str, **__: str
) -> Callable[[Callable[..., object]], Test]:
    """Stand in for Otter's `test_case` decorator. Its success and failure messages go unused."""
    return lambda function: Test(function.__name__, function, hidden, points)


def _imports_test_case(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "otter.test_files"


def _share_points(total: float | list[float] | None, tests: list[Test]) -> None:
    """Give points to the tests that state none, by Otter's rules.

    A list holds the points of each test. A number is the question's total, and what the tests do
    not claim of it is shared equally. If nothing states any points, the question is worth 1.
    """
    if isinstance(total, list):
        if len(total) != len(tests):
            raise ValueError(f"there are {len(tests)} tests, but points for {len(total)}")
        for test, points in zip(tests, total, strict=True):
            test.points = points
        total = None
    claimed = sum(test.points or 0 for test in tests)
    if total is None:
        total = claimed or 1
    if claimed > total:
        raise ValueError(f"the tests have {claimed:g} points, but their question has {total:g}")
    unstated = [test for test in tests if test.points is None]
    for test in unstated:
        test.points = (total - claimed) / len(unstated)


def read_tests(source: str) -> Question:
    """Read the text of one question's test file."""
    module = ast.parse(source)
    module.body = [statement for statement in module.body if not _imports_test_case(statement)]
    found: Names = {"test_case": _test_case}
    exec(compile(module, "<tests>", "exec"), found)
    if found["OK_FORMAT"]:  # Otter's name for doctests
        found = found["test"]
        tests = [
            Test(
                case.get("name", f"{found['name']} - {number}"),
                dedent(case["code"]),
                case.get("hidden", True),
                case.get("points"),
            )
            for number, case in enumerate(found["suites"][0]["cases"], 1)
        ]
    else:
        tests = [value for value in found.values() if isinstance(value, Test)]
    _share_points(found.get("points"), tests)
    return Question(found["name"], tests, found.get("all_or_nothing", False))
