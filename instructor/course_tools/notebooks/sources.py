"""Read a jupytext source that holds both languages.

A Markdown cell holds its English, then a line `<!-- zh -->`, then its Chinese.
The marks that choose what the slides show (see docs/slides.md) are left out of the notebooks.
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
    """Return the text without its marks for the slides."""
    return CODE_MARK.sub("", PROSE_MARK.sub("", text))


def split_languages(text: str) -> tuple[str, str]:
    """Split a cell into its English and its Chinese, which is empty if the cell has none."""
    en, *zh = DIVIDER.split(text, maxsplit=1)
    return en.strip(), "".join(zh).strip()


def read(source: Path, language: str = "en", *, marks: bool = False) -> NotebookNode:
    """Return the source as a notebook in one language. A cell with no Chinese stays English."""
    check_language(language)
    notebook = jupytext.read(source)
    for cell in notebook.cells:
        if not marks:
            cell.source = unmarked(cell.source)
        if cell.cell_type == "markdown":
            en, zh = split_languages(cell.source)
            cell.source = zh if language == "zh" and zh else en
    notebook.metadata = NotebookNode(
        kernelspec=NotebookNode(name="python3", display_name="Python 3", language="python"),
        language_info=NotebookNode(name="python"),
    )
    return notebook
