"""Trying the readings of a step until it holds under one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

from dpmath.proof.evaluator import NO_WITNESS
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.readers.tex.readings import readings
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.terms.constructors import converges
from dpmath.proof.verdict import Status, Verdict
from dpmath.reader.interpreting import Interpretation, Refits, is_a_limit
from dpmath.reader.premises.simplex import over_the_simplex
from dpmath.reader.questions import Question

MOST_READINGS, MOST_VERDICTS, WORK_FOR_LIMITS = 30, 2, 80_000
FINITE = "finite sums and points stood in for its expectations, its limits or its unstated ranges"
SIMPLEX = "Dirichlet's integral was taken as known"

Decide = Callable[[Claim], Verdict]


@dataclass
class Weighed:
    """`held` is the reading under which the step holds. Failing that, all that made sense are in `tried`."""

    question: Question
    held: Interpretation | None = None
    verdict: Verdict | None = None
    tried: list[Interpretation] = field(default_factory=list)
    obstacle: Unreadable | None = None
    misfit: bool = False
    is_doubtful: bool = False
    holds_mostly: bool = False  # a likely reading agrees at ordinary points, whatever it does at the edges


def weigh(question: Question, decide: Decide, most: int = MOST_READINGS) -> Weighed:
    found, seen, asked = Weighed(question), set[object](), 0
    refits: Refits = {}
    for reading in islice(readings(question.setting.habits), most):
        try:
            one = Interpretation(question, reading, refits)
        except Unreadable as obstacle:
            found.obstacle = found.obstacle or obstacle
            continue
        if (key := (one.lhs, one.rhs, one.in_, tuple(one.positive), tuple(one.stated))) in seen:
            continue
        seen.add(key)
        if one.holds_a_function_constant:
            # It may be meant as a partial derivative, so it passes nothing and raises no alarm.
            found.holds_mostly |= bool(one.agrees)
            one.agrees = None
            found.tried.append(one)
            continue
        if one.has_limits and sum(each.work for each in found.tried) > WORK_FOR_LIMITS:
            continue
        found.tried.append(one)
        found.holds_mostly |= bool(one.agrees) and not (one.liberties or one.rewriting.moves or one.has_cases)
        if one.agrees or (one.agrees is None and not asked and len(found.tried) <= 2):
            found.verdict = verdict_under(one, one.claim(), decide)
            if found.verdict.meets("checked"):
                return replace(found, held=one, misfit=bool(refits))
            if found.verdict.status == Status.REFUTED:  # the glance missed it, and that is soon found
                one.agrees = False
            elif (asked := asked + 1) == MOST_VERDICTS:
                break
    return replace(found, misfit=bool(refits))


def verdict_under(one: Interpretation, claim: Claim, decide: Decide) -> Verdict:
    """A side that diverges somewhere refutes nothing, and what stands in for a part proves nothing of it."""
    verdict = decide(claim)
    if lacks_a_value(verdict):
        parts = (part for side in (claim.lhs, claim.rhs) for part in side.walk() if part.free <= side.free)
        if limits := list(filter(is_a_limit, parts)):
            converging = decide(replace(claim, given=(*claim.given, *map(converges, limits))))
            verdict = verdict if NO_WITNESS in converging.reason else converging
    if lacks_a_value(verdict):
        reason = f"one side has no value at some point. {verdict.counterexample}"
        return Verdict(Status.UNDECIDED, reason=reason, claim=verdict.claim)
    if verdict and one.meaning.finite:
        return Verdict(Status.CHECKED, "finite sums of every length", FINITE, claim=verdict.claim)
    if verdict and any(move.change is over_the_simplex for move in one.rewriting.moves):
        return Verdict(Status.CHECKED, reason=SIMPLEX, claim=verdict.claim)
    return verdict


def lacks_a_value(verdict: Verdict) -> bool:
    found = verdict.counterexample
    return found is not None and None in (
        found.lhs,
        found.rhs,
        *([found.moved_lhs, found.moved_rhs] * bool(found.moved)),
    )
