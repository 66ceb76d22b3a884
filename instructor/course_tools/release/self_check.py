"""Check that a homework's tests pass its solution and fail its blank copy."""

from course_tools.gradebook.results import shortfall
from course_tools.gradebook.submission import parsed
from course_tools.judge.autograder import Files
from course_tools.judge.runner import Runner
from course_tools.records import Blank


def check_tests(
    autograder: Files, blank: Blank, solution: bytes, student: bytes
) -> dict[str, float]:
    """Grade the solution and the blank copy, and return what each question is worth."""
    with Runner(autograder, blank, sandbox=False) as runner:
        solved, empty = (runner.grade(parsed(nb).cells) for nb in (solution, student))
    if reason := solved.reason or empty.reason:
        raise ValueError(f"the master could not be graded: {reason}")
    if why := shortfall(solved):
        raise ValueError(why)
    for name, question in empty.questions.items():
        if question.score >= question.points > 0:
            raise ValueError(f"the solution of {name} would reach students: the blank copy passes")
    return {name: question.points for name, question in solved.questions.items()}
