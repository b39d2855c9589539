"""Ways of writing that show only in several tokens together, each respelt in the usual way."""

import re
from collections.abc import Iterator
from itertools import accumulate

from dpmath.proof.readers.tex.splitting import nesting, split
from dpmath.proof.readers.tex.tokens import Token, argument, is_letter

_AS_OPERATORS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_THOUSANDS = re.compile(r"(?<![\d.,_^(\[{])[1-9]\d{0,2}(?:(?:,|\{,\})\d{3})+(?![\d,])")
# With no brackets round it. In "i = 1,2" the comma parts two values.
_DECIMAL_COMMA = re.compile(r"(?<![\d.,_^])(?:\d+\{,\}\d+|(?!(?<==)(?:0,1|1,2)(?!\d))\d+,\d+(?![\d.,]))")
_BARE_POINT = re.compile(r"(?<=[-+=(\[{/*<>])\.(?=\d)")
_EXPONENT = re.compile(r"(?<![\d.^_])(?:\d+\.\d+|1)([eE])[-+]?\d{1,3}(?![\d.])")  # 2e-1 may be 2e − 1

# Each pattern is matched against the tokens, with a space after each.
_INDEX, _END = "([ijkl] )", r"((?:[^\s{}<>,;\\]+ )+)"
_FOLD, _AT_MOST, _TWO = r"(\\sum |\\prod )_ \{ ", r"\\leq ", r"\^ (?:2|\{ 2 \}) "
_CHI, _DEGREES = rf"\\chi {_TWO}", r"_ (?:([^\s{]+ )|\{ ((?:[^\s{},.\\]+ |\\nu )+)\} )"
_INVERSE = r"\\mathrm\{(?:Scaled?)?[Ii]nv(?:erse)?\} (?:- )?"
_PHRASES = [
    (re.compile(rf"(?<!\S)(?:{pattern})"), template)
    for pattern, template in [
        (
            rf"{_FOLD}{_END}{_AT_MOST}{_INDEX}< {_INDEX}{_AT_MOST}{_END}\}} ",
            "#1 _ { #4 = #2 } ^ { #5 } #1 _ { #3 = #2 } ^ { #4 - 1 }",
        ),
        (rf"{_FOLD}{_END}{_AT_MOST}{_INDEX}{_AT_MOST}{_END}\}} (?!\^)", "#1 _ { #3 = #2 } ^ { #4 }"),
        (rf"{_FOLD}{_END}{_AT_MOST}{_INDEX}< {_END}\}} (?!\^)", "#1 _ { #3 = #2 } ^ { #4 - 1 }"),
        (rf"{_FOLD}{_INDEX}< {_INDEX}\}} (?!\^)", "#1 _ { #2 = 1 } ^ { #3 - 1 }"),
        (rf"{_FOLD}{_INDEX}> {_INDEX}\}} ", "#1 _ { #2 = #3 + 1 }"),
        # TeX raises one token only, but nobody means x¹ 0 or x⁻ 1.
        (r"(?<!_ )([A-Za-z)] |1 0 )\^ (1 (?:\d )+|- (?:\d )+)|(e )\^ (- [a-z] )", "#1 #3 ^ { #2 #4 }"),
        *((rf"\\mathrm\{{{part}\}} ", rf"\{part}") for part in ("Re", "Im")),  # They are no factors.
        (r"\\mathrm\{etr\} ", r"\exp \tr"),
        (
            rf"{_INVERSE}{_CHI}|\\chi \^ \{{ - 2 \}} (?=\()|\\mathrm\{{Scaled?[Ii]nvChiSquared\}} ",
            r"\mathrm{InvChiSquared}",
        ),
        (rf"{_INVERSE}(?:\\Gamma|\\mathrm\{{[Gg]amma\}}) ", r"\mathrm{InvGamma}"),
        (rf"{_INVERSE}\\mathrm\{{Wishart\}} ", r"\mathrm{InvWishart}"),
        # Elsewhere χ² may be a statistic or a quantile.
        (
            rf"(?<=\\sim )(?:{_CHI}{_DEGREES}|\\chi {_DEGREES}{_TWO})(?!\()",
            r"\mathrm{ChiSquared} ( #1 #2 #3 #4 )",
        ),
        (rf"(?<=\\sim ){_CHI}(?=\()|{_CHI}(?=\( [^()]*(?:;|\||\\mid) )", r"\mathrm{ChiSquared}"),
    ]
]


def with_idioms_respelt(tokens: list[Token]) -> list[Token]:
    tokens = _with_dots_as_products(list(_with_numbers_joined(_with_operators(tokens))))
    return _with_phrases_respelt(tokens)


def _with_phrases_respelt(tokens: list[Token]) -> list[Token]:
    """What is put in has the place of the whole phrase, and what is kept has its own."""
    text = _spaced(tokens)
    for pattern, template in _PHRASES:
        if not (phrases := list(pattern.finditer(text))):
            continue
        for found in reversed(phrases):
            first, last = (text.count(" ", 0, each) for each in found.span())
            new, whole = list[Token](), (tokens[first].start, tokens[last - 1].end)
            for word in template.split():
                kept = found.span(int(word[1])) if word[0] == "#" else None
                new += (
                    tokens[slice(*(text.count(" ", 0, max(e, 0)) for e in kept))]
                    if kept
                    else [Token(word, *whole)]
                )
            tokens = [*tokens[:first], *new, *tokens[last:]]
        text = _spaced(tokens)
    return tokens


def _spaced(tokens: list[Token]) -> str:
    return "".join(f"{token.text.replace(' ', '~')} " for token in tokens)


def _with_dots_as_products(tokens: list[Token]) -> list[Token]:
    """a.b is a product. A full stop has a space after it."""

    def multiplies(at: int) -> bool:
        before, dot, after = tokens[at - 1 : at + 2]
        is_tight = dot.text == "." and before.end == dot.start and dot.end == after.start
        return is_tight and (is_letter(after.text) or after.text in ("(", r"\frac", r"\exp"))

    places = set(filter(multiplies, range(1, len(tokens) - 1)))
    return [token._replace(text=r"\cdot") if at in places else token for at, token in enumerate(tokens)]


def _with_operators(tokens: list[Token]) -> list[Token]:
    """In Σ_{i=1}^n the Greek letter is a sum, and then so is a bare Σ in the same formula."""
    places = [at for at, token in enumerate(tokens) if token.text in _AS_OPERATORS]
    operators = {at for at in places if split(_subscript(tokens, at + 1), {"="})[1]}
    if operators:
        operators |= {at for at in places if _stands_before_a_term(tokens, at)}
    return [
        token._replace(text=_AS_OPERATORS[token.text]) if at in operators else token
        for at, token in enumerate(tokens)
    ]


def _subscript(tokens: list[Token], at: int) -> list[Token]:
    while at + 1 < len(tokens) and tokens[at].text in ("_", "^"):
        script, (inside, at) = tokens[at].text, argument(tokens, at + 1)
        if script == "_":
            return inside
    return []


def _stands_before_a_term(tokens: list[Token], at: int) -> bool:
    following = [token.text for token in tokens[at + 1 : at + 4]]
    return following[1:] == ["_", "i"] or following[:1] == ["("]


def _with_numbers_joined(tokens: list[Token]) -> Iterator[Token]:
    """.5, 0,5 and 5.0e-1 are 0.5, and 1,000 is 1000, unless the comma may be that of a list."""
    marks = "".join(token.text if len(token.text) == 1 else "*" for token in tokens)
    depths = list(accumulate(nesting(token.text) for token in tokens))
    respelt = {found.start() - 1: "0." for found in _BARE_POINT.finditer(f"={marks}")}
    for pattern, point in [(_DECIMAL_COMMA, "."), (_THOUSANDS, "")]:
        for found in pattern.finditer(marks):
            is_tight = tokens[found.end() - 1].end - tokens[found.start()].start == len(found[0])
            is_in_a_list = point and depths[found.start()] and "{" not in found[0]
            if is_tight and not is_in_a_list:
                signs = (at for at in range(*found.span()) if not marks[at].isdigit())
                respelt |= {at: point * (marks[at] == ",") for at in signs}
    for found in _EXPONENT.finditer(marks):
        first, last = found.start(), found.end() - 1
        if tokens[last].end - tokens[first].start == len(found[0]):
            respelt |= {first: "{" + marks[first], found.start(1): "*10^{", last: marks[last] + "}}"}
    for at, token in enumerate(tokens):
        yield from (token._replace(text=each) for each in respelt[at]) if at in respelt else [token]
