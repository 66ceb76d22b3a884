"""Turn a lesson into blocks, each with what its slide shows and what the speaker's notes say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise

from course_tools.notebooks.sources import CODE_MARK, PROSE_MARK, unmarked
from course_tools.site import markup
from course_tools.site.lessons import Cell
from course_tools.slides import code_selection, heights, legibility, sentences
from course_tools.slides.sentences import Sentence
from course_utils import practice
from course_utils.practice.lessons import questions
from course_utils.settings import tr

DISPLAYS = {"formula", "table", "list", "listing"}  # what a sentence may introduce
RESULTS = {"figure", "printed"}
PROMPTS = {"predict", "try", "exercise"}
_LABELS = {
    "predict": r"\*\*(Predict\.|先预测。)\*\*",
    "try": r"\*\*(Try this\.|试一试。)\*\*",
    "exercise": r"\*\*((?:Exercise|练习) [\d.]+。?)\*\*",
}
_OPENINGS = _LABELS | {
    "title": "# ",
    "section": "## ",
    "subsection": "#{3,} ",
    "answer": "<details>",
    "formula": r"\$\$",
    "table": r"\|",
    "list": r"(-|\d+\.) ",
    "listing": "```",
    "text": "",
}
_PARAGRAPH = re.compile(r"<details>.*?</details>|```.*?```|\S.*?(?=\n\s*\n|\Z)", re.DOTALL)


@dataclass
class Block:
    """A heading, paragraph, figure or the like. With no `html`, it is in the notes only.

    `height` is an estimate in pixels. A prompt, which is a question for the audience, has a
    `label`, `tasks` if it lists some, and the `answers` that a key press reveals.
    """

    kind: str
    html: str = ""
    notes: str = ""
    height: int = 0
    starts_slide: bool = False
    keep_with_next: bool = False  # it introduces the next block, so no slide may end between them
    label: str = ""
    tasks: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    explorer: str = ""


def _kind(paragraph: str) -> str:
    return next(kind for kind, opening in _OPENINGS.items() if re.match(opening, paragraph))


def _html(text: str) -> str:
    return markup.markdown(unmarked(text).strip())


def _inline(text: str) -> str:
    return _html(text).strip().removeprefix("<p>").removesuffix("</p>")


def _numbered_items(text: str) -> list[str]:
    """Return the HTML of each item of a numbered list. Other text is one item."""
    return [_html(item) for item in re.split(r"(?m)^\d+\. ", text) if item.strip()]


def _is_notes_only(paragraph: str) -> bool:
    return PROSE_MARK.findall(paragraph) == ["notes"]


def _text_block(chosen: list[Sentence], keep_with_next: bool) -> Block:
    shown = [sentence.shown for sentence in chosen if sentence.shown]
    return Block(
        "text",
        tr(" ", "").join(_html(text).strip() for text in shown),  # fit.js may run them together
        _html("".join(sentence.text for sentence in chosen)),
        sum(map(heights.of_text, shown)),
        starts_slide=chosen[0].starts_slide,
        keep_with_next=keep_with_next and bool(chosen[-1].shown),
    )


def _text_blocks(paragraph: str, before: Block, after: str) -> Iterator[Block]:
    """Yield a paragraph as one block, or as several if a slide starts within it.

    A slide starts at a mark, or where the text turns from a result to the next formula.
    """
    keep_with_next, follows_result = after in DISPLAYS, before.kind in RESULTS
    follows_heading = before.kind in ("title", "section", "subsection")
    chosen = sentences.choose(
        paragraph.removeprefix("> "),
        first=follows_result or follows_heading or before.keep_with_next,
        last=keep_with_next,
    )
    has_break = any(sentence.starts_slide for sentence in chosen)
    if follows_result and keep_with_next and chosen[-1].shown and not has_break:
        chosen[-1] = chosen[-1]._replace(starts_slide=True)
    breaks = [i for i, sentence in enumerate(chosen) if i and sentence.starts_slide]
    for start, end in pairwise([0, *breaks, len(chosen)]):
        yield _text_block(chosen[start:end], keep_with_next and end == len(chosen))


def _shown_items(paragraph: str) -> str:
    """Return the Markdown of what a slide shows of a list. An unmarked item is shown whole."""

    def item(line: re.Match) -> str:
        chosen = sentences.choose(line[2], first=True, last=True, every=True)
        shown = "".join(sentence.shown for sentence in chosen).strip()
        return f"{line[1]}{shown}\n" if shown else ""

    return re.sub(r"(?m)^(- |\d+\. )(.+)\n?", item, paragraph)


def _display(kind: str, paragraph: str) -> Block:
    """Return the block of a formula, a table, a list or a listing."""
    shown = _shown_items(paragraph) if kind == "list" else unmarked(paragraph)
    if not shown.strip() or (kind != "list" and _is_notes_only(paragraph)):
        return Block(kind, notes=_html(paragraph))
    # With no full stop, its sentence goes on below it.
    unfinished = kind == "formula" and not shown.endswith((".$$", "dots$$"))
    height = heights.of_display(kind, shown)
    return Block(kind, _html(shown), _html(paragraph), height, keep_with_next=unfinished)


def _prompt(kind: str, paragraph: str) -> Block:
    """Return the block of a prediction, a task or an exercise."""
    if _is_notes_only(paragraph):
        return Block(kind, notes=_html(paragraph))
    _, label, question = re.split(_LABELS[kind], paragraph, maxsplit=1)
    chosen = sentences.choose(question, first=True, last=True, every=True)
    shown = "".join(sentence.shown for sentence in chosen)
    height = heights.PROMPT + heights.of_text(shown)
    return Block(kind, _html(shown), _html(paragraph), height, label=label.rstrip(".。"))


class LessonReader:
    """Reads a lesson's cells in order, and collects their `blocks`."""

    def __init__(self, *, guess_code: bool) -> None:
        self._guess_code = guess_code
        self.blocks: list[Block] = []
        self._data: set[str] = set()
        self._open_prompt: Block | None = None  # the prompt that awaits its answer

    def read(self, cell: Cell, marked: str) -> None:
        """Add the blocks of one cell. `marked` is the cell's source with its marks."""
        match cell.kind:
            case "prose":
                paragraphs = _PARAGRAPH.findall(marked)
                kinds = [*map(_kind, paragraphs), ""]
                for paragraph, kind, after in zip(paragraphs, kinds, kinds[1:], strict=False):
                    self._paragraph(paragraph, kind, after)
            case "code":
                self._code(cell, marked)
            case "explorer":
                self._explorer(cell)
            case "exercise":
                self._exercise(cell)
            case "quiz":
                self._quiz(cell)

    def _paragraph(self, paragraph: str, kind: str, after: str) -> None:
        if kind == "answer" and self._open_prompt:
            self._answer(self._open_prompt, paragraph)
        elif kind in DISPLAYS and self._open_prompt and self._open_prompt is self.blocks[-1]:
            self._add_to_prompt(self._open_prompt, _display(kind, paragraph), paragraph)
        elif kind == "table":
            self.blocks += (_display(kind, part) for part in legibility.split_table(paragraph))
        elif kind in DISPLAYS:
            self.blocks.append(_display(kind, paragraph))
        elif kind in PROMPTS:
            self._open_prompt = _prompt(kind, paragraph)
            self.blocks.append(self._open_prompt)
        elif kind in ("title", "section", "subsection"):
            heading = re.sub(
                r"^(\d+)\.", r"\1\\.", paragraph.lstrip("# ")
            )  # or Markdown makes it a list
            self.blocks.append(Block(kind, _inline(heading)))
        else:
            self.blocks += _text_blocks(paragraph, self.blocks[-1], after)

    def _add_to_prompt(self, prompt: Block, part: Block, paragraph: str) -> None:
        prompt.notes += part.notes
        prompt.height += part.height
        if prompt.kind == "try" and part.kind == "list":
            prompt.tasks = _numbered_items(_shown_items(paragraph))
        else:
            prompt.html += part.html

    def _answer(self, prompt: Block, details: str) -> None:
        """Give a prompt the answer that the lesson folds under it."""
        answer = details.partition("</summary>")[2].removesuffix("</details>").strip()
        chosen = sentences.choose(answer, first=True, last=True, every=True)
        shown = (
            _shown_items(answer) if _kind(answer) == "list" else "".join(s.shown for s in chosen)
        )
        prompt.answers = list(
            map(
                legibility.typeset_symbols,
                _numbered_items(shown) if prompt.tasks else [_html(shown)],
            )
        )
        prompt.notes += f"<blockquote>{_html(answer)}</blockquote>"
        prompt.height += heights.of_text(shown)
        self._open_prompt = None

    def _code(self, cell: Cell, marked: str) -> None:
        self._data |= code_selection.variables(cell.source)
        if CODE_MARK.findall(marked) == ["notes"]:
            printed = "".join(output for output in cell.outputs if "<img" not in output)
            self.blocks.append(Block("aside", notes=printed))
            return
        guessed = code_selection.guessed(cell.source, self._data) if self._guess_code else []
        for code, starts in code_selection.marked(marked) or [(code, False) for code in guessed]:
            height = heights.of_display("listing", code)
            self.blocks.append(Block("code", markup.code(code), "", height, starts))
        figures = "".join(output for output in cell.outputs if "<img" in output)
        printed = "".join(output for output in cell.outputs if "<img" not in output)
        if figures:
            self.blocks.append(Block("figure", figures, height=heights.of_figures(figures)))
        if printed:  # beside its own figure, it needs no room of its own
            height = 0 if figures else heights.of_printed(printed)
            self.blocks.append(Block("printed", legibility.align_chinese(printed), height=height))

    def _explorer(self, cell: Cell) -> None:
        """Attach an explorer to the open prompt, or to a new block if there is none."""
        if not self._open_prompt or self._open_prompt.explorer:
            self.blocks.append(Block("try"))
        host = (
            self._open_prompt
            if self._open_prompt and not self._open_prompt.explorer
            else self.blocks[-1]
        )
        host.kind, host.explorer = "explorer", cell.html

    def _exercise(self, cell: Cell) -> None:
        """Add the hint and solution. An exercise that asks for code stays in the notes."""
        prompt, self._open_prompt = self._open_prompt, None
        if not prompt:
            return
        name = re.findall(r'check\("([\d.]+)"', cell.source)[0]
        exercise = practice._exercise(name)
        hint = legibility.typeset_symbols(escape(exercise.hint))
        hint = f"<p><b>{tr('Hint:', '提示：')}</b> {hint}</p>"
        worked = f"<p>{legibility.typeset_symbols(escape(exercise.explanation))}</p>"
        worked += markup.code(legibility.append_value(exercise.code))
        prompt.notes += f"{hint}<blockquote>{worked}</blockquote>"
        prompt.answers = [hint, worked]
        prompt.height += heights.SLIDE
        if not cell.source.startswith("answer"):
            prompt.html, prompt.height = "", 0

    def _quiz(self, cell: Cell) -> None:
        number = int(re.findall(r"\d+", cell.source)[0])
        for question, options in questions()[number]:
            parts = {"question": question, "options": options}
            html = markup.template("question.html", **parts)
            notes = markup.template("reasons.html", **parts)
            self.blocks.append(
                Block("quiz", legibility.typeset_symbols(html), notes, heights.SLIDE)
            )
