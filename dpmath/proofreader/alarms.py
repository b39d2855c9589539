"""When a step that holds under no reading is called wrong. One that merely does not follow is not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product

from dpmath.proof.evaluator.screening import Screen
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol
from dpmath.proof.readers.tex.tokens import Token, Unreadable
from dpmath.proof.readers.tex.usage import moment_of
from dpmath.proof.verdict import Status, Verdict
from dpmath.proofreader import excuses
from dpmath.proofreader.arithmetic import right_number
from dpmath.proofreader.definitions import mended_definitions, rests_on_a_dispute
from dpmath.proofreader.edits import Change, Edit
from dpmath.proofreader.fairness import Fairness, are_copies, changed
from dpmath.proofreader.misprints import miscopied, turned_conditions
from dpmath.proofreader.slips import Slips
from dpmath.proofreader.statements import Page, Side
from dpmath.reader.interpreting import Interpretation, fit_as_they_stand
from dpmath.reader.premises.laws import variable_of_density
from dpmath.reader.premises.pieces import distance, is_atomic, is_nameable, outline, without_copies
from dpmath.reader.questions import Question
from dpmath.reader.weighing import Decide, Weighed, verdict_under, weigh

MOST_CHANGES, MOST_WORK, MOST_CONFIRMED, MOST_READ, MOST_RESHAPED = 900, 150_000, 4, 2, 60
MOST_MISPRINTS, MOST_APART, MOST_REWRITTEN = 10, 3, 2
FEWEST_PARTS = 9  # of a formula in which one wrong token is a slip, and not another formula


@dataclass(frozen=True)
class Alarm:
    """A refutation under the reading `read`, and the edit to `side` with which the step holds."""

    read: Interpretation | None
    verdict: Verdict
    side: Side | None = None
    edit: Edit | None = None


class Suspect:
    """A step between two sides that held under no reading."""

    def __init__(
        self, found: Weighed, left: Side, right: Side, page: Page, decide: Decide, is_a_guess: bool = False
    ) -> None:
        self.is_a_guess = is_a_guess
        self.is_written = not is_a_guess and page.are_neighbours(left, right)  # as a step of a calculation
        self.opens = any(left is each.sides[0] for each in page.statements)  # so it may be no identity
        self.found, self.left, self.right, self.page, self.decide = found, left, right, page, decide
        self.fairness = Fairness(page.setting.kinds, self.is_written, self.opens)
        is_excused = any(excuse(one) for one in found.tried[:1] for excuse in excuses.OF_STEPS)
        likely = () if is_excused else filter(self._may_refute, found.tried)
        self.failed = sorted(likely, key=_likeliest_first)

    def with_a_repair(self, only: Side | None = None) -> Alarm | None:
        """One change to one side makes it hold."""
        named = (move.named for each in self.failed[:1] for move in each.rewriting.moves if move.is_certain)
        defines_a_mean = any(each and head_of(each).startswith(r"\bar") for each in named)
        if alarm := self.by_a_definition() if defines_a_mean else None:  # every reader knows what x̄ is
            return alarm
        nearest = list(dict.fromkeys(each.rewriting.sides for each in self.failed))[:MOST_REWRITTEN]
        fit = [each for each in self.failed if each.rewriting.sides in nearest and self._may_be_mended(each)]
        keys = {each: (each.rewriting.sides, "definite" in each.reading.taken) for each in fit}
        distinct = {keys[each]: each for each in reversed(fit)}
        read = [each for each in fit if distinct[keys[each]] is each]
        for one in read[: MOST_READ + any(keys[each][1] for each in read[:MOST_READ])]:
            for side, edit in islice(self._passing(one, only), MOST_CONFIRMED):
                if self._holding(one.question, side, edit):
                    same = (each for each in fit if each.rewriting.sides == one.rewriting.sides)
                    plainest = min(same, key=lambda each: (not each.is_transparent, each is not one))
                    alarm = self._refuted(plainest, side, edit) or self._refuted(one, side, edit)
                    is_guessed = alarm and one.rewriting.is_guessed
                    return (
                        _because(alarm, "it is nearly a known density, but not quite")
                        if is_guessed
                        else alarm
                    )
        return self._in_its_shapes()

    def by_a_definition(self) -> Alarm | None:
        """One change to a definition that it uses makes it hold."""
        near = (
            each for each in self.failed if not (each.liberties or each.lonely) and self._may_be_mended(each)
        )
        for one in islice(
            (
                each
                for each in near
                if each.rewriting.moves and not (each.has_limits or each.rewriting.solved)
            ),
            1,
        ):
            for side, edit in mended_definitions(one, self.page):
                return _because(self._refuted(one, side, edit), "a definition that it uses does not fit it")
        return None

    def by_its_arithmetic(self) -> Alarm | None:
        """It is wrong even if its decimals are rounded."""
        alarm = next((self._refuted(each, self.right) for each in self.found.tried[:1]), None)
        edit = alarm and right_number(alarm.verdict, self.left.formula, self.right.formula)
        return replace(alarm, edit=edit) if alarm and edit else None

    def by_a_misprint(self, is_restating: bool = False) -> Alarm | None:
        """It holds with a stray symbol mended, which may take other premises than the step was given."""
        for side, change, is_rare in islice(self._misprints(), MOST_CONFIRMED):
            edit = change.edit(self.page.document.text)
            held = self._holding(self.found.question, side, edit, most=6)
            may_rename = is_restating or not is_rare
            if held and held.liberties <= 1 and not (may_rename and are_copies(held.rewriting.sides)):
                reason = "it does not follow from the page, but would with one symbol changed"
                return self._mended_by(side, edit, reason)
        return None

    def _mended_by(self, side: Side, edit: Edit, reason: str) -> Alarm | None:
        """A misprint may leave the step with no reading to refute."""
        refuted = next((self._refuted(each) for each in self.failed), None)
        return _because(
            replace(refuted or Alarm(None, Verdict(Status.REFUTED)), side=side, edit=edit), reason
        )

    def _misprints(self) -> Iterator[tuple[Side, Change, bool]]:
        """Those that bring the sides nearer, though not so near that the step only renames a symbol."""
        sides, premises = (self.left.formula, self.right.formula), self.found.question.premises
        assert premises
        nearest = min(premises.rewritings(*sides)[0].distance, MOST_APART)
        is_a_step = self.is_written and not (self.opens and len(sides[0].parts) < FEWEST_PARTS)
        may_be_left = is_a_step and not (self.left.follows or is_nameable(sides[0]))
        suspects = [(1, self.right), *[(0, self.left)] * may_be_left]
        for at, side in suspects if nearest else ():
            other = sides[1 - at]
            is_a_short_moment = (
                moment_of(other) and len(other.parts) < FEWEST_PARTS
            )  # it is being written out
            misprints = self.page.glossary.misprints(sides[at], other, is_a_step and not is_a_short_moment)
            for change, is_rare in islice(misprints, MOST_MISPRINTS):
                mended = changed(sides, at, change)
                is_fair = self.fairness.allows_a_misprint(change, at, sides, self.found.question.proportional)
                if is_fair and premises.rewritings(*mended)[0].distance < nearest:
                    yield side, change, is_rare
        yield from ((self.right, change, True) for change in turned_conditions(sides[1], sides[0]))

    def in_what_is_new(self) -> Alarm | None:
        """Without the terms or factors that were only copied, what is left may be plainly wrong."""
        sides = self.left.formula, self.right.formula
        if not self.failed or self.found.question.proportional or without_copies(*sides) == sides:
            return None
        if any(excuse(self.failed[0]) for excuse in excuses.OF_MATRICES):  # it may lie in what was copied
            return None
        found = weigh(replace(self.found.question, drops_copies=True), self.decide, most=8)
        rest = Suspect(found, self.left, self.right, self.page, self.decide)
        return None if found.held else rest.with_a_repair() or (None if self.opens else rest.on_its_face())

    def on_its_face(self, by_convention: bool = False) -> Alarm | None:
        """Both sides are explicit formulas in the same symbols, and nothing may be tying those together."""
        for one in self.failed:
            is_plain = (one.is_transparent or excuses.only_lacks_limits(one)) and not one.exceptions
            is_plain &= by_convention or all(move.is_certain for move in one.rewriting.moves)
            is_plain = is_plain and not one.liberties and (not one.rewriting.distance or one.cancels)
            if is_plain and not any(excuse(one) for excuse in excuses.OF_PLAIN_STEPS):
                return None if one.agrees_if_normalised() else self._refuted(one, self.right)
        return None

    def between_two_that_agree(self, following: Side) -> Alarm | None:
        """To be asked if the line after the right side follows from the left side, but not from the right."""
        reason = "the lines before and after it agree with each other, and it agrees with neither"
        changes = miscopied(self.right.formula, [following.formula, self.left.formula])
        for change in () if excuses.is_piecewise(self.failed[0]) else islice(changes, MOST_CONFIRMED):
            edit, mended = change.edit(self.page.document.text), change.tree(self.right.formula)
            tree = self.page.edited(self.right, edit)
            is_a_step = mended not in (self.left.formula, following.formula)
            is_as_typed = tree and self.page.setting.scoped(tree) == mended
            if is_a_step and is_as_typed and self._holding(self.found.question, self.right, edit, most=6):
                return self._mended_by(self.right, edit, reason)
        near = (
            each
            for each in self.failed
            if outline(each.rewriting.sides[1]) <= outline(each.rewriting.sides[0])
            and len(each.rewriting.moves) <= 1
            and not (each.rewriting.solved or excuses.has_values(each) or excuses.works_one_out(each))
        )
        alarm = next((self._refuted(each, self.right) for each in near), None)
        return _because(alarm, reason)

    def by_a_dropped_factor(self) -> Alarm | None:
        """A ∝ that holds in one variable, or in that of a density which it writes out, but not in its own."""
        asked = self.found.question.variables
        points = [
            each for each in map(variable_of_density, self.left.formula.parts) if each and is_symbol(each)
        ]
        others = dict.fromkeys(each for each in (*asked, *points) if (each,) != asked and asked)
        for one in islice((each for each in self.failed if each.in_ and each.rewriting.distance <= 2), 1):
            is_written_out = not one.rewriting.distance and not one.meaning.opaque
            candidates = [each for each in others if each in asked or is_written_out]
            alone = (replace(one.question, variables=(each,)) for each in candidates)
            holding = next((each for each in alone if weigh(each, self.decide, most=3).held), None)
            if holding and (alarm := self._refuted(one)):
                variable = holding.variables[0]
                reason = f"it holds in {variable} alone: what it drops is not constant in the other variables"
                return _because(alarm, reason)
        return None

    def up_to_a_factor(self, sign: Token) -> Alarm | None:
        """An = after which a density has lost a factor that is constant, so that ∝ is meant."""
        question = self.found.question
        for one in self.failed[:2] if question.variables and not question.proportional else ():
            left, right = map(outline, one.rewriting.sides)
            is_product = not any(part.text in ("log", "ln") for side in one.sides for part in side.parts)
            is_product &= one.sides[1].op != "add" and not excuses.may_be_normalised(one)
            if right <= left and is_product and not one.liberties and not excuses.works_one_out(one):
                held = weigh(replace(question, proportional=True), self.decide, most=6).held
                is_same = held and held.rewriting.sides == one.rewriting.sides
                alarm = self._refuted(one, None, Edit(sign.start, sign.end, r"\propto")) if is_same else None
                return _because(alarm, "the two sides are only proportional")
        return None

    def _may_refute(self, one: Interpretation) -> bool:
        return one.agrees is False and not (
            any(excuse(one) for excuse in excuses.OF_READINGS)
            or excuses.is_roundabout(one, self.is_written)
            or excuses.is_far_fetched(one, self.left.formula)
            or rests_on_a_dispute(one, self.page)
        )

    def _may_be_mended(self, one: Interpretation) -> bool:
        left, right = map(outline, one.sense[:2])
        may_cancel = len(one.lonely) <= 3 and (one.lonely <= left or one.lonely <= right)
        is_fair = not any(excuse(one) for excuse in excuses.OF_REPAIRS)
        return is_fair and ((bool(left) == bool(right) and (may_cancel or self._is_near(one))) or one.cancels)

    def _is_near(self, one: Interpretation) -> bool:
        """Whether a symbol too few or too many is a slip, and no sign of a substitution made in silence."""
        has_a_stray = any(is_symbol(each) and self.page.is_stray(each) for each in one.lonely)
        return len(one.lonely) <= (2 if has_a_stray else 0 if self.is_a_guess and one.rewriting.moves else 1)

    def _suspects(
        self, sides: Sequence[Node], proportional: bool, written_out: Sequence[Node] = ()
    ) -> Iterator[tuple[int, Side, Slips]]:
        yield 1, self.right, Slips(sides[1], sides[0], proportional, written_out[:1])
        if not (self.left.follows or is_atomic(sides[0])):
            yield 0, self.left, Slips(sides[0], sides[1], proportional)

    def _passing(self, one: Interpretation, only: Side | None) -> Iterator[tuple[Side, Edit]]:
        """The edits with which the sides agree at the few points where they differed."""
        screen = Screen(one.lhs, one.rhs, one.claim().given, one.in_)
        if one.in_ and one.lonely and screen.passes(one.lhs, -one.rhs):
            return  # The constant that was dropped is only taken to be positive.
        is_guessed = one.rewriting.is_guessed
        is_near = self._is_near(one) and not one.liberties and not is_guessed
        sides_at_fault = self._suspects(one.sides, one.question.proportional, one.rewriting.sides)
        suspects = [each for each in sides_at_fault if only in (None, each[1])]
        size, looked_at = sum(len(side.parts) for side in one.rewriting.sides), 0
        for changes, (at, side, slips) in product([Slips.changes, Slips.made_twice], suspects):
            few = slips.of_a_density() if is_guessed else slips.of_arithmetic()
            for change in islice(changes(slips) if is_near else few, MOST_CHANGES):
                if screen.work + (looked_at := looked_at + size) > MOST_WORK:
                    return
                sides = changed(one.sides, at, change)
                is_fair = self.fairness.allows(change, at, one, sides, is_near)
                if is_fair and (terms := one.variant(sides[0], sides[1])) and screen.passes(*terms):
                    yield side, change.edit(self.page.document.text)
            if not is_near and side is suspects[-1][1]:
                return

    def _holding(self, question: Question, side: Side, edit: Edit, most: int = 12) -> Interpretation | None:
        """The edited step is read afresh from its text, so a repair is only offered if it works as typed."""
        if (tree := self.page.edited(side, edit)) is None:
            return None
        mended = replace(question, right=tree) if side is self.right else replace(question, left=tree)
        held = weigh(replace(mended, drops_copies=False), self.decide, most).held
        return None if held and "absent" in held.reading.taken else held

    def _in_its_shapes(self) -> Alarm | None:
        """The shapes fit only with a transpose put in or taken out, or with another symbol."""
        question, trees = self.found.question, (self.left.likeliest, self.right.likeliest)
        is_misread = any(not each.exceptions for each in self.found.tried[:1]) or not self.found.misfit
        if is_misread or not (trees[0] and trees[1]) or distance(trees[0], trees[1]) > 1:
            return None
        sides, kinds = [trees[0], trees[1]], question.setting.kinds
        raised = (part.args[0] for part in Node("", *sides).parts if part.op == "pow")
        if any(is_symbol(each) and kinds.of(each) == "column" for each in raised):  # here it is a number
            return None
        for at, side, slips in self._suspects(sides, question.proportional):
            changes = islice(slips.of_shapes(), MOST_RESHAPED)
            fitting = (
                each for each in changes if fit_as_they_stand(question.setting, changed(sides, at, each))
            )
            for edit in (each.edit(self.page.document.text) for each in islice(fitting, MOST_CONFIRMED)):
                mended = self._holding(question, side, edit, most=2)
                if mended and not (mended.exceptions or mended.is_flattened):
                    reason = "the shapes of its vectors and matrices do not fit"
                    return Alarm(None, Verdict(Status.REFUTED, reason=reason), side, edit)
        return None

    def _refuted(
        self, one: Interpretation, side: Side | None = None, edit: Edit | None = None
    ) -> Alarm | None:
        with suppress(Unreadable):
            verdict = verdict_under(one, one.claim(), self.decide)
            return Alarm(one, verdict, side, edit) if verdict.status == Status.REFUTED else None
        return None


def _likeliest_first(one: Interpretation) -> tuple[int, bool, bool]:
    return len(one.lonely) + one.liberties, one.has_limits, "premises" in one.reading.taken


def _because(alarm: Alarm | None, reason: str) -> Alarm | None:
    return alarm and replace(alarm, verdict=replace(alarm.verdict, reason=reason))
