"""Progress bars show only for slow work, and leave nothing in a notebook."""

import subprocess
import sys
from types import SimpleNamespace

import IPython.display
import nbformat
import pytest

from course_utils import count_dichotomies, datasets, phi, sweep
from course_utils.maths import progress

X, y = datasets.circle(20, rng=0)


@pytest.fixture
def updates(monkeypatch):
    """What a notebook's output would be updated with."""
    seen = []
    handle = SimpleNamespace(update=lambda data, raw: seen.append(data))
    monkeypatch.setattr(IPython, "get_ipython", lambda: SimpleNamespace(kernel=object()))
    monkeypatch.setattr(IPython.display, "display", lambda *_, **__: handle)
    return seen


def test_a_bar_in_a_notebook_leaves_nothing_behind_even_when_interrupted(updates, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    with pytest.raises(KeyboardInterrupt), progress.progress(3, "fits"):
        raise KeyboardInterrupt
    assert "fits" in updates[0]["text/plain"]
    assert updates[-1] == {}


def test_quick_work_shows_no_bar(updates):
    with progress.progress(3, "fits") as bar:
        bar.update(3)
    assert updates == []


@pytest.mark.parametrize("terminal", [True, False])
@pytest.mark.parametrize(
    ("work", "label"),
    [
        (lambda: sweep(X, y, 1, algorithm="pocket", max_updates=10), "fits"),
        (lambda: count_dichotomies(phi(X[:6], 1)), "labellings"),
    ],
)
def test_a_bar_shows_in_a_terminal_and_not_in_redirected_output(
    work, label, terminal, monkeypatch, capsys
):
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    work()
    shown = capsys.readouterr().err
    assert label in shown if terminal else shown == ""


CELL_WITH_A_BAR = """import os
from course_utils.maths import progress
progress.DELAY = 0
with progress.progress(3, f"process {os.getpid()}") as bar:  # no two runs show the same bar
    bar.update(3)
print("done")"""


@pytest.mark.slow
def test_a_bar_is_not_saved_in_a_notebook_and_does_not_disturb_nbval(tmp_path):
    from course_tools.notebooks.build import execute

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL_WITH_A_BAR)])
    nbformat.write(execute(notebook), tmp_path / "bar.ipynb")
    assert [output.output_type for output in notebook.cells[0].outputs] == ["stream"]
    nbval = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "bar.ipynb"]
    assert subprocess.run(nbval, cwd=tmp_path).returncode == 0
