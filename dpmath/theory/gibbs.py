"""A Gibbs step, for any distribution on partitions."""

from collections.abc import Callable

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import PARTITION, REAL, Term
from dpmath.proof.terms.constructors import (
    Always,
    Sum,
    SumOverPartitions,
    blocks,
    function_sort,
    join,
    open_block,
    symbol,
)
from dpmath.theory.axioms import next_item
from dpmath.theory.mixture import PLACED_LAST
from dpmath.theory.symbols import i, n, s

P, f = (symbol(name, function_sort([PARTITION], REAL), f"{name}(#1)") for name in "Pf")


def _over_seats(value: Callable[[Term], Term]) -> Term:
    return Sum(i, 1, blocks(s), value(join(s, i))) + value(open_block(s))


redrawn = Abbreviation(
    "redrawn",
    (f, P, s),
    _over_seats(lambda seat: P(seat) * f(seat)) / _over_seats(P),
    tex=r"\mathbb{E}_{#2}[#1 \mid #3]",
)
after_a_step = define(
    "gibbs.step",
    redrawn,
    title="The mean after a Gibbs step",
    text="The other items sit as in $s$, and the last draws a seat with probability in proportion to $P$.",
)


@result(
    "gibbs.invariant",
    SumOverPartitions(s, n, _over_seats(P) * redrawn(f, P, s)),
    SumOverPartitions(s, n + 1, P(s) * f(s)),
    given=[Always(s, P(s) > 0)],
    title="A Gibbs step leaves its target unchanged",
    assumes=PLACED_LAST,
)
def invariant(proof: Proof) -> None:
    """Draw a partition from $P$, lift the last item out of whichever seat it has, and seat it again. Every
    function $f$ of the partition has the mean that it had before, so the distribution is still $P$.
    """
    proof.step(
        SumOverPartitions(s, n, _over_seats(lambda seat: P(seat) * f(seat))),
        by=redrawn,
        why="The chance that the others sit as in $s$ cancels the step's denominator.",
    )
    proof.qed(by=next_item, why="That lists each partition of $n + 1$ items once.")
