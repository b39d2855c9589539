"""SymPy's functions, as abbreviations that the rules can unfold or as functions that can be evaluated."""

import sympy

from dpmath.proof.terms import INTEGER, PARTITION, REAL, Sort, Symbol
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.constructors import Eq, Ne, Sum, SumOverPartitions, cases, integer, real
from dpmath.proof.terms.definitions import Abbreviation, Definition
from dpmath.proof.terms.functions import AF, Beta, binomial, falling, multigamma
from dpmath.proof.terms.operators import Relation

_x, _y, _n, _k, _s = real("x"), real("y"), integer("n"), integer("k"), Symbol("s", PARTITION)

# With a length or a top that may be negative, these go beyond AF, falling and binomial.
rf = Abbreviation("rf", (_x, _n), cases(_n >= 0, AF(_x, _n), 1 / falling(_x - 1, -_n)), tex=AF.tex)
ff = Abbreviation("ff", (_x, _n), cases(_n >= 0, falling(_x, _n), 1 / AF(_x + 1, -_n)), tex=falling.tex)
choose = Abbreviation(
    "binomial", (_x, _k), cases(_k >= 0, falling(_x, _k) / build.factorial(_k), 0), tex=binomial.tex
)
bell = Abbreviation("bell", (_n,), SumOverPartitions(_s, _n, 1), tex="B_{#1}", domain=[_n >= 0])
harmonic = Abbreviation("harmonic", (_n,), Sum(_k, 1, _n, 1 / _k), tex="H_{#1}", domain=[_n >= 0])
harmonic_of_order = Abbreviation(
    "harmonic", (_n, _x), Sum(_k, 1, _n, 1 / _k**_x), tex="H_{#1}^{(#2)}", domain=[_n >= 0]
)
# Below zero SymPy's loggamma is not real, even where Γ is positive.
loggamma = Abbreviation(
    "loggamma", (_x,), build.log(build.Gamma(_x)), tex=r"\mathrm{log\Gamma}(#1)", domain=[_x > 0]
)
atan2 = Abbreviation(
    "atan2",
    (_y, _x),
    build.special("atan2", _y, _x),
    tex=r"\mathrm{atan2}(#1, #2)",
    domain=[Ne(_y, 0) | Ne(_x, 0)],
)
sign = Abbreviation("sign", (_x,), cases(_x > 0, 1, cases(Eq(_x, 0), 0, -1)), tex=r"\mathrm{sgn}(#1)")
_up, _down = build.exp(_x), build.exp(-_x)
sinh = Abbreviation("sinh", (_x,), (_up - _down) / 2, tex=r"\sinh(#1)")
cosh = Abbreviation("cosh", (_x,), (_up + _down) / 2, tex=r"\cosh(#1)")
# Not the quotient of those two, which is ∞/∞ in floats far from 0.
tanh = Abbreviation("tanh", (_x,), 1 - 2 / (build.exp(2 * _x) + 1), tex=r"\tanh(#1)")


def _extreme(name: str, sort: Sort) -> Abbreviation:
    a, b = Symbol("a", sort), Symbol("b", sort)
    return Abbreviation(
        name, (a, b), cases(a <= b if name == "min" else a >= b, a, b), tex=rf"\{name}(#1, #2)"
    )


# One for each sort, so that the smaller of two integers can be a limit of a sum.
EXTREMES = {(name, sort): _extreme(name, sort) for name in ("min", "max") for sort in (INTEGER, REAL)}

NAMED: dict[Definition, type] = {
    AF: sympy.rf,
    rf: sympy.rf,
    falling: sympy.ff,
    ff: sympy.ff,
    binomial: sympy.binomial,
    choose: sympy.binomial,
    Beta: sympy.beta,
    multigamma: sympy.multigamma,
    bell: sympy.bell,
    harmonic: sympy.harmonic,
    harmonic_of_order: sympy.harmonic,
    loggamma: sympy.loggamma,
    atan2: sympy.atan2,
    sign: sympy.sign,
    sinh: sympy.sinh,
    cosh: sympy.cosh,
    tanh: sympy.tanh,
    **{extreme: sympy.Min if extreme.name == "min" else sympy.Max for extreme in EXTREMES.values()},
}

_ALIKE = {
    1: "sin cos tan cot sec csc sinh cosh tanh coth sech csch asin acos atan acot asec acsc asinh acosh "
    "atanh acoth sinc erf erfc erfi erfinv li zeta floor fibonacci harmonic",
    2: "atan2 besselj bessely besseli besselk polylog expint zeta bell beta binomial polygamma rf ff",
    4: "betainc",
}
_RENAMED = {"ceil": "ceiling", "ei": "Ei", "si": "Si", "ci": "Ci", "lambertw": "LambertW"}

# By mpmath's name and the number of arguments: the SymPy function with the same conventions.
SPECIAL: dict[tuple[str, int], type] = {
    **{(name, count): getattr(sympy, name) for count, names in _ALIKE.items() for name in names.split()},
    **{(name, 1): getattr(sympy, theirs) for name, theirs in _RENAMED.items()},
    ("gammainc", 2): sympy.uppergamma,
}
CONSTANTS = {"euler": sympy.EulerGamma, "catalan": sympy.Catalan}
RELATIONS: dict[Relation, type] = {
    "<": sympy.Lt,
    "<=": sympy.Le,
    ">": sympy.Gt,
    ">=": sympy.Ge,
    "==": sympy.Eq,
    "!=": sympy.Ne,
}
