"""Random SymPy expressions over every class that is read, and the values that SymPy itself gives them."""

import sympy as sp
from sympy import Q
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.tensor.array.array_derivatives import ArrayDerivative

R = sp.Rational
x, y, a = sp.Symbol("x"), sp.Symbol("y", real=True), sp.Symbol("a", positive=True)
m, j, n = *sp.symbols("m j", integer=True), sp.Symbol("n", integer=True, nonnegative=True)
twin, index = sp.Dummy("x", real=True), sp.Idx("i", (-1, 2))
A, B, v, one = (sp.MatrixSymbol(*each) for each in [("A", 2, 2), ("B", 2, 2), ("v", 2, 1), ("U", 1, 1)])
f, w = sp.Function("f"), sp.IndexedBase("w", shape=(3,))
FORMULAS = {f: lambda t: t**2 / 3 - t, w: lambda i: (2 * i + 1) / sp.Integer(3)}

REALS = [R(each) for each in ("-5/2", "-2", "-1", "-1/3", "0", "1/4", "1/2", "1", "3/2", "2", "3")]
VALUES = {x: REALS, y: REALS, twin: REALS, a: REALS[5:], index: range(-1, 3), n: range(4)}
VALUES |= dict.fromkeys([m, j], range(-3, 4))

UNARY = "Abs exp log gamma digamma factorial loggamma sign frac floor ceiling Heaviside sqrt"
BINARY = "Min Max Mod Pow"
# SymPy rewrites these as it builds them, not always rightly, so they get plain arguments and are not nested.
SPECIAL_UNARY = """sin cos tan cot sec csc sinh cosh tanh coth sech csch asin acos atan acot asec acsc asinh
acosh atanh acoth sinc erf erfc erfi erfinv li zeta fibonacci harmonic Ei Si Ci LambertW"""
SPECIAL_BINARY = "Heaviside atan2 besselj bessely besseli besselk polylog zeta beta binomial rf ff"
OF_A_POSITIVE = "expint lowergamma uppergamma"
OF_A_COUNT = "binomial rf ff Pow Mod"
SIGNS = "zero positive negative nonnegative nonpositive nonzero even odd integer noninteger"


def functions(names):
    return [getattr(sp, name) for name in names.split()]


class Expressions:
    """Makes expressions of each kind. `forms` lists the ways, so that a test can try every one."""

    def __init__(self, rng):
        self.rng = rng

    def pick(self, *choices):
        return self.rng.choice(choices)

    def point(self):
        point = {symbol: R(self.rng.choice(values)) for symbol, values in VALUES.items()}
        for symbol in (A, B, v, one):
            point[symbol] = sp.ImmutableMatrix(*symbol.shape, lambda *_: self.pick(*REALS))
        return point

    def _one_of(self, depth, leaves, forms):
        if depth <= 0 or self.rng.random() < 0.5:
            return self.pick(*leaves)
        return self.pick(*forms(depth - 1))()

    def real(self, depth):
        return self._one_of(depth, [x, x, y, y, a, twin, m, n, R(1, 2), R(-3, 2), R(2)], self.reals)

    def integer(self, depth):
        return self._one_of(depth, [m, m, j, j, n, index, R(0), R(1), R(-1), R(2)], self.integers)

    def condition(self, depth):
        return self._one_of(depth, [x > 0, y <= 1, sp.Eq(m, j), sp.Ne(n, 1), m < j], self.conditions)

    def matrix(self, depth):
        return self._one_of(depth, [A, B], self.matrices)

    def polynomial(self):
        return self.pick(x, y, a, twin) ** self.pick(1, 2, 3) * self.pick(x, y, 2) + self.pick(x, a, m, 0)

    def forms(self, depth):
        kinds = self.reals, self.integers, self.conditions, self.matrices
        return [*(form for kind in kinds for form in kind(depth)), *self.outermost()]

    def outermost(self):
        pick = self.pick
        return [
            *(lambda g=g: g(pick(x, y, m)) for g in functions(SPECIAL_UNARY)),
            *(lambda g=g: g(pick(x, m), y) for g in functions(SPECIAL_BINARY)),
            *(lambda g=g: g(pick(x, m), a) for g in functions(OF_A_POSITIVE)),
            lambda: sp.betainc(a, pick(a, 2), pick(0, R(1, 4)), a / 4),
            lambda: sp.multigamma(x, pick(n + 1, 2), evaluate=False),
            lambda: sp.harmonic(m, pick(x, j)),
            lambda: x * pick(0.25, -1.5, 0.1),
            lambda: ArrayDerivative(self.polynomial() * x, x),
            lambda: Q.positive_definite(A + A.T),
            lambda: Q.symmetric(pick(A, A + A.T)),
            lambda: Q.invertible(pick(A, v * v.T)),
        ]

    def reals(self, depth):
        pick, polynomial = self.pick, self.polynomial
        real, integer, test, matrix = self._at(depth)
        return [
            *(lambda g=g: g(real()) for g in functions(UNARY)),
            *(lambda g=g: g(real(), real()) for g in functions(BINARY)),
            *(lambda g=g: g(real(), integer()) for g in functions(OF_A_COUNT)),
            lambda: real() + real() - real(),
            lambda: real() * real() / real(),
            lambda: real() ** pick(-2, R(-1, 2), R(2, 3)),
            lambda: sp.pi + sp.E + sp.EulerGamma + sp.Catalan * sp.GoldenRatio * real(),
            lambda: sp.log(real(), real(), evaluate=False),
            lambda: sp.digamma(real(), evaluate=False) + sp.beta(a, evaluate=False),
            lambda: sp.polygamma(pick(n, 1, 2), real()),
            lambda: sp.bell(n, real()),
            lambda: f(real()) + w[integer()],
            lambda: sp.Piecewise((real(), test()), (real(), test())),
            lambda: sp.Piecewise((real(), test()), (real(), True)),
            # Bound variables with assumptions of their own, and with the names of free ones.
            lambda: sp.Sum(real() * pick(x, m, j), (pick(x, m, j, n), integer(), integer())) + x,
            lambda: sp.Sum(w[index] * index, (index, -1, pick(0, 2))) + index,
            lambda: sp.Sum(m * j + y, (j, integer(), m), (m, integer(), integer())),
            lambda: sp.Product(real() + pick(y, m), (pick(y, m), integer(), integer())) + y,
            lambda: sp.Integral(polynomial(), (pick(x, y, a, twin), real(), real())),
            lambda: sp.Derivative(polynomial() * f(x), *pick([x], [(x, 2)], [x, y], [twin, x])),
            lambda: sp.Subs(sp.Derivative(polynomial(), x), (x, a), (y + 1, R(3))),
            lambda: sp.Subs(polynomial() * x, x, real()),
            lambda: pick(sp.Trace, sp.Determinant)(matrix()),
            lambda: sp.Trace(v.T * matrix() * v),
            lambda: sp.Trace(sp.MatrixSlice(A, (0, 2), (1, 2)) * v.T),
            lambda: sp.Determinant(sp.BlockMatrix([[A, B], [B.T, A]])) + sp.Trace(sp.BlockDiagMatrix(A, B)),
            lambda: MatrixElement(matrix(), integer(), integer()),
            lambda: pick(v, one)[integer(), pick(0, -1)],
        ]

    def integers(self, depth):
        pick, (real, integer, _, _) = self.pick, self._at(depth)
        return [
            lambda: integer() + integer(),
            lambda: -integer(),
            lambda: pick(sp.floor, sp.ceiling)(real()),
            lambda: pick(sp.Min, sp.Max, sp.Mod, sp.binomial)(integer(), integer()),
            lambda: sp.bell(n) + sp.factorial(n),
            lambda: sp.KroneckerDelta(integer(), integer()),
            lambda: sp.KroneckerDelta(m, pick(j, -m, m**2), (pick(-1, 1, -sp.oo), pick(0, n, sp.oo))),
        ]

    def conditions(self, depth):
        real, _, test, matrix = self._at(depth)
        return [
            *(lambda g=g: g(real(), real()) for g in functions("Lt Le Gt Ge Eq Ne")),
            *(lambda g=g: g(x, real()) for g in (Q.lt, Q.le, Q.gt, Q.ge, Q.eq, Q.ne)),
            *(lambda name=name: getattr(Q, name)(real() / 2) for name in SIGNS.split()),
            *(lambda g=g: g(test(), test(), test()) for g in functions("And Or Xor Equivalent ITE")),
            lambda: sp.Implies(test(), test()),
            lambda: sp.Not(test() & test()),
            lambda: sp.AppliedPredicate(Q.is_true, test()) & Q.real(x),
            lambda: sp.Or(sp.false, test(), evaluate=False) if self.pick(0, 1) else sp.false,
            lambda: self.pick(sp.Eq, sp.Ne)(matrix(), matrix().T),
        ]

    def matrices(self, depth):
        pick, (real, _, _, matrix) = self.pick, self._at(depth)
        return [
            lambda: matrix() - matrix() + sp.Identity(2),
            lambda: sp.MatAdd(matrix(), sp.ZeroMatrix(2, 2)),
            lambda: matrix() * real() * matrix(),
            lambda: v * one * v.T,
            lambda: pick(sp.Inverse, sp.Transpose)(matrix()),
            lambda: sp.MatPow(matrix(), pick(-2, 0, 2, 3)),
            lambda: sp.ImmutableMatrix([[real(), 1], [x, real()]]),
            lambda: sp.MatAdd(A, sp.ImmutableSparseMatrix([[0, real()], [x, 0]])),
            lambda: sp.MatAdd(B, A * real()),
        ]

    def _at(self, depth):
        return [
            lambda make=make: make(depth) for make in (self.real, self.integer, self.condition, self.matrix)
        ]


class NoValue(Exception):
    """Some part of the expression is complex, infinite, or refused by SymPy."""


class TooLarge(Exception):
    pass


def value(expr, point):
    """SymPy's value, found from the inside out, so that nothing undefined can cancel."""
    try:
        found = _value(expr, point)
        entries = found if found.is_Matrix else [found] if isinstance(found, sp.Expr) else []
        numbers = [entry if entry.is_Rational else entry.evalf(20, chop=True) for entry in entries]
    except (ValueError, ZeroDivisionError, IndexError) as error:
        raise NoValue from error
    for number in numbers:
        if not (number.is_Number and number.is_finite):
            raise NoValue
        if abs(number) > 150:
            raise TooLarge
    return found


def _value(expr, point):
    if expr in point:
        return point[expr]
    if expr.is_Float:
        return R(str(expr))
    if isinstance(expr, sp.Piecewise):
        return next((value(then, point) for then, test in expr.args if value(test, point)), sp.nan)
    if isinstance(expr, sp.ITE):
        return value(expr.args[1 if value(expr.args[0], point) else 2], point)
    if isinstance(expr, sp.Sum | sp.Product):
        return _run(expr, point)
    if isinstance(expr, ExprWithLimits | sp.Derivative | sp.Subs):
        return _calculus(expr, point)
    if isinstance(expr, sp.Indexed):
        return FORMULAS[w](*(value(each, point) for each in expr.indices))
    if isinstance(expr, sp.BlockMatrix):
        rows = [[value(part, point) for part in row] for row in expr.blocks.tolist()]
        return sp.BlockMatrix(rows).as_explicit()
    if isinstance(expr, sp.MatrixBase):
        return sp.ImmutableMatrix(expr).applyfunc(lambda entry: value(entry, point))
    if isinstance(expr, sp.AppliedPredicate):
        return _ask(expr.function, *(value(each, point) for each in expr.arguments))
    args = [each.subs(point) if isinstance(each, sp.Tuple) else value(each, point) for each in expr.args]
    if isinstance(expr, AppliedUndef):
        return FORMULAS[f](*args)
    if isinstance(expr, sp.log) and args[1:]:
        return value(sp.log(args[0]), point) / value(sp.log(args[1]), point)
    found = expr.func(*args).doit() if args else expr
    return found.as_explicit() if isinstance(found, sp.MatrixExpr) else found


def _ask(predicate, *args):
    if predicate == Q.is_true:
        return args[0]
    if predicate == Q.positive_definite:
        return sp.sympify(args[0].is_positive_definite)
    if predicate == Q.invertible:
        return sp.Ne(args[0].det(), 0)
    if predicate == Q.symmetric:
        return sp.sympify(args[0].is_symmetric())
    if (answer := sp.ask(predicate(*args))) is None:
        raise TooLarge
    return sp.sympify(answer)


def _run(expr, point):
    """SymPy says which terms the limits call for, and how they combine."""
    *inner, (var, *ends) = expr.limits
    body = expr.func(expr.function, *inner) if inner else expr.function
    term, place = sp.Function("term"), sp.Dummy()
    limits = [value(end, point) for end in ends]
    if abs(limits[1] - limits[0]) > 8:
        raise TooLarge
    written_out = expr.func(term(place), (place, *limits)).doit()
    terms = {each: value(body, {**point, var: each.args[0]}) for each in written_out.atoms(term)}
    return written_out.xreplace(terms)


def _calculus(expr, point):
    if isinstance(expr, sp.Integral):
        var, *ends = expr.limits[0]
        expr = sp.Integral(expr.function, (var, *(value(end, point) for end in ends)))
    elif isinstance(expr, sp.Subs):
        expr = sp.Subs(expr.expr, expr.variables, [value(each, point) for each in expr.point])
    return value(expr.replace(f, FORMULAS[f]).doit(), point)
