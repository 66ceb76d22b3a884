"""The platform's own gradebook: who is in the class, and where their marks go."""

import csv
import io
import re
from pathlib import Path

from charset_normalizer import from_bytes

from course_utils.tables.rows import ENCODINGS

_PARTICIPANT = re.compile(r"\D+?(\d+)")  # "Participant 7", in any language


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _is_about(heading: str, homework: str) -> bool:
    """Whether a Canvas heading such as "Homework 1 (4711)" means hw1."""
    title = re.sub(r"\(\d+\)$", "", _plain(heading))
    title = re.sub(r"(?<![a-z])(homework|hw|作业)[\s_#-]*0*", "hw", title)
    return bool(re.search(rf"(?<![a-z0-9]){re.escape(homework.casefold())}(?!\d)", title))


class Gradebook:
    def __init__(self, path: Path, homework: str, column: str | None) -> None:
        decoded = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS).best()
        text = str(decoded or "")
        self.encoding = "utf_8_sig" if decoded and decoded.bom else "utf_8"
        self.newline = "\r\n" if "\r\n" in text else "\n"
        try:
            tables = {separator: self._split(text, separator) for separator in ",;\t"}
        except csv.Error as error:
            raise ValueError(f"{path.name} is not a CSV file: {error}") from None
        self.separator = max(tables, key=lambda s: sum(map(len, tables[s][:10])))
        self.rows = tables[self.separator]
        self.notes: list[str] = []
        self.late: set[str] = set()
        if not (self._canvas(homework, column) or self._moodle(column)):
            raise ValueError(
                f"{path.name} is neither a Canvas gradebook (columns Student and ID) nor a Moodle "
                "grading worksheet (a first column such as 'Participant 7'), saved as CSV"
            )

    @staticmethod
    def _split(text: str, separator: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))

    def _start(self, at: int, ids: dict[int, str], name: int) -> None:
        self.header = self.rows[at]
        if not ids:
            raise ValueError("the gradebook lists no student with a whole number as ID")
        if len(set(ids.values())) < len(ids):
            raise ValueError("the gradebook lists one id twice")
        self.row_of = {key: self.rows[i] for i, key in ids.items()}
        for row in self.row_of.values():
            row += [""] * (len(self.header) - len(row))
        self.names = {key: row[name] for key, row in self.row_of.items()}

    def _named(self, column: str) -> list[int]:
        titles = [(_plain(h), re.sub(r" \(\d+\)$", "", _plain(h))) for h in self.header]
        return [j for j, title in enumerate(titles) if _plain(column) in title]

    def _one(self, found: list[int], choices: list[str]) -> int:
        if len(found) != 1:
            raise ValueError(f"say with --column where the marks go: {', '.join(choices)}")
        return found[0]

    def _canvas(self, homework: str, column: str | None) -> bool:
        heads = [[_plain(cell) for cell in row] for row in self.rows[:10]]
        at = next((i for i, head in enumerate(heads) if {"student", "id"} <= set(head)), None)
        if at is None:
            return False
        key, name = heads[at].index("id"), heads[at].index("student")
        ids = {
            i: row[key].strip().removesuffix(".0")  # pandas saves a column with gaps as floats
            for i, row in enumerate(self.rows)
            if i > at and len(row) > key
        }
        self._start(at, {i: text for i, text in ids.items() if text.isdigit()}, name)
        fixed = r"student|id|sis .*|section|integration id|root account|.*(score|points|grade)"
        tasks = [j for j, head in enumerate(heads[at]) if head and not re.fullmatch(fixed, head)]
        found = (
            self._named(column)
            if column
            else [j for j in tasks if _is_about(self.header[j], homework)]
        )
        unmarked = len(tasks) == 1 and not any(row[tasks[0]] for row in self.row_of.values())
        if not found and (column or not tasks):  # Canvas makes an assignment of a new column
            found = [len(self.header)]
            for row in filter(None, self.rows[at:]):
                row += [""] * (found[0] - len(row)) + [(column or homework) * (row is self.header)]
            self.notes.append(f"The gradebook has a new column, {column or homework}.")
        self.column = self._one(found or tasks * unmarked, [self.header[j] for j in tasks])
        tops = [row for row in self.rows if row[name:] and _plain(row[name]) == "points possible"]
        self.maximum = "".join(tops[0][self.column : self.column + 1]) if tops else ""
        return True

    def _moodle(self, column: str | None) -> bool:
        found = {
            i: _PARTICIPANT.fullmatch(row[0].strip())
            for i, row in enumerate(self.rows)
            if row[2:] and any(row[1:])
        }
        ids = {i: match[1] for i, match in found.items() if match}
        heads = [i for i in found if ids and i < min(ids)]
        if not heads:
            return False
        self._start(heads[-1], ids, 1)
        rows = list(self.row_of.values())
        # Headings are translated, but the grade always stands just before the maximum grade.
        tops = [
            j
            for j in range(2, len(self.header))
            if len({row[j] for row in rows}) == 1
            and re.fullmatch(r"\d+[.,]\d+", rows[0][j].strip())
        ]
        named = self._named(column or "grade")
        self.column = self._one(named or [j - 1 for j in tops[-1:] if not column], self.header)
        self.maximum = rows[0][self.column + 1] if self.column + 1 in tops else ""
        self.late = {
            key
            for key, row in self.row_of.items()
            if any(re.search(r" [-–] .* late\b", c) for c in row)
        }
        return True

    def write(self, path: Path, scores: dict[str, float], possible: float) -> None:
        """Fill in the marks. Every other cell stays as it was, for the platform to read back."""
        for key in scores.keys() & self.row_of.keys():
            mark = f"{scores[key]:g}"
            self.row_of[key][self.column] = mark.replace(".", ",") if "," in self.maximum else mark
        if (
            re.fullmatch(r"\d+([.,]\d+)?", top := self.maximum.strip())
            and float(top.replace(",", ".")) != possible
        ):
            self.notes.append(
                f"The gradebook's maximum is {top}, but the marks are out of {possible:g}."
            )
        with path.open("w", encoding=self.encoding, newline="") as file:
            csv.writer(file, delimiter=self.separator, lineterminator=self.newline).writerows(
                self.rows
            )
