"""Describe an exception as data, and raise a copy of it in the other process."""

import sys
from dataclasses import dataclass
from functools import cache
from types import ModuleType

from course_tools.student_process.forgiving import FOREIGN

MAX_TEXT = 2000
Classes = tuple[str, ...]  # an exception's class and its bases, each as "module:name"


def _text(value: object, length: int) -> str:
    return str(value)[:length].encode(errors="replace").decode()


@dataclass(frozen=True)
class Error:
    """What is known of an exception. If a student's process sent it, any of it may be untrue."""

    classes: Classes  # empty only for a step that the judge itself says was stopped
    text: str
    name: str  # of the module, variable or file that was missing
    foreign: bool  # the student may never have seen it, on their machine and in their order

    @classmethod
    def from_data(cls, classes: list, text: str, name: str, foreign: bool) -> "Error":
        names = tuple(_text(kind, 200) for kind in classes[:20]) or class_names(Exception)
        return cls(names, _text(text, MAX_TEXT), _text(name, 80), bool(foreign))

    def is_a(self, kind: type[BaseException]) -> bool:
        return class_names(kind)[0] in self.classes

    def __str__(self) -> str:
        """For example, "NameError: name 'x' is not defined"."""
        kind = self.classes[0].partition(":")[2] if self.classes else ""
        return ": ".join(filter(None, [kind, self.text]))


def class_names(kind: type[BaseException]) -> Classes:
    return tuple(f"{base.__module__}:{base.__name__}" for base in kind.__mro__)


def describe(error: BaseException) -> Error:
    if isinstance(original := vars(error).get("original"), Error):
        return original
    try:
        text = str(error)
    except Exception:  # the student's own class, with a faulty __str__
        text = ""
    if isinstance(error, AttributeError):
        foreign = isinstance(error.obj, ModuleType)  # another version of a library
    else:
        foreign = isinstance(error, (*FOREIGN, NameError, SyntaxError))
    name = getattr(error, "name", None) or getattr(error, "filename", None) or ""
    return Error.from_data(list(class_names(type(error))), text, name, foreign)


def find_class(full_name: str) -> type | None:
    """Return the class that "module:name" means, if this process has imported its module."""
    module, _, name = full_name.partition(":")
    found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
    return found if isinstance(found, type) else None


@cache
def exception_class(classes: Classes) -> type[Exception]:
    """Make a class with the first of these names, and the first base that is known here.

    It is always an ordinary exception. SystemExit would end the judge, and StopIteration would end
    a test's loop early, as if every case had passed.
    """
    if not classes:
        return Exception
    module, _, name = classes[0].partition(":")
    base = find_class(classes[0])
    if not (base and issubclass(base, Exception)):
        base = exception_class(classes[1:])
    elif issubclass(base, StopIteration | MemoryError | BaseExceptionGroup):
        base = Exception
    return type(name, (base,), {"__module__": module, "__str__": lambda self: self.args[0]})


def copy_of(error: Error) -> Exception:
    """Return an exception that `except` and doctests treat as they would the original."""
    kind = exception_class(error.classes)
    copy = kind.__new__(kind)
    copy.args = (error.text,)
    vars(copy)["original"] = error
    return copy
