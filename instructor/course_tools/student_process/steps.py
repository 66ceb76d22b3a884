"""Run the student's code one step at a time, telling the watchdog where it is."""

import os
from collections.abc import Callable
from types import ModuleType

from course_tools.student_process.forgiving import FOREIGN, forgiven
from course_tools.student_process.job import CRASH, FULL, MEMORY, PROCESSES, STEP, TIME, Job
from course_utils.settings import tr


class Stopped(Exception):
    """The step was ended from outside, on an earlier attempt."""


def is_foreign(error: BaseException) -> bool:
    """Whether the student may never have seen this error, on their machine and in their order."""
    if isinstance(error, AttributeError):
        return isinstance(error.obj, ModuleType)  # another version of a library
    return isinstance(error, (*FOREIGN, NameError, SyntaxError, Stopped))


def describe(error: BaseException) -> str:
    if isinstance(error, Stopped):
        return str(error)
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:  # the student's own class, with a faulty __str__
        return type(error).__name__


class Steps:
    def __init__(self, job: Job, events: int) -> None:
        self.job, self.events, self.pid = job, events, os.getpid()

    def _why(self, stop: str) -> str:
        seconds = self.job.seconds
        return {
            TIME: tr(f"stopped after {seconds:g} seconds", f"运行 {seconds:g} 秒后被停止"),
            MEMORY: tr("MemoryError: it ran out of memory", "MemoryError：内存耗尽"),
            PROCESSES: tr("stopped for starting too many processes", "因启动的进程过多被停止"),
            CRASH: tr("it ended or crashed Python", "它使 Python 退出或崩溃"),
        }[stop]

    def run(
        self, key: str, action: Callable[[], object]
    ) -> tuple[BaseException | None, list[BaseException]]:
        """The error that ended the step, and those that were forgiven on the way."""
        if stop := self.job.stopped.get(key):
            return Stopped(self._why(stop)), []
        os.write(self.events, STEP + key.encode() + b"\n")
        forgiven.clear()
        failure, no_memory = None, FULL + b"\n"
        try:
            action()
        except MemoryError:  # what it hoarded would starve the other steps, so start afresh
            os.write(self.events, no_memory)
            os._exit(1)
        except BaseException as error:
            failure = error
        if os.getpid() != self.pid:  # the student's code forked, and this is the copy
            os._exit(0)
        return failure, list(forgiven)
