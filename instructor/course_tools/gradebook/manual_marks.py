"""Decide which of the marks that people entered count.

A line of a marks file gives a score or a comment to one answer of one student. It applies while
that answer is the one that the marker saw. The answer has a score when all the lines that apply
are valid and agree. Otherwise the problem is listed, and the student has no total until it is
mended. The marking page is given these decisions as data, by `marking_page.page_data`.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from course_tools.gradebook import marks_files
from course_tools.gradebook.class_state import ClassState, digest, digest_of
from course_tools.gradebook.marks_files import MarkLine, MarksFile
from course_tools.records import TOTAL, Mark, Release

Status = Literal["done", "invalid", "disagree", "outdated"]


@dataclass
class ManualMarks:
    """What the marks files hold, and what was decided about it."""

    files: list[MarksFile] = field(default_factory=list)
    status: dict[tuple[str, str], Status] = field(default_factory=dict)  # by id and question
    problems: list[str] = field(default_factory=list)  # for the instructor to mend
    answer_digests: dict[str, dict[str, str]] = field(default_factory=dict)  # by version

    def answer_id(self, version: str, question: str) -> str:
        """Identify the answer in one version of a submission. A mark stays while this is the same.

        A total is about the whole submission, so its id is the version itself.
        """
        return self.answer_digests.get(version, {}).get(question) or version


def required(mark: Mark, release: Release) -> list[str]:
    """List what a person must score before this student has a total, unless one is entered."""
    if mark.excused or not mark.result:
        return []
    return list(release.written) if mark.scores else [TOTAL]


def _match(text: str, names: Collection[str]) -> str:
    """Return the name that `text` means, or `text` itself if no single name fits.

    Letter case is ignored, and so is what a spreadsheet does to a number: "7.0" can mean "007".
    """

    def normalise(name: str) -> str:
        return re.sub(r"^0+(?=\d+$)", "", re.sub(r"(?<=\d)[.,]0+$", "", name.casefold()))

    if text in names:
        return text
    fitting = [name for name in names if normalise(name) == normalise(text)]
    return fitting[0] if len(fitting) == 1 else text


def _lines_by_answer(
    manual: ManualMarks, students: dict[str, Mark], release: Release
) -> dict[tuple[str, str], list[MarkLine]]:
    """Group the lines by student id and question, and report those that cannot be used."""
    grouped, maxima = defaultdict(list), release.maxima
    for line in (line for file in manual.files for line in file.lines):
        key = line.student_id = _match(line.student_id, students)
        question = line.question = _match(line.question, maxima)
        if line.error:
            manual.problems.append(f"{line.location}: {line.error}.")
        if key not in students:
            manual.problems.append(f"{line.location}: there is no student {key!r}.")
        elif question not in maxima:
            known = ", ".join(maxima)
            manual.problems.append(f"{line.location}: {question!r} is not one of {known}.")
            students[key].unsettled.add(TOTAL)
        else:
            grouped[key, question].append(line)
    return grouped


def _version_marked(line: MarkLine, mark: Mark, state: ClassState) -> str:
    """Return the version of the submission that a line was written about.

    A line that does not say is about the version at the run before the line first appeared.
    """
    if line.submission:
        return line.submission
    line_id = digest_of([mark.id, line.question, line.score, line.comment])
    return state.marked.setdefault(line_id, state.versions.get(mark.id, mark.version))


def _check_versions(
    manual: ManualMarks, mark: Mark, question: str, lines: list[MarkLine], state: ClassState
) -> Status | None:
    """Flag the lines whose answer has changed since, and say if it must be marked again."""
    versions = {line.location: _version_marked(line, mark, state) for line in lines}
    answer = manual.answer_id(mark.version, question)
    for line in lines:
        line.outdated = manual.answer_id(versions[line.location], question) != answer
    current = [line for line in lines if not line.outdated]
    lost_scores = [line for line in lines if line.outdated and line.score is not None]
    if lost_scores and all(line.score is None for line in current):
        manual.problems.append(
            f"{lost_scores[0].location}: {mark.id}'s submission was replaced, or came in, after "
            f"{question} was marked. Mark it again; to keep the mark, change its comment, or "
            f"put {mark.version} in its `submission` column."
        )
        return "outdated"
    if current and all(versions[line.location] != mark.version for line in current):
        mark.notes.append(
            f"{current[0].location}: the submission was replaced after {question} was marked, but "
            "that answer is the same, so the mark stands"
        )
    return None


def _decide(
    manual: ManualMarks, mark: Mark, lines: list[MarkLine], release: Release, state: ClassState
) -> Status | None:
    """Put one answer's score and comments on `mark`, and return its status.

    The status is None where there are only comments.
    """
    question = lines[0].question
    maximum, readable = release.maxima[question], [line for line in lines if not line.error]
    status = _check_versions(manual, mark, question, readable, state)
    current = [line for line in readable if not line.outdated]
    mark.comments[question] = list(dict.fromkeys(line.comment for line in current if line.comment))
    scores = {line.location: line.score for line in current if line.score is not None}
    if len(set(scores.values())) > 1:
        status = "disagree"
        listed = " and ".join(f"{location} gives {score:g}" for location, score in scores.items())
        manual.problems.append(f"The markers disagree on {mark.id}'s {question}: {listed}.")
    for location, score in scores.items():
        if not 0 <= score <= maximum:
            status = "invalid"
            manual.problems.append(
                f"{location}: {score:g} is out of range: {mark.id}'s {question} takes 0 to "
                f"{maximum:g}."
            )
    if len(readable) < len(lines):
        status = "invalid"

    if status:
        mark.unsettled.add(question)
        return status
    if scores:
        mark.entered[question] = next(iter(scores.values()))
        return "done"
    return None if current else "outdated"  # an outdated comment does not hold back the total


def apply(folder: Path, marks: list[Mark], release: Release, state: ClassState) -> ManualMarks:
    """Read the marks files in `folder`, and put the scores and comments that count on `marks`."""
    for mark in (mark for mark in marks if mark.version):
        answers = mark.code | mark.written
        state.answers[mark.version] = {q: digest(text.encode())[:8] for q, text in answers.items()}
    manual = ManualMarks(marks_files.read(folder), answer_digests=state.answers)
    for file in (file for file in manual.files if file.error):
        manual.problems.append(f"{file.name} was not read, so nobody has a total: {file.error}.")
        for mark in marks:  # it may hold anybody's mark
            mark.unsettled.add(TOTAL)
    students = {mark.id: mark for mark in marks}
    for (key, question), lines in _lines_by_answer(manual, students, release).items():
        if status := _decide(manual, students[key], lines, release, state):
            manual.status[key, question] = status
    for mark in marks:
        if mark.entered and not mark.result and TOTAL not in mark.entered:
            manual.problems.append(f"{mark.id} has marks but no submission: give it, or a total.")
    state.versions = {mark.id: mark.version for mark in marks}
    return manual
