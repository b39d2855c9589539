"""Derivatives by one entry of a matrix or one member of a family, written with the plain derivative."""

from functools import reduce
from operator import and_

from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.substitution import body_at, rebuild
from dpmath.proof.terms.tree import DOMAIN, INTEGER, Binder, Symbol, Term, TermLike, as_term


def Derivative(variable: Term, body: TermLike) -> Term:
    """The derivative by a number, a vector, a matrix, an entry ``A[i, j]`` or a member ``w[j]``.

    By a matrix A it is the G with df = tr(Gᵀ dA), and by a symmetric one the symmetric such G.
    """
    variable, body = as_term(variable), as_term(body)
    if variable.op == "entry":
        return build.entry(Derivative(variable.args[0], body), *variable.args[1:])
    is_member = variable.op == "call" and isinstance(variable.args[0], Symbol)
    if not is_member or set(variable.args[0].sort.takes) != {INTEGER}:
        return build.Derivative(variable, body)
    family, *place = variable.args
    serial = 1 + max(part.serial for part in (*body.walk(), *variable.walk()) if isinstance(part, Symbol))
    moved = Symbol("u", variable.sort, serial=serial)

    def with_moved(term: Term) -> Term:
        if family not in term.free:
            return term
        if term == family and len(place) == 1:
            return build.Lambda(index := Symbol("k", INTEGER, serial=serial), with_moved(family[index]))
        if term == family:
            raise TypeError(f"To differentiate by {variable}, write out each member of {family} that is used")
        if isinstance(term, Binder):
            hides = term.var in variable.free
            var = Symbol(term.var.name, term.var.sort, serial=serial + term.height) if hides else term.var
            return Binder(term.op, var, with_moved(term.domain), with_moved(body_at(term, var)))
        if term.op == "call" and term.args[0] == family:
            indices = [with_moved(index) for index in term.args[1:]]
            return build.cases(reduce(and_, map(build.Eq, indices, place)), moved, family(*indices))
        return rebuild(term, tuple(map(with_moved, term.args)))

    return Binder("derivative", moved, Term("at", (variable,), DOMAIN), with_moved(body))


def varied(derivative: Binder) -> Term:
    """What a derivative is by. Inside another by the same family, its member stands last in a `cases`."""
    (point,) = derivative.domain.args
    while point.op == "cases":
        point = point.args[2]
    return point
