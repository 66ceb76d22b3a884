"""Choose which of the students' saved figures the marking page can safely carry."""

import base64
import struct

MAX_PIXELS = 25_000_000
MAX_CHARACTERS = 40_000_000  # of a whole class's, so that the page still opens at once
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def _safe_png(text: str) -> str:
    """Return plain base64 of a PNG that is small enough to draw, or "" for anything else."""
    try:
        data = base64.b64decode("".join(text.split()), validate=True)
        width, height = struct.unpack_from(">II", data, len(_PNG_START))
    except (ValueError, struct.error):
        return ""
    if not data.startswith(_PNG_START) or width * height > MAX_PIXELS:
        return ""
    return base64.b64encode(data).decode()


def select(saved: list[list[str]]) -> tuple[list[str], list[dict[int, int]]]:
    """Return the distinct figures that fit, and where each student's are among them.

    `saved` has each student's figures. Everybody's first gets room before anybody's second.
    """
    index_of: dict[str, int] = {}
    shown: list[dict[int, int]] = [{} for _ in saved]
    remaining = MAX_CHARACTERS
    for position in range(max(map(len, saved), default=0)):
        for own, figures in zip(shown, saved, strict=True):
            png = _safe_png(figures[position]) if position < len(figures) else ""
            if png and png not in index_of and len(png) <= remaining:
                index_of[png] = len(index_of)
                remaining -= len(png)
            if png in index_of:
                own[position] = index_of[png]
    return list(index_of), shown
