"""What the package's source imports, at the top of a file or inside a function."""

import ast
from importlib.util import resolve_name

from course_utils.paths import PACKAGE, ROOT


def of(path):
    """Dotted names: `from a.b import c` gives a.b.c."""
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def by_part():
    """For each folder or module at the package's root, its files' imports as (file, name)."""
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        file = path.relative_to(PACKAGE)
        part = file.parts[0].removesuffix(".py")
        found.setdefault(part, []).extend((file.as_posix(), name) for name in of(path))
    return found
