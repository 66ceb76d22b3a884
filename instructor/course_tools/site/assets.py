"""_static/: each entry point of js/ and css/ as one file, and the licences of what is in them."""

import json
import shutil
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from course_tools.site import runtime
from course_tools.site.tools import Tools
from course_utils.explore.canvas import JS

ENTRIES = ["js/book.js", "css/book.css", "js/page.js", "css/page.css"]
LICENCES = ["katex/LICENSE", "pyodide/README.md", "@fontsource-variable/inter/LICENSE"]
LICENCES += ["reveal.js/LICENSE"]


def versioned(file: Path) -> str:
    """A file's name, with a query that changes when it does, so that no cache serves it stale."""
    return f"{file.name}?v={sha256(file.read_bytes()).hexdigest()[:10]}"


def bundle(tools: Tools, static: Path, entries: Sequence[str | Path], **constants: object) -> None:
    """An entry may import npm packages, `explore/…`, `book/js/…` and `book/css/…`."""
    options = {
        "entryPoints": list(map(str, entries)),
        "entryNames": "[name]",
        "outdir": str(static),
        "alias": {"explore": str(JS), "book": str(tools.folder)},
        "nodePaths": [str(tools.modules)],
        "define": {name: json.dumps(value) for name, value in constants.items()},
    }
    tools.node("bundle the site's scripts", "bundle.js", json.dumps(options))


def write(tools: Tools, static: Path) -> None:
    files = {
        file.name: {"url": f"pyodide/{versioned(file)}", "size": file.stat().st_size}
        for file in runtime.write(tools, static / "pyodide")
    }
    bundle(tools, static, ["js/worker.js"], PYTHON_FILES=files)
    bundle(tools, static, ENTRIES, WORKER=versioned(static / "worker.js"))
    for licence in (tools.modules / name for name in LICENCES):
        shutil.copy(licence, static / f"{licence.parent.name}.{licence.name}")
