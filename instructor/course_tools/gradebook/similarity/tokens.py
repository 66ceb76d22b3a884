"""Split an answer into tokens that a disguise does not change, and those into n-grams.

An n-gram is a sequence of n consecutive tokens. Nothing is parsed, so broken code is read like any
other.
"""

import builtins
import keyword
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

MAX_TOKENS = 1500
CODE_N, WORD_N, CHINESE_N = 5, 3, 5  # tokens in an n-gram
Ngram = tuple[str, ...]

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
class TokenisedText:
    """An answer with its tokens and n-grams."""

    source: str
    tokens: list[str]
    spans: list[tuple[int, int]]  # of each token in the source
    ngrams: list[Ngram]  # in order: the one at index i starts at token i

    @cached_property
    def ngram_set(self) -> frozenset[Ngram]:
        return frozenset(self.ngrams)


def _token(found: re.Match[str], library: frozenset[str]) -> str:
    """Return the token for one match of `_CODE`."""
    if name := found["name"]:
        if keyword.iskeyword(name) or (found["call"] and (name in _BUILT_IN or name in library)):
            return name
        return "name"
    if found["number"]:
        return repr(float(found["number"]))
    if found["quote"]:
        return f"'{found['string']}'"
    return found["operator"] or f".{found['attribute']}"


def code(source: str, library: frozenset[str] = frozenset()) -> TokenisedText:
    """Tokenise Python code, leaving out comments, imports, docstrings and `def` lines.

    Every name that a student could change becomes the token "name". `library` has the functions
    whose names they cannot change.
    """
    kept = [found for found in _CODE.finditer(source) if not found["skip"]][:MAX_TOKENS]
    tokens = [_token(found, library) for found in kept]
    ngrams = list(zip(*(tokens[start:] for start in range(CODE_N)), strict=False))
    return TokenisedText(source, tokens, [found.span() for found in kept], ngrams)


def words(source: str) -> TokenisedText:
    """Tokenise prose into words. In Chinese each character is a token, and n-grams are longer."""
    kept = list(_WORD.finditer(source))[:MAX_TOKENS]
    tokens = [unicodedata.normalize("NFKC", found[0]).casefold() for found in kept]
    ngrams = []
    for start, token in enumerate(tokens):
        end = start + (CHINESE_N if is_chinese(token) else WORD_N)
        if end > len(tokens):
            break
        ngrams.append(tuple(tokens[start:end]))
    return TokenisedText(source, tokens, [found.span() for found in kept], ngrams)
