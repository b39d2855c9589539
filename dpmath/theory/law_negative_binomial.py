"""The negative binomial distribution, and its Beta prior."""

from dpmath.proof import Proof, linearity, result
from dpmath.proof.terms.constructors import Gamma, converges, exp, factorial, log, positive
from dpmath.proof.terms.functions import AF, Beta, falling
from dpmath.theory.axioms import beta_integral
from dpmath.theory.dirichlet import beta_density
from dpmath.theory.finite_sums import j
from dpmath.theory.law_binomial import over_chances, q, z
from dpmath.theory.laws import KL, E, Var, entropy, negative_binomial, p
from dpmath.theory.rising import rising_gamma
from dpmath.theory.series import gamma_series, series, weighted_gamma_series
from dpmath.theory.symbols import a, k, t

law = negative_binomial(k, a, p)
_mass, _mean, _growth = series(law), a * (1 - p) / p, Gamma(a + k) / factorial(k)


@result("negative_binomial.normalised", _mass, 1, title="The negative binomial distribution's mass")
def negative_binomial_normalised(proof: Proof) -> None:
    """The $a$th head is sure to come."""
    proof.step(
        p**a / Gamma(a) * series(_growth * (1 - p) ** k), by=negative_binomial, why="Take out the constant."
    )
    proof.qed(by=gamma_series.at(x=1 - p), why="This is the binomial series.")


@result(
    "negative_binomial.factorial_moments",
    E(falling(k, j), law),
    AF(a, j) * ((1 - p) / p) ** j,
    title="Factorial moments of the negative binomial distribution",
)
def negative_binomial_moments(proof: Proof) -> None:
    """They rise with $a$ as those of the binomial distribution fall with $n$."""
    proof.step(
        p**a / Gamma(a) * series(falling(k, j) * _growth * (1 - p) ** k),
        by=negative_binomial,
        why="Take out the constant.",
    )
    proof.step(
        Gamma(a + j) / Gamma(a) * ((1 - p) / p) ** j,
        by=weighted_gamma_series.at(x=1 - p),
        why="This is the weighted binomial series.",
    )
    proof.qed(by=rising_gamma, why="The two Gamma functions make a rising factorial.")


@result("negative_binomial.mean", E(k, law), _mean, title="The mean of the negative binomial distribution")
def negative_binomial_mean(proof: Proof) -> None:
    """Each head comes after $(1 - p)/p$ tails, on average."""
    proof.qed(by=negative_binomial_moments.at(j=1), why="It is the first factorial moment.")


_known = [negative_binomial_mean, negative_binomial_normalised]


@result(
    "negative_binomial.variance",
    Var(k, law),
    a * (1 - p) / p**2,
    title="The variance of the negative binomial distribution",
)
def negative_binomial_variance(proof: Proof) -> None:
    """It exceeds the mean, so this law suits counts that vary too much for a Poisson law."""
    proof.step(E((k - _mean) ** 2, law), by=negative_binomial_mean, why="Put in the mean.")
    proof.step(
        E(k * (k - 1), law) + (1 - 2 * _mean) * E(k, law) + _mean**2 * _mass,
        by=linearity,
        why="Multiply out, with $k^2 = k(k - 1) + k$, and sum term by term.",
    )
    proof.qed(
        by=[negative_binomial_moments.at(j=2), *_known],
        why="These are the first two factorial moments and the mass.",
    )


@result(
    "negative_binomial.pgf",
    E(z**k, law),
    (p / (1 - (1 - p) * z)) ** a,
    given=[(1 - p) * z > -1, (1 - p) * z < 1],
    title="The negative binomial distribution's probability generating function",
)
def negative_binomial_pgf(proof: Proof) -> None:
    """It has one factor for each head."""
    proof.step(
        p**a / Gamma(a) * series(_growth * ((1 - p) * z) ** k),
        by=negative_binomial,
        why="Collect the powers.",
    )
    proof.qed(by=gamma_series.at(x=(1 - p) * z), why="This is the binomial series.")


@result(
    "negative_binomial.mgf",
    E(exp(t * k), law),
    (p / (1 - (1 - p) * exp(t))) ** a,
    given=[(1 - p) * exp(t) < 1],
    title="The negative binomial distribution's moment generating function",
)
def negative_binomial_mgf(proof: Proof) -> None:
    """For larger $t$ the series diverges."""
    proof.qed(
        by=negative_binomial_pgf.at(z=exp(t)), why="Put $z = e^t$ in the probability generating function."
    )


@result(
    "negative_binomial.kl",
    KL(law, negative_binomial(k, a, q)),
    a * log(p / q) + _mean * log((1 - p) / (1 - q)),
    title="The divergence between negative binomial distributions",
)
def negative_binomial_kl(proof: Proof) -> None:
    """Both wait for the same number of heads. Otherwise there is no closed form."""
    proof.step(
        a * log(p / q) * _mass + log((1 - p) / (1 - q)) * E(k, law),
        by=linearity,
        why="Take the logarithm of the ratio, and sum term by term.",
    )
    proof.qed(by=_known, why="Put in the mean.")


_rest = E(log(Gamma(a + k) / (Gamma(a) * factorial(k))), law)


@result(
    "negative_binomial.entropy",
    entropy(law),
    -a * log(p) - _mean * log(1 - p) - _rest,
    given=[converges(_rest)],
    title="The entropy of the negative binomial distribution",
)
def negative_binomial_entropy(proof: Proof) -> None:
    """The last mean is 0 if $a = 1$, and has no closed form otherwise. No rule shows that it is finite."""
    proof.step(
        -a * log(p) * _mass - log(1 - p) * E(k, law) - _rest,
        by=linearity,
        why="Take the logarithm of the probability, and sum term by term.",
    )
    proof.qed(by=_known, why="Put in the mean.")


a0, b0 = positive("a0", "a_0"), positive("b0", "b_0")
_joint, _powers = law * beta_density(p, a0, b0), p ** (a0 + a - 1) * (1 - p) ** (b0 + k - 1)


@result(
    "negative_binomial.marginal",
    over_chances(_joint),
    _growth / Gamma(a) * (Beta(a0 + a, b0 + k) / Beta(a0, b0)),
    given=[k >= 0],
    title="The Beta-negative-binomial distribution",
)
def negative_binomial_marginal(proof: Proof) -> None:
    """The chance of $k$ tails before the $a$th head of a coin whose bias is unknown."""
    proof.step(
        _growth / (Gamma(a) * Beta(a0, b0)) * over_chances(_powers),
        by=[negative_binomial, beta_density],
        why="Collect the powers.",
    )
    proof.qed(by=beta_integral.at(a=a0 + a, b=b0 + k), why="This is the Beta integral.")


@result(
    "negative_binomial.posterior",
    _joint / over_chances(_joint),
    beta_density(p, a0 + a, b0 + k),
    given=[k >= 0],
    title="The Beta prior is conjugate to a negative binomial count",
)
def negative_binomial_posterior(proof: Proof) -> None:
    """Add the heads and the tails, as for a binomial count: the rule for stopping makes no difference."""
    proof.step(
        _powers / Beta(a0 + a, b0 + k),
        by=negative_binomial_marginal,
        why="Divide by the marginal likelihood. All that is free of $p$ cancels.",
    )
    proof.qed(by=beta_density, why="That is a Beta density, constant and all.")
