"""The exercises of lessons 01 to 03: lines, transforms and conics."""

from typing import Any

import numpy as np

from course_utils.conics import classify_conic
from course_utils.practice.judges import Exercise, call, compare, equal, need, vector, weights
from course_utils.settings import tr
from course_utils.transforms import phi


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


EXERCISES = {"1.1": line, "1.2": update, "1.3": count_mistakes}
EXERCISES |= {"2.1": small_circle, "2.2": xor, "2.3": quadratic}
EXERCISES |= {"3.1": moved_circle, "3.2": turned_ellipse, "3.3": crossing, "3.4": centre}
