"""How far each ∑, ∫, log and / reaches in a run of factors, and whether f(x) is a call or a product."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dpmath.proof.readers.tex.dots import as_matrix, is_dots, with_dots_folded
from dpmath.proof.readers.tex.lookalikes import as_binomials, with_marks_read, with_primes_read
from dpmath.proof.readers.tex.moments import with_moments_bracketed
from dpmath.proof.readers.tex.nodes import (
    NOTHING,
    Node,
    head_of,
    is_symbol,
    joined,
    name,
    number,
    substituted,
    without_places,
)
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.spelling import WAVES
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import DENSITIES, MOMENTS, USUAL_FUNCTIONS, Usage, is_capital, stem

_OPERATORS = ("big", "int", "function", "by")
_SEPARATORS = ("dot", "slash", "differential", "bar")
_POSTFIX = ("pow", "transpose", "factorial")
_INVERSES = {"erf": "erfinv", "sin": "arcsin", "cos": "arccos", "tan": "arctan", "tanh": "arctanh"}
Items = Sequence[Node]


@dataclass(frozen=True)
class Scope:
    reading: Reading
    usage: Usage

    def of(self, node: Node) -> Node:
        if node.op == "run":
            items = with_moments_bracketed(node.args, self.usage.moments)
            return self.product(with_marks_read(items, self.usage, self.reading))
        if node.op == "group":
            return Node("bracket", self.of(node.args[0]), span=node.span)
        if node.op == "add":
            return self.total(node.args)
        if node.op in (*_OPERATORS, *_SEPARATORS):
            raise Unreadable("an operator has nothing to act on", node.start)
        node = node.mapped(self.of)
        if node.op == "prime":
            return self.primed(node)
        if node.op == "mean":
            return self.mean(node)
        if options := as_binomials(node, self.usage):
            return options[self.reading.choose(("binomial", node.op), *[""] * len(options))]
        if node.op == "matrix" and any(is_dots(cell) for row in node.args for cell in row.args):
            return Node("bracket", as_matrix([row.args for row in node.args]), span=node.span)
        return node

    def primed(self, node: Node) -> Node:
        """(…)′ is a transpose or a derivative."""
        first, *others = dict.fromkeys(node.args[0].symbols) or [None]
        variable = self.usage.variable_of(node.args[0]) or (None if others else first)
        options = [Node("transpose", *node.args, span=node.span)]
        options += [Node("derivative", variable, *node.args, span=node.span)] if variable else []
        options = options[:: 1 if any(stem(each)[-1:].isupper() for each in node.letters) else -1]
        return options[self.reading.choose(("prime", options[0].op), *[""] * len(options))]

    def mean(self, node: Node) -> Node:
        """A bar over x² or xy is the mean over the data. Over x² it may be meant for x alone."""
        body, *plainer = node.args
        may_be_plainer = plainer and plainer[0] not in map(self.of, self.usage.powers_of_means)
        if may_be_plainer and self.reading.choose(
            "bar", "", "a bar over a power is over its base", is_habit=True
        ):
            return plainer[0]
        index = name("i")
        ranges = self.usage.ranges
        usual = ranges.get(index) or ranges.get(name("n")) or (number(1), name("n"))
        low, high = map(self.of, map(without_places, usual))
        members = {each: Node("sub", each, index) for each in body.symbols if each.op == "name"}
        total = Node("over", index, low, high, substituted(body, members), text=r"\sum")
        return Node("frac", total, high, span=node.span)

    def total(self, terms: Items) -> Node:
        """An unbracketed ∑ takes in the later terms in which its index would otherwise be free."""
        for at, term in enumerate(terms[:-1]):
            run = term.args[0] if term.op == "neg" else term
            reaching = (
                p
                for p, item in enumerate(run.args)
                if item.text in (r"\sum", r"\lim", r"\int") or item.op == "by"
            )
            place = next(reaching, None)
            if place is None or place == len(run.args) - 1:
                continue
            if end := self.reach(run.args[place:], terms[at + 1 :]):
                body = [Node("run", *run.args[place + 1 :]), *terms[at + 1 : at + 1 + end]]
                after: Sequence[Node] = ()
                if run.args[place].op == "int":
                    body[-1], after = _before_its_differential(body[-1])
                whole = Node("run", *run.args[: place + 1], Node("group", Node("add", *body)), *after)
                whole = Node("neg", whole, span=term.span) if term.op == "neg" else whole
                return self.total([*terms[:at], whole, *terms[at + 1 + end :]])
        return joined("add", with_dots_folded([self.of(term) for term in terms], r"\sum"))

    def reach(self, items: Items, later: Items) -> int:
        """How many of the later terms belong to the operator with which the items start."""
        if items[0].op == "int":
            is_open = sum((each.op == "int") - (each.op == "differential") for each in items) == 1
            closing = (at for at, term in enumerate(later, 1) if _before_its_differential(term)[1])
            return next(closing, 0) * is_open
        variable, is_a_derivative = items[0].args[0], items[0].op == "by"
        free = (at for at, term in enumerate(later, 1) if _is_free(variable, later[:at]))
        needed = 0 if is_a_derivative or self.usage.is_declared(variable) else max(free, default=0)
        is_closed = len(items) == 2 and items[1].op == "bracket"
        # To stretch a plain ∑ over terms without its index would excuse the commonest slip, a lost factor n.
        is_closed |= items[0].text == r"\sum" and all(each.op != "by" for each in items)
        if (
            needed == len(later)
            or is_closed
            or any(part.op == items[0].op for term in later for part in term.parts)
        ):
            return needed
        remark = f"{'∂' if is_a_derivative else items[0].text} takes in all the later terms"
        return len(later) if self.reading.choose(("reach", tuple(items)), "", remark) else needed

    def product(self, items: Items) -> Node:
        factors: list[Node] = []
        while items:
            if items[0].op == "dot" and factors and len(items) > 1:
                if _is_a_bold_vector(factors[-1]) and _is_a_bold_vector(items[1]):
                    factors[-1] = Node("transpose", factors[-1])
                items = items[1:]
            elif items[0].op == "slash" and factors and len(items) > 1:
                below, items = self.some_factors(items[0], items[1:])
                factors = [Node("frac", joined("mul", factors), below)]
            elif items[0].op == "bar" and factors:
                factors, items = [self.evaluated(joined("mul", factors), items[0])], items[1:]
            else:
                factor, items = self.factor(items)
                factors.append(factor)
        return joined("mul", with_dots_folded(factors, r"\prod") if len(factors) > 1 else factors)

    def whole_product(self, items: Items) -> tuple[Node, Items]:
        """All the factors before the dx of an integral that they stand in, and the rest."""
        inside, rest = _before_its_differential(Node("run", *items))
        return self.product(inside.args), rest

    def evaluated(self, body: Node, bar: Node) -> Node:
        """F(x)|_a^b, or F(x)|_{x = a}."""
        low, high = map(self.of, bar.args)
        if high != NOTHING:
            return Node("between", body, low, high, span=bar.span)
        if low.op != "event" or low.text != "=" or not is_symbol(low.args[0]):
            raise Unreadable("it is not clear where it is evaluated", bar.start)
        return Node("at", *low.args, body, span=bar.span)

    def factor(self, items: Items) -> tuple[Node, Items]:
        first, rest = items[0], items[1:]
        if rest and first.op in _OPERATORS:
            return getattr(self, f"after_{first.op}")(first, rest)
        head, power = first.args if first.op == "pow" else (first, None)
        bracket = _bracket(rest[0]) if rest else None
        if (
            bracket
            and bracket.args[0].op == "event"
            and (head == number(1) or stem(head_of(head)) in ("I", "1"))
        ):
            return Node("indicator", self.of(bracket.args[0]), span=Node("", first, bracket).span), rest[1:]
        if (
            rest
            and not bracket
            and head_of(first) in (r"\mathbb{E}", r"\mathrm{Var}")
            and rest[0].op not in _SEPARATORS
        ):
            argument, rest = self.factor(rest)
            return Node("call", self.of(first), argument), rest
        is_callable = is_symbol(head) and (power is None or not power.letters)  # p^y (1 − p) is a product
        if bracket and is_callable and self.is_call(head, power, bracket, rest[0] is bracket):
            return self.called(first, rest[0]), rest[1:]
        return self.of(first), rest

    def called(self, first: Node, item: Node) -> Node:
        head, power = first.args if first.op == "pow" and first.args[1].op != "neg" else (first, None)

        def call(bracket: Node) -> Node:
            made = with_primes_read(Node("call", self.of(head), self.of(bracket.args[0]), span=bracket.span))
            return made if power is None else Node("pow", made, self.of(power))

        is_a_squared_sum = item.op == "pow" and [each.op for each in item.args[0].args] == ["add"]
        is_ambiguous = is_a_squared_sum and MOMENTS.get(stem(head_of(head))) == "E"
        likely = is_ambiguous and item.args[0].args[0].args[-1].op == "neg"  # E(X − μ)² is a variance
        options = {likely: "", not likely: f"a power after E(…) is {'outside' if likely else 'inside'} it"}
        if is_ambiguous and self.reading.pick(("power", item), options):
            return call(Node("bracket", item))
        return self.on_bracket(item, call)

    def on_bracket(self, item: Node, apply: Callable[[Node], Node]) -> Node:
        """In f(x)², the square was parsed on the bracket, but belongs on the call."""
        if item.op not in _POSTFIX:
            return apply(item)
        others = map(self.of, item.args[1:])
        return Node(item.op, self.on_bracket(item.args[0], apply), *others, span=item.span)

    def is_call(self, head: Node, power: Node | None, bracket: Node, is_bare: bool) -> bool:
        is_a_function, is_a_value = self.usage.declared_uses(head, inside := bracket.args[0])
        if is_a_function != is_a_value:
            return is_a_function
        if is_a_function and head.span:  # the typesetter leaves a space in a product
            likely = head.span[1] == bracket.start
        elif self.usage.is_surely_called(head) or inside.op in ("list", "verbatim", "event"):
            return True
        elif self.usage.is_surely_a_value(head, power is not None):
            return False
        elif power is None and self.usage.is_only_called(head, inside):
            return True
        else:
            likely = self.usage.is_likely_called(head, power is not None, inside, is_bare)
        is_habit = not likely or stem(head_of(head)) not in USUAL_FUNCTIONS  # f(x) may hold as f x by chance
        other = f"{head}(…) is a product" if likely else f"{head}(…) is a function"
        return self.reading.pick(("call", head, likely), {likely: "", not likely: other}, is_habit)

    def some_factors(self, operator: Node, items: Items) -> tuple[Node, Items]:
        """One factor, or all that stand side by side, as in log 2π or 1/2σ."""
        factor, rest = self.factor(items)
        factors, after = [factor], rest
        while after and after[0].op not in (*_OPERATORS, *_SEPARATORS):
            more, after = self.factor(after)
            factors.append(more)
        is_in_a_product = (
            operator.text in ("log", "ln") and after and after[0].op in ("function", "big", "dot")
        )
        if is_in_a_product and self.reading.choose(
            ("rest", factor), "", "log takes the whole product after it"
        ):
            return self.whole_product(items)
        if len(factors) == 1:
            return factor, rest
        likely = factor.op == "number" and all(is_symbol(f) or f.op == "pow" for f in factors[1:])
        likely |= operator.op == "function" and all(f.op == "call" for f in factors)
        likely |= self.takes_a_product(operator, factors)
        sign = operator.text or "/"
        options = {
            False: f"{sign} takes {factor} alone",
            True: f"{sign} takes all of {joined('mul', factors)}",
        }
        every = self.reading.pick((sign, factor, len(factors)), {likely: "", not likely: options[not likely]})
        return (joined("mul", factors), after) if every else (factor, rest)

    def takes_a_product(self, function: Node, factors: Items) -> bool:
        """As in sin 2πt and cos (m − n)x, but not in cos(θ) r."""
        first = factors[0].args[0] if factors[0].op == "bracket" else None
        is_plain = all(each.op in ("name", "sub", "number", "bracket") for each in factors)
        is_open = (
            function.text in WAVES and is_plain and len(factors) > 1 and (not first or first.op == "add")
        )
        return (
            is_open
            and not self.usage.is_typeset
            and not self.reading.choose("waves", "", "sin and cos take one factor alone", is_habit=True)
        )

    def after_function(self, function: Node, items: Items) -> tuple[Node, Items]:
        base, power = map(self.of, function.args)
        text = function.text
        if power.op == "neg":
            if text not in _INVERSES:
                raise Unreadable(f"the inverse of {text} is not read", function.start)
            text, power = _INVERSES[text], NOTHING

        def apply(argument: Node) -> Node:
            made = Node("apply", self.of(argument), base, text=text, span=function.span)
            return made if power == NOTHING else Node("pow", made, power)

        is_closed = _bracket(items[0]) or items[0].op == "group"
        if not is_closed or self.takes_a_product(function, items[:2]):
            argument, rest = self.some_factors(function, items)
            return apply(argument), rest
        if items[0].op in _POSTFIX and not self.brackets_a_letter(items[0]):
            likely = text in ("log", "ln", "det", "tr") and not self.usage.is_typeset
            options = {
                True: f"a power after {text}(…) is inside it",
                False: f"a power after {text}(…) is outside it",
            }
            if self.reading.pick(("power", items[0]), {each: options[each] for each in (likely, not likely)}):
                return apply(items[0]), items[1:]
        return self.on_bracket(items[0], apply), items[1:]

    def brackets_a_letter(self, item: Node) -> bool:
        """Then a power is outside the function: tr(A)² would need no brackets to mean tr A²."""
        bracket = _bracket(item)
        return bool(bracket and self.of(bracket.args[0]).op == "name")

    def after_by(self, operator: Node, items: Items) -> tuple[Node, Items]:
        body, rest = self.factor(items)
        more = rest and rest[0].op not in ("bar", "differential")
        may_stop = not is_symbol(body.args[0] if body.op == "pow" else body) or any(
            e.op == "by" for e in rest
        )
        if more and not (
            may_stop and self.reading.choose(("by", body), "", "a derivative acts on one factor")
        ):
            end = next((at for at, item in enumerate(items) if item.op == "bar"), len(items))
            body, rest = self.product(items[:end]), items[end:]
        for given in operator.args:
            variable = self.usage.variable_of(body) if given == NOTHING else self.of(given)
            if variable is None:
                raise Unreadable("it is not said in what the gradient is taken", operator.start)
            variable = variable.args[0] if variable.op == "transpose" else variable
            body = Node("derivative", variable, body, span=operator.span)
        return body, rest

    def after_int(self, operator: Node, items: Items) -> tuple[Node, Items]:
        depth = 1
        for at, item in enumerate(items):
            depth += (item.op == "int") - (item.op == "differential")
            if not depth:
                inside, rest = (items[:at], items[at + 1 :]) if at else (items[1:], ())
                inside = inside[:-1] if inside and inside[-1].op == "dot" else inside
                variable, inside, rest = self.under_a_measure(item, inside, rest)
                limits = [self.of(each) for each in operator.args]
                body = self.product(inside) if inside else number(1)
                limits = [
                    each.args[1] if each.text == "=" and each.args[0] == variable else each for each in limits
                ]
                limits[0] = NOTHING if limits == [variable, NOTHING] else limits[0]  # ∫_x f(x) dx
                if variable.op == "bracket" and (inner := self.usage.variable_of(variable)):  # d(2t) is 2 dt
                    others = (each for each in variable.symbols if each in self.usage.variables)
                    inner = self.reading.pick(("differential", variable), dict.fromkeys([inner, *others], ""))
                    variable, body = (
                        inner,
                        Node("mul", Node("bracket", body), Node("derivative", inner, variable)),
                    )
                span = Node("", operator, item).span
                return Node("integral", variable, *limits, body, text=r"\int", span=span), rest
        return self.without_a_differential(operator, self.product(items)), ()

    def under_a_measure(self, differential: Node, inside: Items, rest: Items) -> tuple[Node, Items, Items]:
        """The variable, the integrand and what follows, with dF(x) and F(dx) read as F′(x) dx."""
        named, last = self.of(differential.args[0]), inside[-1] if inside else NOTHING
        point = self.of(rest[0].args[0]) if rest and rest[0].op == "bracket" else NOTHING
        if differential.text == "(" and is_symbol(last) and last != named:
            measure, point, inside = last, named, inside[:-1]
        elif is_symbol(point) and is_symbol(named) and named not in Node("", *inside).parts:
            measure, rest = named, rest[1:]
        else:
            return named, inside, rest
        return point, [*inside, Node("derivative", point, Node("call", measure, point))], rest

    def without_a_differential(self, operator: Node, body: Node) -> Node:
        """∫ f(x), or ∫_x f(x)."""
        low, high = map(self.of, operator.args)
        is_named = high == NOTHING and low in body.symbols
        variable = low if is_named else self.usage.variable_of(body)
        if variable is None or "d" in map(stem, body.letters):
            raise Unreadable("an integral has no dx after its integrand", operator.start)
        limits = (NOTHING if is_named else low, high)
        return Node("integral", without_places(variable), *limits, body, text=r"\int", span=operator.span)

    def after_big(self, operator: Node, items: Items) -> tuple[Node, Items]:
        index = operator.args[0]
        if self.usage.is_declared(name(head_of(index))) and not self.reading.choose("typeset", "", ""):
            body, rest = self.whole_product(items)
            return self.folded(operator, body), rest
        again = (at for at, item in enumerate(items) if item.op == "big" and item.args[0] == index)
        limit, ends = next(again, len(items)) or len(items), list[int]()
        rest, indices = items[:limit], {head_of(index)}
        if operator.text == r"\sum":  # one over i < j may run over both
            indices |= operator.letters & set("ij")
        while rest:
            if rest[0].op in ("dot", "slash"):
                rest = rest[1:]
                continue
            factor, rest = self.factor(rest)
            ends = [] if indices & factor.letters else ends
            ends.append(limit - len(rest))
        if not ends:
            raise Unreadable(f"{operator.text} has nothing to act on", operator.start)
        if operator.text == r"\prod":  # for a sum it makes no difference
            dot = next((end for end in ends if end < len(items) and items[end].op == "dot"), ends[-1])
            ends = list(dict.fromkeys([ends[0], dot, ends[-1], *ends[1:3]]))
            remarks = ["", *["∏ also covers factors that lack its index"] * (len(ends) - 1)]
            ends = ends[self.reading.choose(("extent", tuple(items[: ends[0]])), *remarks) :]
        return self.folded(operator, self.product(items[: ends[0]])), items[ends[0] :]

    def folded(self, operator: Node, body: Node) -> Node:
        index, low, high = operator.args
        if low.op == "among":
            terms = (Node("bracket", _at_a_value(body, index, self.of(each))) for each in low.args)
            return Node(
                "bracket", Node("add" if operator.text == r"\sum" else "mul", *terms), span=operator.span
            )
        first = low.args[0] if low.op == "except" else low
        if first == high == NOTHING and index in self.usage.ranges:  # as the page has them elsewhere
            first, high = map(without_places, self.usage.ranges[index])
            low = Node("except", first, low.args[1]) if low.op == "except" else first
        return Node("over", *map(self.of, (index, low, high)), body, text=operator.text, span=operator.span)


def _at_a_value(node: Node, variable: Node, value: Node) -> Node:
    """p(x) at 0 is p(X = 0), so that it stays apart from p(y) at 0."""
    if node.op == "call" and stem(head_of(node.args[0])) in DENSITIES:
        return substituted(node, {variable: Node("event", name(variable.text.upper()), value, text="=")})
    return value if node == variable else node.mapped(lambda arg: _at_a_value(arg, variable, value))


def _before_its_differential(term: Node) -> tuple[Node, list[Node]]:
    """A term up to a dx that closes no integral of its own, and the items from there on."""
    run, depth = term.args[0] if term.op == "neg" else term, 0
    for at, item in enumerate(run.args):
        depth += (item.op == "int") - (item.op == "differential")
        if depth < 0 < at:
            inside = Node("run", *run.args[:at])
            return Node("neg", inside) if term.op == "neg" else inside, list(run.args[at:])
    return term, []


def _is_a_bold_vector(node: Node) -> bool:
    bold = [each for each in node.symbols if r"\bm" in head_of(each)]
    is_linear = all(part.op not in ("transpose", "norm", "abs", "call", "pow", "dot") for part in node.parts)
    return is_linear and bool(bold) and not any(map(is_capital, bold))


def _bracket(item: Node) -> Node | None:
    return _bracket(item.args[0]) if item.op in _POSTFIX else item if item.op == "bracket" else None


def _is_free(index: Node, terms: Items) -> bool:
    """Whether the last of the terms has the index, and none of them binds it anew."""
    binds = any(part.op == "big" and part.args[0] == index for term in terms for part in term.parts)
    return index in set(terms[-1].symbols) and not binds
