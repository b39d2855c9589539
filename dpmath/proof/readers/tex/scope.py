"""How far each ∑, ∫, log and / reaches in a run of factors, and whether f(x) is a call or a product."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dpmath.proof.readers.tex.dots import with_dots_folded
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.syntax import NOTHING
from dpmath.proof.readers.tex.tokens import Unreadable

_OPERATORS = ("big", "int", "function", "by")
_POSTFIX = ("pow", "transpose", "factorial")
Items = Sequence[Node]


@dataclass(frozen=True)
class Scope:
    """`is_function` says whether a symbol before a bracket is surely called, or None if it may be."""

    reading: Reading
    is_function: Callable[[Node, Node], bool | None]
    is_ever_alone: Callable[[Node], bool]

    def of(self, node: Node) -> Node:
        if node.op == "run":
            return self.product(node.args)
        if node.op == "group":
            return Node("bracket", self.of(node.args[0]), span=node.span)
        if node.op == "add":
            return self.total(node.args)
        if node.op in (*_OPERATORS, "dot", "slash", "differential"):
            raise Unreadable("an operator has nothing to act on", node.start)
        return node.mapped(self.of)

    def total(self, terms: Items) -> Node:
        """An unbracketed ∑ takes in the later terms in which its index would otherwise be free."""
        for at, term in enumerate(terms[:-1]):
            run = term.args[0] if term.op == "neg" else term
            place = next((p for p, item in enumerate(run.args) if item.text == r"\sum"), None)
            if place is None or place == len(run.args) - 1:
                continue
            index, end = run.args[place].args[0], at + 1
            while end < len(terms) and _is_free(index, terms[end]):
                end += 1
            if end > at + 1:
                body = Node("add", Node("run", *run.args[place + 1 :]), *terms[at + 1 : end])
                whole = Node("run", *run.args[: place + 1], Node("group", body))
                whole = Node("neg", whole, span=term.span) if term.op == "neg" else whole
                return self.total([*terms[:at], whole, *terms[end:]])
        parts = with_dots_folded([self.of(term) for term in terms], r"\sum")
        return parts[0] if len(parts) == 1 else Node("add", *parts)

    def product(self, items: Items) -> Node:
        factors: list[Node] = []
        while items:
            if items[0].op == "dot" and factors and len(items) > 1:
                items = items[1:]
            elif items[0].op == "slash" and factors and len(items) > 1:
                below, items = self.some_factors(items[0], items[1:], "/ divides by")
                factors = [Node("frac", _joined(factors), below)]
            else:
                factor, items = self.factor(items)
                factors.append(factor)
        return _joined(with_dots_folded(factors, r"\prod") if len(factors) > 1 else factors)

    def factor(self, items: Items) -> tuple[Node, Items]:
        first, rest = items[0], items[1:]
        if rest and first.op in _OPERATORS:
            return getattr(self, f"after_{first.op}")(first, rest)
        head, power = first.args if first.op == "pow" else (first, None)
        is_callable = is_symbol(head) and (power is None or not power.letters)  # p^y (1 − p) is a product
        if rest and is_callable and _bracket(rest[0]) and self.is_call(first, head, _bracket(rest[0])):
            inverse = power is not None and power.op == "neg"
            head = first if inverse else head

            def call(bracket: Node) -> Node:
                made = Node("call", self.of(head), self.of(bracket.args[0]), span=bracket.span)
                return made if power is None or inverse else Node("pow", made, self.of(power))

            return self.on_bracket(rest[0], call), rest[1:]
        return self.of(first), rest

    def on_bracket(self, item: Node, apply: Callable[[Node], Node]) -> Node:
        """In f(x)², the square was parsed on the bracket, but belongs on the call."""
        if item.op not in _POSTFIX:
            return apply(item)
        others = map(self.of, item.args[1:])
        return Node(item.op, self.on_bracket(item.args[0], apply), *others, span=item.span)

    def is_call(self, first: Node, head: Node, bracket: Node | None) -> bool:
        assert bracket
        inside = bracket.args[0]
        if (known := self.is_function(head, inside)) is not None:
            return known
        if inside.op in ("list", "verbatim"):
            return True
        single = inside.op == "run" and len(inside.args) == 1 and inside.args[0].op != "frac"
        likely = not self.is_ever_alone(head) or (single and first is head and inside.args[0].op != "pow")
        options = [f"{head}(…) is a function", f"{head}(…) is a product"][:: 1 if likely else -1]
        return likely != bool(self.reading.choose(("call", head_of(head), likely), "", options[1]))

    def some_factors(self, operator: Node, items: Items, role: str) -> tuple[Node, Items]:
        """One factor, or all that stand side by side, as in log 2π or 1/2σ."""
        factor, rest = self.factor(items)
        factors, after = [factor], rest
        while after and after[0].op not in (*_OPERATORS, "dot", "slash", "differential"):
            more, after = self.factor(after)
            factors.append(more)
        if len(factors) == 1:
            return factor, rest
        likely = factor.op == "number" and all(is_symbol(f) or f.op == "pow" for f in factors[1:])
        options = [f"{role} {factor} alone", f"{role} all of {_joined(factors)}"][:: -1 if likely else 1]
        every = likely != bool(self.reading.choose((role, factor, len(factors)), *options))
        return (_joined(factors), after) if every else (factor, rest)

    def after_function(self, function: Node, items: Items) -> tuple[Node, Items]:
        base, power = map(self.of, function.args)

        def apply(argument: Node) -> Node:
            made = Node("apply", self.of(argument), base, text=function.text, span=function.span)
            if power.op == "neg":
                raise Unreadable(f"the inverse of {function.text} is not read", made.start)
            return made if power == NOTHING else Node("pow", made, power)

        if not _bracket(items[0]) and items[0].op != "group":
            argument, rest = self.some_factors(function, items, f"{function.text} takes")
            return apply(argument), rest
        if items[0].op in _POSTFIX:
            options = [f"a power after {function.text}(…) is {side} it" for side in ("outside", "inside")]
            inside = function.text in ("log", "ln", "det", "tr")
            if inside != bool(self.reading.choose(("power", items[0]), *options[:: -1 if inside else 1])):
                return apply(items[0]), items[1:]
        return self.on_bracket(items[0], apply), items[1:]

    def after_by(self, operator: Node, items: Items) -> tuple[Node, Items]:
        body, rest = self.factor(items)
        if rest and not self.reading.choose(("by", body), "", "a derivative acts on one factor"):
            body, rest = self.product(items), ()
        for variable in operator.args:
            body = Node("derivative", self.of(variable), body, span=operator.span)
        return body, rest

    def after_int(self, operator: Node, items: Items) -> tuple[Node, Items]:
        depth = 1
        for at, item in enumerate(items):
            depth += (item.op == "int") - (item.op == "differential")
            if not depth:
                inside, rest = (items[:at], items[at + 1 :]) if at else (items[1:], ())
                inside = inside[:-1] if inside and inside[-1].op == "dot" else inside
                body = self.product(inside) if inside else Node("number", text="1")
                parts = map(self.of, (item.args[0], *operator.args))
                return Node("integral", *parts, body, text=r"\int", span=operator.span), rest
        raise Unreadable("an integral has no dx after its integrand", operator.start)

    def after_big(self, operator: Node, items: Items) -> tuple[Node, Items]:
        index = operator.args[0]
        again = (at for at, item in enumerate(items) if item.op == "big" and item.args[0] == index)
        limit, ends = next(again, len(items)) or len(items), list[int]()
        rest = items[:limit]
        while rest:
            if rest[0].op in ("dot", "slash"):
                rest = rest[1:]
                continue
            factor, rest = self.factor(rest)
            ends = [] if head_of(index) in factor.letters else ends
            ends.append(limit - len(rest))
        if not ends:
            raise Unreadable(f"{operator.text} has nothing to act on", operator.start)
        if operator.text == r"\prod":  # for a sum it makes no difference
            dot = next((end for end in ends if end < len(items) and items[end].op == "dot"), ends[-1])
            ends = list(dict.fromkeys([ends[0], dot, ends[-1]]))
            remarks = ["", *["∏ also covers factors that lack its index"] * (len(ends) - 1)]
            ends = ends[self.reading.choose(("extent", tuple(items[: ends[0]])), *remarks) :]
        parts = map(self.of, operator.args)
        made = Node("over", *parts, self.product(items[: ends[0]]), text=operator.text, span=operator.span)
        return made, items[ends[0] :]


def _joined(factors: Items) -> Node:
    return factors[0] if len(factors) == 1 else Node("mul", *factors)


def _bracket(item: Node) -> Node | None:
    return _bracket(item.args[0]) if item.op in _POSTFIX else item if item.op == "bracket" else None


def _is_free(index: Node, term: Node) -> bool:
    binds = any(part.op == "big" and part.args[0] == index for part in term.walk())
    return head_of(index) in term.letters and not binds
