"""Figures that are sharp on a dense screen, and still small in a notebook."""

import io
import sys
from base64 import b64encode

import matplotlib.figure
from PIL import Image

DENSITY = 2  # pixels in the file for each one on the page


class Figure(matplotlib.figure.Figure):
    """A figure that a notebook shows through `png`. Its name is part of its repr."""


def png(figure: matplotlib.figure.Figure) -> bytes:
    """A palette makes it about a third of the size, which pays for the extra pixels. Median cut
    keeps large areas at their own colour, where a faster method would merge pale ones."""
    full, small = io.BytesIO(), io.BytesIO()
    look = {"bbox_inches": "tight", "pil_kwargs": {"compress_level": 0}}
    figure.savefig(full, format="png", dpi=DENSITY * figure.dpi, **look)  # type: ignore[arg-type]
    Image.open(full).convert("RGB").quantize(256, Image.Quantize.MEDIANCUT).save(small, "png")
    return small.getvalue()


def display_size(image: bytes) -> dict[str, int]:
    """How large the page should show what `png` made."""
    width, height = Image.open(io.BytesIO(image)).size
    return {"width": width // DENSITY, "height": height // DENSITY}


def _output(figure: Figure) -> tuple[str, dict[str, int]]:
    image = png(figure)
    return b64encode(image).decode(), display_size(image)


def register() -> None:
    """Tell IPython, if it is running, how to show a `Figure`. Other figures are left alone."""
    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        shell.display_formatter.formatters["image/png"].for_type(Figure, _output)
