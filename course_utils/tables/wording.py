"""What the notes and the errors share."""

from collections.abc import Sequence

import numpy as np


def some(items: Sequence[object] | np.ndarray, most: int = 6) -> str:
    shown = [str(item)[:40] for item in items[:most]]
    if len(items) > most:
        shown.append("…")
    return ", ".join(shown)
