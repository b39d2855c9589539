"""The conditions under which a formula has a value. A writer takes them as understood."""

from collections.abc import Iterable, Iterator

from dpmath.proof.terms import INFINITY, INTEGER, ONE, REAL, Apply, Binder, Number, Symbol, Term, shape
from dpmath.proof.terms.constructors import Always, ForAll, Ne, det, is_positive_definite
from dpmath.proof.terms.functions import Beta, multigamma
from dpmath.proof.terms.members import varied

MOST_ARGUMENTS = 3


def to_have_a_value(term: Term, indices: frozenset[Symbol] = frozenset()) -> Iterator[Term]:
    """Innermost first. Convergence is not among them, and Γ is kept to positive arguments.

    A sum has a term, unless its length depends on the `indices` of those around it.
    """
    if isinstance(term, Binder):
        yield from _under(term, indices)
        return
    for arg in term.args:
        yield from to_have_a_value(arg, indices)
    yield from (each for each in _of_the_operator(term) if each.free)


def _of_the_operator(term: Term) -> Iterable[Term]:
    if isinstance(term, Apply):
        own = list(term.args) if term.definition is Beta else []
        own += [2 * term.args[0] - term.args[1] + 1] if term.definition is multigamma else []
        return [*term.definition.conditions(term.args), *(each > 0 for each in own)]
    if term.op == "pow" and term.sort.is_scalar:
        base, exponent = term.args
        if isinstance(exponent, Number) and exponent.sort == INTEGER:
            return [Ne(base, 0)] if exponent.value < 0 else []
        return [Ne(base, 0) if exponent.sort == INTEGER else base > 0]
    if term.op in ("log", "gamma", "digamma"):
        return [term.args[0] > 0]
    if term.op in ("factorial", "div"):
        return [term.args[0] >= 0 if term.op == "factorial" else Ne(term.args[1], 0)]
    if term.op == "entry":
        places = zip(term.args[1:], shape(term.args[0]), strict=True)
        return [each for place, size in places if place != ONE for each in (place >= 1, place <= size)]
    return [Ne(det(term.args[0]), 0)] if term.op == "inverse" else []


def _under(binder: Binder, indices: frozenset[Symbol]) -> Iterator[Term]:
    limits = binder.domain.args if binder.domain.op in ("range", "interval") else ()
    for limit in limits:
        yield from to_have_a_value(limit)
    if binder.domain.op == "range" and INFINITY not in limits and binder.domain.free:
        has_a_term = isinstance(limits[0], Number) and indices.isdisjoint(limits[1].free)
        yield limits[1] >= (limits[0] if has_a_term else limits[0] - 1)
    for skipped in limits[2:]:
        yield from (
            each for each in (skipped >= limits[0], skipped <= limits[1]) if INFINITY not in each.args
        )
    for condition in to_have_a_value(binder.body, indices | {binder.var}):
        # By a member w_k, the variable of a derivative is a stand-in that means nothing outside it.
        if binder.var not in condition.free or (binder.op == "derivative" and varied(binder).op != "call"):
            yield condition
        elif binder.domain.op == "range" and INFINITY not in limits:
            yield ForAll(binder.var, limits[0], limits[1], condition)


def among_the_members(*sides: Term) -> Iterator[Term]:
    """That the μ_k which a derivative or a δ picks out of a sum over the μ_j is one of them."""
    parts = [part for side in sides for part in side.walk()]
    if not any(part.op in ("derivative", "cases") for part in parts):
        return
    folds = [part for part in parts if isinstance(part, Binder) and part.domain.op == "range"]
    free = frozenset().union(*(side.free for side in sides)).difference(*(each.domain.free for each in folds))
    for fold in folds:
        low, high = fold.domain.args[:2]
        for member in (each for each in fold.body.walk() if each.op == "call" and fold.var in each.args):
            others = (each for each in parts if each.op == "call" and each.args[0] == member.args[0])
            for index in (each.args[member.args.index(fold.var)] for each in others):
                yield from [index >= low, index <= high] * (index in free and high != INFINITY)


def positivity(symbol: Symbol) -> Iterator[Term]:
    """That a number is positive or a square matrix positive definite, for each member if it is a family."""
    indices = [Symbol(f"i{place or ''}", sort) for place, sort in enumerate(symbol.sort.takes)]
    value = symbol(*indices) if indices else symbol
    is_few = len(indices) <= MOST_ARGUMENTS  # the condition is tried at every combination of them
    if is_few and (value.sort in (REAL, INTEGER) or len(set(value.sort.shape)) == 1):
        condition = is_positive_definite(value)
        for index in reversed(indices):
            condition = Always(index, condition)
        yield condition
