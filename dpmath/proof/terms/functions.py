"""Common functions, as abbreviations that the rules can unfold."""

from dpmath.proof.terms.constructors import Gamma, Product, cases, factorial, integer, real
from dpmath.proof.terms.definitions import Abbreviation
from dpmath.proof.terms.tree import PI

_x, _a, _b = real("x"), real("a"), real("b")
_n, _k, _d, _i, _j = map(integer, "nkdij")

AF = Abbreviation(
    "AF", (_x, _n), Product(_i, 0, _n - 1, _x + _i), tex=r"\mathrm{AF}(#1, #2)", domain=[_n >= 0]
)
falling = Abbreviation(
    "falling", (_x, _n), Product(_i, 0, _n - 1, _x - _i), tex=r"#1^{\underline{#2}}", domain=[_n >= 0]
)
binomial = Abbreviation(
    "binomial",
    (_n, _k),
    cases((_k >= 0) & (_k <= _n), factorial(_n) / (factorial(_k) * factorial(_n - _k)), 0),
    tex=r"\binom{#1}{#2}",
    domain=[_n >= 0],
)
Beta = Abbreviation("Beta", (_a, _b), Gamma(_a) * Gamma(_b) / Gamma(_a + _b), tex=r"\mathrm{B}(#1, #2)")
multigamma = Abbreviation(
    "multigamma",
    (_a, _d),
    PI ** (_d * (_d - 1) / 4) * Product(_j, 1, _d, Gamma(_a + (1 - _j) / 2)),
    tex=r"\Gamma_{#2}(#1)",
    domain=[_d >= 1],
)
