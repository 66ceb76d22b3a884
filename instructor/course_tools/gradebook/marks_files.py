"""Read the CSV files in `OUT/marks/`, where people enter marks. Nothing here writes to them.

This module checks only a file's format. `manual_marks` decides what its lines mean.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.gradebook.platforms.common import number
from course_utils.tables.text import as_text, clean

REQUIRED_COLUMNS = ["student_id", "question", "score"]
_SYSTEM_FILE = re.compile(r"\.|~\$|Thumbs\.db$|desktop\.ini$")  # hidden files and editors' locks
_COLUMN_SPELLINGS = {"studentid": "student_id", "id": "student_id", "comments": "comment"}


@dataclass
class MarkLine:
    """One line of a marks file: a score, a comment or both, for one answer."""

    student_id: str
    question: str
    score_text: str  # as typed; empty where the marker left only a comment
    comment: str
    submission: str  # the `Mark.version` that the marker saw, if the file says
    location: str  # such as "marks/Ann.csv line 4"
    has_extra_cells: bool = False
    outdated: bool = False  # set by `manual_marks`: the answer has changed since it was marked

    @property
    def score(self) -> float | None:
        return number(self.score_text)

    @property
    def error(self) -> str:
        """Say why the line cannot be used, or return "" if it can."""
        if self.has_extra_cells:
            return "it has more cells than titles; put quotes round a cell with a comma"
        if self.score_text and self.score is None:
            return f"the score {self.score_text!r} is not a number"
        if self.score_text.isdigit() and re.fullmatch(r"\d\d?", self.comment):
            both = f"{self.score_text},{self.comment}"
            return f"is the score {both}? Write it with a point, or in quotes"
        return ""


@dataclass
class MarksFile:
    """One marker's file."""

    path: Path
    lines: list[MarkLine] = field(default_factory=list)
    error: str = ""  # why the whole file could not be read

    @property
    def is_csv(self) -> bool:
        return self.path.suffix.lower() == ".csv"

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"


def _column_name(cell: str) -> str:
    """Return the standard name for a header cell: "Student ID" gives "student_id"."""
    name = re.sub(r"[\W_]", "", clean(cell).casefold())
    return _COLUMN_SPELLINGS.get(name, name)


def _rows(text: str) -> Iterator[tuple[str, dict[str, str], list[str]]]:
    """Yield each row below the header: its line number, its cells by column, and any extra ones."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, strict=True)
        try:
            candidates = ([_column_name(cell) for cell in row] for row in reader)
            header = next((row for row in candidates if set(REQUIRED_COLUMNS) <= set(row)), None)
        except csv.Error:
            continue
        if header:
            break
    else:
        raise ValueError(f"no row has the titles {', '.join(REQUIRED_COLUMNS)} and comment")
    while not header[-1]:
        header.pop()
    if repeated := [name for name in REQUIRED_COLUMNS if header.count(name) > 1]:
        raise ValueError(f"two columns are called {repeated[0]}")
    line = reader.line_num + 1
    try:
        for row_number, row in enumerate(reader, line):
            position = f"line {line}"
            if row_number != line:  # a cell above has several lines
                position += f" (row {row_number})"
            repeats_header = [_column_name(cell) for cell in row[: len(header)]] == header
            if not repeats_header:
                yield position, dict(zip(header, row, strict=False)), row[len(header) :]
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(f'from line {line} on, a quotation mark (") is out of place') from None


def _unescape(cell: str) -> str:
    """Remove the apostrophe that our own files put before text that looks like a formula."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell).strip()


def _lines(file: MarksFile) -> Iterator[MarkLine]:
    """Yield the lines of a file that hold anything. Raise a ValueError if it cannot be read."""
    if not file.is_csv or not file.path.is_file():
        raise ValueError("save it as CSV, directly in that folder")
    if not (data := file.path.read_bytes()):
        return
    for position, row, extra in _rows(as_text(data)):
        key, question, score = (clean(_unescape(row.get(name, ""))) for name in REQUIRED_COLUMNS)
        comment, version = _unescape(row.get("comment", "")), clean(row.get("submission", ""))
        has_extra_cells = any(map(clean, extra))
        if score or comment or has_extra_cells:
            location = f"{file.name} {position}"
            yield MarkLine(key, question, score, comment, version, location, has_extra_cells)


def _find(folder: Path) -> list[MarksFile]:
    """List the marks files, leaving out a workbook that was saved as a CSV of the same name."""
    files = [MarksFile(p) for p in sorted(folder.glob("*")) if not _SYSTEM_FILE.match(p.name)]
    with_data = [file for file in files if file.path.stat().st_size]
    saved = {file.path.stem for file in with_data if file.is_csv}
    return [f for f in files if f.is_csv or (f in with_data and f.path.stem not in saved)]


def read(folder: Path) -> list[MarksFile]:
    """Read every marks file in a folder. One that cannot be read has an `error` and no lines."""
    files = _find(folder)
    for file in files:
        try:
            file.lines = list(_lines(file))
        except ValueError as error:
            file.error = str(error)
    return files
