"""Formulas that cannot be meant as they are written, whatever the page says. A definition may be one."""

from __future__ import annotations

from collections.abc import Iterator

from dpmath.language import mark
from dpmath.proof.readers.tex.nodes import BINDERS, Node, arguments_of, is_over, is_symbol, unbracketed
from dpmath.proof.readers.tex.usage import stem
from dpmath.proofreader.edits import Change
from dpmath.proofreader.statements import Page, Side, Statement
from dpmath.reader.premises.laws import density_in, twin
from dpmath.reader.premises.probability import is_known_at

_VARIABLES = {*"wxyz", r"\theta"}  # dμ, dP and dV may be measures


def faults_in(side: Side, statement: Statement, page: Page) -> Iterator[tuple[Change, str]]:
    """Each as the change that mends it, and its cause."""
    yield from _idle_indices(side, statement, page)
    yield from _idle_variables(side, statement)
    if statement.subject and side is statement.sides[1] and statement.signs[0].text == "=":
        yield from _swapped_point(statement.subject, unbracketed(side.formula))


def _idle_indices(side: Side, statement: Statement, page: Page) -> Iterator[tuple[Change, str]]:
    """∑_i x_n, where n is the last i or stands nowhere else in the chain, on a page that sums the x_i."""
    others = [each.likeliest for each in statement.sides if each is not side]
    for fold in (part for part in side.formula.parts if part.op == "over" and part.text != r"\lim"):
        index, *limits, body = fold.args
        if index.op != "name" or not index.span or index.text in body.letters:
            continue
        for member in (each for each in body.symbols if each.args[1:] and each.args[-1].span):
            used = member.args[-1]
            cause = mark("its terms are numbered by {used}, but it runs over {index}", used=used, index=index)
            is_free = used.text in side.formula.letters - Node("", *limits).letters
            if (
                is_free
                and page.is_summed(member)
                and all(each and used.text not in each.letters for each in others)
            ):
                yield Change([index], "#0", [used]), cause
            if used == limits[1] and page.is_summed(Node("sub", *member.args[:-1], index)):
                yield Change([used], "#0", [index]), cause


def _idle_variables(side: Side, statement: Statement) -> Iterator[tuple[Change, str]]:
    """∫ p(x) dz or ∑_z p(x), in a chain whose subject has no x."""
    folds = (part for part in side.formula.parts if part.op == "integral" or is_over(part, r"\sum"))
    for fold in (each for each in folds if each.args[0].span and _letter(each.args[0].text) in _VARIABLES):
        variable, body = fold.args[0], fold.args[3]
        if _letter(variable.text) in map(_letter, body.letters):
            continue
        outside = {_letter(each) for each in statement.subject.letters} if statement.subject else set()
        bound = {
            part.args[0] for part in side.formula.parts if part.op in BINDERS and fold in part.args[-1].parts
        }
        bound |= {part.args[0] for part in body.parts if part.op in BINDERS}
        points = (each for each in map(_point_of, body.parts) if each and each.span and each not in bound)
        if point := next((each for each in points if _letter(each.text) not in outside), None):
            cause = mark("its terms depend on {used}, but it runs over {index}", used=point, index=variable)
            yield Change([variable], "#0", [point]), cause


def _point_of(part: Node) -> Node | None:
    """The x of p(x | θ) or N(x | m, V)."""
    first = arguments_of(part)[0] if part.op == "call" else part
    return first if first.op == "name" and (density_in(part) or is_known_at(part, [first])) else None


def _letter(text: str) -> str:
    return stem(text).lower()


def _swapped_point(subject: Node, side: Node) -> Iterator[tuple[Change, str]]:
    """p(θ | y) = N(y | m, V), with no θ in it."""
    found = density_in(subject)
    if not (found and len(found.of) == 1 and is_symbol(found.of[0]) and side.op == "call"):
        return
    (variable,), point = found.of, arguments_of(side)[0]
    is_absent = twin(variable).letters.isdisjoint(twin(each).text for each in _unscripted(side.args[1]))
    if point in found.given and is_known_at(side, [point]) and is_absent and point.span and variable.span:
        cause = mark(
            "the left side is a density of {variable}, and the right of {point}",
            variable=variable,
            point=point,
        )
        yield Change([point], "#0", [variable]), cause


def _unscripted(node: Node) -> Iterator[Node]:
    """Its names, without those in subscripts."""
    if node.op == "name":
        yield node
    for arg in node.args[:1] if node.op == "sub" else node.args:
        yield from _unscripted(arg)
