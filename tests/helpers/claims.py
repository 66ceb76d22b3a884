"""Read the numbers that a lesson states and that an explorer shows, so that tests can compare them.

For example, if lesson 00 says "Degree 2, where E_out is 0.15":

    best, lowest = stated("00", "Degree {}, where E_out is {}.", "选 Q = {}，这时 E_out 是 {}。")
    assert e_out.argmin() == best
    assert e_out.min() == lowest  # true from 0.145 to 0.155
"""

import re
from decimal import Decimal

import numpy as np
import pytest
from explorer_scenes import having
from lesson_cells import cells

WORDS = {"two": 2, "four": 4, "six": 6, "nineteen": 19, "eleven": 11, "twenty": 20}
WORDS |= {"两": 2, "四": 4, "六": 6, "十九": 19, "十一": 11, "二十": 20}
NUMBER = "|".join([r"(?<![\d.])−?\d+(?:,\d{3})*(?:\.\d+)?%?(?!\.?\d)", *WORDS])


def prose(lesson, language):
    """Return all the Markdown of one edition of a lesson."""
    return "\n".join(c.source for c in cells(lesson, language) if c.cell_type == "markdown")


def _as_decimal(text):
    """Return the value of "5,151", "48%" or "four". A Decimal remembers its last digit's place."""
    digits = str(WORDS.get(text.lower(), text)).replace(",", "").replace("−", "-")
    return Decimal(digits.replace("%", "e-2"))


def _numbers_in(lesson, language, quotation):
    pattern = f"({NUMBER})".join(map(re.escape, quotation.split("{}")))
    found = list(re.finditer(pattern, prose(lesson, language), re.IGNORECASE))
    assert len(found) == 1, f"lesson {lesson} says {quotation!r} {len(found)} times, not once"
    return [_as_decimal(text) for text in found[0].groups()]


def stated(lesson, english, chinese, within=None):
    """Return the numbers that stand in the lesson where these quotations from it have {}.

    Each quotation must occur once in its edition, and the two must hold the same numbers in the
    same order. Each number equals any value that rounds to it or, if the lesson says "about", any
    value `within` this distance. Its `.expected` is the number itself.
    """
    numbers = _numbers_in(lesson, "en", english)
    assert _numbers_in(lesson, "zh", chinese) == numbers, "the two editions disagree"
    compared = []
    for number in numbers:
        place = number.as_tuple().exponent
        value = float(number) if place else int(number)
        compared.append(pytest.approx(value, abs=within or 0.500001 * 10.0**place))
    return compared[0] if len(compared) == 1 else compared


def readout(explorer, **values):
    """Set an explorer's controls, and return the text under its picture."""
    return having(explorer, **values).readout


def shown(explorer, quotation, **values):
    """Set an explorer's controls, and return the numbers where its readout has this text's {}."""
    pattern = r"(\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?)".join(map(re.escape, quotation.split("{}")))
    found = re.search(pattern, text := readout(explorer, **values))
    assert found, f"{quotation!r} is not in {text!r}"
    numbers = [float(number.replace(",", "")) for number in found.groups()]
    return numbers[0] if len(numbers) == 1 else numbers


def shown_along(explorer, quotation, control, values):
    """Return what `shown` gives at each of these values of one control."""
    return np.array([shown(explorer, quotation, **{control: value}) for value in values])
