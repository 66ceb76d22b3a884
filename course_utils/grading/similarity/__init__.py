"""Answers that are unusually alike. It is a prompt to look, and never changes a mark."""

from course_utils.grading.similarity.pairs import Pair, find
from course_utils.grading.similarity.sides import page

__all__ = ["Pair", "find", "page"]
