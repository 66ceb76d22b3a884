"""Build `OUT/marking.html`, where people mark one question at a time across the class.

The page is one file that needs no server. `page_data` works out what it shows, and the scripts in
js/ record what the marker enters and save it as a marks file.
"""

import base64
import re
from hashlib import sha256
from pathlib import Path

from course_tools.gradebook.manual_marks import INSTRUCTOR, ManualMarks
from course_tools.gradebook.marking_page import notebooks, page_data
from course_tools.gradebook.reports.templating import render
from course_tools.records import Mark, Release, Submission

_MODULES = [  # each imports only from those before it
    "page_data",
    "marker_names",
    "marks_csv",
    "local_storage",
    "earlier_storage",
    "marks_store",
    "progress",
    "reusable_comments",
    "answer_view",
    "main",
]


def _script() -> str:
    """Join the JavaScript modules into one, since a page opened as a file may not import any."""
    folder = Path(__file__).with_name("js")
    joined = "\n".join((folder / f"{name}.js").read_text("utf-8") for name in _MODULES)
    return re.sub(r"^import [^;]+;\n|^export ", "", joined, flags=re.MULTILINE)


def page(
    marks: list[Mark], release: Release, solution: Submission | None, manual: ManualMarks
) -> bytes:
    """Return the marking page for a class. `manual` is what `manual_marks.apply` returned."""
    teams = page_data.group_teams(marks)
    shown = notebooks.pack([team[0].submission for team in teams])
    data = {
        "storageScope": [release.name, release.draw],
        "questions": page_data.questions(marks, release, solution),
        "submissions": [
            page_data.submission(team, release, manual) | {"notebook": cells}
            for team, cells in zip(teams, shown.notebooks, strict=True)
        ],
        "answerIds": manual.answer_ids,
        "markers": [page_data.marker(marker) for marker in manual.markers],
        "instructor": INSTRUCTOR,
    }
    script = _script()
    script_hash = base64.b64encode(sha256(script.encode()).digest()).decode()
    values = {"data": data, "shown": shown, "script": script, "script_hash": script_hash}
    return render("marking.html", release=release, **values)
