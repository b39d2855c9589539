"""Moments of the Wishart distribution."""

from dpmath.proof import Proof, linearity, result, under_integral
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import (
    Derivative,
    IntegralOverPositiveDefinite,
    Product,
    Sum,
    det,
    digamma,
    exp,
    is_positive_definite,
    log,
    real,
    tr,
)
from dpmath.proof.terms.functions import multigamma
from dpmath.theory.axioms import wishart_integral
from dpmath.theory.gaussian import normal, outer, wishart, wishart_constant, wishart_normalised
from dpmath.theory.laws import KL, E, Var, entropy
from dpmath.theory.symbols import Lam, S, d, j, k, matrix, mu, n, nu, positive_definite, t, x

B, S0 = matrix("B"), positive_definite("S0", "S_0")
nu0 = real("nu0", r"\nu_0", where=lambda nu0: nu0 > d - 1)
law, _constant = wishart(Lam, nu, S), wishart_constant(nu, S)
_kernel = det(Lam) ** ((nu - d - 1) / 2) * exp(-tr(S.inv * Lam) / 2)
_inverse = S.inv - t * (B + B.T)
_mgf = (det(_inverse) * det(S)) ** (-nu / 2)
_tilted = exp(t * tr(B * Lam)) * law


def _over(integrand: Term) -> Term:
    return IntegralOverPositiveDefinite(Lam, integrand)


@result(
    "wishart.mgf",
    E(exp(t * tr(B * Lam)), law),
    _mgf,
    given=[is_positive_definite(_inverse)],
    title="The Wishart distribution's moment generating function",
)
def wishart_mgf(proof: Proof) -> None:
    """The exponential only changes the scale matrix."""
    proof.step(
        _over(det(Lam) ** ((nu - d - 1) / 2) * exp(-tr(_inverse * Lam) / 2)) / _constant,
        why=r"Add the exponents. As $\Lambda$ is symmetric, $B$ and $B^\top$ give the same trace.",
    )
    proof.qed(by=wishart_integral.at(S=_inverse.inv), why="This is the Wishart integral.")


@result(
    "wishart.tilted_mean",
    E(tr(B * Lam) * exp(t * tr(B * Lam)), law),
    nu / 2 * tr(_inverse.inv * (B + B.T)) * _mgf,
    given=[is_positive_definite(_inverse)],
    title="The slope of the Wishart generating function",
)
def tilted_mean(proof: Proof) -> None:
    """At $t = 0$ this is the mean of the trace."""
    proof.step(
        Derivative(t, _over(_tilted)),
        by=under_integral,
        why="Differentiating the exponential brings down the trace.",
    )
    proof.step(Derivative(t, _mgf), by=wishart_mgf, why="This is the generating function.")
    proof.qed(why=r"The slope of $\log |A|$ is $\operatorname{tr}(A^{-1} A')$.")


@result("wishart.mean", E(Lam, law), nu * S, title="The mean of the Wishart distribution")
def wishart_mean(proof: Proof) -> None:
    """So to expect a precision $\\Lambda_0$, take $S = \\Lambda_0/\\nu$."""
    proof.probe(B).qed(by=tilted_mean.at(t=0, B=B.T), why="This is the generating function's slope at 0.")


_turned = _inverse.inv * (B + B.T)


@result(
    "wishart.tilted_square",
    E(tr(B * Lam) ** 2 * exp(t * tr(B * Lam)), law),
    ((nu / 2 * tr(_turned)) ** 2 + nu / 2 * tr(_turned * _turned)) * _mgf,
    given=[is_positive_definite(_inverse)],
    title="The curvature of the Wishart generating function",
)
def tilted_square(proof: Proof) -> None:
    """At $t = 0$ this is the mean square of the trace."""
    proof.step(
        Derivative(t, Derivative(t, _over(_tilted))),
        by=under_integral,
        why="Each derivative brings down one trace.",
    )
    proof.step(Derivative(t, Derivative(t, _mgf)), by=wishart_mgf, why="This is the generating function.")
    proof.qed(why="Differentiate twice. The slope of $A^{-1}$ is $-A^{-1} A' A^{-1}$.")


@result(
    "wishart.variance",
    Var(tr(B * Lam), law),
    nu * tr(B * S * (B + B.T) * S),
    title="Variances under the Wishart distribution",
)
def wishart_variance(proof: Proof) -> None:
    r"""A $B$ with a single 1 picks an entry: $\Lambda_{ij}$ has variance $\nu(S_{ij}^2 + S_{ii}S_{jj})$."""
    mean, first = nu * tr(B * S), tilted_mean.at(t=0)
    proof.step(E((tr(B * Lam) - mean) ** 2, law), by=first, why="Put in the mean.")
    proof.step(
        E(tr(B * Lam) ** 2, law) - 2 * mean * E(tr(B * Lam), law) + mean**2 * _over(law),
        by=linearity,
        why="Multiply out, and integrate term by term.",
    )
    proof.qed(
        by=[tilted_square.at(t=0), first, wishart_normalised],
        why="These are the generating function's first two derivatives at 0.",
    )


_mean_log = Sum(j, 1, d, digamma((nu + 1 - j) / 2)) + d * log(2) + log(det(S))


@result(
    "wishart.log_mean", E(log(det(Lam)), law), _mean_log, title="The mean logarithm of a Wishart determinant"
)
def wishart_log_mean(proof: Proof) -> None:
    """Variational inference for mixtures needs it at every step."""
    proof.step(
        2 * Derivative(nu, _over(_kernel)) / _constant,
        by=under_integral,
        why=r"Differentiating the power of $|\Lambda|$ by $\nu$ brings down half its logarithm.",
    )
    proof.step(
        2 * Derivative(nu, 2 ** (nu * d / 2) * det(S) ** (nu / 2) * multigamma(nu / 2, d)) / _constant,
        by=wishart_integral,
        why="This is the Wishart integral.",
    )
    proof.qed(why=r"Differentiate. Each of the $d$ Gamma functions gives a $\psi$.")


_known = [wishart_log_mean, wishart_mean, wishart_normalised]


@result(
    "wishart.entropy",
    entropy(law),
    log(_constant) - (nu - d - 1) / 2 * _mean_log + nu * d / 2,
    title="The entropy of the Wishart distribution",
)
def wishart_entropy(proof: Proof) -> None:
    """The logarithm of the density is linear in $\\Lambda$ and in $\\log |\\Lambda|$."""
    proof.step(
        log(_constant) * _over(law) - (nu - d - 1) / 2 * E(log(det(Lam)), law) + tr(S.inv * E(Lam, law)) / 2,
        by=linearity,
        why="Take the logarithm of the density, and integrate term by term.",
    )
    proof.qed(by=_known, why="Put in the two means.")


@result(
    "wishart.kl",
    KL(law, wishart(Lam, nu0, S0)),
    log(wishart_constant(nu0, S0) / _constant) + (nu - nu0) / 2 * _mean_log + nu / 2 * (tr(S0.inv * S) - d),
    title="The divergence between Wishart distributions",
)
def wishart_kl(proof: Proof) -> None:
    """It is 0 when the parameters agree."""
    proof.step(
        log(wishart_constant(nu0, S0) / _constant) * _over(law)
        + (nu - nu0) / 2 * E(log(det(Lam)), law)
        + tr((S0.inv - S.inv) * E(Lam, law)) / 2,
        by=linearity,
        why="Take the logarithm of the ratio, and integrate term by term.",
    )
    proof.qed(by=_known, why="Put in the two means.")


_joint = Product(k, 1, n, normal(x[k], mu, Lam.inv)) * law
_scatter = S.inv + Sum(k, 1, n, outer(x[k] - mu))


@result(
    "wishart.posterior",
    _joint / _over(_joint),
    wishart(Lam, nu + n, _scatter.inv),
    title="The Wishart prior is conjugate to a precision",
)
def wishart_posterior(proof: Proof) -> None:
    r"""The data are normal with a known mean $\mu$. Their scatter about it adds to $S^{-1}$, not to $S$."""
    kernel = det(Lam) ** ((nu + n - d - 1) / 2) * exp(-tr(_scatter * Lam) / 2)
    proof.step(
        kernel / _over(kernel),
        why=r"Write each quadratic form as a trace, and collect. What is free of $\Lambda$ cancels.",
    )
    proof.qed(
        by=wishart_integral.at(nu=nu + n, S=_scatter.inv), why="The denominator is the Wishart integral."
    )
