"""CSV files for people to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable


def inert(text: str) -> str:
    """With an apostrophe in front, if Excel would otherwise run it as a formula."""
    return "'" + text if re.match(r"[\t\r]|\s*[=+@-]", text) else text


def as_csv(rows: Iterable[Iterable[str]], separator: str = ",") -> bytes:
    """Excel needs the byte-order mark to see that this is UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
