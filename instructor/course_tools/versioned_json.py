"""Read and write the JSON files that instructors keep: release.json, class.json and results."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from course_tools import safe_files

VERSION = 1
Record = TypeVar("Record")
_adapter = cache(TypeAdapter)


def read(path: Path) -> dict[str, Any]:
    """Read a file as a dict, and refuse it if it is damaged or from a newer version."""
    try:
        record = json.loads(path.read_bytes())
        newer = record["version"] > VERSION
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is damaged") from None
    if newer:
        version = record["version"]
        raise ValueError(f"{path} has format {version}, from a newer version of the course")
    return record


def encoded(record: Any) -> bytes:
    """Return the bytes of the file that stores a dataclass or a dict, with its version."""
    fields = record if isinstance(record, dict) else asdict(record)
    return json.dumps({"version": VERSION, **fields}, indent=1, default=sorted).encode()


def write(path: Path, record: Any) -> None:
    safe_files.write(path, encoded(record))


def typed(kind: type[Record], data: object) -> Record:
    """Convert plain data to a dataclass. Raise a ValueError if a field is absent or mistyped."""
    return _adapter(kind).validate_python(data)  # type: ignore[arg-type]


def load(kind: type[Record], path: Path) -> Record:
    """Read a file as a dataclass of this kind."""
    try:
        return typed(kind, read(path))
    except ValidationError as error:
        raise ValueError(f"{path} is damaged at {error.errors()[0]['loc']}") from None
