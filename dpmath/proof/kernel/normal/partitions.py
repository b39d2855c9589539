"""What `items`, `blocks`, `size` and `label` are on `empty`, `join` and `open`."""

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.terms import ZERO, Term
from dpmath.proof.terms.constructors import Eq, blocks, cases, indicator, items, join, label, size
from dpmath.proof.terms.substitution import rebuild


def joined(ctx: Context, term: Term) -> Term:
    partition, block = term.args
    ctx.require((block >= 1) & (block <= blocks(partition)))
    return join(ctx.canonical(partition), ctx.canonical(block))


def observed(ctx: Context, term: Term) -> Scalar:
    partition, *index = map(ctx.canonical, term.args)
    if index:
        count = blocks(partition) if term.op == "size" else items(partition)
        ctx.require((index[0] >= 1) & (index[0] <= count))
    if partition.op in ("join", "open"):
        return ctx.scalar(_after_seating(term.op, partition, *index))
    if partition.op == "empty" and not index:
        return Scalar()
    return ctx.value_of(Atom(rebuild(term, (partition, *index))))


def _after_seating(op: str, partition: Term, index: Term = ZERO) -> Term:
    before, opens = partition.args[0], partition.op == "open"
    seat = blocks(before) + 1 if opens else partition.args[1]
    if op == "items":
        return items(before) + 1
    if op == "blocks":
        return blocks(before) + int(opens)
    if op == "label":
        return cases(index <= items(before), label(before, index), seat)
    if opens:
        return cases(index <= blocks(before), size(before, index), 1)
    return size(before, index) + indicator(Eq(index, seat))
