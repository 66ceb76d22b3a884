"""slides/NN_name.html: each lesson's reveal.js deck, in the current language."""

import re
from pathlib import Path

from course_tools.notebooks import catalogue, sources
from course_tools.site import lessons, markup
from course_tools.site.lessons import Lesson
from course_tools.site.writing import Book
from course_tools.slides import blocks, pacing
from course_utils import settings

HERE = Path(__file__).parent
_LESSON_LINK = re.compile(r'(?<=href="@/)(?=\d\w+\.html")')


def slides(lesson: Lesson, source: Path) -> list[pacing.Slide]:
    marked = sources.read(source, settings.current.language, marks=True).cells
    reader = blocks.Reader(guess_code=not any(sources.CODE_MARK.search(c.source) for c in marked))
    for cell, twin in zip(lesson.cells, marked, strict=True):
        reader.read(cell, lessons.FOR_NOTEBOOKS.sub("", twin.source))
    return pacing.deal(reader.blocks)


def write(book: Book, read: list[Lesson]) -> None:
    book.bundle(HERE / "js/slides.js", HERE / "css/slides.css")
    for lesson, source in zip(read, catalogue.lessons(), strict=True):
        parts = {"lesson": lesson, "slides": slides(lesson, source)}
        deck = _LESSON_LINK.sub("slides/", markup.template("slides/templates/slides.html", **parts))
        page = markup.template("slides/templates/deck.html", lesson=lesson, deck=deck)
        book.write(f"slides/{lesson.name}.html", page)
