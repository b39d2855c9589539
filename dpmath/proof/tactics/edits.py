"""The slips that people make, as edits that would undo them, the likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from dpmath.language import mark
from dpmath.proof.tactics.writing import scaled
from dpmath.proof.terms import INTEGER, ONE, REAL, ZERO, Binder, Number, Sort, Symbol, Term, add
from dpmath.proof.terms.constructors import det, log, sqrt, tr
from dpmath.proof.terms.expectations import is_labelled
from dpmath.proof.terms.substitution import rebuild

_ORDINALS = (
    mark("the first term"),
    mark("the second term"),
    mark("the third term"),
    mark("the fourth term"),
    mark("the fifth term"),
    mark("the sixth term"),
)


class Words:
    """A message, and the formulas or shorter messages that fill its fields."""

    def __init__(self, message: str, /, **fields: Words | Term) -> None:
        self.message, self.fields = message, fields


@dataclass(frozen=True)
class Place:
    """A part of a side, with the variables that are bound there and the way to replace it."""

    term: Term
    name: Words | Term
    parent: str
    bound: tuple[Symbol, ...]
    replaced: Callable[[Term], Term]


def places(
    term: Term,
    name: Words | Term,
    parent: str = "",
    bound: tuple[Symbol, ...] = (),
    put: Callable[[Term], Term] = lambda new: new,
) -> Iterator[Place]:
    """Every part of a term, outermost first. An expectation's own workings are not parts."""
    yield Place(term, name, parent, bound, put)
    if is_labelled(term) or term.op == "at":
        return
    for at, arg in enumerate(term.args):
        if at == 0 and isinstance(term, Binder):
            continue

        def put_back(new: Term, at: int = at) -> Term:
            if term.op == "range" and new.sort != INTEGER:
                raise TypeError("A sum's limits are whole numbers")
            args = (*term.args[:at], new, *term.args[at + 1 :])
            return put(
                Binder(term.op, term.var, *args[1:]) if isinstance(term, Binder) else rebuild(term, args)
            )

        own: Words | Term = arg
        if term.op == "add" and not parent and (at < len(_ORDINALS) or arg is term.args[-1]):
            own = Words("the last term") if at == len(term.args) - 1 else Words(_ORDINALS[at])
        elif term.op == "neg":
            own = name if isinstance(name, Words) else own
        elif not arg.args:
            own = (
                Words("the {part} in {whole}", part=arg, whole=term)
                if parent
                else Words("the {part}", part=arg)
            )
        inner = (*bound, term.var) if isinstance(term, Binder) and at == 2 else bound
        yield from places(arg, own, term.op, inner, put_back)


def _kind(term: Term) -> Sort:
    return REAL if term.sort.is_scalar else term.sort


def _should_be(place: Place, new: Term) -> tuple[Term, Words]:
    return new, Words("{place} should be {new}", place=place.name, new=new)


def with_factor(place: Place, factor: Term) -> tuple[Term, Words]:
    term = place.term
    new = -scaled(factor, term.args[0]) if term.op == "neg" else scaled(factor, term)
    return new, Words("{place} lacks a factor {factor}", place=place.name, factor=factor)


def small_changes(place: Place, letters: Sequence[Term]) -> Iterator[tuple[Term, Words]]:
    """A sign, an inverse, a transpose, an order, a part too many, a number that is a little off."""
    term = place.term
    if not (term.sort.is_scalar or term.sort.shape):
        return
    if place.parent != "neg" and place.parent != "mul":
        yield (
            term.args[0] if term.op == "neg" else -term,
            Words("{place} has the wrong sign", place=place.name),
        )
    if term.op in ("inverse", "transpose", "exp", "log", "gamma", "factorial", "abs", "pow", "div"):
        yield _should_be(place, term.args[0])
    if term.op == "mul":
        for kept, dropped in (term.args, term.args[::-1]):
            yield kept, Words("the factor {part} in {whole} should not be there", part=dropped, whole=term)
    if term.op == "add":
        for at, dropped in enumerate(term.args):
            yield (
                add(*term.args[:at], *term.args[at + 1 :]),
                Words("the term {part} in {whole} should not be there", part=dropped, whole=term),
            )
    if len(term.args) == 2 and (
        term.op in ("div", "apply") or not any(arg.sort.is_scalar for arg in term.args)
    ):
        with suppress(TypeError):
            yield _should_be(place, rebuild(term, term.args[::-1]))
    if term.sort.shape and term.op not in ("inverse", "transpose"):
        yield _should_be(place, term.T)
        if term.sort.shape[0] == term.sort.shape[1]:
            yield _should_be(place, term.inv)
    if len(term.args) == 2 and all(arg.sort.is_scalar for arg in term.args):
        first, second = term.args
        instead = {
            "add": [first * second],
            "mul": [first + second, first / second, second / first],
            "div": [first * second],
        }
        yield from (_should_be(place, new) for new in instead.get(term.op, ()))
    if term.op in ("det", "trace"):
        yield _should_be(place, (tr if term.op == "det" else det)(*term.args))
    if isinstance(term, Number):
        values = (
            term.value + 1,
            term.value - 1,
            term.value * 2,
            term.value / 2,
            term.value + 2,
            term.value - 2,
        )
        yield from (
            _should_be(place, Number(value)) for value in dict.fromkeys(values) if value != term.value
        )
    if not term.args:
        others = (each for each in (*place.bound, *letters) if each != term and _kind(each) == _kind(term))
        yield from (_should_be(place, each) for each in others if each.op != "add")


def lost_factors(place: Place, letters: Sequence[Term]) -> Iterator[tuple[Term, Words]]:
    term = place.term
    numbers = [each for each in (*place.bound, *letters) if each.sort.is_scalar]
    if (
        (term.sort.is_scalar or term.sort.shape)
        and place.parent not in ("mul", "neg")
        and term not in (ZERO, ONE)
    ):
        for factor in (Number(2), *numbers):
            yield with_factor(place, factor)
            yield with_factor(place, 1 / factor)


def additions(place: Place, letters: Sequence[Term]) -> Iterator[tuple[Term, Words]]:
    """A missing term, power or function."""
    term = place.term
    numbers = [each for each in (*place.bound, *letters) if each.sort.is_scalar]
    if term.sort.is_scalar and place.parent != "add":
        for extra in (ONE, *numbers, Number(2), Number(Fraction(1, 2))):
            yield _should_be(place, term + extra)
            yield _should_be(place, term - extra)
    if term.sort.is_scalar and not isinstance(term, Number):
        yield from (_should_be(place, new) for new in (term**2, sqrt(term), 1 / term, log(term), abs(term)))
        yield from (_should_be(place, term**each) for each in numbers if each.sort == INTEGER)


def exchanges(place: Place, letters: Sequence[Term]) -> Iterator[tuple[Term, Words]]:
    """Two symbols that have changed places, or one that stands for another throughout."""
    term = place.term
    symbols = [each for each in letters if isinstance(each, Symbol)] if term.args else []
    for old, new in ((old, new) for old in symbols for new in symbols if old != new and old.sort == new.sort):
        if old in term.free and (not place.parent or term.weight < 12):
            with suppress(TypeError):
                if new in term.free and old.name < new.name:
                    yield (
                        term.subs({old: new, new: old}),
                        Words(
                            "{old} and {new} have changed places in {place}",
                            old=old,
                            new=new,
                            place=place.name,
                        ),
                    )
                yield (
                    term.subs({old: new}),
                    Words("{old} should be {new} throughout {place}", old=old, new=new, place=place.name),
                )
