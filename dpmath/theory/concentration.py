"""Sampling α by augmentation."""

import math

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import INFINITY, REAL, Term
from dpmath.proof.terms.constructors import (
    Always,
    Gamma,
    Integral,
    converges,
    exp,
    function_sort,
    integer,
    log,
    symbol,
)
from dpmath.proof.terms.functions import AF, Beta
from dpmath.theory import adapters
from dpmath.theory.axioms import beta_integral, gamma_integral
from dpmath.theory.clusters import clusters_pmf, count_law
from dpmath.theory.dirichlet import beta_density
from dpmath.theory.rising import rising_gamma
from dpmath.theory.stirling import stirling1
from dpmath.theory.symbols import a, alpha, b, c, eta, t

n = integer("n", at_least=1)
p = symbol("p", function_sort([REAL], REAL), "p(#1)")
_any_prior = Always(t, p(t) > 0)

gamma_density = Abbreviation(
    "gamma_density",
    (alpha, a, b),
    b**a / Gamma(a) * alpha ** (a - 1) * exp(-b * alpha),
    tex=r"\operatorname{Gamma}(#1; #2, #3)",
    domain=[alpha > 0, a > 0, b > 0],
)
gamma_law = define(
    "gamma.density",
    gamma_density,
    title="The Gamma density",
    text="With shape $a$ and rate $b$.",
    code={
        "dpmath.GammaPrior.log_density": lambda f, alpha, a, b: math.exp(f(adapters.gamma_prior(a, b), alpha))
    },
)


def over_alpha(integrand: Term) -> Term:
    return Integral(alpha, 0, INFINITY, integrand)


def over_eta(integrand: Term) -> Term:
    return Integral(eta, 0, 1, integrand)


@result(
    "alpha.beta_identity",
    Gamma(alpha) / Gamma(alpha + n),
    (alpha + n) * Beta(alpha + 1, n) / (alpha * Gamma(n)),
    title="A ratio of Gamma functions as a Beta function",
)
def beta_identity(proof: Proof) -> None:
    """This is the awkward factor in the likelihood of α, in a form that is an integral."""
    proof.step(
        (alpha + n) * Gamma(alpha + 1) / (alpha * Gamma(alpha + 1 + n)),
        why=r"Use $\Gamma(z) = \Gamma(z + 1)/z$ above and below the line.",
    )
    proof.step(
        (alpha + n) / (alpha * Gamma(n)) * (Gamma(alpha + 1) * Gamma(n) / Gamma(alpha + 1 + n)),
        why=r"Multiply and divide by $\Gamma(n)$.",
    )
    proof.qed(by=Beta, why="The second fraction is a Beta function.")


_eta_kernel = eta**alpha * (1 - eta) ** (n - 1)
_eta_integral = beta_integral.at(a=alpha + 1, b=n)


def augmented(prior: Term) -> Term:
    """The joint density of α and η, up to a constant."""
    return prior * alpha ** (c - 1) * (alpha + n) * _eta_kernel


@result(
    "alpha.likelihood",
    count_law(c, n, alpha),
    stirling1(n, c) / Gamma(n) * alpha ** (c - 1) * (alpha + n) * over_eta(_eta_kernel),
    title="The likelihood of α as an integral",
)
def alpha_likelihood(proof: Proof) -> None:
    r"""The variable of integration $\eta$ will become the auxiliary variable."""
    proof.step(
        stirling1(n, c) * alpha**c / AF(alpha, n), by=clusters_pmf, why="The law of the cluster count."
    )
    proof.step(
        stirling1(n, c) * alpha**c * (Gamma(alpha) / Gamma(alpha + n)),
        by=rising_gamma,
        why="Write the rising factorial with Gamma functions.",
    )
    proof.step(
        stirling1(n, c) / Gamma(n) * alpha ** (c - 1) * (alpha + n) * Beta(alpha + 1, n),
        by=beta_identity,
        why="Turn their ratio into a Beta function.",
    )
    proof.qed(by=_eta_integral, why="Write that as its integral.")


_posterior = p(alpha) * count_law(c, n, alpha)
_marginal = over_eta(augmented(p(alpha)))


@result(
    "alpha.augmented",
    _posterior / over_alpha(_posterior),
    _marginal / over_alpha(_marginal),
    given=[_any_prior, stirling1(n, c) > 0, converges(over_alpha(_posterior))],
    title="The augmented posterior of α",
)
def alpha_augmented(proof: Proof) -> None:
    r"""For any prior $p(\alpha)$ and any possible count $c$, the posterior of $\alpha$ is the marginal of
    a joint density in $\alpha$ and $\eta$.
    """
    proof.note(over_alpha(_posterior) > 0, by=clusters_pmf)
    scaled = stirling1(n, c) / Gamma(n) * _marginal
    proof.step(scaled / over_alpha(scaled), by=alpha_likelihood, why="Write the likelihood as an integral.")
    proof.qed(why=r"The constant is free of $\alpha$, so it cancels.")


@result(
    "alpha.eta",
    augmented(p(alpha)) / _marginal,
    beta_density(eta, alpha + 1, n),
    given=[_any_prior],
    title="The conditional of η",
    code={"dpmath.samplers.alpha.update_log_alpha": adapters.eta_density},
)
def alpha_eta(proof: Proof) -> None:
    r"""Given $\alpha$, the auxiliary variable has a Beta distribution, whatever the prior and the count."""
    proof.step(_eta_kernel / over_eta(_eta_kernel), why=r"All that is free of $\eta$ cancels.")
    proof.step(_eta_kernel / Beta(alpha + 1, n), by=_eta_integral, why="This is the Beta integral.")
    proof.qed(by=beta_density, why="Read off the parameters: each is its exponent plus 1.")


rate = Abbreviation("q", (b, eta), b - log(eta), tex="q(#1, #2)", short="q")
q = rate(b, eta)
mixture_weight = Abbreviation(
    "w", (a, b, c, n, eta), (a + c - 1) / (a + c - 1 + n * q), tex="w(#1, #2, #3, #4, #5)", short="w"
)
w = mixture_weight(a, b, c, n, eta)
updated_rate = define(
    "alpha.rate", rate, title="The rate given η", text=r"It exceeds $b$, since $\log \eta < 0$."
)
first_weight = define(
    "alpha.weight",
    mixture_weight,
    title="The weight of the first component",
    text="A probability, not the odds.",
)

_joint = augmented(gamma_density(alpha, a, b))
_larger, _smaller = alpha ** (a + c - 1) * exp(-q * alpha), alpha ** (a + c - 2) * exp(-q * alpha)


@result(
    "alpha.mixture",
    _joint / over_alpha(_joint),
    w * gamma_density(alpha, a + c, q) + (1 - w) * gamma_density(alpha, a + c - 1, q),
    title="The conditional of α",
    code={"dpmath.samplers.alpha.update_log_alpha": adapters.alpha_density},
)
def alpha_mixture(proof: Proof) -> None:
    r"""Under a Gamma prior, and given $\eta$, $\alpha$ is a mixture of two Gamma distributions."""
    kernel = alpha ** (a + c - 2) * (alpha + n) * exp(-q * alpha)
    proof.step(
        kernel / over_alpha(kernel),
        by=[gamma_density, rate],
        why=r"All that is free of $\alpha$ cancels, and $\eta^\alpha = e^{\alpha \log \eta}$ joins "
        r"the exponential.",
    )
    proof.step(
        (_larger + n * _smaller) / (over_alpha(_larger) + n * over_alpha(_smaller)),
        why=r"Multiply out $\alpha + n$. Each part is the kernel of a Gamma density.",
    )
    proof.step(
        (_larger + n * _smaller) / (Gamma(a + c) / q ** (a + c) + n * Gamma(a + c - 1) / q ** (a + c - 1)),
        by=[gamma_integral.at(a=a + c, b=q), gamma_integral.at(a=a + c - 1, b=q)],
        why="Both are Gamma integrals.",
    )
    proof.qed(
        by=[gamma_density, mixture_weight],
        why=r"Give each kernel its constant. Since $\Gamma(a + c) = (a + c - 1)\,\Gamma(a + c - 1)$, "
        "the two masses are in the ratio $a + c - 1$ to $nq$.",
    )
