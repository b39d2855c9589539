"""Expectations under the discrete laws, in the book's notation: left side, right side, and any conditions."""

from dpmath.notation import (
    KL,
    Cov,
    E,
    Eq,
    ForAll,
    Ne,
    Sum,
    Var,
    a,
    binomial_pmf,
    c,
    exp,
    family,
    i,
    j,
    k,
    log,
    multinomial,
    n,
    negative_binomial,
    poisson,
    positive,
    r,
    real,
    t,
)
from dpmath.proof.terms import INTEGER

lam, lam0 = positive("lam"), positive("lam0")
p, q = (real(name, where=lambda each: [each > 0, each < 1]) for name in "pq")
counts, shares, others = family("N", of=INTEGER), family("pi"), family("rho")
on_simplex = ForAll(i, 1, r, shares[i] > 0), Eq(Sum(i, 1, r, shares[i]), 1)
cell_j, cell_k = (j >= 1, j <= r), (k >= 1, k <= r)
events, heads, tails = poisson(k, lam), binomial_pmf(k, n, p), negative_binomial(k, a, p)
draws = multinomial(counts, n, shares, r)

TRUE = {
    "Poisson skewness": (E((k - lam) ** 3, events), lam),
    "the Poisson divergence": (KL(events, poisson(k, lam0)), lam0 - lam + lam * log(lam / lam0)),
    "heads against tails": (Cov(k, n - k, heads), -n * p * (1 - p)),
    "the variance of a proportion": (Var(k / c, binomial_pmf(k, c, p)), p * (1 - p) / c),
    "one over one more head": (E(1 / (k + 1), heads), (1 - (1 - p) ** (n + 1)) / ((n + 1) * p)),
    "the negative binomial generating function": (E(q**k, tails), (p / (1 - (1 - p) * q)) ** a),
    "its moment generating function": (
        E(exp(t * k), tails),
        (p / (1 - (1 - p) * exp(t))) ** a,
        t < -log(1 - p),
    ),
    "overdispersion": (Var(k, tails), E(k, tails) + E(k, tails) ** 2 / a),
    "two multinomial counts": (
        Cov(counts[j], counts[k], draws),
        -n * shares[j] * shares[k],
        *on_simplex,
        *cell_j,
        *cell_k,
        Ne(j, k),
    ),
    "the multinomial divergence": (
        KL(draws, multinomial(counts, n, others, r)),
        n * Sum(i, 1, r, shares[i] * log(shares[i] / others[i])),
        *on_simplex,
        ForAll(i, 1, r, others[i] > 0),
    ),
    "one count's generating function": (
        E(exp(t * counts[j]), draws),
        (1 - shares[j] + shares[j] * exp(t)) ** n,
        *on_simplex,
        *cell_j,
    ),
    "Poisson counts add": (Sum(k, 0, n, events * poisson(n - k, lam0)), poisson(n, lam + lam0)),
}

FALSE = {
    "the negative binomial variance with one p": (Var(k, tails), a * (1 - p) / p),
    "the Poisson divergence the wrong way": (
        KL(events, poisson(k, lam0)),
        lam - lam0 + lam0 * log(lam0 / lam),
    ),
    "the Poisson generating function without its 1": (E(exp(t * k), events), exp(lam * exp(t))),
    "counts that rise together": (
        Cov(counts[j], counts[k], draws),
        n * shares[j] * shares[k],
        *on_simplex,
        *cell_j,
        *cell_k,
        Ne(j, k),
    ),
}
