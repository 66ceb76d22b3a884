"""The API reference: the signature and docstring of each public name."""

import inspect
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import course_utils
from course_tools.site import markup

MEMBERS = ("fit", "predict", "weights_")  # of an estimator; the others are scikit-learn's


class Entry(NamedTuple):
    name: str
    signature: str
    html: str
    is_module: bool


def _signature(thing: Any) -> str:
    if not callable(thing):
        return ""
    parameters = inspect.signature(thing).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def _entry(name: str, thing: Any) -> Entry:
    # A docstring is not Markdown, bar its code spans: 2*d and w_1 must stay as they are.
    parts = re.split(r"(`.*?`)", inspect.getdoc(thing) or "", flags=re.DOTALL)
    parts[::2] = [re.sub(r"([*_<$\[\\])", r"\\\1", part) for part in parts[::2]]
    html = markup.markdown("".join(parts))
    return Entry(name, _signature(thing), html, inspect.ismodule(thing))


def _members(thing: Any) -> list[str]:
    if inspect.ismodule(thing):
        return [name for name in thing.__all__ if callable(getattr(thing, name))]
    return [name for name in MEMBERS if hasattr(thing, name)]


def entries() -> Iterator[Entry]:
    things = {name: getattr(course_utils, name) for name in course_utils.__all__}
    for name, thing in sorted(things.items(), key=lambda item: inspect.ismodule(item[1])):
        yield _entry(name, thing)
        for member in _members(thing):
            yield _entry(f"{name}.{member}", getattr(thing, member))
