"""SymPy's symbols as ours, with their assumptions as standing conditions."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions
from sympy.core.function import AppliedUndef

from dpmath.proof.kernel.claims import appearance, free_symbols, require_same
from dpmath.proof.readers.sympy.roles import Roles
from dpmath.proof.terms import INTEGER, REAL, Sort, Symbol, Term, matrix_sort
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
    # Said of something that is not known to be real, these ask for more than real numbers.
    if ("real", True) not in facts:
        lost = lost or [f"{name}=True" for name in ("complex", "extended_real") if (name, True) in facts]
    return whole, said, lost


class Symbols:
    """The symbols of some expressions that are read together."""

    def __init__(self, expressions: Iterable[Any], terms: Iterable[Term]) -> None:
        self.roles = Roles(expressions)
        self.known = {appearance(symbol): symbol for symbol in free_symbols(terms)}
        self.sources: dict[object, Any] = {}

    def scalar(self, source: sympy.Symbol, sizes: Sequence[Term] = ()) -> Symbol:
        """With `sizes`, it counts from 0 and stays below each."""
        symbol = self._assumed(source, source, source.assumptions0, [])
        if sizes:
            bare = Symbol(symbol.name, INTEGER, serial=symbol.serial)
            standing = dict.fromkeys([*symbol.standing, bare >= 0, *(bare < size for size in sizes)])
            symbol = Symbol(symbol.name, INTEGER, standing=tuple(standing), serial=symbol.serial)
        return self._register(source, symbol)

    def index(self, source: sympy.Idx, bounds: Callable[[Term], Iterable[Term]]) -> Symbol:
        label = self._assumed(source, source.label, source.label.assumptions0, [])
        standing = (*label.standing, *bounds(Symbol(label.name, INTEGER, serial=label.serial)))
        return self._register(source, Symbol(label.name, INTEGER, standing=standing, serial=label.serial))

    def matrix(self, source: sympy.MatrixSymbol, rows: Term, columns: Term) -> Symbol:
        return self._register(source, Symbol(source.name, matrix_sort(rows, columns)))

    def family(self, base: sympy.IndexedBase, rank: int) -> Symbol:
        return self._register(base, self._assumed(base, base.label, base.assumptions0, [INTEGER] * rank))

    def function(self, call: AppliedUndef) -> Symbol:
        takes = [REAL] * len(call.args)
        return self._register(call.func, self._assumed(call.func, call, call.func.default_assumptions, takes))

    def _facts(self, source: Any, assumptions: dict) -> Facts:
        """What is assumed of a symbol, and what its uses add."""
        stated = {fact: value for fact, value in assumptions.items() if value is not None}
        needed = ["integer"] * (source in self.roles.integers)
        if needed and stated.get("real") and not stated.get("integer") and source in self.roles.continuous:
            raise TypeError(
                f"{source} is an integer as an index, a limit or a size, but any real number in "
                f"{self.roles.continuous[source]}. Declare it with integer=True, or use two symbols."
            )
        needed += ["positive"] * (source in self.roles.dimensions)
        needed += ["nonnegative"] * (source in self.roles.counts)
        for fact in needed:
            if not stated.get(fact, True):
                raise TypeError(f"{source} is used as an index, a limit or a size, but has {fact}=False")
        return frozenset((stated | dict.fromkeys(needed, True)).items())

    def _assumed(self, source: Any, label: Any, assumptions: dict, takes: list[Sort]) -> Symbol:
        whole, said, lost = _expressed(self._facts(source, assumptions))
        if lost:
            raise TypeError(
                f"Cannot express what is assumed of {source}: {', '.join(lost)}. Symbols here are real; "
                "they may be integer, even, odd, nonzero or of a given sign."
            )
        sort = INTEGER if whole else REAL
        sort = function_sort(takes, sort) if takes else sort
        serial = label.dummy_index if isinstance(label, sympy.Dummy) else 0
        bare = Symbol(label.name, sort, serial=serial)
        places = [Symbol("i" if each == INTEGER else "t", each, serial=at) for at, each in enumerate(takes)]
        conditions = ((SIGNS | WHOLENESS)[fact](bare(*places) if places else bare) for fact in said)
        standing = (reduce(lambda body, var: Always(var, body), places[::-1], each) for each in conditions)
        return Symbol(label.name, sort, standing=tuple(standing), serial=serial)

    def _register(self, source: Any, symbol: Symbol) -> Symbol:
        first = self.known.setdefault(appearance(symbol), symbol)
        require_same(first, symbol)
        if (other := self.sources.setdefault(appearance(symbol), source)) != source:
            raise TypeError(
                f"Two different symbols are named {symbol.name!r}: SymPy tells {sympy.srepr(other)} from "
                f"{sympy.srepr(source)}. Use one symbol throughout, or give them different names."
            )
        return first
