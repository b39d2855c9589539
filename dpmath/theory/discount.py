"""Sampling the Pitman–Yor process's α and σ."""

from dpmath.proof import Proof, result
from dpmath.proof.terms import INTEGER, Term
from dpmath.proof.terms.constructors import (
    ForAll,
    Gamma,
    Integral,
    Product,
    Sum,
    blocks,
    exp,
    integer,
    items,
    log,
    size,
)
from dpmath.proof.terms.functions import AF, Beta
from dpmath.theory import model_adapters as models
from dpmath.theory import pitman_yor
from dpmath.theory.axioms import beta_integral, gamma_integral
from dpmath.theory.concentration import gamma_density, over_alpha, over_eta
from dpmath.theory.dirichlet import beta_density
from dpmath.theory.pitman_yor import py_formula
from dpmath.theory.rising import rising_gamma
from dpmath.theory.symbols import a, alpha, b, c, eta, family, i, j, k, m, s

n = integer("n", at_least=2)
sigma = pitman_yor.sigma


def _eta_kernel(count: Term) -> Term:
    return eta**alpha * (1 - eta) ** (count - 2)


@result(
    "py.denominator",
    1 / AF(alpha + 1, n - 1),
    over_eta(_eta_kernel(n)) / Gamma(n - 1),
    title="The Pitman–Yor denominator as an integral",
)
def py_denominator(proof: Proof) -> None:
    r"""The variable of integration $\eta$ will be an auxiliary variable."""
    proof.step(Gamma(alpha + 1) / Gamma(alpha + n), by=rising_gamma, why="Write it with Gamma functions.")
    proof.step(Beta(alpha + 1, n - 1) / Gamma(n - 1), by=Beta, why="That is two thirds of a Beta function.")
    proof.qed(by=beta_integral.at(a=alpha + 1, b=n - 1), why="Write that as its integral.")


_y, _z = integer("y"), integer("z")
_opened = Product(i, 1, blocks(s) - 1, Sum(_y, 0, 1, alpha**_y * (i * sigma) ** (1 - _y)))
_joined = Product(
    i, 1, blocks(s), Product(j, 1, size(s, i) - 1, Sum(_z, 0, 1, (1 - sigma) ** _z * (j - 1) ** (1 - _z)))
)


@result(
    "py.augmented",
    pitman_yor.pitman_yor(s, alpha, sigma),
    _opened * _joined * (over_eta(_eta_kernel(items(s))) / Gamma(items(s) - 1)),
    given=[items(s) >= 2],
    title="The Pitman–Yor formula, augmented",
)
def py_augmented(proof: Proof) -> None:
    r"""Leave the sums and the integral undone, and each becomes an auxiliary variable. Given $\alpha$ and
    $\sigma$ these are independent, and each $y$ or $z$ picks one of its two terms in proportion to its size.
    """
    opened = Product(i, 1, blocks(s) - 1, alpha + i * sigma)
    joined = Product(i, 1, blocks(s), Product(j, 1, size(s, i) - 1, j - sigma))
    below = AF(alpha + 1, items(s) - 1)
    proof.step(opened * joined / below, by=py_formula, why="Write out each table's rising factorial.")
    proof.step(
        _opened * _joined * (1 / below),
        why=r"Each factor is a sum of two terms: $\alpha$ and $i\sigma$, or $1 - \sigma$ and $j - 1$.",
    )
    proof.qed(by=py_denominator.at(n=items(s)), why="The denominator is an integral.")


@result(
    "py.eta",
    _eta_kernel(n) / over_eta(_eta_kernel(n)),
    beta_density(eta, alpha + 1, n - 1),
    title="The conditional of η, with a discount",
    code={"dpmath.PitmanYor.redraw": models.eta_density},
)
def py_eta(proof: Proof) -> None:
    r"""On the left are the only factors of the augmented density that hold $\eta$."""
    proof.qed(
        by=[beta_integral.at(a=alpha + 1, b=n - 1), beta_density],
        why="The Beta integral supplies the constant of a Beta density.",
    )


y, z = family("y", of=INTEGER), family("z", of=INTEGER)
_each_y = ForAll(i, 1, c - 1, (y[i] >= 0) & (y[i] <= 1))
_each_z = ForAll(k, 1, m, (z[k] >= 0) & (z[k] <= 1))
_with_alpha = gamma_density(alpha, a, b) * eta**alpha * Product(i, 1, c - 1, alpha ** y[i])
_shape, _rate = a + Sum(i, 1, c - 1, y[i]), b - log(eta)


@result(
    "py.alpha",
    _with_alpha / over_alpha(_with_alpha),
    gamma_density(alpha, _shape, _rate),
    given=[_each_y],
    title="The conditional of α, with a discount",
    code={"dpmath.PitmanYor.redraw": models.alpha_density},
)
def py_alpha(proof: Proof) -> None:
    r"""A Gamma prior, times the factors of the augmented density that hold $\alpha$. Each $y_i$ is 0 or 1."""
    kernel = alpha ** (_shape - 1) * exp(-_rate * alpha)
    proof.step(
        kernel / over_alpha(kernel),
        by=gamma_density,
        why=r"The powers of $\alpha$ add, and $\eta^\alpha = e^{\alpha \log \eta}$ joins the exponential.",
    )
    proof.qed(
        by=[gamma_integral.at(a=_shape, b=_rate), gamma_density],
        why="The Gamma integral supplies the constant of a Gamma density.",
    )


_with_sigma = (
    beta_density(sigma, a, b)
    * Product(i, 1, c - 1, (i * sigma) ** (1 - y[i]))
    * Product(k, 1, m, (1 - sigma) ** z[k])
)
_first, _second = a + Sum(i, 1, c - 1, 1 - y[i]), b + Sum(k, 1, m, z[k])


@result(
    "py.discount",
    _with_sigma / Integral(sigma, 0, 1, _with_sigma),
    beta_density(sigma, _first, _second),
    given=[sigma > 0, _each_y, _each_z],
    title="The conditional of the discount",
    code={"dpmath.PitmanYor.redraw": models.discount_density},
)
def py_discount(proof: Proof) -> None:
    r"""A Beta prior, times the factors of the augmented density that hold $\sigma$. Each of the $m$ customers
    who joined a table has one $z_k$, which like each $y_i$ is 0 or 1.
    """
    kernel = sigma ** (_first - 1) * (1 - sigma) ** (_second - 1)
    proof.step(
        kernel / Integral(sigma, 0, 1, kernel),
        by=beta_density,
        why=r"Collect the powers. All that is free of $\sigma$ cancels.",
    )
    proof.qed(
        by=[beta_integral.at(a=_first, b=_second), beta_density],
        why="The Beta integral supplies the constant of a Beta density.",
    )
