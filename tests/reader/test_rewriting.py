"""Given equations, logarithms of sums, Student's t for vectors, and the notes that a proof needs."""

import pytest
import sympy as sp

import dpmath as dp
from dpmath.notation import (
    KL,
    E,
    Eq,
    ForAll,
    Ne,
    S,
    Sigma,
    Sum,
    Var,
    a,
    d,
    det,
    exp,
    family,
    i,
    identity,
    integer,
    k,
    log,
    matrix,
    mu,
    n,
    outer,
    poisson,
    r,
    real,
    student_t,
    t,
    tr,
    vector,
    x,
)

y, ys, N = real("y"), family("ys"), integer("N", at_least=1)
A, H, v, w, one = matrix("A"), matrix("H"), vector("v"), vector("w"), identity(d)
R = matrix("R", rows=N, columns=r)
ORTHOGONAL, ROWS_ADD_UP = Eq(A.T * A, one), ForAll(i, 1, N, Eq(Sum(k, 1, r, R[i, k]), 1))
SHERMAN_MORRISON = (
    (A + v * w.T).inv,
    A.inv - A.inv * v * w.T * A.inv / (1 + w.T * A.inv * v),
    [Ne(det(A), 0), Ne(det(A + v * w.T), 0)],
)
z, size, row, column = sp.Symbol("z"), *sp.symbols("d i j", integer=True)
P, Q = sp.MatrixSymbol("P", size, size), sp.MatrixSymbol("Q", size, size)


def sigmoid(value):
    return 1 / (1 + exp(-value))


TRUE = {
    "softplus": (log(1 + exp(t)) - log(1 + exp(-t)), t),
    "log-sum-exp": (log(exp(y) + exp(t)), y + log(1 + exp(t - y))),
    "a difference of exponentials": (log(exp(a) - 1), a + log(1 - exp(-a))),
    "powers of the logistic function": (sigmoid(t) ** y * sigmoid(-t) ** (1 - y), exp(t * y) / (1 + exp(t))),
    "the logistic loss": (
        Sum(i, 1, n, ys[i] * log(sigmoid(w.T * x[i])) + (1 - ys[i]) * log(sigmoid(-w.T * x[i]))),
        Sum(i, 1, n, ys[i] * (w.T * x[i]) - log(1 + exp(w.T * x[i]))),
    ),
    "a rotated trace": (tr(A * S * A.T), tr(S), [ORTHOGONAL]),
    "an orthogonal inverse": (A.inv, A.T, [ORTHOGONAL]),
    "idempotent": (H**3, H, [Eq(H, H**2)]),
    "a reflection": ((one - 2 * outer(v)) ** 2, one, [Eq(v.T * v, 1)]),
    "an eigenvector": (A * A * v, t**2 * v, [Eq(A * v, t * v)]),
    "commuting": ((A + H) * (A - H), A * A - H * H, [Eq(A * H, H * A)]),
    "responsibilities": (
        Sum(k, 1, r, t * Sum(i, 1, N, R[i, k] * x[i])),
        t * Sum(i, 1, N, x[i]),
        [ROWS_ADD_UP],
    ),
    "Sherman and Morrison": SHERMAN_MORRISON,
    "Student's mean": (E(v, student_t(v, a, mu, Sigma)), mu, [a > 1]),
    "Student's covariance": (Var(v, student_t(v, a, mu, Sigma)), a / (a - 2) * Sigma, [a > 2]),
    "natural parameters": (KL(poisson(k, exp(t)), poisson(k, exp(y))), exp(y) - (1 + y - t) * exp(t)),
    "tanh": (sp.tanh(z), 2 / (1 + sp.exp(-2 * z)) - 1),
    "cosh and sinh": (sp.cosh(z) ** 2 - sp.sinh(z) ** 2, 1),
    "an entry with no range": (sp.Derivative(sp.Trace(P * Q), Q[row, column]), P[column, row]),
}
FALSE = {
    "softplus": (log(1 + exp(t)) - log(1 + exp(-t)), -t),
    "idempotent is not symmetric": (H.T * H, H, [Eq(H * H, H)]),
    "columns need not add up": (Sum(k, 1, r, Sum(i, 1, N, R[i, k])), r, [ROWS_ADD_UP]),
    "an entry with no range": (P[row, column], P[column, row]),
}


@pytest.mark.parametrize("name", TRUE)
def test_it_is_proved(name):
    assert dp.check(*TRUE[name]).status == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_it_is_refuted(name):
    assert dp.check(*FALSE[name]).status == "refuted"


def test_an_index_that_a_condition_bounds_gets_no_range_of_its_own():
    assert dp.check(P[row, 0], P[row + size, 0], [row < 0, row >= -size]).meets("checked")
    assert not dp.check(P[row, 0], P[row, 0], [row >= 0])


def test_students_mean_is_not_proved_without_its_condition():
    assert not dp.derive(E(v, student_t(v, a, mu, Sigma)))


def test_a_proof_shows_the_conditions_that_it_needed():
    shown = str(dp.check(*SHERMAN_MORRISON).proof)
    assert "1 + wᵀ·A⁻¹·v ≠ 0" in shown
    assert "determinant.update" in shown


def test_a_given_equation_is_cited_as_such():
    shown = str(dp.check(*TRUE["idempotent"]).proof)
    assert "By a given equation" in shown
    assert "X" not in shown
