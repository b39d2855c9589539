"""The default prior. docs/defaults.md gives the rule and the reasons for it."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from ..models import BaseMeasure, Categorical, ProductMeasure
from .measurements import typical_rows
from .pilot import FEW_COLUMNS, Floats, Labels, best_pilot, k_means
from .reading import Table

#: The pilots look at no more rows than this.
PILOT_ROWS = 2000
#: The Dirichlet weight of the code that a category keeps for values not yet seen.
UNSEEN_WEIGHT = 0.01
#: The shares of the categories that may be noise, which is alike in all clusters.
_NOISE_SHARES = np.array([1e-9, 0.5, 0.9])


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
    """Dirichlet priors centred on the table's own shares, with the weights that have the most evidence.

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
    unit = (cells.sum(axis=0) + 1) / np.repeat(n / levels + 1, levels)
    choices = [(*_best_weights(cells, levels, unit, labels), log_p) for labels, log_p in pilots]
    weights, *_ = max(choices, key=lambda choice: sum(choice[1:]))
    concentrations = np.split(np.repeat(weights, levels) * unit, levels.cumsum()[:-1])
    return Categorical([[*each, UNSEEN_WEIGHT] for each in concentrations])


def _best_weights(cells: NDArray[np.bool_], levels: Labels, unit: Floats, z: Labels) -> tuple[Floats, float]:
    """Each category's multiple of `unit`, and the log marginal likelihood of the clusters z.

    The categories share one weight, but among many, those that are noise take the firmest. Otherwise each
    would charge the clusters for learning its shares again, and together they would hide the groups.
    """
    # A few categories are cheap to learn, and a firm prior would only hide what the pilots missed.
    weights = np.exp2(np.arange(min(int(2 * np.log2(len(levels))), 10) + 1))[:, None, None]
    noise = _NOISE_SHARES[: None if len(levels) > FEW_COLUMNS else 1, None, None]
    counts = np.array([cells[z == k].sum(axis=0) for k in np.unique(z)])
    totals = weights * levels + UNSEEN_WEIGHT
    rises = gammaln(weights * unit + counts) - gammaln(weights * unit)
    falls = gammaln(totals + np.bincount(z)[:, None]) - gammaln(totals)
    fits = (np.add.reduceat(rises, levels.cumsum() - levels, axis=2) - falls).sum(axis=1)
    # The axes are the share of noise, the weight and the category.
    telling, idle = fits + np.log1p(-noise), fits[-1] + np.log(noise)
    evidence = np.logaddexp(telling, idle).sum(axis=2)
    share, best = np.unravel_index(evidence.argmax(), evidence.shape)
    return weights.ravel()[np.where((telling > idle)[share, best], best, -1)], evidence.max()
