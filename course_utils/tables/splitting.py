"""From text to batches of rows.

Given a whole table, pandas hides each row's line and length, which the notes need. So it is given
the table as one column: the separator ends its "lines", and each line break is a cell of its own.
"""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

import numpy as np

from course_utils.settings import tr
from course_utils.tables.batches import Batch, numbered
from course_utils.tables.numbers import is_number

SEPARATORS = "\t;|,， "  # in order of preference; " " stands for any white space
_BLOCK = 500_000  # characters split at a time
_WIDTHS = [8, 16, 32, 128]  # bytes for each cell; only longer cells need a Python object each
_UNUSED = "\x01"


def _prepared(block: str, separator: str) -> tuple[bytes, bytes]:
    """The block, and a separator of one byte that stands on both sides of each line break."""
    if separator == " ":
        block = "\n".join(" ".join(line.split()) for line in block.split("\n"))
    elif separator == "，":  # cleaning makes the two commas alike again
        block, separator = block.translate(str.maketrans("，,", ",，")), ","
    data, byte = block.replace(_UNUSED, " ").encode(), separator.encode()
    return data.replace(b"\n", byte + b"\n" + byte), byte


def _parsed(data: bytes, separator: bytes, dtype: str) -> np.ndarray:
    import pandas as pd

    return pd.read_csv(
        io.BytesIO(data),
        sep=_UNUSED,
        lineterminator=separator.decode(),
        names=["cell"],
        dtype=dtype,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=separator != b" ",
        low_memory=False,
    )["cell"].to_numpy()


def _cells(data: bytes, separator: bytes) -> np.ndarray:
    """Raises ValueError if the data end within quotation marks."""
    longest = max(map(len, data[:2000].split(separator)))
    for width in (width for width in _WIDTHS if width > longest + 2):  # room for later ones
        cells = np.array(_parsed(data, separator, f"S{width}"), f"S{width}")
        if not cells.view(np.uint8)[width - 1 :: width].any():  # none was cut short
            return cells
    return np.array([cell.encode() for cell in _parsed(data, separator, "object")], object)


def _batch(block: str, separator: str, line: int) -> Batch:
    """`block` is whole lines, from this one on."""
    data, byte = _prepared(block, separator)
    cells = _cells(data, byte)
    ends = np.flatnonzero(cells == b"\n")
    starts = np.concatenate([[0], ends[:-1] + 1])
    lines = line + np.arange(len(ends))
    if len(ends) < block.count("\n"):  # quoted cells run over several lines
        whole = [cell.replace(byte + b"\n" + byte, b"\n") for cell in cells.tolist()]
        breaks = np.array([0, *(cell.count(b"\n") for cell in whole)])
        cells, lines = np.array(whole, object), line + breaks.cumsum()[starts]
    return Batch(lines, starts, ends - starts, cells)


def _closed(block: str, separator: str, line: int) -> Batch:
    """As if a quotation mark that is open at the end were closed there."""
    try:
        return _batch(block, separator, line)
    except ValueError:
        return _batch(block.removesuffix("\n") + '"\n', separator, line)


def _never_closed(line: int) -> ValueError:
    return ValueError(
        tr(
            f'a quotation mark (") on or after line {line} is never closed',
            f'第 {line} 行或之后有一个引号（"）没有闭合',
        )
    )


def _refuse_swallowed_rows(batch: Batch, separator: str, next_line: int) -> None:
    """A quoted cell of many lines and separators is rather the rows that follow a stray mark."""
    for i in np.flatnonzero(np.diff(batch.lines, append=next_line) > 6).tolist():
        if any(cell.count("\n") > 5 and cell.count(separator) > 5 for cell in batch.row(i)):
            raise _never_closed(batch.lines[i])


def _last_batch(block: str, separator: str, line: int) -> Batch:
    """A mark left open in the very last row does no harm."""
    batch = _closed(block, separator, line)
    if "\n" in batch.row(-1)[-1].strip():
        raise _never_closed(batch.lines[-1])
    return batch


def split(text: str, separator: str) -> Iterator[Batch]:
    """`text` ends with a line break."""
    if separator == " ":
        text = re.sub(r"\A(\s*)#(?=\s)", r"\1", text)  # NumPy's way to write a header
    start, size, line = 0, _BLOCK, 1
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        block = text[start:end]
        try:
            batch = _batch(block, separator, line)
        except ValueError:  # it ends within a quoted cell
            if end < len(text):
                size *= 2
                continue
            batch = _last_batch(block, separator, line)
        start, size, line = end, _BLOCK, line + block.count("\n")
        _refuse_swallowed_rows(batch, separator.replace("，", ","), line)
        yield batch


def find_separator(text: str, names: Collection[str]) -> str:
    """The one that shows the expected names; or under which most digits fall in numbers; or,
    in a table of words, that gives most rows one width."""
    block = "\n".join(islice(filter(str.strip, text[:100_000].split("\n")), 200)) + "\n"
    present = [s for s in SEPARATORS if s in block or s == SEPARATORS[0]]
    top = {s: [cells for _, cells in numbered([_closed(block, s, 1)])] for s in present}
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
