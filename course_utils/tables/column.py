"""One column of a file: which cells are numbers, words or gaps, and the numbers' values."""

import re
from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np

from course_utils.tables.numbers import (
    currency,
    is_gap,
    is_number,
    parse,
    parse_alone,
    possible_marks,
)
from course_utils.tables.text import clean

_LEADING_ZERO = re.compile(r"0(?<![\d.,]0)")
_DIGITS_TO_ONES = str.maketrans("0123456789\t", "11111111110")
_PLAIN_NUMBER = {mark: re.compile(rf"-?[01]+([{mark}]1+)?([eE][+-]?[01]+)?") for mark in ".,"}


class ExcelNumber(str):
    """The text of a workbook's numeric cell. Its dot is always a decimal point."""


def have_one_length(cells: Collection[str]) -> bool:
    """Return whether the cells are all digits, as many in each, and at least three."""
    return len({*map(len, cells)}) == 1 and all(c.isdecimal() and len(c) > 2 for c in cells)


def _factorize(cells: np.ndarray | list[str]) -> tuple[np.ndarray, np.ndarray]:
    import pandas as pd

    return pd.factorize(np.asarray(cells, object))


class Column:
    """A column held as text. `gaps`, `numbers` and `words` are masks over its `cells`.

    For speed, a test is made once for each *shape*, which is a cell with every digit but a leading
    zero made 1: 0.25 and 0.73 both have the shape 0.11. A million cells have only a few shapes.
    """

    def __init__(self, cells: np.ndarray, from_excel: np.ndarray | None = None) -> None:
        """`cells` need not be clean. `from_excel` marks those that are an `ExcelNumber`."""
        self._read_text = lambda: cells
        self.from_excel = np.zeros(len(cells), bool) if from_excel is None else from_excel
        self._values: dict[str, np.ndarray] = {}

    @cached_property
    def distinct(self) -> tuple[np.ndarray, np.ndarray]:
        """Each cell's index among the distinct cleaned cells, and those cells."""
        codes, raw = _factorize(self._read_text())
        text = "\0".join(raw.tolist())  # to clean them all in one call; no cell holds a zero byte
        cleaned = clean(text).replace(" \0", "\0").replace("\0 ", "\0")
        if cleaned == text:
            return codes, raw
        merged, cells = _factorize(cleaned.split("\0"))
        return merged[codes], cells

    @cached_property
    def cells(self) -> np.ndarray:
        codes, cells = self.distinct
        return cells[codes]

    @cached_property
    def _shapes(self) -> tuple[np.ndarray, np.ndarray]:
        """Each distinct cell's index among the shapes, and those shapes."""
        text = _LEADING_ZERO.sub("\t", "\n".join(self.distinct[1].tolist()))
        return _factorize(text.translate(_DIGITS_TO_ONES).split("\n"))

    def _distinct_where(self, test: Callable[[str], object]) -> np.ndarray:
        codes, shapes = self._shapes
        return np.array([bool(test(shape)) for shape in shapes])[codes]

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Return a mask of the cells whose shape passes the test."""
        return self._distinct_where(test)[self.distinct[0]]

    def first_number(self, test: Callable[[str], object]) -> int | None:
        """Return the row of the first number, typed as text, whose shape passes the test."""
        found = self.where(test) & self.numbers & ~self.from_excel
        return int(found.argmax()) if found.any() else None

    def first_proof(self, mark: str) -> int | None:
        """Return the row of the first number that can be read with this decimal mark only."""
        return self.first_number(lambda shape: possible_marks(shape) == mark)

    def subset(self, rows: np.ndarray) -> "Column":
        return Column(self._read_text()[rows], self.from_excel[rows])

    def text_at(self, row: int) -> str:
        return self.cells[row]

    def equals(self, cell: str) -> np.ndarray:
        codes, cells = self.distinct
        return (cells == cell)[codes]

    def n_distinct(self, rows: np.ndarray) -> int:
        return len(np.unique(self.distinct[0][rows]))

    @cached_property
    def gaps(self) -> np.ndarray:
        return self.where(is_gap)

    @cached_property
    def numbers(self) -> np.ndarray:
        return self.where(is_number)

    @cached_property
    def words(self) -> np.ndarray:
        return ~self.gaps & ~self.numbers

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the column has numbers, and at least as many as it has words."""
        n_numbers = np.count_nonzero(self.numbers)
        return bool(n_numbers and n_numbers >= np.count_nonzero(self.words))

    @cached_property
    def proven_marks(self) -> set[str]:
        """The decimal marks that some cell proves. 1,5 proves the comma; 1,500 proves neither."""
        return {mark for mark in ".," if self.first_proof(mark) is not None}

    @cached_property
    def has_marks(self) -> bool:
        """Whether any number is typed with a dot or a comma."""
        return self.first_number(re.compile("[.,]").search) is not None

    @cached_property
    def currencies(self) -> set[str]:
        """The currencies with which its numbers are typed."""
        return {currency(shape) for shape in self._shapes[1] if is_number(shape)} - {""}

    @cached_property
    def is_zero_padded(self) -> bool:
        """Whether its numbers are padded with zeros to one length, of three digits or more."""
        shapes = [shape for shape in self._shapes[1] if is_number(shape)]
        return have_one_length(shapes) and any(shape[0] == "0" for shape in shapes)

    def values(self, decimal: str) -> np.ndarray:
        """Return the cells as floats, with NaN for all that is no finite number with this mark."""
        if decimal not in self._values:
            codes, cells = self.distinct
            plain = self._distinct_where(_PLAIN_NUMBER[decimal].fullmatch)  # `float` is quicker
            other = self._distinct_where(is_number) & ~plain
            values = np.full(len(cells), np.nan)
            values[plain] = [float(cell.replace(",", ".")) for cell in cells[plain].tolist()]
            values[other] = [parse(cell, decimal) for cell in cells[other]]
            values = np.where(np.isinf(values), np.nan, values)[codes]
            values[self.from_excel] = cells[codes[self.from_excel]].astype(float)
            self._values[decimal] = values
        return self._values[decimal]


class ParsedColumn(Column):
    """A column of plain numbers and gaps, which pandas has already parsed.

    It answers from the `parsed` array, and calls `read_text` only if the cells' spelling is needed,
    as for a label. `mark` is its decimal mark, or "" if it holds whole numbers.
    """

    def __init__(self, parsed: np.ndarray, mark: str, read_text: Callable[[], np.ndarray]) -> None:
        self._parsed, self._mark, self._read_text = parsed, mark, read_text
        self.gaps = np.isnan(parsed)
        self.numbers = ~self.gaps
        self.words = self.from_excel = np.zeros(len(parsed), bool)
        self.proven_marks, self.has_marks = set(mark), bool(mark)
        self.currencies, self.is_zero_padded = set(), False
        self._values = dict.fromkeys(mark or ".,", np.asarray(parsed, float))

    def subset(self, rows: np.ndarray) -> Column:
        return ParsedColumn(self._parsed[rows], self._mark, lambda: self._read_text()[rows])

    def text_at(self, row: int) -> str:
        return str(self._parsed[row])

    def equals(self, cell: str) -> np.ndarray:
        return self._parsed == parse_alone(cell) if cell else self.gaps

    def n_distinct(self, rows: np.ndarray) -> int:
        return len(np.unique(self._parsed[rows]))
