"""The Beta distribution."""

from dpmath.proof import Proof, linearity, result, under_integral
from dpmath.proof.terms import Symbol, Term
from dpmath.proof.terms.constructors import Derivative, Integral, digamma, log, real
from dpmath.proof.terms.functions import Beta
from dpmath.theory.axioms import beta_integral
from dpmath.theory.dirichlet import beta_density, beta_moments
from dpmath.theory.law_gamma import a0, b0
from dpmath.theory.laws import KL, E, Var, entropy
from dpmath.theory.symbols import a, b

u = real("u")
law = beta_density(u, a, b)
_kernel = u ** (a - 1) * (1 - u) ** (b - 1)


def _over(integrand: Term) -> Term:
    return Integral(u, 0, 1, integrand)


@result("beta.normalised", _over(law), 1, title="The Beta density's mass")
def beta_normalised(proof: Proof) -> None:
    """It integrates to 1."""
    proof.qed(by=beta_integral, why="Its constant is one over the Beta integral.")


@result("beta.mean", E(u, law), a / (a + b), title="The mean of the Beta distribution")
def beta_mean(proof: Proof) -> None:
    """Read $a$ and $b$ as counts of heads and tails."""
    proof.step(Beta(a + 1, b) / Beta(a, b), by=beta_moments.at(p=1, q=0), why="It is the first moment.")
    proof.qed(why=r"Write the Beta functions with $\Gamma$, and use $\Gamma(z + 1) = z\,\Gamma(z)$.")


@result(
    "beta.variance",
    Var(u, law),
    a * b / ((a + b) ** 2 * (a + b + 1)),
    title="The variance of the Beta distribution",
)
def beta_variance(proof: Proof) -> None:
    """It is that of one toss, divided by $a + b + 1$."""
    mean = a / (a + b)
    proof.step(E((u - mean) ** 2, law), by=beta_mean, why="Put in the mean.")
    proof.step(
        E(u**2, law) - 2 * mean * E(u, law) + mean**2 * _over(law),
        by=linearity,
        why="Multiply out, and integrate term by term.",
    )
    proof.step(
        a * (a + 1) / ((a + b) * (a + b + 1)) - mean**2,
        by=[beta_moments.at(p=2, q=0), beta_mean, beta_normalised],
        why="These are the first two moments and the mass.",
    )
    proof.qed(why="Bring them to one denominator.")


def _by_differentiating(proof: Proof, parameter: Symbol, why: str) -> None:
    proof.step(Derivative(parameter, _over(_kernel)) / Beta(a, b), by=under_integral, why=why)
    proof.step(
        Derivative(parameter, Beta(a, b)) / Beta(a, b), by=beta_integral, why="This is the Beta integral."
    )
    proof.qed(why=r"Differentiate, with $\Gamma' = \Gamma\,\psi$.")


@result(
    "beta.log_mean",
    E(log(u), law),
    digamma(a) - digamma(a + b),
    title="The mean logarithm of a Beta variable",
)
def beta_log_mean(proof: Proof) -> None:
    """Compare the logarithm of the mean, $\\log a - \\log(a + b)$."""
    _by_differentiating(proof, a, r"Differentiating $u^{a-1}$ by $a$ brings down $\log u$.")


@result(
    "beta.log_rest",
    E(log(1 - u), law),
    digamma(b) - digamma(a + b),
    title="The mean logarithm of one less a Beta variable",
)
def beta_log_rest(proof: Proof) -> None:
    """The parameters change places."""
    _by_differentiating(proof, b, r"Differentiating $(1 - u)^{b-1}$ by $b$ brings down $\log(1 - u)$.")


_known = [beta_log_mean, beta_log_rest, beta_normalised]


@result(
    "beta.entropy",
    entropy(law),
    log(Beta(a, b)) - (a - 1) * digamma(a) - (b - 1) * digamma(b) + (a + b - 2) * digamma(a + b),
    title="The entropy of the Beta distribution",
)
def beta_entropy(proof: Proof) -> None:
    """It is 0 for the uniform distribution, $a = b = 1$."""
    proof.step(
        log(Beta(a, b)) * _over(law) - (a - 1) * E(log(u), law) - (b - 1) * E(log(1 - u), law),
        by=linearity,
        why="Take the logarithm of the density, and integrate term by term.",
    )
    proof.qed(by=_known, why="Put in the two mean logarithms.")


@result(
    "beta.kl",
    KL(law, beta_density(u, a0, b0)),
    log(Beta(a0, b0) / Beta(a, b))
    + (a - a0) * digamma(a)
    + (b - b0) * digamma(b)
    - (a + b - a0 - b0) * digamma(a + b),
    title="The divergence between Beta distributions",
)
def beta_kl(proof: Proof) -> None:
    """It is 0 when the parameters agree."""
    proof.step(
        log(Beta(a0, b0) / Beta(a, b)) * _over(law)
        + (a - a0) * E(log(u), law)
        + (b - b0) * E(log(1 - u), law),
        by=linearity,
        why="Take the logarithm of the ratio, and integrate term by term.",
    )
    proof.qed(by=_known, why="Put in the two mean logarithms.")
