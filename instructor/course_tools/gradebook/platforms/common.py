"""What a platform's module tells the rest of grading."""

import re
import unicodedata
from dataclasses import dataclass, field

Rows = list[list[str]]


@dataclass
class Sender:
    """Who handed a file in, by its path alone: a student, or a team."""

    id: str
    name: str
    platform: str = ""
    late: bool = False
    order: tuple[int, ...] = ()  # where the platform numbers its uploads
    reply: str = ""  # the name under which it takes feedback
    doubt: str = ""  # why the id may be wrong


@dataclass
class Layout:
    """Where things are in a gradebook."""

    platform: str
    header: list[str]
    row_of: dict[str, list[str]]  # by student id; these are the gradebook's own rows
    names: dict[str, str] = field(default_factory=dict)
    column: int = 0  # for this homework's marks
    maximum: str = ""
    late: set[str] = field(default_factory=set)
    teams: dict[str, set[str]] = field(default_factory=dict)  # what may be each one's team
    aliases: dict[str, str] = field(default_factory=dict)  # from a login name, say, to the id
    has_teams: bool = False
    notes: list[str] = field(default_factory=list)

    def named(self, column: str) -> list[int]:
        """The columns with this title, with or without an id after it."""
        titles = [plain(heading) for heading in self.header]
        wanted = plain(column)
        return [j for j, t in enumerate(titles) if wanted in (t, re.sub(r" \(\d+\)$", "", t))]

    def choose(self, found: list[int], choices: list[int]) -> None:
        if len(found) != 1:
            titles = ", ".join(self.header[j] for j in choices)
            raise ValueError(f"say with --column where the marks go: {titles}, or a new title")
        self.column = found[0]


def plain(text: str) -> str:
    return " ".join(text.casefold().split())


def number(text: str) -> float | None:
    """A cell's value, with either decimal mark. None if it is not a number."""
    text = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d\d?)?", text):
        return None
    return float(text)


def letters(name: str) -> str:
    """A name, less what a platform drops to make a file's name of it."""
    return "".join(filter(str.isalnum, name.casefold()))


def students(platform: str, header: list[str], found: list[tuple[str, list[str]]]) -> Layout:
    if not found:
        raise ValueError("the gradebook lists no student with a whole number as ID")
    row_of = dict(found)
    if len(row_of) < len(found):
        raise ValueError("the gradebook lists one id twice")
    for row in row_of.values():
        row += [""] * (len(header) - len(row))
    return Layout(platform, header, row_of)
