"""Stirling numbers."""

from dpmath.proof import Abbreviation, Proof, Recursion, define, result, single_out
from dpmath.proof.results import Result
from dpmath.proof.terms import INTEGER, Term
from dpmath.proof.terms.constructors import (
    Eq,
    Product,
    Sum,
    SumOverPartitions,
    blocks,
    factorial,
    indicator,
    items,
    join,
    open_block,
    size,
)
from dpmath.theory.axioms import next_item
from dpmath.theory.symbols import i, j, k, n, s

stirling1 = Recursion(
    "stirling1",
    (n, k),
    INTEGER,
    lambda f: [indicator(Eq(k, 0)), n * f(n, k) + f(n, k - 1)],
    tex=r"{#1 \brack #2}",
)
stirling2 = Recursion(
    "stirling2",
    (n, k),
    INTEGER,
    lambda f: [indicator(Eq(k, 0)), k * f(n, k) + f(n, k - 1)],
    tex=r"{#1 \brace #2}",
)
weight = Abbreviation("weight", (s,), Product(i, 1, blocks(s), factorial(size(s, i) - 1)), tex=r"w(#1)")

first_kind = define(
    "stirling1.definition",
    stirling1,
    title="Stirling numbers of the first kind",
    text="The newcomer sits beside one of $n$ people, or opens table $k$.",
    code={
        "dpmath.stirling1": lambda f, n, k: f(n, k) if k >= 0 else 0,
        "dpmath.stirling1_row": lambda f, n, k: f(n)[k] if 0 <= k <= n else 0,
    },
)
second_kind = define(
    "stirling2.definition",
    stirling2,
    title="Stirling numbers of the second kind",
    text="The next item joins one of $k$ blocks, or opens block $k$.",
    code={
        "dpmath.stirling2": lambda f, n, k: f(n, k) if k >= 0 else 0,
        "dpmath.stirling2_row": lambda f, n, k: f(n)[k] if 0 <= k <= n else 0,
    },
)
partition_weight = define(
    "partition.weight",
    weight,
    title="The weight of a partition",
    text="The number of ways to seat each block round its own table.",
)


def _vanishing(stirling: Recursion, side: str, outside: Term) -> Result:
    title = f"Zeros {side} the {'first' if stirling is stirling1 else 'second'} kind's triangle"

    @result(f"{stirling.name}.{side}", stirling(n, k), 0, given=[outside], title=title)
    def vanishes(proof: Proof) -> None:
        """A row of the triangle runs from $k = 0$ to $k = n$."""
        first, later = proof.induction(n)
        first.qed(by=stirling, why="The first row is 1 at $k = 0$ alone.")
        later.step(stirling.clauses[1].value, by=stirling, why="Apply the recurrence.")
        later.qed(by=later.hypothesis, why="Both terms lie outside row $n$.")

    return vanishes


before1, beyond1 = _vanishing(stirling1, "before", k < 0), _vanishing(stirling1, "beyond", k > n)
before2, beyond2 = _vanishing(stirling2, "before", k < 0), _vanishing(stirling2, "beyond", k > n)


@result("partition.sizes", Sum(i, 1, blocks(s), size(s, i)), items(s), title="The block sizes add up")
def sizes_add_up(proof: Proof) -> None:
    """Every item is in exactly one block."""
    nobody, joins, opens = proof.induction(s)
    total = Sum(i, 1, blocks(s), size(s, i))
    nobody.qed(why="There are no blocks and no items.")
    joins.step(total + 1, by=single_out(j), why="Block $j$ grows by one, and the others stay as they are.")
    joins.qed(by=joins.hypothesis, why="The sizes of $s$ add up.")
    opens.step(total + 1, why="The new block holds one item.")
    opens.qed(by=opens.hypothesis, why="The sizes of $s$ add up.")


@result(
    "partition.weight_join",
    weight(join(s, j)),
    weight(s) * size(s, j),
    given=[j >= 1, j <= blocks(s)],
    title="The weight when an item joins a block",
)
def weight_join(proof: Proof) -> None:
    """A newcomer can sit to the left of any of the $n_j$ people at the table."""
    others = Product(i, 1, blocks(s), factorial(size(s, i) - 1), skip=j)
    proof.step(factorial(size(s, j)) * others, by=[weight, single_out(j)], why="Only block $j$ has grown.")
    proof.qed(by=[weight, single_out(j)], why=r"$n_j! = (n_j - 1)!\,n_j$.")


@result(
    "partition.weight_open", weight(open_block(s)), weight(s), title="The weight when an item opens a block"
)
def weight_open(proof: Proof) -> None:
    """There is one way to sit alone."""
    proof.qed(by=weight, why="The new block's factor is $0! = 1$.")


def has_blocks(partition: Term, count: Term) -> Term:
    return indicator(Eq(blocks(partition), count))


@result(
    "stirling1.partitions",
    stirling1(n, k),
    SumOverPartitions(s, n, has_blocks(s, k) * weight(s)),
    title="The first kind counts seatings at round tables",
)
def stirling1_partitions(proof: Proof) -> None:
    """Add up the weights of the partitions of $n$ items into $k$ blocks."""
    none, more = proof.induction(n)
    none.qed(by=stirling1, why="The empty partition has no blocks, and weight 1.")
    more.step(n * stirling1(n, k) + stirling1(n, k - 1), by=stirling1, why="Apply the recurrence.")
    opening = has_blocks(s, k - 1) * weight(s)
    more.step(
        SumOverPartitions(s, n, n * has_blocks(s, k) * weight(s) + opening),
        by=more.hypothesis,
        why="The claim holds for $n$ items, with $k$ blocks and with $k - 1$.",
    )
    more.step(
        SumOverPartitions(s, n, has_blocks(s, k) * weight(s) * Sum(j, 1, blocks(s), size(s, j)) + opening),
        by=sizes_add_up,
        why="Write $n$ as the sum of the block sizes.",
    )
    joined, opened = (has_blocks(each, k) * weight(each) for each in (join(s, j), open_block(s)))
    more.step(
        SumOverPartitions(s, n, Sum(j, 1, blocks(s), joined) + opened),
        by=[weight_join, weight_open],
        why="These are the weights after one more item joins block $j$, or opens a block.",
    )
    more.qed(by=next_item, why="That lists each partition of $n + 1$ items once.")


@result(
    "stirling2.partitions",
    stirling2(n, k),
    SumOverPartitions(s, n, has_blocks(s, k)),
    title="The second kind counts partitions",
)
def stirling2_partitions(proof: Proof) -> None:
    """Each partition of $n$ items into $k$ blocks adds 1 to the sum."""
    none, more = proof.induction(n)
    none.qed(by=stirling2, why="The empty partition has no blocks.")
    more.step(k * stirling2(n, k) + stirling2(n, k - 1), by=stirling2, why="Apply the recurrence.")
    more.step(
        SumOverPartitions(s, n, k * has_blocks(s, k) + has_blocks(s, k - 1)),
        by=more.hypothesis,
        why="The claim holds for $n$ items, with $k$ blocks and with $k - 1$.",
    )
    more.step(
        SumOverPartitions(
            s, n, Sum(j, 1, blocks(s), has_blocks(join(s, j), k)) + has_blocks(open_block(s), k)
        ),
        why="To end with $k$ blocks, the next item joins one of $k$, or opens one beside $k - 1$.",
    )
    more.qed(by=next_item, why="That lists each partition of $n + 1$ items once.")
