"""`course grade`: a whole class, from the platform's download to its gradebook and feedback."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from course_tools import migrations, safe_files
from course_tools.gradebook import automatic_marks, class_list, students, totals
from course_tools.gradebook.class_state import Store
from course_tools.gradebook.platform_gradebook import Gradebook
from course_tools.gradebook.reports.assemble import write_reports
from course_tools.gradebook.reports.summary import Summary
from course_tools.gradebook.results import Results
from course_tools.judge import autograder
from course_tools.judge.autograder import ReleaseFolder
from course_tools.judge.runner import CELL_SECONDS, Runner
from course_tools.records import Mark
from course_utils.settings import configure, current


@contextmanager
def _alone_in(out: Path) -> Iterator[None]:
    """The system frees the lock if its holder is killed."""
    lock = FileLock(out / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another run that is using {out}.", file=sys.stderr, flush=True)
        lock.acquire()
    try:
        safe_files.sweep(out)
        yield
    finally:
        lock.release()


@contextmanager
def _speaking(language: str) -> Iterator[None]:
    before = current.language
    configure(language=language)
    try:
        yield
    finally:
        configure(language=before)


def _autograder(folder: ReleaseFolder) -> autograder.Files:
    files, edited = autograder.unzipped(folder.zip.read_bytes()), folder.edited_tests()
    if edited and edited != autograder.tests(files):
        raise ValueError(f"the tests have been edited; run `course retest {folder.root}` first")
    return files


def _gradebook(store: Store, path: Path | None, column: str | None) -> Gradebook | None:
    """The export that is given, or else the last that was."""
    ledger = store.ledger
    ledger.column = column or ledger.column
    if path:
        book = Gradebook(path, ledger.homework, ledger.column)
        ledger.gradebook = store.keep(book.data, ".csv")
        return book
    if not ledger.gradebook:
        return None
    book = Gradebook(store.path(ledger.gradebook), ledger.homework, ledger.column)
    book.notes.append(
        "gradebook.csv is made from the export that you gave earlier. If marks have been entered "
        "on the platform since, give a new export with --gradebook."
    )
    return book


def _refuse_a_stranger(store: Store, book: Gradebook | None) -> None:
    """One misnamed file would otherwise add a student to the class for good."""
    *earlier, latest = store.ledger.deliveries
    if book and earlier and latest.chosen:
        [student, *_] = students.current([latest], store.ledger.homework, book.layout)
        if (key := student.sender.id) not in book.names:
            raise ValueError(
                f"{key} is no id of the gradebook. Name the file after the student's id in "
                f"grades.csv, as {next(iter(book.names))}.ipynb"
            )


def _mark_all(everyone: list[automatic_marks.Handed], results: Results, jobs: int) -> list[Mark]:
    to_run = [
        notebook.submission.cells
        for handed in everyone
        for notebook in handed.notebooks
        if not results.stored(handed.key, notebook.submission.cells)
    ]
    if to_run:
        code = (cell.source for cells in to_run for cell in cells if cell.cell_type == "code")
        results.runner.warm_up("\n".join(code))
        results.prove_environment()
    pool = ThreadPoolExecutor(jobs)
    try:
        marks = pool.map(lambda handed: automatic_marks.mark(handed, results), everyone)
        return list(tqdm(marks, "grading", len(everyone), unit="student", disable=None))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _class(store: Store, book: Gradebook | None, results: Results, jobs: int) -> list[Mark]:
    ledger, layout = store.ledger, book.layout if book else None
    found = students.current(ledger.deliveries, ledger.homework, layout)
    marks = _mark_all([automatic_marks.read(student, store) for student in found], results, jobs)
    given_again = {mark.id for mark in marks} | {s.team.rpartition("_")[2] for s in found}
    marks += [deepcopy(mark) for mark in ledger.inherited if mark.id not in given_again]
    marks.sort(key=class_list.by_id)
    return class_list.enrol(marks, book) if book else marks


def _finish(store: Store, marks: list[Mark]) -> Summary:
    """Add people's marks and the late rule, and see what has moved."""
    release, ledger = store.release, store.ledger
    problems = totals.enter(store.out / "marks", marks, release, ledger)
    for mark in marks:
        mark.late |= mark.id in ledger.late.also
        totals.add_up(mark, release, ledger.late)
    class_list.record_changes(marks, release, ledger)
    summary = Summary(release, marks, problems, ledger.changes, ledger.runs, ledger.late)
    if unknown := {*ledger.late.exempt, *ledger.late.also} - {mark.id for mark in marks}:
        summary.notes.append(f"The late rule names no student with {', '.join(sorted(unknown))}.")
    return summary


def grade(
    folder: Path,
    submissions: Path | None,
    out: Path,
    *,
    jobs: int | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    sandbox: bool = True,
    seconds: float | None = None,
    overwrite: bool = False,
    late_penalty: str | None = None,
    late_exempt: list[str] | None = None,
    late: list[str] | None = None,
) -> str:
    """Add `submissions` to the class in `out`, write its reports, and say what is left to do."""
    released = ReleaseFolder.open(folder)
    release, files = released.record, _autograder(released)
    if gradebook and gradebook.resolve() == (out / "gradebook.csv").resolve():
        raise ValueError(f"{gradebook} would be overwritten; move it, or give another --out")
    if not submissions and not (out / "class.json").exists():
        raise ValueError(f"give the submissions: {out} has no class in it yet")
    (out / "marks").mkdir(parents=True, exist_ok=True)
    private = list(filter(None, [folder, submissions, out, gradebook]))
    with _alone_in(out), _speaking(release.language):
        store = Store(out, release)
        ledger = store.ledger
        totals.amend(ledger.late, late_penalty, late_exempt, late)
        ledger.seconds = float(seconds or ledger.seconds or CELL_SECONDS)
        if store.is_new:
            ledger.inherited = migrations.marks(out, release)
        book = _gradebook(store, gradebook, column)
        ledger.overwrite = overwrite or (ledger.overwrite and not gradebook)
        with Runner(
            files,
            release.blank,
            sandbox=sandbox,
            seconds=ledger.seconds,
            language=release.language,
            private=private,
        ) as runner:
            if submissions:
                store.take_in(submissions)
                _refuse_a_stranger(store, book)
            results = Results(out / "results", released, runner)
            marks = _class(store, book, results, jobs or min(os.cpu_count() or 1, 8))
        summary = _finish(store, marks)
        write_reports(store, summary, results.solution, book)
    return f"{summary.text(len(results.fresh))}\nSee {out / 'summary.html'}."
