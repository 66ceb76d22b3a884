"""Run what a learner typed into an exercise's box, and give `practice.check`'s reply."""

import ast
import io
import traceback
from contextlib import redirect_stderr, redirect_stdout
from textwrap import dedent
from typing import Any

from course_tools.site.in_page import earlier
from course_utils import practice
from course_utils.settings import tr

MOST_PRINTED = 4000  # characters
FILE = "<answer>"


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        if (room := MOST_PRINTED - self.tell()) > 0:
            super().write(text if len(text) < room else text[:room] + "…")
        return len(text)


def _checked(statement: ast.stmt) -> ast.expr | None:
    """The answer in a line `practice.check("2.1", answer)`."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("practice"), "check"), [_, answer])):
            return answer
    return None


def _shown(statement: ast.stmt) -> ast.expr | None:
    """The value that a notebook shows for a cell's last line."""
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"))):
            return None
        case ast.Expr(value):
            return value
    return None


def _parts(code: str, variable: str) -> tuple[list[ast.stmt], ast.expr]:
    """The statements to run, and then what to judge.

    With no `practice.check`, that is `answer`, or the starter's own name, or the last line's value.
    """
    body = ast.parse(code, FILE).body
    if checks := list(filter(None, map(_checked, body))):
        return [statement for statement in body if not _checked(statement)], checks[-1]
    bound = earlier.binds(code)
    if body and not bound & {"answer", variable} and (shown := _shown(body[-1])):
        return body[:-1], shown
    name = "answer" if "answer" in bound else variable
    return body, ast.parse(name if body else "...", mode="eval").body


def _answer(code: str, variable: str, above: list[str]) -> Any:
    body, judged = _parts(code, variable)
    program = compile(ast.Module(body, []), FILE, "exec")
    space = earlier.names_for(code, above)
    exec(program, space)
    return eval(compile(ast.Expression(judged), "<check>", "eval"), space)


def _fault(error: BaseException) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == FILE]
    cause = str(error)
    if isinstance(error, SyntaxError):
        lines, cause = [error.lineno], error.msg
    where = tr(f"Line {lines[-1]}: ", f"第 {lines[-1]} 行：") if lines else ""
    return tr("✗ Not yet. ", "✗ 还不对。") + f"{where}{type(error).__name__}: {cause}"


def _has_caret_power(code: str) -> bool:
    """Python reads x^2 + 1 as x^(2 + 1)."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.BinOp(op=ast.BitXor(), right=ast.Constant() | ast.BinOp(left=ast.Constant())):
                return True
    return False


def _advice_on_typing(code: str) -> str:
    """For what a phone's or a Chinese keyboard types, and for a power written as on paper."""
    try:
        if _has_caret_power(code):
            return tr(
                "\nIn Python a power is x**2, not x^2.", "\nPython 的乘方写作 x**2，不是 x^2。"
            )
    except SyntaxError as error:
        if error.msg.startswith("invalid character"):
            return tr(
                "\nCode needs plain characters, such as ( , - * = 1 and straight quotes.",
                "\n代码中的标点和数字要用半角字符，如 ( , = 1。请把输入法切换到英文。",
            )
    return ""


def check(name: str, code: str, variable: str, above: list[str]) -> dict[str, Any]:
    """`variable` is the name that the starter checks, and `above` the lesson's code so far."""
    code, printed = dedent(code), _Printed()  # as IPython dedents
    with redirect_stdout(printed), redirect_stderr(printed):
        try:
            reply = _answer(code, variable, above)
            if not isinstance(reply, practice.Reply):  # which `practice.hint` gives, say
                reply = practice.check(name, reply)
            text, correct = reply.text, reply.correct
        except BaseException as error:  # exit() too
            text, correct = _fault(error), False
    text = text[:MOST_PRINTED]
    if correct is False:
        text += _advice_on_typing(code)
    return {"text": text, "correct": correct, "printed": printed.getvalue()}
