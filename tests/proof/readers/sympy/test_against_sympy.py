"""On random expressions, the evaluator's value of a term is the value that SymPy gives, both ways."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest
import sympy as sp

from dpmath.proof.evaluator import Undefined, Unevaluable, evaluate
from dpmath.proof.readers.sympy import conditions, from_sympy_together, reading, to_sympy
from dpmath.proof.readers.sympy.reader import Reader
from dpmath.proof.terms import TRUTH
from dpmath.proof.terms.constructors import Lambda, indicator, integer, real
from tests.proof.readers.sympy.expressions import FORMULAS, Expressions, NoValue, TooLarge, f, j, m, value, w

SAMPLES = [(0, 0), (1, 0), (2, 1), (3, 1)]  # seeds and depths
# At a pole of Γ, SymPy takes a limit in these. Here they have no value, like 1/Γ(0).
LIMITS_AT_POLES = sp.beta, sp.harmonic, sp.binomial, sp.rf, sp.ff


def numbers(found):
    if isinstance(found, list | sp.MatrixBase):
        return [number for part in found for number in numbers(part)]
    return [float(bool(found)) if found in (sp.true, sp.false) else complex(found).real]


def plain(found):
    return [list(map(plain, row)) for row in found.tolist()] if found.is_Matrix else Fraction(str(found))


def with_formulas(term):
    variables = {"f": real("t"), "w": integer("l")}
    formulas = {"f": FORMULAS[f], "w": FORMULAS[w]}
    unknown = [symbol for symbol in term.free if symbol.sort.takes]
    return term.subs({g: Lambda(variables[g.name], formulas[g.name](variables[g.name])) for g in unknown})


def disagreement(expr, points):
    """How the term of an expression differs from it or from its way back, and at how many points they met."""
    term, *symbols = from_sympy_together([expr, *points[0]])
    closed, met = with_formulas(indicator(term) if term.sort == TRUTH else term), 0
    try:
        back = to_sympy(with_formulas(term))
    except TypeError as refusal:
        assert "keep a choice inside" in str(refusal)
        return 0
    for point in points:
        with suppress(Unevaluable, TooLarge):
            ours = theirs = again = None
            with suppress(NoValue):
                theirs = numbers(value(expr, point))
            with suppress(Undefined):
                ours = numbers(evaluate(closed, dict(zip(symbols, map(plain, point.values()), strict=True))))
            if ours is None:
                if theirs is not None and not expr.has(*LIMITS_AT_POLES):
                    return f"{expr} is {theirs}, but {term} has no value", point
                continue
            if theirs != pytest.approx(ours, rel=1e-9, abs=1e-12):
                return f"{expr} is {theirs}, but {term} is {ours}", point
            renamed = {
                to_sympy(symbol): each[0] if each.is_Matrix and len(each) == 1 else each
                for symbol, each in zip(symbols, point.values(), strict=True)
            }
            with suppress(NoValue):
                again = numbers(value(back, renamed))
            if again != pytest.approx(ours, rel=1e-9, abs=1e-12):
                return f"{term} is {ours}, but {back} is {again}", point
            met += 1
    return met


def sample(seed, depth):
    """One expression of each form, with some points."""
    make = Expressions(random.Random(seed))
    for form in make.forms(depth):
        for _ in range(10):
            try:
                expr = form()
            except (ValueError, TypeError, AttributeError, IndexError, ZeroDivisionError):
                continue  # SymPy would not build it
            complex_roots = [each for each in expr.atoms(sp.Pow) if each.is_number and not each.is_real]
            if not (complex_roots or expr.has(sp.I, sp.zoo, sp.nan, sp.re, sp.im)):
                yield expr, [make.point() for _ in range(3)]
                break


@pytest.mark.parametrize(("seed", "depth"), SAMPLES)
def test_values_agree_there_and_back(seed, depth):
    outcomes = [disagreement(*each) for each in sample(seed, depth)]
    assert [each for each in outcomes if not isinstance(each, int)] == []
    assert sum(map(bool, outcomes)) > 0.7 * len(outcomes)


def test_the_sample_reaches_every_class_that_is_read(monkeypatch):
    reached, read = set(), Reader.read

    def watched(reader, expr):
        reached.update([type(expr), type(expr.func), *expr.args[:1]])
        return read(reader, expr)

    monkeypatch.setattr(Reader, "read", watched)
    for seed, depth in SAMPLES:
        for expr, _ in sample(seed, depth):
            from_sympy_together([expr])
    refused = {type(sp.oo), type(-sp.oo)}
    assert {*reading.LEAVES, *reading.BRANCHES, *conditions.PREDICATES} - reached == refused


def test_an_argument_that_is_dropped_shows(monkeypatch):
    whole = reading.BRANCHES[sp.KroneckerDelta]
    monkeypatch.setitem(reading.BRANCHES, sp.KroneckerDelta, lambda reader, *args: whole(reader, *args[:2]))
    make = Expressions(random.Random(0))
    assert not isinstance(
        disagreement(sp.KroneckerDelta(m, j, (0, 1)), [make.point() for _ in range(50)]), int
    )
