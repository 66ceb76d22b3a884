"""Read `OUT/marks/*.csv`, where people enter marks. Nothing here writes to them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course_tools.gradebook.platforms.common import number
from course_tools.records import Entered
from course_utils.tables.batches import clean
from course_utils.tables.rows import as_text

NEEDED = ["student_id", "question", "score"]
_LITTER = re.compile(r"\.|~\$|Thumbs\.db$|desktop\.ini$")
_SPELLINGS = {"studentid": "student_id", "id": "student_id", "comments": "comment"}


@dataclass
class MarksFiles:
    lines: list[Entered] = field(default_factory=list)
    faulty: list[Entered] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # one for each faulty line or file
    complete: bool = True  # a file that was not read may hold anybody's mark


def _title(cell: str) -> str:
    title = re.sub(r"[\W_]", "", clean(cell).casefold())
    return _SPELLINGS.get(title, title)


def _table(text: str) -> Iterator[tuple[str, dict[str, str], list[str]]]:
    """Each row below the header: where it is, its cells by title, and any cells beyond those."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, strict=True)
        try:
            titles = ([_title(cell) for cell in row] for row in reader)
            header = next((row for row in titles if set(NEEDED) <= set(row)), None)
        except csv.Error:
            continue
        if header:
            break
    else:
        raise ValueError(f"no row has the titles {', '.join(NEEDED)} and comment")
    while not header[-1]:
        header.pop()
    if twice := [title for title in NEEDED if header.count(title) > 1]:
        raise ValueError(f"two columns are called {twice[0]}")
    line = reader.line_num + 1
    try:
        for row_number, row in enumerate(reader, line):
            where = f"line {line}"
            if row_number != line:  # a cell above has several lines
                where += f" (row {row_number})"
            if any(map(clean, row)) and [_title(cell) for cell in row[: len(header)]] != header:
                yield where, dict(zip(header, row, strict=False)), row[len(header) :]
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(f'from line {line} on, a quotation mark (") is out of place') from None


def _bare(cell: str) -> str:
    """Our own files put an apostrophe before what a spreadsheet would run."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell).strip()


def _files(folder: Path) -> list[Path]:
    """Not an editor's lock files, nor the workbook that a CSV of the same name was saved from."""
    paths = [p for p in sorted(folder.glob("*")) if not _LITTER.match(p.name) and p.stat().st_size]
    saved = {path.stem for path in paths if path.suffix.lower() == ".csv"}
    return [path for path in paths if path.suffix.lower() == ".csv" or path.stem not in saved]


def read(folder: Path) -> MarksFiles:
    found = MarksFiles()
    for path in _files(folder):
        name = f"{folder.name}/{path.name}"
        try:
            if path.suffix.lower() != ".csv" or not path.is_file():
                raise ValueError("save it as CSV, directly in that folder")
            rows = list(_table(as_text(path.read_bytes())))
        except ValueError as why:
            found.problems.append(f"{name} was not read, so nobody has a total: {why}.")
            found.complete = False
            continue
        for place, row, beyond in rows:
            key, question, score = (clean(_bare(row.get(title, ""))) for title in NEEDED)
            comment, version = _bare(row.get("comment", "")), clean(row.get("submission", ""))
            where = f"{name} {place}"
            entered = Entered(key, question, number(score), comment, where, version)
            if any(map(clean, beyond)):
                why_not = "it has more cells than titles; put quotes round a cell with a comma"
            elif score and entered.score is None:
                why_not = f"the score {score!r} is not a number"
            elif score.isdigit() and re.fullmatch(r"\d\d?", comment):
                why_not = f"is the score {score},{comment}? Write it with a point, or in quotes"
            else:
                why_not = ""
            if why_not:
                found.problems.append(f"{where}: {why_not}.")
                found.faulty.append(entered)
            elif score or comment:
                found.lines.append(entered)
    return found
