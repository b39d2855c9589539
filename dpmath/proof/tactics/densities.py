"""Recognising a named density from the logarithm of a formula, however it was typed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from dpmath.proof.kernel.algebra.matrices import Matrix, Word, rotations, transposed
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import NOUGHT, UNITY, Scalar
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.powers import split_off_positive
from dpmath.proof.tactics.desk import Desk
from dpmath.proof.tactics.squares import as_squares
from dpmath.proof.terms import INTEGER, ONE, REAL, Apply, Binder, Symbol, Term
from dpmath.proof.terms.constructors import Lambda, det, factorial, is_positive_definite, log
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.terms.substitution import body_at


@dataclass(frozen=True)
class Kernel:
    """The logarithm of a positive formula, as a combination of simple functions of `var`."""

    desk: Desk
    var: Symbol
    pieces: dict[Ratio, Ratio]

    @staticmethod
    def of(desk: Desk, var: Symbol, value: Scalar) -> Kernel:
        pieces = split_off_positive(desk.ctx, value)[0].split_sum(var)
        return Kernel(
            desk, var, {piece: weight for piece, weight in pieces.items() if piece != UNITY and weight}
        )

    def coefficients(self, *functions: Term) -> list[Term]:
        """The coefficient of each function, if the logarithm holds no other."""
        wanted = [self.desk.ctx.scalar(each).ratio for each in functions]
        if not self.pieces.keys() <= set(wanted):
            raise Unproved()
        return [self.pieces.get(piece, NOUGHT).term for piece in wanted]

    def without(self, function: Term) -> tuple[Term, Kernel]:
        """The coefficient of one function, and the kernel of the others."""
        piece, rest = self.desk.ctx.scalar(function).ratio, dict(self.pieces)
        return rest.pop(piece, NOUGHT).term, Kernel(self.desk, self.var, rest)

    def traces(self, *heads: Term) -> list[Matrix]:
        """The M of tr(HM) for each head H, if the logarithm holds nothing else."""
        words = [self.desk.ctx.matrix(head).words[0] for head in heads]
        totals = [Matrix(head.sort.shape[::-1]) for head in heads]
        for piece, weight in self.pieces.items():
            place, rest = next(
                ((p, r) for p, word in enumerate(words) if (r := after(word, piece, self.var))), (0, None)
            )
            if rest is None:
                raise Unproved()
            totals[place] += rest.scaled(Scalar.of(weight))
        return totals


def after(head: Word, piece: Ratio, var: Symbol) -> Matrix | None:
    """The M, free of `var`, for which a piece is tr(head·M)."""
    atom = piece.top.atom
    if atom is None or piece != Ratio.of(atom) or atom.kind != "trace":
        return None
    for word in (*rotations(atom.inner), *rotations(transposed(atom.inner))):
        rest = word[len(head) :]
        if word[: len(head)] == head and not any(letter.depends_on(var) for letter in rest):
            return Matrix.of(*rest) if rest else Matrix.identity(head[0].shape[0])
    return None


def _gamma(f: Kernel) -> list[Term]:
    power, slope = f.coefficients(log(f.var), f.var)
    return [power + 1, as_squares(f.desk.ctx, -slope)]


def _inverse_gamma(f: Kernel) -> list[Term]:
    power, slope = f.coefficients(log(f.var), 1 / f.var)
    return [-power - 1, as_squares(f.desk.ctx, -slope)]


def _beta(f: Kernel) -> list[Term]:
    return [power + 1 for power in f.coefficients(log(f.var), log(1 - f.var))]


def _poisson(f: Kernel) -> list[Term]:
    rest = Kernel.of(f.desk, f.var, f.desk.ctx.scalar(1 / factorial(f.var)))
    pieces = {piece: weight for piece, weight in f.pieces.items() if rest.pieces.get(piece) != weight}
    if len(f.pieces) - len(pieces) < len(rest.pieces):
        raise Unproved()
    (slope,) = Kernel(f.desk, f.var, pieces).coefficients(f.var)
    return [Scalar.exp(f.desk.ctx.scalar(slope).ratio).term]


def _centre_and_spread(f: Kernel) -> tuple[Term, Term]:
    """The μ and Σ for which the logarithm is −(x − μ)ᵀΣ⁻¹(x − μ)/2 and a constant."""
    if f.var.sort == REAL:
        square, slope = f.coefficients(f.var**2, f.var)
        return -slope / (2 * square), -1 / (2 * square)
    quadratic, linear = f.traces(f.var * f.var.T, f.var)
    precision = as_squares(f.desk.ctx, (-(quadratic + quadratic.T)).term)
    return precision.inv * f.desk.tidy(linear.T.term), precision.inv


def _normal(f: Kernel) -> list[Term]:
    return list(_centre_and_spread(f))


def _student(f: Kernel) -> list[Term]:
    ((piece, power),) = f.pieces.items() if len(f.pieces) == 1 else [(NOUGHT, NOUGHT)]
    atom = piece.top.atom
    if atom is None or atom.kind != "log":
        raise Unproved()
    pieces = {each: -weight for each, weight in atom.inner.split_sum(f.var).items() if each != UNITY}
    centre, spread = _centre_and_spread(Kernel(f.desk, f.var, pieces))
    freedom = -2 * power.term - (f.var.sort.shape or (ONE,))[0]
    least = f.desk.tidy(atom.inner.term.subs({f.var: f.desk.tidy(centre)}))
    return [freedom, centre, 2 * least / freedom * spread]


def _wishart(f: Kernel) -> list[Term]:
    power, rest = f.without(log(det(f.var)))
    (linear,) = rest.traces(f.var)
    return [2 * power + f.var.sort.shape[0] + 1, as_squares(f.desk.ctx, (-(linear + linear.T)).term).inv]


def _inverse_wishart(f: Kernel) -> list[Term]:
    power, rest = f.without(log(det(f.var)))
    (linear,) = rest.traces(f.var.inv)
    return [-2 * power - f.var.sort.shape[0] - 1, as_squares(f.desk.ctx, (-(linear + linear.T)).term)]


def _dirichlet(f: Kernel) -> list[Term]:
    sums = {atom.term: weight for piece, weight in f.pieces.items() if (atom := piece.top.atom) is not None}
    first = next(iter(sums), None)
    if len(sums) < len(f.pieces) or not isinstance(first, Binder) or first.domain.op != "range":
        raise Unproved()
    index, inner = f.desk.ctx.inside(INTEGER, first.domain)
    parameter: Term = ONE
    for each, weight in sums.items():
        if not isinstance(each, Binder) or each.domain != first.domain:
            raise Unproved()
        (power,) = Kernel(
            f.desk.within(inner), f.var, inner.scalar(body_at(each, index)).ratio.split_sum(f.var)
        ).coefficients(log(f.var[index]))
        parameter += weight.term * power
    written, name = f.desk.within(inner).tidy(parameter), f.desk.fresh("ijkl", INTEGER, parameter)
    is_family = written.op == "call" and written.args[1:] == (index,)
    return [written.args[0] if is_family else Lambda(name, written.subs({index: name})), first.domain.args[1]]


# By the id of each density's definition, its parameters after the variable.
RECOGNISERS: dict[str, Callable[[Kernel], list[Term]]] = {
    "gamma.density": _gamma,
    "inverse_gamma.density": _inverse_gamma,
    "beta.density": _beta,
    "normal.density": _normal,
    "student.density": _student,
    "wishart.density": _wishart,
    "inverse_wishart.density": _inverse_wishart,
    "dirichlet.density": _dirichlet,
    "poisson.definition": _poisson,
}


def definition_of(desk: Desk, law: str) -> Definition:
    return desk.library[law].defines  # type: ignore[attr-defined]


def densities_like(kernel: Kernel, *laws: str) -> Iterator[tuple[str, Apply]]:
    """Each of these laws with a density proportional to the kernel, if its conditions hold."""
    for law in laws:
        with suppress(Unproved, TypeError):
            parameters = (_tidied(kernel.desk, each) for each in RECOGNISERS[law](kernel))
            density = definition_of(kernel.desk, law)(kernel.var, *parameters)
            assert isinstance(density, Apply)
            yield law, density


def _tidied(desk: Desk, parameter: Term) -> Term:
    """As short as may be, unless that would multiply out the squares which show its sign."""
    shorter = desk.tidy(parameter)
    plain = parameter.sort.shape[:1] != parameter.sort.shape[1:] or parameter.sort.gives
    return (
        shorter
        if plain
        or not desk.ctx.holds(is_positive_definite(parameter))
        or desk.ctx.holds(is_positive_definite(shorter))
        else parameter
    )
