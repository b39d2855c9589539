"""Sums, products, integrals, derivatives and families."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, get_args

from dpmath.proof.terms import INTEGER, Binder, Term
from dpmath.proof.terms.members import Derivative
from dpmath.proof.terms.operators import DomainOp
from dpmath.proof.terms.substitution import rebuild
from dpmath.proof.typeset.pieces import Break, Level, Part, Piece, row

if TYPE_CHECKING:
    from dpmath.proof.typeset.printer import Printer


def show_domain(printer: Printer, term: Term) -> Piece:
    """A domain on its own, as it appears in a message about one."""
    return printer.function(printer.words(term.op), term.args)


def operator(printer: Printer, head: str, body: Piece, *tail: Part) -> Piece:
    body = printer.at_least(body, Level.QUOTIENT)
    return row(head, Break(" ", cost=12), body, *tail, level=Level.PRODUCT, open=True)


def show_sum(printer: Printer, term: Binder) -> Piece:
    ends = [printer.script(end) for end in term.domain.args]
    with printer.binding(term) as var:
        body = printer.show(term.body)
    if term.domain.op == "partitions":
        below = row(
            var, f" {printer.signs['in']} ", printer.lowered(Piece(printer.signs["partitions"]), ends[0])
        )
        return operator(printer, printer.limits(printer.signs[term.op], [below]), body)
    if term.domain.op == "counts":
        first, last = (printer.lowered(var, end) for end in (Piece("1"), ends[0]))
        below = row(first, "+", printer.signs["dots"], "+", last, "=", ends[1])
        return operator(printer, printer.limits(printer.signs[term.op], [below]), body)
    skips = [row(var, f" {printer.signs['!=']} ", skip) for skip in ends[2:]]
    return operator(
        printer, printer.limits(printer.signs[term.op], [row(var, "=", ends[0]), *skips], ends[1]), body
    )


def show_integral(printer: Printer, term: Binder) -> Piece:
    sign = integral_sign(printer, term)
    with printer.binding(term) as var:
        body = printer.show(term.body)
    tail = (Break(printer.signs["thin"], cost=8), printer.signs["differential"], var)
    if term.body.op == "integral":  # the signs stand together, and so do the differentials
        return row(sign, Break(" ", cost=16), *body.parts, *tail, level=Level.PRODUCT, open=True)
    return operator(printer, sign, body, *tail)


def integral_sign(printer: Printer, term: Binder) -> str:
    sign, domain, size = printer.signs["integral"], term.domain, term.var.sort.shape[:1]
    if domain.op == "interval":
        return printer.limits(sign, [printer.script(domain.args[0])], printer.script(domain.args[1]))
    if domain.op == "simplex":
        return printer.limits(sign, [printer.indexed(Piece(printer.signs["simplex"]), *domain.args)])
    if domain.op == "cone":
        with printer.binding(term) as var:
            return printer.limits(sign, [row(var, f" {printer.signs['definite']} 0")])
    return printer.limits(
        sign, [printer.raised(Piece(printer.signs["reals"]), printer.script(*size))] if size else []
    )


def with_member_in_place(term: Binder) -> Term | None:
    """The function as it was written, if this is a derivative by one member of a family."""
    (point,) = term.domain.args

    def restored(part: Term) -> Term:
        if part.op == "cases" and part.args[1] == term.var and part.args[2].args[:1] == point.args[:1]:
            return part.args[2]
        if isinstance(part, Binder):
            body = restored(part.body)
            is_family = part.op == "lambda" and body.op == "call" and body.args[1:] == (part.var,)
            return body.args[0] if is_family else Binder(part.op, part.var, part.domain, body)
        return rebuild(part, tuple(map(restored, part.args)))

    body = restored(term.body) if point.op == "call" else term.var
    return body if term.var not in body.free and Derivative(point, body).args[2] == term.body else None


def show_derivative(printer: Printer, term: Binder) -> Piece:
    if (body := with_member_in_place(term)) is not None:
        sign = printer.signs["partial"]
        head = printer.fraction(Piece(sign), row(sign, printer.show(term.domain.args[0])))
        return operator(printer, head.text, printer.show(body, Level.POWER))
    point, partial = printer.script(*term.domain.args), printer.signs["partial"]
    with printer.binding(term) as var:
        head = printer.fraction(Piece(partial), row(partial, var))
        piece = operator(printer, head.text, printer.show(term.body, Level.POWER))
    if point.text == var.text:
        return piece
    return printer.lowered(printer.fence(piece, pair="[]"), row(var, "=", point, level=Level.RELATION))


def show_lambda(printer: Printer, term: Binder) -> Piece:
    with printer.binding(term) as var:
        if term.var.sort == INTEGER:
            return printer.lowered(printer.fence(printer.show(term.body)), var)
        return printer.fence(var, printer.infix(printer.signs["maps"]), printer.show(term.body))


FORMS: dict[str, Callable[..., Piece]] = {
    **dict.fromkeys(get_args(DomainOp), show_domain),
    "sum": show_sum,
    "product": show_sum,
    "integral": show_integral,
    "derivative": show_derivative,
    "lambda": show_lambda,
}
