"""Ways to go wrong with entries, blocks, inverses and gradients. The rules alone must refuse each."""

import pytest
import sympy as sp

import dpmath as dp
from dpmath.notation import (
    Derivative,
    Eq,
    ForAll,
    Ne,
    S,
    Sigma,
    Sum,
    block,
    cases,
    d,
    det,
    exp,
    family,
    i,
    identity,
    indicator,
    is_positive_definite,
    j,
    k,
    log,
    matrix,
    mu,
    n,
    normal,
    outer,
    quad,
    real,
    tr,
    vector,
    x,
    zeros,
)  # fmt: skip
from dpmath.proof import Proof, result
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.terms import as_term
from dpmath.proof.terms.constructors import columns
from dpmath.proof.typeset import latex
from tests.proof.test_traps import accepted

A, B, v, w, c = matrix("A"), matrix("B"), vector("v"), family("w"), real("c")
y, z, members = real("y"), family("z"), family("M", of=S.sort)
NIL, BORDERED = zeros(d, d), block([[S, v], [v.T, c]])

# Each is false as it stands, and true under the conditions.
NEEDS_CONDITIONS = {
    "an entry past the edge": (0 * v[2], 0, d >= 2),
    "an entry before the edge": (Sum(k, 0, n, 0 * v[k + 1]), 0, n < d),
    "a mirrored entry": (A[i, j], A[j, i], Eq(A, A.T)),
    "off the diagonal": (identity(d)[i, j], 0, Ne(i, j)),
    "a part of a trace": (Sum(k, 1, n, A[k, k]), tr(A), Eq(n, d)),
    "a coefficient that may vanish": (
        c * S * (Sigma + c * S).inv,
        identity(d) - Sigma * (Sigma + c * S).inv,
        c >= 0,
    ),
    "a singular corner": (
        block([[A, NIL], [NIL, S]]).inv,
        block([[A.inv, NIL], [NIL, S.inv]]),
        Ne(det(A), 0),
    ),
    "a complement of unknown sign": (0 * log(c - quad(v, S.inv)), 0, is_positive_definite(BORDERED)),
    "a density on blocks": (
        0 * normal(block([[mu], [0]]), block([[v], [1]]), BORDERED),
        0,
        c > quad(v, S.inv),
    ),
    "the gradient of a logarithm": (Derivative(A, log(det(A))), A.inv.T, det(A) > 0),
    "a matrix that has a value": (A * B, S * B, Eq(A, S)),
    "a reversed sum of matrices": (
        Sum(k, 1, j, w[k] * quad(x[k], S)),
        tr(S * Sum(k, 1, j, w[k] * outer(x[k]))),
        j >= 0,
    ),
}


@pytest.mark.parametrize(("lhs", "rhs", "condition"), NEEDS_CONDITIONS.values(), ids=NEEDS_CONDITIONS)
def test_a_side_condition_is_demanded(lhs, rhs, condition):
    assert not accepted(lhs, rhs)
    assert accepted(lhs, rhs, [condition])


FALSE = {
    "a full square is a triangle": (det(block([[A, B], [S, Sigma]])), det(A) * det(Sigma)),
    "swapped blocks keep the sign": (det(block([[NIL, S], [S, NIL]])), det(S) ** 2),
    "one block is the whole": (block([[identity(d), NIL], [NIL, NIL]]), identity(d + d)),
    "an index used three times": (Sum(k, 1, d, v[k] ** 3), v.T * v),
    "a weight on the index": (Sum(k, 1, d, w[k] * v[k] ** 2), v.T * v),
    "the other diagonal": (Sum(k, 1, d, A[k, d + 1 - k]), tr(A)),
    "a skipped entry": (Sum(k, 1, d, A[k, k], skip=1), tr(A)),
    "a symmetric matrix varies freely": (Derivative(S, tr(A * S)), A.T),
    "any matrix stays symmetric": (Derivative(A, tr(B * A)), (B + B.T) / 2),
    "a weight's index is captured": (
        Derivative(v, w[k] * Sum(k, 1, n, v.T * x[k])),
        Sum(k, 1, n, w[k] * x[k]),
    ),
    "a member's index is captured": (Derivative(w[k], Sum(k, 1, n, w[k])), n),
    "an index stands still": (Derivative(w[1], w[cases(w[1] > 0, 1, 2)]), indicator(w[1] > 0)),
    "a jump has a gradient": (Derivative(v, indicator(v[1] > 0)), zeros(d)),
}


@pytest.mark.parametrize(("lhs", "rhs"), FALSE.values(), ids=FALSE)
def test_a_falsehood_is_refused(lhs, rhs):
    assert not accepted(lhs, rhs)


def test_a_covariance_may_not_lose_its_symmetry():
    slope, given = Derivative(c, normal(v, mu, S + c * A)), [is_positive_definite(S + c * A)]
    assert not accepted(0 * slope, 0, given)
    assert accepted(0 * slope, 0, [*given, Eq(A, A.T)])


def test_a_gradient_in_any_matrix_is_not_taken_for_the_symmetric_one():
    @result("free", Derivative(A, tr(B * A)), B.T)
    def free(proof):
        proof.qed()

    proof = Proof(Claim.stating(Derivative(S, tr(B * S)), B.T))
    proof.qed(by=free.at(A=S))
    assert free.theorem.holds
    assert list(proof.gaps())


def test_a_member_is_printed_as_it_was_written():
    assert latex(Derivative(w[j], Sum(k, 1, n, w[k]))).count("w_{") == 2
    assert str(Derivative(w[j], Sum(k, 1, n, w[k]))) == "∂/∂w_j (Σ_{k=1}^{n} w_k)"
    assert str(columns(d, i - 1, 1).T * v) == str(columns(d, i - 1, 1)) + "ᵀ·v"


def test_blocks_go_to_sympy_and_back():
    whole = block([[A, v], [v.T, 2]])
    assert isinstance(whole.to_sympy(), sp.BlockMatrix)
    assert as_term(whole.to_sympy()).sort == whole.sort
    P, Q = sp.MatrixSymbol("P", 2, 2), sp.MatrixSymbol("Q", 3, 3)
    assert dp.check(sp.Determinant(sp.BlockDiagMatrix(P, Q)), sp.Determinant(P) * sp.Determinant(Q))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: block([[A, v], [v, 1]]), "its place needs"),
        (lambda: A[i], "a row and a column"),
        (lambda: Derivative(cases(c > 0, w, z)[1], w[1] + z[1]), "must be a symbol"),
        (lambda: as_term(sp.ImmutableMatrix(1, 2, [sp.MatrixSymbol("P", 2, 2)] * 2)), "use BlockMatrix"),
    ],
)
def test_what_does_not_fit_is_named(build, message):
    with pytest.raises(TypeError, match=message):
        build()


def test_a_member_that_is_stated_to_be_symmetric_stays_so():
    each = family("Sigma", of=S.sort)
    given = [j >= 1, j <= n, ForAll(k, 1, n, is_positive_definite(each[k]))]
    slope = Derivative(each[j], Sum(k, 1, n, tr(A * each[k])))
    assert dp.check(slope, (A + A.T) / 2, given)
    assert dp.check(slope, A.T, given).status == "refuted"


EACH_DEFINITE = ForAll(k, 1, n, is_positive_definite(members[k]))
CORNERS_AGREE = is_positive_definite(block([[2, c], [y, 2]]))

# Each has two readings, and is false in one of them.
AMBIGUOUS = {
    "a number tied to a member": (Derivative(w[j], y), 0, [Eq(y, w[j])], ()),
    "a family tied to a member": (Derivative(w[1], z[1]), 0, [ForAll(k, 1, d, Eq(z[k], 2 * w[k]))], ()),
    "a slope between mirrored entries": (Derivative(c, y), 0, [CORNERS_AGREE], ()),
    "a matrix with one value": (exp(tr(A)), 1, [Eq(A, identity(d))], (A,)),
    "a member that may be symmetric": (Derivative(members[j], tr(A * members[j])), A.T, [EACH_DEFINITE], ()),
    "a member past the symmetric ones": (
        Derivative(members[n + 1], tr(A * members[n + 1])),
        (A + A.T) / 2,
        [EACH_DEFINITE],
        (),
    ),
}


@pytest.mark.parametrize(("lhs", "rhs", "given", "in_"), AMBIGUOUS.values(), ids=AMBIGUOUS)
def test_a_claim_with_two_readings_is_left_undecided(lhs, rhs, given, in_):
    assert not accepted(lhs, rhs, given, in_=in_)
    assert dp.check(lhs, rhs, given, in_=in_ or None).status == "undecided"


def test_a_constant_may_not_hold_the_mirror_image_of_its_variable():
    assert not accepted(exp(y), 1, [CORNERS_AGREE], in_=(c,))
    assert accepted(exp(y), 1, [is_positive_definite(block([[y, c], [c, 2]]))], in_=(c,))


def test_weights_that_sum_to_one_still_vary_singly():
    assert accepted(Derivative(w[j], n * w[j] ** 2), 2 * n * w[j], [Eq(Sum(k, 1, n, w[k]), 1)])


def test_a_member_stays_symmetric_under_a_sum_and_under_another_gradient():
    slopes = Sum(j, 1, n, Derivative(members[j], tr(A * members[j])))
    assert dp.check(slopes, n * (A + A.T) / 2, [EACH_DEFINITE]).status == "proved"
    M, half = members[1], (A + A.T) / 2
    twice, given = Derivative(M, tr(B * Derivative(M, tr(A * M) * tr(M)))), [is_positive_definite(M)]
    assert dp.check(twice, tr(B * half) * identity(d) + tr(B) * half, given).status == "proved"
    assert dp.check(twice, tr(B * A.T) * identity(d) + tr(B) * half, given).status == "refuted"


def test_a_posterior_is_recognised_in_its_covariance_form():
    gain = S * A.T * (A * S * A.T + Sigma).inv
    joint = normal(v, A * mu, Sigma) * normal(mu, zeros(d), S)
    assert dp.check(joint, normal(mu, gain * v, S - gain * A * S), in_=mu)
    assert dp.check(joint, normal(mu, gain * v, S), in_=mu).status == "refuted"


def test_a_proof_shows_the_inverse_being_multiplied_away():
    verdict = dp.check((S.inv + Sigma.inv).inv, S * (S + Sigma).inv * Sigma)
    assert "only the identity is left" in " ".join(str(verdict.proof).split())
    verdict = dp.check((identity(d) + A.T * A).inv * A.T, A.T * (identity(d) + A * A.T).inv)
    assert "cancels against its own matrix" in " ".join(str(verdict.proof).split())
