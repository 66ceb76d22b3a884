"""Give a student's files an automatic mark, or the reason why a person must review them."""

from dataclasses import dataclass

from course_tools.gradebook import submission, written_answers
from course_tools.gradebook.class_state import ClassFolder, SubmittedFile, digest_of
from course_tools.gradebook.results import ResultCache
from course_tools.gradebook.students import Student, original_name
from course_tools.records import Mark, Result, Submission
from course_utils.settings import tr


@dataclass
class Notebook:
    """A submitted file that is a notebook of this homework."""

    file: SubmittedFile
    submission: Submission


@dataclass
class StudentWork:
    """Everything that one student handed in."""

    student: Student
    notebooks: list[Notebook]  # without duplicates, and with the latest last
    problems: list[str]  # why each other file cannot be graded

    @property
    def key(self) -> str:
        """The id under which results are cached, which is shared by a team."""
        return self.student.team or self.student.submitter.id


def read(student: Student, class_folder: ClassFolder) -> StudentWork:
    """Read a student's files from the output folder's copies."""
    work = StudentWork(student, [], [])
    for file in sorted(student.entries, key=lambda file: (file.order, file.name)):
        try:
            found = class_folder.read(file)
        except ValueError as error:
            work.problems.append(f"{file.name}: {error}")
            continue
        work.notebooks = [n for n in work.notebooks if n.submission.cells != found.cells]
        work.notebooks.append(Notebook(file, found))
    return work


def _is_ambiguous(
    latest: SubmittedFile, result: Result, other: SubmittedFile, other_result: Result
) -> bool:
    """Return whether it is unclear that the latest notebook replaces another one.

    A file sent again replaces the earlier one. A later file with another name and a lower score may
    be only a draft.
    """
    if latest.order == other.order:
        return True
    is_renamed = original_name(latest.name) != original_name(other.name)
    return is_renamed and other_result.score > result.score


def _choose_notebook(
    work: StudentWork, results: ResultCache, mark: Mark
) -> tuple[Notebook, Result]:
    """Grade each notebook, and return the one that counts and its result.

    If that is unclear, return the best one for markers to see, with a result that asks for review.
    """
    graded = [(n, results.get(work.key, n.submission.cells)) for n in work.notebooks]
    *others, (latest, result) = graded
    if any(_is_ambiguous(latest.file, result, n.file, r) for n, r in others):
        listed = ", ".join(n.file.name for n, _ in graded)
        mark.notes.append(f"they would score {', '.join(f'{r.score:g}' for _, r in graded)}")
        reason = tr(
            f"repeated, and it is not clear which counts: {listed}",
            f"提交了多份，无法判断以哪份为准：{listed}",
        )
        best, _ = max(graded, key=lambda pair: pair[1].score)
        return best, Result(reason=reason)
    if others:
        listed = ", ".join(f"{n.file.name} (worth {r.score:g})" for n, r in others)
        mark.notes.append(f"repeated: graded the latest, {latest.file.name}, and not {listed}")
    return latest, result


def _version(contents: object) -> str:
    """Return the id of one version of a student's work."""
    return "v" + digest_of(contents)[:8]  # a letter, or Excel would make it a number


def mark(work: StudentWork, results: ResultCache) -> Mark:
    """Grade a student's work, and return their mark before anything that people entered."""
    student, submitter, release = work.student, work.student.submitter, results.release
    mark = Mark(submitter.id, submitter.name, submitter.late, team=student.team)
    mark.reply = submitter.feedback_name
    mark.notes += student.notes
    if not work.notebooks:
        mark.result = Result(reason="; ".join(work.problems))
        mark.file = student.entries[-1].name
        mark.version = _version(sorted(student.contents))
        return mark
    latest, result = _choose_notebook(work, results, mark)
    mark.file, mark.submission = latest.file.name, latest.submission
    mark.version = _version(latest.submission.cells)
    mark.code = submission.code_answers(latest.submission, release, results.runner.answers)
    answers = written_answers.find(latest.submission, release)
    mark.written = answers.texts
    mark.result = result
    review_reason = student.review_reason
    if not result.full:
        review_reason = review_reason or submission.wrong_copy_warning(latest.submission, release)
    if review_reason and not result.reason:
        mark.result = Result(reason=review_reason)
        mark.notes.append(f"as it is, it would score {result.score:g}")
    mark.notes += [*answers.notes, *work.problems]
    return mark
