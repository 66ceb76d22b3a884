"""What the instructor reads first, as a page and in the terminal."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import mean

from course_tools.gradebook.class_state import Change, LateRule
from course_tools.gradebook.reports.feedback import attempted, explanations, file_name
from course_tools.gradebook.reports.pages import render
from course_tools.records import GRADED, MISSING, REVIEW, TOTAL, Mark, Release, who

COMMONEST = 8


@dataclass
class Section:
    title: str
    items: list[str]


@dataclass
class QuestionRow:
    name: str
    points: float
    mean: float
    full: int
    zero: int


def _with_reasons(marks: list[Mark]) -> list[str]:
    return [f"{who(mark)}: {'; '.join(mark.reasons)}" for mark in marks]


def _is_in_doubt(mark: Mark) -> bool:
    """Whether a question may be low, and no marker has scored it or commented on it."""
    if not mark.result or TOTAL in mark.entered:
        return False
    lost = {name for name, q in mark.result.questions.items() if q.score < q.points}
    noted = {note.partition(" ")[0] for note in mark.result.notes}
    return bool((lost & noted) - mark.entered.keys() - mark.comments.keys())


def _filled(*sections: Section) -> list[Section]:
    return [section for section in sections if section.items]


@dataclass
class Summary:
    release: Release
    marks: list[Mark]
    problems: list[str] = field(default_factory=list)  # in the marks files
    changes: list[Change] = field(default_factory=list)  # of every run so far
    run: int = 1
    late: LateRule = field(default_factory=LateRule)
    by_hand: list[str] = field(default_factory=list)  # ids whose feedback is not in the zip
    kept: list[str] = field(default_factory=list)  # marks in the gradebook that are not ours
    alike: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def having(self, status: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.status == status]

    def _open(self, status: str) -> list[Mark]:
        return [mark for mark in self.having(status) if mark.total is None and not mark.excused]

    def _awaiting(self) -> list[str]:
        lines = []
        for name in self.release.written:
            waiting = [mark for mark in self._open(GRADED) if name not in mark.entered]
            if waiting:
                lines.append(f"{name}, {len(waiting)} left: {', '.join(map(who, waiting))}")
        return lines

    def _may_be_low(self) -> list[Mark]:
        return [mark for mark in self.marks if _is_in_doubt(mark) and not mark.excused]

    @property
    def to_do(self) -> list[Section]:
        by_hand = [mark for mark in self.marks if mark.id in self.by_hand]
        pages = [f"feedback for {who(m)}, in feedback/{file_name(m.id)}" for m in by_hand]
        return _filled(
            Section("Mend the marks files", self.problems),
            Section(
                "Needs review: grade the right file by itself, or give a total",
                _with_reasons(self._open(REVIEW)),
            ),
            Section("No total yet: mark these in marking.html", self._awaiting()),
            Section(
                "Marks that may be low: override each, or comment on it",
                _with_reasons(self._may_be_low()),
            ),
            Section(
                "Enter the gradebook's mark as a total, or replace it with --overwrite", self.kept
            ),
            Section("Send by hand, since the bulk upload cannot take it", pages),
        )

    def moved(self, changes: list[Change]) -> list[str]:
        names = {mark.id: who(mark) for mark in self.marks}
        return [f"{names.get(c.student_id, c.student_id)}: {c.what}" for c in changes]

    @property
    def remarks(self) -> list[Section]:
        listed = {mark.id for mark in self._may_be_low()}
        others = [mark for mark in self.having(GRADED) if mark.reasons and mark.id not in listed]
        now = [change for change in self.changes if change.run == self.run]
        return _filled(
            Section("Marks that moved in this run", self.moved(now)),
            Section("Unusually alike: a prompt to look at similarity.html", self.alike),
            Section(
                "Missing, and left empty unless given a total", [*map(who, self._open(MISSING))]
            ),
            Section("Late", self._late()),
            Section("Notes", _with_reasons(others) + self.notes),
        )

    def _late(self) -> list[str]:
        rule = "no penalty is set"
        if self.late.points:
            rule = f"penalty {self.late.points:g}"
        if self.late.percent:
            rule = f"penalty {self.late.percent:g}%"
        late = [mark for mark in self.marks if mark.late and mark.result]
        return [f"{who(m)}: {'exempt' if m.id in self.late.exempt else rule}" for m in late]

    @property
    def mean_score(self) -> float | None:
        scores = [mark.score for mark in self.marks if mark.score is not None]
        return mean(scores) if scores else None

    @property
    def questions(self) -> list[QuestionRow]:
        rows = []
        for name in [*self.release.points, *self.release.written]:
            given = [{**mark.entered, **mark.scores}.get(name) for mark in self.marks]
            scores, most = [s for s in given if s is not None], self.release.maxima[name]
            if scores:
                rows.append(
                    QuestionRow(name, most, mean(scores), scores.count(most), scores.count(0))
                )
        return rows

    @property
    def mistakes(self) -> list[tuple[tuple[str, str], int]]:
        """The question and what went wrong, with how many students it went wrong for."""
        counts: Counter[tuple[str, str]] = Counter()
        for mark in (mark for mark in self.marks if mark.result):
            for name, result in mark.result.questions.items():  # type: ignore[union-attr]
                if not attempted(mark, name):
                    continue
                texts = explanations(mark, self.release, name)
                texts = texts or [f"Fails the hidden test {test}." for test in result.failed]
                counts.update((name, text) for text in texts)
        return counts.most_common(COMMONEST)

    def page(self) -> bytes:
        earlier = self.moved([change for change in self.changes if change.run < self.run])
        return render("summary.html", summary=self, release=self.release, earlier=earlier)

    def text(self, fresh: int) -> str:
        counts = [f"{len(self.having(status))} {status}" for status in (GRADED, REVIEW, MISSING)]
        lines = [f"{', '.join(counts)}; {fresh} run now."]
        for section in self.to_do + self.remarks:
            lines += [f"{section.title}:", *(f"  {item}" for item in section.items)]
        return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)
