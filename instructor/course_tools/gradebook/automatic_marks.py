"""From a student's files to their automatic mark, or to the reason why a person must look."""

from dataclasses import dataclass

from course_tools.gradebook import submission, written_answers
from course_tools.gradebook.class_state import Entry, Store, digest_of
from course_tools.gradebook.results import Results
from course_tools.gradebook.students import Student, stem
from course_tools.records import Mark, Result, Submission
from course_utils.settings import tr


@dataclass
class Candidate:
    entry: Entry
    submission: Submission


@dataclass
class Handed:
    """A student's files, read."""

    student: Student
    notebooks: list[Candidate]  # those that differ, with the latest last
    problems: list[str]

    @property
    def key(self) -> str:
        return self.student.team or self.student.sender.id


def read(student: Student, store: Store) -> Handed:
    handed = Handed(student, [], [])
    for entry in sorted(student.entries, key=lambda entry: (entry.order, entry.name)):
        try:
            found = store.read(entry)
        except ValueError as why:
            handed.problems.append(f"{entry.name}: {why}")
            continue
        handed.notebooks = [c for c in handed.notebooks if c.submission.cells != found.cells]
        handed.notebooks.append(Candidate(entry, found))
    return handed


def _is_unclear(latest: Entry, result: Result, other: Entry, other_result: Result) -> bool:
    """A file sent again replaces the earlier one. One with another name may be only a draft."""
    if latest.order == other.order:
        return True
    return stem(latest.name) != stem(other.name) and other_result.score > result.score


def _choose(handed: Handed, results: Results, mark: Mark) -> tuple[Candidate, Result]:
    """The notebook that markers see, and the result."""
    graded = [(c, results.get(handed.key, c.submission.cells)) for c in handed.notebooks]
    *others, (latest, result) = graded
    if any(_is_unclear(latest.entry, result, c.entry, r) for c, r in others):
        listed = ", ".join(c.entry.name for c, _ in graded)
        mark.notes.append(f"they would score {', '.join(f'{r.score:g}' for _, r in graded)}")
        reason = tr(
            f"repeated, and it is not clear which counts: {listed}",
            f"提交了多份，无法判断以哪份为准：{listed}",
        )
        best, _ = max(graded, key=lambda pair: pair[1].score)
        return best, Result(reason=reason)
    if others:
        listed = ", ".join(f"{c.entry.name} (worth {r.score:g})" for c, r in others)
        mark.notes.append(f"repeated: graded the latest, {latest.entry.name}, and not {listed}")
    return latest, result


def _version(contents: object) -> str:
    return "v" + digest_of(contents)[:8]  # a letter, or Excel would make it a number


def mark(handed: Handed, results: Results) -> Mark:
    student, sender, release = handed.student, handed.student.sender, results.release
    mark = Mark(sender.id, sender.name, sender.late, team=student.team, reply=sender.reply)
    mark.notes += student.notes
    if not handed.notebooks:
        mark.result = Result(reason="; ".join(handed.problems))
        mark.file = student.entries[-1].name
        mark.version = _version(sorted(student.contents))
        return mark
    latest, result = _choose(handed, results, mark)
    mark.file, mark.submission = latest.entry.name, latest.submission
    mark.version = _version(latest.submission.cells)
    mark.code = submission.code_answers(latest.submission, release, results.runner.answers)
    answers = written_answers.answers(latest.submission, release)
    mark.written = answers.texts
    mark.result = result
    hold = student.hold
    if not result.full:
        hold = hold or submission.other_numbers(latest.submission, release)
    if hold and not result.reason:
        mark.result = Result(reason=hold)
        mark.notes.append(f"as it is, it would score {result.score:g}")
    mark.notes += [*answers.notes, *handed.problems]
    return mark
