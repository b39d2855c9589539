"""When a step that holds under no reading is called wrong. One that merely does not follow is not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from dpmath.proof.readers.tex.nodes import unbracketed
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.verdict import Status, Verdict
from dpmath.proofreader.definitions import distance, pieces
from dpmath.proofreader.edits import Edit, edits_of
from dpmath.proofreader.statements import Page, Side
from dpmath.reader.interpreting import Interpretation, Question
from dpmath.reader.weighing import Decide, verdict_under

MOST_EDITS, MOST_DISTANCE = 100, 1


@dataclass(frozen=True)
class Alarm:
    """A refutation under the reading `read`, and the edit to `side` with which the step holds."""

    read: Interpretation
    verdict: Verdict
    side: Side | None = None
    edit: Edit | None = None


def alarm_about(
    tried: Sequence[Interpretation], sides: Sequence[Side], page: Page, decide: Decide
) -> Alarm | None:
    """Its reason is that one edit to one of the `sides` mends the step."""
    failed = [each for each in tried if each.agrees is False and not _guesses_limits(each)]
    nearest = min(failed, key=lambda each: (distance(*each.trees), not each.is_transparent), default=None)
    if nearest is None or distance(*nearest.trees) > MOST_DISTANCE:
        return None
    left, right = (set(tree.args if tree.op == "mul" else [tree]) for tree in map(unbracketed, nearest.trees))
    if nearest.question.proportional and right < left:  # p(y | θ) may be meant as a function of θ
        return None
    for side, edit, mended in _edited(nearest.question, sides, page):
        if _holds_like(mended, nearest, decide):
            plainest = sorted(failed, key=lambda each: each.lhs.weight + each.rhs.weight)
            read = next(each for each in plainest if each is nearest or _holds_like(mended, each, decide))
            verdict = verdict_under(read, read.claim(), decide)
            return Alarm(read, verdict, side, edit) if verdict.status == Status.REFUTED else None
    return None


def _guesses_limits(one: Interpretation) -> bool:
    """An integral without limits may be indefinite, so limits that were guessed can only vouch for a step."""
    return any(" runs over " in remark for remark in one.reading.remarks)


def _holds_like(mended: Question, wrong: Interpretation, decide: Decide) -> bool:
    """Whether the edited step holds under the same reading, with no unknown function that is new."""
    with suppress(Unreadable):
        one = Interpretation(mended, Reading(wrong.reading.taken), like=wrong)
        nearer = distance(*one.trees) <= distance(*wrong.trees) and all(map(pieces, wrong.trees))
        unknown = one.meaning.opaque <= wrong.meaning.opaque and bool(one.meaning.opaque) == bool(
            wrong.meaning.opaque
        )
        if nearer and unknown and one.agrees:
            return verdict_under(one, one.claim(), decide).meets("checked")
    return False


def _edited(question: Question, sides: Sequence[Side], page: Page) -> Iterator[tuple[Side, Edit, Question]]:
    source, (left, right) = page.document.text, sides
    for side, other in [(right, left), (left, right)][: 2 - left.follows]:
        assert side.likeliest and other.likeliest
        for edit in islice(
            edits_of(side.likeliest, other.likeliest, source, question.proportional), MOST_EDITS
        ):
            if tree := page.edited(side, edit):
                yield (
                    side,
                    edit,
                    replace(question, right=tree) if side is right else replace(question, left=tree),
                )
