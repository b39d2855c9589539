"""Guessing the instance of a fact that fits a term. A guess is never trusted: the rule checks it."""

from collections.abc import Collection
from functools import lru_cache

from dpmath.proof.terms import Apply, Binder, Number, Symbol, Term, add
from dpmath.proof.terms.constructors import EVERYWHERE
from dpmath.proof.terms.definitions import Abbreviation, dimensions, unfolded
from dpmath.proof.terms.substitution import body_at


def may_match(pattern: Term, subject: Term) -> bool:
    """Whether two terms are enough alike to be worth comparing."""
    return _family(pattern) == _family(subject)


@lru_cache(maxsize=1 << 12)
def written_out(term: Term) -> Term:
    """The sum over partitions that a name such as mean_count(n, α) stands for. Any other term, as it is."""
    if isinstance(term, Apply) and isinstance(term.definition, Abbreviation):
        body = written_out(unfolded(term.definition, term.args))
        return body if isinstance(body, Binder) and body.domain.op == "partitions" else term
    return term


def may_occur_in(pattern: Term, term: Term) -> bool:
    """Whether some part of a term may match. It spares the search most of its blind tries."""
    families = _families(term)
    alike = _family(pattern) in families or _family(written_out(pattern)) in families
    return alike and _marks(pattern) <= _marks(term)


@lru_cache(maxsize=1 << 12)
def _families(term: Term) -> frozenset[object]:
    return frozenset(_family(each) for part in term.walk() for each in (part, written_out(part)))


@lru_cache(maxsize=1 << 14)
def _marks(term: Term) -> frozenset[object]:
    """The operators and recursions in a term that algebra does not bring in."""
    if isinstance(term, Apply) and isinstance(term.definition, Abbreviation):
        own = _marks(term.definition.body)
    elif isinstance(term, Apply) or term.op in (
        "blocks",
        "size",
        "label",
        "partitions",
        "counts",
        "integral",
    ):
        own = frozenset([term.label or term.op])
    else:
        own = frozenset()
    return own.union(*map(_marks, term.args))


def _family(term: Term) -> object:
    if isinstance(term, Binder):
        # In one dimension, all vectors are an interval, and so are all positive definite matrices.
        return term.op, None if term.op == "integral" else term.domain.op
    if term.op in ("add", "neg", "mul", "div", "pow"):
        return term.sort.is_scalar
    return term.op, term.label if isinstance(term, Apply) else None


def guess(pattern: Term, subject: Term, unknowns: Collection[Symbol]) -> dict[Symbol, Term]:
    """Values for the unknowns, read from the places where pattern and subject have one shape."""
    found: dict[Symbol, Term] = {}

    def offer(unknown: Term, value: Term) -> None:
        if not isinstance(unknown, Symbol) or unknown not in unknowns or unknown in found:
            return
        kinds = unknown.sort.kind, value.sort.kind
        fits = unknown.sort.accepts(value.sort) or (unknown.sort.free and kinds in _RESIZABLE)
        if fits and value.free <= subject.free:
            found[unknown] = value
            for dimension, size in dimensions(unknown.sort, value.sort):
                offer(dimension, size)

    def align(left: Term, right: Term) -> None:
        if isinstance(left, Symbol):
            offer(left, right)
        elif left.op == "add" and (shift := _shift(left)) is not None:
            if right.op == "add" and right.args[-1] == left.args[-1]:
                offer(left.args[0], add(*right.args[:-1]))
            elif right.sort.is_scalar:
                offer(left.args[0], right - shift)
        elif (left.op, left.label, len(left.args)) != (right.op, right.label, len(right.args)):
            return
        elif isinstance(left, Binder) and isinstance(right, Binder):
            align(left.domain, right.domain)
            for dimension, size in dimensions(left.var.sort, right.var.sort):
                offer(dimension, size)
            if left.body.op == "call" and left.body.args[1:] == (left.var,):
                offer(left.body.args[0], Binder("lambda", right.var, EVERYWHERE, right.body))
            elif left.var.sort == right.var.sort:
                bound = Symbol("bound", left.var.sort, serial=len(list(left.walk())))
                align(body_at(left, bound), body_at(right, bound))
        else:
            for pair in zip(left.args, right.args, strict=True):
                align(*pair)

    align(pattern, subject)
    return found


_RESIZABLE = {("matrix", "matrix"), ("matrix", "real"), ("function", "function")}


def _shift(term: Term) -> Term | None:
    """The number in "symbol + number"."""
    last = term.args[-1]
    plain = isinstance(last, Number) or (last.op == "neg" and isinstance(last.args[0], Number))
    return last if len(term.args) == 2 and isinstance(term.args[0], Symbol) and plain else None
