"""Guessing an induction on an upper limit, or on the argument of a recursion."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.tactics.proofs import Proof
from dpmath.proof.tactics.writing import product, readable
from dpmath.proof.terms import INTEGER, ONE, Apply, Symbol, Term, add


def attempts(claim: Claim, complete: Callable[[Proof], bool]) -> Iterator[Proof]:
    """Inductions whose cases `complete` can fill in."""
    for var, start in _variables(claim):
        proof = Proof(claim)
        with suppress(ValueError):  # a dimension
            base, step = proof.induction(var, start)
            if complete(base) and (_complete_by_recurrence(step, claim) or complete(step)):
                yield proof


def _variables(claim: Claim) -> Iterator[tuple[Symbol, int]]:
    """Integers in an upper limit or a recursion, each with the value at which it starts."""
    parts = [part for side in (claim.lhs, claim.rhs) for part in side.walk()]
    places = [part.args[1] for part in parts if part.op == "range"]
    places += [arg for part in parts if isinstance(part, Apply) for arg in part.args]
    ctx = assuming(*claim.given)
    for var in claim.symbols if not claim.in_ else ():
        if var.sort == INTEGER and any(var in place.free for place in places):
            start = next((each for each in (3, 2, 1, 0) if ctx.holds(var >= each)), None)
            if start is not None:
                yield var, start


def _complete_by_recurrence(step: Proof, smaller: Claim) -> bool:
    """Write the left side as a multiple of the smaller case's plus a rest, and use the hypothesis there."""
    ctx = assuming(*step.given)
    for factor in _growth_factors(ctx, step, smaller):
        with suppress(Unproved):
            rest = readable(ctx, step.start - factor * smaller.lhs)
            known = add(product([factor, smaller.rhs]), rest)
            if equal(ctx, known, step.goal):
                step.step(add(product([factor, smaller.lhs]), rest), why="Set the smaller case apart.")
                step.step(known, by=step.hypothesis, why="The claim holds for that.")
                step.qed()
                return True
    return False


def _growth_factors(ctx: Context, step: Proof, smaller: Claim) -> Iterator[Term]:
    yield ONE
    for larger, side in ((step.start, smaller.lhs), (step.goal, smaller.rhs)):
        with suppress(Unproved):
            if larger.sort.is_scalar:
                yield readable(ctx, (ctx.scalar(larger) * ctx.scalar(side) ** -1).term)
