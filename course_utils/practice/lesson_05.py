"""The exercises and the quiz of lesson 05, structured hypothesis sets."""

from typing import Any

import numpy as np

from course_utils.maths.transforms import n_terms
from course_utils.practice.answer_checks import (
    Exercise,
    WrongAnswer,
    as_vector,
    compare,
    equal,
    require,
    weights_judge,
)
from course_utils.practice.multiple_choice import Question, ask
from course_utils.settings import tr


def padding() -> Exercise:
    """Exercise 5.1: write a quadratic's weights as those of a cubic."""
    slips: dict = {
        (0.6, -1, -2, 0, 0, 0, 0, 0, 0, 0): tr(
            "That puts the weights of the squares on x₁ and x₂.",
            "这样就把平方项的权重放到了 x₁ 和 x₂ 上。",
        ),
        (0.6, 0, 0, -1, -2, 0, 0, 0, 0, 0): tr(
            "That puts the weight of x₂² on x₁x₂, which comes before it.",
            "这样就把 x₂² 的权重放到了排在它前面的 x₁x₂ 上。",
        ),
    }
    return Exercise(
        weights_judge((0.6, 0, 0, -1, 0, -2, 0, 0, 0, 0), slips),
        tr("term_names(2, 3) lists the columns.", "term_names(2, 3) 会列出各列的名字。"),
        tr(
            "Each weight stays with its term; the rest get 0.",
            "每个权重跟着自己的项走，其余都填 0。",
        ),
        "answer = (0.6, 0, 0, -1, 0, -2, 0, 0, 0, 0)",
    )


def interpolation() -> Exercise:
    """Exercise 5.2: find the lowest degree with as many terms as there are points."""

    def judge(answer: Any) -> None:
        (given,) = as_vector(answer, 1)
        require(
            given.is_integer() and 0 <= given <= 1000,
            tr("Give a whole number from 0 to 1,000.", "请给出 0 到 1,000 之间的整数。"),
        )
        Q = int(given)
        columns = n_terms(2, Q)
        require(
            columns >= 300,
            tr(
                f"Q = {Q} has {columns} column(s), fewer than the 300 points.",
                f"Q = {Q} 时有 {columns} 列，少于点数 300。",
            ),
        )
        require(
            n_terms(2, Q - 1) < 300,
            tr(
                f"Q = {Q} has {columns:,} columns, the constant included. A smaller Q also reaches 300.",
                f"算上常数列，Q = {Q} 时有 {columns:,} 列。更小的 Q 也能达到 300 列。",
            ),
        )

    return Exercise(
        judge,
        tr("Two features give (Q + 1)(Q + 2)/2 terms.", "两个特征时有 (Q + 1)(Q + 2)/2 项。"),
        "23 · 24 / 2 = 276 < 300 = 24 · 25 / 2",
        "answer = 23",
    )


def first_good_enough() -> Exercise:
    """Exercise 5.3: write a function that finds the first degree whose E_in meets a target."""

    def right(e_in: list[float], target: float) -> int:
        return next((Q for Q, e in enumerate(e_in) if e <= target), len(e_in) - 1)

    slips: dict = {
        lambda e_in, target: np.argmin(e_in): tr(
            "That is the degree with the lowest E_in, whatever the target.",
            "这是 E_in 最低的那个次数，与目标无关。",
        ),
        lambda e_in, target: right(e_in, target) + 1: tr(
            "That is one too high. Degrees count from 0.", "结果大了 1。次数从 0 数起。"
        ),
        lambda e_in, target: right(e_in, target - 1e-9): tr(
            "That passes over an error equal to the target, which is good enough.",
            "误差等于目标就算够好，这个结果却跳过了它。",
        ),
    }
    cases = [([0.5, 0.4, 0.12, 0.1, 0.02], target) for target in (0.15, 0.1, 0.6, 0.01)]
    # These rise as well as fall, as the 0/1 error of least squares does.
    rng = np.random.default_rng(0)
    for length in [*range(2, 8)] * 5:
        cases.append(((rng.integers(1, 10, length) / 20).tolist(), int(rng.integers(6)) / 20))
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


def union_bound() -> Exercise:
    """Exercise 5.4: divide δ among eight degrees, for the union bound."""
    slips = {
        0.04: tr("That is the whole of δ.", "这是全部的 δ。"),
        0.02: tr(
            "That shares δ between two levels, but the ladder could have reached eight.",
            "这是把 δ 分给两级的结果，而梯子本来有可能爬到第八级。",
        ),
        0.01: tr(
            "That is δ/2², the lesson's share. Here the levels are treated alike.",
            "这是课文里的分法 δ/2²，而本题对各级一视同仁。",
        ),
    }

    def judge(answer: Any) -> None:
        (share,) = as_vector(answer, 1)
        if equal(share, 0.04 / 8):
            return
        total = tr(
            f"Eight levels at {share:g} each add up to {8 * float(share):g}, not 0.04.",
            f"八级各取 {share:g}，合计是 {8 * float(share):g}，而不是 0.04。",
        )
        remarks = [why for slip, why in slips.items() if equal(share, slip)]
        raise WrongAnswer("\n".join([*remarks, total]))

    return Exercise(
        judge,
        tr(
            "The shares were fixed before you knew where the ladder would stop.",
            "各级的份额，在你知道梯子停在哪里之前就已经定好了。",
        ),
        tr(
            "Each of the eight levels gets its share, whether or not it is ever tried.",
            "八级中的每一级都要分到一份，不论后来是否试到了它。",
        ),
        "answer = 0.04 / 8",
    )


EXERCISES = {"5.1": padding, "5.2": interpolation, "5.3": first_good_enough, "5.4": union_bound}


def quiz() -> list[Question]:
    return [
        ask(
            tr(
                "Under least squares, which of these cannot rise with Q?",
                "使用最小二乘时，下面哪个量不可能随 Q 上升？",
            ),
            tr(
                "✗ The share of mistakes on the sample | It is not what is minimised, and it often rises.",
                "✗ 样本上判错的比例 | 被最小化的不是它，它常常上升。",
            ),
            tr(
                "✓ The squared error on the sample | The old weights, padded with zeros, are still on offer.",
                "✓ 样本上的平方误差 | 原来的权重补上零，仍然可选。",
            ),
            tr(
                "✗ The gap between E_out and E_in | It usually widens once the fit follows the noise.",
                "✗ E_out 与 E_in 的差距 | 一旦开始拟合噪声，它通常就会变大。",
            ),
        ),
        ask(
            tr(
                "500 terms give E_in = 0 on 100 points. From that alone, E_out…",
                "500 项在 100 个点上做到了 E_in = 0。单凭这一点，E_out……",
            ),
            tr(
                "✓ is still an open question | With so many terms, coin flips would get E_in = 0 too. It takes unseen points to tell.",
                "✓ 仍然是个未知数 | 项数这么多，抛硬币得到的标签也能做到 E_in = 0。要用没见过的点才能判断。",
            ),
            tr(
                "✗ is probably close to 0 | Coin flips would have been fitted just as well.",
                "✗ 多半很接近 0 | 抛硬币得到的标签也能拟合得这么好。",
            ),
            tr(
                "✗ is about that of a coin flip | It may be far better: Q = 100 on the circle gave about 0.25.",
                "✗ 与随便乱猜差不多 | 也可能好得多：圆形数据上的 Q = 100 约为 0.25。",
            ),
        ),
        ask(
            tr(
                "Why climb from Q = 1, and not descend from Q = 10?",
                "为什么从 Q = 1 往上试，而不是从 Q = 10 往下试？",
            ),
            tr(
                "✗ A lower degree has a lower E_out | Not on the circle, where the best line errs on 0.41 and a learned quadratic on about 0.16.",
                "✗ 次数越低，E_out 就越低 | 圆形数据就不是这样：最好的直线误差为 0.41，学到的二次曲线约为 0.16。",
            ),
            tr(
                "✓ Underfitting shows in E_in | A large E_in warns you at once. Overfitting hides behind a small one.",
                "✓ 欠拟合能从 E_in 看出来 | E_in 大，一眼就能发现；过拟合却藏在很小的 E_in 背后。",
            ),
            tr(
                "✗ Untried degrees need no share of δ | Each level that you could have reached needs its share of δ, tried or not.",
                "✗ 没试过的 Q 不必分到 δ | 有可能到达的每一级，不论是否试过，都要分到一份 δ。",
            ),
        ),
        ask(
            tr(
                "For the bound of structural risk minimisation to hold, what must be settled before you see the data?",
                "要使结构风险最小化的界成立，什么必须在看到数据之前定下来？",
            ),
            tr(
                "✗ The degree at which to stop | The data may choose it: the bound holds for all levels at once.",
                "✗ 最终停在哪一个次数 | 这可以由数据来选，因为界对各级同时成立。",
            ),
            tr(
                "✗ The learner and its starting weights | The bound covers every hypothesis of every level, however it was found.",
                "✗ 学习器及其初始权重 | 界对每一级的每个假设都成立，与它是怎么找到的无关。",
            ),
            tr(
                "✓ The chain, and each level's share of δ | Chosen after looking, they could put your favourite hypothesis first, at almost no cost.",
                "✓ 嵌套的链和 δ 的分法 | 如果看过数据再定，你就能把中意的假设排在最前面，几乎不付代价。",
            ),
        ),
    ]
