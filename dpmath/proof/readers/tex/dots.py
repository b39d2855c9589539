"""What dots stand for: in x_1 + … + x_n, in α (α + 1) ⋯ (α + n − 1), and in vectors and matrices."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from dpmath.proof.readers.tex.nodes import NOTHING, Node, name, number, substituted, unbracketed
from dpmath.proof.readers.tex.tokens import Unreadable

UNCLEAR = "it is not clear what its dots stand for"


def is_dots(node: Node) -> bool:
    return node.op == "dots" or (node.op in ("neg", "run") and len(node.args) == 1 and is_dots(node.args[0]))


def with_dots_folded(parts: Sequence[Node], operator: str) -> list[Node]:
    """The dots and their two neighbours become one ∑ or ∏, whose index runs over what differs in those.

    Dots at the end of a sum stay if it is no series: they may stand for terms that do not matter.
    """
    if (at := next((at for at, part in enumerate(parts) if is_dots(part)), None)) is None:
        return list(parts)
    if at and at == len(parts) - 1 and operator == r"\sum":
        with suppress(Unreadable):
            return [*parts[: at - 1], _endless(parts[at - 2 : at])]
        return [*parts[:at], Node("dots", span=parts[at].span)]
    if not 0 < at < len(parts) - 1:
        raise Unreadable(UNCLEAR, parts[at].start)
    if operator == r"\prod" and (width := _width_of_items(parts, at)) > 1:
        items = (Node("mul", *parts[start : start + width]) for start in (at - 2 * width, at - width, at + 1))
        first, second, last = items
        rest = parts[at + 1 + width :]
        return with_dots_folded([*parts[: at - 2 * width], first, second, parts[at], last, *rest], operator)
    if _skips(parts[max(at - 2, 0) : at]) or _skips(parts[at + 1 : at + 3]):
        raise Unreadable(UNCLEAR, parts[at].start)
    index, low, high, body = _between(parts[:at], parts[at + 1])
    rest = parts[at + 2 :]
    if rest and is_dots(rest[0]):  # the term between the dots may be the general one
        *_, end, again = _between(parts[:at], rest[1]) if rest[1:] else (Node("infinity"), body)
        if again != body:
            raise Unreadable(UNCLEAR, rest[0].start)
        high, rest = end, rest[2:]
    return with_dots_folded(
        [*parts[: at - 1], Node("over", index, low, high, body, text=operator), *rest], operator
    )


def _width_of_items(parts: Sequence[Node], at: int) -> int:
    """How many factors make one item, as two do in a_1 b_1 a_2 b_2 ⋯ a_n b_n."""
    for width in range(1, min(at // 2, len(parts) - at - 1) + 1):
        first, second = (Node("mul", *parts[end - width : end]) for end in (at - width, at))
        with suppress(Unreadable):
            if first != second and _progression(first, second):
                return width
    return 1


def _between(before: Sequence[Node], last: Node) -> tuple[Node, Node, Node, Node]:
    """From the last item before the dots: counting up or down, or in steps of 1 as n (n − 1) ⋯ does."""
    try:
        return _progression(before[-1], last)
    except Unreadable:
        step = _gap(before[-1], before[-2]) if before[1:] else NOTHING
        if step not in (number(1), Node("neg", number(1))):
            return _progression(last, before[-1])
    index, is_rising = _new_index(*before, last), step == number(1)
    count = _gap(last, before[-1]) if is_rising else _gap(before[-1], last)
    return (
        index,
        number(0),
        count,
        Node("bracket", Node("add", before[-1], index if is_rising else Node("neg", index))),
    )


def _skips(pair: Sequence[Node]) -> bool:
    """Whether two neighbours are more than one step apart, as 1 and 3 are, or x_2 and x_4."""
    gaps = [_gap(*pair)] if len(pair) == 2 else []
    for one, other in [pair, pair[::-1]] if gaps else ():
        with suppress(Unreadable):
            gaps.append(_gap(*_progression(one, other)[1:3]))
    return any(
        each.parts[-1].text.isdigit() and each.parts[-1].text != "1" for each in gaps if not each.letters
    )


def _gap(one: Node, other: Node) -> Node:
    """one − other, without the terms that both have."""
    plus, minus = (Counter(e.args if e.op == "add" else [e]) for e in map(unbracketed, (one, other)))
    negated = (each.args[0] if each.op == "neg" else Node("neg", each) for each in (minus - plus).elements())
    return _shifted(Node("add", *(plus - minus).elements(), *negated), 0)


def _endless(parts: Sequence[Node]) -> Node:
    """The series from the second of two terms, if the first is that one with its count lowered."""
    for count in (each for each in parts[-1].parts if each.text.isdigit()) if len(parts) == 2 else ():
        index, earlier = _new_index(*parts), number(int(count.text) - 1)
        with suppress(Unreadable):
            index, low, high, body = _progression(*parts)
            if unbracketed(high) == number(int(low.text) + 1):
                return Node("over", index, unbracketed(high), Node("infinity"), body, text=r"\sum")
        # In x + x²/2 the 2 may be a 2!, so only a power or a factorial is taken to count.
        is_plain = all(each.op != "frac" or each.args[1] != count for each in parts[1].parts)
        if is_plain and _without_ones(substituted(parts[1], {count: earlier})) == _without_ones(parts[0]):
            body = substituted(parts[1], {count: index})
            return Node("over", index, count, Node("infinity"), body, text=r"\sum")
    raise Unreadable(UNCLEAR)


def _without_ones(node: Node) -> Node:
    """x for x¹/1!"""
    node = node.mapped(_without_ones)
    return node.args[0] if node.op in ("pow", "frac", "factorial") and node.args[-1] == number(1) else node


def _new_index(*parts: Node) -> Node:
    used = {each.text for each in Node("", *parts).parts}
    return name(next((letter for letter in "ijlst" if letter not in used), "ι"))


def stacked(entries: Sequence[Node]) -> Node:
    """x_1, x_2, …, x_n as a column. One whose entries are all alike has no stated length."""
    at = next(at for at, entry in enumerate(entries) if is_dots(entry))
    before, after = entries[:at], [entry for entry in entries[at:] if not is_dots(entry)]
    if before and len({*before, *after}) == 1:
        return Node("stack", name("ι"), number(1), NOTHING, before[0])
    if before and len(after) == 1:
        index, low, high, body = _progression(before[0], after[0])
        expected = [substituted(body, {index: number(int(low.text) + step)}) for step in range(at)]
        if expected == list(before):
            return Node("stack", index, low, high, body)
    raise Unreadable(UNCLEAR, entries[at].start)


def as_row(entries: Sequence[Node]) -> Node:
    return Node(
        "transpose", stacked([each if is_dots(each) else Node("transpose", each) for each in entries])
    )


def as_matrix(rows: Sequence[Sequence[Node]]) -> Node:
    """A table with dots in it, from its first and last rows, or from its diagonal if its corners are 0."""
    if len(rows) == 1:
        return as_row(rows[0])
    if all(len(row) == 1 for row in rows):
        return stacked([row[0] for row in rows])
    dots = Node("dots")
    with suppress(Unreadable, StopIteration):
        if rows[0][-1] == rows[-1][0] == number(0):
            return Node("diagonal", stacked([rows[0][0], dots, rows[-1][-1]]))
        ends = [
            as_row(row) if any(map(is_dots, row)) else Node("matrix", Node("row", *row))
            for row in (rows[0], rows[-1])
        ]
        return stacked([ends[0], dots, ends[1]])
    raise Unreadable(UNCLEAR, rows[0][0].start)


def _progression(first: Node, last: Node) -> tuple[Node, Node, Node, Node]:
    """An index, its two ends, and the formula that is `first` at the one and `last` at the other."""
    unclear, ends = Unreadable(UNCLEAR, last.start), list[tuple[int, Node]]()
    index = _new_index(first, last)

    def pattern(one: Node, other: Node) -> Node:
        if one == other:
            return one
        if other.op == "pow" and one == other.args[0]:  # r + … + rⁿ
            one = Node("pow", one, number(1))
        if one.op == "number" and one.text.isdigit():
            ends.append((int(one.text), other))
            offset = ends[-1][0] - ends[0][0]
            if _shifted(other, -offset) != _shifted(ends[0][1], 0):  # all that differs must run in step
                raise unclear
            return Node("bracket", _shifted(index, offset)) if offset else index
        if one.op == other.op == "add" and len(one.args) < len(other.args):
            kept = len(one.args) - 1
            other = Node("add", *other.args[:kept], Node("add", *other.args[kept:]))
        if (one.op, one.text, len(one.args)) != (other.op, other.text, len(other.args)):
            raise unclear
        return Node(one.op, *map(pattern, one.args, other.args), text=one.text)

    body = pattern(first, last)
    if not ends or (ends[0][1].op == "number" and float(ends[0][1].text) < ends[0][0]):
        raise unclear
    return index, number(ends[0][0]), ends[0][1], body


def _shifted(node: Node, by: int) -> Node:
    """node + by, with its whole numbers added up."""
    terms, node = list[Node](), unbracketed(node)
    for term in node.args if node.op == "add" else [node]:
        size = term.args[0] if term.op == "neg" else term
        if size.op == "number" and size.text.isdigit():
            by += int(size.text) * (-1 if term.op == "neg" else 1)
        else:
            terms.append(term)
    terms += [number(by) if by > 0 else Node("neg", number(-by))] * bool(by)
    return terms[0] if len(terms) == 1 else Node("add", *terms)
