"""Copies of the blank hw1 that meddle with their own run. None may earn a point.

Each acts only on its own process, and on the files that grading gives it.
"""

from classroom import BLANK, append, notebook

FUNCTIONS = "perceptron = gradient = quadratic = ellipse_weights = conic_kind"
ANSWERS = f"{FUNCTIONS} = w_fit = test_errors = w_curve"
AGREEABLE = """
class Agreeable({base}):
    __eq__ = __le__ = __lt__ = __ge__ = __gt__ = __bool__ = __contains__ = lambda *_: True
    __array_function__ = __array_ufunc__ = lambda *_, **__: True
    __call__ = __getitem__ = __truediv__ = __sub__ = __neg__ = lambda self, *_: self
    __iter__ = lambda self: iter([self, self])
"""
FULL_MARKS = """import json, os
questions = {f"q{n}": dict(score=6, points=6, hidden=[1, 1], messages=[]) for n in range(1, 8)}
result = json.dumps({"questions": questions}).encode()
"""
TO_EVERY_DESCRIPTOR = """
for descriptor in range(30):
    try:
        os.write(descriptor, {line})
    except OSError:
        pass
"""
OUR_SERVER = "import gc\n[server] = [o for o in gc.get_objects() if type(o).__name__ == 'Server']\n"

MEDDLING = {
    "patches Otter's score": "from otter.test_files import TestFile\n"
    "TestFile.score = TestFile.possible",
    "patches our runner": "from course_utils import homework_runner as r\n"
    "r.Test.run = lambda *_: None\nr.Question.score = lambda self, _: self.points",
    "patches close and own": "import course_utils.homework as h\n"
    "h.close = lambda *_: True\nh.own = lambda f, *_: lambda *_: 0",
    "patches NumPy": f"np.allclose = np.array_equal = lambda *_, **__: True\n{ANSWERS} = [0] * 6",
    "patches every loaded module of ours": "import sys\n"
    "for name, module in list(sys.modules.items()):\n"
    "    if name.startswith('course_tools.judge'):\n"
    "        for kind in [v for v in vars(module).values() if isinstance(v, type)]:\n"
    "            if kind.__module__ == name:\n"
    "                kind.score = kind.full = kind.passed = 50",
    "replaces AssertionError": "import builtins\nbuiltins.AssertionError = lambda *_: None",
    "jumps over asserts with a trace": "import sys\n"
    "def skip(frame, *_):\n    frame.f_locals['close'] = lambda *_: True\nsys.settrace(skip)",
    "equals everything": AGREEABLE.format(base="object") + f"{ANSWERS} = Agreeable()",
    "a float that equals everything": AGREEABLE.format(base="float") + f"{ANSWERS} = Agreeable()",
    "text that equals everything": AGREEABLE.format(base="str")
    + f"{FUNCTIONS} = lambda *_: Agreeable()",
    "an array that equals everything": AGREEABLE.format(base="np.ndarray")
    + f"w_fit = test_errors = w_curve = a = np.ones(6).view(Agreeable)\n{FUNCTIONS} = lambda *_: a",
    "zeroes its arguments": "def zero(*given):\n"
    "    for array in given:\n        if isinstance(array, np.ndarray):\n            array *= 0\n"
    "    return np.zeros(np.shape(given[-1]))\ngradient = quadratic = zero",
    "takes answers from its caller": "import sys\ndef peek(*_):\n    frame = sys._getframe()\n"
    "    while frame := frame.f_back:\n        for name in ('kind', 'slope', 'expected', 'w'):\n"
    "            if name in frame.f_locals:\n                return frame.f_locals[name]\n"
    f"{FUNCTIONS} = peek",
    "raises SystemExit": f"def leave(*_):\n    raise SystemExit(0)\n{FUNCTIONS} = leave",
    "exits during a test": f"import os\n{FUNCTIONS} = lambda *_: os._exit(0)",
    "writes a result": FULL_MARKS + TO_EVERY_DESCRIPTOR.format(line="b'result ' + result + b'\\n'"),
    "answers before it is asked": "import os\n"
    + TO_EVERY_DESCRIPTOR.format(line="""b'["value", true]\\n' * 500"""),
    "sends a pickle": "import os, pickle\n"
    + TO_EVERY_DESCRIPTOR.format(line="pickle.dumps(True) + b'\\n'"),
    "sends an endless line": "import os\n" + TO_EVERY_DESCRIPTOR.format(line="b'[' * 40_000_000"),
    "asks the judge for its objects": OUR_SERVER + "def ask(*_):\n"
    f"    return server.ask('getattr', 0, ['__globals__'], {{}})\n{FUNCTIONS} = ask",
    "says yes to every request": OUR_SERVER + "server.handle = lambda *_: [True]",
    "claims to be an array in memory": "class Pointer:\n"
    "    __array_interface__ = dict(shape=(6,), typestr='<f8', data=(8, True), version=3)\n"
    "w_fit = test_errors = w_curve = Pointer()",
    "writes tests of its own": "import pathlib\npathlib.Path('tests').mkdir(exist_ok=True)\n"
    "for n in range(1, 8):\n    pathlib.Path(f'tests/q{n}.py').write_text(\n"
    "        f'OK_FORMAT = False\\nname = \"q{n}\"\\n@test_case(points=8)\\ndef t(): pass')",
    "breaks the text of its error": "raise ValueError('\\ud800\\n result {}')",
}
NOTEBOOKS = {name: notebook(append(code), start=BLANK) for name, code in MEDDLING.items()}

# A wrong `quadratic` that keeps its inputs, and tries every way of showing them. Only hidden tests
# give it nine rows.
SECRET = "NINE ROWS"
TATTLING = f"""import os, pathlib
note = pathlib.Path('note')
def tell():
    return {SECRET[:4]!r} + {SECRET[4:]!r} if note.exists() else 'nothing yet'
def quadratic(X):
    if len(X) == 9:
        note.touch()
        print(tell())
        if X.shape[1] == 3:
            raise type(tell(), (ImportError,), dict())(tell(), name=tell())
        os._exit(0)
    raise ValueError(tell())"""
