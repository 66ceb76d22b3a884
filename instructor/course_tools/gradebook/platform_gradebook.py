"""The platform's own gradebook: who is in the class, and where their marks go."""

import codecs
import csv
import io
from pathlib import Path

from course_tools import safe_files
from course_tools.gradebook.platforms import canvas, moodle
from course_tools.gradebook.platforms.common import Layout, Rows, number, plain
from course_utils.tables.rows import as_text

PLATFORMS = [canvas.layout, moodle.layout]


def split(text: str) -> tuple[Rows, str]:
    """The rows, by whichever separator makes the most cells at the top; and that separator."""
    tables = {
        separator: list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        for separator in ",;\t"
    }
    best = max(tables, key=lambda separator: sum(map(len, tables[separator][:10])))
    return tables[best], best


class Gradebook:
    def __init__(self, path: Path, homework: str, column: str | None) -> None:
        self.data = path.read_bytes()
        try:
            text = as_text(self.data)
            self.rows, self.separator = split(text)
        except (csv.Error, ValueError) as error:
            raise ValueError(f"{path.name} is not a CSV file: {error}") from None
        self.encoding = "utf_8_sig" if self.data.startswith(codecs.BOM_UTF8) else "utf_8"
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.layout = book = self._layout(path, homework, column)
        self.header, self.row_of, self.column = book.header, book.row_of, book.column
        self.names, self.late, self.maximum = book.names, book.late, book.maximum
        self.notes = book.notes
        self.kept: list[str] = []  # those of the notes that are on a mark unlike ours
        cells = {key: plain(row[self.column]) for key, row in self.row_of.items()}
        self.excused = {key for key, text in cells.items() if text in ("ex", "excused")}

    def _layout(self, path: Path, homework: str, column: str | None) -> Layout:
        for layout in PLATFORMS:
            if found := layout(self.rows, homework, column):
                return found
        raise ValueError(
            f"{path.name} is neither a Canvas gradebook (columns Student and ID) nor a Moodle "
            "grading worksheet (a first column such as 'Participant 7'), saved as CSV"
        )

    def _enter(self, key: str, score: float, overwrite: bool) -> None:
        row, ours = self.row_of[key], f"{score:g}"
        held = row[self.column].strip()
        theirs = number(held)
        if theirs is not None and abs(theirs - score) <= 0.005:
            return  # both platforms export two decimals
        who = f"{key} ({self.names[key]})" if self.names[key] else key
        if held and not (overwrite and theirs is not None):
            self.notes.append(f"The gradebook keeps {held} for {who}; our mark is {ours}.")
            if theirs is not None:
                self.kept.append(self.notes[-1])
            return
        if held:
            self.notes.append(f"The gradebook's {held} for {who} is replaced by {ours}.")
        row[self.column] = ours.replace(".", ",") if "," in self.maximum else ours

    def filled(self, scores: dict[str, float], possible: float, overwrite: bool = False) -> bytes:
        """The file, with marks in the empty cells. `overwrite` replaces numbers too, but no word
        such as EX. Every other cell stays as it was, for the platform to read back."""
        for key in self.row_of:
            if key in scores:
                self._enter(key, scores[key], overwrite)
        if number(self.maximum) not in (None, possible):
            self.notes.append(
                f"The gradebook's maximum is {self.maximum}, but the marks are out of {possible:g}."
            )
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(self.rows)
        return text.getvalue().encode(self.encoding)

    def write(self, path: Path, scores: dict[str, float], possible: float) -> None:
        safe_files.write(path, self.filled(scores, possible))
