"""Finite sums and products: telescoping, the geometric sum and the binomial theorem."""

from dpmath.proof import Proof, result, single_out, split_after
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import (
    ForAll,
    Gamma,
    Lambda,
    Ne,
    Product,
    Sum,
    factorial,
    integer,
    real,
)
from dpmath.proof.terms.functions import binomial, falling
from dpmath.theory.rising import next_row
from dpmath.theory.symbols import family, k, n

x, y = real("x"), real("y")
j, first, f = integer("j", at_least=0), integer("l"), family("f")


@result(
    "sum.telescoping",
    Sum(k, first, first + n - 1, f[k + 1] - f[k]),
    f[first + n] - f[first],
    title="A telescoping sum",
)
def telescoping(proof: Proof) -> None:
    """Each term takes away what the one before it added, so only the two ends are left."""
    none, more = proof.induction(n)
    none.qed(why="An empty sum is 0.")
    more.step(proof.start + (f[first + n + 1] - f[first + n]), why="Take out the last term.")
    more.qed(by=more.hypothesis, why="The formula holds for $n$, and its end cancels.")


@result(
    "product.telescoping",
    Product(k, first, first + n - 1, f[k + 1] / f[k]),
    f[first + n] / f[first],
    given=[ForAll(k, first, first + n, Ne(f[k], 0))],
    title="A telescoping product",
)
def telescoping_product(proof: Proof) -> None:
    """Each factor divides by what the one before it brought."""
    none, more = proof.induction(n)
    none.qed(why="An empty product is 1.")
    more.step(proof.start * (f[first + n + 1] / f[first + n]), why="Take out the last factor.")
    more.qed(by=more.hypothesis, why="The formula holds for $n$, and its end cancels.")


@result(
    "sum.geometric",
    Sum(k, 0, n - 1, x**k),
    (1 - x**n) / (1 - x),
    given=[Ne(x, 1)],
    title="The geometric sum",
)
def geometric_sum(proof: Proof) -> None:
    """At $x = 1$ the sum is $n$."""
    proof.step(Sum(k, 0, n - 1, x ** (k + 1) - x**k) / (x - 1), why="Multiply and divide by $x - 1$.")
    proof.qed(by=telescoping.at(f=Lambda(k, x**k), l=0), why="The sum telescopes.")


@result("power.sum", x ** (n + j), x**n * x**j, title="Whole powers multiply")
def power_sum(proof: Proof) -> None:
    """The base may be negative or 0."""
    none, more = proof.induction(j)
    none.qed(why="$x^0 = 1$.")
    more.step(x * proof.start, why="Take out one factor.")
    more.qed(by=more.hypothesis, why="The formula holds for $j$.")


h = integer("h", at_least=0)


@result("power.multiple", x ** (n + h * j), x**n * (x**j) ** h, title="A whole power of a whole power")
def power_multiple(proof: Proof) -> None:
    """The base may be negative or 0."""
    none, more = proof.induction(h)
    none.qed(why="Both sides are $x^n$.")
    more.step(proof.start * x**j, by=power_sum.at(n=n + h * j), why="Take out one factor $x^j$.")
    more.qed(by=more.hypothesis, why="The formula holds for $h$.")


@result("falling.short", falling(n, j), 0, given=[n < j], title="A falling factorial that passes 0")
def falling_short(proof: Proof) -> None:
    """There is no way to line up $j$ of fewer than $j$ things."""
    proof.qed(by=[falling, single_out(n)], why="One factor is $n - n$.")


@result(
    "falling.gamma",
    falling(x, j),
    Gamma(x + 1) / Gamma(x + 1 - j),
    given=[x > j - 1],
    title="Falling factorials and Γ",
)
def falling_gamma(proof: Proof) -> None:
    """For whole $x$ this is $x!/(x - j)!$."""
    none, more = proof.induction(j)
    none.qed(why="The empty product is 1.")
    more.step(falling(x, j) * (x - j), why="Take out the last factor.")
    more.qed(by=more.hypothesis, why=r"The formula holds for $j$, and $\Gamma(z + 1) = z\,\Gamma(z)$.")


@result(
    "binomial.falling",
    binomial(n, j),
    falling(n, j) / factorial(j),
    title="Binomial coefficients and falling factorials",
)
def binomial_falling(proof: Proof) -> None:
    """Line up $j$ of $n$ things, and forget their order."""
    enough, too_few = proof.cases(j <= n)
    enough.qed(by=falling_gamma, why="The falling factorial is $n!/(n - j)!$.")
    too_few.qed(by=falling_short, why="Both sides are 0.")


def _row(weight: Term | int, top: Term = n) -> Term:
    term = binomial(top, k) if isinstance(weight, int) else weight * binomial(top, k)
    return Sum(k, 0, top, term * x**k * y ** (top - k))


@result("binomial.theorem", _row(1), (x + y) ** n, title="The binomial theorem")
def binomial_theorem(proof: Proof) -> None:
    """It holds for $x$ and $y$ of either sign."""
    none, more = proof.induction(n)
    none.qed(why="Both sides are 1.")
    more.step(
        Sum(k, 0, n, binomial(n, k) * (x**k * y ** (n + 1 - k) + x ** (k + 1) * y ** (n - k))),
        by=next_row.at(f=Lambda(k, x**k * y ** (n + 1 - k))),
        why="Apply Pascal's rule.",
    )
    more.step((x + y) * proof.start, why="Each term has the factor $x + y$.")
    more.qed(by=more.hypothesis, why="The formula holds for $n$.")


@result(
    "binomial.weighted",
    _row(falling(k, j)),
    falling(n, j) * x**j * (x + y) ** (n - j),
    given=[Ne(x + y, 0) | (n - j >= 0)],
    title="The binomial theorem, weighted by a falling factorial",
)
def weighted_binomial(proof: Proof) -> None:
    """Every polynomial in $k$ is a combination of falling factorials, so this sums any such weight."""
    enough, too_few = proof.cases(j <= n)
    enough.step(
        Sum(k, j, n, falling(k, j) * binomial(n, k) * x**k * y ** (n - k)),
        by=[split_after(j - 1), falling_short],
        why="The terms before $k = j$ are 0.",
    )
    enough.step(
        falling(n, j) * Sum(k, 0, n - j, binomial(n - j, k) * x ** (k + j) * y ** (n - j - k)),
        by=falling_gamma,
        why="Cancel factorials, and count $k$ from $j$.",
    )
    enough.step(falling(n, j) * x**j * _row(1, n - j), by=power_sum.at(n=k), why="Take out $x^j$.")
    enough.qed(by=binomial_theorem.at(n=n - j), why="This is the binomial theorem.")
    too_few.qed(by=falling_short, why="Every falling factorial here is 0.")
