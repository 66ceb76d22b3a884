"""Run `course analyze`: check its flags, read its files, and return its report."""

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
    """The command's arguments and flags."""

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
def _errors_name_flags() -> Iterator[None]:
    """Reword the reader's errors, so that they ask for --label rather than for label=."""
    try:
        yield
    except ValueError as error:
        text = re.sub(r"\b(label|positive|features|sheet|decimal|encoding)=(')?", _flag, str(error))
        text = text.replace(" (max_bytes=)", "")
        if isinstance(error, tables.NeedsLoadFrame):
            text += ". Or add --tune, which takes text, gaps, many classes and quantities."
        raise ValueError(text) from None


def _plain(request: Request) -> tuple[dict[str, Any], str]:
    columns = {"label": request.label, "positive": request.positive, "features": request.features}
    with _errors_name_flags():
        table = tables.load_table(request.file, **columns, **request.reading)  # type: ignore[arg-type]
        held_out = (
            tables.load_table_like(table, request.test, **request.reading) if request.test else None
        )
    if table._schema and table._schema.ignored_text:
        table.notes.append("Add --tune to use the columns of text too.")
    found = plain.analyze(table, held_out, request.max_degree, request.algorithm or "least_squares")
    if request.plot:
        found.plot(request.plot)
    return found.facts, str(found)


def _tuned(request: Request) -> tuple[dict[str, Any], str]:
    # Every file is read before the search, which may be long.
    with _errors_name_flags():
        frame = tables.load_frame(
            request.file, label=request.label, features=request.features, **request.reading
        )
        held_out = new = None
        if request.test:
            held_out = tables.load_frame_like(frame, request.test, labelled=True, **request.reading)
        if request.predict:
            new = tables.load_frame_like(frame, request.predict, labelled=False, **request.reading)
            destination = predictions.destination(request.predict, request.out)
    if request.positive is not None:
        positive = tuned.class_named(frame, request.positive)
        frame = tuned.against_the_rest(frame, positive)
        held_out = held_out and tuned.against_the_rest(held_out, positive)
    found = tuned.analyze(frame, held_out, request.max_degree, request.algorithm, request.task)
    if request.plot:
        found.plot(request.plot)
    if new:
        predictions.write(found, new, destination)
    return found.facts, tuned_text.describe(found)


def run(request: Request) -> str:
    if request.plot and request.plot.suffix.lower() != ".png":
        raise ValueError(f"--plot takes a file that ends in .png, not {request.plot.name}")
    if request.plot and not request.plot.parent.is_dir():
        raise ValueError(f"--plot needs the folder {request.plot.parent}, which is not there")
    if request.out and not request.predict:
        raise ValueError("--out names the file that --predict writes; give --predict too")
    if (request.task or request.predict) and not request.tune:
        raise ValueError("--task and --predict need --tune")
    if (
        request.positive is not None
        and request.task
        and tasks.parse(request.task) == tasks.REGRESSION
    ):
        raise ValueError("--positive names a class, and a quantity has none")
    facts, report = _tuned(request) if request.tune else _plain(request)
    return json.dumps(facts, indent=2) if request.as_json else report
