"""The mean and the covariance of Student's t in any dimension.

Both come from the mixture of normal distributions. Two integrals may be swapped only if the integrand is not
negative, so each moment is written as a difference of two squares.
"""

from dpmath.proof import Proof, linearity, result, swap
from dpmath.proof.terms import INFINITY, PI, Term, TermLike, add
from dpmath.proof.terms.constructors import (
    Always,
    ForAll,
    Gamma,
    Integral,
    IntegralOverSpace,
    converges,
    det,
    exp,
    identity,
    real,
    sqrt,
    tr,
    zeros,
)
from dpmath.theory.axioms import gamma_integral, quad
from dpmath.theory.concentration import gamma_density
from dpmath.theory.gaussian import normal, outer
from dpmath.theory.law_normal import gaussian_quadratic
from dpmath.theory.law_student import nu, u
from dpmath.theory.laws import E
from dpmath.theory.normal_wishart_predictive import student_t
from dpmath.theory.symbols import Sigma, a, d, matrix, mu, vector
from dpmath.theory.symbols import x_new as x

p, v, B, M = real("p"), vector("v"), matrix("B"), matrix("M")
law, _weight = student_t(x, nu, mu, Sigma), gamma_density(u, nu / 2, nu / 2)


def _over_u(integrand: Term) -> Term:
    return Integral(u, 0, INFINITY, integrand)


@result(
    "gaussian.quadratic_multiple",
    IntegralOverSpace(x, a * quad(x - v, B) * normal(x, mu, Sigma)),
    a * (tr(B * Sigma) + quad(mu - v, B)),
    title="The mean of a multiple of a quadratic form",
)
def quadratic_multiple(proof: Proof) -> None:
    """The constant comes out."""
    proof.qed(by=gaussian_quadratic, why="The mean of the form is known.")


def _square(p: TermLike, M: Term, v: Term) -> Term:
    return u**p * _weight * quad(x - (mu - v / sqrt(u)), M.T * M) * normal(x, mu, Sigma / u)


_constant = (nu / 2) ** (nu / 2) / (Gamma(nu / 2) * (2 * PI) ** (d / 2) * det(Sigma) ** (1 / 2))
_rate, _shape = (nu + quad(x - mu, Sigma.inv)) / 2, (nu + d) / 2 + p
# The square has three terms, each with its own power of u.
_terms = {
    _shape: quad(x - mu, M.T * M),
    _shape - 1 / 2: 2 * (v.T * M.T * M * (x - mu)),
    _shape - 1: quad(v, M.T * M),
}


@result(
    "student.square_at_a_point",
    _over_u(_square(p, M, v)),
    _constant * add(*(each * Gamma(shape) / _rate**shape for shape, each in _terms.items())),
    given=[nu / 2 + p > 1],
    title="A square under Student's mixture, with the scale integrated out",
)
def square_at_a_point(proof: Proof) -> None:
    """Above all, it converges for every $x$."""
    parts = (each * _over_u(u ** (shape - 1) * exp(-_rate * u)) for shape, each in _terms.items())
    proof.step(
        _constant * add(*parts), by=linearity, why="Multiply out the square, and integrate term by term."
    )
    proof.qed(by=[gamma_integral.at(a=shape, b=_rate) for shape in _terms], why="Each is a Gamma integral.")


_spread = tr(M * Sigma * M.T) + quad(v, M.T * M)


@result(
    "student.square",
    IntegralOverSpace(x, _over_u(_square(p, M, v))),
    _spread * Gamma(nu / 2 + p - 1) / (Gamma(nu / 2) * (nu / 2) ** (p - 1)),
    given=[nu / 2 + p > 1],
    title="The mean of a square under Student's mixture",
)
def student_square(proof: Proof) -> None:
    """Given the scale $u$, it is the mean of a quadratic form under a normal distribution."""
    square = _square(p, M, v)
    given_u = quadratic_multiple.at(a=u**p * _weight, v=mu - v / sqrt(u), B=M.T * M, Sigma=Sigma / u)
    proof.note(Always(x, converges(_over_u(square))), by=square_at_a_point)
    proof.note(ForAll(u, 0, INFINITY, converges(IntegralOverSpace(x, square))), by=given_u)
    proof.step(
        _over_u(IntegralOverSpace(x, square)), by=swap, why="No square is negative, so swap the integrals."
    )
    proof.step(_over_u(_spread * u ** (p - 1) * _weight), by=given_u, why="The inner one is known.")
    proof.step(_spread * _over_u(u ** (p - 1) * _weight), by=linearity, why="Take out the constant.")
    proof.qed(by=gamma_integral.at(a=nu / 2 + p - 1, b=nu / 2), why="This is the Gamma integral.")


def _by_two_squares(proof: Proof, p: TermLike, *squares: tuple[Term, Term]) -> None:
    first, second = (_over_u(_square(p, *each)) for each in squares)
    proof.step(
        IntegralOverSpace(x, (first - second) / 4),
        by=square_at_a_point.at(p=p),
        why="Write the density as a mixture, and what multiplies it as a difference of two squares.",
    )
    proof.step(
        (IntegralOverSpace(x, first) - IntegralOverSpace(x, second)) / 4,
        by=linearity,
        why="Integrate term by term.",
    )
    proof.qed(by=[student_square.at(p=p, M=M, v=v) for M, v in squares], why="Both are known.")


@result(
    "student.deviation",
    E(x - mu, law),
    zeros(d),
    given=[nu > 1],
    title="The mean of Student's t, in any dimension",
)
def student_deviation(proof: Proof) -> None:
    r"""So the mean of $x$ is $\mu$."""
    _by_two_squares(proof.probe(v), 1 / 2, (identity(d), v), (identity(d), -v))


@result(
    "student.scatter",
    E(outer(x - mu), law),
    nu / (nu - 2) * Sigma,
    given=[nu > 2],
    title="The covariance of Student's t, in any dimension",
)
def student_scatter(proof: Proof) -> None:
    r"""It is more than the scale matrix $\Sigma$, and tends to it as $\nu$ grows."""
    _by_two_squares(proof.probe(B), 0, (identity(d) + B, zeros(d)), (identity(d) - B, zeros(d)))
