"""The collapsed Gibbs sweep (``mixture.collapsed``), a block of items at a time.

Most items stay where they are, which changes nothing. So the weights of a whole block are computed at
once, and only the first item that moves is dealt with. The weights that it changed are computed again
before the items after it are looked at, so this is the ordinary sweep, in order.
"""

import math
from typing import Self

import numpy as np

from ...jit import WIDTH, where
from ...jit.lanes import first_lane, floats, lanes_at, matching, repeat
from ...jit.randomness import uniforms
from ...jit.structs import Blocks, Ints
from ...models.protocol import Floats
from .clusters import NEW, UNSEATED, Clusters, Move, change, clear, has_room, log_predictive, set_in_use

# While a block's total weights stay within this factor of 1, no weight that matters is clipped by exp.
_SAFE_RANGE = 1e100


class Gibbs(Move):
    """`left` counts items. An item that changes its company counts as accepted."""

    changed: Ints  # the slots whose weights the last item changed
    frozen: int  # whether to weigh the items and move none
    log_usual: Blocks  # each item's total weight, averaged over the last sweeps of the warm-up
    learning: float  # the share of this sweep in that average

    @classmethod
    def of(cls, n: int) -> Self:
        log_usual = np.append(np.zeros(n), np.full(-n % WIDTH, np.inf))
        return cls(step=reseat, quota=n, changed=np.zeros(3), log_usual=log_usual)


def reseat(move: Gibbs, clusters: Clusters) -> int:
    """Reassign the rest of one block's items, or as many as can be without attention."""
    model, weights, log_weights = clusters.model, clusters.weights, clusters.log_weights
    start = model.n - move.left
    block = start // WIDTH
    first = block * WIDTH
    end = first + WIDTH if first + WIDTH < model.n else model.n
    waiting = (1 << (end - first)) - (1 << (start - first))
    chances = uniforms(clusters.rng, WIDTH)
    slots, n_slots, moved = clusters.slots, clusters.count + 1, 0
    unit, stay, alone = repeat(-math.inf), repeat(0.0), 0
    while True:
        # NEW comes last. An item that sits alone stays by opening a cluster, and has one fewer beside it.
        for index in range(n_slots - 1, -1, -1):
            slot = slots[index]
            size, members = clusters.size[slot], matching(clusters.labels, block, slot)
            alone = alone | members if size == 1 else alone & ~members
            log_weight = log_predictive(clusters, slot, model.blocks[block * model.dim :], members)
            if slot == NEW:
                opening = clusters.log_opening[clusters.count - 1 :]
                log_weight += where(alone, opening[0], opening[1])
            else:
                log_weight += where(members, clusters.log_joining[size - 1], clusters.log_joining[size])
            log_weights[slot] = log_weight = where(members & alone, -math.inf, log_weight)
            if not moved:
                unit = max(log_weight, unit)
        for index in range(n_slots - 1, -1, -1):
            slot = slots[index]
            weight = math.exp(log_weights[slot] - unit)
            own = alone if slot == NEW else matching(clusters.labels, block, slot)
            stay, weights[slot] = where(own, weight, stay), where(own, 0.0, weight)
        leave = repeat(0.0)
        for position in range(clusters.count + 1):
            leave += weights[clusters.slots[position]]
        total = stay + leave
        if moved and waiting & ~((total > 1 / _SAFE_RANGE) & (repeat(_SAFE_RANGE) > total)):
            end = first + first_lane(waiting)
            break
        if move.learning and not moved:
            usual = move.log_usual[block]
            learned = usual + move.learning * (unit + math.log(total) - usual)
            move.log_usual[block] = where(waiting, learned, usual)
        thresholds = lanes_at(chances) * total
        leaving = waiting & (leave > thresholds)
        if not leaving or move.frozen:
            break
        lane = first_lane(leaving)
        moved, waiting = moved + 1, waiting & (-2 << lane)
        n_slots = _move(clusters, first + lane, _destination(clusters, lane, thresholds[lane]), move.changed)
        slots = move.changed
        if clusters.stale or not has_room(clusters) or not waiting:
            end = first + lane + 1
            break
    move.left, move.proposed, move.accepted = (
        model.n - end,
        move.proposed + end - start,
        move.accepted + moved,
    )
    return WIDTH * (clusters.count + 1) * (1 + moved)


def _destination(clusters: Clusters, lane: int, threshold: float) -> int:
    """The first cluster at which the running total of an item's weights passes a threshold."""
    total, position = 0.0, 0
    for earlier in range(clusters.count):
        total += floats(clusters.weights)[clusters.slots[earlier] * WIDTH + lane]
        position += total <= threshold
    return clusters.slots[position]


def _move(clusters: Clusters, item: int, target: int, changed: Ints) -> int:
    """Move an item. List the slots whose weights that changes, with NEW first, and return how many."""
    source = clusters.labels[item]
    left = clusters.size[source] - 1 if source != UNSEATED else -1
    if target == NEW:
        target = clear(clusters, clusters.slots[clusters.count + 1])
        set_in_use(clusters, target, 1)
    # Opening weighs differently once the number of clusters changes, or who sits alone.
    changed[0], listed = NEW, 1 if (clusters.size[target] <= 1) | (left <= 1) else 0
    clusters.labels[item] = changed[listed] = target
    change(clusters, target, item, 1)
    if left > 0:
        change(clusters, source, item, -1)
        clusters.stale, changed[listed + 1] = math.isnan(clusters.score[source]), source
    elif left == 0:
        set_in_use(clusters, source, -1)
    return listed + 1 + (left > 0)


def log_seating_weights(clusters: Clusters) -> Floats:
    """Each item's log weights in the sweep, by slot. The clusters must not be stale."""
    move, blocks = Gibbs.of(n := clusters.model.n), []
    move.left, move.frozen = n, True
    while move.left:
        move.call("step", clusters)
        blocks.append(clusters.log_weights.copy())
    return np.hstack(blocks).T[:n]
