"""Find answers that are unusually alike. This is a prompt to look, and never changes a mark.

`tokens` turns an answer into n-grams, and `corpus` does that for the class. `overlap` measures the
rare n-grams that two answers share, `scoring` decides which overlaps are enough to list, `groups`
joins the listed pairs, and `report` shows them side by side.
"""

from course_tools.gradebook.similarity.groups import Group, find
from course_tools.gradebook.similarity.report import page

__all__ = ["Group", "find", "page"]
