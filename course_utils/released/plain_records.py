"""Grading's steps as they were first offered, with dicts where there are now records."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from course_utils.grading import autograder, intake, records, safe_files, students, submission
from course_utils.grading import written as written_answers
from course_utils.grading.platforms import canvas, moodle
from course_utils.grading.records import GRADED, MISSING, REVIEW, Blank, Cell, Release, Result
from course_utils.grading.reports import feedback, sheets
from course_utils.grading.reports.summary import Summary
from course_utils.grading.roll import by_id
from course_utils.grading.running import runner
from course_utils.grading.versioned_json import typed

__all__ = ["GRADED", "MISSING", "REVIEW"]
Notebook = dict[str, Any]
CANVAS, MOODLE = canvas.READINGS[0], moodle.FOLDER


def _release(release: dict[str, Any]) -> Release:
    """Each step used to read only some of the keys."""
    blank = {"given": [], "stubs": [], "checks": [], **release.get("blank", {})}
    unused = {"name": "", "language": "en", "draw": "", "points": {}, "written": {}, "prose": []}
    written = {q: {"statement": "", **about} for q, about in release.get("written", {}).items()}
    return typed(Release, {**unused, **release, "blank": blank, "written": written})


def _cells(nb: Any) -> list[Cell]:
    return [Cell(cell["cell_type"], "".join(cell["source"])) for cell in nb["cells"]]


@dataclass
class Student:
    id: str
    name: str
    files: list[intake.File] = field(default_factory=list)


@contextmanager
def opened(source: Path, out: Path) -> Iterator[list[Student]]:
    with intake.files(source, leaving_out=out) as files:
        if not files:
            raise ValueError("there are no submissions there")
        found: dict[str, Student] = {}
        senders = students.senders([file.path for file in files], "", ())
        for file, sender in zip(files, senders, strict=True):
            file.order, file.late = sender.order or file.order, sender.late
            found.setdefault(sender.id, Student(sender.id, sender.name)).files.append(file)
        yield [found[key] for key in sorted(found, key=lambda key: by_id(records.Mark(key, "")))]


def read(file: intake.File, release: dict[str, Any]) -> Notebook:
    submission.check_homework(found := submission.parsed(file.read()), _release(release))
    course: dict[str, Any] = {}
    if found.homework:
        course = {"version": 1, "homework": found.homework}
    if found.draw:
        course["draw"] = found.draw
    return {"cells": [asdict(cell) for cell in found.cells], "course": course}


def written(nb: Notebook, release: dict[str, Any]) -> dict[str, str]:
    return written_answers.answers(records.Submission(_cells(nb)), _release(release)).texts


class Runner:
    def __init__(
        self,
        job: Path,
        autograder: bytes,
        blank: dict,
        *,
        sandbox: bool,
        seconds: float = runner.CELL_SECONDS,
        language: str = "en",
        private: Sequence[Path] = (),
    ) -> None:
        self.job, self.sandbox, self.private = job, sandbox, private
        self.settings: dict[str, Any] = {"blank": blank, "seconds": seconds, "language": language}
        self._zip, self._running = autograder, set[runner.Runner]()

    def grade(self, nb: Any) -> dict[str, Any]:
        files, settings = autograder.unzipped(self._zip), dict(self.settings)
        blank = Blank(**settings.pop("blank"))
        with runner.Runner(
            files, blank, sandbox=self.sandbox, private=self.private, **settings
        ) as one:
            self._running.add(one)
            result = one.grade(_cells(nb))
        self._running.discard(one)
        if result.reason:
            return {"reason": result.reason, "retry": result.retry}
        questions = {
            name: {**asdict(question), "hidden": list(question.hidden)}
            for name, question in result.questions.items()
        }
        return {"questions": questions, "errors": result.errors}

    def stop(self) -> None:
        for one in list(self._running):
            one.stop()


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
    fresh: bool = False

    @property
    def score(self) -> float:
        return round(sum(question["score"] for question in self.questions.values()), 6)


def _record(mark: Mark) -> records.Mark:
    record = records.Mark(mark.id, mark.name, mark.late, notes=mark.notes, written=mark.written)
    if mark.status == GRADED:
        record.result = typed(Result, {"questions": mark.questions, "errors": mark.errors})
    elif mark.status == REVIEW:
        record.result, record.notes = Result(reason="; ".join(mark.notes)), []
    return record


def write(out: Path, marks: list[Mark], release: dict[str, Any], notes: list[str]) -> None:
    record, rows = _release(release), [_record(mark) for mark in marks]
    safe_files.write(out / "grades.csv", sheets.grades(rows, record))
    if record.written:
        safe_files.write(out / "written.csv", sheets.written(rows, record))
    for key, page in feedback.pages(rows, record).items():
        safe_files.write(out / "feedback" / feedback.file_name(key), page)
    safe_files.write(out / "summary.html", Summary(record, rows, notes=notes).page())
