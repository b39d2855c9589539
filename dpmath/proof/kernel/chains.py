"""Derivations as their authors write them, and the goals that induction and case splits set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.conditions.logic import negation
from dpmath.proof.kernel.rules import Instance, Rule, Unfold
from dpmath.proof.terms import INTEGER, PARTITION, Symbol, Term, TermLike, as_term, common_sort, condition
from dpmath.proof.terms.constructors import blocks, empty, join, open_block
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.typeset import latex

if TYPE_CHECKING:
    from dpmath.proof.results import Result


class Citable(Protocol):
    def at(self) -> Instance: ...


Justification = Rule | Definition | Citable
By = Justification | Sequence[Justification]


@dataclass(frozen=True)
class Step:
    """A line, and how it follows from the one before: by =, or by ∝ in the variables `in_`."""

    term: Term
    why: str = ""
    by: tuple[Rule, ...] = ()
    in_: tuple[Symbol, ...] = ()


def as_rules(by: By) -> tuple[Rule, ...]:
    cited = by if isinstance(by, Sequence) else [by]
    return tuple(
        each if isinstance(each, Rule) else Unfold(each) if isinstance(each, Definition) else each.at()
        for each in cited
    )


def as_variables(in_: Term | Iterable[Term]) -> tuple[Symbol, ...]:
    variables = [as_term(each) for each in (in_ if isinstance(in_, Iterable) else [in_])]
    symbols = tuple(each for each in variables if isinstance(each, Symbol))
    if not symbols or len(symbols) < len(variables):
        raise TypeError(f"in_ must name the variables of a proportionality, as symbols, not {in_}")
    return symbols


class Proof:
    """A claim to be shown: by a chain of steps from its left side to its right, or case by case.

    The cases, their conditions and both ends of each chain are set here, never by the author.
    """

    def __init__(self, claim: Claim, title: str = "", hypotheses: tuple[Instance, ...] = ()) -> None:
        self.claim, self.title, self.hypotheses = claim, title, hypotheses
        self.steps: list[Step] = []
        self.parts: tuple[Proof, ...] = ()
        self.covers: list[Term] = []  # what must hold for the parts to cover every case
        self.noted: list[tuple[Term, tuple[Rule, ...]]] = []
        self.block: Symbol | None = None

    @property
    def start(self) -> Term:
        return self.claim.lhs

    @property
    def goal(self) -> Term:
        return self.claim.rhs

    @property
    def given(self) -> tuple[Term, ...]:
        return self.claim.given

    @property
    def lines(self) -> list[Term]:
        return [self.start, *(step.term for step in self.steps)]

    @property
    def hypothesis(self) -> Instance:
        """The claim for the smaller case, with the symbols that no induction runs over free to change."""
        if not self.hypotheses:
            raise ValueError("Only the step of an induction has a hypothesis")
        return self.hypotheses[-1]

    @property
    def cited(self) -> list[Result]:
        """The results that its steps and notes cite."""
        by = [
            by
            for chain in self.chains()
            for by in (*(s.by for s in chain.steps), *(b for _, b in chain.noted))
        ]
        return [rule.cites for rules in by for rule in rules if rule.cites is not None]

    def chains(self) -> Iterator[Proof]:
        """The cases that are not split further, in order."""
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.chains()

    def step(self, term: TermLike, *, by: By = (), why: str = "") -> None:
        """The next line equals the last. Algebra needs no citing."""
        self._append(Step(as_term(term), why, as_rules(by)))

    def proportional(
        self, term: TermLike, *, in_: Symbol | Iterable[Symbol], by: By = (), why: str = ""
    ) -> None:
        """The next line is the last times something positive that is free of `in_`."""
        self._append(Step(as_term(term), why, as_rules(by), as_variables(in_)))

    def qed(self, *, by: By = (), why: str = "") -> None:
        """The last step, to the right side."""
        self._append(Step(self.goal, why, as_rules(by), self.claim.in_))

    def note(self, fact: Term, *, by: By) -> None:
        """Show a side condition that needs a citation, so that the steps may rely on it."""
        self.noted.append((condition(fact), as_rules(by)))

    def _append(self, step: Step) -> None:
        if self.parts:
            raise ValueError("This proof was split: add steps to its cases")
        common_sort(self.start, step.term)
        self.steps.append(step)

    def cases(self, test: Term) -> tuple[Proof, ...]:
        """The case in which `test` holds, and the case in which it does not."""
        sides = condition(test), negation(test)
        if not test.free.isdisjoint(self.claim.in_):
            raise ValueError(f"A ∝ claim cannot be split on {test}: each case could have its own constant")
        parts = (
            Proof(
                replace(self.claim, given=(*self.given, side)),
                self._titled(f"${latex(side)}$"),
                self.hypotheses,
            )
            for side in sides
        )
        return self._split(parts, covers=[sides[0] | sides[1]])

    def induction(self, var: Symbol, start: int = 0, block: Symbol | None = None) -> tuple[Proof, ...]:
        """The cases `start` and n + 1 of an integer, or empty, join and open of a partition."""
        terms = (self.start, self.goal, *self.given)
        if any(var in part.sort.free for term in terms for part in term.walk()) or var in self.claim.in_:
            raise ValueError(f"Induction cannot run over {var}, which is a dimension or a variable of ∝")
        if var.sort == INTEGER:
            parts = [self._case(var, as_term(start)), self._case(var, var + 1, var >= start)]
            return self._split(parts, covers=[var >= start])
        if var.sort != PARTITION:
            raise TypeError(f"Induction needs an integer or a partition, and {var} is a {var.sort}")
        block = block or Symbol("j", INTEGER)
        if (
            block in self.claim.symbols
            or block.sort != INTEGER
            or any(block in h.fixed for h in self.hypotheses)
        ):
            raise ValueError(f"{block} is in use: pass another integer symbol as `block`")
        joins = self._case(var, join(var, block), block >= 1, block <= blocks(var))
        joins.block = block
        return self._split([self._case(var, empty), joins, self._case(var, open_block(var))], covers=[])

    def _case(self, var: Symbol, value: Term, *known: Term) -> Proof:
        claim = self.claim.where({var: value})
        grows = var in value.free
        title = f"from ${latex(var)}$ to ${latex(value)}$" if grows else f"${latex(var)} = {latex(value)}$"
        # An outer hypothesis speaks of the variable as it was, so it cannot come along.
        outer = tuple(each for each in self.hypotheses if var not in each.fixed)
        case = Proof(replace(claim, given=(*known, *claim.given)), self._titled(title), outer)
        if grows and not self.claim.in_:
            # What an outer induction holds fixed stays fixed, or each could lean on the other.
            fixed = frozenset({var}).union(*(each.fixed for each in outer))
            own = Instance("the induction hypothesis", self.claim, fixed=fixed, case=case)
            case.hypotheses += (own,)
        return case

    def _titled(self, title: str) -> str:
        if self.title:
            return f"{self.title}, {title}"
        return f"The step {title}" if title.startswith("from") else f"The case {title}"

    def _split(self, parts: Iterable[Proof], covers: list[Term]) -> tuple[Proof, ...]:
        if self.steps or self.parts or self.noted:
            raise ValueError("Split a proof once, before its first step")
        self.parts, self.covers = tuple(parts), covers
        return self.parts


Chain = Proof  # a case that is not split further
