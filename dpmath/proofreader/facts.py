"""What a page states, and which of it a step may use. A page must not vouch for its own slip."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dpmath.proof.readers.tex.chains import COMPARISONS, STEPS
from dpmath.proof.readers.tex.meaning import has_formulas_for_arguments
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, name
from dpmath.proof.readers.tex.usage import Usage
from dpmath.proofreader.statements import Page, Side, Statement
from dpmath.reader.premises.laws import Law
from dpmath.reader.premises.pieces import is_nameable, is_unknown_call, nameable_parts, outline
from dpmath.reader.premises.rules import Rule, key_of, solutions, stated
from dpmath.reader.premises.search import Condition, Premises

MOST_PARTS_SOLVED, MOST_PARTS_OF_A_CONDITION = 120, 16
NEARBY = 4  # statements after a step in which a "where …" may still stand
_INDEPENDENCE = re.compile(
    r"ind[eé]pend|unabh|uncorrel|\bi\.? ?i\.? ?d\b|random sample|独立|獨立|無相関|독립|независ", re.I
)


class Fact(NamedTuple):
    rule: Rule
    place: int  # of its statement on the page
    side: Side
    is_loose: bool  # it holds up to a factor only


class Facts:
    def __init__(self, page: Page) -> None:
        self.page, self._by_key = page, dict[str, list[Fact]]()
        self._first = {each.subject: each.sides[0] for each in reversed(page.statements) if each.signs}
        for place, statement in enumerate(page.statements):
            for fact in self._in(statement, place):
                self._by_key.setdefault(key_of(fact.rule.pattern), []).append(fact)
        self._has_independence = bool(_INDEPENDENCE.search(page.document.text))
        self._last = {each.subject: place for place, each in enumerate(page.statements) if each.signs}

    def _in(self, statement: Statement, place: int) -> Iterator[Fact]:
        for sides, is_loose in _runs(statement):
            readable = [side for side in sides if side.likeliest]
            found = [*self._values_in(readable), *(() if is_loose else self._solutions_of(readable))]
            yield from (Fact(rule, place, side, is_loose) for rule, side in found)

    def _values_in(self, sides: Sequence[Side]) -> Iterator[tuple[Rule, Side]]:
        indices = self.page.setting.usage.indices
        for at, named in enumerate(side.formula for side in sides):
            is_named = at in (0, len(sides) - 1) or is_unknown_call(named)
            if not (is_named and is_nameable(named)) or named.text in indices - {"x", "y", "n"}:
                continue
            is_turned = at > 0 and not is_symbol(named) and not is_unknown_call(named)
            for side in (each for each in sides if named not in nameable_parts(each.formula)):
                yield stated(named, side.formula, indices, is_turned), side
                if not at and is_unknown_call(named) and has_formulas_for_arguments(named):
                    yield Rule(named.args[0], side.formula, solved=True), side  # ℓ for ℓ(θ)

    def _solutions_of(self, sides: Sequence[Side]) -> Iterator[tuple[Rule, Side]]:
        pairs = [(sides[0], each) for each in (*sides[1:2], *sides[1:][-1:])]
        if len(sides) > 2 and not sides[-1].formula.letters:  # as in ∂L/∂θ = … = 0
            pairs.append((sides[-1], sides[-2]))
        for first, side in dict.fromkeys(pairs):
            if len(first.formula.parts) + len(side.formula.parts) <= MOST_PARTS_SOLVED:
                rules = solutions(first.formula, side.formula, self.page.setting.kinds)
                is_defined = first is self._first.get(first.formula) and _is_a_power_of_a_symbol(
                    first.formula
                )
                yield from (
                    (replace(rule, solved=not is_defined or rule.pattern not in first.formula.parts), side)
                    for rule in rules
                )

    def were_stated(self, named: Node, before: Statement) -> bool:
        """Whether an earlier equation gives it a value."""
        place = self.page.statements.index(before)
        facts = (fact for fact in self._by_key.get(key_of(named), ()) if fact.place < place)
        return any(fact.rule.value_for(named) for fact in facts)

    def rearranged_in(self, statement: Statement) -> Condition | None:
        """The equation just before it, if it has the same symbols and so seems to be that one solved."""
        place = self.page.statements.index(statement)
        before = next((each for each in reversed(self.page.statements[:place]) if each.signs), None)
        if not before or any(sign.text != "=" for sign in (*before.signs, *statement.signs)):
            return None
        sides = *before.sides[-2:], *statement.sides[:2]
        if not all(side.likeliest and not side.is_wrong for side in sides):
            return None
        old, new = (Node("", one.formula, other.formula) for one, other in (sides[:2], sides[2:]))
        is_same = outline(old) == frozenset(map(_unhatted, outline(new)))
        # Without a ⇒, two equations in the same symbols may be a system, as two gradients set to 0 are.
        is_solved = len(outline(old)) > 2 and not is_nameable(old.args[0])
        is_solved &= all(side.letters for side in new.args)
        return Condition(old.args, ("=",)) if is_same and (statement.is_implied or is_solved) else None

    def premises(self, statement: Statement, proportional: bool) -> Premises:
        place = self.page.statements.index(statement)
        conditions = [condition for each in self._nearest_first(statement) for condition in _conditions(each)]
        conditions[:0] = filter(None, [self.rearranged_in(statement)])
        rules_for = partial(self._rules_for, place=place, proportional=proportional)
        around = (
            self.laws_near(statement),
            conditions,
            self._has_independence,
            statement.density,
            proportional,
        )
        return Premises(self.page.setting.conventions, rules_for, *around)

    def laws_near(self, statement: Statement) -> list[Law]:
        """But for one whose variable has since been given some other density."""
        place, laws, given = self.page.statements.index(statement), [*self.page.setting.laws], list[Node]()
        for at, each in enumerate(self._nearest_first(statement)):
            laws += [law for law in _laws(each) if at >= place or not any(map(law.density_for, given))]
            if each.subject and each.is_a_chain and not each.is_derived and each.subject != statement.subject:
                given += [each.subject] * all(sign.text == "=" for sign in each.signs)
        return laws

    def _nearest_first(self, statement: Statement) -> list[Statement]:
        place = self.page.statements.index(statement)
        return [*reversed(self.page.statements[:place]), *self.page.statements[place + 1 :][:NEARBY]]

    def _rules_for(self, named: Node, place: int, proportional: bool) -> list[Rule]:
        """The latest first. Of what is still to come, only a definition counts."""
        facts = [
            fact
            for fact in self._by_key.get(key_of(named), ())
            if self._may_use(fact, named, place) and proportional >= fact.is_loose
            if fact.rule.value_for(named) is not None
        ]
        earlier = [fact for fact in facts if fact.place < place]
        later = [fact for fact in facts if fact.place > place and not fact.rule.solved]
        is_new = all(fact.rule.solved for fact in earlier)
        later = [
            fact
            for fact in later
            if (is_new and fact.place == later[0].place) or fact.place <= place + NEARBY
        ]
        rules = [fact.rule for fact in (*reversed(earlier), *later)]
        is_an_estimate = _unhatted(named) != named and self.rearranged_in(self.page.statements[place])
        return [Rule(named, _unhatted(named)), *rules] if is_an_estimate else rules

    def _may_use(self, fact: Fact, named: Node, place: int) -> bool:
        """Not a wrong line, the step's own chain, or a theorem that is still being proved."""
        subject, own = self.page.statements[fact.place].subject, self.page.statements[place].subject
        if fact.side.is_wrong or fact.place == place:
            return False
        if subject == own:  # the equation before may be rearranged, but says nothing of other symbols
            return fact.place < place and named == subject
        is_announced = (
            fact.place < place < self._last.get(subject, 0)
            and not self.page.statements[fact.place].is_derived
        )
        return not (
            is_announced
            and (fact.rule.solved or not (subject and is_nameable(subject)))
            and len(fact.side.likeliest.parts if fact.side.likeliest else ()) > MOST_PARTS_OF_A_CONDITION
        )


def _is_a_power_of_a_symbol(side: Node) -> bool:
    """As σ², 1/τ² and Σ⁻¹ are. The first equation for one defines the symbol."""
    if side.op == "frac" and not side.args[0].letters:
        return is_symbol(side.args[1]) or _is_a_power_of_a_symbol(side.args[1])
    return side.op == "pow" and is_symbol(side.args[0]) and not side.args[1].letters


def _unhatted(symbol: Node) -> Node:
    """θ for θ̂, θ̂_MLE or θ*."""
    found = re.fullmatch(r"\\hat\{(.*)\}|\{(.*)\}\^\{\*\}", head_of(symbol))
    if not found:
        return symbol
    plain = name(found[1] or found[2])
    return Node("sub", plain, *symbol.args[1:]) if symbol.args and not Usage.is_worded(symbol) else plain


def _runs(statement: Statement) -> Iterator[tuple[list[Side], bool]]:
    """The stretches of sides that are said to be equal, and then all that is proportional to the first."""
    runs = [[statement.sides[0]]]
    for sign, side in zip(statement.signs, statement.sides[1:], strict=True):
        runs[-1].append(side) if sign.text in ("=", ":=") else runs.append([side])
    yield from ((run, False) for run in runs if len(run) > 1)
    if len(runs) > 1 and all(sign.text in STEPS for sign in statement.signs):
        yield [statement.sides[0], statement.sides[-1]], True


def _laws(statement: Statement) -> Iterator[Law]:
    for sign, side in zip(statement.signs, statement.sides[1:], strict=True):
        variable, law = statement.subject, side.likeliest
        is_a_variable = variable and (is_symbol(variable) or _is_a_power_of_a_symbol(variable))
        if sign.text == r"\sim" and variable and law and is_a_variable and law.op == "call":
            yield Law(variable, law, statement.given)


def _conditions(statement: Statement) -> Iterator[Condition]:
    """A short inequality, or a constraint such as ∑ p_i = 1."""
    trees: Sequence[Node] = [side.likeliest for side in statement.sides if side.likeliest]
    signs = tuple(sign.text for sign in statement.signs)
    is_whole = len(trees) > len(signs) > 0 and set(signs) <= COMPARISONS.keys()
    if is_whole and sum(len(tree.parts) for tree in trees) <= MOST_PARTS_OF_A_CONDITION:
        is_constraint = signs == ("=",) and any(tree.op == "over" for tree in trees)
        is_plain = all(part.op not in ("call", "dots", "verbatim") for tree in trees for part in tree.parts)
        if is_plain and (is_constraint or "=" not in signs):
            yield Condition(tuple(trees), signs)
