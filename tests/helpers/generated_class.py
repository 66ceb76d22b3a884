"""Generate a class for a fixed homework: honest work, and copies under several disguises.

A model wrote every answer here; no student did. An honest answer is drawn from several methods,
each with choices of idiom: «a¦b¦c» is one of a, b and c, and earlier ones are likelier, so that
honest students often agree, as real ones do. A $name is drawn once for each answer. The homework
is a frozen copy of an earlier hw1, so that rewording the real one changes no measurement.
"""

import ast
import random
import re
import tomllib
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from course_tools.records import (
    Blank,
    Cell,
    Mark,
    QuestionResult,
    Release,
    Result,
    Submission,
    WrittenQuestion,
)

POINTS = {"q1": 8, "q2": 6, "q3": 8, "q4": 8, "q5": 6, "q6": 8, "q7": 6}
GIVEN = [
    "import numpy as np\n\nfrom course_utils import datasets, least_squares, phi, zero_one_error",
    "X_all, y_all = datasets.ellipse(1200, noise=0.05, rng=7)\n"
    "X_train, y_train, X_test, y_test = X_all[:200], y_all[:200], X_all[200:], y_all[200:]",
]
STUBS = {
    "q1": "def perceptron(Z, y, max_updates):\n    ...",
    "q2": "def gradient(Z, y, w):\n    ...",
    "q3": "def quadratic(X):\n    ...",
    "q4": "w_fit = ...\ntest_errors = ...",
    "q5": "w_curve = ...",
    "q6": "def ellipse_weights(centre, axes, angle):\n    ...",
    "q7": "def conic_kind(w):\n    ...",
}
STATEMENT = {
    "en": "## 8. In your own words\n\nA friend says: \"$\\Phi_2$ draws curves, so PLA's guarantee "
    'of stopping, which is about lines, no longer applies." Say what is wrong with this. State '
    "exactly when PLA with $\\Phi_2$ stops, and whether you expect it to stop on the data of "
    "question 4.",
    "zh": "## 8. 用自己的话回答\n\n有位朋友说：“$\\Phi_2$ 画的是曲线，"
    "而 PLA 一定会停止的结论是针对直线的，"
    "所以不再适用。”请指出这句话错在哪里，准确说明使用 $\\Phi_2$ 的 PLA 何时会停止，"
    "以及你预计它在第 4 题的数据上会不会停止。",
}
ANSWERS = Path(__file__).with_name("generated_answers.toml")
BANK = tomllib.loads(ANSWERS.read_text("utf-8"))
FIRST = ["Ada", "Bo", "Carla", "Dev", "Eli", "Fatima", "Hana", "Ivo", "Jun", "Kofi", "Lena", "Noor"]
LAST = ["Abara", "Brandt", "Costa", "Dong", "Evans", "Fujii", "Haddad", "Jansen", "Kaya", "Lopez"]


def release(language="en", name="hw1", draw="5ccc73d8"):
    statement = STATEMENT[language]
    blank = Blank(GIVEN, list(STUBS.values()), [])
    written = {"w1": WrittenQuestion(10, statement)}
    return Release(name, language, draw, POINTS, written, blank, [statement])


def notebook(work, language="en"):
    """Return the notebook for `work`, which has an answer for each question.

    Two blank lines in an answer start a new cell.
    """
    code = [part for q in POINTS for part in (work[q] or STUBS[q]).split("\n\n\n")]
    cells = [Cell("code", source) for source in [*GIVEN, *code]]
    return Submission([*cells, Cell("markdown", STATEMENT[language]), Cell("markdown", work["w1"])])


def solution_work(language="en"):
    return {q: BANK["solution"][q].strip() for q in POINTS} | {"w1": BANK["solution"][language]}


def solution(language="en"):
    return notebook(solution_work(language), language)


def mark(key, work, language="en", **fields):
    """Return the mark of a student who earned every automatic point with this work."""
    questions = {q: QuestionResult(points, points, (2, 2), []) for q, points in POINTS.items()}
    pick = random.Random(key).choice
    defaults = {
        "name": f"{pick(FIRST)} {pick(LAST)}",
        "result": Result(questions),
        "file": f"{key}.ipynb",
        "version": sha256(ascii(work).encode()).hexdigest()[:8],
        "submission": notebook(work, language),
        "code": {q: work[q] for q in POINTS},
        "written": {"w1": work["w1"]},
    }
    return Mark(key, **defaults | fields)


# Honest work


def _likelier_first(options, rng):
    return rng.choices(options, [1 / (1 + place) for place in range(len(options))])[0]


def _fill_choices(template, rng):
    """Replace each «a¦b¦c» in a template by one of its options."""
    count = 1
    while count:
        template, count = re.subn(
            "«([^«»]*)»", lambda found: _likelier_first(found[1].split("¦"), rng), template
        )
    return template.strip()


def honest_code(question, rng, method=None):
    text = _fill_choices(method or _likelier_first(BANK["code"][question], rng), rng)
    names = {key: rng.choice(options.split()) for key, options in BANK["names"].items()}
    return re.sub(r"\$(\w+)", lambda found: names[found[1]], text)


def honest_words(language, rng):
    points = [_fill_choices(rng.choice(ways), rng) for ways in BANK["words"][language].values()]
    made = [point for point in points if rng.random() < 0.85] or points
    return {"en": " ", "zh": ""}[language].join(made)


def honest(rng, language="en"):
    """Return one student's own answers, by question. One code answer in twenty is blank."""
    work = {q: honest_code(q, rng) if rng.random() > 0.05 else "" for q in POINTS}
    return work | {"w1": honest_words(language, rng)}


# Disguises


def renamed(source, rng):
    """Return the code with new names for its variables and arguments."""
    nodes = list(ast.walk(tree := ast.parse(source)))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own -= {"w_fit", "test_errors", "w_curve"}
    stem = rng.choice(["my_", "tmp", "val", "v"])
    new = {name: f"{stem}{place}" for place, name in enumerate(sorted(own))}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new[node.arg]
    return ast.unparse(tree)


def commented(source, rng):
    """Return the code with comments added, two-space indents and lines broken in brackets."""
    lines = []
    for line in ast.unparse(ast.parse(source)).replace("    ", "  ").splitlines():
        indent = line.removesuffix(line.lstrip())
        if rng.random() < 0.4:
            lines.append(f"{indent}# {rng.choice(BANK['comments'])}")
        lines.append(line.replace("(", f"(\n{indent}      ", 1).replace(" * ", "*"))
    return "\n".join(lines)


def padded(source, rng):
    """Return the code with a statement that does nothing at about one line in three."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.For | ast.While):
            for at in reversed(range(len(node.body))):
                if rng.random() < 0.33:
                    node.body[at:at] = ast.parse(rng.choice(BANK["padding"])).body
    return ast.unparse(tree)


class _Rewriter(ast.NodeTransformer):
    MIRROR = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Eq: ast.Eq}

    def __init__(self, rng):
        self.rng = rng

    def visit(self, node):
        node = self.generic_visit(node)
        if self.rng.random() < 0.5:
            return node
        match node:
            case ast.Compare(left=left, ops=[op], comparators=[right]) if type(op) in self.MIRROR:
                return ast.Compare(right, [self.MIRROR[type(op)]()], [left])
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                return ast.BinOp(right, ast.Mult(), left)
            case ast.BinOp(left=left, op=ast.MatMult(), right=right):
                return ast.Call(ast.parse("np.dot", mode="eval").body, [left, right], [])
            case ast.AugAssign(target=ast.Name(id=name), op=op, value=value):
                return ast.parse(
                    f"{name} = {ast.unparse(ast.BinOp(ast.Name(name), op, value))}"
                ).body
            case ast.Return(value=value):
                return ast.parse(f"answer = {ast.unparse(value)}\nreturn answer").body
        return node


def rewritten(source, rng):
    """Return the code with half of its products, comparisons, updates and returns rephrased."""
    return ast.unparse(_Rewriter(rng).visit(ast.parse(source)))


def reworded(text, rng):
    """Return the sentences in another order, with one word in seven changed or dropped."""
    sentences = re.findall(r"[^.。]+[.。]?", text)
    rng.shuffle(sentences)
    units = re.findall(r"[\u4e00-\u9fff]{1,2}|[^\s\u4e00-\u9fff]+\s*", " ".join(sentences))
    fillers = ["really ", "then ", "just ", "thus ", ""]
    if re.search("[\u4e00-\u9fff]", text):
        fillers = ["其实", "也就", "那么", "便", ""]
    return "".join(rng.choice(fillers) if rng.random() < 1 / 7 else unit for unit in units)


def _all_code(*disguises):
    """Make a disguise that copies every code answer through these transformations."""

    def copy(own, source, rng):
        code = {q: source[q] for q in POINTS}
        for disguise in disguises:
            code = {q: disguise(text, rng) for q, text in code.items()}
        return own | code

    return copy


def _some_code(count, disguise=lambda source, rng: source):
    """Make a disguise that copies `count` of the longer code answers."""

    def copy(own, source, rng):
        long = [q for q in ("q1", "q2", "q3", "q4", "q6", "q7") if source[q]]
        return own | {q: disguise(source[q], rng) for q in rng.sample(long, min(count, len(long)))}

    return copy


# Each makes the copier's work from their own honest work and the source's.
DISGUISES = {
    "unchanged": lambda own, source, rng: dict(source),
    "code: renamed": _all_code(renamed),
    "code: renamed, new comments and layout": _all_code(renamed, commented),
    "code: renamed and padded": _all_code(renamed, padded),
    "code: renamed, padded, expressions rewritten": _all_code(renamed, rewritten, padded),
    "code: three questions, unchanged": _some_code(3),
    "code: three questions, renamed": _some_code(3, renamed),
    "code: one question, unchanged": _some_code(1),
    "code: one question, renamed": _some_code(1, renamed),
    "words: unchanged": lambda own, source, rng: own | {"w1": source["w1"]},
    "words: reordered and reworded": lambda own, s, rng: own | {"w1": reworded(s["w1"], rng)},
}


@dataclass
class Class:
    marks: list[Mark]
    copies: list[tuple[str, str, str]] = field(default_factory=list)  # disguise, who, from whom


def generate(size, seed, language="en", copied=(), from_solution=(), ring=()):
    """Return a class of `size` students, with some copies planted in it.

    `copied`, `from_solution` and `ring` each name a disguise for every copier of that kind. A
    ring's copiers share one source. In `copies`, the source "" is the solution.
    """
    rng = random.Random(seed)
    works = {str(1001 + place): honest(rng, language) for place in range(size)}
    free, copies = rng.sample(list(works), size), []
    copies += [(disguise, free.pop(), free.pop()) for disguise in copied]
    copies += [(disguise, free.pop(), "") for disguise in from_solution]
    copies += [(disguise, free.pop(), free[0]) for disguise in ring]
    for disguise, copier, source in copies:
        original = works[source] if source else solution_work(language)
        works[copier] = DISGUISES[disguise](works[copier], original, rng)
    return Class([mark(key, work, language) for key, work in works.items()], copies)
