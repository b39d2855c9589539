"""Conditions that are written short, as the comparisons that they stand for."""

from collections.abc import Sequence
from itertools import pairwise

from dpmath.proof.readers.tex.chains import COMPARISONS, STEPS, Chain
from dpmath.proof.readers.tex.splitting import split
from dpmath.proof.readers.tex.tokens import Token, argument, is_letter

_SHARED = {*COMPARISONS, r"\in"} - STEPS
_BELOW = {"(": "<", "[": r"\leq"}
_ABOVE = {")": "<", "]": r"\leq"}
_HALF_LINES = {"+": ">", "++": ">", ">0": ">", r"\geq0": r"\geq"}


def spelt_out(chains: list[Chain]) -> list[Chain]:
    """a, b > 0 and 0 < a, b < 1 are about both letters, and x ∈ [0, 1) is 0 ≤ x < 1."""
    for later, chain in pairwise(reversed(chains)):
        if _continues_a_list(chain, later) and len(later.signs) == 1 and later.signs[0].text in _SHARED:
            opening, first = chain.signs[:], chain.sides[:-1]
            chain.signs, chain.sides = opening + later.signs, chain.sides + later.sides[1:]
            later.signs, later.sides = opening + later.signs, first + later.sides
    return list(map(_as_comparisons, chains))


def _continues_a_list(chain: Chain, later: Chain) -> bool:
    """In 0 < a, b < 1 a list stands between two numbers. In a < b, c < d it does not."""
    is_opened = [sign.text for sign in chain.signs] in (["<"], [r"\leq"]) and _is_a_number(chain.sides[0])
    is_closed = bool(later.signs) and later.signs[0].text in _ABOVE.values() and _is_a_number(later.sides[-1])
    are_letters = _is_a_letter(chain.sides[-1]) and _is_a_letter(later.sides[0])
    return are_letters and (not chain.signs or (is_opened and is_closed))


def _is_a_number(side: Sequence[Token]) -> bool:
    return "".join(token.text for token in side).lstrip("-").isdigit()


def _is_a_letter(side: Sequence[Token]) -> bool:
    """With or without a subscript."""
    has_subscript = len(side) > 2 and side[1].text == "_" and argument(side, 2)[1] == len(side)
    return (len(side) == 1 or has_subscript) and is_letter(side[0].text)


def _as_comparisons(chain: Chain) -> Chain:
    if [sign.text for sign in chain.signs] != [r"\in"] or len(chain.sides[1]) < 3:
        return chain
    (sign,), (member, (first, *inside, last)) = chain.signs, chain.sides
    script = "".join(token.text for token in (*inside[1:], last)).strip("{}")
    if first.text == r"\mathbb{R}" and script in _HALF_LINES:
        return Chain([member, [last._replace(text="0")]], [sign._replace(text=_HALF_LINES[script])])
    ends = split(inside, {","})[0]
    if first.text not in _BELOW or last.text not in _ABOVE or len(ends) != 2 or not all(ends):
        return chain
    signs = [sign._replace(text=text) for text in (_BELOW[first.text], _ABOVE[last.text])]
    return Chain([list(ends[0]), member, list(ends[1])], signs)
