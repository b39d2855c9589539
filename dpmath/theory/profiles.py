"""How many blocks there are of each size."""

from collections.abc import Callable

from dpmath.proof import Abbreviation, Proof, define, result, single_out, swap
from dpmath.proof.terms import INTEGER, Term
from dpmath.proof.terms.constructors import (
    Eq,
    ForAll,
    Lambda,
    Product,
    Sum,
    SumOverPartitions,
    blocks,
    cases,
    empty,
    factorial,
    indicator,
    integer,
    items,
    join,
    open_block,
    size,
)
from dpmath.proof.terms.functions import AF
from dpmath.theory import adapters
from dpmath.theory.axioms import next_item
from dpmath.theory.ewens import crp
from dpmath.theory.stirling import sizes_add_up
from dpmath.theory.symbols import alpha, family, i, j, k, n, partition, s

seated, tables = items(s), blocks(s)
N, r = integer("N", at_least=0), integer("r", at_least=0)
m, f = family("m", of=INTEGER), family("f")
_a_block, _a_size = [i >= 1, i <= tables], [k >= 1, k <= N]

multiplicity = Abbreviation(
    "multiplicity", (s, j), Sum(i, 1, tables, indicator(Eq(size(s, i), j))), tex="m_{#2}(#1)"
)
blocks_of_size = define(
    "partition.profile",
    multiplicity,
    title="The profile of a partition",
    text="The number of blocks of size $j$.",
)


@result(
    "partition.outside",
    seated - size(s, i),
    Sum(j, 1, tables, size(s, j), skip=i),
    given=_a_block,
    title="The items outside a block",
)
def outside(proof: Proof) -> None:
    """So no block is larger than the whole."""
    proof.step(Sum(j, 1, tables, size(s, j)) - size(s, i), by=sizes_add_up, why="The sizes add up to $n$.")
    proof.qed(why="Leave out block $i$.")


@result(
    "profile.grouped",
    Sum(i, 1, tables, f[size(s, i)]),
    Sum(k, 1, N, multiplicity(s, k) * f[k]),
    given=[seated <= N],
    title="A sum over blocks, grouped by size",
)
def grouped(proof: Proof) -> None:
    """Blocks of one size bring the same term."""
    proof.note(ForAll(i, 1, tables, seated - size(s, i) >= 0), by=outside)
    proof.step(
        Sum(i, 1, tables, Sum(k, 1, N, indicator(Eq(size(s, i), k)) * f[k])),
        by=single_out(size(s, i)),
        why="Each block has exactly one size, between 1 and $N$.",
    )
    proof.qed(by=[swap, multiplicity], why="Sum over the blocks first.")


@result(
    "profile.items",
    Sum(j, 1, seated, j * multiplicity(s, j)),
    seated,
    title="A profile accounts for every item",
)
def profile_items(proof: Proof) -> None:
    """The blocks of size $j$ hold $j\\,m_j$ items."""
    proof.step(
        Sum(i, 1, tables, size(s, i)),
        by=grouped.at(f=Lambda(k, k), N=seated),
        why="Take the blocks one at a time.",
    )
    proof.qed(by=sizes_add_up, why="Their sizes add up to $n$.")


def _one_of(length: Term) -> Term:
    return indicator(Eq(j, length))


@result(
    "profile.joined",
    multiplicity(join(s, i), j),
    multiplicity(s, j) + _one_of(size(s, i) + 1) - _one_of(size(s, i)),
    given=_a_block,
    title="The profile when an item joins a block",
)
def profile_joined(proof: Proof) -> None:
    """One block moves up a size."""
    proof.qed(by=[multiplicity, single_out(i)], why="Only block $i$ has changed.")


earlier = Abbreviation(
    "earlier",
    (m, k, j),
    m[j] - _one_of(k) + _one_of(k - 1),
    tex="#1^{(#2)}_{#3}",
)
earlier_profile = define(
    "profile.earlier",
    earlier,
    title="A profile, one item earlier",
    text="If the last item is in a block of size $k$, that block had size $k - 1$ before it came.",
)


def _earlier(length: Term | int) -> Term:
    return Lambda(j, earlier(m, length, j))


fits = Abbreviation(
    "fits", (s, m, N), Product(j, 1, N, indicator(Eq(multiplicity(s, j), m[j]))), tex="I_{#3}(#1, #2)"
)
has_profile = define(
    "profile.fits",
    fits,
    title="Having a given profile",
    text="This is 1 if $s$ has $m_j$ blocks of each size $j$ up to $N$, and otherwise 0.",
)


@result(
    "profile.fits_joined",
    fits(join(s, i), m, N),
    fits(s, _earlier(size(s, i) + 1), N),
    given=_a_block,
    title="Reaching a profile by joining a block",
)
def fits_joined(proof: Proof) -> None:
    """A partition reaches the profile $m$ just if it had the earlier one."""
    proof.qed(by=[fits, profile_joined], why="Move the change to the other side of each equation.")


@result(
    "profile.fits_opened",
    fits(open_block(s), m, N),
    fits(s, _earlier(1), N),
    title="Reaching a profile by opening a block",
)
def fits_opened(proof: Proof) -> None:
    """The new block has size 1."""
    proof.qed(by=fits, why="Move the new block to the other side of the first equation.")


@result(
    "profile.read_off",
    multiplicity(s, k) * fits(s, m, N),
    m[k] * fits(s, m, N),
    given=_a_size,
    title="Reading a count off the profile",
)
def read_off(proof: Proof) -> None:
    """Where the profile is $m$, the two counts agree. Elsewhere both sides are 0."""
    proof.qed(by=[fits, single_out(k)], why="Look at the factor for size $k$.")


chance = Abbreviation(
    "chance",
    (m, N, n, alpha),
    SumOverPartitions(s, n, fits(s, m, N) * crp(s, alpha)),
    tex=r"P_{#3}(#1; #2, #4)",
    short="P_{#3}(#1)",
    domain=[n >= 0, N >= 0, alpha > 0],
)
profile_chance = define("profile.chance", chance, title="The chance that $n$ items have the profile $m$")


def _chance(profile: Term, count: Term = n) -> Term:
    return chance(profile, N, count, alpha)


def _one_item_back(value: Callable[[Term], Term]) -> Term:
    joined = Sum(k, 1, N - 1, k * (m[k] + 1) * value(_earlier(k + 1)))
    return (alpha * value(_earlier(1)) + joined) / (alpha + n)


@result(
    "profile.next",
    _chance(m, n + 1),
    _one_item_back(_chance),
    given=[n + 1 <= N],
    title="The chance of a profile, from those one item earlier",
)
def profile_next(proof: Proof) -> None:
    """The last item opened a block, or joined one of the $m_k + 1$ blocks that then had size $k$."""
    share = crp(s, alpha) / (alpha + n)
    opened, joining = alpha * fits(s, _earlier(1), N), Lambda(k, k * fits(s, _earlier(k + 1), N))

    def over_seatings(joined: Term) -> Term:
        return SumOverPartitions(s, n, (opened + joined) * share)

    seats = [fits(each, m, N) * crp(each, alpha) for each in (open_block(s), join(s, i))]
    proof.step(
        SumOverPartitions(s, n, seats[0] + Sum(i, 1, tables, seats[1])),
        by=[chance, next_item],
        why="Group the partitions by how the first $n$ items sit.",
    )
    proof.step(
        over_seatings(Sum(i, 1, tables, joining[size(s, i)])),
        by=[fits_opened, fits_joined, crp],
        why="Apply the seating rule. Each seat leads to $m$ from one earlier profile.",
    )
    proof.step(
        over_seatings(Sum(k, 1, N - 1, multiplicity(s, k) * joining[k])),
        by=grouped.at(f=joining, N=N - 1),
        why="Group the blocks by size.",
    )
    proof.step(
        over_seatings(Sum(k, 1, N - 1, k * (multiplicity(s, k) * fits(s, _earlier(k + 1), N)))),
        why="Put each count beside its indicator.",
    )
    proof.step(
        over_seatings(Sum(k, 1, N - 1, (m[k] + 1) * joining[k])),
        by=read_off.at(m=_earlier(k + 1)),
        why="The earlier profile has $m_k + 1$ blocks of size $k$.",
    )
    proof.step(
        SumOverPartitions(s, n, opened * share)
        + SumOverPartitions(s, n, Sum(k, 1, N - 1, (m[k] + 1) * joining[k] * share)),
        why="Separate the two kinds of seat.",
    )
    proof.qed(by=[swap, chance], why="Sum over the partitions first.")


_factor = cases(m[j] >= 0, alpha ** m[j] / (j ** m[j] * factorial(m[j])), 0)
profile_weight = Abbreviation(
    "profile_weight",
    (m, N, alpha),
    Product(j, 1, N, _factor),
    tex="Q_{#2}(#1, #3)",
    short="Q_{#2}(#1)",
    domain=[N >= 0, alpha > 0],
)
weight_of_profile = define(
    "profile.weight",
    profile_weight,
    title="The weight of a profile",
    text="A list with a negative count is no profile, and weighs nothing.",
)


def _weight(profile: Term) -> Term:
    return profile_weight(profile, N, alpha)


def _held(profile: Term) -> Term:
    """The number of items in all the blocks."""
    return Sum(j, 1, N, j * profile[j])


_fewer = Lambda(j, m[j] - _one_of(k))


@result(
    "profile.one_fewer",
    _weight(_fewer),
    k * m[k] / alpha * _weight(m),
    given=_a_size,
    title="The weight with one block fewer",
)
def one_fewer(proof: Proof) -> None:
    """If there is no block of size $k$ to remove, both sides are 0."""
    proof.qed(by=[profile_weight, single_out(k)], why="Only the factor for size $k$ changes.")


@result(
    "profile.one_shorter",
    k * (m[k] + 1) * _weight(_earlier(k + 1)),
    (k + 1) * m[k + 1] * _weight(m),
    given=[k >= 1, k <= N - 1],
    title="The weight with one block shorter",
)
def one_shorter(proof: Proof) -> None:
    """The two profiles differ in one block. Without it they are the same."""
    without = _fewer.subs({k: k + 1})
    proof.step(
        alpha * _weight(without), by=one_fewer.at(m=_earlier(k + 1)), why="Remove the block of size $k$."
    )
    proof.qed(by=one_fewer.at(m=m, k=k + 1), why="Put one of size $k + 1$ in its place.")


@result(
    "profile.earlier_items",
    _held(_earlier(k)),
    _held(m) - 1,
    given=_a_size,
    title="The earlier profile has one item fewer",
)
def earlier_items(proof: Proof) -> None:
    """A block of size $k$ has given way to one of size $k - 1$."""
    first, later = proof.cases(Eq(k, 1))
    first.qed(by=single_out(k), why="A block of one item is gone.")
    later.step(_held(m) - k + Sum(j, 1, N, j * _one_of(k - 1)), by=single_out(k), why="It loses $k$ items.")
    later.qed(by=single_out(k - 1), why="It gains $k - 1$.")


@result(
    "profile.empty",
    indicator(Eq(_held(m) + r, 0)) * _weight(m),
    indicator(Eq(r, 0)) * Product(j, 1, N, indicator(Eq(m[j], 0))),
    title="The only profile of no items",
)
def empty_profile(proof: Proof) -> None:
    """Counts that are not negative add up to zero only if all are zero. Here $r$ is one more such count."""
    none, more = proof.induction(N)
    none.qed(why="The sum is 0, and both products are 1.")
    negative, proper = more.cases(m[N + 1] < 0)
    negative.qed(by=profile_weight, why="Both sides have a factor 0.")
    zero, some = proper.cases(Eq(m[N + 1], 0))
    zero.step(proof.start, by=profile_weight, why="The last size adds no items, and its factor is 1.")
    zero.qed(by=zero.hypothesis, why="The claim holds for the other sizes.")
    rest = r + (N + 1) * m[N + 1]
    some.step(
        indicator(Eq(_held(m) + rest, 0)) * _weight(m) * _factor.subs({j: N + 1}),
        by=profile_weight,
        why="Take out the last size, and count its items with $r$.",
    )
    some.qed(by=some.hypothesis.at(r=rest), why="That count is positive, so both sides are 0.")


def _law(profile: Term, count: Term) -> Term:
    return indicator(Eq(_held(profile), count)) * (factorial(count) / AF(alpha, count)) * _weight(profile)


@result("profile.law", _chance(m), _law(m, n), given=[n <= N], title="The chance of any list of counts")
def profile_law(proof: Proof) -> None:
    """A list that accounts for exactly $n$ items has a chance in proportion to its weight."""
    none, more = proof.induction(n)
    none.step(fits(empty, m, N) * crp(empty, alpha), by=chance, why="There is one partition of no items.")
    none.qed(by=[crp, empty_profile.at(r=0)], why="It has probability 1, and no blocks of any size.")
    common = indicator(Eq(_held(m), n + 1)) * (factorial(n) / AF(alpha, n + 1))
    more.step(_one_item_back(_chance), by=profile_next, why="Go back by one item.")
    more.step(
        _one_item_back(lambda profile: _law(profile, n)), by=more.hypothesis, why="The formula holds for $n$."
    )
    more.step(
        indicator(Eq(_held(m), n + 1)) * (factorial(n) / AF(alpha, n)) * _one_item_back(_weight),
        by=[earlier_items.at(m=m, k=k + 1), earlier_items.at(m=m, k=1)],
        why="Each earlier profile has one item fewer than $m$.",
    )
    more.step(
        common * _weight(m) * (m[1] + Sum(k, 1, N - 1, (k + 1) * m[k + 1])),
        by=[one_fewer.at(m=m, k=1), one_shorter],
        why="Each weight is a multiple of that of $m$.",
    )
    more.step(common * _weight(m) * _held(m), by=single_out(1), why="The bracket counts the items.")
    more.qed(why="There are $n + 1$ of them, or else both sides are 0.")


_other = partition("t")
_m = multiplicity(s, j)


@result(
    "ewens.profile",
    SumOverPartitions(
        _other, seated, Product(j, 1, seated, indicator(Eq(multiplicity(_other, j), _m))) * crp(_other, alpha)
    ),
    factorial(seated) / AF(alpha, seated) * Product(j, 1, seated, alpha**_m / (j**_m * factorial(_m))),
    title="The probability of a profile",
    code={"dpmath.ewens_profile_probability": lambda f, s, alpha: f(adapters.sizes(s), alpha)},
)
def ewens_profile(proof: Proof) -> None:
    """The total probability of all partitions whose blocks have the same sizes as those of $s$."""
    own = Lambda(j, _m)
    proof.step(chance(own, seated, seated, alpha), by=chance, why="This is the chance of the profile of $s$.")
    proof.step(
        _law(own, n).subs({N: seated, n: seated}), by=profile_law, why="We know that for any list of counts."
    )
    proof.qed(
        by=[profile_items, profile_weight],
        why="These counts account for all $n$ items, and none is negative.",
    )
