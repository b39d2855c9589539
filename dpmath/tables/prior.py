"""The default prior. docs/defaults.md gives the rule and the reasons for it."""

import numpy as np
from scipy.special import gammaln

from ..models import BaseMeasure, Categorical, ProductMeasure
from .measurements import typical_rows
from .pilot import Floats, Labels, best_pilot, k_means
from .reading import Table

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
    rows = typical_rows(table.data[np.lexsort(table.data.T)], PILOT_ROWS)
    Z, codes = np.hsplit(rows, [rows.shape[1] - len(levels)])
    if not Z.size:
        return _categorical_base(codes, levels, np.zeros(len(rows), dtype=np.intp))
    pilot, (strength, width) = best_pilot(Z)
    normal = pilot.base(strength, width * cluster_width)
    return ProductMeasure(normal, _categorical_base(codes, levels, pilot.labels)) if codes.size else normal


def _categorical_base(codes: Floats, levels: Labels, measured: Labels) -> Categorical:
    """Dirichlet priors centred on the table's own shares, with the one weight that has the most evidence.

    The pilots are the measurements' partition, and ones made from the categories' leading components.
    """
    cells = np.repeat(codes, levels, axis=1) == np.concatenate(list(map(np.arange, levels)))
    n, pilots = len(codes), [(measured, 0.0)]
    if len(levels) > 1 and n >= 8:
        centred = cells - cells.mean(axis=0, dtype=np.float32)
        scores = np.random.default_rng(0).standard_normal((n, min(12, n // 2)), np.float32)
        for _ in range(12):
            scores = np.linalg.svd(centred @ (centred.T @ scores), full_matrices=False).U
        for k in (k for k in (2, 3, 4, 6, 8, 12) if k <= n / 4):
            (labels,) = k_means(scores[:, : k - 1].astype(float) * np.sqrt(n), [k])
            pilots.append((labels, gammaln(np.bincount(labels)).sum() - gammaln(n)))
    # A few categories are cheap to learn, and a firm prior would only hide what the pilots missed.
    weights = 2.0 ** np.arange(min(int(2 * np.log2(len(levels))), 10) + 1)[:, None, None]
    unit = (cells.sum(axis=0) + 1) / np.repeat(n / levels + 1, levels)
    totals, evidences = weights * levels + UNSEEN_WEIGHT, []
    for labels, log_p in pilots:  # The clusters' marginal likelihoods, for all the weights at once.
        counts = np.array([cells[labels == k].sum(axis=0) for k in np.unique(labels)])
        rises = gammaln(weights * unit + counts) - gammaln(weights * unit)
        falls = gammaln(totals + np.bincount(labels)[:, None]) - gammaln(totals)
        evidences.append(log_p + rises.sum(axis=(1, 2)) - falls.sum(axis=(1, 2)))
    best = np.split(weights.flat[np.max(evidences, axis=0).argmax()] * unit, levels.cumsum()[:-1])
    return Categorical([[*each, UNSEEN_WEIGHT] for each in best])
