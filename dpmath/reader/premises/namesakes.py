"""Symbols whose meaning follows from another's in the same step: θ_j from θ, and μ from X."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, name, number, substituted, unbracketed
from dpmath.proof.readers.tex.usage import averaged_in, averaged_symbols, moment_of, stem
from dpmath.reader.premises.rules import Rule

Sides = tuple[Node, Node]
_MOMENTS = {r"\mu": "E", r"\sigma": "Var"}


def as_entries(left: Node, right: Node, kinds: Kinds) -> Sides:
    """θ_j as an entry of the vector θ, and x_ij as one of x_i, in a step that differentiates by an entry."""
    step = Node("", left, right)
    symbols = dict.fromkeys(step.symbols)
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


def with_usual_moments(left: Node, right: Node, rules_for: Callable[[Node], Iterable[Rule]]) -> Sides:
    """μ and σ² as the mean and the variance of the one X that is averaged, of μ_X's X, or of each X_i."""
    step = Node("", left, right)
    if _MOMENTS.keys().isdisjoint(step.letters):
        return left, right
    # That E[X] = μ is what is taken for granted, so it must not be what is checked.
    if any(moment_of(each) and is_symbol(averaged_in(each)[0]) for each in map(unbracketed, step.args)):
        return left, right
    averaged = (each for part in step.parts if moment_of(part) for each in part.symbols)
    random = averaged_symbols(step) or {each for each in averaged if head_of(each) in ("X", "Y", "Z")}
    random, values = {each for each in random if head_of(each) not in _MOMENTS}, dict[Node, Node]()
    for symbol in (each for each in step.symbols if head_of(each) in _MOMENTS):
        kind = _MOMENTS[head_of(symbol)]
        value = symbol if kind == "E" else Node("pow", symbol, number(2))
        labels = [stem(each.text).upper() for each in symbol.args[1:]]
        found = [each for each in random if labels in ([], [each.text.upper()])]
        if len(found) == 1 and found[0].op == "name":
            heads = (part.args[0] for part in step.parts if moment_of(part) == kind and part.op == "call")
            values[value] = Node("call", next(heads, name(rf"\mathrm{{{kind}}}")), *found)
        for moment in (part for part in step.parts if moment_of(part) == kind):
            member = averaged_in(moment)[0]
            is_a_sample = member in random and member.args and len(set(map(head_of, random))) == 1
            if is_a_sample and symbol.args[1:] in ((), member.args[1:]):
                values[moment] = value
    for pair in values.items():  # the page may have its own μ, as a parameter
        moment, value = pair if moment_of(pair[0]) else pair[::-1]
        stated = [rule.value_for(moment) for rule in rules_for(moment) if not rule.solved]
        if any(each and each != value and value in each.parts for each in stated):
            return left, right
    return substituted(left, values), substituted(right, values)
