"""Add people's marks and the late rule to the automatic marks."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from course_tools.gradebook import marks_files
from course_tools.gradebook.class_state import LateRule, Ledger, digest, digest_of
from course_tools.gradebook.platforms.common import number
from course_tools.records import TOTAL, Entered, Mark, Release


def _match(text: str, names: Iterable[str]) -> str | None:
    """As typed or, if only one fits, in any letter case and as a spreadsheet rewrites numbers."""

    def loose(name: str) -> str:
        return re.sub(r"^0+(?=\d+$)", "", re.sub(r"(?<=\d)[.,]0+$", "", name.casefold()))

    if text in names:
        return text
    fitting = [name for name in names if loose(name) == loose(text)]
    return fitting[0] if len(fitting) == 1 else None


class _Entry:
    """One pass over the marks files."""

    def __init__(self, marks: list[Mark], release: Release, ledger: Ledger) -> None:
        self.marks, self.maxima, self.ledger = {m.id: m for m in marks}, release.maxima, ledger
        self.problems: list[str] = []

    def place(self, line: Entered) -> tuple[str, str] | None:
        key, question = _match(line.student_id, self.marks), _match(line.question, self.maxima)
        if key is None:
            self.problems.append(f"{line.where}: there is no student {line.student_id!r}.")
        elif question is None:
            known = ", ".join(self.maxima)
            self.problems.append(f"{line.where}: {line.question!r} is not one of {known}.")
        else:
            return key, question
        if key is not None:  # some mark of this student's is astray
            self.marks[key].unsettled.add(TOTAL)
        return None

    def _given_to(self, line: Entered, mark: Mark, question: str) -> str:
        """The version that a line is about. One that is new in this run was written before it."""
        if line.submission:
            return line.submission
        identity = digest_of([mark.id, question, line.score, line.comment])
        at_last_run = self.ledger.versions.get(mark.id, mark.version)
        return self.ledger.marked.setdefault(identity, at_last_run)

    def _still_apply(self, lines: list[Entered], mark: Mark, question: str) -> list[Entered]:
        """The lines about this submission, or about an earlier one with the same answer."""

        def answer(version: str) -> str:
            return self.ledger.answers.get(version, {}).get(question) or version

        seen = {line.where: self._given_to(line, mark, question) for line in lines}
        valid = [line for line in lines if answer(seen[line.where]) == answer(mark.version)]
        stale = [line for line in lines if line not in valid and line.score is not None]
        if stale and all(line.score is None for line in valid):
            self.problems.append(
                f"{stale[0].where}: {mark.id}'s submission was replaced, or came in, after "
                f"{question} was marked. Mark it again; to keep the mark, change its comment, or "
                f"put {mark.version} in its `submission` column."
            )
            mark.unsettled.add(question)
        elif valid and all(seen[line.where] != mark.version for line in valid):
            mark.notes.append(
                f"{valid[0].where}: the submission was replaced after {question} was marked, but "
                "that answer is the same, so the mark stands"
            )
        return valid

    def settle(self, mark: Mark, question: str, lines: list[Entered]) -> None:
        lines, most = self._still_apply(lines, mark, question), self.maxima[question]
        mark.comments[question] = list(dict.fromkeys(x.comment for x in lines if x.comment))
        scores = {line.where: line.score for line in lines if line.score is not None}
        problems = [
            f"{where}: {score:g} is out of range: {mark.id}'s {question} takes 0 to {most:g}."
            for where, score in scores.items()
            if not 0 <= score <= most
        ]
        if len(set(scores.values())) > 1:
            listed = " and ".join(f"{where} gives {score:g}" for where, score in scores.items())
            problems.append(f"The markers disagree on {mark.id}'s {question}: {listed}.")
        if problems:
            self.problems += problems
            mark.unsettled.add(question)
        elif scores:
            mark.entered[question] = next(iter(scores.values()))


def _remember_answers(marks: list[Mark], ledger: Ledger) -> None:
    for mark in marks:
        if mark.version:
            answers = {**mark.code, **mark.written}
            ledger.answers[mark.version] = {q: digest(t.encode())[:8] for q, t in answers.items()}


def enter(folder: Path, marks: list[Mark], release: Release, ledger: Ledger) -> list[str]:
    """Put what is in the marks files on the marks. Returns what is wrong in those files."""
    _remember_answers(marks, ledger)
    files = marks_files.read(folder)
    entry, by_place = _Entry(marks, release, ledger), defaultdict(list)
    for line in files.lines:
        if place := entry.place(line):
            by_place[place].append(line)
    for (key, question), about in by_place.items():
        entry.settle(entry.marks[key], question, about)
    for key, question in filter(None, map(entry.place, files.faulty)):
        entry.marks[key].unsettled.add(question)
        entry.marks[key].entered.pop(question, None)
    for mark in (mark for mark in marks if mark.entered and not mark.result):
        if TOTAL not in mark.entered:
            entry.problems.append(f"{mark.id} has marks but no submission: give it, or a total.")
    if not files.complete:
        for mark in marks:
            mark.unsettled.add(TOTAL)
    ledger.versions = {mark.id: mark.version for mark in marks}
    return files.problems + entry.problems


def _ids(texts: list[str]) -> list[str]:
    return [key.strip() for text in texts for key in text.split(",") if key.strip()]


def amend(
    rule: LateRule, penalty: str | None, exempt: list[str] | None, late: list[str] | None
) -> None:
    """Change the parts of the remembered rule that this run gives."""
    if penalty is not None:
        is_share = penalty.strip().endswith("%")
        amount = number(penalty.strip().removesuffix("%"))
        if amount is None or amount < 0 or (is_share and amount > 100):
            raise ValueError(f"--late-penalty takes points or a share, as 5 or 10%, not {penalty}")
        rule.points, rule.percent = (0, amount) if is_share else (amount, 0)
    if exempt is not None:
        rule.exempt = _ids(exempt)
    if late is not None:
        rule.also = _ids(late)


def add_up(mark: Mark, release: Release, rule: LateRule) -> None:
    """An entered total is the whole mark, so no penalty comes off it."""
    if mark.unsettled:
        return
    if TOTAL in mark.entered:
        mark.total = mark.entered[TOTAL]
    elif mark.score is not None and mark.entered.keys() >= release.written.keys():
        earned = mark.score + sum(mark.entered[name] for name in release.written)
        if mark.late and mark.id not in rule.exempt:
            mark.penalty = round(min(earned, rule.points + earned * rule.percent / 100), 2)
        mark.total = round(earned - mark.penalty, 6)
