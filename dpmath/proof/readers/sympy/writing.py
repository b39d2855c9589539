"""Terms as SymPy expressions, where SymPy can hold them."""

import operator
from collections.abc import Mapping
from functools import cache
from typing import Any

import sympy

from dpmath.proof.kernel.claims import free_symbols
from dpmath.proof.readers.sympy.meanings import CONSTANTS, NAMED, RELATIONS, SPECIAL
from dpmath.proof.terms import INTEGER, Apply, Binder, Number, Symbol, Term
from dpmath.proof.terms.constructors import block_rows
from dpmath.proof.terms.definitions import Abbreviation, unfolded

Names = Mapping[Symbol, Any]

_OPERATORS: dict[Any, Any] = {
    **RELATIONS,
    "abs": sympy.Abs,
    "exp": sympy.exp,
    "log": sympy.log,
    "gamma": sympy.gamma,
    "digamma": sympy.digamma,
    "factorial": sympy.factorial,
    "inverse": sympy.Inverse,
    "det": sympy.Determinant,
    "trace": sympy.Trace,
    "identity": sympy.Identity,
    "zeros": sympy.ZeroMatrix,
    "columns": lambda size, skipped, count: sympy.Identity(size)[:, skipped : skipped + count],
    "pi": lambda: sympy.pi,
    "infinity": lambda: sympy.oo,
    "and": sympy.And,
    "or": sympy.Or,
    "neg": operator.neg,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "add": lambda *terms: sympy.MatAdd(*terms).doit(deep=False) if terms[0].is_Matrix else sympy.Add(*terms),
    "transpose": lambda matrix: matrix.T,
    "entry": lambda m, row, column: (m if m.is_Matrix else sympy.ImmutableMatrix([m]))[row - 1, column - 1],
    "cases": lambda test, then, otherwise: sympy.Piecewise(
        (then, test), *(otherwise.args if otherwise.is_Piecewise else [(otherwise, True)])
    ),
    "positive_definite": sympy.Q.positive_definite,
}
# What x > c and the like say of the sign of x, from the sign of c.
_SIGNS = {
    (">", 1): "positive", (">", 0): "positive", (">=", 1): "positive", (">=", 0): "nonnegative",
    ("<", -1): "negative", ("<", 0): "negative", ("<=", -1): "negative", ("<=", 0): "nonpositive",
    ("!=", 0): "nonzero",
}  # fmt: skip


def to_sympy(term: Term) -> Any:
    """The same formula as a SymPy expression, which SymPy may reorder and simplify.

    A symbol keeps what its standing conditions say of its sign. SymPy has no place for the rest, such as
    ν > d − 1. What SymPy cannot hold raises TypeError.

    >>> from dpmath.proof.terms.constructors import integer, positive
    >>> from dpmath.proof.terms.functions import AF
    >>> to_sympy(AF(positive("alpha"), integer("n")))
    RisingFactorial(alpha, n)
    """
    free = {symbol: _symbol(symbol, {}) for symbol in free_symbols([term]) if symbol.sort.is_scalar}
    written = _write(term, free)
    # SymPy lifts a Piecewise out of an inner sum, with the variable that the sum binds.
    expected = {*free.values(), *(base.label for base in written.atoms(sympy.IndexedBase))}
    if any(isinstance(symbol, sympy.Symbol) for symbol in written.free_symbols - expected):
        raise _refusal(term, "way to keep a choice inside this sum, product or integral")
    return written


def _refusal(term: Term, what: str) -> TypeError:
    return TypeError(f"SymPy cannot hold {term}: it has no {what}")


def _write(term: Term, bound: Names) -> Any:
    if isinstance(term, Number):
        return sympy.Rational(term.value)
    if isinstance(term, Symbol):
        return bound[term] if term in bound else _symbol(term, bound)
    if isinstance(term, Binder):
        return _binder(term, bound)
    if isinstance(term, Apply) and term.definition not in NAMED:
        if not isinstance(term.definition, Abbreviation):
            raise _refusal(term, "functions defined by recursion")
        return _write(unfolded(term.definition, term.args), bound)
    if term.op == "call":
        return _call(term, bound)
    args = [_write(arg, bound) for arg in term.args]
    if isinstance(term, Apply):
        return NAMED[term.definition](*args)
    if term.op == "special":
        return _special(term, args)
    if term.op == "explicit" and any(arg.is_Matrix for arg in args):
        blocks = tuple(arg if arg.is_Matrix else sympy.ImmutableMatrix([arg]) for arg in args)
        return sympy.BlockMatrix([list(row) for row in block_rows(term, blocks)])
    if term.op == "explicit":
        return sympy.ImmutableMatrix(term.label, len(args) // term.label, args)
    if term.op not in _OPERATORS:
        raise _refusal(term, "conditions of this kind" if term.op == "converges" else "partitions")
    for part, arg in zip(term.args, args, strict=True):
        # SymPy takes these for numbers, and would reorder their products.
        if part.sort.shape and not arg.is_Matrix and term.op != "cases":
            raise _refusal(term, "algebra for a derivative or a choice that is a matrix")
    written = _OPERATORS[term.op](*args)
    # To SymPy xᵀy is a 1 × 1 matrix, which it will not add to a number.
    return sympy.Trace(written) if term.sort.is_scalar and written.is_Matrix else written


@cache
def _dummy_index(name: str, serial: int) -> int:
    return sympy.Dummy().dummy_index


def _scalar(symbol: Symbol, **assumptions: bool) -> sympy.Symbol:
    assumptions["integer" if symbol.sort == INTEGER else "real"] = True
    if symbol.serial:
        return sympy.Dummy(symbol.name, _dummy_index(symbol.name, symbol.serial), **assumptions)
    return sympy.Symbol(symbol.name, **assumptions)


def _name(symbol: Symbol) -> str:
    """Only a scalar can be a Dummy, so the others are told from their namesakes by a suffix."""
    return f"{symbol.name}'{symbol.serial}" if symbol.serial else symbol.name


def _signs(symbol: Symbol) -> dict[str, bool]:
    signs = {}
    for condition in symbol.standing:
        value: Term = symbol
        variables = []
        while isinstance(condition, Binder) and condition.domain.op == "everywhere":
            variables.append(condition.var)
            condition = condition.body
        if len(variables) == len(symbol.sort.takes) > 0:
            value = Term("call", (symbol, *variables), symbol.sort)
        match condition.args:
            case [left, Number(value=limit)] if left == value:
                signs[_SIGNS.get((condition.op, (limit > 0) - (limit < 0)), "real")] = True
    return signs


def _symbol(symbol: Symbol, bound: Names) -> Any:
    if symbol.sort.is_scalar:
        return _scalar(symbol, **_signs(symbol))
    if not symbol.sort.shape:
        raise _refusal(symbol, f"symbol for a {symbol.sort.kind}")
    return sympy.MatrixSymbol(_name(symbol), *(_write(size, bound) for size in symbol.sort.shape))


def _call(term: Term, bound: Names) -> Any:
    function, *args = term.args
    if not (isinstance(function, Symbol) and term.sort.is_scalar):
        raise _refusal(term, f"families or functions whose values are each a {term.sort}")
    assumptions = {"integer" if term.sort == INTEGER else "real": True, **_signs(function)}
    written = tuple(_write(arg, bound) for arg in args)
    if set(function.sort.takes) == {INTEGER}:
        return sympy.IndexedBase(_name(function), **assumptions)[written]
    return sympy.Function(_name(function), **assumptions)(*written)


def _special(term: Term, args: list[Any]) -> Any:
    if term.label in CONSTANTS and not args:
        return CONSTANTS[term.label]
    if term.label == "gammainc" and args[1:-1] == [0]:
        return sympy.lowergamma(args[0], args[2])
    if (term.label, len(args)) not in SPECIAL:
        raise _refusal(term, f"function known to agree with mpmath's {term.label}")
    return SPECIAL[term.label, len(args)](*args)


def _binder(term: Binder, bound: Names) -> Any:
    if term.op in ("lambda", "forall") or term.domain.op not in ("range", "interval", "at"):
        raise _refusal(term, f"{term.op} over this domain")
    ends = [_write(end, bound) for end in term.domain.args]
    if term.op == "derivative" and term.domain.args == (term.var,):
        return sympy.Derivative(_write(term.body, {**bound, term.var: ends[0]}), ends[0])
    if not (term.sort.is_scalar and term.var.sort.is_scalar):
        raise _refusal(term, f"{term.op} of matrices")
    var = _scalar(term.var)
    if var in bound.values():  # SymPy would confuse it with its namesake outside
        var = sympy.Dummy(var.name, **var.assumptions0)
    body = _write(term.body, {**bound, term.var: var})
    if term.op == "derivative":
        return sympy.Subs(sympy.Derivative(body, var), var, ends[0])
    for skip in ends[2:]:
        body = sympy.Piecewise((int(term.op == "product"), sympy.Eq(var, skip)), (body, True))
    return getattr(sympy, term.op.capitalize())(body, (var, *ends[:2]))
