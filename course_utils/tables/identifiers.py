"""Recognise id columns, which name a row or a group of rows and so are useless as features."""

import re

import numpy as np

from course_utils.tables.raw_table import RawTable

_ROW_NUMBER_NAME = re.compile(
    r"""index | idx | \# | unnamed:\ 0 | column\ 0 | rows?\ ?(names?|n[or]|num|number|id|index)?
    | (serial|sl|sr|s)\ (no|number) | s/n | (lfd\ )?nr | n\ ?[°º] | [ií]ndice | .*序[号號]
    | 行[号號] | 索引""",
    re.VERBOSE,
)
_ID_NAME = re.compile(
    r"""(.*[^a-z])?(id|uuid|guid) | id\ .* | identifi(er|ant|cador|cativo) | kennung
    | matr[ií]cul[ae] | (matrikel|kunden|personal|patienten)\ ?(nummer|nr)
    | .*[编編][号號] | [学學工考卡单單][号號] | .*[证證][号號][码碼]? | .*番号""",
    re.VERBOSE,
)
_SUBJECT_NAME = re.compile(
    r"""( patient | subj(ect)? | participant | person | individual | respondent | user | customer
    | client | student | employee | player | speaker | household | animal | mouse | rat | proband
    | 患者 | 病人 | 受[试試]者 | 被[试試] | 用[户戶] | 客[户戶] | [学學]生 | 住院 | 病[历歷例]
    ) \ ?(id | n[or] | num | number | code | key | name | \# | [编編]?[号號] | 姓名)?""",
    re.VERBOSE,
)
_CATEGORY_NAME = re.compile("category|type|status|level|zip|post|[类類][别別型]|[邮郵]政")
_POSTCODE_NAME = re.compile(
    r"(.* )?(zip|(zip|post|postal) ?code|plz)|[邮郵](政?[编編][码碼]?|[递遞][区區][号號])"
)
_POSSIBLE_ID_NAME = re.compile(
    r".*(id|n[or]|num|number|nummer|code|key|[号號]|[码碼])|(n[uú]m[eé]ro|c[oó]digo).*|obs|case"
)
_WHOLE_NUMBER = re.compile(r"\d+([.,]\d)?|\d{1,3}([ ,.']\d{3})+")  # not $5, 5.00 or 5e3


def as_words(name: str) -> str:
    """Return a name as lower-case words: "PassengerId" gives "passenger id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.split(r"[ _.-]+", spaced)).strip().casefold()


def is_identifier(table: RawTable, j: int) -> bool:
    """Return whether column j is an id, judging by its name and its values together."""
    column, name = table.columns[j], table.names[j]
    words = as_words(name) if table.has_header else ""
    # Letter case matters for "No" alone, since NO is a gas.
    has_id_name = name in ("No", "no", "No.", "no.", "NO.") or any(
        pattern.fullmatch(words) for pattern in (_ROW_NUMBER_NAME, _ID_NAME)
    )
    if not column.is_numeric:
        is_named = has_id_name and name != "column 0"
        return is_named and column.n_distinct(~column.gaps) >= 0.9 * len(table.lines)
    may_have_id_name = bool(_POSSIBLE_ID_NAME.fullmatch(words))
    if not (has_id_name or may_have_id_name or j == 0):
        return False
    values = table.likely_values(j)[column.numbers]
    if np.any(values < 0) or np.any(np.floor(values) != values):
        return False
    n, n_distinct = len(values), column.n_distinct(column.numbers)
    if has_id_name:
        is_id = n_distinct >= 0.9 * n  # a few rows may have been entered twice
    elif n_distinct < n or n < 5:
        is_id = False
    else:
        counts_rows = j == 0 and values[0] in (0, 1) and np.all(np.diff(values) == 1)
        is_serial = values.min() >= 1e5 and np.ptp(np.floor(np.log10(values))) == 0
        is_id = bool(counts_rows or (may_have_id_name and (np.ptp(values) == n - 1 or is_serial)))
    return is_id and column.where(_WHOLE_NUMBER.fullmatch)[column.numbers].all()


def holds_codes(table: RawTable, j: int) -> bool:
    """Return whether column j's numbers are codes, not quantities: 00501, or any postcodes."""
    column = table.columns[j]
    return column.is_numeric and (
        column.is_zero_padded or bool(_POSTCODE_NAME.fullmatch(as_words(table.names[j])))
    )


def is_repeated_id(table: RawTable, j: int) -> bool:
    """Return whether column j is an id that repeats, such as a patient's on each visit.

    It needs a name such as "patient" or "shop_id", and more values than a category usually has.
    """
    column, words = table.columns[j], as_words(table.names[j])
    is_subject = _SUBJECT_NAME.fullmatch(words)
    if not (is_subject or _ID_NAME.fullmatch(words)) or _CATEGORY_NAME.search(words):
        return False
    if column.is_numeric and not column.where(_WHOLE_NUMBER.fullmatch)[column.numbers].all():
        return False
    filled = ~column.gaps
    has_digits = column.where(re.compile(r"\d").search).mean() > 0.5  # a "subject" may be history
    return (5 if is_subject and has_digits else 13) <= column.n_distinct(filled) < filled.sum()
