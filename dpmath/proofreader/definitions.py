"""What a page says that its names stand for, and which of those to write out in a step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, name, number, unbracketed
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.usage import Usage, moment_of, stem, symbols_in
from dpmath.proofreader.statements import Side, Statement
from dpmath.reader.vocabulary import is_known

MOST_UNFOLDINGS, MOST_PARTS = 8, 600
_PROBABILITIES = {"p", "P", "q", "Pr"}  # p(x) and p(y) are two functions


@dataclass(frozen=True, eq=False)
class Definition:
    named: Node
    value: Node
    side: Side | None = None
    statement: Statement | None = None


def is_nameable(node: Node) -> bool:
    """Whether an equation with this on one side may be giving it a value."""
    return (
        is_symbol(node)
        or node.op in ("over", "integral", "angle")
        or (node.op == "call" and not is_known(node))
    )


def _is_piece(node: Node) -> bool:
    """A symbol or an unknown function: nothing inside it is looked at."""
    return is_symbol(node) or (node.op == "call" and not is_known(node) and not moment_of(node))


def pieces(node: Node, bound: frozenset[Node] = frozenset()) -> frozenset[Node]:
    """The symbols and unknown functions that it is made of."""
    if _is_piece(node):
        return frozenset([node]) - bound - {name("e"), name(r"\pi")}
    inner = bound | {node.args[0]} if node.op in ("over", "integral") else bound
    return frozenset().union(*(pieces(arg, inner) for arg in node.args[node.op == "call" :]))


def distance(left: Node, right: Node) -> int:
    """How many pieces stand on one side only. The letter of an index does not count."""
    one, other = ({_without_indices(each) for each in pieces(side)} for side in (left, right))
    return len(one ^ other)


def _without_indices(node: Node) -> Node:
    return name("i") if node.op == "name" and node.text in "ijk" else node.mapped(_without_indices)


class Definitions:
    def __init__(self, statements: Sequence[Statement], usage: Usage) -> None:
        self.usage, self._by_head = usage, dict[str, list[Definition]]()
        for definition in (each for statement in statements for each in self._stated(statement)):
            self._by_head.setdefault(_head(definition.named), []).append(definition)
        trees = (side.likeliest for each in statements for side in each.sides if side.likeliest)
        for mean in (mean for tree in trees for mean in _means(tree)):
            self._by_head.setdefault(_head(mean.named), [mean])

    def _stated(self, statement: Statement) -> Iterator[Definition]:
        variable, law = (side.likeliest for side in (statement.sides * 2)[:2])
        if [sign.text for sign in statement.signs] == [r"\sim"] and variable and law and law.op == "call":
            parameters = law.args[1].args if law.args[1].op == "list" else law.args[1:]
            marks = ";" + "," * (len(parameters) - 1)
            if is_known(
                density := Node("call", law.args[0], Node("list", variable, *parameters, text=marks))
            ):
                yield Definition(Node("call", name("p"), variable), density, statement.sides[1], statement)
        runs = [[statement.sides[0]]]
        for sign, side in zip(statement.signs, statement.sides[1:], strict=True):
            runs[-1].append(side) if sign.text in ("=", ":=") else runs.append([side])
        for run in runs:
            for place, side in enumerate(run):
                named = side.likeliest
                if named and is_nameable(named) and named.text not in self.usage.indices - {"x", "y", "n"}:
                    for other in run if place == 0 or named.op == "call" or place == len(run) - 1 else ():
                        if other.likeliest and named not in set(_nameable(other.likeliest)):
                            yield Definition(named, other.likeliest, other, statement)

    def unfolded(
        self, left: Node, right: Node, reading: Reading, within: Statement, place: int
    ) -> tuple[Node, Node]:
        """The sides with the definitions written out that bring them nearest, or else with all of them.

        Nothing that `within` says is used, nor anything about what it is working out.
        """
        everything = reading.choose("unfold", "", "", "") if self._by_head else 1
        states, done = [(left, right, list[str]())], {within.sides[0].likeliest} - {left, right}
        while everything != 1 and len(states) <= MOST_UNFOLDINGS:
            left, right, used = states[-1]
            here, there = (dict.fromkeys(_nameable(side)) for side in (left, right))
            wanted = [each for each in here | there if everything or (each in here) != (each in there)]
            options = [
                (named, value, _replaced(left, named, value), _replaced(right, named, value))
                for named in wanted
                if named not in done
                for value in self._values(named, within, place)
                if done.isdisjoint(_nameable(value)) and (not everything or pieces(value))
            ]
            options.sort(key=lambda option: distance(*option[2:]))
            taken = next((each for each in options if not reading.choose(("use", *each[:2]), "", "")), None)
            if taken is None or sum(1 for side in taken[2:] for _ in side.walk()) > MOST_PARTS:
                break
            done.add(taken[0])
            states.append((taken[2], taken[3], [*used, str(taken[0])]))
        nearest = min(states[1:] if len(states) > 1 and not distance(*states[1][:2]) else states,
                      key=lambda state: distance(*state[:2]))  # fmt: skip
        left, right, used = states[-1] if everything else nearest
        reading.remark(f"the page's {', '.join(used)} written out" if used else "")
        return left, right

    def _values(self, named: Node, within: Statement, place: int) -> list[Node]:
        """The latest first. Of those that are still to come, only a first one is a definition."""
        found = [
            (each, value)
            for each in self._by_head.get(_head(named), ())
            if each.statement is not within and (value := self._instance(each, named)) is not None
        ]
        earlier = [pair for pair in found if not pair[0].side or pair[0].side.start < place]
        later = [pair for pair in found if pair[0].statement is found[0][0].statement and not earlier]
        usable = (
            value for each, value in (*reversed(earlier), *later) if not (each.side and each.side.is_wrong)
        )
        return list(dict.fromkeys(usable))[:4]

    def _instance(self, definition: Definition, named: Node) -> Node | None:
        """Its value for other indices or, if it defines a function, for other arguments."""
        pattern, values = definition.named, dict[Node, Node]()
        variables = {name(each) for each in self.usage.indices & set("ijklmnst")}
        if pattern.op == "call" and not moment_of(pattern) and stem(_head(pattern)) not in _PROBABILITIES:
            inside = pattern.args[1]
            variables |= {
                each for each in (inside.args if inside.op == "list" else [inside]) if is_symbol(each)
            }
            variables = {each for each in variables if each in set(definition.value.walk())}

        def matches(one: Node, other: Node) -> bool:
            if one in variables and one is not pattern:
                return values.setdefault(one, other) == other
            same = (one.op, one.text, len(one.args)) == (other.op, other.text, len(other.args))
            return same and all(map(matches, one.args, other.args))

        def filled(node: Node) -> Node:
            if node not in values:
                return node.mapped(filled)
            return (
                values[node]
                if not values[node].args or is_symbol(values[node])
                else Node("bracket", values[node])
            )

        return filled(definition.value) if matches(pattern, named) else None


def _head(named: Node) -> str:
    return head_of(named.args[0] if named.op == "call" else named) or named.op


def _nameable(node: Node, bound: frozenset[Node] = frozenset()) -> Iterator[Node]:
    if is_nameable(node) and node not in bound:
        yield node
    if not _is_piece(node):
        inner = bound | {node.args[0]} if node.op in ("over", "integral", "derivative") else bound
        for arg in node.args[node.op == "call" :]:
            yield from _nameable(arg, inner)


def _replaced(node: Node, named: Node, value: Node) -> Node:
    if node == named:
        return Node("bracket", unbracketed(value))
    binds = node.op in ("over", "integral", "derivative") and node.args[0] == named
    if binds or _is_piece(node):
        return node
    return node.mapped(
        lambda arg: arg if node.op == "call" and arg is node.args[0] else _replaced(arg, named, value)
    )


def _means(tree: Node) -> Iterator[Definition]:
    """x̄ is the mean of the x_i, over the range that they are summed over."""
    for fold in (part for part in tree.walk() if part.op == "over" and part.args[1] == number(1)):
        for member in dict.fromkeys(symbols_in(fold.args[3])):
            if member.op == "sub" and member.args[1:] == fold.args[:1] and is_symbol(fold.args[2]):
                total = Node("over", *fold.args[:3], member, text=r"\sum")
                yield Definition(name(rf"\bar{{{head_of(member)}}}"), Node("frac", total, fold.args[2]))
