"""The default prior. docs/defaults.md gives the rule and the reasons for it."""

import numpy as np
from scipy.special import gammaln

from ..models import BaseMeasure, Categorical, GammaPrior, ProductMeasure
from .measurements import typical_rows
from .pilot import Floats, Labels, best_pilot, k_means
from .reading import Table

#: The default prior on α.
ALPHA_PRIOR = GammaPrior(shape=2, rate=4)

#: The pilots look at no more rows than this.
PILOT_ROWS = 2000
#: The Dirichlet weight of the code that a category keeps for values not yet seen.
UNSEEN_WEIGHT = 0.01


def default_base(table: Table, cluster_width: float = 1.0) -> BaseMeasure:
    """The base measure for a table that came with none, in the model's units.

    `cluster_width` multiplies the standard deviations that it expects of a cluster.

    >>> from dpmath.tables import read_table
    >>> base = default_base(read_table({"mass": [3.1, 4.5, 3.8], "sex": ["f", "m", "f"]}))
    >>> [type(factor).__name__ for factor in base.factors]
    ['NormalWishart', 'Categorical']
    """
    levels = np.array([len(column.levels) for column in table.schema.categories])
    rows = typical_rows(table.data, PILOT_ROWS)
    Z, codes = np.hsplit(rows, [rows.shape[1] - len(levels)])
    factors: list[BaseMeasure] = []
    labels = np.zeros(len(rows), dtype=np.intp)
    if Z.size:
        pilot, (strength, width) = best_pilot(Z)
        factors.append(pilot.base(strength, width * cluster_width))
        labels = pilot.labels
    if codes.size:
        factors.append(_categorical_base(codes, levels, labels))
    return factors[0] if len(factors) == 1 else ProductMeasure(*factors)


def _categorical_base(codes: Floats, levels: Labels, measured: Labels) -> Categorical:
    """Dirichlet priors centred on the table's own shares, with the one weight that has the most evidence.

    The pilots are the measurements' partition, and ones made from the categories' leading components.
    """
    marks = [column[:, None] == np.arange(count) for column, count in zip(codes.T, levels, strict=True)]
    n, pilots = len(codes), [(measured, 0.0)]
    if len(levels) > 1 and n >= 8:
        rng, cells = np.random.default_rng(0), np.hstack(marks, dtype=np.float32)
        scores, centred = rng.standard_normal((n, min(12, n // 2)), np.float32), cells - cells.mean(axis=0)
        for _ in range(12):
            scores = np.linalg.svd(centred @ (centred.T @ scores), full_matrices=False).U
        for k in (k for k in (2, 3, 4, 6, 8, 12) if k <= n / 4):
            labels = k_means(scores[:, : k - 1].astype(float) * np.sqrt(n), k, rng)
            pilots.append((labels, gammaln(np.bincount(labels)).sum() - gammaln(n)))
    # A few categories are cheap to learn, and a firm prior would only hide what the pilots missed.
    weights = 2.0 ** np.arange(min(int(2 * np.log2(len(levels))), 10) + 1)
    units = [(each.sum(axis=0) + 1) / (n / each.shape[1] + 1) for each in marks]
    bases = [Categorical([[*weight * unit, UNSEEN_WEIGHT] for unit in units]) for weight in weights]

    def evidence(base: Categorical) -> float:
        return max(log_p + sum(base.log_marginal(codes[z == k]) for k in set(z)) for z, log_p in pilots)

    return max(bases, key=evidence)
