"""Read and run a homework question's tests. The public checks and grading both use this.

Otter Assign writes a file of tests for each question, either as functions or as doctests. This
module reads both forms and scores them as Otter does, without importing Otter.

    question = read_tests(source)
    question.tests[0].run(globals())  # raises an exception if the test fails
"""

import ast
import builtins
import doctest
import inspect
import re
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
    success_message: str | None = None
    failure_message: str | None = None
    plain_scalars: bool = False  # whether a doctest takes np.True_ for True, and the like

    def run(self, names: Names) -> None:
        """Raise an exception if the test fails, and otherwise print its `success_message`.

        A function is given the student's variables that its parameters name, with None for one
        that is not defined. A parameter called `env` is given all of them.
        """
        try:
            self._run_body(names)
        except AssertionError as error:
            if self.failure_message and type(error) is AssertionError:
                raise AssertionError(f"{self.failure_message}\n{error}".strip()) from None
            raise
        if self.success_message:
            print(self.success_message)

    def _run_body(self, names: Names) -> None:
        if isinstance(self.body, str):
            _run_doctest(self.name, self.body, names, self.plain_scalars)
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


class _PlainScalars(doctest.OutputChecker):
    """Read `np.True_` as `True`, and `np.float64(0.5)` as `0.5`, as NumPy 1 printed them.

    Otherwise the test `x == 2` would fail a right `x` only because NumPy computed it. A file of
    tests asks for this with `PLAIN_SCALARS = True`, so that earlier releases keep their marks.
    """

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        scalar = r"\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\((.*?)\))"
        want, got = (re.sub(scalar, r"\1\2", text) for text in (want, got))
        return super().check_output(want, got, optionflags)


class _Scope(dict):
    """One doctest's variables: it reads the student's, and no other test sees what it assigns.

    A plain copy would not do, since the grader's `names` fetches each value only when it is used.
    """

    def __init__(self, names: Names) -> None:
        super().__init__(names)
        self.outer = names

    def __missing__(self, name: str) -> Any:
        return self.outer[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.outer


def _run_doctest(name: str, text: str, names: Names, plain_scalars: bool) -> None:
    test = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    test.globs = _Scope(names)
    report: list[str] = []
    runner = doctest.DocTestRunner(_PlainScalars() if plain_scalars else None, verbose=False)
    if runner.run(test, out=report.append, clear_globs=False).failed:
        raise AssertionError("".join(report).lstrip("*\n").rstrip())


def _imports_test_case(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "otter.test_files"


def _execute(source: str) -> tuple[Names, list[Test]]:
    """Run a file of tests, and return its variables and the tests that are functions.

    A test may be called anything, even `points` or `sum`: a name that is in use keeps its value.
    Of two tests with one name only the later counts, as in Otter.
    """
    tests: dict[str, Test] = {}

    def test_case(  # stands in for Otter's decorator
        name: str = "",
        points: float | None = None,
        hidden: bool = False,
        success_message: str | None = None,
        failure_message: str | None = None,
    ) -> Callable[[Callable[..., object]], object]:
        def register(function: Callable[..., object]) -> object:
            name = function.__name__
            tests[name] = Test(name, function, hidden, points, success_message, failure_message)
            return found.get(name, getattr(builtins, name, function))

        return register

    module = ast.parse(source)
    module.body = [statement for statement in module.body if not _imports_test_case(statement)]
    found: Names = {"test_case": test_case, "points": None, "all_or_nothing": False}
    exec(compile(module, "<tests>", "exec"), found)
    return found, list(tests.values())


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
    found, tests = _execute(source)
    if found["OK_FORMAT"]:  # Otter's name for doctests
        plain_scalars, found = found.get("PLAIN_SCALARS", False), found["test"]
        tests = [
            Test(
                case.get("name", f"{found['name']} - {number}"),
                dedent(case["code"]),
                case.get("hidden", True),
                case.get("points"),
                case.get("success_message"),
                case.get("failure_message"),
                plain_scalars,
            )
            for number, case in enumerate(found["suites"][0]["cases"], 1)
        ]
    _share_points(found.get("points"), tests)
    return Question(found["name"], tests, found.get("all_or_nothing", False))
