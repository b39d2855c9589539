"""True integrals and series, from mixtures with known totals and far-apart, narrow or heavy parts.

None may be refuted, and with a slip planted none may be accepted. For a long run:

    python -m tests.proof.fuzz_integrals [count] [seed]
"""

import sys
import time
from collections import Counter
from fractions import Fraction
from functools import reduce
from operator import add
from random import Random
from typing import NamedTuple

import dpmath as dp
from dpmath.proof.terms import INFINITY, ONE, PI, Term
from dpmath.proof.terms.constructors import (
    Gamma,
    Integral,
    Sum,
    cases,
    exp,
    factorial,
    integer,
    log,
    positive,
    real,
    sqrt,
)

x, y, a, k = real("x"), real("y"), positive("a"), integer("k")
NO_HURRY = 120  # seconds, so that a busy machine cannot change a verdict


class Case(NamedTuple):
    lhs: Term
    total: Term
    slip: Term


class Parts:
    """Densities and mass functions, each with its mean or None, at parameters that are hard on quadrature."""

    def __init__(self, random):
        self.random, self.symbolic = random, random.random() < 0.35

    def scale(self, lowest, highest):
        if self.symbolic and self.random.random() < 0.4:
            return a
        return ONE * (self.random.randint(1, 9) * Fraction(10) ** self.random.randint(lowest, highest))

    def place(self):
        if self.symbolic and self.random.random() < 0.5:
            return y
        return self.random.choice((-1, 1)) * self.scale(-1, 6)

    def normal(self):
        mean, sd = self.place(), self.scale(-6, 3)
        return exp(-((x - mean) ** 2) / (2 * sd**2)) / (sd * sqrt(2 * PI)), mean

    def expanded_normal(self):
        mean, sd = self.place(), self.scale(-3, 1)
        return exp((2 * x * mean - x**2 - mean**2) / (2 * sd**2)) / (sd * sqrt(2 * PI)), mean

    def cauchy(self):
        centre, width = self.place(), self.scale(-6, 3)
        return width / (PI * (width**2 + (x - centre) ** 2)), None

    def student(self):
        centre, nu = self.place(), self.scale(-1, 2)
        constant = Gamma((nu + 1) / 2) / (Gamma(nu / 2) * sqrt(nu * PI))
        return constant * (1 + (x - centre) ** 2 / nu) ** (-(nu + 1) / 2), None

    def laplace(self):
        mean, width = self.place(), self.scale(-5, 2)
        return exp(-abs(x - mean) / width) / (2 * width), mean

    def logistic(self):
        mean, width = self.place(), self.scale(-3, 2)
        return 1 / (width * (exp((x - mean) / (2 * width)) + exp((mean - x) / (2 * width))) ** 2), mean

    def uniform(self):
        low, width = self.place(), self.scale(-5, 2)
        return cases((x > low) & (x < low + width), 1 / width, 0), low + width / 2

    def gamma(self):
        shape, rate = self.scale(-2, 4), self.scale(-4, 4)
        return rate**shape * x ** (shape - 1) * exp(-rate * x) / Gamma(shape), shape / rate

    def inverse_gamma(self):
        shape, scale = self.scale(-1, 3), self.scale(-3, 4)
        return scale**shape * x ** (-shape - 1) * exp(-scale / x) / Gamma(shape), None

    def log_normal(self):
        centre, sd = self.random.randint(-40, 40), self.scale(-4, 1)
        density = exp(-((log(x) - centre) ** 2) / (2 * sd**2)) / (x * sd * sqrt(2 * PI))
        return density, exp(centre + sd**2 / 2)

    def lomax(self):
        shape, scale = self.scale(-2, 1), self.scale(-4, 5)
        return shape / scale * (1 + x / scale) ** (-shape - 1), None

    def weibull(self):
        shape, scale = self.scale(-1, 1), self.scale(-3, 4)
        density = shape / scale * (x / scale) ** (shape - 1) * exp(-((x / scale) ** shape))
        return density, scale * Gamma(1 + 1 / shape)

    def beta(self):
        p, q = self.scale(-1, 5), self.scale(-1, 5)
        return x ** (p - 1) * (1 - x) ** (q - 1) * Gamma(p + q) / (Gamma(p) * Gamma(q)), p / (p + q)

    def poisson(self):
        rate = self.scale(-2, 4)
        return exp(-rate) * rate**k / factorial(k), rate

    def geometric(self):
        mean = self.scale(-2, 3)
        return (mean / (1 + mean)) ** k / (1 + mean), mean

    def negative_binomial(self):
        size, odds = self.scale(-1, 3), self.scale(-1, 1)
        ways = Gamma(k + size) / (Gamma(size) * factorial(k))
        return ways * odds**k / (1 + odds) ** (k + size), size * odds

    def waring(self):
        shape = self.scale(-1, 0)
        return shape * Gamma(shape + 1) * factorial(k) / Gamma(k + shape + 2), None

    def telescoping(self):
        scale = self.scale(-1, 5)
        return scale / ((k + scale) * (k + scale + 1)), None

    def late_geometric(self):
        start = self.random.randint(1, 9) * 10 ** self.random.randint(0, 4)
        return cases(k >= start, Fraction(1, 2) ** (k - start + 1), 0), ONE * (start + 1)


DOMAINS = (
    (
        Integral,
        x,
        -INFINITY,
        INFINITY,
        "normal normal expanded_normal cauchy student laplace logistic uniform",
    ),
    (Integral, x, 0, INFINITY, "gamma inverse_gamma log_normal lomax weibull"),
    (Integral, x, 0, 1, "beta"),
    (Sum, k, 0, INFINITY, "poisson poisson geometric negative_binomial waring telescoping late_geometric"),
)
# Ways of writing a positive mixture. All but the first keep it from being taken part by part.
DISGUISES = (lambda f: f, lambda f: f, abs, lambda f: sqrt(f**2), lambda f: (f**3) ** Fraction(1, 3))


def draw(seed):
    random = Random(seed)
    binder, variable, low, high, names = random.choices(DOMAINS, (4, 3, 1, 4))[0]
    maker = Parts(random)
    parts = [getattr(maker, random.choice(names.split()))() for _ in range(random.choice((1, 2, 2, 3)))]
    weights = [Fraction(random.randint(1, 9), random.choice((10, 10, 10, 10**4))) for _ in parts]
    body = random.choice(DISGUISES)(
        reduce(add, (w * part for w, (part, _) in zip(weights, parts, strict=True)))
    )
    if all(mean is not None for _, mean in parts) and random.random() < 0.4:
        total = reduce(add, (w * mean for w, (_, mean) in zip(weights, parts, strict=True)))
        return Case(binder(variable, low, high, variable * body), total, total + (abs(total) + 1) / 50)
    # Leaving out a part is the slip that a missed hump would make look right.
    lost = random.choice(weights) if len(weights) > 1 else weights[0] / 50
    return Case(binder(variable, low, high, body), ONE * sum(weights), ONE * (sum(weights) - lost))


def verdicts(seed):
    """On the true claim, and on the one with a slip."""
    case = draw(seed)
    return tuple(dp.check(case.lhs, rhs, timeout=NO_HURRY) for rhs in (case.total, case.slip))


def is_wrong(true, slipped):
    return true.status == "refuted" or slipped.status in ("checked", "proved") or "fault" in true.reason


def main(count=200, seed=0):
    tally, wrong = Counter(), 0
    for each in range(seed, seed + count):
        start = time.process_time()
        true, slipped = verdicts(each)
        tally.update([f"true and {true.status}", f"slipped and {slipped.status}"])
        wrong += is_wrong(true, slipped)
        if is_wrong(true, slipped) or "undecided" in (true.status, slipped.status):
            seconds = time.process_time() - start
            label = "WRONG" if is_wrong(true, slipped) else "open"
            print(
                f"{label} {each} ({seconds:.1f} s): {true.status}, {slipped.status}: {draw(each).lhs}",
                flush=True,
            )
    print(*(f"{number} {name}" for name, number in sorted(tally.items())), f"{wrong} wrong", sep=", ")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
