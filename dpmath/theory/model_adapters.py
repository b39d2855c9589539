"""Adapters, as in `adapters`, for the other priors and families."""

import math
from collections.abc import Callable
from typing import Any

import dpmath
from dpmath.theory.adapters import gamma_prior, scipy, sizes


def pitman_yor(alpha: Any, sigma: Any) -> Any:
    return dpmath.PitmanYor(alpha=alpha, discount=sigma)


def finite_mixture(p: Any, gamma: Any) -> Any:
    """The prior under which k components have the probability ``p[k - 1]``."""
    return dpmath.FiniteMixture(components=dict(enumerate(p, start=1)), gamma=gamma)


def seated_in_turn(seating_probabilities: Callable[..., Any], prior: Any, labels: tuple[int, ...]) -> Any:
    """The product of each customer's chance of taking their seat."""
    chance = 1
    for seated, label in enumerate(labels):
        chance = chance and chance * seating_probabilities(prior, sizes(labels[:seated]))[label]
    return chance


def entry(law: Any, index: int) -> Any:
    return law[index] if index < len(law) else 0


def gamma_poisson(a: float, b: float) -> Any:
    return dpmath.GammaPoisson(shape=a, rate=b)


def rate_density(base: Any, lam: float) -> float:
    return scipy.stats.gamma(base.shape, scale=1 / base.rate).pdf(lam)


def beta_bernoulli(a: float, b: float) -> Any:
    return dpmath.BetaBernoulli(a=a, b=b)


def chance_density(base: Any, theta: float) -> float:
    return scipy.stats.beta(base.a, base.b).pdf(theta)


class ScriptedCoins:
    """Stands in for the generator of one Pitman–Yor update, and notes the laws that it is asked for."""

    def __init__(self, coins: list[int], eta: float = 0.5) -> None:
        self.coins, self.eta = iter(coins), eta
        self.shapes: list[float] = []

    def random(self) -> float:
        """A number that is below any threshold if the next coin is 1, and otherwise above it."""
        return -math.inf if next(self.coins) else math.inf

    def beta(self, first: float, second: float) -> float:
        self.eta_law = scipy.stats.beta(first, second)
        return self.eta

    def standard_gamma(self, shape: float) -> float:
        self.shapes.append(shape - 1)  # the update draws Gamma(shape + 1), and scales it down
        return 1.0

    def standard_exponential(self) -> float:
        return 0.0


def _redrawn(
    redraw: Callable[..., None], prior: Any, blocks: list[int], script: ScriptedCoins
) -> list[float]:
    redraw(values := [*prior.start(), *prior.settings], blocks, len(blocks), sum(blocks), script)
    return values


def eta_density(redraw: Callable[..., None], eta: float, alpha: float, n: int) -> float:
    """The density with which the update draws η. A chain starts at its prior's mean."""
    _redrawn(redraw, pitman_yor(gamma_prior(alpha, 1), 0.5), [n], script := ScriptedCoins([]))
    return script.eta_law.pdf(eta)


def alpha_density(redraw: Callable[..., None], alpha: float, a: float, b: float, eta: float, y: Any) -> float:
    """The density with which the update draws α, given the auxiliary variables."""
    script = ScriptedCoins(list(y), eta)
    log_scale, *_ = _redrawn(redraw, pitman_yor(gamma_prior(a, b), 0.5), [2] * (len(y) + 1), script)
    return scipy.stats.gamma(*script.shapes, scale=math.exp(log_scale)).pdf(alpha)


def discount_density(redraw: Callable[..., None], sigma: float, a: float, b: float, y: Any, z: Any) -> float:
    """The same for σ."""
    script = ScriptedCoins([*y, *z])
    _redrawn(redraw, pitman_yor(1, dpmath.BetaPrior(a, b)), [len(z) + 1, *[1] * len(y)], script)
    return scipy.stats.beta(*script.shapes).pdf(sigma)
