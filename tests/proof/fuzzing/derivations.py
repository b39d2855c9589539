"""Whole derivations, right and nearly right, written through the author's interface."""

from dataclasses import dataclass
from functools import wraps

from dpmath import notation as N
from dpmath.notation import Eq, Ne, alpha, i, j, k, m, n, s
from dpmath.proof import Abbreviation, Proof, Recursion, Result, result, single_out, split_after
from dpmath.proof.terms import REAL, as_term
from tests.proof.fuzzing import analysis, rules  # noqa: F401 (importing it lists its moves)
from tests.proof.fuzzing.draws import A, f, v, y, z
from tests.proof.fuzzing.moves import MOVES, closed, law

w = N.vector("w")
WRITERS = []  # each as often as it should be drawn


def writer(weight):
    def register(function):
        WRITERS.extend([function] * weight)
        return function

    return register


@dataclass
class Attempt:
    """A result, and what else a reader would take it to say, as a result that needs no proof."""

    result: Result
    meaning: Result | None = None


def stated(lhs, rhs, given=(), in_=None, derive=Proof.qed):
    return result("attempt", lhs, rhs, given=given, in_=in_)(derive)


def arrival(draw, lhs, rhs, given, by):
    """Where a step claims to arrive: where it should, near that, or wherever the kernel leads."""
    return rules.outcome(lhs, given, by) if lhs == rhs or draw.chance(0.35) else draw.perhaps_slip(rhs)


def in_one_step(make_move):
    @wraps(make_move)
    def write(draw):
        move = make_move(draw)
        around = draw.surroundings(move.needs) if move.lhs.sort.is_scalar else lambda part: part
        lhs, given = around(move.lhs), draw.given(move.needs)
        sides = [lhs, arrival(draw, lhs, around(move.rhs), given, move.by)]
        if draw.chance(0.2):
            sides.reverse()
        return Attempt(stated(*sides, given, derive=lambda proof: proof.qed(by=move.by)))

    return write


WRITERS += [*map(in_one_step, MOVES)] * 2


@writer(2)
def two_steps(draw):
    """There may be a detour through a line that has no value, or an end that falls short."""
    first, second = draw.choice(MOVES)(draw), draw.pick(law(y - y + 1, 1), draw.choice(MOVES)(draw))
    given, detour = draw.given([*first.needs, *second.needs]), draw.pick(0, 0, 0, 0 * draw.odd())
    start, middle, end = first.lhs * second.lhs, first.rhs * second.lhs, first.rhs * second.rhs
    stops = draw.chance(0.2)
    goal = draw.slip(end) if stops else draw.perhaps_slip(end)

    def derive(proof):
        proof.step(middle + detour, by=first.by)
        proof.step(end, by=second.by) if stops else proof.qed(by=second.by)

    return Attempt(stated(start, goal, given, derive=derive))


@writer(3)
def by_cases(draw):
    move, other = draw.choice(MOVES)(draw), draw.number(0)
    test = draw.pick(draw.test(1), draw.odd() > 0, *move.needs, *move.needs)
    split = draw.pick(test, test, test, draw.weakened(test), draw.test())
    given = draw.given([each for each in move.needs if each != test])

    def derive(proof):
        for case in proof.cases(split):
            case.qed(by=move.by)

    if draw.chance(0.3):  # true in each case, but not where the test has no truth value
        return Attempt(stated(N.indicator(test) * 0, 0, given, derive=derive))
    return Attempt(
        stated(N.cases(test, move.lhs, other), N.cases(test, move.rhs, other), given, derive=derive)
    )


@writer(2)
def with_a_note(draw):
    move = draw.choice(MOVES)(draw)
    compare, limit = draw.pick(lambda a, b: a > b, lambda a, b: a >= b, Eq, Ne), draw.term(0, 0, 1, move.rhs)
    fact, by = compare(move.lhs, limit), draw.pick(move.by, move.by, ())

    def derive(proof):
        proof.note(fact, by=by)
        proof.qed()

    return Attempt(
        stated(N.indicator(fact), 1, draw.given([*move.needs, compare(move.rhs, limit)]), derive=derive)
    )


@writer(1)
def citing_itself(draw):
    lhs, rhs, cited = draw.number(), draw.number(), [draw.pick(0, 1), draw.pick(0, 1)]
    pair = [stated(lhs, rhs, derive=lambda proof, at=at: proof.qed(by=pair[at])) for at in cited]
    for each in pair:
        rules.accepts(each)  # which should refuse the circle
    return Attempt(pair[1])


# Induction


def odd_start(draw, usual):
    return usual if draw.chance(0.75) else draw.pick(0, 1, 2, -1, j, m, usual + 1)


@writer(4)
def telescoping(draw):
    """It may be wrong at the start, below the start, or from some place on, or have conditions with gaps."""
    var, lo, kind = draw.pick(n, n, k), draw.pick(0, 1, 1, 2), draw.pick(N.Sum, N.Sum, N.Product)
    part = (
        draw.of(i) if kind is N.Sum or draw.chance(0.3) else draw.pick(i + 2 + alpha, N.exp(f[i]), alpha**i)
    )
    start, before = odd_start(draw, lo - 1), part.subs({i: i - 1})
    first, last = part.subs({i: lo - 1}), part.subs({i: var})
    lhs = kind(i, lo, var, part - before if kind is N.Sum else part / before)
    rhs, given = last - first if kind is N.Sum else last / first, [var >= start]
    if draw.chance(0.4):
        rhs += draw.pick(1, var - start, N.indicator(var > start + 1))
    elif draw.chance(0.4):  # wrong only where the induction does not reach
        start, given = lo, [var >= lo - 1]
        rhs += N.indicator(var < start)
    if draw.chance(0.3):
        given = draw.pick(draw.given(given), [*given, Ne(var, start)], [var >= start + 2], [*given, var <= m])
    cuts = draw.pick([], [split_after(var)], [single_out(var + 1)])

    def derive(proof):
        base, step = proof.induction(var, start=start)
        base.qed()
        step.qed(by=[*cuts, step.hypothesis])

    return Attempt(stated(lhs, rhs, given, derive=derive))


@writer(2)
def solving_a_recursion(draw):
    ratio, first = closed(draw.of(y), y), closed(draw.of(y), y)
    moved = draw.pick(y, y, y, y + 1, -y)
    g = Recursion(
        "g", (k, y), REAL, lambda g: [first, ratio * g(k, moved)], tex="g", domain=draw.pick([], [y > 0])
    )
    start, at = odd_start(draw, 0), draw.pick(moved, moved, y)

    def derive(proof):
        base, step = proof.induction(n, start=start)
        base.qed(by=g)
        step.qed(by=[g, step.hypothesis.at(y=at)])

    return Attempt(stated(g(n, y), draw.perhaps_slip(first * ratio**n), draw.given([y > 0]), derive=derive))


@writer(3)
def descent(draw):
    """A claim that holds at the start, and whose step is its own hypothesis with other values put in."""
    var, other = draw.pick((k, j), (k, j), (n, j), (n, m))
    start, gap = draw.pick((other, var - other), (0, var - other), (0, var), (0, var * other), (other, var))
    start, height = draw.pick(start, start, start, 0, 1), draw.pick(i, i**2, f[i], 2**i, N.indicator(i > 1))
    lhs, rhs = height.subs({i: gap}), height.subs({i: 0})
    values = draw.pick(*[{other: other - 1}] * 2, {var: var + 1}, {var: var + 1, other: other}, {})
    given = draw.pick([var >= start], [var >= start], draw.given([var >= start]))

    def derive(proof):
        base, step = proof.induction(var, start=start)
        base.qed()
        step.step(lhs.subs(values))
        step.qed(by=step.hypothesis.at(**{symbol.name: value for symbol, value in values.items()}))

    return Attempt(stated(lhs, rhs, given, derive=derive))


@writer(1)
def borrowing_a_hypothesis(draw):
    def derive(proof):
        _, elsewhere = Proof(proof.claim).induction(n)
        proof.qed(by=elsewhere.hypothesis)

    return Attempt(stated(draw.of(n), draw.number(0), derive=derive))


@writer(2)
def two_inductions(draw):
    """Each hypothesis is used at shifted values, so that the two may lean on each other."""
    inner, starts = draw.pick(m, m, m, n), draw.pick(*[(0, 0)] * 4, (0, 1), (1, 0))
    corner = N.indicator((n >= 1) & (n + m >= 2))
    lhs = draw.pick(corner, corner, n * m, N.Sum(i, 1, m, n) - n * m, N.Sum(i, 1, n, m) - n * m)
    sideways, upwards = draw.pick({}, {"n": n + 1}), draw.term(0, 1, 1, m + 1)

    def derive(proof):
        base, outer = proof.induction(n, start=starts[0])
        base.qed()
        edge, step = outer.induction(inner, start=starts[1])
        edge.step(lhs.subs({m: upwards}))
        edge.qed(by=outer.hypothesis.at(m=upwards))
        step.step(outer.start.subs({n: sideways.get("n", n)}))
        step.qed(by=step.hypothesis.at(**sideways))

    return Attempt(stated(lhs, 0, derive=derive))


@writer(3)
def over_partitions(draw):
    """The claims hold for every partition, or only if items join certain blocks."""
    count, last = N.items(s), N.blocks(s)
    lhs, rhs = draw.pick(
        (N.Sum(i, 1, last, N.size(s, i)), count),
        (N.Sum(i, 1, count, 1), count),
        (N.indicator(last <= count), 1),
        (N.cases(count >= 1, N.label(s, count) - draw.pick(last, last, 1), 0), 0),
        (N.cases(count >= 1, N.label(s, 1), 1), 1),
        (N.cases(count >= 1, N.indicator(N.label(s, count) >= draw.pick(j, 2, last)), 1), 1),
        (N.cases(last >= 2, N.size(s, last), 1), 1),
        (count, last),
    )
    block = draw.pick(None, None, None, j, k, N.c, last, as_term(1), N.integer("b", at_least=2))
    given, rhs = draw.pick([], [], [], [j >= 1], [draw.test()]), draw.perhaps_slip(as_term(rhs))

    def derive(proof):
        nothing, joins, opens = proof.induction(s, block=block)
        nothing.qed()
        joins.qed(by=[single_out(j if block is None else block), joins.hypothesis])
        opens.qed(by=opens.hypothesis)

    return Attempt(stated(lhs, rhs, given, derive=derive))


@writer(1)
def probing(draw):
    """An equation between vectors is tried in one direction, which must be any direction."""
    direction, (lo, hi) = draw.pick(w, w, w, v, N.mu, 2 * w), draw.limits()
    body, total = draw.pick((f[i] * v, N.Sum(i, lo, hi, f[i]) * v), (v, (hi - lo + 1) * v), (A * v, A.T * v))
    if draw.chance(0.3):  # equal along v alone
        lo, hi, body, total = 1, 1, A * v, A.T * v
    given = draw.given([as_term(hi) >= lo - 1])
    lhs, rhs = N.Sum(i, lo, hi, body), draw.perhaps_slip(total)
    return Attempt(stated(lhs, rhs, given, derive=lambda proof: proof.probe(direction).qed()))


# Proportionality and slopes, where conditions may tie the variable to others


def tie(draw):
    """Conditions that make z a function of y, and that function."""
    value = draw.term(1 - y, y, 2 * y + alpha, y - N.t, N.exp(y), y**2, alpha * y)
    same = Abbreviation("gap", (y, z), y - z, tex="gap")
    return value, draw.pick(
        [Eq(z, value)],
        [Eq(value, z)],
        [Eq(z - value, 0)],
        [Eq(N.exp(z), N.exp(value))],
        [z <= value, z >= value],
        [Eq(z, N.real("u")), Eq(N.real("u"), value)],
        [Eq(z, f[1]), N.ForAll(i, 1, 2, Eq(f[i], value))],
        [Eq(same(z, value), 0)],
    )


@writer(3)
def proportional(draw):
    kernel, factor = draw.of(y), draw.pick(alpha, N.exp(z), draw.number(0), draw.number(1), draw.odd())
    test, split, in_ = (
        draw.pick(y > 0, z > 0, n >= 1, y > z),
        draw.chance(0.3),
        draw.pick(y, y, [y, alpha], [y, n]),
    )
    if split:
        factor = N.cases(test, factor, 2)
    first, claimed = draw.pick(in_, in_, y, z), draw.pick(*[in_] * 5, None)

    def derive(proof):
        for case in proof.cases(test) if split else [proof]:
            case.proportional(kernel * 2, in_=first)
            case.proportional(kernel, in_=in_)

    given = draw.given([factor > 0, y > 0])
    return Attempt(stated(factor * kernel, kernel, given, claimed, derive))


@writer(2)
def proportional_under_a_tie(draw):
    (value, given), kernel = tie(draw), draw.pick(as_term(1), N.exp(y), y**2 + 1)
    factor = draw.pick(N.exp(z), N.exp(-(z**2)), 1 + z**2, alpha, N.exp(z - value), N.cases(z > 1, 1, 2))
    test = draw.pick(None, None, z > 1)

    def derive(proof):
        for case in [proof] if test is None else proof.cases(test):
            case.qed()

    meaning = stated((factor * kernel).subs({z: value}), kernel, in_=y)
    return Attempt(stated(factor * kernel, kernel, given, y, derive), meaning)


@writer(2)
def slope_under_a_tie(draw):
    value, given = tie(draw)
    body = draw.pick(z**2, z * y, N.exp(z) + y, y**2, y * alpha)
    slope = rules.outcome(N.Derivative(y, body), [], ())
    meaning = stated(N.Derivative(y, body.subs({z: value})), slope.subs({z: value}))
    return Attempt(stated(N.Derivative(y, body), slope, given), meaning)
