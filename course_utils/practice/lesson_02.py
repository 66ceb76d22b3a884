"""Lesson 02, the quadratic hypothesis: its exercises and its quiz."""

from typing import Any

import numpy as np

from course_utils.maths.transforms import phi
from course_utils.practice.judges import (
    Exercise,
    call,
    need,
    weights,
)
from course_utils.practice.multiple_choice import Question, ask
from course_utils.settings import tr


def small_circle() -> Exercise:
    return Exercise(
        weights((-0.25, 1, 1), {(-0.5, 1, 1): tr("The radius must be squared.", "半径要平方。")}),
        tr("Outside the circle, x₁² + x₂² > r².", "在圆外，x₁² + x₂² > r²。"),
        tr("○ where x₁² + x₂² − 0.5² is positive.", "x₁² + x₂² − 0.5² 为正的地方是 ○。"),
        "w = (-0.25, 1, 1)",
    )


def _transformed(function: Any, X: np.ndarray) -> np.ndarray:
    Z = call(function, X)
    need(
        Z.ndim == 2 and len(Z) == len(X),
        tr("Return one row for each point.", "每个点应当对应一行。"),
    )
    has_constant = np.any((np.ptp(Z, axis=0) == 0) & (Z[0] != 0))
    need(has_constant, tr("The constant column is missing.", "缺少常数列。"))
    return Z


def xor() -> Exercise:
    def judge(function: Any) -> None:
        X = np.random.default_rng(0).uniform(-1, 1, (400, 2))
        Z, plus = _transformed(function, X), X[:, 0] * X[:, 1] > 0
        need(Z.shape[1] == 2, tr("Two columns are enough.", "两列就够了。"))
        need(
            any(z[plus].min() > z[~plus].max() or z[plus].max() < z[~plus].min() for z in Z.T),
            tr(
                "No threshold on your feature parts the classes.",
                "在你的特征上找不到能分开两类的阈值。",
            ),
        )

    return Exercise(
        judge,
        tr("Which operation is positive when two signs agree?", "哪种运算在两数同号时为正？"),
        tr("x₁x₂ is positive exactly on the ○ quadrants.", "x₁x₂ 恰好在 ○ 所在的象限为正。"),
        "def phi_xor(X):\n    return np.column_stack([np.ones(len(X)), X[:, 0] * X[:, 1]])",
    )


def quadratic() -> Exercise:
    def judge(function: Any) -> None:
        X = np.random.default_rng(0).uniform(-1, 1, (30, 3))
        Z, rank = _transformed(function, X), np.linalg.matrix_rank
        need(
            rank(Z) == Z.shape[1],
            tr("A term is counted twice: x₁x₂ is x₂x₁.", "有一项重复了：x₁x₂ 就是 x₂x₁。"),
        )
        names = "1 x₁ x₂ x₃ x₁² x₁x₂ x₁x₃ x₂² x₂x₃ x₃²"
        terms = zip(names.split(), phi(X, 2).T, strict=True)
        lacking = ", ".join(name for name, z in terms if rank(np.c_[Z, z], 1e-9) > Z.shape[1])
        need(not lacking, tr(f"Missing: {lacking}.", f"缺少：{lacking}。"))
        need(Z.shape[1] == 10, tr("Some column is not quadratic.", "有一列不是二次以内的项。"))

    return Exercise(
        judge,
        tr("Multiply x_i by x_j only for j ≥ i.", "只对 j ≥ i 计算 x_i 与 x_j 的乘积。"),
        tr("One constant, three features and six products.", "一个常数、三个特征、六个乘积。"),
        "def phi2(X):\n"
        "    products = [X[:, i] * X[:, j] for i in range(3) for j in range(i, 3)]\n"
        "    return np.column_stack([np.ones(len(X)), X, *products])",
    )


EXERCISES = {"2.1": small_circle, "2.2": xor, "2.3": quadratic}


def quiz() -> list[Question]:
    return [
        ask(
            tr("In what is the score w̃ᵀΦ₂(x) linear?", "得分 w̃ᵀΦ₂(x) 关于什么是线性的？"),
            tr(
                "✗ In x | It holds x₁², which is why the boundary bends.",
                "✗ 关于 x | 它含有 x₁²，边界正因此而弯曲。",
            ),
            tr(
                "✓ In w̃ | That is all a linear learner needs.",
                "✓ 关于 w̃ | 线性算法需要的仅此而已。",
            ),
            tr(
                "✗ In neither | Double w̃, and the score doubles.", "✗ 都不是 | w̃ 加倍，得分也加倍。"
            ),
        ),
        ask(
            tr(
                "You have learned w̃. How do you classify a new x?",
                "学到 w̃ 之后，怎样对新的 x 分类？",
            ),
            tr(
                "✗ Map w̃ back to X with the inverse of Φ | Φ may have none: (x₁², x₂²) forgets the signs.",
                "✗ 用 Φ 的逆把 w̃ 映回 X | Φ 未必可逆：(x₁², x₂²) 丢掉了正负号。",
            ),
            tr(
                "✗ Take sign(w̃ᵀx) | The weights belong to the columns of Z, not of X.",
                "✗ 计算 sign(w̃ᵀx) | 这些权重对应 Z 的各列，而不是 X 的。",
            ),
            tr(
                "✓ Take sign(w̃ᵀΦ(x)) | The point goes to Z by the same Φ as the training data.",
                "✓ 计算 sign(w̃ᵀΦ(x)) | 新的点经由与训练数据相同的 Φ 进入 Z 空间。",
            ),
        ),
        ask(
            tr(
                "(1, x₁², x₂²) fails on a circle centred at (0.4, 0.3). What helps?",
                "(1, x₁², x₂²) 学不会圆心在 (0.4, 0.3) 的圆，怎么办？",
            ),
            tr(
                "✓ Adding x₁ and x₂ | Expanding (x₁ − 0.4)² gives a term in x₁.",
                "✓ 加入 x₁ 和 x₂ | 展开 (x₁ − 0.4)² 会出现一次项。",
            ),
            tr(
                "✗ A better algorithm | It can only choose among the curves that Φ offers.",
                "✗ 换更好的算法 | 算法只能在 Φ 提供的曲线中挑选。",
            ),
            tr(
                "✗ More data | x and −x would still get the same label.",
                "✗ 增加数据 | x 和 −x 仍会得到相同的标签。",
            ),
        ),
    ]
