"""Numbers as people type them."""

import re
from collections.abc import Iterable
from math import isfinite, nan

GAPS = {"", "na", "n/a", "nan", "null", "?", "-", "--", "—", ".", "#n/a", "<na>"}
_STRIP = str.maketrans({"−": "-"} | dict.fromkeys("$€£¥"))


def _pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)"
    return re.compile(rf"[+-]?({whole}([{point}]\d*)?|[{point}]\d+)([eE][+-]?\d+)? ?%?", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {".": str.maketrans("", "", ", '%"), ",": str.maketrans(",", ".", ". '%")}


def is_gap(cell: str) -> bool:
    return cell.casefold() in GAPS


def _bare(cell: str) -> str:
    return cell.translate(_STRIP).strip()


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(_bare(cell)) for pattern in _PATTERNS.values())


def value(cell: str, decimal: str) -> float:
    """NaN unless the cell is a finite number with this decimal mark."""
    if not _PATTERNS[decimal].fullmatch(cell := _bare(cell)):
        return nan
    number = float(cell.translate(_PLAIN[decimal])) / (100 if cell.endswith("%") else 1)
    return number if isfinite(number) else nan


def marks(cells: Iterable[str]) -> dict[str, str]:
    """The decimal marks that some cell proves, each with that cell. "1,234" proves neither."""
    found: dict[str, str] = {}
    for cell in cells:
        fitting = [mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(_bare(cell))]
        if len(fitting) == 1:
            found.setdefault(fitting[0], cell)
    return found
