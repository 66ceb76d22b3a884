"""An answer as the tokens that survive a disguise, and the short runs of them that are compared.

Nothing is parsed, so broken code is read like any other.
"""

import builtins
import keyword
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

MAX_TOKENS = 1500
CODE_RUN, WORD_RUN, CHINESE_RUN = 5, 3, 5
Run = tuple[str, ...]

_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")
# Round brackets, commas, colons and semicolons match nothing here: they come and go with layout.
_CODE = re.compile(
    r"""(?P<skip>\#.*|^[ \t]*(?:import|from)[ ].*|^[ \t]*[%!][a-z].*
            |^[ \t]*def[ ]\w+[ ]*\([^)]{0,300}\)[^:\n]{0,80}:
            |[rRfF]?(?P<quotes>"{3}|'{3})(?s:.*?)(?:(?P=quotes)|\Z))
        |[rRfFbB]?(?P<quote>["'])(?P<string>(?:\\.?|[^\\\n])*?)(?:(?P=quote)|$)
        |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
        |\.[ ]*(?P<attribute>[^\W\d]\w*)
        |(?P<name>\w+)(?P<call>[ ]*\()?
        |(?P<operator>\*\*|//|[-+*/%@<>=!&|^~]=?|[\[{])""",
    re.MULTILINE | re.VERBOSE,
)
_BUILT_IN = frozenset(dir(builtins))


def is_chinese(token: str) -> bool:
    return "\u3400" <= token[0] <= "\u9fff"


@dataclass
class Text:
    source: str
    tokens: list[str]
    spans: list[tuple[int, int]]  # of each token in the source
    runs: list[Run]  # the run that starts at each token, while there is room for one

    @cached_property
    def distinct(self) -> frozenset[Run]:
        return frozenset(self.runs)


def _token(found: re.Match[str], library: frozenset[str]) -> str:
    if name := found["name"]:
        if keyword.iskeyword(name) or (found["call"] and (name in _BUILT_IN or name in library)):
            return name
        return "name"
    if found["number"]:
        return repr(float(found["number"]))
    if found["quote"]:
        return f"'{found['string']}'"
    return found["operator"] or f".{found['attribute']}"


def code(source: str, library: frozenset[str] = frozenset()) -> Text:
    """Every name that a student could change is the same token. `library` has those they can't."""
    kept = [found for found in _CODE.finditer(source) if not found["skip"]][:MAX_TOKENS]
    tokens = [_token(found, library) for found in kept]
    runs = list(zip(*(tokens[start:] for start in range(CODE_RUN)), strict=False))
    return Text(source, tokens, [found.span() for found in kept], runs)


def words(source: str) -> Text:
    """Chinese has no spaces, so each character is a token there, and runs are longer."""
    kept = list(_WORD.finditer(source))[:MAX_TOKENS]
    tokens = [unicodedata.normalize("NFKC", found[0]).casefold() for found in kept]
    runs = []
    for start, token in enumerate(tokens):
        end = start + (CHINESE_RUN if is_chinese(token) else WORD_RUN)
        if end > len(tokens):
            break
        runs.append(tuple(tokens[start:end]))
    return Text(source, tokens, [found.span() for found in kept], runs)
