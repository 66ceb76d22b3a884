"""Write CSV files that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable


def inert(text: str) -> str:
    """Return the text with an apostrophe in front, if Excel would run it as a formula."""
    return "'" + text if re.match(r"[\t\r]|\s*[=+@-]", text) else text


def as_csv(rows: Iterable[Iterable[str]], separator: str = ",") -> bytes:
    """Return the rows as CSV in UTF-8, with the byte-order mark that Excel needs to see that."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")
