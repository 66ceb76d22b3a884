"""Find the title, the header and the start of the body, in a file's top rows."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import isnan
from statistics import mode
from typing import NamedTuple

from course_utils.settings import tr
from course_utils.tables.batches import Row
from course_utils.tables.numbers import alone, is_gap, is_number, is_numeric, is_word
from course_utils.tables.wording import some

TOP = 200  # rows
_UNIT = re.compile(
    r"""[(\[].*[)\]] | in\ .+ | .*[/%°℃℉$€£¥￥²³^].*
    | [kcdmµμun]?(m[23]?|g|l|s|mol|pa|v|a|w|wh|j|hz|cal) | hpa | mm\ ?hg | bar | ppm | bpm | db | k
    | h | hrs? | min | sec | d | yrs? | in | ft | lbs? | oz | mph | t | deg\ ?[cf]? | usd | eur
    | (year|month|week|day|hour|minute|second|dollar|euro|point|degree|meter|metre|gram|unit)s
    | inches | percent | jahre | tage | stunden | punkte | ans | jours | años | días
    | [厘釐毫千公]?[米克升斤分里] | [万萬亿億千美]?元 | [岁歲年月天秒次个個人度吨]
    | 小[时時] | 分[钟鐘] | 平方米 | float\d* | int\d* | integer | numeric | continuous""",
    re.IGNORECASE | re.VERBOSE,
)


class Expected(NamedTuple):
    """What a training file says of another: its names and words, in lower case, and its width."""

    names: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    width: int = 0


NOTHING = Expected()


class Layout(NamedTuple):
    """`first` is the body's first row. `header` is empty if there is none."""

    header: list[str]
    first: int
    width: int
    notes: list[str]


def to_width(row: list[str], width: int) -> list[str]:
    """Cut, or padded with empty cells."""
    return (row + [""] * width)[:width]


def _used(row: list[str]) -> int:
    return max(j for j, cell in enumerate(row) if cell) + 1


def _n_filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _form(cell: str) -> str:
    """The same for two dates, or for two codes such as A17 and A52."""
    return re.sub(r"\d+", "1", cell.casefold())


def _steps(cells: list[str]) -> list[float]:
    return [round(b - a, 9) for a, b in pairwise(map(alone, cells))]


def _in_order(cells: list[str]) -> bool:
    """As the years or the wavelengths do in a header."""
    return all(step > 0 for step in _steps(cells)) or all(step < 0 for step in _steps(cells))


class _Top:
    """The top rows, at one width, and the questions that tell a header from data."""

    def __init__(self, rows: list[list[str]], width: int, expected: Expected) -> None:
        self.whole, self.width, self.expected = rows, width, expected
        self.rows = [to_width(row, width) for row in rows]
        self.columns = list(zip(*self.rows, strict=True))
        below_any_title = len(rows) // 3
        self.numeric = [j for j in range(width) if is_numeric(self.columns[j][below_any_title:])]
        self.text = sorted(set(range(width)) - set(self.numeric))
        self.n_used = sum(map(any, self.columns))
        self._counts = [Counter(map(_form, column)) for column in self.columns]

    def recurs(self, i: int, j: int) -> bool:
        """Whether the cell is also in another row of its column, other than a repeated header."""
        cell = self.rows[i][j]
        copies = self.rows.count(self.rows[i]) if self.numeric else 1
        return cell.casefold() in self.expected.words or self._counts[j][_form(cell)] > copies

    def new_words(self, i: int) -> set[str]:
        row = self.rows[i]
        return {cell for j, cell in enumerate(row) if is_word(cell) and not self.recurs(i, j)}

    def numerals(self, i: int) -> list[str]:
        return [self.rows[i][j] for j in self.numeric if is_number(self.rows[i][j])]

    def is_wide(self, i: int) -> bool:
        enough = max(min(2, self.width), self.n_used // 2)
        return _n_filled(self.rows[i]) >= enough and _used(self.whole[i]) <= self.width

    def is_mostly_data(self, i: int) -> bool:
        """More of its cells are like those below than are new."""
        row, numerals = self.rows[i], self.numerals(i)
        n_alike = sum(is_word(cell) and self.recurs(i, j) for j, cell in enumerate(row))
        if len(numerals) < 2 or not _in_order(numerals):
            n_alike += len(numerals)
        return self.is_wide(i) and n_alike > len(self.new_words(i))

    def is_data(self, i: int) -> bool:
        row = self.rows[i]
        if not self.numeric:
            return self.is_mostly_data(i) or i == len(self.rows) - 1
        has_words = any(is_word(row[j]) for j in self.numeric)
        return not has_words and bool(self.numerals(i)) and _n_filled(row) >= min(2, self.width)

    def could_be_header(self, i: int) -> bool:
        names_numbers = any(is_word(self.rows[i][j]) for j in self.numeric or self.text)
        return names_numbers and self.is_wide(i) and not self.is_mostly_data(i)

    def is_units(self, i: int) -> bool:
        cells = [self.rows[i][j] for j in self.numeric if not is_gap(self.rows[i][j])]
        return bool(cells) and 2 * sum(bool(_UNIT.fullmatch(c)) for c in cells) > len(cells)

    def is_header_of_numbers(self, i: int) -> bool:
        """Such as pandas' 0,1,2, or 450,550,class above rows of a few classes."""
        row, numerals = self.rows[i], self.numerals(i)
        filled = [cell for cell in row if cell]
        if len(filled) > 2 and filled == [str(j) for j in range(len(filled))]:
            return self.columns[-1].count(row[-1]) == 1
        if len(self.rows) - i < 4 or not numerals or not _in_order(numerals):
            return False
        if len(filled) < self.n_used - (not row[0]):  # only the row names may lack a heading
            return False
        if any(row[j] and self.recurs(i, j) for j in self.text):
            return False
        apart = [self._stands_apart(i, j) for j in self.numeric if row[j]]
        whole = len(numerals) > 1 and all(map(str.isdecimal, numerals))
        for sizes in self._class_sizes(i):
            if (all(apart) and 2 * len(sizes) <= sum(sizes) + 1) or (whole and min(sizes) > 1):
                return True
        return len(numerals) > 2 and len(set(_steps(numerals))) == 1 and all(apart)

    def _class_sizes(self, i: int) -> Iterator[list[int]]:
        """For each word of row i, how often each of the several words below it occurs."""
        for j in self.text:
            below = Counter(cell.casefold() for cell in self.columns[j][i + 1 :] if cell)
            if is_word(self.rows[i][j]) and len(below) > 1:
                yield list(below.values())

    def _stands_apart(self, i: int, j: int) -> bool:
        """Far from the numbers below, or the only whole one."""
        own, *below = (alone(cell) for cell in self.columns[j][i:])
        below = [x for x in below if not isnan(x)] or [own]
        low, high = min(below), max(below)
        only_whole = own.is_integer() and not any(x.is_integer() for x in below)
        return only_whole or not low - (high - low) <= own <= high + (high - low)

    def first_data(self) -> int:
        """Rows such as "Year,2020", above a fuller row of names, are not data."""
        indices = range(len(self.rows))
        first = next(filter(self.is_data, indices), 0)
        for i in indices[first + 1 : first + 30] if self.numeric else ():
            row = self.rows[i]
            if _n_filled(self.rows[i - 1]) >= self.n_used > 2:
                break
            if all(is_word(row[j]) for j in self.numeric if self.columns[j][-1]):
                fuller = _n_filled(row) > max(map(_n_filled, self.rows[first:i]))
                if fuller and self.could_be_header(i):
                    return next(filter(self.is_data, indices[i + 1 :]), first)
        return first

    def header(self) -> tuple[int | None, int]:
        """The header's row, if there is one, and the body's first."""
        first = self.first_data()
        headers = [i for i in range(first) if self.could_be_header(i)]
        if not headers:
            if self.is_header_of_numbers(first):
                return first, first + 1
            return None, next(filter(self.is_mostly_data, range(first)), first)
        if not self.numeric:  # any row of new words would do, so the first of the fullest does
            at = max(headers, key=lambda i: _n_filled(self.rows[i]))
            return at, at + 1
        named = [i for i in headers if not (i - 1 in headers and self._are_units_below(i))]
        at = max(named, key=lambda i: (len(self.new_words(i)), i))
        return at, at + 1

    def _are_units_below(self, i: int) -> bool:
        return self.is_units(i) and all(
            self.rows[i - 1][j] for j in self.numeric if self.rows[i][j]
        )


def _width(rows: list[list[str]]) -> int:
    """The commonest length: of the rows with numbers, unless it is a table of words."""
    with_numbers = [row for row in rows if any(map(is_number, row[:50]))]
    several = [row for row in rows if len(row) > 1]
    if 4 * len(with_numbers) < len(several):
        with_numbers = several
    return mode(map(len, with_numbers or rows))


def _expected_header(rows: list[list[str]], names: frozenset[str]) -> int | None:
    found = [len(names & {cell.casefold() for cell in row}) for row in rows]
    return found.index(max(found)) if 2 * max(found) > len(names) else None


def _lacks_first_name(header: list[str], body: list[list[str]]) -> bool:
    """R gives the row names no heading. They are all different, and are words or counts."""
    firsts = [row[0] for row in body if row != header]
    has_fractions = is_numeric(firsts) and any(
        alone(cell) % 1 > 0 or "." in cell for cell in firsts
    )
    return len(set(firsts)) == len(firsts) and not has_fractions


def find(numbered: list[Row], expected: Expected) -> Layout:
    if not numbered:
        raise ValueError(tr("it is empty", "文件是空的"))
    lines, rows = [line for line, _ in numbered], [row for _, row in numbered]
    at = _expected_header(rows, expected.names)
    width = _width(rows)
    if at is not None:
        width = max(mode(map(len, rows[at + 1 :] or rows)), _used(rows[at]))
    used = min(width, max(map(_used, rows)))
    top = _Top(rows, used, expected)
    if not expected.width and (used < 2 or (len(rows) < 2 and not top.numeric)):
        raise ValueError(
            tr(
                "no table was found: it needs rows with a feature and a label",
                "没有找到表格：每一行至少要有一个特征和一个标签",
            )
        )
    at, first = top.header() if at is None else (at, at + 1)
    header = [] if at is None else rows[at]
    if at is None and expected.width:  # a new row may be mostly gaps, and is no title for that
        first = min(first, [len(row) for row in rows].index(width))

    notes = []
    if title := lines[: first if at is None else at]:
        notes.append(
            tr(
                f"Skipped above the table: line {some(title)}.",
                f"已跳过表格上方的第 {some(title)} 行。",
            )
        )
    if at is not None and top.is_data(at) and not expected.names:
        notes.append(
            tr(
                f"Took line {lines[at]} for the header, though it holds numbers.",
                f"第 {lines[at]} 行虽然含有数字，但已当作表头。",
            )
        )
    if header and first < len(rows) - 1 and top.is_units(first) and not top.numerals(first):
        notes.append(
            tr(
                f"Skipped the units under the header: line {lines[first]}.",
                f"已跳过表头下方的单位行：第 {lines[first]} 行。",
            )
        )
        first += 1
    if len(header) == used - 1 and header and header[0] and header[-1]:
        if _lacks_first_name(header, rows[first:]):
            header = ["", *header]
        else:
            notes.append(
                tr(
                    "The header is one name short, so the last column has none.",
                    "表头少了一个列名，因此最后一列没有名字。",
                )
            )
    return Layout(header, first, width, notes)
