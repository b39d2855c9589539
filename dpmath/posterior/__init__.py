"""The draws of a sampler, and everything that is computed from them."""

from dpmath.posterior.convergence import Convergence, ConvergenceWarning, UnsettledWarning
from dpmath.posterior.density import Density
from dpmath.posterior.labels import label_dtype
from dpmath.posterior.posterior import Posterior, load
from dpmath.posterior.summary import Summary

__all__ = [
    "Convergence",
    "ConvergenceWarning",
    "Density",
    "Posterior",
    "Summary",
    "UnsettledWarning",
    "label_dtype",
    "load",
]
