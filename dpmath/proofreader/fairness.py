"""Whether a change could be undoing a slip. Many changes only make another step that holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, without_brackets
from dpmath.proof.readers.tex.usage import averaged_symbols, moment_of
from dpmath.proofreader.edits import Change
from dpmath.reader.interpreting import Interpretation
from dpmath.reader.premises.laws import density_in
from dpmath.reader.premises.pieces import outline, pieces

LEFT = 0


@dataclass(frozen=True)
class Fairness:
    """A step `is_written` if one sign joins its sides, and it `opens` if that is the first of its chain."""

    kinds: Kinds
    is_written: bool
    opens: bool

    def allows(
        self, change: Change, at: int, one: Interpretation, sides: Sequence[Node], is_near: bool
    ) -> bool:
        """The change to side `at` gives these `sides`."""
        old, new = one.sides[at], sides[at]
        written_out = {move.named for move in one.rewriting.moves}
        if change.deletes and change.template == "0" and at == LEFT:  # the term may be 0
            return False
        if self.opens and at == LEFT and len(pieces(old)) == 1 and pieces(new) != pieces(old):
            return False  # its only symbol may have been written out
        if self._says_nothing(sides) if self.is_written else _undoes_a_variant(change, one):
            return False
        if _hides_a_mismatch(change, one) or _resizes(change, one) or _asks_for_another_moment(sides, one):
            return False
        return (
            (_is_another(sides, one) if is_near else pieces(new) == pieces(old))
            and _keeps_its_kind(change, self.kinds)
            and (len(change.places) == 1 or written_out.isdisjoint((*change.parts, *change.places)))
            and not (_moves_an_index(change) and any(map(moment_of, Node("", *one.sides).parts)))
            and averaged_symbols(new) <= averaged_symbols(*one.sides)  # or E[μ] would mend E[X] = μ
            and _oddities(new) <= _oddities(old)
        )

    def allows_a_misprint(self, change: Change, at: int, sides: Sequence[Node], proportional: bool) -> bool:
        side, other, mended = sides[at], sides[1 - at], changed(sides, at, change)
        # The density of a sufficient statistic, such as x̄, is proportional to that of the data.
        if proportional and any(map(density_in, side.parts)):
            return False
        if any(map(moment_of, side.parts)):
            is_meant = _moves_an_index(change)
        else:  # In E[a X] = a m, the m is the mean of X, and no misprint of it.
            is_meant = any(change.parts[0] in part.symbols for part in other.parts if moment_of(part))
        is_meant |= _moves_an_index(change) and not change.parts[0].letters <= side.letters  # ∑ f_i = n f_1
        is_odd = _oddities(mended[at]) > _oddities(side) or self._says_nothing(mended)
        return not (is_meant or is_odd) and _keeps_its_kind(change, self.kinds)

    def _says_nothing(self, sides: Sequence[Node]) -> bool:
        """Nobody writes a = a, and only within a chain a + b = b + a."""
        return are_copies(sides) if self.opens else sides[0] == sides[1]


def are_copies(sides: Sequence[Node]) -> bool:
    """Whether they differ only in brackets, or in the order of terms and factors."""

    def in_order(node: Node) -> Node:
        node = node.mapped(in_order)
        return Node(node.op, *sorted(node.args, key=hash)) if node.op in ("add", "mul") else node

    return len({in_order(without_brackets(side)) for side in sides}) == 1


def changed(sides: Sequence[Node], at: int, change: Change) -> list[Node]:
    return [*sides[:at], change.tree(sides[at]), *sides[at + 1 :]]


def _undoes_a_variant(change: Change, one: Interpretation) -> bool:
    """A formula that is stated again may have another prior, other numbers, or n items in place of one."""
    news = one.lonely & outline(one.sides[1])
    is_a_swap = change.template == "#0" and not news.isdisjoint(outline(change.places[0]))
    is_renumbered = len(change.places) > 1 and not change.places[0].letters
    return bool(one.in_ and (change.deletes or one.lonely)) or is_renumbered or bool(news and not is_a_swap)


def _keeps_its_kind(change: Change, kinds: Kinds) -> bool:
    """A vector that is put for its entry makes another formula, even where the shapes still fit."""
    return (
        change.template != "#0"
        or not is_symbol(change.places[0])
        or kinds.of(change.places[0]) == kinds.of(change.parts[0])
    )


def _hides_a_mismatch(change: Change, one: Interpretation) -> bool:
    """Whether it leaves a K_b on one side only, to pass for a constant where K_a is a variable."""
    moving = {head_of(node) for each in one.in_ if (node := one.meaning.made.get(each)) and node.op == "sub"}
    strays = {each for each in one.lonely if each.op == "sub" and head_of(each) in moving}
    return bool(strays) and strays.isdisjoint(outline(Node("", *change.places, *change.parts)))


def _resizes(change: Change, one: Interpretation) -> bool:
    """Whether it only makes M of M + 1, where M is no more than guessed to be the size of a vector."""
    is_a_unit = change.deletes and change.template == "0" and not change.places[0].letters
    return (is_a_unit or change.template == "#0 - 1") and any(one.meaning.sizes_found())


def _asks_for_another_moment(sides: Sequence[Node], one: Interpretation) -> bool:
    """Whether it changes what is averaged, in a step that only gives the value of that average."""
    old, new = ({part for part in each[0].parts if moment_of(part)} for each in (one.sides, sides))
    return old != new and not any(map(moment_of, one.sides[1].parts)) and not one.is_transparent


def _moves_an_index(change: Change) -> bool:
    """As from X_i to X_1, which makes no difference to the moments of a sample or a stationary series."""
    if change.template != "#0":
        return False
    old, new = change.places[0], change.parts[0]
    is_a_namesake = (
        old.op == new.op == "sub" and old.args[0] == new.args[0] and len(old.args) == len(new.args)
    )
    return is_a_namesake or old.text in tuple("ijkl")


def _oddities(side: Node) -> int:
    """How many parts are like a/a, a − a, A A, a < a or p(a, a), or are a sum whose terms lack its index."""
    pairs = (part.args for part in side.parts if part.op in ("frac", "list", "event"))
    repeats = sum(len(set(args)) < len(args) for args in pairs)
    repeats += sum(a == b for part in side.parts if part.op == "mul" for a, b in pairwise(part.args))
    sums = (part.args for part in side.parts if part.op == "add")
    idle = sum(part.args[0].text not in part.args[3].letters for part in side.parts if part.op == "over")
    return repeats + idle + sum(Node("neg", term) in terms for terms in sums for term in terms)


def _is_another(sides: Sequence[Node], one: Interpretation) -> bool:
    """Striking out all that a small side consists of would mend anything."""
    return all(bool(pieces(new)) == bool(pieces(old)) for new, old in zip(sides, one.sides, strict=True))
