"""One identity, checked by the rules and by evaluation."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from dpmath.arguments import positive
from dpmath.proof.evaluator import SECOND_OPINION, THOROUGH, Effort
from dpmath.proof.kernel.budget import OutOfWork, budget
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.failure import Ambiguous, Unproved
from dpmath.proof.kernel.rewriting import NO_ALGEBRA
from dpmath.proof.tactics.proofs import Proof, as_variables
from dpmath.proof.tactics.reasons import explain
from dpmath.proof.tactics.slips import require_conditions_in_scope
from dpmath.proof.terms import Term, is_sympy
from dpmath.proof.terms.clock import OutOfTime, time_limit
from dpmath.proof.verdict import CheckerBug, Repair, Status, Verdict
from dpmath.proof.verification import by_evaluation, judge_found, opinion_on
from dpmath.reader.claims import claim_of, listed, read, with_latex_kept
from dpmath.reader.library import search
from dpmath.reader.repairing import repair_of
from dpmath.reader.typed import equation_in, question_about, verdict_on_question

TIMEOUT = 60.0
WORK_FOR_ALGEBRA, WORK_FOR_SEARCH = 20_000, 40_000
# The clock is read between operations, so work stops a little early to answer within the limit.
WORKING_SHARE = 0.9
TOO_MUCH_WORK = "the algebra is too long for one step"
NOT_FOUND = "no proof was found by algebra, by the book's results or by induction; smaller steps may have one"


def check(
    lhs: Any, rhs: Any = None, given: Any = (), *, in_: Any = None, timeout: float = TIMEOUT
) -> Verdict:
    """Check that two formulas are equal wherever the conditions hold.

    It tries the rules, the book's results and induction. What they do not prove it evaluates.

    Parameters
    ----------
    lhs, rhs : term, LaTeX, SymPy expression or number
        Scalars or matrices, or in `lhs` alone a whole equation. See `dpmath.notation` for terms. A SymPy
        symbol keeps its assumptions, and is real if it has none; as the upper limit of a sum or product
        it is then a count. LaTeX need hold only where both sides have values, and under one reading of
        what it leaves open. The verdict lists the conditions and the reading that were taken.
    given : condition or list of conditions
        Such as ``[alpha > 1, n >= 2]``, beside those that the symbols bring.
    in_ : symbol or list of symbols, optional
        Check only that the sides are proportional in these: their ratio is positive and free of them.
    timeout : float
        Seconds after which the verdict is ``"undecided"``. It is only a backstop: what is tried is
        bounded by counts, so a slower machine gives the same verdict.

    Returns
    -------
    Verdict
        True only if proved. A point at which one side has a value and the other has none refutes.

    Examples
    --------
    >>> from dpmath.notation import Sum, k, n
    >>> check(Sum(k, 1, n, k), n * (n + 1) / 2).status
    'proved'
    >>> check(Sum(k, 1, n, k), n * (n - 1) / 2).counterexample.values
    {'n': 1}
    >>> check(r"\\Gamma(\\alpha + 1) = \\alpha \\Gamma(\\alpha)").status
    'proved'
    """
    conditions, variables, proportional = listed(given), listed(in_), in_ is not None
    timeout = positive("timeout", timeout)
    if rhs is None:
        lhs, rhs, with_sign, stated = _sides(lhs)
        conditions, proportional = [*conditions, *stated], proportional or with_sign
    if typed := with_latex_kept([lhs, rhs], conditions, variables):
        question = question_about(typed[0], typed[1], typed[2] if proportional else None)
        return verdict_on_question(question, partial(verdict_on, timeout=timeout))
    left, right, *others = read([lhs, rhs, *conditions, *variables])
    symbols = () if in_ is None else as_variables(others[len(conditions) :])
    claim = claim_of(left, right, others[: len(conditions)], symbols)
    require_conditions_in_scope([left, right], claim.given)
    return verdict_on(claim, timeout)


def _sides(equation: Any) -> tuple[Any, Any, bool, list[str]]:
    """The sides of an equation, whether they are only said to be proportional, and its own conditions."""
    if isinstance(equation, str):
        return equation_in(equation)
    if isinstance(equation, Term) and equation.op == "==":
        return equation.args[0], equation.args[1], False, []
    if is_sympy(equation) and equation.is_Equality:
        return equation.lhs, equation.rhs, False, []
    raise TypeError(f"Give two sides, or one equation, not {equation}")


def verdict_on(claim: Claim, timeout: float) -> Verdict:
    verdict = replace(within_limits(lambda: decide(claim), timeout), claim=claim)
    if verdict.status != Status.REFUTED:
        return verdict

    @cache
    def find_repair() -> Repair | None:
        with suppress(OutOfTime, RecursionError, CheckerBug), time_limit(timeout):
            return repair_of(claim, decide)
        return None

    return replace(verdict, find_repair=find_repair)


def within_limits(find: Callable[[], Verdict], timeout: float) -> Verdict:
    try:
        with time_limit(timeout * WORKING_SHARE):
            return find()
    except OutOfTime:
        reason = f"it ran out of time after {timeout:g} s; try smaller steps or a longer timeout"
    except RecursionError:
        reason = "the formula is nested too deeply"
    except CheckerBug as conflict:
        reason = f"the rules and the evaluation disagree, which is a fault in dpmath. {conflict}"
    return Verdict(Status.UNDECIDED, reason=reason)


def decide(claim: Claim, work: int | None = None, effort: Effort = THOROUGH) -> Verdict:
    proof = Proof(claim)
    proof.qed()
    theorem, reason = proof.theorem(), TOO_MUCH_WORK
    with suppress(OutOfWork, RecursionError), budget(WORK_FOR_ALGEBRA):
        settled = not theorem.gaps or isinstance(theorem.gaps[0].reason, Ambiguous)
        reason = "" if settled else explain(theorem.gaps[0])
    if not reason:
        return judge_found(proof, theorem)
    # Only a difference that is certain makes the search needless.
    quick = opinion_on(claim, SECOND_OPINION).counterexample
    if not (quick and quick.rigorous):
        with suppress(OutOfWork, RecursionError, Unproved), budget(work or WORK_FOR_SEARCH):
            for proof in search().attempts(claim):
                if (theorem := proof.theorem()).holds:
                    return judge_found(proof, theorem)
    return by_evaluation(claim, NOT_FOUND if reason == NO_ALGEBRA else reason, effort)
