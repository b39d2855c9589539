"""Making a formula shorter without making it unrecognisable."""

from contextlib import suppress

from dpmath.proof.kernel.algebra.signs import POSITIVE
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.context import OPEN, Context
from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.sums import CLOSED
from dpmath.proof.tactics.writing import STAND_IN, plain_variable, readable
from dpmath.proof.terms import Apply, Binder, Symbol, Term, TermLike
from dpmath.proof.terms.constructors import is_positive_definite
from dpmath.proof.terms.substitution import rebuild


def tidy(ctx: Context, term: Term) -> Term:
    """A short way to write a term, which algebra shows to be equal to it."""
    with suppress(Unproved, TypeError):
        if equal(ctx, term, shorter := _shortest(ctx, term), splits=1) and (
            _has_a_form(ctx, shorter) or not _has_a_form(ctx, term)
        ):
            return shorter
    return term


def in_own_symbols(term: Term, claim: Claim) -> Term:
    """The term with the claim's own symbols, whose conditions and TeX a normal form does not keep."""
    own = {symbol: symbol for symbol in claim.symbols}

    def restored(part: Term) -> Term:
        if isinstance(part, Symbol):
            return own.get(part, part)
        if isinstance(part, Binder):
            return Binder(part.op, part.var, restored(part.domain), restored(part.body))
        args = tuple(map(restored, part.args))
        if isinstance(part, Apply):
            return part.definition.applied_to(args)
        return Term(part.op, args, part.sort, part.label) if args else part

    return restored(term)


def _has_a_form(ctx: Context, term: Term) -> bool:
    """Multiplying out a divisor such as (1 − exp(−a))² can hide that it is not zero."""
    with suppress(Unproved):
        ctx.normal(term)
        return True
    return False


def rebound(binder: Binder, var: Symbol, body: Term) -> Binder:
    """The binder with a new body, which is written in the opened variable `var`, under its own name again."""
    if binder.var in body.free:
        return Binder(binder.op, var, binder.domain, body)
    return Binder(binder.op, binder.var, binder.domain, body.subs({var: binder.var}))


def _shortest(ctx: Context, term: Term) -> Term:
    """As it stands, with its arithmetic worked out round its functions, or with those multiplied out too."""
    if not term.args or term.op == "lambda" or not (term.sort.is_scalar or term.sort.shape):
        return term
    stand_ins: dict[Term, Symbol] = {}
    skeleton = _skeleton(ctx, term, stand_ins)
    back: dict[Symbol, TermLike] = {symbol: part for part, symbol in stand_ins.items()}
    choices = [skeleton.subs(back)]
    with suppress(Unproved, TypeError):
        if skeleton.args:
            known = (symbol for part, symbol in stand_ins.items() if _is_positive(ctx, part))
            choices.append(readable(ctx.assume(*map(is_positive_definite, known)), skeleton).subs(back))
    with suppress(Unproved, TypeError):
        if stand_ins:
            choices.append(readable(ctx, term))
    return min((each for each in choices if term.sort.accepts(each.sort)), key=_length)


def _length(term: Term) -> int:
    """Twice the number of parts as they are printed. A minus sign counts half."""
    numbers = [part.label for part in term.walk() if part.op == "number"]
    signs = sum(part.op == "neg" for part in term.walk())
    return 2 * term.weight - signs + sum(5 * (value.denominator > 1) + 2 * (value < 0) for value in numbers)


def _is_positive(ctx: Context, term: Term) -> bool:
    return ctx.sign_of(term) == POSITIVE if term.sort.is_scalar else False


def _skeleton(ctx: Context, term: Term, stand_ins: dict[Term, Symbol]) -> Term:
    """The arithmetic at the top of a term, with a symbol for each function in it."""
    if not term.args:
        return term
    of_numbers = all(arg.sort.is_scalar for arg in term.args)
    if term.op in ("add", "neg", "div") or (
        term.op in ("mul", "pow", "exp", "log") and (of_numbers or term.sort.shape)
    ):
        return rebuild(term, tuple(_skeleton(ctx, arg, stand_ins) for arg in term.args))
    if term.op == "call" and all(not arg.args for arg in term.args):
        return term
    part = _with_short_arguments(ctx, term)
    return stand_ins.setdefault(part, Symbol(f"part {len(stand_ins):03}", part.sort, serial=STAND_IN))


def _with_short_arguments(ctx: Context, term: Term) -> Term:
    if isinstance(term, Binder) and term.op != "derivative":
        var, inner, body = ctx.enter(term)
        if term.var.name in (OPEN, CLOSED):
            term = Binder(term.op, plain_variable(term.var.sort, term.free), term.domain, term.body)
        return rebound(term, var, _shortest(inner, body))
    if isinstance(term, Binder) or term.op == "cases":
        return term
    return rebuild(term, tuple(_shortest(ctx, arg) for arg in term.args))
