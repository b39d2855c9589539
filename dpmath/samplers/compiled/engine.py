"""The compiled loop: each iteration gives every move its turn, and then records a draw.

It can stop between any two steps, and where it stops has no effect on the draws.
"""

import math
from collections.abc import Callable
from typing import Self

from ...jit.structs import Ints, Labels, Struct
from ...models.protocol import Floats
from .clusters import Clusters, Move, has_room
from .gaps import Gapped

# Every cluster is computed afresh this often, so that rounding errors cannot add up.
REBUILD_EVERY = 200
TRACED = ("n_clusters", "log_alpha", "discount", "log_score")


class Engine(Struct):
    advance: Callable[[Self, Clusters], int]
    moves: list[Move]
    n_moves: int
    turn: int  # the move in hand
    iteration: int  # The warm-up's are negative.
    until: int
    work: int  # how much one call may do
    # The prior's factors in the score, by `PartitionPrior.log_count_factors`:
    discounts: Floats
    n_discounts: int
    count_scores: Floats  # (count, discount), NaN until it is needed
    # What is recorded:
    trace: Floats  # (draw, TRACED)
    n_traced: int
    thin: int
    kept: Labels  # (kept draw, item)
    n_kept: int
    gapped: Gapped  # Of its cells, those in `gaps` are kept with the labels.
    gaps: Ints
    n_gaps: int
    fills: Floats  # (kept draw, gap)
    best_score: float
    best_labels: Labels


def advance(engine: Engine, clusters: Clusters) -> int:
    """Run until the work, the room or the iterations run out. Return 1 to ask for a count's score."""
    work = engine.work
    while work > 0 and has_room(clusters):
        if clusters.stale:
            clusters.rebuild(clusters)
        if engine.iteration == engine.until:
            break
        if engine.turn < engine.n_moves:
            move = engine.moves[engine.turn]
            if move.left <= 0:
                move.left = move.quota
            work -= move.step(move, clusters)
            engine.turn += move.left <= 0
            continue
        if engine.iteration >= 0:
            if math.isnan(engine.count_scores[clusters.count * engine.n_discounts]):
                return 1
            _record(engine, clusters)
        engine.iteration, engine.turn = engine.iteration + 1, 0
        if engine.iteration % REBUILD_EVERY == 0:
            clusters.stale = True
            for slot in range(1, clusters.capacity):
                clusters.score[slot] = math.nan
    return 0


def _record(engine: Engine, clusters: Clusters) -> None:
    score, n = -math.inf, clusters.model.n
    for node in range(engine.n_discounts):
        term = engine.count_scores[clusters.count * engine.n_discounts + node]
        for position in range(1, clusters.count + 1):
            slot = clusters.slots[position]
            term += clusters.score[slot] + math.lgamma(clusters.size[slot] - engine.discounts[node])
        high, low = (term, score) if term > score else (score, term)
        score = high + math.log1p(math.exp(low - high)) if node else term
    row = engine.trace[4 * engine.n_traced :]
    row[0], row[1], row[2], row[3] = clusters.count, clusters.log_alpha, clusters.discount, score
    engine.n_traced += 1
    if score > engine.best_score:
        engine.best_score = score
        for item in range(n):
            engine.best_labels[item] = clusters.labels[item]
    if engine.iteration % engine.thin == 0:
        for gap in range(engine.n_gaps):
            engine.fills[engine.n_kept * engine.n_gaps + gap] = engine.gapped.cells[engine.gaps[gap]]
        kept, engine.n_kept = engine.kept[engine.n_kept * n :], engine.n_kept + 1
        for item in range(n):
            kept[item] = clusters.labels[item]
