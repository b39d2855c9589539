"""LaTeX in a Python string, which an escape may have spoilt, or which may be code by mistake."""

import re

from dpmath.proof.readers.tex.chains import Chain, chains_in
from dpmath.proof.readers.tex.spelling import tokens_of
from dpmath.proof.readers.tex.tokens import Unreadable

DELIMITERS = re.compile(r"\$|(?<!\\)\\[][()]")
_ESCAPED = re.compile(r"[\a\b\f\v][a-z]|\t(?:heta|au|ext|imes|op|ilde)|\r(?:ight|ho)")
_CODE = re.compile(r"\*\*|(?<![\\A-Za-z{])(?:exp|log|ln|sqrt|sin|cos|sum|[Gg]amma|alpha|beta|sigma|lambda)\b")


def require_raw(text: str) -> None:
    if _ESCAPED.search(text):
        raise Unreadable('Python has taken a backslash in this LaTeX for an escape. Write it as r"..."')


def chains_of(text: str) -> list[Chain]:
    require_raw(text)
    if found := _CODE.search(re.sub(r"\\(?:text|math|operator)[a-z]*\s*\{[^{}]*\}|\\rm [a-z]+", "", text)):
        raise Unreadable(f"A string is read as LaTeX, but {text!r} has {found[0]!r}, which looks like code")
    return chains_in(tokens_of(text, 0, {}))
