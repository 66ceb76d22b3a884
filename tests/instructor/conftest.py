import shutil

import pytest
from classroom import SOLUTION, WRONG_Q5, folder_of, unpack

from course_tools.gradebook.grade import grade


@pytest.fixture(scope="session")
def hw1(tmp_path_factory, program):
    program("bwrap")
    return unpack(tmp_path_factory.mktemp("version_1")) / "release"


@pytest.fixture(scope="session")
def three(hw1, tmp_path_factory):
    """A graded class from Canvas. 101 has 50, 102 has 44 and is late, and 103 sent a PDF."""
    folder = tmp_path_factory.mktemp("three")
    files = {
        "a_101_901_hw1.ipynb": SOLUTION,
        "b_LATE_102_902_hw1.ipynb": WRONG_Q5,
        "c_103_903_hw1.pdf": b"%PDF-1.7",
    }
    grade(hw1, folder_of(folder / "in", files), folder / "out")
    return folder


@pytest.fixture
def out(three, tmp_path):
    """That class's folder, for one test to go on with. Its results are stored, so that is quick."""
    return shutil.copytree(three / "out", tmp_path / "out")
