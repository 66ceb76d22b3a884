"""The files of Python in the page: Pyodide, the libraries of wheels.txt, and the course."""

import re
import shutil
import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from course_tools.paths import PACKAGE
from course_tools.site.tools import Tools, run
from course_utils import paths as learner

PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]
PYODIDE += ["pyodide-lock.json", "python_stdlib.zip"]
NEVER_RUN = re.compile(r"/(tests|f2py|include|_examples)/|\.(pyi|pxd|a)$")  # 40% of NumPy's wheel
COURSE = [
    (learner.PACKAGE, ["**/*.py", "explore/js/*"]),
    (PACKAGE, ["__init__.py", "site/__init__.py", "site/in_page/*.py"]),
]
Member = tuple[str, bytes]


def _libraries(folder: Path) -> Iterator[Member]:
    download = ["download", "-q", "--no-deps", "--only-binary=:all:", *PLATFORM, "-r", "wheels.txt"]
    run("fetch NumPy for the page", sys.executable, "-m", "pip", *download, cwd=folder)
    for wheel in sorted(folder.glob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            for name in archive.namelist():
                if not NEVER_RUN.search(name):
                    yield name, archive.read(name)


def _course() -> Iterator[Member]:
    """What a learner's code may import, laid out as in the wheel. No homework is among it."""
    for package, patterns in COURSE:
        for file in sorted(file for pattern in patterns for file in package.glob(pattern)):
            yield file.relative_to(package.parent).as_posix(), file.read_bytes()
    for file in sorted(learner.ROOT.glob("data/*.csv")):
        yield f"course_utils/_bundled/data/{file.name}", file.read_bytes()


def _zip(path: Path, members: Iterable[Member]) -> Path:
    """With no dates in it, so that readers' caches outlive a build that changes nothing."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return path


def write(tools: Tools, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    return [
        *(shutil.copyfile(tools.modules / "pyodide" / name, folder / name) for name in PYODIDE),
        _zip(folder / "libraries.zip", _libraries(tools.folder)),
        _zip(folder / "course.zip", _course()),
    ]
