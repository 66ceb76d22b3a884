"""Read the CSV files and workbooks in `OUT/marks/`, where people enter marks.

Nothing here writes to them. This module checks only a file's format: `mark_history` finds each
person's latest marks, and `manual_marks` decides which of those count.

The marking page adds a `stamp` to each line, such as "t1799000000000 3664298 1799000060000 40 2/3".
It has the time when the mark was entered, and a checksum that shows whether the line was edited
later. The rest is about the file: when it was saved, with how many lines, and the marker's part of
the class. Times are in milliseconds since 1970.
"""

import csv
import io
import json
import re
import struct
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.gradebook.platforms.common import number
from course_utils.tables.text import as_text, clean

REQUIRED_COLUMNS = ["student_id", "question", "score"]
EXTRA_CELLS = "it has more cells than titles; put quotes round a cell with a comma"
_NO_HEADER = f"no row has the titles {', '.join(REQUIRED_COLUMNS)} and comment"
_SYSTEM_FILE = re.compile(r"\.|~\$|Thumbs\.db$|desktop\.ini$")  # hidden files and editors' locks
_COLUMN_SPELLINGS = {"studentid": "student_id", "id": "student_id", "comments": "comment"}
_STAMP = re.compile(
    r"t(?P<time>\d{1,15}) (?P<checksum>\d+) (?P<saved>\d{1,15}) (?P<count>\d{1,9}) (?P<part>\d/\d)"
)

Row = tuple[str, list[str]]  # where a row is in its file, and its cells


@dataclass
class MarkLine:
    """One line of a marks file. With neither a score nor a comment, it withdraws a mark."""

    student_id: str
    question: str
    score_text: str = ""  # as typed
    comment: str = ""
    submission: str = ""  # the `Mark.graded_version` that the marker saw, if the file says
    error: str = ""  # why the line cannot be used
    location: str = ""  # such as "marks/Ann.csv line 4"
    time: int = 0  # when it was entered
    outdated: bool = False  # set by `manual_marks`: the answer has changed since then

    @property
    def score(self) -> float | None:
        return number(self.score_text)

    @property
    def plain_score(self) -> str:
        """The score as the marking page writes it: "7,50" gives "7.5"."""
        return self.score_text if self.score is None else f"{self.score:.12g}"

    @property
    def is_blank(self) -> bool:
        return not (self.score_text or self.comment or self.error)


@dataclass
class MarksFile:
    """One file in the marks folder."""

    path: Path
    modified: int
    lines: list[MarkLine] = field(default_factory=list)
    error: str = ""  # why the whole file could not be read
    saved: int = 0  # when the marking page saved it, if it did
    part: str = ""  # of the class, such as "2/3"
    deleted: int = 0  # how many of the lines that it was saved with are gone

    @property
    def is_csv(self) -> bool:
        return self.path.suffix.lower() == ".csv"

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def marker(self) -> str:
        """Whose file this is. The marking page's second download, "Ann (1).csv", is Ann's too."""
        if not self.is_csv:
            return self.path.name
        return re.sub(r" ?\(\d+\)$", "", self.path.stem) if self.saved else self.path.stem


def checksum(line: MarkLine) -> int:
    """Return the FNV-1a hash of what a line says, as `checksum` in marks_csv.js computes it."""
    if line.is_blank:
        return 0
    cells = [line.plain_score, line.comment, line.submission]
    text, value = json.dumps(cells, ensure_ascii=False, separators=(",", ":")), 0x811C9DC5
    for (unit,) in struct.iter_unpack("<H", text.encode("utf-16-le", "replace")):
        value = (value ^ unit) * 0x1000193 % 2**32
    return value


def _header(cells: list[str]) -> list[str]:
    """Return a row's standard column names, such as "student_id", or [] if it is no header."""
    names = [re.sub(r"[\W_]", "", clean(cell).casefold()) for cell in cells]
    names = [_COLUMN_SPELLINGS.get(name, name) for name in names]
    if not set(REQUIRED_COLUMNS) <= set(names):
        return []
    while not names[-1]:
        names.pop()
    if repeated := [name for name in REQUIRED_COLUMNS if names.count(name) > 1]:
        raise ValueError(f"two columns are called {repeated[0]}")
    return names


def _split(text: str, separator: str) -> Iterator[Row]:
    """Yield the rows of CSV text, or raise a ValueError at a quotation mark that breaks it."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, strict=True)
    line = 1
    try:
        for row_number, cells in enumerate(reader, 1):
            # The two numbers differ below a cell that has several lines.
            yield f"line {line}" + (f" (row {row_number})" if row_number != line else ""), cells
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(f'from line {line} on, a quotation mark (") is out of place') from None


def _csv_rows(text: str) -> Iterator[Row]:
    """Return the rows of CSV text, split at the separator that gives it a header."""
    for separator in ",;\t|":
        if any(_header(cells) for cells in csv.reader(text.splitlines(), delimiter=separator)):
            return _split(text, separator)
    raise ValueError(_NO_HEADER)


def _sheets(data: bytes) -> list[list[Row]]:
    """Return the rows of each sheet of an .xlsx workbook that has a header."""
    from openpyxl import load_workbook

    sheets = []
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # the stored ones can be wrong
                rows = [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
                sheets.append([(f"{sheet.title} row {n}", row) for n, row in enumerate(rows, 1)])
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise ValueError("it is not a whole workbook; save it as CSV") from None
    if not (with_marks := [rows for rows in sheets if any(_header(cells) for _, cells in rows)]):
        raise ValueError(_NO_HEADER)
    return with_marks


def _unescape(cell: str) -> str:
    """Remove the apostrophe that our own files put before text that looks like a formula."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell).strip()


def _line(file: MarksFile, row: dict[str, str], extra_cells: list[str]) -> MarkLine:
    """Make a line from a row's cells, and note on `file` what the row's stamp says about it."""
    key, question, score = (clean(_unescape(row.get(name, ""))) for name in REQUIRED_COLUMNS)
    comment, version = _unescape(row.get("comment", "")), clean(row.get("submission", ""))
    line = MarkLine(key, question, score, comment, version, time=file.modified)
    if any(map(clean, extra_cells)):
        line.error = EXTRA_CELLS
    elif score and line.score is None:
        line.error = f"the score {score!r} is not a number"
    elif file.is_csv and score.isdigit() and re.fullmatch(r"\d\d?", comment):
        line.error = f"is the score {score},{comment}? Write it with a point, or in quotes"
    if stamp := _STAMP.fullmatch(clean(row.get("stamp", ""))):
        if (saved := int(stamp["saved"])) > file.saved:
            file.saved, file.part, file.deleted = saved, stamp["part"], int(stamp["count"])
        file.deleted -= saved == file.saved
        entered, is_edited = int(stamp["time"]), stamp["checksum"] != str(checksum(line))
        line.time = max(file.modified, entered + 1) if is_edited else entered
    return line


def _lines(file: MarksFile, rows: Iterable[Row]) -> Iterator[MarkLine]:
    """Yield a line for each row below the header that holds a mark or names an answer."""
    header: list[str] = []
    for position, cells in rows:
        if titles := _header(cells):
            header = titles
        elif header:
            line = _line(file, dict(zip(header, cells, strict=False)), cells[len(header) :])
            line.location = f"{file.name} {position}"
            if not line.is_blank or (line.student_id and line.question):
                yield line


def _tables(file: MarksFile) -> list[Iterable[Row]]:
    """Return the tables in a file: one for CSV, and one for each sheet of a workbook."""
    if file.path.is_file() and not file.path.stat().st_size:
        return []
    if not file.path.is_file() or file.path.suffix.lower() not in (".csv", ".xlsx"):
        raise ValueError("save it as CSV or .xlsx, directly in that folder, and move this one out")
    data = file.path.read_bytes()
    return [_csv_rows(as_text(data))] if file.is_csv else [*_sheets(data)]


def read(folder: Path) -> list[MarksFile]:
    """Read every marks file in a folder. One that cannot be read has an `error` and no lines."""
    paths = [path for path in sorted(folder.glob("*")) if not _SYSTEM_FILE.match(path.name)]
    files = [MarksFile(path, int(1000 * path.stat().st_mtime)) for path in paths]
    for file in files:
        try:
            file.lines = [line for rows in _tables(file) for line in _lines(file, rows)]
        except (ValueError, csv.Error) as error:
            file.error = str(error)
    return files
