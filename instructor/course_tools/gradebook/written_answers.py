"""Find a student's written answers, wherever near their questions they were typed."""

import re
from dataclasses import dataclass, field

from course_tools.gradebook.submission import without_numbers
from course_tools.judge.autograder import defined
from course_tools.records import Cell, Release, Submission
from course_utils.settings import tr

MAX_CHARACTERS = 20_000
PROMPTS = {
    "en": "_Type your answer here, replacing this text._",
    "zh": "_请在这里作答，并删去这句话。_",
}


@dataclass
class Answers:
    texts: dict[str, str]
    notes: list[str] = field(default_factory=list)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _is_comment(source: str) -> bool:
    """Whether a code cell holds only comments, or one long string."""
    only_comments = all(line.startswith("#") for line in _lines(source))
    return only_comments or bool(re.fullmatch(r"(\"{3}|'{3}).*\1", source.strip(), re.DOTALL))


class _Reader:
    def __init__(self, release: Release) -> None:
        self.statements = {name: _lines(q.statement) for name, q in release.written.items()}
        prose = [text for text in release.prose if text not in PROMPTS.values()]
        self.lines = {line for text in prose for line in _lines(text)}
        self.shapes = set(map(without_numbers, self.lines))
        self.openings = {without_numbers(_lines(text)[0]) for text in prose if text.strip()}
        self.code = {*release.blank.given, *release.blank.checks}
        self.answers = defined("\n".join(release.blank.stubs))

    def question_in(self, cell: Cell) -> str | None:
        """The written question whose text this cell has, or has most of."""
        lines = _lines(cell.source)
        shared = {
            name: sum(any(line.startswith(part) for line in lines) for part in statement)
            / len(statement)
            for name, statement in self.statements.items()
            if statement
        }
        best = max(shared, key=shared.__getitem__, default=None)
        return best if best and shared[best] >= 0.5 else None

    def is_released(self, cell: Cell) -> bool:
        """Whether it is some other part of the homework, which ends a written answer."""
        if cell.cell_type == "code":
            return cell.source.strip() in self.code
        return without_numbers(_lines(cell.source)[0]) in self.openings

    def own_words(self, cell: Cell) -> str:
        text = cell.source
        for prompt in PROMPTS.values():
            text = text.replace(prompt, "")
        kept = []
        for line in text.splitlines():
            if line.strip() and without_numbers(line) in self.shapes:
                continue
            starts = [part for part in self.lines if len(part) > 20 and line.startswith(part)]
            kept.append(line.removeprefix(max(starts, key=len, default="")))
        return "\n".join(kept).strip()


def _tagged(submission: Submission, reader: _Reader) -> dict[int, str]:
    """The answer cells of questions whose text is gone, or is in the other language."""
    if len(submission.answer_cells) != len(reader.statements):
        return {}
    present = set(map(reader.question_in, submission.cells))
    pairs = zip(submission.answer_cells, reader.statements, strict=True)
    return {at: name for at, name in pairs if name not in present}


def _joined(parts: list[str]) -> str:
    return "\n\n".join(filter(None, parts))[:MAX_CHARACTERS]


def answers(submission: Submission, release: Release) -> Answers:
    """A question gets what is typed into its own cell, just above it, and below it up to the next
    part of the homework. If that is nothing, it gets what the student wrote elsewhere."""
    reader = _Reader(release)
    found: dict[str, list[str]] = {name: [] for name in release.written}
    elsewhere: list[str] = []
    above: list[str] = []
    current = None
    by_tag = _tagged(submission, reader)
    for at, cell in enumerate(submission.cells):
        if not cell.source.strip():
            continue
        is_text = cell.cell_type != "code" or _is_comment(cell.source)
        if question := reader.question_in(cell):
            found[question] += [*above, reader.own_words(cell)]
            current, above = question, []
        elif at in by_tag:
            elsewhere += above
            current, above = by_tag[at], []
            found[current].append(reader.own_words(cell))
        elif reader.is_released(cell):
            elsewhere += above
            current, above = None, []
            if is_text:
                elsewhere.append(reader.own_words(cell))
        elif current:
            found[current].append(reader.own_words(cell))
        elif is_text and not defined(cell.source) & reader.answers:
            above.append(reader.own_words(cell))
    result = Answers({name: _joined(parts) for name, parts in found.items()})
    stray = _joined(elsewhere + above)
    for name in (name for name, text in result.texts.items() if stray and not text):
        result.texts[name] = stray
        result.notes.append(
            tr(
                f"{name} has no answer under its question, so the notebook's other text stands in",
                f"{name} 的题目下面没有作答，改用 notebook 中的其他文字",
            )
        )
    return result
