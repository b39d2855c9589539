"""What has been assumed, kept in the forms in which the rules look it up."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Matrix
from dpmath.proof.kernel.algebra.polynomials import Poly, factorise
from dpmath.proof.kernel.conditions.inequalities import Bound
from dpmath.proof.kernel.conditions.logic import RELATIONS, conjuncts
from dpmath.proof.kernel.conditions.polynomial_signs import bounds_for, polynomial_of
from dpmath.proof.kernel.conditions.signs import NIL, NOT_NIL, POSITIVE, Sign
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.integrals import open_integrals
from dpmath.proof.kernel.normal.linear import without_scale
from dpmath.proof.terms import INTEGER, Binder, Term

if TYPE_CHECKING:
    from dpmath.proof.kernel.context import Context


@dataclass(frozen=True)
class Facts:
    bounds: tuple[Bound, ...] = ()
    nonzero: frozenset[Poly] = frozenset()
    solved: Mapping[Atom, Term] = field(default_factory=dict)  # atoms that an equation replaces
    stated: tuple[Term, ...] = ()  # conditions on matrices, as they were given
    definite: frozenset[Matrix] = frozenset()
    universals: tuple[Binder, ...] = ()
    convergent: frozenset[Term] = frozenset()


def extended(ctx: Context, condition: Term) -> Facts:
    """A context's facts and one more, which is not a conjunction."""
    facts = ctx.facts
    if isinstance(condition, Binder):
        parts = (Binder("forall", condition.var, condition.domain, p) for p in conjuncts([condition.body]))
        return replace(facts, universals=(*facts.universals, *parts))
    try:
        if condition.op == "converges":
            return replace(facts, convergent=facts.convergent | open_integrals(ctx, condition.args[0]))
        if condition.op in RELATIONS and condition.args[0].sort.is_scalar:
            return _with_sign(ctx, polynomial_of(ctx, condition), RELATIONS[condition.op])
        facts = replace(facts, stated=(*facts.stated, condition))
        if condition.op == "positive_definite":
            stating = ctx.knowing(facts)
            scale, rest = without_scale(stating, stating.matrix(condition.args[0]))
            if stating.sign(scale) == POSITIVE:
                return replace(facts, definite=facts.definite | {rest})
    except Unproved:
        pass  # to forget an assumption is safe
    return facts


def _with_sign(ctx: Context, poly: Poly, sign: Sign) -> Facts:
    facts = ctx.facts
    nonzero = {factor for factor, _ in factorise(poly)[1]} if 0 not in sign else set()
    if sign == NOT_NIL:
        sign &= ctx.sign_of_polynomial(poly)
    bounds = bounds_for(poly, sign)
    zeros = (b.poly for b in bounds if sign == NIL or not (b.strict or 1 in ctx.sign_of_polynomial(b.poly)))
    solved = dict(islice(_solutions(next(zeros, Poly())), 1))
    return replace(
        facts,
        bounds=(*facts.bounds, *bounds),
        nonzero=facts.nonzero | nonzero,
        solved={**facts.solved, **solved},
    )


def _solutions(zero: Poly) -> Iterator[tuple[Atom, Term]]:
    """Each atom that an equation can be solved for, the most involved first, with its value."""
    for atom in sorted(zero.atoms, key=lambda each: (_newest(each), len(each), each), reverse=True):
        parts = zero.collect(atom.__eq__)
        slope, rest = parts.get(((atom, 1),)), parts.get((), Poly())
        if slope is None or slope.atoms or len(parts) > 1 + bool(rest):
            continue
        value = rest.scaled(-1 / slope.constant)
        if not any(atom in other for other in value.atoms) and (atom.term.sort != INTEGER or value.is_whole):
            yield atom, value.term


def _newest(atom: Atom) -> int:
    return max((symbol.serial for symbol in atom.term.free), default=0)
