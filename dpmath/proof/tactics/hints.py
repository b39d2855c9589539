"""Signs that are plain from how a line is written, and that multiplying out would hide.

1 + (x − μ)² is plainly positive; 1 + x² − 2xμ + μ² is not. The kernel shows each hint before it uses it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import is_infinite
from dpmath.proof.tactics.bounded import between_its_ends
from dpmath.proof.tactics.squares import as_squares
from dpmath.proof.tactics.updates import as_complement
from dpmath.proof.terms import Apply, Binder, Term
from dpmath.proof.terms.constructors import is_positive_definite
from dpmath.proof.terms.definitions import Abbreviation, unfolded


def hints_for(lines: Iterable[Term], context: Callable[[], Context]) -> tuple[Term, ...]:
    """That each sum under a logarithm, a division, an inverse and the like is positive, innermost first.

    Where something is taken away, the squares are completed first. Only then is the context asked for.
    """
    lines = list(lines)
    hints = dict.fromkeys(hint for line in lines for hint in _hints(line, False))
    ctx, found = None, []
    for value in dict.fromkeys(value for line in lines for value in _near_an_edge(line)):
        ctx = ctx or context()
        if (mean := between_its_ends(ctx, value)) is not None:
            found.append(mean > 0)
    for hint in hints:
        if hint.op != "forall" and any(part.op == "neg" for part in hint.args[0].args):
            ctx = ctx or context()
            found.append(is_positive_definite(as_squares(ctx, hint.args[0])))
            found += _blocks_round(ctx, hint.args[0])
        found.append(hint)
    return tuple(found)


def _near_an_edge(line: Term) -> Iterator[Term]:
    """What must be positive for a power series to converge, or for a formula to have a value."""
    for part in line.walk():
        if part.op == "sum" and part.args[1].op == "range" and is_infinite(part.args[1]):
            bases = [
                each.args[0] for each in part.walk() if each.op == "pow" and each.args[1] == part.args[0]
            ]
            yield from (1 + base * sign for base in bases for sign in (1, -1) if base.free <= line.free)
        elif isinstance(part, Apply):
            edges = (each.args for each in part.definition.conditions(part.args) if each.op == "<")
            yield from (hi - lo for lo, hi in edges if lo.op == "mul" and (lo.free | hi.free) <= line.free)
        elif part.op in ("div", "pow", "log"):
            sums = (each for each in part.args[part.op == "div"].walk() if each.op == "add")
            yield from (
                each for each in sums if each.free <= line.free and any(e.op == "mul" for e in each.walk())
            )


def _blocks_round(ctx: Context, term: Term) -> list[Term]:
    """That a matrix is positive definite of which this one is a Schur complement."""
    with suppress(Unproved, TypeError):
        if term.sort.shape and (whole := as_complement(ctx, term)) is not None:
            return [is_positive_definite(whole)]
    return []


def _hints(term: Term, sign_matters: bool) -> Iterator[Term]:
    if isinstance(term, Binder):
        for hint in _hints(term.body, False) if term.op in ("sum", "product", "integral") else ():
            yield Binder("forall", term.var, term.domain, hint) if term.var in hint.free else hint
    elif isinstance(term, Apply) and isinstance(term.definition, Abbreviation):
        yield from _hints(unfolded(term.definition, term.args), sign_matters)
    else:
        for place, arg in enumerate(term.args):
            yield from _hints(arg, _sign_matters(term, place, sign_matters))
        is_square = len(set(term.sort.shape)) < 2
        if sign_matters and is_square and term.op == "add" and any(map(_is_multiplied_out, term.walk())):
            yield is_positive_definite(term)


def _sign_matters(term: Term, place: int, outside: bool) -> bool:
    if term.op == "pow":
        return place == 0 and (
            outside or not (term.args[1].op == "number" and term.args[1].label in range(99))
        )
    passes_on = outside and term.op in ("mul", "div", "transpose")
    return (
        passes_on
        or term.op in ("log", "gamma", "digamma", "det", "inverse")
        or (term.op, place) == ("div", 1)
    )


def _is_multiplied_out(term: Term) -> bool:
    return isinstance(term, Apply) or term.op in ("pow", "exp", "transpose", "abs")
