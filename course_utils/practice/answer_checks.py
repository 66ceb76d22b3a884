"""The three kinds of answer: a number, weights for a curve, and a function.

A wrong answer gets evidence: an input, what it gave there, and what was expected. A slip is named
as well only if the answer equals that slip.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from inspect import signature
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np

from course_utils.maths.conics import classify_conic
from course_utils.maths.transforms import n_terms, phi
from course_utils.settings import tr

Judge = Callable[[Any], None]
Transform = Callable[[np.ndarray], np.ndarray]
MOST_SHOWN = 40  # entries of an array; a larger one is described by its shape


class Exercise(NamedTuple):
    judge: Judge
    hint: str
    working: str
    code: str  # its last statement defines the name that the exercise's cell checks


class Wrong(Exception):
    """Its message says what is wrong."""


class Unanswered(Exception):
    pass


def need(holds: object, otherwise: str) -> None:
    if not holds:
        raise Wrong(otherwise)


def shown(value: Any) -> str:
    """A number or an array as a learner would type it."""
    values = np.asarray(value, dtype=float)
    if values.size > MOST_SHOWN:
        return tr(f"an array of shape {values.shape}", f"形状为 {values.shape} 的数组")
    if values.ndim:
        return f"[{', '.join(map(shown, values))}]"
    return f"{values + 0.0:.6g}"  # + 0.0 turns -0 into 0


def lines(*sentences: str) -> str:
    return "\n".join(sentence for sentence in sentences if sentence)


def array(answer: Any) -> np.ndarray:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if any(part is ... for part in parts):
        raise Unanswered
    try:
        values = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        raise Wrong(
            tr(
                "This needs a number, or an array of numbers whose rows are equally long.",
                "这里需要一个数，或者各行长度相同的数值数组。",
            )
        ) from None
    except OverflowError:
        values = np.array(np.inf)
    need(np.isfinite(values).all(), tr("This needs finite numbers.", "这里需要有限的数值。"))
    return values


def vector(answer: Any, n: int) -> np.ndarray:
    v = array(answer).ravel()
    if n == 1:
        need(
            len(v) == 1, tr(f"Give one number, not {len(v)}.", f"只需一个数，而不是 {len(v)} 个。")
        )
    need(
        len(v) == n, tr(f"Give {n} numbers, not {len(v)}.", f"需要 {n} 个数，而不是 {len(v)} 个。")
    )
    return v


def equal(a: Any, b: Any) -> bool:
    return np.shape(a) == np.shape(b) and bool(np.allclose(a, b))


def _unit(w: Any) -> np.ndarray:
    """w with its largest entry at ±1, so that tolerances do not depend on its scale."""
    return np.divide(w, np.abs(w).max() or 1)


def parallel(a: Any, b: Any) -> bool:
    """Whether a is a positive multiple of b, to about three digits."""
    return bool(np.any(a) and np.allclose(_unit(a), _unit(b), rtol=5e-3, atol=1e-9))


def number(right: int, slips: Mapping[Any, str]) -> Judge:
    def judge(answer: Any) -> None:
        (given,) = vector(answer, 1)
        need(given not in slips, slips.get(given, ""))
        need(given <= right, tr(f"{given:.10g} is too large.", f"{given:.10g} 太大了。"))
        need(given >= right, tr(f"{given:.10g} is too small.", f"{given:.10g} 太小了。"))

    return judge


def _grid(step: float) -> np.ndarray:
    """Points of the plane, those nearest to the origin first."""
    ticks = np.round(step * np.arange(50, -51, -1), 2)
    points = np.array(list(product(ticks, ticks)))
    return points[np.argsort(np.hypot(*points.T), kind="stable")]


def _disagreement(w: np.ndarray, right: Sequence[float], transform: Transform) -> str:
    """A point, as round as can be, that w puts in the wrong class."""
    for step in (1, 0.5, 0.1, 0.02):
        points = _grid(step)
        given, wanted = transform(points) @ _unit(w), transform(points) @ _unit(right)
        differs = ((given > 1e-9) != (wanted > 0)) & (np.abs(wanted) > 1e-9)
        if differs.any():
            at = differs.argmax()
            x, got, expected = shown(points[at]), *(("×", "○") if wanted[at] > 0 else ("○", "×"))
            return tr(
                f"At x = {x} your weights give {got}, but it should be {expected}.",
                f"在 x = {x} 处，你的权重给出 {got}，而正确的是 {expected}。",
            )
    return tr(
        "That is close, but it is not the same boundary. Give the weights exactly.",
        "很接近，但不是同一条边界。请给出精确的权重。",
    )


def _polynomial(terms: int) -> Transform:
    Q = next(Q for Q in count() if n_terms(2, Q) >= terms)
    return lambda X: phi(X, Q)


def weights(
    right: Sequence[float], slips: dict[tuple[float, ...], str], transform: Transform | None = None
) -> Judge:
    """Any positive multiple is right. The weights are those of Φ_Q, unless `transform` is given."""

    def remark(w: np.ndarray) -> str:
        if parallel(-w, right):
            return tr("Right curve, classes swapped.", "曲线对了，但两类颠倒了。")
        for slip, why in slips.items():
            if parallel(w, slip) or parallel(-w, slip):
                return why
        if len(w) == 6:
            return tr(f"Yours is: {classify_conic(w)}.", f"你的曲线是：{classify_conic(w)}。")
        return ""

    def judge(answer: Any) -> None:
        w = vector(answer, len(right))
        if not parallel(w, right):
            evidence = _disagreement(w, right, transform or _polynomial(len(right)))
            raise Wrong(lines(remark(w), evidence))

    return judge


def _returned(function: Callable, arguments: Sequence) -> np.ndarray:
    try:
        result = function(*deepcopy(arguments))
    except Exception as error:
        name = f"{type(error).__name__}: {error}"
        raise Wrong(tr(f"Your function raised {name}", f"你的函数报错了：{name}")) from None
    need(result is not None, tr("Your function returns nothing.", "你的函数没有返回值。"))
    return array(result)


def _input(arguments: Sequence, names: Sequence[str]) -> str:
    parts = [shown(argument) for argument in arguments]
    if names:
        parts = [f"{name} = {part}" for name, part in zip(names, parts, strict=False)]
    return tr(f"Input: {', '.join(parts)}", f"输入：{'，'.join(parts)}")


def call(function: Any, *arguments: Any, names: Sequence[str] = ()) -> np.ndarray:
    """The learner's function, run on copies so that it cannot spoil the check."""
    if function is ...:
        raise Unanswered
    need(
        callable(function),
        tr("Pass the function itself, with no ().", "请传入函数本身，不要加括号。"),
    )
    try:
        return _returned(function, arguments)
    except Wrong as why:
        raise Wrong(lines(str(why), _input(arguments, names))) from None


def compare(
    function: Any, cases: Sequence[tuple], right: Callable, slips: dict[Callable, str]
) -> None:
    """A function against the right one, and then against each known wrong one.

    The first case that fails is shown, so small ones come first. Many more must follow, or a
    function could agree with a slip by chance.
    """
    names = list(signature(right).parameters)
    results = [call(function, *case, names=names) for case in cases]

    def acts_like(other: Callable) -> list[bool]:
        return [equal(result, other(*case)) for result, case in zip(results, cases, strict=True)]

    if all(agrees := acts_like(right)):
        return
    remark = next((why for slip, why in slips.items() if all(acts_like(slip))), "")
    at = agrees.index(False)
    got, wanted = shown(results[at]), shown(right(*cases[at]))
    raise Wrong(
        lines(
            remark,
            _input(cases[at], names),
            tr(f"Returned: {got}", f"返回：{got}"),
            tr(f"Expected: {wanted}", f"应为：{wanted}"),
        )
    )
