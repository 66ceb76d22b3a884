"""Guesses at the room that things take on a slide, in pixels. They only decide where a slide
ends: js/fit.js measures, and makes it fit."""

import re
from math import ceil
from unicodedata import east_asian_width

SLIDE = 540  # under the heading
PROMPT = 110  # its label, and the margins round its question and its answer
_FINDING = 110  # kept free under a result, for the sentence that follows it
_LINE, _GAP, _LETTERS = 42, 16, 76


def of_text(markdown: str) -> int:
    """A Chinese character says as much as three letters, so both editions break alike."""
    seen = re.sub(r"\\[A-Za-z]+|\]\(.*?\)|[$*`{}_^]|（[A-Za-z -]+）", "", markdown)
    letters = sum(3 if east_asian_width(letter) in "WF" else 1 for letter in seen)
    return _GAP + _LINE * ceil(letters / _LETTERS)


def of_exhibit(kind: str, source: str) -> int:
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
    return _FINDING + 30 + 38 * (html.strip().count("\n") + 1)


def of_figures(html: str) -> int:
    """A narrow figure stands beside its text, and so leaves more room for it."""
    width = sum(map(int, re.findall(r' width="(\d+)"', html)))
    height = max(map(int, re.findall(r' height="(\d+)"', html)))
    return _FINDING + (310 if width > 1.6 * height else 220)
