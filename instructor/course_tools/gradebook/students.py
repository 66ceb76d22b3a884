"""Whose each file is, and which of a student's deliveries counts."""

import re
from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from course_tools.gradebook.class_state import Delivery, Entry
from course_tools.gradebook.platforms import canvas, moodle
from course_tools.gradebook.platforms.common import Layout, Sender, plain

PLATFORMS = [moodle.sender, canvas.sender]
_COPY = re.compile(r"( ?\(\d+\)|-\d+|-Copy\d+)+$")  # what browsers, Canvas and Jupyter add


@dataclass
class Student:
    sender: Sender  # with the student's own id, also where a team handed in
    entries: list[Entry] = field(default_factory=list)
    team: str = ""
    hold: str = ""  # why a mark must not go to this id
    notes: list[str] = field(default_factory=list)

    @property
    def contents(self) -> set[str]:
        return {entry.digest or entry.problem for entry in self.entries}

    @property
    def has_notebook(self) -> bool:
        return any(entry.copy for entry in self.entries)


def stem(path: str) -> str:
    """A file's name as the student chose it: the same for each time that they sent it."""
    name = re.sub(r"^.*?_\d+_\d+_", "", PurePosixPath(path).stem)
    return _COPY.sub("", name).casefold()


def _depth(paths: list[str], homework: str, known: Container[str]) -> int:
    """1 if all is inside one folder that is not a student's, as in a zip of a folder."""
    top = PurePosixPath(paths[0]).parts[0]
    if top in known or not all(path.startswith(f"{top}/") for path in paths):
        return 0
    directly_inside = [path for path in paths if path.count("/") == 1]
    return 0 if homework.casefold() in map(stem, directly_inside) else 1


def senders(paths: list[str], homework: str, known: Container[str]) -> list[Sender]:
    """Outside the platforms, the id is the name of the student's folder, or of their file."""
    depth, found = _depth(paths, homework, known), []
    for path in paths:
        parts = PurePosixPath(path).parts[depth:]
        name = parts[0] if len(parts) > 1 else PurePosixPath(path).stem
        by_platform = filter(None, (sender(path, known) for sender in PLATFORMS))
        found.append(next(by_platform, Sender(name, name)))
    return found


def _check_platform(sender: Sender, book: Layout) -> None:
    if sender.platform not in ("", book.platform):
        raise ValueError(
            f"the submissions are from {sender.platform} and the gradebook is from "
            f"{book.platform}, so their ids mean different people"
        )
    if sender.id.startswith(canvas.ANONYMOUS) and sender.platform:
        raise ValueError(
            "this Canvas download is anonymous, and the gradebook does not have its codes. Grade "
            "without --gradebook, and enter the marks in SpeedGrader"
        )


def _students(sender: Sender, book: Layout | None) -> list[Student]:
    """Those whom one sender stands for."""
    if not book:
        notes = [f"{sender.doubt}; --gradebook would settle it"] if sender.doubt else []
        return [Student(sender, notes=notes)]
    _check_platform(sender, book)
    if not sender.platform and sender.id not in book.names:
        sender = replace(sender, id=book.aliases.get(plain(sender.id), sender.id))
    if sender.platform != moodle.NAME:
        return [Student(sender, hold=sender.doubt)]
    folder = f"{sender.name}_{sender.id}"
    try:
        ids = moodle.members(sender, book)
    except ValueError as why:
        return [Student(replace(sender, id=folder), hold=str(why))]
    team = folder if moodle.team(sender, book) else ""
    return [Student(replace(sender, id=key), team=team) for key in ids]


def _in_delivery(
    delivery: Delivery, homework: str, book: Layout | None, known: set[str]
) -> dict[str, Student]:
    students: dict[str, Student] = {}
    found_in = senders([entry.path for entry in delivery.entries], homework, known)
    if book:  # also where the worksheet's word for a group is not one that we know
        book.has_teams |= any(moodle.team(sender, book) for sender in found_in)
    for entry, sender in zip(delivery.entries, found_in, strict=True):
        if sender.order:
            entry = replace(entry, order=sender.order + entry.order[6:])  # not the zip's own time
        for found in _students(sender, book):
            student = students.setdefault(found.sender.id, found)
            if found.team != student.team:
                student.hold = f"{student.team or found.sender.id} and {found.team} both match"
            if all(entry.order >= other.order for other in student.entries):
                student.sender = found.sender
            student.entries.append(entry)
    return students


def _in_place_of(earlier: Student, student: Student) -> Student:
    """What cannot be graded does not displace what can. It is listed beside it."""
    if earlier.has_notebook and not student.has_notebook:
        earlier.entries += [entry for entry in student.entries if entry not in earlier.entries]
        return earlier
    if not student.sender.platform:  # a file sent by mail has only an id
        student.sender = earlier.sender
    return student


def current(deliveries: list[Delivery], homework: str, book: Layout | None) -> list[Student]:
    """A later delivery replaces a student's files if it is news: files not seen before, or not
    those that its source had last time. So giving the first download again undoes nothing."""
    students: dict[str, Student] = {}
    seen: dict[str, list[set[str]]] = {}
    last: dict[tuple[str, str], set[str]] = {}
    for delivery in deliveries:
        known = set(book.names if book else students)
        for key, student in _in_delivery(delivery, homework, book, known).items():
            contents = student.contents
            is_new = contents not in seen.setdefault(key, [])
            has_changed = last.get((delivery.source, key), contents) != contents
            if key not in students:
                students[key] = student
            elif delivery.chosen or is_new or has_changed or contents == students[key].contents:
                students[key] = _in_place_of(students[key], student)
            seen[key].append(contents)
            last[delivery.source, key] = contents
    return list(students.values())
