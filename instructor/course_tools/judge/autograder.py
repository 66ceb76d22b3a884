"""What grading takes from a release: its record, its tests, and the names that they ask for."""

import ast
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from course_tools import versioned_json
from course_tools.records import Blank, Release

Files = dict[str, bytes]
OUR_CODE = ("files/course_utils/", "files/course_tools/")  # where the zip holds our packages
DEFINED = re.compile(r"^(?:def |class )?([A-Za-z_]\w*) *[(=:]", re.MULTILINE)
_ASSIGNED_TOGETHER = re.compile(r"^(\w+(?:, *\w+)+) *=", re.MULTILINE)


@dataclass
class ReleaseFolder:
    """What `course release` wrote."""

    root: Path
    record: Release

    @classmethod
    def open(cls, root: Path) -> "ReleaseFolder":
        if not (root / "instructor/release.json").exists():
            raise ValueError(f"{root} is not a folder that `course release` wrote")
        return cls(root, versioned_json.load(Release, root / "instructor/release.json"))

    @property
    def zip(self) -> Path:
        return self.root / f"instructor/{self.record.name}_autograder.zip"

    @property
    def solution(self) -> Path:
        return self.root / f"instructor/{self.record.name}_solution.ipynb"

    def edited_tests(self) -> Files:
        """The tests that `course retest` unpacked for the instructor."""
        paths = sorted((self.root / "instructor/tests").glob("*.py"))
        return {f"tests/{path.name}": path.read_bytes() for path in paths}


def unzipped(data: bytes) -> Files:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
            return {name: archive.read(name) for name in names}
    except zipfile.BadZipFile:
        raise ValueError("the release's autograder zip is damaged") from None


def tests(files: Files) -> Files:
    return {name: data for name, data in files.items() if re.fullmatch(r"tests/[^/]+\.py", name)}


def working_files(autograder: Files) -> Files:
    """What lies beside a notebook while it runs: the tests and the master's support files."""
    support = {
        name.removeprefix("files/"): data
        for name, data in autograder.items()
        if name.startswith("files/") and not name.startswith(OUR_CODE)
    }
    return support | tests(autograder)


def defined(code: str) -> set[str]:
    """The names that start a definition or an assignment. The code need not parse."""
    together = re.findall(r"\w+", " ".join(_ASSIGNED_TOGETHER.findall(code)))
    return {*DEFINED.findall(code), *together}


def _asked_for(source: bytes) -> set[str]:
    """A test function is handed the names in its signature. Doctests use any name they like."""
    try:
        body = ast.parse(source).body
    except SyntaxError:
        return set()  # grading the solution says what is wrong
    functions = [node for node in body if isinstance(node, ast.FunctionDef)]
    names = {argument.arg for function in functions for argument in function.args.args}
    if names and "env" not in names:
        return names
    return set(re.findall(r"\w+", source.decode(errors="replace")))


def answer_names(files: Files, blank: Blank) -> dict[str, list[str]]:
    """For each question, the names that the student must define."""
    blanks = defined("\n".join(blank.stubs))
    return {
        PurePosixPath(path).stem: sorted(_asked_for(source) & blanks)
        for path, source in tests(files).items()
    }
