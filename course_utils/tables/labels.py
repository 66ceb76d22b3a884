"""Classes and categories: one for each word, however it is typed."""

import numpy as np

from course_utils.settings import tr
from course_utils.tables import numbers
from course_utils.tables.batches import clean
from course_utils.tables.cells import Cells
from course_utils.tables.wording import some


def key(label: object) -> str:
    """One spelling for each class: " Yes" is "yes", and "+1.0" is "1". A gap is ""."""
    text = clean(label)
    if numbers.is_number(text) and not text.endswith((")", "-")):  # the class (1) is not −1
        return f"{numbers.alone(text) + 0.0:.15g}"
    if numbers.is_gap(text) and text != "-":
        return ""
    return text.casefold()


def _keys(spellings: list[str], signs: bool) -> np.ndarray:
    found = np.array([key(spelling) for spelling in spellings], object)
    if not signs and "+" not in spellings:  # a dash is a class only beside a plus
        found[found == "-"] = ""
    return found


def keys(cells: Cells, signs: bool = False) -> np.ndarray:
    """`signs` says that a dash is known to be a class."""
    which, spellings = cells.distinct
    return _keys(spellings, signs)[which]


def spelled(cells: Cells, known: dict[str, str]) -> tuple[np.ndarray, dict[str, str]]:
    """Each cell in its `known` spelling or else its commonest, None for a gap; and those by key."""
    which, spellings = cells.distinct
    found = _keys(spellings, signs="-" in known or "+" in known)
    chosen = dict(known)
    for i in np.argsort(-np.bincount(which), kind="stable"):
        if found[i]:
            chosen.setdefault(found[i], spellings[i])
    return np.array([chosen.get(each) for each in found], object)[which], chosen


def too_few(classes: list[str], name: str) -> str:
    return tr(
        f"the label column {name!r} has only one class, or none ({some(classes)}); "
        "choose another with label=",
        f"标签列 {name!r} 不足两个类别（{some(classes)}）；请用 label= 另选一列",
    )
