"""What a homework notebook imports: its public checks, and the helpers that tests use.

Released notebooks and autograders name these, so they must keep working.
"""

import inspect
import re
import sys
from collections.abc import Callable
from traceback import walk_stack
from types import FrameType
from typing import Any

import numpy as np

from course_utils.old_paths import homes
from course_utils.settings import tr

_HELPERS = {"n_terms", "zero_one_error", "__getattr__", "find_spec", "<module>"}


class _Borrowed(AssertionError):
    """Its message is the same for every test, so feedback shows it even for a hidden one."""


def close(answer: Any, expected: Any, tolerance: float = 1e-6) -> bool:
    """Whether an answer has the expected shape and values. No answer at all is simply false."""
    try:
        given = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        return False
    return given.shape == np.shape(expected) and np.allclose(given, expected, 1e-9, tolerance)


def _is_in(frame: FrameType, modules: tuple[str, ...]) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(modules)


def _helps(frame: FrameType) -> bool:
    """Whether this call is, or serves, an import or a helper that any answer may use."""
    callers = (caller for caller, _ in walk_stack(frame) if _is_in(caller, ("course_utils",)))
    return any(caller.f_code.co_name in _HELPERS for caller in callers)


def own(function: Callable, *modules: str) -> Callable:
    """`function`, failing if it calls into these modules: by default, the course's and sklearn."""
    banned = tuple(home for name in modules for home in homes(name)) or ("course_utils", "sklearn")

    def watched(*arguments: Any) -> Any:
        assert callable(function), tr("The function is not defined.", "函数还没有定义。")
        used = []

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and _is_in(frame, banned) and not _helps(frame):
                used.append(frame.f_code.co_name)

        before = sys.getprofile()
        sys.setprofile(watch)
        try:
            result = function(*arguments)
        finally:
            sys.setprofile(before)
        if used:
            raise _Borrowed(
                tr(
                    "Write this yourself, without the library's version.",
                    "请自己实现，不要调用库里现成的版本。",
                )
            )
        return result

    return watched


class PublicChecks:
    """Otter's public tests, held in the notebook's own code.

    Otter would read them from the notebook's file, which Colab does not put on disk.
    """

    def __init__(self, tests: dict[str, str]) -> None:
        self._tests = tests

    def check(self, question: str) -> None:
        from otter.test_files import ExceptionTestFile, OKTestFile

        if question not in self._tests:
            raise ValueError(f"there is no question {question!r}; try {', '.join(self._tests)}")
        space: dict[str, Any] = {}
        exec(source := self._tests[question], space)
        doctests = space["OK_FORMAT"]
        test = (
            OKTestFile.from_spec(space["test"])
            if doctests
            else ExceptionTestFile.from_string(source)
        )
        test.run(inspect.stack(0)[1].frame.f_globals)
        if failed := [result.message for result in test.test_case_results if not result.passed]:
            print(tr(f"✗ {question}: not yet.", f"✗ {question}：尚未通过。"))
            print(
                failed[0]
                if doctests
                else re.sub(r"^(AssertionError|_Borrowed): ", "", failed[0].splitlines()[-1])
            )
        else:
            print(tr(f"✓ {question}: the public checks pass.", f"✓ {question}：公开检查已通过。"))
        print(tr("Hidden tests remain, and decide the mark.", "另有隐藏测试，成绩以它们为准。"))
