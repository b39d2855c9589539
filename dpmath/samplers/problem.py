"""What every sampler is given, and the score p(X, s) that it defines on partitions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..models import BaseMeasure, PartitionPrior
from ..models.family import provided
from ..models.gaps import as_rows_with_gaps, with_stand_ins
from ..models.protocol import Floats, require_members
from ..models.restaurant import chosen_prior


def checked_problem(
    X: ArrayLike, base: Any, alpha: Any, prior: Any, *members: str, gaps: bool = False
) -> tuple[Floats, BaseMeasure, PartitionPrior]:
    """Return a private (n, d) copy of the data, with n ≥ 1, the base measure of d columns, and the prior."""
    require_members(base, *members)
    with np.errstate(all="ignore"):
        rows = (as_rows_with_gaps(X, base) if gaps else provided(base, "as_rows")(X)).copy()
        if len(rows) == 0:
            raise ValueError("X must have at least one row.")
        log_densities = (
            base.log_predictive(with_stand_ins(rows, base)) if hasattr(base, "log_predictive") else 0
        )
    if len(impossible := np.flatnonzero(~np.isfinite(log_densities))):
        raise ValueError(
            f"Row {impossible[0]} of X is impossible under the base measure, or so far from it that its "
            "distance overflows. Rescale X, widen the base measure, or check the row."
        )
    return rows, provided(base, "widened")(rows.shape[1]), chosen_prior(alpha, prior)


def log_score(X: Floats, labels: np.ndarray, base: BaseMeasure, prior: PartitionPrior) -> float:
    """Return log p(X, s), with every θ integrated out, and the prior's sampled parameters too."""
    names, sizes = np.unique(labels, return_counts=True)
    return prior.log_probability(sizes.tolist()) + sum(base.log_marginal(X[labels == i]) for i in names)
