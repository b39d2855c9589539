"""SymPy expressions as terms, with the meaning that SymPy gives them.

Wherever the term has a value, SymPy gives the expression that value. The term has none where a part of the
expression is complex or infinite.
"""

from collections.abc import Iterable
from typing import Any

import sympy

from dpmath.proof.readers.sympy import binders, conditions, matrices, scalars
from dpmath.proof.readers.sympy.reader import Reader
from dpmath.proof.readers.sympy.statistics import with_expectations_written_out
from dpmath.proof.readers.sympy.symbols import Symbols
from dpmath.proof.terms import TRUTH, Term, as_term

# Every class that is read. A subclass may mean something else, so it is refused.
LEAVES = {**scalars.LEAVES, **matrices.LEAVES}
BRANCHES = {**scalars.BRANCHES, **conditions.BRANCHES, **binders.BRANCHES, **matrices.BRANCHES}


def from_sympy(expr: Any) -> Term:
    """The term that means what a SymPy expression means.

    A symbol is real, unless it is assumed to be an integer or is used as one. Its assumptions become its
    standing conditions. What cannot be expressed raises TypeError.

    >>> x = sympy.Symbol("x", positive=True)
    >>> from_sympy(sympy.gamma(x + 1) / x), from_sympy(x).standing
    (Γ(x + 1)/x, (x > 0,))
    """
    return from_sympy_together([expr])[0]


def from_sympy_together(exprs: Iterable[Any]) -> list[Term]:
    """Terms for the sides and conditions of one claim, any of which may be terms or numbers already.

    A symbol that one of them uses as an integer is an integer in all. The conditions are assumed while
    the sides are read, so that a sum whose limits they put in order needs no case for reversed limits.
    """
    values = [sympy.ImmutableMatrix(each) if isinstance(each, sympy.MatrixBase) else each for each in exprs]
    terms = {at: as_term(each) for at, each in enumerate(values) if not _is_sympy(each)}
    unread = {at: with_expectations_written_out(each) for at, each in enumerate(values) if at not in terms}
    reader = Reader(BRANCHES, LEAVES, Symbols(unread.values(), terms.values()))
    terms |= {at: reader.read(each) for at, each in unread.items() if not isinstance(each, sympy.Expr)}
    reader = reader.assuming(term for term in terms.values() if term.sort == TRUTH)
    return [terms[at] if at in terms else reader.read(unread[at]) for at in range(len(values))]


def _is_sympy(value: object) -> bool:
    if not isinstance(value, sympy.Basic) and (
        type(value).__module__.startswith("sympy") or hasattr(value, "free_symbols")
    ):
        raise TypeError(f"Expected a SymPy expression, not {type(value).__name__} {value}")
    return isinstance(value, sympy.Basic)
