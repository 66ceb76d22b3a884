"""Numbers that are all typed with one unit, such as 45.8 kg or 100㎡."""

import re

from course_utils.tables import numbers
from course_utils.tables.cells import Cells

FEW_LEVELS = 12  # so few, such as 1类 and 2类, do as well as categories, and keep their names
_MEASURE = re.compile(r"(.*\d) ?([^\d\s.,-][^\d\s]{0,7}[23]?)")


def shared(cells: Cells) -> str:
    """The one unit that the column's cells end in, or else "". A tenth may be stray words."""
    if cells.is_numeric or cells.n_distinct(cells.words) <= FEW_LEVELS:
        return ""
    words = cells.array()[cells.words]
    found = [_MEASURE.fullmatch(word) for word in words]
    units = [match[2] for match in found if match and numbers.is_number(match[1])]
    if len(set(units)) == 1 and len(units) >= 0.9 * len(words):
        return units[0]
    return ""


def removed(cells: Cells, unit: str) -> Cells:
    if not unit or not cells.words.any():
        return cells
    return Cells(re.sub(rf"(?<=\d) ?{re.escape(unit)}$", "", cells.text, flags=re.MULTILINE))
