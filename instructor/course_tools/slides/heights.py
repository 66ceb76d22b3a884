"""Estimate how tall things are on a slide, in pixels.

The estimates only decide where a slide ends. In the browser, js/fit.js measures and makes it fit.
"""

import re
from math import ceil
from unicodedata import east_asian_width

SLIDE = 540  # under the heading
PROMPT = 110  # its label, and the margins round its question and its answer
_TAKEAWAY = 110  # kept free under a result, for the sentence that follows it
_LINE_HEIGHT, _PARAGRAPH_GAP, _LETTERS_PER_LINE = 42, 16, 76


def of_text(markdown: str) -> int:
    """Estimate a paragraph. A Chinese character counts as three letters, so the editions agree."""
    visible = re.sub(r"\\[A-Za-z]+|\]\(.*?\)|[$*`{}_^]|（[A-Za-z -]+）", "", markdown)
    letters = sum(3 if east_asian_width(letter) in "WF" else 1 for letter in visible)
    return _PARAGRAPH_GAP + _LINE_HEIGHT * ceil(letters / _LETTERS_PER_LINE)


def of_display(kind: str, source: str) -> int:
    """Estimate a formula, a table, a list or a listing of code."""
    lines = source.splitlines()
    match kind:
        case "formula":
            return 130 if re.search(r"\\(frac|sum|binom|underbrace|begin)", source) else 85
        case "table":
            return 54 * len(lines)
        case "list":
            return sum(map(of_text, lines))
    return 45 + 33 * len(lines)


def of_printed(html: str) -> int:
    """Estimate printed output, with a sentence under it."""
    return _TAKEAWAY + 30 + 38 * (html.strip().count("\n") + 1)


def of_figures(html: str) -> int:
    """Estimate figures, with a sentence. A narrow figure counts less, as text fits beside it."""
    width = sum(map(int, re.findall(r' width="(\d+)"', html)))
    height = max(map(int, re.findall(r' height="(\d+)"', html)))
    return _TAKEAWAY + (310 if width > 1.6 * height else 220)
