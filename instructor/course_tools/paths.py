"""Find the course's sources: the lessons' text, the built notebooks and the masters.

ROOT is the clone that the course runs from. If it was installed from wheels, ROOT is the copy of
the sources inside the instructor's wheel, which is laid out like a clone.
"""

from pathlib import Path

from course_utils import paths

PACKAGE = Path(__file__).resolve().parent
_BUNDLED = PACKAGE / "_course"

if (paths.ROOT / "instructor").is_dir():
    ROOT = paths.ROOT
elif _BUNDLED.is_dir():
    ROOT = _BUNDLED
else:  # an editable install of these tools, beside the learner's wheel
    ROOT = PACKAGE.parents[1]
IN_CHECKOUT = ROOT != _BUNDLED
