"""Read the gradebook that Canvas or Moodle exports, and fill in our marks for importing."""

import codecs
import csv
import io
from pathlib import Path

from course_tools.gradebook.platforms import canvas, moodle
from course_tools.gradebook.platforms.common import GradebookLayout, Rows, normalise, number
from course_utils.tables.text import as_text

# Canvas is first, since a name in its first column may look like Moodle's "Participant 7".
PLATFORMS = [canvas, moodle]


def split(text: str) -> tuple[Rows, str]:
    """Parse CSV text, and return its rows and its separator.

    The separator is whichever gives the most cells in the first ten rows.
    """
    tables = {
        separator: list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        for separator in ",;\t"
    }
    best = max(tables, key=lambda separator: sum(map(len, tables[separator][:10])))
    return tables[best], best


class Gradebook:
    """An exported gradebook: who is in the class, and which column takes this homework."""

    def __init__(self, path: Path, homework: str, column: str | None) -> None:
        self.data = path.read_bytes()
        try:
            text = as_text(self.data)
            self.rows, self.separator = split(text)
        except (csv.Error, ValueError) as error:
            raise ValueError(f"{path.name} is not a CSV file: {error}") from None
        self.encoding = "utf_8_sig" if self.data.startswith(codecs.BOM_UTF8) else "utf_8"
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.layout = layout = self._read_layout(path, homework, column)
        self.header, self.row_of, self.column = layout.header, layout.row_of, layout.column
        self.names, self.late, self.maximum = layout.names, layout.late, layout.maximum
        self.notes = layout.notes
        self.conflicts: list[str] = []  # the notes about a kept number that differs from ours
        self.zeros: list[str] = []  # whose mark of 0 the platform's import may skip
        cells = {key: normalise(row[self.column]) for key, row in self.row_of.items()}
        self.excused = {key for key, text in cells.items() if text in ("ex", "excused")}

    def _read_layout(self, path: Path, homework: str, column: str | None) -> GradebookLayout:
        for platform in PLATFORMS:
            if layout := platform.read_gradebook(self.rows, homework, column):
                return layout
        raise ValueError(
            f"{path.name} is neither a Canvas gradebook (columns Student and ID) nor a Moodle "
            "grading worksheet (a first column such as 'Participant 7'), saved as CSV"
        )

    def _enter(self, key: str, score: float, overwrite: bool) -> None:
        """Put a score in a student's cell, or note why the cell is left as it is."""
        row, ours = self.row_of[key], f"{score:g}"
        existing = row[self.column].strip()
        theirs = number(existing)
        if theirs is not None and abs(theirs - score) <= 0.005:
            return  # both platforms export two decimals
        who = f"{key} ({self.names[key]})" if self.names[key] else key
        if existing and not (overwrite and theirs is not None):
            self.notes.append(f"The gradebook keeps {existing} for {who}; our mark is {ours}.")
            if theirs is not None:
                self.conflicts.append(self.notes[-1])
            return
        if score == 0 and self.layout.platform == moodle.NAME:
            self.zeros.append(who)
        if existing:
            self.notes.append(f"The gradebook's {existing} for {who} is replaced by {ours}.")
        row[self.column] = ours.replace(".", ",") if "," in self.maximum else ours

    def fill(self, scores: dict[str, float], possible: float, overwrite: bool = False) -> bytes:
        """Return the file with `scores`, by student id, in its empty cells.

        `overwrite` replaces numbers too, but never a word such as EX. Other assignments' columns
        are left out, and so is anything above the header. Every other cell stays as it was.
        """
        for key in self.row_of:
            if key in scores:
                self._enter(key, scores[key], overwrite)
        if number(self.maximum) not in (None, possible):
            self.notes.append(
                f"The gradebook's maximum is {self.maximum}, but the marks are out of {possible:g}."
            )
        kept = [j for j in range(len(self.header)) if j not in self.layout.left_out]
        below_titles = self.rows[self.rows.index(self.header) :]
        rows = [[row[j] for j in kept if j < len(row)] for row in below_titles]
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.newline).writerows(rows)
        return text.getvalue().encode(self.encoding)
