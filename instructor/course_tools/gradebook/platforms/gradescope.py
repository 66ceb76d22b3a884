"""Grade on Gradescope, with the same marks as `course grade`.

Gradescope runs Otter, and this plugin replaces Otter's result with the course's own.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder import main as run_otter
from otter.test_files import ExceptionTestFile, GradingResults, TestCase

from course_tools import safe_files, versioned_json
from course_tools.gradebook import intake, submission
from course_tools.judge import other_user
from course_tools.judge.runner import Runner
from course_tools.records import QuestionResult, Release, Result
from course_utils.settings import configure, tr

PLUGIN = f"{__name__}.Grader"
# By default Gradescope gives half a processor for 600 seconds, and Otter needs some of that.
BUDGET_SECONDS, WALL_SECONDS = 200, 480
UPLOADED_ZIP = Path("/tmp/autograder.zip")  # where Gradescope's image may keep it


class _QuestionReport(ExceptionTestFile):
    """One question's result in the form that Otter reports, with no hidden test in it."""

    def __init__(self, name: str, result: QuestionResult, notes: list[str]) -> None:
        super().__init__(name, "", [TestCase(name, "", False, result.points, None, None)])
        self.update_score(result.score)
        self.public = "\n".join(result.messages)
        passed, hidden = result.hidden
        count = tr(
            f"Hidden tests passed: {passed} / {hidden}", f"通过的隐藏测试：{passed} / {hidden}"
        )
        self.hidden = "\n".join([count, *notes])

    @property
    def passed_all_public(self) -> bool:
        return not self.public

    def summary(self, public_only: bool = False) -> str:
        public = self.public or tr("The public checks pass.", "公开检查已通过。")
        if public_only:
            return f"{self.name}: {public}"
        return f"{public}\n{self.hidden}"


class Grader(AbstractOtterPlugin):
    """The Otter plugin.

    Its configuration is the release's record, and Otter runs it in the submission's folder.
    """

    def before_execution(self, notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
        """Grade the submission, and return an empty notebook for Otter's kernel to run."""
        self.release = versioned_json.typed(Release, self.plugin_config)
        configure(language=self.release.language)
        self.warning = ""
        try:
            self.result = self._grade(Path(self.submission_path))
        except ValueError as why:
            self.result = Result(reason=str(why))
        empty = nbformat.v4.new_notebook()
        empty.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        return empty

    def _grade(self, path: Path) -> Result:
        release, source = self.release, path.parents[1] / "source"
        handed_in = submission.parsed(path.read_bytes())
        submission.check_homework(handed_in, release)
        self.warning = submission.wrong_copy_warning(handed_in, release)
        paths = [path for path in source.rglob("*") if path.is_file()]
        files = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
        # Gradescope runs this as root. Somebody who tries the zip with `otter run` may not be.
        users = other_user.available()
        sandbox = not users and bool(shutil.which("bwrap"))
        with Runner(
            files, release.blank, sandbox=sandbox, users=users, language=release.language
        ) as runner:
            runner.warm_up("\n".join(cell.source for cell in handed_in.cells))
            return runner.grade(handed_in.cells, BUDGET_SECONDS, WALL_SECONDS)

    def after_grading(self, results: GradingResults) -> None:
        """Replace Otter's results with ours.

        Notes reveal which questions lost marks, so they are shown only with the marks.
        """
        result, reported = self.result, []
        for name, points in self.release.points.items():
            question = result.questions.get(
                name, QuestionResult(0, points, (0, 0), [result.reason])
            )
            notes = [note for note in result.notes if note.startswith(f"{name} ")]
            explanations = self.release.explanations.get(name, {})
            explained = [explanations[test] for test in question.failed if test in explanations]
            notes += [question.cause] if question.cause else explained
            reported.append(_QuestionReport(name, question, notes))
        results.__init__(reported)
        results.set_output("\n".join(filter(None, [result.reason, self.warning, *result.errors])))


def _write_zero(root: Path, why: str) -> None:
    """Write a results.json that gives 0 and shows the student why."""
    results = {"score": 0, "output": why, "visibility": "visible", "tests": []}
    safe_files.write(root / "results/results.json", json.dumps(results).encode())


def _find_notebook(folder: Path, release: Release) -> dict[str, Any]:
    """Return the one notebook that was uploaded, rebuilt so that Otter cannot refuse it.

    Raise a ValueError if there is not exactly one.
    """
    usable, problems = {}, []
    with intake.files(folder) as files:
        for file in files:
            try:
                inside = intake.notebooks_in(file) if file.path.endswith(".zip") else [file]
                for inner in inside:
                    submission.check_homework(found := submission.parsed(inner.read()), release)
                    usable[repr(found.cells)] = inner.path, found
            except ValueError as why:
                problems.append(f"{file.path}: {why}")
    if len(usable) != 1:
        names = ", ".join(name for name, _ in usable.values())
        advice = tr("Please hand in exactly one notebook.", "请提交且只提交一个 notebook。")
        raise ValueError("\n".join(filter(None, [advice, names, *problems])))
    [(_, found)] = usable.values()
    makers = {"code": nbformat.v4.new_code_cell}
    cells = [makers.get(c.cell_type, nbformat.v4.new_markdown_cell)(c.source) for c in found.cells]
    course = {"homework": found.homework, "draw": found.draw}
    return nbformat.v4.new_notebook(cells=cells, metadata={"course": course})


def main(folder: str) -> None:
    """Grade the submission under `folder`, and leave a results.json whatever happens.

    The autograder zip's run_otter.py calls this.
    """
    root = Path(folder)
    for secret in filter(Path.exists, [root, UPLOADED_ZIP]):
        secret.chmod(0o700)  # the student's code runs as another user
    config = json.loads((root / "source/otter_config.json").read_bytes())
    record = next(p[PLUGIN] for p in config["plugins"] if isinstance(p, dict) and PLUGIN in p)
    release = versioned_json.typed(Release, record)
    configure(language=release.language)
    _write_zero(
        root, tr("Grading did not finish: tell your instructor.", "评分未完成，请告知老师。")
    )
    try:
        notebook = _find_notebook(root / "submission", release)
    except ValueError as why:
        _write_zero(root, str(why))
        return
    shutil.rmtree(root / "submission")  # a student's module there could stand in for one of ours
    (root / "submission").mkdir()
    (root / f"submission/{release.name}.ipynb").write_text(json.dumps(notebook))
    run_otter(folder)
