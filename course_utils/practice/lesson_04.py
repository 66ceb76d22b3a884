"""The exercises and the quiz of lesson 04, the cost of transforms."""

from itertools import count, product
from math import comb
from typing import Any

import numpy as np

from course_utils.practice.answer_checks import (
    Exercise,
    WrongAnswer,
    as_vector,
    compare,
    format_value,
    number_judge,
    require,
)
from course_utils.practice.multiple_choice import Question, ask
from course_utils.settings import tr


def terms() -> Exercise:
    """Exercise 4.1: count the terms of degree 3 in ten features."""
    slips = {
        285: tr("That is d̃, which leaves out the constant column.", "这是 d̃，没有算上常数列。"),
        220: tr("That is degree 3 alone; add the lower degrees.", "这只是三次项，还要加上低次项。"),
        1111: tr(
            "That is 1 + 10 + 10² + 10³, which counts x₁x₂ and x₂x₁ as two terms.",
            "这是 1 + 10 + 10² + 10³，把 x₁x₂ 和 x₂x₁ 算成了两项。",
        ),
        31: tr("That is the count without cross terms, such as x₁x₂.", "这是不含交叉项时的列数。"),
    }
    return Exercise(
        number_judge(286, slips),
        tr("Three stars and ten bars.", "三颗星，十块隔板。"),
        "C(13, 3) = 13 · 12 · 11 / 6 = 1 + 10 + 55 + 220",
        "answer = 286",
    )


def largest_degree() -> Exercise:
    """Exercise 4.2: write a function that finds the highest degree within a budget of columns."""

    def right(d: int, budget: int) -> int:
        return next(Q for Q in count() if comb(Q + 1 + d, d) > budget)

    slips: dict = {
        lambda d, budget: right(d, budget) + 1: tr(
            "That is the first degree over budget.", "这是第一个超出预算的次数。"
        ),
        lambda d, budget: right(d, budget - 1): tr(
            "That rejects a count equal to the budget, which still fits.",
            "列数正好等于预算时也放得下，这个结果却把它排除了。",
        ),
        lambda d, budget: right(d, budget + 1): tr(
            "That allows one column too many. The constant column counts too.",
            "这个结果多放了一列。常数列也要算在内。",
        ),
    }
    # Budgets just under, at and just over a count are where the slips differ.
    edges = [(d, comb(Q + d, d) + step) for d, Q, step in product((3, 7), (2, 5), range(-2, 3))]
    cases = [(2, 100), (2, 6), (2, 9), (10, 1000), (1, 300), (64, 50), *edges]
    return Exercise(
        lambda f: compare(f, cases, right, slips),
        tr("Go up while the next degree still fits.", "只要次数再加 1 还放得下，就继续加。"),
        tr(
            "The count grows with Q, so stop at the first misfit.",
            "项数随 Q 递增，第一次放不下时就停。",
        ),
        "def largest_degree(d, budget):\n    Q = 0\n"
        "    while n_terms(d, Q + 1) <= budget:\n        Q += 1\n    return Q",
    )


def covers_count() -> Exercise:
    """Exercise 4.3: count the separable labellings with Cover's formula."""
    slips = {
        512: tr(
            "That is all of them; six terms cannot shatter nine points.",
            "这是全部标法；六项打散不了九个点。",
        ),
        219: tr(
            "That is the sum without its factor 2: −w̃ gives the opposite labelling.",
            "这是没有乘 2 的和：−w̃ 给出相反的标法。",
        ),
        326: tr(
            "That is the count for five independent columns, as on a circle. Here there are six.",
            "这是只有五列线性无关（例如各点共圆）时的结果，这里有六列。",
        ),
        494: tr(
            "That is the count for seven columns. With six, k stops at 5.",
            "这是七列时的结果。六列时，k 只取到 5。",
        ),
        764: tr(
            "That is the count for ten points. The formula has N − 1 on top.",
            "这是十个点时的结果。公式里的组合数用的是 N − 1。",
        ),
    }
    return Exercise(
        number_judge(438, slips),
        tr("Use Cover's count with N = 9 and n = 6.", "在 Cover 公式中取 N = 9，n = 6。"),
        "2 · (1 + 8 + 28 + 56 + 70 + 56)",
        "answer = 438",
    )


def collinear() -> Exercise:
    """Exercise 4.4: label five points on a line so that no quadratic separates them."""

    def judge(answer: Any) -> None:
        y = as_vector(answer, 5)
        require(np.all(np.abs(y) == 1), tr("Labels are +1 or −1.", "标签只能是 +1 或 −1。"))
        roots = np.flatnonzero(np.diff(y)) + 1.5  # halfway between neighbours that differ
        if len(roots) > 2:
            return
        sign = "" if y[-1] > 0 else "−"
        score = sign + ("".join(f"(t − {root})" for root in roots) or "1")
        raise WrongAnswer(
            tr(
                f"Φ₂ can do that. With the points at t = 1, …, 5, the score {score} gives {format_value(y)}.",
                f"Φ₂ 能实现这组标签。设各点位于 t = 1, …, 5，得分 {score} 给出的正是 {format_value(y)}。",
            )
        )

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
        "answer = (1, -1, 1, -1, -1)",
    )


def error_bound() -> Exercise:
    """Exercise 4.5: compute the VC bound on E_out."""
    slips = {
        0.29: tr(
            "That is Ω, the ceiling on the gap. Add E_in.", "这是 Ω，即差距的上限，还要加上 E_in。"
        ),
        0.32: tr(
            "That is the bound for d_VC = 9. The constant's weight counts too.",
            "这是 d_VC = 9 时的界。常数项的权重也要算在内。",
        ),
        0.22: tr(
            "That is the bound for d_VC = 3. Count the terms, not the degree.",
            "这是 d_VC = 3 时的界。要数的是项数，而不是次数。",
        ),
    }

    def judge(answer: Any) -> None:
        given = round(float(as_vector(answer, 1)[0]), 2)
        require(given not in slips, slips.get(given, ""))
        require(given <= 0.34, tr(f"{given:g} is too large.", f"{given:g} 太大了。"))
        # The lesson's approximation of Ω gives 0.33.
        require(given >= 0.33, tr(f"{given:g} is too small.", f"{given:g} 太小了。"))

    return Exercise(
        judge,
        tr("vc_bound(N, d_vc) gives Ω.", "vc_bound(N, d_vc) 给出 Ω。"),
        "d_VC = C(5, 3) = 10, E_out ≤ 0.05 + 0.29",
        "answer = 0.05 + vc_bound(10_000, n_terms(2, 3))",
    )


EXERCISES = {
    "4.1": terms,
    "4.2": largest_degree,
    "4.3": covers_count,
    "4.4": collinear,
    "4.5": error_bound,
}


def quiz() -> list[Question]:
    return [
        ask(
            tr(
                "With d = 2 and a large Q, doubling Q multiplies the terms by about…",
                "d = 2 且 Q 较大时，Q 加倍，项数约变为几倍？",
            ),
            tr("✓ 4 | There are about Q²/2 of them.", "✓ 4 | 项数约为 Q²/2。"),
            tr(
                "✗ 2 | That would hold without products such as x₁x₂.",
                "✗ 2 | 没有交叉项时才是这样。",
            ),
            tr(
                "✗ 8 | That would hold for three features, where the count grows as Q³.",
                "✗ 8 | 三个特征时才是这样，那时项数按 Q³ 增长。",
            ),
        ),
        ask(
            tr(
                "Φ₂ fails to shatter one particular set of six points. What is its d_VC in the plane?",
                "Φ₂ 打散不了某一组六个点。它在平面上的 d_VC 是多少？",
            ),
            tr(
                "✗ It can be no more than 5 | That would need every set of six to fail, and scattered points do not.",
                "✗ 它至多是 5 | 那需要每一组六个点都打散不了，而散布的六个点是可以打散的。",
            ),
            tr(
                "✗ It may vary with the points drawn | d_VC belongs to the hypothesis set: it is the size of the largest set that can be shattered.",
                "✗ 它可能随抽到的点而变 | d_VC 是假设空间的性质，即能被打散的点集最多有几个点。",
            ),
            tr(
                "✓ It is 6 all the same | One shattered set of six is enough, and scattered points give one.",
                "✓ 它仍然等于 6 | 只要有一组六个点能被打散就够了，散布的点就可以。",
            ),
        ),
        ask(
            tr(
                "You plot the labelled data, and then choose a Φ with three terms. The VC bound applies with the d_VC of…",
                "你看过带标签的数据图之后，选了一个三项的 Φ。VC 界里的 d_VC 应当按什么来算？",
            ),
            tr(
                "✗ the transform that you finally ran | That is right for a Φ that was fixed before you saw the labels.",
                "✗ 最终实际运行的那个转换 | 在看到标签之前就定下 Φ，才能这样算。",
            ),
            tr(
                "✗ the simplest set that could fit the labels | Which set that is depends on the labels, so it was not fixed beforehand.",
                "✗ 有可能拟合这些标签的最简单空间 | 它是哪一个取决于标签，所以不是事先定好的。",
            ),
            tr(
                "✓ the range of shapes that you looked for | Your eye was the first stage of the algorithm, and could have picked any of them.",
                "✓ 看图时考虑过的各种形状 | 你的眼睛已是算法的第一步，其中任何一种都有可能被它选中。",
            ),
        ),
        ask(
            tr(
                "You raise Q on the same data, and Ω goes from 0.2 to 0.4. The real gap, E_out − E_in…",
                "在同一组数据上提高 Q，Ω 从 0.2 变成了 0.4。真实的差距 E_out − E_in 会怎样？",
            ),
            tr(
                "✗ roughly doubles too | Ω covers the worst source and the worst learner. Yours may be far kinder.",
                "✗ 也大约加倍 | Ω 要照顾最坏的分布和最坏的学习器，你遇到的情况可能好得多。",
            ),
            tr(
                "✓ is free to rise or fall | Ω is a ceiling. Raising it loosens the guarantee, and does not move what lies under it.",
                "✓ 变大变小都不奇怪 | Ω 是上限。上限升高只是保证变弱了，真实的差距未必跟着变。",
            ),
            tr(
                "✗ may stay level, but will not fall | It can fall: Ω limits it from above, and not from below.",
                "✗ 可能不变，但不会变小 | 它可以变小：Ω 只从上方限制它。",
            ),
        ),
    ]
