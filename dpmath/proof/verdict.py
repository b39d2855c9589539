"""What the checker has to say of a claim."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dpmath.proof.evaluator import Counterexample
    from dpmath.proof.kernel.claims import Claim


class Status(StrEnum):
    PROVED = "proved"
    CHECKED = "checked"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    CITED = "cited"

    def __repr__(self) -> str:
        return repr(self.value)


_GOOD_ENOUGH = {
    Status.PROVED: {Status.PROVED},
    Status.CHECKED: {Status.PROVED, Status.CHECKED},
    Status.CITED: {Status.CITED},
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. It is true only when the claim is proved.

    Attributes
    ----------
    status
        ``"proved"``, ``"checked"``, ``"refuted"``, ``"undecided"`` or ``"cited"``.
    scope
        Where the claim was evaluated, such as "exact for n ≤ 12".
    reason
        Why it is not proved.
    counterexample
        For a refuted claim, values of the symbols and of both sides.
    failed_step
        The first wrong step, counted from 1.
    rests_on
        The ids of the axioms that the proof uses, directly or not.
    unevaluated
        The steps on which the numerical opinion could not be had.
    claim
        What was checked or, if a step failed, that step.
    """

    status: Status
    scope: str = ""
    reason: str = ""
    counterexample: Counterexample | None = None
    failed_step: int | None = None
    rests_on: tuple[str, ...] = ()
    unevaluated: tuple[int, ...] = ()
    claim: Claim | None = None

    def __bool__(self) -> bool:
        return self.status == Status.PROVED

    def meets(self, required: str) -> bool:
        """Whether the status is at least the required one."""
        return self.status in _GOOD_ENOUGH[Status(required)]

    def __repr__(self) -> str:
        from dpmath.proof.display import verdict_text

        return verdict_text(self)

    def _repr_markdown_(self) -> str:
        from dpmath.proof.display import verdict_markdown

        return verdict_markdown(self)


class CheckerBug(AssertionError):
    """The rules accepted a step that the evaluator refutes. One of the two is wrong."""
