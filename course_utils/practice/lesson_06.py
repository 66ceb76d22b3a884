"""Lesson 06, your own data: its exercises and its quiz."""

import numpy as np

from course_utils.practice.judges import (
    Exercise,
    compare,
    number,
)
from course_utils.practice.multiple_choice import Question, ask
from course_utils.settings import tr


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


EXERCISES = {"6.1": baseline, "6.2": one_standard_error, "6.3": unit_box}


def quiz() -> list[Question]:
    return [
        ask(
            tr(
                "You try ten degrees and report the best test error. That figure is…",
                "试了十个次数，报告其中最低的测试误差。这个数字……",
            ),
            tr(
                "✗ fair: no weight saw the test set | But the choice of Q did.",
                "✗ 公正，因为权重没见过测试集 | 但 Q 的选择见过。",
            ),
            tr(
                "✓ too low, on average | The minimum of ten noisy figures includes good luck.",
                "✓ 平均而言偏低 | 十个带噪声的数取最小，里面含有运气。",
            ),
            tr(
                "✗ too high, on average | Taking a minimum can only pull it down.",
                "✗ 平均而言偏高 | 取最小只会把它往下拉。",
            ),
        ),
        ask(
            tr(
                "Your error is 4%, and 97% of the rows are ×. How good is that?",
                "你的误差是 4%，而 97% 的样本是 ×。这个结果如何？",
            ),
            tr("✗ Excellent | Compare it with the baseline first.", "✗ 非常好 | 先和基线比一比。"),
            tr(
                "✗ Overfitted | One figure cannot show that; it takes a gap.",
                "✗ 过拟合了 | 一个数字看不出来，要看差距。",
            ),
            tr(
                "✓ Worse than a constant | Always answering × errs on 3%.",
                "✓ 还不如常数预测 | 永远回答 × 只错 3%。",
            ),
        ),
        ask(
            tr(
                "You change a column from kilograms to grams. What changes?",
                "把某一列从千克换成克，什么会改变？",
            ),
            tr(
                "✓ The rounding errors | The columns of Z now differ hugely in size.",
                "✓ 舍入误差 | Z 的各列大小变得极为悬殊。",
            ),
            tr(
                "✗ The hypothesis set | The weights can absorb the factor.",
                "✗ 假设空间 | 这个倍数可以被权重吸收。",
            ),
            tr(
                "✗ d_VC | The same curves shatter the same points.",
                "✗ d_VC | 曲线还是那些曲线，能打散的点也不变。",
            ),
        ),
    ]
