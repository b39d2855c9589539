"""Finite sums and products: re-indexed from 1, split into pieces, with constant factors released."""

import math
import operator
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.matrices import Letter, Matrix, Word, rotations, transposed, word_term
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE, Scalar
from dpmath.proof.kernel.context import CLOSED, Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import inhabitation
from dpmath.proof.kernel.normal.powers import split_off_positive
from dpmath.proof.terms import ONE, Binder, Symbol, Term, add, as_term, shape
from dpmath.proof.terms.constructors import Eq, Ne, columns, empty, index_range, tr, zeros
from dpmath.proof.terms.operators import BinderOp
from dpmath.proof.terms.substitution import body_at, rebuild

MOST_TERMS_WRITTEN_OUT = 100
MOST_TERMS_PEELED = 12


def closed(op: BinderOp, var: Symbol, domain: Term, body: Term) -> Binder:
    """A binder whose variable is named by how deeply binders nest inside it, so that equal ones match."""
    height = max((part.var.serial for part in body.walk() if isinstance(part, Binder)), default=0)
    name = Symbol(CLOSED, var.sort, serial=height + 1)
    return Binder(op, name, domain, body.subs({var: name}))


def require_range(ctx: Context, domain: Term) -> None:
    if domain.op != "range":
        return ctx.require(reduce(operator.and_, inhabitation(domain)))
    lo, hi, *skip = domain.args
    return ctx.require((skip[0] >= lo) & (skip[0] <= hi) if skip else hi >= lo - 1)


def finite(ctx: Context, binder: Binder) -> Scalar | Matrix:
    require_range(ctx, binder.domain)
    if binder.domain.op != "range":
        return _over_a_set(ctx, binder)
    shorter = _shortened(ctx, binder)
    if shorter is not None:
        return shorter
    lo, hi, *skip = binder.domain.args
    domain = index_range(1, *(ctx.canonical(limit - lo + 1) for limit in (hi, *skip)))
    var, inner = ctx.inside(binder.var.sort, domain)
    body = inner.number_or_matrix(body_at(binder, var if lo == ONE else var + lo - 1))
    run = _Run(ctx, inner, var, domain)
    if isinstance(body, Matrix):
        return run.sum_of_matrix(body)
    return run.sum(body) if binder.op == "sum" else run.product(body)


def _over_a_set(ctx: Context, binder: Binder) -> Scalar | Matrix:
    if binder.domain.op == "partitions" and ctx.holds(Eq(binder.domain.args[0], 0)):
        return ctx.number_or_matrix(body_at(binder, empty))
    domain = rebuild(binder.domain, tuple(map(ctx.canonical, binder.domain.args)))
    var, inner = ctx.inside(binder.var.sort, domain)
    body, run = inner.number_or_matrix(body_at(binder, var)), _Run(ctx, inner, var, domain)
    return run.sum_of_matrix(body) if isinstance(body, Matrix) else run.sum(body)


def over(binder: Binder, lo: Term, hi: Term, skip: Term | None = None) -> Term:
    """The same sum or product over another range."""
    return Binder(binder.op, binder.var, index_range(lo, hi, skip), binder.body)


def combined(binder: Binder, parts: list[Term]) -> Term:
    """The parts added or multiplied, as this binder does with its terms."""
    if binder.op == "product":
        return reduce(operator.mul, parts, as_term(1))
    return add(*parts) if parts else zeros(*shape(binder))


def _shortened(ctx: Context, binder: Binder) -> Scalar | Matrix | None:
    """The form reached by moving the upper limit until the number of terms has no constant part."""
    lo, hi, *skip = binder.domain.args
    if skip:
        for end, rest in ((lo, (lo + 1, hi)), (hi, (lo, hi - 1))):
            if ctx.holds(Eq(skip[0], end)):
                return ctx.number_or_matrix(over(binder, *rest))
        return None
    count = ctx.scalar(hi - lo + 1)
    length = 0 if ctx.holds(hi < lo) else count.number
    if length is not None and length <= MOST_TERMS_WRITTEN_OUT:
        return ctx.number_or_matrix(combined(binder, [body_at(binder, lo + i) for i in range(int(length))]))
    extra = count.ratio.top.constant
    if length is not None or abs(extra) > MOST_TERMS_PEELED:
        return None
    # A factor that may be zero cannot be divided out again, so such products go as low as they can.
    may_vanish = binder.op == "product" and extra > -2 and not ctx.holds(Ne(body_at(binder, hi), 0))
    if (extra > 0 or may_vanish) and ctx.holds(hi >= lo):
        return ctx.number_or_matrix(combined(binder, [over(binder, lo, hi - 1), body_at(binder, hi)]))
    return _lengthened(ctx, binder) if extra < 0 else None


def _lengthened(ctx: Context, binder: Binder) -> Scalar | Matrix | None:
    """The form of one more term's run, with that term taken away again, if it is defined."""
    lo, hi = binder.domain.args
    var, inner, body = ctx.enter(binder)
    # With its cases decided as they are in the short range.
    settled = Binder(binder.op, var, binder.domain, inner.written_form(body))
    longer, last = over(settled, lo, hi + 1), body_at(settled, hi + 1)
    with suppress(Unproved):
        ctx.require_defined(last)
        if binder.op == "sum":
            return ctx.number_or_matrix(longer - last)
        ctx.require(Ne(last, 0))
        return ctx.scalar(longer / last)
    return None


@dataclass(frozen=True)
class _Run:
    """A variable running over a canonical domain, with the contexts outside and inside."""

    outer: Context
    inner: Context
    var: Symbol
    domain: Term

    @property
    def count(self) -> Term | None:
        return self.domain.args[1] - len(self.domain.args[2:]) if self.domain.op == "range" else None

    def sum(self, body: Scalar) -> Scalar:
        total = Scalar()
        for piece, weight in body.split_sum(self.var).items():
            try:
                # The range may be empty, and then 1/n may not leave a sum up to n.
                released = self.outer.scalar(weight.term)
            except Unproved:
                total += self._atom("sum", piece * weight)
            else:
                total += released * self._sum_of_piece(piece)
        return total

    def _sum_of_piece(self, piece: Scalar) -> Scalar:
        if piece == SCALAR_ONE and self.count is not None:
            return self.outer.scalar(self.count)
        if (contracted := self._contracted(piece)) is not None:
            return contracted
        only = piece.ratio.top.atom
        if only is not None and only.kind == "trace" and piece == Scalar.of(only):
            word = min(rotations(only.inner), key=self._awkwardness)
            return self._sum_of_word(word, SCALAR_ONE).trace
        return self._atom("sum", piece)

    def _contracted(self, piece: Scalar) -> Scalar | None:
        """The sum over all i of eᵢᵀXeᵢ is tr X, and that of (eᵢᵀa)(eᵢᵀb) is aᵀb."""
        monomial = next(iter(piece.ratio.top.terms), ())
        traces = [atom.inner for atom, n in monomial for _ in range(min(n, 3)) if atom.kind == "trace"]
        letters = [each for word in traces for each in word if each.depends_on(self.var)]
        if len(letters) != 2 or letters[0].atom != letters[1].atom or letters[0].atom.kind != "columns":
            return None
        unit, size = letters[0]._replace(flipped=False), letters[0].atom.term.sort.shape[0]
        if self.domain != index_range(1, self.outer.canonical(size)):
            return None
        turned = [(*rotations(word), *rotations(transposed(word))) for word in traces]
        rests = [next((each[1:] for each in words if each[0] == unit.T), ()) for words in turned]
        is_unit = Matrix.of(unit) == self.inner.matrix(columns(size, self.var - 1, ONE))
        if not (is_unit and all(rests)) or piece != math.prod(
            (Matrix.of(*word).trace for word in traces), start=SCALAR_ONE
        ):
            return None
        word = transposed(rests[0]) + rests[1] if len(rests) == 2 else rests[0][:-1]
        is_free = word and not any(letter.depends_on(self.var) for letter in word)
        return self.outer.scalar(tr(word_term(word))) if is_free else None

    def _awkwardness(self, word: Word) -> tuple[int, bool]:
        """How much of a rotated trace the sum would have to take in."""
        last = max(place for place, letter in enumerate(word) if letter.depends_on(self.var))
        return last, word[0].shape[0] == word[last].shape[1] == ONE

    def _atom(self, op: BinderOp, body: Scalar) -> Scalar:
        binder = closed(op, self.var, self.domain, body.term)
        if op == "sum" and (rejoined := self._with_skipped_term(binder)) is not None:
            assert isinstance(rejoined, Scalar)
            return rejoined
        return self.outer.value_of(Atom(binder))

    def _with_skipped_term(self, binder: Binder) -> Scalar | Matrix | None:
        """A sum that skips an index, as the whole sum less that term, where that is defined."""
        if self.domain.op == "range" and len(self.domain.args) == 3:
            lo, hi, skip = self.domain.args
            with suppress(Unproved):
                self.outer.require_defined(body_at(binder, skip))
                return self.outer.number_or_matrix(over(binder, lo, hi) - body_at(binder, skip))
        return None

    def sum_of_matrix(self, body: Matrix) -> Matrix:
        total = self.outer.matrix(zeros(*body.shape))  # the shape must exist even if the range is empty
        for word, coefficient in body.terms.items():
            if not any(letter.depends_on(self.var) for letter in word):
                fixed = Matrix(body.shape, [(word, SCALAR_ONE)])
                total += self.outer.matrix(fixed.term).scaled(self.sum(coefficient))
                continue
            for piece, weight in coefficient.split_sum(self.var).items():
                total += self._sum_of_word(word, piece).scaled(self.outer.scalar(weight.term))
        return total

    def _sum_of_word(self, word: Word, piece: Scalar) -> Matrix:
        moving = [place for place, letter in enumerate(word) if letter.depends_on(self.var)]
        before, middle, after = word[: moving[0]], word[moving[0] : moving[-1] + 1], word[moving[-1] + 1 :]
        upright = min(middle, transposed(middle))
        summand = word_term(upright) if piece == SCALAR_ONE else piece.term * word_term(upright)
        binder = closed("sum", self.var, self.domain, summand)
        result = self._with_skipped_term(binder) or Matrix.of(
            Letter(Atom(binder), middle == transposed(middle))
        )
        assert isinstance(result, Matrix)
        if upright != middle:
            result = result.T
        if before:
            result = self.outer.matrix(word_term(before)) @ result
        return result @ self.outer.matrix(word_term(after)) if after else result

    def product(self, body: Scalar) -> Scalar:
        """The product of positive factors is the exponential of a sum. Others stay products."""
        assert self.count is not None
        if not body:
            return self.outer.scalar(as_term(0) ** self.count)
        log_size, unsigned = split_off_positive(self.inner, body)
        fixed, moving = unsigned.split_product(self.var)
        factors = [
            self._atom("product", Scalar.of(Ratio(each))) ** times for each, times in moving.factors()[1]
        ]
        sizes = Scalar.exp(self.sum(Scalar.of(log_size)).ratio)
        return math.prod(factors, start=sizes * self.outer.scalar(fixed.term**self.count))
