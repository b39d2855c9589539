"""The first sign of a chain. It may be a definition, a hypothesis, an equation to be solved, or a claim."""

from __future__ import annotations

from dataclasses import replace

from dpmath.proof.readers.tex.meaning import has_formulas_for_arguments
from dpmath.proof.readers.tex.nodes import is_symbol
from dpmath.proofreader import roles
from dpmath.proofreader.alarms import FEWEST_PARTS, Alarm
from dpmath.proofreader.examining import Examiner
from dpmath.proofreader.judgements import Judgement, held, left_open
from dpmath.proofreader.roles import is_a_name
from dpmath.proofreader.statements import Side, Statement
from dpmath.reader.premises.pieces import is_nameable, pieces
from dpmath.reader.weighing import Weighed


class Opening:
    """It goes on from a chain with the same left side, or follows from the page, or is assumed.

    A `start` is what the right side is compared with: the left side, or the end of such a chain.
    """

    def __init__(self, statement: Statement, examiner: Examiner) -> None:
        self.statement, self.examiner, self.page = statement, examiner, examiner.page
        self.sign, (self.left, self.right) = statement.signs[0], statement.sides[:2]
        self.subject, self.assumed = self.left.formula, Judgement(self.sign, "assumed")
        self.alike = [
            each for each in self.page.statements if each.subject == self.subject and each.is_a_chain
        ]
        self.earlier = self.alike[: self.alike.index(statement)] if statement in self.alike else []
        self.rearranged = examiner.facts.rearranged_in(statement)
        self.is_new_name = (
            not self.earlier
            and is_a_name(self.subject)
            and not examiner.facts.were_stated(self.subject, statement)
        )

    def judgement(self) -> Judgement:
        statement, left, right = self.statement, self.left, self.right
        if roles.is_a_normaliser(self.subject) and len(statement.signs) == 1:
            return self.assumed
        if roles.is_an_update(self.subject, right.formula):
            return self.assumed
        if self.is_new_name and is_symbol(self.subject) and not self.rearranged:
            return self._as_a_theorem()
        failures = []
        for start, is_loose in self._starts():
            sides = start.formula, right.formula
            nearest = self.examiner.premises(statement, is_loose).rewritings(*sides)[0]
            if not start.follows and roles.only_repeats(sides, nearest):
                return replace(self.assumed, reason="it repeats an equation of the page")
            is_a_guess = start is not left or is_nameable(self.subject)
            found = self.examiner.weighed(statement, start, right, is_loose, is_a_guess)
            if found.held and start is left and found.held.rewriting.is_guessed:
                break  # it says which density is meant
            if found.held and not self.earlier and roles.names_its_square(found.held):
                break
            is_flattened = found.held and found.held.is_flattened and start is left
            if alarm := is_flattened and self.examiner.suspect(found, left, right).with_a_repair():
                return self.examiner.wrong(self.sign, alarm)
            if found.held:
                right.follows = not is_loose and start.follows
                statement.is_derived = True
                return held(self.sign, found)
            if (self.rearranged or statement.is_implied) and not is_a_guess:
                # It is an equation, and was not meant as an identity.
                tried = [each for each in found.tried if each.rewriting.moves or each.rewriting.conditions]
                found = replace(found, tried=tried or [each for each in found.tried if each.agrees is None])
            failures.append((found, start))
        for found, start in failures[:1] + failures[1:][-1:]:
            if alarm := self._alarm(found, start):
                return self.examiner.wrong(self.sign, alarm)
        if not self.earlier and self.alike:
            return self._as_a_theorem()
        return self._without_an_alarm(failures[0][0], failures[-1][0]) if failures else self.assumed

    def _starts(self) -> list[tuple[Side, bool]]:
        """Each with whether it need only be proportional to the right side."""
        starts = [
            (each.sides[-1], r"\propto" in {sign.text for sign in (self.sign, *each.signs)})
            for each in reversed(self.earlier[-2:])
        ]
        starts.append((self.left, self.sign.text != "=" or self.statement.names_a_posterior))
        return [each for each in starts if each[0].tree]

    def _without_an_alarm(self, first: Weighed, last: Weighed) -> Judgement:
        """It is left open only if it seems to be a claim."""
        is_compound = not is_nameable(self.subject)
        if not last.tried and last.obstacle and is_compound:
            return left_open(self.sign, last)
        is_restated = len(self.earlier) > 1 and not is_symbol(self.subject) and bool(first.tried)
        is_worked_on = len(self.statement.signs) > 1 and is_compound and not is_a_name(self.right.formula)
        return left_open(self.sign, first) if is_restated or is_worked_on else self.assumed

    def _defines(self) -> bool:
        """Whether it gives a first formula to a function or to what had only a name, or reuses a letter."""
        subject, earlier = self.subject, self.earlier
        if self.is_new_name and not is_symbol(subject) and has_formulas_for_arguments(subject):
            return not any(law.density_for(subject) for law in self.examiner.facts.laws_near(self.statement))
        before = earlier[-1].sides[-1].likeliest if earlier else None
        is_only_stated = all(
            len(each.signs) == 1 and not each.is_derived for each in (self.statement, *earlier[-1:])
        )
        return bool(before and (is_symbol(before) or (is_only_stated and len(subject.text) == 1)))

    def _alarm(self, found: Weighed, start: Side) -> Alarm | None:
        right, defines = self.right, self._defines()
        if found.is_doubtful or found.holds_mostly:
            return None
        suspect = self.examiner.suspect(found, start, right, is_nameable(start.formula))
        may_be_misprinted = not defines and not is_a_name(right.formula)
        if alarm := may_be_misprinted and suspect.by_a_misprint(is_restating=True):
            return alarm
        is_announced = start is not self.left and start.tree in [
            side.tree for side in self.statement.sides[2:]
        ]
        if is_announced or (defines and found.tried and not found.tried[0].rewriting.is_guessed):
            return None
        equation = self.rearranged if start is self.left else None
        if equation and roles.may_be_another_root(equation.sides, self.subject, right.formula):
            return None
        slip = self._slip(found, start) if equation or self._may_alarm(found, start) else None
        if not slip or self._is_a_variant(slip):
            return None
        return None if start is not self.left and self._is_another_case(slip) else slip

    def _may_alarm(self, found: Weighed, start: Side) -> bool:
        """A short formula that differs is another formula. So is one with the other sign, as for x < 0."""
        right, likeliest = self.right.formula, found.tried[:1]
        written_out = likeliest[0].rewriting.sides[0] if likeliest else start.formula
        if roles.names(right, written_out) or (start is not self.left and is_a_name(start.formula)):
            return False
        if start is self.left and any(map(roles.is_a_claim, likeliest)):
            return True
        # B(a, b) and β_n mean one thing on a page, but x and a + b may be given several values.
        is_specific = self.subject.op in ("sub", "call", "apply") and bool(self.subject.letters)
        is_solid = min(len(written_out.parts), len(right.parts)) >= FEWEST_PARTS - 4 * is_specific
        is_solid |= any(each.rewriting.is_guessed for each in likeliest)
        return is_solid and not is_a_name(right) and (start.formula.op == "neg") == (right.op == "neg")

    def _slip(self, found: Weighed, start: Side) -> Alarm | None:
        suspect = self.examiner.suspect(found, start, self.right, is_nameable(start.formula))
        if (alarm := suspect.by_a_dropped_factor() or suspect.with_a_repair()) or start is not self.left:
            return alarm
        if any(
            roles.is_closed(each) and (each.lhs.free == each.rhs.free or each.cancels)
            for each in found.tried[:1]
        ):
            return suspect.on_its_face(by_convention=True)
        return suspect.in_what_is_new() if suspect.is_written else None

    def _is_a_variant(self, alarm: Alarm) -> bool:
        """Whether the repair only turns it into an equation stated before, as one model is into another."""
        tree = alarm.side and alarm.edit and self.page.edited(alarm.side, alarm.edit)
        is_being_proved = len(self.earlier) > 1 and self.earlier[-1].is_derived  # so the first is a theorem
        if not tree or self.subject.op == "call" or is_being_proved:
            return False
        sides = self.left, self.right
        mended = [self.page.setting.scoped(tree) if each is alarm.side else each.likeliest for each in sides]
        earlier = self.page.statements[: self.page.statements.index(self.statement)]
        stated = (each for each in earlier if not each.is_derived)
        return any([side.likeliest for side in each.sides[:2]] == mended for each in stated)

    def _is_another_case(self, alarm: Alarm) -> bool:
        """Whether a symbol in which it differs from the last chain is the very one that it goes on to use."""
        statement, side, following = self.statement, self.right, self.statement.sides[2:3]
        if not (alarm.read and alarm.edit and alarm.side is side and following and following[0].tree):
            return False
        one = self.examiner.weighed(statement, side, following[0], statement.signs[1].text != "=").held
        used = {move.named for move in one.rewriting.moves} if one else set()
        mended = self.page.edited(side, alarm.edit)
        return bool(mended and used & pieces(side.formula) - pieces(self.page.setting.scoped(mended)))

    def _is_arrived_at(self, conclusion: Statement) -> bool:
        """Whether it is a calculation, or sums up the one before it."""
        if len(conclusion.signs) > 1:
            return True
        if len(self.alike) < 3 or len(self.alike[-2].signs) < 2:
            return False
        end, summary = self.alike[-2].sides[-1], conclusion.sides[1]
        return bool(end.tree and self.examiner.weighed(conclusion, end, summary, False, is_a_guess=True).held)

    def _as_a_theorem(self) -> Judgement:
        """What is announced first must be what the last chain about it ends with."""
        conclusion = self.alike[-1] if self.alike else self.statement
        last, signs = conclusion.sides[-1], {each.text for each in (self.sign, *conclusion.signs)}
        is_proved_later = len(self.statement.signs) == 1 and signs == {"="}
        if not (
            is_proved_later and last.tree and last.tree != self.right.tree and self._is_arrived_at(conclusion)
        ):
            return self.assumed
        found = self.examiner.weighed(self.statement, last, self.right, False, is_a_guess=True)
        was_followed, last.follows = last.follows, True  # the slip is looked for in the theorem
        may_alarm = not (found.held or found.is_doubtful) and self._may_alarm(found, last)
        alarm = self._slip(found, last) if may_alarm else None
        last.follows = was_followed
        if not alarm:
            return self.assumed
        line = self.page.document.place(last.start)[1]
        return replace(self.examiner.wrong(self.sign, alarm), reason=f"it is not what line {line} arrives at")
