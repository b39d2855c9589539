"""The multinomial distribution, and its Dirichlet prior.

The results named ``counts.*`` do not need the shares to add up to 1, so they serve any weights.
"""

from dpmath.proof import Proof, result, single_out, swap
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import (
    Derivative,
    Eq,
    Gamma,
    Lambda,
    Ne,
    Product,
    Sum,
    SumOverCounts,
    exp,
    factorial,
    indicator,
    integer,
    log,
)
from dpmath.proof.terms.functions import falling
from dpmath.theory.axioms import multinomial_theorem
from dpmath.theory.dirichlet import (
    a_cell,
    alphas,
    dirichlet,
    dirichlet_marginal,
    each_cell,
    g,
    on_simplex,
    over_weights,
    positive_parameters,
    prior,
    total,
)
from dpmath.theory.laws import KL, Cov, E, Var, entropy, multinomial
from dpmath.theory.laws import counts as m
from dpmath.theory.laws import shares as p
from dpmath.theory.symbols import family, i, j, k, n, r, t

z, others, ts, h = family("z"), family("q"), family("t"), integer("h", at_least=0)
law = multinomial(m, n, p, r)
_mass, _whole = SumOverCounts(m, r, n, law), total(p[i])
_positive = each_cell(p[i] > 0)
_shares, _cell_k = [_positive, Eq(_whole, 1)], [k >= 1, k <= r]


def _weighted(value: Term) -> Term:
    return SumOverCounts(m, r, n, value * law)


def _tilted(cell: Term) -> Term:
    return Lambda(i, p[i] * exp(t * indicator(Eq(i, cell))))


def _slope_at_0(term: Term) -> Term:
    return Derivative(t, term).subs({t: 0})


def _moment(shares: Term, order: Term) -> Term:
    return falling(n, order) * shares[j] ** order * total(shares[i]) ** (n - order)


def _terms(shares: Term) -> Term:
    return factorial(n) * Product(i, 1, r, shares[i] ** m[i] / factorial(m[i]))


@result(
    "counts.factorial_moments",
    _weighted(falling(m[j], h)),
    _moment(p, h),
    given=[_positive, *a_cell],
    title="The multinomial theorem, weighted by a falling factorial",
)
def weighted_multinomial(proof: Proof) -> None:
    """Each further factor comes from one more derivative."""
    none, more = proof.induction(h)
    none.qed(by=multinomial_theorem.at(g=p), why="This is the multinomial theorem.")
    shares = _tilted(j)
    more.step(
        _slope_at_0(exp(-h * t) * SumOverCounts(m, r, n, falling(m[j], h) * _terms(shares))),
        by=single_out(j),
        why="Multiply $p_j$ by $e^t$. The last factor, $m_j - h$, is the slope of $e^{t(m_j - h)}$ at 0.",
    )
    more.step(
        _slope_at_0(exp(-h * t) * _moment(shares, h)),
        by=more.hypothesis.at(p=shares),
        why="The formula holds for $h$.",
    )
    more.qed(by=single_out(j), why="Differentiate.")


@result(
    "counts.product_moment",
    _weighted(m[j] * m[k]),
    n * (n - 1) * p[j] * p[k] * _whole ** (n - 2) + indicator(Eq(j, k)) * n * p[j] * _whole ** (n - 1),
    given=[_positive, *a_cell, *_cell_k],
    title="The multinomial theorem, weighted by two counts",
)
def twice_weighted_multinomial(proof: Proof) -> None:
    """The second term is there only if the two cells are the same."""
    shares = _tilted(k)
    proof.step(
        _slope_at_0(SumOverCounts(m, r, n, m[j] * _terms(shares))),
        by=single_out(k),
        why="Multiply $p_k$ by $e^t$. The factor $m_k$ is the slope of $e^{t m_k}$ at 0.",
    )
    proof.step(
        _slope_at_0(n * shares[j] * total(shares[i]) ** (n - 1)),
        by=weighted_multinomial.at(p=shares, h=1),
        why="With one count as its weight, the sum is known.",
    )
    proof.qed(by=single_out(k), why="Differentiate.")


@result("multinomial.normalised", _mass, 1, given=_shares, title="The multinomial distribution's mass")
def multinomial_normalised(proof: Proof) -> None:
    """Its probabilities add up to 1."""
    proof.qed(by=multinomial_theorem.at(g=p), why=r"They are the terms of $(p_1 + \dots + p_r)^n$.")


@result(
    "multinomial.factorial_moments",
    E(falling(m[j], h), law),
    falling(n, h) * p[j] ** h,
    given=[*_shares, *a_cell],
    title="Factorial moments of one count",
)
def multinomial_moments(proof: Proof) -> None:
    """They are those of a binomial count, with cell $j$ against all the others."""
    proof.qed(by=weighted_multinomial, why="This is the weighted multinomial theorem.")


@result("multinomial.mean", E(m[j], law), n * p[j], given=[*_shares, *a_cell], title="The mean of one count")
def multinomial_mean(proof: Proof) -> None:
    """Each draw adds $p_j$."""
    proof.qed(by=multinomial_moments.at(h=1), why="It is the first factorial moment.")


@result(
    "multinomial.variance",
    Var(m[j], law),
    n * p[j] * (1 - p[j]),
    given=[*_shares, *a_cell],
    title="The variance of one count",
)
def multinomial_variance(proof: Proof) -> None:
    """It is that of a binomial count."""
    mean = n * p[j]
    proof.step(E((m[j] - mean) ** 2, law), by=multinomial_mean, why="Put in the mean.")
    proof.step(
        E(m[j] * (m[j] - 1), law) + (1 - 2 * mean) * E(m[j], law) + mean**2 * _mass,
        why="Multiply out, and sum term by term.",
    )
    proof.qed(
        by=[multinomial_moments.at(h=2), multinomial_mean, multinomial_normalised],
        why="These are the first two factorial moments and the mass.",
    )


@result(
    "multinomial.covariance",
    Cov(m[j], m[k], law),
    -n * p[j] * p[k],
    given=[*_shares, *a_cell, *_cell_k, Ne(j, k)],
    title="The covariance of two counts",
)
def multinomial_covariance(proof: Proof) -> None:
    """It is negative, since a draw that falls in one cell is lost to the other."""
    first, second, means = n * p[j], n * p[k], [multinomial_mean.at(), multinomial_mean.at(j=k)]
    proof.step(E((m[j] - first) * (m[k] - second), law), by=means, why="Put in the means.")
    proof.step(
        E(m[j] * m[k], law) - second * E(m[j], law) - first * E(m[k], law) + first * second * _mass,
        why="Multiply out, and sum term by term.",
    )
    proof.qed(by=[twice_weighted_multinomial, *means, multinomial_normalised], why="All four are known.")


@result(
    "multinomial.pgf",
    E(Product(i, 1, r, z[i] ** m[i]), law),
    total(p[i] * z[i]) ** n,
    given=_shares,
    title="The multinomial distribution's probability generating function",
)
def multinomial_pgf(proof: Proof) -> None:
    """It has one factor for each draw."""
    proof.step(
        SumOverCounts(m, r, n, _terms(Lambda(i, p[i] * z[i]))),
        by=multinomial,
        why="Collect the powers.",
    )
    proof.qed(by=multinomial_theorem.at(g=Lambda(i, p[i] * z[i])), why="This is the multinomial theorem.")


@result(
    "multinomial.mgf",
    E(exp(total(ts[i] * m[i])), law),
    total(p[i] * exp(ts[i])) ** n,
    given=_shares,
    title="The multinomial distribution's moment generating function",
)
def multinomial_mgf(proof: Proof) -> None:
    """It is finite for all $t_i$."""
    proof.qed(
        by=multinomial_pgf.at(z=Lambda(i, exp(ts[i]))),
        why="Put $z_i = e^{t_i}$ in the probability generating function.",
    )


@result(
    "multinomial.kl",
    KL(law, multinomial(m, n, others, r)),
    n * Sum(j, 1, r, p[j] * log(p[j] / others[j])),
    given=[*_shares, each_cell(others[i] > 0), Eq(total(others[i]), 1)],
    title="The divergence between multinomial distributions",
)
def multinomial_kl(proof: Proof) -> None:
    """It is $n$ times that of one draw."""
    share = m[j] * log(p[j] / others[j])
    proof.step(SumOverCounts(m, r, n, Sum(j, 1, r, share * law)), why="Take the logarithm of the ratio.")
    proof.step(Sum(j, 1, r, log(p[j] / others[j]) * E(m[j], law)), by=swap, why="Sum over the counts first.")
    proof.qed(by=multinomial_mean, why="Put in the means.")


_rest = E(log(factorial(n) / Product(i, 1, r, factorial(m[i]))), law)


@result(
    "multinomial.entropy",
    entropy(law),
    -n * Sum(j, 1, r, p[j] * log(p[j])) - _rest,
    given=_shares,
    title="The entropy of the multinomial distribution",
)
def multinomial_entropy(proof: Proof) -> None:
    """It is the entropy of the draws, less that of their order. The second has no closed form."""
    proof.step(
        -SumOverCounts(m, r, n, Sum(j, 1, r, m[j] * log(p[j]) * law)) - _rest,
        why="Take the logarithm of the probability.",
    )
    proof.step(-Sum(j, 1, r, log(p[j]) * E(m[j], law)) - _rest, by=swap, why="Sum over the counts first.")
    proof.qed(by=multinomial_mean, why="Put in the means.")


_joint, _sequence = multinomial(m, n, g, r) * prior, Product(i, 1, r, g[i] ** m[i]) * prior
_orders = factorial(n) / Product(i, 1, r, factorial(m[i]))
_drawn = [positive_parameters, each_cell(m[i] >= 0), Eq(total(m[i]), n)]


@result(
    "multinomial.marginal",
    over_weights(_joint),
    _orders
    * (Gamma(total(alphas[i])) / Gamma(total(alphas[i]) + n))
    * Product(i, 1, r, Gamma(alphas[i] + m[i]) / Gamma(alphas[i])),
    given=_drawn,
    title="The Dirichlet-multinomial distribution",
)
def multinomial_marginal(proof: Proof) -> None:
    """The chance of the counts $m_i$, with the weights unknown."""
    proof.qed(by=dirichlet_marginal, why="It is the chance of one sequence, times the number of its orders.")


@result(
    "multinomial.posterior",
    _joint / over_weights(_joint),
    dirichlet(g, Lambda(i, alphas[i] + m[i]), r),
    given=[*_drawn, *on_simplex],
    title="The Dirichlet prior is conjugate to multinomial counts",
)
def multinomial_posterior(proof: Proof) -> None:
    """Add the counts to the parameters."""
    proof.step(_sequence / over_weights(_sequence), by=multinomial, why="The number of orders cancels.")
    proof.step(
        _sequence / dirichlet_marginal.equations[0].rhs,
        by=dirichlet_marginal,
        why="The integral is the chance of one sequence.",
    )
    proof.qed(by=dirichlet, why="That is a Dirichlet density, constant and all.")
