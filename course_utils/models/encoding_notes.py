"""Say in words how the columns were coded, and where new rows differ from the training rows."""

import re
from collections import defaultdict

import numpy as np

from course_utils.models.encoding import FEWEST_ROWS, Coder, Coding, Indicators, Means, Number
from course_utils.models.features import Categories, Column, Features
from course_utils.models.tasks import FEW_VALUES
from course_utils.settings import tr

NAMED = 12


def _treatments(coder: Coder) -> list[str]:
    unused = tr(
        f"Not used, being constant or having no category with {FEWEST_ROWS} rows",
        f"未使用（取值不变，或没有哪个类别达到 {FEWEST_ROWS} 行）",
    )
    if isinstance(coder, Means):
        return [
            tr("Each of many categories replaced by its mean label", "类别太多，各用其平均标签代替")
        ]
    if isinstance(coder, Indicators):
        return [
            tr("Categories, as indicators", "类别已转为指示变量") if len(coder.table) else unused
        ]
    found = []
    if coder.logged:
        found.append(tr("Skewed, and put on a log scale", "分布偏斜，已改用对数尺度"))
    if coder.gaps:
        found.append(tr("Gaps filled with the median", "缺失值已用中位数填补"))
    if coder.low == coder.high and not coder.marks_gaps:
        return [unused]
    return found


def _lines(names_by_heading: dict[str, list[str]]) -> list[str]:
    lines = []
    for heading, names in names_by_heading.items():
        listed = ", ".join(names[:NAMED])
        if len(names) > NAMED:
            listed += ", …"
        lines.append(tr(f"{heading}: {listed}.", f"{heading}：{listed}。"))
    return lines


def _is_spoilt(column: Column) -> bool:
    """One "?", or a unit, is enough for pandas to read a column of numbers as text."""
    if not isinstance(column, Categories) or len(column.values) <= FEW_VALUES:
        return False
    numbers = sum(bool(re.fullmatch(r"\s*-?[\d.,]+\D{0,8}", value)) for value in column.values)
    return numbers > 0.8 * len(column.values)


def describe_coding(coding: Coding, X: Features) -> list[str]:
    spoilt = tr(
        "Text that is mostly numbers, and was taken for categories",
        "大多是数字，但因为是文本而被当作类别",
    )
    found = defaultdict(list)
    for name, coder, column in zip(X.names, coding.coders, X.columns, strict=True):
        for treatment in _treatments(coder):
            found[treatment].append(name)
        if _is_spoilt(column):
            found[spoilt].append(name)
    return _lines(found)


def _strangers(coder: Coder, column: Column) -> tuple[str, int]:
    if isinstance(coder, Number):
        assert not isinstance(column, Categories)
        slack = (coder.high - coder.low) / 10
        outside = (column < coder.low - slack) | (column > coder.high + slack)
        heading = tr(
            "Values far outside the training range, where a polynomial is not to be trusted",
            "远超出训练范围的值（多项式在那里不可信）",
        )
        return heading, int(outside.sum())
    assert isinstance(column, Categories)
    heading = tr(
        "New or rare categories, which count for nothing",
        "新的或罕见的类别（不起作用）",
    )
    if not len(coder.common):
        return heading, 0
    return heading, int(np.sum(~np.isin(column.values, coder.common)[column.codes]))


def describe_unfamiliar(coding: Coding, X: Features) -> list[str]:
    found = defaultdict(list)
    for name, coder, column in zip(X.names, coding.coders, X.columns, strict=True):
        heading, count = _strangers(coder, column)
        if count:
            found[heading].append(f"{name} ({count:,})")
    return _lines(found)
