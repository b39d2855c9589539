"""The normal and Wishart densities."""

import math

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import PI, Term
from dpmath.proof.terms.constructors import (
    IntegralOverPositiveDefinite,
    IntegralOverSpace,
    Sum,
    det,
    exp,
    is_positive_definite,
    tr,
)
from dpmath.proof.terms.functions import multigamma
from dpmath.theory import adapters
from dpmath.theory.axioms import gaussian_integral, quad, wishart_integral
from dpmath.theory.symbols import Lam, S, Sigma, d, k, mu, n, nu, x, x_new


def outer(v: Term) -> Term:
    """The matrix vvᵀ."""
    return v * v.T


normal = Abbreviation(
    "normal",
    (x_new, mu, Sigma),
    exp(-quad(x_new - mu, Sigma.inv) / 2) / ((2 * PI) ** (d / 2) * det(Sigma) ** (1 / 2)),
    tex=r"\mathcal{N}(#1; #2, #3)",
    domain=[is_positive_definite(Sigma)],
)
wishart = Abbreviation(
    "wishart",
    (Lam, nu, S),
    det(Lam) ** ((nu - d - 1) / 2)
    * exp(-tr(S.inv * Lam) / 2)
    / (2 ** (nu * d / 2) * det(S) ** (nu / 2) * multigamma(nu / 2, d)),
    tex=r"\mathcal{W}(#1; #2, #3)",
    domain=[is_positive_definite(Lam), is_positive_definite(S), nu > d - 1],
)
wishart_constant = Abbreviation(
    "wishart_constant",
    (nu, S),
    2 ** (nu * d / 2) * det(S) ** (nu / 2) * multigamma(nu / 2, d),
    tex="Z(#1, #2)",
    domain=[is_positive_definite(S), nu > d - 1],
)
sample_mean = Abbreviation(
    "xbar", (x, n), Sum(k, 1, n, x[k]) / n, tex=r"\bar{#1}_{#2}", short=r"\bar{x}", domain=[n >= 1]
)
xbar = sample_mean(x, n)

normal_density = define(
    "normal.density",
    normal,
    title="The normal density",
    text=r"$\Sigma$ is the covariance. Its inverse $\Lambda$ is the precision.",
    code={
        "dpmath.NormalWishart.log_likelihood": adapters.wishart_base_likelihood,
        "dpmath.NormalKnownCovariance.log_likelihood": lambda f, x, mu, Sigma: math.exp(
            f(adapters.known_covariance_base(mu, Sigma, Sigma), [x], mu)[0]
        ),
    },
)
wishart_density = define(
    "wishart.density", wishart, title="The Wishart density", text=r"Its mean is $\nu S$."
)
wishart_denominator = define(
    "wishart.constant",
    wishart_constant,
    title="The Wishart density's constant",
    text="A name for its denominator, to keep the lines of a derivation short.",
)
data_mean = define("data.mean", sample_mean, title="The mean of the data")


@result(
    "normal.normalised",
    IntegralOverSpace(x_new, normal(x_new, mu, Sigma)),
    1,
    title="The normal density's mass",
)
def normal_normalised(proof: Proof) -> None:
    """It integrates to 1."""
    proof.qed(
        by=[normal, gaussian_integral.at(Lam=Sigma.inv)],
        why="Its constant is one over the Gaussian integral.",
    )


@result(
    "wishart.normalised",
    IntegralOverPositiveDefinite(Lam, wishart(Lam, nu, S)),
    1,
    title="The Wishart density's mass",
)
def wishart_normalised(proof: Proof) -> None:
    """It integrates to 1."""
    proof.qed(by=[wishart, wishart_integral], why="Its constant is one over the Wishart integral.")


@result(
    "squares.about_mean",
    Sum(k, 1, n, quad(x[k] - mu, Lam)),
    Sum(k, 1, n, quad(x[k] - xbar, Lam)) + n * quad(xbar - mu, Lam),
    title="A sum of squares, split about the mean",
)
def split_about_mean(proof: Proof) -> None:
    """The spread about any point is the spread about the mean, plus a part for the mean itself."""
    proof.step(Sum(k, 1, n, quad((x[k] - xbar) + (xbar - mu), Lam)), why=r"Add and subtract $\bar{x}$.")
    proof.step(
        Sum(k, 1, n, quad(x[k] - xbar, Lam))
        + 2 * (xbar - mu).T * Lam * Sum(k, 1, n, x[k] - xbar)
        + n * quad(xbar - mu, Lam),
        why=r"Multiply out. The two cross terms are equal because $\Lambda$ is symmetric, "
        "and the last term is the same for each of the $n$ points.",
    )
    proof.qed(
        by=sample_mean,
        why=r"The deviations from the mean add up to $n\bar{x} - n\bar{x} = 0$, so the middle term goes.",
    )
