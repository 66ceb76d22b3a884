"""The names by which a link reaches a section. They are those that Sphinx gave in version 1.0."""

import re
from itertools import count
from pathlib import Path
from unicodedata import normalize

from course_tools.notebooks import sources
from course_tools.site import markup


def _slug(title: str) -> str:
    """Its Latin words, without its number."""
    latin = normalize("NFKD", title.lower()).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", latin).lstrip("-0123456789").rstrip("-")


def _names(source: Path, language: str) -> dict[str, list[str]]:
    """By cell id. A heading with no words of its own is numbered: id1, id2, …"""
    taken, numbers, by_cell = {""}, count(1), {}
    for i, cell in enumerate(sources.read(source, language).cells):
        names = []
        for slug in map(_slug, markup.titles(cell.source) if cell.cell_type == "markdown" else []):
            names.append(f"id{next(numbers)}" if slug in taken else slug)
            taken.add(slug)
        by_cell[f"cell-{i}"] = names
    return by_cell


def by_cell(source: Path, language: str) -> dict[str, list[list[str]]]:
    """For each heading, its English name, so that a link works in either language; then its own."""
    english = _names(source, "en")
    own = english if language == "en" else _names(source, language)
    taken = {name for names in english.values() for name in names}
    return {
        cell: [
            [name] if other in taken else [name, other]
            for name, other in zip(names, own[cell], strict=False)
        ]
        for cell, names in english.items()
    }
