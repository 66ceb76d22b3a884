"""Choose which sentences of a paragraph appear on a slide. The rest go in the speaker's notes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from course_tools.notebooks.sources import PROSE_MARK, unmarked
from course_utils.settings import tr

# A full stop within any of these ends no sentence, unless it is the last thing in them.
_MARKUP = r"\$.+?\$|`.+?`|\*\*.+?\*\*|\*[^*]+\*"
_UNBREAKABLE = rf'{_MARKUP}|\([^()$]*\)|（[^（）]*）|“[^”]*”|"[^"]*"'
_TOKEN = re.compile(rf"(?:{_UNBREAKABLE}|.)(?:{PROSE_MARK.pattern})?", re.DOTALL)
_STOP = re.compile(r"(?:(?P<latin>[.?!])|[。？！])[*\"”)）]*$")


class Sentence(NamedTuple):
    """A sentence. `text` is all of its Markdown, and `shown` is the part on the slide, if any."""

    text: str
    shown: str = ""
    starts_slide: bool = False


def split(paragraph: str) -> Iterator[str]:
    """Yield a paragraph's sentences, each with its marks and with the space before it."""
    start = 0
    for token in _TOKEN.finditer(paragraph):
        stop, rest = _STOP.search(unmarked(token[0])), paragraph[token.end() :]
        if not rest or (stop and (not stop["latin"] or re.match(r"\s+[^a-z]", rest))):
            yield paragraph[start : token.end()]
            start = token.end()


def _as_marked(sentence: str) -> Sentence:
    """Apply a sentence's mark. A mark in mid-sentence shows the clause before it."""
    text, mark = unmarked(sentence), PROSE_MARK.search(sentence)
    if not mark or mark[1] == "notes":
        return Sentence(text)
    shown = sentence[: mark.start()]
    if shown != text:
        shown = shown.rstrip(",;:，；：") + tr(".", "。")
    return Sentence(text, shown, mark[1] == "new slide")


def choose(paragraph: str, *, first: bool, last: bool, every: bool = False) -> list[Sentence]:
    """Return a paragraph's sentences, with what to show of each.

    If the paragraph has marks, they decide. Otherwise a sentence is shown if it has bold in it, or
    if the caller asks for the `first`, the `last` or `every` one.
    """
    sentences = list(split(paragraph))
    if PROSE_MARK.search(paragraph):
        return list(map(_as_marked, sentences))
    by_position = {0: first} | {len(sentences) - 1: last or (first and len(sentences) == 1)}
    return [
        Sentence(text, text if every or by_position.get(i) or "**" in text else "")
        for i, text in enumerate(sentences)
    ]
