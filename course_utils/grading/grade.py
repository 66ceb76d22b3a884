"""`course grade`: a whole class, from the platform's download to its gradebook."""

import json
import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from course_utils.grading import intake, report, submission, versioned_json
from course_utils.grading import sandbox as bubblewrap
from course_utils.grading.gradebook import Gradebook
from course_utils.grading.report import GRADED, MISSING, REVIEW, Mark
from course_utils.grading.runner import CELL_SECONDS, Runner
from course_utils.settings import configure


def _checked(result: dict[str, Any], points: dict[str, float]) -> dict[str, Any]:
    """A result comes from beside the student's code, so nothing in it is taken on trust."""
    if "reason" in result:
        return {"reason": str(result["reason"])[:300], "retry": bool(result.get("retry"))}
    questions = {}
    for name, most in points.items():
        given = result["questions"][name]
        passed, hidden = map(int, given["hidden"])
        if not 0 <= (score := float(given["score"])) <= most:
            raise ValueError(f"{name} has an impossible score")
        messages = [str(message) for message in given["messages"]]
        questions[name] = {
            "score": score,
            "points": most,
            "hidden": [passed, hidden],
            "messages": messages,
        }
    return {"questions": questions, "errors": [str(error) for error in result["errors"]]}


class _Marker:
    def __init__(
        self, release: dict[str, Any], runner: Runner, results: Path, tests: bytes
    ) -> None:
        self.release, self.runner, self.results = release, runner, results
        self.basis = [sha256(tests).hexdigest(), runner.settings]

    def _result(self, nb: submission.Notebook, mark: Mark) -> dict[str, Any]:
        digest = sha256(json.dumps([self.basis, mark.id, nb["cells"]]).encode()).hexdigest()
        if (path := self.results / f"{digest[:32]}.json").exists():
            return versioned_json.read(path)
        mark.fresh, result = True, _checked(self.runner.grade(nb), self.release["points"])
        if not result.get("retry"):
            versioned_json.write(path, {"student_id": mark.id, **result})
        return result

    def __call__(self, student: intake.Student) -> Mark:
        mark = Mark(student.id, student.name, REVIEW, any(file.late for file in student.files))
        usable = []
        for file in sorted(student.files, key=lambda file: (file.order, file.path)):
            try:
                usable.append((file, submission.read(file, self.release)))
            except ValueError as why:
                mark.notes.append(f"{file.path}: {why}")
        if not usable:
            return mark
        file, nb = usable[-1]
        mark.late, mark.written = file.late, submission.written(nb, self.release)
        if len(usable) > 1:
            others = ", ".join(other.path for other, _ in usable[:-1])
            mark.notes.append(f"repeated: graded the latest, {file.path}, and not {others}")
        if nb["course"].get("draw") != self.release["draw"] and nb["course"]:
            mark.notes.append("this copy is from another release, so its numbers differ")
        try:
            result = self._result(nb, mark)
        except Exception as error:  # one submission never stops the batch
            result = {"reason": f"grading failed with {error!r}"}
        if "reason" in result:
            mark.notes.insert(0, result["reason"])
        else:
            mark.status, mark.questions, mark.errors = GRADED, result["questions"], result["errors"]
        return mark


def _mark_all(marker: _Marker, students: list[intake.Student], jobs: int) -> list[Mark]:
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(marker, student) for student in students]
        for _ in tqdm(as_completed(futures), "grading", len(futures), unit="student"):
            pass
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        marker.runner.stop()
    return [future.result() for future in futures]


def _enrol(marks: list[Mark], book: Gradebook) -> None:
    for mark in marks:
        mark.name, mark.late = book.names.get(mark.id, mark.name), mark.late or mark.id in book.late
        if mark.id not in book.names:
            mark.notes.append("this id is not in the gradebook")
    seen = {mark.id for mark in marks}
    marks += [Mark(key, name, MISSING) for key, name in book.names.items() if key not in seen]


def grade(
    folder: Path,
    submissions: Path,
    out: Path,
    *,
    jobs: int | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    sandbox: bool = True,
    seconds: float = CELL_SECONDS,
) -> str:
    """Write the reports into `out`, and return a few lines for the instructor."""
    if not (folder / "instructor/release.json").exists():
        raise ValueError(f"{folder} is not a folder that `course release` wrote")
    release = versioned_json.read(folder / "instructor/release.json")
    tests = (folder / f"instructor/{release['name']}_autograder.zip").read_bytes()
    if gradebook and gradebook.resolve() == (out / "gradebook.csv").resolve():
        raise ValueError(f"{gradebook} would be overwritten; move it, or give another --out")
    book = Gradebook(gradebook, release["name"], column) if gradebook else None
    configure(language=release["language"])
    with TemporaryDirectory() as job, intake.opened(submissions, out) as students:
        if sandbox:
            bubblewrap.require(Path(job))
        (out / "results").mkdir(parents=True, exist_ok=True)
        private = [folder, submissions, out, *filter(None, [gradebook])]
        options = {"seconds": seconds, "language": release["language"], "private": private}
        runner = Runner(Path(job), tests, release["blank"], sandbox=sandbox, **options)
        marker = _Marker(release, runner, out / "results", tests)
        marks = _mark_all(marker, students, jobs or min(os.cpu_count() or 1, 8))
    if book:
        _enrol(marks, book)
        scores = {mark.id: mark.score for mark in marks if mark.status == GRADED}
        book.write(out / "gradebook.csv", scores, sum(release["points"].values()))
    notes = book.notes if book else []
    report.write(out, marks, release, notes)
    counts = [f"{sum(m.status == s for m in marks)} {s}" for s in (GRADED, REVIEW, MISSING)]
    noted = [
        f"{m.id}: {m.status}. {'; '.join(m.notes)}" for m in marks if m.notes or m.status != GRADED
    ]
    lines = [f"{', '.join(counts)}; {sum(m.fresh for m in marks)} run now.", *noted, *notes]
    lines = ["".join(c if c.isprintable() else " " for c in line) for line in lines]
    return "\n".join([*lines, f"See {out / 'grades.csv'} and {out / 'summary.html'}."])
