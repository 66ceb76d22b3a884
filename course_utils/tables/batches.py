"""Rows in bulk: what a text file and a workbook both become."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

Row = tuple[int, list[str]]  # the line number, and the cells


class Stored(str):
    """A workbook's numeric cell. Its text is for showing; no decimal mark applies to it."""


def clean(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if not text.isascii():  # full-width digits and no-break spaces; x₁ and m² stay as they are
        text = re.sub(r"[\uff01-\uff5e]", lambda c: unicodedata.normalize("NFKC", c[0]), text)
        text = unicodedata.normalize("NFC", re.sub(r"[\u200b\ufeff]", "", text))
    return " ".join(text.split())


def _cell(cell: object) -> str:
    return Stored(cell) if type(cell) in (int, float, Stored) else clean(cell)


def filled(rows: Iterable[tuple[int, Iterable[object]]]) -> Iterator[Row]:
    """The rows that hold anything, cleaned."""
    for line, row in rows:
        if any(cells := [_cell(cell) for cell in row]):
            yield line, cells


class Batch(NamedTuple):
    """Row i begins on `lines[i]`, and has `lengths[i]` of the `cells`, from `starts[i]`.

    The cells are UTF-8, and not yet cleaned. `stored` has a workbook's number for each, or NaN.
    """

    lines: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    cells: np.ndarray
    stored: np.ndarray | None = None

    def row(self, i: int) -> list[str]:
        return [cell.decode() for cell in self.cells[self.starts[i] :][: self.lengths[i]].tolist()]

    def only(self, keep: np.ndarray) -> "Batch":
        lines, starts, lengths = self.lines[keep], self.starts[keep], self.lengths[keep]
        return self._replace(lines=lines, starts=starts, lengths=lengths)

    def column(self, j: int, of: np.ndarray, padding: object) -> np.ndarray:
        """The jth of each row's cells or stored numbers. Short rows are padded."""
        found = of.take(self.starts + j, mode="clip")
        found[self.lengths <= j] = padding
        return found


def joined(cells: np.ndarray) -> bytes:
    """With a zero byte between them, which no text holds."""
    if cells.dtype == object:
        return b"\0".join(cells.tolist())
    # Cells of one width are padded with zeros. UTF-8 never uses 255, so it can mark their ends.
    padded = cells.view(np.uint8).copy()
    padded[cells.itemsize - 1 : -1 : cells.itemsize] = 255
    return padded.tobytes().translate(bytes.maketrans(b"\xff", b"\0"), delete=b"\0")


class Source(NamedTuple):
    """A workbook has no separator."""

    batches: Iterator[Batch]
    separator: str | None = None


def source_of(rows: list[Row]) -> Source:
    flat = [cell for _, cells in rows for cell in cells]
    lines = np.array([line for line, _ in rows], int)
    lengths = np.array([len(cells) for _, cells in rows], int)
    cells = np.array([cell.encode() for cell in flat], object)
    stored = np.array([float(cell) if isinstance(cell, Stored) else np.nan for cell in flat])
    return Source(iter([Batch(lines, lengths.cumsum() - lengths, lengths, cells, stored)]))


def numbered(batches: Iterable[Batch]) -> Iterator[Row]:
    """The rows that hold anything, cleaned."""
    for batch in batches:
        yield from filled((int(line), batch.row(i)) for i, line in enumerate(batch.lines))
