"""What is said of one sign, before it is put into words and places."""

from __future__ import annotations

from dataclasses import dataclass

from dpmath.proof.readers.tex.tokens import Token, Unreadable
from dpmath.proof.verdict import Status, Verdict
from dpmath.proofreader.edits import Edit
from dpmath.reader.interpreting import Interpretation
from dpmath.reader.weighing import Weighed


@dataclass(frozen=True)
class Judgement:
    sign: Token
    status: str
    continues: bool = False  # whether a chain is under way at this sign
    reason: str = ""
    read: Interpretation | None = None
    verdict: Verdict | None = None
    edit: Edit | None = None


def held(sign: Token, found: Weighed) -> Judgement:
    assert found.verdict is not None
    return Judgement(
        sign, found.verdict.status, reason=found.verdict.reason, read=found.held, verdict=found.verdict
    )


def unread(sign: Token, obstacle: Unreadable) -> Judgement:
    edit = None if obstacle.place is None else Edit(obstacle.place, obstacle.place + 1, "")
    return Judgement(sign, "unread", reason=str(obstacle), edit=edit)


def left_open(sign: Token, found: Weighed) -> Judgement:
    if found.is_doubtful:
        return Judgement(
            sign, Status.UNDECIDED, reason="it does not follow from the line before it, even repaired"
        )
    if not found.tried:
        return unread(sign, found.obstacle or Unreadable("it has no reading"))
    lonely = min((each.lonely for each in found.tried), key=len)
    if found.verdict is not None and found.verdict.status == Status.UNDECIDED:
        reason = found.verdict.reason
    elif unknown := sorted(map(str, lonely))[:4]:
        reason = (
            f"it may rest on something about {', '.join(unknown)} that the page does not state as a formula"
        )
    else:
        reason = "it does not follow from the page, and no small change mends it"
    return Judgement(sign, Status.UNDECIDED, reason=reason)
