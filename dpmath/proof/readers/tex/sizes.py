"""The sizes of vectors and matrices, kept as general as the formula allows.

Each starts with sizes of its own. When two must be equal they are joined, and the formula is read again.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import mul

from dpmath.proof.readers.tex.nodes import Node
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.terms import INTEGER, ONE, PARTITION, POINT, ZERO, Symbol, Term, shape
from dpmath.proof.terms.constructors import zeros

_OWN = "size of "


class ReadAgain(Exception):
    """Something was learnt about a symbol that has already been made."""


class Misfit(Unreadable):
    """The shapes of vectors and matrices do not fit, in the `part` if that is known."""

    part: Node | None = None


class Sizes:
    def __init__(self) -> None:
        self.joined: dict[Term, Term] = {}

    def own(self, label: str) -> Term:
        return self.find(Symbol(_OWN + label, INTEGER))

    def find(self, size: Term) -> Term:
        if size.op == "mul":
            return times(*map(self.find, size.args))
        return self.find(self.joined[size]) if size in self.joined else size

    def join(self, *pairs: tuple[Term, Term]) -> None:
        different = [each for pair in pairs if pair[0] != pair[1] for each in _factor_by_factor(*pair)]
        for pair in different:
            # A vector's size stands for those that are joined to it, so that none of them can become 1.
            one, other = sorted(
                map(self.find, pair), key=lambda each: (is_unnamed(each), not _is_a_length(each))
            )
            if one != other and (not is_unnamed(other) or (one == ONE and _is_a_length(other))):
                raise Misfit("the shapes of its vectors and matrices do not fit")
            self.joined.update({other: one} if one != other else {})
        if different:
            raise ReadAgain

    def square(self, term: Term) -> Term:
        rows, columns = shape(term)
        self.join((rows, columns))
        return term

    def alike(self, terms: Sequence[Term]) -> list[Term]:
        """Terms that are added or compared. A 0 among them takes the others' shape."""
        if any(term.sort.takes or term.sort in (PARTITION, POINT) for term in terms):
            return list(terms)
        first, *others = [term for term in terms if term != ZERO] or [ZERO]
        self.join(*(pair for other in others for pair in zip(shape(first), shape(other), strict=True)))
        return [zeros(*shape(first)) if term == ZERO else term for term in terms]

    def product(self, factors: Sequence[Term]) -> Term:
        """In A xᵀy the last two make a number before A meets them."""
        done: list[Term] = []
        for factor in factors:
            rows, last = shape(factor)[0], next((each for each in reversed(done) if each.sort.shape), None)
            if last is None or not factor.sort.shape or (rows == ONE and shape(last)[1] != ONE):
                done.append(factor)
                continue
            if shape(last)[1] == ONE and rows != ONE:
                raise Misfit("a column vector stands before another vector or a matrix")
            self.join((shape(last)[1], rows))
            start = max(place for place, each in enumerate(done) if each is last)
            done[start:] = [reduce(mul, [*done[start:], factor])]
        arrays = [each for each in done if each.sort.shape]
        if len(arrays) > 1:
            self.join((shape(arrays[0])[1], shape(arrays[1])[0]))
        return reduce(mul, done)


def times(*sizes: Term) -> Term:
    """Once they have names they are sorted, since m n and n m would be two sizes to a sort."""
    factors = [each for size in sizes for each in (size.args if size.op == "mul" else [size]) if each != ONE]
    return reduce(mul, (factors if any(map(is_unnamed, factors)) else sorted(factors, key=str)) or [ONE])


def _factor_by_factor(one: Term, other: Term) -> Iterable[tuple[Term, Term]]:
    """The sizes of two Kronecker products are taken to agree in each factor."""
    if not (one.op == other.op == "mul" and len(one.args) == len(other.args)):
        return [(one, other)]
    left, right = Counter(one.args), Counter(other.args)
    if left == right:
        return zip(one.args, other.args, strict=True)
    return zip((left - right).elements(), (right - left).elements(), strict=True)


def is_unnamed(size: Term) -> bool:
    return isinstance(size, Symbol) and size.name.startswith(_OWN)


def _is_a_length(size: Term) -> bool:
    return is_unnamed(size) and size.label[0].endswith("vector")
