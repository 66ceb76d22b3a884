"""Read from a master what the feedback shows: its questions' titles and `# EXPLAIN:` lines."""

import re
from collections.abc import Iterator

import yaml
from nbformat import NotebookNode

from course_tools.release.masters import PLACEHOLDER

_HEADING = re.compile(r"^#{2,} +(?:\d+\. )?(.*?)\s*([(（][^(（]*[)）])?$", re.MULTILINE)


def _by_question(master: NotebookNode) -> Iterator[tuple[str, NotebookNode]]:
    """Yield each cell with the name of its question, which is "" outside any question."""
    name = ""
    for cell in master.cells:
        if cell.cell_type == "raw" and re.match(r"#\s*BEGIN QUESTION", cell.source, re.I):
            name = str(yaml.safe_load(cell.source)["name"])
        elif cell.cell_type == "raw" and re.match(r"#\s*END QUESTION", cell.source, re.I):
            name = ""
        yield name, cell


def titles(master: NotebookNode) -> dict[str, str]:
    """Return each question's title, such as "q1 · The transform".

    It is the heading in the question's first text, or else the last one since the question before.
    """
    found: dict[str, str] = {}
    heading = ""
    for name, cell in _by_question(master):
        if cell.cell_type != "markdown" or name in found:
            continue
        if match := _HEADING.search(cell.source):
            heading = re.sub(r"[$\\]", "", match[1])
        if name:
            found[name], heading = f"{name} · {heading}" if heading else name, ""
    return found


def _explanation(source: str, language: str) -> str:
    english = " ".join(re.findall(r"^# EXPLAIN: *(.*)", source, re.MULTILINE))
    chinese = "".join(re.findall(r"^# EXPLAIN zh: *(.*)", source, re.MULTILINE))
    if drawn := PLACEHOLDER.search(english + chinese):
        raise ValueError(f"an EXPLAIN line would show students the drawn {drawn[0]}")
    return chinese if language == "zh" and chinese else english


def explanations(master: NotebookNode, language: str) -> dict[str, dict[str, str]]:
    """Return the `# EXPLAIN:` texts, by question and then by test. Doctests have Otter's names."""
    found: dict[str, dict[str, str]] = {}
    number = 0
    for name, cell in _by_question(master):
        number += 1
        if cell.cell_type == "raw":
            number = 0
        elif name and cell.cell_type == "code" and (text := _explanation(cell.source, language)):
            function = re.search(r"^def (\w+)", cell.source, re.MULTILINE)
            found.setdefault(name, {})[function[1] if function else f"{name} - {number}"] = text
    return found
