"""The one update of the concentration α, by Escobar and West's (1995) augmentation."""

import math

from ..arguments import count, positive, random_generator
from ..models import GammaPrior
from ..models.gamma_prior import positive_exp
from ..models.protocol import Seed
from ..models.restaurant import update_log_alpha


def sample_alpha(alpha: float, n_clusters: int, n: int, prior: GammaPrior, rng: Seed = None) -> float:
    """Take one Gibbs step in α, given that n items form ``n_clusters`` clusters.

    It draws η ~ Beta(α + 1, n) (``alpha.eta``), and then α from a mixture of two Gamma
    distributions (``alpha.mixture``). Repeated steps have the law p(α | c, n).

    Parameters
    ----------
    alpha : float
        The current value.
    n_clusters, n : int
        With 1 ≤ n_clusters ≤ n. Count only clusters that hold an item.
    prior : GammaPrior
    rng : int or numpy.random.Generator, optional
        In a loop, pass one generator: the same seed would repeat the same random numbers.

    Returns
    -------
    float
        The new α. One too small for a float is rounded up, so it can always be passed back in.

    Examples
    --------
    >>> import numpy as np
    >>> rng, prior, draws = np.random.default_rng(0), GammaPrior(shape=2, rate=4), [1.0]
    >>> for _ in range(2000):
    ...     draws.append(sample_alpha(draws[-1], n_clusters=3, n=10, prior=prior, rng=rng))
    >>> abs(sum(draws) / len(draws) - 0.6604) < 0.04
    True
    """
    if not isinstance(prior, GammaPrior):
        raise TypeError(f"prior must be a GammaPrior, such as GammaPrior(shape=2, rate=4), not {prior!r}.")
    n = count("n", n, minimum=1)
    n_clusters = count("n_clusters", n_clusters, minimum=1, limit=n, advice="Each cluster needs an item.")
    log_alpha = math.log(positive("alpha", alpha))
    rng = random_generator(rng)
    return positive_exp(update_log_alpha(log_alpha, n_clusters, n, prior.shape, prior.rate, rng))
