"""The law of the cluster count under other priors."""

from dpmath.proof import Proof, Recursion, define, result, single_out
from dpmath.proof.terms import REAL, Term
from dpmath.proof.terms.constructors import (
    Eq,
    Product,
    Sum,
    SumOverPartitions,
    blocks,
    indicator,
    join,
    real,
    size,
)
from dpmath.proof.terms.functions import AF
from dpmath.theory import model_adapters as models
from dpmath.theory import pitman_yor
from dpmath.theory.axioms import next_item
from dpmath.theory.finite_mixture import V, a_law, by_size, gamma, mfm_formula, mixed_chance
from dpmath.theory.pitman_yor import alpha, py_formula
from dpmath.theory.rising import rising_gamma
from dpmath.theory.stirling import has_blocks, sizes_add_up
from dpmath.theory.symbols import c, i, j, k, n, s

sigma, tables = real("sigma", where=lambda sigma: sigma < 1), blocks(s)

stirling = Recursion(
    "discounted_stirling",
    (n, k, sigma),
    REAL,
    lambda f: [indicator(Eq(k, 0)), (n - k * sigma) * f(n, k, sigma) + f(n, k - 1, sigma)],
    tex=r"{#1 \brack #2}_{#3}",
)
discounted_stirling = define(
    "discounted.stirling",
    stirling,
    title="Stirling numbers with a discount",
    text=r"Between them, $k$ tables of $n$ customers weigh $n - k\sigma$. At $\sigma = 0$ these are the "
    "Stirling numbers of the first kind.",
)


def _weight(partition: Term, discount: Term = sigma, skip: Term | None = None) -> Term:
    return Product(i, 1, blocks(partition), AF(1 - discount, size(partition, i) - 1), skip=skip)


@result(
    "discounted.join",
    _weight(join(s, j)),
    _weight(s) * (size(s, j) - sigma),
    given=[j >= 1, j <= tables],
    title="The discounted weight when an item joins a block",
)
def discounted_join(proof: Proof) -> None:
    """One rising factorial gains a factor."""
    proof.qed(by=single_out(j), why="Only block $j$ has grown.")


@result(
    "discounted.partitions",
    SumOverPartitions(s, n, has_blocks(s, k) * _weight(s)),
    stirling(n, k, sigma),
    title="The total discounted weight of $k$ blocks",
)
def discounted_partitions(proof: Proof) -> None:
    """Add up the blocks' factors over the partitions of $n$ items into $k$ blocks."""
    none, more = proof.induction(n)
    none.qed(by=stirling, why="The empty partition has no blocks, and weight 1.")
    opened = has_blocks(s, k - 1) * _weight(s)
    more.step(
        SumOverPartitions(s, n, Sum(j, 1, tables, has_blocks(s, k) * _weight(join(s, j))) + opened),
        by=next_item,
        why="To end with $k$ blocks, the last item joins one of $k$, or opens one beside $k - 1$.",
    )
    more.step(
        SumOverPartitions(
            s, n, has_blocks(s, k) * _weight(s) * (Sum(j, 1, tables, size(s, j)) - k * sigma) + opened
        ),
        by=discounted_join,
        why=r"Joining block $j$ multiplies the weight by $n_j - \sigma$.",
    )
    more.step(
        (n - k * sigma) * proof.start + SumOverPartitions(s, n, opened),
        by=sizes_add_up,
        why="The block sizes add up to $n$.",
    )
    more.qed(by=[more.hypothesis, stirling], why="The claim holds for $n$ items, and this is the recurrence.")


_discount = pitman_yor.sigma
_by_count = Product(i, 1, c - 1, alpha + i * _discount) / AF(alpha + 1, n - 1)


@result(
    "py.pmf",
    pitman_yor.average(n, has_blocks(s, c)),
    _by_count * stirling(n, c, _discount),
    given=[n >= 1],
    title="The law of the cluster count, with a discount",
    code={
        "dpmath.PitmanYor.cluster_count_pmf": lambda f, n, c, alpha, sigma: models.entry(
            f(models.pitman_yor(alpha, sigma), n), c
        )
    },
)
def py_pmf(proof: Proof) -> None:
    """The chance that $n$ customers use $c$ tables."""
    proof.step(
        SumOverPartitions(s, n, has_blocks(s, c) * _by_count * _weight(s, _discount)),
        by=py_formula,
        why="Put in the Pitman–Yor formula. Every term that is not zero has $c$ blocks.",
    )
    proof.qed(by=discounted_partitions.at(k=c), why="Only the last product differs from term to term.")


@result(
    "mfm.pmf",
    SumOverPartitions(s, n, has_blocks(s, c) * mixed_chance(s)),
    V(n, c) * gamma**c * stirling(n, c, -gamma),
    given=a_law,
    title="The law of the cluster count, with $K$ unknown",
    code={
        "dpmath.FiniteMixture.cluster_count_pmf": lambda f, n, c, p, gamma: models.entry(
            f(models.finite_mixture(p, gamma), n), c
        )
    },
)
def mfm_pmf(proof: Proof) -> None:
    """The chance that $n$ items meet $c$ of the components."""
    proof.step(
        SumOverPartitions(s, n, has_blocks(s, c) * V(n, c) * by_size(s)),
        by=mfm_formula,
        why="Put in a partition's probability. Every term that is not zero has $c$ blocks.",
    )
    proof.step(
        SumOverPartitions(s, n, has_blocks(s, c) * V(n, c) * gamma**c * _weight(s, -gamma)),
        by=rising_gamma,
        why=r"Take the first factor, $\gamma$, out of each rising factorial.",
    )
    proof.qed(
        by=discounted_partitions.at(k=c, sigma=-gamma), why=r"These are the weights at $\sigma = -\gamma$."
    )
