"""An author's macros. They are only ever substituted: nothing in a document is run."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from dpmath.proof.readers.tex.tokens import Token, Unreadable, argument, lex

MOST_TOKENS = 20_000
_DECLARATION = re.compile(r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)(?![A-Za-z])")


class Macro(NamedTuple):
    takes: int
    body: list[Token]
    default: list[Token] | None = None  # of the first argument, if that is optional


def declared_in(text: str) -> dict[str, Macro]:
    """The macros that a text declares. One with delimited arguments is left out."""
    if not _DECLARATION.search(text):
        return {}
    # A per cent sign in prose must not hide a declaration, so only whole lines count as comments here.
    tokens, macros = lex(re.sub(r"(?m)^[ \t]*%.*|%", "", re.sub(r"(?m)(?<=[{}\s])%.*", "", text))), {}
    for at, token in enumerate(tokens):
        if _DECLARATION.fullmatch(token.text):
            with suppress(Unreadable, ValueError, IndexError):
                name, macro = _declaration(tokens, at)
                macros[name] = macro
    return macros


def _declaration(tokens: list[Token], at: int) -> tuple[str, Macro]:
    kind = tokens[at].text
    (name,), at = argument(tokens, at + 1 + (tokens[at + 1].text == "*"))
    count, default = 0, None
    while kind == r"\def" and tokens[at].text == "#":
        count, at = count + 1, at + 2
    if kind != r"\def" and tokens[at].text == "[":
        count, at = int(tokens[at + 1].text), at + 3
        if tokens[at].text == "[":
            default, at = argument(tokens, at, "[]")
    if kind == r"\def" and tokens[at].text != "{":
        raise Unreadable("its arguments are delimited")
    body, _ = argument(tokens, at)
    if kind == r"\DeclareMathOperator":
        body = [*lex(r"\operatorname{"), *body, *lex("}")]
    return name.text, Macro(count, body, default)


def expanded(tokens: list[Token], macros: Mapping[str, Macro]) -> list[Token]:
    """What a macro adds stands at the place of its call. Its arguments keep their own places."""
    rest, at, made = list(tokens), 0, 0
    while at < len(rest):
        if (macro := macros.get(rest[at].text)) is None:
            at += 1
            continue
        values, end = [], at + 1
        if macro.default is not None:
            given = end < len(rest) and rest[end].text == "["
            value, end = argument(rest, end, "[]") if given else (macro.default, end)
            values.append(value if given else [Token(each.text, *rest[at][1:]) for each in value])
        while len(values) < macro.takes:
            value, end = argument(rest, end)
            values.append(value)
        body = _filled(macro.body, values, rest[at].start, max(each.end for each in rest[at:end]))
        if (made := made + len(body) + 1) > MOST_TOKENS:
            cause = f"its macros expand to more than {MOST_TOKENS:,} tokens; one may call itself"
            raise Unreadable(cause, rest[at].start)
        rest[at:end] = body
    return rest


def _filled(body: list[Token], values: list[list[Token]], start: int, end: int) -> list[Token]:
    numbered = {str(number): value for number, value in enumerate(values, 1)}
    filled: list[Token] = []
    for token in body:
        if filled and filled[-1].text == "#" and token.text in numbered:
            filled[-1:] = numbered[token.text]
        else:
            filled.append(Token(token.text, start, end))
    return filled
