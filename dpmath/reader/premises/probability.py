"""The rules of probability, as ways to rewrite both sides of a step at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from dpmath.proof.readers.tex.calculus import measures_in, variables_of_law
from dpmath.proof.readers.tex.dots import is_dots
from dpmath.proof.readers.tex.nodes import (
    NOTHING,
    Node,
    arguments_of,
    bracketed,
    head_of,
    is_over,
    is_symbol,
    name,
    number,
    substituted,
    unbracketed,
    without_places,
)
from dpmath.proof.readers.tex.templates import read
from dpmath.proof.readers.tex.usage import MOMENTS, Usage, averaged_in, is_capital, law_of, moment_of, stem
from dpmath.reader.premises.laws import Law, density_in, is_a_law, mentions, twin, variable_of_density
from dpmath.reader.vocabulary import SUPPORTS, is_known

MOST_GIVEN = 3
_RESTRICTIONS = ("<", ">", r"\leq", r"\geq", r"\neq", r"\notin", ":")
Sides = tuple[Node, Node]


def _totals_in(*sides: Node) -> list[Node]:
    return [part for side in sides for part in side.parts if part.op == "integral" or is_over(part, r"\sum")]


def by_the_joint(left: Node, right: Node) -> Sides:
    """Each density as a ratio of margins of one joint density, from which Bayes's rule follows."""
    if not _may_share_a_joint(Node("", left, right)):
        return left, right
    left, right = _with_events(left), _with_events(right)
    parts = (*left.parts, *right.parts)
    events = {each.args[0] for each in parts if each.op == "event" and each.text == "="}

    def value_in(item: Node) -> Node:
        is_plain = item.text == "=" and (len(events) == 1 or twin(item.args[0]) == twin(item.args[1]))
        return item.args[1] if is_plain else item

    folds: dict[Node, Node] = {}
    for fold in _totals_in(left, right):
        if fold.op == "integral" and fold.args[2].letters:  # up to t, it leaves some values out
            continue
        items = (
            value_in(each) for part in fold.args[-1].parts if (found := density_in(part)) for each in found.of
        )
        for item in (each for each in items if fold.args[0] in (each, *each.args[-1:]) and each.op != "sub"):
            folds.setdefault(item, fold)
        if fold.args[0].op == "sub":
            folds.setdefault(fold.args[0], fold)

    def margin(measure: Node, items: Iterable[Node]) -> Node:
        kept = set(map(value_in, items))
        every = sorted(kept | folds.keys(), key=lambda each: each.tex)
        inside = every[0] if len(every) == 1 else Node("list", *every, text="," * (len(every) - 1))
        joint = Node("call", measure, inside) if every else number(1)
        for fold in (fold for item, fold in folds.items() if item not in kept):
            joint = Node(fold.op, *fold.args[:3], joint, text=fold.text)
        return joint

    def visit(node: Node) -> Node:
        if (found := density_in(node)) is None:
            return node if is_symbol(node) else node.mapped(visit)
        above, below = margin(found.measure, (*found.of, *found.given)), margin(found.measure, found.given)
        return above if below == number(1) else Node("frac", above, below)

    return visit(left), visit(right)


def _may_share_a_joint(step: Node) -> bool:
    """Not if f(x) stands beside p(x), and so is no density, or if the θ of p_θ(x) varies."""
    calls = list(filter(density_in, step.parts))
    f, p = ({each.args[1] for each in calls if head_of(each.args[0]) == letter} for letter in "fp")
    varied = {part.args[0] for part in step.parts if part.op in ("derivative", "integral")}
    return f.isdisjoint(p) and not any(varied.intersection(each.args[0].args[1:]) for each in calls)


def _with_events(node: Node) -> Node:
    """f_X(t) as f(X = t), so that it stays apart from f_Y(t)."""
    if not ((found := density_in(node)) and found.measure != node.args[0]):
        return node if is_symbol(node) else node.mapped(_with_events)
    labels = iter(filter(is_capital, Node("", *node.args[0].args[1:]).symbols))

    def event(item: Node) -> Node:
        label = next(labels, None)
        return Node("event", label, item, text="=") if label and item.op != "event" else item

    inside = node.args[1]
    return Node("call", found.measure, inside.mapped(event) if inside.op == "list" else event(inside))


def by_bayes(call: Node) -> Iterator[Node]:
    """p(y | θ) p(θ) for p(θ | y). Of several things that are given, any one may be the data."""
    if not (found := density_in(call)) or len(found.of) > 1:
        return

    def density(of: Sequence[Node], given: Sequence[Node]) -> Node:
        marks = "|".join("," * (len(each) - 1) for each in (of, given) if each)
        return Node("call", call.args[0], Node("list", *of, *given, text=marks) if marks else of[0])

    is_a_sample = any(map(is_dots, found.given))
    for data in [found.given] if is_a_sample else [(each,) for each in found.given[:MOST_GIVEN]]:
        others = [each for each in found.given if each not in data]
        for prior in dict.fromkeys([density(found.of, ()), density(found.of, others)]):
            yield Node("mul", density(data, (*found.of, *others)), prior)


def as_integrals(left: Node, right: Node, laws: Sequence[Law], usage: Usage) -> Sides:
    """Each expectation as the sum or the integral that defines it, where its law can be told."""
    folds, step = _totals_in(left, right), Node("", left, right)

    def visit(node: Node) -> Node:
        if is_symbol(node):
            return node
        node = _as_an_expectation(node, step)
        if moment_of(node) != "E":
            return node.mapped(visit)
        value = visit(averaged_in(node)[0])
        under = [_in_full(each, step) for each in law_of(node)]
        for variables, density in _densities(value, under, folds, laws, usage):
            if _mixes_members(value, variables) or len(measures_in([*under, density.args[0]])) > 1:
                continue
            twins = {each: v for each in value.symbols for v in variables if twin(each) == twin(v)}
            if len(twins) > len(set(twins.values())):  # as in P(X ≤ x), where x is one value of X
                if len(variables) > 1:
                    continue
                random = max(twins, key=is_capital)
                variables, density, twins = [random], substituted(density, {variables[0]: random}), {}
            total = Node("mul", bracketed(substituted(value, twins)), density)
            for variable in variables:
                stated = next((each for each in folds if each.args[0] == variable), None)
                fold = _over_all_values(stated, density, laws) if stated else _support(density)
                total = Node(fold.op, variable, *fold.args[1:3], total, text=fold.text)
            return Node("bracket", total)
        return node

    return visit(left), visit(right)


def _mixes_members(value: Node, variables: Sequence[Node]) -> bool:
    """The law of one X_i gives the mean of ∑ X_i, but not that of its square."""
    indices = {index for each in variables for index in each.args[1:]}
    folds = [part for part in value.parts if part.op == "over" and part.args[0] in indices]
    holders = {part.op for part in value.parts for fold in folds if fold in part.parts[1:]}
    is_linear = [each.text for each in folds] == [r"\sum"] and holders <= {
        "add",
        "neg",
        "mul",
        "frac",
        "bracket",
    }
    return bool(folds) and not is_linear


def given_the_same(left: Node, right: Node) -> Sides:
    """Without the condition that all the expectations share, since the same rules hold under it."""
    moments = {call: _apart(call) for call in _moments_in(left, right)}
    conditions = {given for _, given in moments.values()}
    if len(conditions) != 1 or () in conditions:
        return left, right
    plain = {call: moment for call, (moment, _) in moments.items()}

    def visit(node: Node) -> Node:
        return plain.get(node, node).mapped(visit)

    return visit(left), visit(right)


def conditions_of_moments(left: Node, right: Node) -> frozenset[str]:
    return Node("", *(each for call in _moments_in(left, right) for each in _apart(call)[1])).letters


def _moments_in(*sides: Node) -> list[Node]:
    calls = (part for side in sides for part in side.parts if part.op == "call")
    return [call for call in calls if stem(head_of(call.args[0])) in MOMENTS]


def _apart(call: Node) -> tuple[Node, tuple[Node, ...]]:
    """E(X), and the Y of E(X | Y)."""
    head, inside = call.args
    marks, bar, _ = inside.text.partition("|") if inside.op == "list" else ("", "", "")
    if not bar:
        return call, ()
    kept = Node("list", *inside.args[: len(marks) + 1], text=marks) if marks else inside.args[0]
    return Node("call", head, kept, span=call.span), inside.args[len(marks) + 1 :]


def over_the_sample(left: Node, right: Node) -> Sides:
    """Each ∑ or ∏ over an index with no last value as running to n, where the step has an n.

    One over i < j or i ≠ j runs over both, if the j is not bound and the other side has none.
    """
    sides = Node("", left, right)
    count = next((name(each) for each in "nN" if each in sides.letters), None)
    loose = (left.letters ^ right.letters) & set("ij")

    def visit(node: Node) -> Node:
        node = node.mapped(visit)
        if node.op != "over" or node.text == r"\lim":
            return node
        index, low, high, body = node.args
        first = substituted(low.args[0] if low.op == "except" else low, {NOTHING: number(1)})
        is_in_it = first == number(1) or (first.op == "add" and first.letters <= set("ij"))
        if count and high == NOTHING and index.text in tuple("ijt") and is_in_it:
            low = substituted(low, {NOTHING: number(1)})
            node = Node("over", index, low, count, body, text=node.text, span=node.span)
        for other in map(name, loose & body.letters & (low.letters | high.letters)):
            last = node.args[2] if other.text not in high.letters else count or NOTHING
            node = Node("over", other, number(1), last, node, text=node.text)
        return node

    return visit(left), visit(right)


def with_laws_as_densities(left: Node, right: Node, subject: Node | None) -> Sides:
    """In a chain about p(θ | y), a factor Beta(a, b) is a density at θ, and Bin(n, θ) one at y."""
    found, point = subject and density_in(subject), subject and variable_of_density(subject)

    def visit(node: Node) -> Node:
        if node.op in ("mul", "bracket"):
            return node.mapped(visit)
        if not (found and point and is_a_law(node)):
            return node
        free = (each for each in (point, *found.given[:1]) if not mentions(node, each) and each.op != "event")
        return next((Law(each, node).at(without_places(each)) for each in free), node)

    return visit(left), visit(right)


def joint_density(law: Law, call: Node, ranges: Callable[[Node], tuple[Node, Node]]) -> Node | None:
    """The value of p(x | θ) or p(x_1, …, x_n), if the law is that of each x_i."""
    found, index = density_in(call), name("i")
    if not (found and law.counter) or index in call.letters:
        return None
    first = found.of[0].args[0] if len(found.of) > 1 and found.of[0].op == "sub" else found.of[0]
    is_named = twin(first) == twin(law.variable.args[0])
    member = Node("sub", twin(first) if is_named else law.variable.args[0], index)
    is_whole = first.op == "name" and (len(found.of) == 1 or any(map(is_dots, found.of)))
    if not (is_whole and _are_all_of(found.of, member) and (one := law.about(member))):
        return None
    return Node("over", index, *ranges(member), one.at(member), text=r"\prod")


def on_the_stated_range(left: Node, right: Node, laws: Sequence[Law]) -> Sides:
    """A sum or an integral over all values, on the range that the other side gives the same variable."""

    def is_over_all(fold: Node) -> bool:
        has_density = any(
            density_in(part) or is_known_at(part, fold.args[:1]) for part in fold.args[-1].parts
        )
        is_restricted = any(part.op == "except" or part.text in _RESTRICTIONS for part in fold.args[1].parts)
        return (fold.args[2] == NOTHING and not is_restricted) or (
            _is_on_the_whole_line(fold) and has_density
        )

    def visit(node: Node, stated: dict[tuple[Node, str], Node]) -> Node:
        node = node.mapped(lambda arg: visit(arg, stated))
        if (
            node.op in ("integral", "over")
            and is_over_all(node)
            and (other := stated.get((node.args[0], node.text)))
        ):
            limits = _over_all_values(other, node.args[3], laws).args[1:3]
            return Node(node.op, node.args[0], *limits, node.args[3], text=node.text)
        return node

    folds = [part for part in right.parts if part.op in ("integral", "over") and part.args[2] != NOTHING]
    return visit(left, {(fold.args[0], fold.text): fold for fold in folds}), right


def as_independent(left: Node, right: Node) -> Sides:
    """The density of all the data as the product of one for each item, where one side has that product."""
    sides = Node("", left, right)
    for fold in (part for part in sides.parts if is_over(part, r"\prod")):
        one = density_in(unbracketed(fold.args[-1]))
        for part in sides.parts if one and fold.args[0] in Node("", *one.of).parts else ():
            if (
                (whole := density_in(part))
                and one
                and len(whole.given) == len(one.given)
                and all(a == b or _are_all_of([a], b) for a, b in zip(whole.given, one.given, strict=True))
                and _are_all_of(whole.of, one.of[0])
            ):
                return substituted(left, {part: bracketed(fold)}), substituted(right, {part: bracketed(fold)})
    return left, right


def _are_all_of(items: Sequence[Node], member: Node) -> bool:
    """As x, X, 𝒟 and x_1, …, x_n are of x_i."""
    letters = {stem(head_of(each)).lower() for each in items if each.op != "dots"}
    return member not in items and letters <= {stem(head_of(member)).lower(), "d", "data"}


def _in_full(law: Node, step: Node) -> Node:
    """A bare q is the one q(…) that the step has."""
    calls = {part for part in step.parts if part.op == "call" and part.args[0] == law}
    return calls.pop() if len(calls) == 1 else law


def _as_an_expectation(node: Node, step: Node) -> Node:
    """KL(a ‖ b) is the mean of log(a/b) under a, and the entropy H(a) that of log(1/a)."""
    word = "".join(stem(each.text) for each in node.args[0].parts) if node.op == "call" else ""
    given = [_in_full(each, step) for each in arguments_of(node)] if word else []
    count = 2 if "KL" in word else 1 if word in ("H", "h") else 0
    if not count or [each.op for each in given] != ["call"] * count:
        return node
    laws = [each if variables_of_law(each) else Law(name("x"), each).at(name("x")) for each in given]
    ratio = Node("frac", *laws) if count == 2 else Node("frac", number(1), *laws)
    return Node("sub", Node("angle", Node("apply", ratio, NOTHING, text="log")), laws[0])


def _densities(
    value: Node, law: Sequence[Node], folds: Sequence[Node], laws: Sequence[Law], usage: Usage
) -> Iterator[tuple[list[Node], Node]]:
    """The variables of an expectation of `value`, and their density. The likeliest comes first."""
    inside = {twin(each): each for each in value.symbols}
    for given in (each for each in law if each.op == "call"):
        variables = variables_of_law(given)
        known = (each.at(variables[0]) for each in laws if variables and each.density_for(given))
        factors = (each for fold in folds for each in fold.args[-1].args if fold.args[-1].op == "mul")
        beside = [each for each in factors if each.op == "call" and variables_of_law(each) == variables]
        if variables:
            yield variables, given if given in beside else next(iter(beside), next(known, given))
        about = {stem(head_of(each)) for each in arguments_of(given)[0].symbols}
        others = [each for each in inside.values() if not mentions(given, each) and each.op == "name"]
        if variable := next(
            (each for each in others if stem(each.text) in about), usage.variable_of(Node("", *others))
        ):
            yield [variable], Law(variable, given).at(variable)
    variables = list(dict.fromkeys(fold.args[0] for fold in folds if twin(fold.args[0]) in inside))
    for part in (part for fold in folds for part in fold.args[-1].parts if variables):
        if (found := density_in(part)) and not found.given and set(variables) <= set(part.symbols):
            items = (
                Node("list", *variables, text="," * (len(variables) - 1)) if variables[1:] else variables[0]
            )
            yield variables, part if len(found.of) == len(variables) else Node("call", found.measure, items)
        elif is_known_at(part, variables):
            yield variables, part
    for each in filter(None, (law.about(symbol) for law in laws for symbol in inside)):
        if is_known(density := each.at(variable := twin(each.variable))):
            yield [variable], density


def is_known_at(node: Node, variables: Sequence[Node]) -> bool:
    """Whether it is a named density of these variables."""
    is_density = node.op == "call" and stem(head_of(node.args[0])) in SUPPORTS and is_known(node)
    return is_density and list(arguments_of(node)[:1]) == list(variables)


def _over_all_values(stated: Node, body: Node, laws: Sequence[Law]) -> Node:
    """The limits that the writer states are taken to leave no value out, unless the body's law is known."""
    if stated.args[2] == NOTHING or _is_on_the_whole_line(stated):
        return stated
    densities = (*body.parts, *(law.density_for(part) for part in body.parts for law in laws))
    supports = (_support(each) for each in densities if each and is_known_at(each, stated.args[:1]))
    return next((each for each in supports if each.op == stated.op), stated)


def _is_on_the_whole_line(fold: Node) -> bool:
    return fold.args[1].op == "neg" and all(
        Node("infinity", text=r"\infty") in end.parts for end in fold.args[1:3]
    )


def _support(density: Node) -> Node:
    fold = _fold(SUPPORTS.get(stem(head_of(density.args[0])), r"\int"))
    return substituted(fold, dict(zip(map(name, "ab"), arguments_of(density)[1:], strict=False)))


@cache
def _fold(operator: str) -> Node:
    return read(rf"{operator} x" + r"\,dx" * ("int" in operator))[0]
