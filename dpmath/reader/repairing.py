"""The nearest claim that holds, for one that does not."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice

from dpmath.proof.evaluator import SECOND_OPINION
from dpmath.proof.evaluator.screening import Screen
from dpmath.proof.kernel.budget import OutOfWork, budget
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.tactics.repairs import Guess, by_a_condition, by_an_edit
from dpmath.proof.tactics.tidying import in_own_symbols
from dpmath.proof.verdict import Repair, Status, Verdict
from dpmath.proof.verification import opinion_on
from dpmath.reader.library import search

MOST_EDITS, MOST_CHECKED = 6_000, 6
WORK_FOR_GUESSING, WORK_FOR_SCREENING = 40_000, 600_000


def repair_of(claim: Claim, decide: Callable[[Claim], Verdict]) -> Repair | None:
    """The first guess that `decide` proves or checks."""
    screen = Screen(claim.lhs, claim.rhs, claim.given, claim.in_)
    conditions = (
        each
        for each in by_a_condition(search().desk, claim)
        if opinion_on(each.claim, SECOND_OPINION).outcome == "agree"
    )
    edits = _screened(claim, screen)
    with suppress(OutOfWork), budget(WORK_FOR_GUESSING):
        for guess in islice(
            chain(conditions, edits) if screen.only_undefined else chain(edits, conditions), MOST_CHECKED
        ):
            if (verdict := decide(guess.claim)).status in (Status.PROVED, Status.CHECKED):
                lhs, rhs, *given = (
                    in_own_symbols(each, claim)
                    for each in (guess.claim.lhs, guess.claim.rhs, *guess.claim.given)
                )
                return Repair(Claim(lhs, rhs, tuple(given), claim.in_), guess.words, verdict.status)
    return None


def _screened(claim: Claim, screen: Screen) -> Iterator[Guess]:
    for guess in islice(by_an_edit(search().desk(*claim.given), claim), MOST_EDITS):
        if screen.work > WORK_FOR_SCREENING:
            return
        sides = guess.claim.lhs, guess.claim.rhs
        if screen.passes(*sides) and opinion_on(guess.claim, SECOND_OPINION).outcome != "differ":
            yield guess
