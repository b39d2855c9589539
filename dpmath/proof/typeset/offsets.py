"""Tidying the sums that substitution leaves, such as n + 1 - 1, for display alone."""

from fractions import Fraction

from dpmath.proof.terms import Binder, Number, Term, add
from dpmath.proof.terms.substitution import rebuild
from dpmath.proof.typeset.shapes import without_sign


def folded(term: Term) -> Term:
    """The term with the numbers in each sum added up, where it has several or a zero."""
    if isinstance(term, Binder):
        return Binder(term.op, term.var, folded(term.domain), folded(term.body))
    term = rebuild(term, tuple(map(folded, term.args)))
    if term.op != "add":
        return term
    first, *rest = term.args
    parts = [*(first.args if first.op == "add" else [first]), *rest]
    numbers = [number for number in map(_number, parts) if number is not None]
    if len(numbers) < 2 and 0 not in numbers:
        return term
    others, total = [part for part in parts if _number(part) is None], sum(numbers, Fraction(0))
    return add(*others) if others and not total else add(*others, Number(total))


def _number(term: Term) -> Fraction | None:
    negative, size = without_sign(term)
    if not isinstance(size, Number):
        return None
    return -size.value if negative else size.value
