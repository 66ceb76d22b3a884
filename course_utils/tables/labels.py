"""Merge the spellings of a class or a category: "Yes", " yes" and "YES" are one."""

import re

import numpy as np

from course_utils.tables import numbers
from course_utils.tables.column import Column
from course_utils.tables.text import clean

_GENOTYPE = re.compile(r"(([a-z])\2)+", re.IGNORECASE)  # AA, Aa or AaBb
_REGIONS = {"EU", "EMEA", "APAC", "LATAM"}
_PLACE_CODE = re.compile(r"(?!OK|NO|NG|[ACGT]{2})[A-Z]{2}")  # not an answer, or two DNA bases


def key(label: object) -> str:
    """Return a label's canonical form: " Yes" gives "yes", and "+1.0" gives "1".

    A genotype such as "Aa" keeps its letter case, which is all that tells it from "AA".
    """
    text = clean(label)
    if text.isdecimal():  # an id may have more digits than a float
        return text.lstrip("0") or "0"
    if numbers.is_number(text) and not text.endswith((")", "-")):  # the class (1) is not −1
        return f"{numbers.parse_alone(text) + 0.0:.15g}"
    return text if _GENOTYPE.fullmatch(text) else text.casefold()


def _is_category(mark: str, words: set[str]) -> bool:
    """Return whether a mark that usually means a gap is a category among these words.

    "-" is one beside "+", "Na" among chemical elements, and "NA" among the codes of places.
    """
    if mark == "NA":
        n_codes = sum(bool(_PLACE_CODE.fullmatch(word)) for word in words)
        return bool(words & _REGIONS) or n_codes > max(1, len(words) / 2)
    return bool(words & {"-": {"+"}, "Na": {"K", "Ca", "Mg", "Cl"}}.get(mark, set()))


def categories(column: Column, known: dict[str, str]) -> tuple[np.ndarray, dict[str, str]]:
    """Return each cell's category, or None for a gap, and the categories' spellings by `key`.

    A category keeps its spelling in `known`, or else takes its commonest one in the column.
    """
    codes, cells = column.distinct
    marks = set(filter(numbers.is_gap, cells))
    words = {*cells, *known.values()} - marks
    gaps = {mark for mark in marks - {*known.values()} if not _is_category(mark, words)}
    keys = ["" if cell in gaps else key(cell) for cell in cells]
    spellings = dict(known)
    for i in np.argsort(-np.bincount(codes), kind="stable"):
        if keys[i]:
            spellings.setdefault(keys[i], cells[i])
    return np.array([spellings.get(k) for k in keys], object)[codes], spellings
