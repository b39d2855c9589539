"""Symbols whose meaning follows from another's in the same step: θ_j from θ, and μ from X."""

from __future__ import annotations

from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, name, number, substituted, unbracketed
from dpmath.proof.readers.tex.usage import averaged_in, is_capital, moment_of, stem, symbols_in

Sides = tuple[Node, Node]
_MEAN, _DEVIATION = r"\mu", r"\sigma"


def as_entries(left: Node, right: Node, kinds: Kinds) -> Sides:
    """θ_j as an entry of the vector θ, and x_ij as one of x_i, in a step that differentiates by an entry."""
    step = Node("", left, right)
    symbols = dict.fromkeys(symbols_in(step))
    entries = {
        member: Node("sub", Node("bracket", vector), index, span=member.span)
        for vector in symbols
        if kinds.of(vector) == "column"
        for member in symbols
        if _letter(member) == _letter(vector) and (index := _one_more_index(member, vector))
    }
    if not any(part.op == "derivative" and part.args[0] in entries for part in step.parts):
        return left, right
    return substituted(left, entries), substituted(right, entries)


def _letter(symbol: Node) -> str:
    return head_of(symbol).replace(r"\bm ", "")


def _one_more_index(member: Node, vector: Node) -> Node | None:
    more = [each for each in member.args[1:] if each not in vector.args[1:]]
    is_one_more = len(more) == len(member.args[1:]) - len(vector.args[1:]) == 1
    return more[0] if is_one_more and more[0].text in tuple("ijkl") else None


def with_usual_moments(left: Node, right: Node) -> Sides:
    """μ and σ² as the mean and the variance of the one X that is averaged, or of the X in their subscript."""
    step = Node("", left, right)
    moments = [part for part in step.parts if moment_of(part)]
    random = {
        each for moment in moments for each in symbols_in(moment) if is_capital(each) and each.op == "name"
    }
    # That E[X] = μ is what is taken for granted, so it must not be what is checked.
    is_a_moment = any(
        moment_of(each) and is_symbol(averaged_in(each)[0]) for each in map(unbracketed, step.args)
    )
    values = {}
    for symbol in (each for each in symbols_in(step) if head_of(each) in (_MEAN, _DEVIATION)):
        labels = [stem(each.text).upper() for each in symbol.args[1:]]
        found = [each for each in random if labels in ([], [each.text])]
        if len(found) == 1 and not is_a_moment:
            mean, variance = (Node("call", name(rf"\mathrm{{{each}}}"), *found) for each in ("E", "Var"))
            values |= (
                {symbol: mean} if head_of(symbol) == _MEAN else {Node("pow", symbol, number(2)): variance}
            )
    return substituted(left, values), substituted(right, values)
