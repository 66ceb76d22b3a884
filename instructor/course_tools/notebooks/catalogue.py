"""List the lessons and the homework masters, and give the paths of their notebooks."""

from pathlib import Path

from course_tools.paths import ROOT

LESSON_SOURCES = "notebooks/src/[0-9]*.md"
HOMEWORK_MASTERS = "instructor/hw*.md"


def lessons() -> list[Path]:
    return sorted(ROOT.glob(LESSON_SOURCES))


def homeworks() -> list[Path]:
    return sorted(ROOT.glob(HOMEWORK_MASTERS))


def folder(language: str) -> Path:
    """Return the folder of a language's notebooks, relative to the course's root."""
    if language == "en":
        return Path("notebooks")
    return Path("notebooks", language)


def lesson_path(name: str, language: str) -> Path:
    return folder(language) / f"{name}.ipynb"


def homework_path(name: str, language: str) -> Path:
    return folder(language) / "homework" / f"{name}.ipynb"
