"""A lesson in one language, as cells that pages and decks can lay out."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from course_tools.notebooks.build import WIDGET_VIEW
from course_tools.site import anchors, explorers, markup, outputs
from course_utils import practice, settings
from course_utils.explore.outputs import without_stills
from course_utils.practice.lessons import questions
from course_utils.settings import tr

PART_TWO = 7  # its first lesson
_CHECK = re.compile(r'^practice\.check\("([\d.]+)", (\w+)\)', re.MULTILINE)
_IN_NOTEBOOK = r'<span class="in-notebook">(?:(?!</span>).)*</span>'
_EMPTIED_ITEM = rf"^(?:-|\d+\.) {_IN_NOTEBOOK}$\n?"
FOR_NOTEBOOKS = re.compile(f"{_EMPTIED_ITEM}|{_IN_NOTEBOOK}", re.MULTILINE | re.DOTALL)
_QUIZ = re.compile(r"practice\.quiz\((\d+)\)")


@dataclass
class Cell:
    """`kind` is prose, imports, code, explorer, exercise or quiz.

    `source` is its Markdown or Python, and `html` the cell itself. `outputs` has HTML for each
    thing that its code printed or drew.
    """

    kind: str
    source: str
    html: str
    outputs: list[str] = field(default_factory=list)


@dataclass
class Lesson:
    """`code` is its code cells: where an answer finds the lesson's names."""

    name: str
    cells: list[Cell] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    exercises: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.cells[0].source.splitlines()[0].removeprefix("# ")

    @property
    def short_title(self) -> str:
        """For a list, where lesson 00 should not repeat the course's name: "00 · Start here"."""
        if self.title[0].isdigit():
            return self.title
        return f"{self.name[:2]} · {re.split('[:：]', self.title)[-1].strip().capitalize()}"

    @property
    def part(self) -> str:
        """The heading under which it is listed; none for the opening page."""
        number = int(self.name[:2])
        if number >= PART_TWO:
            return tr("Part two: going further", "第二部分：进阶")
        return tr("Part one: from lines to curves", "第一部分：从直线到曲线") if number else ""

    @property
    def question(self) -> str:
        """The bold line under the title, as Markdown."""
        found = re.search(r"^\*\*(.+)\*\*$", self.cells[0].source, re.MULTILINE)
        return found[1] if found else ""

    @property
    def sections(self) -> list[tuple[str, str]]:
        """Each section's anchor, and its heading as HTML."""
        return re.findall(r'<h2 id="(.*?)">(.*?)</h2>', "".join(c.html for c in self.cells))


def _exercise(lesson: Lesson, source: str, name: str, variable: str) -> Cell:
    lesson.exercises.append(name)
    worked = practice.solution(name).text
    working = practice._exercise(name).working
    html = markup.template(
        "exercise.html",
        name=name,
        variable=variable,
        starter=source,
        above=len(lesson.code),
        hint=practice.hint(name).text,
        working=working,
        solution=markup.code(worked.removeprefix(working).strip()),
        notebook=lesson.name,
    )
    return Cell("exercise", source, html)


def _only_imports(source: str) -> bool:
    return all(isinstance(line, ast.Import | ast.ImportFrom) for line in ast.parse(source).body)


def _code_cell(lesson: Lesson, cell: NotebookNode, images: Path) -> Cell:
    source = cell.source
    if check := _CHECK.search(source):
        return _exercise(lesson, source, *check.groups())
    if quiz := _QUIZ.fullmatch(source):
        asked = questions()[int(quiz[1])]
        return Cell("quiz", source, markup.template("quiz.html", number=quiz[1], questions=asked))
    still = [o for o in without_stills(cell.outputs) if WIDGET_VIEW not in o.get("data", {})]
    shown = [outputs.as_html(output, images) for output in still]
    if len(still) < len(cell.outputs):
        return Cell("explorer", source, explorers.of_cell(source, lesson.code, lesson.name), shown)
    return Cell("imports" if _only_imports(source) else "code", source, markup.code(source), shown)


def read(source: Path, images: Path) -> Lesson:
    """In the current language. Its figures are written to `images`."""
    language = settings.current.language
    lesson, ids = Lesson(source.stem), anchors.by_cell(source, language)
    for cell in outputs.executed(source, language).cells:
        if {"setup", "badges"} & set(cell.metadata.get("tags", [])):
            continue
        if cell.cell_type == "code":
            lesson.cells.append(_code_cell(lesson, cell, images))
            lesson.code.append(cell.source)
        else:
            text = FOR_NOTEBOOKS.sub("", cell.source)
            lesson.cells.append(Cell("prose", text, markup.markdown(text, ids[cell.id])))
    return lesson
