"""The walk over a SymPy expression. It reads exact classes only, and hands on every argument."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import sympy
from sympy.core.function import UndefinedFunction

from dpmath.proof.kernel import reasoner
from dpmath.proof.kernel.logic import conjuncts
from dpmath.proof.readers.sympy.meanings import RELATIONS
from dpmath.proof.readers.sympy.symbols import Symbols
from dpmath.proof.terms import INTEGER, REAL, Symbol, Term
from dpmath.proof.terms import constructors as build

# By SymPy's class, a function of the reader and of each of an expression's arguments.
Readings = Mapping[type, Callable[..., Term]]

_POLYNOMIAL = {"symbol", "number", "add", "neg", "mul", "div", *RELATIONS}


class Unread(Exception):
    """Why the expression at hand cannot be read. The reader adds which expression that is."""


@dataclass(frozen=True)
class Reader:
    """Reads an expression at one place: under some bound variables, and knowing some facts.

    `leaves` is for the classes that hold more than their arguments, such as a name. Those are given whole.
    """

    branches: Readings
    leaves: Readings
    symbols: Symbols
    bound: Mapping[Any, Symbol] = field(default_factory=dict)
    facts: tuple[Term, ...] = ()

    def read(self, expr: Any) -> Term:
        if expr in self.bound:
            return self.bound[expr]
        # Each unknown function is a class of its own.
        kind = UndefinedFunction if type(expr.func) is UndefinedFunction else type(expr)
        try:
            if kind in self.leaves:
                return self.leaves[kind](self, expr)
            if kind not in self.branches:
                raise Unread(self._unknown(kind))
            _require_takes(self.branches[kind], 1, len(expr.args))
            return self.branches[kind](self, *expr.args)
        except Unread as cause:
            raise TypeError(f"Cannot check {expr}: {cause}") from None

    def _unknown(self, kind: type) -> str:
        parents = [each.__name__ for each in kind.__mro__ if each in self.branches or each in self.leaves]
        unlike = f", and need not mean what {parents[0]} means" if parents else ""
        return f"{kind.__name__} is not supported{unlike}"

    def whole(self, expr: Any) -> Term:
        """An integer, such as n(n + 1)/2, which may not look like one."""
        term = self.read(expr)
        if term.sort != REAL:
            return term
        # A bound variable is what its range makes it, whatever SymPy assumes of its symbol.
        stand_ins = {source: self._stand_in(var) for source, var in self.bound.items() if var in term.free}
        return build.special("floor", term) if expr.xreplace(stand_ins).is_integer else term

    def _stand_in(self, var: Symbol) -> sympy.Dummy:
        if var.sort != INTEGER:
            return sympy.Dummy(real=True)
        return sympy.Dummy(
            integer=True, nonnegative=self.knows(var >= 0) or None, positive=self.knows(var >= 1) or None
        )

    def binding(self, source: Any, var: Symbol) -> Reader:
        facts = tuple(fact for fact in self.facts if var not in fact.free)
        return replace(self, bound={**self.bound, source: var}, facts=facts)

    def assuming(self, facts: Iterable[Term]) -> Reader:
        return replace(self, facts=(*self.facts, *conjuncts(facts)))

    def knows(self, condition: Term) -> bool:
        """Whether a condition follows from the simple facts here. Only the form of a term depends on it."""
        free = condition.free.union(*(fact.free for fact in self.facts))
        standing = [
            fact
            for symbol in sorted(free, key=lambda symbol: (symbol.name, symbol.serial))
            for fact in symbol.standing
            if fact.free.isdisjoint(self.bound.values())
        ]
        simple = [
            fact
            for fact in dict.fromkeys([*standing, *self.facts])
            if fact.op == "forall" or all(part.op in _POLYNOMIAL for part in fact.walk())
        ]
        return reasoner.assuming(*simple).holds(condition)


@cache
def _require_takes(function: Callable[..., Term], leading: int, count: int) -> None:
    try:
        inspect.signature(function).bind(*range(leading + count))
    except TypeError:
        raise Unread(f"it is not supported with {count} argument{'s' * (count != 1)}") from None


def of_terms(function: Callable[..., Term]) -> Callable[..., Term]:
    """The reading that applies a function to the terms of all the arguments."""

    def reading(reader: Reader, *args: Any) -> Term:
        _require_takes(function, 0, len(args))
        return function(*map(reader.read, args))

    return reading


def no_value(like: Term) -> Term:
    """A term of the same shape that is nowhere defined."""
    return like / 0
