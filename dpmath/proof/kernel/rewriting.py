"""Checking one step: rewrite either side by the cited rules, then compare by algebra."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from dpmath.proof.kernel.conditions import neighbourhoods
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.equality import equal, proportional
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import negation
from dpmath.proof.kernel.rules import Rule, Scope
from dpmath.proof.terms import Binder, Symbol, Term
from dpmath.proof.terms.substitution import rebuild

NO_ALGEBRA = "algebra does not turn one side into the other"


class _Pass:
    """One sweep of a rule over a term and its parts: everywhere, or only at its n-th chance."""

    def __init__(self, rule: Rule, only: int | None = None) -> None:
        self.rule, self.only = rule, only
        self.chances = 0
        self.failures: list[Unproved] = []

    def over(self, ctx: Context, term: Term, scope: Scope) -> Term:
        if not self.rule.outermost:
            return self._at(ctx, self._over_parts(ctx, term, scope), scope)
        rewritten = self._at(ctx, term, scope)
        return self._over_parts(ctx, term, scope) if rewritten is term else rewritten

    def _at(self, ctx: Context, term: Term, scope: Scope) -> Term:
        try:
            rewritten = self.rule.rewrite(ctx, term, scope)
        except (TypeError, Unproved) as failure:  # a TypeError says that what it would build is no term
            self.failures.append(Unproved(f"to use {self.rule.name},", *failure.args))
            return term
        if rewritten is None or not ctx.is_in_scope(rewritten) or rewritten.sort.shape != term.sort.shape:
            return term
        self.chances += 1
        return rewritten if self.only in (None, self.chances) else term

    def _over_parts(self, ctx: Context, term: Term, scope: Scope) -> Term:
        try:
            if isinstance(term, Binder):
                var, inner, body = neighbourhoods.enter(ctx, term)
                earlier = len(self.failures)
                rewritten = self.over(inner, body, {**scope, term.var: var})
                self.failures[earlier:] = [in_own_words(f, var, term) for f in self.failures[earlier:]]
                return term if rewritten == body else Binder(term.op, var, term.domain, rewritten)
            places = [ctx] * len(term.args)
            if term.op == "cases":
                places[1:] = ctx.assume(term.args[0]), ctx.assume(negation(term.args[0]))
            args = tuple(self.over(*pair, scope) for pair in zip(places, term.args, strict=True))
            if term.op == "call" and args[0].op == "lambda":  # applied at once, it may drop its argument
                ctx.require_defined(args[1])
            return rebuilt if (rebuilt := rebuild(term, args)).sort.shape == term.sort.shape else term
        except (TypeError, Unproved):  # such as a real number where an index must stand
            return term


def in_own_words(failure: Unproved, var: Symbol, binder: Binder) -> Unproved:
    """A failure inside a binder, with its variable called what it was before."""
    if not any(isinstance(part, Term) and var in part.free for part in failure.args):
        return failure
    parts = (part.subs({var: binder.var}) if isinstance(part, Term) else part for part in failure.args)
    return Unproved(*parts, "for every", binder.var, "in its range", within=(*failure.within, binder))


def rewritings(ctx: Context, term: Term, rules: Sequence[Rule], failures: list[Unproved]) -> list[Term]:
    """The term under each choice of the rules, in their order, most rewritten first."""
    versions = [term]
    for rule in rules:
        sweep = _Pass(rule)
        versions = list(dict.fromkeys([*(sweep.over(ctx, each, {}) for each in versions), *versions]))
        failures += sweep.failures
    return versions


def _partial_rewritings(ctx: Context, term: Term, rules: Sequence[Rule]) -> Iterator[Term]:
    """The term with one rule used in one place only, and the others everywhere."""
    for place, rule in enumerate(rules):
        before, census = rewritings(ctx, term, rules[:place], [])[0], _Pass(rule)
        census.over(ctx, before, {})
        for chance in range(1, census.chances + 1) if census.chances > 1 else ():
            yield rewritings(ctx, _Pass(rule, chance).over(ctx, before, {}), rules[place + 1 :], [])[0]


def require_step(
    ctx: Context, left: Term, right: Term, rules: Sequence[Rule], in_: tuple[Symbol, ...] = ()
) -> None:
    """Raise `Unproved`, with the likeliest reason, unless the rules lead from one line to the next."""

    def any_meet(lefts: list[Term], rights: list[Term]) -> bool:
        pairs = product(lefts, rights)
        return any(proportional(ctx, a, b, in_) if in_ else equal(ctx, a, b) for a, b in pairs)

    failures: list[Unproved] = []
    lefts, rights = (rewritings(ctx, side, rules, failures) for side in (left, right))
    if any_meet(lefts, rights):
        return
    more_lefts, more_rights = (list(_partial_rewritings(ctx, side, rules)) for side in (left, right))
    if any_meet(more_lefts, [*rights, *more_rights]) or any_meet(lefts, more_rights):
        return
    if rules and not failures and len(lefts) == len(rights) == 1:
        raise Unproved(" and ".join(rule.name for rule in rules), "fits no part of either side")
    raise failures[0] if failures else Unproved(NO_ALGEBRA, about=(ctx, lefts[0], rights[0]))
