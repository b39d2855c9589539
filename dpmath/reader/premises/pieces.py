"""What a formula is made of, and how far apart two formulas are by that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq

from dpmath.proof.readers.tex.meaning import has_formulas_for_arguments
from dpmath.proof.readers.tex.nodes import (
    BINDERS,
    Node,
    arguments_of,
    head_of,
    is_symbol,
    joined,
    name,
    unbracketed,
)
from dpmath.proof.readers.tex.usage import averaged_in, moment_of, stem
from dpmath.reader.vocabulary import is_known

REMEMBERED = 50_000
_VARIABLES = frozenset(map(name, "stuvwxyz"))
_CONSTANTS = {"e", r"\pi", "const", "constant"}


def is_unknown_call(node: Node) -> bool:
    return node.op == "call" and not is_known(node) and not moment_of(node)


def is_atomic(node: Node) -> bool:
    """A symbol, or something like p(y | θ): nothing inside it is looked at."""
    return is_symbol(node) or (is_unknown_call(node) and not has_formulas_for_arguments(node))


def is_nameable(node: Node) -> bool:
    """Whether an equation with this on one side may be giving it a value."""
    operated = node.op in ("over", "integral", "derivative", "optimum", "at") or bool(moment_of(node))
    return is_symbol(node.args[0] if node.op == "abs" else node) or is_unknown_call(node) or operated


def inner_parts(node: Node) -> tuple[Node, ...]:
    """The arguments that are formulas in their own right."""
    if is_atomic(node) or node.op == "verbatim":
        return ()
    if moment_of(node):
        return tuple(averaged_in(node))
    if node.op == "call" and is_known(node):  # in N(x = a | μ = b, …) the names only say what each one is
        return tuple(each.args[1] if each.text == "=" else each for each in arguments_of(node))
    return (
        node.args[1:] if node.op in ("call", *BINDERS) else node.args[:1] if node.op == "sub" else node.args
    )


@lru_cache(REMEMBERED)
def pieces(node: Node) -> frozenset[Node]:
    """Its free symbols, its densities, and the names of its unknown functions."""
    if is_atomic(node):
        is_constant = (node.op == "name" and stem(node.text) in _CONSTANTS) or stem(head_of(node)) == "I"
        return frozenset([] if is_constant else [node])
    found = frozenset().union(*map(pieces, inner_parts(node)))
    if is_unknown_call(node):
        return found | {Node("function", node.args[0])}
    if node.op == "between":  # its variable is not named
        return found - _VARIABLES.intersection(pieces(node.args[0])).difference(*map(pieces, node.args[1:]))
    return found - {node.args[0]} if node.op in BINDERS and node.op != "optimum" else found


@lru_cache(REMEMBERED)
def nameable_parts(node: Node) -> tuple[Node, ...]:
    inside = (each for part in inner_parts(node) for each in nameable_parts(part))
    bound = node.args[:1] if node.op in (*BINDERS, "derivative") else ()
    if node.op == "between":
        bound = tuple(pieces(node.args[0]) - pieces(node))
    return tuple(
        dict.fromkeys([*[node] * is_nameable(node), *(each for each in inside if each not in bound)])
    )


@lru_cache(REMEMBERED)
def outline(node: Node) -> frozenset[Node]:
    """Its pieces, whatever the letters of their indices."""
    return frozenset(map(_without_indices, pieces(node)))


@lru_cache(REMEMBERED)
def _without_indices(node: Node) -> Node:
    if node.op != "sub":
        return node.mapped(_without_indices)
    indices = (name("i") if each.text in tuple("ijkl") else each for each in node.args[1:])
    return Node("sub", node.args[0], *indices)


def without_copies(left: Node, right: Node) -> tuple[Node, Node]:
    """Without the terms that both sides have, the factors that both start or end with, or an exp of both."""
    one, other = unbracketed(left), unbracketed(right)
    if one.op == other.op == "apply" and one.text == other.text == "exp":
        return without_copies(one.args[0], other.args[0])
    if one.op != other.op or one.op not in ("add", "mul"):
        return left, right
    if one.op == "add":
        shared = Counter(one.args) & Counter(other.args)
        rests = [_without(side.args, shared.copy()) for side in (one, other)]
    else:
        start = _alike_at_first(one.args, other.args)
        end = _alike_at_first(one.args[start:][::-1], other.args[start:][::-1])
        rests = [list(side.args[start : len(side.args) - end]) for side in (one, other)]
    if not all(rests) or len(rests[0]) == len(one.args):
        return left, right
    return without_copies(*(joined(one.op, rest) for rest in rests))


def _alike_at_first(one: Sequence[Node], other: Sequence[Node]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _without(terms: Sequence[Node], dropped: Counter[Node]) -> list[Node]:
    kept = []
    for term in terms:
        dropped[term] -= 1
        kept += [term] * (dropped[term] < 0)
    return kept


def distance(left: Node, right: Node) -> int:
    """How many pieces stand on one side only."""
    return len(outline(left) ^ outline(right))
