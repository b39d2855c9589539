"""The Pitman–Yor process."""

import math

from dpmath.proof import Abbreviation, Proof, Recursion, define, result, single_out
from dpmath.proof.terms import REAL, Term, TermLike
from dpmath.proof.terms.constructors import (
    Eq,
    Product,
    Sum,
    SumOverPartitions,
    blocks,
    cases,
    empty,
    items,
    join,
    open_block,
    real,
    size,
)
from dpmath.proof.terms.functions import AF
from dpmath.theory import adapters
from dpmath.theory import model_adapters as models
from dpmath.theory.axioms import next_item
from dpmath.theory.ewens import crp
from dpmath.theory.stirling import sizes_add_up
from dpmath.theory.symbols import i, j, n, s

sigma = real("sigma", where=lambda sigma: [sigma >= 0, sigma < 1])
alpha = real("alpha", where=lambda alpha: alpha > -sigma)
_legal = [sigma >= 0, sigma < 1, alpha > -sigma]

seated, tables = items(s), blocks(s)
joining, opening = (size(s, j) - sigma) / (alpha + seated), (alpha + tables * sigma) / (alpha + seated)

_nobody = Eq(seated, 0)

pitman_yor = Recursion(
    "pitman_yor",
    (s, alpha, sigma),
    REAL,
    lambda P: [
        1,
        P(s, alpha, sigma) * cases(_nobody, 0, joining),
        P(s, alpha, sigma) * cases(_nobody, 1, opening),
    ],
    tex=r"P(#1 \mid #2, #3)",
    domain=_legal,
    block=j,
)
seating_rule = define(
    "py.definition",
    pitman_yor,
    title="The Pitman–Yor restaurant",
    text=r"The first customer opens a table. After that, each table gives up $\sigma$ of its weight, "
    "and the new table receives what they give up.",
    code={
        "dpmath.PitmanYor.seating_probabilities": lambda f, s, alpha, sigma: models.seated_in_turn(
            f, models.pitman_yor(alpha, sigma), s
        )
    },
)


def chance(partition: Term) -> Term:
    return pitman_yor(partition, alpha, sigma)


def average(count: Term, value: TermLike) -> Term:
    """The mean of something about s, with `count` customers seated."""
    return SumOverPartitions(s, count, value * chance(s))


def _by_size(skip: Term | None = None) -> Term:
    return Product(i, 1, tables, AF(1 - sigma, size(s, i) - 1), skip=skip)


_opened = Product(i, 1, tables - 1, alpha + i * sigma)
_formula = _opened * _by_size() / AF(alpha + 1, seated - 1)


@result("py.induction", chance(s), cases(_nobody, 1, _formula), title="The Pitman–Yor formula, by induction")
def py_induction(proof: Proof) -> None:
    """The induction starts from the empty restaurant, which needs a line of its own."""
    nobody, joins, opens = proof.induction(s)
    nobody.qed(by=pitman_yor, why="Nobody is seated, and both sides are 1.")

    joins.note(seated >= tables, by=[])
    joins.step(chance(s) * joining, by=pitman_yor, why="The newcomer picks table $j$.")
    joins.step(_formula * joining, by=joins.hypothesis, why="The formula holds for $n$ customers.")
    joins.step(
        _opened * AF(1 - sigma, size(s, j)) * _by_size(skip=j) / AF(alpha + 1, seated),
        by=single_out(j),
        why=r"$n_j - \sigma$ is the next factor of table $j$'s rising factorial, "
        r"and $\alpha + n$ is the next factor below the line.",
    )
    joins.qed(by=single_out(j), why="That is the formula for $n + 1$ customers at $c$ tables.")

    first, later = opens.cases(_nobody)
    first.note(Eq(tables, 0), by=[])
    first.qed(
        by=[pitman_yor, first.hypothesis], why="The first customer has no choice, and every product is empty."
    )
    later.step(chance(s) * opening, by=pitman_yor, why="The newcomer opens a table.")
    later.step(_formula * opening, by=later.hypothesis, why="The formula holds for $n$ customers.")
    later.qed(
        why=r"$\alpha + c\sigma$ is the first product's next factor, and $\alpha + n$ is the next below the "
        r"line. The new table brings $\mathrm{AF}(1 - \sigma, 0) = 1$."
    )


@result(
    "py.formula",
    chance(s),
    _formula,
    given=[seated >= 1],
    title="The Pitman–Yor formula",
    code={
        "dpmath.PitmanYor.probability": lambda f, s, alpha, sigma: f(
            models.pitman_yor(alpha, sigma), adapters.sizes(s)
        ),
        "dpmath.PitmanYor.log_probability": lambda f, s, alpha, sigma: math.exp(
            f(models.pitman_yor(alpha, sigma), adapters.sizes(s))
        ),
    },
)
def py_formula(proof: Proof) -> None:
    """As in the Ewens formula, the probability of a seating depends only on the sizes of its tables."""
    proof.qed(by=py_induction, why="Somebody is seated.")


@result("py.no_discount", chance(s), crp(s, alpha), given=[Eq(sigma, 0), alpha > 0], title="No discount")
def py_no_discount(proof: Proof) -> None:
    r"""At $\sigma = 0$ this is the Chinese restaurant process."""
    nobody, joins, opens = proof.induction(s)
    nobody.qed(by=[pitman_yor, crp], why="Both are 1.")
    joins.note(seated >= tables, by=[])
    joins.qed(by=[pitman_yor, crp, joins.hypothesis], why="In both, table $j$ weighs $n_j$.")
    opens.qed(by=[pitman_yor, crp, opens.hypothesis], why=r"In both, a new table weighs $\alpha$.")


_seats = Sum(j, 1, tables, chance(join(s, j))) + chance(open_block(s))


@result("py.consistent", _seats, chance(s), title="Consistency, with a discount")
def py_consistent(proof: Proof) -> None:
    """Summing over the seat of one more customer gives back the law of those already seated."""
    first, later = proof.cases(_nobody)
    first.note(Eq(tables, 0), by=[])
    first.qed(by=pitman_yor, why="The first customer has only one seat.")
    later.step(
        Sum(j, 1, tables, chance(s) * joining) + chance(s) * opening,
        by=pitman_yor,
        why="Apply the seating rule to each seat.",
    )
    later.step(
        chance(s) * ((alpha + Sum(j, 1, tables, size(s, j))) / (alpha + seated)),
        why=r"The $c$ tables lose $\sigma$ each, and the new one gains $c\sigma$.",
    )
    later.qed(by=sizes_add_up, why="The table sizes add up to $n$, so the fraction is 1.")


_mass = SumOverPartitions(s, n, chance(s))


@result("py.normalised", _mass, 1, title="The Pitman–Yor probabilities sum to 1")
def py_normalised(proof: Proof) -> None:
    """The Pitman–Yor formula is a probability distribution on the partitions of $n$ items."""
    none, more = proof.induction(n)
    none.step(chance(empty), why="There is one partition of no items.")
    none.qed(by=pitman_yor, why="The empty restaurant has probability 1.")
    more.step(
        SumOverPartitions(s, n, _seats),
        by=next_item,
        why="Group the partitions by how the first $n$ customers sit.",
    )
    more.step(_mass, by=py_consistent, why="Sum out the last seat.")
    more.qed(by=more.hypothesis, why="The claim holds for $n$ customers.")


mean_count = Abbreviation(
    "py_mean_count",
    (n, alpha, sigma),
    average(n, tables),
    tex=r"\mathbb{E}[c \mid #1, #2, #3]",
    domain=[n >= 0, *_legal],
)
expectation = define("py.expectation", mean_count, title="The expected number of tables, with a discount")


def _mean(count: TermLike) -> Term:
    return mean_count(count, alpha, sigma)


@result(
    "py.next",
    _mean(n + 1),
    _mean(n) + (alpha + sigma * _mean(n)) / (alpha + n),
    given=[n >= 1],
    title="One more customer, with a discount",
)
def py_next(proof: Proof) -> None:
    """The chance of a new table is linear in the count, so its mean needs only the mean count."""
    joined, opened = tables * chance(join(s, j)), (tables + 1) * chance(open_block(s))
    proof.step(
        SumOverPartitions(s, n, Sum(j, 1, tables, joined) + opened),
        by=[mean_count, next_item],
        why="Group the partitions by how the first $n$ customers sit.",
    )
    proof.step(
        SumOverPartitions(s, n, tables * _seats + chance(open_block(s))),
        why="Every seat keeps the $c$ tables, and one seat adds a table.",
    )
    proof.step(
        average(n, tables + (alpha + tables * sigma) / (alpha + n)),
        by=[py_consistent, pitman_yor],
        why="Sum out the last seat, and apply the seating rule to the new table.",
    )
    proof.step(
        _mean(n) + (alpha * _mass + sigma * _mean(n)) / (alpha + n), why="Sum the three parts separately."
    )
    proof.qed(by=py_normalised, why="The probabilities sum to 1.")


@result("py.first", _mean(1), 1, title="The first customer's table")
def py_first(proof: Proof) -> None:
    """One customer uses one table."""
    proof.step(
        chance(open_block(empty)), by=[mean_count, next_item], why="There is one partition of one item."
    )
    proof.qed(by=[pitman_yor, pitman_yor], why="The first customer has no choice.")


def _opens(count: Term) -> Term:
    return AF(alpha + sigma, count) / AF(alpha + 1, count)


@result(
    "py.opening",
    (alpha + sigma * _mean(n)) / (alpha + n),
    _opens(n),
    given=[n >= 1],
    title="The chance of a new table",
)
def py_opening(proof: Proof) -> None:
    """The chance that customer $n + 1$ opens a table, averaged over the ways in which the others sit."""
    one, more = proof.induction(n, start=1)
    one.qed(by=py_first, why="One customer uses one table.")
    before = (alpha + sigma * _mean(n)) / (alpha + n)
    more.step(
        (alpha + sigma * (_mean(n) + before)) / (alpha + n + 1), by=py_next, why="Seat one more customer."
    )
    more.step(
        before * ((alpha + sigma + n) / (alpha + 1 + n)),
        why="Take out the previous customer's chance as a factor.",
    )
    more.step(
        _opens(n) * ((alpha + sigma + n) / (alpha + 1 + n)),
        by=more.hypothesis,
        why="The formula holds for $n$.",
    )
    more.qed(why="Each rising factorial gains its next factor.")


@result(
    "py.mean_sum",
    _mean(n),
    Sum(i, 0, n - 1, _opens(i)),
    title="The mean count with a discount, customer by customer",
    code={
        "dpmath.PitmanYor.expected_clusters": lambda f, n, alpha, sigma: f(models.pitman_yor(alpha, sigma), n)
    },
)
def py_mean_sum(proof: Proof) -> None:
    r"""Each customer contributes the chance that they open a table. This form allows $\sigma = 0$."""
    none, more = proof.induction(n)
    none.qed(why="With no customers there are no tables, and an empty sum is 0.")
    first, later = more.cases(Eq(n, 0))
    first.qed(by=py_first, why="One customer uses one table.")
    later.step(
        _mean(n) + _opens(n), by=[py_next, py_opening], why="Add the newcomer's chance of a new table."
    )
    later.qed(by=later.hypothesis, why="That is the sum's next term.")


@result(
    "py.mean",
    _mean(n),
    AF(alpha + sigma, n) / (sigma * AF(alpha + 1, n - 1)) - alpha / sigma,
    given=[n >= 1, sigma > 0],
    title="The mean count, with a discount",
    code={
        "dpmath.PitmanYor.expected_clusters": lambda f, n, alpha, sigma: f(models.pitman_yor(alpha, sigma), n)
    },
)
def py_mean(proof: Proof) -> None:
    r"""For large $n$ this grows like $n^\sigma$."""
    proof.step(
        (alpha + n) / sigma * ((alpha + sigma * _mean(n)) / (alpha + n)) - alpha / sigma,
        why="Write the mean count in terms of the chance of a new table.",
    )
    proof.step((alpha + n) / sigma * _opens(n) - alpha / sigma, by=py_opening, why="We know that chance.")
    proof.qed(why=r"$\alpha + n$ cancels the last factor below the line.")
