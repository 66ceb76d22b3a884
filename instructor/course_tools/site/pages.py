"""The pages of one language, and the notebooks that they offer."""

import re
from collections.abc import Iterator
from typing import Any

import nbformat

from course_tools.notebooks import address, build, catalogue, setup_cell
from course_tools.site import explorers, markup, reference
from course_tools.site.lessons import Lesson
from course_tools.site.writing import Book
from course_utils import settings

HOME_EXPLORER = ("explore.lift()", "02_quadratic_hypothesis")  # and the lesson that explains it
_HEADING = re.compile(r'(?=<h[123] id=")')


def _online(lesson: Lesson) -> dict[str, str]:
    return setup_cell.links(catalogue.lesson_path(lesson.name, settings.current.language))


def _articles(lessons: list[Lesson]) -> Iterator[tuple[str, str]]:
    """The name and the HTML of each page that can be searched."""
    for lesson in lessons:
        yield lesson.name, markup.template("lesson.html", lesson=lesson, online=_online(lesson))
    yield "api", markup.template("api.html", entries=list(reference.entries()))


def _searchable(name: str, article: str) -> dict[str, Any]:
    """A page's words, section by section. js/search.js looks through them as they are."""
    sections = []
    for part in _HEADING.split(article)[1:]:
        opening, rest = re.split(r"</h[123]>", part, maxsplit=1)
        anchor = opening.split('"')[1]
        sections.append([anchor, markup.text_of(opening), markup.text_of(rest)])
    return {"page": f"{name}.html", "title": sections[0][1], "sections": sections}


def _home(lessons: list[Lesson]) -> str:
    call, lesson = HOME_EXPLORER
    return markup.template(
        "home.html",
        lessons=lessons,
        questions={lesson.name: markup.markdown(lesson.question) for lesson in lessons},
        explorer=explorers.of_cell(call, [], lesson),
        homeworks=[master.stem for master in catalogue.homeworks()],
        online=_online(lessons[0]),
        published=address.load(),
    )


def _notebooks(book: Book) -> None:
    """Built afresh from the sources, so never a learner's copy."""
    for source in catalogue.lessons():
        nb = build.notebook(source, settings.current.language)
        nbformat.write(nb, book.path(f"{source.stem}.ipynb"))


def write(book: Book, lessons: list[Lesson]) -> None:
    drafts = dict(_articles(lessons))
    book.typeset("".join(drafts.values()))  # it remembers, so Node is started only this once
    articles = {name: book.typeset(draft) for name, draft in drafts.items()}
    index = [_searchable(name, article) for name, article in articles.items()]
    names = markup.template("names.html", entries=list(reference.entries()))
    articles |= {
        "index": _home(lessons),
        "search": markup.template("search.html", index=index),
        "genindex": names,
        "py-modindex": names,
    }
    for name, article in articles.items():
        title = markup.text_of(article.split("</h1>")[0])
        page = markup.template(
            "page.html", name=name, title=title, article=article, lessons=lessons
        )
        book.write(f"{name}.html", page)
    _notebooks(book)
