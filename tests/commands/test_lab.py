from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from course_utils.commands import lab
from course_utils.commands.lab import copy


def test_a_learners_edits_are_never_overwritten(tmp_path):
    total, _ = copy(tmp_path)
    (tmp_path / "00_start_here.ipynb").write_text("mine")
    (tmp_path / "zh/homework/hw1.ipynb").unlink()
    assert copy(tmp_path) == (1, total - 1)
    assert (tmp_path / "00_start_here.ipynb").read_text() == "mine"


def test_checkpoints_are_not_copied(tmp_path, monkeypatch):
    (source := tmp_path / "source/.ipynb_checkpoints").mkdir(parents=True)
    (source / "a-checkpoint.ipynb").touch()
    (source.parent / "a.ipynb").touch()
    monkeypatch.setattr(lab, "NOTEBOOKS", source.parent)
    assert copy(tmp_path / "mine") == (1, 0)


@pytest.mark.parametrize(
    ("language", "start"), [("en", "00_start_here.ipynb"), ("zh", "zh/00_start_here.ipynb")]
)
def test_jupyterlab_gets_the_folder_the_first_lesson_and_its_options(
    course, tmp_path, monkeypatch, language, start
):
    started = SimpleNamespace()

    def popen(command, cwd):
        started.command, started.cwd = command, cwd
        return nullcontext(SimpleNamespace(poll=lambda: 3, returncode=3))

    monkeypatch.setattr(lab, "subprocess", SimpleNamespace(Popen=popen))
    assert course("lab", tmp_path, "--lang", language, "--port=8890").status == 3
    assert started.command[-2:] == [f"--LabApp.default_url=/lab/tree/{start}", "--port=8890"]
    assert started.cwd == tmp_path.resolve() and (tmp_path / start).exists()
