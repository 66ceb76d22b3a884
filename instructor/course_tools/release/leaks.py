"""Refuse a students' copy that gives away the key, a solution or a hidden test."""

import re

from course_tools.release.assign import Assigned

MARKER = re.compile(
    r"^.*#\s*(BEGIN )?SOLUTION\b.*|^\s*#\s*(HIDDEN|DRAW)\b.*|^\s*hidden: true", re.M
)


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
    answers = [
        c for c in made.solution.cells if "otter_assign_solution_cell" in c.metadata.get("tags", [])
    ]
    stubs = [
        c.source for c in made.student.cells if "otter_answer_cell" in c.metadata.get("tags", [])
    ]
    removed = _lines("\n".join(cell.source for cell in answers)) - _lines("\n".join(stubs))
    shown = " ".join(text.split())
    for stub in stubs:
        if re.search(r"^\s*\.\.\.$", stub, re.M) and stub.count("(") != stub.count(")"):
            raise ValueError("part of a solution would reach students: # SOLUTION hides one line")
    for line in sorted(removed):
        if len(line) > 24 and not line.startswith(("import ", "from ", "for ")) and line in shown:
            raise ValueError(f"a solution would reach students: {line!r} is in their copy too")
