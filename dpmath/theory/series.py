"""Power series: exponential, binomial, geometric and logarithmic, and Gauss's sum."""

from dataclasses import replace
from fractions import Fraction

from dpmath.proof import Proof, change_of_variable, linearity, result, split_after, swap
from dpmath.proof.results import Result
from dpmath.proof.tactics.citations import Fact
from dpmath.proof.terms import INFINITY, INTEGER, ONE, Number, Term
from dpmath.proof.terms.constructors import (
    Gamma,
    Integral,
    Lambda,
    Sum,
    exp,
    factorial,
    log,
    positive,
    real,
)
from dpmath.proof.terms.functions import AF, binomial, falling
from dpmath.theory.axioms import beta_integral, exponential_series, gamma_integral
from dpmath.theory.finite_sums import falling_gamma, falling_short, j, power_sum
from dpmath.theory.intervals import interval_length
from dpmath.theory.rising import rising_gamma
from dpmath.theory.symbols import a, b, k, m, t

x = real("x", where=lambda x: [x > -1, x < 1])
c, u, w = real("c"), real("u"), real("w", where=lambda w: w > 1)
HALF = Number(Fraction(1, 2))
_weight = w + (-1) ** k


def series(term: Term, start: Term | int = 0) -> Term:
    return Sum(k, start, INFINITY, term)


def _over_t(integrand: Term) -> Term:
    return Integral(t, 0, INFINITY, integrand)


def _in_each_term(integral: Result, **values: Term) -> Fact:
    """An integral's value at parameters that hold k, for use after a swap has renamed k."""

    def suggest(_: object, term: Term) -> dict[str, Term]:
        index = next((each for each in term.free if each.sort == INTEGER), k)
        return {name: value.subs({k: index}) for name, value in values.items()}

    return replace(integral.at(), suggest=suggest)


def _count_from_j(proof: Proof, term: Term, shifted: Term, base: Term) -> None:
    proof.step(
        series(falling(k, j) * term, j),
        by=[split_after(j - 1), falling_short],
        why="The terms before $k = j$ are 0.",
    )
    proof.step(
        series(shifted * base ** (k + j)), by=falling_gamma, why="Cancel factorials, and count $k$ from $j$."
    )
    proof.step(
        base**j * series(shifted * base**k),
        by=[power_sum.at(x=base, n=k), linearity],
        why=f"Take out ${base}^j$.",
    )


@result(
    "series.exponential_weighted",
    series(falling(k, j) * t**k / factorial(k)),
    t**j * exp(t),
    title="The exponential series, weighted by a falling factorial",
)
def weighted_exponential(proof: Proof) -> None:
    """Every polynomial in $k$ is a combination of falling factorials, so this sums any such weight."""
    _count_from_j(proof, t**k / factorial(k), 1 / factorial(k), t)
    proof.qed(by=exponential_series, why="This is the exponential series.")


def _term(at: Term) -> Term:
    return Gamma(a + k) / factorial(k) * at**k


_euler = t ** (a - 1) * exp(-t)


@result(
    "series.exponential_pair",
    series(_weight * t**k / factorial(k)),
    w * exp(t) + exp(-t),
    title="The exponential series at a point and at its negative",
)
def exponential_pair(proof: Proof) -> None:
    """The sign $(-1)^k$ turns $t$ into $-t$."""
    proof.step(
        w * series(t**k / factorial(k)) + series((-t) ** k / factorial(k)), by=linearity, why="Multiply out."
    )
    proof.qed(by=exponential_series, why="Both are exponential series.")


@result(
    "series.gamma_pair",
    series(_weight * _term(x)),
    w * Gamma(a) / (1 - x) ** a + Gamma(a) / (1 + x) ** a,
    given=[x > 0],
    title="The binomial series at a point and at its negative",
)
def gamma_pair(proof: Proof) -> None:
    """The weight $w$ keeps every term positive, so that a sum and an integral may change places."""
    proof.step(
        _over_t(series(_weight * _euler * (x * t) ** k / factorial(k))),
        by=[swap, _in_each_term(gamma_integral, a=a + k, b=ONE)],
        why=r"Write $\Gamma(a + k)$ as an integral, and sum first.",
    )
    proof.step(
        _over_t(_euler * (w * exp(x * t) + exp(-x * t))),
        by=exponential_pair.at(t=x * t),
        why="Inside are two exponential series.",
    )
    proof.step(
        w * _over_t(_euler * exp(x * t)) + _over_t(_euler * exp(-x * t)), why="Integrate term by term."
    )
    proof.qed(by=[gamma_integral.at(b=1 - x), gamma_integral.at(b=1 + x)], why="Both are Gamma integrals.")


def _from_the_pair(proof: Proof, pair: Result, odd: bool = False) -> None:
    """A series at either sign of x, from its pair at two weights. `odd`: its powers are k + 1, not k."""
    above, not_above = proof.cases(x > 0)
    below, nought = not_above.cases(x < 0)
    nought.qed(by=split_after(0), why="The terms after the first are 0.")
    for case, size in ((above, x), (below, -x)):
        first, second = (pair.equations[0].lhs.subs({x: size, w: each}) for each in (2, 3))
        line = second - first if size == x else 2 * second - 3 * first if odd else 3 * first - 2 * second
        case.step(line, by=linearity, why="Combine two weights so that only this series is left.")
        case.qed(by=[pair.at(x=size, w=2), pair.at(x=size, w=3)], why="Both are known.")


@result(
    "series.gamma", series(_term(x)), Gamma(a) / (1 - x) ** a, title="The binomial series, written with Γ"
)
def gamma_series(proof: Proof) -> None:
    """It converges for $x$ strictly between −1 and 1."""
    _from_the_pair(proof, gamma_pair)


@result("series.geometric", series(x**k), 1 / (1 - x), title="The geometric series")
def geometric_series(proof: Proof) -> None:
    """It converges only for $x$ strictly between −1 and 1."""
    proof.qed(by=gamma_series.at(a=1), why="It is the binomial series with $a = 1$.")


@result(
    "series.gamma_weighted",
    series(falling(k, j) * _term(x)),
    Gamma(a + j) * x**j / (1 - x) ** (a + j),
    title="The binomial series, weighted by a falling factorial",
)
def weighted_gamma_series(proof: Proof) -> None:
    """The weight only raises the exponent."""
    _count_from_j(proof, _term(x), Gamma(a + j + k) / factorial(k), x)
    proof.qed(by=gamma_series.at(a=a + j), why="This is the binomial series.")


@result(
    "series.geometric_weighted",
    series(falling(k, j) * x**k),
    factorial(j) * x**j / (1 - x) ** (j + 1),
    title="The geometric series, weighted by a falling factorial",
)
def weighted_geometric(proof: Proof) -> None:
    """It is what differentiating the geometric series $j$ times would give."""
    proof.qed(by=weighted_gamma_series.at(a=1), why="It is the weighted binomial series with $a = 1$.")


def _rising(start: Term, power: Term = k) -> Term:
    return AF(start, power) / factorial(power) * x**power


@result(
    "series.binomial",
    series(_rising(c)),
    (1 - x) ** -c,
    given=[c + m > 0],
    title="The binomial series",
)
def binomial_series(proof: Proof) -> None:
    """The whole number $m$ only says how far below 0 the exponent $c$ may lie. Every real $c$ has one."""
    none, more = proof.induction(m)
    none.step(series(_term(x).subs({a: c})) / Gamma(c), by=rising_gamma, why=r"Here $c > 0$: use $\Gamma$.")
    none.qed(by=gamma_series.at(a=c), why="That series is known.")
    more.step(1 + series(_rising(c, k + 1)), by=split_after(0), why="Take out the first term.")
    more.step(
        1 + series(c * AF(c + 1, k) / factorial(k + 1) * x ** (k + 1)),
        by=[AF, split_after(0)],
        why="Take out the first factor of each rising factorial.",
    )
    more.step(
        1 + series(_rising(c + 1, k + 1) - x * _rising(c + 1)),
        why="Write that factor $c$ as $(c + k + 1) - (k + 1)$.",
    )
    more.step(
        1 + series(_rising(c + 1, k + 1)) - x * series(_rising(c + 1)),
        by=linearity,
        why="Separate the series.",
    )
    more.step(
        (1 - x) * series(_rising(c + 1)), by=split_after(0), why="The 1 is the first term of the first."
    )
    more.qed(by=more.hypothesis.at(c=c + 1), why="The formula holds for $c + 1$.")


@result(
    "gamma.half",
    Gamma(m + HALF),
    factorial(2 * m) * Gamma(HALF) / (4**m * factorial(m)),
    title="Γ halfway between whole numbers",
)
def gamma_half(proof: Proof) -> None:
    """This is Legendre's duplication formula, for whole numbers."""
    none, more = proof.induction(m)
    none.qed(why=r"Both sides are $\Gamma(1/2)$.")
    more.step((m + HALF) * proof.start, why=r"$\Gamma(z + 1) = z\,\Gamma(z)$.")
    more.qed(by=more.hypothesis, why="The formula holds for $m$.")


@result(
    "series.central",
    series(binomial(2 * k, k) * u**k),
    (1 - 4 * u) ** -HALF,
    given=[4 * u > -1, 4 * u < 1],
    title="The series of the central binomial coefficients",
)
def central_series(proof: Proof) -> None:
    """They are the coefficients of the binomial series with exponent one half."""
    proof.step(
        series(_term(4 * u).subs({a: HALF})) / Gamma(HALF),
        by=gamma_half.at(m=k),
        why=r"Write the factorials as $\Gamma(k + 1/2)$.",
    )
    proof.qed(by=gamma_series.at(a=HALF, x=4 * u), why="This is the binomial series.")


def _over_unit(integrand: Term) -> Term:
    return Integral(t, 0, 1, integrand)


_c = positive("c")


@result(
    "series.gauss",
    series(Gamma(a + k) * Gamma(b + k) / (Gamma(_c + k) * factorial(k))),
    Gamma(a) * Gamma(b) * Gamma(_c - a - b) / (Gamma(_c - a) * Gamma(_c - b)),
    given=[_c > a + b],
    title="Gauss's hypergeometric sum",
)
def gauss_series(proof: Proof) -> None:
    """Its terms fall like a power of $k$. It sums $1/(k(k + 1))$, and the Beta-negative-binomial law."""
    weight = t ** (b - 1) * (1 - t) ** (_c - b - 1)
    proof.step(
        _over_unit(series(weight * _term(t))) / Gamma(_c - b),
        by=[swap, _in_each_term(beta_integral, a=b + k, b=_c - b)],
        why=r"Write $\Gamma(b + k)/\Gamma(c + k)$ with a Beta integral. No term is negative, so sum first.",
    )
    proof.step(
        Gamma(a) / Gamma(_c - b) * _over_unit(t ** (b - 1) * (1 - t) ** (_c - a - b - 1)),
        by=gamma_series.at(x=t),
        why="This is the binomial series.",
    )
    proof.qed(by=beta_integral.at(a=b, b=_c - a - b), why="This is the Beta integral.")


def _up_to_x(integrand: Term) -> Term:
    return Integral(t, 0, x, integrand)


@result(
    "interval.power", _up_to_x(t**m), x ** (m + 1) / (m + 1), given=[x > 0], title="The integral of a power"
)
def power_integral(proof: Proof) -> None:
    """It is a Beta integral, rescaled."""
    proof.step(
        x ** (m + 1) * _over_unit(t**m),
        by=change_of_variable(Lambda(u, x * u), Lambda(t, t / x), 0, 1),
        why="Rescale the interval to length 1.",
    )
    proof.qed(by=beta_integral.at(a=m + 1, b=1), why="This is the Beta integral.")


_logarithmic = x ** (k + 1) / (k + 1)


@result(
    "series.logarithm_pair",
    series(_weight * _logarithmic),
    log(1 + x) - w * log(1 - x),
    given=[x > 0],
    title="The logarithmic series at a point and at its negative",
)
def logarithm_pair(proof: Proof) -> None:
    """It is a pair of geometric series, integrated."""
    proof.step(
        _up_to_x(series(_weight * t**k)),
        by=[swap, _in_each_term(power_integral, m=k)],
        why="Write each term as an integral. None is negative, so sum first.",
    )
    proof.step(_up_to_x(w * series(t**k) + series((-t) ** k)), by=linearity, why="Multiply out.")
    proof.step(
        w * _up_to_x(1 / (1 - t)) + _up_to_x(1 / (1 + t)),
        by=[geometric_series, linearity],
        why="Both series are geometric.",
    )
    proof.step(
        w * Integral(u, 0, -log(1 - x), 1) + Integral(u, 0, log(1 + x), 1),
        by=[
            change_of_variable(Lambda(u, 1 - exp(-u)), Lambda(t, -log(1 - t)), 0, -log(1 - x)),
            change_of_variable(Lambda(u, exp(u) - 1), Lambda(t, log(1 + t)), 0, log(1 + x)),
        ],
        why="Substitute the logarithm of each denominator.",
    )
    proof.qed(by=interval_length, why="Each integral is the length of its interval.")


@result("series.logarithm", series(x**k / k, 1), -log(1 - x), title="The logarithmic series")
def logarithmic_series(proof: Proof) -> None:
    """At $x = 1$ it is the harmonic series, which diverges."""
    _from_the_pair(proof, logarithm_pair, odd=True)
