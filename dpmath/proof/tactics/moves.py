"""Trying a few moves on each side, blindly, until the two meet."""

import math
from collections.abc import Callable, Sequence
from itertools import islice, product

from dpmath.proof.kernel.budget import budget
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.kernel.rewriting import rewritings
from dpmath.proof.tactics.citations import Citation, Fact, as_citations, reverse, rules_of, single_out, swap
from dpmath.proof.tactics.desk import Desk
from dpmath.proof.tactics.matching import may_occur_in
from dpmath.proof.tactics.proofs import Step, backwards
from dpmath.proof.terms import INTEGER, Apply, Binder, Term
from dpmath.proof.terms.definitions import Abbreviation
from dpmath.proof.terms.expectations import unlabelled

MOST_VERSIONS, MOST_MOVES, MOST_PAIRS = 14, 3, 50


def between(
    desk: Desk,
    left: Term,
    right: Term,
    facts: Sequence[Fact],
    meet: Callable[[Desk, Term, Term], list[Step] | None],
) -> list[Step] | None:
    lefts, rights = (_versions(desk.ctx, side, facts) for side in (left, right))
    pairs = sorted(product(lefts, rights), key=lambda pair: len(lefts[pair[0]]) + len(rights[pair[1]]))
    for first, second in islice(pairs, 1, MOST_PAIRS):
        if middle := meet(desk, first, second):
            return [*lefts[first], *middle, *backwards(right, rights[second])]
    return None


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
    fitting = [fact for fact in facts if may_occur_in(unlabelled(fact.premise.claim.lhs), term)]
    return [*fitting, *as_citations(list(hiding)), *singles, swap, reverse]


def _hides_something(call: Apply) -> bool:
    """Whether unfolding may show a rule more than algebra sees by itself."""
    if not isinstance(call.definition, Abbreviation) or has_integrals(call):
        return True
    return any(part.op in ("det", "apply", "partitions") for part in call.definition.body.walk())


def _versions(ctx: Context, term: Term, facts: Sequence[Fact]) -> dict[Term, list[Step]]:
    """What a few moves can turn a term into, nearest first."""
    found: dict[Term, list[Step]] = {term: []}
    waiting = [term]
    while waiting and len(found) < MOST_VERSIONS:
        current = waiting.pop(0)
        for rule in _moves(current, facts) if len(found[current]) < MOST_MOVES else ():
            moved = rewritings(ctx, current, rules_of([rule]), [])[0]
            if moved not in found and _is_sound(rule):
                found[moved] = [*found[current], Step(moved, by=(rule,))]
                waiting.append(moved)
    return found


def _is_sound(citation: Citation) -> bool:
    theorem = citation.cites.theorem if citation.cites else None
    with budget(math.inf):  # it may or may not have been judged already
        return theorem is None or theorem.holds
