"""What is left to show, and how a case split or an induction divides it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.logic import negation
from dpmath.proof.terms import INTEGER, PARTITION, Binder, Number, Symbol, Term, condition
from dpmath.proof.terms.constructors import blocks, empty, join, open_block, tr
from dpmath.proof.terms.definitions import is_index
from dpmath.proof.terms.expectations import unlabelled
from dpmath.proof.terms.sealed import Sealed


@dataclass(frozen=True)
class Premise(Sealed):
    """A claim that a proof may use, for all values of its symbols but the `fixed` ones."""

    claim: Claim
    fixed: frozenset[Symbol] = frozenset()


@dataclass(frozen=True)
class Goal(Sealed):
    claim: Claim
    premises: tuple[Premise, ...] = ()


@dataclass(frozen=True)
class Cases(Sealed):
    """The case in which `test` holds, and the case in which it does not."""

    test: Term

    def goals(self, goal: Goal) -> list[Goal]:
        if not condition(self.test).free.isdisjoint(goal.claim.in_):
            raise ValueError(
                f"A ∝ claim cannot be split on {self.test}: each case could have its own constant"
            )
        sides = self.test, negation(self.test)
        return [replace(goal, claim=replace(goal.claim, given=(*goal.claim.given, side))) for side in sides]

    @property
    def subject(self) -> Term:
        return self.test

    @property
    def covering(self) -> list[Term]:
        """What must hold for the goals to cover every case."""
        return [self.test | negation(self.test)]


@dataclass(frozen=True)
class Probe(Sealed):
    """That ∫ M = R, for matrices, follows from ∫ tr(BᵀM) = tr(BᵀR) for every B: take one entry at a time."""

    subject: Symbol
    covering: tuple[Term, ...] = ()

    def goals(self, goal: Goal) -> list[Goal]:
        probe, claim, integral = self.subject, goal.claim, unlabelled(goal.claim.lhs)
        if claim.in_ or not (isinstance(integral, Binder) and integral.op in ("sum", "integral")):
            raise ValueError("Only an equation whose left side is an integral or a sum can be probed")
        taken = {*claim.symbols, integral.var}.union(*(each.fixed for each in goal.premises))
        if not isinstance(probe, Symbol) or probe.sort != integral.sort or probe in taken:
            raise ValueError(f"The probe must be a new symbol for a {integral.sort}, and {probe} is not")
        lhs = Binder(integral.op, integral.var, integral.domain, tr(probe.T * integral.body))
        return [replace(goal, claim=replace(claim, lhs=lhs, rhs=tr(probe.T * claim.rhs)))]


@dataclass(frozen=True)
class Induction(Sealed):
    """The cases `start` and n + 1 of an integer, or empty, join (to `block`) and open of a partition."""

    var: Symbol
    start: int = 0
    block: Symbol = Symbol("j", INTEGER)  # noqa: RUF009

    def __post_init__(self) -> None:
        if not isinstance(self.var, Symbol) or self.var.sort not in (INTEGER, PARTITION):
            raise TypeError(f"Induction needs a symbol for an integer or a partition, not {self.var}")
        # A symbol could be set anew in each use of the hypothesis, and the descent would have no end.
        if type(self.start) is not int:
            raise TypeError(f"Induction starts from a fixed whole number, not from {self.start}")
        if not is_index(self.block):
            raise TypeError(f"An item may join any block, so `block` is an integer symbol, not {self.block}")

    def goals(self, goal: Goal) -> list[Goal]:
        var, block, claim = self.var, self.block, goal.claim
        terms = (claim.lhs, claim.rhs, *claim.given)
        if any(var in part.sort.free for term in terms for part in term.walk()) or var in claim.in_:
            raise ValueError(f"Induction cannot run over {var}, which is a dimension or a variable of ∝")
        if var.sort == INTEGER:
            return [self._case(goal, Number(self.start)), self._case(goal, var + 1, var >= self.start)]
        if block in (*claim.symbols, *claim.in_) or any(block in each.fixed for each in goal.premises):
            raise ValueError(f"{block} is in use: pass another integer symbol as `block`")
        joins = self._case(goal, join(var, block), block >= 1, block <= blocks(var))
        return [self._case(goal, empty), joins, self._case(goal, open_block(var))]

    def _case(self, goal: Goal, value: Term, *known: Term) -> Goal:
        claim = goal.claim.where({self.var: value})
        # An outer hypothesis speaks of the variable as it was, so it cannot come along.
        premises = tuple(each for each in goal.premises if self.var not in each.fixed)
        if self.var in value.free and not claim.in_:
            # What an outer induction holds fixed stays fixed, or each could lean on the other.
            fixed = frozenset({self.var}).union(*(each.fixed for each in premises))
            premises += (Premise(goal.claim, fixed),)
        return Goal(replace(claim, given=(*known, *claim.given)), premises)

    @property
    def subject(self) -> Term:
        return self.var

    @property
    def covering(self) -> list[Term]:
        return [self.var >= self.start] if self.var.sort == INTEGER else []
