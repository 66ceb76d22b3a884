"""One jupytext source, two languages.

A Markdown cell holds its English, then a line `<!-- zh -->`, then its Chinese.
Marks that choose what a lecture's slides show (docs/slides.md) reach no notebook.
"""

import re
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from course_utils.settings import check_language

DIVIDER = re.compile(r"^<!-- zh -->$", re.MULTILINE)
PROSE_MARK = re.compile(r"<!-- *(slide|new slide|notes) *-->")
CODE_MARK = re.compile(r"^# *(slide|new slide|notes) *\n", re.MULTILINE)


def unmarked(text: str) -> str:
    return CODE_MARK.sub("", PROSE_MARK.sub("", text))


def halves(text: str) -> tuple[str, str]:
    """The English and the Chinese of a cell; the Chinese is empty where there is none."""
    en, *zh = DIVIDER.split(text, maxsplit=1)
    return en.strip(), "".join(zh).strip()


def read(source: Path, language: str = "en", *, marks: bool = False) -> NotebookNode:
    """The source as an unexecuted notebook. A cell in one language only is kept as it is."""
    check_language(language)
    notebook = jupytext.read(source)
    for cell in notebook.cells:
        if not marks:
            cell.source = unmarked(cell.source)
        if cell.cell_type == "markdown":
            en, zh = halves(cell.source)
            cell.source = zh if language == "zh" and zh else en
    notebook.metadata = NotebookNode(
        kernelspec=NotebookNode(name="python3", display_name="Python 3", language="python"),
        language_info=NotebookNode(name="python"),
    )
    return notebook
