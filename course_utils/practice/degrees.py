"""The exercises of lessons 04 to 06: what a degree costs, and how to choose it."""

from itertools import count
from math import comb
from typing import Any

import numpy as np

from course_utils.practice.judges import Exercise, compare, need, number, vector, weights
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


def unit_box() -> Exercise:
    def right(train: np.ndarray, X: np.ndarray, axis: int | None = 0) -> np.ndarray:
        return 2 * (X - train.min(axis)) / np.ptp(train, axis) - 1

    slips: dict = {
        lambda t, X: right(X, X): tr(
            "The range must come from X_train alone.", "范围只能由 X_train 决定。"
        ),
        lambda t, X: right(t, X, None): tr(
            "Scale each column by its own range.", "每一列要用各自的范围。"
        ),
        lambda t, X: (right(t, X) + 1) / 2: tr(
            "That is [0, 1], not [−1, 1].", "这是 [0, 1]，不是 [−1, 1]。"
        ),
    }
    train = np.array([[170.0, 3000], [230, 6000], [200, 3500]])
    cases = [(train, train), (train, np.array([[185.0, 4500], [260, 3000]]))]
    return Exercise(
        lambda f: compare(f, cases, right, slips),
        tr(
            "X_train.min(axis=0) gives each column's minimum.",
            "X_train.min(axis=0) 给出每一列的最小值。",
        ),
        tr(
            "New rows may fall outside the box. That is as it should be.",
            "新数据可能落在区间之外，这是正常的。",
        ),
        "def to_unit_box(X_train, X):\n    low, high = X_train.min(axis=0), X_train.max(axis=0)\n"
        "    return 2 * (X - low) / (high - low) - 1",
    )


def one_standard_error() -> Exercise:
    slips = {
        4: tr(
            "That is the lowest error; a simpler Q is as good.",
            "这是误差最低的，但更简单的 Q 同样好。",
        ),
        2: tr("Use the standard error of the best degree.", "要用最好的那个次数的标准误。"),
    }
    return Exercise(
        number(3, slips),
        tr(
            "Find the lowest error, and add its standard error.",
            "先找出最低的误差，再加上它的标准误。",
        ),
        tr(
            "The bar is 0.10 + 0.02, and Q = 3 is the first under it.",
            "门槛是 0.10 + 0.02，Q = 3 最先低于它。",
        ),
        "Q = 3",
    )


def baseline() -> Exercise:
    def right(train: np.ndarray, test: np.ndarray) -> float:
        return np.mean(test != np.sign(train.sum()))

    slips: dict = {
        lambda a, b: right(b, b): tr(
            "The majority must come from y_train.", "多数类要由 y_train 决定。"
        ),
        lambda a, b: right(a, a): tr("Measure the error on y_test.", "误差要在 y_test 上计算。"),
        lambda a, b: 1 - right(a, b): tr("That is the accuracy.", "这是正确率。"),
    }
    cases = [(np.array([1, 1, -1]) * k, np.array([-1, -1, -1, 1])) for k in (1, -1)]
    return Exercise(
        lambda f: compare(f, cases, right, slips),
        tr(
            "Even a constant is learned from the training set.",
            "即使是常数预测，也要从训练集学来。",
        ),
        tr(
            "Choose on the training labels, measure on the test labels.",
            "用训练标签做选择，用测试标签算误差。",
        ),
        "def baseline_error(y_train, y_test):\n"
        "    return np.mean(y_test != (1 if y_train.sum() > 0 else -1))",
    )


EXERCISES = {"4.1": terms, "4.2": largest_degree, "4.3": cover, "4.4": collinear}
EXERCISES |= {"5.1": padding, "5.2": interpolation, "5.3": ladder}
EXERCISES |= {"6.1": baseline, "6.2": one_standard_error, "6.3": unit_box}
