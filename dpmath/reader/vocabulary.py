"""The functions and densities that are known by name in LaTeX."""

from dpmath.proof.readers.tex.kronecker import vec
from dpmath.proof.readers.tex.meaning import Known, Vocabulary, signature
from dpmath.proof.readers.tex.nodes import Node
from dpmath.proof.terms import ONE, PI, Term, shape
from dpmath.proof.terms.constructors import Gamma, cases, det, digamma, exp, tr
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.terms.functions import AF, Beta, multigamma
from dpmath.theory.concentration import gamma_density
from dpmath.theory.counts import poisson
from dpmath.theory.dirichlet import beta_density
from dpmath.theory.gaussian import normal, wishart
from dpmath.theory.laws import binomial_pmf, negative_binomial
from dpmath.theory.normal_wishart_predictive import student_t
from dpmath.theory.parametrisations import inverse_gamma, inverse_wishart
from dpmath.theory.stirling import stirling1, stirling2


def _plain(definition: Definition) -> Known:
    return Known(definition, definition)


def _exponential(x: Term, rate: Term) -> Term:
    return cases(x >= 0, rate * exp(-rate * x), 0)


def _matrix_normal(x: Term, mean: Term, rows: Term, columns: Term) -> Term:
    (n, p), gap = shape(x), x - mean
    scale = (2 * PI) ** (n * p / 2) * det(columns) ** (n / 2) * det(rows) ** (p / 2)
    return exp(-tr(columns.inv * gap.T * rows.inv * gap) / 2) / scale


_T_BY_PRECISION, _T_BY_SCALE = "Student's t takes a precision", "Student's t takes a scale"
_MEANINGS: dict[tuple[str, str], list[Known]] = {
    (r"\Gamma", ""): [Known(Gamma)],
    (r"\Gamma", "_"): [_plain(multigamma)],
    (r"\psi \digamma", ""): [Known(digamma, remark="ψ is the digamma function")],
    (r"B Beta \beta", ","): [_plain(Beta)],
    ("max", ","): [Known(lambda a, b: cases(a >= b, a, b), shapes="11 11")],
    ("min", ","): [Known(lambda a, b: cases(a <= b, a, b), shapes="11 11")],
    ("vec", ""): [Known(vec, shapes="rc")],
    ("AF", ","): [_plain(AF)],
    ("stirling1", ","): [_plain(stirling1)],
    ("stirling2", ","): [_plain(stirling2)],
    ("N Normal", ";,"): [
        _plain(normal),
        Known(lambda x, m, s: normal(x, m, s**2), normal, "N takes a standard deviation"),
        Known(lambda x, m, s: normal(x, m, s.inv), normal, "N takes a precision"),
    ],
    (r"\phi \varphi", ";,"): [
        Known(normal, normal, "φ is the normal density"),
        Known(lambda x, m, s: normal(x, m, s**2), normal, "φ is the normal density"),
    ],
    ("MN", ";,,"): [Known(_matrix_normal, shapes="rc rc rr cc")],
    ("t St T", ";,,"): [
        Known(lambda x, m, s, nu: student_t(x, nu, m, s), shapes="r1 r1 rr 11"),
        Known(student_t, student_t, "Student's t takes its degrees of freedom first"),
        Known(lambda x, m, s, nu: student_t(x, nu, m, s.inv), None, _T_BY_PRECISION, "r1 r1 rr 11"),
        Known(lambda x, nu, m, s: student_t(x, nu, m, s.inv), student_t, _T_BY_PRECISION),
        Known(lambda x, m, s, nu: student_t(x, nu, m, s**2), remark=_T_BY_SCALE),
        Known(lambda x, nu, m, s: student_t(x, nu, m, s**2), remark=_T_BY_SCALE),
    ],
    (r"Gam Gamma Ga G \Gamma", ";,"): [
        Known(gamma_density, gamma_density, "the Gamma distribution takes a rate"),
        Known(lambda x, a, b: gamma_density(x, a, 1 / b), remark="the Gamma distribution takes a scale"),
    ],
    ("Exp Exponential", ";"): [
        Known(_exponential),
        Known(
            lambda x, mean: _exponential(x, 1 / mean), remark="the exponential distribution takes its mean"
        ),
    ],
    ("U Unif Uniform", ";,"): [Known(lambda x, a, b: cases((a <= x) & (x <= b), 1 / (b - a), 0))],
    ("Geo Geom Geometric", ";"): [
        Known(lambda k, p: cases(k >= 1, p * (1 - p) ** (k - 1), 0), shapes="i 11"),
        Known(lambda k, p: p * (1 - p) ** k, shapes="i 11", remark="the geometric distribution starts at 0"),
    ],
    ("NB NegBin", ";,"): [_plain(negative_binomial)],
    ("IG InvGamma InverseGamma IGa", ";,"): [_plain(inverse_gamma)],
    ("Bet Beta Be", ";,"): [_plain(beta_density)],
    ("Bin Binom Binomial", ";,"): [
        _plain(binomial_pmf),
        Known(
            lambda k, p, n: binomial_pmf(k, n, p), shapes="i 11 i", remark="Bin takes its probability first"
        ),
    ],
    ("Ber Bern Bernoulli", ";"): [Known(lambda x, p: p**x * (1 - p) ** (1 - x))],
    ("Po Poi Pois Poiss Poisson", ";"): [_plain(poisson)],
    ("W Wishart", ";,"): [
        _plain(wishart),
        Known(lambda x, scale, nu: wishart(x, nu, scale), remark="W takes its scale before its degrees"),
    ],
    ("IW InvWishart InverseWishart", ";,"): [_plain(inverse_wishart)],
    ("ChiSquared", ";"): [Known(lambda x, nu: gamma_density(x, nu / 2, ONE / 2))],
    ("InvChiSquared", ";"): [Known(lambda x, nu: inverse_gamma(x, nu / 2, ONE / 2))],
    ("InvChiSquared", ";,"): [
        Known(lambda x, nu, s: inverse_gamma(x, nu / 2, nu * s / 2)),
        Known(lambda x, nu, s: inverse_gamma(x, nu / 2, s / 2), remark="Inv-χ² takes a sum of squares"),
    ],
    ("Laplace", ";,"): [
        Known(lambda x, m, b: exp(-abs(x - m) / b) / (2 * b)),
        Known(lambda x, m, r: r * exp(-r * abs(x - m)) / 2, remark="the Laplace distribution takes a rate"),
    ],
    ("Cauchy", ";,"): [Known(lambda x, m, s: s / (PI * (s**2 + (x - m) ** 2)))],
}
# As in R, where the point is the first of the arguments.
_MEANINGS |= {
    ("dnorm", ",,"): _MEANINGS["N Normal", ";,"][1::-1],
    ("dgamma", ",,"): [_plain(gamma_density)],
    ("dbeta", ",,"): [_plain(beta_density)],
    ("dbinom", ",,"): [_plain(binomial_pmf)],
    ("dpois", ","): [_plain(poisson)],
}


def _spellings(names: str) -> list[str]:
    """A whole word may be in small letters too."""
    return [*names.split(), *(each.lower() for each in names.split() if each.isalpha() and len(each) > 3)]


VOCABULARY: Vocabulary = {
    (name, marks): meanings for (names, marks), meanings in _MEANINGS.items() for name in _spellings(names)
}
_SUPPORTS = {
    "N Normal Laplace Cauchy": r"\int_{-\infty}^\infty",
    "Gam Gamma Ga G Exp Exponential ChiSquared InvChiSquared": r"\int_0^\infty",
    "IG InvGamma InverseGamma IGa W Wishart": r"\int_0^\infty",
    "U Unif Uniform": r"\int_a^b",
    "Bet Beta Be": r"\int_0^1",
    "Bin Binom Binomial": r"\sum_{x=0}^a",
    "Ber Bern Bernoulli": r"\sum_{x=0}^1",
    "Po Poi Pois Poiss Poisson NB NegBin Geo Geom Geometric": r"\sum_{x=0}^\infty",
}
# What a named density is summed or integrated over. a and b are its parameters.
SUPPORTS = {name: operator for names, operator in _SUPPORTS.items() for name in _spellings(names)}


def is_known(call: Node) -> bool:
    return signature(call) in VOCABULARY
