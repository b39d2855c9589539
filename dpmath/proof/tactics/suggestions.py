"""Recognising a sum over a row of binomial coefficients. The suggestion is checked after."""

from collections.abc import Mapping

from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import ONE, Apply, Binder, Term
from dpmath.proof.terms.constructors import Lambda
from dpmath.proof.terms.functions import binomial
from dpmath.proof.terms.substitution import rebuild


def _without(term: Term, factor: Term) -> Term:
    if term == factor:
        return ONE
    return (
        term if isinstance(term, Binder) else rebuild(term, tuple(_without(arg, factor) for arg in term.args))
    )


def binomial_row(ctx: Context, total: Binder) -> Mapping[str, Term]:
    for part in total.body.walk():
        if isinstance(part, Apply) and part.definition is binomial and part.args[1] == total.var:
            return {"n": part.args[0] - 1, "f": Lambda(total.var, _without(total.body, part))}
    raise Unproved("it holds no binomial coefficient")
