"""Working out a gradient, or a derivative by one member of a family, as steps of their own."""

from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.kernel.rewriting import rewritings
from dpmath.proof.tactics.citations import rules_of, single_out
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.writing import readable
from dpmath.proof.terms import Binder, Term


def differentiate(desk: Desk, term: Term) -> list[Step] | None:
    if not (isinstance(term, Binder) and term.op == "derivative") or has_integrals(term):
        return None
    (point,) = term.domain.args
    if point.op != "call" and not point.sort.shape:
        return None
    why = r"Bring the differential to the form $\operatorname{tr}(G^\top dX)$, and read off $G$."
    steps = [step(readable(desk.ctx, term), why if point.sort.shape else "Differentiate term by term.")]
    if point.op == "call":
        moves = [single_out(index) for index in point.args[1:]]
        singled = rewritings(desk.ctx, steps[0].term, rules_of(moves), [])[0]
        steps.append(step(readable(desk.ctx, singled), "Only the terms with this index are left.", moves))
    return steps
