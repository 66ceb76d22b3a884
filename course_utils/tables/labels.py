"""Merge the spellings of a class or a category: "Yes", " yes" and "YES" are one."""

import numpy as np

from course_utils.tables import numbers
from course_utils.tables.column import Column
from course_utils.tables.text import clean


def key(label: object) -> str:
    """Return a label's canonical form: " Yes" gives "yes", "+1.0" gives "1", and a gap gives ""."""
    text = clean(label)
    if numbers.is_number(text) and not text.endswith((")", "-")):  # the class (1) is not −1
        return f"{numbers.parse_alone(text) + 0.0:.15g}"
    if numbers.is_gap(text) and text != "-":
        return ""
    return text.casefold()


def categories(column: Column, known: dict[str, str]) -> tuple[np.ndarray, dict[str, str]]:
    """Return each cell's category, or None for a gap, and the categories' spellings by `key`.

    A category keeps its spelling in `known`, or else takes its commonest one in the column.
    """
    codes, cells = column.distinct
    keys = [key(cell) for cell in cells]
    dash_is_a_class = "+" in cells or "+" in known or "-" in known
    spellings = dict(known)
    for i in np.argsort(-np.bincount(codes), kind="stable"):
        if keys[i] and (keys[i] != "-" or dash_is_a_class):
            spellings.setdefault(keys[i], cells[i])
    return np.array([spellings.get(k) for k in keys], object)[codes], spellings
