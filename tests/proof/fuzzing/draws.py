"""Random formulas and conditions, with a taste for the edges of domains."""

import operator
import random
from contextlib import suppress
from fractions import Fraction

from dpmath import notation as N
from dpmath.notation import Eq, Lam, Ne, S, alpha, d, eta, i, j, k, m, mu, n, oo, s, t
from dpmath.proof.terms import INTEGER, PARTITION, Binder, Number, Term, as_term
from dpmath.proof.terms.substitution import rebuild
from tests.proof.mutants import mutated

HALF = Fraction(1, 2)
y, z, f, A, B, v = N.real("y"), N.real("z"), N.family("f"), N.matrix("A"), N.matrix("B"), N.vector("v")
RELATIONS = operator.lt, operator.le, operator.gt, operator.ge, Eq, Ne
DIVERGENT = N.Integral(t, 0, oo, N.exp(t)), N.Sum(k, 1, oo, 1 / k), N.Integral(t, 0, 1, 1 / t)


class Draw(random.Random):
    """Each method draws one kind of thing. Few symbols serve, free and bound, so that they often collide."""

    def pick(self, *choices):
        return self.choice(choices)

    def term(self, *choices):
        return as_term(self.choice(choices))

    def chance(self, probability):
        return self.random() < probability

    def one_of(self, *makers):
        return as_term(self.choice(makers)())

    def count(self):
        if self.chance(0.12):
            return self.seated()
        return self.term(0, 1, 2, -1, n, n, n + 1, n - 1, m, n + m, n - m, 2 * n, i, j, k, k + 1, -k, i * j)

    def partition(self):
        opened = N.open_block(s)
        return self.pick(
            s, s, s, opened, N.join(s, 1), N.join(s, j), N.join(opened, N.blocks(s) + 1), N.empty
        )

    def seated(self):
        of = self.partition()
        block, item = self.pick(1, j, N.blocks(s), N.blocks(of)), self.pick(1, i, N.items(s), N.items(of))
        return self.pick(N.items(of), N.blocks(of), N.size(of, block), N.label(of, item))

    def limits(self):
        return self.term(0, 1, 1, 1, 1, 2, j, -n, m), self.term(2, 3, n, n, n, n + 1, n - 1, m, i, k)

    def number(self, depth=1):
        if depth <= 0 or self.chance(0.25):
            if self.chance(0.3):
                return self.count()
            return self.term(
                2, HALF, y, y, z, y - 1, -y, alpha, alpha, eta, 1 - eta, f[i], f[j], (-1) ** n, t
            )

        def part():
            return self.number(depth - 1)

        return self.one_of(
            *[lambda: self.pick(operator.add, operator.sub, operator.mul, operator.truediv)(part(), part())]
            * 5,
            lambda: part() ** self.pick(2, 3, -1, -2, HALF, alpha, y, self.count()),
            *[lambda: self.pick(N.exp, N.log, N.sqrt, abs, N.Gamma, N.digamma, N.factorial)(part())] * 2,
            lambda: self.run(part()),
            lambda: N.cases(self.test(depth - 1), part(), part()),
            lambda: self.pick(N.AF(part(), self.count()), N.binomial(self.count(), self.count())),
            lambda: self.pick(N.tr, N.det, lambda M: N.quad(v, M))(self.matrix(depth - 1)),
        )

    def odd(self):
        """A number that often has no value, or not the one that a careless rule expects."""
        return self.one_of(
            lambda: self.pick(*DIVERGENT),
            lambda: self.pick(
                1 / y, N.log(y), N.sqrt(y), N.Gamma(y), 1 / as_term(0), 1 / n, 0**y, N.size(s, j)
            ),
            lambda: self.pick(N.Sum(i, 1, k, 1), N.factorial(k), N.tr(A.inv), N.Derivative(y, abs(y))),
            lambda: self.pick(i, j, t, f[i], i * y, t * alpha),
            self.integral,
        )

    def of(self, var, depth=1):
        """A number that depends on `var`."""
        other = self.number(depth - 1)
        inner = self.term(var, var, var + 1, var + alpha, var - 1, 2 * var, var * other, var + other, -var)
        shapes = [inner, inner**2, inner * other, 1 / inner, N.exp(inner), N.log(inner), N.Gamma(inner)]
        shapes += [
            alpha**inner,
            inner**other,
            abs(inner),
            N.cases(self.pick(*RELATIONS)(var, 1), inner, other),
        ]
        if var.sort == INTEGER:
            shapes += [f[var], f[var], f[var + 1] * other, f[var] * inner, (-1) ** var]
        return self.choice(shapes)

    def run(self, body, index=None, kind=None):
        skip = self.pick(1, j, n) if self.chance(0.1) else None
        return (kind or self.pick(N.Sum, N.Sum, N.Product))(
            index or self.pick(i, j), *self.limits(), body, skip
        )

    def integrand(self):
        weight = self.term(1, 1, -1, 2, y, alpha, n, alpha - 1)
        decaying = N.exp(-t), t**alpha * N.exp(-t), N.exp(-y * t), 1 / (1 + t) ** 2, t ** (y - 1) * N.exp(-t)
        return weight * self.pick(*decaying * 3, 1, t, 1 / t, 1 / (1 + t), N.log(t))

    def endless(self):
        """A function that integrates its argument over t, or sums it as a series."""
        lo, hi, first = self.pick(0, 0, 0, 1, y), self.pick(1, alpha, oo, oo), self.pick(0, 1, 2)
        if self.chance(0.25):
            return lambda body: N.Sum(k, first, oo, as_term(body).subs({t: k}))
        return lambda body: N.Integral(t, lo, hi, body)

    def integral(self):
        return self.endless()(self.integrand())

    def matrix(self, depth=1):
        if depth <= 0 or self.chance(0.3):
            return self.pick(A, A, B, Lam, Lam, S, N.identity(d), v * v.T, v * mu.T, Lam + S, Lam - S)
        first, second = self.matrix(depth - 1), self.matrix(depth - 1)
        scaled = self.number(0) * first
        summed = self.run(f[i] * first, i, N.Sum)
        return self.pick(
            first + second, first * second, first.T, first.inv, scaled, first * second * first.T, summed
        )

    def test(self, depth=0):
        """A comparison, or two."""
        if self.chance(0.15):
            return self.pick(operator.and_, operator.or_)(self.test(depth), self.test(0))
        if self.chance(0.4):
            return self.pick(*RELATIONS)(self.count(), self.count())
        return self.pick(*RELATIONS)(self.number(depth), self.pick(0, 0, 1, self.number(0)))

    def condition(self):
        if self.chance(0.6):
            return self.test(self.pick(0, 0, 1))
        return self.one_of(
            lambda: N.ForAll(i, *self.limits(), self.pick(*RELATIONS)(f[i], self.pick(0, 0, i, f[j]))),
            lambda: self.pick(Ne(N.det(A), 0), N.det(A) > 0, Eq(A, A.T), Eq(A * B, B * A), Eq(A * B, Lam)),
            lambda: self.pick(N.is_positive_definite(self.matrix()), Eq(N.Sum(i, 1, n, f[i]), 1)),
            lambda: self.pick(
                j >= 1, j <= N.blocks(s), i >= 1, i <= N.items(s), j <= n, k >= 0, y > 0, n >= 1
            ),
        )

    def given(self, needs=()):
        """Mostly the conditions that are needed. One may be lost or a little off, and others come along."""
        given = list(needs)
        if given and self.chance(0.5):
            lost = given.pop(self.randrange(len(given)))
            if self.chance(0.6):
                given.append(self.weakened(lost))
        return [*given, *(self.condition() for _ in range(self.pick(0, 0, 0, 1, 2)))]

    def weakened(self, condition):
        if condition.op in ("<", "<=", ">", ">=", "==", "!=") and condition.args[0].sort.is_scalar:
            left, right = condition.args
            return self.pick(*RELATIONS)(left, right + self.pick(0, 0, 1, -1))
        return self.pick(self.slip(condition), condition | self.test())

    def slip(self, term):
        """The term with one small mistake in it."""
        return self.choice(list(mutated(term)) or [term])

    def perhaps_slip(self, term):
        return self.slip(term) if self.chance(0.25) else term

    def surroundings(self, needs=()):
        """A function that puts a number into a larger formula, which may bind or constrain its symbols."""
        test, other, (lo, hi) = self.pick(self.test(), *needs), self.number(0), self.limits()
        index, var = self.pick(i, j, k, n), self.pick(y, t, alpha)
        return self.pick(
            *[lambda part: part] * 10,
            lambda part: other * part + 1,
            lambda part: other / part,
            lambda part: N.Sum(index, lo, hi, part),
            lambda part: N.Product(index, lo, hi, part),
            lambda part: N.cases(test, part, other),
            lambda part: N.cases(test, other, part),
            lambda part: N.indicator(part > other),
            lambda part: N.Derivative(var, part),
            lambda part: N.Integral(var, lo, hi, part),
            lambda part: N.SumOverPartitions(s, lo, part),
        )

    def substituted(self, term, values):
        """`term` at some values, which its bound variables may be allowed to capture."""
        if self.chance(0.7):
            with suppress(TypeError):
                return term.subs(values)
        return _captured(term, values)


def _captured(term: Term, values):
    if term in values or isinstance(term, Number) or not term.args:
        return values.get(term, term)
    if isinstance(term, Binder):
        inside = {symbol: value for symbol, value in values.items() if symbol != term.var}
        return Binder(term.op, term.var, _captured(term.domain, values), _captured(term.body, inside))
    args = tuple(_captured(arg, values) for arg in term.args)
    takes_indices = (
        term.op == "range" or PARTITION in (term.args[0].sort, term.sort) or term.op == "partitions"
    )
    if takes_indices and [arg.sort for arg in args] != [arg.sort for arg in term.args]:
        raise TypeError("No author can write this")
    return rebuild(term, args)
