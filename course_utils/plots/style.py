"""The course's colours, and labels that matplotlib can draw.

+1 is a blue ○ and −1 an orange ×, so the classes differ in shape as well as in colour.
"""

from matplotlib.font_manager import FontProperties, findfont, get_font

BLUE = "#0072B2"
ORANGE = "#E56B00"
INK = "#222222"
GREY = "#8A8A8A"
GREEN = "#00875F"  # E_in
PURPLE = "#A8408F"  # E_out and validation error


def label(name: str, fallback: str) -> str:
    """Return a column's name with $ escaped, or `fallback` if the font lacks any of its letters."""
    font = get_font(findfont(FontProperties()))
    drawable = all(font.get_char_index(ord(letter)) for letter in name)
    return name.replace("$", r"\$") if drawable else fallback
