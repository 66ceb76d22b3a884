"""Run a notebook, and give each question its best score among the moments at which it is tested.

A student's code can keep the inputs of a hidden test, and print them later. So all that will be
shown to the student is collected before the first hidden test runs:

1. The notebook runs, with the public tests at each moment. Its errors and messages are saved.
2. The hidden tests run, on the notebook as it ends.
3. If a question has lost marks, the notebook runs again in a fresh process, with the hidden tests
   at that question's earlier moments.

The runner starts again whenever a step has to be stopped, and hands back the saved `Progress`.
"""

import ast
import json
import re
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO

from IPython.core.interactiveshell import InteractiveShell

from course_tools import versioned_json
from course_tools.judge import causes, namespace, plan
from course_tools.judge.causes import Failure
from course_tools.judge.job import PROGRESS, Job
from course_tools.judge.statements import statements
from course_tools.judge.steps import Outcome, Steps
from course_tools.judge.student import Student
from course_tools.records import QuestionResult, Result
from course_utils import migrations
from course_utils.homework import used_library_message
from course_utils.homework_runner import Question, read_tests
from course_utils.settings import tr

MAX_ERRORS = 20
END = -1  # the moment after the last cell


@dataclass
class Trial:
    """A question's tests at one moment."""

    at: int  # a place in the notebook's blocks, or END
    version: int  # how many statements had changed the answer, or what it rests on
    outcomes: list[Outcome | None]  # one for each test, or None if it has yet to run


@dataclass
class Progress:
    """What the attempts have found so far. Each dict has an entry for each question."""

    trials: dict[str, list[Trial]] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  # of the notebook's statements
    failed_cell: dict[str, str] = field(default_factory=dict)  # one that the answer needs
    syntax_error: dict[str, str] = field(default_factory=dict)
    lacked_module: bool = False


@dataclass
class _Question:
    tests: Question
    names: set[str]  # those that the student must define
    needs: set[str]  # those, and all that they rest on
    moments: set[int]
    trials: list[Trial]
    version: int = 0

    def score(self, trial: Trial) -> float:
        pairs = zip(self.tests.tests, trial.outcomes, strict=True)
        return round(self.tests.score([test for test, it in pairs if it and it.passed]), 6)

    @property
    def best(self) -> Trial:
        """Return the latest of the finished trials that have the highest score."""
        return max((trial for trial in self.trials[::-1] if all(trial.outcomes)), key=self.score)

    @property
    def full(self) -> bool:
        finished = (trial for trial in self.trials if all(trial.outcomes))
        return any(self.score(trial) >= round(self.tests.points, 6) for trial in finished)

    @property
    def pending(self) -> list[Trial]:
        """Return the trials whose hidden tests have yet to run, and could matter."""
        return [t for t in self.trials if not all(t.outcomes) and (t.at == END or not self.full)]


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(4), path.name)


_code = cache(ast.unparse)  # several questions rest on the same statements


def _messages(trial: Trial) -> list[str]:
    return [outcome.message for outcome in trial.outcomes if outcome and outcome.message]


class Session:
    """One attempt at grading a notebook. The tests are in the working folder."""

    def __init__(self, job: Job, student: Student, events: BinaryIO) -> None:
        self.job, self.student, self.events = job, student, events
        self.source = "\n".join(cell.source for cell in job.cells)
        self.seed = zlib.crc32(ascii(self.source).encode())  # so that a regrade draws the same
        self.steps = Steps(job, student, events, self.seed)
        self.progress = versioned_json.typed(Progress, json.loads(job.progress or "{}"))
        student.private_files = job.settings.private_files
        namespace.redirect_to_student(student)
        paths = sorted(Path("tests").glob("*.py"), key=_natural_order)
        files = [read_tests(path.read_text("utf-8-sig")) for path in paths]
        answers = {tests.name: set(job.answers.get(tests.name, ())) for tests in files}
        self.answers: set[str] = set().union(*answers.values())
        to_python = InteractiveShell.instance().transform_cell
        self.blocks = plan.blocks(job.cells, job.blank, self.answers, to_python)
        self.given = [s for cell in job.blank.given for s in statements(cell, to_python)]
        imports = [s for line in job.settings.imports for s in statements(line, str)]
        self.master = [*imports, *self.given]
        self.questions = [
            _Question(
                tests,
                answers[tests.name],
                plan.rests_on(answers[tests.name], self.blocks),
                plan.moments(tests.name, answers, self.blocks),
                self.progress.trials.setdefault(tests.name, []),
            )
            for tests in files
        ]
        self.failures: dict[int, list[Failure]] = {}  # by place in `blocks`

    def _run_block(self, at: int) -> None:
        block, self.failures[at], settings = self.blocks[at], [], self.job.settings
        if block.statements and settings.seed is not None:
            self.steps.request(f"seed {at}", "seed", settings.seed, settings.seed_variable)
        for i, statement in enumerate(block.statements):
            found = self.steps.statement(f"cell {at} {i}", statement)
            self.failures[at] += [Failure(block, statement, error) for error in found]
            for q in self.questions:
                q.version += bool(statement.binds & q.needs)
        if block.statements:
            self.steps.request(f"end {at}", "end_cell")

    def _stood_too_high(self, at: int) -> bool:
        """Return whether the cell failed on a name that a cell below it has defined since."""
        names = [f.error.name for f in self.failures[at] if f.error.is_a(NameError)]
        return any(self.steps.request(f"has {at}", "has", name) is True for name in names)

    def _run_notebook(self, after: Callable[[int], None], until: int = END) -> None:
        """Run the blocks, and call `after` with each place and then with END."""
        self.steps.request("seed", "seed", self.seed)
        for at in range(len(self.blocks)):
            self._run_block(at)
            after(at)
            if at == until:
                return
        for at in [*range(len(self.blocks))] * 3:
            if self._stood_too_high(at):
                self._run_block(at)
        after(END)

    def _test(self, q: _Question, trial: Trial, *, hidden: bool) -> None:
        """Run a question's public tests, or its hidden ones."""
        names = namespace.Namespace(self.student, self.master, self.answers)
        namespace.apply_display_options(self.given, names)
        key = f"test {q.tests.name} {trial.version}"
        self.steps.request(f"{key} begin", "begin_tests")
        for i, test in enumerate(q.tests.tests):
            if test.hidden == hidden:
                trial.outcomes[i] = self.steps.test(f"{key} {i}", test, names)
        self.steps.request(f"{key} end", "end_tests")

    def _public_tests(self, at: int) -> None:
        for q in self.questions:
            last = q.trials[-1] if q.trials and q.trials[-1].version == q.version else None
            if at == END or at in q.moments and not last:
                q.trials.append(trial := Trial(at, q.version, [None] * len(q.tests.tests)))
                if last and not _messages(last):
                    trial.outcomes = list(last.outcomes)
                else:
                    self._test(q, trial, hidden=False)

    def _hidden_tests(self, at: int) -> None:
        for q in self.questions:
            for trial in (trial for trial in q.pending if trial.at == at):
                self._test(q, trial, hidden=True)

    def _save_failures(self) -> None:
        failures = [failure for found in self.failures.values() for failure in found]
        self.progress.errors = [str(failure) for failure in failures[:MAX_ERRORS]]
        self.progress.lacked_module = any(f.error.is_a(ImportError) for f in failures)
        for q in self.questions:
            name = q.tests.name
            self.progress.failed_cell[name] = next(causes.in_cells(failures, q.needs), "")
            self.progress.syntax_error[name] = next(causes.syntax_errors(failures, q.needs), "")

    def _save_progress(self) -> None:
        self.events.write(PROGRESS + json.dumps(asdict(self.progress)).encode() + b"\n")

    def run(self) -> Result | None:
        """Return the result, or None if a question needs another run of the notebook."""
        migrations.sweep_uses_classical_rule = classical = self.job.settings.classical_rule
        self.student.ask("start", self.job.language, classical)  # raises if it could not be set up
        if self.job.progress:
            moments = {trial.at for q in self.questions for trial in q.pending}
            self._run_notebook(self._hidden_tests, END if END in moments else max(moments))
        else:
            self._run_notebook(self._public_tests)
            self._save_failures()
            self._save_progress()
            self._hidden_tests(END)
        if any(q.pending for q in self.questions):
            self._save_progress()
            return None
        return self._result()

    def _may_be_low(self, q: _Question) -> str:
        """Return the first reason to doubt a low mark, since the others mostly follow from it."""
        mentioned = {name for name in q.names if re.search(rf"\b{name}\b *[(=,]", self.source)}
        last = max((i for i, b in enumerate(self.blocks) if b.binds & q.names), default=0)
        found = [
            self.progress.failed_cell[q.tests.name],
            *(outcome.cause for outcome in q.best.outcomes if outcome),
            *causes.in_given_names(self.blocks[: last + 1], q.needs),
            *causes.in_answer_names(q.names - mentioned),
        ]
        return next(filter(None, found), "")

    def _digest(self, q: _Question) -> str:
        """Return a digest of the code that an answer rests on, whatever its comments or layout."""
        code = [
            _code(s.node) if isinstance(s.node, ast.stmt) else s.cell
            for block in self.blocks
            for s in block.statements
            if s.binds & {*q.needs, causes.ANY_NAME} or not q.names
        ]
        return sha256(ascii(code).encode()).hexdigest()[:16]

    def _question_result(self, q: _Question) -> QuestionResult:
        pairs = list(zip(q.tests.tests, filter(None, q.best.outcomes), strict=True))
        hidden = [test.name for test, _ in pairs if test.hidden]
        failed = [test.name for test, outcome in pairs if test.hidden and not outcome.passed]
        cause = "" if q.full else self.progress.syntax_error[q.tests.name]
        if not q.full and any(outcome.used_library for _, outcome in pairs):
            cause = used_library_message()
        return QuestionResult(
            q.score(q.best),
            round(q.tests.points, 6),
            (len(hidden) - len(failed), len(hidden)),
            # Gradescope shows these at once, so hidden tests must have no say in which they are.
            messages=min(map(_messages, q.trials[::-1]), key=len),
            failed=failed,
            cause=cause,
            rests_on=self._digest(q),
        )

    def _result(self) -> Result:
        result = Result(errors=self.progress.errors)
        for cell in (block.number for block in self.blocks if block.was_text):
            result.notes.append(
                tr(
                    f"cell {cell} is Markdown or raw text, and was run as code",
                    f"第 {cell} 格是 Markdown 或纯文本，已按代码运行",
                )
            )
        for q in self.questions:
            name, cell = q.tests.name, self.blocks[q.best.at].number if self.blocks else 0
            result.questions[name] = self._question_result(q)
            if q.best.at != END:
                result.notes.append(
                    tr(
                        f"{name} is marked as it stood after cell {cell}, before a later change",
                        f"{name} 按第 {cell} 格之后的状态评分，未计后来的改动",
                    )
                )
            if not q.full and (why := self._may_be_low(q)):
                result.notes.append(tr(f"{name} may be low: {why}", f"{name} 可能偏低：{why}"))
        outcomes = [outcome for q in self.questions for outcome in q.best.outcomes if outcome]
        lacked_module = self.progress.lacked_module or any(it.lacked_module for it in outcomes)
        result.retry = lacked_module and not result.full  # the instructor may install it
        return result
