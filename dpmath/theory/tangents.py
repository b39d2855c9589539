"""The logarithm lies below its tangent."""

from dpmath.proof import Abbreviation, Proof, define, linearity, result, split_after
from dpmath.proof.terms import INFINITY, Term
from dpmath.proof.terms.constructors import ForAll, Sum, exp, factorial, indicator, log, positive
from dpmath.theory.axioms import exponential_series
from dpmath.theory.symbols import family, i, k, r, t

z = positive("z")

shortfall = Abbreviation("delta", (z,), z - 1 - log(z), tex=r"\delta(#1)", domain=[z > 0])
below_tangent = define(
    "log.shortfall",
    shortfall,
    title="How far the logarithm lies below its tangent",
    text="The tangent is at 1.",
)


def _from(first: int, value: Term, weight: Term | int = 1) -> Term:
    return Sum(k, first, INFINITY, weight * value**k / factorial(k))


@result("exp.tail", _from(2, t), exp(t) - 1 - t, title="The exponential series, without its first two terms")
def exp_tail(proof: Proof) -> None:
    """Those two terms are the tangent at 0."""
    proof.step(_from(0, t) - 1 - t, by=split_after(1), why="Add the two terms, and take them away.")
    proof.qed(by=exponential_series, why="This is the exponential series.")


@result(
    "exp.weighted_tail",
    _from(2, t, k),
    t * (exp(t) - 1),
    given=[t > 0],
    title="The same terms, each times its index",
)
def weighted_tail(proof: Proof) -> None:
    """The factor $k$ cancels the last factor of $k!$."""
    proof.step(t * _from(1, t), why="Cancel $k$, take out one $t$, and renumber.")
    proof.step(t * (_from(0, t) - 1), by=split_after(0), why="Add the first term, and take it away.")
    proof.qed(by=exponential_series, why="This is the exponential series.")


@result("log.above_one", shortfall(z), _from(2, log(z)), given=[z > 1], title="The shortfall above 1")
def above_one(proof: Proof) -> None:
    """Every term is positive."""
    proof.qed(by=[shortfall, exp_tail.at(t=log(z))], why=r"$z$ is the exponential of $\log z$.")


_depth = -log(z)


@result(
    "log.below_one", shortfall(z), z * _from(2, _depth, k - 1), given=[z < 1], title="The shortfall below 1"
)
def below_one(proof: Proof) -> None:
    """Every term is positive here too."""
    proof.step(
        z * (_from(2, _depth, k) - _from(2, _depth)),
        by=[shortfall, weighted_tail.at(t=_depth), exp_tail.at(t=_depth)],
        why=r"$1/z$ is the exponential of $-\log z$.",
    )
    proof.qed(by=linearity, why="Subtract term by term.")


P = positive("P")
u, v, high, low = map(family, "uvyz")
_shortfalls = Sum(i, 1, r, u[i] * shortfall(high[i]) + v[i] * shortfall(low[i]))


@result(
    "log.smaller",
    indicator(P * exp(-_shortfalls) < P),
    1,
    given=[ForAll(i, 1, r, (u[i] > 0) & (v[i] > 0) & (high[i] > 1) & (low[i] > 0) & (low[i] < 1))],
    title="Shortfalls make a number smaller",
)
def smaller(proof: Proof) -> None:
    """The left side is 1 where its inequality holds."""
    proof.note(_shortfalls > 0, by=[above_one, below_one])
    proof.qed(why=r"Each $\delta$ is a series of positive terms, so the exponential is below 1.")
