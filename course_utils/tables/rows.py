"""From a file to numbered rows of text cells."""

import zipfile
from collections.abc import Collection
from pathlib import Path

from charset_normalizer import from_bytes

from course_utils.maths.size_limits import TooLarge, size
from course_utils.settings import tr
from course_utils.tables.batches import Row, Source, numbered, source_of
from course_utils.tables.splitting import find_separator, split
from course_utils.tables.workbooks import sheet_rows

ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]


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


def _text_source(path: Path, encoding: str | None, names: Collection[str]) -> Source:
    text = _guessed(path) if encoding is None else _as_named(path.read_bytes(), encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.endswith("\n"):
        text += "\n"
    separator = find_separator(text, names)
    return Source(split(text, separator), separator)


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
        return source_of(sheet_rows(path, sheet, max_bytes))
    except (zipfile.BadZipFile, KeyError, SyntaxError):
        raise ValueError(
            tr(
                "this is not a whole .xlsx workbook; save it again, or as CSV",
                "这不是完整的 .xlsx 工作簿；请重新保存，或另存为 CSV",
            )
        ) from None


def read(path: Path, sheet: str | None, max_bytes: float) -> list[Row]:
    return list(numbered(source(path, sheet, max_bytes).batches))
