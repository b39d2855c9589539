"""Where chains start. Nothing here need leave the posterior unchanged, and none of it is recorded."""

import numpy as np
from scipy.special import logsumexp

from ...models import PartitionPrior
from ...models.protocol import Floats
from .chain import Chain, Schedule
from .clusters import NEW, UNSEATED
from .gibbs import log_seating_weights
from .model import Model
from .progress import check_stop
from .split_merge import SplitMerge

# Default starts take these numbers of clusters in turn.
START_COUNTS = (30, 20, 40, 25)
# A sample settles for this many iterations at first, and after each time that it is tripled.
_FIRST_STAGE, _LATER_STAGES = 50, 10
# The first half of a warm-up, up to this many iterations, is a search with many more proposals.
_SEARCH_ITERATIONS = 30
# Seeds are chosen among this many rows.
_SAMPLE = 2000
# One column is a row of clusters if it is this many times as wide as another.
_LONG = 8
_ROWS_AT_ONCE = 2**14


def _scales(rows: Floats) -> Floats:
    """One wild value must not flatten its column, and most of a column may be one value."""
    scale = np.quantile(np.abs(rows - np.median(rows, axis=0)), 0.9, axis=0)
    return np.where(scale > 0, scale, 1)


def scattered(rows: Floats, count: int, rng: np.random.Generator, rescale: bool = True) -> np.ndarray:
    """Label each row by the nearest of at most `count` seeds, which are spread out as in k-means++."""
    sample = rows[rng.permutation(len(rows))[:_SAMPLE]]
    centre, scale = np.median(sample, axis=0), _scales(sample) if rescale else 1
    sample = (sample - centre) / scale
    seeds, distance = [sample[0]], np.full(len(sample), np.inf)
    while len(seeds) < count:
        distance = np.minimum(distance, np.square(sample - seeds[-1]).sum(axis=1))
        if not distance.any():
            break
        seeds.append(sample[rng.choice(len(sample), p=distance / distance.sum())])
    points = np.transpose(seeds)
    half_norms = np.square(points).sum(axis=0) / 2
    pieces = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    return np.concatenate(
        [((piece - centre) / scale @ points - half_norms).argmax(axis=1) for piece in pieces]
    )


def _searching(
    model: Model, labels: np.ndarray, prior: PartitionPrior, schedule: Schedule, rng: np.random.Generator
) -> Chain:
    """A chain whose warm-up opens with a search, if it makes split-merge proposals at all."""
    chain, n, d = Chain(model, labels, prior, schedule, rng), model.n, model.dim
    if "split-merge" in chain.moves:
        # Its quota counts the items that it allocates, so it goes on for as long as proposals are cheap.
        search = SplitMerge.of(model, quota=min(12 * n, 2 * n + 2000, n // 8 + 24_000))
        search.item_cost, search.margin = 1, 10 * search.margin
        # Among many columns of noise, the predictives of a few items seldom find the column that matters.
        # So half of the proposals first allocate this many items by one column alone.
        search.guided = 10 * d
        # Two pieces of a large cluster can fit its noise well enough to resist merging for long.
        search.penalty = (d + 2) * min(n / 2000, 5)
        until = min(_SEARCH_ITERATIONS, schedule.warmup // 2) - schedule.warmup
        chain.phases.insert(0, (until, [*chain.phases[0][1], search]))
    return chain


def _settled(
    model: Model, labels: np.ndarray, iterations: int, prior: PartitionPrior, rng: np.random.Generator
) -> Chain:
    chain = _searching(model, labels, prior, Schedule(0, iterations, 1, "both"), rng)
    while chain.phases:
        check_stop()
        chain.run(0)
    return chain


def _log_mass(chain: Chain) -> float:
    """Estimate log p(X, partitions like this one), as log p(X, s) − Σ log p(s_k | the other labels)."""
    clusters, log_weights = chain.clusters, log_seating_weights(chain.clusters)
    labels, slots = clusters.labels[: len(log_weights)], clusters.slots[: clusters.count + 1]
    own = log_weights[np.arange(len(labels)), np.where(clusters.size[labels] == 1, NEW, labels)]
    entropy = np.sum(logsumexp(log_weights[:, slots], axis=1) - own)
    return chain.prior.log_probability(clusters.size[slots[1:]]) + clusters.score[slots[1:]].sum() + entropy


def _best_search(model: Model, count: int, prior: PartitionPrior, rng: np.random.Generator) -> Chain:
    """Splitting one cluster and merging `count` of them get stuck in different ways, so try both."""
    # The rows are in the units of the prior's clusters. Rescaling would hide a long row of those.
    scales = _scales(model.rows)[: model.factors[0].dim]
    rescale = scales.max() < _LONG * scales.min()

    def search(seeds: int) -> Chain:
        return _settled(model, scattered(model.rows, seeds, rng, rescale), _FIRST_STAGE, prior, rng)

    rivals = [search(1), search(count)]
    # If few seeds proved superfluous, there may have been too few, unless the search tripled them.
    while 0.7 * count < rivals[-1].clusters.count < 3 * count and 3 * count < min(
        model.n, prior.most_clusters
    ):
        count *= 3
        rivals.append(search(count))
    return max(rivals, key=_log_mass)


def searched(model: Model, count: int, prior: PartitionPrior, rng: np.random.Generator) -> np.ndarray:
    """Find a partition of high probability for a random sample of the items, and add the rest in stages.

    A sample is used because, with many items, a cluster that starts in pieces takes thousands of sweeps to
    become whole. The last items to be added are left `UNSEATED`, for the chain's first sweep.
    """
    n, d = model.rows.shape
    order, labels = rng.permutation(n), np.full(n, UNSEATED, np.int32)
    size = min(n, 1000 + 300 * d)
    chain = _best_search(model.of_items(order[:size]), count, prior, rng)
    while True:
        labels[order[:size]] = chain.clusters.labels[:size]
        size *= 3
        if 1.5 * size > n:
            return labels
        chain = _settled(model.of_items(order[:size]), labels[order[:size]], _LATER_STAGES, prior, rng)


def start_chain(
    model: Model,
    index: int,
    init: int | np.ndarray | None,
    prior: PartitionPrior,
    schedule: Schedule,
    seed: np.ndarray,
) -> Chain:
    """Start the chain with this index from its labels, from a number of clusters, or by default."""
    rng = np.random.default_rng(seed)
    if init is None:
        count = int(min(START_COUNTS[index % len(START_COUNTS)], prior.most_clusters))
        both = schedule.moves == "both"
        labels = searched(model, count, prior, rng) if both else scattered(model.rows, count, rng)
    elif isinstance(init, int):
        labels = scattered(model.rows, init, rng)
    else:
        labels = np.unique(init, return_inverse=True)[1]
    return _searching(model, labels, prior, schedule, rng)
