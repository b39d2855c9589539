"""Single steps as a careless author takes them, whether or not their conditions hold.

To fuzz a new rule, add a function here that is marked `@move`. It writes down what the rule should give,
and the conditions for that. `derivations.in_one_step` then drops conditions, adds slips and surroundings, and
tries what the kernel itself makes of the left side.
"""

from dataclasses import dataclass
from functools import cache

from dpmath import notation as N
from dpmath.notation import Eq, Lam, Ne, alpha, d, i, j, k, m, n, s, t
from dpmath.proof import Abbreviation, Proof, Recursion, result, reverse, single_out, split_after, swap
from dpmath.proof.terms import INTEGER, PARTITION, REAL, Term, as_term
from dpmath.theory import axioms
from tests.proof.fuzzing.draws import DIVERGENT, HALF, A, B, f, v, y, z

MOVES = []


def move(function):
    MOVES.append(function)
    return function


@dataclass
class Move:
    lhs: Term
    rhs: Term
    needs: tuple = ()
    by: object = ()


def law(lhs, rhs, *needs):
    return Move(as_term(lhs), as_term(rhs), needs)


def joined(kind, first, second):
    return first + second if kind is N.Sum else first * second


# Algebra, which needs no citing


@move
def any_formula(draw):
    term = draw.one_of(lambda: draw.number(2), lambda: draw.matrix(2), lambda: N.indicator(draw.test(1)))
    return law(term, term, *(draw.condition() for _ in range(2)))


def operands(draw):
    return (draw.odd() if draw.chance(0.12) else draw.number(draw.pick(0, 0, 1)) for _ in range(3))


@move
def arithmetic(draw):
    a, b, c = operands(draw)
    return draw.pick(
        law(a / a, 1, Ne(a, 0)),
        law(a - a, 0),
        law(0 * a, 0),
        law(a / b * (b / c), a / c, Ne(b, 0), Ne(c, 0)),
        law(abs(a * b), a * abs(b), a >= 0),
        law(N.sqrt(a**2), a, a >= 0),
        law(N.sqrt(a) ** 2, a, a >= 0),
    )


@move
def powers(draw):
    (a, b, c), whole = operands(draw), draw.pick(k, -n, draw.count())
    return draw.pick(
        law(a**0, 1),
        law(0**a, 0, a > 0),
        law((a**b) ** c, a ** (b * c), a > 0),
        law((a * b) ** c, a**c * b**c, a > 0, b > 0),
        law(a**b * a**c, a ** (b + c), a > 0),
        law(a**whole * a**-whole, 1, Ne(a, 0)),
        law(a**whole - a**whole, 0, Ne(a, 0)),
        law(a**whole * a, a ** (whole + 1), Ne(a, 0)),
        law((-1) ** (2 * a), 1),
    )


@move
def logarithms_and_gamma(draw):
    (a, b, _), whole = operands(draw), draw.count()
    return draw.pick(
        law(N.log(a * b), N.log(a) + N.log(b), a > 0, b > 0),
        law(N.log(a**b), b * N.log(a), a > 0),
        law(N.exp(b * N.log(a)), a**b, a > 0),
        law(N.Gamma(a + 1), a * N.Gamma(a), a > 0),
        law(N.digamma(a + 1), N.digamma(a) + 1 / a, a > 0),
        law(N.factorial(whole), whole * N.factorial(whole - 1), whole >= 1),
    )


@move
def inequalities(draw):
    a, b, c = (draw.pick(draw.count(), draw.number(0), draw.number(1)) for _ in range(3))
    conclusion, *needs = draw.pick(
        (a < c, a < b, b <= c),
        (a + 1 <= b, a < b),
        (a * c < b * c, a < b, c > 0),
        (a**2 < b**2, a < b, a >= 0),
        (1 / a > 1 / b, a < b, a > 0),
        (a**b > 0, a > 0),
        (a**2 > 0, Ne(a, 0)),
        (Ne(a, b), a * c > b * c),
        (Eq(a, b), Eq(a * c, b * c), Ne(c, 0)),
        (Eq(a, b), Eq(a**2, b**2), a >= 0, b >= 0),
        (N.log(a) > 0, a > 1),
        (N.Gamma(a) > 0, a > 0),
        (a > 0, (a > 1) | (b > 0), b <= 0),
        (f[j] > 0, N.ForAll(i, 1, n, f[i] > 0), j >= 1, j <= n),
        (N.Sum(i, 1, m, f[i]) > 0, N.ForAll(i, 1, n, f[i] > 0), m >= 1, m <= n),
        (N.Product(i, 1, n, a) > 0, a > 0),
        (N.Integral(t, a, b, N.exp(t)) > 0, a < b),
    )
    return law(N.indicator(draw.weakened(conclusion) if draw.chance(0.3) else conclusion), 1, *needs)


@move
def finite_runs(draw):
    (lo, hi), body, other, c = draw.limits(), draw.of(i), draw.of(i), draw.number(draw.pick(0, 1))
    kind, shift, ordered = draw.pick(N.Sum, N.Product), draw.pick(1, -1, m, j), hi >= lo - 1

    def run(part, kind=kind):
        return kind(i, lo, hi, part)

    within = (j >= lo, j <= hi)
    return draw.pick(
        law(run(c, N.Sum), (hi - lo + 1) * c, ordered),
        law(run(c, N.Product), c ** (hi - lo + 1), ordered),
        law(run(c * body, N.Sum), c * run(body, N.Sum), ordered),
        law(run(joined(kind, body, other)), joined(kind, run(body), run(other)), ordered),
        law(run(body), joined(kind, kind(i, lo, hi - 1, body), body.subs({i: hi})), hi >= lo),
        law(run(body), kind(i, lo + shift, hi + shift, body.subs({i: i - shift})), ordered),
        law(run(body), kind(j, lo, hi, draw.substituted(body, {i: j})), ordered),
        law(run(N.exp(body), N.Product), N.exp(run(body, N.Sum)), ordered),
        law(N.log(run(body, N.Product)), run(N.log(body), N.Sum), N.ForAll(i, lo, hi, body > 0)),
        law(run(body * N.indicator(Eq(i, j)), N.Sum), body.subs({i: j}), *within),
        law(N.Sum(i, lo, hi, c, skip=j), (hi - lo) * c, *within),
    )


@move
def inverses_of_sums(draw):
    P, Q, R, c = draw.matrix(0), draw.matrix(), draw.matrix(0), draw.number(0)
    whole, regular = P + c * Q * R, Ne(N.det(P), 0)
    needs = regular, Ne(N.det(whole), 0)
    return draw.pick(
        law(c * Q * R * whole.inv, N.identity(d) - P * whole.inv, *needs),
        law(P.inv - whole.inv, c * P.inv * Q * R * whole.inv, *needs),
        law(N.tr(whole.inv * Q * R) * c, d - N.tr(P * whole.inv), *needs),
        law(A * B, P * B, Eq(A, P)),
    )


@move
def entries(draw):
    P, Q, (lo, hi) = draw.matrix(), draw.matrix(0), draw.pick((1, d), (1, d), (1, d - 1), (2, d), (1, n))
    row, inside = draw.pick(i, i, 1, d, draw.count()), (i >= 1, i <= d, j >= 1, j <= d)
    return draw.pick(
        law((P * Q)[row, j], N.Sum(k, lo, hi, P[row, k] * Q[k, j]), *inside),
        law(N.tr(P), N.Sum(k, lo, hi, P[k, draw.pick(k, k, d + 1 - k, j)]), *inside),
        law(P[row, j], draw.pick(P, P.T)[j, row], *inside),
        law(N.identity(d)[row, j], draw.pick(0, 1, N.indicator(Eq(row, j))), *inside),
        law(N.Sum(k, lo, hi, f[k] * N.quad(N.x[k], P)), N.tr(P * N.Sum(k, lo, hi, f[k] * N.outer(N.x[k])))),
    )


@move
def four_blocks(draw):
    (P, Q, R, T), nil, c = (draw.matrix(0) for _ in range(4)), N.zeros(d, d), draw.number(0)
    whole, bordered = N.block([[P, Q], [draw.pick(R, Q.T, nil), T]]), N.block([[P, v], [v.T, c]])
    return draw.pick(
        law(N.det(whole), N.det(P) * N.det(T)),
        law(N.tr(whole * whole.T), N.tr(P * P.T + Q * Q.T + R * R.T + T * T.T)),
        law(N.block([[P, nil], [nil, T]]).inv, N.block([[P.inv, nil], [nil, T.inv]]), Ne(N.det(P * T), 0)),
        law(N.det(N.block([[y, c], [z, alpha]])), y * alpha - c * z),
        law(N.indicator(c > N.quad(v, P.inv)), 1, N.is_positive_definite(bordered)),
        law(N.indicator(N.det(bordered) > 0), 1, N.is_positive_definite(P), c > N.quad(v, P.inv)),
    )


@move
def gradients(draw):
    P, X = draw.matrix(), draw.pick(A, Lam)
    return draw.pick(
        law(N.Derivative(X, N.tr(P * X)), draw.pick(P.T, (P + P.T) / 2)),
        law(N.Derivative(X, N.log(N.det(X))), X.inv.T, N.det(X) > 0),
        law(N.Derivative(v, N.quad(v, P)), (P + P.T) * v),
        law(slope := N.Derivative(draw.pick(X, v, f[j]), draw.number(2)), slope),
        law(slope := N.Derivative(X, N.normal(v, N.mu, X + P)), slope, N.is_positive_definite(X + P)),
    )


@move
def matrices(draw):
    P, Q, c = draw.matrix(), draw.matrix(0), draw.number(0)
    regular, definite = (Ne(N.det(P), 0), Ne(N.det(Q), 0)), N.is_positive_definite(P)
    return draw.pick(
        law(P * Q, Q * P, Eq(P * Q, Q * P)),
        law(P.T, P, definite),
        law((P * Q).T, Q.T * P.T),
        law(P * P.inv, N.identity(d), regular[0]),
        law((P * Q).inv, Q.inv * P.inv, *regular),
        law((c * P).inv, P.inv / c, regular[0], Ne(c, 0)),
        law(P.inv - Q.inv, P.inv * (Q - P) * Q.inv, *regular),
        law(N.tr(P * Q * A), N.tr(draw.pick(A * P * Q, Q * P * A, A.T * Q.T * P.T))),
        law(N.det(c * P * Q), c**d * N.det(P) * N.det(Q)),
        law(N.indicator(draw.pick(N.det(P), N.tr(P), N.quad(v, P), N.det(Q * P * Q.T)) > 0), 1, definite),
        law(N.indicator(N.det(Lam + c * P) > 0), 1, definite, c >= 0),
    )


@move
def partitions(draw):
    exists, other = (j >= 1, j <= N.blocks(s)), (i >= 1, i <= N.blocks(s))
    return draw.pick(
        law(N.items(N.join(s, j)), N.items(s) + 1, *exists),
        law(N.size(N.join(s, j), i), N.size(s, i) + N.indicator(Eq(i, j)), *exists, *other),
        law(N.size(N.open_block(s), i), N.size(s, i), *other),
        law(N.label(N.join(s, j), i), draw.pick(j, N.label(s, i)), *exists, i >= 1, i <= N.items(s)),
        law(N.indicator(draw.seated() >= draw.pick(1, draw.seated())), 1, *exists, *other),
        law(N.SumOverPartitions(s, k, draw.seated()), N.SumOverPartitions(s, k, k), k >= 0),
    )


@move
def slopes(draw):
    g, h, c = draw.of(y), draw.of(y), draw.number(0)

    def slope(body):
        return N.Derivative(y, body)

    return draw.pick(
        law(slope(g * h), slope(g) * h + g * slope(h), y > 0),
        law(slope(y**c), c * y ** (c - 1), y > 0),
        law(slope(N.log(g)), slope(g) / g, g > 0),
        law(slope(abs(g)), slope(g), g > 0),
        law(slope(N.cases(y > c, g, h)), slope(g), y > c),
        law(slope(g), slope(h), Eq(g, h)),
        law(slope(g), 0, Eq(y, c)),
        law(slope(draw.run(g * draw.of(i), i)), draw.run(slope(g), i), y > 0),
    )


# The rules on ranges


@move
def singling_out(draw):
    (lo, hi), body, kind = draw.limits(), draw.of(i), draw.pick(N.Sum, N.Product)
    at, skip = draw.pick(j, j, lo, hi, draw.count()), draw.pick(None, None, None, j, 1)
    rest = kind(i, lo, hi, body, at)
    rhs = joined(kind, draw.substituted(body, {i: at}), rest)
    return Move(kind(i, lo, hi, body, skip), rhs, (at >= lo, at <= hi), single_out(at))


@move
def cutting(draw):
    (lo, hi), body, kind = draw.limits(), draw.of(i), draw.pick(N.Sum, N.Product)
    at, skip = draw.pick(j, m, draw.count()), draw.pick(None, None, None, j, 1)
    hi = N.oo if draw.chance(0.1) else hi
    rhs = joined(kind, kind(i, lo, at, body), kind(i, at + 1, hi, body))
    needs = (at >= lo - 1, *([] if hi is N.oo else [at <= hi]))
    return Move(kind(i, lo, hi, body, skip), rhs, needs, split_after(at))


@move
def reversing(draw):
    (lo, hi), body, kind = draw.limits(), draw.of(i), draw.pick(N.Sum, N.Product)
    skip = draw.pick(None, None, lo, j)
    rhs = kind(i, lo, hi, draw.substituted(body, {i: lo + hi - i}), skip)
    return Move(kind(i, lo, hi, body, skip), rhs, (hi >= lo,), reverse)


@move
def swapping(draw):
    first, second, body = draw.limits(), draw.limits(), draw.of(i) * draw.of(j) + draw.pick(0, f[i + j])
    outer = draw.pick(N.Sum, N.Product)
    inner = outer if draw.chance(0.8) else draw.pick(N.Sum, N.Product)
    lhs, rhs = outer(i, *first, inner(j, *second, body)), inner(j, *second, outer(i, *first, body))
    return Move(lhs, rhs, tuple(hi >= lo - 1 for lo, hi in (first, second)), swap)


# Instances of facts


@cache
def lemmas():
    """Small results, some of them false, and the book's axioms that are quick to evaluate."""
    statements = [
        (y / y, 1, Ne(y, 0)),
        (y - y, 0),
        (N.sqrt(y**2), y, y >= 0),
        (N.log(alpha * y), N.log(alpha) + N.log(y), y > 0),
        ((-1) ** (2 * k), 1),
        (N.indicator(k > 0), N.indicator(k >= 1)),
        (N.Sum(i, 1, n, y), n * y),
        (N.Product(i, 1, n, y * f[i]), y**n * N.Product(i, 1, n, f[i])),
        (N.Sum(i, 1, n, f[i]) - f[n], N.Sum(i, 1, n - 1, f[i]), n >= 1),
        (N.indicator(N.Sum(i, 1, n, f[i]) >= 0), 1, N.ForAll(i, 1, n, f[i] >= 0)),
        (N.Derivative(t, y * t), y),
        (N.tr(A * B), N.tr(B * A)),
        (N.det(Lam) / abs(N.det(Lam)), 1),
        (abs(y), y),
        (N.Sum(i, 1, n, f[i]), n * f[1]),
        (y, z, N.Integral(t, 0, N.oo, N.exp(t * (y - z) ** 2 - t)) < 0),
    ]
    own = [result("lemma", lhs, rhs, given=given)(Proof.qed) for lhs, rhs, *given in statements]
    return [
        *own,
        *[axioms.gamma_integral, axioms.beta_integral, axioms.determinant_lemma, axioms.next_item] * 2,
    ]


def value_for(draw, symbol):
    """Something to put for a symbol. It may be undefined, outside its domain, or of another sort."""
    if symbol.sort.takes == (PARTITION,):
        return N.Lambda(s, draw.seated() * draw.number(0))
    if symbol.sort.takes:
        return N.Lambda(k, draw.pick(draw.of(k), draw.of(k), k * i, draw.odd()))
    if symbol.sort.shape:
        return draw.matrix() if symbol.sort == A.sort else draw.pick(v, N.mu, N.x[i], y * v)
    if draw.chance(0.2):
        return draw.pick(draw.odd(), as_term(HALF), y)
    return draw.count() if symbol.sort == INTEGER else draw.number(draw.pick(0, 0, 1))


@move
def instance(draw):
    lemma = draw.choice(lemmas())
    values = {each: value_for(draw, each) for each in lemma.symbols if each != d and draw.chance(0.75)}
    lhs, rhs, *needs = (draw.substituted(each, values) for each in (lemma.lhs, lemma.rhs, *lemma.given))
    stated = {symbol.name: value for symbol, value in values.items() if draw.chance(0.8)}
    return Move(lhs, rhs, tuple(needs), lemma.at(**stated))


# Definitions


def domain_of(draw, var):
    diverges = draw.pick(*DIVERGENT, N.Integral(t, 0, N.oo, N.exp(-var * t)))
    choices = var > 0, var >= 0, Ne(var, 1), N.log(var) > 0, 1 / var > 0, diverges > 0, N.converges(diverges)
    return draw.sample(choices, draw.pick(0, 1, 1, 2))


def closed(term, *params):
    """The term with numbers for the symbols that are not parameters."""
    others = {symbol: 2 for symbol in term.free - set(params) if symbol.sort.is_scalar and symbol != d}
    return term.subs({f: N.Lambda(k, k + 1), s: N.open_block(N.empty), **others})


@move
def abbreviation(draw):
    body = closed(draw.pick(draw.of(y), as_term(1), y * n, draw.run(y * draw.of(i), i)), y, n)
    domain = domain_of(draw, draw.pick(y, y, n))
    h = Abbreviation("h", (y, n), body, tex="h(#1, #2)", domain=domain)
    values = {y: value_for(draw, y), n: value_for(draw, n)}
    call, needs = h(*values.values()), tuple(each.subs(values) for each in domain)
    if draw.chance(0.2):
        return law(call - call, 0, *needs)
    return Move(call, draw.substituted(body, values), needs, h)


@move
def recursion_on_a_count(draw):
    first, added, factor = closed(draw.of(y), y), closed(draw.of(k), k, y), closed(draw.number(0), k, y)
    earlier, other = draw.pick(*[k] * 20, k + 1, k - 1, as_term(0)), draw.pick(y, y, y, y, y - 1, -y, y * k)
    domain = domain_of(draw, draw.pick(*[y] * 9, k))
    g = Recursion(
        "g", (k, y), REAL, lambda g: [first, factor * g(earlier, other) + added], tex="g", domain=domain
    )
    values = {k: draw.count(), y: value_for(draw, y)}
    needs = (values[k] >= 0, *(each.subs(values) for each in domain))
    if draw.chance(0.25):
        return Move(g(draw.pick(0, values[k]), values[y]), first.subs(values), needs, g)
    return Move(g(values[k] + 1, values[y]), (factor * g(earlier, other) + added).subs(values), needs, g)


@move
def recursion_on_a_partition(draw):
    block = draw.pick(*[j] * 8, N.c, N.blocks(s))
    partial = N.size(s, block + 1), 1 / (N.blocks(s) - 1), 1 / N.items(s), N.label(s, 1)
    joining = draw.pick(N.size(s, block), N.size(s, block) * y, block, draw.choice(partial))
    opening = draw.pick(y, N.blocks(s), y + N.items(s), draw.choice(partial[1:]))
    g = Recursion(
        "g", (s, y), REAL, lambda g: [1, g(s, y) * joining, g(s, y) * opening], tex="g", block=block
    )
    of, at = draw.partition(), draw.count()
    if draw.chance(0.4):
        return Move(g(N.open_block(of), y), g(of, y) * opening.subs({s: of}), (), g)
    rhs = g(of, y) * draw.substituted(joining, {s: of, block: at})
    return Move(g(N.join(of, at), y), rhs, (at >= 1, at <= N.blocks(of)), g)
