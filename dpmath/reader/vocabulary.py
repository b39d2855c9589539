"""The functions and densities that are known by name in LaTeX."""

from dpmath.proof.readers.tex.meaning import Known, Vocabulary, signature
from dpmath.proof.readers.tex.nodes import Node
from dpmath.proof.terms.constructors import Gamma, digamma, exp
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.terms.functions import AF, Beta, multigamma
from dpmath.theory.concentration import gamma_density
from dpmath.theory.counts import poisson
from dpmath.theory.dirichlet import beta_density
from dpmath.theory.gaussian import normal, wishart
from dpmath.theory.laws import binomial_pmf
from dpmath.theory.parametrisations import inverse_gamma, inverse_wishart
from dpmath.theory.stirling import stirling1, stirling2


def _plain(definition: Definition) -> Known:
    return Known(definition, definition)


_MEANINGS: dict[tuple[str, str], list[Known]] = {
    (r"\Gamma", ""): [Known(Gamma)],
    (r"\Gamma", "_"): [_plain(multigamma)],
    (r"\psi \digamma", ""): [Known(digamma, remark="ψ is the digamma function")],
    (r"B Beta \beta", ","): [_plain(Beta)],
    ("AF", ","): [_plain(AF)],
    ("stirling1", ","): [_plain(stirling1)],
    ("stirling2", ","): [_plain(stirling2)],
    ("N Normal", ";,"): [
        _plain(normal),
        Known(lambda x, m, s: normal(x, m, s**2), normal, "N takes a standard deviation"),
        Known(lambda x, m, s: normal(x, m, s.inv), normal, "N takes a precision"),
    ],
    ("Gam Gamma Ga G", ";,"): [
        Known(gamma_density, gamma_density, "the Gamma distribution takes a rate"),
        Known(lambda x, a, b: gamma_density(x, a, 1 / b), remark="the Gamma distribution takes a scale"),
    ],
    ("Exp", ";"): [Known(lambda x, rate: rate * exp(-rate * x))],
    ("IG InvGamma", ";,"): [_plain(inverse_gamma)],
    ("Bet Beta Be", ";,"): [_plain(beta_density)],
    ("Bin Binomial", ";,"): [_plain(binomial_pmf)],
    ("Bern Bernoulli", ";"): [Known(lambda x, p: p**x * (1 - p) ** (1 - x))],
    ("Poi Pois Poiss Poisson", ";"): [_plain(poisson)],
    ("W Wishart", ";,"): [
        _plain(wishart),
        Known(lambda x, scale, nu: wishart(x, nu, scale), remark="W takes its scale before its degrees"),
    ],
    ("IW", ";,"): [_plain(inverse_wishart)],
}
VOCABULARY: Vocabulary = {
    (name, marks): meanings for (names, marks), meanings in _MEANINGS.items() for name in names.split()
}


def is_known(call: Node) -> bool:
    return signature(call) in VOCABULARY
