"""The figures that students saved, as far as a page can safely carry them."""

import base64
import struct

MAX_PIXELS = 25_000_000
MAX_CHARACTERS = 40_000_000  # of a whole class's, so that the page still opens at once
_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def _checked(text: str) -> str:
    """Plain base64 of a PNG that a browser can afford to draw, or else empty."""
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        width, height = struct.unpack_from(">II", data, len(_START))
    except (ValueError, struct.error):
        return ""
    if not data.startswith(_START) or width * height > MAX_PIXELS:
        return ""
    return base64.b64encode(data).decode()


def gather(saved: list[list[str]]) -> tuple[list[str], list[list[int]]]:
    """Each distinct figure once, and which of them each student has. Everybody's first figure
    gets room before anybody's second."""
    numbers: dict[str, int] = {}
    shown: list[list[int]] = [[] for _ in saved]
    room = MAX_CHARACTERS
    for turn in range(max(map(len, saved), default=0)):
        for own, figures in zip(shown, saved, strict=True):
            png = _checked(figures[turn]) if turn < len(figures) else ""
            if png and png not in numbers and len(png) <= room:
                numbers[png] = len(numbers)
                room -= len(png)
            if png in numbers:
                own.append(numbers[png])
    return list(numbers), shown
