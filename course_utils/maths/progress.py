"""Show a progress bar when work is slow, and remove it afterwards."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

from course_utils.settings import tr

DELAY = 1.5  # seconds before a bar appears
Tick = Callable[[int], object]  # called with the amount of work done since the last call


class _NotebookLine:
    """A file for tqdm to write to, which shows its latest line in a notebook.

    nbval compares what a cell displays, but not later updates of it. So the display starts empty,
    and the bar is only ever an update.
    """

    encoding = "utf-8"
    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if text.strip():
            self.handle = self.handle or display({}, raw=True, display_id=True)
            self.handle.update({"text/plain": text.strip()}, raw=True)

    def flush(self) -> None:
        pass

    def clear(self) -> None:
        if self.handle:
            self.handle.update({}, raw=True)


@contextmanager
def progress(total: int, label: str) -> Iterator[tqdm]:
    """Open a bar, in the notebook or the terminal. Call its `update(n)` as the work gets done."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    display = _NotebookLine()
    file = display if hasattr(shell, "kernel") else sys.stderr
    layout = tr(
        "{l_bar}{bar}{r_bar}", "{l_bar}{bar}| {n}/{total}，已用 {elapsed}，还需 {remaining}"
    )
    bar = tqdm(
        total=total,
        desc=label,
        bar_format=layout,
        delay=DELAY,
        leave=False,
        file=file,
        miniters=1,
        disable=None,  # which means: if the file is redirected, and so is not a terminal
    )
    try:
        with bar:
            yield bar
    finally:
        display.clear()
