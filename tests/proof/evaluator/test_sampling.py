"""Points that satisfy conditions, and values at given points."""

from fractions import Fraction

import pytest

from dpmath.proof.evaluator import Undefined, evaluate, has_witness, sample_points
from dpmath.proof.terms import INTEGER, ONE
from dpmath.proof.terms.constructors import (
    Always,
    Eq,
    ForAll,
    Gamma,
    Integral,
    IntegralOverSpace,
    Sum,
    block,
    blocks,
    converges,
    empty,
    factorial,
    function_sort,
    is_positive_definite,
    items,
    log,
    open_block,
    size,
    special,
    sqrt,
    symbol,
)
from tests.proof.evaluator.kit import (
    HALF,
    SQUARE,
    A,
    a,
    bell,
    choose,
    crp,
    d,
    data,
    f,
    g,
    i,
    j,
    k,
    n,
    nu,
    prior,
    r,
    rising,
    s,
    stirling1,
    t,
    table,
    theta,
    u,
    x,
    z,
)

MATRICES = symbol("M", function_sort([INTEGER], SQUARE))


@table(
    degrees_of_freedom=[nu > d - 1, d > 3],
    seat=[j >= 2, j <= blocks(s), Eq(items(s), n)],
    exact_partition=[Eq(blocks(s), 4), Eq(items(s), 6)],
    narrow=[1000 * x > 7, 1000 * x < 8],
    definite_family=[ForAll(i, 1, r, is_positive_definite(MATRICES[i])), r > 2, d > 1],
    symmetric=[Eq(A, A.T), d > 2],
    weights=[ForAll(i, 1, r, g[i] > 0), Eq(Sum(i, 1, r, g[i]), 1), r > 3],
    counts=[ForAll(i, 1, r, z[i] >= 1), Eq(Sum(i, 1, r, z[i]), n), r > 3],
    labels=[ForAll(k, 1, n, (z[k] >= 1) & (z[k] <= r)), n > 5],
    increasing=[ForAll(i, 1, r - 1, g[i] < g[i + 1]), r > 2],
    one_dimension=[Eq(d, 1), is_positive_definite(A)],
    possible_count=[stirling1(n, k) > 0, k > 2],
    convergent=[converges(Integral(t, 0, 1, t**x)), x < 0],
)
def test_sampled_points_satisfy_the_conditions(case):
    points = list(sample_points([], case, 5))
    assert points
    assert all(evaluate(condition, point) is True for point in points for condition in case)


@table(
    densities=[Always(u, Always(theta, f(u, theta) > 0)), Eq(IntegralOverSpace(theta, prior(theta)), 1)],
    stationary=[k > 1, k < n, Eq(Sum(i, 0, n - 1, a / (a + i)), k)],
    none=[],
)
def test_witnesses_are_found(case):
    assert has_witness(case)


@table(
    bounds=[x > 1, x <= 1],
    standing=[a < 0],
    between_integers=[2 * k > 2, 2 * k < 4],
    weights=[ForAll(i, 1, r, g[i] > 1), Eq(Sum(i, 1, r, g[i]), 1)],
    partition=[blocks(s) > items(s)],
    divergent=[converges(Integral(t, 0, 1, 1 / t))],
)
def test_contradictions_have_no_witness(case):
    assert not has_witness(case)


def test_points_reach_the_edges_and_far_beyond():
    pairs = {(point[n], point[k]) for point in sample_points([], [k >= 0, k <= n], 100)}
    assert {(0, 0), (3, 0), (3, 3)} <= pairs
    assert max(pairs)[0] > 50


@table(
    deep_recursion=(rising(n, 1) / factorial(n), {n: 2_500}, 1),
    stirling=(stirling1(9, k), {k: 3}, 118_124),
    bell_by_counting=(bell(n), {n: 23}, 44_152_005_855_084_346),
    binomial_sum=(Sum(k, 0, 60, choose(60, k) / 2**60), {}, 1),
    huge_base=(special("rf", 10**35, 3), {}, 10**35 * (10**35 + 1) * (10**35 + 2)),
    seating=(crp(s, a), {s: "abbaac", a: 1}, Fraction(1, 360)),
    zero_to_the_zero=(x**n, {x: 0, n: 0}, 1),
    exact_root=(sqrt(x), {x: 2.25}, Fraction(3, 2)),
    empty_sum=(Sum(k, 1, n, data[k]), {n: 0, d: 2, data: []}, [[0], [0]]),
    family_from_one=(Sum(k, 1, n, k * g[k]), {n: 2, g: [5, 7]}, 19),
    one_by_one=(A.inv, {A: [[4]], d: 1}, [[Fraction(1, 4)]]),
)
def test_exact_values(case):
    term, point, value = case
    assert evaluate(term, point) == value


@table(
    backwards=Sum(k, 3, 1, k),
    skip_outside=Sum(k, 1, 3, k, skip=4),
    pole=Gamma(-2),
    negative_base=(-ONE) ** HALF,
    no_such_block=size(open_block(empty), 2),
    outside_a_domain=rising(-1, 2),
    singular=block([[1, 2], [2, 4]]).inv,
    strictly=0 * log(0),
)
def test_undefined_terms(case):
    with pytest.raises(Undefined):
        evaluate(case, {})


def test_huge_values_become_balls():
    value = evaluate(log(factorial(10**9)) + log(ONE * 3 ** (ONE * 10**12)), {})
    assert float(value) == pytest.approx(19_723_265_848.227 + 1e12 * 1.0986122886681098, rel=1e-14)
