"""Textbook identities about matrices, model-labelled. Each false one has one slip."""

import sympy as sp

from dpmath.notation import (
    Derivative,
    Eq,
    Lam,
    Ne,
    S,
    Sigma,
    Sum,
    alpha,
    beta,
    block,
    d,
    det,
    exp,
    family,
    i,
    identity,
    indicator,
    integer,
    is_positive_definite,
    j,
    k,
    log,
    matrix,
    mu,
    n,
    normal,
    outer,
    positive_definite,
    quad,
    real,
    tr,
    vector,
    x,
    x_new,
    zeros,
)  # fmt: skip

q = integer("q", at_least=1)
A, B, C, D = matrix("A"), matrix("B", None, d, q), matrix("C", None, q, d), matrix("D", rows=q)
F, H, R, P = matrix("F"), matrix("H", None, q, d), positive_definite("R", size=q), positive_definite("P")
u, v, y = vector("u"), vector("v"), vector("y", size=q)
w, z, resp = family("w"), family("z"), family("r", indices=2)
a, b, c, e = map(real, "abce")
Id, Iq = identity(d), identity(q)
whole, schur = block([[A, B], [C, D]]), D - C * A.inv * B
joint = block([[P, B], [B.T, R]])
gain = P * H.T * (H * P * H.T + R).inv
merged = (S.inv + P.inv).inv
K = matrix("K", None, d, q)

p_, q_ = sp.symbols("p q", integer=True, positive=True)
A_, B_, C_, D_ = (
    sp.MatrixSymbol(*each) for each in [("A", p_, p_), ("B", p_, q_), ("C", q_, p_), ("D", q_, q_)]
)
M_, s_, t_ = sp.MatrixSymbol("M", 2, 2), sp.Symbol("s"), sp.Symbol("t")
i_ = sp.Symbol("i", integer=True)


def invertible(*matrices):
    return [Ne(det(each), 0) for each in matrices]


TRUE = {
    "Woodbury in general": (
        (A + B * D * C).inv,
        A.inv - A.inv * B * (D.inv + C * A.inv * B).inv * C * A.inv,
        *invertible(A, D, D.inv + C * A.inv * B),
    ),
    "Sherman-Morrison": (
        (A + u * v.T).inv,
        A.inv - A.inv * u * v.T * A.inv / (1 + v.T * A.inv * u),
        *invertible(A),
        Ne(1 + v.T * A.inv * u, 0),
    ),
    "push-through": ((Id + B * C).inv * B, B * (Iq + C * B).inv, *invertible(Id + B * C)),
    "ridge in two forms": ((alpha * Id + H.T * H).inv * H.T, H.T * (alpha * Iq + H * H.T).inv),
    "precisions in parallel": (merged, S * (S + P).inv * P),
    "the Kalman gain": ((P.inv + H.T * R.inv * H).inv * H.T * R.inv, gain),
    "Joseph's form": ((Id - gain * H) * P * (Id - gain * H).T + gain * R * gain.T, (Id - gain * H) * P),
    "a gain with a name": ((Id - K * H) * P, (P.inv + H.T * R.inv * H).inv, Eq(K, gain)),
    "Searle's difference": (S - S * (S + P).inv * S, P - P * (S + P).inv * P),
    "Sylvester for any shapes": (det(Id + B * C), det(Iq + C * B)),
    "the evidence's determinant": (
        log(det(R + H * P * H.T)),
        log(det(R)) + log(det(P)) + log(det(P.inv + H.T * R.inv * H)),
    ),
    "a centred point added": (det(S + beta * outer(u - mu)), det(S) * (1 + beta * quad(u - mu, S.inv))),
    "a block determinant": (det(whole), det(D) * det(A - B * D.inv * C), *invertible(D)),
    "a block inverse": (
        whole.inv,
        block(
            [
                [A.inv + A.inv * B * schur.inv * C * A.inv, -A.inv * B * schur.inv],
                [-schur.inv * C * A.inv, schur.inv],
            ]
        ),
        *invertible(A, whole),
    ),
    "a triangle's inverse": (
        block([[A, B], [zeros(q, d), D]]).inv,
        block([[A.inv, -A.inv * B * D.inv], [zeros(q, d), D.inv]]),
        *invertible(A, D),
    ),
    "a Gaussian conditional": (
        normal(block([[u], [y]]), block([[mu], [zeros(q)]]), joint),
        normal(y, zeros(q), R) * normal(u, mu + B * R.inv * y, P - B * R.inv * B.T),
        is_positive_definite(joint),
    ),
    "a product of Gaussians": (
        normal(x_new, u, S) * normal(x_new, v, P),
        normal(u, v, S + P) * normal(x_new, merged * (S.inv * u + P.inv * v), merged),
    ),
    "a Kalman update": (
        normal(y, H * u, R) * normal(u, mu, P),
        normal(y, H * mu, H * P * H.T + R) * normal(u, mu + gain * (y - H * mu), P - gain * H * P),
    ),
    "an inverse written out": (
        block([[a, b], [c, e]]).inv,
        block([[e, -b], [-c, a]]) / (a * e - b * c),
        Ne(a * e - b * c, 0),
    ),
    "an entry of a product": ((A * F)[i, j], Sum(k, 1, d, A[i, k] * F[k, j])),
    "a quadratic form by entries": (u.T * A * v, Sum(i, 1, d, Sum(j, 1, d, u[i] * A[i, j] * v[j]))),
    "the Frobenius product": (tr(A.T * F), Sum(j, 1, d, Sum(i, 1, d, A[i, j] * F[i, j]))),
    "Kronecker's delta": (Id[i, j], indicator(Eq(i, j))),
    "a weighted scatter": (
        Sum(k, 1, n, w[k] * quad(x[k] - mu, Lam)),
        tr(Lam * Sum(k, 1, n, w[k] * outer(x[k] - mu))),
    ),
    "the slope of an inverse": (
        Derivative(alpha, (S + alpha * P).inv),
        -(S + alpha * P).inv * P * (S + alpha * P).inv,
    ),
    "least squares": (
        Derivative(u, Sum(k, 1, n, (z[k] - u.T * x[k]) ** 2)),
        -2 * Sum(k, 1, n, (z[k] - u.T * x[k]) * x[k]),
    ),
    "the score of a covariance": (
        Derivative(Sigma, log(normal(x_new, mu, Sigma))),
        (Sigma.inv * outer(x_new - mu) * Sigma.inv - Sigma.inv) / 2,
    ),
    "a symmetric gradient": (Derivative(A, tr(F * A)), (F + F.T) / 2, Eq(A, A.T)),
    "the slope in one entry": (Derivative(A[i, j], log(det(A))), A.inv[j, i], det(A) > 0),
    "the softmax": (
        Derivative(w[j], log(Sum(k, 1, n, exp(w[k])))),
        exp(w[j]) / Sum(k, 1, n, exp(w[k])),
        j >= 1,
        j <= n,
    ),
    "one cluster's mean": (
        Derivative(x[j], Sum(k, 1, n, w[k] * quad(u - x[k], Lam))),
        2 * w[j] * Lam * (x[j] - u),
        j >= 1,
        j <= n,
    ),
    "one responsibility": (
        Derivative(resp[i, j], Sum(k, 1, n, Sum(integer("l"), 1, q, resp[k, integer("l")] ** 2 * w[k]))),
        2 * resp[i, j] * w[i],
        i >= 1,
        i <= n,
        j >= 1,
        j <= q,
    ),
    "a BlockMatrix's determinant": (
        sp.Determinant(sp.BlockMatrix([[A_, B_], [C_, D_]])),
        sp.Determinant(A_) * sp.Determinant(D_ - C_ * A_.I * B_),
        sp.Ne(sp.Determinant(A_), 0),
    ),
    "a BlockMatrix times its inverse": (
        sp.BlockMatrix([[sp.Identity(p_), B_], [sp.ZeroMatrix(q_, p_), sp.Identity(q_)]])
        * sp.BlockMatrix([[sp.Identity(p_), -B_], [sp.ZeroMatrix(q_, p_), sp.Identity(q_)]]),
        sp.Identity(p_ + q_),
    ),
    "a small determinant by entries": (sp.Determinant(M_), M_[0, 0] * M_[1, 1] - M_[0, 1] * M_[1, 0]),
    "a trace by entries": (sp.Trace(A_), sp.Sum(A_[i_, i_], (i_, 0, p_ - 1))),
}

FALSE = {
    "Woodbury's sign": (
        (P + H.T * R * H).inv,
        P.inv + P.inv * H.T * (R.inv + H * P.inv * H.T).inv * H * P.inv,
    ),
    "Sherman-Morrison without its 1": (
        (S + outer(u)).inv,
        S.inv - S.inv * outer(u) * S.inv / (2 + quad(u, S.inv)),
    ),
    "parallel precisions out of order": (merged, S * P * (S + P).inv),
    "blocks taken for numbers": (det(block([[A, F], [S, P]])), det(A * P - F * S)),
    "a complement's sign": (det(whole), det(A) * det(D + C * A.inv * B), *invertible(A)),
    "an entry's indices swapped": ((A * F)[i, j], Sum(k, 1, d, A[i, k] * F[j, k])),
    "a gradient's transpose": (Derivative(A, tr(F * A)), F),
    "a symmetric gradient taken freely": (Derivative(Sigma, tr(F * Sigma)), F.T),
    "a product of Gaussians, with precisions added": (
        normal(x_new, u, S) * normal(x_new, v, P),
        normal(u, v, merged) * normal(x_new, merged * (S.inv * u + P.inv * v), merged),
    ),
    "the softmax without its exponential": (
        Derivative(w[j], log(Sum(k, 1, n, exp(w[k])))),
        1 / Sum(k, 1, n, exp(w[k])),
        j >= 1,
        j <= n,
    ),
}
