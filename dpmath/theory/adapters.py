"""Turning the values of a result's symbols into what the functions bound to it take and give.

Only the tests call these, so the numerical libraries load on use and the checker starts quickly.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import lazy_loader

import dpmath

np, scipy = lazy_loader.load("numpy"), lazy_loader.load("scipy")


def sizes(labels: tuple[int, ...]) -> list[int]:
    return list(Counter(labels).values())


def gamma_prior(shape: float, rate: float) -> Any:
    return dpmath.GammaPrior(shape=shape, rate=rate)


def wishart_base(mu0: Any, beta: float, nu: float, S: Any) -> Any:
    return dpmath.NormalWishart(mu0=mu0, beta=beta, nu=nu, S=S)


def wishart_base_density(base: Any, mu: Any, Lam: Any) -> float:
    """SciPy's density at (μ, Λ) for the parameters that `base` holds."""
    normal = scipy.stats.multivariate_normal(base.mu0, np.linalg.inv(base.beta * Lam))
    return math.exp(normal.logpdf(mu) + scipy.stats.wishart(base.nu, base.S).logpdf(Lam))


def covariance_density(base: Any, mu: Any, Sigma: Any) -> float:
    """The same at (μ, Σ)."""
    normal = scipy.stats.multivariate_normal(base.mu0, np.divide(Sigma, base.beta))
    return math.exp(normal.logpdf(mu) + scipy.stats.invwishart(base.nu, base.S_inv).logpdf(Sigma))


def wishart_base_likelihood(log_likelihood: Callable[..., Any], x: Any, mu: Any, Sigma: Any) -> float:
    any_base = wishart_base(mu, 1.0, len(mu), Sigma)
    return math.exp(log_likelihood(any_base, [x], (mu, np.linalg.inv(Sigma)))[0])


def known_covariance_base(mu0: Any, Sigma0: Any, Sigma: Any) -> Any:
    return dpmath.NormalKnownCovariance(mu0=mu0, prior_cov=Sigma0, cov=Sigma)


def known_covariance_density(base: Any, mu: Any) -> float:
    return scipy.stats.multivariate_normal(base.mu0, base.prior_cov).pdf(mu)


def categorical_base(concentrations: Any) -> Any:
    return dpmath.Categorical(concentrations=[concentrations])


def categorical_density(base: Any, weights: Any) -> float:
    return scipy.stats.dirichlet(base.concentrations[0]).pdf(weights)


def rows_with_counts(counts: Any) -> Any:
    """One categorical column in which each level occurs as often as `counts` says."""
    return np.repeat(np.arange(len(counts)), counts)[:, None]


class ScriptedGenerator:
    """Stands in for the random generator of one α update, and notes the laws that it is asked for."""

    def __init__(self, eta: float, larger: bool = True) -> None:
        self.eta, self.larger = eta, larger

    def beta(self, first: float, second: float) -> float:
        self.eta_law = scipy.stats.beta(first, second)
        return self.eta

    def random(self) -> "ScriptedGenerator":
        return self

    def __lt__(self, weight: float) -> bool:
        """Choose the component with the larger shape, or the other, as scripted."""
        self.weight = weight
        return self.larger

    def standard_gamma(self, shape: float) -> float:
        self.shape = shape - 1  # the update draws Gamma(shape + 1), and scales it down by an exponential
        return 1.0

    def standard_exponential(self) -> float:
        return 0.0


def eta_density(update: Callable[..., float], alpha: float, eta: float, n: int) -> float:
    """The density with which the α update draws η."""
    update(math.log(alpha), 1, n, 1.0, 1.0, script := ScriptedGenerator(eta))
    return script.eta_law.pdf(eta)


def alpha_density(
    update: Callable[..., float], alpha: float, a: float, b: float, c: int, n: int, eta: float
) -> float:
    """The density with which the α update draws α, given η."""
    total = 0.0
    for larger in (True, False):
        scale = math.exp(update(0.0, c, n, a, b, script := ScriptedGenerator(eta, larger)))
        chance = script.weight if larger else 1 - script.weight
        total += chance * scipy.stats.gamma(script.shape, scale=scale).pdf(alpha)
    return total


def normal_gaps(log_density: Callable[..., float], x: Any, u: Any, mu: Any, Lam: Any, E: Any) -> float:
    root = np.linalg.cholesky(Lam).T
    return math.exp(log_density(root @ E, root @ (x + E @ np.ravel(u) - mu), math.inf))


def student_gaps(
    log_density: Callable[..., float], x: Any, u: Any, a: float, mu: Any, Lam: Any, E: Any
) -> float:
    root = np.linalg.cholesky(Lam).T / math.sqrt(a)
    return math.exp(log_density(root @ E, root @ (x + E @ np.ravel(u) - mu), (a + len(mu)) / 2))
