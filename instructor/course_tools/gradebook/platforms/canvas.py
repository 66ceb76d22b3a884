"""Read Canvas's file names and gradebook.

The formats are those of its content_zipper.rb, gradebook_exporter.rb and gradebook_importer.rb.
An upload is named `<name>[_LATE]_<user id>_<attachment id>_<original name>`.
"""

import re
from collections.abc import Container
from pathlib import PurePosixPath

from course_tools.gradebook.platforms.common import (
    GradebookLayout,
    Rows,
    Submitter,
    alphanumeric,
    layout_of,
    normalise,
)

NAME = "Canvas"
ANONYMOUS = "anon_"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[^\W_]{5})_((?P<upload>\d+)_.+|\w+\.html)")
# Canvas removes a number such as _12_ from inside a name, but a group's name may end in _12.
# So a file name with three numbers in a row can be read in two ways.
_UPLOAD = r"(?P<name>.*?{})(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<upload>\d+)_.+"
_UPLOAD_READINGS = [re.compile(_UPLOAD.format(ending)) for ending in ("", r"_\d+")]
_TEXT_OR_LINK_ENTRY = re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_(text|link)\.html")
_IDENTIFYING = re.compile(
    r"student|lastname|firstname|id|sis .*id|section|integration id|root account"
)
_NOT_MARKS = re.compile(
    rf"{_IDENTIFYING.pattern}|.*(current|final|override) (score|points|grade)( \(.*\))?"
)


def _submitter(found: re.Match[str]) -> Submitter:
    """Make a submitter from the match of a file's name."""
    parts = {"name": found["id"], "upload": None, **found.groupdict()}
    submitter = Submitter(found["id"], parts["name"] or "", NAME, bool(found["late"]))
    if upload := parts["upload"]:
        submitter.order = (int(upload),)
        # Canvas takes the first two numbers in the name for the student and the upload.
        submitter.feedback_name = f"{submitter.id}_{upload}_feedback.html"
        if not submitter.id.startswith(ANONYMOUS):
            name = alphanumeric(submitter.name).lstrip("0123456789") or "student"
            submitter.feedback_name = f"{name}_{submitter.feedback_name}"
    return submitter


def read_path(path: str, roster: Container[str]) -> Submitter | None:
    """Return who handed in a file of a Canvas download, or None if the name is not Canvas's.

    `roster` holds the class's ids, which settle a name with three numbers in a row.
    """
    for name in reversed(PurePosixPath(path).parts):
        if found := _ANONYMOUS.fullmatch(name) or _TEXT_OR_LINK_ENTRY.fullmatch(name):
            return _submitter(found)
        if not (first := _UPLOAD_READINGS[0].fullmatch(name)):
            continue
        readings = [first]
        second = _UPLOAD_READINGS[1].fullmatch(name)
        if second and second.start("id") == first.start("upload") and not first["late"]:
            readings.append(second)
        likely = [found for found in readings if found["id"] in roster] or readings
        chosen = _submitter(likely[0])
        if len(likely) > 1:
            chosen.doubt = f"the id in {name} is {likely[0]['id']} or {likely[1]['id']}"
        return chosen
    return None


def _names_homework(heading: str, homework: str) -> bool:
    """Return whether a heading names this homework, as "Homework 1 (4711)" names hw1."""
    title = re.sub(r"\(\d+\)$", "", normalise(heading))
    title = re.sub(r"(?<![a-z])(homework|hw|作业)[\s_#-]*0*", "hw", title)
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(homework.casefold())}(?!\d)", title))


def _add_column(rows: Rows, layout: GradebookLayout, title: str) -> list[int]:
    """Add an empty column, which Canvas will offer to import as a new assignment."""
    column = len(layout.header)
    for row in filter(None, rows):
        row += [""] * (column - len(row))
        row.insert(column, "")
    layout.header[column] = title
    layout.notes.append(f"The gradebook has a new column, {title}.")
    return [column]


def _choose_column(rows: Rows, layout: GradebookLayout, homework: str, column: str | None) -> None:
    """Choose the column for the marks: `column` if given, or the one named after `homework`."""
    titles = map(normalise, layout.header)
    choices = [j for j, title in enumerate(titles) if title and not _NOT_MARKS.fullmatch(title)]
    if column:
        found = layout.columns_named(column) or _add_column(rows, layout, column)
        if _NOT_MARKS.fullmatch(normalise(layout.header[found[0]])):
            raise ValueError(f"Canvas takes no marks in {column}; give another --column")
    elif not choices:
        found = _add_column(rows, layout, homework)
    else:
        found = [j for j in choices if _names_homework(layout.header[j], homework)]
        assignments = [j for j in found if re.search(r"\(\d+\)\s*$", layout.header[j])]
        found = assignments or found  # a column of the teacher's notes has no id
    layout.choose_column(found, choices)


def _name_columns(head: list[str]) -> list[int]:
    """Return the columns of students' names, or [] if this row is not Canvas's header."""
    if "id" in head:
        for titles in (["student"], ["lastname", "firstname"]):
            if set(titles) <= set(head):
                return [head.index(title) for title in titles]
    return []


def read_gradebook(rows: Rows, homework: str, column: str | None) -> GradebookLayout | None:
    """Return the layout of a Canvas export, or None if these rows are not one."""
    heads = [[normalise(cell) for cell in row] for row in rows[:10]]
    header_row = next((i for i, head in enumerate(heads) if _name_columns(head)), None)
    if header_row is None:
        return None
    key, names = heads[header_row].index("id"), _name_columns(heads[header_row])
    body = [row for row in rows[header_row + 1 :] if len(row) > key]
    ids = [row[key].strip().removesuffix(".0") for row in body]  # pandas saves 7 as 7.0 among gaps
    found = [(text, row) for text, row in zip(ids, body, strict=True) if text.isdigit()]
    layout = layout_of(NAME, rows[header_row], found)
    layout.names = {key: ", ".join(row[j] for j in names) for key, row in layout.row_of.items()}
    logins = [j for j, title in enumerate(heads[header_row]) if title.startswith("sis ")]
    layout.aliases = {normalise(row[j]): key for key, row in layout.row_of.items() for j in logins}
    _choose_column(rows[header_row:], layout, homework, column)
    others = [j for j, title in enumerate(heads[header_row]) if not _IDENTIFYING.fullmatch(title)]
    layout.left_out = set(others) - {layout.column}  # an import sets every column that it is given
    for row in body:
        if "points possible" in map(normalise, row) and len(row) > layout.column:
            layout.maximum = row[layout.column].strip()
    return layout
