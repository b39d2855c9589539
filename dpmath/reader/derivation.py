"""A reader's chain of steps, each checked as it is written."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from dpmath.arguments import positive
from dpmath.proof import display
from dpmath.proof.kernel.claims import Claim, with_standing
from dpmath.proof.tactics.proofs import Chain, Step, as_variables
from dpmath.proof.tactics.slips import require_conditions_in_scope
from dpmath.proof.terms import condition
from dpmath.proof.verdict import Status, Verdict
from dpmath.reader.checking import TIMEOUT, verdict_on
from dpmath.reader.claims import claim_of, listed, read, with_latex_kept
from dpmath.reader.typed import as_likeliest_meant, question_about, verdict_on_question

_WORST_FIRST = (Status.REFUTED, Status.UNDECIDED, Status.CHECKED, Status.PROVED)


class Derivation:
    """Your own derivation, one line at a time. Name no rules, and stop wherever you like.

    Each line is checked against the one before it, so one slip spoils one step. Display the
    derivation to see every step's verdict.

    Parameters
    ----------
    start : term, LaTeX or SymPy expression
        The first line.
    given : condition or list of conditions
        What holds throughout, beside the conditions that the symbols bring.
    timeout : float
        Seconds for each step.

    Examples
    --------
    >>> from dpmath.notation import alpha, eta, n
    >>> mine = Derivation(alpha * eta**alpha * (1 - eta) ** (n - 1))
    >>> mine.proportional(alpha * eta**alpha, in_=alpha).status
    'proved'
    >>> mine.equals(alpha * alpha**eta).status
    'refuted'
    >>> mine.verify().failed_step
    2
    """

    def __init__(self, start: Any, given: Any = (), *, timeout: float = TIMEOUT) -> None:
        self._typed, self._conditions, self._timeout = [start], listed(given), positive("timeout", timeout)
        if typed := with_latex_kept([start], self._conditions):
            self._first = as_likeliest_meant(question_about(*typed), wholly=False)
        else:
            first, *conditions = read([start, *self._conditions])
            self._first = claim_of(first, first, conditions)
        self._steps: list[tuple[Step, Claim, Verdict]] = []

    def equals(self, line: Any, *, why: str = "") -> Verdict:
        """Add a line that should equal the last, and return the verdict on that step."""
        return self._add(line, None, why)

    def proportional(self, line: Any, *, in_: Any, why: str = "") -> Verdict:
        """Add a line that should be the last times something positive and free of the symbols `in_`."""
        return self._add(line, listed(in_), why)

    def undo(self) -> None:
        """Take back the last step."""
        if not self._steps:
            raise ValueError("There is no step to take back")
        del self._typed[-1], self._steps[-1]

    @property
    def verdicts(self) -> list[Verdict]:
        """The verdict on each step."""
        return [verdict for _, _, verdict in self._steps]

    def verify(self) -> Verdict:
        """The verdict on the whole: that on the first wrong step if there is one, else the weakest."""
        if not self._steps:
            return Verdict(Status.UNDECIDED, reason="there are no steps yet")
        worst = min(self.verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.status))
        if not worst:
            return worst
        axioms = {axiom for verdict in self.verdicts for axiom in verdict.rests_on}
        return Verdict(Status.PROVED, rests_on=tuple(sorted(axioms)))

    def _add(self, line: Any, in_: list[Any] | None, why: str) -> Verdict:
        decide = partial(verdict_on, timeout=self._timeout)
        if typed := with_latex_kept([*self._typed, line], self._conditions, in_ or []):
            question = question_about(typed[0], typed[1], None if in_ is None else typed[2])
            verdict = verdict_on_question(question, decide)
        else:
            verdict = decide(self._claim(line, in_))
        if verdict.status == Status.REFUTED:
            verdict = replace(verdict, failed_step=len(self._steps) + 1)
        claim = verdict.claim
        assert claim
        self._typed.append(line)
        self._steps.append((Step(claim.rhs, why, in_=claim.in_), claim, verdict))
        return verdict

    def _claim(self, line: Any, in_: list[Any] | None) -> Claim:
        terms = read([*self._typed, line, *self._conditions, *(in_ or [])])
        count, stop = len(self._typed) + 1, len(self._typed) + 1 + len(self._conditions)
        lines, variables = terms[:count], () if in_ is None else as_variables(terms[stop:])
        given = with_standing(lines, map(condition, terms[count:stop]))
        claim = claim_of(lines[-2], lines[-1], given, variables)
        require_conditions_in_scope(lines, claim.given)
        return claim

    def _chain(self) -> Chain:
        given = self._steps[-1][1].given if self._steps else self._first.given
        start = self._steps[0][1].lhs if self._steps else self._first.lhs
        chain = Chain(replace(self._first, lhs=start, given=given))
        chain.steps = [step for step, _, _ in self._steps]
        return chain

    def __repr__(self) -> str:
        return display.derivation_text(self._chain(), self.verdicts)

    def _repr_markdown_(self) -> str:
        return display.derivation_markdown(self._chain(), self.verdicts)
