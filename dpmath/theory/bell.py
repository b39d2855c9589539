"""Bell numbers."""

from dpmath.proof import Abbreviation, Proof, argument, define, result, single_out, split_after, swap
from dpmath.proof.terms import INFINITY
from dpmath.proof.terms.constructors import Lambda, Sum, SumOverPartitions, blocks, exp, factorial
from dpmath.proof.terms.functions import binomial, falling
from dpmath.theory.expansions import stirling2_falling
from dpmath.theory.rising import next_row, x
from dpmath.theory.stirling import before2, beyond2, has_blocks, stirling2, stirling2_partitions
from dpmath.theory.symbols import j, k, n, s

bell = Abbreviation("bell", (n,), SumOverPartitions(s, n, 1), tex="B_{#1}", domain=[n >= 0])

bell_number = define(
    "bell.definition",
    bell,
    title="The Bell numbers",
    text="The number of partitions of $n$ items.",
    code={"dpmath.bell": lambda f, n: f(n)},
)


@result("bell.sum", bell(n), Sum(k, 0, n, stirling2(n, k)), title="Bell numbers from Stirling numbers")
def bell_sum(proof: Proof) -> None:
    """Count the partitions by their number of blocks."""
    proof.step(SumOverPartitions(s, n, 1), by=bell, why="Count 1 for each partition.")
    proof.step(
        SumOverPartitions(s, n, Sum(k, 0, n, has_blocks(s, k))),
        by=single_out(blocks(s)),
        why="Each partition has exactly one number of blocks, between 0 and $n$.",
    )
    proof.step(
        Sum(k, 0, n, SumOverPartitions(s, n, has_blocks(s, k))), by=swap, why="Sum in the other order."
    )
    proof.qed(by=stirling2_partitions, why="The inner sum counts the partitions into $k$ blocks.")


@result(
    "stirling2.binomial",
    Sum(j, 0, n, binomial(n, j) * stirling2(j, k)),
    stirling2(n + 1, k + 1),
    title="Choosing who sits apart from the last item",
)
def stirling2_binomial(proof: Proof) -> None:
    """Choose the $j$ items outside the last item's block, and split them into the other $k$ blocks."""
    none, more = proof.induction(n)
    none.step(stirling2(0, k), why="The sum has one term.")
    none.qed(by=[stirling2, stirling2], why="Both sides are 1 at $k = 0$ alone.")
    more.step(
        Sum(j, 0, n, binomial(n, j) * (stirling2(j, k) + stirling2(j + 1, k))),
        by=next_row.at(f=Lambda(j, stirling2(j, k))),
        why="Apply Pascal's rule.",
    )
    more.step(
        (k + 1) * proof.start + Sum(j, 0, n, binomial(n, j) * stirling2(j, k - 1)),
        by=stirling2,
        why="Apply the recurrence to the second number.",
    )
    more.step(
        (k + 1) * stirling2(n + 1, k + 1) + stirling2(n + 1, k),
        by=more.hypothesis,
        why="Both sums are known.",
    )
    more.qed(by=stirling2, why="That is the recurrence again.")


@result("bell.recurrence", bell(n + 1), Sum(j, 0, n, binomial(n, j) * bell(j)), title="The Bell recurrence")
def bell_recurrence(proof: Proof) -> None:
    """Choose the $j$ items that do not share the last item's block, and partition them in any way."""
    proof.step(Sum(k, 0, n + 1, stirling2(n + 1, k)), by=bell_sum, why="Count by the number of blocks.")
    proof.step(
        Sum(k, 0, n, stirling2(n + 1, k + 1)),
        by=[single_out(0), stirling2, before2],
        why="There is at least one block, so count the others.",
    )
    proof.step(
        Sum(k, 0, n, Sum(j, 0, n, binomial(n, j) * stirling2(j, k))),
        by=stirling2_binomial,
        why="Choose the items that make up those $k$ blocks.",
    )
    proof.step(
        Sum(j, 0, n, binomial(n, j) * Sum(k, 0, n, stirling2(j, k))), by=swap, why="Sum in the other order."
    )
    proof.step(
        Sum(j, 0, n, binomial(n, j) * Sum(k, 0, j, stirling2(j, k))),
        by=[split_after(j), beyond2],
        why="$j$ items make at most $j$ blocks.",
    )
    proof.qed(by=bell_sum, why="The inner sum is a Bell number.")


@result(
    "bell.dobinski",
    bell(n),
    exp(-1) * Sum(k, 0, INFINITY, k**n / factorial(k)),
    title="Dobinski's formula",
    required="checked",
)
def bell_dobinski(proof: Proof) -> None:
    """$B_n$ is the mean of $k^n$, when $k$ is a Poisson count with mean 1."""
    proof.step(Sum(j, 0, n, stirling2(n, j)), by=bell_sum, why="Count by the number of blocks.")
    proof.step(
        Sum(j, 0, n, stirling2(n, j) * exp(-1) * Sum(k, 0, INFINITY, falling(k, j) / factorial(k))),
        by=argument,
        why=r"This multiplies each term by 1. The falling factorial $k^{\underline{j}}$, over $k!$, is 0 for "
        "$k < j$ and $1/(k - j)!$ from then on, and those add up to $e$.",
    )
    proof.step(
        exp(-1) * Sum(k, 0, INFINITY, 1 / factorial(k) * Sum(j, 0, n, stirling2(n, j) * falling(k, j))),
        by=argument,
        why="Sum in the other order.",
    )
    proof.qed(by=stirling2_falling, why="The falling factorials add up to a power.")


@result(
    "bell.egf",
    Sum(n, 0, INFINITY, bell(n) * x**n / factorial(n)),
    exp(exp(x) - 1),
    title="The Bell numbers' generating function",
    required="checked",
)
def bell_egf(proof: Proof) -> None:
    """One function holds all the Bell numbers in its Taylor series."""
    proof.step(
        exp(-1) * Sum(k, 0, INFINITY, exp(k * x) / factorial(k)),
        by=[bell_dobinski, argument],
        why="Put in Dobinski's formula, and sum over $n$ first: that is the series of $e^{kx}$.",
    )
    proof.qed(by=argument, why="What is left is the exponential series at $e^x$.")
