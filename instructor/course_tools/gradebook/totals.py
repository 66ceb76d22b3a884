"""Add up each student's total, and take off the late penalty."""

from course_tools.gradebook.class_state import LateRule
from course_tools.gradebook.platforms.common import number
from course_tools.records import TOTAL, Mark, Release


def _with_ids(earlier: list[str], options: list[str] | None) -> list[str]:
    """Add the ids in options such as ["101,102", "107"] to a list. An empty option clears it."""
    options = [option.strip() for option in options or []]
    given = [key.strip() for option in options for key in option.split(",") if key.strip()]
    return list(dict.fromkeys(given if "" in options else earlier + given))


def update_late_rule(
    rule: LateRule, penalty: str | None, exempt: list[str] | None, late: list[str] | None
) -> None:
    """Change the remembered late rule by this run's options.

    The ids are added to those given before, and "" forgets those. A student named as late is no
    longer exempt.
    """
    if penalty is not None:
        is_percentage = penalty.strip().endswith("%")
        amount = number(penalty.strip().removesuffix("%"))
        if amount is None or amount < 0 or (is_percentage and amount > 100):
            raise ValueError(f"--late-penalty takes points or a share, as 5 or 10%, not {penalty}")
        rule.points, rule.percent = (0, amount) if is_percentage else (amount, 0)
    late_now = _with_ids([], late)
    rule.also = _with_ids(rule.also, late)
    rule.exempt = _with_ids([key for key in rule.exempt if key not in late_now], exempt)


def set_total(mark: Mark, release: Release, rule: LateRule) -> None:
    """Set a student's total and penalty, unless a part of the mark is missing or in doubt.

    A total that a person entered is final, so no penalty comes off it.
    """
    if mark.unsettled:
        return
    if TOTAL in mark.entered:
        mark.total = mark.entered[TOTAL]
    elif mark.score is not None and mark.entered.keys() >= release.written.keys():
        earned = mark.score + sum(mark.entered[name] for name in release.written)
        if mark.late and mark.id not in rule.exempt:
            mark.penalty = round(min(earned, rule.points + earned * rule.percent / 100), 2)
        mark.total = round(earned - mark.penalty, 6)
