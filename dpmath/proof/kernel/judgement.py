"""Judging a whole proof by the rules alone, taking what it cites as true."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from dpmath.proof.kernel.chains import Proof, Step
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.kernel.rewriting import require_step, rewritings
from dpmath.proof.kernel.rules import Instance, Rule
from dpmath.proof.tactics.reasons import why_undefined
from dpmath.proof.terms import Term


@dataclass(frozen=True)
class Gap:
    """Something that the rules did not show: a step, counted from 1 through all cases, or None."""

    step: int | None
    reason: Unproved

    def __str__(self) -> str:
        return f"step {self.step}: {self.reason}" if self.step else str(self.reason)


def gaps(proof: Proof) -> Iterator[Gap]:
    """Everything in a proof that the rules do not accept. With none, its claim follows from what it cites."""
    yield from _uncovered(proof)
    done = 0
    for chain in proof.chains():
        for number, reason in _gaps_in_chain(chain):
            yield Gap(None if number is None else done + number, reason)
        done += len(chain.steps)


def _uncovered(proof: Proof) -> Iterator[Gap]:
    ctx = Context().assume(*proof.given) if proof.covers else Context()
    for condition in proof.covers:
        if has_integrals(condition) or not ctx.holds(condition):
            yield Gap(None, Unproved("the cases were not shown to cover everything:", condition))
    for part in proof.parts:
        yield from _uncovered(part)


def _gaps_in_chain(chain: Proof) -> Iterator[tuple[int | None, Unproved]]:
    ctx = Context().assume(*chain.given)
    for fact, rules in chain.noted:
        try:
            _require_own_hypotheses(chain, rules)
            _require_noted(ctx, fact, rules)
            ctx = ctx.assume(fact)
        except Unproved as reason:
            yield None, reason
    for number, (before, step) in enumerate(zip(chain.lines, chain.steps, strict=False), start=1):
        try:
            _require_own_hypotheses(chain, step.by)
            _require_relation(chain, step)
            require_step(ctx, before, step.term, step.by, step.in_)
        except Unproved as reason:
            yield number, reason
    if chain.lines[-1] != chain.goal:
        yield None, Unproved("the derivation stops short of", chain.goal)
    if (undefined := _why_unanchored(ctx, chain)) is not None:
        yield None, undefined


def _require_own_hypotheses(chain: Proof, rules: tuple[Rule, ...]) -> None:
    cases = [hypothesis.case for hypothesis in chain.hypotheses]
    for rule in rules:
        if isinstance(rule, Instance) and rule.cites is None and rule.case not in cases:
            raise Unproved("an induction hypothesis is used outside its case")


def _require_relation(chain: Proof, step: Step) -> None:
    if step.in_ and not (chain.claim.in_ and set(chain.claim.in_) <= set(step.in_)):
        raise Unproved("a ∝ step loses a factor that the claim needs")


def _require_noted(ctx: Context, fact: Term, rules: tuple[Rule, ...]) -> None:
    ctx.require_defined(fact)
    if not any(map(ctx.holds, rewritings(ctx, fact, rules, []))):
        raise Unproved("the condition", fact, "was not shown")


def _why_unanchored(ctx: Context, chain: Proof) -> Unproved | None:
    """The steps make all lines defined or none. So one of them must be shown to be."""
    for line in reversed(chain.lines[1:]):
        with suppress(Unproved):
            ctx.require_defined(line)
            return None
    return why_undefined(ctx, chain.start)
