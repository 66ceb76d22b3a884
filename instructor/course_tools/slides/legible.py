"""Small changes that make a notebook's text easier to read from the back of a room."""

import re
from math import ceil

from course_tools.site import formulas

_SYMBOL = re.compile(r"(?<![A-Za-z_])([Ed])_(in|out|val|VC)(?![A-Za-z_])")
_WIDE = re.compile(r"[\u3000-\u9fff\uff01-\uff60]+")
_MOST_ROWS = 8


def with_symbols(html: str) -> str:
    """Answers and quizzes are written without LaTeX, which some notebooks would not typeset."""
    return _SYMBOL.sub(lambda symbol: formulas.inline(rf"{symbol[1]}_\text{{{symbol[2]}}}"), html)


def short_tables(table: str) -> list[str]:
    """A long table in equal parts, each under its heading."""
    heading, rule, *rows = table.splitlines()
    size = ceil(len(rows) / ceil(len(rows) / _MOST_ROWS))
    return ["\n".join([heading, rule, *rows[i : i + size]]) for i in range(0, len(rows), size)]


def in_columns(printed: str) -> str:
    """A Chinese character takes two columns, as in a terminal, which a font need not give it."""
    return _WIDE.sub(r'<span class="wide">\g<0></span>', printed)


def with_value(code: str) -> str:
    """The room has no Python, so `answer = 24 - 8` is worked out for it."""
    if arithmetic := re.fullmatch(r"answer = ([\d_.e]+(?: ?[-+*/]+ ?[\d_.e]+)+)", code):
        return f"{code}  # {eval(arithmetic[1]):g}"
    return code
