"""Other names for the Normal-Wishart prior."""

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms.constructors import Gamma, det, exp, is_positive_definite, positive, real, tr
from dpmath.proof.terms.functions import multigamma
from dpmath.theory import adapters
from dpmath.theory.gaussian import normal, wishart
from dpmath.theory.normal_wishart import normal_wishart
from dpmath.theory.symbols import Sigma, a, b, beta, d, mu, mu0, nu, positive_definite

Psi = positive_definite("Psi")
variance, mean, prior_mean = positive("v"), real("mu"), real("mu0", r"\mu_0")

inverse_wishart = Abbreviation(
    "inverse_wishart",
    (Sigma, nu, Psi),
    det(Psi) ** (nu / 2)
    * det(Sigma) ** (-(nu + d + 1) / 2)
    * exp(-tr(Psi * Sigma.inv) / 2)
    / (2 ** (nu * d / 2) * multigamma(nu / 2, d)),
    tex=r"\mathcal{IW}(#1; #2, #3)",
    domain=[is_positive_definite(Sigma), is_positive_definite(Psi), nu > d - 1],
)
inverse_gamma = Abbreviation(
    "inverse_gamma",
    (variance, a, b),
    b**a / Gamma(a) * variance ** (-a - 1) * exp(-b / variance),
    tex=r"\operatorname{IG}(#1; #2, #3)",
    domain=[variance > 0, a > 0, b > 0],
)
inverse_wishart_density = define(
    "inverse_wishart.density", inverse_wishart, title="The inverse Wishart density"
)
inverse_gamma_density = define(
    "inverse_gamma.density",
    inverse_gamma,
    title="The inverse Gamma density",
    text="With shape $a$ and scale $b$.",
)


@result(
    "nw.niw",
    normal_wishart(mu, Sigma.inv, mu0, beta, nu, Psi.inv) * det(Sigma) ** -(d + 1),
    normal(mu, mu0, Sigma / beta) * inverse_wishart(Sigma, nu, Psi),
    title="Normal-Inverse-Wishart",
    assumes="Inverting a symmetric matrix has the Jacobian that stands last on the left side.",
    code={
        "dpmath.NormalWishart.from_niw": lambda f, mu, Sigma, mu0, beta, nu, Psi: adapters.covariance_density(
            f(mu0=mu0, kappa=beta, nu=nu, Psi=Psi), mu, Sigma
        )
    },
)
def nw_niw(proof: Proof) -> None:
    r"""The same prior, on the covariance $\Sigma = \Lambda^{-1}$, with $\Psi = S^{-1}$."""
    proof.step(
        normal(mu, mu0, Sigma / beta) * wishart(Sigma.inv, nu, Psi.inv) * det(Sigma) ** -(d + 1),
        by=normal_wishart,
        why="The normal factor is unchanged.",
    )
    proof.qed(by=[wishart, inverse_wishart], why=r"$|A^{-1}| = 1/|A|$. Collect the powers of $|\Sigma|$.")


@result(
    "nw.nig",
    normal_wishart(mean, 1 / variance, prior_mean, beta, 2 * a, 1 / (2 * b)) / variance**2,
    normal(mean, prior_mean, variance / beta) * inverse_gamma(variance, a, b),
    title="Normal-Inverse-Gamma",
    assumes="Taking a reciprocal has the Jacobian $1/v^2$.",
    code={
        "dpmath.NormalWishart.from_nig": lambda f, mu, v, mu0, beta, a, b: adapters.covariance_density(
            f(mu0=mu0, kappa=beta, shape=a, scale=b), [mu], [[v]]
        )
    },
)
def nw_nig(proof: Proof) -> None:
    r"""In one dimension, on the variance $v = 1/\Lambda$: $\nu = 2a$ and $S = 1/(2b)$."""
    proof.step(
        normal(mean, prior_mean, variance / beta) * wishart(1 / variance, 2 * a, 1 / (2 * b)) / variance**2,
        by=normal_wishart,
        why="The normal factor is unchanged.",
    )
    proof.qed(
        by=[wishart, inverse_gamma], why=r"For $d = 1$, $\Gamma_d$ is $\Gamma$, and the powers of 2 cancel."
    )
