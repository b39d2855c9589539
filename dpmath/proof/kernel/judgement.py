"""Judging an argument by the rules alone, taking its goal's premises as true."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.goals import Cases, Goal, Induction, Probe
from dpmath.proof.kernel.normal.integrals import (
    has_integrals,
    open_integrals,
    require_convergence,
    require_true,
)
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.rewriting import require_step, rewritings
from dpmath.proof.kernel.rules import RULES, Instance, Rule
from dpmath.proof.kernel.ties import require_free_to_vary, tied_to
from dpmath.proof.terms import Symbol, Term
from dpmath.proof.terms.constructors import converges
from dpmath.proof.terms.sealed import Sealed


@dataclass(frozen=True)
class Step(Sealed):
    """A line, and how it follows from the one before: by =, or by ∝ in the variables `in_`."""

    term: Term
    by: tuple[Rule, ...] = ()
    in_: tuple[Symbol, ...] = ()


@dataclass(frozen=True)
class Chain(Sealed):
    """Steps from a goal's left side to its right.

    They may rely on the `notes`, conditions that are shown first, and on those `hints` that can be shown.
    """

    steps: tuple[Step, ...]
    notes: tuple[Step, ...] = ()
    hints: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Split(Sealed):
    """An argument for each of the goals that a case split, an induction or a probe leaves."""

    how: Cases | Induction | Probe
    parts: tuple[Chain | Split, ...]


@dataclass(frozen=True)
class Gap:
    """Something that the rules did not show: a step, counted from 1 through all cases, or None."""

    step: int | None
    reason: Unproved

    def __str__(self) -> str:
        return f"step {self.step}: {self.reason}" if self.step else str(self.reason)


def gaps(goal: Goal, argument: Chain | Split) -> Iterator[Gap]:
    """Everything in an argument that the rules do not accept. With none, the goal's claim is true."""
    ctx = assuming(*goal.claim.given)
    try:
        require_free_to_vary(ctx, goal.claim)
    except Unproved as reason:
        yield Gap(None, reason)
    yield from _gaps(ctx, goal, argument, count(1))


def _gaps(ctx: Context, goal: Goal, argument: Chain | Split, numbers: Iterator[int]) -> Iterator[Gap]:
    if not all(map(ctx.is_in_scope, goal.claim.symbols)):
        yield Gap(None, Unproved("the claim uses a variable of the checker's own"))
    elif type(argument) is Chain:
        yield from _gaps_in_chain(ctx, goal, argument, numbers)
    elif type(argument) is Split and type(argument.how) in (Cases, Induction, Probe):
        for condition in argument.how.covering:
            if has_integrals(condition) or not ctx.holds(condition):
                yield Gap(None, Unproved("the cases were not shown to cover everything:", condition))
        if argument.how.subject.free & tied_to(ctx, goal.claim.in_):
            yield Gap(None, Unproved("each case of", argument.how.subject, "could have its own constant"))
        for case, part in zip(argument.how.goals(goal), argument.parts, strict=True):
            yield from _gaps(assuming(*case.claim.given), case, part, numbers)
    else:
        raise TypeError(f"{argument} is not an argument")


def _gaps_in_chain(ctx: Context, goal: Goal, chain: Chain, numbers: Iterator[int]) -> Iterator[Gap]:
    claim = goal.claim
    for note in chain.notes:
        try:
            _require_admissible(ctx, goal, note)
            _require_noted(ctx, note)
            ctx = ctx.assume(note.term)
        except Unproved as reason:
            yield Gap(None, reason)
    varying = tuple(tied_to(ctx, claim.in_))  # after the notes, which may bring a tie to light
    ctx = with_hints(ctx, chain.hints)
    lines = [claim.lhs, *(step.term for step in chain.steps)]
    number = [next(numbers) for _ in chain.steps]

    def failure(place: int, ctx: Context) -> Unproved | None:
        step = chain.steps[place]
        try:
            _require_admissible(ctx, goal, step)
            if step.in_ and not (claim.in_ and set(claim.in_) <= set(step.in_)):
                raise Unproved("a ∝ step loses a factor that the claim needs")
            require_step(ctx, lines[place], step.term, step.by, (*step.in_, *varying) if step.in_ else ())
        except Unproved as reason:
            return reason
        return None

    failures = [failure(place, ctx) for place in range(len(chain.steps))]
    # A step makes both its lines defined or neither. So a value spreads from one line that is shown to
    # have one, and a step that needs its integrals to converge is tried again when that reaches it.
    anchor = next((place for place in reversed(range(len(lines))) if _has_value(ctx, lines[place])), None)
    if anchor is not None:
        backwards = [(place, lines[place + 1]) for place in reversed(range(anchor))]
        for sweep in (backwards, list(enumerate(lines[:-1]))[anchor:]):
            for place, defined in sweep:
                if failures[place] and has_integrals(defined):
                    failures[place] = failure(place, ctx.assume(converges(defined)))
                if failures[place]:
                    break
    yield from (Gap(number[place], reason) for place, reason in enumerate(failures) if reason)
    if lines[-1] != claim.rhs:
        yield Gap(None, Unproved("the derivation stops short of", claim.rhs))
    if anchor is None:
        yield Gap(None, Unproved("no line was shown to have a value", about=(ctx, claim.lhs)))


def _has_value(ctx: Context, line: Term) -> bool:
    with suppress(Unproved):
        ctx.require_defined(line)
        return True
    return False


def with_hints(ctx: Context, hints: tuple[Term, ...]) -> Context:
    """The context that also assumes each hint that can be shown in it."""
    for hint in filter(ctx.is_in_scope, hints):
        with suppress(Unproved):
            require_true(ctx, hint)
            ctx = ctx.assume(hint)
    return ctx


def _require_admissible(ctx: Context, goal: Goal, step: Step) -> None:
    if not ctx.is_in_scope(step.term):
        raise Unproved(step.term, "uses a variable of the checker's own")
    for rule in step.by:
        if type(rule) not in RULES:
            raise Unproved(type(rule).__name__, "is not one of the rules")
        if isinstance(rule, Instance) and rule.premise not in goal.premises:
            raise Unproved(rule.name, "is used outside its case")


def _require_noted(ctx: Context, note: Step) -> None:
    versions = rewritings(ctx, note.term, note.by, [])  # all have a value, or none has
    if not any(map(ctx.holds, versions)):
        raise Unproved("the condition", note.term, "was not shown")
    if all(open_integrals(ctx, version) for version in versions):
        require_convergence(ctx, note.term)
