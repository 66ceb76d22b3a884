"""From rows to named columns, and from a column to its numbers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, tee

import numpy as np

from course_utils.settings import tr
from course_utils.tables import layout, numbers
from course_utils.tables.batches import Batch, Row, Source, clean, joined, numbered, source_of
from course_utils.tables.cells import Cells
from course_utils.tables.layout import Expected, to_width
from course_utils.tables.wording import some

Key = str | int


@dataclass
class Columns:
    """`overlong` has the lines that were dropped for having too many cells."""

    names: list[str]
    cells: list[Cells]
    lines: np.ndarray
    has_header: bool
    notes: list[str]
    separator: str | None = None
    overlong: Sequence[int] = ()

    def __post_init__(self) -> None:  # lists of strings will do
        self.cells = [
            c if isinstance(c, Cells) else _cells([*map(str.encode, c)]) for c in self.cells
        ]

    def find(self, key: Key, argument: str) -> int:
        """A column by name, in any letter case, or by position."""
        text = clean(key)
        found = [j for j, name in enumerate(self.names) if name == text]
        if not found:
            found = [j for j, name in enumerate(self.names) if name.casefold() == text.casefold()]
        if isinstance(key, str) and len(found) > 1:
            raise ValueError(
                tr(
                    f"columns {some(found)} are all {key!r}; give {argument}= a position",
                    f"第 {some(found)} 列的列名都是 {key!r}；请用 {argument}= 给出列的位置",
                )
            )
        if isinstance(key, str) and found:
            return found[0]
        n = len(self.names)
        if text.removeprefix("-").isdecimal() and -n <= int(text) < n:
            return int(text) % n
        raise ValueError(
            tr(
                f"{argument}= asks for column {key!r}, but the columns (0 to {n - 1}) are "
                f"{some(self.names, 20)}",
                f"找不到 {argument}= 指定的列 {key!r}；"
                f"现有的列（0 到 {n - 1}）是 {some(self.names, 20)}",
            )
        )

    def keep(self, rows: np.ndarray) -> None:
        if not rows.any():
            raise _no_rows()
        if not rows.all():
            self.cells, self.lines = [cells.only(rows) for cells in self.cells], self.lines[rows]

    @cached_property
    def _marks(self) -> set[str]:
        return {mark for cells in self.cells if cells.is_numeric for mark in cells.marks}

    def proved(self, j: int) -> set[str]:
        """The decimal marks that the column shows or, if it shows none, the other columns."""
        return self.cells[j].marks or self._marks

    def likely_mark(self, j: int) -> str:
        return "," if self.proved(j) == {","} else "."

    def likely_values(self, j: int, decimal: str | None) -> np.ndarray:
        return self.cells[j].values(decimal or self.likely_mark(j))

    def values(self, j: int, decimal: str | None) -> np.ndarray:
        """NaN for a gap or text. A mark that could be read in two ways is an error."""
        if not decimal and len(self.proved(j)) != 1:
            self._refuse_two_marks(j)
            if cell := self.cells[j].first(lambda shape: "," in shape) or self._odd_dot(j):
                line = self.lines[list(self.cells[j]).index(cell)]
                raise ValueError(_which_mark(cell, self.names[j], line))
        return self.likely_values(j, decimal)

    def _refuse_two_marks(self, j: int) -> None:
        cells, name = self.cells[j], self.names[j]
        if len(cells.marks) > 1:
            own = numbers.marks(cells.array()[cells.typed])
            raise ValueError(
                tr(
                    f"column {name!r} has both {own['.']} and {own[',']}; make them alike, or "
                    "give decimal='.' or decimal=','",
                    f"列 {name!r} 中既有 {own['.']} 又有 {own[',']}；请统一写法，"
                    "或指定 decimal='.' 或 decimal=','",
                )
            )

    def _odd_dot(self, j: int) -> str | None:
        """A cell such as 1.200, if anything hints at thousands. Most often it is a decimal."""
        cells = self.cells[j]
        dotted = cells.first(lambda shape: "." in shape)
        if not dotted or self.separator == ";" or "," in self._marks or "€" in cells.text:
            return dotted
        # Whoever writes 1.200 for 1.2 writes 85.000 for 85.
        whole = cells.first(lambda shape: shape.lstrip("-") in ("11", "111"))
        padded = re.search(r"\.\d\d0", cells.text)
        return dotted if whole and (padded or cells.first(lambda s: s == "111")) else None


def _which_mark(cell: str, name: str, line: int) -> str:
    mark = tr("comma", "逗号") if "," in cell else tr("dot", "点")
    return tr(
        f"the {mark} in {cell} (column {name!r}, line {line}) may mark thousands or decimals; "
        "give decimal='.' or decimal=','",
        f"{cell}（列 {name!r}，第 {line} 行）中的{mark}可能是千位分隔符，也可能是小数点；"
        "请指定 decimal='.' 或 decimal=','",
    )


def _no_rows() -> ValueError:
    return ValueError(tr("it has a header but no rows", "只有表头，没有数据行"))


def _cells(pieces: list[bytes], stored: np.ndarray | None = None) -> Cells:
    """`pieces` are `joined` cells. One call cleans them all."""
    text = clean(b"\0".join(pieces).decode())
    if " " in text:
        text = text.replace(" \0", "\0").replace("\0 ", "\0")
    return Cells(text.replace("\0", "\n"), stored)


def _body(batch: Batch, start: int, width: int, overlong: list[int]) -> Batch:
    """The rows from line `start`, less empty lines. Those too long go to `overlong`."""
    empty = (batch.lengths == 1) & (batch.cells[batch.starts] == b"")
    keep = (batch.lines >= start) & ~empty
    for i in np.flatnonzero(keep & (batch.lengths > width)).tolist():
        if any(map(clean, batch.row(i)[width:])):
            overlong.append(int(batch.lines[i]))
            keep[i] = False
    return batch.only(keep)


def _transposed(batches: Iterable[Batch], width: int) -> tuple[np.ndarray, list[Cells]]:
    lines = []
    pieces: list[list[bytes]] = [[] for _ in range(width)]
    stored: list[list[np.ndarray]] = [[] for _ in range(width)]
    for batch in (batch for batch in batches if len(batch.lines)):
        lines.append(batch.lines)
        for j in range(width):
            pieces[j].append(joined(batch.column(j, batch.cells, b"")))
            if batch.stored is not None:
                stored[j].append(batch.column(j, batch.stored, np.nan))
    if not lines:
        raise _no_rows()
    columns = [_cells(pieces.pop(0), np.concatenate(own) if own else None) for own in stored]
    return np.concatenate(lines), columns


def _equal_to(row: list[str], columns: list[Cells]) -> np.ndarray:
    same = np.ones(len(columns[0]), bool)
    for cell, cells in zip(row, columns, strict=True):
        same &= cells.where(re.sub("[0-9]", "1", cell).__eq__)
        same[same] = [cells[i] == cell for i in np.flatnonzero(same)]
    return same


def _peek(batches: Iterator[Batch]) -> tuple[list[Row], Iterator[Batch]]:
    """The top rows, and all the batches still."""
    ahead, every = tee(batches)
    return list(islice(numbered(ahead), layout.TOP)), every


def of(source: Source, expected: Expected = layout.NOTHING) -> Columns:
    top, batches = _peek(source.batches)
    found = layout.find(top, expected)
    if found.first == len(top):
        raise _no_rows()
    start, _ = top[found.first]
    overlong: list[int] = []
    body = (_body(batch, start, found.width, overlong) for batch in batches)
    lines, columns = _transposed(body, found.width)

    names = to_width(found.header, found.width)
    empty = [cells.where(lambda shape: not shape) for cells in columns]
    blank = np.all(empty, axis=0)
    again = _equal_to(names, columns) & ~blank
    if odd := sorted([*overlong, *lines[again]]):
        found.notes.append(
            tr(
                f"Dropped {len(odd)} row(s), too long or a header again: line {some(odd)}.",
                f"已丢弃 {len(odd)} 行（单元格过多或表头重复）：第 {some(odd)} 行。",
            )
        )
    used = [j for j in range(found.width) if names[j] or not empty[j].all()]
    span = range(used[0], used[-1] + 1)
    if not found.header and found.width <= expected.width:  # an empty column is gaps, not a margin
        span = range(found.width)
    table = Columns(
        [str(names[j]) or f"column {j - span[0]}" for j in span],
        [columns[j] for j in span],
        lines,
        bool(found.header),
        found.notes,
        source.separator,
        overlong,
    )
    table.keep(~blank & ~again)
    return table


def find(rows: list[Row]) -> Columns:
    return of(source_of(rows))
