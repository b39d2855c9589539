"""Which premises to write out in a step. Those that bring its two sides nearest are tried first."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from dpmath.language import fill, mark
from dpmath.proof.readers.tex.nodes import NOTHING, Node, arguments_of, is_symbol, name, unbracketed
from dpmath.proof.readers.tex.usage import moment_of
from dpmath.reader.premises.conventions import Conventions
from dpmath.reader.premises.events import by_indicators, by_outcomes
from dpmath.reader.premises.guessing import guessed_densities
from dpmath.reader.premises.independence import moments_apart
from dpmath.reader.premises.laws import Law, density_in, is_a_law
from dpmath.reader.premises.namesakes import as_counts, as_entries, in_one_type, with_usual_moments
from dpmath.reader.premises.pieces import distance, is_atomic, nameable_parts, outline, pieces
from dpmath.reader.premises.probability import (
    Sides,
    as_independent,
    as_integrals,
    by_bayes,
    by_the_joint,
    conditions_of_moments,
    given_the_same,
    joint_density,
    on_the_stated_range,
    over_the_sample,
    with_laws_as_densities,
)
from dpmath.reader.premises.rules import Rule, replaced
from dpmath.reader.premises.simplex import over_the_simplex, with_dirichlet_densities

MOST_STATES, MOST_OFFERED, MOST_SINGLY, MOST_MOVES, MOST_PARTS = 20, 8, 2, 8, 900
# What a move costs, against 1 for a piece that stands on one side only.
DEFINITION, CONVENTION, SOLUTION, GUESS = 0.2, 0.3, 0.45, 0.44
BAYES = mark("the posterior is proportional to the likelihood times the prior")
_ONE_TYPE = mark("a letter means the same in bold and in plain type")
_REMARKS = {
    DEFINITION: mark("the page's {names} written out"),
    CONVENTION: mark("the usual meaning of {names}"),
    SOLUTION: mark("the page's equation for {names}"),
}


class Condition(NamedTuple):
    """Such as 0 < p < 1."""

    sides: tuple[Node, ...]
    signs: tuple[str, ...]


class Move(NamedTuple):
    change: Callable[[Node, Node], Sides]
    cost: float
    named: Node | None = None
    remark: str = ""
    is_certain: bool = False  # it writes out a symbol that the page gives one value
    value: Node | None = None  # what it puts for `named`

    def with_value(self, value: Node) -> Move:
        assert self.named
        return self._replace(change=partial(_in_both, named=self.named, value=value), value=value)


@dataclass(frozen=True)
class Rewriting:
    """The sides after some moves, and the conditions that are taken from the page."""

    sides: Sides
    moves: tuple[Move, ...] = ()
    conditions: tuple[Condition, ...] = ()
    given: frozenset[str] = frozenset()  # the letters on which its expectations were conditional

    def after(self, move: Move) -> Rewriting:
        return Rewriting(move.change(*self.sides), (*self.moves, move), given=self.given)

    def replayed(self, left: Node, right: Node) -> Sides:
        for move in self.moves:
            left, right = move.change(left, right)
        return left, right

    @cached_property
    def distance(self) -> int:
        return distance(*self.sides)

    @property
    def is_guessed(self) -> bool:
        return any(move.cost == GUESS for move in self.moves)

    @property
    def solved(self) -> int:
        """How many of the page's equations it solves for a symbol."""
        return sum(move.cost == SOLUTION for move in self.moves)

    @property
    def cost(self) -> float:
        return self.distance + sum(move.cost for move in self.moves)

    def remarks(self) -> Iterator[str]:
        for cost, remark in _REMARKS.items():
            if names := [str(move.named) for move in self.moves if move.cost == cost and move.named]:
                yield fill(remark, {"names": ", ".join(dict.fromkeys(names))})
        yield from (move.remark for move in self.moves)


@dataclass
class Premises:
    """`rules_for` gives the page's rules that may be about a part, the likeliest first."""

    conventions: Conventions
    rules_for: Callable[[Node], Iterable[Rule]] = lambda _: ()
    laws: Sequence[Law] = ()
    conditions: Sequence[Condition] = ()
    are_independent: bool = False  # whether the page says so of any variables
    subject: Node | None = None  # of the step's chain
    are_proportional: bool = False
    _found: dict[Sides, list[Rewriting]] = field(default_factory=dict)
    _values: dict[Node, list[tuple[Node, float]]] = field(default_factory=dict)

    def rewritings(self, left: Node, right: Node) -> list[Rewriting]:
        if (left, right) not in self._found:
            start = Rewriting((left, right), given=conditions_of_moments(left, right))
            states = {each.sides: each for each in reversed([*self._nearest(start), *self._greedy(start)])}
            best = sorted(states.values(), key=lambda each: each.cost)[:MOST_OFFERED]
            extra = [start, *self._constrained(best[0]), *self._exhaustive(best[0])]
            ordered = [*best[:2], *(each for each in extra if each not in best[:2]), *best[2:]]
            self._found[left, right] = list(
                {(each.sides, each.conditions): each for each in ordered}.values()
            )
        return self._found[left, right]

    def _nearest(self, start: Rewriting) -> Iterator[Rewriting]:
        serial, seen = count(), {start.sides}
        queue = [(start.cost, next(serial), start)]
        for _ in range(MOST_STATES):
            if not queue:
                return
            yield (state := heappop(queue)[-1])
            for new in self._following(state, shared_too=not state.distance):
                if new.sides not in seen:
                    seen.add(new.sides)
                    heappush(queue, (new.cost, next(serial), new))

    def _greedy(self, state: Rewriting) -> Iterator[Rewriting]:
        """The sides may have to move apart before they meet."""
        while state.distance and (options := self._following(state, shared_too=False, most=CONVENTION)):
            yield (state := min(options, key=lambda each: each.cost))

    def _exhaustive(self, state: Rewriting) -> Iterator[Rewriting]:
        """With every defined symbol written out, as completing a square needs."""
        start = state
        while options := [
            each
            for each in self._following(state, True, DEFINITION)
            if is_symbol(each.moves[-1].named or Node(""))
        ]:
            if state is start and start.distance:  # what stands on one side only may cancel
                yield from options[:MOST_SINGLY]
            state = options[0]
        yield from [state] * (state is not start)

    def _constrained(self, state: Rewriting) -> Iterator[Rewriting]:
        """Under what the page says of the step's symbols, such as 0 < a < b or ∑ p_i = 1."""
        here, latest = outline(Node("", *state.sides)), dict[frozenset[Node], Condition]()
        for condition in self.conditions:
            about = outline(Node("", *condition.sides))
            if about and about <= here:
                latest.setdefault(about, condition)
        if latest:
            yield Rewriting(state.sides, state.moves, tuple(latest.values())[:3])

    def _following(self, state: Rewriting, shared_too: bool, most: float = SOLUTION) -> list[Rewriting]:
        if len(state.moves) >= MOST_MOVES:
            return []
        states = (state.after(move) for move in self._moves(state, shared_too) if move.cost <= most)
        return [
            each
            for each in states
            if each.sides != state.sides and sum(len(side.parts) for side in each.sides) <= MOST_PARTS
        ]

    def _moves(self, state: Rewriting, shared_too: bool) -> Iterator[Move]:
        here, there = map(nameable_parts, state.sides)
        done = {move.named for move in state.moves}
        integrated = {
            part.args[0].text for side in state.sides for part in side.parts if part.op == "integral"
        }
        present, lonely = outline(Node("", *state.sides)), outline(state.sides[0]) ^ outline(state.sides[1])
        has_entries = any(map(_shows_entries, Node("", *state.sides).parts))
        for named in dict.fromkeys((*here, *there)):
            is_shared = named in here and named in there
            for value, cost in self._values_for(named) if named not in done else ():
                # Where the sides still differ, what both have may hide what only one of them shows.
                if is_shared and not (shared_too or (cost < SOLUTION and lonely & outline(value))):
                    continue
                # Putting 0 or another symbol for a symbol on both sides would hide whatever it multiplies.
                is_idle = is_shared and (
                    not pieces(value)
                    or is_symbol(unbracketed(value))
                    or (cost == SOLUTION and not outline(value) <= present)
                )
                is_idle |= is_shared and cost != CONVENTION and named == self._argument
                is_idle |= is_shared and not has_entries and any(part.op == "stack" for part in value.parts)
                # What the page says of E(X) is not said of E(X | Y).
                is_idle |= bool(state.given) and cost != CONVENTION and any(map(moment_of, (named, value)))
                is_captured = cost == SOLUTION and not (value.letters - named.letters).isdisjoint(integrated)
                is_captured |= any(_confuses(move, named, value) for move in state.moves)
                if not (is_idle or is_captured) and done.isdisjoint(nameable_parts(value)):
                    costs = [each for _, each in self._values_for(named) if each != SOLUTION]
                    is_certain = is_symbol(named) and costs == [DEFINITION] == [cost]
                    yield Move(
                        partial(_in_both, named=named, value=value), cost, named, "", is_certain, value
                    )
        for own, others, other in [(here, there, state.sides[1]), (there, here, state.sides[0])]:
            for named in (each for each in own if each not in others and not self._values_for(each)):
                for value in guessed_densities(named, other):
                    remark = mark("{density} is {law}", density=str(named), law=str(value))
                    yield Move(partial(_in_both, named=named, value=value), GUESS, named, remark)
        used = {move.remark for move in state.moves}
        if self.are_proportional and not state.moves and not any(map(density_in, there)):
            for named in here:
                for value in by_bayes(named):
                    yield Move(
                        partial(_in_both, named=named, value=value), DEFINITION, None, BAYES, value=value
                    )
        laws = [law for law in self.laws if law.gives_moments(state.given)]
        whole: list[tuple[Callable[[Node, Node], Sides], str]] = [
            (
                partial(as_integrals, laws=laws, usage=self.conventions.kinds.usage),
                "an expectation is a sum or an integral under its density",
            ),
            (as_independent, "the observations are independent"),
            (given_the_same, "all its expectations have the same condition"),
            (over_the_sample, "a sum or a product with no limits runs over the whole sample"),
            (by_the_joint, "the densities are those of one joint distribution"),
            (partial(as_entries, kinds=self.conventions.kinds), "an index picks an entry of a vector"),
            (as_counts, "n_k is the number of items in group k"),
            (partial(with_dirichlet_densities, subject=self.subject), "Dir is the Dirichlet density"),
            (over_the_simplex, "its integral is Dirichlet's, over the simplex"),
            (by_indicators, "a probability is the mean of an indicator"),
            (by_outcomes, "its events are sets of outcomes"),
            (partial(with_laws_as_densities, subject=self.subject), "a distribution stands for its density"),
            (
                partial(on_the_stated_range, laws=laws),
                "the range that follows is all that the variable takes",
            ),
        ]
        if not state.given:
            usual = partial(with_usual_moments, rules_for=self.rules_for)
            whole.append((usual, "μ is the mean and σ² the variance"))
        if self.are_independent:
            apart = partial(moments_apart, usage=self.conventions.kinds.usage)
            whole.append((apart, "its random quantities are independent"))
        if _ONE_TYPE not in used and not any(map(self._is_defined_by_its_namesake, (*here, *there))):
            yield Move(in_one_type, CONVENTION, remark=_ONE_TYPE)
        parts = Node("", *state.sides).parts
        if not all(map(is_symbol, (*here, *there))) or any(
            is_a_law(each) or _is_an_entry(each) for each in parts
        ):
            yield from (
                Move(change, CONVENTION, remark=remark) for change, remark in whole if remark not in used
            )

    def _is_defined_by_its_namesake(self, named: Node) -> bool:
        """As a bold μ is, by μ 1."""
        values = (value for value, cost in self._values_for(named) if cost == DEFINITION)
        plain = name(named.text.removeprefix(r"\bm "))
        return plain != named and any(plain in pieces(value) for value in values)

    def functions_of(self, variable: Node, formula: Node) -> Iterator[Node]:
        """Its symbols that the page defines by the variable alone, as in τ = 1/σ²."""
        for symbol in filter(is_symbol, pieces(formula) - {variable}):
            definitions = [value for value, cost in self._values_for(symbol) if cost == DEFINITION]
            is_its_mean = any(map(moment_of, Node("", *definitions).parts))
            yield from [symbol] * ([pieces(each) for each in definitions] == [{variable}] and not is_its_mean)

    @cached_property
    def _argument(self) -> Node | None:
        """The x of a chain about f(x) or f′(x). A value that the page finds for it is one point only."""
        subject = self.subject or NOTHING
        found = subject.args[1] if subject.op in ("call", "at") and not moment_of(subject) else NOTHING
        return found if is_symbol(found) else None

    def _values_for(self, named: Node) -> list[tuple[Node, float]]:
        if named not in self._values:
            rules = (
                (rule.value_for(named), SOLUTION if rule.solved else DEFINITION)
                for rule in self.rules_for(named)
            )
            found = [
                *rules,
                *(
                    (
                        law.density_for(named) or joint_density(law, named, self.conventions.range_of),
                        DEFINITION,
                    )
                    for law in self.laws
                    if is_atomic(named) or named.op == "call"
                ),
            ]
            values = dict.fromkeys((value, cost) for value, cost in found if value is not None)
            costs = sorted(values, key=lambda pair: pair[1])
            # A page that defines x̄ by the same sum has said what it means, even if that is a slip.
            sums = {
                part
                for value, cost in costs
                if cost == DEFINITION
                for part in value.parts
                if part.op == "over"
            }
            usual = [
                (each, CONVENTION)
                for each in self.conventions.values_for(named)
                if sums.isdisjoint(each.args)
            ]
            self._values[named] = [*costs[:5], *usual]
        return self._values[named]


def _confuses(move: Move, named: Node, value: Node) -> bool:
    """Whether p(x) and q(x) would get one law, and so cancel."""
    if not (move.named and move.value and move.value.op == value.op == "call"):
        return False
    one, other = density_in(move.named), density_in(named)
    is_one_law = (
        move.value.args[0] == value.args[0] and arguments_of(move.value)[1:] == arguments_of(value)[1:]
    )
    return bool(is_one_law and one and other and one.measure != other.measure)


def _is_an_entry(part: Node) -> bool:
    return part.op == "sub" and part.args[0].op == "bracket"


def _shows_entries(part: Node) -> bool:
    is_a_member = part.op == "sub" and part.args[-1].text in tuple("ijkn12")
    return part.op in ("over", "stack", "matrix", "list") or is_a_member or part.text.startswith(r"\bar")


def _in_both(left: Node, right: Node, named: Node, value: Node) -> Sides:
    return replaced(left, named, value), replaced(right, named, value)
