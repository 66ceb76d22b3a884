"""Write files so that a kill or a full disk leaves every earlier file whole."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from secrets import token_hex


@contextmanager
def staged(files: Mapping[Path, bytes]) -> Iterator[None]:
    """Put every file on the disk under another name, run the block, then rename them all."""
    partials = {path: path.with_name(f".{token_hex(8)}.partial") for path in files}
    try:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with partials[path].open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        yield
        for path, partial in partials.items():
            partial.replace(path)
    finally:
        for partial in partials.values():
            partial.unlink(missing_ok=True)


def write_all(files: Mapping[Path, bytes]) -> None:
    """Write several files. None is replaced until all of them are on the disk."""
    with staged(files):
        pass


def write(path: Path, data: bytes) -> None:
    write_all({path: data})


def sweep(folder: Path) -> None:
    """Remove the temporary files that a killed run left behind."""
    for partial in folder.rglob(".*.partial"):
        partial.unlink()


def keep_copy(path: Path, folder: Path) -> Path:
    """Copy a file into `folder`, under a name that nothing else there has."""
    data = path.read_bytes()
    names = (folder / f"{path.stem}-{n}{path.suffix}" for n in count(1))
    copy = next(name for name in names if not name.exists() or name.read_bytes() == data)
    write(copy, data)
    return copy
