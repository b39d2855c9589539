"""Writing a normal form as a person would: factored, with powers for exponentials of logarithms."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, reduce
from itertools import count

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Letter, Matrix, Word, rotations, transposed
from dpmath.proof.kernel.algebra.polynomials import UNIT, Monomial, Poly, from_monomial
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import NOUGHT, UNITY, Scalar, log_atom
from dpmath.proof.kernel.algebra.signs import NEGATIVE, POSITIVE
from dpmath.proof.kernel.budget import spend
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.logic import negation
from dpmath.proof.terms import INFINITY, INTEGER, ONE, ZERO, Binder, Number, Sort, Symbol, Term, add
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.substitution import rebuild

STAND_IN = -1  # the serial of a symbol that stands for a function's value


def readable(ctx: Context, term: Term) -> Term:
    """The normal form of a term, written out readably."""
    form, writer = ctx.normal(term), _Writer(ctx, term.free)
    return (
        writer.scalar(form)
        if isinstance(form, Scalar)
        else writer.matrix(form)
        if isinstance(form, Matrix)
        else form
    )


def plain_variable(sort: Sort, beside: Iterable[Symbol]) -> Symbol:
    """A symbol with a usual name for an index or a variable of integration, unlike these."""
    taken = {symbol.name for symbol in beside}
    names = (
        f"{name}{suffix or ''}" for suffix in count() for name in ("kjilh" if sort == INTEGER else "tuvwz")
    )
    return Symbol(next(name for name in names if name not in taken), sort)


def signed_sum(terms: Iterable[Term]) -> Term:
    """The sum, with what is added before what is taken away."""
    parts = [part for term in terms for part in (term.args if term.op == "add" else [term])]
    return add(*sorted(parts, key=lambda part: part.op == "neg")) if parts else ZERO


def product(terms: Iterable[Term]) -> Term:
    factors = [term for term in terms if term != ONE]
    return reduce(operator.mul, factors) if factors else ONE


def scaled(coefficient: Term, rest: Term) -> Term:
    if coefficient.op == "neg":
        return -scaled(coefficient.args[0], rest)
    if coefficient.op == "div" and coefficient.args[0] == ONE:
        return rest / coefficient.args[1]
    return product([coefficient, rest])


class _Writer:
    def __init__(self, ctx: Context, names: frozenset[Symbol]) -> None:
        self.ctx, self.names = ctx, names
        self.atom = cache(self._atom)  # each way of arranging a sum writes all its atoms again

    def scalar(self, value: Scalar) -> Term:
        ordered = sorted(value.terms.items(), key=lambda pair: (bool(pair[0]), pair[0].key))
        return signed_sum(self.exponential(*pair) if pair[0] else self.ratio(pair[1]) for pair in ordered)

    def ratio(self, value: Ratio) -> Term:
        return min(map(self.arranged, {value: 0, self.with_shifts_undone(value): 0}), key=lambda t: t.weight)

    def with_shifts_undone(self, value: Ratio) -> Ratio:
        """The value with ψ(x) + 1/x for each ψ(x + 1), and log Γ(x) + log x for each log Γ(x + 1)."""
        total = NOUGHT
        for functions, weight in value.top.collect(lambda atom: atom.term.op in ("digamma", "log")).items():
            total += math.prod(
                (self.lowered(atom) ** n for atom, n in functions), start=Ratio(weight, value.bottom)
            )
        return total

    def lowered(self, atom: Atom) -> Ratio:
        function = atom.term.args[0] if atom.kind == "log" else atom.term
        if function.op == ("gamma" if atom.kind == "log" else "digamma"):
            lower = self.ctx.scalar(function.args[0] - 1)
            if self.ctx.sign(lower) == POSITIVE:
                inside = Ratio.of(Atom(rebuild(function, (lower.term,))))
                if atom.kind == "log":
                    return log_atom(inside) + self.ctx.scalar(build.log(lower.term)).ratio
                return inside + lower.ratio**-1
        return Ratio.of(atom)

    def arranged(self, value: Ratio) -> Term:
        """As one fraction, or as a sum with a fraction before each function, whichever is shorter."""
        whole = self.exponential(NOUGHT, value)
        groups = value.top.collect(lambda atom: not _is_elementary(atom) and atom not in value.bottom.atoms)
        if len(groups) < 2 and not value.bottom.atoms and len(value.top.terms) > 1:
            return min(self.polynomial(value.top), whole, key=lambda term: term.weight)
        if len(groups) < 2:
            return whole
        spread = signed_sum(
            scaled(self.exponential(NOUGHT, Ratio(weight, value.bottom)), self.monomial(functions))
            for functions, weight in sorted(groups.items())
        )
        return min(spread, whole, key=lambda term: term.weight)

    def exponential(self, exponent: Ratio, coefficient: Ratio) -> Term:
        """coefficient × exp(exponent), as a fraction of powers."""
        if not coefficient:
            return ZERO
        spend(len(coefficient.top.terms))
        powers: dict[Poly, Ratio] = {}
        products: list[tuple[Term, Ratio]] = []
        for logs, weight in exponent.top.collect(
            lambda atom: atom.kind == "log" or _is_sum_of_logs(atom)
        ).items():
            atom, times = from_monomial(logs).atom, Ratio(weight, exponent.bottom)
            if atom is None or atom in exponent.bottom.atoms:
                continue
            exponent -= Ratio.of(atom) * times
            if isinstance(atom.term, Binder):
                whole = Binder("product", atom.term.var, atom.term.domain, build.exp(atom.term.body))
                products.append((self.parts(whole), times))
            else:
                powers[atom.inner.top] = powers.get(atom.inner.top, NOUGHT) + times
                powers[atom.inner.bottom] = powers.get(atom.inner.bottom, NOUGHT) - times
        powers.pop(UNIT, None)
        constant = self.absorb(coefficient, powers)
        self.join_whole_powers(powers)
        above, below = self.sides([*self.with_gammas_shifted(powers), *products])
        above += [build.exp(self.ratio(exponent))] if exponent else []
        top, bottom = (
            product([Number(abs(n)), *side])
            for n, side in ((constant.numerator, above), (constant.denominator, below))
        )
        size = top if bottom == ONE else top / bottom
        return size if constant > 0 else -size

    def absorb(self, coefficient: Ratio, powers: dict[Poly, Ratio]) -> Fraction:
        """Add the coefficient's factors to the powers, and return the number that is left."""
        constant, factors = coefficient.factors()
        for factor, times in factors:
            whole = _with_whole_coefficients(factor)
            known = (
                each for each in powers if each.atoms and _with_whole_coefficients(each) in (whole, -whole)
            )
            base = next(known, -whole if self.ctx.sign_of_polynomial(whole) == NEGATIVE else whole)
            constant /= (base.lead / factor.lead) ** times
            powers[base] = powers.get(base, NOUGHT) + Ratio.of(times)
        numbers = [each for each in powers if not each.atoms and abs(each.constant) > 1]
        for base in numbers if constant else ():  # 2 · 2^x is 2^(x + 1)
            for sign in (1, -1):
                while (constant.numerator, constant.denominator)[sign < 0] % base.constant == 0:
                    constant /= base.constant**sign
                    powers[base] += Ratio.of(sign)
        return constant

    def join_whole_powers(self, powers: dict[Poly, Ratio]) -> None:
        """Write x·x^n as x^(n + 1), though the sign of x is not known."""
        for power in [each for each in powers if each.atom is not None and each.atom.term.op == "pow"]:
            base, exponent = (self.ctx.scalar(arg).ratio for arg in power.term.args)
            held = powers.get(base.top, NOUGHT)
            if (
                base.bottom is UNIT
                and held
                and not held.atoms
                and held.top.constant > 0
                and powers[power] == UNITY
            ):
                powers[base.top] = held + exponent * powers.pop(power)

    def with_gammas_shifted(self, powers: dict[Poly, Ratio]) -> list[tuple[Term, Ratio]]:
        """The powers, with Γ(x + 1)/x written Γ(x), and x·Γ(x) written Γ(x + 1)."""
        written = []
        for base in [each for each in powers if each.atom is not None and each.atom.term.op == "gamma"]:
            times, argument = powers.pop(base), self.ctx.scalar(base.term.args[0]).ratio
            while argument.bottom is UNIT and self.ctx.sign(Scalar.of(lower := argument - UNITY)) == POSITIVE:
                if not _takes(powers, lower.top, -times):
                    break
                argument = lower
            while argument.bottom is UNIT and _takes(powers, argument.top, times):
                argument += UNITY
            if argument.is_whole:
                written.append((build.factorial(self.ratio(argument - UNITY)), times))
            else:
                written.append((build.Gamma(self.ratio(argument)), times))
        return [
            *((self.polynomial(base), times) for base, times in sorted(powers.items(), key=_simplest)),
            *written,
        ]

    def sides(self, powers: list[tuple[Term, Ratio]]) -> tuple[list[Term], list[Term]]:
        """The factors above and below the line. Bases that share a fractional exponent share one power."""
        shared: dict[tuple[bool, Ratio], list[Term]] = {}
        for base, times in (pair for pair in powers if pair[1]):
            is_below = all(value < 0 for value in times.top.terms.values())
            shared.setdefault((is_below, -times if is_below else times), []).append(base)
        sides: tuple[list[Term], list[Term]] = [], []
        for (is_below, times), bases in shared.items():
            for base in bases if times.is_whole else [product(bases)]:
                sides[is_below].append(base if times == UNITY else base ** self.exponent(times))
        return sides

    def exponent(self, times: Ratio) -> Term:
        if not times.atoms:
            return Number(times.top.constant)
        written = self.ratio(times)
        return self.polynomial(times.top) if written.op == "neg" and times.bottom is UNIT else written

    def polynomial(self, poly: Poly) -> Term:
        """Multiplied out, or with its functions taken out as factors if that is shorter."""
        ordered = sorted(poly.terms.items(), key=lambda pair: (-sum(times for _, times in pair[0]), pair[0]))
        flat = signed_sum(scaled(_number(value), self.monomial(monomial)) for monomial, value in ordered)
        groups = poly.collect(lambda atom: not _is_elementary(atom))
        if len(groups) in (1, len(poly.terms)):
            return flat
        return signed_sum(
            scaled(self.ratio(Ratio(weight)), self.monomial(each)) for each, weight in groups.items()
        )

    def monomial(self, monomial: Monomial) -> Term:
        if len(monomial) > 1 and any(atom.term.op == "pow" for atom, _ in monomial):
            return self.exponential(NOUGHT, Ratio(from_monomial(monomial)))
        return product(self.atom(atom) ** times if times > 1 else self.atom(atom) for atom, times in monomial)

    def _atom(self, atom: Atom) -> Term:
        match atom.kind:
            case "log" | "exp":
                return rebuild(atom.term, (self.ratio(atom.inner),))
            case "det":
                return build.det(self.matrix(atom.inner))
            case "inverse":
                return self.matrix(atom.inner).inv
            case "trace":
                turns = (*rotations(atom.inner), *rotations(transposed(atom.inner)))
                return build.tr(
                    self.word(min(turns, key=lambda w: (w[0].shape[0] != ONE, sum(x.flipped for x in w))))
                )
        return self.parts(atom.term)

    def parts(self, term: Term) -> Term:
        """A canonical term with its arguments written readably, and a plain name for its variable."""
        if isinstance(term, Binder) and term.op != "derivative":
            var, inner, body = self.ctx.enter(term)
            plain = plain_variable(var.sort, self.names)
            body = _Writer(inner, self.names | {plain}).any(body).subs({var: plain})
            return Binder(term.op, plain, self.parts(term.domain), body)
        if term.op == "cases":
            test, *branches = term.args
            places = self.ctx.assume(test), self.ctx.assume(negation(test))
            written = (_Writer(ctx, self.names).any(each) for ctx, each in zip(places, branches, strict=True))
            return build.cases(self.parts(test), *written)
        if isinstance(term, Binder):
            return term
        return rebuild(
            term, tuple(arg if INFINITY in (arg, *arg.args) else self.any(arg) for arg in term.args)
        )

    def any(self, term: Term) -> Term:
        if term.sort.is_scalar:
            return self.scalar(self.ctx.scalar(term))
        return self.matrix(self.ctx.matrix(term)) if term.sort.shape else self.parts(term)

    def matrix(self, value: Matrix) -> Term:
        if not value.terms:
            return build.zeros(*value.shape)
        bottoms = {each.ratio.bottom for each in value.terms.values()}
        if len(value.terms) > 1 and len(bottoms) == 1 and (bottom := bottoms.pop()) is not UNIT:
            return self.matrix(value.scaled(Scalar.of(Ratio(bottom)))) / self.ratio(Ratio(bottom))
        words = (
            (self.word(word) if word else build.identity(value.shape[0]), value.terms[word])
            for word in value.words
        )
        return signed_sum(scaled(self.scalar(weight), word) for word, weight in words)

    def word(self, word: Word) -> Term:
        return product(map(self.letter, word))

    def letter(self, letter: Letter) -> Term:
        return self.atom(letter.atom).T if letter.flipped else self.atom(letter.atom)


def _takes(powers: dict[Poly, Ratio], base: Poly, times: Ratio) -> bool:
    """Divide the powers by base^times, if they hold as much."""
    held = powers.get(base, NOUGHT)
    if held.atoms or times.atoms or not times.top.constant or held.top.constant / times.top.constant < 1:
        return False
    powers[base] = held - times
    return True


def _is_sum_of_logs(atom: Atom) -> bool:
    total = atom.term
    return (
        isinstance(total, Binder)
        and total.op == "sum"
        and total.domain.op == "range"
        and total.body.op == "log"
    )


def _is_elementary(atom: Atom) -> bool:
    return atom.term.serial != STAND_IN if isinstance(atom.term, Symbol) else atom.term.op in ("call", "pi")


def _number(value: Fraction | int) -> Term:
    size = (
        Number(abs(value.numerator))
        if value.denominator == 1
        else Number(abs(value.numerator)) / value.denominator
    )
    return size if value > 0 else -size


def _with_whole_coefficients(poly: Poly) -> Poly:
    """The multiple of a polynomial whose coefficients are whole and have no common factor."""
    values = poly.terms.values()
    return poly.scaled(
        Fraction(math.lcm(*(v.denominator for v in values)), math.gcd(*(v.numerator for v in values)))
    )


def _simplest(power: tuple[Poly, Ratio]) -> tuple[int, str]:
    return power[0].term.weight if power[0].atoms else 0, power[0].key
