"""From a workbook to the rows of its table."""

import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from course_utils.maths.size_limits import TooLarge, size
from course_utils.settings import tr
from course_utils.tables.batches import Row, filled
from course_utils.tables.numbers import is_number


def sheet_rows(path: Path, sheet: str | None, max_bytes: float) -> list[Row]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if (unpacked := sum(part.file_size for part in archive.infolist())) > 4 * max_bytes:
            raise TooLarge(
                tr(
                    f"it unpacks to {size(unpacked)}, over the limit of {size(4 * max_bytes)}",
                    f"解压后有 {size(unpacked)}，超过了上限 {size(4 * max_bytes)}",
                )
            )
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # about styles
        sheets = {
            s.title: s for s in load_workbook(file, read_only=True, data_only=True).worksheets
        }

        def rows(name: str) -> Iterator[Row]:
            sheets[name].reset_dimensions()  # the stored ones can be wrong, or a million rows
            return filled(enumerate(sheets[name].iter_rows(values_only=True), 1))

        def top(name: str) -> list[list[str]]:
            return [cells for _, cells in islice(rows(name), 50)]

        def has_table(name: str) -> bool:
            return sum(len(cells) > 1 and any(map(is_number, cells)) for cells in top(name)) > 2

        def has_words(name: str) -> bool:
            return sum(sum(map(bool, cells)) > 1 for cells in top(name)) > 1

        if sheet:
            names = [sheet]
        else:
            with_table = list(filter(has_table, sheets)) or list(filter(has_words, sheets))
            names = with_table or list(sheets)[:1]
        if len(names) != 1 or names[0] not in sheets:
            titles = ", ".join(sheets)
            raise ValueError(
                tr(
                    f"choose one of its sheets with sheet=: {titles}",
                    f"请用 sheet= 选择一个工作表：{titles}",
                )
            )
        found = list(rows(names[0]))
    width = max((len(cells) for _, cells in found), default=0)
    if width * len(found) > max_bytes:
        raise TooLarge(
            tr(
                f"its {len(found):,} rows of {width:,} cells are over the limit (max_bytes=)",
                f"共 {len(found):,} 行、每行 {width:,} 个单元格，超过了上限（max_bytes=）",
            )
        )
    return [(line, cells + [""] * (width - len(cells))) for line, cells in found]
