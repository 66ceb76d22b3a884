"""The exercises and the quiz of lesson 09, beyond polynomials."""

import numpy as np

from course_utils.practice.answer_checks import Exercise, compare, number_judge
from course_utils.practice.multiple_choice import Question, ask
from course_utils.settings import tr


def crossed_columns() -> Exercise:
    """Exercise 9.1: count the columns of crossed features."""
    slips = {
        192: tr(
            "Those are the indicators alone. Each also gets two slopes.",
            "这只是指示变量的个数。每种组合还有两个斜率。",
        ),
        194: tr(
            "That has two slopes in all. Each combination gets its own two.",
            "这里总共只有两个斜率，而每种组合都有自己的两个。",
        ),
        384: tr(
            "That is two columns for each combination. It needs three: its indicator and two slopes.",
            "这是每种组合两列。应当是三列：指示变量和两个斜率。",
        ),
        90: tr(
            "That adds the numbers of hours, days and weathers. Combinations multiply.",
            "这是把钟点、日子和天气的种数相加，而组合数应当相乘。",
        ),
    }
    return Exercise(
        number_judge(576, slips),
        tr(
            "Count the combinations first, and then the columns of each.",
            "先数出有多少种组合，再数每种组合占几列。",
        ),
        tr(
            "There are 24 × 2 × 4 = 192 combinations, with 3 columns each. Crossing explodes, as Q does: 60 of those combinations have no training row at all.",
            "共有 24 × 2 × 4 = 192 种组合，每种 3 列。组合和次数一样，会让列数爆炸：其中 60 种组合连一行训练数据都没有。",
        ),
        "answer = 24 * 2 * 4 * 3",
    )


def hinges() -> Exercise:
    """Exercise 9.2: write a basis of hinge functions."""

    def right(u: np.ndarray, knots: np.ndarray) -> np.ndarray:
        return np.maximum(0, u[:, None] - knots)

    slips: dict = {
        lambda u, knots: right(-u, -knots): tr(
            "Those rise to the left of the knot.", "这些函数是在节点的左边上升的。"
        ),
        lambda u, knots: u[:, None] * (u[:, None] > knots): tr(
            "That jumps at the knot. A hinge starts from 0 there.",
            "这个函数在节点处有跳变。铰链函数应当在那里从 0 开始上升。",
        ),
        lambda u, knots: np.abs(u[:, None] - knots): tr(
            "That rises on both sides. A hinge is 0 on the left.",
            "这个函数向两边都上升。铰链函数在左边应当是 0。",
        ),
        lambda u, knots: right(u, knots).T: tr(
            "The rows and the columns are swapped.", "行和列颠倒了。"
        ),
    }
    cases = [(np.array([0.0, 2, 5]), np.array([1.0, 3]))]
    rng = np.random.default_rng(0)
    for count in [1, 2, 3] * 7:
        cases.append((rng.uniform(-1, 1, 4).round(2), np.sort(rng.uniform(-1, 1, count)).round(1)))
    return Exercise(
        lambda f: compare(f, cases, right, slips),
        tr(
            "u[:, None] - knots has every difference. np.maximum works entry by entry.",
            "u[:, None] - knots 给出所有的差，np.maximum 会逐个元素取较大者。",
        ),
        tr(
            "These draw the same curves as hats, but they are not local: a hinge's weight moves everything to its right.",
            "它们能画出的曲线与帽子函数相同，却不是局部的：一个铰链函数的权重会影响它右边的一切。",
        ),
        "def hinges(u, knots):\n    return np.maximum(0, u[:, None] - knots)",
    )


def radial() -> Exercise:
    """Exercise 9.3: write Gaussian radial basis functions."""

    def squares(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
        return np.sum((X[:, None] - centres) ** 2, axis=2)

    def right(X: np.ndarray, centres: np.ndarray, width: float) -> np.ndarray:
        return np.exp(-squares(X, centres) / (2 * width**2))

    slips: dict = {
        lambda X, centres, width: np.exp(-np.sqrt(squares(X, centres)) / (2 * width**2)): tr(
            "That uses the distance. It must be squared.", "这里用的是距离，应当用距离的平方。"
        ),
        lambda X, centres, width: right(X, centres, width) ** 2: tr(
            "The 2 under the fraction is missing.", "分母里漏掉了 2。"
        ),
        lambda X, centres, width: right(X, centres, np.sqrt(width)): tr(
            "That divides by 2ℓ, and not by 2ℓ².", "这里除的是 2ℓ，而不是 2ℓ²。"
        ),
        lambda X, centres, width: np.exp(-((X[:, None] - centres) ** 2) / (2 * width**2)): tr(
            "That has a bump for each feature. Sum the squares over the features, before the exp.",
            "这是每个特征各有一个鼓包。请先把各特征的平方加起来，再取指数。",
        ),
        lambda X, centres, width: right(centres, X, width): tr(
            "The rows and the columns are swapped.", "行和列颠倒了。"
        ),
    }
    cases = [(np.array([[0.0, 0], [3, 4]]), np.zeros((1, 2)), 5.0)]
    rng = np.random.default_rng(0)
    for d in [1, 2, 3] * 7:
        X, centres = (rng.uniform(-1, 1, (rows, d)).round(1) for rows in (3, 2))
        cases.append((X, centres, round(rng.uniform(1.2, 3), 1)))
    return Exercise(
        lambda f: compare(f, cases, right, slips),
        tr(
            "Two loops will do. Or use X[:, None] - centres, whose axes are points, centres and features, and sum over the last.",
            "写两层循环就行。也可以用 X[:, None] - centres，它的三个轴依次是点、中心、特征，对最后一个轴求和。",
        ),
        tr(
            "Only distances matter, so the features must be on comparable scales.",
            "起作用的只有距离，所以各个特征的尺度必须相当。",
        ),
        "def radial(X, centres, width):\n"
        "    squares = np.sum((X[:, None] - centres) ** 2, axis=2)\n"
        "    return np.exp(-squares / (2 * width**2))",
    )


def height_of_a_wave() -> Exercise:
    """Exercise 9.4: find the range of a sine plus a cosine."""
    slips = {
        5: tr(
            "That is A, from the middle to the top. The lowest point is as far below.",
            "这是 A，即从中线到最高点的距离。最低点在中线下方同样远的地方。",
        ),
        **dict.fromkeys(
            [7, 14],
            tr(
                "That adds 3 and 4, but the sine and the cosine do not peak at the same time.",
                "这是把 3 和 4 直接相加，但正弦和余弦并不同时达到峰值。",
            ),
        ),
        8: tr(
            "That is the cosine's swing alone. The sine adds to it.",
            "这只是余弦一项的起伏，正弦也有贡献。",
        ),
    }
    return Exercise(
        number_judge(10, slips),
        tr(
            "A cos θ = 3 and A sin θ = 4. Square both, and add.",
            "A cos θ = 3，A sin θ = 4。把两式平方后相加。",
        ),
        tr(
            "A² = 3² + 4², so the wave runs from −5 to 5.",
            "A² = 3² + 4²，所以这个波在 −5 与 5 之间起伏。",
        ),
        "answer = 2 * 5",
    )


EXERCISES = {"9.1": crossed_columns, "9.2": hinges, "9.3": radial, "9.4": height_of_a_wave}


def quiz() -> list[Question]:
    return [
        ask(
            tr(
                "A feature is the wind's direction, from 0 to 359 degrees. Which columns respect what it means?",
                "某个特征是风向，取值从 0 到 359 度。哪种列符合它的含义？",
            ),
            tr(
                "✗ Its first three powers | They put 359 as far from 0 as can be.",
                "✗ 它的一至三次幂 | 这样 359 和 0 就成了相距最远的两个值。",
            ),
            tr(
                "✗ Hinges at even steps | Nothing makes the two ends of the chain meet.",
                "✗ 等距排列的铰链函数 | 没有什么能让折线的两端接上。",
            ),
            tr(
                "✓ A sine and a cosine | They make 359 a neighbour of 0.",
                "✓ 一对正弦和余弦 | 这样 359 和 0 就是邻居了。",
            ),
        ),
        ask(
            tr(
                "A model is a constant plus radial bumps. What does it predict far from all their centres?",
                "某个模型由常数项和若干径向基函数组成。在远离所有中心的地方，它会预测什么？",
            ),
            tr(
                "✗ The nearest point's label | That is closer to what bins do.",
                "✗ 最近那个点的标签 | 这更像是分箱的行为。",
            ),
            tr(
                "✗ Ever larger values | That is what polynomials do.",
                "✗ 绝对值越来越大的数 | 这是多项式的行为。",
            ),
            tr(
                "✓ The weight w₀ | Every bump has faded to 0 there.",
                "✓ 权重 w₀ 的值 | 在那里，每个鼓包都已衰减到 0。",
            ),
        ),
        ask(
            tr(
                "From 1,000 columns you keep the 10 that agree best with y. Then you cross-validate on the same rows. E_val will tend to be…",
                "你从 1,000 列中留下与 y 最相关的 10 列，再在同一批数据上做交叉验证。E_val 往往会……",
            ),
            tr(
                "✓ too low | The held-out labels helped to choose the columns. Choose inside each turn.",
                "✓ 偏低 | 留作验证的标签参与了挑选。应当在每一轮的内部挑选。",
            ),
            tr(
                "✗ honest | Choosing columns is learning a Φ, and this one saw every label.",
                "✗ 可信 | 挑选列就是在学习 Φ，而这个 Φ 见过所有的标签。",
            ),
            tr(
                "✗ too high | The chosen columns fit the held-out rows better than they will fit new ones.",
                "✗ 偏高 | 选中的列在验证数据上的表现，会好于在新数据上的表现。",
            ),
        ),
        ask(
            tr(
                "A model has an indicator for each shop, and one column for the price. What can it not express?",
                "某个模型给每家商店配了一个指示变量，另有一列是价格。它表示不了下面哪一点？",
            ),
            tr(
                "✗ One shop sells more than another | Each indicator's weight shifts its own shop.",
                "✗ 一家店比另一家卖得多 | 每个指示变量的权重都能单独平移自己那家店。",
            ),
            tr(
                "✓ A discount works better in one shop | That is an interaction, and needs the product of indicator and price.",
                "✓ 降价在某家店更见效 | 这是交互作用，需要指示变量与价格的乘积。",
            ),
            tr(
                "✗ Sales fall as the price goes up | A negative weight on the price does that.",
                "✗ 价格越高，销量就越低 | 让价格的权重为负就行了。",
            ),
        ),
    ]
