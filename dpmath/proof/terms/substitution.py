"""Replacing symbols by terms without capturing a variable."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count

from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.clock import tick
from dpmath.proof.terms.operators import Op
from dpmath.proof.terms.tree import (
    Apply,
    Binder,
    Sort,
    Symbol,
    Term,
    add,
    call,
    matrix_sort,
    multiply,
    power,
)

# Operators whose sort depends on their arguments' sorts, which need an index, or vanish on a 1 × 1 matrix.
_BUILDERS: dict[Op, Callable[..., Term]] = {
    "add": add,
    "neg": operator.neg,
    "abs": abs,
    "mul": multiply,
    "div": operator.truediv,
    "pow": power,
    "call": call,
    "transpose": lambda matrix: matrix.T,
    "inverse": lambda matrix: matrix.inv,
    "det": build.det,
    "trace": build.tr,
    "identity": build.identity,
    "zeros": build.zeros,
    "entry": build.entry,
    "columns": build.columns,
    "cases": build.cases,
    "join": build.join,
    "size": build.size,
    "label": build.label,
    "factorial": build.factorial,
    "positive_definite": build.is_positive_definite,
}


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    """The same operator on other arguments. Not for binders."""
    if args == term.args:
        return term
    if isinstance(term, Apply):
        return term.definition.applied_to(args)
    if term.op == "explicit":
        return build.block(build.block_rows(term, args))
    if term.op in _BUILDERS:
        return _BUILDERS[term.op](*args)
    return Term(term.op, args, term.sort, term.label)


def resized(sort: Sort, values: Mapping[Symbol, Term]) -> Sort:
    """The sort with the symbols in its dimensions replaced."""
    if sort.shape:
        return matrix_sort(*(_replace(size, values) for size in sort.shape))
    if sort.gives:
        takes = tuple(resized(taken, values) for taken in sort.takes)
        return replace(sort, takes=takes, gives=resized(sort.gives, values))
    return sort


def substitute(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """`term` with each free symbol replaced by its value, which must be of a fitting sort."""
    for symbol, value in values.items():
        wanted = resized(symbol.sort, values)
        if not wanted.accepts(value.sort):
            raise TypeError(f"{symbol} is a {wanted}, so it cannot be {value}, which is a {value.sort}")
    return _replace(term, values)


def _replace(term: Term, values: Mapping[Symbol, Term]) -> Term:
    if term.free.isdisjoint(values):
        return term
    if isinstance(term, Symbol):
        return values.get(term) or Symbol(term.name, resized(term.sort, values), term.tex, serial=term.serial)
    tick()
    if isinstance(term, Binder):
        return _replace_in_binder(term, values)
    return rebuild(term, tuple(_replace(arg, values) for arg in term.args))


def _replace_in_binder(term: Binder, values: Mapping[Symbol, Term]) -> Term:
    outer = term.body.free - {term.var}
    inner = {symbol: value for symbol, value in values.items() if symbol in outer}
    taken = {used.label[::2] for symbol in outer for used in inner.get(symbol, symbol).free}
    old = term.var
    serial = next(serial for serial in count(old.serial) if (old.name, serial) not in taken)
    var = Symbol(old.name, resized(old.sort, values), old.tex, serial=serial)
    body = _replace(term.body, inner if var == old else {**inner, old: var})
    if term.op == "integral" and var.sort.is_scalar and not old.sort.is_scalar:
        whole_space = term.domain == build.EVERYWHERE
        return (build.IntegralOverSpace if whole_space else build.IntegralOverPositiveDefinite)(var, body)
    return Binder(term.op, var, _replace(term.domain, values), body)


def body_at(binder: Binder, value: Term) -> Term:
    """The binder's body with `value` for its variable."""
    return substitute(binder.body, {binder.var: value})
