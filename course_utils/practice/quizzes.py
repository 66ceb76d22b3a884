"""Each lesson's concept questions. An option is ✓ or ✗, its text, a |, and the reason."""

from course_utils.settings import tr

Question = tuple[str, list[tuple[bool, str, str]]]


def _ask(question: str, *options: str) -> Question:
    split = (option.split(" | ") for option in options)
    return question, [(text[0] == "✓", text[2:], why) for text, why in split]


def _linear() -> list[Question]:
    return [
        _ask(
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
        _ask(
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
        _ask(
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


def _quadratic() -> list[Question]:
    return [
        _ask(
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
        _ask(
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
        _ask(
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


def _shapes() -> list[Question]:
    return [
        _ask(
            tr(
                "What is w̃ = (−1, −2, −3) on (1, x₁², x₂²)?",
                "在 (1, x₁², x₂²) 上，w̃ = (−1, −2, −3) 表示什么？",
            ),
            tr(
                "✗ An ellipse | That needs a constant of the opposite sign.",
                "✗ 椭圆 | 那需要常数项与另外两项异号。",
            ),
            tr(
                "✗ A hyperbola | That needs squares of opposite signs.",
                "✗ 双曲线 | 那需要两个平方项异号。",
            ),
            tr("✓ × everywhere | The score is never above −1.", "✓ 处处是 × | 得分永远不超过 −1。"),
        ),
        _ask(
            tr("What does multiplying w̃ by −2 do?", "把 w̃ 乘以 −2 会怎样？"),
            tr(
                "✗ It doubles the curve's size | A score of 0 stays 0, so the curve stays.",
                "✗ 曲线放大一倍 | 得分为 0 的点仍为 0，曲线不变。",
            ),
            tr(
                "✓ It swaps the classes | Every other score changes sign.",
                "✓ 两类互换 | 其余各点的得分都变号。",
            ),
            tr(
                "✗ Nothing | That holds for a positive factor only.",
                "✗ 没有变化 | 只有乘正数才如此。",
            ),
        ),
        _ask(
            tr("Which boundary can Φ₂ not draw?", "Φ₂ 画不出哪种边界？"),
            tr(
                "✓ Two separate circles | A line through both would cross the boundary four times.",
                "✓ 两个分离的圆 | 穿过两圆的直线会与边界相交四次。",
            ),
            tr("✗ Two parallel lines | x₁² − 1 does it.", "✗ 两条平行直线 | x₁² − 1 就可以。"),
            tr(
                "✗ One straight line | Set the three quadratic weights to 0.",
                "✗ 一条直线 | 把三个二次项的权重设为 0 即可。",
            ),
        ),
    ]


def _cost() -> list[Question]:
    return [
        _ask(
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
        _ask(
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
        _ask(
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


def _nested() -> list[Question]:
    return [
        _ask(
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
        _ask(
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
        _ask(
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


def _own_data() -> list[Question]:
    return [
        _ask(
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
        _ask(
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
        _ask(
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


def questions() -> dict[int, list[Question]]:
    return dict(enumerate([_linear(), _quadratic(), _shapes(), _cost(), _nested(), _own_data()], 1))
