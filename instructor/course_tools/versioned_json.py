"""The JSON files that instructors keep: a release's record, the class's, and each result."""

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
    """A record or a dict, as a file of today's version."""
    fields = record if isinstance(record, dict) else asdict(record)
    return json.dumps({"version": VERSION, **fields}, indent=1, default=sorted).encode()


def write(path: Path, record: Any) -> None:
    safe_files.write(path, encoded(record))


def typed(kind: type[Record], data: object) -> Record:
    """Plain data as a record. Raises a ValueError if a field is absent or of another type."""
    return _adapter(kind).validate_python(data)  # type: ignore[arg-type]


def load(kind: type[Record], path: Path) -> Record:
    try:
        return typed(kind, read(path))
    except ValidationError as error:
        raise ValueError(f"{path} is damaged at {error.errors()[0]['loc']}") from None
