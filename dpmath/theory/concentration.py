"""Sampling α by augmentation."""

import math

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import INFINITY, REAL, Term
from dpmath.proof.terms.constructors import (
    Eq,
    ForAll,
    Gamma,
    Integral,
    Lambda,
    Ne,
    SumOverPartitions,
    blocks,
    converges,
    exp,
    function_sort,
    indicator,
    integer,
    log,
    symbol,
)
from dpmath.proof.terms.functions import AF, Beta
from dpmath.theory import adapters
from dpmath.theory.axioms import beta_integral, gamma_integral
from dpmath.theory.clusters import clusters_pmf, count_law
from dpmath.theory.dirichlet import beta_density
from dpmath.theory.ewens import crp, ewens_formula, ewens_normalised
from dpmath.theory.rising import rising_gamma
from dpmath.theory.stirling import stirling1, weight
from dpmath.theory.symbols import a, alpha, b, c, eta, s, t

n = integer("n", at_least=1)
p = symbol("p", function_sort([REAL], REAL), "p(#1)")
_any_prior = ForAll(t, 0, INFINITY, p(t) >= 0)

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


_likelihood, _possible = count_law(c, n, alpha), stirling1(n, c) > 0
_posterior = p(alpha) * _likelihood
_marginal = over_eta(augmented(p(alpha)))


_constant = Gamma(n) / stirling1(n, c)


@result(
    "alpha.marginal", _marginal, _constant * _posterior, given=[_possible], title="Integrating η out again"
)
def alpha_marginal(proof: Proof) -> None:
    r"""What remains is prior times likelihood, up to a constant that is free of $\alpha$."""
    excluded, allowed = proof.cases(Eq(p(alpha), 0))
    excluded.qed(why="Both sides are 0.")
    allowed.note(converges(over_eta(_eta_kernel)), by=_eta_integral)
    allowed.qed(by=alpha_likelihood, why=r"Take out all that is free of $\eta$. The likelihood remains.")


@result(
    "alpha.augmented",
    _posterior / over_alpha(_posterior),
    _marginal / over_alpha(_marginal),
    given=[_any_prior, _possible, converges(over_alpha(_posterior)), over_alpha(_posterior) > 0],
    title="The augmented posterior of α",
)
def alpha_augmented(proof: Proof) -> None:
    r"""For any prior $p$ on the positive numbers, and any count $c$ that is possible under it, the posterior
    of $\alpha$ is the marginal of a joint density in $\alpha$ and $\eta$.
    """
    proof.note(over_alpha(_marginal) > 0, by=alpha_marginal)
    scaled = _constant * _posterior
    proof.step(
        scaled / over_alpha(scaled), why=r"Multiply above and below by a constant that is free of $\alpha$."
    )
    proof.qed(
        by=alpha_marginal, why=r"Write the likelihood as an integral over $\eta$, and take the prior inside."
    )


_gamma_prior = gamma_density(alpha, a, b)
_this_count = stirling1(n, c) * (alpha**c / AF(alpha, n))
_other_counts = SumOverPartitions(
    s, n, indicator(Ne(blocks(s), c)) * (alpha ** blocks(s) * weight(s) / AF(alpha, n))
)


@result("alpha.some_count", _this_count + _other_counts, 1, title="This count or another")
def some_count(proof: Proof) -> None:
    """The first term is the chance of $c$ clusters, and the second that of any other number."""
    proof.step(
        _likelihood + SumOverPartitions(s, n, indicator(Ne(blocks(s), c)) * crp(s, alpha)),
        by=[clusters_pmf, ewens_formula],
        why="Both are sums of the Ewens formula.",
    )
    proof.step(SumOverPartitions(s, n, crp(s, alpha)), by=count_law, why="Each partition is in one of them.")
    proof.qed(by=ewens_normalised, why="The probabilities sum to 1.")


_either = over_alpha(_gamma_prior * _this_count) + over_alpha(_gamma_prior * _other_counts)


@result("alpha.proper", _either, 1, given=[_possible], title="A Gamma prior gives a proper posterior")
def proper(proof: Proof) -> None:
    """Neither integral is negative, so both are finite. The first is the posterior's constant."""
    proof.step(over_alpha(_gamma_prior * (_this_count + _other_counts)), why="Join the two integrals.")
    proof.step(over_alpha(_gamma_prior), by=some_count, why="The bracket is 1.")
    proof.qed(by=[gamma_density, gamma_integral], why="This is the Gamma integral, over its own value.")


_gamma_posterior, _gamma_marginal = _gamma_prior * _likelihood, over_eta(augmented(_gamma_prior))


@result(
    "alpha.augmented_gamma",
    _gamma_posterior / over_alpha(_gamma_posterior),
    _gamma_marginal / over_alpha(_gamma_marginal),
    given=[_possible],
    title="The augmented posterior under a Gamma prior",
)
def augmented_gamma(proof: Proof) -> None:
    """A Gamma prior meets the conditions, whatever its shape and rate."""
    prior = Lambda(t, gamma_density(t, a, b))
    proof.note(converges(_either), by=proper)
    proof.note(over_alpha(_gamma_posterior) > 0, by=clusters_pmf)
    proof.note(converges(over_alpha(_gamma_posterior)), by=clusters_pmf)
    proof.qed(by=alpha_augmented.at(p=prior), why="The posterior's constant is positive and finite.")


@result(
    "alpha.eta",
    augmented(p(alpha)) / _marginal,
    beta_density(eta, alpha + 1, n),
    given=[p(alpha) > 0],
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
