"""What is assumed at some place in a formula, and every question that the rules ask there."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Matrix
from dpmath.proof.kernel.algebra.polynomials import Poly, factorise
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.conditions import polynomial_signs, signs, written_signs
from dpmath.proof.kernel.conditions.facts import Facts, extended
from dpmath.proof.kernel.conditions.inequalities import Bound
from dpmath.proof.kernel.conditions.logic import conjuncts, inhabitation, membership, negation
from dpmath.proof.kernel.conditions.showing import shows
from dpmath.proof.kernel.conditions.signs import UNKNOWN, Sign
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.forms import Form, normalise
from dpmath.proof.kernel.normal.integrals import open_integrals
from dpmath.proof.terms import Binder, Sort, Symbol, Term
from dpmath.proof.terms.clock import tick
from dpmath.proof.terms.definitions import Recursion
from dpmath.proof.terms.substitution import body_at

T = TypeVar("T")
OPEN = "ι"


class Context:
    """A set of assumptions. `assume` and `enter` give a new one and leave this one as it was.

    Bound variables are renamed by depth on entry, so nothing can capture them.
    """

    def __init__(self) -> None:
        self.depth = 0
        self.facts = Facts()
        self.totals: set[Recursion] = set()
        self._outside: tuple[Symbol, Context] | None = None
        self._answers: dict[Hashable, Any] = {}
        # Terms as they were written, by the form that they took. Each is checked again before use.
        self._written: dict[Hashable, dict[Term, None]] = {}

    def knowing(self, facts: Facts) -> Context:
        """A context at the same depth with other facts."""
        twin = copy(self)
        twin.facts, twin._answers, twin._outside = facts, {}, None
        return twin

    def blank(self) -> Context:
        """A context that assumes nothing."""
        blank = Context()
        blank.totals = self.totals
        return blank

    def _once(self, question: Hashable, answer: Callable[[], T], meanwhile: T | Unproved) -> T:
        """Answer each question once. One that its own answer depends on gets the safe `meanwhile`."""
        if question not in self._answers:
            tick()
            self._answers[question] = meanwhile
            try:
                self._answers[question] = answer()
            except Unproved as failure:
                self._answers[question] = failure
            except BaseException:
                del self._answers[question]
                raise
        known = self._answers[question]
        if isinstance(known, Unproved):
            raise Unproved(*known.args)
        return known

    # Assuming

    def assume(self, *conditions: Term) -> Context:
        ctx = self
        for condition in conjuncts(conditions):
            ctx = ctx._assume_one(condition)
        return ctx

    def _assume_one(self, condition: Term) -> Context:
        return self._once(("assume", condition), lambda: self.knowing(extended(self, condition)), self)

    def inside(self, sort: Sort, domain: Term) -> tuple[Symbol, Context]:
        """A new variable in a domain, and the context in which that is known."""
        var = Symbol(OPEN, sort, serial=self.depth + 1)

        def entered() -> Context:
            deeper = self.knowing(self.facts)
            deeper.depth += 1
            inner = deeper.knowing(deeper.assume(*membership(domain, var)).facts)
            inner._outside = var, self
            return inner

        return var, self._once(("inside", sort, domain), entered, Unproved("a domain depends on itself"))

    def enter(self, binder: Binder) -> tuple[Symbol, Context, Term]:
        """A binder's variable renamed, the context inside it, and its body."""
        var, inner = self.inside(binder.var.sort, binder.domain)
        return var, inner, body_at(binder, var)

    def is_in_scope(self, term: Term) -> bool:
        """Whether a term is free of variables from further inside, which `enter` would capture."""
        return all(symbol.serial <= self.depth for symbol in term.free if symbol.name == OPEN)

    def without_convergence(self) -> Context:
        kept = tuple(each for each in self.facts.universals if each.body.op != "converges")
        return self._once(
            "without convergence", lambda: self.knowing(replace(self.facts, universals=kept)), self
        )

    # Normal forms

    def normal(self, term: Term) -> Form:
        """The normal form of a term, which is thereby shown to be defined if its integrals converge."""
        if self._outside and self._outside[0] not in term.free:
            with suppress(Unproved):  # so that a constant has one form inside a binder and outside
                return self._outside[1].normal(term)
        return self._once(
            term, lambda: normalise(self, term), Unproved("the conditions on", term, "are circular")
        )

    def number_or_matrix(self, term: Term) -> Scalar | Matrix:
        form = self.normal(term)
        assert not isinstance(form, Term)
        return form

    def scalar(self, term: Term) -> Scalar:
        form = self.normal(term)
        assert isinstance(form, Scalar)
        return form

    def matrix(self, term: Term) -> Matrix:
        form = self.normal(term)
        assert isinstance(form, Matrix)
        return form

    def written_form(self, term: Term) -> Term:
        """The normal form, written as a term."""
        form = self.normal(term)
        return form if isinstance(form, Term) else form.term

    def canonical(self, term: Term) -> Term:
        """The normal form, written as a term of the same sort."""
        written = self.written_form(term)
        if not term.sort.accepts(written.sort):
            raise Unproved(term, "was not shown to be a whole number")
        return written

    def value_of(self, atom: Atom) -> Scalar:
        return self.scalar(self.facts.solved[atom]) if atom in self.facts.solved else Scalar.of(atom)

    def require_defined(self, term: Term) -> None:
        self.normal(term)
        if open_integrals(self, term):
            raise Unproved("an integral or series in", term, "was not shown to converge")

    # Signs

    def sign_of(self, term: Term) -> Sign:
        def answer() -> Sign:
            form = self.scalar(term)
            sign = self.sign(form)
            if not signs.is_settled(sign):
                sign &= written_signs.by_structure(self, term)
                for factor, _ in form.as_product[1].factors()[1] if 0 not in sign else ():
                    self.remember(factor, term)
            return sign

        return self._once(("sign", term), answer, UNKNOWN)

    def sign(self, value: Scalar) -> Sign:
        sign = signs.of_sum(map(self._sign_of_ratio, value.terms.values()))
        return (
            sign
            if signs.is_settled(sign) or len(value.terms) < 2
            else sign & self._sign_of_ratio(value.ratio)
        )

    def _sign_of_ratio(self, ratio: Ratio) -> Sign:
        bottom = self.sign_of_polynomial(ratio.bottom)
        return UNKNOWN if 0 in bottom else signs.of_product([self.sign_of_polynomial(ratio.top), bottom])

    def sign_of_polynomial(self, poly: Poly) -> Sign:
        if not poly.atoms:
            return signs.of_number(poly.constant)
        if self._outside and not poly.depends_on(self._outside[0]):
            sign = self._outside[1].sign_of_polynomial(poly)
            if signs.is_settled(sign):
                return sign
        sign = self._once(poly, lambda: polynomial_signs.sign_of_polynomial(self, poly), UNKNOWN)
        if signs.is_settled(sign):
            return sign
        constant, factors = factorise(poly)
        if factors == ((poly, 1),):
            written: Sign | None = self.recall(poly, written_signs.of_factor)
            return sign & (written or UNKNOWN)
        parts = (signs.of_power(self.sign_of_polynomial(factor), times) for factor, times in factors)
        return sign & signs.of_product([signs.of_number(constant), *parts])

    def knowledge_of(self, atom: Atom) -> tuple[Sign, list[Bound]]:
        nothing: tuple[Sign, list[Bound]] = UNKNOWN, []
        return self._once(("atom", atom), lambda: polynomial_signs.knowledge_of(self, atom), nothing)

    def remember(self, form: Hashable, written: Term) -> None:
        self._written.setdefault(form, {})[written] = None

    def recall(self, form: Any, judge: Callable[[Context, Any, Term], T | None]) -> T | None:
        """The first finding of `judge` on the ways in which a form has been written."""
        for written in list(filter(self.is_in_scope, self._written.get(form, ()))):
            with suppress(Unproved):
                if found := self._once((form, written), partial(judge, self, form, written), None):
                    return found
        return None

    # Conditions

    def holds(self, condition: Term) -> bool:
        try:
            self.require(condition)
        except Unproved:
            return False
        return True

    def require(self, condition: Term) -> None:
        for part in conjuncts([condition]):
            if not shows(self, part):
                raise Unproved("the condition", part, "was not shown")

    def decide(self, condition: Term) -> bool | None:
        return True if self.holds(condition) else False if self.holds(negation(condition)) else None

    def contains(self, domain: Term, value: Term) -> bool:
        return all(map(self.holds, membership(domain, value)))

    def is_inhabited(self, domain: Term) -> bool:
        return all(map(self.holds, inhabitation(domain)))
