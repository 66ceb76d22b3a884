"""Say why a question may have lost marks that the student had earned."""

from collections.abc import Iterator
from dataclasses import dataclass

from course_tools.student_process.names import ANY_NAME
from course_tools.student_process.plan import Block
from course_tools.student_process.statements import Statement
from course_tools.student_process.steps import Stopped, describe, is_foreign
from course_utils.settings import tr


@dataclass
class Failure:
    block: Block
    statement: Statement
    error: BaseException

    def __str__(self) -> str:
        return f"{self.statement.text[:60]} … → {describe(self.error)[:200]}"


def in_cells(failures: list[Failure], needs: set[str]) -> Iterator[str]:
    """A NameError comes last, since it often only follows from a line that failed."""
    for failure in sorted(failures, key=lambda failure: isinstance(failure.error, NameError)):
        if is_foreign(failure.error) and failure.statement.binds & {*needs, ANY_NAME}:
            cell = failure.block.number
            yield tr(f"cell {cell} failed here, {failure}", f"第 {cell} 格在评分时出错，{failure}")


def in_tests(errors: list[BaseException], source: str) -> Iterator[str]:
    """An error's text may hold a hidden input, so this quotes only words of the notebook."""
    for error in filter(is_foreign, errors):
        name = str(getattr(error, "name", None) or getattr(error, "filename", None) or "")
        if isinstance(error, Stopped):
            what = str(error)
        elif name and name in source:
            what = f"{type(error).__name__}: {name[:80]}"
        else:
            what = type(error).__name__
        yield tr(f"a test could not finish, {what}", f"有测试未能完成，{what}")


def in_given_names(blocks: list[Block], needs: set[str]) -> Iterator[str]:
    """The student's cells that replace what the homework gave, before the answer is made."""
    given = [s for block in blocks if block.given for s in block.statements]
    data = {name for s in given if not s.is_import for name in s.binds} & needs
    as_given = [(s.text, s.binds) for s in given]
    for block in blocks:
        own = [s for s in block.statements if (s.text, s.binds) not in as_given]
        if changed := data & {name for s in own for name in s.binds}:
            cell, names = block.number, ", ".join(sorted(changed))
            yield tr(f"cell {cell} changes the given {names}", f"第 {cell} 格改动了给定的 {names}")


def in_answer_names(absent: set[str]) -> Iterator[str]:
    if names := ", ".join(sorted(absent)):
        yield tr(f"no cell defines {names}", f"没有单元格定义 {names}")
