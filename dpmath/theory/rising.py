"""Rising factorials."""

import math

from dpmath.proof import Proof, define, result, single_out
from dpmath.proof.terms.constructors import Gamma, Lambda, Sum, real
from dpmath.proof.terms.functions import AF, binomial
from dpmath.theory.symbols import alpha, family, k, n

x, y = real("x"), real("y")

rising_factorial = define(
    "rising.definition",
    AF,
    title="The rising factorial",
    text="A product of $n$ factors that start at $x$ and go up by 1. With no factors it is 1.",
)


@result("rising.step", AF(x, n + 1), AF(x, n) * (x + n), title="One more factor")
def rising_step(proof: Proof) -> None:
    """Each rising factorial is the one before it times the next factor."""
    proof.qed(by=AF, why="Take the last factor out of the product.")


@result(
    "rising.gamma",
    AF(alpha, n),
    Gamma(alpha + n) / Gamma(alpha),
    title="Rising factorials and Γ",
    code={
        "dpmath.rising_factorial": lambda f, alpha, n: f(alpha, n),
        "dpmath.log_rising_factorial": lambda f, alpha, n: math.exp(f(alpha, n)),
    },
)
def rising_gamma(proof: Proof) -> None:
    """A rising factorial is a ratio of two values of the Gamma function."""
    none, more = proof.induction(n)
    none.qed(why=r"The empty product is 1, and so is $\Gamma(\alpha)/\Gamma(\alpha)$.")
    more.step(AF(alpha, n) * (alpha + n), by=rising_step, why="Take out the last factor.")
    more.step(
        Gamma(alpha + n) * (alpha + n) / Gamma(alpha), by=more.hypothesis, why="The formula holds for $n$."
    )
    more.qed(why=r"$z\,\Gamma(z) = \Gamma(z + 1)$, at $z = \alpha + n$.")


binomial_coefficient = define(
    "binomial.definition",
    binomial,
    title="Binomial coefficients",
    text="The number of ways to choose $k$ things from $n$.",
)


@result("binomial.pascal", binomial(n + 1, k), binomial(n, k) + binomial(n, k - 1), title="Pascal's rule")
def pascal(proof: Proof) -> None:
    """A subset either leaves out the last item or holds it."""
    proof.qed(
        by=binomial, why="Bring both terms over one denominator, and look at each edge of the row apart."
    )


_f = family("f")


@result(
    "binomial.next_row",
    Sum(k, 0, n + 1, binomial(n + 1, k) * _f[k]),
    Sum(k, 0, n, binomial(n, k) * (_f[k] + _f[k + 1])),
    title="Pascal's rule under a sum",
)
def next_row(proof: Proof) -> None:
    """This is the induction step of the binomial theorem and of all its relatives."""
    proof.step(
        Sum(k, 0, n + 1, binomial(n, k) * _f[k]) + Sum(k, 0, n + 1, binomial(n, k - 1) * _f[k]),
        by=pascal,
        why="Apply Pascal's rule to each term.",
    )
    proof.step(
        Sum(k, 0, n, binomial(n, k) * _f[k]) + Sum(k, 0, n + 1, binomial(n, k - 1) * _f[k]),
        by=single_out(n + 1),
        why="The first sum's last term is zero.",
    )
    proof.step(
        Sum(k, 0, n, binomial(n, k) * _f[k]) + Sum(k, 1, n + 1, binomial(n, k - 1) * _f[k]),
        by=single_out(0),
        why="So is the second sum's first.",
    )
    proof.qed(why="Renumber the second sum, and merge the two.")


@result(
    "rising.vandermonde",
    AF(x + y, n),
    Sum(k, 0, n, binomial(n, k) * AF(x, k) * AF(y, n - k)),
    title="The binomial theorem for rising factorials",
)
def rising_vandermonde(proof: Proof) -> None:
    """Rising factorials expand just as powers do."""
    none, more = proof.induction(n)
    none.qed(why="Both sides are 1.")
    more.step(AF(x + y, n) * (x + y + n), by=rising_step, why="Take out the last factor.")
    term = binomial(n, k) * AF(x, k) * AF(y, n - k)
    more.step(Sum(k, 0, n, term * (x + y + n)), by=more.hypothesis, why="The formula holds for $n$.")
    more.step(
        Sum(k, 0, n, term * ((y + n - k) + (x + k))),
        why="In each term, cut the last factor into a share for $y$ and a share for $x$.",
    )
    more.step(
        Sum(k, 0, n, binomial(n, k) * (AF(x, k) * AF(y, n + 1 - k) + AF(x, k + 1) * AF(y, n - k))),
        by=rising_step,
        why="Each share is the next factor of one rising factorial.",
    )
    more.qed(
        by=next_row.at(f=Lambda(k, AF(x, k) * AF(y, n + 1 - k))),
        why="The second part of each term matches the first part of the next, "
        "and Pascal's rule adds their coefficients.",
    )
