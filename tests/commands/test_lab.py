from course_utils.commands.lab import copy


def test_a_learners_edits_are_never_overwritten(tmp_path):
    total, _ = copy(tmp_path)
    (tmp_path / "00_start_here.ipynb").write_text("mine")
    (tmp_path / "zh/homework/hw1.ipynb").unlink()
    assert copy(tmp_path) == (1, total - 1)
    assert (tmp_path / "00_start_here.ipynb").read_text() == "mine"
