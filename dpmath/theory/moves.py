"""What the compiled sampler relies on."""

import math

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms import PI
from dpmath.proof.terms.constructors import (
    Always,
    Gamma,
    Product,
    Sum,
    cases,
    det,
    exp,
    identity,
    is_positive_definite,
    positive,
    real,
    sqrt,
)
from dpmath.proof.terms.functions import multigamma
from dpmath.theory import adapters
from dpmath.theory.axioms import determinant_lemma, quad
from dpmath.theory.gaussian import normal, outer, sample_mean
from dpmath.theory.normal_wishart import (
    G0,
    S_q,
    evidence,
    evidence_with,
    likelihood,
    mu_c,
    nw_marginal,
    nw_normalised,
    over_parameters,
    posterior_mean,
    posterior_scale,
)
from dpmath.theory.normal_wishart_predictive import half_step
from dpmath.theory.symbols import (
    S,
    Sigma,
    beta,
    d,
    family,
    k,
    matrix,
    mu,
    mu0,
    n,
    nu,
    vector,
    x,
    x_new,
)

_proper = [n >= 0, beta > 0]
running_mean = Abbreviation(
    "mu_n",
    (x, n, mu0, beta),
    (Sum(k, 1, n, x[k]) + beta * mu0) / (n + beta),
    tex=r"\mu_{#2}(#1, #3, #4)",
    short=r"\mu_{#2}",
    domain=_proper,
)
mu_n = running_mean(x, n, mu0, beta)
running_scale = Abbreviation(
    "S_n",
    (x, n, mu0, beta, S),
    (S.inv + Sum(k, 1, n, outer(x[k] - mu_n)) + beta * outer(mu0 - mu_n)).inv,
    tex=r"S_{#2}(#1, #3, #4, #5)",
    short="S_{#2}",
    domain=[*_proper, is_positive_definite(S)],
)
S_n = running_scale(x, n, mu0, beta, S)
mean_so_far = define(
    "update.running_mean",
    running_mean,
    title="The posterior mean of a cluster that may be empty",
    text=r"It needs no $\bar{x}$, so it has a value for $n = 0$ too.",
)
scale_so_far = define(
    "update.running_scale",
    running_scale,
    title="The posterior scale of a cluster that may be empty",
    text=r"The scatter is taken about $\mu_n$, and $\mu_0$ counts as $\beta$ points.",
)


@result("update.same_mean", mu_n, cases(n >= 1, mu_c, mu0), title="The running mean is the posterior mean")
def same_mean(proof: Proof) -> None:
    """With no points, the posterior is the prior."""
    some, none = proof.cases(n >= 1)
    some.qed(by=[running_mean, posterior_mean, sample_mean], why=r"The points add up to $n\bar{x}$.")
    none.qed(by=running_mean, why=r"The sum is empty, and $\beta$ cancels.")


@result("update.same_scale", S_n, cases(n >= 1, S_q, S), title="The running scale is the posterior scale")
def same_scale(proof: Proof) -> None:
    """With no points, the posterior is the prior."""
    some, none = proof.cases(n >= 1)
    some.qed(by=[running_scale, posterior_scale], why="Multiply out the two matrices that are inverted.")
    none.qed(by=[running_scale, same_mean], why=r"Only $S^{-1}$ is left.")


_last = x[n + 1]
_mu_after, _S_after = (each.subs({n: n + 1}) for each in (mu_n, S_n))
_gain, _loss = (n + beta) / (n + beta + 1), (n + beta + 1) / (n + beta)


@result(
    "update.mean", _mu_after, mu_n + (_last - mu_n) / (n + beta + 1), title="The mean after one more point"
)
def update_mean(proof: Proof) -> None:
    """The mean moves towards the newcomer by one part in the total weight."""
    proof.qed(by=running_mean, why="Both sides are the weighted sum of all the points over $n + \\beta + 1$.")


@result(
    "update.scale",
    _S_after.inv,
    S_n.inv + _gain * outer(_last - mu_n),
    title="The scale after one more point",
)
def update_scale(proof: Proof) -> None:
    """A newcomer adds a matrix of rank one, so a cluster never has to be summed up afresh."""
    proof.qed(
        by=[running_scale, running_mean],
        why="Multiply out both sides, in terms of the sums of $x_k$ and of $x_k x_k^\\top$.",
    )


@result(
    "update.removal",
    S_n.inv,
    _S_after.inv - _loss * outer(_last - _mu_after),
    title="The scale without one point",
)
def update_removal(proof: Proof) -> None:
    """The same update backwards, from what the cluster holds while the point is still in it."""
    proof.step(_S_after.inv - _gain * outer(_last - mu_n), by=update_scale, why="Undo the update.")
    proof.qed(by=update_mean, why="The point is nearer to the mean that includes it, by a fixed factor.")


u, v, b = vector("u"), vector("v"), vector("b")
t, w, z, g = real("t"), real("w"), real("z"), real("g")
_stretch = 1 + t * quad(v, S)


@result(
    "update.determinant",
    det(S.inv + t * outer(v)),
    _stretch / det(S),
    title="The determinant after an update",
)
def update_determinant(proof: Proof) -> None:
    """One quadratic form gives the new determinant, whether a point comes or goes."""
    proof.qed(by=determinant_lemma.at(A=S.inv, u=t * v, v=v), why="The matrix that is added has rank one.")


@result(
    "update.inverse",
    (S.inv + t * outer(v)) * (S - t * outer(S * v) / _stretch),
    identity(d),
    given=[_stretch > 0],
    title="The Sherman–Morrison formula",
)
def update_inverse(proof: Proof) -> None:
    """The inverse changes by a matrix of rank one as well."""
    proof.step(
        identity(d) + (t - (t + t**2 * quad(v, S)) / _stretch) * v * (S * v).T,
        why="Multiply out. All but the first term are multiples of one matrix.",
    )
    proof.qed(why="The multiples add up to zero.")


_g_next = g + t * w * z**2


@result(
    "update.factor",
    w * outer(u) + t / g * outer(b) - t / _g_next * outer(b + w * z * u),
    w * g / _g_next * outer(u - t * z / g * b),
    given=[g > 0, _g_next > 0],
    title="Updating a factorisation one term at a time",
)
def update_factor(proof: Proof) -> None:
    r"""Let $S$ be a sum of terms $w\,u u^\top$, with $z = u^\top v$. Start from $g = 1$ and $b = 0$, and
    apply this to each term in turn. The left sides telescope to the Sherman–Morrison formula, and the right
    sides are the new terms.
    """
    proof.qed(why=r"Compare the coefficients of $u u^\top$, $u b^\top$, $b u^\top$ and $b b^\top$.")


marginal = Abbreviation(
    "marginal",
    (n, x, mu0, beta, nu, S),
    evidence_with(S_n),
    tex=r"p(#2_1, \dots, #2_{#1})",
    domain=[n >= 0],
)
marginal_of_first = define(
    "update.marginal",
    marginal,
    title="The marginal likelihood of the first points",
    text="A name for the closed form of the Normal-Wishart marginal likelihood.",
)


@result(
    "update.same_marginal",
    over_parameters(likelihood * G0),
    marginal(n, x, mu0, beta, nu, S),
    title="The marginal likelihood of a cluster that may be empty",
)
def same_marginal(proof: Proof) -> None:
    """For no points it is 1."""
    some, none = proof.cases(n >= 1)
    some.step(evidence, by=nw_marginal, why="This is the Normal-Wishart marginal likelihood.")
    some.qed(by=[marginal, same_scale], why="Here $S_n = S_q$.")
    none.step(1, by=nw_normalised, why="The likelihood is an empty product, and the prior has mass 1.")
    none.qed(by=[marginal, same_scale], why="With $S_0 = S$, every factor is 1.")


_with_over_without = marginal(n + 1, x, mu0, beta, nu, S) / marginal(n, x, mu0, beta, nu, S)
_front = ((n + beta) / ((n + beta + 1) * PI)) ** (d / 2)
_constant = _front * (Gamma((nu + n + 1) / 2) / Gamma((nu + n + 1 - d) / 2))
_determinants = det(_S_after) ** ((nu + n + 1) / 2) / det(S_n) ** ((nu + n) / 2)
_by_determinants = _constant * _determinants


@result("update.evidence", _with_over_without, _by_determinants, title="A ratio of marginal likelihoods")
def update_evidence(proof: Proof) -> None:
    """The predictive density of a point is the marginal likelihood with it over that without it."""
    gammas = multigamma((nu + n + 1) / 2, d) / multigamma((nu + n) / 2, d)
    proof.step(_front * gammas * _determinants, by=marginal, why="The prior's constants cancel.")
    proof.qed(by=half_step.at(nu=nu + n), why="So do all but two of the Gamma functions.")


_newcomer = 1 + _gain * quad(_last - mu_n, S_n)
_member = 1 - _loss * quad(_last - _mu_after, _S_after)


@result("update.grown", det(_S_after), det(S_n) / _newcomer, title="The determinant with a newcomer")
def grown_determinant(proof: Proof) -> None:
    """It needs only what the cluster holds now."""
    proof.step(1 / det(S_n.inv + _gain * outer(_last - mu_n)), by=update_scale, why="Apply the update.")
    proof.qed(by=update_determinant.at(S=S_n, t=_gain, v=_last - mu_n), why="It has rank one.")


@result("update.shrunk", _member, det(_S_after) / det(S_n), title="The determinant without a member")
def shrunk_determinant(proof: Proof) -> None:
    """It needs only what the cluster holds while the member is still in it."""
    proof.step(
        det(_S_after) * det(_S_after.inv - _loss * outer(_last - _mu_after)),
        by=update_determinant.at(S=_S_after, t=-_loss, v=_last - _mu_after),
        why="The downdate has rank one.",
    )
    proof.qed(by=update_removal, why="It takes the member out.")


@result(
    "update.predictive",
    _with_over_without,
    _constant * det(S_n) ** (1 / 2) * _newcomer ** (-(nu + n + 1) / 2),
    title="The predictive density of a newcomer",
)
def update_predictive(proof: Proof) -> None:
    """For each cluster, an item costs one quadratic form and one power."""
    proof.step(_by_determinants, by=update_evidence, why="Cancel the constants.")
    proof.qed(by=grown_determinant, why="Put in the new determinant.")


@result(
    "update.leave_one_out",
    _with_over_without,
    _constant * det(_S_after) ** (1 / 2) * _member ** ((nu + n) / 2),
    title="The predictive density of a member",
    code={
        "dpmath.samplers.compiled.probes.leave_one_out": lambda f, x, mu0, beta, nu, S: math.exp(
            f(x, adapters.wishart_base(mu0, beta, nu, S))[-1]
        )
    },
)
def leave_one_out(proof: Proof) -> None:
    """The same density, from the cluster that still holds the item. An item that stays changes nothing."""
    proof.step(_by_determinants, by=update_evidence, why="Cancel the constants.")
    proof.qed(by=shrunk_determinant, why="The bracket is the ratio of the two determinants.")


_p = family("p")


@result(
    "update.chain_rule",
    Product(k, 1, n, _p[k] / _p[k - 1]),
    _p[n] / _p[0],
    given=[Always(k, _p[k] > 0)],
    title="The chain rule",
)
def chain_rule(proof: Proof) -> None:
    """If $p_k$ is the marginal likelihood of the first $k$ items, their predictive densities multiply up to
    it.
    """
    none, more = proof.induction(n)
    none.qed(why="Both sides are 1.")
    more.step(proof.start * (_p[n + 1] / _p[n]), why="Take out the last factor.")
    more.qed(by=more.hypothesis, why="$p_n$ cancels.")


_mean, _y, _precision = real("m"), real("y"), positive("p")


@result(
    "update.known_variance",
    normal(_y, _mean, 1 + 1 / _precision),
    sqrt(_precision / (2 * PI * (_precision + 1)))
    * exp(-(_precision + 1) / _precision * (_y - (_mean + (_y - _mean) / (_precision + 1))) ** 2 / 2),
    title="The predictive density of a member, with known variance",
)
def known_variance(proof: Proof) -> None:
    """Along an axis with variance 1, the other members give the mean $m$ with precision $p$. The right side
    needs only the mean and precision that include $y$.
    """
    proof.qed(
        by=normal, why="The distance to the mean that includes $y$ is $p/(p + 1)$ of the distance to $m$."
    )


_A = matrix("A")


@result(
    "update.units",
    normal(_A * (x_new - b), _A * (mu - b), _A * Sigma * _A.T) * det(_A),
    normal(x_new, mu, Sigma),
    given=[det(_A) > 0],
    title="A change of units",
    assumes="A linear map has the Jacobian $|A|$.",
)
def change_of_units(proof: Proof) -> None:
    """In other units each item's density changes by one constant factor, so no partition's probability
    does.
    """
    proof.qed(by=normal, why=r"$A$ cancels from the exponent, and $|A \Sigma A^\top| = |A|^2 |\Sigma|$.")
