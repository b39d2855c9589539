"""Statements say what their titles claim."""

from itertools import combinations

import numpy as np
import pytest

import dpmath as dp
from dpmath.notation import Eq, Lambda, cases, empty, join, label, n, open_block, sqrt, t
from dpmath.proof.evaluator import has_witness
from dpmath.proof.evaluator.interpreter import Interpreter, Scope
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.terms import Number
from dpmath.theory.concentration import p
from dpmath.theory.splits import merged


def value(term):
    return Interpreter().value(term, Scope({}))


def as_term(labels):
    partition = empty
    for place, block in enumerate(labels):
        partition = join(partition, int(block) + 1) if block in labels[:place] else open_block(partition)
    return partition


def test_a_merge_joins_the_two_blocks_and_nothing_else():
    for labels in map(list, dp.set_partitions(5)):
        for j, k in combinations(range(max(labels) + 1), 2):
            together = [j if block == k else block for block in labels]
            order = list(dict.fromkeys(together))
            merge = merged(as_term(labels), j + 1, k + 1)
            assert [value(label(merge, item)) for item in range(1, 6)] == [
                order.index(b) + 1 for b in together
            ]


def test_the_mean_piece_is_the_mean_of_independent_sticks():
    fractions = np.random.default_rng(0).beta(1, 3, size=(200_000, 3))
    third = fractions[:, 2] * (1 - fractions[:, :2]).prod(axis=1)
    stated = dp.results["stick.mean"]
    left = stated.lhs.subs({symbol: Number(3) for symbol in stated.symbols})
    assert float(value(left)) == pytest.approx(third.mean(), abs=4 * third.std() / len(third) ** 0.5)


@pytest.mark.parametrize("id", ["mean", "scale", "removal", "evidence", "predictive", "leave_one_out"])
def test_an_update_holds_for_the_first_point_of_a_cluster(id):
    update = dp.results[f"update.{id}"]
    assert has_witness([*update.given, Eq(n, 0)])


def test_the_augmentation_allows_a_prior_that_is_zero_in_places():
    (condition,) = (each for each in dp.results["alpha.augmented"].given if each.op == "forall")
    bounded = Lambda(t, cases(t < 10, 1, 0) / sqrt(t))  # and has no value below 0
    assert assuming().holds(condition.subs({p: bounded}))


@pytest.mark.parametrize("id", ["stick.mean", "nw.niw", "dirichlet.aggregation", "split.balance"])
def test_a_modelling_step_is_declared(id):
    assert dp.results[id].assumes
