"""Notation that looks like something else: a prime for a transpose, a column for a binomial coefficient."""

from collections.abc import Sequence
from itertools import zip_longest

from dpmath.proof.readers.tex.nodes import Node, head_of, name, substituted
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.usage import Usage, stem, unmarked

_COUNTS = {*"nNmMr"}


def with_marks_read(items: Sequence[Node], usage: Usage, reading: Reading) -> Sequence[Node]:
    """With X′ and Xᵗ as transposes, on a page that uses them so. A function's prime stays."""

    def read(item: Node, following: Node | None) -> Node:
        plain, mark = unmarked(item)
        is_called = following is not None and following.op == "bracket" and item in usage.called
        if mark not in usage.transposes or is_called or plain.op == "number" or plain.text == "e":
            return item
        is_kept = reading.choose(("mark", mark), "", "a prime or a raised t is no transpose")
        return item if is_kept else Node("transpose", plain, span=item.span)

    return [read(*pair) for pair in zip_longest(items, items[1:])] if usage.transposes else items


def with_primes_read(call: Node) -> Node:
    """f′(a) is the derivative of f at a."""
    head, argument = call.args
    if not head_of(head).endswith("'") or argument.op in ("list", "event", "verbatim"):
        return call
    plain = substituted(head, {name(head_of(head)): name(head_of(head)[:-1])})
    variable = name(r"\xi")
    slope = Node("derivative", variable, with_primes_read(Node("call", plain, variable)))
    return Node("at", variable, argument, slope, span=call.span)


def as_binomials(node: Node, usage: Usage) -> list[Node]:
    """The readings of C_n^k or of a column of two, the likeliest first. None if it is neither."""
    if node.op == "matrix" and [len(row.args) for row in node.args] == [1, 1]:
        orders = [[row.args[0] for row in node.args]]
    elif node.op == "pow" and stem(head_of(node.args[0])) == "C" and len(node.args[0].args) == 2:
        orders = [order := [node.args[0].args[1], node.args[1]], order[::-1]]
    else:
        return []
    top, below = orders[0]
    is_counted = any(each.letters & _COUNTS for each in orders[0]) or top.op == below.op == "number"
    is_plain = all(part.op in ("name", "number", "add", "neg") for each in orders[0] for part in each.parts)
    if usage.is_typeset or not (is_counted and is_plain) or below.op == "neg":
        return []
    binomials = [Node("binom", *order, span=node.span) for order in orders]
    is_likely = bool(top.letters and (below.letters or node.op == "matrix"))
    return [*binomials, node] if is_likely else [node, *binomials]
