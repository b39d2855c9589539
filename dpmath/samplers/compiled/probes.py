"""The kernels' formulas as ordinary functions, so that they can be compared with the results they compute."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...models import BaseMeasure, PartitionPrior
from ...models.protocol import Floats
from ..problem import checked_problem
from .chain import Chain, Schedule
from .clusters import Clusters
from .gibbs import log_seating_weights
from .imputation import condition
from .model import Model


def built(X: ArrayLike, labels: ArrayLike, base: BaseMeasure, prior: float | PartitionPrior) -> Clusters:
    """Return the clusters of the labels 0, 1, ..., in the slots 1, 2, ..."""
    X, base, prior = checked_problem(X, base, prior, None)
    schedule, rng = Schedule(0, 0, 1, "gibbs"), np.random.default_rng(0)
    chain = Chain(Model.of(X, base), np.asarray(labels), prior, schedule, rng)
    return chain.run(math.inf)[0].clusters


def leave_one_out(X: ArrayLike, base: BaseMeasure) -> Floats:
    """Return log p(x_k | the other rows) for each row, from the cluster of them all."""
    n = len(base.as_rows(X))
    weights = log_seating_weights(built(X, np.zeros(n, int), base, 1.0))
    # An only member leaves an empty cluster, which the sweep offers as the new one.
    return weights[:, 1] - math.log(n - 1) if n > 1 else weights[:, 0]


def log_density_of_gaps(steps: Floats, z: Floats, power: float) -> float:
    """Run `condition` for a standardised row ``z``, which each gap moves along one column of ``steps``."""
    d, m = steps.shape
    vectors = np.block([[steps.T, np.eye(m)], [z, np.zeros(m)]])
    return condition(vectors.ravel(), d, m, power)
