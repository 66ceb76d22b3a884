"""Loaded into the student's kernel, so that an accident in one cell costs only that cell."""

import io
import os
import signal
import sys
import traceback
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from IPython import get_ipython
from otter.test_files.exception_test import ExceptionTestFile, test_case

from course_utils.settings import configure

_state = SimpleNamespace(seconds=0.0, names=set(), too_early=[])


class TimeLimit(BaseException):
    """Not an Exception, so that a loop with `except Exception` in it stops too."""


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _nothing(*_: Any, **__: Any) -> None:
    pass


def _ring(*_: Any) -> None:
    raise TimeLimit(f"stopped after {_state.seconds:g} seconds")


def _alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):  # not on Windows, where the limit for the whole run remains
        signal.signal(signal.SIGALRM, _ring)
        signal.setitimer(signal.ITIMER_REAL, seconds, 0.5)


def _before(_: Any) -> None:
    _state.names = set(get_ipython().user_ns)
    _alarm(_state.seconds)


def _after(result: Any) -> None:
    _alarm(0)
    error, space = getattr(result, "error_in_exec", None), get_ipython().user_ns
    if isinstance(error, NameError):
        _state.too_early.append(result.info.raw_cell)
    if isinstance(error, MemoryError | TimeLimit):  # give back what the cell was hoarding
        traceback.clear_frames(error.__traceback__)
        for name in set(space) - _state.names:
            if (
                isinstance(space[name], list | dict | set | str)
                and sys.getsizeof(space[name]) > 150
            ):
                del space[name]


def install(seconds: float, language: str) -> None:
    configure(language=language)
    shell, _state.seconds, _state.folder = get_ipython(), seconds, os.getcwd()  # noqa: PTH109
    shell.events.register("pre_run_cell", _before)
    shell.events.register("post_run_cell", _after)
    sys.stdout = sys.stderr = _Discard()
    shell.ast_node_interactivity = "none"
    shell.display_pub.publish = shell.system = shell.ask_exit = _nothing  # system is !pip and %pip
    shell.InteractiveTB.structured_traceback = lambda *_, **__: []  # slow, and nobody reads it
    shell.user_ns["grader"] = SimpleNamespace(check=_nothing, check_all=_nothing, export=_nothing)
    os.environ["MPLBACKEND"] = "agg"
    magic = shell.run_line_magic

    def lenient(name: str, line: str, _stack_depth: int = 1) -> Any:
        with suppress(Exception):  # such as %matplotlib widget, above an answer
            return magic(name, line, _stack_depth + 1)

    shell.run_line_magic = lenient


def finish() -> None:
    """Retry the cells that stood above what they need, then give each test its own time."""
    from otter.execute import Checker

    shell, call = get_ipython(), test_case.call_func
    shell.events.unregister("pre_run_cell", _before)
    for source in _state.too_early * 2:
        _alarm(_state.seconds)
        with suppress(BaseException):
            exec(shell.transform_cell(source), shell.user_ns)
    _alarm(0)
    os.chdir(_state.folder)
    Checker.clear_results()

    def timed(case: Any, space: dict) -> None:
        _alarm(_state.seconds)
        try:
            call(case, space)
        except (TimeLimit, SystemExit, KeyboardInterrupt) as stop:
            raise RuntimeError(stop) from None
        finally:
            _alarm(0)

    test_case.call_func = timed
    ExceptionTestFile._generate_error_message = lambda _, error: f"{type(error).__name__}: {error}"
