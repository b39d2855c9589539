"""Recognising the standard integrals and sums, however they were typed. Each suggestion is checked after."""

from __future__ import annotations

from collections.abc import Mapping

from dpmath.proof.kernel.algebra.matrices import Matrix, rotations, transposed
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import NOUGHT, Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.powers import split_off_positive
from dpmath.proof.terms import ONE, REAL, Apply, Binder, Term
from dpmath.proof.terms.constructors import EVERYWHERE, POSITIVE_DEFINITE, Lambda, det, log
from dpmath.proof.terms.functions import binomial
from dpmath.proof.terms.substitution import rebuild


class _LogIntegrand:
    """The logarithm of an integrand, as a combination of simple functions of its variable."""

    def __init__(self, ctx: Context, integral: Binder, fits: bool) -> None:
        self.var, self.inner, body = ctx.enter(integral)
        if not (fits and body.sort.is_scalar and self.inner.scalar(body)):
            raise Unproved("it is another kind of integral")
        self.pieces = split_off_positive(self.inner, self.inner.scalar(body))[0].split_sum(self.var)

    def coefficient(self, piece: Term) -> Term:
        return self.pieces.get(self.inner.scalar(piece).ratio, NOUGHT).term

    def matrix_coefficient(self, degree: int, shape: tuple[Term, ...]) -> Matrix:
        """The M in tr(VM), where V is the variable, or vvᵀ for degree 2. For a vector, the h in vᵀh."""
        total = Matrix(shape)
        for piece, weight in self.pieces.items():
            atom = piece.top.atom
            if atom is None or piece != Ratio.of(atom) or atom.kind != "trace":
                continue
            for word in (*rotations(atom.inner), *rotations(transposed(atom.inner))):
                front, rest = word[:degree], word[degree:]
                moving = [letter.depends_on(self.var) for letter in word]
                if moving == [True] * degree + [False] * len(rest) and front[-1].shape[1] == shape[0]:
                    total += (Matrix.of(*rest) if rest else Matrix.identity(shape[0])).scaled(
                        Scalar.of(weight)
                    )
                    break
        return total


def gamma(ctx: Context, integral: Binder) -> Mapping[str, Term]:
    f = _LogIntegrand(ctx, integral, integral.var.sort == REAL)
    return {"a": f.coefficient(log(f.var)) + 1, "b": -f.coefficient(f.var)}


def beta(ctx: Context, integral: Binder) -> Mapping[str, Term]:
    f = _LogIntegrand(ctx, integral, integral.var.sort == REAL)
    return {"a": f.coefficient(log(f.var)) + 1, "b": f.coefficient(log(1 - f.var)) + 1}


def gaussian(ctx: Context, integral: Binder) -> Mapping[str, Term]:
    sort = integral.var.sort
    f = _LogIntegrand(ctx, integral, sort == REAL or (integral.domain == EVERYWHERE and bool(sort.shape)))
    if sort == REAL:
        precision = -2 * f.coefficient(f.var**2)
        return {"d": ONE, "Lam": precision, "mu": f.coefficient(f.var) / precision}
    size = sort.shape[0]
    quadratic = f.matrix_coefficient(2, (size, size))
    precision = (-(quadratic + quadratic.T)).term
    return {"d": size, "Lam": precision, "mu": precision.inv * f.matrix_coefficient(1, sort.shape).term}


def wishart(ctx: Context, integral: Binder) -> Mapping[str, Term]:
    f = _LogIntegrand(ctx, integral, integral.domain == POSITIVE_DEFINITE)
    size, linear = f.var.sort.shape[0], f.matrix_coefficient(1, f.var.sort.shape)
    return {
        "d": size,
        "nu": 2 * f.coefficient(log(det(f.var))) + size + 1,
        "S": (-(linear + linear.T)).term.inv,
    }


def _without(term: Term, factor: Term) -> Term:
    if term == factor:
        return ONE
    return (
        term if isinstance(term, Binder) else rebuild(term, tuple(_without(arg, factor) for arg in term.args))
    )


def binomial_row(ctx: Context, total: Binder) -> Mapping[str, Term]:
    for part in total.body.walk():
        if isinstance(part, Apply) and part.definition is binomial and part.args[1] == total.var:
            return {"n": part.args[0] - 1, "f": Lambda(total.var, _without(total.body, part))}
    raise Unproved("it holds no binomial coefficient")
