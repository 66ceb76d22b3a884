"""`OUT/results/`: run each distinct submission once, and keep what it gave."""

import json
from collections import defaultdict
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from threading import Lock

from course_tools import migrations, versioned_json
from course_tools.gradebook.class_state import digest
from course_tools.gradebook.submission import parsed
from course_tools.judge.autograder import ReleaseFolder
from course_tools.judge.runner import Runner
from course_tools.records import Cell, Release, Result

RULES = 2  # raise it when the same notebook can get another mark, so that classes are regraded


def checked(result: Result, points: dict[str, float]) -> Result:
    """A result comes from beside the student's code, so nothing in it is taken on trust."""
    if result.reason:
        return Result(reason=result.reason[:300], retry=result.retry)
    if result.questions.keys() != points.keys():
        raise ValueError("the result is not for this homework's questions")
    for name, question in result.questions.items():
        if not 0 <= question.score <= points[name] or question.points != points[name]:
            raise ValueError(f"{name} has an impossible score")
    result.questions = {name: result.questions[name] for name in points}
    return result


def shortfall(result: Result) -> str:
    """What keeps a solution from full marks. Empty if nothing does."""
    failing = {name: q for name, q in result.questions.items() if q.score < q.points}
    if not failing:
        return result.reason
    said = [*result.notes, *result.errors]
    for name, question in failing.items():
        said += [*question.messages, *(f"{name} fails the test {t}" for t in question.failed)]
    return f"the solution of {', '.join(failing)} fails its own tests. {'; '.join(said[:6])}"


class Results:
    def __init__(self, path: Path, folder: ReleaseFolder, runner: Runner) -> None:
        self.path, self.folder, self.runner = path, folder, runner
        self.release: Release = folder.record
        self.solution = parsed(folder.solution.read_bytes()) if folder.solution.exists() else None
        settings = {
            "blank": asdict(self.release.blank),
            "seconds": runner.seconds,
            "language": self.release.language,
        }
        self.basis = [sha256(folder.zip.read_bytes()).hexdigest(), settings]
        self.fresh: set[str] = set()  # who was run this time
        self._this_run: dict[Path, Result] = {}
        self._locks: dict[Path, Lock] = defaultdict(Lock)

    def _file(self, basis: list, key: str, cells: list[Cell]) -> Path:
        named_by = json.dumps([basis, key, [asdict(cell) for cell in cells]])
        return self.path / f"{digest(named_by.encode())}.json"

    def stored(self, key: str, cells: list[Cell]) -> Result | None:
        if (path := self._file([*self.basis, RULES], key, cells)).exists():
            return versioned_json.load(Result, path)
        return migrations.unnumbered_result(self._file(self.basis, key, cells))

    def prove_environment(self) -> None:
        """Grade the solution, so that a broken machine marks nobody down."""
        if not self.solution:
            return
        try:
            result = self.runner.grade(self.solution.cells)
        except OSError as error:  # the worker could not import a library that the class uses
            result = Result(reason=str(error))
        if why := shortfall(result):
            raise ValueError(f"nobody was marked, because grading does not work here: {why}")
        if {name: q.points for name, q in result.questions.items()} != self.release.points:
            raise ValueError(f"the tests' points changed; run `course retest {self.folder.root}`")

    def get(self, key: str, cells: list[Cell]) -> Result:
        """`key` is the student's id, or their team's."""
        path = self._file([*self.basis, RULES], key, cells)
        with self._locks[path]:
            if known := self._this_run.get(path) or self.stored(key, cells):
                return known
            try:
                result = checked(self.runner.grade(cells), self.release.points)
            except ValueError as error:  # one submission never stops the rest
                why = str(error).partition("\n")[0]
                result = Result(reason=f"grading failed: {why}", retry=True)
            if not result.retry:
                versioned_json.write(path, {"student_id": key, **asdict(result)})
            self.fresh.add(key)
            self._this_run[path] = result
            return result
