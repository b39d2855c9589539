"""The justifications that a step may cite. Each replaces a part of a term by something equal to it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from dpmath.proof.kernel.claims import Claim, equations
from dpmath.proof.kernel.conditions.logic import is_infinite
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.equality import constant_ratio, equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.forms import check_arguments, require_total
from dpmath.proof.kernel.normal.integrals import has_integrals, open_integrals
from dpmath.proof.kernel.normal.sums import combined, over, require_range
from dpmath.proof.tactics.matching import guess
from dpmath.proof.terms import Apply, Binder, Symbol, Term, TermLike, as_term
from dpmath.proof.terms.definitions import Abbreviation, Definition, Recursion, unfolded
from dpmath.proof.terms.substitution import body_at, substitute

if TYPE_CHECKING:
    from dpmath.proof.results import Result

# The names under which the enclosing bound variables were written, and what they are called now.
Scope = Mapping[Symbol, Term]


class Rule(ABC):
    name: str
    cites: Result | None = None

    @abstractmethod
    def rewrite(self, ctx: Context, term: Term, scope: Scope) -> Term | None:
        """A term equal to `term` here. None if the rule is not about it; `Unproved` if a condition fails."""


class Unfold(Rule):
    """Replace a defined function by what defines it."""

    def __init__(self, definition: Definition) -> None:
        self.definition, self.name = definition, f"the definition of {definition.name}"
        self.cites = definition.entry

    def rewrite(self, ctx: Context, term: Term, scope: Scope) -> Term | None:
        if not isinstance(term, Apply) or term.definition is not self.definition:
            return None
        check_arguments(ctx, term)
        _require_finite(ctx, *(arg for arg in term.args if arg.op != "lambda"))
        if isinstance(self.definition, Abbreviation):
            return unfolded(self.definition, term.args)
        assert isinstance(self.definition, Recursion)
        require_total(ctx, self.definition)
        for clause in equations(self.definition):
            values = guess(clause.lhs, term, clause.symbols)
            instance = clause.where(values)
            if all(map(ctx.holds, instance.given)) and equal(ctx, term, instance.lhs):
                return instance.rhs
        return None


def _require_finite(ctx: Context, *values: Term) -> None:
    for value in filter(has_integrals, values):
        if open_integrals(ctx, value):
            raise Unproved("an integral or series in", value, "was not shown to converge")


@dataclass(frozen=True, eq=False)
class Instance(Rule):
    """Rewrite by a true equation, from left to right, with its conditions checked in place.

    Symbols that `values` leaves open are read off the term, or else stand for themselves.
    """

    name: str
    claim: Claim
    cites: Result | None = None
    values: Mapping[Symbol, Term] = field(default_factory=dict)
    fixed: frozenset[Symbol] = frozenset()
    suggest: Callable[[Context, Binder], Mapping[str, Term]] | None = None  # one more guess, by name
    case: object = None  # for an induction hypothesis, the case that may use it

    def at(self, **values: TermLike) -> Instance:
        """The instance in which the symbols of these names have these values."""
        symbols = {symbol.name: symbol for symbol in self.claim.symbols if symbol not in self.fixed}
        if unknown := values.keys() - symbols.keys():
            raise ValueError(f"{self.name} has no symbol {min(unknown)} to set; it has {', '.join(symbols)}")
        return replace(self, values={**self.values, **{symbols[n]: as_term(v) for n, v in values.items()}})

    def rewrite(self, ctx: Context, term: Term, scope: Scope) -> Term | None:
        if self.suggest and isinstance(term, Binder) and term.op == self.claim.lhs.op:
            suggested = replace(self, suggest=None).at(**self.suggest(ctx, term))
            return suggested._by_instance(ctx, term, suggested.values)
        if _family(term) != _family(self.claim.lhs):
            return None
        unknowns = [symbol for symbol in self.claim.symbols if symbol not in self.fixed]
        stated = {symbol: substitute(self.values.get(symbol, symbol), scope) for symbol in unknowns}
        guessed = {s: v for s, v in guess(self.claim.lhs, term, unknowns).items() if s not in self.values}
        failure = None
        for values in ({**stated, **guessed}, stated) if guessed else (stated,):
            try:
                rewritten = self._by_instance(ctx, term, {s: v for s, v in values.items() if s != v})
            except Unproved as reason:
                failure = failure or reason
            else:
                if rewritten is not None:
                    return rewritten
        if failure:
            raise failure
        return None

    def _by_instance(self, ctx: Context, term: Term, values: Mapping[Symbol, Term]) -> Term | None:
        if not all(map(ctx.is_in_scope, values.values())):
            return None
        try:
            instance = self.claim.where(values)
        except TypeError:  # the guess has the wrong sorts
            return None
        if equal(ctx, term, instance.lhs, splits=0):
            rewritten = instance.rhs
        elif (factor := _constant_between(ctx, term, instance.lhs)) is not None:
            rewritten = factor * instance.rhs
        else:
            return None
        _require_finite(ctx, *values.values())
        for condition in instance.given:
            ctx.require(condition)
        ctx.normal(instance.lhs), ctx.normal(instance.rhs)
        return rewritten if term.sort.accepts(rewritten.sort) or rewritten.sort.is_scalar else None


def _family(term: Term) -> object:
    """Terms of one family are worth comparing."""
    if isinstance(term, Binder):
        return term.op, term.domain.op
    if term.op in ("add", "neg", "mul", "div", "pow"):
        return term.sort.is_scalar
    return term.op, term.label if isinstance(term, Apply) else None


def _constant_between(ctx: Context, term: Term, pattern: Term) -> Term | None:
    """The factor by which one integral or sum is shown to be a multiple of another."""
    if not (isinstance(term, Binder) and isinstance(pattern, Binder) and term.op in ("sum", "integral")):
        return None
    if term.var.sort != pattern.var.sort or not (term.sort.is_scalar and pattern.sort.is_scalar):
        return None
    var, inner, body = ctx.enter(term)
    factor = constant_ratio(inner, body, body_at(pattern, var), (var,))
    return factor if factor is not None and equal(ctx, term, factor * pattern, splits=0) else None


def _is_plain_range(term: Term) -> bool:
    """Whether this is a finite sum or product that skips nothing."""
    if not isinstance(term, Binder) or term.op not in ("sum", "product"):
        return False
    return term.domain.op == "range" and len(term.domain.args) == 2 and not is_infinite(term.domain)


class single_out(Rule):
    """Take the term at `index` out of a sum or product. What remains knows that it skips `index`."""

    def __init__(self, index: TermLike) -> None:
        self.index, self.name = as_term(index), "singling out one term"

    def rewrite(self, ctx: Context, term: Term, scope: Scope) -> Term | None:
        index = substitute(self.index, scope)
        if not (isinstance(term, Binder) and _is_plain_range(term) and ctx.contains(term.domain, index)):
            return None
        ctx.require_defined(index)
        lo, hi = term.domain.args
        return combined(term, [body_at(term, index), over(term, lo, hi, index)])


class split_after(Rule):
    """Cut a sum or product in two, after the term at `index`."""

    def __init__(self, index: TermLike) -> None:
        self.index, self.name = as_term(index), "cutting the range in two"

    def rewrite(self, ctx: Context, term: Term, scope: Scope) -> Term | None:
        if not (isinstance(term, Binder) and _is_plain_range(term)):
            return None
        index, (lo, hi) = substitute(self.index, scope), term.domain.args
        if not ctx.holds((index >= lo - 1) & (index <= hi)):
            return None
        ctx.require_defined(index)
        return combined(term, [over(term, lo, index), over(term, index + 1, hi)])


class _Reverse(Rule):
    name = "reversing the order of the terms"

    def rewrite(self, ctx: Context, term: Term, scope: Scope) -> Term | None:
        if not (isinstance(term, Binder) and _is_plain_range(term)):
            return None
        var, _, body = ctx.enter(term)
        lo, hi = term.domain.args
        return Binder(term.op, var, term.domain, body.subs({var: lo + hi - var}))


class _Swap(Rule):
    name = "swapping two finite sums"

    def rewrite(self, ctx: Context, term: Term, scope: Scope) -> Term | None:
        if not (isinstance(term, Binder) and isinstance(term.body, Binder)) or term.op != term.body.op:
            return None
        outer, inside, inner = ctx.enter(term)
        assert isinstance(inner, Binder)
        domains = term.domain, inner.domain
        if term.op not in ("sum", "product") or any(map(is_infinite, domains)) or outer in inner.domain.free:
            return None
        for domain in domains:  # either may be empty, and then the other's limits would go unread
            require_range(ctx, domain) if domain.op == "range" else ctx.require(domain.args[0] >= 0)
            _require_finite(ctx, *domain.args)
        var, _, body = inside.enter(inner)
        return Binder(term.op, var, inner.domain, Binder(term.op, outer, term.domain, body))


class _Argument(Rule):
    """Marks a step that is argued in words. It proves nothing, so the step is only evaluated."""

    name = "an argument in words"

    def rewrite(self, ctx: Context, term: Term, scope: Scope) -> Term | None:
        return None


reverse, swap, argument = _Reverse(), _Swap(), _Argument()
