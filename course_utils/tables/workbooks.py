"""Read the sheet of an .xlsx workbook that holds the table."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from course_utils.maths.size_limits import TooLarge, format_bytes
from course_utils.settings import tr
from course_utils.tables.column import Column, ExcelNumber
from course_utils.tables.header import Body, Row, to_width
from course_utils.tables.numbers import is_number
from course_utils.tables.text import clean


def _filled_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # the stored ones can be wrong, or a million rows
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [ExcelNumber(cell) if type(cell) in (int, float) else clean(cell) for cell in row]
        if any(cells):
            yield line, cells


def _choose_sheet(sheets: dict[str, Any], name: str | None) -> Any:
    """Return the named sheet, or the only one with a table of numbers, or else of words."""
    names = [name]
    if not name:
        tops = {n: [row for _, row in islice(_filled_rows(s), 50)] for n, s in sheets.items()}
        with_numbers = [
            n for n in tops if sum(len(row) > 1 and any(map(is_number, row)) for row in tops[n]) > 2
        ]
        with_words = [n for n in tops if sum(sum(map(bool, row)) > 1 for row in tops[n]) > 1]
        names = [*(with_numbers or with_words or list(sheets)[:1])]
    if len(names) != 1 or names[0] not in sheets:
        titles = ", ".join(sheets)
        raise ValueError(
            tr(
                f"choose one of its sheets with sheet=: {titles}",
                f"请用 sheet= 选择一个工作表：{titles}",
            )
        )
    return sheets[names[0]]


def _read_rows(path: Path, name: str | None, max_bytes: float) -> list[Row]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if (unpacked := sum(part.file_size for part in archive.infolist())) > 4 * max_bytes:
            size, limit = format_bytes(unpacked), format_bytes(4 * max_bytes)
            raise TooLarge(
                tr(
                    f"it unpacks to {size}, over the limit of {limit}",
                    f"解压后有 {size}，超过了上限 {limit}",
                )
            )
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
        sheets = load_workbook(file, read_only=True, data_only=True).worksheets
        return list(_filled_rows(_choose_sheet({sheet.title: sheet for sheet in sheets}, name)))


class Sheet:
    """A workbook's sheet, with the same interface as `delimited.DelimitedText`."""

    separator = None

    def __init__(self, path: Path, name: str | None, max_bytes: float) -> None:
        try:
            rows = _read_rows(path, name, max_bytes)
        except (zipfile.BadZipFile, KeyError, SyntaxError):
            raise ValueError(
                tr(
                    "this is not a whole .xlsx workbook; save it again, or as CSV",
                    "这不是完整的 .xlsx 工作簿；请重新保存，或另存为 CSV",
                )
            ) from None
        width = max((len(cells) for _, cells in rows), default=0)
        if width * len(rows) > max_bytes:
            raise TooLarge(
                tr(
                    f"its {len(rows):,} rows of {width:,} cells are over the limit (max_bytes=)",
                    f"共 {len(rows):,} 行、每行 {width:,} 个单元格，超过了上限（max_bytes=）",
                )
            )
        self._rows = [(line, to_width(cells, width)) for line, cells in rows]

    def rows(self) -> Iterator[Row]:
        return iter(self._rows)

    def body(self, start: int, sample: list[tuple[str, ...]]) -> Body:
        lines, rows = zip(*(row for row in self._rows if row[0] >= start), strict=True)
        columns = [
            Column(cells, np.array([isinstance(cell, ExcelNumber) for cell in cells]))
            for cells in np.array(rows, object).T
        ]
        return Body(columns, np.array(lines), [])
