"""The Poisson distribution."""

from dpmath.proof import Proof, linearity, result
from dpmath.proof.terms.constructors import converges, exp, factorial, log, positive, real
from dpmath.proof.terms.functions import falling
from dpmath.theory.axioms import exponential_series
from dpmath.theory.counts import lam, poisson
from dpmath.theory.finite_sums import j
from dpmath.theory.laws import KL, E, Var, entropy
from dpmath.theory.series import series, weighted_exponential
from dpmath.theory.symbols import k, t

z, lam0 = real("z"), positive("lam0", r"\lambda_0")
law = poisson(k, lam)
_mass = series(law)


@result("poisson.normalised", _mass, 1, title="The Poisson distribution's mass")
def poisson_normalised(proof: Proof) -> None:
    """Its probabilities add up to 1."""
    proof.step(exp(-lam) * series(lam**k / factorial(k)), by=poisson, why="Take out the constant.")
    proof.qed(by=exponential_series, why="This is the exponential series.")


@result(
    "poisson.factorial_moments",
    E(falling(k, j), law),
    lam**j,
    title="Factorial moments of the Poisson distribution",
)
def poisson_moments(proof: Proof) -> None:
    """Falling factorials have simpler means than powers have."""
    proof.step(
        exp(-lam) * series(falling(k, j) * lam**k / factorial(k)), by=poisson, why="Take out the constant."
    )
    proof.qed(by=weighted_exponential.at(t=lam), why="This is the weighted exponential series.")


@result("poisson.mean", E(k, law), lam, title="The mean of the Poisson distribution")
def poisson_mean(proof: Proof) -> None:
    """The parameter is the expected number of events."""
    proof.qed(by=poisson_moments.at(j=1), why="It is the first factorial moment.")


@result("poisson.variance", Var(k, law), lam, title="The variance of the Poisson distribution")
def poisson_variance(proof: Proof) -> None:
    """It equals the mean, so counts that vary more than that need another law."""
    proof.step(E((k - lam) ** 2, law), by=poisson_mean, why="Put in the mean.")
    proof.step(
        E(k * (k - 1), law) + (1 - 2 * lam) * E(k, law) + lam**2 * _mass,
        by=linearity,
        why="Multiply out, with $k^2 = k(k - 1) + k$, and sum term by term.",
    )
    proof.qed(
        by=[poisson_moments.at(j=2), poisson_mean, poisson_normalised],
        why="These are the first two factorial moments and the mass.",
    )


@result(
    "poisson.pgf",
    E(z**k, law),
    exp(lam * (z - 1)),
    title="The Poisson distribution's probability generating function",
)
def poisson_pgf(proof: Proof) -> None:
    """A product of two has the same form, so a sum of independent Poisson counts is a Poisson count."""
    proof.step(exp(-lam) * series((lam * z) ** k / factorial(k)), by=poisson, why="Collect the powers.")
    proof.qed(by=exponential_series, why="This is the exponential series.")


@result(
    "poisson.mgf",
    E(exp(t * k), law),
    exp(lam * (exp(t) - 1)),
    title="The Poisson distribution's moment generating function",
)
def poisson_mgf(proof: Proof) -> None:
    """It is finite for every $t$."""
    proof.qed(by=poisson_pgf.at(z=exp(t)), why="Put $z = e^t$ in the probability generating function.")


@result(
    "poisson.kl",
    KL(law, poisson(k, lam0)),
    lam * log(lam / lam0) + lam0 - lam,
    title="The divergence between Poisson distributions",
)
def poisson_kl(proof: Proof) -> None:
    """The factorials cancel, so only the mean is needed."""
    proof.step(
        log(lam / lam0) * E(k, law) + (lam0 - lam) * _mass,
        by=linearity,
        why="Take the logarithm of the ratio, and sum term by term.",
    )
    proof.qed(by=[poisson_mean, poisson_normalised], why="Put in the mean.")


_rest = E(log(factorial(k)), law)


@result(
    "poisson.entropy",
    entropy(law),
    lam * (1 - log(lam)) + _rest,
    given=[converges(_rest)],
    title="The entropy of the Poisson distribution",
)
def poisson_entropy(proof: Proof) -> None:
    r"""The mean of $\log k!$ has no closed form. It is always finite, but no rule compares two series."""
    proof.step(
        lam * _mass - log(lam) * E(k, law) + _rest,
        by=linearity,
        why="Take the logarithm of the probability, and sum term by term.",
    )
    proof.qed(by=[poisson_mean, poisson_normalised], why="Put in the mean.")
