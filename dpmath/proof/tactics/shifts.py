"""Two sums or products that differ only in where they start, so that all but their end terms cancel."""

from contextlib import suppress
from itertools import permutations

from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.tactics.citations import rules_of, single_out
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.writing import readable
from dpmath.proof.terms import Binder, Term
from dpmath.proof.terms.substitution import body_at, rebuild


def cancel_shifted(desk: Desk, term: Term) -> list[Step] | None:
    """Take the first term out of one of them, and let the rest cancel."""
    if term.op not in ("add", "mul", "div") or has_integrals(term):
        return None
    runs = [
        part
        for part in dict.fromkeys(term.walk())
        if isinstance(part, Binder) and part.op in ("sum", "product")
    ]
    for early, late in permutations(
        (run for run in runs if run.free <= term.free and len(run.domain.args) == 2), 2
    ):
        if (early.op, early.domain, early.sort) == (
            late.op,
            late.domain,
            late.sort,
        ) and early.domain.op == "range":
            with suppress(Unproved):
                var, inner, body = desk.ctx.enter(late)
                cut = single_out(early.domain.args[0])
                if equal(inner, body_at(early, var + 1), body, splits=0) and (
                    apart := rules_of([cut])[0].rewrite(desk.ctx, early, {})
                ):
                    line = readable(desk.ctx, _with(term, early, apart))
                    return [step(line, "The two run over the same terms, but for one at each end.", cut)]
    return None


def _with(term: Term, old: Term, new: Term) -> Term:
    if term == old or isinstance(term, Binder):
        return new if term == old else term
    return rebuild(term, tuple(_with(arg, old, new) for arg in term.args))
