"""Numbers as people type them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isfinite, nan

GAPS = {
    *("", "na", "n/a", "n.a.", "k.a.", "nan", "nat", "null", "<na>", "\\n", "缺失"),
    *("?", "-", "--", "---", "–", "—", "——", ".", ".."),
    *("#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}
_ALIKE = str.maketrans("−–’", "--'")
_CODES = "USD|EUR|GBP|CHF|CNY|RMB|JPY|HKD|TWD|CAD|AUD|INR"
_MONEY = re.compile(
    rf" ?(?:(?:US|HK|NT|R)?\$|[€£¥￥￡₹₩₽]|[美港欧歐日]?元$|円$"
    rf"|(?<=\d) ?(?:{_CODES})$|^(?:{_CODES})(?= )) ?"
)
_OWED = re.compile(r"\((.+)\)|(.*\d)-")  # as accountants write a negative number
_POWERS = {"万": 4, "萬": 4, "亿": 8, "億": 8}


def _pattern(point: str, group: str) -> re.Pattern[str]:
    lakhs = r"|[1-9]\d?(,\d\d)+,\d{3}" if group == "," else ""
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group} ']\d{{3}})+{lakhs})"
    ending = rf"(([eE][+-]?\d+)? ?%?| ?[{''.join(_POWERS)}])"
    return re.compile(rf"[+-]?({whole}([{point}]\d*)?|[{point}]\d+){ending}", re.ASCII)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_POWER_OF_TEN = {word: f"e{power}" for word, power in _POWERS.items()}
_PLAIN = {
    ".": str.maketrans("", "", ", '%") | str.maketrans(_POWER_OF_TEN),
    ",": str.maketrans(",", ".", ". '%") | str.maketrans(_POWER_OF_TEN),
}


def is_gap(cell: str) -> bool:
    return cell.casefold() in GAPS


def _bare(cell: str) -> str:
    """Without its currency, and with any minus sign in front."""
    cell = _MONEY.sub("", cell.translate(_ALIKE)).strip()
    if cell.endswith((",-", ".-")):  # a round price, not a debt
        return cell[:-1]
    if owed := _OWED.fullmatch(cell):
        return "-" + (owed[1] or owed[2]).strip()
    return cell


@lru_cache(maxsize=4096)
def fitting(cell: str) -> tuple[str, ...]:
    """The decimal marks with which the cell is a number."""
    bare = _bare(cell)
    return tuple(mark for mark, pattern in _PATTERNS.items() if pattern.fullmatch(bare))


def is_number(cell: str) -> bool:
    return bool(fitting(cell))


def is_word(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


def is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells[:: 1 + len(cells) // 1000] if not is_gap(cell)]
    return bool(filled) and sum(map(is_number, filled)) >= len(filled) / 2


def value(cell: str, decimal: str) -> float:
    """NaN unless the cell is a finite number with this decimal mark."""
    if not _PATTERNS[decimal].fullmatch(cell := _bare(cell)):
        return nan
    number = float(cell.translate(_PLAIN[decimal])) / (100 if cell.endswith("%") else 1)
    return number if isfinite(number) else nan


def alone(cell: str) -> float:
    """The value of a cell that has no column to settle its decimal mark."""
    fits = fitting(cell)
    return value(cell, "," if "," in fits and ("," in cell or "." not in fits) else ".")


def marks(cells: Iterable[str]) -> dict[str, str]:
    """The decimal marks that some cell proves, each with that cell. "1,234" proves neither."""
    found: dict[str, str] = {}
    for cell in cells:
        if len(fits := fitting(cell)) == 1:
            found.setdefault(fits[0], cell)
    return found
