"""`course site`: the whole course, in both languages, as static files. Its parts are in book/."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from itertools import product
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from tqdm import tqdm

from course_tools.notebooks import build as notebooks
from course_tools.notebooks import catalogue
from course_tools.site import lessons, pages
from course_tools.site.tools import Tools
from course_tools.site.writing import Book, language_folder
from course_tools.slides import decks
from course_utils import settings

RECORD = ".buildinfo"  # lists the files of the last build, and marks a folder as a site


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = asdict(settings.current)
    settings.configure(language=language, plain=False)
    try:
        yield
    finally:
        settings.configure(**before)


def _edition(book: Book, language: str) -> None:
    with speaking(language):
        read = [lessons.read(source, book.images) for source in tqdm(catalogue.lessons(), language)]
        pages.write(book, read)
        decks.write(book, read)


def _homework(out: Path, name: str, language: str) -> None:
    """Made afresh, since a learner may have worked in the committed copy."""
    folder = out / language_folder(language) / "homework"
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebooks.homework(name, language), folder / f"{name}.ipynb")


def _homeworks(out: Path) -> None:
    names = [master.stem for master in catalogue.homeworks()]
    with ThreadPoolExecutor(cpu_count()) as pool:  # Otter does the work, in other processes
        jobs = [pool.submit(_homework, out, *job) for job in product(names, settings.LANGUAGES)]
        for job in tqdm(jobs, "homework"):
            job.result()


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _replace(out: Path, built: Path) -> None:
    """What an earlier build left goes. What the owner added, such as a CNAME, stays."""
    new = _files(built)
    if (out / RECORD).exists():
        recorded = set((out / RECORD).read_text("utf-8").splitlines())
        for name in (recorded & _files(out)) - new:
            (out / name).unlink()
    shutil.copytree(built, out, dirs_exist_ok=True)
    (out / RECORD).write_text("".join(f"{name}\n" for name in sorted(new)), "utf-8")


def build(out: Path) -> Path:
    if out.exists() and any(out.iterdir()) and not (out / RECORD).exists():
        raise ValueError(f"{out} holds other files; give --out a new folder")
    with TemporaryDirectory() as temporary:  # so that a build that fails leaves `out` as it was
        book = Book(Path(temporary, "site"), Tools(Path(temporary, "tools")))
        for language in settings.LANGUAGES:
            _edition(book, language)
        _homeworks(book.out)
        (book.out / ".nojekyll").touch()  # or GitHub Pages drops the folders that start with _
        _replace(out, book.out)
    return out / "index.html"
