"""What the conditions say of how symbols may vary: which are tied together, and which are symmetric."""

from collections.abc import Iterable, Sequence

from dpmath.proof.evaluator.values import entry_sort
from dpmath.proof.terms import Binder, Symbol, Term


def is_continuous(symbol: Symbol) -> bool:
    return entry_sort(symbol.sort).kind in ("real", "matrix")


def _unquantified(condition: Term) -> Term:
    return _unquantified(condition.body) if isinstance(condition, Binder) else condition


def is_equation(condition: Term) -> bool:
    """Between numbers or matrices, perhaps for every index."""
    body = _unquantified(condition)
    return body.op == "==" and (body.args[0].sort.is_scalar or bool(body.args[0].sort.shape))


def symmetric_matrices(conditions: Iterable[Term]) -> frozenset[Term]:
    """The matrices, and families of them, that are stated to be symmetric or positive definite."""
    found = set()
    for body in map(_unquantified, conditions):
        if body.op == "positive_definite":
            inner = body.args[0]
            found.add(inner.args[0] if inner.op in ("inverse", "transpose", "neg", "call") else inner)
        elif body.op == "==":
            sides = body.args, body.args[::-1]
            found |= {one for one, other in sides if other.op == "transpose" and other.args[0] == one}
    return frozenset(found)


def tied_to(symbol: Symbol, conditions: Sequence[Term]) -> set[Symbol]:
    """The other continuous symbols that equations tie it to, directly or not."""
    equations = [each for each in conditions if any(part.op == "==" for part in each.walk())]
    orders = {
        each.args[:: 1 if each.op == "<=" else -1]: each for each in conditions if each.op in ("<=", ">=")
    }
    equations += [each for sides, each in orders.items() if sides[::-1] in orders]
    groups, tied = [set(filter(is_continuous, each.free)) for each in equations], {symbol}
    while more := {other for group in groups if group & tied for other in group} - tied:
        tied |= more
    return tied - {symbol}


def ambiguous_derivative(lines: Iterable[Term], conditions: Sequence[Term]) -> str:
    """Why a derivative in the lines has no one meaning, or nothing."""
    for part in (part for line in lines for part in line.walk() if isinstance(part, Binder)):
        tied = tied_to(part.var, conditions) & part.body.free if part.op == "derivative" else set()
        if tied and part.domain.args[0] == part.var:
            name, held = part.var.name, ", ".join(sorted(each.name for each in tied))
            return f"a condition ties {name} to {held}, so a derivative in {name} cannot hold {held} still"
    return ""
