"""Dates, as days since 1970. 01/02/2024 is read only if another date shows which comes first."""

import re

import numpy as np

from course_utils.tables.cells import Cells

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?"
_TIME = r"(?P<time>[ T]\d\d?:\d\d.*)?"
_YEAR_LAST = re.compile(rf"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)\2(?P<y>(\d\d){{1,2}}){_TIME}")
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)日?",
        r"(?P<y>\d{4})[-年](?P<m>\d\d|\d(?=月))月?",
        rf"(?P<d>\d\d?)\.?[ -]{_MONTH}[ -](?P<y>\d{{4}})",
        rf"{_MONTH} (?P<d>\d\d?),? (?P<y>\d{{4}})",
    )
]


def _has_the_form(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in [*_FORMS, _YEAR_LAST])


def look_like_dates(cells: Cells) -> bool:
    return cells.where(_has_the_form).sum() > (~cells.gaps).sum() / 2


def day_comes_first(cells: Cells) -> bool | None:
    """As 31/01/2024 shows, or the dots of 01.02.2024. None if no date does, or they disagree."""
    shown = set()
    for date in filter(None, map(_YEAR_LAST.fullmatch, cells.distinct[1])):
        if int(date["b"]) > 12:
            shown.add(False)
        elif int(date["a"]) > 12 or date["mark"] == ".":
            shown.add(True)
    return shown.pop() if len(shown) == 1 else None


def _parts(cell: str, day_first: bool | None) -> dict[str, str] | None:
    if date := _YEAR_LAST.fullmatch(cell):
        if day_first is None or len(date["y"]) < 4:
            return None
        day, month = date.group("a", "b") if day_first else date.group("b", "a")
        return date.groupdict("") | {"d": day, "m": month}
    date = next(filter(None, (form.fullmatch(cell) for form in _FORMS)), None)
    return {"d": "1"} | date.groupdict("") if date else None


def _iso(cell: str, day_first: bool | None) -> str | None:
    if not (parts := _parts(cell, day_first)):
        return None
    month = parts["m"] if parts["m"].isdecimal() else 1 + _MONTHS.index(parts["m"].lower())
    time = parts["time"] or " 00:00"
    if not re.search("[Z+-]", time):  # pandas 2 would give it the zone of the date before
        time += "Z"
    return f"{parts['y']}-{month}-{parts['d']}{time}"


def days(cells: Cells, day_first: bool | None) -> np.ndarray:
    """NaN for what is no date."""
    import pandas as pd

    which, spellings = cells.distinct
    iso = pd.Series([_iso(cell, day_first) for cell in spellings], dtype=object)
    times = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce")
    since = times - pd.Timestamp(0, unit="s", tz="UTC")
    return (since / pd.Timedelta(days=1)).to_numpy(float)[which]


def are_dates(cells: Cells) -> bool:
    """Seasons such as 2011-12, 2012-13 have the shape of months, but not all are months."""
    if not look_like_dates(cells):
        return False
    unread = np.isnan(days(cells, day_comes_first(cells)))
    seasons = unread & cells.where(lambda shape: shape == "1111-11")
    return not seasons.any() and unread[~cells.gaps].mean() < 0.5
