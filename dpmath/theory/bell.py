"""Bell numbers."""

from dpmath.proof import Abbreviation, Proof, define, linearity, result, single_out, split_after, swap
from dpmath.proof.tactics.citations import Fact
from dpmath.proof.terms import INFINITY, Term, add
from dpmath.proof.terms.constructors import (
    Eq,
    Lambda,
    Sum,
    SumOverPartitions,
    blocks,
    exp,
    factorial,
    positive,
)
from dpmath.proof.terms.functions import binomial, falling
from dpmath.theory.axioms import exponential_series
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
    "falling.first",
    falling(x + 1, j + 1),
    (x + 1) * falling(x, j),
    given=[j >= 0],
    title="The first factor of a falling factorial",
)
def first_factor(proof: Proof) -> None:
    """The other factors make a falling factorial that starts one lower."""
    proof.qed(by=[falling, single_out(0)], why="Take out the first factor, and renumber the rest.")


def _series(body: Term, start: int = 0) -> Term:
    return Sum(k, start, INFINITY, body)


_falling_series = _series(falling(k, j) / factorial(k))


@result("falling.series", _falling_series, exp(1), given=[j >= 0], title="Falling factorials over factorials")
def falling_series(proof: Proof) -> None:
    """The first $j$ terms are 0, and the rest are the exponential series at 1."""
    none, more = proof.induction(j)
    none.qed(by=exponential_series.at(t=1), why="This is the exponential series.")
    more.step(
        falling(0, j + 1) + _series(falling(k + 1, j + 1) / factorial(k + 1)),
        by=split_after(0),
        why="Take out the first term, and renumber the rest.",
    )
    more.step(
        _falling_series,
        by=first_factor,
        why="The first term has a factor 0. In the others, $k + 1$ cancels.",
    )
    more.qed(by=more.hypothesis, why="The claim holds for $j$.")


_dobinski = _series(k**n / factorial(k))


@result("bell.dobinski", bell(n), exp(-1) * _dobinski, title="Dobinski's formula")
def bell_dobinski(proof: Proof) -> None:
    """$B_n$ is the mean of $k^n$, when $k$ is a Poisson count with mean 1."""
    proof.step(Sum(j, 0, n, stirling2(n, j)), by=bell_sum, why="Count by the number of blocks.")
    proof.step(
        exp(-1) * Sum(j, 0, n, stirling2(n, j) * _falling_series),
        by=falling_series,
        why="Multiply and divide by $e$, which is the sum of each of these series.",
    )
    proof.step(
        exp(-1) * _series(1 / factorial(k) * Sum(j, 0, n, stirling2(n, j) * falling(k, j))),
        by=linearity,
        why="There are finitely many series, and each converges. Add them term by term.",
    )
    proof.qed(by=stirling2_falling.at(x=k), why="The falling factorials add up to a power.")


y = positive("y")


def _generating(*points: Term) -> Term:
    """The Bell numbers' series at some points, added term by term."""
    return Sum(n, 0, INFINITY, bell(n) * add(*(point**n for point in points)) / factorial(n))


def _closed_form(*points: Term) -> Term:
    return add(*(exp(exp(point) - 1) for point in points))


@result(
    "bell.multiple",
    bell(n) * x,
    exp(-1) * _series(k**n * x / factorial(k)),
    title="Dobinski's formula, times any number",
)
def dobinski_times(proof: Proof) -> None:
    """The number may go inside the series."""
    zero, other = proof.cases(Eq(x, 0))
    zero.qed(why="Both sides are 0.")
    other.qed(by=bell_dobinski, why="Multiply each term by $x$.")


@result(
    "exp.even",
    _series((x**k + (-x) ** k) / factorial(k)),
    exp(x) + exp(-x),
    title="The exponential series' even part",
)
def even_series(proof: Proof) -> None:
    """The odd powers cancel, and the even ones are doubled."""
    proof.step(
        _series(x**k / factorial(k)) + _series((-x) ** k / factorial(k)),
        by=linearity,
        why="Both parts converge.",
    )
    proof.qed(by=[exponential_series.at(t=each) for each in (x, -x)], why="Each is an exponential series.")


def _by_dobinski(proof: Proof, points: list[Term], inner: Fact) -> None:
    term = add(*((k * point) ** n for point in points)) / (factorial(n) * factorial(k))
    proof.step(
        exp(-1) * Sum(n, 0, INFINITY, _series(term)),
        by=dobinski_times.at(x=add(*(point**n for point in points)) / factorial(n)),
        why="Put in Dobinski's formula.",
    )
    proof.step(
        exp(-1) * _series(Sum(n, 0, INFINITY, term)),
        by=swap,
        why="No term is negative, so we may sum in the other order.",
    )
    proof.step(
        exp(-1) * add(*(_series(exp(point) ** k / factorial(k)) for point in points)),
        by=inner,
        why="Sum over $n$ by the exponential series.",
    )
    proof.qed(
        by=[exponential_series.at(t=exp(point)) for point in points], why="Sum over $k$ in the same way."
    )


@result("bell.egf_positive", _generating(y), _closed_form(y), title="The generating function above 0")
def egf_positive(proof: Proof) -> None:
    """All the terms are positive, so they may be added in any order."""
    _by_dobinski(proof, [y], exponential_series.at(t=k * y))


@result("bell.egf_even", _generating(y, -y), _closed_form(y, -y), title="The generating function's even part")
def egf_even(proof: Proof) -> None:
    """The odd powers cancel, so no term is negative here either."""
    _by_dobinski(proof, [y, -y], even_series.at(x=k * y))


@result("bell.egf", _generating(x), _closed_form(x), title="The Bell numbers' generating function")
def bell_egf(proof: Proof) -> None:
    """One function holds all the Bell numbers in its Taylor series."""
    above, rest = proof.cases(x > 0)
    above.qed(by=egf_positive.at(y=x), why="We know this case.")
    below, zero = rest.cases(x < 0)
    below.step(
        _generating(-x, x) - _generating(-x),
        by=linearity,
        why="The signs alternate, so write the series as a difference of two whose terms are not negative.",
    )
    below.qed(by=[egf_even.at(y=-x), egf_positive.at(y=-x)], why="Both are known.")
    zero.qed(by=split_after(0), why="Only the first term is left, and $B_0 = 1$.")
