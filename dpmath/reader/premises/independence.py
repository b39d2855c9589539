"""What independence makes of a variance of a sum, and of an expectation of a product."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations

from dpmath.proof.readers.tex.nodes import Node, bracketed, head_of, is_over, joined, number, unbracketed
from dpmath.proof.readers.tex.tokens import GREEK
from dpmath.proof.readers.tex.usage import Usage, averaged_in, averaged_symbols, moment_of, stem


def moments_apart(left: Node, right: Node, usage: Usage) -> tuple[Node, Node]:
    """Each such moment in terms of the moments of its parts."""
    if any(moment_of(part) == "Cov" and averaged_in(part)[1:] for part in (*left.parts, *right.parts)):
        return left, right
    alone = {stem(head_of(each)) for each in averaged_symbols(left, right)}
    # Beside Var(θ), an x is likelier data than random.
    is_random = usage.looks_random if alone.isdisjoint(GREEK) else alone.__contains__

    def visit(node: Node) -> Node:
        if node.op != "call" or not (moment := moment_of(node)):
            return node.mapped(visit)
        split = _Moments(node.args[0], is_random)
        return bracketed((split.mean if moment == "E" else split.variance)(node.args[1]))

    return visit(left), visit(right)


class _Moments:
    def __init__(self, head: Node, is_random: Callable[[str], bool]) -> None:
        self.head, self.is_random = head, is_random

    def variance(self, node: Node) -> Node:
        node, random = unbracketed(node), [each for each in unbracketed(node).args if self._random_in(each)]
        if node.op in ("add", "neg") and random and self._are_apart(random):
            return joined("add", [self.variance(each) for each in random])
        if is_over(node, r"\sum") and self._is_indexed(node):
            return Node("over", *node.args[:3], bracketed(self.variance(node.args[3])), text=node.text)
        if len(random) == 1 and (node.op == "mul" or (node.op == "frac" and random[0] is node.args[0])):
            inner = bracketed(self.variance(random[0]))
            return node.mapped(
                lambda arg: inner if arg is random[0] else Node("pow", bracketed(arg), number(2))
            )
        return Node("call", self.head, node)

    def mean(self, node: Node) -> Node:
        node = unbracketed(node)
        if is_over(node, r"\prod") and self._is_indexed(node):
            return Node("over", *node.args[:3], self.mean(node.args[3]), text=node.text)
        if node.op == "mul" and self._are_apart(node.args):
            return node.mapped(lambda arg: self.mean(arg) if self._random_in(arg) else arg)
        return Node("call", self.head, node)

    def _random_in(self, node: Node) -> set[Node]:
        return {each for each in node.symbols if self.is_random(stem(head_of(each)))}

    def _are_apart(self, parts: Sequence[Node]) -> bool:
        """Whether no two share a variable, as X_i and X̄ would."""
        for one, other in combinations(map(self._random_in, parts), 2):
            kin = [(a, b) for a in one for b in other if stem(head_of(a)) == stem(head_of(b))]
            if any(
                a == b or not all(each.args and each.args[1].op == "number" for each in (a, b))
                for a, b in kin
            ):
                return False
        return True

    def _is_indexed(self, fold: Node) -> bool:
        random = self._random_in(fold.args[3])
        return bool(random) and all(fold.args[0] in each.args[1:] for each in random)
