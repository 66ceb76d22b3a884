"""Lesson 05, structured hypothesis sets: its exercises and its quiz."""

import numpy as np

from course_utils.practice.judges import (
    Exercise,
    compare,
    number,
    weights,
)
from course_utils.practice.multiple_choice import Question, ask
from course_utils.settings import tr


def padding() -> Exercise:
    slips: dict = {
        (0.6, -1, -2, 0, 0, 0, 0, 0, 0, 0): tr(
            "Those are the places of x₁ and x₂.", "那是 x₁ 和 x₂ 的位置。"
        ),
        (0.6, 0, 0, -1, -2, 0, 0, 0, 0, 0): tr("x₁x₂ comes before x₂².", "x₁x₂ 排在 x₂² 前面。"),
    }
    return Exercise(
        weights((0.6, 0, 0, -1, 0, -2, 0, 0, 0, 0), slips),
        tr("term_names(2, 3) lists the columns.", "term_names(2, 3) 会列出各列的名字。"),
        tr(
            "Each weight stays with its term; the rest get 0.",
            "每个权重跟着自己的项走，其余都填 0。",
        ),
        "w = (0.6, 0, 0, -1, 0, -2, 0, 0, 0, 0)",
    )


def interpolation() -> Exercise:
    slips = {
        24: tr("With the constant, one degree fewer is enough.", "算上常数列，低一次就够了。"),
        299: tr("That is for one feature; here there are two.", "那是一个特征的情形，这里有两个。"),
    }
    return Exercise(
        number(23, slips),
        tr("Two features give (Q + 1)(Q + 2)/2 terms.", "两个特征时有 (Q + 1)(Q + 2)/2 项。"),
        "23 · 24 / 2 = 276 < 300 = 24 · 25 / 2",
        "Q = 23",
    )


def ladder() -> Exercise:
    def right(e_in: list[float], target: float) -> int:
        return next((Q for Q, e in enumerate(e_in) if e <= target), len(e_in) - 1)

    slips: dict = {
        lambda e, t: np.argmin(e): tr(
            "That is the lowest E_in: stop earlier.", "这是 E_in 最低处，应该更早停。"
        ),
        lambda e, t: right(e, t) + 1: tr("Degrees count from 0.", "次数从 0 数起。"),
        lambda e, t: right(e, t - 1e-9): tr(
            "Equal to the target is good enough.", "等于目标就算够好。"
        ),
    }
    cases = [([0.5, 0.4, 0.12, 0.1, 0.02], target) for target in (0.15, 0.1, 0.6, 0.01)]
    return Exercise(
        lambda f: compare(f, cases, right, slips),
        tr("enumerate gives Q and E_in together.", "enumerate 能同时给出 Q 和 E_in。"),
        tr(
            "Return at the first success; else the last degree.",
            "第一次达标就返回，否则返回最后一个次数。",
        ),
        "def first_good_enough(e_in, target):\n    for Q, e in enumerate(e_in):\n"
        "        if e <= target:\n            return Q\n    return len(e_in) - 1",
    )


EXERCISES = {"5.1": padding, "5.2": interpolation, "5.3": ladder}


def quiz() -> list[Question]:
    return [
        ask(
            tr(
                "Under least squares, what can never rise with Q?",
                "使用最小二乘时，哪个量绝不会随 Q 上升？",
            ),
            tr(
                "✗ The 0/1 training error | It is not what is minimised, and it often rises.",
                "✗ 0/1 训练误差 | 被最小化的不是它，它常常上升。",
            ),
            tr(
                "✓ The squared training error | The old weights, padded with zeros, are still on offer.",
                "✓ 平方训练误差 | 原来的权重补上零，仍然可选。",
            ),
            tr(
                "✗ E_out | It rises once the fit follows the noise.",
                "✗ E_out | 一旦开始拟合噪声，它就会上升。",
            ),
        ),
        ask(
            tr(
                "500 terms give E_in = 0 on 100 points. What does that say about E_out?",
                "500 项在 100 个点上做到 E_in = 0，这对 E_out 意味着什么？",
            ),
            tr(
                "✗ It is small | Coin flips would have been fitted just as well.",
                "✗ 它很小 | 抛硬币得到的标签也能拟合得这么好。",
            ),
            tr(
                "✗ It is about 0.5 | It may be better: the smallest-norm fit often is.",
                "✗ 它约为 0.5 | 也可能更好，最小范数解常常如此。",
            ),
            tr(
                "✓ Nothing | Only points that the fit never saw can tell.",
                "✓ 什么也说明不了 | 只有没见过的点才能回答。",
            ),
        ),
        ask(
            tr(
                "Why climb from Q = 1, and not descend from Q = 10?",
                "为什么从 Q = 1 往上试，而不是从 Q = 10 往下试？",
            ),
            tr(
                "✓ A low degree fails visibly | A large E_in shows at once. Overfitting does not show in E_in.",
                "✓ 低次的失败看得见 | E_in 大一眼就能看出，过拟合却不会体现在 E_in 上。",
            ),
            tr(
                "✗ Lines always win | On the circle they are no better than guessing.",
                "✗ 直线总是最好 | 在圆形数据上，它与乱猜差不多。",
            ),
            tr(
                "✗ Trying degrees is free | You pay for the largest set that you searched.",
                "✗ 多试几次没有代价 | 你要为搜索过的最大假设空间付出代价。",
            ),
        ),
    ]
