"""The files that grading writes. What students typed stays text in all of them."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from pathlib import Path
from statistics import mean
from typing import Any

from course_utils.settings import tr

GRADED, REVIEW, MISSING = "graded", "needs review", "missing"
_PAGE = """<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>
body {{font: 16px/1.5 system-ui; max-width: 56em; margin: 2em auto; padding: 0 1em}}
table {{border-collapse: collapse}} td, th {{border: 1px solid #ccc; padding: 4px 10px;
text-align: left; vertical-align: top; white-space: pre-wrap}}</style><h1>{title}</h1>{body}"""


@dataclass
class Mark:
    id: str
    name: str
    status: str
    late: bool = False
    notes: list[str] = field(default_factory=list)
    questions: dict[str, dict] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)
    fresh: bool = False  # graded in this run, not taken from an earlier one

    @property
    def score(self) -> float:
        return round(sum(question["score"] for question in self.questions.values()), 6)


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:g}"
    text = str(value)
    return "'" + text if re.match(r"[\t\r]|\s*[=+@-]", text) else text  # or Excel would run it


def _csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows([map(_cell, row) for row in rows])


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells)

    return "<table>" + line("th", head) + "".join(line("td", row) for row in rows) + "</table>"


def _list(title: str, items: Sequence[str]) -> str:
    bullets = "".join(f"<li>{escape(item)}</li>" for item in items)
    return f"<h2>{title}</h2><ul>{bullets}</ul>" if items else ""


def _page(path: Path, title: str, body: str) -> None:
    path.write_text(_PAGE.format(title=escape(title), body=body), "utf-8", errors="replace")


def _file_name(key: str) -> str:
    safe = re.sub(r"[^\w-]", "_", key)[:60]
    return f"{key if safe == key else f'{safe}-{sha256(ascii(key).encode()).hexdigest()[:8]}'}.html"


def _feedback(mark: Mark, release: dict[str, Any]) -> str:
    if mark.status != GRADED:
        title = tr("Your instructor will look at this submission", "这份作业需要老师人工查看")
        return _list(title, mark.notes)
    head = [
        tr("Question", "题目"),
        tr("Score", "得分"),
        tr("Hidden tests passed", "通过的隐藏测试"),
    ]
    rows = [
        (
            name,
            f"{q['score']:g} / {q['points']:g}",
            "{} / {}".format(*q["hidden"]),
            "\n".join(q["messages"]),
        )
        for name, q in mark.questions.items()
    ]
    return (
        f"<p><b>{mark.score:g} / {sum(release['points'].values()):g}</b></p>"
        + _table([*head, tr("Failed public checks", "未通过的公开检查")], rows)
        + _list(tr("Cells that raised an error", "运行出错的单元格"), mark.errors)
        + _list(tr("Marked separately by your instructor", "由老师另行批改"), list(mark.written))
        + _list(tr("Notes", "备注"), mark.notes)
    )


def _summary(marks: list[Mark], release: dict[str, Any], notes: list[str]) -> str:
    graded = [mark for mark in marks if mark.status == GRADED]
    rows = []
    for name, points in release["points"].items() if graded else ():
        scores = [mark.questions[name]["score"] for mark in graded]
        rows.append(
            (name, f"{points:g}", f"{mean(scores):.2f}", scores.count(points), scores.count(0))
        )

    def having(status: str) -> list[str]:
        listed = [m for m in marks if m.status == status and (m.notes or status == MISSING)]
        return [f"{m.id} ({m.name}) {'; '.join(m.notes)}" for m in listed]

    average = f", with a mean of {mean(mark.score for mark in graded):.1f}" if graded else ""
    return (
        f"<p>{len(graded)} of {len(marks)} graded{average}.</p>"
        + _table(["Question", "Points", "Mean", "Full marks", "Zero"], rows)
        + _list("Needs review", having(REVIEW))
        + _list("Missing", having(MISSING))
        + _list("Repeated submissions, and other notes", having(GRADED) + notes)
    )


def write(out: Path, marks: list[Mark], release: dict[str, Any], notes: list[str]) -> None:
    points, name = release["points"], release["name"]
    head = ["student_id", "name", "status", "score", "max_score", *points, "late", "reason"]
    rows: list[list[object]] = []
    for m in marks:
        scores = [m.questions[q]["score"] if m.questions else "" for q in points]
        total = [m.score if m.status == GRADED else "", sum(points.values())]
        rows.append(
            [m.id, m.name, m.status, *total, *scores, "yes" if m.late else "no", "; ".join(m.notes)]
        )
    _csv(out / "grades.csv", [head, *rows])
    if questions := release["written"]:
        answers = [
            (m.id, m.name, q, questions[q]["points"], m.written[q])
            for q in questions
            for m in marks
            if m.written
        ]
        _csv(
            out / "written.csv", [("student_id", "name", "question", "points", "answer"), *answers]
        )
    (out / "feedback").mkdir(exist_ok=True)
    for m in marks:
        if m.status != MISSING:
            _page(out / "feedback" / _file_name(m.id), f"{name}: {m.name}", _feedback(m, release))
    _page(out / "summary.html", f"{name}: class summary", _summary(marks, release, notes))
