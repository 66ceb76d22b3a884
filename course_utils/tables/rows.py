"""From a file to numbered rows of text cells."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from course_utils.maths.limits import TooLarge, size
from course_utils.settings import tr
from course_utils.tables.numbers import is_number

ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
SEPARATORS = "\t;|,， "  # in order of preference; " " stands for any white space
Row = tuple[int, list[str]]  # the line number, and the cells


def as_text(data: bytes) -> str:
    """The text in a user's bytes, in whichever of ENCODINGS fits best, less any byte-order mark."""
    decoded = from_bytes(data, cp_isolation=ENCODINGS).best()
    if decoded is None or "\0" in str(decoded):
        raise ValueError(tr("this is not text", "这不是文本"))
    return str(decoded)


def clean(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if not text.isascii():  # full-width digits and no-break spaces; x₁ and m² stay as they are
        text = re.sub(r"[\uff01-\uff5e]", lambda c: unicodedata.normalize("NFKC", c[0]), text)
        text = unicodedata.normalize("NFC", re.sub(r"[\u200b\ufeff]", "", text))
    return " ".join(text.split())


def _filled(rows: Iterable[tuple[int, Iterable[object]]]) -> Iterator[Row]:
    for line, row in rows:
        if any(cells := [clean(cell) for cell in row]):
            yield line, cells


def _split(text: str, separator: str, strict: bool = False) -> Iterator[Row]:
    lines: Iterable[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    for line, cells in _filled((reader.line_num, row) for row in reader):
        if strict and line - start > 5 and any(cell.count(separator) > 5 for cell in cells):
            raise ValueError(
                tr(
                    f'a quotation mark (") on or after line {start} is never closed',
                    f'第 {start} 行或之后有一个引号（"）没有闭合',
                )
            )
        start = line + 1
        yield line, cells


def _separator(text: str) -> str:
    """The one under which most digits fall in numbers, on rows of one width."""

    def digits(separator: str) -> int:
        by_width: Counter[int] = Counter()
        for _, cells in islice(_split(text[:100_000], separator), 200):
            if len(cells) > 1:
                in_numbers = "".join(filter(is_number, cells))
                width = len(cells) if separator == " " else 0  # only spaces split rows by chance
                by_width[width] += sum(map(str.isdigit, in_numbers))
        return max(by_width.values(), default=0)

    return max(SEPARATORS, key=digits)


def _text_rows(path: Path) -> list[Row]:
    try:
        text = as_text(path.read_bytes())
    except ValueError:
        raise ValueError(
            tr(
                "this is not a text table or an .xlsx workbook; save it as CSV",
                "这既不是文本表格，也不是 .xlsx 工作簿；请另存为 CSV",
            )
        ) from None
    try:
        separator = _separator(text)
        rows = list(_split(text, separator, strict=True))
    except csv.Error as error:
        raise ValueError(
            tr(
                f"{error}; is a quotation mark never closed?",
                f"无法读取（{error}）；是不是有引号没有闭合？",
            )
        ) from None
    if separator == " " and rows and rows[0][1][0] == "#":  # NumPy's way to write a header
        del rows[0][1][0]
    return [row for row in rows if row[1]]


def _sheet_rows(path: Path, sheet: str | None, max_bytes: float) -> list[Row]:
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
            return _filled(enumerate(sheets[name].iter_rows(values_only=True), 1))

        def has_table(name: str) -> bool:
            top = [cells for _, cells in islice(rows(name), 50)]
            return sum(len(cells) > 1 and any(map(is_number, cells)) for cells in top) > 2

        if sheet:
            names = [sheet]
        else:
            with_table = list(filter(has_table, sheets))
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


def read(path: Path, sheet: str | None, max_bytes: float) -> list[Row]:
    try:
        n_bytes = path.stat().st_size
    except FileNotFoundError as error:
        error.strerror = tr(f"{error.strerror}", "找不到这个文件或文件夹")
        raise
    if n_bytes > max_bytes:
        raise TooLarge(
            tr(
                f"it is {size(n_bytes)}, over the limit of {size(max_bytes)} (max_bytes=)",
                f"文件有 {size(n_bytes)}，超过了上限 {size(max_bytes)}（max_bytes=）",
            )
        )
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(
            tr(
                f"{path.suffix} files cannot be read; save it as .xlsx or CSV",
                f"无法读取 {path.suffix} 文件；请另存为 .xlsx 或 CSV",
            )
        )
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return _text_rows(path)
    try:
        return _sheet_rows(path, sheet, max_bytes)
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise ValueError(
            tr(
                "this is not a whole .xlsx workbook; save it again, or as CSV",
                "这不是完整的 .xlsx 工作簿；请重新保存，或另存为 CSV",
            )
        ) from None
