"""The normal prior on a mean, with known covariance."""

import math

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import PI
from dpmath.proof.terms.constructors import IntegralOverSpace, Product, Sum, det, exp, is_positive_definite
from dpmath.theory import adapters
from dpmath.theory.axioms import gaussian_integral, quad
from dpmath.theory.gaussian import normal, normal_normalised
from dpmath.theory.symbols import Sigma, d, k, mu, mu0, n, positive_definite, vector, x, x_new

Sigma0 = positive_definite("Sigma0", r"\Sigma_0")
_proper = [n >= 0, is_positive_definite(Sigma0), is_positive_definite(Sigma)]

posterior_covariance = Abbreviation(
    "Sigma_n",
    (n, Sigma0, Sigma),
    (Sigma0.inv + n * Sigma.inv).inv,
    tex=r"\Sigma_{#1}(#2, #3)",
    short=r"\Sigma_n",
    domain=_proper,
)
Sigma_n = posterior_covariance(n, Sigma0, Sigma)
posterior_mean = Abbreviation(
    "mu_n",
    (x, n, mu0, Sigma0, Sigma),
    Sigma_n * (Sigma0.inv * mu0 + Sigma.inv * Sum(k, 1, n, x[k])),
    tex=r"\mu_{#2}(#1, #3, #4, #5)",
    short=r"\mu_n",
    domain=_proper,
)
mu_n = posterior_mean(x, n, mu0, Sigma0, Sigma)

updated_covariance = define(
    "normal.covariance",
    posterior_covariance,
    title="The posterior covariance of the mean",
    text="Precisions add.",
)
updated_mean = define(
    "normal.mean",
    posterior_mean,
    title="The posterior mean",
    text="The prior mean and the data, weighted by precision.",
)

_joint = Product(k, 1, n, normal(x[k], mu, Sigma)) * normal(mu, mu0, Sigma0)
_squares = Sum(k, 1, n, quad(x[k] - mu, Sigma.inv)) + quad(mu - mu0, Sigma0.inv)
_least_squares = _squares.subs({mu: mu_n})
_constant = 1 / ((2 * PI) ** (n * d / 2) * det(Sigma) ** (n / 2))
_evidence = _constant * (det(Sigma_n) / det(Sigma0)) ** (1 / 2) * exp(-_least_squares / 2)


@result(
    "normal.exponent",
    _squares,
    quad(mu - mu_n, Sigma_n.inv) + _least_squares,
    title="Completing the square, with known covariance",
)
def normal_exponent(proof: Proof) -> None:
    r"""The sum of squares is one square about $\mu_n$, plus its least value."""
    constants = Sum(k, 1, n, quad(x[k], Sigma.inv)) + quad(mu0, Sigma0.inv)
    proof.step(
        quad(mu, Sigma0.inv + n * Sigma.inv)
        - 2 * mu.T * (Sigma0.inv * mu0 + Sigma.inv * Sum(k, 1, n, x[k]))
        + constants,
        why=r"Multiply out, and collect the powers of $\mu$.",
    )
    proof.step(
        quad(mu, Sigma_n.inv) - 2 * mu.T * Sigma_n.inv * mu_n + constants,
        by=[posterior_covariance, posterior_mean],
        why=r"The first bracket is $\Sigma_n^{-1}$, and the second is $\Sigma_n^{-1} \mu_n$.",
    )
    proof.step(
        quad(mu - mu_n, Sigma_n.inv) - quad(mu_n, Sigma_n.inv) + constants,
        why="The first two terms are the start of a square. Add the term that it lacks, "
        "and take it away again.",
    )
    proof.qed(
        why=r"The rest is free of $\mu$. At $\mu = \mu_n$ the square vanishes, so the rest equals "
        "the first line's value there."
    )


@result(
    "normal.joint",
    _joint,
    _evidence * normal(mu, mu_n, Sigma_n),
    title="Likelihood times prior, with known covariance",
)
def normal_joint(proof: Proof) -> None:
    r"""The joint density is a normal density in $\mu$, times a factor free of $\mu$."""
    constant = _constant / ((2 * PI) ** (d / 2) * det(Sigma0) ** (1 / 2))
    proof.step(constant * exp(-_squares / 2), by=normal, why="Multiply the densities: their exponents add.")
    proof.step(
        constant * exp(-_least_squares / 2) * exp(-quad(mu - mu_n, Sigma_n.inv) / 2),
        by=normal_exponent,
        why=r"Complete the square. Only the last exponential holds $\mu$.",
    )
    proof.qed(
        by=normal,
        why=r"Multiply and divide by $|\Sigma_n|^{1/2}$, to make that exponential a normal density.",
    )


@result(
    "normal.marginal",
    IntegralOverSpace(mu, _joint),
    _evidence,
    title="The marginal likelihood, with known covariance",
    code={
        "dpmath.NormalKnownCovariance.log_marginal": lambda f, x, mu0, Sigma0, Sigma: math.exp(
            f(adapters.known_covariance_base(mu0, Sigma0, Sigma), x)
        )
    },
)
def normal_marginal(proof: Proof) -> None:
    """The density of $n$ points that share one unknown mean."""
    proof.step(
        _evidence * IntegralOverSpace(mu, normal(mu, mu_n, Sigma_n)),
        by=normal_joint,
        why=r"The factor that is free of $\mu$ leaves the integral.",
    )
    proof.qed(by=normal_normalised.at(mu=mu_n, Sigma=Sigma_n), why="A density has mass 1.")


@result(
    "normal.posterior",
    _joint / IntegralOverSpace(mu, _joint),
    normal(mu, mu_n, Sigma_n),
    title="The posterior, with known covariance",
    code={
        "dpmath.NormalKnownCovariance.posterior": lambda f, x, mu, mu0, Sigma0, Sigma: (
            adapters.known_covariance_density(f(adapters.known_covariance_base(mu0, Sigma0, Sigma), x), mu)
        )
    },
)
def normal_posterior(proof: Proof) -> None:
    """The posterior of the mean is normal."""
    proof.step(_joint / _evidence, by=normal_marginal, why="The denominator is the marginal likelihood.")
    proof.qed(by=normal_joint, why="The numerator holds the same factor, which cancels.")


one_point_mean = Abbreviation(
    "mu_1",
    (x_new, mu0, Sigma0, Sigma),
    mu0 + Sigma0 * (Sigma + Sigma0).inv * (x_new - mu0),
    tex=r"\mu_1(#1, #2, #3, #4)",
    short=r"\mu_1",
    domain=[is_positive_definite(Sigma0), is_positive_definite(Sigma)],
)
balance_point = define(
    "normal.balance_point",
    one_point_mean,
    title="The balance point of two squares",
    text=r"It lies between $\mu_0$ and $x$, and is the posterior mean after that one point.",
)
w, z = vector("w"), vector("z")


@result(
    "squares.balanced",
    quad(Sigma * w - z, Sigma.inv) + quad(Sigma0 * w + z, Sigma0.inv),
    quad(w, Sigma + Sigma0) + quad(z, Sigma.inv + Sigma0.inv),
    title="Two squares about their balance point",
)
def balanced_squares(proof: Proof) -> None:
    """At $z = 0$ the two squares pull equally hard in opposite directions."""
    proof.qed(why=r"Multiply out. The cross terms are $-2 w^\top z$ and $2 w^\top z$, which cancel.")


@result(
    "normal.predictive",
    IntegralOverSpace(mu, normal(x_new, mu, Sigma) * normal(mu, mu0, Sigma0)),
    normal(x_new, mu0, Sigma + Sigma0),
    title="The predictive density, with known covariance",
    code={
        "dpmath.NormalKnownCovariance.log_predictive": lambda f, x, mu0, Sigma0, Sigma: math.exp(
            f(adapters.known_covariance_base(mu0, Sigma0, Sigma), [x])[0]
        )
    },
)
def normal_predictive(proof: Proof) -> None:
    """The covariance of the mean adds to the covariance about the mean."""
    total = Sigma + Sigma0
    centre, spread = one_point_mean(x_new, mu0, Sigma0, Sigma), Sigma.inv + Sigma0.inv
    constant = 1 / ((2 * PI) ** d * det(Sigma) ** (1 / 2) * det(Sigma0) ** (1 / 2))
    remainder = exp(-quad(x_new - mu0, total.inv) / 2)
    proof.step(
        constant
        * IntegralOverSpace(mu, exp(-(quad(x_new - mu, Sigma.inv) + quad(mu - mu0, Sigma0.inv)) / 2)),
        by=normal,
        why="Write out both densities.",
    )
    proof.step(
        constant * remainder * IntegralOverSpace(mu, exp(-quad(mu - centre, spread) / 2)),
        by=[balanced_squares.at(w=total.inv * (x_new - mu0), z=mu - centre), one_point_mean],
        why=r"Complete the square. Put $w = (\Sigma + \Sigma_0)^{-1}(x - \mu_0)$, "
        r"and measure $z = \mu - \mu_1$ from the point $\mu_1 = \mu_0 + \Sigma_0 w$. "
        r"Then $x - \mu = \Sigma w - z$ and $\mu - \mu_0 = \Sigma_0 w + z$, so the cross terms cancel. "
        r"The square in $w$ leaves the integral.",
    )
    gaussian = constant * remainder * (2 * PI) ** (d / 2)
    proof.step(
        gaussian * det(spread) ** (-1 / 2),
        by=gaussian_integral.at(mu=centre, Lam=spread),
        why="This is a Gaussian integral.",
    )
    proof.step(
        gaussian * det(Sigma.inv * total * Sigma0.inv) ** (-1 / 2),
        why="Factorise the matrix. Multiply the product out to see that it is the same.",
    )
    proof.step(
        remainder / ((2 * PI) ** (d / 2) * det(total) ** (1 / 2)),
        why=r"The determinant of a product is the product of the determinants, "
        r"so $|\Sigma|$ and $|\Sigma_0|$ cancel.",
    )
    proof.qed(by=normal, why="That is a normal density in $x$.")
