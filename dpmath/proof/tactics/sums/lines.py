"""What the tactics for sums share when they write their lines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeGuard

from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE, Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import is_infinite
from dpmath.proof.kernel.normal.forms import plain_polynomial
from dpmath.proof.kernel.normal.sums import MOST_TERMS_WRITTEN_OUT
from dpmath.proof.kernel.rewriting import rewritings
from dpmath.proof.tactics.citations import Citation, rules_of
from dpmath.proof.tactics.tidying import rebound
from dpmath.proof.tactics.writing import product, readable
from dpmath.proof.terms import ONE, Binder, Symbol, Term, TermLike
from dpmath.proof.terms.constructors import index_range
from dpmath.proof.terms.substitution import rebuild


def is_run(term: Term, *ops: str) -> TypeGuard[Binder]:
    """Whether this is a sum or a product, as `ops` allows, over a range that skips nothing."""
    return term.op in ops and term.args[1].op == "range" and len(term.args[1].args) == 2


def is_short(ctx: Context, run: Binder) -> bool:
    """Whether algebra alone writes out its terms."""
    lo, hi = run.domain.args
    length = None if is_infinite(run.domain) else ctx.scalar(hi - lo + 1).number
    return length is not None and length <= MOST_TERMS_WRITTEN_OUT


def like(run: Binder, var: Symbol, lo: TermLike, hi: TermLike, body: Term) -> Binder:
    """A sum or product with the index of `run`, and a body that is written in the opened variable."""
    return rebound(Binder(run.op, run.var, index_range(lo, hi), run.body), var, body)


def written(ctx: Context, value: Ratio | Term) -> Term:
    return readable(ctx, value.term if isinstance(value, Ratio) else value)


def moved(ctx: Context, term: Term, var: Symbol, value: Term) -> Term:
    """The term at another index."""
    return plainly(ctx, term.subs({var: value}))


def plainly(ctx: Context, term: Term) -> Term:
    """The term with k + 1 − 1, 0! and the like worked out, and nothing else changed."""

    def visit(part: Term) -> Term | None:
        if part.op == "factorial" and not part.free and ctx.scalar(part).number == 1:
            return ONE
        if part.op == "mul" and part.sort.is_scalar:
            return product(replaced(arg, visit) for arg in part.args)
        if part.op == "pow" and plain_polynomial(part.args[1]) in (Scalar(), SCALAR_ONE):
            return replaced(part.args[0], visit) if ctx.scalar(part.args[1]) else ONE
        if part.op == "add" and (form := plain_polynomial(part)) is not None:
            linear = all(sum(times for _, times in monomial) < 2 for monomial in form.ratio.top.terms)
            if linear and part.sort.accepts((plain := readable(ctx, part)).sort):
                return plain
        return None

    return replaced(term, visit)


def replaced(term: Term, visit: Callable[[Term], Term | None]) -> Term:
    """The term with each outermost part for which `visit` has an answer replaced. Binders are not entered."""
    if (answer := visit(term)) is not None:
        return answer
    if isinstance(term, Binder) or not term.args:
        return term
    return rebuild(term, tuple(replaced(arg, visit) for arg in term.args))


def rewritten(ctx: Context, term: Term, cited: Sequence[Citation]) -> Term:
    """The term after the citations. `Unproved`, with the reason, if one of them does not apply."""
    for citation in cited:
        failures: list[Unproved] = []
        before, term = term, rewritings(ctx, term, rules_of([citation]), failures)[0]
        if term == before:
            raise failures[0] if failures else Unproved()
    return term
