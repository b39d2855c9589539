"""The move that redraws the prior's own parameters, by the function that the reference sampler calls too."""

import math
from collections.abc import Callable
from typing import Self

import numpy as np

from ...jit.randomness import Random
from ...jit.structs import Ints
from ...models import PartitionPrior
from ...models.protocol import Floats
from .clusters import Clusters, Move


class Parameters(Move):
    """It is a Gibbs step, so it is always accepted."""

    redraw: Callable[[Floats, Ints, int, int, Random], None]
    log_opening: Callable[[Floats, int], float]
    values: Floats
    sizes: Ints

    @classmethod
    def of(cls, prior: PartitionPrior, n: int) -> Self:
        own = {"redraw": prior.redraw, "log_opening": prior.log_opening_at, "values": [0, 0, *prior.settings]}
        return cls(step=redraw_parameters, quota=1, sizes=np.zeros(n, int), **own)


def redraw_parameters(move: Parameters, clusters: Clusters) -> int:
    values, n = move.values, clusters.model.n
    values[0], values[1] = clusters.log_alpha, clusters.discount
    for index in range(clusters.count):
        move.sizes[index] = clusters.size[clusters.slots[index + 1]]
    move.redraw(values, move.sizes, clusters.count, n, clusters.rng)
    for count in range(1, clusters.capacity):
        clusters.log_opening[count] = move.log_opening(values, count)
    for size in range(1, n + 1 if values[1] != clusters.discount else 0):
        clusters.log_joining[size] = math.log(size - values[1])
    clusters.log_alpha, clusters.discount = values[0], values[1]
    move.proposed, move.accepted, move.left = move.proposed + 1, move.accepted + 1, 0
    return clusters.capacity
