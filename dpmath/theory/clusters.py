"""The number of clusters."""

from dpmath.proof import Abbreviation, Proof, define, result, single_out
from dpmath.proof.terms import Term
from dpmath.proof.terms.constructors import (
    Derivative,
    Eq,
    Lambda,
    Ne,
    Sum,
    SumOverPartitions,
    blocks,
    digamma,
    exp,
    indicator,
    items,
    join,
    log,
    open_block,
    size,
)
from dpmath.proof.terms.functions import AF
from dpmath.theory.axioms import next_item
from dpmath.theory.ewens import crp, ewens_formula, ewens_normalised
from dpmath.theory.stirling import has_blocks, sizes_add_up, stirling1, stirling1_partitions, weight
from dpmath.theory.symbols import a, alpha, c, family, i, j, k, n, s
from dpmath.theory.tangents import shortfall, smaller

tables = blocks(s)
_f = family("f")


def average(count: Term, value: Term) -> Term:
    """The mean of something about s, with `count` customers seated."""
    return SumOverPartitions(s, count, value * crp(s, alpha))


count_law = Abbreviation(
    "count_law",
    (k, n, alpha),
    average(n, has_blocks(s, k)),
    tex=r"P(#1 \text{ clusters} \mid #2, #3)",
    domain=[n >= 0, alpha > 0],
)
mean_count = Abbreviation(
    "mean_count", (n, alpha), average(n, tables), tex=r"\mathbb{E}[c \mid #1, #2]", domain=[n >= 0, alpha > 0]
)
count_variance = Abbreviation(
    "count_variance",
    (n, alpha),
    average(n, tables**2) - mean_count(n, alpha) ** 2,
    tex=r"\operatorname{Var}[c \mid #1, #2]",
    domain=[n >= 0, alpha > 0],
)
law_of_count = define("clusters.law", count_law, title="The chance of $k$ clusters")
expectation_of_count = define("clusters.expectation", mean_count, title="The expected number of clusters")
spread_of_count = define("clusters.spread", count_variance, title="The variance of the number of clusters")


@result(
    "clusters.pmf",
    count_law(k, n, alpha),
    stirling1(n, k) * (alpha**k / AF(alpha, n)),
    title="The law of the cluster count",
    code={"dpmath.cluster_count_pmf": lambda f, k, n, alpha: f(n, alpha)[k] if 0 <= k <= n else 0},
)
def clusters_pmf(proof: Proof) -> None:
    """The Stirling numbers of the first kind give the chance of each number of clusters."""
    proof.step(
        SumOverPartitions(s, n, has_blocks(s, k) * (alpha**tables * weight(s) / AF(alpha, n))),
        by=[count_law, ewens_formula],
        why="Add up the Ewens formula over the partitions into $k$ blocks.",
    )
    proof.step(
        alpha**k / AF(alpha, n) * SumOverPartitions(s, n, has_blocks(s, k) * weight(s)),
        why=r"Every term that is not zero has $c(s) = k$, so the power of $\alpha$ comes out of the sum.",
    )
    proof.qed(by=stirling1_partitions, why="The weights add up to a Stirling number.")


@result(
    "clusters.next",
    average(n + 1, _f[tables]),
    average(n, (n * _f[tables] + alpha * _f[tables + 1]) / (alpha + n)),
    title="One more customer",
)
def clusters_next(proof: Proof) -> None:
    r"""However the others sit, the next customer adds a table with probability $\alpha/(\alpha + n)$."""
    joined, opened = _f[tables] * crp(join(s, j), alpha), _f[tables + 1] * crp(open_block(s), alpha)
    proof.step(
        SumOverPartitions(s, n, Sum(j, 1, tables, joined) + opened),
        by=next_item,
        why="Group the partitions by how the first $n$ customers sit.",
    )
    proof.step(
        average(n, (Sum(j, 1, tables, size(s, j)) * _f[tables] + alpha * _f[tables + 1]) / (alpha + n)),
        by=crp,
        why="Apply the seating rule.",
    )
    proof.qed(by=sizes_add_up, why="The table sizes add up to $n$.")


_chance = alpha / (alpha + n)
_mean = Sum(i, 0, n - 1, alpha / (alpha + i))
_variance = Sum(i, 0, n - 1, alpha * i / (alpha + i) ** 2)


@result("clusters.mean_sum", mean_count(n, alpha), _mean, title="The mean count, customer by customer")
def clusters_mean_sum(proof: Proof) -> None:
    """Each customer contributes the chance that they open a table."""
    none, more = proof.induction(n)
    none.qed(why="With no customers there are no tables, and an empty sum is 0.")
    more.step(
        average(n, (n * tables + alpha * (tables + 1)) / (alpha + n)),
        by=[mean_count, clusters_next.at(f=Lambda(c, c))],
        why="The last customer leaves the count as it is, or adds 1.",
    )
    more.step(
        mean_count(n, alpha) + _chance * SumOverPartitions(s, n, crp(s, alpha)),
        why=r"The fraction is $c(s) + \alpha/(\alpha + n)$. Sum its two parts separately.",
    )
    more.step(
        _mean + _chance,
        by=[more.hypothesis, ewens_normalised],
        why="The formula holds for $n$, and the probabilities sum to 1.",
    )
    more.qed(why="That is the sum's next term.")


@result(
    "digamma.difference",
    Sum(i, 0, n - 1, 1 / (alpha + i)),
    digamma(alpha + n) - digamma(alpha),
    title="Sums of reciprocals and ψ",
)
def digamma_difference(proof: Proof) -> None:
    r"""The digamma function $\psi = (\log \Gamma)'$ does for these sums what $\Gamma$ does for products."""
    none, more = proof.induction(n)
    none.qed(why="Both sides are 0.")
    more.step(Sum(i, 0, n - 1, 1 / (alpha + i)) + 1 / (alpha + n), why="Take out the last term.")
    more.step(
        digamma(alpha + n) - digamma(alpha) + 1 / (alpha + n), by=more.hypothesis, why="The rest is known."
    )
    more.qed(why=r"$\psi(z) + 1/z = \psi(z + 1)$.")


@result(
    "clusters.mean",
    mean_count(n, alpha),
    alpha * (digamma(alpha + n) - digamma(alpha)),
    title="The mean of the cluster count",
    code={"dpmath.expected_clusters": lambda f, n, alpha: f(n, alpha)},
)
def clusters_mean(proof: Proof) -> None:
    r"""For large $n$ this grows like $\alpha \log n$."""
    proof.step(_mean, by=clusters_mean_sum, why="Add each customer's chance of opening a table.")
    proof.qed(by=digamma_difference, why=r"Take out $\alpha$, and a sum of reciprocals remains.")


@result(
    "clusters.second_moment",
    average(n, tables**2),
    _variance + _mean**2,
    title="The mean square of the cluster count",
)
def clusters_second_moment(proof: Proof) -> None:
    """The induction that gave the mean count gives its mean square too."""
    none, more = proof.induction(n)
    none.qed(why="With no customers there are no tables, and an empty sum is 0.")
    more.step(
        average(n, (n * tables**2 + alpha * (tables + 1) ** 2) / (alpha + n)),
        by=clusters_next.at(f=Lambda(c, c**2)),
        why="The last customer leaves the count as it is, or adds 1.",
    )
    more.step(
        average(n, tables**2) + _chance * (2 * mean_count(n, alpha) + SumOverPartitions(s, n, crp(s, alpha))),
        why="Expand the square.",
    )
    more.step(
        _variance + _mean**2 + _chance * (2 * _mean + 1),
        by=[more.hypothesis, clusters_mean_sum, ewens_normalised],
        why="All three averages are known.",
    )
    more.qed(why=r"With $p = \alpha/(\alpha + n)$, the mean gains $p$ and the first sum gains $p - p^2$.")


@result(
    "clusters.variance",
    count_variance(n, alpha),
    _variance,
    title="The variance of the cluster count",
    code={"dpmath.cluster_count_variance": lambda f, n, alpha: f(n, alpha)},
)
def clusters_variance(proof: Proof) -> None:
    r"""Each customer adds $p(1 - p)$, where $p$ is their chance of opening a table."""
    proof.step(
        average(n, tables**2) - mean_count(n, alpha) ** 2,
        by=count_variance,
        why="A variance is the mean square less the squared mean.",
    )
    proof.step(
        _variance + _mean**2 - _mean**2, by=[clusters_second_moment, clusters_mean_sum], why="Both are known."
    )
    proof.qed(why="The squared mean cancels.")


@result(
    "clusters.slope",
    Derivative(alpha, log(alpha**c / AF(alpha, n))),
    (c - mean_count(n, alpha)) / alpha,
    title="The slope of the likelihood",
)
def clusters_slope(proof: Proof) -> None:
    r"""On the left is the slope of the log likelihood of $\alpha$, when $n$ customers use $c$ tables."""
    proof.step(
        Derivative(alpha, c * log(alpha) - Sum(i, 0, n - 1, log(alpha + i))),
        why="The logarithm of a product is a sum.",
    )
    proof.step(c / alpha - Sum(i, 0, n - 1, 1 / (alpha + i)), why="Differentiate term by term.")
    proof.qed(by=clusters_mean_sum, why=r"That sum is the mean count over $\alpha$.")


seated = items(s)
# Under a, the chances that customer i + 1 opens a table and joins one, each with the factor that α gives it.
_opening = a / (a + i), alpha * (a + i) / (a * (alpha + i))
_joining = i / (a + i), (a + i) / (alpha + i)
_gap = _opening[0] * shortfall(_opening[1]) + _joining[0] * shortfall(_joining[1])
_loss, _expected = Sum(i, 1, seated - 1, _gap), Sum(i, 0, seated - 1, _opening[0])


@result(
    "clusters.comparison",
    crp(s, alpha),
    crp(s, a) * (alpha / a) ** (tables - mean_count(seated, a)) * exp(-_loss),
    given=[seated >= 1],
    title="The likelihood at two concentrations",
)
def comparison(proof: Proof) -> None:
    r"""The arguments of $\delta$ compare a customer's chances under $\alpha$ and under $a$: first of opening
    a table, and then of joining one.
    """
    ratio, rest = alpha / a, exp(-Sum(i, 0, seated - 1, _gap))
    proof.step(
        crp(s, a) * ratio**tables * exp(Sum(i, 0, seated - 1, log(_joining[1]))),
        by=ewens_formula,
        why="In the Ewens formula, only the power and the rising factorial change.",
    )
    proof.step(
        crp(s, a) * ratio ** (tables - _expected) * rest,
        by=shortfall,
        why=r"To see this, write out each $\delta$. All but the logarithms cancel.",
    )
    proof.step(
        crp(s, a) * ratio ** (tables - mean_count(seated, a)) * rest,
        by=clusters_mean_sum,
        why="The first sum is the mean count.",
    )
    proof.qed(by=single_out(0), why=r"The first customer's term is $\delta(1) = 0$.")


@result(
    "clusters.mle",
    indicator(crp(s, alpha) < crp(s, a)),
    1,
    given=[seated >= 2, Eq(_expected, tables), Ne(alpha, a)],
    title="The peak of the likelihood",
)
def clusters_mle(proof: Proof) -> None:
    r"""The sum is the mean count under the concentration $a$. If that is the count that was seen, every other
    $\alpha$ makes the seating less likely: the left side is 1 where its inequality holds.
    """
    for case, terms in zip(proof.cases(alpha > a), (_opening + _joining, _joining + _opening), strict=True):
        u, y, v, z = (Lambda(i, each) for each in terms)
        case.note(crp(s, a) > 0, by=ewens_formula)
        case.note(Eq(mean_count(seated, a), tables), by=clusters_mean_sum)
        case.step(
            indicator(crp(s, a) * exp(-_loss) < crp(s, a)),
            by=comparison.at(alpha=alpha),
            why=r"Compare the two likelihoods. The power of $\alpha/a$ is 1, since the counts agree.",
        )
        case.qed(
            by=smaller.at(P=crp(s, a), r=seated - 1, u=u, y=y, v=v, z=z),
            why=r"In each term one ratio is above 1 and the other below, so each $\delta$ is positive.",
        )
