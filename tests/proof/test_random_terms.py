"""Whatever the rules conclude about a random term also holds numerically."""

import operator
from contextlib import suppress
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from dpmath.notation import (
    AF,
    Beta,
    Derivative,
    Eq,
    Gamma,
    Integral,
    Lam,
    Ne,
    Product,
    S,
    Sum,
    SumOverPartitions,
    alpha,
    binomial,
    block,
    blocks,
    cases,
    d,
    det,
    digamma,
    eta,
    exp,
    factorial,
    family,
    i,
    identity,
    indicator,
    items,
    j,
    join,
    k,
    label,
    log,
    m,
    matrix,
    mu,
    n,
    oo,
    open_block,
    quad,
    real,
    s,
    size,
    sqrt,
    stirling1,
    t,
    tr,
    x,
    zeros,
)
from dpmath.proof import reverse, single_out, split_after, swap
from dpmath.proof.evaluator import SECOND_OPINION
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.integrals import open_integrals
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.rewriting import rewritings
from dpmath.proof.tactics.citations import as_citations, rules_of
from dpmath.proof.terms import as_term
from dpmath.proof.verification import opinion_on

y, f, A = real("y"), family("f"), matrix("A")


def of(*values):
    return st.sampled_from([as_term(value) for value in values])


def apply(function, *parts):
    return st.builds(function, *parts)


indices = st.sampled_from([i, j])
counts = of(0, 1, 2, n, n + 1, n - 1, m, n + m, i, j, k)
limits = of(0, 1, 1, 1, 2, j), of(2, n, n, n + 1, n - 1, m, i)
tests = st.one_of([apply(op, counts, counts) for op in (operator.le, operator.lt, Eq, Ne)]) | of(
    y > 0, alpha < 1
)
partitions = of(s, s, open_block(s), join(s, 1), join(s, j), join(open_block(s), blocks(s) + 1))
seated = st.one_of(
    apply(items, partitions) | apply(blocks, partitions),
    apply(size, partitions, of(1, j, blocks(s))) | apply(label, partitions, of(1, i, items(s))),
)
runs = st.sampled_from([Sum, Product])
numbers = st.deferred(
    lambda: st.one_of(
        of(1, 2, -1, Fraction(1, 2), y, alpha, eta, 1 - eta, alpha + n, f[i], f[j], (-1) ** n),
        counts | seated,
        apply(
            lambda op, a, b: op(a, b),
            st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv]),
            numbers,
            numbers,
        ),
        apply(operator.pow, numbers, counts | of(-1, Fraction(1, 2), alpha)),
        apply(lambda g, a: g(a), st.sampled_from([exp, log, sqrt, Gamma, digamma, abs, factorial]), numbers),
        apply(lambda run, *parts: run(*parts), runs, indices, *limits, numbers),
        apply(
            lambda run, index, body, skip: run(index, 1, n, body, skip), runs, indices, numbers, of(1, j, n)
        )
        | apply(lambda count, body: SumOverPartitions(s, count, body), of(0, 2, 3), numbers)
        | apply(Derivative, st.sampled_from([y, alpha]), numbers),
        apply(AF, numbers, counts)
        | apply(binomial, counts, counts)
        | apply(stirling1, counts, counts)
        | apply(Beta, numbers, numbers)
        | apply(quad, vectors, matrices),
        apply(cases, tests, numbers, numbers) | apply(indicator, tests),
        apply(lambda M, row, column: M[row, column], matrices, of(1, i, j, d), of(1, i, j))
        | apply(lambda index, M, u: Sum(index, 1, d, M[index, 1] * u[index]), indices, matrices, vectors)
        | apply(lambda M, u, c: det(block([[M, u], [zeros(1, d), c]])), matrices, vectors, numbers)
        | apply(lambda M, u, c: tr(block([[M, u], [u.T, c]]) ** 2), matrices, vectors, numbers),
        apply(tr, matrices)
        | apply(det, matrices)
        | apply(lambda u, M, v: u.T * M * v, vectors, matrices, vectors),
    )
)
vectors = st.deferred(
    lambda: st.one_of(
        of(mu, x[i], x[j], x[i] - mu),
        apply(operator.mul, matrices | numbers, vectors),
        apply(Sum, indices, *limits, vectors),
        apply(Derivative, of(mu), numbers),
    )
)
matrices = st.deferred(
    lambda: st.one_of(
        of(Lam, S, A, identity(d), Lam + S, (Lam + S).inv),
        apply(operator.add, matrices, matrices) | apply(operator.mul, matrices | numbers, matrices),
        apply(lambda M: M.T, matrices) | apply(lambda M: M.inv, matrices),
        apply(lambda u, v: u * v.T, vectors, vectors),
        apply(Sum, indices, *limits, matrices),
        apply(Derivative, of(A, Lam), numbers) | apply(Derivative, of(y, alpha), matrices),
    )
)
weights = of(1, -1, 2, y, alpha, n, alpha - 1)
shapes = of(1, t, 1 / t, exp(-t), t**alpha * exp(-t), 1 / (1 + t) ** 2, 1 / (1 + t), exp(-y * t), log(t))
integrands = apply(lambda a, g, b, h: a * g + b * h, weights, shapes, weights | of(0), shapes)
integrals = apply(Integral, of(t), of(0, 1, y), of(1, alpha, oo), integrands) | apply(
    lambda lo, body: Sum(k, lo, oo, body.subs({t: k})), of(0, 1, 2), integrands
)
with_integrals = st.one_of(
    integrals,
    apply(operator.mul, weights, integrals) | apply(operator.sub, integrals, integrals),
    apply(cases, tests, integrals, weights) | apply(Sum, indices, *limits, integrals),
)
conditions = st.lists(
    of(n >= 1, m <= n, y > 0, Ne(y, 0), k >= 0, Eq(k, n), Ne(det(A), 0), j <= n, i <= m, Eq(y + alpha, 1))
    | of(items(s) >= i, j <= blocks(s), Eq(A, A.T), Eq(n, 0), f[i] > 0),
    max_size=4,
)
INDICES = [i >= 1, j >= 1]
RULES = rules_of(as_citations([single_out(1), single_out(j), split_after(m), reverse, swap, stirling1, AF]))


def assert_agree(lhs, rhs, given):
    opinion = opinion_on(Claim(lhs, rhs, given), SECOND_OPINION)
    assert opinion.outcome != "differ", f"{lhs} = {rhs}: {opinion.counterexample}"


def setting(term, extra):
    given = Claim.stating(term, term, [*INDICES, *extra]).given
    return assuming(*given), given


@settings(max_examples=100)
@given(numbers | matrices, conditions)
def test_a_normal_form_has_the_terms_value(term, extra):
    ctx, given = setting(term, extra)
    with suppress(Unproved):
        assert_agree(term, ctx.number_or_matrix(term).term, given)
        assert_agree(0 * term, 0 * (identity(d) if term.sort.shape else as_term(1)), given)  # it is defined


@settings(max_examples=25)
@given(with_integrals, conditions)
def test_integrals_that_are_called_equal_converge_together(term, extra):
    ctx, given = setting(term, extra)
    with suppress(Unproved):
        if equal(ctx, term, form := ctx.scalar(term).term):
            assert_agree(term, form, given)
        if not open_integrals(ctx, term):
            assert_agree(0 * term, as_term(0), given)


@settings(max_examples=100)
@given(numbers, conditions)
def test_a_sign_that_is_ruled_out_does_not_occur(term, extra):
    ctx, given = setting(term, extra)
    with suppress(Unproved):
        for sign, test in ((-1, term < 0), (0, Eq(term, 0)), (1, term > 0)):
            if sign not in ctx.sign_of(term):
                assert_agree(indicator(test), as_term(0), given)


@settings(max_examples=60)
@given(
    apply(Sum, indices, *limits, apply(Sum, indices, *limits, numbers) | numbers),
    conditions,
    st.sampled_from(RULES),
)
def test_a_rule_keeps_the_value(term, extra, rule):
    ctx, given = setting(term, extra)
    assert_agree(term, rewritings(ctx, term, [rule], [])[0], given)
