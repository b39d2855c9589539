"""Adding a condition to what is assumed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from dpmath.proof.kernel.algebra.atoms import Atom, term_key
from dpmath.proof.kernel.algebra.polynomials import Poly, factorise
from dpmath.proof.kernel.algebra.signs import NIL, NOT_NIL, POSITIVE, Sign
from dpmath.proof.kernel.conditions.polynomial_signs import bounds_for, polynomial_of
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.facts import Facts
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import RELATIONS, conjuncts
from dpmath.proof.kernel.normal.blocks import corners_and_complements
from dpmath.proof.kernel.normal.integrals import open_integrals
from dpmath.proof.kernel.normal.linear import without_scale
from dpmath.proof.kernel.normal.logarithms import difference_of_logarithms
from dpmath.proof.terms import INTEGER, ZERO, Binder, Symbol, Term
from dpmath.proof.terms.constructors import is_positive_definite
from dpmath.proof.terms.substitution import rebuild


def extended(ctx: Context, condition: Term) -> Facts:
    """A context's facts and one more, which is not a conjunction."""
    try:
        facts = _in_usable_form(ctx, condition)
    except Unproved:
        facts = ctx.facts  # to forget an assumption is safe
    return replace(facts, stated=facts.stated | {condition})


def _in_usable_form(ctx: Context, condition: Term) -> Facts:
    facts = ctx.facts
    if isinstance(condition, Binder):
        parts = (Binder("forall", condition.var, condition.domain, p) for p in conjuncts([condition.body]))
        return replace(facts, universals=tuple(dict.fromkeys([*facts.universals, *parts])))
    if condition.op == "converges":
        found = open_integrals(ctx, condition.args[0])
        for_all = sorted((each for each in found if isinstance(each, Binder)), key=term_key)
        return replace(facts, convergent=facts.convergent | found, universals=(*facts.universals, *for_all))
    if condition.op in RELATIONS and condition.args[0].sort.is_scalar:
        facts = _with_sign(ctx, polynomial_of(ctx, condition), RELATIONS[condition.op])
        difference = ctx.scalar(condition.args[0] - condition.args[1])
        if condition.op != "==" and len(difference.terms) == 2:
            knowing = ctx.knowing(facts)
            if (logarithms := difference_of_logarithms(knowing, difference)) is not None:
                return knowing.assume(rebuild(condition, (logarithms, ZERO))).facts
    if condition.op == "positive_definite":
        stating = ctx.knowing(replace(facts, stated=facts.stated | {condition}))
        scale, rest = without_scale(stating, stating.matrix(condition.args[0]))
        if stating.sign(scale) == POSITIVE:
            knowing = ctx.knowing(replace(facts, definite=facts.definite | {rest}))
            return knowing.assume(
                *map(is_positive_definite, corners_and_complements(condition.args[0]))
            ).facts
    if condition.op == "==" and condition.args[0].sort.shape:
        for name, value in (condition.args, condition.args[::-1]):
            is_new = isinstance(name, Symbol) and Atom(name) not in facts.solved
            if is_new and name not in (written := ctx.written_form(value)).free:
                return replace(facts, solved={**facts.solved, Atom(name): written})
    return facts


def _with_sign(ctx: Context, poly: Poly, sign: Sign) -> Facts:
    facts = ctx.facts
    nonzero = {factor for factor, _ in factorise(poly)[1]} if 0 not in sign else set()
    if sign == NOT_NIL:
        sign &= ctx.sign_of_polynomial(poly)
    bounds = bounds_for(poly, sign)
    zeros = (b.poly for b in bounds if sign == NIL or not (b.strict or 1 in ctx.sign_of_polynomial(b.poly)))
    solved = dict(islice(_solutions(next(zeros, Poly())), 1))
    # No later question looks inside these atoms on this bound's account.
    bounds += [b for atom in sorted(poly.atoms) if atom.has_inner_context for b in ctx.knowledge_of(atom)[1]]
    return replace(
        facts,
        bounds=tuple(dict.fromkeys([*facts.bounds, *bounds])),
        nonzero=facts.nonzero | nonzero,
        solved={**facts.solved, **solved},
    )


def _solutions(zero: Poly) -> Iterator[tuple[Atom, Term]]:
    """Each atom that an equation can be solved for, the most involved first, with its value."""
    for atom in sorted(zero.atoms, key=lambda each: (_newest(each), each.term.weight, each), reverse=True):
        parts = zero.collect(atom.__eq__)
        slope, rest = parts.get(((atom, 1),)), parts.get((), Poly())
        if slope is None or slope.atoms or len(parts) > 1 + bool(rest):
            continue
        value = rest.scaled(-1 / slope.constant)
        if not any(other.holds(atom) for other in value.atoms) and (
            atom.term.sort != INTEGER or value.is_whole
        ):
            yield atom, value.term


def _newest(atom: Atom) -> int:
    return max((symbol.serial for symbol in atom.term.free), default=0)
