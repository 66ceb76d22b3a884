"""Test one question's answer as it stands, with the tests of an Otter test file."""

import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from course_tools.records import QuestionResult
from course_tools.student_process.steps import Steps, Stopped
from course_utils.homework import UsedLibrary, failure_message
from course_utils.homework_runner import Question


@dataclass
class Trial:
    result: QuestionResult
    errors: list[BaseException]  # they may hold hidden inputs, so they stay in this process
    version: int  # how many statements had touched the answer, or what it rests on
    cell: int  # after which it was tested


@contextmanager
def isolated_state() -> Iterator[None]:
    """Ignore warnings, and restore the random state afterwards.

    A student may have turned warnings into errors, and the cells below must draw the numbers that
    they would have drawn without the tests.
    """
    states = random.getstate(), np.random.get_state()
    with warnings.catch_warnings(action="ignore"), np.errstate(all="warn", under="ignore"):
        yield
    random.setstate(states[0])
    np.random.set_state(states[1])


def trial(test: Question, space: dict[str, Any], steps: Steps, version: int, cell: int) -> Trial:
    space, errors = dict(space), []  # doctests assign names
    passed, messages, failed = [], [], []
    with isolated_state():
        for i, case in enumerate(test.tests):
            key = f"test {test.name} {i} {version}"
            failure, forgiven = steps.run(key, partial(case.run, space))
            if failure is None:
                passed.append(case)
                continue
            errors += [*forgiven, failure]
            if case.hidden:
                failed.append(case.name)
            if not case.hidden or type(failure) is UsedLibrary:
                message = str(failure) if isinstance(failure, Stopped) else failure_message(failure)
                messages.append(message[:500])
    hidden = sum(case.hidden for case in test.tests)
    score, points = round(test.score(passed), 6), round(test.points, 6)
    result = QuestionResult(score, points, (hidden - len(failed), hidden), messages, failed)
    return Trial(result, errors, version, cell)
