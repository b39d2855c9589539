"""Using the equations among the conditions that algebra cannot solve for a symbol, such as AᵀA = I."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from dpmath.proof.kernel.algebra.atoms import term_key
from dpmath.proof.kernel.algebra.matrices import Matrix, transposed
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.tactics.citations import Fact, swap
from dpmath.proof.tactics.desk import Desk, by_algebra, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.updates import is_invertible
from dpmath.proof.tactics.writing import STAND_IN, product, readable
from dpmath.proof.terms import REAL, Binder, Sort, Symbol, Term, add, matrix_sort
from dpmath.proof.terms.constructors import Eq, Ne, det, integer, tr
from dpmath.proof.terms.substitution import rebuild

_MATRIX = matrix_sort(integer("p", at_least=1), integer("q", at_least=1))


def _equals_for_equals(sort: Sort, backwards: bool) -> Fact:
    """That X = Y where this is given. The rule that cites it looks for the equation as it was typed."""
    old, new = Symbol("X", sort), Symbol("Y", sort)
    return by_algebra("a given equation", old, new, Eq(new, old) if backwards else Eq(old, new))


_FACTS = {(sort, way): _equals_for_equals(sort, way) for sort in (REAL, _MATRIX) for way in (False, True)}


@dataclass(frozen=True)
class _Rewriting:
    """An equation `old` = `new`, solved for its longest product, with a `stand_in` where `old` belongs."""

    old: Term
    new: Term
    backwards: bool  # whether it was given as `new` = `old`
    stand_in: Symbol
    products: dict[tuple[Term, ...], Term]  # the factors of that product and of its transpose

    @property
    def fact(self) -> Fact:
        sizes = dict(zip("pq", self.old.sort.shape, strict=False))
        general = _FACTS[_MATRIX if sizes else REAL, self.backwards]
        return replace(general.at(X=self.old, Y=self.new, **sizes), target=self.old)


def between(desk: Desk, left: Term, right: Term) -> list[Step] | None:
    """Join two formulas by shortening each with the given equations."""
    if not any(part.op == "==" for condition in desk.ctx.facts.stated for part in condition.walk()):
        return None
    return desk.using(_by_an_equation, _by_swapping).join(left, right)


def notes(desk: Desk) -> list[Step]:
    """That a product has an inverse, if it is given to equal a matrix that has one."""
    return [
        step(Ne(det(each.old), 0), "It is given to equal a matrix that has an inverse.", each.fact)
        for each in _rewritings(desk.ctx)
        if _has_an_inverse(desk.ctx, each.new) and not _has_an_inverse(desk.ctx, each.old)
    ]


def _by_an_equation(desk: Desk, term: Term) -> list[Step] | None:
    ctx = desk.ctx
    if not (term.sort.is_scalar or term.sort.shape):
        return None
    for rewriting in _rewritings(ctx):
        if term == rewriting.old:
            return [step(rewriting.new, "Put in its value.", rewriting.fact)]
        form = ctx.written_form(term)
        if (marked := _marked(form, rewriting.products)) != form:
            marked = readable(ctx, marked)
            before, after = (
                marked.subs({rewriting.stand_in: each}) for each in (rewriting.old, rewriting.new)
            )
            grouping = [] if before == term else [step(before, "Bring out what is given.")]
            return [*grouping, step(desk.tidy(after), "Put in its value.", rewriting.fact)]
    return None


def _rewritings(ctx: Context) -> Iterator[_Rewriting]:
    for equation in sorted((each for each in ctx.facts.stated if each.op == "=="), key=term_key):
        old, new = equation.args
        with suppress(Unproved, TypeError):
            if (old.sort.is_scalar or old.sort.shape) and (found := _solved(ctx, old, new)):
                yield found


def _solved(ctx: Context, old: Term, new: Term) -> _Rewriting | None:
    difference = ctx.number_or_matrix(old - new)
    if isinstance(difference, Matrix):
        if not difference.terms or not (word := difference.words[-1]):
            return None
        lead, weight = Matrix.of(*word).term, difference.terms[word]
        factors, flipped = (tuple(letter.term for letter in each) for each in (word, transposed(word)))
        is_in_new = word not in ctx.matrix(old).terms
    else:
        if not (atoms := difference.ratio.atoms):
            return None
        atom = max(atoms, key=lambda each: (each.term.weight, each))
        parts = difference.ratio.top.collect(atom.__eq__)
        if difference.ratio.bottom.atoms or not parts.keys() <= {(), ((atom, 1),)}:
            return None
        lead, factors, flipped = atom.term, (atom.term,), (atom.term,)
        weight = ctx.scalar(parts[(atom, 1),].term / difference.ratio.bottom.term)
        is_in_new = atom not in ctx.scalar(old).ratio.atoms
    if 0 in ctx.sign(weight):
        return None
    if is_in_new:
        old, new, weight = new, old, -weight
    stand_in = Symbol("given", old.sort if old.sort.shape else REAL, serial=STAND_IN)
    value = (stand_in - ctx.written_form(old - weight.term * lead)) / weight.term
    products = {flipped: value.T, factors: value}
    if len(factors) == 2 and ctx.matrix(new).words == [()] and _has_an_inverse(ctx, factors[1]):
        products[factors[:1]] = value * factors[1].inv  # PQ = I makes P the inverse of Q
    return _Rewriting(old, new, is_in_new, stand_in, products)


def _has_an_inverse(ctx: Context, matrix: Term) -> bool:
    return len(set(matrix.sort.shape)) == 1 and is_invertible(ctx, matrix)


def _marked(form: Term, products: dict[tuple[Term, ...], Term]) -> Term:
    """A normal form with the first of these products replaced in each of its own."""
    factors = _factors(form.args[0] if form.op == "trace" else form)
    turns = range(len(factors) if form.op == "trace" else 1)
    for turned in (factors[turn:] + factors[:turn] for turn in turns) if (form,) not in products else ():
        for wanted, value in products.items():
            for start in range(len(turned)):
                if turned[start : start + len(wanted)] == wanted:
                    whole = product([*turned[:start], value, *turned[start + len(wanted) :]])
                    return tr(whole) if form.op == "trace" else whole
    if (form,) in products:
        return products[form,]
    if isinstance(form, Binder):
        return Binder(form.op, form.var, form.domain, _marked(form.body, products))
    if form.op in ("inverse", "log"):  # with a stand-in, they would not be known to have a value
        return form
    return rebuild(form, tuple(_marked(arg, products) for arg in form.args))


def _factors(term: Term) -> tuple[Term, ...]:
    return (*_factors(term.args[0]), *_factors(term.args[1])) if term.op == "mul" else (term,)


def _by_swapping(desk: Desk, total: Term) -> list[Step] | None:
    """Bring to the outside a sum for each of whose terms an equation is given."""
    if not (isinstance(total, Binder) and total.op == "sum"):
        return None
    ranges = {each.domain for each in desk.ctx.facts.universals if each.body.op == "=="}
    if total.domain in ranges:
        return None
    summands = total.body.args if total.body.op == "add" else ()
    if any(each.domain in ranges for each in map(_as_a_sum, summands) if each is not None):
        return [
            step(
                add(*(Binder("sum", total.var, total.domain, each) for each in summands)), "Sum term by term."
            )
        ]
    inner = _as_a_sum(total.body)
    if inner is None or inner.domain not in ranges or total.var == inner.var:
        return None
    nested = Binder("sum", total.var, total.domain, inner)
    swapped = Binder("sum", inner.var, inner.domain, Binder("sum", total.var, total.domain, inner.body))
    gathering = [] if nested == total else [step(nested, "Take the factors into the inner sum.")]
    return [*gathering, step(swapped, "Swap the sums.", swap)]


def _as_a_sum(term: Term) -> Binder | None:
    """A multiple of a sum, as the sum of multiples."""
    if isinstance(term, Binder):
        return term if term.op == "sum" else None
    for place in range({"mul": 2, "div": 1, "neg": 1}.get(term.op, 0)):
        if (total := _as_a_sum(term.args[place])) is not None and total.var not in term.free:
            body = rebuild(term, (*term.args[:place], total.body, *term.args[place + 1 :]))
            return Binder("sum", total.var, total.domain, body)
    return None
