"""The one exercise of lesson 00, which shows how answers are checked."""

from typing import Any

from course_utils.practice.answer_checks import Exercise, as_vector, equal, reject_slips, require
from course_utils.settings import tr


def share() -> Exercise:
    """Exercise 0.1: compute E_in from a count of mistakes."""
    slips = {
        2: tr(
            "That is the number of mistakes. E_in is their share.",
            "这是判错的个数，E_in 是判错的比例。",
        ),
        0.75: tr("That is the share of points that are right.", "这是判对的比例。"),
        25: tr(
            "That is a percentage. Give a number from 0 to 1.",
            "这是百分数，请写成 0 到 1 之间的数。",
        ),
    }

    def judge(answer: Any) -> None:
        (given,) = as_vector(answer, 1)
        reject_slips(given, slips)
        require(
            equal(given, 0.25),
            tr(
                f"E_in = {given:g} would mean {8 * given:g} mistakes among 8 points, not 2.",
                f"E_in = {given:g} 意味着 8 个点中错了 {8 * given:g} 个，而不是 2 个。",
            ),
        )

    return Exercise(
        judge,
        tr("Divide by the number of points.", "除以点的个数。"),
        tr("2 mistakes among 8 points: 2/8 = 0.25.", "8 个点中错了 2 个：2/8 = 0.25。"),
        "answer = 0.25",
    )


EXERCISES = {"0.1": share}
