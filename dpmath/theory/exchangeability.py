"""The order of arrival does not matter.

In any order, the customers find 0, 1, …, n − 1 people in the restaurant, and those of one table find
0, 1, …, n_j − 1 at it. Both facts are one lemma: a sum telescopes whatever the order of its steps.
"""

from dpmath.proof import Abbreviation, Proof, define, result, single_out, swap
from dpmath.proof.terms import INTEGER, Term
from dpmath.proof.terms.constructors import (
    Eq,
    Lambda,
    Product,
    Sum,
    blocks,
    cases,
    exp,
    factorial,
    indicator,
    integer,
    items,
    label,
    log,
    size,
)
from dpmath.proof.terms.functions import AF
from dpmath.theory.ewens import crp, ewens_formula
from dpmath.theory.stirling import weight
from dpmath.theory.symbols import alpha, family, i, j, k, n, s

tau, w, f = family("tau"), family("w", of=INTEGER), family("f")
_earlier = indicator((tau[i] < tau[k]) | (Eq(tau[i], tau[k]) & (i < k)))

ahead = Abbreviation("ahead", (w, tau, n, k), Sum(i, 1, n, w[i] * _earlier), tex="r_{#4}(#1, #2, #3)")
weight_ahead = define(
    "order.ahead",
    ahead,
    title="The weight that came earlier",
    text=r"Each of $n$ customers has a weight $w_i$ and a time of arrival $\tau_i$. This adds the weights of "
    "those who come before customer $k$. Ties go to the lower number.",
)

_in_time = Lambda(i, w[i] * indicator(tau[i] <= tau[n + 1]))
_too_late = Lambda(i, w[i] * indicator(tau[i] > tau[n + 1]))
_before, _total = ahead(w, tau, n + 1, n + 1), Sum(i, 1, n, w[i])


def _rise(values: Term, weights: Term, count: Term) -> Term:
    """How far `values` rises when customer k adds their weight to that of those before them."""
    found = ahead(weights, tau, count, k)
    return values[found + weights[k]] - values[found]


early = Abbreviation("early", (w, tau, n, i), _in_time[i], tex="u_{#4}(#1, #2, #3)", short="u_{#4}")
late = Abbreviation("late", (w, tau, n, i), _too_late[i], tex="v_{#4}(#1, #2, #3)", short="v_{#4}")
early_weights = define(
    "order.early",
    early,
    title="The weights of those who come before the newcomer",
    text="The newcomer is customer $n + 1$. Those who come later count 0.",
)
late_weights = define("order.late", late, title="The weights of those who come after the newcomer")
u, v = Lambda(i, early(w, tau, n, i)), Lambda(i, late(w, tau, n, i))
_after = _before + w[n + 1]
_shifted = Lambda(j, f[_after + j])
_one_of_the_first = [k >= 1, k <= n]


@result(
    "order.ahead_of_early",
    ahead(w, tau, n + 1, k),
    ahead(u, tau, n, k),
    given=[*_one_of_the_first, tau[k] <= tau[n + 1]],
    title="Before the newcomer",
)
def ahead_of_early(proof: Proof) -> None:
    """A customer who comes before customer $n + 1$ finds only others who did so."""
    proof.qed(by=[ahead, early], why="Whoever is earlier than customer $k$ is earlier than the newcomer too.")


@result(
    "order.ahead_of_late",
    ahead(w, tau, n + 1, k),
    _after + ahead(v, tau, n, k),
    given=[*_one_of_the_first, tau[k] > tau[n + 1]],
    title="After the newcomer",
)
def ahead_of_late(proof: Proof) -> None:
    """A later one finds all of those, and the newcomer, and some of the other latecomers."""
    proof.qed(by=[ahead, late], why="Each customer who is earlier than $k$ is counted in just one part.")


@result(
    "order.either_side",
    _rise(f, w, n + 1),
    _rise(f, u, n) + _rise(_shifted, v, n),
    given=_one_of_the_first,
    title="A step lies before the newcomer's or after it",
)
def either_side(proof: Proof) -> None:
    """One of the two differences on the right is the left side, and the other is zero."""
    first, second = proof.cases(tau[k] <= tau[n + 1])
    first.qed(by=ahead_of_early, why="Here $u_k = w_k$ and $v_k = 0$.")
    second.qed(by=ahead_of_late, why="Here $u_k = 0$ and $v_k = w_k$.")


@result("order.total", Sum(i, 1, n, v[i]), _total - _before, title="The latecomers' weight")
def late_total(proof: Proof) -> None:
    """Everyone comes either before the newcomer or after."""
    proof.qed(by=[late, ahead], why="Compare the sums term by term.")


@result("order.early_total", _before, Sum(i, 1, n, u[i]), title="The weight that the newcomer finds")
def early_total(proof: Proof) -> None:
    """The newcomer has the highest number, and so loses every tie."""
    proof.qed(by=[ahead, early], why="Compare the sums term by term.")


@result(
    "order.telescope", Sum(k, 1, n, _rise(f, w, n)), f[_total] - f[0], title="A sum telescopes in any order"
)
def telescope(proof: Proof) -> None:
    """Each arrival carries a running total from the weight that they find to the weight that they leave.
    Whatever the order, these steps join up, and lead from 0 to the whole weight.
    """
    none, more = proof.induction(n)
    none.qed(why="There are no steps, and the total stays at 0.")
    own = f[_after] - f[_before]
    more.step(Sum(k, 1, n, _rise(f, w, n + 1)) + own, why="Take out the step of customer $n + 1$.")
    more.step(
        Sum(k, 1, n, _rise(f, u, n)) + own + Sum(k, 1, n, _rise(_shifted, v, n)),
        by=either_side,
        why="Sort the other steps into those before it and those after it.",
    )
    more.step(
        (f[Sum(i, 1, n, u[i])] - f[0]) + own + (f[_after + Sum(i, 1, n, v[i])] - f[_after]),
        by=[more.hypothesis.at(f=_shifted, w=v), more.hypothesis.at(f=f, w=u)],
        why="Each group telescopes, as a sum of $n$ steps. The second starts where the newcomer left off.",
    )
    more.qed(by=[early_total, late_total], why="The three stretches join up.")


seated, tables = items(s), blocks(s)
_member = Lambda(i, indicator(Eq(label(s, i), j)))


@result(
    "partition.members",
    Sum(i, 1, seated, _member[i]),
    cases(j <= tables, size(s, j), 0),
    given=[j >= 1],
    title="Counting a block's members",
)
def members(proof: Proof) -> None:
    """The size of a block is the number of items that carry its label."""
    nobody, joins, opens = proof.induction(s, block=integer("l"))
    nobody.qed(why="There are no items and no blocks.")
    for case, seat in ((joins, integer("l")), (opens, tables + 1)):
        case.step(proof.start + indicator(Eq(j, seat)), why="The last item counts if it sits in block $j$.")
        case.qed(by=case.hypothesis, why="Just then does block $j$ grow.")


waiting = Abbreviation("waiting", (tau, s, k), Sum(i, 1, seated, _earlier), tex="e_{#3}(#1, #2)", short="e_k")
company = Abbreviation(
    "company",
    (tau, s, k),
    Sum(i, 1, seated, _earlier * indicator(Eq(label(s, i), label(s, k)))),
    tex="h_{#3}(#1, #2)",
    short="h_k",
)
earlier_customers = define(
    "crp.earlier",
    waiting,
    title="Customers who came earlier",
    text=r"Customer $k$ arrives at time $\tau_k$ and finds this many seated. Ties go to the lower number.",
)
earlier_companions = define(
    "crp.companions",
    company,
    title="Companions who came earlier",
    text="Of the customers who came before customer $k$, this many are at the same table.",
)
e, h = waiting(tau, s, k), company(tau, s, k)


@result(
    "order.denominators",
    Product(k, 1, seated, alpha + e),
    AF(alpha, seated),
    title="The denominators, in any order",
)
def denominators(proof: Proof) -> None:
    r"""Someone finds the restaurant empty, someone finds one customer, and so on up to $n - 1$."""
    logs = Lambda(j, log(AF(alpha, j)))
    proof.step(
        exp(Sum(k, 1, seated, logs[e + 1] - logs[e])),
        why="Each factor leads from one rising factorial to the next. Take logarithms to get a sum.",
    )
    proof.qed(
        by=telescope.at(f=logs, w=Lambda(i, 1), n=seated),
        why="Give everyone weight 1, and the sum telescopes.",
    )


table = Abbreviation(
    "table", (j, alpha), cases(j > 0, log(alpha * factorial(j - 1)), 0), tex="T(#1, #2)", short="T(#1)"
)
table_factor = define(
    "order.table",
    table,
    title="A table's share of the numerator",
    text="The logarithm of what a table of $j$ customers brings to the Ewens formula. An empty one brings 1.",
)
_table = Lambda(j, table(j, alpha))
_seat, _at_table = cases(Eq(h, 0), alpha, h), _rise(_table, _member, seated)


@result(
    "order.seat",
    log(_seat),
    Sum(j, 1, tables, _at_table),
    given=[k >= 1, k <= seated],
    title="One customer's numerator, table by table",
)
def one_seat(proof: Proof) -> None:
    """For table $j$, its members have weight 1 and all others have weight 0."""
    first, later = proof.cases(Eq(h, 0))
    first.step(_table[h + 1] - _table[h], by=table, why=r"The first to arrive brings the factor $\alpha$.")
    later.step(_table[h + 1] - _table[h], by=table, why="A later one turns $(h_k - 1)!$ into $h_k!$.")
    for case in (first, later):
        case.qed(by=single_out(label(s, k)), why="No other table changes when customer $k$ arrives.")


@result(
    "order.numerators",
    Product(k, 1, seated, _seat),
    alpha**tables * weight(s),
    title="The numerators, in any order",
)
def numerators(proof: Proof) -> None:
    r"""At each table, someone comes first and brings $\alpha$. The others bring $1, 2, \dots, n_j - 1$."""
    proof.step(exp(Sum(k, 1, seated, log(_seat))), why="Take logarithms to get a sum.")
    proof.step(
        exp(Sum(j, 1, tables, Sum(k, 1, seated, _at_table))),
        by=[one_seat, swap],
        why="Group the customers by table.",
    )
    proof.step(
        exp(Sum(j, 1, tables, _table[Sum(i, 1, seated, _member[i])])),
        by=telescope.at(f=_table, w=_member, n=seated),
        why="Each table's sum telescopes.",
    )
    proof.step(exp(Sum(j, 1, tables, _table[size(s, j)])), by=members, why="It ends at the table's size.")
    proof.qed(by=[table, weight], why=r"So table $j$ brings $\alpha\,(n_j - 1)!$.")


@result(
    "ewens.exchangeable", Product(k, 1, seated, _seat / (alpha + e)), crp(s, alpha), title="Exchangeability"
)
def ewens_exchangeable(proof: Proof) -> None:
    r"""Let the customers arrive at any times $\tau_k$. The chance of the same tables is the same."""
    proof.step(
        Product(k, 1, seated, _seat) / Product(k, 1, seated, alpha + e),
        why="Multiply the numerators and the denominators apart.",
    )
    proof.step(
        Product(k, 1, seated, _seat) / AF(alpha, seated),
        by=denominators,
        why=r"The numbers $e_k$ are $0, 1, \dots, n - 1$ in some order.",
    )
    proof.step(
        alpha**tables * weight(s) / AF(alpha, seated),
        by=numerators,
        why=r"At table $j$, the numbers $h_k$ are $0, 1, \dots, n_j - 1$ in some order.",
    )
    proof.qed(by=ewens_formula, why="The times have gone, and this is the probability in the original order.")
