"""From a Canvas zip, a Moodle zip or a folder to each student's files."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from time import localtime

from charset_normalizer import from_bytes

from course_utils.maths.limits import size

MAX_ZIP_BYTES = 2_000_000_000
MAX_FILES = 20_000
MAX_NOTEBOOK_BYTES = 50_000_000
ENCODINGS = ["utf_8", "gb18030", "big5", "cp1252"]
CANVAS = re.compile(r"(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<id>\d+)_(?P<order>\d+)_.+")
MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+(_.*)?")


@dataclass
class File:
    path: str
    size: int
    order: tuple  # the later of two files has the larger one
    _read: Callable[[], bytes]
    late: bool = False

    def read(self) -> bytes:
        if self.size > MAX_NOTEBOOK_BYTES:
            raise ValueError(
                f"it is {size(self.size)}, over the limit of {size(MAX_NOTEBOOK_BYTES)}"
            )
        try:
            return self._read()
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(f"it could not be read ({error})") from None


@dataclass
class Student:
    id: str
    name: str
    files: list[File] = field(default_factory=list)


def _in_zip(archive: zipfile.ZipFile) -> list[File]:
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if (total := sum(entry.file_size for entry in entries)) > MAX_ZIP_BYTES or len(
        entries
    ) > MAX_FILES:
        raise ValueError(
            f"the zip holds {len(entries):,} files of {size(total)} in all, over the limit of "
            f"{MAX_FILES:,} files or {size(MAX_ZIP_BYTES)}"
        )
    # A zip made on Windows or a Mac does not say how its names are encoded.
    unmarked = [entry for entry in entries if not entry.flag_bits & 0x800]
    raw = "\n".join(entry.filename for entry in unmarked).encode("cp437")
    names = str(from_bytes(raw, cp_isolation=ENCODINGS).best() or "").split("\n")
    decoded = dict(zip(unmarked, names, strict=True)) if len(names) == len(unmarked) else {}
    files = []
    for entry in entries:
        name = decoded.get(entry, entry.filename).replace("\\", "/")
        if re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/"):
            raise ValueError(f"the zip has a path that leaves its folder: {name!r}")
        files.append(File(name, entry.file_size, entry.date_time, partial(archive.read, entry)))
    return files


def _on_disk(path: Path, name: str) -> File:
    def read() -> bytes:
        if path.is_symlink():
            raise OSError("it is a link")
        return path.read_bytes()

    status = path.lstat()
    return File(name, status.st_size, tuple(localtime(status.st_mtime)[:6]), read)


def _owner(file: File, depth: int) -> tuple[str, str]:
    """The id and the name. Outside the two platforms, both are the folder's or the file's name."""
    parts = PurePosixPath(file.path).parts
    for part in parts:
        if found := MOODLE.fullmatch(part):
            return found["id"], found["name"]
    if found := CANVAS.fullmatch(parts[-1]):
        file.order, file.late = (int(found["order"]),), bool(found["late"])
        return found["id"], found["name"]
    name = parts[depth] if len(parts) > depth + 1 else PurePosixPath(file.path).stem
    return name, name


def _students(files: list[File]) -> list[Student]:
    files = [f for f in files if not re.search(r"(^|/)(\.[^/]|__MACOSX/|Thumbs\.db$)", f.path)]
    if not files:
        raise ValueError("there are no submissions there")
    tops = {file.path.partition("/")[:2] for file in files}
    wrapped = len(tops) == 1 and tops.pop()[1] == "/"  # a zip of a folder
    students: dict[str, Student] = {}
    for file in files:
        key, name = _owner(file, int(wrapped))
        students.setdefault(key, Student(key, name)).files.append(file)
    return sorted(students.values(), key=lambda s: (len(s.id) * s.id.isdigit(), s.id))


@contextmanager
def opened(source: Path, out: Path) -> Iterator[list[Student]]:
    """Nothing is unpacked to disk: a file is read when its turn comes."""
    if source.is_dir():
        paths = [p for p in sorted(source.rglob("*")) if p.is_symlink() or p.is_file()]
        paths = [p for p in paths if not p.resolve().is_relative_to(out.resolve())]
        yield _students([_on_disk(p, p.relative_to(source).as_posix()) for p in paths])
    elif source.suffix.lower() == ".ipynb":
        yield _students([_on_disk(source, source.name)])
    else:
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a folder, a notebook or a whole zip") from None
        with archive:
            yield _students(_in_zip(archive))
