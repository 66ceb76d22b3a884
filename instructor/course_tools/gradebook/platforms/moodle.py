"""Moodle, as mod/assign's downloader.php and gradingtable.php write things.

A worksheet's headings are translated, but their order is fixed: identifier, name (unless marking
is blind), details, status, team (if any), marker (if any), grade, maximum grade or scale.
"""

import re
from collections.abc import Container
from pathlib import PurePosixPath

from course_tools.gradebook.platforms.common import (
    Layout,
    Rows,
    Sender,
    letters,
    number,
    plain,
    students,
)

NAME = "Moodle"
# The number is a participant's or a group's. The default group has none.
FOLDER = re.compile(r"(?P<name>.*?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_.*)?")
_PARTICIPANT = re.compile(r"\D+?(\d+)")  # "Participant 7", in any language
_STATUS = {
    "status",
    "statut",
    "estado",
    "stato",
    "durum",
    "статус",
    "状态",
    "狀態",
    "ステータス",
    "상태",
}
_GROUP = {"group", "gruppe", "groupe", "grupo", "gruppo", "groep", "группа", "小组", "组", "群組"}
_NO = {"no", "nein", "non", "não", "nee", "нет", "否"}


def reply(name: str, key: str | None) -> str:
    prefix = re.sub(r"[_/\\]", " ", name).lstrip(". ")
    if key:
        prefix += f"_{key}"
    return f"{prefix}_assignsubmission_file/feedback.html"


def sender(path: str, roster: Container[str]) -> Sender | None:
    for part in PurePosixPath(path).parts:
        if found := FOLDER.fullmatch(part):
            name, key = found["name"], found["id"]
            answer = reply(name, key)
            if part.endswith("_assignsubmission_file_"):  # before Moodle 4.1
                answer = f"{part}/feedback.html"
            return Sender(key or name, name, NAME, reply=answer)
    return None


def _could_be(name: str, listed: str) -> bool:
    """Sites may order a name's words differently, or put the user name first."""
    words, listed_words = (set(map(letters, text.split())) for text in (name, listed))
    return bool(words & listed_words) or letters(listed) in letters(name)


def team(sender: Sender, book: Layout) -> list[str]:
    """The members, if the folder is a team's. Group 12 and participant 12 look alike."""
    name = letters(sender.name)
    if sender.platform != NAME or name == letters(book.names.get(sender.id, "")):
        return []
    return [key for key, teams in book.teams.items() if name in teams]


def members(sender: Sender, book: Layout) -> list[str]:
    """The participants whom a folder stands for."""
    if found := team(sender, book):
        return found
    if book.has_teams and letters(sender.name) != letters(book.names.get(sender.id, "")):
        raise ValueError(f"the worksheet has no group called {sender.name}")
    listed = book.names.get(sender.id)
    blind = listed and _could_be(sender.name, book.row_of[sender.id][0])
    if listed and not blind and not _could_be(sender.name, listed):
        raise ValueError(f"participant {sender.id} is {listed} in the worksheet, not {sender.name}")
    return [sender.id]


def _is_late(status: str) -> bool:
    """After a dash, only the delay is words with a number; an extension's date has a year too."""
    remarks = [text for text in re.split(r" [-–] ", status)[1:] if not text.strip().isdigit()]
    return any(re.search(r"\d", text) and not re.search(r"\d{4}", text) for text in remarks)


def _grade_column(book: Layout, column: str | None) -> None:
    """The grade stands just before a column that is the same in every row: its maximum."""
    rows, columns = list(book.row_of.values()), range(2, len(book.header))
    same = {j: rows[0][j].strip() for j in columns if len({row[j] for row in rows}) == 1}
    tops = [j for j, text in same.items() if re.fullmatch(r"\d+[.,]\d+", text)]
    if not tops and (book.named("scale") or any("\n" in text for text in same.values())):
        raise ValueError(
            "this assignment is marked on a scale, so Moodle would skip a number. Set its grade "
            "type to Point and download the worksheet again, or leave out --gradebook"
        )
    found = book.named(column or "grade")
    if not found and not column:
        found = [j - 1 for j in tops[-1:]]
    book.choose(found, list(range(len(book.header))))
    if number(top := same.get(book.column + 1, "")) is not None:
        book.maximum = top


def _people(book: Layout) -> None:
    titles = [plain(title) for title in book.header[: book.column]]
    status = [j for j, title in enumerate(titles) if title in _STATUS][-1:]
    named = book.column > 2 and status != [1]
    if status:
        team = list(range(status[0] + 1, book.column))[:1]
    else:  # in a language not listed above, any of these may be the status or the team
        status = list(range(2, book.column))[-3:] or [1]
        team = status[-2:]
        book.notes.append("The worksheet's word for Status is not known here: check who is late.")
    book.has_teams = any(titles[j] in _GROUP for j in team)
    for key, row in book.row_of.items():
        book.names[key] = row[1] if named else ""
        book.teams[key] = {letters(row[j]) for j in team} - {""}
        if any(_is_late(row[j]) for j in status):
            book.late.add(key)


def _locked(book: Layout) -> list[str]:
    """Whether a grade can be changed follows the maximum, or the marking workflow's state."""
    columns = slice(book.column + 2, book.column + 4)
    return [key for key, row in book.row_of.items() if _NO.intersection(map(plain, row[columns]))]


def layout(rows: Rows, homework: str, column: str | None) -> Layout | None:
    wide = [row for row in rows if row[2:] and any(row[1:])]
    ids = [_PARTICIPANT.fullmatch(row[0].strip()) for row in wide]
    first = next((i for i, found in enumerate(ids) if found), 0)
    if not first:
        return None
    found = [(match[1], row) for match, row in zip(ids, wide, strict=True) if match]
    book = students(NAME, max(wide[:first], key=lambda row: sum(map(bool, row))), found)
    _grade_column(book, column)
    _people(book)
    if locked := _locked(book):
        book.notes.append(f"Moodle will not change the locked grades of {', '.join(locked)}.")
    return book
