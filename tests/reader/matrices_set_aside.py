"""More identities about matrices, model-labelled. They were first run after the tactics had been written."""

import sympy as sp

from dpmath.notation import (
    Derivative,
    ForAll,
    Lam,
    Ne,
    S,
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
    integer,
    is_positive_definite,
    j,
    k,
    log,
    matrix,
    mu,
    n,
    normal,
    nu,
    outer,
    positive_definite,
    quad,
    real,
    tr,
    vector,
    wishart,
    x,
    zeros,
)  # fmt: skip

q, c = integer("q", at_least=1), integer("c", at_least=1)
A, F, W = matrix("A"), matrix("F"), matrix("W", None, d, q)
P, R = positive_definite("P"), positive_definite("R", size=q)
u, v, y, rho = vector("u"), vector("v"), vector("y", size=q), real("rho")
z, resp, weight = family("z"), family("r", indices=2), family("pi")
Id, Iq = identity(d), identity(q)
joint, ridge = block([[P, W], [W.T, R]]), alpha * Iq + beta * W.T * W
latent = W.T * W + alpha * Iq

N = sp.Symbol("N", integer=True, positive=True)
X, Y, w = sp.MatrixSymbol("X", N, N), sp.MatrixSymbol("Y", N, N), sp.MatrixSymbol("w", N, 1)
s, t = sp.symbols("s t", positive=True)

TRUE = {
    "probabilistic PCA's precision": ((W * W.T + alpha * Id).inv, Id / alpha - W * latent.inv * W.T / alpha),
    "probabilistic PCA's determinant": (det(W * W.T + alpha * Id), alpha ** (d - q) * det(latent)),
    "the evidence's quadratic form": (
        quad(u, (Id / beta + W * W.T / alpha).inv),
        beta * u.T * u - beta**2 * quad(W.T * u, ridge.inv),
    ),
    "a point taken out": (
        (S - outer(u)).inv * u,
        S.inv * u / (1 - quad(u, S.inv)),
        quad(u, S.inv) < 1,
    ),
    "Hua's identity": ((S + S * P.inv * S).inv, S.inv - (S + P).inv),
    "two weighted means": ((S.inv + P.inv).inv * (S.inv * u + P.inv * v), u + S * (S + P).inv * (v - u)),
    "a corner of the precision": (
        block([[Id, zeros(d, q)]]) * joint.inv * block([[Id], [zeros(q, d)]]),
        (P - W * R.inv * W.T).inv,
        is_positive_definite(joint),
    ),
    "a bordered determinant": (det(block([[S, u], [u.T, alpha]])), det(S) * (alpha - quad(u, S.inv))),
    "a linear Gaussian's joint density": (
        normal(block([[u], [y]]), block([[mu], [W.T * mu]]), block([[P, P * W], [W.T * P, R + W.T * P * W]])),
        normal(u, mu, P) * normal(y, W.T * u, R),
    ),
    "equal correlations": (
        det(block([[1, rho, rho], [rho, 1, rho], [rho, rho, 1]])),
        (1 - rho) ** 2 * (1 + 2 * rho),
    ),
    "a sandwich's gradient": (Derivative(W, tr(W.T * A * W * R)), (A + A.T) * W * R),
    "the gradient through an inverse": (
        Derivative(A, u.T * A.inv * v),
        -A.inv.T * u * v.T * A.inv.T,
        Ne(det(A), 0),
    ),
    "the Wishart's score": (
        Derivative(Lam, log(wishart(Lam, nu, S))),
        (nu - d - 1) / 2 * Lam.inv - S.inv / 2,
    ),
    "logistic regression": (
        Derivative(u, Sum(k, 1, n, z[k] * u.T * x[k] - log(1 + exp(u.T * x[k])))),
        Sum(k, 1, n, (z[k] - 1 / (1 + exp(-u.T * x[k]))) * x[k]),
    ),
    "a mixing weight's slope": (
        Derivative(weight[j], Sum(i, 1, n, Sum(k, 1, c, resp[i, k] * log(weight[k])))),
        Sum(i, 1, n, resp[i, j]) / weight[j],
        j >= 1,
        j <= c,
        ForAll(k, 1, c, weight[k] > 0),
    ),
    "an entry of a scatter matrix": (Sum(k, 1, n, outer(x[k]))[i, j], Sum(k, 1, n, x[k][i] * x[k][j])),
    "the resolvent": (
        X.I - Y.I,
        X.I * (Y - X) * Y.I,
        sp.Ne(sp.Determinant(X), 0),
        sp.Ne(sp.Determinant(Y), 0),
    ),
    "a SymPy gradient": (sp.Derivative(sp.Trace(X * Y * X.T), X), X * Y.T + X * Y),
}

FALSE = {
    "PCA's determinant without its power": (det(W * W.T + alpha * Id), det(latent)),
    "a point taken out, with a plus": (
        (S - outer(u)).inv * u,
        S.inv * u / (1 + quad(u, S.inv)),
        quad(u, S.inv) < 1,
    ),
    "two means, weighted the wrong way": (
        (S.inv + P.inv).inv * (S.inv * u + P.inv * v),
        u + P * (S + P).inv * (v - u),
    ),
    "a bordered determinant without the inverse": (
        det(block([[S, u], [u.T, alpha]])),
        det(S) * (alpha - quad(u, S)),
    ),
    "a sandwich's gradient, doubled": (Derivative(W, tr(W.T * A * W * R)), 2 * A * W * R),
    "the Wishart's score, off by one": (
        Derivative(Lam, log(wishart(Lam, nu, S))),
        (nu - d) / 2 * Lam.inv - S.inv / 2,
    ),
}
