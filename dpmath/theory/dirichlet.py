"""The Dirichlet distribution."""

import math

from dpmath.proof import Abbreviation, Proof, define, result, single_out, split_after
from dpmath.proof.terms import INTEGER, Term
from dpmath.proof.terms.constructors import (
    Eq,
    ForAll,
    Gamma,
    Integral,
    IntegralOverSimplex,
    Lambda,
    Product,
    Sum,
    cases,
    indicator,
    real,
)
from dpmath.proof.terms.functions import AF, Beta
from dpmath.theory import adapters
from dpmath.theory.axioms import beta_integral, dirichlet_integral
from dpmath.theory.rising import rising_gamma
from dpmath.theory.symbols import a, b, family, i, j, n, r, t

g, alphas, counts = family("g"), family("alpha"), family("m", of=INTEGER)


def each_cell(condition: Term) -> Term:
    return ForAll(i, 1, r, condition)


def total(value: Term) -> Term:
    return Sum(i, 1, r, value)


on_simplex = [each_cell(g[i] > 0), Eq(total(g[i]), 1)]
positive_parameters = each_cell(alphas[i] > 0)
a_cell = [j >= 1, j <= r]

beta_density = Abbreviation(
    "beta_density",
    (t, a, b),
    t ** (a - 1) * (1 - t) ** (b - 1) / Beta(a, b),
    tex=r"\operatorname{Beta}(#1; #2, #3)",
    domain=[t > 0, t < 1, a > 0, b > 0],
)
dirichlet = Abbreviation(
    "dirichlet",
    (g, alphas, r),
    Gamma(total(alphas[i])) / Product(i, 1, r, Gamma(alphas[i])) * Product(i, 1, r, g[i] ** (alphas[i] - 1)),
    tex=r"\operatorname{Dir}_{#3}(#1; #2)",
    domain=[r >= 1, positive_parameters],
)
beta_law = define("beta.density", beta_density, title="The Beta density")
dirichlet_law = define(
    "dirichlet.density",
    dirichlet,
    title="The Dirichlet density",
    text="It is a density of $r$ positive weights $g_i$ that sum to 1.",
)
prior = dirichlet(g, alphas, r)


def over_weights(integrand: Term) -> Term:
    return IntegralOverSimplex(g, r, integrand)


p, q = real("p", where=lambda p: p >= 0), real("q", where=lambda q: q >= 0)


@result(
    "beta.moments",
    Integral(t, 0, 1, t**p * (1 - t) ** q * beta_density(t, a, b)),
    Beta(a + p, b + q) / Beta(a, b),
    title="Moments of the Beta density",
)
def beta_moments(proof: Proof) -> None:
    """Powers of $t$ and $1 - t$ only shift the parameters."""
    proof.step(
        Integral(t, 0, 1, t ** (a + p - 1) * (1 - t) ** (b + q - 1)) / Beta(a, b),
        by=beta_density,
        why="Collect the powers.",
    )
    proof.qed(by=beta_integral.at(a=a + p, b=b + q), why="This is the Beta integral.")


@result(
    "dirichlet.normalised",
    over_weights(prior),
    1,
    given=[positive_parameters],
    title="The Dirichlet density's mass",
)
def dirichlet_normalised(proof: Proof) -> None:
    """It integrates to 1."""
    proof.qed(
        by=[dirichlet, dirichlet_integral.at(a=alphas)],
        why="Its constant is one over the Dirichlet integral.",
    )


_constant = Gamma(total(alphas[i])) / Product(i, 1, r, Gamma(alphas[i]))
_likelihood = Product(i, 1, r, g[i] ** counts[i])
_updated = Lambda(i, alphas[i] + counts[i])
_updated_integral = Product(i, 1, r, Gamma(_updated[i])) / Gamma(total(_updated[i]))
_kernel = Product(i, 1, r, g[i] ** (alphas[i] + counts[i] - 1))
_counted = [positive_parameters, each_cell(counts[i] >= 0)]


@result(
    "dirichlet.marginal",
    over_weights(_likelihood * prior),
    _constant * _updated_integral,
    given=_counted,
    title="The probability of a sequence of draws",
    code={
        "dpmath.Categorical.log_marginal": lambda f, alpha, m: math.exp(
            f(adapters.categorical_base(alpha), adapters.rows_with_counts(m))
        )
    },
)
def dirichlet_marginal(proof: Proof) -> None:
    """The chance of one particular sequence that falls $m_i$ times in cell $i$, with the weights unknown."""
    proof.step(_constant * over_weights(_kernel), by=dirichlet, why="Collect the powers of each weight.")
    proof.qed(by=dirichlet_integral.at(a=_updated), why="This is the Dirichlet integral.")


@result(
    "dirichlet.conjugate",
    _likelihood * prior / over_weights(_likelihood * prior),
    dirichlet(g, _updated, r),
    given=[*_counted, *on_simplex],
    title="The Dirichlet prior is conjugate",
    code={
        "dpmath.Categorical.posterior": lambda f, g, alpha, m: adapters.categorical_density(
            f(adapters.categorical_base(alpha), adapters.rows_with_counts(m)), g
        )
    },
)
def dirichlet_conjugate(proof: Proof) -> None:
    """After $m_i$ draws in each cell $i$, add the counts to the parameters."""
    proof.step(
        _constant * (_kernel / over_weights(_likelihood * prior)),
        by=dirichlet,
        why="Write out the prior above the line, and collect the powers of each weight.",
    )
    proof.step(
        Gamma(total(_updated[i])) / Product(i, 1, r, Gamma(_updated[i])) * _kernel,
        by=dirichlet_marginal,
        why="Divide by the value of the integral. The prior's constant cancels.",
    )
    proof.qed(by=dirichlet, why="That is a Dirichlet density, constant and all.")


def _only_in_cell_j(count: Term) -> Term:
    return Lambda(i, count * indicator(Eq(i, j)))


@result(
    "dirichlet.moments",
    over_weights(g[j] ** n * prior),
    AF(alphas[j], n) / AF(total(alphas[i]), n),
    given=[positive_parameters, *a_cell],
    title="Moments of one weight",
)
def dirichlet_moments(proof: Proof) -> None:
    """The chance that $n$ draws all fall in cell $j$."""
    drawn = _only_in_cell_j(n)
    proof.step(
        over_weights(Product(i, 1, r, g[i] ** drawn[i]) * prior),
        by=single_out(j),
        why="Read $g_j^n$ as the likelihood of $n$ draws in cell $j$ and none elsewhere.",
    )
    proof.step(
        _constant * Product(i, 1, r, Gamma(alphas[i] + drawn[i])) / Gamma(total(alphas[i] + drawn[i])),
        by=dirichlet_marginal.at(m=drawn),
        why="We know that integral.",
    )
    proof.step(
        Gamma(alphas[j] + n) / Gamma(alphas[j]) * (Gamma(total(alphas[i])) / Gamma(total(alphas[i]) + n)),
        by=single_out(j),
        why="The factors of the other cells cancel.",
    )
    proof.qed(by=rising_gamma, why="Each ratio is a rising factorial.")


@result(
    "dirichlet.mean",
    over_weights(g[j] * prior),
    alphas[j] / total(alphas[i]),
    given=[positive_parameters, *a_cell],
    title="The mean of a weight",
    code={
        "dpmath.Categorical.log_predictive": lambda f, alpha, j: math.exp(
            f(adapters.categorical_base(alpha), [[j - 1]])[0]
        )
    },
)
def dirichlet_mean(proof: Proof) -> None:
    """Each weight is, on average, its parameter's share of the total."""
    proof.step(
        AF(alphas[j], 1) / AF(total(alphas[i]), 1), by=dirichlet_moments.at(n=1), why="Take the first moment."
    )
    proof.qed(by=AF, why="Each rising factorial has one factor.")


_last_two = alphas[r] + alphas[r + 1]
divided = Abbreviation(
    "divided",
    (g, t, r, i),
    cases(i < r, g[i], cases(Eq(i, r), t * g[r], (1 - t) * g[r])),
    tex=r"\tilde{#1}_{#4}(#2, #3)",
    short=r"\tilde{g}_{#4}",
)
merged = Abbreviation(
    "merged",
    (alphas, r, i),
    cases(i < r, alphas[i], _last_two),
    tex=r"\tilde{#1}_{#3}(#2)",
    short=r"\tilde{\alpha}_{#3}",
)
divided_weights = define(
    "dirichlet.divided",
    divided,
    title="The weights, with the last cell divided",
    text="Cell $r$ keeps the share $t$ of its weight, and a new cell $r + 1$ has the rest.",
)
merged_parameters = define("dirichlet.merged", merged, title="The parameters, with the last two added")


@result(
    "dirichlet.aggregation",
    Integral(t, 0, 1, g[r] * dirichlet(Lambda(i, divided(g, t, r, i)), alphas, r + 1)),
    dirichlet(g, Lambda(i, merged(alphas, r, i)), r),
    given=[ForAll(i, 1, r + 1, alphas[i] > 0), *on_simplex],
    title="Merging cells adds their parameters",
    assumes=[
        "The two cells are numbered last.",
        "Changing from their weights to their sum and the share $t$ has the Jacobian $g_r$.",
    ],
)
def dirichlet_aggregation(proof: Proof) -> None:
    r"""The weights $\tilde{g}$ are $g$ with $g_r$ divided into $t\,g_r$ and $(1 - t)\,g_r$. The
    parameters $\tilde{\alpha}$ have $\alpha_r + \alpha_{r+1}$ in place of those two. Integrating out the
    share $t$ merges the two cells.
    """
    constant = Gamma(Sum(i, 1, r + 1, alphas[i])) / Product(i, 1, r + 1, Gamma(alphas[i]))
    powers = Product(i, 1, r - 1, g[i] ** (alphas[i] - 1)) * g[r] ** (_last_two - 1)
    proof.step(
        constant * powers * Integral(t, 0, 1, t ** (alphas[r] - 1) * (1 - t) ** (alphas[r + 1] - 1)),
        by=[dirichlet, split_after(r - 1)],
        why="Write out the density. Only the last two cells hold $t$.",
    )
    proof.step(
        constant * powers * Beta(alphas[r], alphas[r + 1]),
        by=beta_integral.at(a=alphas[r], b=alphas[r + 1]),
        why="This is the Beta integral.",
    )
    proof.qed(
        by=[dirichlet, split_after(r - 1)],
        why="It replaces the last two Gamma functions by that of their sum.",
    )
