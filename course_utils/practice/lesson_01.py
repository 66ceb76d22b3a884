"""Lesson 01, linear models: its exercises and its quiz."""

from typing import Any

import numpy as np

from course_utils.maths.transforms import phi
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


def line() -> Exercise:
    slips: dict = {
        (1, -2, -1): tr("w₁ and w₂ are exchanged.", "w₁ 和 w₂ 写反了。"),
        (1, 1, 2): tr(
            "Check the sign of w₀: is the score 0 at (1, 0)?",
            "检查 w₀ 的符号：(1, 0) 处得分是 0 吗？",
        ),
    }
    return Exercise(
        weights((1, -1, -2), slips),
        tr(
            "The score is 0 at both points, and w₀ at the origin.",
            "两个点的得分都是 0，而原点的得分是 w₀。",
        ),
        tr(
            "The origin is ○, so take w₀ = 1. Then 1 + w₁ = 0 and 1 + 0.5 w₂ = 0.",
            "原点是 ○，所以取 w₀ = 1。再由 1 + w₁ = 0 和 1 + 0.5 w₂ = 0 解出其余两个。",
        ),
        "w = (1, -1, -2)",
    )


def update() -> Exercise:
    def judge(answer: Any) -> None:
        w = vector(answer, 3)
        need(
            not equal(w, (1, 4, 0)),
            tr("You added z; PLA adds y·z.", "你加的是 z，而 PLA 加的是 y·z。"),
        )
        need(
            not equal(w, (0, -2, -2)),
            tr("w₀ is updated too: z₀ = 1.", "w₀ 也要更新，因为 z₀ = 1。"),
        )
        need(
            equal(w, (-1, -2, -2)),
            tr("Compute w + y·z with z = (1, 3, 1).", "请用 z = (1, 3, 1) 计算 w + y·z。"),
        )

    return Exercise(
        judge,
        tr("Put a 1 in front of x first.", "先在 x 前面补一个 1。"),
        tr(
            "The score is 2 but y = −1, a mistake. So subtract z = (1, 3, 1). The new score is −9.",
            "得分是 2 而 y = −1，判错了，所以减去 z = (1, 3, 1)。新的得分是 −9。",
        ),
        "w = (-1, -2, -2)",
    )


def count_mistakes() -> Exercise:
    Z, y = phi([[-2], [-1], [0], [1], [2]], 1), np.array([-1, 1, -1, 1, 1])
    cases = [(Z, y, np.array(w)) for w in [(0.5, 1.0), (0.0, 1.0), (1.0, -1.0), (0.0, 0.0)]]
    tie = tr("A score of exactly 0 predicts −1.", "得分恰好为 0 时预测为 −1。")
    slips: dict = {
        lambda Z, y, w: np.mean((Z @ w > 0) != (y > 0)): tr(
            "Give the count, not the share.", "要的是个数，不是比例。"
        ),
        lambda Z, y, w: np.sum((Z @ w > 0) == (y > 0)): tr(
            "You count the right ones.", "你数的是判对的点。"
        ),
        lambda Z, y, w: np.sum(np.sign(Z @ w) != y): tie,
        lambda Z, y, w: np.sum(y * (Z @ w) < 0): tie,
        lambda Z, y, w: np.sum((Z @ w >= 0) != (y > 0)): tie,
    }
    return Exercise(
        lambda f: compare(f, cases, lambda Z, y, w: np.sum((Z @ w > 0) != (y > 0)), slips),
        tr("Z @ w gives all the scores at once.", "Z @ w 一次就能算出所有得分。"),
        tr(
            "Turn scores into ±1, compare with y, and add up.", "把得分变成 ±1，与 y 比较，再求和。"
        ),
        "def count_mistakes(Z, y, w):\n    return np.sum(np.where(Z @ w > 0, 1, -1) != y)",
    )


EXERCISES = {"1.1": line, "1.2": update, "1.3": count_mistakes}


def quiz() -> list[Question]:
    return [
        ask(
            tr(
                "What does a small d_VC promise, given enough data?",
                "数据足够多时，较小的 d_VC 保证了什么？",
            ),
            tr(
                "✗ A small E_out | On the circle data every line has a large E_out.",
                "✗ E_out 很小 | 在圆形数据上，每条直线的 E_out 都很大。",
            ),
            tr(
                "✓ E_out close to E_in | It bounds the gap. Whether both are small is another matter.",
                "✓ E_out 接近 E_in | 它限制的是差距，两者是否都小是另一回事。",
            ),
            tr(
                "✗ A small E_in | Fewer hypotheses make a small E_in harder to reach.",
                "✗ E_in 很小 | 假设越少，E_in 反而越难降下来。",
            ),
        ),
        ask(
            tr(
                "PLA is still updating after a million steps. What do you know?",
                "PLA 更新一百万次后仍未停止，你能断定什么？",
            ),
            tr(
                "✗ No line separates the data | Likely, but a very thin margin is slow too.",
                "✗ 数据线性不可分 | 很有可能，但间隔极窄时也会很慢。",
            ),
            tr(
                "✗ Its weights are its best so far | An update can raise E_in. That is why pocket exists.",
                "✗ 当前权重是迄今最好的 | 更新可能使 E_in 上升，所以才需要口袋算法。",
            ),
            tr(
                "✓ Neither of these | PLA proves separability by stopping, and nothing by running on.",
                "✓ 以上都不能断定 | PLA 停下来能证明可分，不停则什么也证明不了。",
            ),
        ),
        ask(
            tr(
                "Which learner objects to a point with y = +1 and a score of 10?",
                "一个点 y = +1、得分为 10，哪种算法会对它不满？",
            ),
            tr(
                "✓ Least squares | It wants a score of 1, and pays (10 − 1)² = 81.",
                "✓ 最小二乘 | 它希望得分是 1，为此付出 (10 − 1)² = 81。",
            ),
            tr(
                "✗ Logistic regression | Its loss there is ln(1 + e⁻¹⁰), almost 0.",
                "✗ 逻辑回归 | 它在这里的损失是 ln(1 + e⁻¹⁰)，几乎为 0。",
            ),
            tr("✗ PLA | It looks only at mistakes.", "✗ PLA | 它只关心判错的点。"),
        ),
    ]
