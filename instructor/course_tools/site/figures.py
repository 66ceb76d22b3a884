"""A notebook's figure as compact images, one for each column of panels, which wrap on a phone."""

import io
from functools import cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from course_utils.plots.high_dpi import DENSITY

NARROWEST = 110 * DENSITY  # a panel's frame, in the file's pixels
GUTTER = 5 * DENSITY  # a narrower blank strip is a gap between letters


class Piece(NamedTuple):
    """A file of _images/, and its size on a page."""

    name: str
    width: int
    height: int


def cuts(image: Image.Image, axes: int) -> list[int]:
    """Where blank strips part the panels. A figure with a colour bar, say, is left whole."""
    inked = np.asarray(image.convert("L")).min(axis=0) < 245
    if not inked.any():
        return []
    starts, ends = np.flatnonzero(np.diff(np.r_[False, inked, False])).reshape(-1, 2).T
    apart = starts[1:] - ends[:-1] >= GUTTER
    starts, ends = starts[np.r_[True, apart]], ends[np.r_[apart, True]]
    frames = np.flatnonzero(ends - starts >= NARROWEST)
    if not len(frames) or axes % len(frames):
        return []
    return [int(ends[i] + starts[i + 1]) // 2 for i in frames[:-1]]


@cache  # the two languages share most figures
def pieces(png: bytes, axes: int, folder: Path) -> list[Piece]:
    image = Image.open(io.BytesIO(png)).convert("RGB")
    folder.mkdir(exist_ok=True)
    made = []
    for i, (left, right) in enumerate(pairwise([0, *cuts(image, axes), image.width])):
        name = f"{sha256(png).hexdigest()[:16]}-{i}.webp"
        image.crop((left, 0, right, image.height)).save(folder / name, lossless=True, quality=50)
        made.append(Piece(name, (right - left) // DENSITY, image.height // DENSITY))
    return made
