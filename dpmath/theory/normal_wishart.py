"""The Normal-Wishart prior and its posterior."""

import math

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import PI, Term
from dpmath.proof.terms.constructors import (
    IntegralOverPositiveDefinite,
    IntegralOverSpace,
    Product,
    Sum,
    det,
    exp,
    is_positive_definite,
    positive,
    tr,
)
from dpmath.proof.terms.functions import multigamma
from dpmath.theory import adapters
from dpmath.theory.axioms import gaussian_integral, quad
from dpmath.theory.gaussian import (
    normal,
    outer,
    split_about_mean,
    wishart,
    wishart_constant,
    wishart_normalised,
    xbar,
)
from dpmath.theory.symbols import Lam, S, beta, d, k, mu, mu0, n, nu, vector, x

_proper = [beta > 0, is_positive_definite(S)]

normal_wishart = Abbreviation(
    "normal_wishart",
    (mu, Lam, mu0, beta, nu, S),
    normal(mu, mu0, (beta * Lam).inv) * wishart(Lam, nu, S),
    tex=r"\mathcal{NW}(#1, #2; #3, #4, #5, #6)",
    short=r"G_0(\mu, \Lambda)",
)
G0 = normal_wishart(mu, Lam, mu0, beta, nu, S)

posterior_mean = Abbreviation(
    "mu_c",
    (x, n, mu0, beta),
    (n * xbar + beta * mu0) / (n + beta),
    tex=r"\mu_c(#1, #2, #3, #4)",
    short=r"\mu_c",
    domain=[n >= 1, beta > 0],
)
posterior_scale = Abbreviation(
    "S_q",
    (x, n, mu0, beta, S),
    (S.inv + Sum(k, 1, n, outer(x[k] - xbar)) + n * beta / (n + beta) * outer(xbar - mu0)).inv,
    tex=r"S_q(#1, #2, #3, #4, #5)",
    short="S_q",
    domain=[n >= 1, *_proper],
)
mu_c, S_q = posterior_mean(x, n, mu0, beta), posterior_scale(x, n, mu0, beta, S)

prior = define(
    "nw.prior",
    normal_wishart,
    title="The Normal-Wishart prior",
    text=r"$\Lambda$ has mean $\nu S$. Given $\Lambda$, "
    r"$\mu$ is as uncertain as a mean of $\beta$ observations.",
)
updated_mean = define(
    "nw.mean", posterior_mean, title="The posterior mean", text="The data's mean and the prior's, weighted."
)
updated_scale = define(
    "nw.scale",
    posterior_scale,
    title="The posterior scale matrix",
    text="It is the inverses that add: $S_q^{-1}$ is $S^{-1}$ and two more terms.",
)


def over_parameters(integrand: Term) -> Term:
    """The integral over the mean, and then over the precision."""
    return IntegralOverPositiveDefinite(Lam, IntegralOverSpace(mu, integrand))


@result("nw.normalised", over_parameters(G0), 1, title="The prior's mass")
def nw_normalised(proof: Proof) -> None:
    """The Normal-Wishart density integrates to 1."""
    proof.step(
        IntegralOverPositiveDefinite(Lam, wishart(Lam, nu, S)),
        by=[normal_wishart, gaussian_integral.at(mu=mu0, Lam=beta * Lam)],
        why=r"For each $\Lambda$, the normal density of $\mu$ integrates to 1.",
    )
    proof.qed(by=wishart_normalised, why="So does the Wishart density.")


v, w = vector("v"), positive("w")


@result(
    "squares.complete",
    w * quad(v - mu, Lam) + beta * quad(mu - mu0, Lam),
    (w + beta) * quad(mu - (w * v + beta * mu0) / (w + beta), Lam)
    + w * beta / (w + beta) * quad(v - mu0, Lam),
    title="Completing the square",
)
def complete_square(proof: Proof) -> None:
    r"""Two squares in $\mu$ make one, centred at their weighted mean, and a remainder free of $\mu$."""
    total = w * v + beta * mu0
    constants = w * quad(v, Lam) + beta * quad(mu0, Lam)
    square = (w + beta) * quad(mu - total / (w + beta), Lam)
    proof.step(
        (w + beta) * quad(mu, Lam) - 2 * mu.T * Lam * total + constants,
        why=r"Multiply out, and collect the powers of $\mu$.",
    )
    proof.step(
        square - quad(total, Lam) / (w + beta) + constants,
        why="The first two terms are the start of a square. Add the term that it lacks, "
        "and take it away again.",
    )
    proof.step(
        square
        - (w**2 * quad(v, Lam) + 2 * w * beta * v.T * Lam * mu0 + beta**2 * quad(mu0, Lam)) / (w + beta)
        + constants,
        why=r"The part with $\mu$ is finished. Multiply out the term that was taken away.",
    )
    proof.step(
        square + w * beta / (w + beta) * (quad(v, Lam) - 2 * v.T * Lam * mu0 + quad(mu0, Lam)),
        why=r"Collect like terms. Both $w - w^2/(w + \beta)$ and $\beta - \beta^2/(w + \beta)$ "
        r"come to $w\beta/(w + \beta)$.",
    )
    proof.qed(why="The last bracket is a square.")


likelihood = Product(k, 1, n, normal(x[k], mu, Lam.inv))


def evidence_with(scale: Term) -> Term:
    """The marginal likelihood of n points, in terms of their posterior scale matrix."""
    return (
        PI ** (-n * d / 2)
        * (beta / (n + beta)) ** (d / 2)
        * (
            det(scale) ** ((nu + n) / 2)
            * multigamma((nu + n) / 2, d)
            / (det(S) ** (nu / 2) * multigamma(nu / 2, d))
        )
    )


evidence = evidence_with(S_q)
posterior = normal(mu, mu_c, ((n + beta) * Lam).inv) * wishart(Lam, nu + n, S_q)

_squares = Sum(k, 1, n, quad(x[k] - mu, Lam)) + beta * quad(mu - mu0, Lam) + tr(S.inv * Lam)
_completed = (n + beta) * quad(mu - mu_c, Lam)


@result(
    "nw.exponent", _squares, _completed + tr(S_q.inv * Lam), title="The exponent of likelihood times prior"
)
def nw_exponent(proof: Proof) -> None:
    r"""All the work of the posterior is here: one square in $\mu$, and one trace in $\Lambda$."""
    within, shrinkage = Sum(k, 1, n, quad(x[k] - xbar, Lam)), n * beta / (n + beta)
    proof.step(
        n * quad(xbar - mu, Lam) + beta * quad(mu - mu0, Lam) + within + tr(S.inv * Lam),
        by=split_about_mean,
        why=r"Split the sum of squares about the mean. Only two terms now hold $\mu$.",
    )
    proof.step(
        _completed + shrinkage * quad(xbar - mu0, Lam) + within + tr(S.inv * Lam),
        by=[complete_square.at(w=n, v=xbar), posterior_mean],
        why=r"Complete the square in $\mu$, with $w = n$ and $v = \bar{x}$. Its centre is $\mu_c$.",
    )
    proof.step(
        _completed
        + shrinkage * tr(outer(xbar - mu0) * Lam)
        + Sum(k, 1, n, tr(outer(x[k] - xbar) * Lam))
        + tr(S.inv * Lam),
        why=r"A number is its own trace, and a trace may be rotated: "
        r"$v^\top \Lambda v = \operatorname{tr}(v v^\top \Lambda)$.",
    )
    proof.step(
        _completed + tr((S.inv + Sum(k, 1, n, outer(x[k] - xbar)) + shrinkage * outer(xbar - mu0)) * Lam),
        why=r"The trace is linear, so the traces make one, with $\Lambda$ as a common factor.",
    )
    proof.qed(by=posterior_scale, why=r"What multiplies $\Lambda$ is $S_q^{-1}$.")


@result("nw.joint", likelihood * G0, evidence * posterior, title="Likelihood times prior, Normal-Wishart")
def nw_joint(proof: Proof) -> None:
    r"""The joint density is a Normal-Wishart density again, times a factor free of $\mu$ and $\Lambda$."""
    old, new = wishart_constant(nu, S), wishart_constant(nu + n, S_q)
    data = det(Lam) ** (n / 2) / (2 * PI) ** (n * d / 2) * exp(-Sum(k, 1, n, quad(x[k] - mu, Lam)) / 2)
    constant = beta ** (d / 2) / ((2 * PI) ** ((n + 1) * d / 2) * old)
    power, trace = det(Lam) ** ((nu + n - d - 1) / 2), exp(-tr(S_q.inv * Lam) / 2)
    shrunk = (beta / (n + beta)) ** (d / 2)
    proof.step(
        data * G0,
        by=normal,
        why=r"Multiply the $n$ normal densities. Each brings $|\Lambda^{-1}|^{-1/2} = |\Lambda|^{1/2}$, "
        r"and their exponents add.",
    )
    proof.step(
        data
        * (det(beta * Lam) ** (1 / 2) / (2 * PI) ** (d / 2) * exp(-beta / 2 * quad(mu - mu0, Lam)))
        * (det(Lam) ** ((nu - d - 1) / 2) / old * exp(-tr(S.inv * Lam) / 2)),
        by=[normal_wishart, normal, wishart],
        why="Write out the two factors of the prior.",
    )
    proof.step(
        constant * det(Lam) ** ((nu + n - d) / 2) * exp(-_squares / 2),
        why=r"Use $|\beta\Lambda| = \beta^d |\Lambda|$. Collect the constants, the powers of $|\Lambda|$ "
        "and the exponents.",
    )
    proof.step(
        constant * det(Lam) ** (1 / 2) * exp(-_completed / 2) * power * trace,
        by=nw_exponent,
        why=r"The exponent is one square and one trace. Give the square the $|\Lambda|^{1/2}$ that a normal "
        "density needs, and the trace the rest.",
    )
    proof.step(
        shrunk
        * (1 / ((2 * PI) ** (n * d / 2) * old))
        * normal(mu, mu_c, ((n + beta) * Lam).inv)
        * power
        * trace,
        by=normal,
        why=r"Multiply and divide by $(n + \beta)^{d/2}$. With one $(2\pi)^{d/2}$ from the constant, "
        r"that completes a normal density in $\mu$.",
    )
    proof.step(
        shrunk * (new / ((2 * PI) ** (n * d / 2) * old)) * posterior,
        by=wishart,
        why=r"Multiply and divide by $Z(\nu + n, S_q)$, to complete a Wishart density in $\Lambda$.",
    )
    proof.qed(
        by=wishart_constant,
        why=r"Write out both $Z$. Their ratio holds $2^{nd/2}$, "
        r"which turns $(2\pi)^{nd/2}$ into $\pi^{nd/2}$.",
    )


@result(
    "nw.marginal",
    over_parameters(likelihood * G0),
    evidence,
    title="The marginal likelihood",
    code={
        "dpmath.NormalWishart.log_marginal": lambda f, x, mu0, beta, nu, S: math.exp(
            f(adapters.wishart_base(mu0, beta, nu, S), x)
        )
    },
)
def nw_marginal(proof: Proof) -> None:
    """The density of $n$ points that share one unknown mean and precision."""
    proof.step(
        evidence * over_parameters(posterior),
        by=nw_joint,
        why=r"The factor that is free of $\mu$ and $\Lambda$ leaves the integral.",
    )
    proof.qed(
        by=nw_normalised.at(mu0=mu_c, beta=n + beta, nu=nu + n, S=S_q),
        why="What stays inside is a Normal-Wishart density, with mass 1.",
    )


@result(
    "nw.posterior",
    likelihood * G0 / over_parameters(likelihood * G0),
    posterior,
    title="The Normal-Wishart posterior",
    code={
        "dpmath.NormalWishart.posterior": lambda f, x, mu, Lam, mu0, beta, nu, S: (
            adapters.wishart_base_density(f(adapters.wishart_base(mu0, beta, nu, S), x), mu, Lam)
        )
    },
)
def nw_posterior(proof: Proof) -> None:
    r"""Given $\Lambda$, the mean is normal about $\mu_c$ with precision $\Lambda_c = (n + \beta)\Lambda$.
    $\Lambda$ itself is Wishart, with $\nu_c = \nu + n$ degrees of freedom and scale $S_q$.
    """
    proof.step(likelihood * G0 / evidence, by=nw_marginal, why="The denominator is the marginal likelihood.")
    proof.qed(by=nw_joint, why="The numerator holds the same factor, which cancels.")
