"""Pack the class's whole notebooks, with their saved outputs, for the marking page.

Most cells are the same in every notebook, so each distinct cell and figure is stored once.
"""

from dataclasses import dataclass

from course_tools.gradebook.marking_page import figures
from course_tools.gradebook.reports.safe_html import render_markdown
from course_tools.records import Submission

MAX_CHARACTERS = 200_000  # of one notebook's cells, and as many again of its outputs
MAX_CELLS = 1000


@dataclass
class Packed:
    """Notebooks whose cells are each a list: an index into `cells`, then the outputs.

    An output is text or an index into `figures`. None stands for anything that was left out.
    """

    figures: list[str]
    cells: list[dict[str, str]]
    notebooks: list[list[list[str | int | None]]]


def _cells(
    submission: Submission, index_of: dict[tuple[str, str], int], figure_at: dict[int, int]
) -> list[list[str | int | None]]:
    """Return one notebook's cells, and add those not seen before to `index_of`."""
    packed: list[list[str | int | None]] = []
    source_room = output_room = MAX_CHARACTERS
    for position, cell in enumerate(submission.cells[:MAX_CELLS]):
        packed.append([None])
        if len(cell.source) <= source_room:
            source_room -= len(cell.source)
            packed[-1][0] = index_of.setdefault((cell.cell_type, cell.source), len(index_of))
        for output in submission.outputs.get(position, []):
            if isinstance(output, str):
                output_room -= len(output)
                packed[-1].append(output if output_room >= 0 else None)
            else:
                packed[-1].append(None if output is None else figure_at.get(output))
    return [*packed, [None]] if len(submission.cells) > MAX_CELLS else packed


def pack(submissions: list[Submission | None]) -> Packed:
    """Return the notebooks in order. A student who has none gets an empty one."""
    present = [submission or Submission([]) for submission in submissions]
    pngs, figures_at = figures.select([submission.figures for submission in present])
    index_of: dict[tuple[str, str], int] = {}
    notebooks = [_cells(s, index_of, at) for s, at in zip(present, figures_at, strict=True)]
    cells = [
        {"text": text, "html": render_markdown(text) if kind == "markdown" else ""}
        for kind, text in index_of
    ]
    return Packed(pngs, cells, notebooks)
