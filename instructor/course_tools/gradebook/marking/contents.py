"""What the marking page's script is told about the homework, the class and the marks so far."""

from pathlib import Path
from typing import Any

from course_tools.gradebook import written_answers
from course_tools.gradebook.class_state import digest_of
from course_tools.gradebook.marking.typeset import typeset
from course_tools.gradebook.reports import feedback
from course_tools.gradebook.similarity import answers
from course_tools.records import TOTAL, Mark, Release, Submission
from course_utils.settings import tr
from course_utils.tables.rows import as_text

Json = dict[str, Any]


def _short(text: str) -> str:
    return digest_of(text)[:8]


def questions(marks: list[Mark], release: Release, solution: Submission | None) -> list[Json]:
    guides = written_answers.answers(solution, release).texts if solution else {}
    code = answers.code(solution, answers.names(marks, release), release) if solution else {}
    found: list[Json] = [
        {
            "name": name,
            "kind": "written",
            "statement": typeset(question.statement),
            "guide": typeset(guides.get(name, "")),
        }
        for name, question in release.written.items()
    ]
    found.append({"name": TOTAL, "kind": TOTAL, "title": tr("Totals", "总分")})
    found += [
        {"name": q, "kind": "automatic", "title": release.titles.get(q), "solution": code.get(q)}
        for q in release.points
    ]
    return [question | {"most": release.maxima[question["name"]]} for question in found]


def teams(marks: list[Mark]) -> list[list[Mark]]:
    """Those who handed in the same work together. Most are teams of one."""
    found: dict[tuple[str, ...], list[Mark]] = {}
    for mark in marks:
        found.setdefault((mark.team, mark.version) if mark.team else (mark.id,), []).append(mark)
    return list(found.values())


def _member(mark: Mark) -> Json:
    return {
        "id": mark.id,
        "name": mark.name,
        "entered": mark.entered,
        "comments": mark.comments,
        "unsettled": sorted(mark.unsettled),
    }


def _tests(mark: Mark, release: Release) -> Json:
    if not mark.result or mark.result.reason:
        return {}
    return {
        name: {
            "score": result.score,
            "hidden": result.hidden,
            "why": [
                *(feedback.explanations(mark, release, name) or result.failed),
                *result.messages,
            ],
        }
        for name, result in mark.result.questions.items()
    }


def paper(team: list[Mark], release: Release, figures: list[int]) -> Json:
    """One piece of work. Its alias stays the same when others join the class."""
    mark = team[0]
    saved = mark.submission.figures if mark.submission else []
    return {
        "members": [_member(member) for member in team],
        "alias": _short(f"{release.name} {release.draw} {mark.team or mark.id}"),
        "version": mark.version,
        "missing": mark.result is None,
        "review": mark.result is not None and not mark.scores,
        "late": mark.late,
        "excused": all(member.excused for member in team),
        "file": mark.file,
        "reasons": list(dict.fromkeys(reason for member in team for reason in member.reasons)),
        "written": {q: {"text": text, "html": typeset(text)} for q, text in mark.written.items()},
        "code": mark.code,
        "digests": {q: _short(text) for q, text in (mark.code | mark.written).items()},
        "tests": _tests(mark, release),
        "figures": figures,
        "leftOut": len(saved) - len(figures),
    }


def marks_files(folder: Path) -> dict[str, str]:
    """Each file's text, so that a marker's next save can carry on from it in any browser."""
    texts = {}
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() == ".csv" and not path.name.startswith((".", "~$")):
            try:
                texts[path.stem] = as_text(path.read_bytes())
            except (ValueError, OSError):
                texts[path.stem] = "?"  # no marks file, so the page will not take its name
    return texts
