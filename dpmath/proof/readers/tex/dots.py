"""x_1 + … + x_n as a sum, and α (α + 1) ⋯ (α + n − 1) as a product."""

from collections.abc import Sequence

from dpmath.proof.readers.tex.nodes import Node, name
from dpmath.proof.readers.tex.tokens import Unreadable


def with_dots_folded(parts: Sequence[Node], operator: str) -> list[Node]:
    """The dots and their two neighbours become one ∑ or ∏, whose index runs over what differs in those."""
    dots = (
        at
        for at, part in enumerate(parts)
        if "dots" in (part.op, *(a.op for a in part.args if part.op == "neg"))
    )
    if (at := next(dots, None)) is None:
        return list(parts)
    unclear = Unreadable("it is not clear what its dots stand for", parts[at].start)
    if not 0 < at < len(parts) - 1:
        raise unclear
    first, last, ends = parts[at - 1], parts[at + 1], set[tuple[Node, Node]]()
    index = name(next(letter for letter in "ijlstι" if letter not in first.letters | last.letters))

    def pattern(one: Node, other: Node) -> Node:
        if one == other:
            return one
        if one.op == "number":
            ends.add((one, other))
            return index
        if one.op == other.op == "add" and len(one.args) < len(other.args):
            kept = len(one.args) - 1
            other = Node("add", *other.args[:kept], Node("add", *other.args[kept:]))
        if (one.op, one.text, len(one.args)) != (other.op, other.text, len(other.args)):
            raise unclear
        return Node(one.op, *map(pattern, one.args, other.args), text=one.text)

    body = pattern(first, last)
    if len(ends) != 1 or any(
        high.op == "number" and int(float(high.text)) < float(low.text) for low, high in ends
    ):
        raise unclear
    folded = Node("over", index, *ends.pop(), body, text=operator)
    return with_dots_folded([*parts[: at - 1], folded, *parts[at + 2 :]], operator)
