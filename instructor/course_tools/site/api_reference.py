"""Collect the API reference: the signature and docstring of each public name."""

import inspect
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import course_utils
from course_tools.site import markup

ESTIMATOR_MEMBERS = ("fit", "predict", "weights_")  # the others are scikit-learn's


class Entry(NamedTuple):
    name: str
    signature: str
    html: str
    is_module: bool


def _signature(value: Any) -> str:
    """Return a signature without type annotations, or "" for what cannot be called."""
    if not callable(value):
        return ""
    parameters = inspect.signature(value).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def _entry(name: str, value: Any) -> Entry:
    # A docstring is not Markdown, except for its code spans: 2*d and w_1 must stay as they are.
    parts = re.split(r"(`.*?`)", inspect.getdoc(value) or "", flags=re.DOTALL)
    parts[::2] = [re.sub(r"([*_<$\[\\])", r"\\\1", part) for part in parts[::2]]
    html = markup.markdown("".join(parts))
    return Entry(name, _signature(value), html, inspect.ismodule(value))


def _members(value: Any) -> list[str]:
    if inspect.ismodule(value):
        return [name for name in value.__all__ if callable(getattr(value, name))]
    return [name for name in ESTIMATOR_MEMBERS if hasattr(value, name)]


def entries() -> Iterator[Entry]:
    """Yield the entries of the functions and classes, and then those of each public module."""
    public = {name: getattr(course_utils, name) for name in course_utils.__all__}
    for name, value in sorted(public.items(), key=lambda item: inspect.ismodule(item[1])):
        yield _entry(name, value)
        for member in _members(value):
            yield _entry(f"{name}.{member}", getattr(value, member))
