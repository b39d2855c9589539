"""One identity, checked by the rules and by evaluation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from dpmath.arguments import positive
from dpmath.proof.evaluator import SECOND_OPINION
from dpmath.proof.evaluator.ties import symmetric_matrices
from dpmath.proof.kernel.budget import OutOfWork, budget
from dpmath.proof.kernel.claims import Claim, require_distinct_names
from dpmath.proof.kernel.conditions.stated import is_symmetric
from dpmath.proof.kernel.failure import Ambiguous, Unproved
from dpmath.proof.kernel.logic import membership
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.rewriting import NO_ALGEBRA
from dpmath.proof.tactics.proofs import Proof, as_variables
from dpmath.proof.tactics.reasons import explain
from dpmath.proof.tactics.slips import require_conditions_in_scope
from dpmath.proof.terms import Binder, Symbol, Term, as_term, is_sympy, relation, shape
from dpmath.proof.terms.clock import OutOfTime, time_limit
from dpmath.proof.terms.constructors import SYMMETRIC
from dpmath.proof.terms.members import varied
from dpmath.proof.terms.substitution import rebuild
from dpmath.proof.verdict import CheckerBug, Repair, Status, Verdict
from dpmath.proof.verification import by_evaluation, judge_found, opinion_on
from dpmath.reader.library import search
from dpmath.reader.repairing import repair_of

TIMEOUT = 60.0
WORK_FOR_ALGEBRA, WORK_FOR_SEARCH = 20_000, 40_000
# The clock is read between operations, so work stops a little early to answer within the limit.
WORKING_SHARE = 0.9
MOST_LEVELS, MOST_PARTS = 120, 20_000
TOO_LARGE = (
    f"A formula may nest {MOST_LEVELS} levels deep and have {MOST_PARTS:,} parts. "
    "Write a long sum or product with Sum or Product."
)
TOO_MUCH_WORK = "the algebra is too long for one step"
NOT_FOUND = "no proof was found by algebra, by the book's results or by induction; smaller steps may have one"


def check(lhs: Any, rhs: Any, given: Any = (), *, in_: Any = None, timeout: float = TIMEOUT) -> Verdict:
    """Check that two formulas are equal wherever the conditions hold.

    It tries the rules, the book's results and induction. What they do not prove it evaluates.

    Parameters
    ----------
    lhs, rhs : term, SymPy expression or number
        Scalars or matrices. See `dpmath.notation` for terms. A SymPy symbol keeps its assumptions,
        and is real if it has none; as the upper limit of a sum or product it is then a count.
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
    """
    conditions, variables = listed(given), listed(in_)
    left, right, *others = read([lhs, rhs, *conditions, *variables])
    symbols = () if in_ is None else as_variables(others[len(conditions) :])
    claim = claim_of(left, right, others[: len(conditions)], symbols)
    require_conditions_in_scope([left, right], claim.given)
    return verdict_on(claim, positive("timeout", timeout))


def listed(value: Any) -> list[Any]:
    """One thing or several, as a list."""
    several = isinstance(value, Iterable) and not isinstance(value, str) and not is_sympy(value)
    return list(value) if several else [] if value is None else [value]


def read(formulas: Sequence[Any]) -> list[Term]:
    """The formulas as terms. They are read together, so that a symbol means one thing in all."""
    try:
        terms = _as_terms(formulas)
    except RecursionError:
        raise ValueError(TOO_LARGE) from None
    if any(term.height > MOST_LEVELS or term.weight > MOST_PARTS for term in terms):
        raise ValueError(TOO_LARGE)
    require_distinct_names(terms)
    return terms


def _as_terms(formulas: Sequence[Any]) -> list[Term]:
    if not any(map(is_sympy, formulas)):
        return list(map(as_term, formulas))
    from dpmath.proof.readers.sympy import from_sympy_together

    return from_sympy_together(formulas)


def claim_of(left: Term, right: Term, given: Iterable[Term], in_: tuple[Symbol, ...] = ()) -> Claim:
    """The claim about two lines, which must be numbers or matrices."""
    shape(left), shape(right)
    claim = Claim.stating(left, right, map(_two_sided, given), in_)
    return replace(claim, lhs=_keeping(claim.given, claim.lhs), rhs=_keeping(claim.given, claim.rhs))


def _two_sided(condition: Term) -> Term:
    """|x| < c as −c < x and x < c, which says the same in the form that the rules can use."""
    if condition.op in (">", ">=") and condition.args[1].op == "abs":
        condition = relation("<" if condition.op == ">" else "<=", *reversed(condition.args))
    if condition.op in ("<", "<=") and condition.args[0].op == "abs":
        (value,), bound = condition.args[0].args, condition.args[1]
        return (
            (value > -bound) & (value < bound)
            if condition.op == "<"
            else (value >= -bound) & (value <= bound)
        )
    return condition


def _keeping(known: Sequence[Term], term: Term) -> Term:
    """The term with each derivative by a matrix that is stated to be symmetric marked as keeping it so."""
    if not any(part.op == "at" and part.args[0].sort.shape for part in term.walk()):
        return term
    if not isinstance(term, Binder):
        return rebuild(term, tuple(_keeping(known, arg) for arg in term.args))
    domain, inside = _keeping(known, term.domain), known
    if term.op != "derivative":
        inside = [*(each for each in known if term.var not in each.free), *membership(domain, term.var)]
    elif _is_symmetric(known, varied(term)):
        domain = Term("at", domain.args, domain.sort, SYMMETRIC)
    return Binder(term.op, term.var, domain, _keeping(inside, term.body))


def _is_symmetric(known: Sequence[Term], point: Term) -> bool:
    if point.op == "call" and point.sort.shape:  # a condition may speak of some members only
        return is_symmetric(assuming(*known), point)
    return point in symmetric_matrices(known)


def verdict_on(claim: Claim, timeout: float) -> Verdict:
    verdict = replace(within_limits(lambda: _decide(claim), timeout), claim=claim)
    if verdict.status != Status.REFUTED:
        return verdict

    @cache
    def find_repair() -> Repair | None:
        with suppress(OutOfTime, RecursionError, CheckerBug), time_limit(timeout):
            return repair_of(claim, _decide)
        return None

    return replace(verdict, find_repair=find_repair)


def within_limits(decide: Callable[[], Verdict], timeout: float) -> Verdict:
    try:
        with time_limit(timeout * WORKING_SHARE):
            return decide()
    except OutOfTime:
        reason = f"it ran out of time after {timeout:g} s; try smaller steps or a longer timeout"
    except RecursionError:
        reason = "the formula is nested too deeply"
    except CheckerBug as conflict:
        reason = f"the rules and the evaluation disagree, which is a fault in dpmath. {conflict}"
    return Verdict(Status.UNDECIDED, reason=reason)


def _decide(claim: Claim) -> Verdict:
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
        with suppress(OutOfWork, RecursionError, Unproved), budget(WORK_FOR_SEARCH):
            for proof in search().attempts(claim):
                if (theorem := proof.theorem()).holds:
                    return judge_found(proof, theorem)
    return by_evaluation(claim, NOT_FOUND if reason == NO_ALGEBRA else reason)
