"""The status of each sign on a page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from dpmath.proof.readers.tex.chains import STEPS
from dpmath.proof.readers.tex.dots import is_dots
from dpmath.proof.readers.tex.nodes import is_symbol
from dpmath.proof.terms.clock import OutOfTime, time_limit
from dpmath.proof.verdict import CheckerBug, Status, Verdict
from dpmath.proofreader import roles
from dpmath.proofreader.alarms import Alarm
from dpmath.proofreader.arithmetic import is_worked_out
from dpmath.proofreader.examining import Examiner
from dpmath.proofreader.judgements import Judgement, held, left_open, unread
from dpmath.proofreader.malformed import faults_in
from dpmath.proofreader.openings import Opening
from dpmath.proofreader.statements import Page, Statement
from dpmath.reader.checking import TIMEOUT
from dpmath.reader.weighing import Weighed


class Judge:
    def __init__(self, page: Page) -> None:
        self.page, self.examiner = page, Examiner(page)

    def judgements(self) -> Iterator[Judgement]:
        for statement in self.page.statements:
            for place, sign in enumerate(statement.signs):
                if sign.text in STEPS:
                    yield replace(self._within_limits(statement, place), continues=place > 0)

    def _within_limits(self, statement: Statement, place: int) -> Judgement:
        try:
            with time_limit(TIMEOUT):
                return self._judged(statement, place)
        except OutOfTime:
            reason = "it ran out of time"
        except RecursionError:
            reason = "it is nested too deeply"
        except CheckerBug as conflict:
            reason = f"the rules and the evaluation disagree, which is a fault in dpmath. {conflict}"
        except Exception as fault:  # It must not cost the reader the rest of the page.
            reason = f"it could not be judged, which is a fault in dpmath. {fault!r}"
        return Judgement(statement.signs[place], Status.UNDECIDED, reason=reason)

    def _judged(self, statement: Statement, place: int) -> Judgement:
        sign, (left, right) = statement.signs[place], statement.sides[place : place + 2]
        if sign.text == ":=" or any(side.tree and is_dots(side.tree) for side in (left, right)):
            return Judgement(sign, "assumed")
        if obstacle := left.obstacle or right.obstacle:
            return unread(sign, obstacle)
        for change, cause in faults_in(right, statement, self.page):
            edit = change.edit(self.page.document.text)
            left.is_disputed = bool(place)  # the step itself is not weighed
            return self.examiner.wrong(sign, Alarm(None, Verdict(Status.REFUTED, reason=cause), right, edit))
        return self._continuing(statement, place) if place else Opening(statement, self.examiner).judgement()

    def _continuing(self, statement: Statement, place: int) -> Judgement:
        sign, (left, right) = statement.signs[place], statement.sides[place : place + 2]
        found = self.examiner.weighed(statement, left, right, sign.text != "=")
        if alarm := self._alarm(statement, place, found):
            return self.examiner.wrong(sign, alarm)
        if found.held and found.held.rewriting.is_guessed and roles.is_a_name(left.formula):
            return Judgement(sign, "assumed")  # it says which density is meant
        if found.held:
            right.follows = sign.text == "="
            return held(sign, found)
        if found.tried and any(roles.is_a_name(side.formula) for side in (left, right)):
            return Judgement(sign, "assumed")
        if any(each.agrees is False and each.is_transparent for each in found.tried[:1]):
            left.is_disputed = right.is_disputed = True
        return left_open(sign, found)

    def _alarm(self, statement: Statement, place: int, found: Weighed) -> Alarm | None:
        sign, (left, right) = statement.signs[place], statement.sides[place : place + 2]
        if not found.held.is_flattened if found.held else found.holds_mostly:
            return None
        suspect = self.examiner.suspect(found, left, right)
        if found.held:  # but only as numbers, so a transpose or the order of factors may be wrong
            return suspect.with_a_repair()
        earlier = [side.likeliest for side in statement.sides[:place] if side.likeliest]
        is_introduced = is_symbol(left.formula) and statement.signs[place - 1].text not in STEPS  # d → d′ = …
        if is_introduced or not roles.goes_on_calculating(earlier, left.formula, right.formula):
            return None
        if is_worked_out(left.formula, right.formula):
            return suspect.by_its_arithmetic()
        if found.is_doubtful:  # Only a repair shows a slip of its own, beside the one in the line before.
            mended = self.examiner.weighed(statement, self.examiner.mended[left], right, sign.text != "=")
            alarm = self.examiner.suspect(mended, left, right).with_a_repair(only=right)
            return alarm or suspect.with_a_repair(only=right)
        is_loose = any(each.text == r"\propto" for each in statement.signs[:place])
        if is_loose and (alarm := suspect.up_to_a_factor(sign)):
            return alarm
        alarm = suspect.by_a_dropped_factor() or suspect.by_a_misprint() or suspect.with_a_repair()
        if not alarm or alarm.side is left:
            alarm = suspect.by_a_definition() or alarm
        alarm = alarm or (None if is_loose else suspect.up_to_a_factor(sign))
        alarm = alarm or suspect.on_its_face() or suspect.in_what_is_new()
        if not alarm and suspect.failed and self._is_bridged(statement, place):
            alarm = suspect.between_two_that_agree(statement.sides[place + 2])
        is_unmended = alarm and alarm.side is right and not alarm.edit
        return self._with_the_next_line(statement, place, alarm) if alarm and is_unmended else alarm

    def _is_bridged(self, statement: Statement, place: int) -> bool:
        """Whether the next line follows from the left side, and not from the right."""
        left, right, *rest = statement.sides[place:]
        if (
            not rest
            or not (rest[0].tree and rest[0].formula.letters)
            or {sign.text for sign in statement.signs[place : place + 2]} != {"="}
        ):
            return False
        return not self.examiner.weighed(statement, right, rest[0], False).held and bool(
            self.examiner.weighed(statement, left, rest[0], False).held
        )

    def _with_the_next_line(self, statement: Statement, place: int, alarm: Alarm) -> Alarm:
        """The next line may go on from the last good one, and then show how this one is to be repaired."""
        left, right, *rest = statement.sides[place:]
        if self._is_bridged(statement, place):
            failed = self.examiner.weighed(statement, right, rest[0], False)
            mended = self.examiner.suspect(failed, right, rest[0]).with_a_repair(only=right)
            alarm = replace(alarm, edit=mended.edit) if mended else alarm
        self.examiner.mended[right] = left
        return alarm
