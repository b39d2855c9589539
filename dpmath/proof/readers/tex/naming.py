"""The symbols of one step: their sorts and sizes, and what stands for whatever has no known meaning."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Self, TypeVar

from dpmath.proof.readers.tex.kinds import Kinds, side_of_a_square
from dpmath.proof.readers.tex.nodes import Node, head_of, name, without_places
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.sizes import Misfit, ReadAgain, Sizes, is_unnamed
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import stem
from dpmath.proof.terms import INTEGER, ONE, PI, REAL, Sort, Symbol, Term, matrix_sort
from dpmath.proof.terms import constructors as build

T = TypeVar("T")
SIZE_LETTERS = tuple("dDpnNMkmKv")


class Implicit(Exception):
    """What has no known meaning depends on the variable of an integral or a derivative."""


class Naming(ABC):
    """Reads the trees of one step together, so that a symbol means one thing in all of them.

    Whatever has no known meaning, such as p(y | θ), becomes a symbol of its own, and is listed in `opaque`.
    """

    def __init__(self, kinds: Kinds, reading: Reading, fixed: Mapping[Node, Term]) -> None:
        self.kinds, self.usage, self.reading = kinds, kinds.usage, reading
        self.fixed = fixed  # symbols that the caller has already made
        self.sizes, self.integers = Sizes(), set(kinds.usage.integers)
        self.bound: Mapping[Node, Term] = {}
        self.varying: Mapping[Node, Symbol] = {}  # each takes one value for each value of its index
        self.made: dict[Symbol, Node] = {}
        self.opaque: set[Node] = set()
        self._known: dict[object, Term] = {}
        self._identities: dict[object, Term] = {}
        self._context: object = None
        self._guessed: dict[str, Node] = {}

    @abstractmethod
    def _read(self, node: Node) -> Term: ...

    def term(self, node: Node) -> Term:
        if node in self.bound or node in self.fixed:
            return self.bound[node] if node in self.bound else self.fixed[node]
        # Each bare I has a size of its own.
        key = node, self._context, node.span if "I" in map(stem, node.letters) else None
        if key not in self._known:
            try:
                self._known[key] = self._read(node)
            except (Misfit, TypeError) as failure:
                misfit = failure if isinstance(failure, Misfit) else Misfit(str(failure), node.start)
                misfit.part = misfit.part or node
                raise misfit from None
        return self._known[key]

    def whole(self, node: Node) -> Term:
        """A term that must be an integer, as its symbols then are."""
        term = self.term(node)
        names = {each.name for each in term.free if (each.sort.gives or each.sort) == REAL}
        if names - self.integers:
            self.integers |= names
            raise ReadAgain
        return term

    def settled(self, trees: Sequence[Node], read: Callable[[], T]) -> T:
        """What `read` gives once nothing more is learnt about sizes and whole numbers."""
        while True:
            self.made, self.opaque, self._known = {}, set(), {}
            try:
                result = _refusing(read)
                self._name_a_size(trees)
                return result
            except ReadAgain:
                continue

    def for_variants(self) -> Self:
        """A copy that `as_settled` may be used on, with all that this one has read."""
        other = copy(self)
        other.reading, other.made, other.opaque = self.reading.again(), dict(self.made), set(self.opaque)
        other.sizes, other._known = copy(self.sizes), dict(self._known)
        return other

    def as_settled(self, read: Callable[[], T]) -> T | None:
        """What `read` gives with the sizes and whole numbers as they are, or None if they do not suit it."""
        joined, integers = dict(self.sizes.joined), set(self.integers)
        self.sizes.joined, self.integers = dict(joined), set(integers)
        try:
            return _refusing(read)
        except (ReadAgain, Unreadable):
            self.sizes.joined, self.integers = joined, integers
            return None

    @contextmanager
    def binding(self, bound: Mapping[Node, Term], varying: Mapping[Node, Symbol]) -> Iterator[None]:
        before = self.bound, self.varying, self._context
        self.bound = {key: value for key, value in self.bound.items() if key not in varying} | dict(bound)
        self.varying = {key: value for key, value in self.varying.items() if key not in bound} | dict(varying)
        self._context = frozenset(self.bound.items()), frozenset(self.varying.items())
        try:
            yield
        finally:
            self.bound, self.varying, self._context = before

    def _name_a_size(self, trees: Sequence[Node]) -> None:
        """A letter such as n may be the size of a vector. One that stands on one side only most likely is."""
        sizes = [size for symbol in self.made for size in symbol.sort.sizes]
        sizes += map(self.sizes.find, self._identities.values())
        if any(each.sort != INTEGER for size in sizes for each in size.free):
            raise Unreadable("the size of a vector or matrix depends on an index")
        if (unnamed := next(filter(is_unnamed, sizes), None)) is None:
            return
        taken = {size.label[0] for size in sizes if size.op == "symbol"}
        sides = [{each for each in tree.symbols if head_of(each) in tree.letters} for tree in trees]
        counts = (each for side in sides for each in side if head_of(each) in SIZE_LETTERS)
        counts = (
            each for each in counts if self.kinds.of(each) == "scalar" and not self.usage.is_member(each)
        )
        letters = {
            str(each): each
            for each in sorted(counts, key=lambda each: (SIZE_LETTERS.index(head_of(each)), each.tex))
        }
        lonely = [
            text
            for text, each in letters.items()
            if text not in taken and not all(each in side for side in sides)
        ]
        remarks = {each: f"{each} is the size of a vector or matrix" for each in letters} | {"": ""}
        letter = self.reading.pick(
            ("size", unnamed), {each: remarks[each] for each in (*lonely, "", *letters)}
        )
        self._guessed |= {each: without_places(letters[each]) for each in lonely if each == letter}
        used = taken.union(part.text for tree in trees for part in tree.parts)
        spare = (
            text for count in range(99) for each in "dmr" if (text := f"{each}{count or ''}") not in used
        )
        self.integers |= {letter}
        self.sizes.join(
            (unnamed, Symbol(letter or next(spare), INTEGER, letters[letter].tex if letter else None))
        )

    def sizes_found(self) -> Iterator[tuple[tuple[object, int], Node]]:
        """The letters that were taken for sizes, for want of any other meaning, as `Kinds.sizes` has them."""
        for symbol, node in self.made.items():
            for axis, size in enumerate((symbol.sort.gives or symbol.sort).shape):
                if size.op == "symbol" and size.label[0] in self._guessed and self.kinds.of(node) != "row":
                    yield (self.kinds.identity(node), axis), self._guessed[size.label[0]]

    def _named(self, node: Node) -> Term:
        if node.text in (r"\pi", "e", r"\mathrm{e}") and self.kinds.of(node) == "scalar":
            return PI if node.text == r"\pi" else build.exp(ONE)
        if stem(head_of(node)) == "I" and self.kinds.of(node) == "matrix":
            if len(node.args) > 1:
                return build.identity(self.whole(side_of_a_square(node.args[1]) or node.args[1]))
            return build.identity(self.unstated_size(node))
        is_a_letter_i = stem(head_of(node)) == "I" and not self.usage.is_typeset
        if (
            is_a_letter_i
            and self.kinds.of(node) == "scalar"
            and self.reading.choose("I", "", "I is the identity")
        ):
            return ONE
        if self.usage.is_member(node):
            is_sorted = [each.op for each in node.args[1:]] == ["bracket"]  # X_(i) is not X_i
            family = (
                Node("sub", node.args[0], Node("bracket", name(r"\bullet"))) if is_sorted else node.args[0]
            )
            return self.symbol(node, family, [self.whole(each) for each in node.args[1:]])
        return self.symbol(node, node, self.moving_in(node.args[1:], reals=False))

    def unstated_size(self, node: Node) -> Term:
        """A size that belongs to this one place in the formula."""
        label = f"{node} at {node.span}"
        return self.sizes.find(self._identities.setdefault(label, self.sizes.own(label)))

    def moving_in(self, nodes: Sequence[Node], reals: bool = True) -> list[Term]:
        """The indices on which something depends through these parts."""
        whole = Node("", *nodes)
        subscripts = (each for part in whole.parts if part.op == "call" for each in part.args[0].args[1:])
        inside = Node("", whole, *subscripts).symbols  # p_θ(x) depends on θ
        found = [self.bound.get(each) or self.varying.get(each) for each in inside]
        if reals and any(each is not None and each.sort != INTEGER for each in found):
            raise Implicit
        return list(dict.fromkeys(each for each in found if each is not None and each.sort == INTEGER))

    def symbol(self, node: Node, shown: Node, indices: list[Term]) -> Term:
        indices = [*indices, *([self.varying[node]] if node in self.varying else [])]
        text = "bold " * (r"\bm" in head_of(shown)) + str(shown)
        sort = self.sort(node, text, "[]" * len(indices))
        # What was not understood must not reach a page as TeX.
        tex = None if any(part.op == "mark" for part in shown.parts) else shown.tex
        takes = [each.sort for each in indices]
        symbol = Symbol(text, build.function_sort(takes, sort) if indices else sort, tex)
        self.made[symbol] = node
        return symbol(*indices) if indices else symbol

    def sort(self, node: Node, text: str, suffix: str = "") -> Sort:
        kind = self.kinds.of(node)
        if kind == "scalar":
            return INTEGER if text in self.integers else REAL
        own = [f"{text}{suffix} {each}" for each in (["r", "c"] if kind == "matrix" else ["vector"])]
        sizes = [self.sizes.own(each) for each in own]
        stated = (self.kinds.sizes.get((self.kinds.identity(node), axis)) for axis in (0, 1))
        self.sizes.join(
            *(
                (size, self.whole(each))
                for size, each in zip(sizes, stated, strict=False)
                if each and self.kinds.of(each) == "scalar"
            )
        )
        return matrix_sort(*(sizes if kind == "matrix" else [*sizes, ONE][:: -1 if kind == "row" else 1]))

    def unknown(self, node: Node) -> Term:
        self.opaque.add(node)
        return self.symbol(node, node, self.moving_in([node]))


def _refusing(read: Callable[[], T]) -> T:
    try:
        return read()
    except Implicit:
        raise Unreadable("an unknown function stands where its argument varies") from None
    except TypeError as failure:
        raise Misfit(str(failure)) from None
    except (ZeroDivisionError, ValueError) as failure:
        raise failure if isinstance(failure, Unreadable) else Unreadable(str(failure)) from None
