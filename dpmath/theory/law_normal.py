"""Moments of the normal distribution."""

from dpmath.proof import Proof, change_of_variable, linearity, result, split_after, under_integral
from dpmath.proof.terms import INFINITY, PI, Term
from dpmath.proof.terms.constructors import (
    Derivative,
    Gamma,
    Integral,
    IntegralOverSpace,
    Lambda,
    det,
    exp,
    is_positive_definite,
    log,
    positive,
    real,
    sqrt,
    tr,
    zeros,
)
from dpmath.theory.axioms import gamma_integral, gaussian_integral, quad
from dpmath.theory.gaussian import normal, normal_normalised, outer
from dpmath.theory.laws import KL, E, Var, entropy
from dpmath.theory.symbols import Sigma, d, matrix, mu, mu0, n, positive_definite, t, vector
from dpmath.theory.symbols import x_new as x

v, B, Sigma0 = vector("v"), matrix("B"), positive_definite("Sigma0", r"\Sigma_0")
law = normal(x, mu, Sigma)


def _over(integrand: Term) -> Term:
    return IntegralOverSpace(x, integrand)


@result(
    "gaussian.mgf",
    E(exp(v.T * x), law),
    exp(v.T * mu + quad(v, Sigma) / 2),
    title="The normal distribution's moment generating function",
)
def gaussian_mgf(proof: Proof) -> None:
    """An exponential factor only moves the mean."""
    moved = mu + Sigma * v
    proof.step(proof.goal * _over(normal(x, moved, Sigma)), why="Complete the square in $x$.")
    proof.qed(by=normal_normalised.at(mu=moved), why="The moved density has mass 1.")


_tilt = exp(t * (v.T * mu) + t**2 * quad(v, Sigma) / 2)


@result(
    "gaussian.tilted_mean",
    E(v.T * x * exp(t * (v.T * x)), law),
    (v.T * mu + t * quad(v, Sigma)) * _tilt,
    title="The slope of the generating function",
)
def tilted_mean(proof: Proof) -> None:
    """At $t = 0$ this is the mean of $v^\\top x$."""
    proof.step(
        Derivative(t, _over(exp(t * (v.T * x)) * law)),
        by=under_integral,
        why=r"Differentiating the exponential brings down $v^\top x$.",
    )
    proof.step(
        Derivative(t, _tilt), by=gaussian_mgf.at(v=t * v), why="This is the generating function at $tv$."
    )
    proof.qed(why="Differentiate.")


@result("gaussian.mean", E(x, law), mu, title="The mean of the normal distribution")
def gaussian_mean(proof: Proof) -> None:
    """It is enough to find the mean of $v^\\top x$, for any $v$."""
    proof.probe(v).qed(by=tilted_mean.at(t=0), why="This is the generating function's slope at 0.")


@result("gaussian.deviation", E(x - mu, law), zeros(d), title="The mean deviation from a normal mean")
def gaussian_deviation(proof: Proof) -> None:
    """So a term that is linear in $x - \\mu$ drops out of any expectation."""
    proof.step(E(x, law) - mu * _over(law), by=linearity, why="Integrate term by term.")
    proof.qed(by=[gaussian_mean, normal_normalised], why="The mean is $\\mu$, and the mass is 1.")


_precision = Sigma.inv + t * (B + B.T)
_squeezed = det(_precision) ** (-1 / 2) / det(Sigma) ** (1 / 2)


@result(
    "gaussian.squeezed",
    E(exp(-t * quad(x - mu, B)), law),
    _squeezed,
    given=[is_positive_definite(_precision)],
    title="The generating function of a quadratic form",
)
def gaussian_squeezed(proof: Proof) -> None:
    """The exponential only adds to the precision."""
    proof.step(
        _over(exp(-quad(x - mu, _precision) / 2)) / ((2 * PI) ** (d / 2) * det(Sigma) ** (1 / 2)),
        why=r"Add the exponents. A quadratic form is the same in $B$ as in $B^\top$.",
    )
    proof.qed(by=gaussian_integral.at(Lam=_precision), why="This is the Gaussian integral.")


@result(
    "gaussian.squeezed_mean",
    E(quad(x - mu, B) * exp(-t * quad(x - mu, B)), law),
    tr(_precision.inv * (B + B.T)) / 2 * _squeezed,
    given=[is_positive_definite(_precision)],
    title="The slope of a quadratic form's generating function",
)
def squeezed_mean(proof: Proof) -> None:
    """At $t = 0$ this is the mean of the quadratic form."""
    proof.step(
        -Derivative(t, _over(exp(-t * quad(x - mu, B)) * law)),
        by=under_integral,
        why="Differentiating the exponential brings down the quadratic form.",
    )
    proof.step(-Derivative(t, _squeezed), by=gaussian_squeezed, why="That integral is known.")
    proof.qed(why=r"The slope of $\log |A|$ is $\operatorname{tr}(A^{-1} A')$.")


@result("gaussian.scatter", E(outer(x - mu), law), Sigma, title="The mean scatter about a normal mean")
def gaussian_scatter(proof: Proof) -> None:
    """Any quadratic form in $x - \\mu$ is a trace of this matrix times another."""
    proof.probe(B).qed(by=squeezed_mean.at(t=0), why="This is the generating function's slope at 0.")


@result("gaussian.variance", Var(x, law), Sigma, title="The covariance of the normal distribution")
def gaussian_variance(proof: Proof) -> None:
    """In one dimension it is the variance, not the standard deviation."""
    proof.step(E(outer(x - mu), law), by=gaussian_mean, why="Put in the mean.")
    proof.qed(by=gaussian_scatter, why="That is the mean scatter.")


@result(
    "gaussian.quadratic",
    E(quad(x - v, B), law),
    tr(B * Sigma) + quad(mu - v, B),
    title="The mean of a quadratic form",
)
def gaussian_quadratic(proof: Proof) -> None:
    """It is the form at the mean, and a trace for the spread."""
    proof.step(
        tr(B * E(outer(x - mu), law))
        + (mu - v).T * (B + B.T) * E(x - mu, law)
        + quad(mu - v, B) * _over(law),
        by=linearity,
        why=r"Write $x - v$ as $(x - \mu) + (\mu - v)$, multiply out, and integrate term by term.",
    )
    proof.qed(by=[gaussian_scatter, gaussian_deviation, normal_normalised], why="The middle term has mean 0.")


_about_mean = gaussian_quadratic.at(v=mu, B=Sigma.inv)


@result(
    "gaussian.entropy",
    entropy(law),
    d / 2 * (1 + log(2 * PI)) + log(det(Sigma)) / 2,
    title="The entropy of the normal distribution",
)
def gaussian_entropy(proof: Proof) -> None:
    """It does not depend on the mean."""
    proof.step(
        (d * log(2 * PI) + log(det(Sigma))) / 2 * _over(law) + E(quad(x - mu, Sigma.inv), law) / 2,
        by=linearity,
        why="Take the logarithm of the density, and integrate term by term.",
    )
    proof.qed(by=[_about_mean, normal_normalised], why=r"The form has mean $\operatorname{tr} I = d$.")


@result(
    "gaussian.kl",
    KL(law, normal(x, mu0, Sigma0)),
    (tr(Sigma0.inv * Sigma) + quad(mu - mu0, Sigma0.inv) - d + log(det(Sigma0) / det(Sigma))) / 2,
    title="The divergence between normal distributions",
)
def gaussian_kl(proof: Proof) -> None:
    """It is 0 when the parameters agree."""
    proof.step(
        (
            E(quad(x - mu0, Sigma0.inv), law)
            - E(quad(x - mu, Sigma.inv), law)
            + log(det(Sigma0) / det(Sigma)) * _over(law)
        )
        / 2,
        by=linearity,
        why="Take the logarithm of the ratio, and integrate term by term.",
    )
    proof.qed(
        by=[gaussian_quadratic.at(v=mu0, B=Sigma0.inv), _about_mean, normal_normalised],
        why="Both are means of quadratic forms.",
    )


y, z, u, centre, variance = real("y"), real("z"), real("u"), real("mu"), positive("v")
_line = normal(y, centre, variance)


@result(
    "gaussian.moments",
    E((y - centre) ** n, _line),
    (1 + (-1) ** n) / 2 * (2 * variance) ** (n / 2) * Gamma((n + 1) / 2) / sqrt(PI),
    title="Central moments of the normal distribution",
)
def gaussian_moments(proof: Proof) -> None:
    """In one dimension, with variance $v$. The odd ones are 0, and the even ones are $1, v, 3v^2, 15v^3$."""
    half = Integral(z, 0, INFINITY, z**n * normal(z, 0, variance))
    sides = [
        change_of_variable(Lambda(z, centre + sign * z), Lambda(y, sign * (y - centre)), 0, INFINITY)
        for sign in (-1, 1)
    ]
    proof.step(
        (-1) ** n * half + half,
        by=[split_after(centre), *sides],
        why=r"Cut the line at $\mu$, and on each side integrate by the distance $z$ from it.",
    )
    scale = (2 * variance) ** (n / 2) / (2 * sqrt(PI))
    proof.step(
        (1 + (-1) ** n) * scale * Integral(u, 0, INFINITY, u ** ((n - 1) / 2) * exp(-u)),
        by=[
            change_of_variable(
                Lambda(u, sqrt(2 * variance * u)), Lambda(z, z**2 / (2 * variance)), 0, INFINITY
            )
        ],
        why="Substitute $u = z^2/2v$.",
    )
    proof.qed(by=gamma_integral.at(a=(n + 1) / 2, b=1), why="This is the Gamma integral.")
