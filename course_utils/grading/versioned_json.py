"""The JSON files that instructors keep: a release's record, and each submission's result."""

import json
from pathlib import Path
from typing import Any

VERSION = 1


def read(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        version = record["version"]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is damaged") from None
    if version > VERSION:
        raise ValueError(f"{path} has format {version}, from a newer version of the course")
    return record


def write(path: Path, record: dict[str, Any]) -> None:
    """All or nothing, so that an interrupted run leaves no half result."""
    partial = path.with_suffix(f".{id(record)}.partial")
    partial.write_text(json.dumps({"version": VERSION, **record}), encoding="utf-8")
    partial.replace(path)
