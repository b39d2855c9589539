"""The binomial distribution, and its Beta prior."""

from dpmath.proof import Proof, result
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import Integral, Sum, exp, log, real
from dpmath.proof.terms.functions import Beta, binomial, falling
from dpmath.theory.axioms import beta_integral
from dpmath.theory.dirichlet import beta_density
from dpmath.theory.finite_sums import binomial_theorem, j, weighted_binomial
from dpmath.theory.laws import KL, E, Var, binomial_pmf, entropy, p
from dpmath.theory.symbols import a, b, k, n, t

z, q = real("z"), real("q", where=lambda q: [q > 0, q < 1])
law = binomial_pmf(k, n, p)
_mass = Sum(k, 0, n, law)


@result("binomial.normalised", _mass, 1, title="The binomial distribution's mass")
def binomial_normalised(proof: Proof) -> None:
    """Its probabilities add up to 1."""
    proof.qed(by=binomial_theorem.at(x=p, y=1 - p), why="They are the terms of $(p + (1 - p))^n$.")


@result(
    "binomial.factorial_moments",
    E(falling(k, j), law),
    falling(n, j) * p**j,
    title="Factorial moments of the binomial distribution",
)
def binomial_moments(proof: Proof) -> None:
    """Count the ordered choices of $j$ tosses, each of which is all heads with chance $p^j$."""
    proof.qed(by=weighted_binomial.at(x=p, y=1 - p), why="This is the weighted binomial theorem.")


@result("binomial.mean", E(k, law), n * p, title="The mean of the binomial distribution")
def binomial_mean(proof: Proof) -> None:
    """Each toss adds $p$."""
    proof.qed(by=binomial_moments.at(j=1), why="It is the first factorial moment.")


@result("binomial.variance", Var(k, law), n * p * (1 - p), title="The variance of the binomial distribution")
def binomial_variance(proof: Proof) -> None:
    """It is less than the mean, and greatest for a fair coin."""
    proof.step(E((k - n * p) ** 2, law), by=binomial_mean, why="Put in the mean.")
    proof.step(
        E(k * (k - 1), law) + (1 - 2 * n * p) * E(k, law) + (n * p) ** 2 * _mass,
        why="Multiply out, with $k^2 = k(k - 1) + k$, and sum term by term.",
    )
    proof.qed(
        by=[binomial_moments.at(j=2), binomial_mean, binomial_normalised],
        why="These are the first two factorial moments and the mass.",
    )


@result(
    "binomial.pgf",
    E(z**k, law),
    (1 - p + p * z) ** n,
    title="The binomial distribution's probability generating function",
)
def binomial_pgf(proof: Proof) -> None:
    """It has one factor for each toss."""
    proof.step(
        Sum(k, 0, n, binomial(n, k) * (p * z) ** k * (1 - p) ** (n - k)),
        by=binomial_pmf,
        why="Collect the powers.",
    )
    proof.qed(by=binomial_theorem.at(x=p * z, y=1 - p), why="This is the binomial theorem.")


@result(
    "binomial.mgf",
    E(exp(t * k), law),
    (1 - p + p * exp(t)) ** n,
    title="The binomial distribution's moment generating function",
)
def binomial_mgf(proof: Proof) -> None:
    """It is finite for every $t$."""
    proof.qed(by=binomial_pgf.at(z=exp(t)), why="Put $z = e^t$ in the probability generating function.")


@result(
    "binomial.kl",
    KL(law, binomial_pmf(k, n, q)),
    n * (p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))),
    title="The divergence between binomial distributions",
)
def binomial_kl(proof: Proof) -> None:
    """It is $n$ times that of one toss."""
    proof.step(
        log(p / q) * E(k, law) + log((1 - p) / (1 - q)) * (n * _mass - E(k, law)),
        why="Take the logarithm of the ratio, and sum term by term.",
    )
    proof.qed(by=[binomial_mean, binomial_normalised], why="Put in the mean.")


_rest = E(log(binomial(n, k)), law)


@result(
    "binomial.entropy",
    entropy(law),
    -n * (p * log(p) + (1 - p) * log(1 - p)) - _rest,
    title="The entropy of the binomial distribution",
)
def binomial_entropy(proof: Proof) -> None:
    """It is the entropy of the tosses, less that of their order. The second has no closed form."""
    proof.step(
        -log(p) * E(k, law) - log(1 - p) * (n * _mass - E(k, law)) - _rest,
        why="Take the logarithm of the probability, and sum term by term.",
    )
    proof.qed(by=[binomial_mean, binomial_normalised], why="Put in the mean.")


def over_chances(integrand: Term) -> Term:
    return Integral(p, 0, 1, integrand)


_joint, _heads = law * beta_density(p, a, b), [k >= 0, k <= n]


@result(
    "binomial.marginal",
    over_chances(_joint),
    binomial(n, k) * Beta(a + k, b + n - k) / Beta(a, b),
    given=_heads,
    title="The Beta-binomial distribution",
)
def binomial_marginal(proof: Proof) -> None:
    """The chance of $k$ heads in $n$ tosses of a coin whose bias is unknown."""
    proof.step(
        binomial(n, k) / Beta(a, b) * over_chances(p ** (a + k - 1) * (1 - p) ** (b + n - k - 1)),
        by=[binomial_pmf, beta_density],
        why="Collect the powers.",
    )
    proof.qed(by=beta_integral.at(a=a + k, b=b + n - k), why="This is the Beta integral.")


@result(
    "binomial.posterior",
    _joint / over_chances(_joint),
    beta_density(p, a + k, b + n - k),
    given=_heads,
    title="The Beta prior is conjugate to a binomial count",
)
def binomial_posterior(proof: Proof) -> None:
    """Add the heads to $a$ and the tails to $b$."""
    proof.step(
        p ** (a + k - 1) * (1 - p) ** (b + n - k - 1) / Beta(a + k, b + n - k),
        by=binomial_marginal,
        why="Divide by the marginal likelihood. The binomial coefficient and the prior's constant cancel.",
    )
    proof.qed(by=beta_density, why="That is a Beta density, constant and all.")
