"""Tell a notebook as `course build` wrote it from one that somebody has worked in.

The build stores a checksum of the cells' text in each notebook, and the learner's wheel takes only
notebooks that still match theirs. hatch_build.py loads this file, so it imports nothing of ours.
"""

import json
from hashlib import sha256
from typing import Any


def _checksum(notebook: dict[str, Any]) -> str:
    sources = ["".join(cell["source"]) for cell in notebook.get("cells", [])]
    return sha256(json.dumps(sources).encode()).hexdigest()[:16]


def add_checksum(notebook: dict[str, Any]) -> None:
    notebook["metadata"]["course_checksum"] = _checksum(notebook)


def has_checksum(notebook: dict[str, Any]) -> bool:
    """Return whether no cell has changed since `add_checksum`. Outputs do not count."""
    return notebook.get("metadata", {}).get("course_checksum") == _checksum(notebook)
