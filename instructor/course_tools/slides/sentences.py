"""Which sentences of a paragraph the room sees. The others are for the speaker."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from course_tools.notebooks.sources import PROSE_MARK, unmarked
from course_utils.settings import tr

# A full stop within any of these ends no sentence, unless it is the last thing in them.
_MARKUP = r"\$.+?\$|`.+?`|\*\*.+?\*\*|\*[^*]+\*"
_WHOLE = rf'{_MARKUP}|\([^()$]*\)|（[^（）]*）|“[^”]*”|"[^"]*"'
_TOKEN = re.compile(rf"(?:{_WHOLE}|.)(?:{PROSE_MARK.pattern})?", re.DOTALL)
_STOP = re.compile(r"(?:(?P<latin>[.?!])|[。？！])[*\"”)）]*$")


class Sentence(NamedTuple):
    """`text` is all of it, as Markdown, and `shown` what a slide has of it, if anything."""

    text: str
    shown: str = ""
    starts_slide: bool = False


def split(paragraph: str) -> Iterator[str]:
    """Its sentences, each with its marks and with the space before it."""
    start = 0
    for token in _TOKEN.finditer(paragraph):
        stop, rest = _STOP.search(unmarked(token[0])), paragraph[token.end() :]
        if not rest or (stop and (not stop["latin"] or re.match(r"\s+[^a-z]", rest))):
            yield paragraph[start : token.end()]
            start = token.end()


def _as_marked(sentence: str) -> Sentence:
    """A mark in mid-sentence keeps the clause before it."""
    text, mark = unmarked(sentence), PROSE_MARK.search(sentence)
    if not mark or mark[1] == "notes":
        return Sentence(text)
    shown = sentence[: mark.start()]
    if shown != text:
        shown = shown.rstrip(",;:，；：") + tr(".", "。")
    return Sentence(text, shown, mark[1] == "new slide")


def choose(paragraph: str, *, first: bool, last: bool, every: bool = False) -> list[Sentence]:
    """Marks decide, if it has any. Otherwise a sentence is shown if it has bold in it, or if the
    paragraph's place calls for its `first`, its `last` or `every` one."""
    sentences = list(split(paragraph))
    if PROSE_MARK.search(paragraph):
        return list(map(_as_marked, sentences))
    called = {0: first} | {len(sentences) - 1: last or (first and len(sentences) == 1)}
    return [
        Sentence(text, text if every or called.get(i) or "**" in text else "")
        for i, text in enumerate(sentences)
    ]
