"""Lesson 03, a gallery of shapes: its exercises and its quiz."""

from typing import Any

import numpy as np

from course_utils.maths.conics import classify_conic
from course_utils.practice.judges import (
    Exercise,
    compare,
    equal,
    need,
    vector,
    weights,
)
from course_utils.practice.multiple_choice import Question, ask
from course_utils.settings import tr


def moved_circle() -> Exercise:
    slips: dict = {
        (4, -2, 4, -1, 0, -1): tr(
            "Your centre is (−1, 2): mind the signs.", "你的圆心是 (−1, 2)，注意符号。"
        ),
        (-2, 2, -4, -1, 0, -1): tr("The radius must be squared.", "半径要平方。"),
        (9, 2, -4, -1, 0, -1): tr(
            "The squares add to the constant too.", "展开平方也会产生常数项。"
        ),
    }
    return Exercise(
        weights((4, 2, -4, -1, 0, -1), slips),
        tr("Expand 3² − (x₁ − 1)² − (x₂ + 2)².", "展开 3² − (x₁ − 1)² − (x₂ + 2)²。"),
        "9 − (x₁² − 2x₁ + 1) − (x₂² + 4x₂ + 4) = 4 + 2x₁ − 4x₂ − x₁² − x₂²",
        "w = (4, 2, -4, -1, 0, -1)",
    )


def turned_ellipse() -> Exercise:
    slips: dict = {
        (4, 0, 0, -5, 12, -5): tr("x₁x₂ is counted twice.", "x₁x₂ 算了两次。"),
        (4, 0, 0, -5, 3, -5): tr("(a + b)² has 2ab in it, not ab.", "(a + b)² 里是 2ab，不是 ab。"),
        (4, 0, 0, -5, -6, -5): tr("x₁x₂ has the wrong sign.", "x₁x₂ 的符号错了。"),
        (4, 0, 0, -5, -5, 6): tr("The order is x₁², x₁x₂, x₂².", "顺序应为 x₁²、x₁x₂、x₂²。"),
    }
    return Exercise(
        weights((4, 0, 0, -5, 6, -5), slips),
        tr("Inside, the left side is smaller than 4.", "在椭圆内，等式左边小于 4。"),
        "4 − (x₁² + 2x₁x₂ + x₂²) − 4(x₁² − 2x₁x₂ + x₂²) = 4 − 5x₁² + 6x₁x₂ − 5x₂²",
        "w = (4, 0, 0, -5, 6, -5)",
    )


def crossing() -> Exercise:
    def judge(answer: Any) -> None:
        conic = classify_conic(vector(answer, 6))
        right = conic.kind == "crossing lines" and equal(conic.centre, (1, 0))
        need(right, tr(f"Yours is: {conic}.", f"你的曲线是：{conic}。"))

    return Exercise(
        judge,
        tr("A product is 0 where either factor is.", "只要有一个因子为 0，乘积就是 0。"),
        tr("One of many: (x₁ − 1)·x₂ = −x₂ + x₁x₂.", "答案很多，例如 (x₁ − 1)·x₂ = −x₂ + x₁x₂。"),
        "w = (0, 0, -1, 0, 1, 0)",
    )


def centre() -> Exercise:
    def solve(w: np.ndarray, square: int = 2, cross: int = 1, sign: int = -1) -> np.ndarray:
        A = [[square * w[3], cross * w[4]], [cross * w[4], square * w[5]]]
        return np.linalg.solve(A, sign * w[1:3])

    cases = [(np.array(w, float),) for w in [(4, 2, -4, -1, 0, -1), (33, -20, -4, 3, 2, 3)]]
    slips: dict = {
        lambda w: solve(w, sign=1): tr("Both signs are wrong.", "两个坐标的符号都反了。"),
        lambda w: solve(w, square=1): tr("The derivative of x² is 2x.", "x² 的导数是 2x。"),
        lambda w: solve(w, cross=0): tr(
            "The x₁x₂ term moves the centre too.", "x₁x₂ 项也会影响中心。"
        ),
        lambda w: solve(w, cross=2): tr("x₁x₂ is counted twice.", "x₁x₂ 算了两次。"),
    }
    return Exercise(
        lambda f: compare(f, cases, solve, slips),
        tr("At the centre both partial derivatives are 0.", "在中心处，两个偏导数都是 0。"),
        "w₁ + 2w₃x₁ + w₄x₂ = 0,  w₂ + w₄x₁ + 2w₅x₂ = 0",
        "def centre(w):\n"
        "    return np.linalg.solve([[2 * w[3], w[4]], [w[4], 2 * w[5]]], [-w[1], -w[2]])",
    )


EXERCISES = {"3.1": moved_circle, "3.2": turned_ellipse, "3.3": crossing, "3.4": centre}


def quiz() -> list[Question]:
    return [
        ask(
            tr(
                "What is w̃ = (−1, −2, −3) on (1, x₁², x₂²)?",
                "在 (1, x₁², x₂²) 上，w̃ = (−1, −2, −3) 表示什么？",
            ),
            tr(
                "✗ An ellipse | That needs a constant of the opposite sign.",
                "✗ 椭圆 | 那需要常数项与另外两项异号。",
            ),
            tr(
                "✗ A hyperbola | That needs squares of opposite signs.",
                "✗ 双曲线 | 那需要两个平方项异号。",
            ),
            tr("✓ × everywhere | The score is never above −1.", "✓ 处处是 × | 得分永远不超过 −1。"),
        ),
        ask(
            tr("What does multiplying w̃ by −2 do?", "把 w̃ 乘以 −2 会怎样？"),
            tr(
                "✗ It doubles the curve's size | A score of 0 stays 0, so the curve stays.",
                "✗ 曲线放大一倍 | 得分为 0 的点仍为 0，曲线不变。",
            ),
            tr(
                "✓ It swaps the classes | Every other score changes sign.",
                "✓ 两类互换 | 其余各点的得分都变号。",
            ),
            tr(
                "✗ Nothing | That holds for a positive factor only.",
                "✗ 没有变化 | 只有乘正数才如此。",
            ),
        ),
        ask(
            tr("Which boundary can Φ₂ not draw?", "Φ₂ 画不出哪种边界？"),
            tr(
                "✓ Two separate circles | A line through both would cross the boundary four times.",
                "✓ 两个分离的圆 | 穿过两圆的直线会与边界相交四次。",
            ),
            tr("✗ Two parallel lines | x₁² − 1 does it.", "✗ 两条平行直线 | x₁² − 1 就可以。"),
            tr(
                "✗ One straight line | Set the three quadratic weights to 0.",
                "✗ 一条直线 | 把三个二次项的权重设为 0 即可。",
            ),
        ),
    ]
