"""Columns that number the rows, and so say nothing of them."""

import re

import numpy as np

from course_utils.tables.columns import Columns

# Matched against the name's words in lower case: "PassengerId" is "passenger id".
_SURELY = re.compile(
    r"""(.*[^a-z])?(id|uuid|guid) | id\ .* | index | idx | \# | unnamed:\ 0 | column\ 0
    | rows?\ ?(names?|n[or]|num|number|id|index)? | (serial|sl|sr|s)\ (no|number) | s/n
    | (lfd\ )?nr | n\ ?[°º] | identifi(er|ant|cador|cativo) | kennung | indice | índice
    | matr[ií]cul[ae] | (matrikel|kunden|personal|patienten)\ ?(nummer|nr)
    | .*[编編序][号號] | [学學工考卡单單行][号號] | .*[证證][号號][码碼]? | 索引 | .*番号""",
    re.VERBOSE,
)
_PERHAPS = re.compile(
    r".*(id|n[or]|num|number|nummer|code|key|[号號]|[码碼])|(n[uú]m[eé]ro|c[oó]digo).*|obs|case"
)
_COUNT = re.compile(r"1+([.,]1)?|1{1,3}([ ,.']111)+")


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.split(r"[ _.-]+", spaced)).strip().casefold()


def _is_named_so(table: Columns, j: int) -> bool:
    name = table.names[j]
    if name in ("No", "no", "No.", "no.", "NO."):  # NO is a gas
        return True
    return table.has_header and bool(_SURELY.fullmatch(_words(name)))


def is_identifier(table: Columns, j: int) -> bool:
    """By its name and its values together: neither is enough."""
    cells, named = table.cells[j], _is_named_so(table, j)
    if not cells.is_numeric:
        is_headed = table.names[j] != "column 0"
        return named and is_headed and cells.n_distinct(~cells.gaps) >= 0.9 * len(cells)
    perhaps = table.has_header and _PERHAPS.fullmatch(_words(table.names[j]))
    if not (named or perhaps or j == 0) or any(cells.numerals & ~cells.where(_COUNT.fullmatch)):
        return False
    counts = table.likely_values(j, None)[cells.numerals]
    if np.any(counts % 1):
        return False
    n_different = cells.n_distinct(cells.numerals)
    if named:  # a few rows may have been entered twice
        return n_different >= 0.9 * len(counts)
    if n_different < len(counts) or len(counts) < 5:
        return False
    if j == 0 and counts[0] in (0, 1) and np.all(np.diff(counts) == 1):
        return True
    serial = counts.min() >= 1e5 and np.ptp(np.floor(np.log10(counts))) == 0
    return bool(perhaps) and (np.ptp(counts) == len(counts) - 1 or serial)
