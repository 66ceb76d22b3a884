"""From a file to numbered rows of text cells."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from charset_normalizer import from_bytes

from course_utils.maths.limits import TooLarge, size
from course_utils.settings import tr
from course_utils.tables.numbers import is_number

if TYPE_CHECKING:
    from _csv import Reader

ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]
SEPARATORS = "\t;|,， "  # in order of preference; " " stands for any white space
Row = tuple[int, list[str]]  # the line number, and the cells
_BATCH = 128  # rows: few enough to stay in the cache, and not to wake the garbage collector
_END = "\0"  # read after the last line: a quotation mark that is still open takes it in


class Stored(str):
    """A workbook's numeric cell. Its text is for showing; no decimal mark applies to it."""


class Batch(NamedTuple):
    """Some rows, not yet cleaned, and the line on which each starts."""

    lines: Sequence[int]
    rows: Sequence[list[str]]


class Source(NamedTuple):
    """A workbook has no separator."""

    batches: Iterator[Batch]
    separator: str | None = None


def source_of(rows: list[Row]) -> Source:
    return Source(iter([Batch([line for line, _ in rows], [cells for _, cells in rows])]))


def numbered(batches: Iterable[Batch]) -> Iterator[Row]:
    """The rows that hold anything, cleaned."""
    return filled(row for batch in batches for row in zip(*batch, strict=True))


def as_text(data: bytes) -> str:
    """The text in a user's bytes, in whichever of ENCODINGS fits best, less any byte-order mark."""
    decoded = from_bytes(data, cp_isolation=ENCODINGS).best()
    if decoded is None or "\0" in str(decoded):
        raise ValueError(tr("this is not text", "这不是文本"))
    return str(decoded)


def _as_named(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except LookupError:
        raise ValueError(
            tr(
                f"encoding= is {encoding!r}, which is unknown; try utf-8, gbk, big5 or cp1252",
                f"encoding= 是 {encoding!r}，没有这种编码；可以试试 utf-8、gbk、big5 或 cp1252",
            )
        ) from None
    except UnicodeError as error:
        line = 1 + data.count(b"\n", 0, getattr(error, "start", 0))
    else:
        if "\0" not in text:
            return text.removeprefix("\ufeff")
        line = 1 + text.count("\n", 0, text.index("\0"))
    raise ValueError(
        tr(
            f"line {line} is not {encoding} text; give another encoding=, or none",
            f"第 {line} 行不是 {encoding} 编码的文本；请换一个 encoding=，或者不指定",
        )
    )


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


def _records(text: str, separator: str) -> "Reader":
    lines: Iterable[str] = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")
    if separator == " ":
        lines = (" ".join(line.removeprefix("# ").split()) for line in lines)  # NumPy's header
    return csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)


def _never_closed(line: int) -> ValueError:
    return ValueError(
        tr(
            f'a quotation mark (") on or after line {line} is never closed',
            f'第 {line} 行或之后有一个引号（"）没有闭合',
        )
    )


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a quoted cell of several lines is rather the rows that follow a stray quote."""
    if cells[-1].endswith(_END):
        return "\n" in cells[-1].removesuffix(_END).strip()
    return any(cell.count("\n") > 5 and cell.count(separator) > 5 for cell in cells)


def _starts(rows: list[list[str]], line: int, separator: str) -> list[int]:
    """The line of each row, where quoted cells run over several."""
    starts = []
    for cells in rows:
        starts.append(line)
        if breaks := "".join(cells).count("\n"):
            if _swallows_rows(cells, separator):
                raise _never_closed(line)
            cells[-1] = cells[-1].removesuffix(_END)
        line += 1 + breaks
    return starts


def _split(reader: "Reader", separator: str) -> Iterator[Batch]:
    """The csv module does this, since pandas tells neither a row's line nor its length."""
    line = 1
    try:
        while rows := list(islice(reader, _BATCH)):
            lines: Sequence[int] = range(line, reader.line_num + 1)
            if len(lines) > len(rows):
                lines = _starts(rows, line, separator)
            if rows[-1] == [_END]:
                rows[-1] = []
            yield Batch(lines, rows)
            line = reader.line_num + 1
    except csv.Error:  # a cell of over 131,072 characters
        raise _never_closed(line) from None


def _separator(text: str, names: Collection[str]) -> str:
    """The one that shows the expected names; or under which most digits fall in numbers; or,
    in a table of words, that gives most rows one width."""
    top = {s: _top(text, s) for s in SEPARATORS if s in text[:100_000] or s == SEPARATORS[0]}
    widths = {s: Counter(map(len, rows)) for s, rows in top.items()}
    even = {s for s in top if len(widths[s]) == 1 and 1 not in widths[s]}
    if even and " " not in even:  # then the spaces are within cells, as in "Room 12"
        top.pop(" ", None)

    def merit(separator: str) -> tuple[int, int, int]:
        digits: Counter[int] = Counter()
        for cells in top[separator]:
            if len(cells) > 1:
                in_numbers = "".join(filter(is_number, cells))
                width = len(cells) if separator == " " else 0  # only spaces split rows by chance
                digits[width] += sum(map(str.isdigit, in_numbers))
        named = {cell.casefold() for cells in top[separator] for cell in cells} & set(names)
        if len(named) == len(names) == 1 and [*named] == [c.casefold() for c in top[separator][0]]:
            return 2, 0, 0  # a file of one column
        alike = [n for width, n in widths[separator].items() if width > 1]
        return len(named), max(digits.values(), default=0), max(alike, default=0)

    return max(top, key=merit)


def _top(text: str, separator: str) -> list[list[str]]:
    whole_lines = text[: text.rfind("\n", 0, 100_000) + 1 or 100_000]
    records = _records(text if len(text) < 100_000 else whole_lines, separator)
    return [cells for _, cells in islice(filled(enumerate(records)), 200) if cells != [_END]]


def _text_source(path: Path, encoding: str | None, names: Collection[str]) -> Source:
    text = _guessed(path) if encoding is None else _as_named(path.read_bytes(), encoding)
    separator = _separator(text, names)
    return Source(_split(_records(text, separator), separator), separator)


def _guessed(path: Path) -> str:
    try:
        return as_text(path.read_bytes())
    except ValueError:
        raise ValueError(
            tr(
                "this is not a text table or an .xlsx workbook; save it as CSV in UTF-8, or name "
                "its encoding with encoding=",
                "这既不是文本表格，也不是 .xlsx 工作簿；请另存为 UTF-8 编码的 CSV，"
                "或用 encoding= 指明它的编码",
            )
        ) from None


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


def source(
    path: Path,
    sheet: str | None,
    max_bytes: float,
    encoding: str | None = None,
    names: Collection[str] = (),
) -> Source:
    """`names` are those that the header is expected to hold, in lower case."""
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
        return _text_source(path, encoding, names)
    try:
        return source_of(_sheet_rows(path, sheet, max_bytes))
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise ValueError(
            tr(
                "this is not a whole .xlsx workbook; save it again, or as CSV",
                "这不是完整的 .xlsx 工作簿；请重新保存，或另存为 CSV",
            )
        ) from None


def read(path: Path, sheet: str | None, max_bytes: float) -> list[Row]:
    return list(numbered(source(path, sheet, max_bytes).batches))
