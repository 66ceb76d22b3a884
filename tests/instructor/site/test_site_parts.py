"""The site's parts that need no browser."""

import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lesson_cells import LESSONS
from PIL import Image
from scipy.optimize import nnls
from sklearn.model_selection import StratifiedKFold

from course_tools.notebooks import build, catalogue
from course_tools.site import build as site
from course_tools.site import figures, formulas, lessons, outputs
from course_tools.site.in_page import earlier, exercises, numerics
from course_utils.paths import ROOT

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(1, 12), st.integers(1, 12))
def test_nnls_is_as_good_as_scipys(seed, rows, columns):
    rng = np.random.default_rng(seed)
    A, b = rng.normal(size=(rows, columns)), rng.normal(size=rows)
    x, residual = numerics.nnls(A, b, maxiter=1000)
    assert (x >= 0).all() and residual == pytest.approx(np.linalg.norm(A @ x - b))
    assert residual == pytest.approx(nnls(A, b, maxiter=1000)[1], abs=1e-8)


@given(seeds, st.integers(2, 5), st.integers(5, 40), st.integers(5, 40))
def test_the_folds_are_scikit_learns(seed, k, plus, minus):
    y = np.random.default_rng(seed).permutation([1] * plus + [-1] * minus)
    ours, theirs = (
        [test.tolist() for _, test in kind(k, shuffle=True, random_state=seed).split(y, y)]
        for kind in (numerics.StratifiedKFold, StratifiedKFold)
    )
    assert ours == theirs


CELLS = [
    "import math\nimport not_installed as plt",
    "rows = []\nfor n in range(3):\n    rows.append(n)\nplt.show()",
    "def total():\n    return math.fsum(rows)",
    "picture = plt.figure()",
    "def half_written(:",
    "raise SystemExit('no answer needs this cell')",
]


def test_an_answer_finds_the_lessons_names_without_running_the_rest():
    assert earlier.names_for("total()", CELLS)["total"]() == 3
    assert earlier.names_for("rows = rows[:1]", CELLS)["rows"] == [0, 1, 2]
    assert "picture" not in earlier.names_for("picture = 1\nprint(picture)", CELLS)
    with pytest.raises(ImportError, match="not_installed"):
        earlier.names_for("picture", CELLS)


@pytest.mark.parametrize(
    ("code", "correct"),
    [
        ('mine = 0.25\npractice.check("0.1", mine)', True),
        ('practice.check("0.1", 1 / 4)', True),
        ('practice.check("0.1", answer=0.25)', True),
        ('practice.check("2.1", [-1, 4, 4])', False),
        ('practice.hint("0.1")', None),
        ("answer = 0.25", True),
        ("  x = 4\n  answer = 1 / x", True),
        ("share = 0.25", True),
        ("2 / 8", True),
        ("answer = 2\n0.25", False),
        ("# nothing yet", None),
    ],
)
def test_what_is_judged(code, correct):
    above = ["from course_utils import practice"]
    assert exercises.check("0.1", code, "share", above)["correct"] is correct


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("answer = 2^2", "x**2"),
        ("answer = 0.5^2 + 0", "x**2"),
        ("answer = （1 + 1）/ 8", "plain characters"),
        ("answer = 2 × 0.125", "plain characters"),
        ("answer = int((1 > 0) ^ (2 > 0))  # not x^2，", ""),
        ("answer = (", ""),
    ],
)
def test_a_slip_of_the_keyboard_is_named(code, advice):
    _, _, said = exercises.check("0.1", code, "answer", [])["text"].partition("\n")
    assert advice in said and bool(advice) == bool(said)


def test_printing_is_not_an_answer():
    reply = exercises.check("0.1", "print(0.25)", "answer", [])
    assert reply["printed"] == "0.25\n" and "'answer' is not defined" in reply["text"]


def test_a_flood_of_output_is_cut_short():
    reply = exercises.check("0.1", "for n in range(10**5): print(n)\n0.25", "answer", [])
    assert reply["correct"] and len(reply["printed"]) <= exercises.MOST_PRINTED + 1


def test_a_display_is_cut_only_outside_brackets():
    tex = r"a = \sum_{n=1} [b = c] \qquad d \not= e"
    assert formulas.equations(tex) == [["a ", r"{}= \sum_{n=1} [b = c] "], [r" d \not= e"]]


def test_a_figure_is_cut_between_panels_and_never_within_a_label():
    image = Image.new("RGB", (800, 100), "white")
    assert figures.cuts(image, 2) == []
    for left, right in [(40, 370), (372, 380), (400, 410), (430, 780)]:  # a digit juts out
        image.paste("black", (left, 10, right, 90))
    assert figures.cuts(image, 2) == [390]
    assert figures.cuts(image, 3) == []


def test_words_for_notebooks_are_left_out():
    hidden = '<span class="in-notebook">Run $x$\nnow.</span>'
    text = f"Read.{hidden}\n\n- {hidden}\n- Go.{hidden}\n\n1. {hidden}\n2. Stop."
    assert lessons.FOR_NOTEBOOKS.sub("", text) == "Read.\n\n- Go.\n\n2. Stop."


def saved_by_jupyter(nb):
    nb.metadata.language_info = {"name": "python", "version": "3.11.7"}


def edited(nb):
    next(cell for cell in nb.cells[::-1] if cell.cell_type == "code").source = "answer = 0.25"


@pytest.mark.parametrize("change", [None, saved_by_jupyter, edited])
def test_a_lesson_is_run_only_if_its_notebook_was_touched(change, monkeypatch, tmp_path):
    path = catalogue.lesson_path(LESSONS["00"].stem, "en")
    nb = nbformat.read(ROOT / path, 4)
    if change:
        change(nb)
    (tmp_path / path).parent.mkdir()
    nbformat.write(nb, tmp_path / path)
    monkeypatch.setattr(outputs, "ROOT", tmp_path)
    run = []
    monkeypatch.setattr(build, "execute", run.append)
    outputs.executed(LESSONS["00"], "en")
    assert len(run) == bool(change)


def test_it_refuses_a_folder_of_other_files(course, tmp_path):
    (tmp_path / "mine.txt").touch()
    assert "other files" in course("site", "--out", tmp_path).err


def test_without_npm_it_says_so_and_writes_nothing(course, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs npm" in course("site", "--out", tmp_path / "site").err
    assert not list(tmp_path.iterdir())


def test_a_second_build_removes_its_own_old_files_and_no_others(tmp_path):
    out = tmp_path / "out"
    for name in ("old.html", "new.html"):
        (built := tmp_path / f"built-{name}").mkdir()
        (built / name).touch()
        site._replace(out, built)
        if name == "old.html":
            (out / "CNAME").touch()
    assert {path.name for path in out.iterdir()} == {"new.html", "CNAME", site.RECORD}
