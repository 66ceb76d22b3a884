"""Test one question's answer as it stands, with the tests of an Otter test file."""

import random
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from otter.test_files import ExceptionTestFile, OKTestFile, TestCase, TestFile
from otter.test_files.abstract_test import TestCaseResult
from otter.test_files.ok_test import run_doctest

from course_utils.grading.records import QuestionResult
from course_utils.grading.running.steps import Steps, describe
from course_utils.homework import _Borrowed


@dataclass
class Trial:
    result: QuestionResult
    errors: list[BaseException]  # they may hold hidden inputs, so they stay in this process
    version: int  # how many statements had touched the answer, or what it rests on
    cell: int  # after which it was tested


def load(path: Path) -> TestFile:
    space: dict[str, Any] = {}
    exec(source := path.read_text("utf-8-sig"), space)
    if space["OK_FORMAT"]:
        return OKTestFile.from_spec(space["test"])
    return ExceptionTestFile.from_string(source)


def _call(case: TestCase, space: dict[str, Any]) -> None:
    if not isinstance(case.body, str):
        case.body.call_func(space)
        return
    passed, report = run_doctest(case.name, case.body, space)
    if not passed:
        raise AssertionError(report)


def _name(case: TestCase) -> str:
    return case.name if isinstance(case.body, str) else case.body.test_func.__name__


def _message(error: BaseException) -> str:
    """An assertion's words are the author's, and need no name of an exception before them."""
    return re.sub(r"^(AssertionError|_Borrowed): (?=.)", "", describe(error))[:500]


@contextmanager
def _apart() -> Iterator[None]:
    """A student who turns warnings into errors must not fail a test by its own warning. And the
    cells below must draw what they would have drawn without the tests."""
    states = random.getstate(), np.random.get_state()
    with warnings.catch_warnings(action="ignore"), np.errstate(all="warn", under="ignore"):
        yield
    random.setstate(states[0])
    np.random.set_state(states[1])


def trial(test: TestFile, space: dict[str, Any], steps: Steps, version: int, cell: int) -> Trial:
    space, errors = dict(space), []  # doctests assign names
    test.test_case_results, messages, failed = [], [], []
    with _apart():
        for i, case in enumerate(test.test_cases):
            key = f"test {test.name} {i} {version}"
            failure, forgiven = steps.run(key, partial(_call, case, space))
            test.test_case_results.append(TestCaseResult(case, "", passed=failure is None))
            if failure is None:
                continue
            errors += [*forgiven, failure]
            if case.hidden:
                failed.append(_name(case))
            if not case.hidden or type(failure) is _Borrowed:
                messages.append(_message(failure))
    hidden = sum(case.hidden for case in test.test_cases)
    score, points = round(test.score, 6), round(test.possible, 6)
    result = QuestionResult(score, points, (hidden - len(failed), hidden), messages, failed)
    return Trial(result, errors, version, cell)
