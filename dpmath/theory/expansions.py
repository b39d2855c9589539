"""Powers and factorials in terms of each other."""

from dpmath.proof import Proof, result, single_out
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import Eq, Lambda, Sum, factorial, indicator, integer
from dpmath.proof.terms.functions import AF, binomial, falling
from dpmath.theory.rising import next_row, rising_step, x
from dpmath.theory.stirling import before1, before2, beyond1, beyond2, stirling1, stirling2
from dpmath.theory.symbols import alpha, j, n

k = integer("k", at_least=0)


@result(
    "rising.stirling",
    AF(alpha, n),
    Sum(k, 0, n, stirling1(n, k) * alpha**k),
    title="Rising factorials as powers",
)
def rising_stirling(proof: Proof) -> None:
    """Multiply out a rising factorial, and the coefficients are the Stirling numbers of the first kind."""
    none, more = proof.induction(n)
    none.qed(by=stirling1, why="Both sides are 1.")
    kept, raised = n * stirling1(n, k) * alpha**k, stirling1(n, k - 1) * alpha**k
    more.step(AF(alpha, n) * (alpha + n), by=rising_step, why="Take out the last factor.")
    more.step(
        (n + alpha) * Sum(k, 0, n, stirling1(n, k) * alpha**k),
        by=more.hypothesis,
        why="The formula holds for $n$.",
    )
    more.step(
        Sum(k, 0, n, kept) + Sum(k, 1, n + 1, raised),
        why=r"Multiply out. The factor $\alpha$ raises each power, so renumber the second sum.",
    )
    more.step(
        Sum(k, 0, n + 1, kept) + Sum(k, 1, n + 1, raised),
        by=[single_out(n + 1), beyond1],
        why="The first sum may run to $n + 1$, since that term is zero.",
    )
    more.step(
        Sum(k, 0, n + 1, (n * stirling1(n, k) + stirling1(n, k - 1)) * alpha**k),
        by=[single_out(0), before1],
        why="The second may start at 0 for the same reason, and then the two merge.",
    )
    more.qed(by=stirling1, why="That is the recurrence.")


@result(
    "stirling2.falling",
    x**n,
    Sum(k, 0, n, stirling2(n, k) * falling(x, k)),
    title="Powers as falling factorials",
)
def stirling2_falling(proof: Proof) -> None:
    """The second kind turns powers into falling factorials, for $x$ of either sign."""
    none, more = proof.induction(n)
    none.qed(by=stirling2, why="Both sides are 1.")
    kept, raised = k * stirling2(n, k) * falling(x, k), stirling2(n, k - 1) * falling(x, k)
    more.step(x * x**n, why="Take out one factor.")
    more.step(
        x * Sum(k, 0, n, stirling2(n, k) * falling(x, k)),
        by=more.hypothesis,
        why="The formula holds for $n$.",
    )
    more.step(
        Sum(k, 0, n, stirling2(n, k) * (k * falling(x, k) + falling(x, k + 1))),
        why="Write $x$ as $k + (x - k)$. The second part is the falling factorial's next factor.",
    )
    more.step(
        Sum(k, 0, n, kept) + Sum(k, 1, n + 1, raised), why="Separate the sums, and renumber the second."
    )
    more.step(
        Sum(k, 0, n + 1, kept) + Sum(k, 1, n + 1, raised),
        by=[single_out(n + 1), beyond2],
        why="The first sum may run to $n + 1$, since that term is zero.",
    )
    more.step(
        Sum(k, 0, n + 1, (k * stirling2(n, k) + stirling2(n, k - 1)) * falling(x, k)),
        by=[single_out(0), before2],
        why="The second may start at 0 for the same reason, and then the two merge.",
    )
    more.qed(by=stirling2, why="That is the recurrence.")


def _alternating(top: Term, value: Term) -> Term:
    return Sum(j, 0, top, (-1) ** (top - j) * binomial(top, j) * value)


@result(
    "binomial.alternating",
    Sum(j, 0, k, (-1) ** (k - j) * binomial(k, j)),
    indicator(Eq(k, 0)),
    title="An alternating row of Pascal's triangle",
)
def alternating_row(proof: Proof) -> None:
    """The terms cancel in pairs, except in the first row."""
    first, later = proof.induction(k)
    first.qed(why="There is one term.")
    later.step(
        Sum(j, 0, k, binomial(k, j) * ((-1) ** (k + 1 - j) + (-1) ** (k - j))),
        by=next_row.at(n=k, f=Lambda(j, (-1) ** (k + 1 - j))),
        why="Apply Pascal's rule.",
    )
    later.qed(why="Neighbouring signs cancel.")


@result(
    "stirling2.explicit",
    stirling2(n, k),
    1 / factorial(k) * _alternating(k, j**n),
    title="The second kind, explicitly",
)
def stirling2_explicit(proof: Proof) -> None:
    """Count the ways to fill $k$ labelled blocks, by inclusion and exclusion, and forget the labels."""
    none, more = proof.induction(n)
    none.qed(by=[stirling2, alternating_row], why="Both sides are 1 at $k = 0$ alone.")
    no_blocks, some = more.cases(Eq(k, 0))
    no_blocks.qed(by=[stirling2, before2], why="Both sides are 0.")
    some.step(k * stirling2(n, k) + stirling2(n, k - 1), by=stirling2, why="Apply the recurrence.")
    some.step(
        1 / factorial(k - 1) * (_alternating(k, j**n) + _alternating(k - 1, j**n)),
        by=some.hypothesis,
        why="The formula holds for $n$, and $k/k! = 1/(k-1)!$.",
    )
    some.qed(why=r"Term by term, $\binom{k}{j} - \binom{k-1}{j} = \frac{j}{k}\binom{k}{j}$.")


@result(
    "stirling1.row",
    Sum(k, 0, n, stirling1(n, k) * alpha**k),
    AF(alpha, n),
    title="A row of the first kind, summed",
)
def stirling1_row(proof: Proof) -> None:
    r"""At $\alpha = 1$ this counts all $n!$ permutations by their number of cycles."""
    proof.qed(by=rising_stirling, why="Multiply out the rising factorial.")


@result("stirling1.none", stirling1(n + 1, 0), 0, title="No round table")
def stirling1_none(proof: Proof) -> None:
    """Guests need at least one table."""
    first, later = proof.induction(n)
    first.qed(by=[stirling1, before1], why="Apply the recurrence.")
    later.step(
        (n + 1) * stirling1(n + 1, 0) + stirling1(n + 1, -1), by=stirling1, why="Apply the recurrence."
    )
    later.qed(by=[later.hypothesis, before1], why="Both numbers are 0.")


@result("stirling1.one", stirling1(n + 1, 1), factorial(n), title="One round table")
def stirling1_one(proof: Proof) -> None:
    """Seat the first guest anywhere, and the others in any order after them."""
    first, later = proof.induction(n)
    first.qed(by=[stirling1, stirling1], why="One guest sits in one way.")
    later.step((n + 1) * stirling1(n + 1, 1) + stirling1(n + 1, 0), by=stirling1, why="Apply the recurrence.")
    later.qed(by=[later.hypothesis, stirling1_none], why="The first number is known, and the second is 0.")


@result("stirling1.two", stirling1(n + 1, 2), factorial(n) * Sum(j, 1, n, 1 / j), title="Two round tables")
def stirling1_two(proof: Proof) -> None:
    """A harmonic number appears, as it does in the mean number of clusters."""
    first, later = proof.induction(n)
    first.qed(by=beyond1, why="One guest cannot fill two tables.")
    later.step((n + 1) * stirling1(n + 1, 2) + stirling1(n + 1, 1), by=stirling1, why="Apply the recurrence.")
    later.qed(by=[later.hypothesis, stirling1_one], why="Both numbers are known.")


@result("stirling2.diagonal", stirling2(n, n), 1, title="As many blocks as items")
def stirling2_diagonal(proof: Proof) -> None:
    """Every item is alone."""
    first, later = proof.induction(n)
    first.qed(by=stirling2, why="The empty partition has no blocks.")
    later.step((n + 1) * stirling2(n, n + 1) + stirling2(n, n), by=stirling2, why="Apply the recurrence.")
    later.qed(by=[beyond2, later.hypothesis], why="The first number lies beyond its row.")


@result("stirling2.pair", stirling2(n + 1, n), n * (n + 1) / 2, title="One block fewer than items")
def stirling2_pair(proof: Proof) -> None:
    """Choose the two items that share a block."""
    first, later = proof.induction(n)
    first.qed(by=[stirling2, before2], why="One item needs a block.")
    later.step(
        (n + 1) * stirling2(n + 1, n + 1) + stirling2(n + 1, n), by=stirling2, why="Apply the recurrence."
    )
    later.qed(by=[stirling2_diagonal, later.hypothesis], why="Both numbers are known.")
