"""Dirichlet densities and integrals over the simplex, which writers give for a whole vector at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from dpmath.proof.readers.tex.dots import is_dots, stacked
from dpmath.proof.readers.tex.nodes import (
    NOTHING,
    Node,
    arguments_of,
    head_of,
    is_over,
    is_symbol,
    name,
    number,
    substituted,
    unbracketed,
)
from dpmath.proof.readers.tex.templates import HOLES, read
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import stem
from dpmath.reader.premises.laws import is_dirichlet, twin, variable_of_density

Sides = tuple[Node, Node]
(_GAMMA,) = read(r"\Gamma(#0)")


def with_dirichlet_densities(left: Node, right: Node, subject: Node | None) -> Sides:
    """Dir(π | α_1, …, α_K) and Dir(π | α + n). In a chain about p(π | z), the π may be left out."""
    folds = (part.args[:3] for part in Node("", left, right).parts if is_over(part, r"\prod"))
    usual = next(folds, (name("k"), number(1), name("K")))
    members = {twin(each.args[0]) for each in Node("", left, right).symbols if usual[0] in each.args[1:]}

    def shapes(given: Sequence[Node]) -> Sequence[Node]:
        """An index, its two ends, and the parameter there. With no α_k in sight, α serves them all."""
        if len({each for each in given if not is_dots(each)}) > 1:
            return stacked(given).args
        vectors = (each for each in given[0].symbols if twin(name(head_of(each))) in members)
        entries = {each: each if usual[0] in each.args else _entry(each, usual[0]) for each in vectors}
        return *usual, substituted(given[0], entries)

    def visit(node: Node) -> Node:
        if not is_dirichlet(node):
            return node.mapped(visit)
        given, marks = list(arguments_of(node)), node.args[1].text
        point = given.pop(0) if marks[:1] in ("|", ";") else subject and variable_of_density(subject)
        with suppress(Unreadable):
            if point and is_symbol(point) and (len(given) == 1 or any(map(is_dots, given))):
                *over, shape = shapes(given)
                power = Node("pow", _entry(point, over[0]), Node("add", shape, Node("neg", number(1))))
                return Node("frac", Node("over", *over, power, text=r"\prod"), _beta(over, shape))
        return node

    return visit(left), visit(right)


def over_the_simplex(left: Node, right: Node) -> Sides:
    """∫ ∏ π_k^{a_k} dπ, as Dirichlet's integral gives it."""

    def visit(node: Node) -> Node:
        if node.op != "integral" or node.args[2] != NOTHING or not is_symbol(node.args[0]):
            return node.mapped(visit)
        vector, body = node.args[0], node.args[3]
        folds = [each for each in _factors(body) if is_over(each, r"\prod")]
        powers = {
            each: fold.args[:3]
            for fold in folds
            for each in _factors(fold.args[3])
            if each.op == "pow" and twin(each.args[0]) == twin(_entry(vector, fold.args[0]))
        }
        rest = substituted(body, dict.fromkeys(powers, number(1)))
        if len(set(powers.values())) != 1 or stem(head_of(vector)) in map(stem, rest.letters):
            return node
        exponents = [Node("bracket", each.args[1]) for each in body.parts if each in powers]
        total = _beta(next(iter(powers.values())), Node("add", *exponents, number(1)))
        return Node("mul", Node("bracket", rest), total)

    return visit(left), visit(right)


def _factors(node: Node) -> Iterator[Node]:
    """Those that multiply it, a numerator's too."""
    node = unbracketed(node)
    inner = node.args if node.op == "mul" else node.args[:1] if node.op == "frac" else ()
    yield from (each for arg in inner for each in _factors(arg)) if inner else [node]


def _entry(vector: Node, index: Node) -> Node:
    return Node("sub", name(head_of(vector).replace(r"\bm ", "")), *vector.args[1:], index)


def _beta(over: Sequence[Node], shape: Node) -> Node:
    """∏ Γ(a_k) / Γ(∑ a_k)."""
    total = Node("over", *over, Node("bracket", shape), text=r"\sum")
    each, whole = (substituted(_GAMMA, {HOLES[0]: value}) for value in (shape, total))
    return Node("frac", Node("over", *over, each, text=r"\prod"), whole)
