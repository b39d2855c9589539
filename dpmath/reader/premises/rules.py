"""An equation as rules: each gives the value of one of its parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.meaning import has_formulas_for_arguments
from dpmath.proof.readers.tex.nodes import (
    BINDERS,
    NOTHING,
    Node,
    arguments_of,
    bracketed,
    head_of,
    is_symbol,
    name,
    number,
    unbracketed,
)
from dpmath.proof.readers.tex.templates import matched
from dpmath.proof.readers.tex.usage import moment_of, stem
from dpmath.reader.premises.pieces import (
    inner_parts,
    is_atomic,
    is_nameable,
    is_unknown_call,
    nameable_parts,
    pieces,
)

_INDICES = {name(letter) for letter in "ijklmnst"}


@dataclass(frozen=True, eq=False)
class Rule:
    """`pattern` is `value`, whatever stands for the `variables`. It is `solved` if it was not written so.

    For one of the `items`, such as the x of p(x | θ), only a member such as x_i may stand.
    """

    pattern: Node
    value: Node
    variables: frozenset[Node] = frozenset()
    solved: bool = False
    items: frozenset[Node] = frozenset()

    def value_for(self, node: Node) -> Node | None:
        if (values := matched(self.pattern, node, self.variables | self.items)) is None:
            return None
        values = {old: new for old, new in values.items() if old != new}
        if not all(_is_a_member(new, old) for old, new in values.items() if old in self.items):
            return None
        bound = {part.args[0].text for part in self.value.parts if part.op in BINDERS}
        captured = any(new.letters & (bound - {old.text}) for old, new in values.items())
        return None if captured else _filled(self.value, values)


def _is_a_member(node: Node, family: Node) -> bool:
    return node.op == "sub" and node.args[0] == family and node.args[1] in _INDICES


def key_of(node: Node) -> str:
    """The same for a pattern and for all that it matches."""
    if moment := moment_of(node):
        return moment
    return stem(head_of(node.args[0] if node.op == "call" else node)) or node.op


def stated(named: Node, value: Node, indices: Collection[str], solved: bool = False) -> Rule:
    """It holds for other indices and, if it defines a function, for other arguments."""
    leaves = {part for part in named.parts[1:] if is_symbol(part)}
    variables = {each for each in leaves & _INDICES if each.text in indices}
    if moment_of(named) or (is_unknown_call(named) and has_formulas_for_arguments(named)):
        head = named.args[0].args[0] if named.args[0].op == "sub" else named.args[0]
        variables |= (leaves - {head, named.args[0]}) & set(value.parts)
        variables -= {part.args[0] for part in value.parts if part.op == "integral"}  # E(X) = ∫ X f(X) dX
    if named.op == "at" and named.args[1] in value.symbols:  # f′(x*) = 0 is about one point
        variables.add(named.args[1])
    if named.op != "call" or not is_atomic(named):
        return Rule(named, value, frozenset(variables), solved)
    inside, used = named.args[1], pieces(value) - variables
    if inside.op == "event" and inside.text in ("<", ">", r"\leq", r"\geq"):  # P(T > t), for any t
        return Rule(named, value, frozenset(variables | used & {inside.args[1]}), solved)
    items = frozenset(each for each in arguments_of(named) if each in used and each.op == "name")
    return Rule(named, value, frozenset(variables), solved, items)


def solutions(left: Node, right: Node, kinds: Kinds) -> Iterator[Rule]:
    """The equation solved for each part that stands in it once."""
    counts = Counter((*left.parts, *right.parts))
    for side, other in [(left, right), (right, left)]:
        for named, value in _isolated(side, other, kinds) if not is_nameable(side) else ():
            if counts[named] == 1 and pieces(named) and named not in nameable_parts(value):
                yield stated(named, value, kinds.usage.indices, solved=True)


def _isolated(side: Node, value: Node, kinds: Kinds) -> Iterator[tuple[Node, Node]]:
    """Each nameable part that can be moved to one side of side = value, and what the other side becomes."""
    if is_nameable(side):
        yield side, value
    else:
        for part, rest in _undone(side, bracketed(value), kinds):
            yield from _isolated(part, rest, kinds)


def _undone(side: Node, value: Node, kinds: Kinds) -> Iterator[tuple[Node, Node]]:
    """Each argument of the side's last operation, and what it equals."""
    op, args = side.op, side.args
    if op in ("bracket", "neg", "transpose"):
        yield args[0], Node(op, value)
    elif op in ("add", "mul"):
        for at, part in enumerate(args):
            others = (*args[:at], *args[at + 1 :])
            if op == "add":
                yield part, Node(op, value, *(Node("neg", bracketed(each)) for each in others))
            elif all(kinds.of(each) == "scalar" for each in others):
                yield part, Node("frac", value, Node(op, *others))
            elif part is args[-1] and kinds.of(factor := Node(op, *others)) == "matrix":
                yield part, Node(op, Node("pow", bracketed(factor), Node("neg", number(1))), value)
    elif op == "frac":
        yield args[0], Node("mul", bracketed(args[1]), value)
        yield args[1], Node("frac", args[0], value)
    elif op == "sqrt":
        yield args[0], Node("pow", value, number(2))
    elif op == "pow" and args[0].text == "e":
        yield args[1], Node("apply", value, NOTHING, text="log")
    elif op == "pow" and not args[1].letters:
        is_inverse = args[1] == Node("neg", number(1))
        yield args[0], Node("pow", value, args[1] if is_inverse else Node("frac", number(1), args[1]))
    elif op == "apply" and side.text in ("exp", "log", "ln") and args[1] == NOTHING:
        yield args[0], Node("apply", value, NOTHING, text="log" if side.text == "exp" else "exp")


def replaced(node: Node, named: Node, value: Node) -> Node:
    """With the value wherever `named` stands as a formula."""
    if node == named:
        return bracketed(unbracketed(value))
    if named not in nameable_parts(node):
        return node
    inner = inner_parts(node)

    def visit(arg: Node) -> Node:
        holds_them = arg.op in ("list", "angle", "event") and not is_atomic(arg) and arg not in inner
        if holds_them:
            return arg.mapped(lambda each: unbracketed(visit(each)))
        return replaced(arg, named, value) if arg in inner else arg

    return node.mapped(visit)


def _filled(value: Node, values: dict[Node, Node]) -> Node:
    """Where Y stands for X, y stands for x, ȳ for x̄ and 𝒴 for 𝒳."""
    plain = {stem(old.text): stem(new.text) for old, new in values.items() if old.op == new.op == "name"}
    plain = {old: new for old, new in plain.items() if len(old) == len(new) == 1}
    letters = {case(old): case(new) for old, new in plain.items() for case in (str.lower, str.upper)}

    def visit(node: Node) -> Node:
        if node in values:
            return bracketed(values[node])
        if node.op == "name" and (old := stem(node.text)) in letters:
            before, _, after = node.text.rpartition(old)
            return name(before + letters[old] + after)
        if node.op == "call":
            head = new if is_symbol(new := values.get(node.args[0], NOTHING)) else node.args[0]
            return Node(
                "call",
                Node("sub", head.args[0], *map(visit, head.args[1:])) if head.args else head,
                unbracketed(visit(node.args[1])),
            )
        node = node.mapped(visit)
        if node.op in ("sub", "list", "event"):
            parts = list(map(unbracketed, node.args))
            parts[:1] = parts[0].args if node.op == parts[0].op == "sub" else parts[:1]
            return Node(node.op, *parts, text=node.text)
        return node

    return visit(value) if values else value
