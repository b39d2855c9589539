"""Integrating the parameters out of the mixture model.

The number of integrals is the number of clusters, which is a symbol. So they are taken one at a time.
"""

from dpmath.proof import Abbreviation, Proof, define, result, single_out, swap
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import (
    Eq,
    ForAll,
    IntegralOverSpace,
    Lambda,
    Product,
    cases,
    converges,
    indicator,
    label,
)
from dpmath.theory.ewens import crp, ewens_formula
from dpmath.theory.mixture import G0, c, collapsed, densities, evidence, joint, n, p, phi, theta, x
from dpmath.theory.symbols import alpha, i, j, k, m, s

_model = (x, alpha, p, G0)


def _fit(block: Term, parameter: Term) -> Term:
    """The density of a cluster's parameter and its items."""
    return G0(parameter) * Product(k, 1, n, p(x[k], parameter) ** indicator(Eq(label(s, k), block)))


def _integrated(count: Term) -> Term:
    return Product(i, 1, count, evidence(s, i, x, p, G0))


partly_collapsed = Abbreviation(
    "partly_collapsed",
    (m, theta, s, *_model),
    crp(s, alpha) * _integrated(m) * Product(i, m + 1, c, _fit(i, theta[i])),
    tex=r"D_{#1}(#3, #2, #4)",
    domain=[m >= 0, m <= c],
)
halfway = define(
    "mixture.partly_collapsed",
    partly_collapsed,
    title="Between the joint density and the collapsed one",
    text="The first $m$ clusters bring their marginal likelihoods, and the others still have parameters.",
)
_exist = ForAll(i, 1, c, converges(evidence(s, i, x, p, G0)))


@result(
    "mixture.by_cluster",
    joint(s, theta, *_model),
    partly_collapsed(0, theta, s, *_model),
    given=[*densities, _exist],
    title="The joint density, cluster by cluster",
)
def by_cluster(proof: Proof) -> None:
    """Each parameter stands in one cluster's factor, and nowhere else."""
    prior = crp(s, alpha) * Product(i, 1, c, G0(theta[i]))
    power = p(x[k], theta[i]) ** indicator(Eq(label(s, k), i))
    proof.step(
        prior * Product(k, 1, n, Product(i, 1, c, power)),
        by=[joint, single_out(label(s, k))],
        why="Give each item a factor for every cluster. All but its own are 1.",
    )
    proof.step(prior * Product(i, 1, c, Product(k, 1, n, power)), by=swap, why="Multiply in the other order.")
    proof.qed(by=partly_collapsed, why="Join the two products over the clusters.")


@result(
    "mixture.integrate_one",
    IntegralOverSpace(phi, partly_collapsed(j - 1, Lambda(i, cases(Eq(i, j), phi, theta[i])), s, *_model)),
    partly_collapsed(j, theta, s, *_model),
    given=[*densities, j >= 1, j <= c, _exist],
    title="Integrating out one parameter",
)
def integrate_one(proof: Proof) -> None:
    r"""On the left, $\phi$ stands in the place of $\theta_j$. The integral takes $D$ one step on."""
    proof.note(crp(s, alpha) > 0, by=ewens_formula)
    before, after = crp(s, alpha) * _integrated(j - 1), Product(i, j + 1, c, _fit(i, theta[i]))
    proof.step(
        IntegralOverSpace(phi, before * _fit(j, phi) * after),
        by=[partly_collapsed, single_out(j)],
        why="Take out the factor of cluster $j$.",
    )
    proof.step(
        before * evidence(s, j, x, p, G0) * after,
        by=evidence,
        why=r"No other holds $\phi$, and its integral is the cluster's marginal likelihood.",
    )
    proof.qed(by=partly_collapsed, why="Put that with the earlier ones.")


@result(
    "mixture.marginal",
    partly_collapsed(c, theta, s, *_model),
    collapsed(s, *_model),
    given=[*densities, _exist],
    title="The collapsed density is the marginal of the joint density",
)
def marginal(proof: Proof) -> None:
    r"""The joint density is $D_0$. Integrating over $\theta_1, \dots, \theta_c$ in turn leads to $D_c$."""
    proof.qed(by=[partly_collapsed, collapsed], why="No cluster has a parameter left.")
