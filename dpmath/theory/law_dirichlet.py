"""Moments of the Dirichlet distribution."""

from dpmath.proof import Proof, linearity, result, single_out, under_integral
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import (
    Derivative,
    Eq,
    Gamma,
    Lambda,
    Ne,
    Product,
    Sum,
    digamma,
    indicator,
    log,
)
from dpmath.theory.dirichlet import (
    a_cell,
    alphas,
    dirichlet,
    dirichlet_mean,
    dirichlet_moments,
    dirichlet_normalised,
    each_cell,
    g,
    over_weights,
    positive_parameters,
    prior,
    total,
)
from dpmath.theory.laws import KL, Cov, E, Var, entropy
from dpmath.theory.symbols import family, i, j, k, r, t

betas = family("beta")
_total = total(alphas[i])
_two_cells = [positive_parameters, *a_cell, k >= 1, k <= r, Ne(j, k)]


def _constant(parameters: Term) -> Term:
    return Gamma(total(parameters[i])) / Product(i, 1, r, Gamma(parameters[i]))


@result(
    "dirichlet.variance",
    Var(g[j], prior),
    alphas[j] * (_total - alphas[j]) / (_total**2 * (_total + 1)),
    given=[positive_parameters, *a_cell],
    title="The variance of one weight",
)
def dirichlet_variance(proof: Proof) -> None:
    """It is that of a Beta distribution, with cell $j$ against all the others."""
    mean = alphas[j] / _total
    proof.step(E((g[j] - mean) ** 2, prior), by=dirichlet_mean, why="Put in the mean.")
    proof.step(
        E(g[j] ** 2, prior) - 2 * mean * E(g[j], prior) + mean**2 * over_weights(prior),
        by=linearity,
        why="Multiply out, and integrate term by term.",
    )
    proof.qed(
        by=[dirichlet_moments.at(n=2), dirichlet_mean, dirichlet_normalised],
        why="These are the first two moments and the mass.",
    )


_tilted = Lambda(i, alphas[i] + t * indicator(Eq(i, j)))
_tiltable = [positive_parameters, *a_cell, each_cell(_tilted[i] > 0), alphas[j] + t > 0, _total + t > 0]


@result(
    "dirichlet.tilt",
    g[j] ** t * prior,
    Gamma(alphas[j] + t) / Gamma(alphas[j]) * (Gamma(_total) / Gamma(_total + t)) * dirichlet(g, _tilted, r),
    given=[*_tiltable, each_cell(g[i] > 0)],
    title="A power of one weight times the Dirichlet density",
)
def dirichlet_tilt(proof: Proof) -> None:
    """It is a Dirichlet density again, with $t$ added to one parameter."""
    proof.qed(by=[dirichlet, single_out(j)], why="Only the factors of cell $j$ and the total differ.")


@result(
    "dirichlet.power",
    E(g[j] ** t, prior),
    Gamma(alphas[j] + t) / Gamma(alphas[j]) * (Gamma(_total) / Gamma(_total + t)),
    given=_tiltable,
    title="Any power of one weight",
)
def dirichlet_power(proof: Proof) -> None:
    """The power need be neither whole nor positive."""
    proof.step(
        proof.goal * over_weights(dirichlet(g, _tilted, r)),
        by=[dirichlet_tilt, linearity],
        why="Absorb the power.",
    )
    proof.qed(by=dirichlet_normalised.at(alpha=_tilted), why="The new density has mass 1.")


@result(
    "dirichlet.product_moment",
    E(g[j] * g[k], prior),
    alphas[j] * alphas[k] / (_total * (_total + 1)),
    given=_two_cells,
    title="The mean product of two weights",
)
def dirichlet_product_moment(proof: Proof) -> None:
    """The chance that one draw falls in cell $j$ and the next in cell $k$."""
    after = _tilted.subs({t: 1})
    proof.step(over_weights(g[k] * (g[j] * prior)), why="Put $g_j$ with the density.")
    proof.step(
        alphas[j] / _total * E(g[k], dirichlet(g, after, r)),
        by=dirichlet_tilt.at(t=1),
        why="Together they make another Dirichlet density.",
    )
    proof.step(
        alphas[j] / _total * (after[k] / total(after[i])),
        by=dirichlet_mean.at(alpha=after, j=k),
        why="What is left is a mean.",
    )
    proof.qed(by=single_out(j), why="Its parameters add up to one more than before.")


@result(
    "dirichlet.covariance",
    Cov(g[j], g[k], prior),
    -alphas[j] * alphas[k] / (_total**2 * (_total + 1)),
    given=_two_cells,
    title="The covariance of two weights",
)
def dirichlet_covariance(proof: Proof) -> None:
    """It is negative, since the weights share a fixed total."""
    first, second = alphas[j] / _total, alphas[k] / _total
    means = [dirichlet_mean.at(), dirichlet_mean.at(j=k)]
    proof.step(E((g[j] - first) * (g[k] - second), prior), by=means, why="Put in the means.")
    proof.step(
        E(g[j] * g[k], prior)
        - second * E(g[j], prior)
        - first * E(g[k], prior)
        + first * second * over_weights(prior),
        by=linearity,
        why="Multiply out, and integrate term by term.",
    )
    proof.qed(by=[dirichlet_product_moment, *means, dirichlet_normalised], why="All four are known.")


@result(
    "dirichlet.log_power",
    E(log(g[j]) * g[j] ** t, prior),
    dirichlet_power.equations[0].rhs * (digamma(alphas[j] + t) - digamma(_total + t)),
    given=_tiltable,
    title="A power of one weight, times its logarithm",
)
def dirichlet_log_power(proof: Proof) -> None:
    """This is the slope in $t$ of the mean of $g_j^t$."""
    proof.step(
        Derivative(t, over_weights(g[j] ** t * prior)),
        by=under_integral,
        why="Differentiating the power brings down the logarithm.",
    )
    proof.step(Derivative(t, dirichlet_power.equations[0].rhs), by=dirichlet_power, why="That mean is known.")
    proof.qed(why=r"Differentiate, with $\Gamma' = \Gamma\,\psi$.")


@result(
    "dirichlet.log_mean",
    E(log(g[j]), prior),
    digamma(alphas[j]) - digamma(_total),
    given=[positive_parameters, *a_cell],
    title="The mean logarithm of one weight",
)
def dirichlet_log_mean(proof: Proof) -> None:
    """Variational inference for mixtures needs it at every step."""
    proof.qed(by=dirichlet_log_power.at(t=0), why="Take the power to be 0.")


_mean_logs = Lambda(j, digamma(alphas[j]) - digamma(_total))


@result(
    "dirichlet.entropy",
    entropy(prior),
    -log(_constant(alphas)) - Sum(j, 1, r, (alphas[j] - 1) * _mean_logs[j]),
    given=[positive_parameters],
    title="The entropy of the Dirichlet distribution",
)
def dirichlet_entropy(proof: Proof) -> None:
    """The logarithm of the density is linear in the logarithms of the weights."""
    proof.step(
        -log(_constant(alphas)) * over_weights(prior) - Sum(j, 1, r, (alphas[j] - 1) * E(log(g[j]), prior)),
        by=linearity,
        why="Take the logarithm of the density, and integrate term by term.",
    )
    proof.qed(by=[dirichlet_log_mean, dirichlet_normalised], why="Put in the mean logarithms.")


@result(
    "dirichlet.kl",
    KL(prior, dirichlet(g, betas, r)),
    log(_constant(alphas) / _constant(betas)) + Sum(j, 1, r, (alphas[j] - betas[j]) * _mean_logs[j]),
    given=[positive_parameters, each_cell(betas[i] > 0)],
    title="The divergence between Dirichlet distributions",
)
def dirichlet_kl(proof: Proof) -> None:
    """It is 0 when the parameters agree."""
    proof.step(
        log(_constant(alphas) / _constant(betas)) * over_weights(prior)
        + Sum(j, 1, r, (alphas[j] - betas[j]) * E(log(g[j]), prior)),
        by=linearity,
        why="Take the logarithm of the ratio, and integrate term by term.",
    )
    proof.qed(by=[dirichlet_log_mean, dirichlet_normalised], why="Put in the mean logarithms.")
