"""Read the cells of the lessons' sources, and run them. A lesson is named by its number: "02"."""

import ast
from functools import cache

from course_tools.notebooks import catalogue, sources

LESSONS = {source.stem[:2]: source for source in catalogue.lessons()}


@cache
def cells(lesson, language="en"):
    return sources.read(LESSONS[lesson], language).cells


def code(lesson):
    return [cell.source for cell in cells(lesson) if cell.cell_type == "code"]


def run(source, space):
    """Run a cell as a notebook does, and return the value of its last line."""
    *body, last = ast.parse(source).body
    if not isinstance(last, ast.Expr):
        return exec(source, space)
    exec(compile(ast.Module(body, []), "<cell>", "exec"), space)
    return eval(ast.unparse(last), space)
