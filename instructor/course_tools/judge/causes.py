"""Say why a question may have lost marks that the student had earned."""

from collections.abc import Iterator
from dataclasses import dataclass

from course_tools.judge.plan import Block
from course_tools.judge.statements import Statement
from course_tools.student_process.errors import Error
from course_tools.student_process.names import ANY_NAME
from course_utils.settings import tr

# All that is told of an error in a hidden test, whose text and class could spell out its input.
_KINDS: tuple[type[Exception], ...] = (ModuleNotFoundError, ImportError, FileNotFoundError)
_KINDS += (OSError, EOFError, NameError, SyntaxError)


@dataclass
class Failure:
    """A statement of the notebook that raised an exception, or was stopped."""

    block: Block
    statement: Statement
    error: Error

    def __str__(self) -> str:
        return f"{self.statement.text[:60]} … → {str(self.error)[:200]}"


def syntax_errors(failures: list[Failure], needs: set[str]) -> Iterator[str]:
    """Tell the student of each cell that the answer needs, and that is not valid Python."""
    for failure in failures:
        if isinstance(error := failure.statement.node, SyntaxError):
            cell = failure.block.number
            if failure.statement.binds & needs:
                yield tr(
                    f"Cell {cell} has a syntax error, so none of it ran: {error}",
                    f"第 {cell} 格有语法错误，因此整格都没有运行：{error}",
                )


def in_cells(failures: list[Failure], needs: set[str]) -> Iterator[str]:
    """Name the failed statements that the answer needs. A NameError often only follows another."""
    for failure in sorted(failures, key=lambda failure: failure.error.is_a(NameError)):
        if failure.error.foreign and failure.statement.binds & {*needs, ANY_NAME}:
            cell = failure.block.number
            yield tr(f"cell {cell} failed here, {failure}", f"第 {cell} 格在评分时出错，{failure}")


def in_test(error: Error, hidden: bool) -> str:
    """Say what kept a test from finishing, if it may work on the student's own machine."""
    if not error.foreign:
        return ""
    if not error.classes:  # the judge's own words, on why the test was stopped
        what = error.text
    else:
        what = next((kind.__name__ for kind in _KINDS if error.is_a(kind)), "AttributeError")
        what += f": {error.name}" if error.name and not hidden else ""
    return tr(f"a test could not finish, {what}", f"有测试未能完成，{what}")


def in_given_names(blocks: list[Block], needs: set[str]) -> Iterator[str]:
    """Name the student's cells that replace what the homework gave, before the answer is made."""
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
