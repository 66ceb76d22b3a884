"""Read a student's notebook without running it: is it this homework, and what did they write?"""

import json
import re
from typing import Any

from course_utils.grading.intake import File

Notebook = dict[str, Any]
_DEFINED = re.compile(r"^(?:def |class )?([A-Za-z_]\w*) *[(=:]", re.MULTILINE)


def _parsed(data: bytes) -> Notebook:
    if data.startswith(b"%PDF"):
        raise ValueError("it is a PDF, not a notebook")
    try:
        nb = json.loads(data)
        cells = [
            {
                "cell_type": cell["cell_type"],
                "source": "".join(cell.get("source", "")).replace("\r\n", "\n"),
            }
            for cell in nb["cells"]
        ]
        course = dict((nb.get("metadata") or {}).get("course") or {})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        what = (
            "its JSON is cut off or damaged"
            if data.lstrip()[:1] == b"{"
            else "it is not a notebook"
        )
        raise ValueError(what) from None
    return {"cells": cells, "course": course}


def read(file: File, release: dict[str, Any]) -> Notebook:
    """The cells' types and sources, which is all that grading uses."""
    nb = _parsed(file.read())
    code = "\n".join(cell["source"] for cell in nb["cells"] if cell["cell_type"] == "code")
    wanted = set(_DEFINED.findall("\n".join(release["blank"]["stubs"])))
    named = nb["course"].get("homework")
    if named != release["name"] and wanted and not wanted & set(_DEFINED.findall(code)):
        other = f"it is {named}" if named else "it defines none of the answers"
        raise ValueError(f"the wrong homework: {other}, and this is {release['name']}")
    return nb


def written(nb: Notebook, release: dict[str, Any]) -> dict[str, str]:
    """Whatever follows a written question, up to the next cell that the release itself has."""
    known = {*release["prose"], *release["blank"]["given"], *release["blank"]["checks"]}
    answers: dict[str, list[str]] = {name: [] for name in release["written"]}
    current = None
    for cell in nb["cells"]:
        text = cell["source"].strip()
        for name, question in release["written"].items():
            statement = question["statement"].strip()
            if text.partition("\n")[0] == statement.partition("\n")[0]:
                current = name
                answers[name].append(text.removeprefix(statement).strip())
                break
        else:
            if text in known and not text.startswith("_"):  # the "_Type your answer_" cell
                current = None
            elif current and text not in known:
                answers[current].append(text)
    return {name: "\n\n".join(filter(None, parts))[:20_000] for name, parts in answers.items()}
