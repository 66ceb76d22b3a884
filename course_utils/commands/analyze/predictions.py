"""`course analyze --predict`: new rows as they came, each with its prediction."""

from itertools import chain, count
from pathlib import Path

from course_utils.commands.analyze.tuned import Tuned, surprises
from course_utils.tables import Frame
from course_utils.tables.numbers import is_number
from course_utils.tables.writing import as_csv, inert


def destination(source: Path, out: Path | None) -> Path:
    """A file that is not there yet: `out`, or else one beside the rows' own."""
    if out is None:
        endings = chain([""], (f"_{n}" for n in count(2)))
        names = (source.with_name(f"{source.stem}_predictions{end}.csv") for end in endings)
        return next(name for name in names if not name.exists())
    if out.exists():
        raise ValueError(f"{out} is there already; give --out another name")
    if not out.parent.is_dir():
        raise ValueError(f"--out needs the folder {out.parent}, which is not there")
    return out


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    text = str(value)
    return text if is_number(text) else inert(text)


def write(found: Tuned, rows: Frame, path: Path) -> None:
    """Also adds the predictions, and any notes on these rows, to what was found."""
    predicted = found.result.model.predict(rows.X).tolist()
    table = [[*rows.header, f"predicted {found.facts['label']}"]]
    table += [[*cells, label] for cells, label in zip(rows.cells, predicted, strict=True)]
    with path.open("xb") as file:
        file.write(as_csv(map(_cell, row) for row in table))
    notes = [*rows.notes, *surprises(found.result, rows.X)]
    found.facts["notes"] += [f"Rows to predict: {note}" for note in notes]
    found.facts.update(predictions=predicted, predictions_file=str(path))
