"""Exercises that answer back, and quizzes. Show each result as a cell's last expression."""

from html import escape

from course_utils.practice.judges import Exercise, Unanswered, Wrong
from course_utils.practice.lessons import EXERCISES, questions
from course_utils.settings import tr

__all__ = ["check", "hint", "solution", "quiz"]


class Reply:
    """Text for the reader, with the same as HTML. `correct` is None unless an answer was judged."""

    def __init__(self, text: str, html: str, correct: bool | None = None) -> None:
        self.text, self.html, self.correct = text, html, correct

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def _exercise(name: str) -> Exercise:
    if str(name) not in EXERCISES:
        raise ValueError(f"there is no exercise {name!r}; there are {', '.join(EXERCISES)}")
    return EXERCISES[str(name)]()


def _folded(title: str, html: str) -> str:
    return f'<details><summary style="cursor: pointer">{escape(title)}</summary>{html}</details>'


def _paragraph(text: str, colour: str = "#8a8a8a") -> str:
    style = f"border-left: 4px solid {colour}; padding: 2px 10px; margin: 6px 0"
    return f'<p style="{style}">{escape(text).replace("$", "<span>$</span>")}</p>'


def hint(name: str) -> Reply:
    """A nudge for an exercise, such as "3.1"."""
    text = _exercise(name).hint
    return Reply(text, _paragraph(text))


def solution(name: str) -> Reply:
    """An exercise, worked through."""
    e = _exercise(name)
    return Reply(f"{e.working}\n\n{e.code}", f"{_paragraph(e.working)}<pre>{escape(e.code)}</pre>")


def check(name: str, answer: object) -> Reply:
    """Judge an answer and name the likely mistake. `...` is no answer yet, and raises nothing."""
    exercise = _exercise(name)
    correct: bool | None
    try:
        exercise.judge(answer)
        correct, text, colour = True, tr("✓ Right.", "✓ 正确。"), "#00875f"
    except Wrong as why:
        correct, text, colour = False, tr("✗ Not yet. ", "✗ 还不对。") + str(why), "#e56b00"
    except Unanswered:
        correct, colour = None, "#8a8a8a"
        text = tr("Replace the ... with your answer.", "请把 ... 换成你的答案。")
    html = _paragraph(text, colour) + _folded(tr("Hint", "提示"), hint(name).html)
    return Reply(
        text, html + _folded(tr("Worked solution", "详细解答"), solution(name).html), correct
    )


def quiz(lesson: int) -> Reply:
    """A lesson's concept questions. Click an option to see whether it is right, and why."""
    if lesson not in (asked := questions()):
        raise ValueError(f"the quizzes are those of lessons 1 to {len(asked)}, not {lesson!r}")
    html = ""
    for i, (question, options) in enumerate(asked[lesson], 1):
        html += f'<p style="margin: 1em 0 0.3em"><b>{i}. {escape(question)}</b></p>'
        for letter, (right, option, why) in zip("ABCD", options, strict=False):
            verdict = (
                _paragraph(f"✓ {why}", "#00875f") if right else _paragraph(f"✗ {why}", "#e56b00")
            )
            html += _folded(f"{letter}. {option}", verdict)
    return Reply("\n".join(question for question, _ in asked[lesson]), html)
