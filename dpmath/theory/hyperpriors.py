"""Priors on the base measure's parameters.

Escobar and West (1995) let the data choose μ0 and β. Given the c clusters' parameters, each has a
conditional of a familiar form. They work in one dimension, and these results hold in any.
"""

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import INFINITY, Term
from dpmath.proof.terms.constructors import (
    ForAll,
    Integral,
    IntegralOverSpace,
    Product,
    Sum,
    exp,
    is_positive_definite,
    positive,
)
from dpmath.theory.axioms import gamma_integral, gaussian_integral, quad
from dpmath.theory.concentration import gamma_density
from dpmath.theory.gaussian import normal
from dpmath.theory.normal_wishart import normal_wishart
from dpmath.theory.symbols import Lam, S, beta, c, d, family, i, mu0, nu, vectors

means, precisions = vectors("mu"), family("Lam", r"\Lambda", of=Lam.sort)
shape, rate = positive("a_beta", r"a_\beta"), positive("b_beta", r"b_\beta")
_proper = ForAll(i, 1, c, is_positive_definite(precisions[i]))

_likelihood = Product(i, 1, c, normal_wishart(means[i], precisions[i], mu0, beta, nu, S))


def _squares(about: Term) -> Term:
    return Sum(i, 1, c, quad(means[i] - about, precisions[i]))


_total = Sum(i, 1, c, precisions[i])
weighted_mean = Abbreviation(
    "mubar",
    (means, precisions, c),
    _total.inv * Sum(i, 1, c, precisions[i] * means[i]),
    tex=r"\bar{\mu}(#1, #2, #3)",
    short=r"\bar{\mu}",
    domain=[c >= 1, _proper],
)
mubar = weighted_mean(means, precisions, c)
centre_of_means = define(
    "hyper.centre",
    weighted_mean,
    title="The centre of the cluster means",
    text="Each mean is weighted by its cluster's precision.",
)


@result(
    "hyper.squares",
    _squares(mu0),
    _squares(mubar) + quad(mu0 - mubar, _total),
    given=[_proper],
    title="A weighted sum of squares, split about its centre",
)
def split_about_centre(proof: Proof) -> None:
    r"""Only the last term holds $\mu_0$."""
    proof.step(
        Sum(i, 1, c, quad((means[i] - mubar) - (mu0 - mubar), precisions[i])),
        why=r"Add and subtract $\bar{\mu}$.",
    )
    proof.step(
        _squares(mubar)
        - 2 * (mu0 - mubar).T * Sum(i, 1, c, precisions[i] * (means[i] - mubar))
        + quad(mu0 - mubar, _total),
        why=r"Multiply out. The two cross terms are equal because each $\Lambda_i$ is symmetric.",
    )
    proof.qed(by=weighted_mean, why="The weighted deviations from the centre add up to zero.")


@result(
    "hyper.mu0",
    _likelihood / IntegralOverSpace(mu0, _likelihood),
    normal(mu0, mubar, (beta * _total).inv),
    given=[_proper],
    title="The conditional of the prior mean",
)
def mu0_conditional(proof: Proof) -> None:
    r"""Under a flat prior, $\mu_0$ is normal about the centre of the cluster means."""
    product = exp(-beta * _squares(mu0) / 2)
    kernel = exp(-quad(mu0 - mubar, beta * _total) / 2)
    proof.step(
        product / IntegralOverSpace(mu0, product),
        by=[normal_wishart, normal],
        why=r"Only the normal factors hold $\mu_0$. Their exponents add, and all else cancels.",
    )
    proof.step(
        kernel / IntegralOverSpace(mu0, kernel),
        by=split_about_centre,
        why=r"Split the sum of squares about $\bar{\mu}$. The part that is free of $\mu_0$ cancels.",
    )
    proof.qed(
        by=[gaussian_integral.at(mu=mubar, Lam=beta * _total), normal],
        why="The Gaussian integral supplies the constant of a normal density.",
    )


_joint = gamma_density(beta, shape, rate) * _likelihood
_new_shape, _new_rate = shape + c * d / 2, rate + _squares(mu0) / 2


@result(
    "hyper.beta",
    _joint / Integral(beta, 0, INFINITY, _joint),
    gamma_density(beta, _new_shape, _new_rate),
    given=[_proper],
    title="The conditional of β",
)
def beta_conditional(proof: Proof) -> None:
    r"""A Gamma prior on $\beta$ stays Gamma. Means far from $\mu_0$ make $\beta$ small."""
    kernel = beta ** (_new_shape - 1) * exp(-_new_rate * beta)
    proof.step(
        kernel / Integral(beta, 0, INFINITY, kernel),
        by=[gamma_density, normal_wishart, normal],
        why=r"Each cluster brings a factor $\beta^{d/2}$ and a square in the exponent. "
        r"All that is free of $\beta$ cancels.",
    )
    proof.qed(
        by=[gamma_integral.at(a=_new_shape, b=_new_rate), gamma_density],
        why="The Gamma integral supplies the constant of a Gamma density.",
    )
