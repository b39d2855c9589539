"""Symbols whose meaning follows from another's in the same step: θ_j from θ, and μ from X."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.nodes import (
    NOTHING,
    Node,
    head_of,
    is_over,
    is_symbol,
    name,
    number,
    substituted,
    unbracketed,
)
from dpmath.proof.readers.tex.usage import averaged_in, averaged_symbols, moment_of, stem
from dpmath.reader.premises.rules import Rule

Sides = tuple[Node, Node]
_MOMENTS = {r"\mu": "E", r"\sigma": "Var"}


def as_entries(left: Node, right: Node, kinds: Kinds) -> Sides:
    """θ_j as an entry of the vector θ, x_ij as one of x_i, and a_ij as one of A.

    That is for a step that differentiates by an entry, picks one as (A x)_i does, or sums with no limits.
    """
    step = Node("", left, right)
    symbols = dict.fromkeys(step.symbols)
    entries = {
        member: Node("sub", Node("bracket", array), *indices, span=member.span)
        for array in symbols
        for member in symbols
        if (indices := _more_indices(member, array, kinds))
    }
    is_in_entries = any(
        (part.op == "derivative" and part.args[0] in entries)
        or (part.op == "sub" and part.args[0].op == "bracket")
        or (is_over(part, r"\sum") and part.args[2] == NOTHING)
        for part in step.parts
    )
    return (substituted(left, entries), substituted(right, entries)) if is_in_entries else (left, right)


def as_counts(left: Node, right: Node) -> Sides:
    """n_k as the number of terms in a sum or product over {i : z_i = k} or i ∈ C_k."""
    step = Node("", left, right)
    folds = [part for part in step.parts if part.op == "over" and part.args[1].op == "verbatim"]
    counts = {
        count: Node("bracket", Node("over", *fold.args[:3], number(1), text=r"\sum"))
        for count in step.symbols
        for fold in folds
        if head_of(count) in tuple("nNm") and count.args[1:] == fold.args[1].parts[-1:]
    }
    return substituted(left, counts), substituted(right, counts)


def in_one_type(left: Node, right: Node) -> Sides:
    """X as the bold X beside it, where the writer has set only some of them in bold."""
    symbols = dict.fromkeys(Node("", left, right).symbols)
    bold = (each for each in symbols if each.op == "name" and r"\bm " in each.text)
    pairs = {plain: each for each in bold if (plain := name(_letter(each))) in symbols}

    def visit(node: Node) -> Node:
        return pairs.get(node, node) if is_symbol(node) else node.mapped(visit)

    return visit(left), visit(right)


def _letter(symbol: Node) -> str:
    return head_of(symbol).replace(r"\bm ", "")


def _more_indices(member: Node, array: Node, kinds: Kinds) -> list[Node]:
    """Those that pick the member out of the array, if they do."""
    more = [each for each in member.args[1:] if each not in array.args[1:]]
    count = {"column": 1, "matrix": 2}.get(kinds.of(array))
    is_a_namesake = _letter(member) in (_letter(array), _letter(array).lower())
    are_indices = all(each.text in {*"ijkl", *kinds.usage.indices} for each in more)
    fits = len(more) == len(member.args[1:]) - len(array.args[1:]) == count
    return more if is_a_namesake and are_indices and fits else []


def with_usual_moments(left: Node, right: Node, rules_for: Callable[[Node], Iterable[Rule]]) -> Sides:
    """μ and σ² as the mean and the variance of the one X that is averaged, of μ_X's X, or of each X_i."""
    step = Node("", left, right)
    if _MOMENTS.keys().isdisjoint(step.letters):
        return left, right
    # That E[X] = μ is what is taken for granted, so it must not be what is checked.
    if any(moment_of(each) and is_symbol(averaged_in(each)[0]) for each in map(unbracketed, step.args)):
        return left, right
    if any(moment_of(part) and head_of(averaged_in(part)[0]) in _MOMENTS for part in step.parts):
        return left, right  # they are random themselves
    averaged = (each for part in step.parts if moment_of(part) for each in part.symbols)
    random = averaged_symbols(step) or {each for each in averaged if _letter(each) in tuple("XYZxyz")}
    random, values = {each for each in random if head_of(each) not in _MOMENTS}, dict[Node, Node]()
    for symbol in (each for each in step.symbols if head_of(each) in _MOMENTS):
        kind = _MOMENTS[head_of(symbol)]
        value = symbol if kind == "E" else Node("pow", symbol, number(2))
        labels = [stem(each.text).upper() for each in symbol.args[1:]]
        found = [each for each in random if labels in ([], [each.text.upper()])]
        if len(found) == 1 and found[0].op == "name" and not found[0].text.startswith(r"\bar"):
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
