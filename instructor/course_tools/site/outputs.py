"""A code cell's outputs: the committed notebook's if they can be trusted, and their HTML."""

import html
import re
from base64 import b64decode
from pathlib import Path
from typing import Any
from unicodedata import east_asian_width

import nbformat
from nbformat import NotebookNode

from course_tools.notebooks import build, catalogue
from course_tools.paths import ROOT
from course_tools.site import figures, markup


def _code(nb: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in nb.cells if cell.cell_type == "code"]


def _as_built(stored: NotebookNode, nb: NotebookNode) -> bool:
    """Whether `course build` ran this code. Jupyter, on saving, adds to a notebook's metadata."""
    runs = [(cell.execution_count, cell.source) for cell in _code(stored)]
    return stored.metadata == nb.metadata and runs == list(
        enumerate((cell.source for cell in _code(nb)), 1)
    )


def _stored(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text("utf-8"), as_version=4)
    except (OSError, ValueError):  # missing, or left with the marks of a merge
        return nbformat.v4.new_notebook()


def executed(source: Path, language: str) -> NotebookNode:
    """The lesson, with outputs. It is run only if the committed notebook is not as it was built."""
    nb = build.notebook(source, language)
    stored = _stored(ROOT / catalogue.lesson_path(source.stem, language))
    if not _as_built(stored, nb):
        return build.execute_or_say(nb, f"{source.name} did not run")
    for cell, twin in zip(_code(nb), _code(stored), strict=True):
        cell.outputs = twin.outputs
    return nb


def _printed(text: str) -> str:
    """Text in columns is told its width, so that it can shrink before it has to wrap."""
    lines = text.rstrip().splitlines()
    aligned = [line for line in lines if "  " in line.strip()]
    widths = (sum(1 + (east_asian_width(c) in "WF") for c in line) for line in aligned)
    style = f"--columns:{max(widths, default=1)}"
    return f'<pre class="printed" style="{style}">{html.escape(text.rstrip())}</pre>'


def as_html(output: dict[str, Any], images: Path) -> str:
    if output["output_type"] == "stream":
        return _printed(output["text"])
    data = output["data"]
    if "image/png" in data:
        counted = re.search(r"with (\d+) Axes", data.get("text/plain", ""))
        pieces = figures.pieces(
            b64decode(data["image/png"]), int(counted[1]) if counted else 1, images
        )
        return markup.template("figure.html", pieces=pieces)
    if "text/html" in data:
        return data["text/html"]
    return _printed(data["text/plain"])
