"""List what the source of the two packages imports, at the top of a file or inside a function."""

import ast
from importlib.util import resolve_name

from course_utils.paths import ROOT

PACKAGES = [ROOT / "course_utils", ROOT / "instructor" / "course_tools"]


def imported_names(path, package):
    """Yield the dotted names that a file of `package` imports: `from a.b import c` gives a.b.c."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def by_part():
    """Return the imports of each part, which is a folder or module at the root of a package.

    For example: {"course_utils.maths": [("course_utils/maths/conics.py", "numpy"), ...], ...}.
    """
    found = {}
    for package in PACKAGES:
        for path in sorted(package.rglob("*.py")):
            file = path.relative_to(package.parent)
            part = ".".join(file.with_suffix("").parts[:2])
            names = imported_names(path, ".".join(file.parent.parts))
            found.setdefault(part, []).extend((file.as_posix(), name) for name in names)
    return found
