"""The judge's end of the channel, and its stand-ins for objects that stay with the student.

A test gets copies of the student's data, and compares them here. For any other object, such as a
function, a fitted model or a figure, it gets a `Remote`, which passes on calls and attributes.
"""

import os
import sys
from collections.abc import Callable
from functools import cache, partialmethod
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from course_tools.judge.job import CRASH, MEMORY
from course_tools.student_process import errors, random_state
from course_tools.student_process.channel import Channel
from course_tools.student_process.server import ARITHMETIC, SPECIAL_METHODS

# Methods by which data compares itself. On a student's object they could just say yes.
COMPARISONS = {"all", "any", "allclose", "isclose", "between", "compare", "equals", "isin"}
COMPARISONS |= {"eq", "ne", "lt", "le", "gt", "ge", "startswith", "endswith"}
COMPARISONS |= {"isdisjoint", "issubset", "issuperset"}
_DATA_PACKAGES = {"numpy", "pandas", *sys.stdlib_module_names}


class Remote:
    """An object in the student's process. It equals only another with the same attributes."""

    __slots__ = ("_student", "_id")
    _classes: errors.Classes

    def __init__(self, student: "Student", identity: int) -> None:
        object.__setattr__(self, "_student", student)
        object.__setattr__(self, "_id", identity)

    def __getattr__(self, name: str) -> Any:
        # NumPy would take an __array_interface__ for the address of memory in this process.
        if name in COMPARISONS or name.startswith("__") and name not in ("__name__", "__dict__"):
            raise AttributeError(f"a test cannot use .{name} of a {type(self).__name__} object")
        return self._student.ask("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._student.change("setattr", self, name, value)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return False
        attributes = getattr(self, "__dict__", None)
        return self._id == other._id or bool(attributes) and attributes == vars(other)

    def __hash__(self) -> int:
        return hash(type(self))

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Let `isinstance(model, Ridge)` work. No object can pass itself off as data, though."""
        return next(filter(None, map(errors.find_class, self._classes)), type(self))

    def _special(self, method: str, *arguments: Any, **keywords: Any) -> Any:
        if method == "call":
            return self._student.call(self, [*arguments], keywords)
        if method in ARITHMETIC and not isinstance(arguments[0], Remote):
            return NotImplemented  # or `abs(answer - 3.14) < 0.01` would be the student's to decide
        value = self._student.change("special", method, self, *arguments)
        return next(iter(value)) if method == "next" else value


def _is_data_class(full_name: str) -> bool:
    return full_name.partition(":")[0].partition(".")[0] in _DATA_PACKAGES


@cache
def _remote_class(classes: errors.Classes, methods: tuple[str, ...]) -> type[Remote]:
    """Make a Remote that is named like the student's class, and has the same special methods."""
    module, _, name = classes[0].partition(":")
    special = {
        f"__{m}__": partialmethod(Remote._special, m) for m in SPECIAL_METHODS if m in methods
    }
    claimed = tuple(name for name in classes if not _is_data_class(name))
    members = {"__slots__": (), "__module__": module, "_classes": claimed}
    return type(name, (Remote,), members | special)


def _copy_into(mine: Any, changed: Any) -> None:
    """Change a test's argument in place, as the student's function changed its copy."""
    if isinstance(mine, list):
        mine[:] = changed
    elif isinstance(mine, np.ndarray):
        mine[...] = changed
    elif isinstance(mine, dict | set):
        mine.clear()
        mine.update(changed)
    elif type(mine) is type(changed) and hasattr(type(mine), "_update_inplace"):
        mine._update_inplace(changed)  # what pandas itself does for inplace=True


class Student(Channel):
    """A student's process, as the judge sees it."""

    def __init__(self, reading: int, writing: int, on_stop: Callable[[str], None]) -> None:
        super().__init__(reading, writing)
        self.on_stop = on_stop
        self.private_files: list[str] = []  # sent when a test passes the name of one
        self.begin_test(copy_changes=True)

    def begin_test(self, *, copy_changes: bool) -> None:
        """Forget what the last test lent or read, and say whether arguments change in place."""
        self.callbacks: dict[int, Callable] = {}
        self.variables: dict[str, list] = {}  # as last read, until the student's code runs again
        self.copy_changes, self.returned_and_changed = copy_changes, False
        self.random_state = random_state.save()

    def broken(self, no_memory: bool = False) -> NoReturn:
        self.on_stop(MEMORY if no_memory else CRASH)
        os._exit(1)

    def handle(self, request: str, *arguments: Any) -> Any:
        """Call a function that the running test has lent. The judge serves nothing else."""
        identity, positional, keywords = arguments
        return self.callbacks[identity](*positional, **keywords)

    def refer(self, value: Any) -> list:
        if isinstance(value, Remote):
            return ["yours", value._id]
        if isinstance(value, type) and issubclass(value, BaseException):
            return ["exception class", *errors.class_names(value)]
        if not callable(value):
            kind = type(value).__name__
            raise TypeError(f"a test can pass data and functions to an answer, but not this {kind}")
        identity = next((i for i, f in self.callbacks.items() if f is value), len(self.callbacks))
        self.callbacks[identity] = value
        return ["mine", identity]

    def resolve(self, kind: str, *details: Any) -> Any:
        if kind == "yours":
            return self.callbacks[details[0]]
        if kind == "exception class":
            return errors.exception_class(details)
        identity, classes, methods = details
        return _remote_class(tuple(classes), tuple(methods))(self, int(identity))

    def variable(self, name: str) -> list:
        """Return a list of a variable's value, which is empty if it is not defined."""
        if name not in self.variables:
            self.variables[name] = list(self.ask("get", name))[:1]
        return self.variables[name]

    def change(self, request: str, *arguments: Any) -> Any:
        """Make a request that may change the student's variables."""
        self.variables.clear()
        return self.ask(request, *arguments)

    def call(self, function: Remote, arguments: list, keywords: dict[str, Any]) -> Any:
        """Call a student's function, with the effects that it would have had in this process."""
        given = [*arguments, *keywords.values()]
        for name in {value for value in given if isinstance(value, str)} & {*self.private_files}:
            self.ask("write_file", name, Path(name).read_bytes())
        # If the test has seeded the random numbers, the student's function starts from there. The
        # state never comes back, or a student could choose the test's next inputs.
        state = random_state.save()
        seeded = state if state != self.random_state else None
        value, printed, drew, changed = self.change("call", function, arguments, keywords, seeded)
        if drew is True:
            np.random.random()  # so that the same seed, set again, shows as a change
        self.random_state = random_state.save() if drew is True else state
        sys.stdout.write(printed)
        if changed is not None:
            self.returned_and_changed |= value is not None
            if self.copy_changes or value is None:
                for mine, theirs in zip(given, changed, strict=True):
                    _copy_into(mine, theirs)
        return value
