"""From the command's flags to its files and its report."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_utils import tables
from course_utils.commands.analyze import plain, predictions, tuned, tuned_text
from course_utils.models import tasks


@dataclass(frozen=True, kw_only=True)
class Request:
    file: Path
    label: str | None
    positive: str | None
    features: list[str] | None
    reading: dict[str, Any]  # how every file is read: its decimal mark, sheet and encoding
    max_degree: int | None
    algorithm: str | None
    test: Path | None
    as_json: bool
    plot: Path | None
    tune: bool
    task: str | None
    predict: Path | None
    out: Path | None


def _flag(match: re.Match[str]) -> str:
    name, quote = match.groups()
    return f"--{name} {quote}" if quote else f"--{name}"


@contextmanager
def _naming_flags() -> Iterator[None]:
    """The reader's errors name its keyword arguments. Here those are flags."""
    try:
        yield
    except ValueError as error:
        text = re.sub(r"\b(label|positive|features|sheet|decimal|encoding)=(')?", _flag, str(error))
        text = text.replace(" (max_bytes=)", "")
        if isinstance(error, tables.Unsuited):
            text += ". Or add --tune, which takes text, gaps, many classes and quantities."
        raise ValueError(text) from None


def _plain(ask: Request) -> tuple[dict[str, Any], str]:
    columns = {"label": ask.label, "positive": ask.positive, "features": ask.features}
    with _naming_flags():
        table = tables.load_table(ask.file, **columns, **ask.reading)  # type: ignore[arg-type]
        held_out = tables.load_like(table, ask.test, **ask.reading) if ask.test else None
    if table._ignored_text:
        table.notes.append("Add --tune to use the columns of text too.")
    found = plain.analyze(table, held_out, ask.max_degree, ask.algorithm or "least_squares")
    if ask.plot:
        found.plot(ask.plot)
    return found.facts, str(found)


def _tuned(ask: Request) -> tuple[dict[str, Any], str]:
    # Every file is read before the search, which may be long.
    with _naming_flags():
        frame = tables.load_frame(ask.file, label=ask.label, features=ask.features, **ask.reading)
        held_out = new = None
        if ask.test:
            held_out = tables.frame_like(frame, ask.test, labelled=True, **ask.reading)
        if ask.predict:
            new = tables.frame_like(frame, ask.predict, labelled=False, **ask.reading)
            destination = predictions.destination(ask.predict, ask.out)
    if ask.positive is not None:
        positive = tuned.class_named(frame, ask.positive)
        frame = tuned.against_the_rest(frame, positive)
        held_out = held_out and tuned.against_the_rest(held_out, positive)
    found = tuned.analyze(frame, held_out, ask.max_degree, ask.algorithm, ask.task)
    if ask.plot:
        found.plot(ask.plot)
    if new:
        predictions.write(found, new, destination)
    return found.facts, tuned_text.describe(found)


def run(ask: Request) -> str:
    if ask.plot and ask.plot.suffix.lower() != ".png":
        raise ValueError(f"--plot takes a file that ends in .png, not {ask.plot.name}")
    if ask.plot and not ask.plot.parent.is_dir():
        raise ValueError(f"--plot needs the folder {ask.plot.parent}, which is not there")
    if ask.out and not ask.predict:
        raise ValueError("--out names the file that --predict writes; give --predict too")
    if (ask.task or ask.predict) and not ask.tune:
        raise ValueError("--task and --predict need --tune")
    if ask.positive is not None and ask.task and tasks.parse(ask.task) == tasks.REGRESSION:
        raise ValueError("--positive names a class, and a quantity has none")
    facts, report = _tuned(ask) if ask.tune else _plain(ask)
    return json.dumps(facts, indent=2) if ask.as_json else report
