"""The Dirichlet process."""

from dpmath.proof import Abbreviation, Proof, cited, define, result, single_out, swap
from dpmath.proof.terms import INTEGER
from dpmath.proof.terms.constructors import Eq, ForAll, Lambda, Product, Sum, indicator
from dpmath.proof.terms.functions import AF
from dpmath.theory.dirichlet import (
    a_cell,
    dirichlet,
    dirichlet_conjugate,
    dirichlet_mean,
    dirichlet_moments,
    each_cell,
    g,
    on_simplex,
    over_weights,
    total,
)
from dpmath.theory.symbols import alpha, family, i, j, k, n, r

base = family("G0", r"G_0(A_{#1})")
cell = family("z", of=INTEGER)

existence = cited(
    "dp.existence",
    title="The Dirichlet process exists",
    text=r"For $\alpha > 0$ and a probability measure $G_0$ there is a random probability measure $G$ such "
    r"that, "
    r"for every division into measurable cells $A_1, \dots, A_r$, the weights $G(A_i)$ have the Dirichlet "
    r"distribution with parameters $\alpha G_0(A_i)$. A cell with $G_0(A_i) = 0$ has weight 0.",
    source="Ferguson; see Pitman (1996)",
)
whole_measure = cited(
    "dp.whole_measure",
    title="From cells to the whole measure",
    text=r"A random measure's law is fixed by its weights on finite partitions. "
    r"So after $n$ draws $G$ is again a "
    r"Dirichlet process, and the next draw has the law "
    r"$(\alpha G_0 + \sum_k \delta_{\theta_k})/(\alpha + n)$. "
    r"If $G_0$ has no atoms, ties among the draws follow the Chinese restaurant process.",
    source="Blackwell and MacQueen; see Pitman (1996)",
)

hits = Abbreviation(
    "hits",
    (cell, n, i),
    Sum(k, 1, n, indicator(Eq(cell[k], i))),
    tex="m_{#3}(#1, #2)",
    short="m_{#3}",
    domain=[n >= 0],
)
draws_in_cell = define(
    "dp.counts", hits, title="The draws in a cell", text=r"Draw $\theta_k$ falls in the cell numbered $z_k$."
)

m = hits(cell, n, i)
_drawn = ForAll(k, 1, n, (cell[k] >= 1) & (cell[k] <= r))
_base_measure = [each_cell(base[i] > 0), Eq(total(base[i]), 1)]
_scaled_base = Lambda(i, alpha * base[i])
_prior = dirichlet(g, _scaled_base, r)
_likelihood = Product(k, 1, n, g[cell[k]])
_posterior = _likelihood * _prior / over_weights(_likelihood * _prior)

posterior_base = Abbreviation(
    "posterior_base",
    (alpha, base, cell, n, i),
    (alpha * base[i] + m) / (alpha + n),
    tex="G_0'(A_{#5}; #1, #2, #3, #4)",
    short="G_0'(A_{#5})",
    domain=[alpha > 0, n >= 0],
)
updated_base = define(
    "dp.posterior_base",
    posterior_base,
    title="The base measure after the draws",
    text=r"A blend of $G_0$, with weight $\alpha$, and the draws, with weight 1 each.",
)
_updated = Lambda(i, (alpha + n) * posterior_base(alpha, base, cell, n, i))


@result("dp.total_count", total(m), n, given=[_drawn], title="The counts add up")
def total_count(proof: Proof) -> None:
    """Every draw falls in exactly one cell."""
    proof.step(
        Sum(k, 1, n, total(indicator(Eq(cell[k], i)))), by=[hits, swap], why="Sum over the cells first."
    )
    proof.qed(by=single_out(cell[k]), why="Each draw counts once.")


@result(
    "dp.likelihood",
    _likelihood,
    Product(i, 1, r, g[i] ** m),
    given=[_drawn, each_cell(g[i] > 0)],
    title="The likelihood sees only the counts",
)
def likelihood_by_cell(proof: Proof) -> None:
    """Each draw contributes the weight of its cell."""
    none, more = proof.induction(n)
    none.qed(why="With no draws both sides are 1.")
    more.step(_likelihood * g[cell[n + 1]], why="Take out the last draw.")
    more.step(
        Product(i, 1, r, g[i] ** m) * g[cell[n + 1]], by=more.hypothesis, why="Group the others by cell."
    )
    more.qed(by=single_out(cell[n + 1]), why="The last draw raises the count of its own cell, and no other.")


@result(
    "dp.posterior",
    _posterior,
    dirichlet(g, _updated, r),
    given=[*_base_measure, _drawn, *on_simplex],
    title="The posterior process",
    assumes="A random measure is known by its weights on finitely many cells. Given the measure, "
    "the draws are independent.",
)
def dp_posterior(proof: Proof) -> None:
    r"""On any $r$ cells, with $g_i = G(A_i)$, the posterior is that of a Dirichlet process with concentration
    $\alpha + n$ and base measure $G_0' = (\alpha G_0 + \sum_k \delta_{\theta_k})/(\alpha + n)$.
    """
    grouped = Product(i, 1, r, g[i] ** m) * _prior
    proof.step(grouped / over_weights(grouped), by=likelihood_by_cell, why="Group the draws by cell.")
    proof.step(
        dirichlet(g, Lambda(i, alpha * base[i] + m), r),
        by=dirichlet_conjugate.at(alpha=_scaled_base, m=Lambda(i, m)),
        why="The Dirichlet prior is conjugate: add the counts.",
    )
    proof.qed(why=r"Multiply and divide each parameter by their total, $\alpha + n$.", by=posterior_base)


posterior_weights = Abbreviation(
    "posterior_weights",
    (g, cell, n, r, alpha, base),
    _posterior,
    tex=r"p(#1 \mid #2; #3, #4, #5, #6)",
    short=r"p(g \mid z)",
)
weights_given_draws = define(
    "dp.weights_given_draws",
    posterior_weights,
    title="The posterior density of the weights",
    text="A name for likelihood times prior, over its integral.",
)


@result(
    "dp.predictive",
    over_weights(g[j] * posterior_weights(g, cell, n, r, alpha, base)),
    (alpha * base[j] + hits(cell, n, j)) / (alpha + n),
    given=[*_base_measure, _drawn, *a_cell],
    title="The predictive rule",
)
def dp_predictive(proof: Proof) -> None:
    """The chance that the next draw falls in cell $A_j$ is the posterior mean of that cell's weight."""
    parameters = Lambda(i, alpha * base[i] + m)
    proof.step(
        over_weights(g[j] * dirichlet(g, parameters, r)),
        by=[posterior_weights, dp_posterior],
        why=r"The posterior is a Dirichlet density with parameters $\alpha G_0(A_i) + m_i$.",
    )
    proof.step(
        parameters[j] / total(parameters[i]),
        by=dirichlet_mean.at(alpha=parameters),
        why="The mean of a weight is its parameter's share.",
    )
    proof.step(parameters[j] / (alpha + total(m)), why="The base measure has mass 1.")
    proof.qed(by=total_count, why="The counts add up to $n$.")


@result(
    "dp.mean",
    over_weights(g[j] * _prior),
    base[j],
    given=[*_base_measure, *a_cell],
    title="The mean of the process",
)
def dp_mean(proof: Proof) -> None:
    """On average, $G$ is its base measure."""
    proof.step(
        alpha * base[j] / total(alpha * base[i]),
        by=dirichlet_mean.at(alpha=_scaled_base),
        why="The mean of a weight is its parameter's share.",
    )
    proof.qed(why="The base measure has mass 1.")


@result(
    "dp.variance",
    over_weights(g[j] ** 2 * _prior) - over_weights(g[j] * _prior) ** 2,
    base[j] * (1 - base[j]) / (alpha + 1),
    given=[*_base_measure, *a_cell],
    title="The variance of the process",
)
def dp_variance(proof: Proof) -> None:
    r"""The larger $\alpha$ is, the closer $G$ keeps to its base measure."""
    proof.step(
        AF(alpha * base[j], 2) / AF(alpha, 2) - base[j] ** 2,
        by=[dirichlet_moments.at(alpha=_scaled_base, n=2), dp_mean],
        why="Put in the second moment and the mean.",
    )
    proof.step(
        base[j] * (alpha * base[j] + 1) / (alpha + 1) - base[j] ** 2,
        by=AF,
        why=r"Each rising factorial has two factors, and one $\alpha$ cancels.",
    )
    proof.qed(why=r"Bring both terms over $\alpha + 1$.")
