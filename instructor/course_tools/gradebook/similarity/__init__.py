"""Answers that are unusually alike. It is a prompt to look, and never changes a mark."""

from course_tools.gradebook.similarity.pairs import Pair, find
from course_tools.gradebook.similarity.sides import page

__all__ = ["Pair", "find", "page"]
