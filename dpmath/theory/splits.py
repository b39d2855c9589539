"""Splitting and merging clusters."""

from dpmath.proof import Abbreviation, Proof, Recursion, define, result, single_out, split_after
from dpmath.proof.terms import PARTITION, Term
from dpmath.proof.terms.constructors import (
    Eq,
    Gamma,
    Product,
    blocks,
    cases,
    empty,
    indicator,
    integer,
    items,
    join,
    open_block,
    real,
    size,
)
from dpmath.proof.terms.functions import AF
from dpmath.theory.ewens import crp, ewens_formula
from dpmath.theory.symbols import alpha, i, j, k, s

n, c = items(s), blocks(s)
_block = integer("b")
_two_blocks = [j >= 1, j < k]

seat = Abbreviation(
    "seat",
    (s, i),
    cases(i <= c, join(s, i), open_block(s)),
    tex=r"\operatorname{seat}(#1, #2)",
    domain=[i >= 1],
)
renumbered = Abbreviation(
    "renumbered",
    (i, j, k),
    cases(i < k, i, cases(Eq(i, k), j, i - 1)),
    tex=r"\rho(#1, #2, #3)",
    short=r"\rho(#1)",
)
merged = Recursion(
    "merged",
    (s, j, k),
    PARTITION,
    lambda f: [empty, *(seat(f(s, j, k), renumbered(block, j, k)) for block in (_block, c + 1))],
    tex=r"#1_{#2 \cup #3}",
    domain=_two_blocks,
    block=_block,
)
seating = define(
    "split.seat",
    seat,
    title="Seating one more item",
    text="It goes to block $i$, which is opened if need be.",
)
renumbering = define(
    "split.renumbered",
    renumbered,
    title="Where a block goes in a merge",
    text="Block $k$ goes into block $j$, and the later blocks close the gap.",
)
merging = define(
    "split.merge",
    merged,
    title="Merging two blocks",
    text="Seat the items again, in the same order, but send those of block $k$ to block $j$.",
)
_merged = merged(s, j, k)
_count = c - indicator(c >= k)


@result("split.items", items(_merged), n, given=_two_blocks, title="A merge keeps the items")
def merged_items(proof: Proof) -> None:
    """Every item is seated again."""
    nobody, joins, opens = proof.induction(s, block=_block)
    nobody.qed(by=merged, why="There are none.")
    for case in (joins, opens):
        case.step(items(_merged) + 1, by=[merged, seat], why="Either kind of seat takes one item.")
        case.qed(by=case.hypothesis, why="The earlier items are all there.")


@result("split.blocks", blocks(_merged), _count, given=_two_blocks, title="A merge removes one block")
def merged_blocks(proof: Proof) -> None:
    """If there is no block $k$, nothing is merged."""
    nobody, joins, opens = proof.induction(s, block=_block)
    nobody.qed(by=merged, why="There are none.")
    for case, block in ((joins, _block), (opens, c + 1)):
        case.step(
            blocks(_merged) + indicator(renumbered(block, j, k) > blocks(_merged)),
            by=[merged, seat],
            why="The last item opens a block if its own is not there yet.",
        )
        case.qed(by=case.hypothesis, why="That is so just if it opens one in $s$, other than block $k$.")


held = Abbreviation("held", (s, i), cases(i <= c, size(s, i), 0), tex=r"\bar{n}_{#2}(#1)", domain=[i >= 1])
size_or_zero = define(
    "split.held", held, title="The size of any block", text="A block that is not yet open holds no items."
)


@result(
    "split.seated",
    held(seat(s, _block), i),
    held(s, i) + indicator(Eq(i, _block)),
    given=[i >= 1, _block >= 1, _block <= c + 1],
    title="The sizes after seating one item",
)
def seated(proof: Proof) -> None:
    """One block grows, whether it was open or not."""
    for case in proof.cases(_block <= c):
        case.qed(by=[seat, held], why="Only block $b$ changes.")


def _gathered(partition: Term) -> Term:
    return cases(i < k, held(partition, i) + indicator(Eq(i, j)) * held(partition, k), held(partition, i + 1))


@result(
    "split.sizes",
    held(_merged, i),
    _gathered(s),
    given=[*_two_blocks, i >= 1],
    title="The sizes after a merge",
)
def merged_sizes(proof: Proof) -> None:
    """Block $j$ gains the items of block $k$, and the blocks after $k$ move down."""
    nobody, joins, opens = proof.induction(s, block=_block)
    nobody.qed(by=merged, why="Every block is empty.")
    for case, block in ((joins, _block), (opens, c + 1)):
        target = renumbered(block, j, k)
        gain = indicator(Eq(i, target))
        earlier, rest = case.cases(block < k)
        for part in (earlier, *rest.cases(Eq(block, k))):
            part.note(target <= blocks(_merged) + 1, by=merged_blocks)
            part.step(held(_merged, i) + gain, by=[merged, seated], why="Seat the last item.")
            part.step(_gathered(s) + gain, by=part.hypothesis, why="The claim holds for the earlier items.")
            part.qed(by=[held, renumbered], why="The right side gains the last item in the same place.")


def _factors(low: Term | int, high: Term, skip: Term | None = None) -> Term:
    return Product(i, low, high, Gamma(size(s, i)), skip=skip)


others = Abbreviation(
    "others",
    (s, j, k),
    _factors(1, k - 1, skip=j) * _factors(k + 1, c),
    tex="w_{#2 #3}(#1)",
    domain=[*_two_blocks, k <= c],
)
other_blocks = define("split.others", others, title="The weight of all blocks but two")
_others, _both_exist = others(s, j, k), [*_two_blocks, k <= c]
_n_j, _n_k = size(s, j), size(s, k)
_apart = alpha**c * Gamma(_n_j) * Gamma(_n_k) * _others / AF(alpha, n)
_together = alpha ** (c - 1) * Gamma(_n_j + _n_k) * _others / AF(alpha, n)


@result(
    "split.apart",
    crp(s, alpha),
    _apart,
    given=_both_exist,
    title="The Ewens formula, with two blocks set apart",
)
def blocks_apart(proof: Proof) -> None:
    r"""Remember that $\Gamma(n_i) = (n_i - 1)!$."""
    proof.step(alpha**c * _factors(1, c) / AF(alpha, n), by=ewens_formula, why="This is the Ewens formula.")
    proof.step(
        alpha**c * _factors(1, k - 1) * Gamma(_n_k) * _factors(k + 1, c) / AF(alpha, n),
        by=split_after(k),
        why="Take out the factor of block $k$.",
    )
    proof.qed(by=[others, single_out(j)], why="Take out that of block $j$.")


@result(
    "split.merged",
    crp(_merged, alpha),
    _together,
    given=_both_exist,
    title="The Ewens formula after a merge",
)
def blocks_merged(proof: Proof) -> None:
    """There is one block fewer, and one that has grown."""
    proof.note(Eq(blocks(_merged), c - 1), by=merged_blocks)
    proof.note(Eq(items(_merged), n), by=merged_items)
    front = alpha ** (c - 1) / AF(alpha, n)
    proof.step(
        front * Product(i, 1, c - 1, Gamma(held(_merged, i))),
        by=ewens_formula,
        why="This is the Ewens formula, for $n$ items in $c - 1$ blocks.",
    )
    proof.step(
        front
        * Product(i, 1, k - 1, Gamma(size(s, i) + indicator(Eq(i, j)) * _n_k))
        * Product(i, k, c - 1, Gamma(size(s, i + 1))),
        by=[merged_sizes, split_after(k - 1)],
        why="Put in the sizes, before block $k$ and from there on.",
    )
    proof.qed(
        by=[others, single_out(j)], why="Take out the factor of block $j$, and renumber the last product."
    )


@result(
    "split.ratio",
    crp(s, alpha) / crp(_merged, alpha),
    alpha * Gamma(_n_j) * Gamma(_n_k) / Gamma(_n_j + _n_k),
    given=_both_exist,
    title="The prior odds of a split",
)
def split_ratio(proof: Proof) -> None:
    """The partition $s$ has blocks $j$ and $k$ apart. To get the posterior odds, multiply by the two parts'
    marginal likelihoods and divide by that of their union.
    """
    proof.note(crp(_merged, alpha) > 0, by=blocks_merged)
    proof.step(
        _apart / _together,
        by=[blocks_merged, blocks_apart.at(s=s)],
        why="Write out the Ewens formula for both partitions.",
    )
    proof.qed(why="The other blocks' factors cancel, and so does the rising factorial.")


t, w, z = real("t"), real("w"), real("z")
r, low, high, margin = real("r"), real("l"), real("h"), real("M")
least = Abbreviation("min", (t, w), cases(t <= w, t, w), tex=r"\min(#1, #2)")
acceptance = Abbreviation(
    "A",
    (r, low, high, margin),
    least(least(0, margin + low), least(r, r + margin - high)),
    tex="A(#1, #2, #3, #4)",
)
smaller = define("min.definition", least, title="The smaller of two numbers")
log_acceptance = define(
    "split.acceptance",
    acceptance,
    title="The log probability of accepting a move",
    text="$r$ is the log Metropolis–Hastings ratio, and $l$ and $h$ are its lowest and highest "
    "values while the proposal was built. With a large margin $M$ this is the usual $\\min(0, r)$.",
    code={
        "dpmath.samplers.compiled.split_merge.log_acceptance": lambda f, **v: f(*(v[name] for name in "rlhM"))
    },
)


@result("min.shift", least(t + z, w + z), least(t, w) + z, title="Shifting a minimum")
def least_shifts(proof: Proof) -> None:
    """Adding to both numbers adds to the smaller."""
    proof.qed(by=least, why="The same one is the smaller on both sides.")


@result(
    "split.balance",
    acceptance(r, low, high, margin) - acceptance(-r, -high, -low, margin),
    r,
    title="Giving up early keeps detailed balance",
    assumes="The reverse move passes through the same partial proposals, so that it has $-r$, $-h$ and $-l$ "
    "in place of $r$, $l$ and $h$, and it has the same margin.",
)
def split_balance(proof: Proof) -> None:
    """A move and its reverse are accepted in the ratio $e^r$, although a hopeless proposal is dropped half
    built.
    """
    proof.step(
        acceptance(r, low, high, margin) - (least(least(r, r + margin - high), least(0, margin + low)) - r),
        by=[acceptance, least_shifts.at(t=least(r, r + margin - high), w=least(0, margin + low), z=-r)],
        why="The four numbers of the second minimum are those of the first, less $r$.",
    )
    proof.qed(by=least, why="Their order does not matter.")
