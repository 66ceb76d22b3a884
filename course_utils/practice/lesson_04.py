"""Lesson 04, the cost of transforms: its exercises and its quiz."""

from itertools import count
from math import comb
from typing import Any

import numpy as np

from course_utils.practice.judges import (
    Exercise,
    compare,
    need,
    number,
    vector,
)
from course_utils.practice.multiple_choice import Question, ask
from course_utils.settings import tr


def terms() -> Exercise:
    slips = {
        285: tr("The constant column is missing.", "漏掉了常数列。"),
        220: tr("That is degree 3 alone; add the lower degrees.", "这只是三次项，还要加上低次项。"),
        1111: tr("x₁x₂ is counted twice: order does not matter.", "x₁x₂ 算了两次：相乘不分先后。"),
        31: tr("The cross terms are missing.", "漏掉了交叉项。"),
    }
    return Exercise(
        number(286, slips),
        tr("Three stars and ten bars.", "三颗星，十块隔板。"),
        "C(13, 3) = 13 · 12 · 11 / 6 = 1 + 10 + 55 + 220",
        "n = 286",
    )


def largest_degree() -> Exercise:
    def right(d: int, budget: int) -> int:
        return next(Q for Q in count() if comb(Q + 1 + d, d) > budget)

    slips: dict = {
        lambda d, b: right(d, b) + 1: tr(
            "That is the first degree over budget.", "这是第一个超出预算的次数。"
        ),
        lambda d, b: right(d, b - 1): tr(
            "A count equal to the budget fits.", "项数正好等于预算也可以。"
        ),
        lambda d, b: right(d, b + 1): tr("The constant column counts too.", "常数列也要算在内。"),
    }
    cases = [(2, 100), (2, 6), (2, 9), (10, 1000), (1, 300), (64, 50)]
    return Exercise(
        lambda f: compare(f, cases, right, slips),
        tr("Go up while the next degree still fits.", "只要再升一次还放得下，就继续升。"),
        tr(
            "The count grows with Q, so stop at the first misfit.",
            "项数随 Q 递增，第一次放不下时就停。",
        ),
        "def largest_degree(d, budget):\n    Q = 0\n"
        "    while n_terms(d, Q + 1) <= budget:\n        Q += 1\n    return Q",
    )


def cover() -> Exercise:
    slips = {
        512: tr(
            "That is all of them; six terms cannot shatter nine.",
            "这是全部标法；六项打散不了九个点。",
        ),
        219: tr("Double it: −w̃ gives the opposite labelling.", "还要乘 2：−w̃ 给出相反的标法。"),
        326: tr("Φ₂ has six terms, so k runs up to 5.", "Φ₂ 有六项，所以 k 取到 5。"),
        494: tr("k stops at n − 1 = 5.", "k 只取到 n − 1 = 5。"),
    }
    return Exercise(
        number(438, slips),
        tr("Use Cover's count with N = 9 and n = 6.", "在 Cover 公式中取 N = 9，n = 6。"),
        "2 · (1 + 8 + 28 + 56 + 70 + 56)",
        "n = 438",
    )


def collinear() -> Exercise:
    def judge(answer: Any) -> None:
        y = vector(answer, 5)
        need(np.all(np.abs(y) == 1), tr("Labels are +1 or −1.", "标签只能是 +1 或 −1。"))
        k = np.count_nonzero(np.diff(y))
        need(k > 2, tr(f"A quadratic can change sign {k} time(s).", f"二次函数可以变号 {k} 次。"))

    return Exercise(
        judge,
        tr(
            "Along a line, the score is a quadratic in one variable.",
            "沿着直线看，得分是一元二次函数。",
        ),
        tr(
            "It has at most two roots, so change sign three times.",
            "它至多有两个根，所以让标签变号三次。",
        ),
        "labels = (1, -1, 1, -1, -1)",
    )


EXERCISES = {"4.1": terms, "4.2": largest_degree, "4.3": cover, "4.4": collinear}


def quiz() -> list[Question]:
    return [
        ask(
            tr(
                "With d = 2 and a large Q, doubling Q multiplies the terms by about…",
                "d = 2 且 Q 较大时，Q 加倍，项数约变为几倍？",
            ),
            tr("✗ 2 | That would hold without the cross terms.", "✗ 2 | 没有交叉项时才是这样。"),
            tr("✓ 4 | There are about Q²/2 of them.", "✓ 4 | 项数约为 Q²/2。"),
            tr(
                "✗ 2^Q | For a fixed d the growth is polynomial.",
                "✗ 2^Q | d 固定时，项数按多项式增长。",
            ),
        ),
        ask(
            tr(
                "Φ₂ cannot shatter six points on a circle. So…", "Φ₂ 打散不了共圆的六个点，这说明……"
            ),
            tr(
                "✗ d_VC is below 6 | One shattered set of six is enough, and scattered points give one.",
                "✗ d_VC 小于 6 | 只要有一组六个点能被打散就够了，散布的点就可以。",
            ),
            tr(
                "✗ Φ₂ cannot draw a circle | It can, and that makes the six rows of Z dependent.",
                "✗ Φ₂ 画不出圆 | 它画得出，Z 的六行正因此线性相关。",
            ),
            tr(
                "✓ those points are special | They lie on one conic, so Z loses a dimension.",
                "✓ 这些点位置特殊 | 它们在同一条二次曲线上，Z 少了一维。",
            ),
        ),
        ask(
            tr(
                "You plot the data, then choose a three-term Φ. Which d_VC applies?",
                "看过数据图之后再选一个三项的 Φ，该按多大的 d_VC 算？",
            ),
            tr(
                "✓ That of all you might have chosen | Your eye was the first stage of the algorithm.",
                "✓ 按你可能选中的全部假设算 | 你的眼睛已是算法的第一步。",
            ),
            tr(
                "✗ 3 | Only for a Φ that was fixed before you saw the labels.",
                "✗ 3 | 只有在看到标签之前就定下 Φ 才是 3。",
            ),
            tr(
                "✗ Less, since you used insight | Insight from these labels is fitting them.",
                "✗ 更小，因为用了洞察力 | 从这些标签得来的洞察，就是在拟合它们。",
            ),
        ),
    ]
