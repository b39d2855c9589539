"""Finding the answer, where `check` would need to be told it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from dpmath.arguments import positive
from dpmath.proof.kernel.budget import OutOfWork, budget
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.integrals import is_integral
from dpmath.proof.tactics.desk import Desk
from dpmath.proof.tactics.naming import named_densities, polished, rank_one_determinant
from dpmath.proof.tactics.proofs import Proof, Step, as_variables
from dpmath.proof.tactics.reasons import explain
from dpmath.proof.tactics.slips import require_conditions_in_scope
from dpmath.proof.tactics.tidying import in_own_symbols
from dpmath.proof.tactics.writing import readable
from dpmath.proof.terms import Binder, Term
from dpmath.proof.verdict import Status, Verdict
from dpmath.proof.verification import judge_found
from dpmath.reader.checking import TIMEOUT, WORK_FOR_SEARCH, within_limits
from dpmath.reader.claims import claim_of, listed, read, with_latex_kept
from dpmath.reader.library import search
from dpmath.reader.typed import as_likeliest_meant, question_about


def derive(formula: Any, given: Any = (), *, in_: Any = None, timeout: float = TIMEOUT) -> Verdict:
    """Work out an integral, sum, product, derivative or expectation, and prove the answer.

    Parameters
    ----------
    formula : term, LaTeX or SymPy expression
        In LaTeX, a symbol on which no condition is given is taken to be positive.
    given : condition or list of conditions
        Beside those that the symbols bring.
    in_ : symbol or list of symbols, optional
        Name instead the densities of these variables to which the formula is proportional.
    timeout : float
        Seconds after which the verdict is ``"undecided"``.

    Returns
    -------
    Verdict
        If it is proved, `result` is the answer and `proof` the steps to it. Otherwise it is
        ``"undecided"``, and `reason` names the part that could not be worked out.

    Examples
    --------
    >>> from dpmath.notation import Derivative, a, log
    >>> derive(Derivative(a, a * log(a))).result
    1 + log(a)
    """
    conditions = listed(given)
    if typed := with_latex_kept([formula], conditions, listed(in_)):
        question = as_likeliest_meant(question_about(typed[0], typed[1], None if in_ is None else typed[2]))
    else:
        term, *others = read([formula, *conditions, *listed(in_)])
        variables = () if in_ is None else as_variables(others[len(conditions) :])
        question = claim_of(term, term, others[: len(conditions)], variables)
        require_conditions_in_scope([term], question.given)
    return within_limits(lambda: _answer(question), positive("timeout", timeout))


def _answer(question: Claim) -> Verdict:
    try:
        with budget(WORK_FOR_SEARCH):
            desk = search().desk(*question.given)
            desk = replace(
                desk, tactics=[*desk.tactics, partial(rank_one_determinant, variables=question.in_)]
            )
            steps = desk.work_out(question.lhs)
            line = steps[-1].term if steps else question.lhs
            desk = desk.noting(line)
            answer = named_densities(desk, line, question.in_) if question.in_ else _closed_form(desk, line)
            answer = polished(desk, answer)
            if answer != line or not steps:
                steps.append(Step(answer, in_=question.in_))
            proof = Proof(replace(question, rhs=steps[-1].term))
            proof.steps = steps
            if not (theorem := proof.theorem()).holds:
                raise Unproved(
                    *[explain(gap) for gap in theorem.gaps[-1:]] or ["it needs a result that is not proved"]
                )
    except Unproved as reason:
        return Verdict(Status.UNDECIDED, reason=str(reason))
    except OutOfWork:
        return Verdict(Status.UNDECIDED, reason="it is too much work for one step; try a part of it")
    return replace(judge_found(proof, theorem), result=in_own_symbols(proof.goal, question))


def _closed_form(desk: Desk, line: Term) -> Term:
    answer = desk.tidy(line)
    if any(part.op == "product" or _is_left_to_do(part) for part in answer.walk()):
        with suppress(Unproved):  # algebra alone knows slopes, and some sums and products
            answer = readable(desk.ctx, line)
    if stuck := [part for part in answer.walk() if _is_left_to_do(part)]:
        part = next(filter(_is_left_to_do, line.walk()), stuck[0])
        raise Unproved(f"no closed form was found for {part}", *(f"({each})" for each in desk.refusals[:1]))
    return answer


def _is_left_to_do(term: Term) -> bool:
    """Whether this is an integral or the like. A sum of unknown data, such as Σ x_k, is an answer."""
    if not isinstance(term, Binder) or term.op in ("lambda", "forall"):
        return False
    of_data = any(part.op in ("call", "entry") and term.var in part.free for part in term.body.walk())
    return term.op == "derivative" or is_integral(term) or term.domain.op != "range" or not of_data
