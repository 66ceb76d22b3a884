"""Recognise a column of numbers that all end in the same unit, such as 45.8 kg or 100㎡."""

import re

import numpy as np

from course_utils.tables.column import Column
from course_utils.tables.numbers import is_number

MAX_CATEGORIES = 12  # so few values, such as 1类 and 2类, are better kept as categories
_NUMBER_AND_UNIT = re.compile(r"(.*\d) ?([^\d\s.,-][^\d\s]{0,7}[23]?)")


def shared_unit(column: Column) -> str:
    """Return the one unit in which nine tenths of the column's words end, or else ""."""
    if column.is_numeric or column.n_distinct(column.words) <= MAX_CATEGORIES:
        return ""
    words = column.cells[column.words]
    matches = map(_NUMBER_AND_UNIT.fullmatch, words)
    units = [match[2] for match in matches if match and is_number(match[1])]
    return units[0] if len(set(units)) == 1 and len(units) >= 0.9 * len(words) else ""


def without_unit(column: Column, unit: str) -> Column:
    if not unit or not column.words.any():
        return column
    ending = re.compile(rf"(?<=\d) ?{re.escape(unit)}$")
    codes, cells = column.distinct
    return Column(np.array([ending.sub("", c) for c in cells], object)[codes], column.from_excel)
