"""The status of each sign on a page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from dpmath.proof.readers.tex.chains import STEPS
from dpmath.proof.readers.tex.nodes import Node, is_symbol
from dpmath.proof.readers.tex.tokens import Token, Unreadable
from dpmath.proof.readers.tex.usage import symbols_in
from dpmath.proof.terms.clock import OutOfTime, time_limit
from dpmath.proof.verdict import CheckerBug, Status, Verdict
from dpmath.proofreader.alarms import Alarm, alarm_about
from dpmath.proofreader.definitions import Definitions, distance, is_nameable, pieces
from dpmath.proofreader.edits import Edit
from dpmath.proofreader.statements import Page, Side, Statement
from dpmath.reader.checking import TIMEOUT, decide
from dpmath.reader.interpreting import Interpretation, Question
from dpmath.reader.weighing import Weighed, verdict_under, weigh

WORK_FOR_A_PROOF = 1_500
FEWEST_PARTS = 9  # of a formula in which one wrong token is a slip, and not another formula
_decide = partial(decide, work=WORK_FOR_A_PROOF)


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
        self.page, self.definitions = page, Definitions(page.statements, page.setting.usage)
        self.mended: dict[Side, Node] = {}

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
        return Judgement(statement.signs[place], Status.UNDECIDED, reason=reason)

    def _judged(self, statement: Statement, place: int) -> Judgement:
        sign, (left, right) = statement.signs[place], statement.sides[place : place + 2]
        if sign.text == ":=":
            return Judgement(sign, "assumed")
        if obstacle := left.obstacle or right.obstacle:
            return _unread(sign, obstacle)
        assert left.likeliest and right.likeliest
        if place == 0 and is_nameable(left.likeliest):
            return self._opening(statement, left.likeliest)
        found = self._weighed(statement, left, right, sign.text != "=")
        if found.held:
            right.follows = sign.text == "=" and (place > 0 or left.follows)
            return _held(sign, found)
        names_it = is_nameable(right.likeliest) and right.likeliest.op not in ("over", "integral")
        # A chain that holds a bare number, as 0 = f = g does, is about a special case.
        general = all(
            side.likeliest is None or side.likeliest.letters for side in statement.sides[: place + 1]
        )
        solid = general and (place > 0 or min(map(_size, (left, right))) >= FEWEST_PARTS)
        if solid and not names_it and (alarm := self._alarm(found, left, right)):
            return _wrong(sign, alarm)
        if place == 0 and (following := self._as_an_equation(statement)):
            return following
        if (place == 0 and len(statement.signs) == 1) or (names_it and found.tried):
            return Judgement(sign, "assumed")
        return _open(sign, found)

    def _opening(self, statement: Statement, named: Node) -> Judgement:
        """The first sign after a name: it goes on from an earlier chain about that name, or defines it."""
        sign, (left, right) = statement.signs[0], statement.sides[:2]
        alike = [each for each in self.page.statements if each.signs and each.sides[0].likeliest == named]
        alike = [each for each in alike if all(token.text in STEPS for token in each.signs)]
        earlier = alike[: alike.index(statement)] if statement in alike else []
        attempts = [] if is_symbol(named) and not earlier else [(left, sign.text != "=")]
        for each in earlier[-2:]:
            is_loose = any(token.text == r"\propto" for token in (sign, *each.signs))
            attempts.insert(0, (each.sides[-1], is_loose))
        if not earlier and named.op == "call" and sign.text == "=":
            attempts = attempts if named.args[1].op != "list" else []
        nearest = None
        for start, is_loose in (each for each in attempts if each[0].tree):
            found = self._weighed(statement, start, right, is_loose)
            if found.held:
                return _held(sign, found)
            nearest = nearest or (found, start)
        solid = nearest and min(_size(nearest[1]), _size(right)) >= FEWEST_PARTS
        # The same formula with the other sign in front is another case, as for x < 0.
        signs = {side.likeliest.op == "neg" for side in (right, *(nearest or ())[1:]) if side.likeliest}
        if nearest and solid and len(signs) == 1 and (alarm := self._alarm(*nearest, right)):
            return _wrong(sign, alarm)
        if not earlier and len(alike) > 2 and len(statement.signs) == 1:
            return self._as_a_theorem(statement, alike[-1])
        restated = len(earlier) > 1 and nearest and not is_symbol(named)
        return _open(sign, nearest[0]) if restated and nearest else Judgement(sign, "assumed")

    def _as_a_theorem(self, theorem: Statement, conclusion: Statement) -> Judgement:
        """What is announced first must be what the last chain about it ends with."""
        sign, last, claimed = theorem.signs[0], conclusion.sides[-1], theorem.sides[1]
        exact = all(each.text == "=" for each in (sign, *conclusion.signs))
        if exact and last.tree and len(conclusion.signs) > 1 and _size(claimed) >= FEWEST_PARTS:
            found = self._weighed(theorem, last, claimed, False)
            if not found.held and (alarm := self._alarm(found, last, claimed)):
                line = self.page.document.place(last.start)[1]
                return replace(_wrong(sign, alarm), reason=f"it is not what line {line} arrives at")
        return Judgement(sign, "assumed")

    def _as_an_equation(self, statement: Statement) -> Judgement | None:
        """It may be the equation before it, with terms moved across or both sides multiplied."""
        place = self.page.statements.index(statement)
        before = next((each for each in reversed(self.page.statements[:place]) if each.signs), None)
        if before is None or any(sign.text != "=" for sign in (*before.signs, statement.signs[0])):
            return None
        trees = [side.likeliest for side in (before.sides[0], before.sides[-1], *statement.sides[:2])]
        a, b, c, d = (Node("bracket", tree) if tree else Node("") for tree in trees)
        if not all(trees) or len((pieces(a) | pieces(b)) ^ (pieces(c) | pieces(d))) > 1:
            return None
        gap = Node("add", a, Node("neg", b))
        pairs = [(gap, Node("add", c, Node("neg", d))), (gap, Node("add", d, Node("neg", c)))]
        pairs += [(Node("mul", a, d), Node("mul", b, c))] * all(pieces(each) for each in (a, b, c, d))
        for pair in pairs:
            if (found := weigh(Question(self.page.setting, *pair), _decide, most=1)).held:
                found.held.reading.remark("it is the equation before it, rearranged")
                return _held(statement.signs[0], found)
        return None

    def _weighed(self, statement: Statement, left: Side, right: Side, proportional: bool) -> Weighed:
        assert left.tree and right.tree
        unfold = partial(self.definitions.unfolded, within=statement, place=right.start)
        question = Question(
            self.page.setting, left.tree, right.tree, proportional, _variables(statement), unfold
        )
        found = weigh(question, _decide)
        if not found.held and left in self.mended:  # a slip that is silently put right is reported once
            again = weigh(replace(question, left=self.mended[left]), _decide)
            if again.held:
                again.held.reading.remark("the line before it is taken as repaired")
            return again
        return found

    def _alarm(self, found: Weighed, left: Side, right: Side) -> Alarm | None:
        if found.tried and found.tried[0].question.left is not left.tree:
            return None
        alarm = _dropped_factor(found) or alarm_about(found.tried, (left, right), self.page, _decide)
        if alarm and alarm.side and alarm.edit:
            alarm.side.is_wrong = True
            if tree := self.page.edited(alarm.side, alarm.edit):
                self.mended[alarm.side] = tree
        return alarm


def _dropped_factor(found: Weighed) -> Alarm | None:
    """A ∝ that holds in one of its variables, but not in all."""
    failed = [each for each in found.tried if each.agrees is False and len(each.question.variables) > 1]
    for one in [each for each in failed if each.in_ and distance(*each.trees) <= 2][:1]:
        alone = (
            x for x in one.question.variables if weigh(replace(one.question, variables=(x,)), _decide).held
        )
        variable = next(alone, None)
        if variable and (verdict := verdict_under(one, one.claim(), _decide)).status == Status.REFUTED:
            reason = f"it holds in {variable} alone: what it drops is not constant in the other variables"
            return Alarm(one, replace(verdict, reason=reason))
    return None


def _variables(statement: Statement) -> tuple[Node, ...]:
    """Those before the bar in a chain that starts with p(α, x | k), or with its logarithm."""
    head = statement.sides[0].likeliest
    head = head.args[0] if head and head.op == "apply" else head
    if head is None or head.op != "call":
        return ()
    inside = head.args[1]
    if inside.op != "list":
        return (inside,) if is_symbol(inside) else ()
    count = inside.text.replace(";", "|").find("|") + 1
    return tuple(dict.fromkeys(each for part in inside.args[:count] for each in symbols_in(part)))


def _size(side: Side) -> int:
    return sum(1 for _ in side.likeliest.walk()) if side.likeliest else 0


def _held(sign: Token, found: Weighed) -> Judgement:
    assert found.verdict is not None
    return Judgement(
        sign, found.verdict.status, reason=found.verdict.reason, read=found.held, verdict=found.verdict
    )


def _wrong(sign: Token, alarm: Alarm) -> Judgement:
    verdict = alarm.verdict
    return Judgement(sign, Status.REFUTED, False, verdict.reason, alarm.read, verdict, alarm.edit)


def _unread(sign: Token, obstacle: Unreadable) -> Judgement:
    edit = None if obstacle.place is None else Edit(obstacle.place, obstacle.place + 1, "")
    return Judgement(sign, "unread", reason=str(obstacle), edit=edit)


def _open(sign: Token, found: Weighed) -> Judgement:
    if not found.tried:
        return _unread(sign, found.obstacle or Unreadable("it has no reading"))
    nearest = min(found.tried, key=lambda each: distance(*each.trees))
    left, right = map(pieces, nearest.trees)
    if found.verdict is not None and found.verdict.status == Status.UNDECIDED:
        reason = found.verdict.reason
    elif unknown := sorted(map(str, left ^ right))[:4]:
        reason = (
            f"it may rest on something about {', '.join(unknown)} that the page does not state as a formula"
        )
    else:
        reason = "it does not follow from the page, and no small change mends it"
    return Judgement(sign, Status.UNDECIDED, reason=reason)
