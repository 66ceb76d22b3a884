"""Write the file of `course analyze --predict`: the new rows, each with its prediction."""

from itertools import chain, count
from pathlib import Path

from course_utils.commands.analyze.tuned import Tuned, extrapolation_notes
from course_utils.tables import Frame
from course_utils.tables.numbers import is_number
from course_utils.tables.writing import as_csv, inert


def destination(source: Path, out: Path | None) -> Path:
    """Return a path that does not exist yet: `out`, or else one beside `source`."""
    if out is None:
        endings = chain([""], (f"_{n}" for n in count(2)))
        names = (source.with_name(f"{source.stem}_predictions{end}.csv") for end in endings)
        return next(name for name in names if not name.exists())
    if out.suffix.lower() != ".csv":
        raise ValueError(f"--out takes a file that ends in .csv, not {out.name}")
    if out.exists():
        raise ValueError(f"{out} is there already; give --out another name")
    if not out.parent.is_dir():
        raise ValueError(f"--out needs the folder {out.parent}, which is not there")
    return out


def _cell(value: str | float, decimal: str) -> str:
    if isinstance(value, str):
        return value if is_number(value) else inert(value)
    return f"{value:.10g}".replace(".", decimal)


def _heading(label: str, taken: list[str]) -> str:
    endings = chain([""], (f" ({n})" for n in count(2)))
    return next(name for end in endings if (name := f"predicted {label}{end}") not in taken)


def write(found: Tuned, rows: Frame, path: Path) -> None:
    """Write the rows with their own separator and decimal mark, and add the results to `found`."""
    predicted = found.result.model.predict(rows.X).tolist()
    table = [[*rows.header, _heading(found.facts["label"], rows.header)]]
    table += [[*cells, label] for cells, label in zip(rows.cells, predicted, strict=True)]
    separator = ";" if rows.separator == ";" or rows.decimal == "," else ","
    with path.open("xb") as file:
        file.write(as_csv(([_cell(v, rows.decimal) for v in row] for row in table), separator))
    notes = [*rows.notes, *extrapolation_notes(found.result, rows.X)]
    found.facts["notes"] += [f"Rows to predict: {note}" for note in notes]
    found.facts.update(predictions=predicted, predictions_file=str(path))
