"""A homework as one class gets it, with its cells and tests run in this process.

HOMEWORK_KEYS=60 tries that many classes, where the default is four.
"""

import os
import re
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pytest
import yaml

from course_tools.release import masters
from course_utils import homework_runner
from course_utils.homework import close, own
from course_utils.settings import tr

KEYS = [f"class-{i}" for i in range(int(os.environ.get("HOMEWORK_KEYS", 4)))]


class Check:
    """One of a question's tests, read from its cell in the master."""

    def __init__(self, source, points):
        self.source, self.points, self.hidden = source, points, source.startswith("# HIDDEN")
        self.name = re.search(r"^def (\w+)", source, re.M)[1]
        exec(source, space := {"np": np, "close": close, "own": own, "tr": tr})
        self.test = homework_runner.Test(self.name, space[self.name], self.hidden, points)

    def failure(self, names):
        try:
            self.test.run(names)
        except Exception as error:
            return error
        return None


@dataclass
class Question:
    points: list[int] | int
    statement: str = ""
    solution: str = ""
    checks: list[Check] = field(default_factory=list)

    def score(self, names):
        return sum(c.points for c in self.checks if c.hidden and c.failure(names) is None)

    def complaint(self, names):
        """What the public check raises, or None if it passes."""
        failures = (check.failure(names) for check in self.checks if not check.hidden)
        return next((failure for failure in failures if failure is not None), None)

    def numbers(self):
        """The whole numbers that a student reads, after the heading."""
        return [int(n) for n in re.findall(r"\d+", re.sub(r"^#.*", "", self.statement))]


class Paper:
    def __init__(self, name, key, language):
        self.name, self.key = name, key
        self.questions, self.given_cells, self.code_cells = {}, [], []
        block = "END QUESTION"
        for cell in masters.filled_in(masters.find(name), key, language).cells:
            if cell.cell_type == "raw":
                block = cell.source.splitlines()[0].removeprefix("# ")
            self._read(cell, block)
        self.given, self.solved = self.run(self.given_cells), self.run(self.code_cells)
        self.automatic = {name: q for name, q in self.questions.items() if q.checks}

    def _read(self, cell, block):
        if cell.cell_type == "raw":
            if block == "BEGIN QUESTION":
                config = yaml.safe_load(cell.source)
                self._open = self.questions[config["name"]] = Question(config["points"])
        elif block == "BEGIN TESTS":
            self._open.checks.append(Check(cell.source, self._open.points[len(self._open.checks)]))
        elif block == "BEGIN SOLUTION":
            self._open.solution += cell.source
            if cell.cell_type == "code":
                self.code_cells.append(cell.source)
        elif cell.cell_type == "code":
            self.given_cells.append(cell.source)
            self.code_cells.append(cell.source)
        elif block == "BEGIN QUESTION":
            self._open.statement += cell.source

    @staticmethod
    def run(sources, names=()):
        """A copy of `names`, after these cells."""
        names = {"__name__": "__main__", "print": lambda *_: None, **dict(names)}
        for source in sources:
            exec(source, names)
        return names

    def answer(self, question, change):
        """The solved notebook with one answer changed: new code, or (old, new) in its solution.

        The code can read the statement's whole numbers as `numbers`.
        """
        asked = self.questions[question]
        if isinstance(change, tuple):
            assert change[0] in asked.solution
            change = asked.solution.replace(*change)
        return self.run([change], {**self.solved, "numbers": asked.numbers()})


@pytest.fixture(scope="session")
def paper():
    @cache
    def draw(name, key=KEYS[0], language="en"):
        return Paper(name, key, language)

    return draw


@pytest.fixture(scope="session")
def classes(paper):
    """A homework under every key."""
    return lambda name: [paper(name, key) for key in KEYS]
