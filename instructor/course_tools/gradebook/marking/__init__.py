"""`OUT/marking.html`: mark one question at a time across the class, with no server."""

import base64
import re
from hashlib import sha256
from pathlib import Path

from course_tools.gradebook.marking import contents, figures
from course_tools.gradebook.reports.pages import render
from course_tools.paths import PACKAGE
from course_tools.records import Mark, Release, Submission

_MODULES = ["data", "csv", "store", "files", "book", "standing", "phrases", "paper", "desk"]


def _script() -> str:
    """The modules as one, since a page that is opened as a file may not import any."""
    folder = PACKAGE / "gradebook/reports/templates/marking"
    joined = "\n".join((folder / f"{name}.js").read_text("utf-8") for name in _MODULES)
    return re.sub(r"^import [^;]+;\n|^export ", "", joined, flags=re.MULTILINE)


def page(
    marks: list[Mark], release: Release, solution: Submission | None, folder: Path | None = None
) -> bytes:
    """`folder` is `OUT/marks`. Without it the page cannot tell whose the entered marks are."""
    teams = contents.teams(marks)
    pngs, shown = figures.gather(
        [t[0].submission.figures if t[0].submission else [] for t in teams]
    )
    data = {
        "scope": [release.name, release.draw],
        "questions": contents.questions(marks, release, solution),
        "papers": [contents.paper(t, release, own) for t, own in zip(teams, shown, strict=True)],
        "files": contents.marks_files(folder) if folder else {},
    }
    script = _script()
    allowed = base64.b64encode(sha256(script.encode()).digest()).decode()
    return render(
        "marking.html", release=release, data=data, figures=pngs, script=script, allowed=allowed
    )
