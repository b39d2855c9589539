"""One partition to stand for many draws: the one with the least expected variation of information.

With f(m) = m log m, the variation of information between partitions a and b of n rows is

    VI(a, b) = [Σ_k f(|a_k|) + Σ_j f(|b_j|) − 2 Σ_kj f(|a_k ∩ b_j|)] / n.

Its mean over the draws b needs only the table of overlaps |a_k ∩ b_j|, never an n × n matrix.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from dpmath.posterior.labels import blocks, by_size, evenly, number_through

CANDIDATES = 8  # draws tried as starting points
DESCENTS = 4  # the best is improved, and then cut up by each of the next best and improved again
THOROUGH = 10**6  # labels; past this a start costs more, and matters less, so one descent is made
NEGLIGIBLE = 1e-6  # a step that gains less variation of information than this is the last
CELLS = 2**21  # in a table of overlaps; rows move to, and merges join, as many of the largest clusters as fit
FEWEST_DRAWS = 16  # draws are thinned no further to make that table fit
ROUNDING = 1e-9
STRAY_ROWS = 4


def _f(counts: np.ndarray) -> np.ndarray:
    return counts * np.log(np.maximum(counts, 1))


def _growth(counts: np.ndarray) -> np.ndarray:
    """What one more row adds to f."""
    return _f(counts + 1) - _f(counts)


class Draws:
    """Partitions of the same rows. Rows that are together in every one are held once, with a weight."""

    def __init__(self, draws: np.ndarray) -> None:
        # A row's signature is a sum of random 64-bit words, one for its cluster in each draw.
        words = np.random.default_rng(0).integers(2**64, size=(len(draws), int(draws.max()) + 1), dtype="u8")
        signature = np.zeros(draws.shape[1], dtype="u8")
        for word, draw in zip(words, draws, strict=True):
            signature += word.take(draw)
        _, self.group_of_row, counts = np.unique(signature, return_inverse=True, return_counts=True)
        self.example = np.empty(len(counts), dtype=np.intp)
        self.example[self.group_of_row] = np.arange(len(signature))
        self.weights = counts.astype(float)
        self.clusters, owner = number_through(draws[:, self.example])
        self.total = len(owner)

    def count(self, columns: np.ndarray, width: int) -> np.ndarray:
        """How many rows each cluster of each draw has in each of ``width`` columns."""
        table = np.zeros(self.total * width)
        for block in blocks(len(self.clusters), len(columns)):
            cells = self.clusters[block] * np.intp(width) + columns
            table += np.bincount(cells.ravel(), np.tile(self.weights, len(cells)), len(table))
        return table.reshape(self.total, width)


@dataclass
class Candidate:
    """A partition of the groups of ``draws``, numbered by size, with its overlaps."""

    draws: Draws
    labels: np.ndarray

    def __post_init__(self) -> None:
        sizes = np.bincount(self.labels, self.draws.weights)
        order = np.argsort(-sizes, kind="stable")
        self.labels = np.argsort(order)[self.labels]
        self.sizes = sizes[order[: np.count_nonzero(sizes)]]
        self.width = min(len(self.sizes), max(CELLS // self.draws.total, 8))
        self.overlaps = self.draws.count(np.minimum(self.labels, self.width), self.width + 1)[:, :-1]
        # Past the largest clusters the table would be nearly all zeros, so only its occupied cells are made.
        self.rest = np.flatnonzero(self.labels >= self.width)
        self.rest_overlaps: np.ndarray = np.zeros(0)
        self.rest_cell = np.zeros((len(self.draws.clusters), 0), dtype=int)
        if len(self.rest):
            cells = self.draws.clusters[:, self.rest] * np.intp(len(self.sizes)) + self.labels[self.rest]
            self.rest_cell = np.unique(cells, return_inverse=True)[1].reshape(cells.shape)
            weights = np.tile(self.draws.weights[self.rest], len(cells))
            self.rest_overlaps = np.bincount(self.rest_cell.ravel(), weights)

    @cached_property
    def loss(self) -> float:
        """n times the mean variation of information to the draws, less the part that no choice changes."""
        shared = _f(self.overlaps[self.overlaps > 1]).sum() + _f(self.rest_overlaps).sum()
        return float(_f(self.sizes).sum() - 2 * shared / len(self.draws.clusters))

    def own(self, table: np.ndarray, rest: np.ndarray, block: slice) -> np.ndarray:
        """For a block of draws, the entry that each group falls in, of tables shaped like the overlaps."""
        values = table.take(self.draws.clusters[block] * self.width + np.minimum(self.labels, self.width - 1))
        values[:, self.rest] = rest[self.rest_cell[block]]
        return values

    def merged(self) -> "Candidate | None":
        """Merge every pair of clusters that it pays to merge, the best first and each cluster once."""
        # Only a draw's cluster that straddles two of ours can reward a merge.
        straddling = self.overlaps[np.count_nonzero(self.overlaps, axis=1) > 1]
        a, b = np.nonzero(np.triu(straddling.T @ straddling, 1))
        change = _f(self.sizes[a] + self.sizes[b]) - _f(self.sizes[a]) - _f(self.sizes[b])
        alone = _f(straddling).sum(axis=0)
        for block in blocks(len(a), len(straddling) + 1):
            together = _f(straddling[:, a[block]] + straddling[:, b[block]]).sum(axis=0)
            change[block] -= 2 * (together - alone[a[block]] - alone[b[block]]) / len(self.draws.clusters)
        if not (change < -ROUNDING).any():
            return None
        into, free = np.arange(len(self.sizes)), np.ones(self.width, dtype=bool)
        for pair in np.argsort(change)[: np.count_nonzero(change < -ROUNDING)]:
            if free[a[pair]] and free[b[pair]]:
                into[b[pair]] = a[pair]
                free[[a[pair], b[pair]]] = False
        return Candidate(self.draws, into[self.labels])

    def moved(self) -> "Candidate | None":
        """Move rows to the cluster, or the new cluster, that would suit each best if it moved alone."""
        clusters, groups = self.draws.clusters, np.arange(len(self.labels))
        arriving = _growth(self.overlaps)
        leaving = _growth(self.overlaps - 1), _growth(self.rest_overlaps - 1)
        stay = _growth(self.sizes - 1)[self.labels]
        for block in blocks(len(clusters), len(groups)):
            stay -= 2 * self.own(*leaving, block).sum(axis=0) / len(clusters)
        target, change = np.empty_like(groups), np.empty_like(stay)
        for block in blocks(len(groups), len(clusters) * self.width):
            shared = arriving.take(clusters[:, block], axis=0).sum(axis=0)
            cost = _growth(self.sizes[: self.width]) - 2 * shared / len(clusters)
            cost[self.labels[block, None] == np.arange(self.width)] = np.inf
            target[block], change[block] = cost.argmin(axis=1), cost.min(axis=1)
        # A cluster of its own costs a row nothing.
        target = np.where(change > 0, len(self.sizes) + groups, target)
        change = np.minimum(change, 0) - stay
        movers = np.flatnonzero(change < -ROUNDING)
        movers = movers[np.argsort(change[movers])]
        # Moves that each pay may not pay together, so fall back on fewer and fewer of the best.
        while len(movers):
            labels = self.labels.copy()
            labels[movers] = target[movers]
            candidate = Candidate(self.draws, labels)
            if candidate.loss < self.loss - ROUNDING:
                return candidate
            movers = movers[: (len(movers) + 2) // 4]
        return None

    def descend(self) -> "Candidate":
        """Merge and move for as long as it pays."""
        current, gain = self, np.inf
        # A draw's ragged borders make merges look better than they are, and none is undone. So tidy first.
        for _ in range(2):
            current = current.moved() or current
        while True:
            better = current.merged() or (current.moved() if gain > NEGLIGIBLE else None)
            if better is None:
                return current
            current, gain = better, (current.loss - better.loss) / self.sizes.sum()


def least_expected_loss(draws: np.ndarray, best: np.ndarray) -> np.ndarray:
    """Search for the partition closest on average to ``draws`` (draw, n), from ``best`` and from draws.

    No method finds the minimum for certain. This one stops where neither merging two clusters nor moving
    rows lowers the mean, and then tries to get further by splitting its clusters as other draws do.
    """
    clusters = int(np.count_nonzero(np.bincount(best)))
    draws = draws[evenly(len(draws), max(CELLS // clusters**2, FEWEST_DRAWS))]
    held = Draws(draws)
    tried, descents = (CANDIDATES, DESCENTS) if held.clusters.size <= THOROUGH else (2, 1)
    starts = [best, *draws[evenly(len(draws), tried)]]
    candidates = {Candidate(held, start[held.example]).loss: start[held.example] for start in starts}
    first, *others = (candidates[loss] for loss in sorted(candidates)[:descents])
    winner = Candidate(held, first).descend()
    for other in others:
        pieces = np.unique(winner.labels * (int(other.max()) + 1) + other, return_inverse=True)[1]
        winner = min(winner, Candidate(held, pieces).descend(), key=attrgetter("loss"))
    winner = min(Candidate(held, np.zeros_like(held.example)), winner, key=attrgetter("loss"))
    return by_size(winner.labels[held.group_of_row])


def reported(draws: np.ndarray, best: np.ndarray) -> np.ndarray:
    """The partition that stands for the draws."""
    return without_undecided_strays(draws, least_expected_loss(draws, best))


def stray_clusters(sizes: np.ndarray) -> np.ndarray:
    """Which clusters hold only a few rows of a table with many."""
    return sizes <= min(STRAY_ROWS, sizes.sum() / 100, sizes.max() - 1)


def without_undecided_strays(draws: np.ndarray, partition: np.ndarray) -> np.ndarray:
    """Move each stray row that most draws put among the rows of a main cluster to the commonest of those.

    The variation of information hedges: a row torn between two large clusters costs no more alone than in
    either. A row that most draws do set apart stays apart.

    Examples
    --------
    >>> draws = np.array([[0] * 60 + [1] * 60 + [side, 2] for side in (0, 1, 1)])
    >>> without_undecided_strays(draws, np.array([0] * 60 + [1] * 60 + [2, 3]))[-3:]
    array([0, 0, 2])
    """
    is_stray = stray_clusters(np.bincount(partition))[partition]
    strays, main = np.flatnonzero(is_stray), partition[~is_stray]
    width = int(main.max()) + 1
    # Among thousands of clusters, small ones are the rule and not strays.
    if not len(strays) or (len(strays) + int(draws.max())) * width > CELLS:
        return partition
    votes = np.zeros((len(strays), width))
    for draw in draws:
        cells = draw[~is_stray].astype(np.intp) * width + main
        overlaps = np.bincount(cells, minlength=(int(draw.max()) + 1) * width).reshape(-1, width)
        company = overlaps[draw[strays]]
        votes[np.arange(len(strays)), company.argmax(axis=1)] += company.any(axis=1)
    labels = partition.copy()
    labels[strays] = np.where(2 * votes.sum(axis=1) > len(draws), votes.argmax(axis=1), labels[strays])
    return by_size(labels)


def agreement(draws: np.ndarray, partition: np.ndarray) -> Iterator[np.ndarray]:
    """For each draw, the rows most of whose companions are from their own cluster in ``partition``.

    A draw that leaves a row alone agrees only if ``partition`` does too.
    """
    solitary = np.bincount(partition)[partition] == 1
    for draw in draws:
        cells = draw.astype(np.intp) * (partition.max() + 1) + partition
        if cells.max() > 8 * len(cells):
            cells = np.unique(cells, return_inverse=True)[1]
        companions = np.bincount(draw)[draw] - 1
        from_home = np.bincount(cells)[cells] - 1
        yield np.where(companions == 0, solitary, 2 * from_home > companions)


def certainty(draws: np.ndarray, partition: np.ndarray) -> np.ndarray:
    """For each row, the share of draws that are in `agreement` with ``partition``."""
    return sum(agreement(draws, partition), np.zeros(len(partition))) / len(draws)


def stability(draws: np.ndarray, partition: np.ndarray, rejoined: bool = True) -> np.ndarray:
    """For each cluster, the mean overlap with its counterpart in a draw: rows in both, over rows in either.

    The counterpart is the union of the draw's clusters that have more rows of this cluster than of any other.
    So a draw that only cuts a cluster into pieces keeps it, and one that merges two loses the smaller.
    Unless ``rejoined``, it is only the best of them.

    >>> stability(np.array([[0, 0, 1, 2, 2], [0, 0, 0, 0, 0]]), np.array([0, 0, 0, 1, 1]))
    array([0.8, 0.5])
    """
    sizes, (clusters, owner) = np.bincount(partition), number_through(draws)
    cells = (clusters * np.intp(len(sizes)) + partition).ravel()
    if len(owner) * len(sizes) > CELLS:
        cells, counts = np.unique(cells, return_counts=True)
    else:
        counts = np.bincount(cells)
        cells, counts = np.flatnonzero(counts), counts[counts > 0]
    cluster, home = np.divmod(cells, len(sizes))
    largest = np.lexsort((-counts, cluster))[np.searchsorted(cluster, np.arange(len(owner)))]
    pair, which = np.unique(owner * len(sizes) + home[largest], return_inverse=True)
    both, drawn = counts[largest], np.bincount(cluster, counts)
    if rejoined:
        both, drawn = np.bincount(which, both)[which], np.bincount(which, drawn)[which]
    overlaps = np.zeros(len(pair))
    np.maximum.at(overlaps, which, both / (drawn + sizes[home[largest]] - both))
    return np.bincount(pair % len(sizes), overlaps, len(sizes)) / len(draws)


def adjusted_rand_index(a: np.ndarray, b: np.ndarray) -> float:
    """How far two partitions agree on pairs of rows: 1 if on all, and 0 if no more than by chance.

    This is not scikit-learn's because importing that takes longer than a whole fit of a small table.
    """
    first, second, both, every = (
        float(np.square(np.unique(labels, return_counts=True)[1]).sum() - len(a))
        for labels in (a, b, a * (b.max() + 1) + b, 0 * a)
    )
    if first == second == both:
        return 1.0
    return (both - first * second / every) / ((first + second) / 2 - first * second / every)


def together(draws: np.ndarray) -> np.ndarray:
    """For every pair of rows, the share of ``draws`` (draw, n) in which they are in one cluster."""
    n = draws.shape[1]
    shares = np.zeros((n, n))
    for block in blocks(len(draws), n * (int(draws.max()) + 1) // 16 + 1):
        members = membership(draws[block])[0]
        for rows in blocks(n, n // 8 + 1):
            shares[rows] += members[:, rows].T @ members
    shares /= len(draws)
    return shares


def membership(draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A 0/1 matrix with a line for each cluster of each draw, and the draw that each line belongs to."""
    clusters, owner = number_through(draws)
    members = np.zeros((len(owner), draws.shape[1]), dtype=np.float32)
    members[clusters, np.arange(draws.shape[1])] = 1
    return members, owner


def distances(draws: np.ndarray) -> np.ndarray:
    """The variation of information, in bits, between every two of ``draws`` (draw, n).

    Examples
    --------
    >>> distances(np.array([[0, 0, 0, 0], [0, 0, 1, 1]]))
    array([[0., 1.],
           [1., 0.]])
    """
    count, n = draws.shape
    clusters, owner = number_through(draws)
    starts = np.searchsorted(owner, np.arange(count + 1))
    f = _f(np.arange(n + 1))
    shared = np.zeros((count, count))
    for t in range(count):
        # A row that sits alone adds f(1) = 0. Under a large α most do, and the table would have n² cells.
        own = clusters[t] - starts[t]
        several = np.bincount(own) > 1
        rows, width = np.flatnonzero(several[own]), max(int(several.sum()), 1)
        cells = (clusters[: t + 1, rows] * np.intp(width) + (several.cumsum() - 1)[own[rows]]).ravel()
        terms = f.take(np.bincount(cells, minlength=starts[t + 1] * width))
        shared[t, : t + 1] = shared[: t + 1, t] = np.add.reduceat(terms, starts[: t + 1] * width)
    own = shared.diagonal()
    return (own[:, None] + own - 2 * shared) / (n * np.log(2))
