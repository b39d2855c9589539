"""Variables that a claim's conditions tie to others.

Given z = x − y, nothing can vary z alone. Then "∝ in z" and "the slope in x" do not say what they seem to.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Ambiguous, Unproved
from dpmath.proof.kernel.logic import conjuncts
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.terms import Apply, Binder, Symbol, Term
from dpmath.proof.terms.constructors import Eq
from dpmath.proof.terms.definitions import Abbreviation, unfolded


def tied_to(ctx: Context, variables: Iterable[Symbol]) -> frozenset[Symbol]:
    """The variables, and every symbol that a chain of equations links to one of them."""
    if not (found := frozenset(variables)):
        return found
    equations = [[each] for each in ctx.facts.stated if _equates(ctx, each)]
    equations += [[atom.term, value] for atom, value in ctx.facts.solved.items()]
    while True:
        linking = [terms for terms in equations if any(term.free & found for term in terms)]
        linked = found.union(*(_moving(term, found) for terms in linking for term in terms))
        if linked == found:
            return found
        found = linked


def _equates(ctx: Context, condition: Term) -> bool:
    """Whether a condition has an equation in it, or an inequality that the others make one, as x ≤ y ≤ x."""
    if isinstance(condition, Binder):
        with suppress(Unproved):
            _, inner, body = ctx.enter(condition)
            if any(_equates(inner, part) for part in conjuncts([body])):
                return True
    if condition.op in ("<=", ">=") and ctx.holds(Eq(*condition.args)):
        return True
    return any(part.op == "==" for part in condition.walk())


def _moving(term: Term, variables: frozenset[Symbol]) -> frozenset[Symbol]:
    """The free symbols, but for the sizes of matrices and the range over which the variables are run."""
    if isinstance(term, Binder) and term.op != "derivative":
        inside = _moving(term.body, variables) - {term.var}
        return inside if inside & variables else inside | term.domain.free
    if isinstance(term, Symbol):
        return frozenset({term})
    sized = term.op in ("identity", "zeros")
    return frozenset().union(*(_moving(arg, variables) for arg in term.args if not sized))


def require_free_to_vary(ctx: Context, claim: Claim) -> None:
    """Refuse ∝ in a variable that has one value, and a slope that holds still what must move with it."""
    for var in claim.in_:
        if var.sort.is_scalar and not ctx.written_form(var).free:
            raise Ambiguous("the conditions leave", var, "only one value, so ∝ in it says nothing")
    _require_untied(ctx, claim.lhs, claim.rhs)
    for condition in claim.given:
        if any(_slopes(condition)):
            _require_untied(assuming(*(each for each in claim.given if not any(_slopes(each)))), condition)


def _require_untied(ctx: Context, *terms: Term) -> None:
    for slope in (each for term in terms for each in _slopes(term)):
        others = (tied_to(ctx, [slope.var]) - {slope.var}) & slope.body.free
        if others and slope.domain.args == (slope.var,):
            other = min(others, key=lambda symbol: symbol.name)
            raise Ambiguous(
                "the conditions tie", other, "to", slope.var,
                "so the derivative may or may not hold it still.",
                "Substitute the equation: into the function for a total derivative, into the derivative",
                "for a partial one",
            )  # fmt: skip


def _slopes(term: Term) -> Iterator[Binder]:
    for part in term.walk():
        if isinstance(part, Binder) and part.op == "derivative":
            yield part
        elif isinstance(part, Apply) and isinstance(part.definition, Abbreviation):
            yield from _slopes(unfolded(part.definition, part.args))
