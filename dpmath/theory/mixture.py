"""The mixture model's assignment probabilities.

They hold for any likelihood and base measure. Each is proved for the last item, which is enough
because the items are exchangeable.
"""

from dpmath.proof import Abbreviation, Proof, Result, define, result, single_out
from dpmath.proof.terms import POINT, REAL, Term
from dpmath.proof.terms.constructors import (
    Always,
    Eq,
    ForAll,
    IntegralOverSpace,
    Lambda,
    Product,
    Sum,
    blocks,
    cases,
    converges,
    function_sort,
    indicator,
    items,
    join,
    label,
    open_block,
    size,
    symbol,
)
from dpmath.theory.ewens import crp, ewens_formula
from dpmath.theory.symbols import alpha, family, i, j, k, s

PLACED_LAST = "The item to be placed is numbered last. The items are exchangeable, so any of them may be."

n, c = items(s), blocks(s)
x, theta = family("x", of=POINT), family("theta", of=POINT)
y, phi = symbol("y", POINT), symbol("phi", POINT)
p = symbol("p", function_sort([POINT, POINT], REAL), r"p(#1 \mid #2)")
G0 = symbol("G0", function_sort([POINT], REAL), "G_0(#1)")

densities = [Always(y, Always(phi, p(y, phi) > 0)), Always(phi, G0(phi) > 0)]
_a_cluster = [j >= 1, j <= c]
_last = x[n + 1]

joint = Abbreviation(
    "joint",
    (s, theta, x, alpha, p, G0),
    crp(s, alpha) * Product(i, 1, c, G0(theta[i])) * Product(k, 1, n, p(x[k], theta[label(s, k)])),
    tex=r"p(#1, #2, #3)",
)
joint_density = define(
    "mixture.joint",
    joint,
    title="The mixture model",
    text="Seat the items, give each cluster a parameter from $G_0$, "
    "and draw each item given its cluster's parameter.",
)


def _joint(partition: Term, parameters: Term = theta) -> Term:
    return joint(partition, parameters, x, alpha, p, G0)


joint_with_new = Abbreviation(
    "joint_with_new",
    (s, theta, phi, x, alpha, p, G0),
    _joint(open_block(s), Lambda(i, cases(i <= c, theta[i], phi))),
    tex=r"p(#1 \oplus \text{new}, (#2, #3), #4)",
)
new_cluster_density = define(
    "mixture.joint_with_new",
    joint_with_new,
    title="The joint density with one more cluster",
    text=r"The last item is alone in a new cluster, whose parameter $\phi$ is added to the list $\theta$.",
)
joint_opened = Abbreviation(
    "joint_opened",
    (s, theta, x, alpha, p, G0),
    IntegralOverSpace(phi, joint_with_new(s, theta, phi, x, alpha, p, G0)),
    tex=r"p(#1 \oplus \text{new}, #2, #3)",
)
prior_predictive = Abbreviation(
    "prior_predictive", (y, p, G0), IntegralOverSpace(phi, p(y, phi) * G0(phi)), tex="p(#1)"
)
opened_density = define(
    "mixture.joint_opened",
    joint_opened,
    title="The joint density for the new seat",
    text=r"The new cluster's parameter $\phi$ is not among those given, so it is integrated out.",
)
one_item_density = define(
    "mixture.prior_predictive",
    prior_predictive,
    title="The density of an item from a new cluster",
    text="The fit of an observation $y$, averaged over every parameter that $G_0$ might supply.",
)
_opening = joint_opened(s, theta, x, alpha, p, G0)
_prior_predictive = prior_predictive(_last, p, G0)
_new_exists = converges(_prior_predictive)


@result(
    "mixture.joining",
    _joint(join(s, j)),
    _joint(s) / (alpha + n) * (size(s, j) * p(_last, theta[j])),
    given=[*densities, *_a_cluster],
    title="The joint density when an item joins a cluster",
)
def joining(proof: Proof) -> None:
    """The prior gains the seating probability, and the likelihood gains one density."""
    earlier = Product(i, 1, c, G0(theta[i])) * Product(k, 1, n, p(x[k], theta[label(s, k)]))
    proof.step(
        crp(join(s, j), alpha) * earlier * p(_last, theta[j]),
        by=joint,
        why="The clusters and the first $n$ items are as they were. Take out the last item's density.",
    )
    proof.step(
        crp(s, alpha) * (size(s, j) / (alpha + n)) * earlier * p(_last, theta[j]),
        by=crp,
        why=r"By the seating rule, the last item joins cluster $j$ with probability $n_j/(\alpha + n)$.",
    )
    proof.qed(by=joint, why="The other factors are the joint density of the first $n$ items.")


@result(
    "mixture.opening",
    _opening,
    _joint(s) / (alpha + n) * (alpha * _prior_predictive),
    given=[*densities, _new_exists],
    title="The joint density when an item opens a cluster",
)
def opening(proof: Proof) -> None:
    r"""In place of a size there is $\alpha$, and in place of a cluster's fit there is the average fit."""
    earlier = Product(i, 1, c, G0(theta[i])) * Product(k, 1, n, p(x[k], theta[label(s, k)]))
    proof.note(crp(s, alpha) > 0, by=ewens_formula)
    proof.step(
        IntegralOverSpace(phi, crp(s, alpha) * (alpha / (alpha + n)) * earlier * p(_last, phi) * G0(phi)),
        by=[joint_opened, joint_with_new, joint, crp],
        why="Apply the seating rule, and take out the factors of the last cluster and the last item.",
    )
    proof.qed(
        by=[joint, prior_predictive],
        why=r"Only the last two factors hold $\phi$. The rest leave the integral.",
    )


_seats = Sum(i, 1, c, _joint(join(s, i))) + _opening
_weights = Sum(i, 1, c, size(s, i) * p(_last, theta[i])) + alpha * _prior_predictive


def _normalise(proof: Proof, common: Term, weight: Term, weights: Term, by: list[Result]) -> None:
    proof.note(crp(s, alpha) > 0, by=ewens_formula)
    proof.step(
        common / (alpha + n) * weight / (common / (alpha + n) * weights),
        by=by,
        why="Every seat's joint density is one common factor times a weight.",
    )
    proof.qed(why="The common factor cancels.")


@result(
    "mixture.assignment",
    _joint(join(s, j)) / _seats,
    size(s, j) * p(_last, theta[j]) / _weights,
    given=[*densities, *_a_cluster, _new_exists],
    title="The assignment probability",
    assumes=PLACED_LAST,
)
def assignment(proof: Proof) -> None:
    """The chance that item $n + 1$ is in cluster $j$, given all else. The sizes $n_i$ leave that item out."""
    _normalise(proof, _joint(s), size(s, j) * p(_last, theta[j]), _weights, [joining, opening])


@result(
    "mixture.assignment_new",
    _opening / _seats,
    alpha * _prior_predictive / _weights,
    given=[*densities, _new_exists],
    title="The probability of a new cluster",
    assumes=PLACED_LAST,
)
def assignment_new(proof: Proof) -> None:
    r"""A new cluster weighs $\alpha$ times the prior predictive density."""
    _normalise(proof, _joint(s), alpha * _prior_predictive, _weights, [joining, opening])


def _members(partition: Term, block: Term) -> Term:
    return Product(k, 1, items(partition), p(x[k], phi) ** indicator(Eq(label(partition, k), block)))


evidence = Abbreviation(
    "evidence",
    (s, i, x, p, G0),
    IntegralOverSpace(phi, _members(s, i) * G0(phi)),
    tex=r"p(X_{#2}(#1))",
    short="p(X_{#2})",
)
grown_evidence = Abbreviation(
    "grown_evidence",
    (s, i, x, p, G0),
    IntegralOverSpace(phi, _members(s, i) * p(_last, phi) * G0(phi)),
    tex=r"p(X_{#2}(#1), #3_{n+1})",
    short="p(X_{#2}, x_{n+1})",
)


def _evidence(partition: Term, block: Term) -> Term:
    return evidence(partition, block, x, p, G0)


def _gain(block: Term) -> Term:
    return grown_evidence(s, block, x, p, G0) / _evidence(s, block)


collapsed = Abbreviation(
    "collapsed", (s, x, alpha, p, G0), crp(s, alpha) * Product(i, 1, c, _evidence(s, i)), tex=r"p(#1, #2)"
)
cluster_evidence = define(
    "mixture.evidence",
    evidence,
    title="A cluster's marginal likelihood",
    text="The density of the items $X_i$ of cluster $i$, with their parameter integrated out.",
)
grown_cluster_evidence = define(
    "mixture.grown_evidence",
    grown_evidence,
    title="A cluster's marginal likelihood, with the last item added",
)
collapsed_density = define(
    "mixture.collapsed_joint",
    collapsed,
    title="The mixture model with its parameters integrated out",
    text="Each cluster brings its marginal likelihood.",
)


def _collapsed(partition: Term) -> Term:
    return collapsed(partition, x, alpha, p, G0)


_all_exist = [
    ForAll(i, 1, c, converges(_evidence(s, i))),
    ForAll(i, 1, c, converges(grown_evidence(s, i, x, p, G0))),
]


@result(
    "mixture.collapsed_joining",
    _collapsed(join(s, j)),
    _collapsed(s) / (alpha + n) * (size(s, j) * _gain(j)),
    given=[*densities, *_a_cluster, *_all_exist],
    title="The collapsed density when an item joins a cluster",
)
def collapsed_joining(proof: Proof) -> None:
    """Only cluster $j$'s marginal likelihood changes."""
    proof.step(
        crp(join(s, j), alpha) * grown_evidence(s, j, x, p, G0) * Product(i, 1, c, _evidence(s, i), skip=j),
        by=[collapsed, single_out(j)],
        why="Cluster $j$ gains the last item, and the others are as they were.",
    )
    proof.qed(by=[collapsed, crp], why="Apply the seating rule, and multiply and divide by $p(X_j)$.")


@result(
    "mixture.collapsed_opening",
    _collapsed(open_block(s)),
    _collapsed(s) / (alpha + n) * (alpha * _prior_predictive),
    given=[*densities, _all_exist[0], _new_exists],
    title="The collapsed density when an item opens a cluster",
)
def collapsed_opening(proof: Proof) -> None:
    """The new cluster's marginal likelihood is the prior predictive density."""
    proof.step(
        crp(open_block(s), alpha) * Product(i, 1, c, _evidence(s, i)) * _prior_predictive,
        by=[collapsed, single_out(c + 1)],
        why="The new cluster holds the last item alone, and the others are as they were.",
    )
    proof.qed(by=[collapsed, crp], why="Apply the seating rule.")


_collapsed_seats = Sum(i, 1, c, _collapsed(join(s, i))) + _collapsed(open_block(s))
_collapsed_weights = Sum(i, 1, c, size(s, i) * _gain(i)) + alpha * _prior_predictive


@result(
    "mixture.collapsed",
    _collapsed(join(s, j)) / _collapsed_seats,
    size(s, j) * _gain(j) / _collapsed_weights,
    given=[*densities, *_a_cluster, *_all_exist, _new_exists],
    title="The collapsed assignment probability",
    assumes=PLACED_LAST,
)
def collapsed_assignment(proof: Proof) -> None:
    """With the parameters integrated out, a cluster weighs its size times its predictive density."""
    _normalise(
        proof,
        _collapsed(s),
        size(s, j) * _gain(j),
        _collapsed_weights,
        [collapsed_joining, collapsed_opening],
    )


@result(
    "mixture.collapsed_new",
    _collapsed(open_block(s)) / _collapsed_seats,
    alpha * _prior_predictive / _collapsed_weights,
    given=[*densities, *_all_exist, _new_exists],
    title="The collapsed probability of a new cluster",
    assumes=PLACED_LAST,
)
def collapsed_new(proof: Proof) -> None:
    """A new cluster weighs the same as it does when the parameters are kept."""
    _normalise(
        proof,
        _collapsed(s),
        alpha * _prior_predictive,
        _collapsed_weights,
        [collapsed_joining, collapsed_opening],
    )


def _arriving(proof: Proof, weight: Term, last: Result) -> None:
    common = _collapsed(s) / (alpha + n)
    proof.step(
        common * _collapsed_weights * (weight / _collapsed_weights),
        by=[collapsed_joining, collapsed_opening],
        why="Each seat that the item may have come from has one common factor times its weight.",
    )
    proof.step(common * weight, why="The sum of the weights cancels.")
    proof.qed(by=last, why="That is the joint density with the item in its new seat.")


@result(
    "gibbs.stationary",
    _collapsed_seats * (size(s, j) * _gain(j) / _collapsed_weights),
    _collapsed(join(s, j)),
    given=[*densities, *_a_cluster, *_all_exist, _new_exists],
    title="A Gibbs step leaves the posterior unchanged",
    assumes=PLACED_LAST,
)
def stationary(proof: Proof) -> None:
    """The item may have come from any seat, and is then sent to cluster $j$. Divided by the density of the
    data, the left side is the chance of ending there, and the right side is the posterior probability.
    """
    _arriving(proof, size(s, j) * _gain(j), collapsed_joining)


@result(
    "gibbs.stationary_new",
    _collapsed_seats * (alpha * _prior_predictive / _collapsed_weights),
    _collapsed(open_block(s)),
    given=[*densities, *_all_exist, _new_exists],
    title="A Gibbs step leaves the posterior unchanged, for a new cluster",
    assumes=PLACED_LAST,
)
def stationary_new(proof: Proof) -> None:
    """The same holds for the partitions in which the item ends alone, and there are no others."""
    _arriving(proof, alpha * _prior_predictive, collapsed_opening)
