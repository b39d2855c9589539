"""Split-merge moves by sequential allocation, after Dahl (2003), abandoned early when they are hopeless.

Two anchors are drawn at random. The other items of their clusters are taken in random order, and each
is given to one anchor's side with probability proportional to size × predictive. If the anchors share
a cluster, the sides are drawn and the split is proposed. If not, the sides are those that the items
have, and the merge is proposed. Either way the ratio for the split is

    R = p(split) / (p(merged) q(sides)).

R can be estimated from the items taken so far. Let r be log R for a split and −log R for a merge, and let
low and high be the least and greatest values that it took on the way. With a margin M that is drawn
before the state is looked at, the move is accepted with probability

    exp min(0, M + low, r, r + M − high).

The reverse move has −r, −high and −low, so the two probabilities are in the ratio exp r, as detailed
balance asks. And a move can be dropped as soon as M + low is too small, which for most is at once.
"""

import math
from typing import Self

import numpy as np

from ...jit import WIDTH, where
from ...jit.lanes import floats
from ...jit.structs import Blocks, Ints, Labels
from .clusters import Clusters, Move, change, clear, close_slot, log_weight, open_slot
from .model import Model, lay_out

# The least margin of a proposal, for each column.
MARGIN = 2.0
# The log odds with which a guided item goes to the nearer anchor.
_GUIDED_LOG_ODDS = 4.0


class SplitMerge(Move):
    """`left` counts proposals."""

    margin: float
    least_quota: int
    order: Labels  # a permutation of the items, shuffled only as far as it is read
    members: Ints  # the items taken so far, anchors first
    sides: Labels  # for each of those, 0 or 1
    block: Blocks  # the items that are being allocated
    choices: Blocks  # the log probability of side 0 and of side 1, and the probability of side 1
    # These stay 0, except in the search for a start, which explains them.
    guided: int
    penalty: float
    item_cost: int

    @classmethod
    def of(cls, model: Model, quota: int, least_quota: int = 1) -> Self:
        order, members, sides = np.tile(np.arange(model.n, dtype=np.int32), (3, 1))
        space = {"block": np.zeros((model.dim, WIDTH)), "choices": np.zeros((3, WIDTH))}
        lists = {"order": order, "members": members, "sides": sides}
        quotas = {"quota": max(quota, least_quota), "least_quota": least_quota}
        return cls(step=split_or_merge, margin=MARGIN * model.dim, **quotas, **lists, **space)

    def tune(self, n: int) -> None:
        """Propose more where more is accepted. The warm-up has made its long attempts, so make fewer."""
        rate = self.accepted / (self.proposed + 100)
        self.quota = max(min(1 + int(2.5 * rate * math.sqrt(n)), 12), self.least_quota)
        self.margin /= 9


def split_or_merge(move: SplitMerge, clusters: Clusters) -> int:
    """Make one proposal."""
    labels, score, size, rng = clusters.labels, clusters.score, clusters.size, clusters.rng
    members, sides, choices, discount = move.members, move.sides, floats(move.choices), clusters.discount
    # The margin has a heavy tail, so that now and then a proposal is followed however badly it starts.
    margin, threshold = move.margin / (1.0 - rng.random()), math.log(1.0 - rng.random())
    guide = int(2 * clusters.model.dim * rng.random()) if move.guided else 0
    spare = clusters.slots[clusters.count + 1 :]
    for index in range(3):
        clear(clusters, spare[index])
    first, second, whole = spare[0], spare[1], spare[2]
    for side in range(2):
        members[side], sides[side] = _next_item(move, clusters, side), side
    left, right = labels[members[0]], labels[members[1]]
    splitting = left == right
    total = size[left] + (0 if splitting else size[right])
    # The prior's ratio, less log q. The second anchor opens a cluster instead of joining the first.
    known = clusters.log_opening[clusters.count - 1 + splitting] - clusters.log_joining[1] - move.penalty
    done, taken, seen, low, high = 0, 2, 2, math.inf, -math.inf
    while True:
        for index in range(done, taken):
            half = second if sides[index] else first
            if index > 1:
                known += clusters.log_joining[size[half]] - clusters.log_joining[index]
            change(clusters, half, members[index], 1)
            change(clusters, whole, members[index], 1)
        # About what the prior will add for the items to come. Without it, a finite mixture's splits would
        # all start as hopeless.
        to_come = discount and discount * math.log((taken - 1.5 * discount) / (total - 1.5 * discount))
        ratio = (known + to_come + score[first] + score[second] - score[whole]) * (1 if splitting else -1)
        low, high = ratio if ratio < low else low, ratio if ratio > high else high
        if margin + low < threshold or taken == total:
            break
        # As the sides settle, more and more items can be allocated from the same predictives.
        done, end = taken, taken + (1 + taken // 2 if taken < 2 * WIDTH else WIDTH)
        while taken < end and taken < total:
            item = members[taken] = _next_item(move, clusters, seen)
            seen += 1
            taken += (labels[item] == left) | (labels[item] == right)
        _weigh_sides(move, clusters, guide, done, taken)
        for index in range(done, taken):
            if splitting:
                sides[index] = rng.random() < choices[2 * WIDTH + index - done]
            else:
                sides[index] = labels[members[index]] == right
            known -= choices[sides[index] * WIDTH + index - done]
    if threshold <= log_acceptance(ratio, low, high, margin):
        for index in range(total):
            labels[members[index]] = (second if sides[index] else first) if splitting else whole
        close_slot(clusters, left)
        if splitting:
            open_slot(clusters, first)
        else:
            close_slot(clusters, right)
        open_slot(clusters, second if splitting else whole)
        move.accepted += 1
    # Setting up a proposal costs about as much as allocating eight items.
    move.proposed, move.left = move.proposed + 1, move.left - 1 - move.item_cost * (taken + 7)
    return WIDTH * (taken + 8)


def log_acceptance(ratio: float, low: float, high: float, margin: float) -> float:
    """The log probability of accepting a move, from its log ratio and that ratio's extremes on the way."""
    return min(min(0.0, margin + low), ratio + min(0.0, margin - high))


def _next_item(move: SplitMerge, clusters: Clusters, seen: int) -> int:
    """One step of the Fisher-Yates shuffle."""
    order, other = move.order, seen + int(clusters.rng.random() * (clusters.model.n - seen))
    order[seen], order[other] = order[other], order[seen]
    return order[seen]


def _weigh_sides(move: SplitMerge, clusters: Clusters, guide: int, start: int, end: int) -> None:
    """Fill `move.choices` for the members from `start` to `end`."""
    rows, dim, members = clusters.model.rows, clusters.model.dim, move.members
    lay_out(clusters.model, members[start:], end - start, move.block)
    if start < move.guided and guide < dim:
        first, second = rows[members[0] * dim + guide], rows[members[1] * dim + guide]
        towards_second = (move.block[guide] - (first + second) / 2) * (second - first)
        # On a grid an item may lie midway. Rounding errors, which depend on the units, must not decide.
        log_odds = where(towards_second > 1e-9, _GUIDED_LOG_ODDS, -_GUIDED_LOG_ODDS)
    else:
        for side in range(2):
            half = clusters.slots[clusters.count + 1 + side]
            move.choices[side] = log_weight(clusters, half, move.block, 0)
        log_odds = move.choices[1] - move.choices[0]
    top = max(log_odds, 0.0)
    lesser = math.exp(log_odds - top - top)
    move.choices[0] = 0.0 - top - math.log(1.0 + lesser)
    move.choices[1] = move.choices[0] + log_odds
    move.choices[2] = where(log_odds > 0.0, 1.0, lesser) / (1.0 + lesser)
