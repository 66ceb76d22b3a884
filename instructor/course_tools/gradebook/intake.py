"""List the files in a download or a folder. Nothing is unpacked; a file is read on demand."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import localtime

from course_tools.gradebook.platforms import moodle
from course_utils.maths.size_limits import format_bytes
from course_utils.settings import tr
from course_utils.tables.text import as_text

MAX_ZIP_BYTES = 2_000_000_000
MAX_FILES = 20_000
MAX_NOTEBOOK_BYTES = 50_000_000
_SYSTEM_FILE = re.compile(r"(^|/)(\.[^/]|__MACOSX/|Thumbs\.db$|desktop\.ini$)")


@dataclass
class File:
    """A file on disk or inside a zip."""

    path: str
    size: int
    order: tuple  # the later of two files has the larger one
    _read: Callable[[], bytes]

    def read(self) -> bytes:
        """Return the file's bytes, or raise a ValueError if it is too large or unreadable."""
        if self.size > MAX_NOTEBOOK_BYTES:
            has, most = format_bytes(self.size), format_bytes(MAX_NOTEBOOK_BYTES)
            raise ValueError(
                tr(f"it is {has}, over the limit of {most}", f"它有 {has}，超过了 {most} 的上限")
            )
        try:
            return self._read()
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise ValueError(
                tr(f"it could not be read ({error})", f"无法读取（{error}）")
            ) from None


def _decoded_names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Return the entries' names, guessing the encoding where the zip does not state it.

    Zips made on Windows or a Mac do not.
    """
    unmarked = [entry for entry in entries if not entry.flag_bits & 0x800]
    raw = "\n".join(entry.filename for entry in unmarked).encode("cp437")
    decoded = dict(zip(unmarked, as_text(raw).split("\n"), strict=False))
    return [decoded.get(entry, entry.filename).replace("\\", "/") for entry in entries]


def _zip_files(archive: zipfile.ZipFile, max_bytes: int) -> list[File]:
    """List a zip's files. Raise a ValueError if it is too large or has an unsafe path."""
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    total = sum(entry.file_size for entry in entries)
    if total > max_bytes or len(entries) > MAX_FILES:
        raise ValueError(
            f"the zip holds {len(entries):,} files of {format_bytes(total)} in all, "
            f"over the limit of {MAX_FILES:,} files or {format_bytes(max_bytes)}"
        )
    files = []
    for entry, name in zip(entries, _decoded_names(entries), strict=True):
        if re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/"):
            raise ValueError(f"the zip has a path that leaves its folder: {name!r}")
        if not _SYSTEM_FILE.search(name):
            files.append(File(name, entry.file_size, entry.date_time, partial(archive.read, entry)))
    return files


def _disk_file(path: Path, name: str) -> File:
    """Describe a file on disk. Reading it fails if it is a symbolic link."""

    def read() -> bytes:
        if path.is_symlink():
            raise OSError("it is a link")
        return path.read_bytes()

    status = path.lstat()
    return File(name, status.st_size, tuple(localtime(status.st_mtime)[:6]), read)


def _relative_name(folder: Path, path: Path) -> str:
    """Return a file's path within `folder`.

    If `folder` is one student's from a Moodle download, its name is kept, since it says whose the
    file is.
    """
    folder, path = folder.absolute(), path.absolute()
    if moodle.FOLDER.fullmatch(folder.name):
        folder = folder.parent
    return path.relative_to(folder).as_posix()


def notebooks_in(file: File) -> list[File]:
    """List the notebooks in a student's own zip. Zips inside that are not opened."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.read()))
    except zipfile.BadZipFile:
        raise ValueError(tr("the zip is damaged", "这个 zip 文件已损坏")) from None
    inside = _zip_files(archive, min(MAX_ZIP_BYTES, 4 * MAX_NOTEBOOK_BYTES))
    notebooks = [inner for inner in inside if inner.path.lower().endswith(".ipynb")]
    if not notebooks:
        raise ValueError(tr("the zip holds no notebook", "这个 zip 文件里没有 notebook"))
    return [replace(inner, order=file.order + inner.order) for inner in notebooks]


def is_one_file(source: Path) -> bool:
    """Return whether `source` is a single submission, rather than a folder or a download."""
    return source.suffix.lower() in (".ipynb", ".pdf") and not source.is_dir()


@contextmanager
def files(source: Path, exclude: Path | None = None) -> Iterator[list[File]]:
    """Open a folder, a zip or a single file, and list its files, except any under `exclude`."""
    if source.is_dir():
        paths = [p for p in sorted(source.rglob("*")) if p.is_symlink() or p.is_file()]
        if exclude:
            paths = [p for p in paths if not p.parent.resolve().is_relative_to(exclude.resolve())]
        found = [_disk_file(path, _relative_name(source, path)) for path in paths]
        yield [file for file in found if not _SYSTEM_FILE.search(file.path)]
    elif is_one_file(source):
        yield [_disk_file(source, _relative_name(source.parent, source))]
    else:
        try:
            archive = zipfile.ZipFile(source)
        except zipfile.BadZipFile:
            raise ValueError(f"{source} is not a folder, a notebook or a whole zip") from None
        with archive:
            yield _zip_files(archive, MAX_ZIP_BYTES)
