"""Run a notebook in IPython's shell, and give each question its best score among its moments."""

import ast
import builtins
import random
import re
import zlib
from contextlib import chdir
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_tools.records import Result
from course_tools.student_process import causes, forgiving, plan, question
from course_tools.student_process.causes import Failure
from course_tools.student_process.job import Job
from course_tools.student_process.statements import Statement
from course_tools.student_process.steps import Steps
from course_utils.homework_runner import Question, read_tests
from course_utils.settings import configure, tr

MAX_ERRORS = 20


def _nothing(*_: Any, **__: Any) -> None:
    pass


def new_shell() -> InteractiveShell:
    """One that shows nothing, installs nothing, and cannot be left."""
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_pub.publish = shell.system = shell.ask_exit = _nothing  # system is !pip
    for magic in ("pip", "conda", "matplotlib", "timeit", "debug", "pdb"):
        shell.register_magic_function(_nothing, "line_cell", magic)
    shell.user_ns["grader"] = SimpleNamespace(check=_nothing, check_all=_nothing, export=_nothing)
    vars(builtins).update(forgiving.BUILTINS, get_ipython=shell.get_ipython)
    return shell


@dataclass
class _Question:
    test: Question
    names: set[str]
    needs: set[str]  # those names, and all that they rest on
    moments: set[int]
    version: int = 0
    trials: list[question.Trial] = field(default_factory=list)

    @property
    def best(self) -> question.Trial:
        return max(reversed(self.trials), key=lambda trial: trial.result.score)

    @property
    def full(self) -> bool:
        return bool(self.trials) and self.best.result.score >= self.best.result.points

    @property
    def changed(self) -> bool:
        return not self.trials or self.trials[-1].version != self.version


def _natural(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(4), path.name)


class Session:
    def __init__(self, job: Job, shell: InteractiveShell, events: int) -> None:
        configure(language=job.language)
        self.job, self.shell, self.steps = job, shell, Steps(job, events)
        self.source = "\n".join(cell.source for cell in job.cells)
        self.folder = Path.cwd()
        paths = sorted(Path("tests").glob("*.py"), key=_natural)
        tests = [read_tests(path.read_text("utf-8-sig")) for path in paths]
        answers = {test.name: set(job.answers.get(test.name, ())) for test in tests}
        wanted = set().union(*answers.values())
        self.blocks = plan.blocks(job.cells, job.blank, wanted, shell.transform_cell)
        self.questions = [
            _Question(
                test,
                answers[test.name],
                plan.rests_on(answers[test.name], self.blocks),
                plan.moments(test.name, answers, self.blocks),
            )
            for test in tests
        ]
        self.failures: dict[int, list[Failure]] = {}  # by place in `blocks`

    def _execute(self, statement: Statement) -> None:
        if isinstance(statement.node, SyntaxError):
            raise statement.node
        module = ast.Module([statement.node], type_ignores=[])
        name = self.shell.compile.cache(statement.cell)
        exec(self.shell.compile(module, name, "exec"), self.shell.user_ns)

    def _run(self, at: int) -> None:
        block, self.failures[at] = self.blocks[at], []
        for i, statement in enumerate(block.statements):
            ended, forgiven = self.steps.run(f"cell {at} {i}", partial(self._execute, statement))
            errors = [error for error in [*forgiven[:1], ended] if error is not None]
            self.failures[at] += [Failure(block, statement, error) for error in errors]
            for q in self.questions:
                if statement.binds & q.needs:
                    q.version += 1

    def _stood_too_high(self, at: int) -> bool:
        """Whether the cell failed on a name that a cell below it has defined since."""
        errors = [failure.error for failure in self.failures[at]]
        return any(isinstance(e, NameError) and e.name in self.shell.user_ns for e in errors)

    def _test(self, q: _Question, cell: int) -> None:
        with chdir(self.folder):
            q.trials.append(question.trial(q.test, self.shell.user_ns, self.steps, q.version, cell))

    def run(self) -> Result:
        seed = zlib.crc32(ascii(self.source).encode())  # so that a regrade draws the same
        random.seed(seed)
        np.random.seed(seed)
        for at, block in enumerate(self.blocks):
            self._run(at)
            for q in self.questions:
                if at in q.moments and q.changed and not q.full:
                    self._test(q, block.number)
        for at in [*range(len(self.blocks))] * 3:
            if self._stood_too_high(at):
                self._run(at)
        for q in self.questions:
            if q.changed or not q.full:
                self._test(q, len(self.job.cells))
        return self._result()

    def _cause(self, q: _Question, failures: list[Failure]) -> str:
        """The first, since the others mostly follow from it."""
        mentioned = {name for name in q.names if re.search(rf"\b{name}\b *[(=,]", self.source)}
        last = max((i for i, b in enumerate(self.blocks) if b.binds & q.names), default=0)
        found = [
            *causes.in_cells(failures, q.needs),
            *causes.in_tests(q.best.errors, self.source),
            *causes.in_given_names(self.blocks[: last + 1], q.needs),
            *causes.in_answer_names(q.names - mentioned),
        ]
        return next(iter(found), "")

    def _result(self) -> Result:
        failures = [failure for found in self.failures.values() for failure in found]
        result = Result(errors=[str(failure) for failure in failures[:MAX_ERRORS]])
        for cell in (block.number for block in self.blocks if block.was_text):
            result.notes.append(
                tr(
                    f"cell {cell} is Markdown or raw text, and was run as code",
                    f"第 {cell} 格是 Markdown 或纯文本，已按代码运行",
                )
            )
        for q in self.questions:
            name, cell = q.test.name, q.best.cell
            result.questions[name] = q.best.result
            if q.best is not q.trials[-1]:
                result.notes.append(
                    tr(
                        f"{name} is marked as it stood after cell {cell}, before a later change",
                        f"{name} 按第 {cell} 格之后的状态评分，未计后来的改动",
                    )
                )
            if not q.full and (why := self._cause(q, failures)):
                result.notes.append(tr(f"{name} may be low: {why}", f"{name} 可能偏低：{why}"))
        errors = [failure.error for failure in failures]
        errors += [error for q in self.questions for error in q.best.errors]
        if not result.full:  # the instructor may install what was missing, and grade again
            result.retry = any(isinstance(error, ImportError) for error in errors)
        return result
