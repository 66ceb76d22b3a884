"""Run one statement or one test in the student's process, and tell the watchdog which it is."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO

from course_tools.judge import causes
from course_tools.judge.job import CRASH, MEMORY, PROCESSES, STEP, TIME, Job
from course_tools.judge.namespace import Namespace
from course_tools.judge.statements import Statement
from course_tools.judge.student import Student
from course_tools.student_process import errors, random_state
from course_tools.student_process.errors import Error
from course_utils.homework import UsedLibrary
from course_utils.homework_runner import Test
from course_utils.settings import tr


@dataclass
class Outcome:
    """How one test went. For a hidden test, nothing here was written by the student's code."""

    passed: bool
    message: str = ""  # why a public test failed
    cause: str = ""  # what kept it from finishing, if that may not be the student's fault
    used_library: bool = False
    lacked_module: bool = False


def _why_stopped(stop: str, seconds: float) -> str:
    return {
        TIME: tr(f"stopped after {seconds:g} seconds", f"运行 {seconds:g} 秒后被停止"),
        MEMORY: tr("MemoryError: it ran out of memory", "MemoryError：内存耗尽"),
        PROCESSES: tr("stopped for starting too many processes", "因启动的进程过多被停止"),
        CRASH: tr("it ended or crashed Python", "它使 Python 退出或崩溃"),
    }[stop]


class Steps:
    """Runs the steps of one attempt, apart from those in which earlier attempts were stopped."""

    def __init__(self, job: Job, student: Student, events: BinaryIO, seed: int) -> None:
        self.job, self.student, self.events, self.seed = job, student, events, seed

    def run(self, key: str, action: Callable[[], list[Error]]) -> list[Error]:
        """Return the errors that the action reports, or else the one that ended it."""
        if stop := self.job.stopped.get(key):
            return [Error((), _why_stopped(stop, self.job.seconds), "", foreign=True)]
        self.events.write(STEP + key.encode() + b"\n")
        try:
            return action()
        except BaseException as error:
            return [errors.describe(error)]

    def _reported(self, request: str, *arguments: object) -> list[Error]:
        return [Error.from_data(*data) for data in self.student.ask(request, *arguments)[:1]]

    def request(self, key: str, request: str, *arguments: object) -> object:
        """Make a request as a step, since the student's code may interfere. None if it fails."""
        answer = None

        def ask() -> list[Error]:
            nonlocal answer
            answer = self.student.ask(request, *arguments)
            return []

        self.run(key, ask)
        return answer

    def statement(self, key: str, statement: Statement) -> list[Error]:
        if isinstance(statement.node, SyntaxError):
            return [errors.describe(statement.node)]
        return self.run(key, partial(self._reported, "run", statement.cell, statement.index))

    def _passes(self, test: Test, names: Namespace, copy_changes: bool = True) -> list[Error]:
        random_state.seed(random.Random(f"{self.seed} {test.name}").getrandbits(32))
        self.student.begin_test(copy_changes=copy_changes)
        test.run(names)
        # A function that empties its argument makes `f(rows) == sorted(rows)` true. So one that
        # returns a value must also pass when the test keeps its own copy unchanged.
        if copy_changes and self.student.returned_and_changed:
            return self._passes(test, names, copy_changes=False)
        return []

    def test(self, key: str, test: Test, names: Namespace) -> Outcome:
        found = self.run(key, partial(self._passes, test, names))
        forgiven = self.run(f"{key}, after", partial(self._reported, "forgiven"))
        if not found:
            return Outcome(passed=True)
        error, found = found[0], forgiven + found
        outcome = Outcome(
            passed=False,
            cause=next(filter(None, (causes.in_test(e, test.hidden) for e in found)), ""),
            used_library=error.is_a(UsedLibrary),
            lacked_module=any(e.is_a(ImportError) for e in found),
        )
        if test.hidden:
            return outcome
        message = error.text if error.is_a(AssertionError) and error.text else str(error)
        return replace(outcome, message=message[:500])
