"""A step may fail by a slip in a definition that it rests on, as in "where μ_n = …"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from dpmath.proof.evaluator.screening import Screen
from dpmath.proof.readers.tex.nodes import Node, substituted
from dpmath.proofreader.edits import Edit
from dpmath.proofreader.slips import Slips
from dpmath.proofreader.statements import Page, Side
from dpmath.reader.interpreting import Interpretation
from dpmath.reader.premises.pieces import pieces

MOST_CHANGES, MOST_DEFINITIONS, MOST_WORK = 250, 3, 60_000
FEWEST_PARTS = 3


def definitions_in(one: Interpretation, page: Page) -> list[Side]:
    """The sides of the page's lone equations that the reading writes out."""
    lone = (each.sides[1] for each in page.statements if len(each.signs) == 1 and not each.is_derived)
    return _written_out(one, lone)


def rests_on_a_dispute(one: Interpretation, page: Page) -> bool:
    """Whether it takes a value from a chain that gives two, which do not agree."""
    return bool(
        _written_out(one, (side for each in page.statements for side in each.sides if side.is_disputed))
    )


def _written_out(one: Interpretation, sides: Iterable[Side]) -> list[Side]:
    parts = {id(part) for move in one.rewriting.moves if move.value for part in move.value.parts}
    return [side for side in sides if parts and id(side.likeliest) in parts]


def mended_definitions(one: Interpretation, page: Page) -> Iterator[tuple[Side, Edit]]:
    """The edits with which the step holds, to a definition that no other step has borne out."""
    doubtful = [
        side
        for side in definitions_in(one, page)
        if not (side.follows or side.is_borne_out) and len(side.formula.parts) >= FEWEST_PARTS
    ]
    if not doubtful:
        return
    screen = Screen(one.lhs, one.rhs, one.claim().given, one.in_)

    def holds_with(old: Node, new: Node) -> bool:
        moves = (
            move.with_value(substituted(move.value, {old: new})) if move.value else move
            for move in one.rewriting.moves
        )
        terms = one.variant(*one.sides, replace(one.rewriting, moves=tuple(moves)))
        return bool(terms and screen.passes(*terms))

    for side in doubtful[:MOST_DEFINITIONS]:
        slips = Slips(side.formula, Node(""), may_drop=False, written_out=one.sides)
        for change in islice(slips.changes(), MOST_CHANGES):
            if screen.work > MOST_WORK:
                return
            mended = change.tree(side.formula)
            if (
                pieces(mended) >= pieces(side.formula)
                and not change.deletes
                and holds_with(side.formula, mended)
            ):
                edit = change.edit(page.document.text)
                if (tree := page.edited(side, edit)) and holds_with(side.formula, page.setting.scoped(tree)):
                    yield side, edit
