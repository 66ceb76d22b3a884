"""Make every report from the finished marks."""

from course_tools.gradebook import class_list, marking, similarity
from course_tools.gradebook.class_state import Store
from course_tools.gradebook.platform_gradebook import Gradebook
from course_tools.gradebook.reports import feedback, sheets, writing
from course_tools.gradebook.reports.summary import Summary
from course_tools.records import Submission


def write_reports(
    store: Store,
    summary: Summary,
    solution: Submission | None,
    book: Gradebook | None,
) -> None:
    """The summary comes last, and gains what making the others showed."""
    release, marks = summary.release, summary.marks
    pages = feedback.pages(marks, release)
    reports = {f"feedback/{feedback.file_name(key)}": page for key, page in pages.items()}
    reports["feedback.zip"], summary.by_hand = feedback.bundle(marks, release, pages)
    reports["grades.csv"] = sheets.grades(marks, release)
    if release.written:
        reports["written.csv"] = sheets.written(marks, release)
    reports["marking.html"] = marking.page(marks, release, solution, store.out / "marks")
    pairs = similarity.find(marks, release, solution)
    reports["similarity.html"] = similarity.page(pairs, release)
    summary.alike = [str(pair) for pair in pairs]
    if book:
        reports["gradebook.csv"] = class_list.filled(book, marks, release, store.ledger.overwrite)
        summary.kept = book.kept
        summary.notes += [note for note in book.notes if note not in book.kept]
    summary.notes += writing.keep_edited(store, [*reports, "summary.html"])
    writing.write(store, reports | {"summary.html": summary.page()})
