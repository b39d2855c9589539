"""Slips in stating a claim that would make it say something else than its writer meant."""

from collections.abc import Iterable, Sequence

from dpmath.proof.terms import Binder, Symbol, Term


def require_conditions_in_scope(lines: Sequence[Term], given: Iterable[Term]) -> None:
    """Refuse a condition on the variable of a sum or an integral: it would not reach inside."""
    free = frozenset().union(*(line.free for line in lines))
    binders = [part for line in lines for part in line.walk() if isinstance(part, Binder)]
    for condition in given:
        for binder in binders:
            var = binder.var
            if var in condition.free - free and _says_more_of(condition, var, binder.body):
                limits = ", ".join(map(str, binder.domain.args[:2]))
                quantifier = f"ForAll({var}, {limits}," if binder.domain.op == "range" else f"Always({var},"
                raise ValueError(
                    f"The condition {condition} does not reach the {var} of {binder}, which runs over its "
                    f"own range. If it holds for every {var}, write {quantifier} condition)."
                )


def _says_more_of(condition: Term, var: Symbol, body: Term) -> bool:
    """Whether it speaks of something in the body at `var`, rather than merely of where `var` lies."""
    indexed = (part for part in condition.walk() if part.op in ("call", "entry", "size", "label"))
    if any(var in part.free and part.args[0].free & body.free for part in indexed):
        return True
    return condition.op == "==" and bool((condition.free - {var}) & body.free)
