"""The status of each sign on a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from dpmath.proof.evaluator.opinions import Accuracy, Effort
from dpmath.proof.readers.tex.chains import STEPS
from dpmath.proof.readers.tex.dots import is_dots
from dpmath.proof.readers.tex.meaning import has_formulas_for_arguments
from dpmath.proof.readers.tex.nodes import Node, is_symbol
from dpmath.proof.readers.tex.tokens import Token, Unreadable
from dpmath.proof.terms.clock import OutOfTime, time_limit
from dpmath.proof.verdict import CheckerBug, Status, Verdict
from dpmath.proofreader.alarms import FEWEST_PARTS, Alarm, Suspect, only_repeats
from dpmath.proofreader.arithmetic import is_worked_out
from dpmath.proofreader.definitions import definitions_in
from dpmath.proofreader.edits import Edit
from dpmath.proofreader.facts import Facts
from dpmath.proofreader.roles import (
    is_a_computation,
    is_a_name,
    is_a_normaliser,
    may_be_another_root,
    names_its_square,
    opens_with_a_constraint,
    shows_its_arguments,
)
from dpmath.proofreader.statements import Page, Side, Statement
from dpmath.reader.checking import TIMEOUT, decide
from dpmath.reader.interpreting import Interpretation
from dpmath.reader.premises.pieces import is_nameable, pieces
from dpmath.reader.questions import Question
from dpmath.reader.weighing import Weighed, weigh

WORK_FOR_A_PROOF = 1_500
# How many readings are tried, by the number of pieces that the nearest leaves on one side only.
READINGS = (30, 30, 16, 8)
# A page has many steps, so each is tried at fewer points than a lone claim.
EFFORT = Effort(32, 30_000, 20_000, 50_000, Accuracy(digits=14, nodes=2**14), conclusive=True)
_decide = partial(decide, work=WORK_FOR_A_PROOF, effort=EFFORT)


@dataclass(frozen=True)
class Judgement:
    sign: Token
    status: str
    continues: bool = False  # whether a chain is under way at this sign
    reason: str = ""
    read: Interpretation | None = None
    verdict: Verdict | None = None
    edit: Edit | None = None


class Judge:
    def __init__(self, page: Page) -> None:
        self.page, self.facts = page, Facts(page)
        self.mended: dict[Side, Side] = {}
        self._weighings: dict[tuple[Side, Side, bool, Side | None], Weighed] = {}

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
            return _unread(sign, obstacle)
        return self._continuing(statement, place) if place else self._opening(statement)

    def _continuing(self, statement: Statement, place: int) -> Judgement:
        sign, (left, right) = statement.signs[place], statement.sides[place : place + 2]
        found = self._weighed(statement, left, right, sign.text != "=")
        if found.held:
            right.follows = sign.text == "="
            return _held(sign, found)
        # A chain that holds a bare number, as 0 = f = g does, is about a special case.
        earlier = [side.likeliest for side in statement.sides[:place] if side.likeliest]
        is_general = all(each.letters for each in earlier) or not left.formula.letters
        is_general &= not opens_with_a_constraint(earlier, left.formula)
        gives_a_value = is_a_name(left.formula) and not right.formula.letters  # as β = ν = 2 does
        is_a_definition = gives_a_value or shows_its_arguments(earlier[-1:], left.formula)
        if is_general and not is_a_definition and not is_a_name(right.formula):
            suspect = Suspect(found, left, right, self.page, _decide)
            if is_worked_out(left.formula, right.formula):
                alarm = suspect.by_its_arithmetic()
                return self._wrong(sign, alarm) if alarm else _open(sign, found)
            alarm = suspect.by_a_dropped_factor() or suspect.by_a_misprint() or suspect.with_a_repair()
            if not alarm or alarm.side is left:
                alarm = suspect.by_a_definition() or alarm
            alarm = alarm or suspect.up_to_a_factor(sign) or suspect.on_its_face() or suspect.in_what_is_new()
            if not alarm and suspect.failed and self._is_bridged(statement, place):
                alarm = suspect.between_two_that_agree()
                following = statement.sides[place + 2]
                failed = self._weighed(statement, right, following, False)
                ahead = Suspect(failed, right, following, self.page, _decide)
                mended = alarm and ahead.with_a_repair(only=right)
                alarm = replace(alarm, edit=mended.edit) if alarm and mended else alarm
                self.mended.update({right: left} if alarm else {})
            if alarm:
                return self._wrong(sign, alarm)
        if found.tried and any(is_a_name(side.formula) for side in (left, right)):
            return Judgement(sign, "assumed")
        return _open(sign, found)

    def _is_bridged(self, statement: Statement, place: int) -> bool:
        """Whether the next line follows from the left side, and not from the right."""
        left, right, *rest = statement.sides[place:]
        if (
            not rest
            or not (rest[0].tree and rest[0].formula.letters)
            or {sign.text for sign in statement.signs[place : place + 2]} != {"="}
        ):
            return False
        return not self._weighed(statement, right, rest[0], False).held and bool(
            self._weighed(statement, left, rest[0], False).held
        )

    def _opening(self, statement: Statement) -> Judgement:
        """It goes on from a chain with the same left side, or follows from the page, or is assumed."""
        sign, (left, right) = statement.signs[0], statement.sides[:2]
        alike = [
            each for each in self.page.statements if each.subject == statement.subject and each.is_a_chain
        ]
        earlier = alike[: alike.index(statement)] if statement in alike else []
        starts = [
            (each.sides[-1], r"\propto" in {t.text for t in (sign, *each.signs)})
            for each in reversed(earlier[-2:])
        ]
        if is_a_normaliser(left.formula) and len(statement.signs) == 1:
            return Judgement(sign, "assumed")
        is_new_name = (
            not earlier and is_a_name(left.formula) and not self.facts.were_stated(left.formula, statement)
        )
        is_rearranged = self.facts.rearranged_in(statement) is not None
        if is_new_name and is_symbol(left.formula) and not is_rearranged:
            return self._as_a_theorem(statement, alike[-1]) if alike else Judgement(sign, "assumed")
        failures = []
        for start, is_loose in (each for each in (*starts, (left, sign.text != "=")) if each[0].tree):
            is_a_guess = start is not left or is_nameable(left.formula)
            found = self._weighed(statement, start, right, is_loose, is_a_guess)
            if found.held and start is left and found.held.rewriting.is_guessed:
                break  # it says which density is meant
            if found.held and not earlier and names_its_square(found.held):
                break
            if found.held and not start.follows and only_repeats(found.held):
                return Judgement(sign, "assumed", reason="it repeats an equation of the page")
            if found.held:
                right.follows = not is_loose and start.follows
                statement.is_derived = True
                return _held(sign, found)
            if (is_rearranged or statement.is_implied) and start is left and not is_nameable(left.formula):
                # It is an equation, and was not meant as an identity.
                tried = [each for each in found.tried if each.rewriting.moves or each.rewriting.conditions]
                found = replace(found, tried=tried or [each for each in found.tried if each.agrees is None])
            failures.append((found, start))
        defines = self._defines(statement, is_new_name, earlier)
        for found, start in failures[:1] + failures[1:][-1:]:
            if alarm := self._opening_alarm(statement, found, start, defines):
                return self._wrong(sign, alarm)
        if not earlier and alike:
            return self._as_a_theorem(statement, alike[-1])
        if not failures:
            return Judgement(sign, "assumed")
        found = failures[0][0]
        if not failures[-1][0].tried and failures[-1][0].obstacle and not is_nameable(left.formula):
            return _open(sign, failures[-1][0])
        is_restated = len(earlier) > 1 and not is_symbol(left.formula) and bool(found.tried)
        is_worked_on = len(statement.signs) > 1 and not any(is_a_name(side.formula) for side in (left, right))
        return (
            _open(sign, found)
            if is_restated or (is_worked_on and not is_nameable(left.formula))
            else Judgement(sign, "assumed")
        )

    def _defines(self, statement: Statement, is_new_name: bool, earlier: Sequence[Statement]) -> bool:
        """Whether it gives a first formula to a function or to what had only a name, or reuses a letter."""
        subject, before = statement.sides[0].formula, earlier[-1].sides[-1].likeliest if earlier else None
        if is_new_name and not is_symbol(subject) and has_formulas_for_arguments(subject):
            return not any(law.density_for(subject) for law in self.facts.laws_near(statement))
        is_only_stated = earlier and all(
            len(e.signs) == 1 and not e.is_derived for e in (statement, earlier[-1])
        )
        return bool(before and (is_symbol(before) or (is_only_stated and len(subject.text) == 1)))

    def _opening_alarm(
        self, statement: Statement, found: Weighed, start: Side, defines: bool
    ) -> Alarm | None:
        """`start` is the chain's left side, or the end of an earlier chain about the same thing."""
        left, right = statement.sides[:2]
        if not defines and not is_a_name(right.formula):
            suspect = Suspect(found, start, right, self.page, _decide)
            if alarm := suspect.by_a_misprint(is_restating=True):
                return alarm
        is_announced = start is not left and start.tree in [side.tree for side in statement.sides[2:]]
        if is_announced or (defines and found.tried and not found.tried[0].rewriting.is_guessed):
            return None
        equation = self.facts.rearranged_in(statement) if start is left else None
        if equation and may_be_another_root(equation.sides, left.formula, right.formula):
            return None
        if not (equation or self._may_alarm(found, left.formula, start, right)):
            return None
        alarm = self._alarm(found, start, right)
        if not alarm or self._is_a_variant(statement, alarm):
            return None
        return None if start is not left and self._is_another_case(statement, alarm) else alarm

    def _is_a_variant(self, statement: Statement, alarm: Alarm) -> bool:
        """Whether the repair only turns it into an equation stated before, as one model is into another."""
        tree = alarm.side and alarm.edit and self.page.edited(alarm.side, alarm.edit)
        if not tree or statement.sides[0].formula.op == "call":
            return False
        mended = [
            self.page.setting.scoped(tree) if each is alarm.side else each.likeliest
            for each in statement.sides[:2]
        ]
        earlier = self.page.statements[: self.page.statements.index(statement)]
        stated = (each for each in earlier if not each.is_derived)
        return any([side.likeliest for side in each.sides[:2]] == mended for each in stated)

    def _is_another_case(self, statement: Statement, alarm: Alarm) -> bool:
        """Whether a symbol in which it differs from the last chain is the very one that it goes on to use."""
        side, following = statement.sides[1], statement.sides[2:3]
        if not (alarm.read and alarm.edit and alarm.side is side and following and following[0].tree):
            return False
        held = self._weighed(statement, side, following[0], statement.signs[1].text != "=").held
        used = {move.named for move in held.rewriting.moves} if held else set()
        mended = self.page.edited(side, alarm.edit)
        return bool(mended and used & pieces(side.formula) - pieces(self.page.setting.scoped(mended)))

    def _may_alarm(self, found: Weighed, subject: Node, start: Side, right: Side) -> bool:
        """A short formula that differs is another formula. So is one with the other sign, as for x < 0."""
        sides = found.tried[0].rewriting.sides if found.tried else (start.formula, right.formula)
        # B(a, b) and β_n mean one thing on a page, but x and a + b may be given several values.
        is_specific = subject.op in ("sub", "call", "apply") and bool(subject.letters)
        is_solid = min(len(sides[0].parts), len(right.formula.parts)) >= FEWEST_PARTS - 4 * is_specific
        is_solid |= any(each.rewriting.is_guessed for each in found.tried[:1])
        if is_a_name(right.formula) or (start.formula is not subject and is_a_name(start.formula)):
            return False
        is_computed = start.formula is subject and any(map(is_a_computation, found.tried[:1]))
        return is_computed or (is_solid and (start.formula.op == "neg") == (right.formula.op == "neg"))

    def _alarm(self, found: Weighed, left: Side, right: Side) -> Alarm | None:
        suspect = Suspect(found, left, right, self.page, _decide, is_a_guess=is_nameable(left.formula))
        return suspect.by_a_dropped_factor() or suspect.with_a_repair()

    def _as_a_theorem(self, theorem: Statement, conclusion: Statement) -> Judgement:
        """What is announced first must be what the last chain about it ends with."""
        sign, last, claimed = theorem.signs[0], conclusion.sides[-1], theorem.sides[1]
        if conclusion is theorem or len(theorem.signs) > 1 or len(conclusion.signs) == 1:
            return Judgement(sign, "assumed")
        if (
            last.tree
            and all(each.text == "=" for each in (sign, *conclusion.signs))
            and last.tree != claimed.tree
        ):
            found = self._weighed(theorem, last, claimed, False, is_a_guess=True)
            was_followed, last.follows = last.follows, True  # the slip is looked for in the theorem
            alarm = (
                not found.held
                and self._may_alarm(found, theorem.sides[0].formula, last, claimed)
                and self._alarm(found, last, claimed)
            )
            last.follows = was_followed
            if alarm:
                line = self.page.document.place(last.start)[1]
                return replace(self._wrong(sign, alarm), reason=f"it is not what line {line} arrives at")
        return Judgement(sign, "assumed")

    def _weighed(
        self, statement: Statement, left: Side, right: Side, proportional: bool, is_a_guess: bool = False
    ) -> Weighed:
        """A step that `is_a_guess` was not written as one, and is given up if its sides are far apart."""
        assert left.tree and right.tree
        if (key := (left, right, proportional, self.mended.get(left))) not in self._weighings:
            premises = self.facts.premises(statement, proportional)
            about = statement.variables, premises, statement.point, statement.is_a_logarithm
            question = Question(self.page.setting, left.tree, right.tree, proportional, *about)
            nearest = premises.rewritings(left.formula, right.formula)[0].distance
            most = READINGS[min(nearest + is_a_guess, len(READINGS) - 1)] * (
                not is_a_guess or nearest <= 2 or proportional
            )
            found = weigh(question, _decide, most)
            if not found.held and left in self.mended:  # a slip that is silently put right is reported once
                again = self._weighed(statement, self.mended[left], right, proportional)
                if again.held:
                    again.held.reading.remark("the line before it is taken as repaired")
                found = (
                    again
                    if again.held
                    else replace(
                        found,
                        tried=[each for each in found.tried if each.agrees is None],
                        misfit=False,
                        is_doubtful=True,
                    )
                )
            if found.held:
                found.held.teach()
                for side in definitions_in(found.held, self.page):
                    side.is_borne_out = True
            self._weighings[key] = found
        return self._weighings[key]

    def _wrong(self, sign: Token, alarm: Alarm) -> Judgement:
        if alarm.side:
            alarm.side.is_wrong = True
            if alarm.edit and (tree := self.page.edited(alarm.side, alarm.edit)):
                self.mended[alarm.side] = replace(
                    alarm.side, tree=tree, likeliest=self.page.setting.scoped(tree)
                )
        return Judgement(
            sign, Status.REFUTED, False, alarm.verdict.reason, alarm.read, alarm.verdict, alarm.edit
        )


def _held(sign: Token, found: Weighed) -> Judgement:
    assert found.verdict is not None
    return Judgement(
        sign, found.verdict.status, reason=found.verdict.reason, read=found.held, verdict=found.verdict
    )


def _unread(sign: Token, obstacle: Unreadable) -> Judgement:
    edit = None if obstacle.place is None else Edit(obstacle.place, obstacle.place + 1, "")
    return Judgement(sign, "unread", reason=str(obstacle), edit=edit)


def _open(sign: Token, found: Weighed) -> Judgement:
    if found.is_doubtful:
        return Judgement(
            sign, Status.UNDECIDED, reason="it does not follow from the line before it, even repaired"
        )
    if not found.tried:
        return _unread(sign, found.obstacle or Unreadable("it has no reading"))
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
