"""The exact transition matrix of each compiled move leaves the enumerated posterior unchanged.

A move is a function of the uniform numbers that it is given, and is constant on boxes of them. The sides
of those boxes are found by bisection, so every probability comes from the compiled code's own decisions.
"""

import math
from collections.abc import Callable
from typing import Self

import numpy as np
import pytest

import dpmath as dp
from dpmath.jit.structs import Labels, Struct
from dpmath.models.protocol import Floats
from dpmath.samplers.compiled import probes
from dpmath.samplers.compiled.clusters import Clusters, Move, rebuild
from dpmath.samplers.compiled.gibbs import Gibbs
from dpmath.samplers.compiled.split_merge import SplitMerge
from dpmath.samplers.state import in_order_of_appearance
from tests.samplers import evidence

ALMOST_ONE = np.nextafter(1, 0)


class Script(Struct):
    """Stands in for the generator, whose first two fields it shares, and searches along one uniform."""

    state: int
    next_double: Callable[[Self], float]
    uniforms: Floats
    used: int
    search: Callable[[Self, Clusters], int]
    move: Move
    start: Labels
    choices: Labels  # The move's own record of what it chose.
    index: int
    low: float
    high: float


def _next_uniform(script):
    script.used += 1
    return script.uniforms[script.used - 1]


def _outcome(script, clusters):
    """Make the move from the start, and return a number that identifies every choice made on the way."""
    for slot in range(clusters.capacity):
        clusters.slots[slot], clusters.position[slot], clusters.score[slot] = slot, slot, math.nan
    clusters.count = script.used = code = 0
    for item in range(4):
        clusters.labels[item] = script.start[item] + 1
        clusters.count = max(clusters.count, script.start[item] + 1)
        script.choices[item], script.choices[4 + item] = item, 0
    rebuild(clusters)
    script.move.left = script.move.quota
    script.move.step(script.move, clusters)
    for item in range(4):
        code = ((code * 32 + clusters.labels[item]) * 8 + script.choices[item]) * 2 + script.choices[4 + item]
    return code


def _find_end_of_box(script, clusters):
    """How far one uniform can rise from `low` with the same outcome. It is left half way there."""
    inside, outside, code = script.low, 1.0, -1
    for step in range(56):
        middle = script.low if step == 0 else min((inside + outside) / 2, ALMOST_ONE)
        script.uniforms[script.index] = (script.low + outside) / 2 if step == 55 else middle
        found = _outcome(script, clusters)
        if step == 0:
            code = found
        elif step < 55:
            inside, outside = (middle, outside) if found == code else (inside, middle)
    script.high = outside
    return 0


def transition_matrix(X, base, prior, exact, move, order, fixed=None):
    """The move's matrix, among the partitions that the prior allows. `order` lists the uniforms that vary."""
    clusters = probes.built(X, np.zeros(4, int), base, prior)
    clusters.enlarge(prior)
    clusters.rng = script = Script(next_double=_next_uniform, search=_find_end_of_box, move=move)
    script.state, script.uniforms, script.choices = script.address, np.zeros(64), np.zeros(8)
    if isinstance(move, SplitMerge):
        move.order, move.sides = script.choices[:4], script.choices[4:]
    for index, value in (fixed or {}).items():
        script.uniforms[index] = value
    row = {tuple(labels): i for i, labels in enumerate(exact.partitions)}
    matrix, allowed = np.zeros((len(row), len(row))), exact.probabilities > 0

    def explore(start, indices, probability):
        if not indices:
            end = in_order_of_appearance(clusters.labels[:4].tolist())
            matrix[start, row[tuple(end)]] += probability
            return
        low = 0.0
        while low < ALMOST_ONE:
            script.uniforms[list(indices)], script.index, script.low = ALMOST_ONE, indices[0], low
            script.call("search", clusters)
            high = script.high
            explore(start, indices[1:], probability * (high - low))
            low = high

    for start in np.flatnonzero(allowed):
        script.start = exact.partitions[start]
        explore(start, order, 1.0)
    matrix = matrix[np.ix_(allowed, allowed)]
    np.testing.assert_allclose(matrix.sum(axis=1), 1, rtol=0, atol=1e-12)
    return matrix, exact.probabilities[allowed]


@evidence.every_case
@evidence.every_fixed_prior
def test_the_sweep_leaves_the_posterior_unchanged(case, prior):
    X, base = evidence.CASES[case]
    matrix, law = transition_matrix(
        X, base, prior, dp.exact_posterior(X, base, prior=prior), Gibbs.of(4), (0, 1, 2, 3)
    )
    assert matrix.min() > 0
    np.testing.assert_allclose(law @ matrix, law, rtol=0, atol=1e-12)
    other = law**1.01 / np.sum(law**1.01)
    assert np.abs(other @ matrix - other).max() > 1e-5


def check_split_merge(case, prior, margin, guide=None):
    X, base = evidence.CASES[case]
    move = SplitMerge.of(model := probes.built(X, np.zeros(4, int), base, prior).model, quota=1)
    move.margin, move.guided = margin, 0 if guide is None else 4
    # The first number sets the margin. The second decides acceptance, so its boxes depend on the later ones.
    fixed = {} if guide is None else {2: (guide + 0.5) / (2 * model.dim)}
    order = (*range(2 + len(fixed), 8 + len(fixed)), 1)
    matrix, law = transition_matrix(
        X, base, prior, dp.exact_posterior(X, base, prior=prior), move, order, fixed
    )
    flow = law[:, None] * matrix
    np.testing.assert_allclose(flow, flow.T, rtol=0, atol=1e-12)
    assert np.linalg.matrix_power(matrix, 4).min() > 0


@evidence.every_case
@evidence.every_fixed_prior
def test_split_merge_is_in_detailed_balance(case, prior):
    check_split_merge(case, prior, margin=0.2)


@pytest.mark.parametrize(
    ("case", "margin", "guide"), [("wishart-2d", np.inf, None), ("wishart-2d", 0.2, 1), ("product", 3.0, 2)]
)
def test_so_it_is_with_any_margin_or_guide(case, margin, guide):
    check_split_merge(case, dp.ChineseRestaurant(0.8), margin, guide)
