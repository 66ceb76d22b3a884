"""A lesson as the blocks of a lecture, in order: what the room sees, and what the speaker says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from course_tools.notebooks.sources import CODE_MARK, PROSE_MARK, unmarked
from course_tools.site import markup
from course_tools.site.lessons import Cell
from course_tools.slides import heights, legible, sentences, taught
from course_tools.slides.sentences import Sentence
from course_utils import practice
from course_utils.practice.lessons import questions
from course_utils.settings import tr

EXHIBITS = {"formula", "table", "list", "listing"}  # what a sentence may lead up to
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
    """With no `html` it is for the speaker alone. `height` is a guess, in a slide's pixels.

    A prompt has a `label`, `tasks` if it lists some, and the `answers` that a key reveals.
    """

    kind: str
    html: str = ""
    notes: str = ""
    height: int = 0
    starts_slide: bool = False
    leads: bool = False  # up to the next block, from which it must not be parted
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


def _items(text: str) -> list[str]:
    """Those of a numbered list; other text is one item."""
    return [_html(item) for item in re.split(r"(?m)^\d+\. ", text) if item.strip()]


def _is_dropped(paragraph: str) -> bool:
    return PROSE_MARK.findall(paragraph) == ["notes"]


def _passage(said: list[Sentence], leads: bool) -> Block:
    shown = [sentence.shown for sentence in said if sentence.shown]
    return Block(
        "text",
        tr(" ", "").join(_html(text).strip() for text in shown),  # fit.js may run them together
        _html("".join(sentence.text for sentence in said)),
        sum(map(heights.of_text, shown)),
        starts_slide=said[0].starts_slide,
        leads=leads and bool(said[-1].shown),
    )


def _passages(paragraph: str, before: Block, after: str) -> Iterator[Block]:
    """A paragraph, cut where a slide starts: at a mark, or where it turns from a result to the
    next formula."""
    leads, comments = after in EXHIBITS, before.kind in RESULTS
    opens = before.kind in ("title", "section", "subsection")
    said = sentences.choose(
        paragraph.removeprefix("> "), first=comments or opens or before.leads, last=leads
    )
    if comments and leads and said[-1].shown and not any(s.starts_slide for s in said):
        said[-1] = said[-1]._replace(starts_slide=True)
    cuts = [0, *(i for i, sentence in enumerate(said) if i and sentence.starts_slide), len(said)]
    for start, end in zip(cuts, cuts[1:], strict=False):
        yield _passage(said[start:end], leads and end == len(said))


def _list(paragraph: str) -> str:
    """An item with no mark is shown whole."""

    def item(line: re.Match) -> str:
        said = sentences.choose(line[2], first=True, last=True, every=True)
        shown = "".join(sentence.shown for sentence in said).strip()
        return f"{line[1]}{shown}\n" if shown else ""

    return re.sub(r"(?m)^(- |\d+\. )(.+)\n?", item, paragraph)


def _exhibit(kind: str, paragraph: str) -> Block:
    shown = _list(paragraph) if kind == "list" else unmarked(paragraph)
    if not shown.strip() or (kind != "list" and _is_dropped(paragraph)):
        return Block(kind, notes=_html(paragraph))
    # With no full stop, its sentence goes on below it.
    unfinished = kind == "formula" and not shown.endswith((".$$", "dots$$"))
    height = heights.of_exhibit(kind, shown)
    return Block(kind, _html(shown), _html(paragraph), height, leads=unfinished)


def _prompt(kind: str, paragraph: str) -> Block:
    if _is_dropped(paragraph):
        return Block(kind, notes=_html(paragraph))
    _, label, question = re.split(_LABELS[kind], paragraph, maxsplit=1)
    said = sentences.choose(question, first=True, last=True, every=True)
    shown = "".join(sentence.shown for sentence in said)
    height = heights.PROMPT + heights.of_text(shown)
    return Block(kind, _html(shown), _html(paragraph), height, label=label.rstrip(".。"))


class Reader:
    """Reads a lesson's cells in order, and leaves their `blocks`."""

    def __init__(self, *, guess_code: bool) -> None:
        self._guess_code = guess_code
        self.blocks: list[Block] = []
        self._data: set[str] = set()
        self._asked: Block | None = None  # the prompt that awaits its answer

    def read(self, cell: Cell, marked: str) -> None:
        """`marked` is the cell's source with its marks."""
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
        if kind == "answer" and self._asked:
            self._answer(self._asked, paragraph)
        elif kind in EXHIBITS and self._asked and self._asked is self.blocks[-1]:
            self._extend(self._asked, _exhibit(kind, paragraph), paragraph)
        elif kind == "table":
            self.blocks += (_exhibit(kind, part) for part in legible.short_tables(paragraph))
        elif kind in EXHIBITS:
            self.blocks.append(_exhibit(kind, paragraph))
        elif kind in PROMPTS:
            self._asked = _prompt(kind, paragraph)
            self.blocks.append(self._asked)
        elif kind in ("title", "section", "subsection"):
            heading = re.sub(r"^(\d+)\.", r"\1\\.", paragraph.lstrip("# "))  # or it is a list
            self.blocks.append(Block(kind, _inline(heading)))
        else:
            self.blocks += _passages(paragraph, self.blocks[-1], after)

    def _extend(self, prompt: Block, part: Block, paragraph: str) -> None:
        prompt.notes += part.notes
        prompt.height += part.height
        if prompt.kind == "try" and part.kind == "list":
            prompt.tasks = _items(_list(paragraph))
        else:
            prompt.html += part.html

    def _answer(self, prompt: Block, fold: str) -> None:
        answer = fold.partition("</summary>")[2].removesuffix("</details>").strip()
        said = sentences.choose(answer, first=True, last=True, every=True)
        shown = _list(answer) if _kind(answer) == "list" else "".join(s.shown for s in said)
        prompt.answers = list(
            map(legible.with_symbols, _items(shown) if prompt.tasks else [_html(shown)])
        )
        prompt.notes += f"<blockquote>{_html(answer)}</blockquote>"
        prompt.height += heights.of_text(shown)
        self._asked = None

    def _code(self, cell: Cell, marked: str) -> None:
        self._data |= taught.variables(cell.source)
        if CODE_MARK.findall(marked) == ["notes"]:
            printed = "".join(output for output in cell.outputs if "<img" not in output)
            self.blocks.append(Block("aside", notes=printed))
            return
        guessed = taught.guessed(cell.source, self._data) if self._guess_code else []
        for code, starts in taught.marked(marked) or [(code, False) for code in guessed]:
            height = heights.of_exhibit("listing", code)
            self.blocks.append(Block("code", markup.code(code), "", height, starts))
        figures = "".join(output for output in cell.outputs if "<img" in output)
        printed = "".join(output for output in cell.outputs if "<img" not in output)
        if figures:
            self.blocks.append(Block("figure", figures, height=heights.of_figures(figures)))
        if printed:  # beside its own figure, it needs no room of its own
            height = 0 if figures else heights.of_printed(printed)
            self.blocks.append(Block("printed", legible.in_columns(printed), height=height))

    def _explorer(self, cell: Cell) -> None:
        if not self._asked or self._asked.explorer:
            self.blocks.append(Block("try"))
        host = self._asked if self._asked and not self._asked.explorer else self.blocks[-1]
        host.kind, host.explorer = "explorer", cell.html

    def _exercise(self, cell: Cell) -> None:
        """One that asks for a number is put to the room. One that asks for code is left to do."""
        prompt, self._asked = self._asked, None
        if not prompt:
            return
        name = re.findall(r'check\("([\d.]+)"', cell.source)[0]
        exercise = practice._exercise(name)
        hint = (
            f"<p><b>{tr('Hint:', '提示：')}</b> {legible.with_symbols(escape(exercise.hint))}</p>"
        )
        worked = f"<p>{legible.with_symbols(escape(exercise.working))}</p>"
        worked += markup.code(legible.with_value(exercise.code))
        prompt.notes += f"{hint}<blockquote>{worked}</blockquote>"
        prompt.answers = [hint, worked]
        prompt.height += heights.SLIDE
        if not cell.source.startswith("answer"):
            prompt.html, prompt.height = "", 0

    def _quiz(self, cell: Cell) -> None:
        number = int(re.findall(r"\d+", cell.source)[0])
        for question, options in questions()[number]:
            parts = {"question": question, "options": options}
            html = markup.template("slides/templates/question.html", **parts)
            notes = markup.template("slides/templates/reasons.html", **parts)
            self.blocks.append(Block("quiz", legible.with_symbols(html), notes, heights.SLIDE))
