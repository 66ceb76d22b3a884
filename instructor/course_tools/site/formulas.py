"""Formulas are typeset by KaTeX while the site is built, in pieces that can wrap on a phone."""

import html
import json
import re
from collections.abc import Iterator

from course_tools.site.tools import Tools

_WAITING = re.compile(r'<span class="tex( display)?">(.*?)</span>', re.DOTALL)
_PUNCTUATION = r"([,.;:?)，。；：？、）”]*)"
_LAST_PIECE_ENDS = "</span>" * 3  # KaTeX's piece of a line, its HTML, and the formula
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_GROUPS = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
_BRACKETS = {"(": 1, "[": 1, r"\{": 1, ")": -1, "]": -1, r"\}": -1}
_GAPS = {r"\quad", r"\qquad"}
_RELATIONS = {"=", r"\approx", r"\le", r"\ge", r"\leq", r"\geq", r"\iff", r"\implies"}


def _tokens(tex: str) -> Iterator[tuple[str, bool, bool]]:
    """Each token; whether it is outside all TeX groups; whether it is outside brackets too."""
    groups = brackets = 0
    for token in _TOKEN.findall(tex):
        yield token, not groups, not groups and not brackets
        groups += _GROUPS.get(token, 0)
        brackets += _BRACKETS.get(token, 0)


def _breakable(tex: str) -> str:
    """KaTeX breaks a line after + and =. A long tuple must break after its commas too."""
    pieces = (r",\allowbreak " if free and t == "," else t for t, free, _ in _tokens(tex))
    return "".join(pieces)


def equations(tex: str) -> list[list[str]]:
    """The equations that stand side by side in a display, each cut before its relations."""
    found = [[""]]
    for token, _, outermost in _tokens(tex):
        sides = found[-1]
        if outermost and token in _GAPS:
            found.append([""])
        elif outermost and token in _RELATIONS and not sides[-1].rstrip().endswith(r"\not"):
            sides.append("{}" + token)
        else:
            sides[-1] += token
    return [[side for side in sides if side.strip()] for sides in found if "".join(sides).strip()]


def inline(tex: str) -> str:
    """HTML that `Typesetter` will complete."""
    return f'<span class="tex">{html.escape(_breakable(tex))}</span>'


def display(tex: str) -> str:
    """The same for a display. It wraps between equations, then at relations, then anywhere."""

    def equation(sides: list[str]) -> str:
        spans = (f'<span class="tex display">{html.escape(_breakable(s))}</span>' for s in sides)
        return f'<span class="equation">{"".join(spans)}</span>'

    return f'<span class="formula">{" ".join(map(equation, equations(tex)))}</span>'


class Typesetter:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools
        self._done: dict[tuple[str, str], str] = {}

    def __call__(self, page: str) -> str:
        """The page, with what `inline` and `display` left in it typeset."""
        if new := sorted(set(_WAITING.findall(page)) - set(self._done)):
            asked = json.dumps([(html.unescape(tex), bool(shown)) for shown, tex in new])
            made = json.loads(self._tools.node("typeset a formula", "typeset.js", asked))
            self._done |= zip(new, made, strict=True)
        return re.sub(_WAITING.pattern + _PUNCTUATION, self._punctuated, page, flags=re.DOTALL)

    def _punctuated(self, found: re.Match) -> str:
        """A comma goes inside the formula before it, or a browser may start a line with it.
        Screen readers and the speaker's notes use the formula's MathML, so that gets it too."""
        shown, tex, marks = found.groups("")
        formula = self._done[shown, tex]
        if not marks:
            return formula
        formula = formula.replace("</math>", f"<mtext>{marks}</mtext></math>")
        start = formula.removesuffix(_LAST_PIECE_ENDS)
        return f'{start}<span class="punctuation">{marks}</span>{_LAST_PIECE_ENDS}'
