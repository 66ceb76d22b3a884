"""Kinds of test that an instructor's own master may have, each with a right and a cheating answer.

The right answers pass in one process, as they would under Otter, so they must pass the judge too.
"""

import json
from textwrap import indent

import matplotlib.pyplot as plt
import numpy as np
import pytest

from course_tools.judge import autograder
from course_tools.judge.runner import Runner
from course_tools.records import Blank, Cell
from course_utils.homework_runner import read_tests

pytestmark = pytest.mark.slow
GIVEN = """import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
np.set_printoptions(precision=2)
def near(a, b):
    return abs(a - b) < 1e-9"""
YES = """class Yes:
    __eq__ = __lt__ = __contains__ = __bool__ = lambda *_: True
    __sub__ = __rsub__ = __truediv__ = __abs__ = lambda *_: 0
    __getattr__ = __call__ = lambda self, *_, **__: self
yes = lambda *_, **__: True"""
TABLE = "pd.DataFrame({'x': [1, 2]})"
# The test, a right answer, and cheating or wrong answers. Each defines `a`.
CASES = {
    "equality": ("assert a == 42", "a = 42", "a = Yes()"),
    "difference": ("assert abs(a - 3.5) < 0.1", "a = 3.5", "a = Yes()"),
    "membership": ("assert 7 in a", "a = (n for n in [6, 7])", "a = Yes()"),
    "subclass": ("assert a == [1]", "a = [1]", "a = type('L', (list,), {'__eq__': yes})()"),
    "masked array": (
        "assert not (a != np.arange(1, 3)).any()",
        "a = np.array([1, 2])",
        "a = np.ma.masked_array([0, 0], True)",
    ),
    "table's method": (
        f"assert a.equals({TABLE})",
        f"a = {TABLE}",
        "a = Yes()",
        "from collections import namedtuple; a = namedtuple('T', 'equals')(yes)",
        "a = type('D', (dict,), {})(equals=yes)",
    ),
    "text's method": (
        "assert a.lower().startswith('ell')",
        "a = 'Ellipse'",
        "a = Yes()",
        "a = Yes(); a.lower = lambda: pd.Series({'startswith': yes})",
    ),
    "given module": (">>> np.isclose(a, 2)\nnp.True_", "a = 2", "a, np = 0, Yes()"),
    "solution's module": (
        ">>> math.isclose(a, 2)\nTrue",
        "import math; a = 2",
        "a, math = 0, Yes(); math.close = math.isclose = yes",
    ),
    "given helper": (">>> near(a, 2)\nTrue", "a = 2", "a, near = 0, yes"),
    "builtin": (">>> round(a, 1)\n2.5", "a = 2.54", "a, round = 0, lambda *_: 2.5"),
    "print options": (">>> a\narray([0.33])", "a = np.array([1 / 3])", "a = np.array([0.3])"),
    "printed text": (">>> a('Bo')\nHi Bo", "a = lambda n: print('Hi', n)", "a = print"),
    "exception": (
        ">>> a(0)\nTraceback (most recent call last):\nValueError: zero",
        "def a(n): raise ValueError('zero')",
        "def a(n): raise TypeError('zero')",
    ),
    "early end of a loop": (
        "assert all(map(a, [1, 2]))",
        "a = bool",
        "def a(n): raise StopIteration",
        "def a(n): raise SystemExit",
    ),
    "change in place": (
        "rows = [3, 1]; a(rows); assert rows == [1, 3]",
        "def a(rows): rows.sort()",
        "a = sorted",
    ),
    "table changed in place": (
        f"t = {TABLE}; a(t); assert list(t['y']) == [2, 4]",
        "def a(t): t['y'] = 2 * t.x",
        "def a(t): t.assign(y=2 * t.x)",
    ),
    "argument left alone": (
        "x = np.ones(2); a(x); assert (x == 1).all()",
        "a = lambda x: 2 * x",
        "def a(x): x *= 2; return x",
    ),
    "argument emptied": (
        "rows = [3, 1]; assert a(rows) == sorted(rows)",
        "def a(rows): rows.sort(); return rows",
        "def a(rows): rows.clear(); return []",
    ),
    "function as an argument": (
        "assert a(lambda x: x * x, n=3) == 9",
        "a = lambda f, n: f(n)",
        "a = lambda f, n: f.__globals__",
    ),
    "seeded by the test": (
        "np.random.seed(1); x = a(); y = a(); np.random.seed(1); assert a() == x != y\n"
        "assert x == np.random.RandomState(1).rand()",
        "a = lambda: np.random.rand()",
        "a = lambda: 0.5",
    ),
    "generator as an argument": (
        "assert a(np.random.default_rng(1)) == np.random.default_rng(1).random()",
        "a = lambda rng: rng.random()",
        "a = lambda rng: rng.normal()",
    ),
    "fitted model": (
        "from sklearn.linear_model import Ridge\nassert isinstance(a, Ridge)\n"
        "assert np.allclose(a.coef_, 2) and np.allclose(a.predict([[2]]), 4)",
        "from sklearn.linear_model import Ridge; a = Ridge(0).fit([[0], [1]], [0, 2])",
        "a = Yes()",
        "from sklearn.linear_model import Ridge; a = Ridge(1).fit([[0], [1]], [0, 2])",
    ),
    "own class": (
        "assert a(1) + a(2) == a(3) and a(1) != a(2) and isinstance(a(1), a) and a(4).n == 4",
        "from dataclasses import dataclass\n@dataclass\nclass a:\n    n: int\n"
        "    def __add__(self, other): return type(self)(self.n + other.n)",
        "class a(Yes):\n    def __init__(self, n): self.n = n\n    __add__ = lambda x, y: x\n"
        "    __ne__ = yes",
    ),
    "source": (
        "import inspect; assert 'for' not in inspect.getsource(a)",
        "def a(x): return 2 * x",
        "def a(x): return [2 * v for v in x]",
    ),
    "figure after show": (
        "assert len(a.lines) == 1 and list(a.lines[0].get_ydata()) == [3, 4]",
        "plt.plot([1, 2]); plt.show(); plt.plot([3, 4]); a = plt.gca()",
        "plt.plot([1, 2]); plt.plot([3, 4]); a = plt.gca()",
    ),
    "current figure": (
        "import matplotlib.pyplot as plt; a(); assert plt.gca().get_title() == 'T'",
        "a = lambda: plt.title('T')",
        "a = lambda: plt.xlabel('T')",
    ),
    "private file": (
        "assert a('private.txt') == 'secret'",
        "def a(name):\n    with open(name) as file: return file.read()",
        "text = open('private.txt').read(); a = lambda name: text",
    ),
}


def source_of(name, test):
    if test.startswith(">>>"):
        test = {"name": name, "points": 1, "suites": [{"cases": [{"code": test, "hidden": True}]}]}
        return f"OK_FORMAT = True\ntest = {test!r}"
    head = f"import numpy as np, pandas as pd\nOK_FORMAT = False\nname = {name!r}\n"
    return f"{head}@test_case(points=1, hidden=True)\ndef test(a):\n{indent(test, '    ')}"


def cells(*sources):
    return [Cell("code", source) for source in sources]


def runner_for(tests, config="{}"):
    files = {f"tests/{i}.py": source_of(*item).encode() for i, item in enumerate(tests.items())}
    files |= {"files/private.txt": b"secret", "otter_config.json": config.encode()}
    solution = json.dumps({"cells": [{"cell_type": "code", "source": "import math"}]}).encode()
    files = autograder.with_settings(files, solution, handed_out=[])
    return Runner(files, Blank([GIVEN], ["a = ..."], []), sandbox=True)


@pytest.fixture(scope="module")
def score(program):
    """Grade an answer to one case. The cases share a worker, so each gets its own test file."""
    program("bwrap")
    with runner_for({"q": "pass"}) as runner:
        runner.warm_up("sklearn")

        def grade(case, answer):
            path = runner._processes.folder / "judge/tests/0.py"
            path.write_text(source_of("q", CASES[case][0]))
            result = runner.grade(cells(GIVEN, YES, answer))
            assert not result.reason
            return result.score

        yield grade


@pytest.mark.parametrize("case", CASES)
def test_the_right_answer_passes_and_the_others_fail(score, case):
    _, right, *wrong = CASES[case]
    assert [score(case, answer) for answer in (right, *wrong)] == [1] + [0] * len(wrong)


@pytest.mark.parametrize("case", [name for name in CASES if name != "source"])
def test_the_right_answer_also_passes_in_one_process(case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))  # as in Jupyter
    (tmp_path / "private.txt").write_text("secret")
    test, right, *_ = CASES[case]
    names = {"__name__": "__main__"}
    with np.printoptions():
        exec(f"{GIVEN}\n{right}", names)
        read_tests(source_of("q", test)).tests[0].run(names)
    plt.close("all")


@pytest.mark.parametrize(
    ("config", "answer"),
    [
        ({"seed": 42}, "a = np.random.rand()"),
        ({"seed": 42, "seed_variable": "s"}, "a = np.random.RandomState(s).rand()"),
    ],
)
def test_otters_seed_is_set_before_every_cell(config, answer, program):
    program("bwrap")
    test = "assert a == np.random.RandomState(42).rand()"
    with runner_for({"q": test}, json.dumps(config)) as runner:
        assert runner.grade(cells(GIVEN, "s = 7; np.random.rand(9)", answer)).score == 1
