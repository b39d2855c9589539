"""The Gamma distribution."""

from dpmath.proof import Proof, change_of_variable, linearity, result, under_integral
from dpmath.proof.terms import INFINITY, Term
from dpmath.proof.terms.constructors import (
    Derivative,
    ForAll,
    Gamma,
    Integral,
    Lambda,
    Product,
    Sum,
    digamma,
    exp,
    log,
    positive,
    real,
)
from dpmath.theory.axioms import gamma_integral
from dpmath.theory.concentration import gamma_density
from dpmath.theory.laws import KL, E, Var, entropy
from dpmath.theory.parametrisations import inverse_gamma
from dpmath.theory.symbols import a, b, family, k, n, t

u, v, q = real("u"), real("v"), real("q")
a0, b0 = positive("a0", "a_0"), positive("b0", "b_0")
law = gamma_density(u, a, b)
_constant, _kernel = b**a / Gamma(a), u ** (a - 1) * exp(-b * u)


def _over(integrand: Term) -> Term:
    return Integral(u, 0, INFINITY, integrand)


@result("gamma.normalised", _over(law), 1, title="The Gamma density's mass")
def gamma_normalised(proof: Proof) -> None:
    """It integrates to 1."""
    proof.qed(by=gamma_integral, why="Its constant is one over the Gamma integral.")


@result(
    "gamma.moments",
    E(u**q, law),
    Gamma(a + q) / (Gamma(a) * b**q),
    given=[q > -a],
    title="Moments of the Gamma distribution",
)
def gamma_moments(proof: Proof) -> None:
    """The power $q$ need be neither whole nor positive."""
    proof.step(_constant * _over(u ** (a + q - 1) * exp(-b * u)), why="The power only shifts the shape.")
    proof.qed(by=gamma_integral.at(a=a + q), why="This is the Gamma integral.")


@result("gamma.mean", E(u, law), a / b, title="The mean of the Gamma distribution")
def gamma_mean(proof: Proof) -> None:
    """The shape over the rate."""
    proof.step(Gamma(a + 1) / (Gamma(a) * b), by=gamma_moments.at(q=1), why="It is the first moment.")
    proof.qed(why=r"$\Gamma(a + 1) = a\,\Gamma(a)$.")


@result("gamma.variance", Var(u, law), a / b**2, title="The variance of the Gamma distribution")
def gamma_variance(proof: Proof) -> None:
    """The standard deviation is the mean over the root of the shape."""
    mean = a / b
    proof.step(E((u - mean) ** 2, law), by=gamma_mean, why="Put in the mean.")
    proof.step(
        E(u**2, law) - 2 * mean * E(u, law) + mean**2 * _over(law),
        by=linearity,
        why="Multiply out, and integrate term by term.",
    )
    proof.step(
        a * (a + 1) / b**2 - 2 * mean**2 + mean**2,
        by=[gamma_moments.at(q=2), gamma_mean, gamma_normalised],
        why="These are the first two moments and the mass.",
    )
    proof.qed(why="The squares cancel.")


@result("gamma.log_mean", E(log(u), law), digamma(a) - log(b), title="The mean logarithm of a Gamma variable")
def gamma_log_mean(proof: Proof) -> None:
    """It is less than the logarithm of the mean."""
    proof.step(
        _constant * Derivative(a, _over(_kernel)),
        by=under_integral,
        why=r"The factor $\log u$ is what differentiating $u^{a-1}$ by $a$ brings down.",
    )
    proof.step(
        _constant * Derivative(a, Gamma(a) / b**a), by=gamma_integral, why="This is the Gamma integral."
    )
    proof.qed(why=r"Differentiate, with $\Gamma' = \Gamma\,\psi$.")


@result(
    "gamma.mgf",
    E(exp(t * u), law),
    (b / (b - t)) ** a,
    given=[t < b],
    title="The Gamma distribution's moment generating function",
)
def gamma_mgf(proof: Proof) -> None:
    """From $t = b$ on, the integral diverges."""
    proof.step(
        _constant * _over(u ** (a - 1) * exp(-(b - t) * u)), why="The exponential only lowers the rate."
    )
    proof.qed(by=gamma_integral.at(b=b - t), why="This is the Gamma integral.")


@result(
    "gamma.entropy",
    entropy(law),
    a - log(b) + log(Gamma(a)) + (1 - a) * digamma(a),
    title="The entropy of the Gamma distribution",
)
def gamma_entropy(proof: Proof) -> None:
    """The logarithm of the density is linear in $u$ and its logarithm, whose means are known."""
    proof.step(
        b * E(u, law) + (1 - a) * E(log(u), law) - log(_constant) * _over(law),
        by=linearity,
        why="Take the logarithm of the density, and integrate term by term.",
    )
    proof.qed(by=[gamma_mean, gamma_log_mean, gamma_normalised], why="Put in the two means.")


@result(
    "gamma.kl",
    KL(law, gamma_density(u, a0, b0)),
    (a - a0) * digamma(a) - log(Gamma(a) / Gamma(a0)) + a0 * log(b / b0) + a * (b0 - b) / b,
    title="The divergence between Gamma distributions",
)
def gamma_kl(proof: Proof) -> None:
    """It is 0 when the parameters agree."""
    proof.step(
        (a - a0) * E(log(u), law) + (b0 - b) * E(u, law) + log(_constant * Gamma(a0) / b0**a0) * _over(law),
        by=linearity,
        why="Take the logarithm of the ratio, and integrate term by term.",
    )
    proof.qed(by=[gamma_mean, gamma_log_mean, gamma_normalised], why="Put in the two means.")


@result(
    "inverse_gamma.moments",
    E(v**q, inverse_gamma(v, a, b)),
    b**q * Gamma(a - q) / Gamma(a),
    given=[q < a],
    title="Moments of the inverse Gamma distribution",
)
def inverse_gamma_moments(proof: Proof) -> None:
    """So its mean is $b/(a - 1)$, if $a > 1$."""
    proof.step(
        E(u**-q, law),
        by=change_of_variable(Lambda(u, 1 / u), Lambda(v, 1 / v), 0, INFINITY),
        why="Substitute $v = 1/u$. Then $u$ has a Gamma distribution.",
    )
    proof.qed(by=gamma_moments.at(q=-q), why="This is one of its moments.")


_data, _shape = family("x"), positive("c")
_joint = Product(k, 1, n, gamma_density(_data[k], _shape, u)) * law
_updated = {"a": a + n * _shape, "b": b + Sum(k, 1, n, _data[k])}


@result(
    "gamma.posterior",
    _joint / _over(_joint),
    gamma_density(u, *_updated.values()),
    given=[u > 0, ForAll(k, 1, n, _data[k] > 0)],
    title="The Gamma prior is conjugate to a Gamma rate",
)
def gamma_posterior(proof: Proof) -> None:
    """The data have a known shape $c$ and the unknown rate $u$. Waiting times are the case $c = 1$."""
    kernel = u ** (_updated["a"] - 1) * exp(-_updated["b"] * u)
    proof.step(
        kernel / _over(kernel),
        why="Collect the powers of $u$ and the exponents. What is free of $u$ cancels.",
    )
    proof.qed(by=gamma_integral.at(**_updated), why="The denominator is the Gamma integral.")
