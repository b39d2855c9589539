"""TeX's tokens, each with its place in the document."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
    "chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK = {
    f"\\{name}": unicodedata.lookup(
        f"GREEK {'SMALL' if name.islower() else 'CAPITAL'} LETTER {name.lower().replace('mbd', 'md')}"
    )
    for name in _GREEK_NAMES.split()
} | {r"\varphi": "ϕ", r"\vartheta": "ϑ", r"\varrho": "ϱ", r"\varepsilon": "ϵ", r"\ell": "ℓ"}
PROSE = r"\text"  # the token for any words inside a formula
_TYPED = {letter: command for command, letter in GREEK.items()}
_TYPED |= {"−": "-", "×": r"\times", "·": r"\cdot", "∝": r"\propto", "∞": r"\infty", "∑": r"\sum", "＝": "="}
_TYPED |= {"∏": r"\prod", "∫": r"\int", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq"}
_TYPED |= {"，": ",", "、": ",", "．": ".", "。": ".", "...": r"\dots", "…": r"\dots", "⋯": r"\dots"}
_TYPED |= {"（": "(", "）": ")", "＋": "+"}
_TOKEN = re.compile(
    r"%[^\n]*|\s+|(\\(?:begin|end)\s*\{[A-Za-z]+\*?\}|\\[A-Za-z]+|\\.|:=|\.\.\.|.)", re.DOTALL
)


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Unreadable(ValueError):
    """A formula that cannot be read. `place` is the offset of the cause, if it has one."""

    def __init__(self, cause: str, place: int | None = None) -> None:
        super().__init__(cause)
        self.place = place


def lex(source: str, offset: int = 0) -> list[Token]:
    """The tokens of `source`, which starts at `offset` in its document, without spaces and comments."""
    return [
        Token(_TYPED.get(found[1]) or _plain(found[1]), offset + found.start(), offset + found.end())
        for found in _TOKEN.finditer(source)
        if found[1]
    ]


def _plain(text: str) -> str:
    return re.sub(r"[\s*]", "", text) if text.endswith("}") else r"\ " if text[1:].isspace() else text


def argument(tokens: Sequence[Token], at: int, brackets: str = "{}") -> tuple[list[Token], int]:
    """The group or single token at `at`, without its braces, and the position after it."""
    if at >= len(tokens) or tokens[at].text == brackets[1]:
        raise Unreadable("a command lacks its argument", tokens[min(at, len(tokens) - 1)].start)
    if tokens[at].text != brackets[0]:
        return [tokens[at]], at + 1
    depth = 0
    for end in range(at, len(tokens)):
        depth += (tokens[end].text == brackets[0]) - (tokens[end].text == brackets[1])
        if not depth:
            return list(tokens[at + 1 : end]), end + 1
    raise Unreadable(f"a {brackets[0]} is never closed", tokens[at].start)


def is_letter(text: str) -> bool:
    """Whether a token can name something: a letter, a bold one, or a word such as ``\\mathrm{RSS}``."""
    is_word = text.startswith(r"\bm ") or (text.startswith(r"\math") and text.endswith("}"))
    return is_word or text in GREEK or (len(text) == 1 and text.isalpha())
