"""From rows to named columns: find the title, the header and the body."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from course_utils.settings import tr
from course_utils.tables import numbers
from course_utils.tables.numbers import is_gap, is_number
from course_utils.tables.rows import Row, clean

Key = str | int


def some(items: Sequence[object], most: int = 6) -> str:
    shown = [str(item)[:40] for item in items[:most]]
    if len(items) > most:
        shown.append("…")
    return ", ".join(shown)


def is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells[:: 1 + len(cells) // 1000] if not is_gap(cell)]
    return bool(filled) and sum(map(is_number, filled)) >= len(filled) / 2


@dataclass
class Columns:
    names: list[str]
    cells: list[Sequence[str]]
    lines: np.ndarray
    has_header: bool
    notes: list[str]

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

    @cached_property
    def _marks(self) -> set[str]:
        return {m for c in self.cells if is_numeric(c) for m in numbers.marks(c[:1000])}

    def values(self, j: int, decimal: str | None) -> np.ndarray:
        cells, name = self.cells[j], self.names[j]
        own = {} if decimal else numbers.marks(cells)
        if len(own) > 1:
            raise ValueError(
                tr(
                    f"column {name!r} has both {own['.']} and {own[',']}; make them alike, or "
                    "give decimal='.' or decimal=','",
                    f"列 {name!r} 中既有 {own['.']} 又有 {own[',']}；请统一写法，"
                    "或指定 decimal='.' 或 decimal=','",
                )
            )
        marks = set(decimal or own or self._marks)
        if len(marks) != 1 and (odd := [c for c in cells if "," in c and is_number(c)]):
            raise ValueError(
                tr(
                    f"the comma in {odd[0]} (column {name!r}) may mark thousands or decimals; "
                    "give decimal='.' or decimal=','",
                    f"{odd[0]}（列 {name!r}）中的逗号可能是千位分隔符，也可能是小数点；"
                    "请指定 decimal='.' 或 decimal=','",
                )
            )
        mark = "," if marks == {","} else "."
        return np.array([numbers.value(cell, mark) for cell in cells])


def _used(cells: list[str]) -> int:
    return max(j for j, cell in enumerate(cells) if cell) + 1


def _to_width(row: list[str], width: int) -> list[str]:
    """Cut, or padded with empty cells."""
    return (row + [""] * width)[:width]


def _header(rows: list[list[str]], width: int) -> tuple[int | None, int]:
    """The header's row, if there is one, and the body's first."""
    sample = [_to_width(row, width) for row in rows[:200]]
    lower = sample[len(sample) // 3 :]  # below any title
    numeric = [j for j in range(width) if is_numeric([row[j] for row in lower])]
    if not numeric or width < 2:
        raise ValueError(
            tr(
                "no table was found: it needs a column of numbers and a column of labels",
                "没有找到表格：至少需要一列数字和一列标签",
            )
        )
    used = sum(any(row[j] for row in sample) for j in range(width))

    def words(cells: Sequence[str]) -> set[str]:
        return {cell for cell in cells if not is_gap(cell) and not is_number(cell)}

    def is_data(row: list[str]) -> bool:
        cells = [row[j] for j in numeric]
        return not words(cells) and any(map(is_number, cells)) and sum(map(bool, row)) > 1

    first = next((i for i, row in enumerate(sample) if is_data(row)), 0)
    counting = [cell for cell in sample[first] if cell]
    if len(counting) > 2 and counting == [str(j) for j in range(len(counting))]:  # pandas' default
        labels = [row[-1] for row in sample]
        if labels.count(labels[first]) == 1:
            return first, first + 1

    def could_be_header(i: int) -> bool:
        names_numbers = bool(words([sample[i][j] for j in numeric]))
        filled = sum(map(bool, sample[i]))
        return names_numbers and filled >= max(2, used // 2) and _used(rows[i]) <= width

    headers = [i for i in range(first) if could_be_header(i)]
    if not headers:
        return None, first
    at = max(headers, key=lambda i: (len(words(sample[i])), i))
    return at, at + 1


def _width(rows: list[list[str]]) -> int:
    """The commonest length, cut to what the header or the data use of it."""
    lengths = Counter(len(row) for row in rows if any(map(is_number, row[:50])))
    if not lengths:
        return 0
    commonest, _ = lengths.most_common(1)[0]
    return min(max(map(_used, rows)), commonest)


def find(rows: list[Row]) -> Columns:
    if not rows:
        raise ValueError(tr("it is empty", "文件是空的"))
    cells = [row for _, row in rows]
    width = _width(cells)
    at, first = _header(cells, width)
    header = [] if at is None else cells[at]
    if len(header) == width - 1 and header[0] and header[-1]:
        firsts = [row[0] for row in cells[first:]]
        if len(set(firsts)) == len(firsts) and not any("." in cell for cell in firsts):
            header = ["", *header]  # R gives the row names no heading

    notes = []
    top = first if at is None else at
    if title := [line for line, _ in rows[:top]]:
        notes.append(
            tr(
                f"Skipped above the table: line {some(title)}.",
                f"已跳过表格上方的第 {some(title)} 行。",
            )
        )
    body = [(line, row) for line, row in rows[first:] if _used(row) <= width and row != header]
    if odd := sorted({line for line, _ in rows[first:]} - {line for line, _ in body}):
        notes.append(
            tr(
                f"Dropped {len(odd)} row(s), too long or a header again: line {some(odd)}.",
                f"已丢弃 {len(odd)} 行（单元格过多或表头重复）：第 {some(odd)} 行。",
            )
        )
    if not body:
        raise ValueError(tr("it has a header but no rows", "只有表头，没有数据行"))
    columns = list(zip(*(_to_width(row, width) for _, row in body), strict=True))
    names = _to_width(header, width)
    kept = [j for j in range(width) if names[j] or any(columns[j])]
    span = range(kept[0], kept[-1] + 1)
    return Columns(
        [names[j] or f"column {j - span[0]}" for j in span],
        [columns[j] for j in span],
        np.array([line for line, _ in body]),
        at is not None,
        notes,
    )
