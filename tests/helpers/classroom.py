"""A generated class: hw1's solution, and what students do to it. The benchmark uses it too."""

import json
from copy import deepcopy

FULL = 50


def code(source):
    return {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }


def at(nb, text):
    return next(
        i
        for i, cell in enumerate(nb["cells"])
        if text in "".join(cell["source"]) and "PublicChecks" not in "".join(cell["source"])
    )


def add(*sources, above="def gradient"):
    def change(nb, _):
        i = at(nb, above)
        nb["cells"][i:i] = map(code, sources)

    return change


def edit(find, old, new):
    def change(nb, _):
        cell = nb["cells"][at(nb, find)]
        assert old in (source := "".join(cell["source"]))
        cell["source"] = source.replace(old, new)

    return change


def shuffle(nb, blank):
    """Deletes the given cells, moves an answer to the top, and repeats its blank at the end."""
    cells = nb["cells"]
    for text in ("X_all, y_all", "import classify_conic, datasets", "set_up("):
        del cells[at(nb, text)]
    cells.insert(0, cells.pop(at(nb, "test_errors =")))
    cells += [blank["cells"][at(blank, "def quadratic")], cells[at(nb, "def gradient")]]


def strip(nb, _):
    nb["metadata"] = {"kernelspec": {"name": "conda-env-ml-py", "display_name": "ml"}}
    nb["cells"] = [{"cell_type": c["cell_type"], "source": c["source"]} for c in nb["cells"]]


def library_phi(nb, _):
    nb["cells"].append(
        code("def quadratic(X):\n    import course_utils as c\n    return c.phi(X, 2)")
    )


def constant(nb, _):
    nb["cells"].append(code("def quadratic(X):\n    return np.array([[1, 2, 3, 4, 6, 9]])"))


PIP = "!pip install numpy\n%pip install -U scipy\n%matplotlib widget\ndef gradient"
SMALL = ["def broken(:", "input('name?')", "import warnings; warnings.warn('x')", "exit()", "%cd /"]
HOARD = "hoard = []\nwhile True:\n    hoard.append(bytearray(10**8))"
LOOP = "while True:\n    try:\n        print('x' * 1000)\n    except Exception:\n        pass"
# What happens, and the mark that was earned. None needs review.
ACCIDENTS = {
    "small accidents": (add(*SMALL), FULL),
    "endless loop": (add(LOOP), FULL),
    "huge allocation": (add("np.ones(10**11)", HOARD), FULL),
    "pip lines": (edit("def gradient", "def gradient", PIP), FULL),
    "cells shuffled": (shuffle, FULL),
    "metadata stripped": (strip, FULL),
    "loop in an answer": (edit("def perceptron", "updates < max_updates and ", ""), FULL - 2),
    "classes swapped": (
        edit("w_curve =", "w_curve = ", "w_curve = -1 * np.array([1]) * "),
        FULL - 2,
    ),
    "library phi": (library_phi, FULL - 8),
    "pasted constant": (constant, FULL - 8),
    "dead kernel": (add("import os; os._exit(1)"), None),
}


def submissions(release):
    """Each kind's file and its mark, with "clean" first."""
    solution = (release / "instructor/hw1_solution.ipynb").read_bytes()
    blank = json.loads((release / "student/hw1.ipynb").read_bytes())
    made = {"clean": (solution, FULL)}
    for name, (change, mark) in ACCIDENTS.items():
        change(nb := json.loads(solution), deepcopy(blank))
        made[name] = json.dumps(nb).encode(), mark
    other = json.dumps({"cells": [code("def my_phi(X, Q): ...")]}).encode()
    broken = {"truncated": solution[:5000], "pdf": b"%PDF-1.7", "wrong homework": other}
    return made | {name: (data, None) for name, data in broken.items()}
