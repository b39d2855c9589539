"""Finite mixtures."""

import math

import dpmath
from dpmath.proof import Abbreviation, Proof, Recursion, define, result, single_out, swap
from dpmath.proof.terms import REAL, Term, TermLike
from dpmath.proof.terms.constructors import (
    Eq,
    ForAll,
    Product,
    Sum,
    SumOverPartitions,
    blocks,
    empty,
    integer,
    items,
    join,
    open_block,
    positive,
    size,
)
from dpmath.proof.terms.functions import AF, falling
from dpmath.theory import adapters
from dpmath.theory import model_adapters as models
from dpmath.theory.axioms import next_item
from dpmath.theory.stirling import sizes_add_up
from dpmath.theory.symbols import family, i, j, k, n, s

K, gamma = integer("K", at_least=1), positive("gamma")
seated, tables = items(s), blocks(s)
joining, opening = (size(s, j) + gamma) / (gamma * K + seated), gamma * (K - tables) / (gamma * K + seated)

finite = Recursion(
    "finite",
    (s, K, gamma),
    REAL,
    lambda P: [1, P(s, K, gamma) * joining, P(s, K, gamma) * opening],
    tex=r"P_{#2}(#1 \mid #3)",
    domain=[K >= 1, gamma > 0],
    block=j,
)
seating_rule = define(
    "finite.definition",
    finite,
    title="A restaurant with $K$ tables",
    text=r"Each table weighs its size plus $\gamma$. The $K - c$ empty ones all give the same partition, "
    "so their weights are added.",
    code={
        "dpmath.FiniteMixture.seating_probabilities": lambda f, s, K, gamma: models.seated_in_turn(
            f, dpmath.FiniteMixture(K, gamma), s
        )
    },
)


def chance(partition: Term, components: Term = K) -> Term:
    return finite(partition, components, gamma)


def by_size(partition: Term, skip: Term | None = None) -> Term:
    return Product(i, 1, blocks(partition), AF(gamma, size(partition, i)), skip=skip)


_formula = falling(K, tables) * by_size(s) / AF(gamma * K, seated)


@result(
    "finite.formula",
    chance(s),
    _formula,
    title="The probability of a partition, with $K$ components",
    code={
        "dpmath.FiniteMixture.probability": lambda f, s, K, gamma: f(
            dpmath.FiniteMixture(K, gamma), adapters.sizes(s)
        )
    },
)
def finite_formula(proof: Proof) -> None:
    """It depends only on the block sizes, and the falling factorial makes it 0 if there are more than $K$."""
    nobody, joins, opens = proof.induction(s)
    nobody.qed(by=finite, why="Nobody is seated, and both sides are 1.")

    joins.step(chance(s) * joining, by=finite, why="The newcomer picks table $j$.")
    joins.step(_formula * joining, by=joins.hypothesis, why="The formula holds for $n$ customers.")
    joins.step(
        falling(K, tables) * AF(gamma, size(s, j) + 1) * by_size(s, skip=j) / AF(gamma * K, seated + 1),
        by=single_out(j),
        why=r"$n_j + \gamma$ is the next factor of table $j$'s rising factorial, "
        r"and $\gamma K + n$ is the next factor below the line.",
    )
    joins.qed(by=single_out(j), why="That is the formula for $n + 1$ customers at $c$ tables.")

    opens.step(chance(s) * opening, by=finite, why="The newcomer picks an empty table.")
    opens.step(_formula * opening, by=opens.hypothesis, why="The formula holds for $n$ customers.")
    opens.qed(
        why=r"$K - c$ is the falling factorial's next factor, and the new table brings "
        r"$\mathrm{AF}(\gamma, 1) = \gamma$."
    )


_seats = Sum(j, 1, tables, chance(join(s, j))) + chance(open_block(s))


@result("finite.consistent", _seats, chance(s), title="Consistency, with $K$ components")
def finite_consistent(proof: Proof) -> None:
    """Summing over the seat of one more customer gives back the law of those already seated."""
    proof.step(
        Sum(j, 1, tables, chance(s) * joining) + chance(s) * opening,
        by=finite,
        why="Apply the seating rule to each seat.",
    )
    proof.step(
        chance(s) * ((gamma * K + Sum(j, 1, tables, size(s, j))) / (gamma * K + seated)),
        why=r"Each of the $K$ tables brings one $\gamma$, whether it is in use or not.",
    )
    proof.qed(by=sizes_add_up, why="The table sizes add up to $n$, so the fraction is 1.")


_mass = SumOverPartitions(s, n, chance(s))


@result("finite.normalised", _mass, 1, title="With $K$ components the probabilities sum to 1")
def finite_normalised(proof: Proof) -> None:
    """The formula is a probability distribution on the partitions of $n$ items."""
    none, more = proof.induction(n)
    none.step(chance(empty), why="There is one partition of no items.")
    none.qed(by=finite, why="The empty restaurant has probability 1.")
    more.step(
        SumOverPartitions(s, n, _seats),
        by=next_item,
        why="Group the partitions by how the first $n$ customers sit.",
    )
    more.step(_mass, by=finite_consistent, why="Sum out the last seat.")
    more.qed(by=more.hypothesis, why="The claim holds for $n$ customers.")


def _unused(components: Term, count: Term = n) -> Term:
    return AF(gamma * (components - 1), count) / AF(gamma * components, count)


_mean = SumOverPartitions(s, n, tables * chance(s))


@result(
    "finite.mean",
    _mean,
    K * (1 - _unused(K)),
    title="The mean count, with $K$ components",
    code={
        "dpmath.FiniteMixture.expected_clusters": lambda f, n, K, gamma: f(dpmath.FiniteMixture(K, gamma), n)
    },
)
def finite_mean(proof: Proof) -> None:
    """The fraction is the chance that a given table stays empty. It falls to 0, so the count rises to $K$."""
    none, more = proof.induction(n)
    none.qed(why="With no customers no table is in use, and the fraction is 1.")
    joined, opened = tables * chance(join(s, j)), (tables + 1) * chance(open_block(s))
    more.step(
        SumOverPartitions(s, n, Sum(j, 1, tables, joined) + opened),
        by=next_item,
        why="Group the partitions by how the first $n$ customers sit.",
    )
    more.step(
        SumOverPartitions(s, n, tables * _seats + chance(open_block(s))),
        why="Every seat keeps the $c$ tables in use, and one seat adds a table.",
    )
    more.step(
        SumOverPartitions(s, n, (tables + gamma * (K - tables) / (gamma * K + n)) * chance(s)),
        by=[finite_consistent, finite],
        why="Sum out the last seat, and apply the seating rule to the new table.",
    )
    more.step(_mean + gamma * (K * _mass - _mean) / (gamma * K + n), why="Sum the three parts separately.")
    more.step(
        K * (1 - _unused(K) * ((gamma * (K - 1) + n) / (gamma * K + n))),
        by=[more.hypothesis, finite_normalised],
        why="The formula holds for $n$, and the probabilities sum to 1.",
    )
    more.qed(why="Each rising factorial gains its next factor.")


# A law on the number of components.

M, p, c = integer("M", at_least=1), family("p"), integer("c")
a_law = [ForAll(k, 1, M, p[k] >= 0), Eq(Sum(k, 1, M, p[k]), 1)]

mixed = Abbreviation(
    "finite_mixed",
    (s, p, M, gamma),
    Sum(k, 1, M, p[k] * chance(s, k)),
    tex=r"P(#1 \mid #2, #3, #4)",
    short=r"P(#1 \mid p)",
    domain=[M >= 1, gamma > 0, *a_law],
)
mixed_law = define(
    "mfm.definition",
    mixed,
    title="A mixture of finite mixtures",
    text="Draw the number of components $k$ with probability $p_k$, up to any limit $M$. "
    "Then seat the customers at $k$ tables.",
)


def _term(components: Term, count: Term, used: Term) -> Term:
    return p[components] * falling(components, used) / AF(gamma * components, count)


coefficient = Abbreviation(
    "V",
    (n, c, p, M, gamma),
    Sum(k, 1, M, _term(k, n, c)),
    tex=r"V_{#1}(#2; #3, #4, #5)",
    short=r"V_{#1}(#2)",
    domain=[n >= 0, c >= 0, M >= 1, gamma > 0, *a_law],
)
coefficients = define(
    "mfm.coefficient",
    coefficient,
    title="The coefficients of a mixture of finite mixtures",
    text="All that a partition's probability needs of the law $p$.",
    code={
        "dpmath.FiniteMixture.coefficient": lambda f, n, c, p, gamma: f(models.finite_mixture(p, gamma), c, n)
    },
)


def V(count: TermLike, used: TermLike) -> Term:
    return coefficient(count, used, p, M, gamma)


def mixed_chance(partition: Term) -> Term:
    return mixed(partition, p, M, gamma)


@result(
    "mfm.formula",
    mixed_chance(s),
    V(seated, tables) * by_size(s),
    title="The probability of a partition, with $K$ unknown",
    given=a_law,
    code={
        "dpmath.FiniteMixture.probability": lambda f, s, p, gamma: f(
            models.finite_mixture(p, gamma), adapters.sizes(s)
        ),
        "dpmath.FiniteMixture.log_probability": lambda f, s, p, gamma: math.exp(
            f(models.finite_mixture(p, gamma), adapters.sizes(s))
        ),
    },
)
def mfm_formula(proof: Proof) -> None:
    """One factor holds the number of blocks, and the others hold one block's size each."""
    proof.step(
        Sum(k, 1, M, p[k] * (falling(k, tables) * by_size(s) / AF(gamma * k, seated))),
        by=[mixed, finite_formula],
        why="Put in the formula for $k$ components.",
    )
    proof.qed(by=coefficient, why="The product over the blocks is free of $k$, so it leaves the sum.")


@result(
    "mfm.normalised",
    SumOverPartitions(s, n, mixed_chance(s)),
    1,
    given=a_law,
    title="With $K$ unknown the probabilities sum to 1",
)
def mfm_normalised(proof: Proof) -> None:
    """An average of probability distributions is another."""
    proof.step(
        Sum(k, 1, M, p[k] * SumOverPartitions(s, n, chance(s, k))), by=[mixed, swap], why="Swap the two sums."
    )
    proof.step(Sum(k, 1, M, p[k]), by=finite_normalised, why="For each $k$ the probabilities sum to 1.")
    proof.qed(why="So do the $p_k$.")


@result(
    "mfm.mean",
    SumOverPartitions(s, n, tables * mixed_chance(s)),
    Sum(k, 1, M, p[k] * k * (1 - _unused(k))),
    given=a_law,
    title="The mean count, with $K$ unknown",
    code={
        "dpmath.FiniteMixture.expected_clusters": lambda f, n, p, gamma: f(models.finite_mixture(p, gamma), n)
    },
)
def mfm_mean(proof: Proof) -> None:
    """As $n$ grows it rises to the mean of $K$, and no further."""
    proof.step(
        SumOverPartitions(s, n, Sum(k, 1, M, p[k] * tables * chance(s, k))),
        by=mixed,
        why="Take the count into the sum over $k$.",
    )
    proof.step(
        Sum(k, 1, M, p[k] * SumOverPartitions(s, n, tables * chance(s, k))), by=swap, why="Swap the two sums."
    )
    proof.qed(by=finite_mean, why="We know the mean for each $k$.")


_possible = V(seated, tables) > 0


@result(
    "mfm.components",
    p[K] * chance(s) / Sum(k, 1, M, p[k] * chance(s, k)),
    _term(K, seated, tables) * (1 / V(seated, tables)),
    given=[*a_law, K <= M, _possible],
    title="The number of components, given the partition",
    code={
        "dpmath.FiniteMixture.components_pmf": lambda f, s, K, p, gamma: models.entry(
            f(models.finite_mixture(p, gamma), len(set(s)), len(s)), K
        )
    },
)
def mfm_components(proof: Proof) -> None:
    """Bayes' rule gives each $K$ its term's share of $V_n(c)$. The block sizes play no part."""
    proof.step(
        _term(K, seated, tables) * (by_size(s) / (V(seated, tables) * by_size(s))),
        by=[finite_formula, coefficient],
        why="Put in the formula above and below the line.",
    )
    proof.qed(why="The block sizes cancel.")


@result(
    "mfm.joining",
    mixed_chance(join(s, j)),
    V(seated + 1, tables) * by_size(s) * (size(s, j) + gamma),
    given=[*a_law, j >= 1, j <= tables],
    title="Joining a table, with $K$ unknown",
    code={
        "dpmath.FiniteMixture.seating_probabilities": lambda f, s, j, p, gamma: models.seated_in_turn(
            f, models.finite_mixture(p, gamma), (*s, j - 1)
        )
    },
)
def mfm_joining(proof: Proof) -> None:
    r"""A table weighs its size plus $\gamma$, as it does when $K$ is known."""
    proof.step(
        V(seated + 1, tables) * AF(gamma, size(s, j) + 1) * by_size(s, skip=j),
        by=[mfm_formula, single_out(j)],
        why="There is one more item, and only block $j$ has grown.",
    )
    proof.qed(by=single_out(j), why="Take the last factor out of its rising factorial.")


@result(
    "mfm.opening",
    mixed_chance(open_block(s)),
    V(seated + 1, tables + 1) * by_size(s) * gamma,
    title="Opening a table, with $K$ unknown",
    given=a_law,
    code={
        "dpmath.FiniteMixture.seating_probabilities": lambda f, s, p, gamma: models.seated_in_turn(
            f, models.finite_mixture(p, gamma), (*s, len(set(s)))
        )
    },
)
def mfm_opening(proof: Proof) -> None:
    r"""Beside a table's weight $n_j + \gamma$, a new table weighs $\gamma\,V_{n+1}(c+1)/V_{n+1}(c)$."""
    proof.step(
        V(seated + 1, tables + 1) * by_size(open_block(s)),
        by=mfm_formula,
        why="There is one more item, and one more block.",
    )
    proof.qed(why=r"The new block brings $\mathrm{AF}(\gamma, 1) = \gamma$.")
