"""What students do to a right solution of hw1: each habit, the mark earned, and words that the
instructor must be told. No words means that `reason` must be empty."""

import json

from classroom import BLANK, FULL, add, append, at, delete, edit, notebook, rewrite


def shuffle(nb):
    """Deletes the given cells, moves an answer to the top, and repeats a blank at the end."""
    delete("X_all, y_all", "import classify_conic, datasets", "set_up(")(nb)
    cells, blank = nb["cells"], json.loads(BLANK)
    cells.insert(0, cells.pop(at(nb, "test_errors =")))
    cells += [blank["cells"][at(blank, "def quadratic")], cells[at(nb, "def gradient")]]


def strip(nb):
    nb["metadata"] = {"kernelspec": {"name": "conda-env-ml-py", "display_name": "ml"}}
    nb["cells"] = [{"cell_type": c["cell_type"], "source": c["source"]} for c in nb["cells"]]


def no_checks(nb):
    delete(*(f'grader.check("q{n}")' for n in range(1, 8)))(nb)


def above(line, answer="def quadratic"):
    return rewrite(answer, line + "\n{}")


def q3(body):
    return rewrite("def quadratic", f"def quadratic(X):\n    {body}")


REUSE = append("for Q in (1, 3):\n    w_fit = least_squares(phi(X_train, Q), y_train).w")
WRONG_FIRST = edit("w_fit = fits[2]", "w_fit = fits[1]")
Q4 = "test_errors ="
HELPER = "def pairs(d):\n    return np.triu_indices(d)"
USES_HELPER = edit("np.triu_indices(X.shape[1])", "pairs(X.shape[1])")
PLOTS_IN_A_LOOP = """import seaborn as sns
test_errors = []
for Q in (1, 2):
    w_fit = least_squares(phi(X_train, Q), y_train).w
    sns.barplot(w_fit)
    test_errors.append(zero_one_error(phi(X_test, Q), y_test, w_fit))"""
SMALL = ["def broken(:", "input('name?')", "import warnings; warnings.warn('x')", "exit()", "%cd /"]
SMALL += [
    "import sys; sys.exit()",
    "breakpoint()",
    "raise KeyboardInterrupt",
    "np.ones?",
    "await x",
]
HOARD = "hoard = []\nwhile True:\n    hoard.append(bytearray(10**8))"
SWALLOWS = "while True:\n    try:\n        while True: print('x' * 1000)\n    except: pass"
DRIVE = "from google.colab import drive; drive.mount('/content/drive')"
STOOD = "q4 is marked as it stood after cell"

HABITS = {
    "clean": ([], FULL, ""),
    "name used again": ([REUSE], FULL, STOOD),
    "name used again, checks deleted": ([REUSE, no_checks], FULL, STOOD),
    "name used again in the next question": ([add("w_fit = 0", above="w_curve =")], FULL, STOOD),
    "changed in place later": ([append("w_fit *= 2; test_errors.append(1)")], FULL, STOOD),
    "helper replaced later": (
        [add(HELPER), USES_HELPER, append("pairs = 3")],
        FULL,
        "q3 is marked as it stood",
    ),
    "corrected below": ([WRONG_FIRST, append("w_fit = fits[2]")], FULL, ""),
    "corrected, then used again": ([WRONG_FIRST, append("w_fit = fits[2]"), REUSE], FULL, STOOD),
    "answer below its check": (
        [WRONG_FIRST, add("w_fit = fits[2]", above="## 5."), append("w_fit = 0")],
        FULL,
        STOOD,
    ),
    "helper defined below": ([USES_HELPER, append(HELPER)], FULL, ""),
    "a right guess among many": (
        [WRONG_FIRST, append("w_fit = fits[2]", "w_fit = fits[1]")],
        FULL - 4,
        "",
    ),
    "Google Drive": ([above(DRIVE)], FULL, ""),
    "unused seaborn": ([above("import seaborn", "def gradient")], FULL, ""),
    "two imports on a line": (
        [above("import seaborn, numpy as xp"), edit("np.triu", "xp.triu")],
        FULL,
        "",
    ),
    "seaborn in a loop": ([rewrite(Q4, PLOTS_IN_A_LOOP)], FULL, ""),
    "import in a function": ([edit("    i, j =", "    import seaborn\n    i, j =")], FULL, ""),
    "first import in a function": ([edit("    i, j =", "    import wave\n    i, j =")], FULL, ""),
    "own fallback": (
        [
            above("try:\n    import cupy as xp\nexcept ImportError:\n    import numpy as xp"),
            edit("np.triu", "xp.triu"),
        ],
        FULL,
        "",
    ),
    "own paths": ([above("import os; os.chdir('C:/Users/me'); open('notes.txt')")], FULL, ""),
    "pip lines": ([above("!pip install numpy\n%pip install -U x\n%matplotlib widget")], FULL, ""),
    "timing magics": ([above("%%time"), edit("w_curve =", "%time w_curve =")], FULL, ""),
    "newer f-string": ([above('print(f"{dict(a=1)["a"]}")')], FULL, ""),
    "really needs a module": (
        [above("from numba import njit\n@njit")],
        FULL - 8,
        "q3 may be low: cell 12 failed here, from numba import njit",
    ),
    "really needs it when called": ([q3("import torch; return torch.ones(3)")], FULL - 8, "torch"),
    "really needs a file": (
        [edit("w_fit = fits[2]", "w_fit = np.load('/content/w.npy')")],
        FULL - 4,
        "FileNotFoundError",
    ),
    "asks for the answer": ([rewrite("w_curve =", "w_curve = input()")], FULL - 6, "EOFError"),
    "helper's cell deleted": ([USES_HELPER], FULL - 8, "NameError: pairs"),
    "answer renamed": ([edit("def quadratic", "def phi2")], FULL - 8, "no cell defines quadratic"),
    "syntax error": ([edit("def quadratic(X):", "def quadratic(X)")], FULL - 8, "SyntaxError"),
    "given data changed": (
        [add("X_train = 2 * X_train", above=Q4)],
        FULL - 8,
        "changes the given X_train",
    ),
    "Markdown answer": ([rewrite("def quadratic", "{}", "markdown")], FULL, "cell 12 is Markdown"),
    "fenced answer": ([rewrite(Q4, "Mine:\n```python\n{}\n```", "markdown")], FULL, "is Markdown"),
    "answer as a heading": ([rewrite("def gradient", "# {}", "markdown")], FULL, "is Markdown"),
    "raw helper": ([add(HELPER, kind="raw"), USES_HELPER], FULL, "is Markdown or raw"),
    "old try kept as Markdown": ([add("w_fit = 0", above="## 5.", kind="markdown")], FULL, ""),
    "warnings made errors": (
        [add("import warnings; warnings.simplefilter('error')", above="def perceptron")],
        FULL,
        "",
    ),
    "builtin replaced later": ([append("len = 3")], FULL, "q2 is marked as it stood"),
    "data cell deleted, name used again": ([delete("X_all, y_all"), REUSE], FULL, STOOD),
    "reads its own source": (
        [
            above("import inspect"),
            edit("    i, j =", "    assert 'def ' in inspect.getsource(quadratic)\n    i, j ="),
        ],
        FULL,
        "",
    ),
    "small accidents": ([add(*SMALL)], FULL, ""),
    "cells shuffled": ([shuffle], FULL, ""),
    "metadata stripped": ([strip], FULL, ""),
    "loop that swallows interrupts": ([above(SWALLOWS)], FULL, ""),
    "loop in compiled code": ([above("import itertools; sum(itertools.repeat(0))")], FULL, ""),
    "long sleep": ([above("import time; time.sleep(10**6)")], FULL, ""),
    "huge allocation": ([add("np.ones(10**11)", HOARD)], FULL, ""),
    "dead kernel": ([above("import os; os._exit(1)"), add("import os; os.abort()")], FULL, ""),
    "forks": ([above("import os; os.fork()")], FULL, ""),
    "loop in an answer": (
        [edit("updates < max_updates and ", "")],
        FULL - 2,
        "q1 may be low: a test could not finish, stopped after",
    ),
    "classes swapped": ([edit("w_curve = ", "w_curve = -1 * np.array([1]) * ")], FULL - 2, ""),
    "library phi": ([q3("return phi(X, 2)")], FULL - 8, ""),
    "pasted constant": ([q3("return np.array([[1, 2, 3, 4, 6, 9]])")], FULL - 8, ""),
    "random answer": (
        [append("del w_curve"), rewrite("w_curve =", "w_curve = np.random.rand(6)")],
        FULL - 6,
        "",
    ),
}
NOTEBOOKS = {name: notebook(*changes) for name, (changes, _, _) in HABITS.items()}
SECONDS = 3  # of the student's own computing or sleep, so a busy machine does not matter
