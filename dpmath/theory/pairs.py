"""Two customers at one table."""

from dpmath.proof import Proof, result
from dpmath.proof.terms.constructors import (
    Eq,
    Sum,
    SumOverPartitions,
    blocks,
    empty,
    indicator,
    join,
    label,
    open_block,
)
from dpmath.theory.axioms import next_item
from dpmath.theory.ewens import crp, ewens_consistent
from dpmath.theory.symbols import alpha, j, n, s

together = indicator(Eq(label(s, 1), label(s, 2)))
chance = SumOverPartitions(s, n, together * crp(s, alpha))


@result(
    "ewens.pair",
    chance,
    1 / (1 + alpha),
    given=[n >= 2],
    title="The chance of sharing a table",
    assumes="The two are numbered 1 and 2. The customers are exchangeable, so any two may be.",
)
def ewens_pair(proof: Proof) -> None:
    """It does not depend on how many others come."""
    two, more = proof.induction(n, start=2)
    two.step(crp(join(open_block(empty), 1), alpha), by=[next_item, next_item], why="One seating counts.")
    two.qed(by=[crp, crp, crp], why="Apply the seating rule to both customers.")
    seats = Sum(j, 1, blocks(s), crp(join(s, j), alpha)) + crp(open_block(s), alpha)
    more.step(SumOverPartitions(s, n, together * seats), by=next_item, why="The last customer moves nobody.")
    more.step(chance, by=ewens_consistent, why="Sum out the last seat.")
    more.qed(by=more.hypothesis, why="The claim holds for $n$ customers.")
