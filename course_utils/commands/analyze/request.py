"""Hold the arguments and flags of `course analyze`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Request:
    file: Path
    columns: dict[str, Any]  # for `load_frame`: the label, features, ignore and categorical
    reading: dict[str, Any]  # for every file: its decimal mark, sheet and encoding
    positive: str | None
    group: str | None
    time: str | None
    max_degree: int | None
    algorithm: str | None
    tune: bool
    task: str | None
    test: Path | None
    predict: Path | None
    out: Path | None
    plot: Path | None
    as_json: bool
