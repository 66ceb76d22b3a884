"""The course's colours. +1 is a blue ○ and −1 an orange ×, so shape carries the class too."""

BLUE = "#0072B2"
ORANGE = "#E56B00"
INK = "#222222"
GREY = "#8A8A8A"
GREEN = "#00875F"  # E_in
PURPLE = "#A8408F"  # E_out and validation error
