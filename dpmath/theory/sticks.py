"""Stick-breaking."""

from dpmath.proof import Abbreviation, Proof, cited, define, result, single_out
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import (
    Eq,
    ForAll,
    Gamma,
    Integral,
    Lambda,
    Product,
    Sum,
    cases,
    converges,
    integer,
)
from dpmath.proof.terms.functions import Beta
from dpmath.theory.dirichlet import beta_density, beta_moments
from dpmath.theory.symbols import alpha, family, i, j, t

k, K = integer("k", at_least=1), integer("K", at_least=0)
v = family("v")

sethuraman = cited(
    "stick.sethuraman",
    title="Sethuraman's theorem",
    text=r"Let the fractions $v_k$ be independent $\operatorname{Beta}(1, \alpha)$, and the atoms $\theta_k$ "
    r"independent draws from $G_0$. Then $\sum_k \pi_k \delta_{\theta_k}$ is a Dirichlet process with "
    r"concentration $\alpha$ and base measure $G_0$.",
    source="Sethuraman (1994)",
)

piece = Abbreviation(
    "piece",
    (v, k),
    v[k] * Product(i, 1, k - 1, 1 - v[i]),
    tex=r"\pi_{#2}(#1)",
    short=r"\pi_{#2}",
    domain=[k >= 1],
)
stick_weights = define(
    "stick.weights",
    piece,
    title="The stick's pieces",
    text="Break $k$ takes the fraction $v_k$ of what is left.",
)


_used, _left = Sum(k, 1, K, piece(v, k)), Product(i, 1, K, 1 - v[i])


@result("stick.remainder", _used, 1 - _left, title="What is left of the stick")
def stick_remainder(proof: Proof) -> None:
    """The first $K$ pieces make up the whole stick, but for the product of the fractions kept."""
    none, more = proof.induction(K)
    none.qed(why="An empty sum is 0 and an empty product is 1: the stick is whole.")
    more.step(_used + piece(v, K + 1), why="Take out the last piece.")
    more.step(1 - _left + piece(v, K + 1), by=more.hypothesis, why="We know what was left before it.")
    more.step(1 - _left + v[K + 1] * _left, by=piece, why="The last piece is the fraction $v_{K+1}$ of that.")
    more.qed(why="Join the two products. Together they have one more factor, $1 - v_{K+1}$.")


def over_fraction(value: Term) -> Term:
    """The mean of something about one break."""
    return Integral(t, 0, 1, value * beta_density(t, 1, alpha))


@result("stick.taken", over_fraction(t), 1 / (1 + alpha), title="The mean fraction taken")
def fraction_taken(proof: Proof) -> None:
    r"""A small $\alpha$ takes large bites."""
    proof.step(Beta(2, alpha) / Beta(1, alpha), by=beta_moments.at(p=1, q=0), why="This is a Beta moment.")
    proof.step(
        Gamma(alpha + 1) / Gamma(alpha + 2),
        by=Beta,
        why=r"Write out both Beta functions. $\Gamma(\alpha)$ cancels, and $\Gamma(2) = \Gamma(1) = 1$.",
    )
    proof.qed(why=r"Use $\Gamma(\alpha + 2) = (\alpha + 1)\,\Gamma(\alpha + 1)$.")


@result("stick.kept", over_fraction(1 - t), alpha / (1 + alpha), title="The mean fraction kept")
def fraction_kept(proof: Proof) -> None:
    r"""A large $\alpha$ leaves most of the stick for later."""
    proof.step(
        Beta(1, alpha + 1) / Beta(1, alpha), by=beta_moments.at(p=0, q=1), why="This is a Beta moment."
    )
    proof.qed(by=Beta, why=r"Use $\Gamma(z + 1) = z\,\Gamma(z)$ twice.")


mean_fraction = Abbreviation(
    "v_bar", (alpha,), over_fraction(t), tex=r"\bar{v}(#1)", short=r"\bar{v}", domain=[alpha > 0]
)
average_break = define("stick.average", mean_fraction, title="The mean of one fraction")
_average = mean_fraction(alpha)
_all_average = Lambda(i, _average)
_INDEPENDENT = "The breaks are independent, so a mean over all of them can be taken one break at a time."


def _with_break(fraction: Term) -> Term:
    return Lambda(i, cases(Eq(i, j), fraction, v[i]))


@result(
    "stick.one_break",
    over_fraction(piece(_with_break(t), k)),
    piece(_with_break(_average), k),
    given=[j >= 1, j <= k, ForAll(i, 1, k, (v[i] > 0) & (v[i] < 1))],
    title="Averaging a piece over one break",
)
def one_break(proof: Proof) -> None:
    r"""Whatever the other fractions are, averaging $\pi_k$ over $v_j$ puts $\bar{v}$ in its place."""
    earlier, own = proof.cases(j < k)
    earlier.note(converges(over_fraction(1 - t)), by=fraction_kept)
    own.note(converges(over_fraction(t)), by=fraction_taken)
    others = v[k] * Product(i, 1, k - 1, 1 - v[i], skip=j)
    earlier.step(others * over_fraction(1 - t), by=[piece, single_out(j)], why="One factor holds $t$.")
    earlier.step(
        others * (1 - _average),
        by=[fraction_kept, mean_fraction, fraction_taken],
        why="What is not taken is kept.",
    )
    earlier.qed(by=[piece, single_out(j)], why="Put that factor back among the others.")
    own.step(
        over_fraction(t) * Product(i, 1, k - 1, 1 - v[i]), by=piece, why="Only the first factor holds $t$."
    )
    own.qed(by=[piece, mean_fraction], why=r"Its mean is $\bar{v}$.")


@result(
    "stick.mean",
    piece(_all_average, k),
    alpha ** (k - 1) / (1 + alpha) ** k,
    title="The mean of a piece",
    assumes=_INDEPENDENT,
)
def stick_mean(proof: Proof) -> None:
    r"""The left side is $\pi_k$ with $\bar{v}$ for every fraction $v_i$. That is what averaging over each
    break in turn leaves, so it is the mean of $\pi_k$.
    """
    proof.step(
        piece(Lambda(i, 1 / (1 + alpha)), k),
        by=[mean_fraction, fraction_taken],
        why="Put in the mean fraction.",
    )
    proof.step(
        1 / (1 + alpha) * (alpha / (1 + alpha)) ** (k - 1),
        by=piece,
        why="Break $k$ takes its share of what $k - 1$ breaks have left.",
    )
    proof.qed(why="Collect the powers.")


@result(
    "stick.tail",
    1 - Sum(k, 1, K, piece(_all_average, k)),
    (alpha / (1 + alpha)) ** K,
    title="The mean mass left",
    assumes=_INDEPENDENT,
)
def stick_tail(proof: Proof) -> None:
    """The left side is the whole stick, less the means of the first $K$ pieces."""
    proof.step(
        1 - Sum(k, 1, K, piece(Lambda(i, 1 / (1 + alpha)), k)),
        by=[mean_fraction, fraction_taken],
        why="Put in the mean fraction.",
    )
    proof.qed(by=stick_remainder, why="Each break keeps the same fraction of what is left.")
