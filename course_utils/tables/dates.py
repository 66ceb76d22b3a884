"""Dates, as days since 1970. Only those that start with the year can be read in just one way."""

import re

import numpy as np

from course_utils.tables.cells import Cells

_YEAR_FIRST = re.compile(r"1111([-/.年])11?(\1|月)11?日?([ T]11?:11.*)?|1111-11")
_YEAR_LAST = re.compile(r"11?([-/.])11?\1(11){1,2}( 11?:11.*)?")


def _mostly(cells: Cells, pattern: re.Pattern[str]) -> bool:
    return cells.where(pattern.fullmatch).sum() > (~cells.gaps).sum() / 2


def days(cells: Cells) -> np.ndarray:
    """NaN for what is no date."""
    import pandas as pd

    iso = re.sub(r"(?m)^(\d{4})[/.年](\d\d?)[/.月](\d\d?)日?", r"\1-\2-\3", cells.text)
    dated = pd.Series(iso.split("\n"), dtype=object).where(cells.where(_YEAR_FIRST.fullmatch))
    times = pd.to_datetime(dated, format="ISO8601", utc=True, errors="coerce")
    return ((times - pd.Timestamp(0, unit="s", tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float)


def are_dates(cells: Cells) -> bool:
    """Seasons such as 2011-12, 2012-13 have the shape of months, but too few are months."""
    if not _mostly(cells, _YEAR_FIRST):
        return False
    unread = np.isnan(days(cells))
    seasons = unread & cells.where(lambda shape: shape == "1111-11")
    return not seasons.any() and unread[~cells.gaps].mean() < 0.5


def end_in_the_year(cells: Cells) -> bool:
    return _mostly(cells, _YEAR_LAST)
