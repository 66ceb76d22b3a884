"""The course's colours. +1 is a blue ○ and −1 an orange ×, so shape carries the class too."""

from matplotlib.font_manager import FontProperties, findfont, get_font

BLUE = "#0072B2"
ORANGE = "#E56B00"
INK = "#222222"
GREY = "#8A8A8A"
GREEN = "#00875F"  # E_in
PURPLE = "#A8408F"  # E_out and validation error


def label(name: str, fallback: str) -> str:
    """A user's column name as literal text, or `fallback` if the font would draw boxes for it."""
    font = get_font(findfont(FontProperties()))
    drawable = all(font.get_char_index(ord(letter)) for letter in name)
    return name.replace("$", r"\$") if drawable else fallback
