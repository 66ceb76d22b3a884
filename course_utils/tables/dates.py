"""Convert a column of dates to days since 1970.

A date such as 01/02/2024 is read only if another in its column shows whether the day comes first.
"""

import re

import numpy as np

from course_utils.tables.column import Column

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?"
_TIME = r"(?P<time>[ T]\d\d?:\d\d.*)?"
_YEAR_LAST = re.compile(rf"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)\2(?P<y>(\d\d){{1,2}}){_TIME}")
_UNAMBIGUOUS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)日?",
        r"(?P<y>\d{4})[-年](?P<m>\d\d|\d(?=月))月?",
        rf"(?P<d>\d\d?)\.?[ -]{_MONTH}[ -](?P<y>\d{{4}})",
        rf"{_MONTH} (?P<d>\d\d?),? (?P<y>\d{{4}})",
    )
]


def _has_date_form(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in [*_UNAMBIGUOUS, _YEAR_LAST])


def look_like_dates(column: Column) -> bool:
    """Return whether most cells have the form of a date, even if it cannot be read."""
    return column.where(_has_date_form).sum() > (~column.gaps).sum() / 2


def day_comes_first(column: Column) -> bool | None:
    """Return True given 31/01/2024 or 01.02.2024, False given 1/31/2024, and None if in doubt."""
    shown = set()
    for date in filter(None, map(_YEAR_LAST.fullmatch, column.distinct[1])):
        if int(date["b"]) > 12:
            shown.add(False)
        elif int(date["a"]) > 12 or date["mark"] == ".":
            shown.add(True)
    return shown.pop() if len(shown) == 1 else None


def _parts(cell: str, day_first: bool | None) -> dict[str, str] | None:
    """Return a date's "y", "m", "d" and "time", or None if it cannot be read."""
    if date := _YEAR_LAST.fullmatch(cell):
        if day_first is None or len(date["y"]) < 4:
            return None
        day, month = date.group("a", "b") if day_first else date.group("b", "a")
        return date.groupdict("") | {"d": day, "m": month}
    date = next(filter(None, (form.fullmatch(cell) for form in _UNAMBIGUOUS)), None)
    return {"d": "1"} | date.groupdict("") if date else None


def _to_iso(cell: str, day_first: bool | None) -> str | None:
    if not (parts := _parts(cell, day_first)):
        return None
    month = parts["m"] if parts["m"].isdecimal() else 1 + _MONTHS.index(parts["m"].lower())
    time = parts["time"] or " 00:00"
    if not re.search("[Z+-]", time):  # pandas 2 would give it the zone of the date before
        time += "Z"
    return f"{parts['y']}-{month}-{parts['d']}{time}"


def days(column: Column, day_first: bool | None) -> np.ndarray:
    """Return each cell as days since 1970, or NaN if it is no date."""
    import pandas as pd

    codes, cells = column.distinct
    iso = pd.Series([_to_iso(cell, day_first) for cell in cells], dtype=object)
    times = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce")
    since = times - pd.Timestamp(0, unit="s", tz="UTC")
    return (since / pd.Timedelta(days=1)).to_numpy(float)[codes]


def are_dates(column: Column) -> bool:
    """Return whether most cells are readable dates, and none is a season such as 2012-13."""
    if not look_like_dates(column):
        return False
    unread = np.isnan(days(column, day_comes_first(column)))
    seasons = unread & column.where(re.compile(r"\d{4}-\d\d").fullmatch)
    return not seasons.any() and unread[~column.gaps].mean() < 0.5
