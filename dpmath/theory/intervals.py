"""Integrals over a finite interval."""

from dpmath.proof import Proof, change_of_variable, result, under_integral
from dpmath.proof.terms.constructors import Derivative, Integral, Lambda, Ne, exp, log, real
from dpmath.theory.axioms import beta_integral
from dpmath.theory.symbols import t

u, lo, hi, rate = real("u"), real("l"), real("h"), real("c")


@result(
    "interval.length", Integral(t, lo, hi, 1), hi - lo, given=[lo < hi], title="The integral of a constant"
)
def interval_length(proof: Proof) -> None:
    """It is the length of the interval."""
    proof.step(
        (hi - lo) * Integral(u, 0, 1, 1),
        by=change_of_variable(Lambda(u, lo + (hi - lo) * u), Lambda(t, (t - lo) / (hi - lo)), 0, 1),
        why="Stretch the unit interval onto it.",
    )
    proof.qed(by=beta_integral.at(a=1, b=1), why="This is the Beta integral at its simplest.")


_rise = (exp(rate * hi) - exp(rate * lo)) / rate


@result(
    "interval.exponential",
    Integral(t, lo, hi, exp(rate * t)),
    _rise,
    given=[lo < hi, Ne(rate, 0)],
    title="The integral of an exponential",
)
def interval_exponential(proof: Proof) -> None:
    """With $t$ for a logarithm, this also gives the integral of any power."""
    for case, sign in zip(proof.cases(rate > 0), (1, -1), strict=True):
        least, most = (exp(rate * lo), exp(rate * hi))[::sign]
        case.step(
            sign * Integral(u, least, most, 1) / rate,
            by=change_of_variable(Lambda(u, log(u) / rate), Lambda(t, exp(rate * t)), least, most),
            why="Substitute $u = e^{ct}$.",
        )
        case.qed(by=interval_length, why="The integral of 1 is the length of its interval.")


@result(
    "interval.linear_exponential",
    Integral(t, lo, hi, t * exp(rate * t)),
    (hi * exp(rate * hi) - lo * exp(rate * lo) - _rise) / rate,
    given=[lo < hi, Ne(rate, 0)],
    title="The integral of an exponential times its variable",
)
def interval_linear_exponential(proof: Proof) -> None:
    """Integration by parts gives the same."""
    proof.step(
        Derivative(rate, Integral(t, lo, hi, exp(rate * t))),
        by=under_integral,
        why="Differentiating by $c$ brings down $t$.",
    )
    proof.step(Derivative(rate, _rise), by=interval_exponential, why="That integral is known.")
    proof.qed(why="Differentiate.")
