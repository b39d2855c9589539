"""Probabilities of events: of inequalities, and of those made of others by "and", "or" and "not"."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, joined, name, number, substituted
from dpmath.proof.readers.tex.usage import is_capital, stem
from dpmath.reader.premises.laws import density_in

MOST_EVENTS = 3
_COMPLEMENTS = (r"\bar{%s}", "%s'", r"{%s}^{\mathrm{c}}", r"{%s}^{\mathrm{C}}")


class _NoEvent(Exception):
    """Something other than an event stands in a probability."""


def by_outcomes(left: Node, right: Node) -> tuple[Node, Node]:
    """Each probability from a weight for each way in which the events can fall out."""
    calls = {part: found for part in Node("", left, right).parts if (found := density_in(part))}
    inside = Node("", *(call.args[1] for call in calls))
    named = set(filter(is_capital, _without_powers(inside).symbols))
    events = sorted(set(map(_affirmed, named)), key=str)
    is_compound = any(each.op in ("infix", "not", "pow", "mul") for each in inside.parts)
    if not (is_compound or named != set(events)) or not 0 < len(events) <= MOST_EVENTS or _differ(calls):
        return left, right
    outcomes = [
        dict(zip(events, truths, strict=True)) for truths in product((True, False), repeat=len(events))
    ]

    def weight(parts: tuple[Node, ...]) -> Node:
        kept = (each for each in outcomes if False not in [_happens(part, each) for part in parts])
        return Node("bracket", joined("add", list(map(_weight, kept)) or [number(0)]))

    try:
        values = {
            call: Node("frac", weight((*found.of, *found.given)), weight(found.given))
            for call, found in calls.items()
        }
    except _NoEvent:
        return left, right
    return substituted(left, values), substituted(right, values)


def by_indicators(left: Node, right: Node) -> tuple[Node, Node]:
    """Each probability of inequalities as the mean of their indicator, so that they may be rearranged."""

    def chance(events: Sequence[Node]) -> Node:
        indicators = [Node("indicator", each) for each in events]
        return Node("call", name(r"\mathrm{E}"), joined("mul", indicators))

    values = {}
    for call in Node("", left, right).parts:
        if (found := density_in(call)) and all(map(is_an_inequality, (*found.of, *found.given))):
            joint = chance((*found.of, *found.given))
            values[call] = Node("frac", joint, chance(found.given)) if found.given else joint
    return (left, right) if _differ(values) else (substituted(left, values), substituted(right, values))


def _differ(probabilities: Iterable[Node]) -> bool:
    """Whether they are under several measures, as P and Q are, or P_{H_0} and P_{H_1}."""
    heads = {each.args[0] for each in probabilities}
    letters = {stem(head_of(each))[0].lower() for each in heads}
    return len(letters) > 1 or len({each.args[1:] for each in heads if each.args}) > 1


def is_an_inequality(event: Node) -> bool:
    return event.op == "event" and set(event.text.split()) <= {"<", ">", r"\leq", r"\geq"}


def _without_powers(node: Node) -> Node:
    return _without_powers(node.args[0]) if node.op == "pow" else node.mapped(_without_powers)


def _affirmed(event: Node) -> Node:
    """A, for Ā or A′."""
    letter = stem(head_of(event))
    is_denied = head_of(event) in (each % letter for each in _COMPLEMENTS)
    return substituted(event, {name(head_of(event)): name(letter)}) if is_denied else event


def _weight(outcome: Mapping[Node, bool]) -> Node:
    parts = [event if happens else Node("not", event) for event, happens in outcome.items()]
    return Node("call", name("P"), Node("list", *parts, text="," * (len(parts) - 1)))


def _happens(event: Node, outcome: Mapping[Node, bool]) -> bool:
    if is_symbol(event) and _affirmed(event) in outcome:
        return outcome[_affirmed(event)] == (event in outcome)
    if event.op == "not" or (event.op == "pow" and event.args[1].text in ("c", "C")):
        return not _happens(event.args[0], outcome)
    if event.op in ("bracket", "mul") or (event.op == "list" and set(event.text) == {","}):
        return False not in [_happens(each, outcome) for each in event.args]
    if event.op == "infix" and event.text in (r"\cup", r"\setminus"):
        first, second = (_happens(each, outcome) for each in event.args)
        return first or second if event.text == r"\cup" else first and not second
    raise _NoEvent
