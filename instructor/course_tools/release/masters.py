"""Find a master, and fill in the random numbers that a class's key draws.

A master is an Otter Assign notebook. It may have code cells that start with `# DRAW`: those run
here, with `rng` seeded by the key, and are then removed. `{{name}}` in any other cell is replaced
by the value they gave that name.
"""

import re
from hashlib import pbkdf2_hmac
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode

from course_tools.notebooks import catalogue, sources

PLACEHOLDER = re.compile(r"\{\{([A-Za-z_]\w*)\}\}")


def find(name: str) -> Path:
    """Return the path of one of the course's masters, such as "hw1", or of a user's own."""
    bundled = {path.stem: path for path in catalogue.homeworks()}
    if name in bundled:
        return bundled[name]
    if Path(name).is_file() and Path(name).suffix in (".md", ".ipynb", ".py"):
        return Path(name).resolve()
    raise ValueError(f"{name!r} is neither {', '.join(bundled)} nor a .md, .py or .ipynb master")


def seed_for(name: str, key: str) -> bytes:
    """Derive the seed of a homework's random numbers from the class's key.

    It is slow on purpose: students see the numbers, and could try keys against them.
    """
    return pbkdf2_hmac("sha256", key.encode(), name.encode(), 300_000)


def _text(value: Any, in_code: bool) -> str:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return repr(value) if in_code else str(value)


def filled_in(master: Path, key: str, language: str) -> NotebookNode:
    """Run the master's DRAW cells, and return it with each `{{name}}` replaced by its value."""
    nb = sources.read(master, language)
    draws = [
        c for c in nb.cells if c.cell_type == "code" and c.source.lstrip().startswith("# DRAW")
    ]
    if not draws:
        return nb
    values: dict[str, Any] = {"rng": np.random.default_rng(list(seed_for(master.stem, key)))}
    for cell in draws:
        try:
            exec(cell.source, values)
        except Exception as error:
            raise ValueError(f"a DRAW cell of {master.name} raised {error!r}") from None
    nb.cells = [cell for cell in nb.cells if cell not in draws]
    for cell in nb.cells:
        if unknown := set(PLACEHOLDER.findall(cell.source)) - set(values):
            raise ValueError(f"no DRAW cell of {master.name} defines {', '.join(sorted(unknown))}")
        code = cell.cell_type == "code"
        cell.source = PLACEHOLDER.sub(lambda m, c=code: _text(values[m[1]], c), cell.source)  # type: ignore[misc]
    return nb
