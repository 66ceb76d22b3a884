"""Build the learner's wheel, which a notebook asks for unless the course has been published."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder

from course_tools.notebooks import address
from course_tools.paths import ROOT


def files_for_notebooks() -> dict[str, bytes]:
    """Return the files, by name, that must be offered wherever a notebook is.

    That is the wheel, which holds no solution (see hatch_build.py). Once `course publish` has run
    it is nothing, because the notebooks then install from the repository.
    """
    if address.load():
        return {}
    with TemporaryDirectory() as folder:
        (wheel,) = map(Path, WheelBuilder(str(ROOT)).build(directory=folder, versions=["standard"]))
        return {wheel.name: wheel.read_bytes()}
