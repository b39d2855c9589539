"""Weighing two sides of a page against each other, and remembering what was found wrong on it."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from dpmath.proof.evaluator.opinions import Accuracy, Effort
from dpmath.proof.readers.tex.tokens import Token
from dpmath.proof.verdict import Status
from dpmath.proofreader.alarms import Alarm, Suspect
from dpmath.proofreader.definitions import definitions_in
from dpmath.proofreader.facts import Facts
from dpmath.proofreader.judgements import Judgement
from dpmath.proofreader.statements import Page, Side, Statement
from dpmath.reader.checking import decide
from dpmath.reader.premises.search import Premises
from dpmath.reader.questions import Question
from dpmath.reader.weighing import Weighed, weigh

WORK_FOR_A_PROOF = 1_500
# How many readings are tried, by the number of pieces that the nearest leaves on one side only.
READINGS = (30, 30, 16, 8)
# A page has many steps, so each is tried at fewer points than a lone claim.
EFFORT = Effort(32, 30_000, 20_000, 50_000, Accuracy(digits=14, nodes=2**14), conclusive=True)
_decide = partial(decide, work=WORK_FOR_A_PROOF, effort=EFFORT)


class Examiner:
    def __init__(self, page: Page) -> None:
        self.page, self.facts = page, Facts(page)
        self.mended: dict[Side, Side] = {}
        self._premises: dict[tuple[Statement, bool], Premises] = {}
        self._weighings: dict[tuple[Side, Side, bool, Side | None], Weighed] = {}

    def suspect(self, found: Weighed, left: Side, right: Side, is_a_guess: bool = False) -> Suspect:
        return Suspect(found, left, right, self.page, _decide, is_a_guess)

    def premises(self, statement: Statement, proportional: bool) -> Premises:
        """They remember their searches, for as long as nothing more is found wrong."""
        if (key := (statement, proportional)) not in self._premises:
            self._premises = {key: self.facts.premises(statement, proportional)}
        return self._premises[key]

    def weighed(
        self, statement: Statement, left: Side, right: Side, proportional: bool, is_a_guess: bool = False
    ) -> Weighed:
        """A step that `is_a_guess` was not written as one, and is given up if its sides are far apart."""
        assert left.tree and right.tree
        if (key := (left, right, proportional, self.mended.get(left))) not in self._weighings:
            premises = self.premises(statement, proportional)
            about = statement.variables, premises, statement.point, statement.is_a_logarithm
            question = Question(self.page.setting, left.tree, right.tree, proportional, *about)
            nearest = premises.rewritings(left.formula, right.formula)[0].distance
            most = READINGS[min(nearest + is_a_guess, len(READINGS) - 1)] * (
                not is_a_guess or nearest <= 2 or proportional
            )
            found = weigh(question, _decide, most)
            if not found.held and proportional and statement.parameters:
                as_a_likelihood = weigh(
                    replace(question, variables=statement.parameters), _decide, min(most, 4)
                )
                found = as_a_likelihood if as_a_likelihood.held else found
            if not found.held and left in self.mended:  # a slip that is silently put right is reported once
                again = self.weighed(statement, self.mended[left], right, proportional)
                if again.held:
                    again.held.reading.remark("the line before it is taken as repaired")
                found = again if again.held else replace(found, misfit=False, is_doubtful=True)
            if found.held and not found.held.is_flattened:
                found.held.teach()
                for side in definitions_in(found.held, self.page):
                    side.is_borne_out = True
            self._weighings[key] = found
        return self._weighings[key]

    def wrong(self, sign: Token, alarm: Alarm) -> Judgement:
        self._premises = {}
        if alarm.side:
            alarm.side.is_wrong = True
            if alarm.edit and (tree := self.page.edited(alarm.side, alarm.edit)):
                self.mended[alarm.side] = replace(
                    alarm.side, tree=tree, likeliest=self.page.setting.scoped(tree)
                )
        return Judgement(
            sign, Status.REFUTED, False, alarm.verdict.reason, alarm.read, alarm.verdict, alarm.edit
        )
