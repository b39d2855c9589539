"""Careless steps with integrals, series and slopes. They are drawn like those in `moves`."""

from dpmath import notation as N
from dpmath.notation import Eq, Ne, alpha, i, j, k, n, oo, t
from dpmath.proof import Proof, change_of_variable, linearity, result, split_after, swap, under_integral
from dpmath.proof.terms import as_term
from dpmath.theory import axioms
from tests.proof.fuzzing.draws import HALF, y, z
from tests.proof.fuzzing.moves import Move, law, move

u = N.real("u")


@move
def integrals(draw):
    over, g, h, c = draw.endless(), draw.integrand(), draw.integrand(), draw.number(0)
    return draw.pick(
        law(over(c * g), c * over(g), Ne(c, 0), N.converges(over(g))),
        law(over(g + h), over(g) + over(h), N.converges(over(g)), N.converges(over(h))),
        law(over(g - h), over(g) - over(h), N.converges(over(g - h))),
        law(over(g) - over(g), 0, N.converges(over(g))),
        law(N.indicator(over(g) > 0), 1, N.converges(over(g))),
        law(over(0 * g), 0),
    )


@move
def multiple_of_an_integral(draw):
    shape, rate = (draw.pick(alpha, y, n, draw.number(0)) for _ in range(2))
    factor = draw.pick(alpha, y, draw.number(0), draw.odd(), t)
    lo, hi = draw.pick(*[(0, oo)] * 6, (1, oo), (0, 1))
    lhs = N.Integral(t, lo, hi, factor * t ** (shape - 1) * N.exp(-rate * t))
    rhs = factor * N.Gamma(shape) / rate**shape
    return Move(lhs, rhs, (shape > 0, rate > 0, Ne(factor, 0)), axioms.gamma_integral.at(a=shape, b=rate))


@move
def merging_integrals(draw):
    over, g, h = draw.endless(), draw.integrand(), draw.integrand()
    also = over if draw.chance(0.8) else draw.endless()
    c, (lo, hi) = draw.pick(y, n, draw.number(0), t, k), draw.limits()
    parts, whole = draw.pick(
        (c * over(g) - also(h), c * g - h),
        (over(g) - also(g + h), -h),
        (c * over(g), c * g),
        (over(g) / c, g / c),
        (c / over(g), c / g),
        (over(g) * also(h), g * h),
        (N.Sum(i, lo, hi, i * over(g)), N.Sum(i, lo, hi, i * g)),
        (N.Sum(i, 1, n, N.Integral(t, 0, i, g)), n * g),
    )
    return Move(parts, over(whole), (N.converges(parts),), linearity)


@move
def tonelli(draw):
    outer, inner = draw.pick(j, u), draw.pick(k, k, t)
    if outer is u and inner is t and draw.chance(0.7):  # double integrals are slow to evaluate
        outer = j

    def running(var):
        lo, hi = draw.pick(0, 0, 1), draw.pick(oo, oo, 2, n, *([outer] if var is t else []))
        return (lambda body: (N.Integral if var in (t, u) else N.Sum)(var, lo, hi, body)), (lo, hi)

    (first, ends), (second, _) = running(outer), running(inner)
    body = draw.pick(
        N.exp(-outer - inner),
        y * N.exp(-outer - inner),
        N.exp(-outer * (1 + inner)),
        N.exp(-((outer - 1) ** 2) * inner - outer),
        N.indicator(Eq(outer, inner)) - N.indicator(Eq(outer, inner + 1)),
        (outer - inner) / (1 + outer + inner) ** 3,
    )
    each_converges = N.ForAll(outer, *ends, N.converges(second(body)))
    needs = (y >= 0, N.converges(first(second(body))), *([each_converges] if outer is u else []))
    return Move(first(second(body)), second(first(body)), needs, swap)


@move
def cutting_an_integral(draw):
    at, body = draw.term(0, 1, HALF, y, alpha, t), draw.pick(draw.integrand(), t / t, 1 / (t - y), abs(t))
    lo, hi = draw.term(0, -1, -1, z), draw.term(2, 2, 1, oo)
    whole, parts = N.Integral(t, lo, hi, body), N.Integral(t, lo, at, body) + N.Integral(t, at, hi, body)
    return Move(whole, parts, (at > lo, at < (2 if hi is oo else hi), N.converges(whole)), split_after(at))


@move
def cutting_a_series(draw):
    at, lo, body = draw.count(), draw.pick(0, 1), draw.pick(2**-k, y**k, 1 / k, 1 / (k + 1) ** 2)
    whole, parts = N.Sum(k, lo, oo, body), N.Sum(k, lo, at, body) + N.Sum(k, at + 1, oo, body)
    return Move(whole, parts, (at >= lo - 1, N.converges(whole)), split_after(at))


@move
def changing_the_variable(draw):
    c = draw.term(2, alpha, y, -1, t)
    old, new, slope, before, after = draw.pick(
        (c * u, t / c, c, (0, oo), (0, oo)),
        (c * u, t / c, c, (0, 1), (0, 1 / c)),
        (u + c, t - c, 1, (0, 1), (-c, 1 - c)),
        (1 - u, 1 - t, 1, (0, 1), (0, 1)),
        (1 / u, 1 / t, 1 / u**2, (1, oo), (0, 1)),
        (u**2, N.sqrt(t), 2 * u, (0, 1), (0, 1)),
        (u**2, N.sqrt(t), abs(2 * u), (0, 1), (-1, 1)),
        (-N.log(u), N.exp(-t), 1 / u, (0, oo), (0, 1)),
        (u + N.indicator(u > HALF), t - N.indicator(t > 1), 1, (0, 2), (0, 1)),
    )
    if draw.chance(0.3):
        after = draw.pick(after[::-1], (after[0], 2), (after[0], HALF), (-1, after[1]), (HALF, after[1]))
    new, body = draw.perhaps_slip(new), draw.pick(N.exp(-t), t * N.exp(-t), u * N.exp(-t), draw.integrand())
    lhs, rhs = N.Integral(t, *before, body), N.Integral(u, *after, as_term(body).subs({t: old}) * slope)
    return Move(
        lhs, rhs, (c > 0, N.converges(lhs)), change_of_variable(N.Lambda(u, old), N.Lambda(t, new), *after)
    )


@move
def differentiating_under_an_integral(draw):
    weight = draw.term(1, 1, t, N.exp(-t), 1 / (1 + t) ** 3, z, y, 1 - t)
    statistic, order = draw.pick(-t, -t, -t - 1, -N.log(1 + t), -y * t, -alpha * t), draw.pick(1, 1, 2)
    over = draw.pick(draw.endless(), *[lambda body: N.Integral(t, 0, oo, body)] * 2)
    slope = over(weight * N.exp(y * statistic))
    for _ in range(order):
        slope = N.Derivative(y, slope)
    moment = over(statistic**order * weight * N.exp(y * statistic))
    needs = (y > 0, N.converges(draw.pick(slope, slope, slope, moment)))
    return Move(slope, moment, needs, under_integral)


@move
def rewriting_under_a_slope(draw):
    """A fact that holds at the point need not hold near it."""
    near = (
        y > 0,
        y >= 0,
        Eq(y, 0),
        Eq(y, 1),
        y**3 > 0,
        N.indicator(y >= 0) > 0,
        N.ForAll(k, 1, oo, y > -1 / k),
    )
    condition = draw.pick(
        *near, (y > 0) | Eq(y, 0), N.ForAll(t, 0, 1, y + t > 0), y > z**2, y + 0 ** (y**2) > 0
    )
    lhs, rhs = draw.pick((abs(y), y), (N.cases(condition, y, 0), y), (y**2, y * abs(y)), (y**2, y))
    fact = result("lemma", lhs, rhs, given=[condition])(Proof.qed)
    return Move(N.Derivative(y, lhs), N.Derivative(y, rhs), (condition,), fact)


@move
def dealing_counts(draw):
    counts, cells, total = N.family("c", of=k.sort), draw.term(1, 2, 3, N.r), draw.term(0, 2, 3, n, k)
    body, value = draw.pick(
        (N.Sum(i, 1, cells, counts[i]), total),
        (N.Sum(i, 1, cells + 1, counts[i]), total),
        (N.indicator(counts[j] >= draw.pick(0, 1)), 1),
        (counts[1], total),
    )
    lhs, rhs = (N.SumOverCounts(counts, cells, total, each) for each in (body, value))
    return law(lhs, rhs, total >= 0, j >= 1, j <= cells)
