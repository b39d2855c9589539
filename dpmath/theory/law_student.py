"""Student's t distribution."""

from dpmath.proof import Proof, change_of_variable, linearity, result, split_after, swap, under_integral
from dpmath.proof.terms import INFINITY, PI, Term
from dpmath.proof.terms.constructors import (
    Always,
    Derivative,
    ForAll,
    Gamma,
    Integral,
    IntegralOverSpace,
    Lambda,
    converges,
    det,
    digamma,
    exp,
    log,
    positive,
    real,
    sqrt,
)
from dpmath.proof.terms.functions import Beta
from dpmath.theory.axioms import beta_integral, gamma_integral, quad
from dpmath.theory.concentration import gamma_density
from dpmath.theory.gaussian import normal, normal_normalised
from dpmath.theory.law_gamma import gamma_normalised
from dpmath.theory.laws import E, Var, entropy
from dpmath.theory.normal_wishart_predictive import student_t
from dpmath.theory.symbols import Sigma, d, mu, n
from dpmath.theory.symbols import x_new as x

nu, u = positive("nu"), real("u")
_weight = gamma_density(u, nu / 2, nu / 2)
_joint = normal(x, mu, Sigma / u) * _weight


@result(
    "student.mixture",
    Integral(u, 0, INFINITY, _joint),
    student_t(x, nu, mu, Sigma),
    title="Student's t as a mixture of normal distributions",
)
def student_mixture(proof: Proof) -> None:
    """Scale a normal distribution's precision by a Gamma variable with mean 1."""
    shape, rate = (nu + d) / 2, (nu + quad(x - mu, Sigma.inv)) / 2
    constant = (nu / 2) ** (nu / 2) / (Gamma(nu / 2) * (2 * PI) ** (d / 2) * det(Sigma) ** (1 / 2))
    proof.step(
        constant * Integral(u, 0, INFINITY, u ** (shape - 1) * exp(-rate * u)),
        why="Collect the powers of $u$ and the exponents.",
    )
    proof.step(
        constant * Gamma(shape) / rate**shape,
        by=gamma_integral.at(a=shape, b=rate),
        why="This is the Gamma integral.",
    )
    proof.qed(why=r"Take $\nu/2$ out of the bracket.")


@result(
    "student.normalised",
    IntegralOverSpace(x, student_t(x, nu, mu, Sigma)),
    1,
    title="Student's density's mass",
)
def student_normalised(proof: Proof) -> None:
    """It integrates to 1, in any dimension."""
    given_u = normal_normalised.at(Sigma=Sigma / u)
    proof.note(Always(x, converges(Integral(u, 0, INFINITY, _joint))), by=student_mixture)
    proof.note(ForAll(u, 0, INFINITY, converges(IntegralOverSpace(x, _joint))), by=given_u)
    proof.step(
        IntegralOverSpace(x, Integral(u, 0, INFINITY, _joint)),
        by=student_mixture,
        why="Write it as a mixture.",
    )
    proof.step(
        Integral(u, 0, INFINITY, IntegralOverSpace(x, _joint)),
        by=swap,
        why="The integrand is positive, so the integrals may be swapped.",
    )
    proof.step(Integral(u, 0, INFINITY, _weight), by=given_u, why="Each normal density has mass 1.")
    proof.qed(by=gamma_normalised.at(a=nu / 2, b=nu / 2), why="So has the Gamma density.")


y, z, p, centre, shape, scale = real("y"), real("z"), real("p"), real("mu"), positive("v"), positive("w")
law = student_t(y, nu, centre, shape)
_bracket = 1 + (y - centre) ** 2 / scale


def _over(integrand: Term) -> Term:
    return Integral(y, -INFINITY, INFINITY, integrand)


@result(
    "student.integral",
    _over((y - centre) ** n * _bracket**-p),
    (1 + (-1) ** n) / 2 * scale ** ((n + 1) / 2) * Beta((n + 1) / 2, p - (n + 1) / 2),
    given=[p > (n + 1) / 2],
    title="The integral behind Student's moments",
)
def student_integral(proof: Proof) -> None:
    """If $p$ is any smaller, the tails are too heavy and it diverges."""
    half = Integral(z, 0, INFINITY, z**n * (1 + z**2 / scale) ** -p)
    sides = [
        change_of_variable(Lambda(z, centre + sign * z), Lambda(y, sign * (y - centre)), 0, INFINITY)
        for sign in (-1, 1)
    ]
    first, second = (n + 1) / 2, p - (n + 1) / 2
    proof.step(
        (-1) ** n * half + half,
        by=[split_after(centre), *sides],
        why=r"Cut the line at $\mu$, and on each side integrate by the distance $z$ from it.",
    )
    proof.step(
        (1 + (-1) ** n) / 2 * scale**first * Integral(u, 0, 1, u ** (first - 1) * (1 - u) ** (second - 1)),
        by=change_of_variable(Lambda(u, sqrt(scale * u / (1 - u))), Lambda(z, z**2 / (scale + z**2)), 0, 1),
        why="Substitute $u = z^2/(w + z^2)$.",
    )
    proof.qed(by=beta_integral.at(a=first, b=second), why="This is the Beta integral.")


_constant = Gamma((nu + 1) / 2) / (Gamma(nu / 2) * sqrt(nu * PI * shape))
_power = (1 + (y - centre) ** 2 / (nu * shape)) ** (-(nu + 1) / 2)


@result(
    "student.moments",
    E((y - centre) ** n, law),
    (1 + (-1) ** n) / 2 * (nu * shape) ** (n / 2) * Beta((n + 1) / 2, (nu - n) / 2) / Beta(1 / 2, nu / 2),
    given=[nu > n],
    title="Central moments of Student's t",
)
def student_moments(proof: Proof) -> None:
    r"""In one dimension, with squared scale $v$. Only those of order below $\nu$ exist."""
    proof.step(_constant * _over((y - centre) ** n * _power), why="Write out the density.")
    proof.qed(by=student_integral.at(w=nu * shape, p=(nu + 1) / 2), why="That integral is known.")


@result("student.mean", E(y, law), centre, given=[nu > 1], title="The mean of Student's t")
def student_mean(proof: Proof) -> None:
    r"""At $\nu = 1$, the Cauchy distribution, there is none."""
    proof.step(E(y - centre, law) + centre * E(1, law), by=linearity, why=r"Write $y$ as $(y - \mu) + \mu$.")
    proof.qed(by=[student_moments.at(n=1), student_moments.at(n=0)], why="The first has mean 0, by symmetry.")


@result(
    "student.variance",
    Var(y, law),
    nu / (nu - 2) * shape,
    given=[nu > 2],
    title="The variance of Student's t",
)
def student_variance(proof: Proof) -> None:
    r"""It is more than the squared scale $v$, and for $\nu \le 2$ there is none."""
    proof.step(E((y - centre) ** 2, law), by=student_mean, why="Put in the mean.")
    proof.qed(by=student_moments.at(n=2), why="This is the second central moment.")


_mass = sqrt(scale) * Beta(1 / 2, p - 1 / 2)


@result(
    "student.log_integral",
    _over(log(_bracket) * _bracket**-p),
    _mass * (digamma(p) - digamma(p - 1 / 2)),
    given=[p > 1 / 2],
    title="The integral behind Student's entropy",
)
def student_log_integral(proof: Proof) -> None:
    """It is the slope in $p$ of the integral without the logarithm."""
    proof.step(
        -Derivative(p, _over(_bracket**-p)),
        by=under_integral,
        why="Differentiating the power brings down the logarithm.",
    )
    proof.step(-Derivative(p, _mass), by=student_integral.at(n=0), why="That integral is known.")
    proof.qed(why=r"Differentiate, with $\Gamma' = \Gamma\,\psi$.")


_log_bracket = log(1 + (y - centre) ** 2 / (nu * shape))
_mean_log = digamma((nu + 1) / 2) - digamma(nu / 2)


@result("student.log_mean", E(_log_bracket, law), _mean_log, title="The mean logarithm in Student's density")
def student_log_mean(proof: Proof) -> None:
    r"""It depends on $\nu$ alone."""
    proof.step(_constant * _over(_log_bracket * _power), why="Write out the density.")
    proof.qed(by=student_log_integral.at(w=nu * shape, p=(nu + 1) / 2), why="That integral is known.")


@result(
    "student.entropy",
    entropy(law),
    (nu + 1) / 2 * _mean_log + log(sqrt(nu * shape) * Beta(nu / 2, 1 / 2)),
    title="The entropy of Student's t",
)
def student_entropy(proof: Proof) -> None:
    """It exists even where the mean does not."""
    proof.step(
        (nu + 1) / 2 * E(_log_bracket, law) - log(_constant) * E(1, law),
        by=linearity,
        why="Take the logarithm of the density, and integrate term by term.",
    )
    proof.qed(by=[student_log_mean, student_moments.at(n=0)], why="Put in the mean logarithm.")
