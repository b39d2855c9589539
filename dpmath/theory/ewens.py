"""The Chinese restaurant process and the Ewens formula."""

import math

from dpmath.proof import Proof, Recursion, define, result
from dpmath.proof.terms import REAL
from dpmath.proof.terms.constructors import (
    Product,
    Sum,
    SumOverPartitions,
    blocks,
    empty,
    factorial,
    items,
    join,
    open_block,
    size,
)
from dpmath.proof.terms.functions import AF
from dpmath.theory import adapters
from dpmath.theory.axioms import next_item
from dpmath.theory.rising import rising_step
from dpmath.theory.stirling import sizes_add_up, weight, weight_join, weight_open
from dpmath.theory.symbols import alpha, i, j, n, s

seated, tables = items(s), blocks(s)
joining, opening = size(s, j) / (alpha + seated), alpha / (alpha + seated)

crp = Recursion(
    "crp",
    (s, alpha),
    REAL,
    lambda P: [1, P(s, alpha) * joining, P(s, alpha) * opening],
    tex=r"P(#1 \mid #2)",
    domain=[alpha > 0],
    block=j,
)
seating_rule = define(
    "crp.definition",
    crp,
    title="The Chinese restaurant process",
    text="With $n$ customers seated, the next joins a table in proportion to its size, "
    r"or opens a new one in proportion to $\alpha$.",
    code={"dpmath.crp_probability": lambda f, s, alpha: f(s, alpha)},
)


@result(
    "ewens.formula",
    crp(s, alpha),
    alpha**tables * Product(i, 1, tables, factorial(size(s, i) - 1)) / AF(alpha, seated),
    title="The Ewens formula",
    code={
        "dpmath.ewens_probability": lambda f, s, alpha: f(adapters.sizes(s), alpha),
        "dpmath.log_ewens_probability": lambda f, s, alpha: math.exp(f(adapters.sizes(s), alpha)),
    },
)
def ewens_formula(proof: Proof) -> None:
    """The probability of a seating depends only on the sizes of its tables."""
    nobody, joins, opens = proof.induction(s)
    nobody.qed(by=crp, why="Nobody is seated, and both sides are 1.")

    joins.step(crp(s, alpha) * joining, by=crp, why="The newcomer picks table $j$.")
    joins.step(
        alpha**tables * weight(s) / AF(alpha, seated) * joining,
        by=joins.hypothesis,
        why="The formula holds for $n$ customers. Write $w(s)$ for its product of factorials.",
    )
    joins.step(
        alpha**tables * weight(join(s, j)) / AF(alpha, seated + 1),
        by=[weight_join, rising_step],
        why=r"The factor $n_j$ turns $(n_j - 1)!$ into $n_j!$, "
        r"and $\alpha + n$ is the rising factorial's next factor.",
    )
    joins.qed(by=weight, why="That is the formula for $n + 1$ customers at $c$ tables.")

    opens.step(crp(s, alpha) * opening, by=crp, why="The newcomer opens a table.")
    opens.step(
        alpha**tables * weight(s) / AF(alpha, seated) * opening,
        by=opens.hypothesis,
        why="The formula holds for $n$ customers.",
    )
    opens.step(
        alpha ** (tables + 1) * weight(open_block(s)) / AF(alpha, seated + 1),
        by=[weight_open, rising_step],
        why=r"The power of $\alpha$ and the rising factorial each gain a factor. "
        "The new table multiplies the weight by $0! = 1$.",
    )
    opens.qed(by=weight, why="That is the formula for $n + 1$ customers at $c + 1$ tables.")


@result(
    "ewens.consistent",
    Sum(j, 1, tables, crp(join(s, j), alpha)) + crp(open_block(s), alpha),
    crp(s, alpha),
    title="Consistency",
)
def ewens_consistent(proof: Proof) -> None:
    """Summing over the seat of one more customer gives back the law of those already seated."""
    proof.step(
        Sum(j, 1, tables, crp(s, alpha) * joining) + crp(s, alpha) * opening,
        by=crp,
        why="Apply the seating rule to each seat.",
    )
    proof.step(
        crp(s, alpha) * ((alpha + Sum(j, 1, tables, size(s, j))) / (alpha + seated)),
        why="Take out the common factors.",
    )
    proof.qed(by=sizes_add_up, why="The table sizes add up to $n$, so the fraction is 1.")


@result("ewens.normalised", SumOverPartitions(s, n, crp(s, alpha)), 1, title="The probabilities sum to 1")
def ewens_normalised(proof: Proof) -> None:
    """The Ewens formula is a probability distribution on the partitions of $n$ items."""
    none, more = proof.induction(n)
    none.step(crp(empty, alpha), why="There is one partition of no items.")
    none.qed(by=crp, why="The empty restaurant has probability 1.")
    more.step(
        SumOverPartitions(s, n, Sum(j, 1, tables, crp(join(s, j), alpha)) + crp(open_block(s), alpha)),
        by=next_item,
        why="Group the partitions by how the first $n$ customers sit.",
    )
    more.step(SumOverPartitions(s, n, crp(s, alpha)), by=ewens_consistent, why="Sum out the last seat.")
    more.qed(by=more.hypothesis, why="The claim holds for $n$ customers.")
