"""Looking for a proof in which no rule was named. Nothing here is trusted: the kernel judges what it finds.

The search is bounded by counts, not by the clock, so the same claim gets the same verdict.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from dpmath.proof.kernel.budget import budget
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.equality import equal, proportional
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.judgement import with_hints
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.rewriting import rewritings
from dpmath.proof.kernel.ties import tied_to
from dpmath.proof.tactics.citations import Citation, Fact, as_citations, reverse, rules_of, single_out, swap
from dpmath.proof.tactics.hints import hints_for
from dpmath.proof.tactics.proofs import Proof
from dpmath.proof.terms import INTEGER, ONE, Apply, Binder, Symbol, Term, add
from dpmath.proof.terms.definitions import Abbreviation

MOST_VERSIONS, MOST_MOVES, MOST_PAIRS = 14, 3, 50

# A term, and each rule on the way to it with the term that it gave.
Path = list[tuple[Citation, Term]]


def attempts(claim: Claim, library: Sequence[Fact]) -> Iterator[Proof]:
    """Proofs that seem to work: by the library's facts, and then by induction."""
    proof = Proof(claim)
    if _complete(proof, library):
        yield proof
    for var, start in _induction_variables(claim):
        proof = Proof(claim)
        with suppress(ValueError):  # a dimension
            base, step = proof.induction(var, start)
            if _complete(base, library) and (
                _complete_by_recurrence(step, claim) or _complete(step, library)
            ):
                yield proof


def _moves(term: Term, facts: Sequence[Fact]) -> list[Citation]:
    parts = list(dict.fromkeys(term.walk()))
    calls = [part for part in parts if isinstance(part, Apply)]
    hiding = {call.definition: None for call in calls if _hides_something(call)}
    ranges = [part for part in parts if isinstance(part, Binder) and part.domain.op == "range"]
    tests = [part for each in ranges for part in each.body.walk() if part.op == "=="]
    indices = [limit for each in ranges for limit in each.domain.args[:2] if limit.sort == INTEGER]
    indices += [
        side for test in tests for side in test.args if side.sort == INTEGER and side.free <= term.free
    ]
    singles = [single_out(index) for index in dict.fromkeys(indices)]
    return [*facts, *as_citations(list(hiding)), *singles, swap, reverse]


def _hides_something(call: Apply) -> bool:
    """Whether unfolding may show a rule more than algebra sees by itself."""
    if not isinstance(call.definition, Abbreviation) or has_integrals(call):
        return True
    return any(part.op in ("det", "apply", "partitions") for part in call.definition.body.walk())


def _versions(ctx: Context, term: Term, facts: Sequence[Fact]) -> dict[Term, Path]:
    """What a few moves can turn a term into, nearest first."""
    found: dict[Term, Path] = {term: []}
    waiting = [term]
    while waiting and len(found) < MOST_VERSIONS:
        current = waiting.pop(0)
        for rule in _moves(current, facts) if len(found[current]) < MOST_MOVES else ():
            moved = rewritings(ctx, current, rules_of([rule]), [])[0]
            if moved not in found and _is_sound(rule):
                found[moved] = [*found[current], (rule, moved)]
                waiting.append(moved)
    return found


def _is_sound(citation: Citation) -> bool:
    theorem = citation.cites.theorem if citation.cites else None
    with budget(math.inf):  # it may or may not have been judged already
        return theorem is None or theorem.holds


def _context(chain: Proof) -> Context:
    return with_hints(assuming(*chain.given), hints_for([chain.start, chain.goal]))


def _complete(chain: Proof, library: Sequence[Fact]) -> bool:
    """Add steps from the chain's last line to its goal, if some are found."""
    ctx, start, in_ = _context(chain), chain.lines[-1], chain.claim.in_
    facts = [*([chain.hypothesis] if chain.hypotheses else []), *library]

    def meet(left: Term, right: Term) -> bool:
        return proportional(ctx, left, right, tuple(tied_to(ctx, in_))) if in_ else equal(ctx, left, right)

    if meet(start, chain.goal):
        chain.qed()
        return True
    lefts, rights = (_versions(ctx, side, facts) for side in (start, chain.goal))
    pairs = sorted(product(lefts, rights), key=lambda pair: len(lefts[pair[0]]) + len(rights[pair[1]]))
    meeting = next((pair for pair in islice(pairs, 1, MOST_PAIRS) if meet(*pair)), None)
    if meeting is None:
        return False
    for rule, term in lefts[meeting[0]]:
        chain.step(term, by=rule)
    chain.proportional(meeting[1], in_=in_) if in_ else chain.step(meeting[1])
    back = rights[meeting[1]]
    for (rule, _), term in reversed(list(zip(back, [chain.goal, *(term for _, term in back)], strict=False))):
        chain.step(term, by=rule)
    return True


def _induction_variables(claim: Claim) -> Iterator[tuple[Symbol, int]]:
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
    ctx = _context(step)
    for factor in _growth_factors(ctx, step, smaller):
        with suppress(Unproved):
            rest = ctx.number_or_matrix(step.start - factor * smaller.lhs).term
            known = add(factor * smaller.rhs, rest)
            if equal(ctx, known, step.goal):
                step.step(add(factor * smaller.lhs, rest))
                step.step(known, by=step.hypothesis)
                step.qed()
                return True
    return False


def _growth_factors(ctx: Context, step: Proof, smaller: Claim) -> Iterator[Term]:
    yield ONE
    for larger, side in ((step.start, smaller.lhs), (step.goal, smaller.rhs)):
        with suppress(Unproved):
            if larger.sort.is_scalar:
                yield (ctx.scalar(larger) * ctx.scalar(side) ** -1).term
