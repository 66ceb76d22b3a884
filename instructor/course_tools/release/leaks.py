"""Refuse a students' copy that gives away the key, a solution or a hidden test."""

import re

from nbformat import NotebookNode

from course_tools.release.assign import Assigned

MARKER = re.compile(
    r"^.*#\s*(BEGIN )?SOLUTION\b.*|^\s*#\s*(HIDDEN|DRAW)\b.*|^\s*hidden: true", re.M
)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_COMMON = ("import ", "from ", "for ")


def _lines(text: str) -> set[str]:
    """Return the lines of some code, without comments or indentation."""
    return {" ".join(line.partition("#")[0].split()) for line in text.splitlines()}


def refuse_leaks(made: Assigned, key: str | None) -> None:
    """Raise a ValueError that quotes the first leak found. Pass no `key` to skip its search."""
    sources = [cell.source for cell in made.student.cells]
    files = [data.decode(errors="replace") for data in made.student_files.values()]
    text = "\n".join(sources + files)
    if key and re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text):
        raise ValueError("the key appears in the students' copy: remove it, or choose another")
    if marker := MARKER.search(text):
        raise ValueError(
            f"a solution or hidden test would reach students: {marker[0].strip()!r} is outside "
            "a SOLUTION or TESTS block"
        )
    if hidden := [s for s in sources if "hidden=True" in s or "'hidden': True" in s]:
        raise ValueError(f"a hidden test would reach students: {hidden[0][:60]!r}")
    _refuse_solution_lines(made, files)


def _tagged(nb: NotebookNode, tag: str) -> list[str]:
    return [cell.source for cell in nb.cells if tag in cell.metadata.get("tags", [])]


def _refuse_solution_lines(made: Assigned, files: list[str]) -> None:
    """Refuse any telling line of a solution in the prose, and all of them in code.

    Given code, fenced code and support files may share some lines with it, as an example does.
    """
    stubs = _tagged(made.student, "otter_answer_cell")
    for stub in stubs:
        if re.search(r"^\s*\.\.\.$", stub, re.M) and stub.count("(") != stub.count(")"):
            raise ValueError("part of a solution would reach students: # SOLUTION hides one line")
    prose = [_FENCED.sub("", c.source) for c in made.student.cells if c.cell_type != "code"]
    everything = [cell.source for cell in made.student.cells] + files
    in_prose, anywhere = (" ".join(" ".join(texts).split()) for texts in (prose, everything))
    for solution in _tagged(made.solution, "otter_assign_solution_cell"):
        removed = sorted(_lines(solution) - _lines("\n".join(stubs)))
        telling = [line for line in removed if len(line) > 24 and not line.startswith(_COMMON)]
        is_whole = all(line in anywhere for line in telling)
        for line in telling:
            if is_whole or line in in_prose:
                raise ValueError(f"a solution would reach students: {line!r} is in their copy too")
