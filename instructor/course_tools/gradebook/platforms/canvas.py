"""Canvas, as its content_zipper.rb and gradebook_exporter.rb write things."""

import re
from collections.abc import Container
from pathlib import PurePosixPath

from course_tools.gradebook.platforms.common import Layout, Rows, Sender, letters, plain, students

NAME = "Canvas"
ANONYMOUS = "anon_"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[^\W_]{5})_((?P<upload>\d+)_.+|\w+\.html)")
# Canvas takes _12_ out of a name, but a group's may still end in _12.
_UPLOAD = r"(?P<name>.*?{})(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<upload>\d+)_.+"
READINGS = [re.compile(_UPLOAD.format(ending)) for ending in ("", r"_\d+")]
_ENTRY = re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_(text|link)\.html")
_NOT_MARKS = re.compile(
    r"student|lastname|firstname|id|sis .*|section|integration id|root account"
    r"|.*(current|final|override) (score|points|grade)( \(.*\))?"
)


def _sender(found: re.Match[str]) -> Sender:
    parts = {"name": found["id"], "upload": None, **found.groupdict()}
    sender = Sender(found["id"], parts["name"] or "", NAME, bool(found["late"]))
    if upload := parts["upload"]:
        sender.order = (int(upload),)
        # Canvas takes the first two numbers in the name for the student and the upload.
        sender.reply = f"{sender.id}_{upload}_feedback.html"
        if not sender.id.startswith(ANONYMOUS):
            name = letters(sender.name).lstrip("0123456789") or "student"
            sender.reply = f"{name}_{sender.reply}"
    return sender


def sender(path: str, roster: Container[str]) -> Sender | None:
    """`roster` holds the class's ids, and settles a name with three numbers in a row."""
    for name in reversed(PurePosixPath(path).parts):
        if found := _ANONYMOUS.fullmatch(name) or _ENTRY.fullmatch(name):
            return _sender(found)
        if not (first := READINGS[0].fullmatch(name)):
            continue
        readings = [first]
        second = READINGS[1].fullmatch(name)
        if second and second.start("id") == first.start("upload") and not first["late"]:
            readings.append(second)
        likely = [found for found in readings if found["id"] in roster] or readings
        chosen = _sender(likely[0])
        if len(likely) > 1:
            chosen.doubt = f"the id in {name} is {likely[0]['id']} or {likely[1]['id']}"
        return chosen
    return None


def _is_about(heading: str, homework: str) -> bool:
    """Whether a heading such as "Homework 1 (4711)" means hw1."""
    title = re.sub(r"\(\d+\)$", "", plain(heading))
    title = re.sub(r"(?<![a-z])(homework|hw|作业)[\s_#-]*0*", "hw", title)
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(homework.casefold())}(?!\d)", title))


def _add_column(rows: Rows, book: Layout, title: str) -> list[int]:
    """On import, Canvas offers to make an assignment of it."""
    column = len(book.header)
    for row in filter(None, rows):
        row += [""] * (column - len(row))
        row.insert(column, "")
    book.header[column] = title
    book.notes.append(f"The gradebook has a new column, {title}.")
    return [column]


def _columns(rows: Rows, book: Layout, homework: str, column: str | None) -> None:
    titles = map(plain, book.header)
    choices = [j for j, title in enumerate(titles) if title and not _NOT_MARKS.fullmatch(title)]
    if column:
        found = book.named(column) or _add_column(rows, book, column)
        if _NOT_MARKS.fullmatch(plain(book.header[found[0]])):
            raise ValueError(f"Canvas takes no marks in {column}; give another --column")
    elif not choices:
        found = _add_column(rows, book, homework)
    else:
        found = [j for j in choices if _is_about(book.header[j], homework)]
        assignments = [j for j in found if re.search(r"\(\d+\)\s*$", book.header[j])]
        found = assignments or found  # a column of the teacher's notes has no id
    book.choose(found, choices)


def _name_columns(head: list[str]) -> list[int]:
    if "id" in head:
        for titles in (["student"], ["lastname", "firstname"]):
            if set(titles) <= set(head):
                return [head.index(title) for title in titles]
    return []


def layout(rows: Rows, homework: str, column: str | None) -> Layout | None:
    heads = [[plain(cell) for cell in row] for row in rows[:10]]
    at = next((i for i, head in enumerate(heads) if _name_columns(head)), None)
    if at is None:
        return None
    key, names = heads[at].index("id"), _name_columns(heads[at])
    body = [row for row in rows[at + 1 :] if len(row) > key]
    ids = [row[key].strip().removesuffix(".0") for row in body]  # pandas saves 7 as 7.0 among gaps
    found = [(text, row) for text, row in zip(ids, body, strict=True) if text.isdigit()]
    book = students(NAME, rows[at], found)
    book.names = {key: ", ".join(row[j] for j in names) for key, row in book.row_of.items()}
    logins = [j for j, title in enumerate(heads[at]) if title.startswith("sis ")]
    book.aliases = {plain(row[j]): key for key, row in book.row_of.items() for j in logins}
    _columns(rows[at:], book, homework, column)
    for row in body:
        if "points possible" in map(plain, row) and len(row) > book.column:
            book.maximum = row[book.column].strip()
    return book
