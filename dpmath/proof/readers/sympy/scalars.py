"""Reading SymPy's numbers, symbols, arithmetic and functions."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy
from sympy.core.function import UndefinedFunction

from dpmath.proof.readers.sympy import meanings
from dpmath.proof.readers.sympy.reader import Reader, Readings, Unread, of_terms
from dpmath.proof.terms import INTEGER, ONE, PI, Number, Term, add, common_sort
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.terms.functions import AF, Beta, binomial, falling, multigamma
from dpmath.proof.terms.literals import read_float

_SPECIAL = {(function, count): name for (name, count), function in meanings.SPECIAL.items()}

# Numbers and symbols


def _rational(reader: Reader, expr: sympy.Rational) -> Term:
    return Number(Fraction(int(expr.p), int(expr.q)))


def _float(reader: Reader, expr: sympy.Float) -> Term:
    fraction = read_float(float(expr))
    nearest = sympy.Float(sympy.Rational(fraction), precision=expr._prec)
    if sympy.Rational(nearest) != sympy.Rational(expr):  # it has digits that a float has lost
        raise ValueError(f"The Float {expr} is not a simple fraction. Write it as Rational(p, q).")
    return Number(fraction)


def _infinity(reader: Reader) -> Term:
    raise Unread("infinity can only be a limit of a Sum, a Product or an Integral")


def _symbol(reader: Reader, expr: sympy.Symbol) -> Term:
    if any(isinstance(source, sympy.Idx) and source.label == expr for source in reader.bound):
        raise Unread("it is both a symbol and the label of an Idx. Use the Idx throughout")
    sizes = sorted(reader.symbols.roles.places.get(expr, ()), key=sympy.default_sort_key)
    return reader.symbols.scalar(expr, list(map(reader.read, sizes)))


def _label(reader: Reader, label: Any) -> sympy.Symbol:
    if type(label) not in (sympy.Symbol, sympy.Dummy):
        raise Unread(f"its label must be a name or a symbol, not the {type(label).__name__} {label}")
    if label in reader.bound:
        raise Unread(f"its label {label} is also the variable of a sum, a product or an integral")
    return label


def _index(reader: Reader, expr: sympy.Idx) -> Term:
    _label(reader, expr.label)
    ends = [(operator.ge, expr.lower, -sympy.oo), (operator.le, expr.upper, sympy.oo)]
    finite = [(compare, reader.read(end)) for compare, end, endless in ends if end not in (None, endless)]
    if any(not end.free.isdisjoint(reader.bound.values()) for _, end in finite):
        raise Unread("its range depends on a bound variable, though it is free itself")
    return reader.symbols.index(expr, lambda index: [compare(index, end) for compare, end in finite])


def _indexed(reader: Reader, base: Any, *indices: Any) -> Term:
    """SymPy neither checks nor wraps these indices, so a shape says only how many there are."""
    if type(base) is not sympy.IndexedBase:
        raise Unread(f"only an IndexedBase can be indexed, and {base} is a {type(base).__name__}")
    _label(reader, base.label)
    if base.shape and len(base.shape) != len(indices):
        raise Unread(f"the shape of {base} is {base.shape}, so it takes that many indices")
    return reader.symbols.family(base, len(indices))(*map(reader.whole, indices))


def _unknown_function(reader: Reader, expr: Any) -> Term:
    if hasattr(expr, "_imp_"):
        raise Unread(f"{expr.func} is implemented in Python. Write it as a formula")
    if not expr.args:
        raise Unread("a function needs an argument")
    return reader.symbols.function(expr)(*map(reader.read, expr.args))


# Arithmetic


def _can_sort(parts: Sequence[Any]) -> bool:
    """Whether to put parts in SymPy's printing order, which it finds by evaluating any constants."""
    return all(
        part.is_commutative and not part.has(sympy.Sum, sympy.Product, sympy.Integral) for part in parts
    )


def _sum(reader: Reader, *args: Any) -> Term:
    parts = sympy.Add(*args, evaluate=False).as_ordered_terms() if _can_sort(args) else list(args)
    first = next((at for at, part in enumerate(parts) if not part.as_coeff_Mul()[0].is_negative), 0)
    return add(*map(reader.read, [parts.pop(first), *parts]))


def product(reader: Reader, *factors: Any) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    negative = displaced = False
    for factor in sorted(factors, key=sympy.default_sort_key) if _can_sort(factors) else factors:
        if type(factor) is sympy.Pow and _divides(factor.exp):
            below.append(_divisor(reader, *factor.args))
        elif isinstance(term := reader.read(factor), Number):
            negative ^= term.value < 0
            above.append(Number(abs(term.value.numerator)))
            below.append(Number(term.value.denominator))
        else:
            above.append(term)
            displaced |= bool(term.sort.shape and factor.is_commutative)
    if displaced and sum(bool(term.sort.shape) for term in above) > 1:
        raise Unread(
            "SymPy takes a derivative by a matrix for a number, so the factors have lost their order"
        )
    top, bottom = (reduce(operator.mul, [x for x in side if x != ONE] or [ONE]) for side in (above, below))
    size = top if bottom == ONE else top / bottom
    return -size if negative else size


def _divides(exponent: Any) -> bool:
    return bool(exponent.is_Rational and exponent < 0)


def _divisor(reader: Reader, base: Any, exponent: Any) -> Term:
    return reader.read(base) if exponent == -1 else _power(reader, base, -exponent)


def _power(reader: Reader, base: Any, exponent: Any) -> Term:
    if _divides(exponent):
        return 1 / _divisor(reader, base, exponent)
    lower, upper = reader.read(base), reader.read(exponent)
    if isinstance(lower, Number) and isinstance(upper, Number) and lower.value < 0 and upper.sort != INTEGER:
        raise Unread("SymPy means a complex root by it, and everything here is real")
    return lower**upper


# Functions


def _special(function: type, reader: Reader, *args: Any) -> Term:
    if (function, len(args)) not in _SPECIAL:
        raise Unread(f"{function.__name__} is not supported with these {len(args)} arguments")
    return build.special(_SPECIAL[function, len(args)], *map(reader.read, args))


def _extreme(name: str, *args: Term) -> Term:
    return reduce(meanings.EXTREMES[name, common_sort(*args)], args)


def _of_a_count(function: type, count: int, natural: Definition, general: Definition) -> Callable[..., Term]:
    """A function whose last argument may be an integer, in its plainest form if argument `count` is ≥ 0."""

    def reading(reader: Reader, first: Any, last: Any) -> Term:
        args = reader.read(first), reader.read(last)
        if args[-1].sort != INTEGER:
            return build.special(_SPECIAL[function, 2], *args)
        return (natural if args[count].sort == INTEGER and reader.knows(args[count] >= 0) else general)(*args)

    return reading


def _bell(reader: Reader, count: Any, *at: Any) -> Term:
    return _special(sympy.bell, reader, count, *at) if at else meanings.bell(reader.whole(count))


def _harmonic(reader: Reader, count: Any, order: Any = None) -> Term:
    if (length := reader.whole(count)).sort != INTEGER:
        if order is not None:
            raise Unread(f"with an order it needs an integer, and {count} need not be one")
        return build.special("harmonic", length)
    if order is None:
        return meanings.harmonic(length)
    return meanings.harmonic_of_order(length, reader.read(order))


def _polygamma(reader: Reader, order: Any, x: Any) -> Term:
    return build.digamma(reader.read(x)) if order == 0 else _special(sympy.polygamma, reader, order, x)


def _constant(term: Term) -> Callable[[Reader], Term]:
    return lambda reader: term


_OF_TERMS: dict[type, Callable[..., Term]] = {
    sympy.Abs: abs,
    sympy.exp: build.exp,
    sympy.log: lambda x, base=None: build.log(x) if base is None else build.log(x) / build.log(base),
    sympy.gamma: build.Gamma,
    sympy.digamma: build.digamma,
    sympy.factorial: build.factorial,
    sympy.beta: lambda a, b=None: Beta(a, a if b is None else b),
    sympy.loggamma: meanings.loggamma,
    sympy.atan2: meanings.atan2,
    sympy.sign: meanings.sign,
    sympy.sinh: meanings.sinh,
    sympy.cosh: meanings.cosh,
    sympy.tanh: meanings.tanh,
    sympy.Min: partial(_extreme, "min"),
    sympy.Max: partial(_extreme, "max"),
    sympy.Mod: lambda a, b: a - b * build.special("floor", a / b),
    sympy.frac: lambda x: x - build.special("floor", x),
    sympy.lowergamma: lambda a, x: build.special("gammainc", a, 0, x),
    sympy.Heaviside: lambda x, at_zero: build.cases(x > 0, 1, build.cases(x < 0, 0, at_zero)),
}
_CONSTANTS = {
    sympy.pi: PI,
    sympy.E: build.exp(1),
    sympy.GoldenRatio: (1 + build.sqrt(5)) / 2,
    **{constant: build.special(name) for name, constant in meanings.CONSTANTS.items()},
    sympy.EulerGamma: -build.digamma(1),  # so that the rules can relate it to harmonic numbers
}
_RATIONALS = [type(sympy.Rational(each)) for each in ("0", "1", "-1", "2", "1/2", "1/3")]

LEAVES: Readings = {
    **dict.fromkeys(_RATIONALS, _rational),
    sympy.Float: _float,
    sympy.Symbol: _symbol,
    sympy.Dummy: _symbol,
    sympy.Idx: _index,
    UndefinedFunction: _unknown_function,
}
BRANCHES: Readings = {
    **{function: partial(_special, function) for function, _ in _SPECIAL},
    **{function: of_terms(meaning) for function, meaning in _OF_TERMS.items()},
    **{type(constant): _constant(term) for constant, term in _CONSTANTS.items()},
    type(sympy.oo): _infinity,
    type(-sympy.oo): _infinity,
    sympy.Indexed: _indexed,
    sympy.Add: _sum,
    sympy.Mul: product,
    sympy.Pow: _power,
    sympy.rf: _of_a_count(sympy.rf, 1, AF, meanings.rf),
    sympy.ff: _of_a_count(sympy.ff, 1, falling, meanings.ff),
    sympy.binomial: _of_a_count(sympy.binomial, 0, binomial, meanings.choose),
    sympy.bell: _bell,
    sympy.harmonic: _harmonic,
    sympy.polygamma: _polygamma,
    sympy.multigamma: lambda reader, x, size: multigamma(reader.read(x), reader.whole(size)),
}
