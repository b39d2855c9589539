"""The density of each fitted row given all the others, without fitting again.

Take row i from a draw, and let q be the density with which the rest of the draw predicts it. The posterior
with the row is the posterior without it, times q / p(x_i | the others). So the mean of 1/q over the draws is
1 / p(x_i | the others). Every θ is integrated out of q, and a new cluster is always on offer, so 1/q is
bounded and its mean settles quickly.
"""

import numpy as np
from scipy.special import logsumexp

from dpmath.posterior.density import Mixtures, pieces
from dpmath.posterior.labels import blocks


def log_predictive_left_out(mixtures: Mixtures) -> np.ndarray:
    """log p(x_i | the other rows), of the cells that were seen."""
    (draws, n), points, own = mixtures.members.shape, mixtures.rows.data, mixtures.components()
    distinct, discount = mixtures.distinct[own], mixtures.discount[:, None]
    companions = mixtures.sizes[distinct] - 1
    clusters = mixtures.clusters[:, None] - (companions == 0)
    counts = np.maximum(mixtures.clusters - [[0], [1]], 1)
    beside, alone = (mixtures.prior.log_opening(c, n, mixtures.log_alpha, mixtures.discount) for c in counts)
    log_opening = np.where(clusters == 0, 0, np.where(companions == 0, alone[:, None], beside[:, None]))

    total, occupied = np.full((draws, n), -np.inf), mixtures.distinct[:-draws]
    for span, batch in mixtures.batches():
        here = np.flatnonzero((span.start <= occupied) & (occupied < span.stop))
        owners, starts = np.unique(mixtures.owner[here], return_index=True)
        for near in pieces(points, max(len(here), len(span))):
            values = batch.log_predictive(points[near])
            if span.start == 0:  # The empty cluster comes first.
                total[:, near] = log_opening[:, near] + values[0]
            values = values[occupied[here] - span.start] + np.log(mixtures.counts[here, None])
            values[own[:, near][mixtures.owner[here]] == here[:, None]] = -np.inf
            cells = np.ix_(owners, np.arange(n)[near])
            total[cells] = np.logaddexp(total[cells], np.logaddexp.reduceat(values, starts))
        inside = np.nonzero((span.start <= distinct) & (distinct < span.stop) & (companions > 0))
        for some in blocks(len(inside[0]), points.shape[1]):
            t, i = inside[0][some], inside[1][some]
            stay = batch.left_out(distinct[t, i] - span.start, mixtures.rows.take(t, i), ~np.isnan(points[i]))
            total[t, i] = np.logaddexp(total[t, i], stay + np.log(companions[t, i] - discount[t, 0]))
    total -= np.log(n - 1 - discount * clusters + np.exp(log_opening))
    return np.asarray(np.log(draws) - logsumexp(-total, axis=0))
