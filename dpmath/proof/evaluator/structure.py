"""What can be told about a term from its shape alone."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from flint import fmpq

from dpmath.proof.evaluator.values import Value
from dpmath.proof.terms import INTEGER, Apply, Binder, Number, Symbol, Term, add
from dpmath.proof.terms.definitions import Abbreviation, Definition

_LINEAR_IN = {"mul": (0, 1), "div": (0,), "neg": (0,), "integral": (2,)}


@lru_cache(maxsize=4096)
def uses(term: Term, *ops: str) -> bool:
    """Whether any of these operators occurs in the term, or in a definition that it uses."""
    return any(
        part.op in ops or (isinstance(part, Apply) and not _operators(part.definition).isdisjoint(ops))
        for part in term.walk()
    )


@lru_cache(maxsize=1024)
def _operators(definition: Definition) -> frozenset[str]:
    clauses = getattr(definition, "clauses", ())
    bodies = [definition.body] if isinstance(definition, Abbreviation) else [each.value for each in clauses]
    parts = [part for body in bodies for part in body.walk()]
    used = {part.definition for part in parts if isinstance(part, Apply)} - {definition}
    return frozenset(part.op for part in parts).union(*map(_operators, used))


def number_value(number: Number) -> Value:
    top, bottom = number.value.as_integer_ratio()
    return top if bottom == 1 else fmpq(top, bottom)


def constants(terms: Iterable[Term]) -> list[Value]:
    """The magnitudes of the numbers written in the terms, in increasing order."""
    numbers = {part for term in terms for part in term.walk() if isinstance(part, Number)}
    return sorted({abs(number_value(number)) for number in numbers})


def is_natural(term: Term) -> bool:
    return isinstance(term, Number) and term.sort == INTEGER and term.value >= 0


def _varying(term: Term, variables: frozenset[Symbol]) -> Iterator[tuple[Term, frozenset[Symbol]]]:
    """The parts that vary with the variables, abbreviations opened, each with the variables in force."""
    if term.free.isdisjoint(variables):
        return
    yield term, variables
    for arg in term.args:
        yield from _varying(arg, variables)
    if isinstance(term, Apply) and isinstance(term.definition, Abbreviation):
        pairs = zip(term.definition.params, term.args, strict=True)
        inner = frozenset(param for param, arg in pairs if not arg.free.isdisjoint(variables))
        yield from _varying(term.definition.body, inner)


@lru_cache(maxsize=1024)
def inner_levels(integral: Binder) -> int:
    """How deeply integrals that vary with this one's variable are nested inside it."""
    parts = (part for part, _ in _varying(integral.body, frozenset([integral.var])))
    return max((1 + inner_levels(part) for part in parts if part.op == "integral"), default=0)


def _is_mixture(term: Term, variables: frozenset[Symbol]) -> bool:
    """Whether this is a sum of things that may each have a peak of their own."""
    return term.op in ("add", "sum") and any(
        part.op == "exp" or (part.op == "pow" and part.args[0].op == "add" and not is_natural(part.args[1]))
        for part, _ in _varying(term, variables)
    )


@lru_cache(maxsize=1024)
def has_mixture(integral: Binder) -> bool:
    """Whether the integrand may have peaks far apart, so that climbing would find only one."""
    return any(_is_mixture(*each) for each in _varying(integral.body, frozenset([integral.var])))


@lru_cache(maxsize=1024)
def term_by_term(integral: Binder) -> Term | None:
    """The integral as a sum of integrals, if its integrand is linear in a mixture."""

    def search(part: Term, around: Callable[[Term], Term], variables: frozenset[Symbol]) -> Term | None:
        if _is_mixture(part, frozenset([integral.var])):
            if not isinstance(part, Binder):
                return add(*map(around, part.args))
            taken = {each for each in integral.walk() if isinstance(each, Symbol)}
            index = Symbol(part.var.name, part.var.sort, serial=1 + max(each.serial for each in taken))
            summand = around(part.body.subs({part.var: index}))
            return (
                Binder("sum", index, part.domain, summand) if variables.isdisjoint(part.domain.free) else None
            )
        inner = variables | {part.var} if isinstance(part, Binder) else variables
        options = (
            search(part.args[at], _replacing(part, at, around), inner) for at in _LINEAR_IN.get(part.op, ())
        )
        return next(filter(None, options), None)

    return search(integral, lambda whole: whole, frozenset())


def _replacing(term: Term, place: int, around: Callable[[Term], Term]) -> Callable[[Term], Term]:
    def rebuilt(part: Term) -> Term:
        if isinstance(term, Binder):
            return around(Binder(term.op, term.var, term.domain, part))
        return around(Term(term.op, (*term.args[:place], part, *term.args[place + 1 :]), term.sort))

    return rebuilt
