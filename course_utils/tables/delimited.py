"""Split a text file into columns.

pandas parses the table. It cannot report a row's line or length, which the notes need, so the csv
module splits the top rows, rows that look empty or too long, and files with cells of many lines.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain, islice, pairwise, repeat
from typing import Any

import numpy as np

from course_utils.settings import tr
from course_utils.tables.column import Column, ParsedColumn, have_one_length
from course_utils.tables.header import Body, Row
from course_utils.tables.numbers import GAPS, is_number, possible_marks
from course_utils.tables.text import clean

SEPARATORS = "\t;|,， "  # in order of preference; " " stands for any white space
_COMMENTS_ON_TOP = re.compile(r"\A\s*(#.*\n\s*)++(?=[^#])")
# NumPy puts "# " before a header. In "#,size" and in "# of rooms,# of baths" it is part of a name.
_COMMENT_MARK = re.compile(r"^ *# *(?!of |.*#)(?=[\w\"])", re.MULTILINE)


def _normalized(text: str, separator: str) -> tuple[list[str], str]:
    """Return the text's lines, and a separator that is a single ASCII character."""
    if separator == " ":
        return [" ".join(line.split()) for line in text.split("\n")], " "
    if separator == "，":  # `clean` makes the two commas alike again
        return text.translate(str.maketrans("，,", ",，")).split("\n"), ","
    return text.split("\n"), separator


def _csv_reader(lines: list[str], separator: str) -> Any:
    """Return a reader of the lines and then an empty one, which only an open quote can absorb."""
    ended = (line + "\n" for line in chain(lines, [""]))
    return csv.reader(ended, delimiter=separator, skipinitialspace=separator != " ")


def find_separator(text: str, names: Collection[str]) -> str:
    """Return the separator that splits the top of the text best.

    The best one reveals most of the expected column `names`. Failing that, it puts most digits in
    cells that are numbers or, in a table of words, gives most rows the same length.
    """
    sample = "\n".join(islice(filter(str.strip, text[:100_000].split("\n")), 200))
    rows_by = {}
    for separator in (s for s in SEPARATORS if s in sample or s == "\t"):
        rows = ([*map(clean, row)] for row in _csv_reader(*_normalized(sample, separator)))
        rows_by[separator] = list(filter(any, rows))
    lengths = {separator: Counter(map(len, rows)) for separator, rows in rows_by.items()}
    regular = {s for s in rows_by if len(lengths[s]) == 1 and 1 not in lengths[s]}
    if regular and " " not in regular:  # then the spaces are within cells, as in "Room 12"
        rows_by.pop(" ", None)

    def score(separator: str) -> tuple[int, int, int]:
        rows = rows_by[separator]
        found = {cell.casefold() for row in rows for cell in row} & set(names)
        if len(found) == len(names) == 1 and [*found] == [cell.casefold() for cell in rows[0]]:
            return 2, 0, 0  # a file of one column
        digits: Counter[int] = Counter()
        for row in (row for row in rows if len(row) > 1):
            # Spaces split text by chance, so for them only rows of one length count together.
            group = len(row) if separator == " " else 0
            digits[group] += sum(map(str.isdigit, "".join(filter(is_number, row))))
        same_length = [n for length, n in lengths[separator].items() if length > 1]
        return len(found), max(digits.values(), default=0), max(same_length, default=0)

    return max(rows_by, key=score)


def _read_csv(data: bytes, separator: str, columns: list[int], **options: Any) -> list[np.ndarray]:
    """Return these columns as pandas reads them. It pads short rows, and cuts long ones."""
    import pandas as pd

    if not columns:
        return []
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):  # later ones always round correctly
        options["float_precision"] = "round_trip"
    frame = pd.read_csv(
        io.BytesIO(data),
        sep=separator,
        usecols=columns,
        index_col=False,
        skipinitialspace=separator != " ",
        skip_blank_lines=False,
        keep_default_na=False,
        low_memory=False,
        **options,
    )
    return [column.to_numpy() for _, column in frame.items()]


def _read_numbers(
    data: bytes, separator: str, sample: list[tuple[str, ...]]
) -> dict[int, tuple[np.ndarray, str]]:
    """Return the values and the decimal mark of each column that pandas can be trusted to parse.

    That is a column of whole numbers, or any other if the `sample` of cells proves the mark.
    """
    marks = {
        j: next((mark for mark in map(possible_marks, cells) if len(mark) == 1), "")
        for j, cells in enumerate(sample)
        if any(map(is_number, cells))
    }
    counts = Counter(marks.values())
    decimal = "," if counts[","] > counts["."] else "."
    if decimal == ",":  # not pandas' decimal=",", with which some versions read 1.200 as 1.2
        swap = bytes.maketrans(b".,", b",.")
        data, separator = data.translate(swap), separator.replace(",", ".")
    arrays = _read_csv(data, separator, [*marks], na_values=[*GAPS, *map(str.upper, GAPS), "NaN"])
    numeric = {
        j: values
        for j, values in zip(marks, arrays, strict=True)
        if values.dtype.kind in "if" and not np.isinf(values).any()
    }
    file_proves_it = not (counts[","] and counts["."]) and any(marks[j] for j in numeric)
    has_decimals, trusted = b"." in data, {}
    for j, values in numeric.items():
        cells = [*filter(is_number, sample[j])]
        if have_one_length(cells) and np.any(values < 10 ** min(len(cells[0]) - 1, 18)):
            continue  # these may be codes, whose leading zeros matter
        if values.dtype.kind == "i" or not has_decimals:
            trusted[j] = values, ""
        elif marks[j] == decimal or file_proves_it:
            trusted[j] = values, decimal
    return trusted


def _check_rows(rows: list[str], separator: str, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Return masks of the rows that are not empty, and of those with a cell beyond `width`."""
    blank = separator + ' "\n\t\xa0\u3000\u200b\ufeff'
    filled = np.fromiter(map(str.strip, rows, repeat(blank)), bool)
    too_long = np.fromiter(map(str.count, rows, repeat(separator)), int) >= width
    suspects = np.flatnonzero(too_long | ~filled).tolist()  # only these need to be split
    for i, cells in zip(
        suspects, _csv_reader([rows[i] for i in suspects], separator), strict=False
    ):
        filled[i], too_long[i] = any(map(clean, cells)), any(map(clean, cells[width:]))
    return filled, too_long


class DelimitedText:
    """A CSV, TSV or white-space separated file. `names` are the column names to expect, if any."""

    def __init__(self, text: str, names: Collection[str] = ()) -> None:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        text = _COMMENTS_ON_TOP.sub(lambda top: _COMMENT_MARK.sub("", top[0]), text)
        self.separator = find_separator(text, names)
        self._lines, self._delimiter = _normalized(text.rstrip("\n"), self.separator)

    def _split(self, start: int) -> Iterator[Row]:
        """Yield every row from line `start`, empty or not, and refuse an unclosed quote."""
        reader, line = _csv_reader(self._lines[start - 1 :], self._delimiter), start
        try:
            for cells in reader:
                end = start + reader.line_num - 1
                # A cell of many lines and separators is really the rows after a stray quote.
                took_rows = end > line and any(
                    cell.count("\n") > 5 and cell.count(self._delimiter) > 5 for cell in cells
                )
                if line > len(self._lines):
                    return
                if took_rows or end > len(self._lines):
                    break
                yield line, cells
                line = end + 1
        except csv.Error:  # a cell of over 131,072 characters
            pass
        raise ValueError(
            tr(
                f'a quotation mark (") on or after line {line} is never closed, or a cell is huge',
                f'第 {line} 行或之后有一个引号（"）没有闭合，或者某个单元格过长',
            )
        )

    def rows(self) -> Iterator[Row]:
        """Yield the rows that are not empty, with their cells cleaned."""
        cleaned = ((line, [*map(clean, cells)]) for line, cells in self._split(1))
        return (row for row in cleaned if any(row[1]))

    def body(self, start: int, sample: list[tuple[str, ...]], header: int | None) -> Body:
        """Read the rows from line `start` on. `sample` has the first few cells of each column.

        Copies of line `header` are left out first, or pandas would parse no column as numbers.
        """
        lines, width, separator = self._lines[start - 1 :], len(sample), self._delimiter
        copies = []
        if header and (names := self._lines[header - 1]) in lines and names.count('"') % 2 == 0:
            copies = [start + i for i, line in enumerate(lines) if line == names]
            lines = ["" if line == names else line for line in lines]
        data = "\n".join([separator.join(map(str, range(width))), *lines, ""]).encode()
        try:
            parsed = _read_numbers(data, separator, sample)
            rest = [j for j in range(width) if j not in parsed]
            text = _read_csv(data, separator, rest, dtype=object, na_filter=False)
        except ValueError:  # the file ends within quotation marks, and `_split` can say where
            list(self._split(start))
            raise
        n_rows = len(text[0] if text else parsed[0][0])

        line_numbers, rows = start + np.arange(n_rows), lines
        if n_rows < len(lines):  # some quoted cell runs over several lines
            line_numbers = np.array([line for line, _ in self._split(start)])
            rows = ["\n".join(lines[a:b]) for a, b in pairwise([*line_numbers - start, None])]
        filled, too_long = _check_rows(rows, separator, width)
        keep = filled & ~too_long

        def read_text(j: int) -> np.ndarray:
            return _read_csv(data, separator, [j], dtype=object, na_filter=False)[0][keep]

        columns = {j: Column(cells[keep]) for j, cells in zip(rest, text, strict=True)}
        for j, (values, mark) in parsed.items():
            columns[j] = ParsedColumn(values[keep], mark, partial(read_text, j))
        in_order = [columns[j] for j in range(width)]
        return Body(in_order, line_numbers[keep], line_numbers[too_long].tolist(), copies, [])
