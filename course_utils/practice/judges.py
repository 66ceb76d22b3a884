"""The three kinds of answer: a number, weights for a curve, and a function."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from course_utils.maths.conics import classify_conic
from course_utils.settings import tr

Judge = Callable[[Any], None]


class Exercise(NamedTuple):
    judge: Judge
    hint: str
    working: str
    code: str  # its last statement defines the answer


class Wrong(Exception):
    """Its message names the likely mistake."""


class Unanswered(Exception):
    pass


def need(holds: object, otherwise: str) -> None:
    if not holds:
        raise Wrong(otherwise)


def array(answer: Any) -> np.ndarray:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if any(part is ... for part in parts):
        raise Unanswered
    try:
        values = np.asarray(answer, dtype=float)
    except (TypeError, ValueError, OverflowError):
        values = np.array(np.nan)
    need(np.isfinite(values).all(), tr("This needs finite numbers.", "这里需要有限的数值。"))
    return values


def vector(answer: Any, n: int) -> np.ndarray:
    v = array(answer).ravel()
    need(
        len(v) == n, tr(f"Give {n} numbers, not {len(v)}.", f"需要 {n} 个数，而不是 {len(v)} 个。")
    )
    return v


def equal(a: Any, b: Any) -> bool:
    return np.shape(a) == np.shape(b) and bool(np.allclose(a, b))


def parallel(a: Any, b: Any) -> bool:
    """Whether a is a positive multiple of b, to about three digits."""
    tops = np.abs(a).max(), np.abs(b).max()
    return bool(all(tops) and np.allclose(a / tops[0], np.divide(b, tops[1]), rtol=5e-3, atol=1e-9))


def number(right: int, slips: dict[int, str]) -> Judge:
    def judge(answer: Any) -> None:
        (given,) = vector(answer, 1)
        side = (
            tr("That is too large.", "太大了。")
            if given > right
            else tr("That is too small.", "太小了。")
        )
        need(given == right, slips.get(given, side))

    return judge


def weights(right: Sequence[float], slips: dict[tuple[float, ...], str]) -> Judge:
    def judge(answer: Any) -> None:
        w = vector(answer, len(right))
        if parallel(w, right):
            return
        need(
            not parallel(-w, right), tr("Right curve, classes swapped.", "曲线对了，但两类颠倒了。")
        )
        for slip, why in slips.items():
            need(not parallel(w, slip) and not parallel(-w, slip), why)
        if len(w) == 6:
            raise Wrong(tr(f"Yours is: {classify_conic(w)}.", f"你的曲线是：{classify_conic(w)}。"))
        raise Wrong(
            tr(
                "That is another boundary. Try a point on it.",
                "这是另一条边界。代入边界上的点试试。",
            )
        )

    return judge


def call(function: Any, *arguments: Any) -> np.ndarray:
    """The learner's function, run on copies so that it cannot spoil the check."""
    if function is ...:
        raise Unanswered
    need(
        callable(function),
        tr("Pass the function itself, with no ().", "请传入函数本身，不要加括号。"),
    )
    try:
        result = function(*deepcopy(arguments))
    except Exception as error:
        name = f"{type(error).__name__}: {error}"
        raise Wrong(tr(f"Your function raised {name}", f"你的函数报错了：{name}")) from None
    need(result is not None, tr("Your function returns nothing.", "你的函数没有返回值。"))
    return array(result)


def compare(
    function: Any, cases: Sequence[tuple], right: Callable, slips: dict[Callable, str]
) -> None:
    """A function against the right one, and then against each known wrong one."""
    results = [call(function, *case) for case in cases]

    def acts_like(other: Callable) -> list[bool]:
        return [equal(result, other(*case)) for result, case in zip(results, cases, strict=True)]

    if all(agrees := acts_like(right)):
        return
    for slip, why in slips.items():
        need(not all(acts_like(slip)), why)
    at = agrees.index(False)
    given = ", ".join(str(np.asarray(part).tolist()) for part in cases[at])
    got, wanted = results[at].round(3).tolist(), np.round(right(*cases[at]), 3).tolist()
    raise Wrong(
        tr(
            f"For ({given}) it gives {got}, not {wanted}.",
            f"输入 ({given}) 时得到 {got}，应为 {wanted}。",
        )
    )
