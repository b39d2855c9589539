"""What a page says outright of a symbol's kind: n ∈ ℕ, A ∈ ℝ^{n × p}, X ∼ …, or "the n × p matrix X"."""

import re
from collections.abc import Sequence
from contextlib import suppress

from dpmath.proof.readers.tex.chains import Chain
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, name
from dpmath.proof.readers.tex.syntax import parse
from dpmath.proof.readers.tex.tokens import Token, Unreadable
from dpmath.proof.readers.tex.usage import Usage, is_capital, stem

_SIZES = re.compile(r"([A-Za-z])(?:\\cdot([A-Za-z1]))?")


def declare(chain: Chain, usage: Usage) -> bool:
    """Add what the chain declares to the usage, and say whether there was anything."""
    sign, symbol = chain.signs[0].text if chain.signs else "", symbol_in(chain.sides[0])
    if symbol is None or sign not in (r"\in", r"\sim"):
        return False
    if sign == r"\sim":
        usage.random.add(stem(head_of(symbol)).lower())
        return True
    space, *power = [token.text for token in chain.sides[1]] or [""]
    if space in (r"\mathbb{N}", r"\mathbb{Z}") and not power:
        usage.integers.add(str(symbol))
        return True
    return space == r"\mathbb{R}" and (not power or give_size(symbol, chain.sides[1][2:], usage))


def give_size(symbol: Node, size: Sequence[Token], usage: Usage) -> bool:
    if not (found := _SIZES.fullmatch("".join(token.text for token in size).strip("{}"))):
        return False
    if is_capital(symbol) or found[2] in (None, "1"):
        usage.arrays.add(usage.key(symbol))
        usage.sizes[symbol] = (
            name(found[1]),
            Node("number", text="1") if found[2] in (None, "1") else name(found[2]),
        )
    return True


def symbol_in(tokens: Sequence[Token]) -> Node | None:
    with suppress(Unreadable):
        tree = parse(tokens)
        return tree.args[0] if tree.op == "run" and len(tree.args) == 1 and is_symbol(tree.args[0]) else None
    return None
