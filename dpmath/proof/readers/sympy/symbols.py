"""SymPy's symbols as ours: which are integers, and their assumptions as standing conditions."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, reduce
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from dpmath.proof.kernel.claims import appearance, free_symbols, require_same
from dpmath.proof.terms import INTEGER, REAL, Sort, Symbol, Term, as_term, matrix_sort
from dpmath.proof.terms.constructors import Always, Eq, Ne, function_sort, special

Facts = frozenset[tuple[str, bool]]

# The assumptions that a condition can express. Of the signs, the first that holds says it all.
SIGNS: dict[str, Callable[[Term], Term]] = {
    "zero": lambda x: Eq(x, 0),
    "positive": lambda x: x >= 1 if x.sort == INTEGER else x > 0,
    "negative": lambda x: x <= -1 if x.sort == INTEGER else x < 0,
    "nonnegative": lambda x: x >= 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: Ne(x, 0),
}
WHOLENESS: dict[str, Callable[[Term], Term]] = {
    "even": lambda x: Eq(2 * special("floor", x / 2), x),
    "odd": lambda x: Eq(2 * special("floor", x / 2) + 1, x),
    "noninteger": lambda x: Ne(special("floor", x), x),
}
_ARITHMETIC = (
    sympy.Add,
    sympy.Mul,
    sympy.Pow,
    sympy.Min,
    sympy.Max,
    sympy.Abs,
    sympy.binomial,
    sympy.factorial,
)


def _variables(expr: Any) -> Iterator[Any]:
    """The symbols, families and functions that an integer expression is made of."""
    if isinstance(expr, _ARITHMETIC):
        for arg in expr.args:
            yield from _variables(arg)
    elif isinstance(expr, sympy.Indexed):
        yield expr.base
    elif isinstance(expr, AppliedUndef | sympy.Symbol):
        yield expr.func if expr.args else expr


def _counts(part: Any) -> Iterable[Any]:
    """The arguments of an expression that only an integer can fill."""
    if isinstance(part, sympy.Sum | sympy.Product):
        return [each for limit in part.limits for each in limit]
    if isinstance(part, sympy.Indexed | MatrixElement | sympy.multigamma | sympy.Idx):
        return sympy.flatten(part.args[1:])
    return part.args[:1] if isinstance(part, sympy.bell) else []


@cache
def _expressed(facts: Facts) -> tuple[bool, list[str], list[str]]:
    """Whether these assumptions make an integer, those that conditions must say, and those they cannot."""
    try:
        known = sympy.Dummy(**{"real": True, **dict(facts)}).assumptions0
    except InconsistentAssumptions:
        known = dict(facts)
    said = [name for name in SIGNS if known.get(name)][:1] + [name for name in WHOLENESS if known.get(name)]
    whole = bool(known.get("integer"))
    implied = sympy.Dummy(real=True, **dict.fromkeys(said + ["integer"] * whole, True)).assumptions0
    unsaid = [(name, value) for name, value in facts if implied.get(name) != value]
    # SymPy derives many facts from one. Those that are true are the likeliest to have been typed.
    unsaid.sort(key=lambda fact: (fact[0] != "commutative", not fact[1], fact[0]))
    lost = [f"{name}={value}" for name, value in unsaid[:3]]
    # Saying "complex" of something not known to be real asks for more than real numbers.
    if ("complex", True) in facts and ("real", True) not in facts:
        lost = lost or ["complex=True"]
    return whole, said, lost


class Symbols:
    """The symbols of some expressions that are read together."""

    def __init__(self, expressions: Iterable[Any], terms: Iterable[Term]) -> None:
        self.integers: set[Any] = set()
        self.dimensions: set[Any] = set()
        self.counts: set[Any] = set()
        constrained: set[Any] = set()
        for expr in expressions:
            if isinstance(expr, sympy.AppliedPredicate) and expr.function == sympy.Q.integer:
                self.integers.update(arg for arg in expr.arguments if arg.is_Symbol)
            if not isinstance(expr, sympy.Expr):
                constrained |= expr.free_symbols
            for part in sympy.preorder_traversal(expr):
                self.integers.update(each for count in _counts(part) for each in _variables(count))
                if isinstance(part, sympy.MatrixSymbol | sympy.Identity | sympy.ZeroMatrix):
                    self.dimensions.update(map(_dimension, part.shape))
                if isinstance(part, sympy.Sum | sympy.Product):
                    self.counts.update(limit[-1].as_coeff_Add()[1] for limit in part.limits)
        # Who types a plain n as an upper limit, and says nothing more of it, means 0, 1, 2 and so on.
        self.counts = {each for each in self.counts - constrained if each.is_Symbol and each.is_real is None}
        self.known = {appearance(symbol): symbol for symbol in free_symbols(terms)}

    def scalar(self, source: sympy.Symbol) -> Symbol:
        return self._with_assumptions(source, source.name, source.assumptions0, None)

    def index(self, source: sympy.Idx, bounds: Callable[[Term], Iterable[Term]]) -> Symbol:
        symbol = Symbol(source.name, INTEGER)
        return self._register(Symbol(source.name, INTEGER, standing=tuple(bounds(symbol))))

    def matrix(self, source: sympy.MatrixSymbol) -> Symbol:
        sizes = (self.scalar(size) if size.is_Symbol else as_term(int(size)) for size in source.shape)
        return self._register(Symbol(source.name, matrix_sort(*sizes)))

    def family(self, source: sympy.Indexed) -> Symbol:
        base = source.base
        return self._with_assumptions(base, base.name, base.assumptions0, [INTEGER] * len(source.indices))

    def function(self, source: AppliedUndef) -> Symbol:
        facts = source.func.default_assumptions
        return self._with_assumptions(source.func, source.name, facts, [REAL] * len(source.args))

    def _with_assumptions(self, source: Any, name: str, facts: dict, takes: list[Sort] | None) -> Symbol:
        stated = {fact: value for fact, value in facts.items() if value is not None}
        needed = ["integer"] * (source in self.integers) + ["integer", "positive"] * (
            source in self.dimensions
        )
        needed += ["nonnegative"] * (source in self.counts)
        for fact in needed:
            if not stated.get(fact, True):
                raise TypeError(f"{source} is used as an index, a limit or a size, but has {fact}=False")
        whole, said, lost = _expressed(frozenset((stated | dict.fromkeys(needed, True)).items()))
        if lost:
            raise TypeError(
                f"Cannot express what is assumed of {source}: {', '.join(lost)}. Symbols here are real; "
                "they may be integer, even, odd, nonzero or of a given sign."
            )
        sort = INTEGER if whole else REAL
        sort = sort if takes is None else function_sort(takes, sort)
        serial = source.dummy_index if isinstance(source, sympy.Dummy) else 0
        bare = Symbol(name, sort, serial=serial)
        places = [
            Symbol("i" if each == INTEGER else "t", each, serial=at) for at, each in enumerate(takes or [])
        ]
        conditions = ((SIGNS | WHOLENESS)[fact](bare(*places) if places else bare) for fact in said)
        standing = (reduce(lambda body, var: Always(var, body), places[::-1], each) for each in conditions)
        return self._register(Symbol(name, sort, standing=tuple(standing), serial=serial))

    def _register(self, symbol: Symbol) -> Symbol:
        first = self.known.setdefault(appearance(symbol), symbol)
        require_same(first, symbol)
        return first


def _dimension(size: sympy.Expr) -> sympy.Expr:
    if not (size.is_Symbol or (size.is_Integer and size > 0)):
        raise TypeError(f"The size of a matrix must be a symbol or a positive integer, not {size}")
    return size
