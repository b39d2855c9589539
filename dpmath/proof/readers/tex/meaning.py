"""The term that a tree stands for, under one reading."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple, TypeVar

from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, name, unbracketed
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.sizes import ReadAgain, Sizes, is_unnamed
from dpmath.proof.readers.tex.syntax import NOTHING
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import Usage, averaged_in, is_capital, moment_of, stem, symbols_in
from dpmath.proof.terms import INFINITY, INTEGER, ONE, PI, REAL, ZERO, Number, Sort, Symbol, Term, matrix_sort
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.terms.functions import binomial
from dpmath.proof.terms.members import Derivative
from dpmath.proof.terms.tree import add, shape

T = TypeVar("T")
_SIZE_LETTERS = "dDpnNMkm"
_PLAIN: dict[str, Callable[[Term], Term]] = {
    "exp": build.exp,
    "log": build.log,
    "ln": build.log,
    "sqrt": build.sqrt,
    "factorial": build.factorial,
    "bracket": lambda term: term,
    "neg": Term.__neg__,
    "transpose": lambda term: term.T,
}


class Known(NamedTuple):
    """One meaning of a function's name. `like` has its parameters, and `remark` is for the reader."""

    make: Callable[..., Term]
    like: Definition | None = None
    remark: str = ""


# By the name and the marks between its arguments, with | written as ;. A subscript is a last argument.
Vocabulary = Mapping[tuple[str, str], Sequence[Known]]


def signature(call: Node) -> tuple[str, str]:
    head, inside = call.args
    marks = inside.text.replace("|", ";") if inside.op == "list" else ""
    is_plain = not re.search(r"\\(?:bar|hat|tilde)|['^]", head_of(head))
    return stem(head_of(head)) if is_plain else "", marks + "_" * len(head.args[1:])


class _Implicit(Exception):
    """An unknown function has the variable of an integral or a derivative among its arguments."""


class Meaning:
    """Reads the trees of one step together, so that a symbol means one thing in all of them.

    Whatever has no known meaning, such as p(y | θ), becomes a symbol of its own, and is listed in `opaque`.
    An expectation, and a sum or an integral over a set that is not given, becomes a finite sum of unknown
    length: that keeps what is true of them all, such as linearity. Then `finite` is set.
    """

    def __init__(self, usage: Usage, vocabulary: Vocabulary, reading: Reading) -> None:
        self.usage, self.vocabulary, self.reading = usage, vocabulary, reading
        self.sizes, self.integers = Sizes(), set(usage.integers)
        self.fixed: Mapping[Node, Term] = {}  # symbols that the caller has already made
        self.constant: set[Node] = set()  # those that stand outside every expectation

    def settled(self, trees: Sequence[Node], read: Callable[[], T]) -> T:
        """What `read` gives once nothing more is learnt about sizes and whole numbers."""
        self.constant = {each for tree in trees for each in _outside_moments(tree)}
        letters = {each.text: each for tree in trees for each in symbols_in(tree) if each.op == "name"}
        while True:
            self.bound: dict[Node, Term] = {}
            self.varying: dict[Node, Symbol] = {}
            self.made: dict[Symbol, Node] = {}
            self.opaque: set[Node] = set()
            self.finite, self._identities = False, 0
            try:
                result = read()
                self._name_a_size([letters[each] for each in _SIZE_LETTERS if each in letters], set(letters))
                return result
            except ReadAgain:
                continue
            except _Implicit:
                raise Unreadable("an unknown function stands where its argument varies") from None
            except (TypeError, ZeroDivisionError) as failure:
                raise Unreadable(str(failure)) from None

    def _name_a_size(self, letters: Sequence[Node], used: set[str]) -> None:
        sizes = [size for symbol in self.made for size in symbol.sort.sizes]
        sizes += [self.sizes.own(f"I {count}") for count in range(self._identities)]
        names = {size.label[0] for size in sizes if size.op == "symbol"}
        if unnamed := next(filter(is_unnamed, sizes), None):
            letters = [
                each for each in letters if each.text not in names and self.usage.kind(each) == "scalar"
            ]
            remarks = [f"{letter} is the size of a vector or matrix" for letter in letters]
            if taken := self.reading.choose(("size", unnamed), "", *remarks):
                self.integers.add(letters[taken - 1].text)
            spare = (f"{letter}{count or ''}" for count in range(99) for letter in "dmr")
            text = (
                letters[taken - 1].text if taken else next(each for each in spare if each not in used | names)
            )
            self.sizes.join((unnamed, Symbol(text, INTEGER)))

    def term(self, node: Node) -> Term:
        if node in self.bound or node in self.fixed:
            return self.bound[node] if node in self.bound else self.fixed[node]
        if moment := moment_of(node):
            return self._moment(node, moment)
        if is_symbol(node):
            return self._named(node)
        if node.op in _PLAIN:
            return _PLAIN[node.op](self.term(node.args[0]))
        if (method := getattr(self, f"_{node.op}", None)) is None:
            cause = node.text if node.op == "verbatim" else "it holds a list, a set or an event"
            cause = "it is not clear what its dots stand for" if node.op == "dots" else cause
            raise Unreadable(cause or "it holds something that is no formula", node.start)
        return method(node)

    def whole(self, node: Node) -> Term:
        """A term that must be an integer, as its symbols then are."""
        term = self.term(node)
        names = {each.name for each in term.free if (each.sort.gives or each.sort) == REAL}
        if names - self.integers:
            self.integers |= names
            raise ReadAgain
        return term

    def _number(self, node: Node) -> Term:
        return Number(Fraction(node.text))

    def _infinity(self, _: Node) -> Term:
        return INFINITY

    def _named(self, node: Node) -> Term:
        if node.text in (r"\pi", "e", r"\mathrm{e}") and self.usage.kind(node) == "scalar":
            return PI if node.text == r"\pi" else build.exp(ONE)
        if stem(head_of(node)) == "I" and self.usage.kind(node) == "matrix":
            self._identities += 1
            size = self.sizes.own(f"I {self._identities - 1}")
            self.sizes.join(*((size, self.whole(each)) for each in node.args[1:2]))
            return build.identity(size)
        if self.usage.is_member(node) and not any(part.op == "verbatim" for part in node.walk()):
            indices = [self.whole(each) for each in node.args[1:]]
            family = self.fixed.get(Node("sub", node.args[0], name("")))
            return self._symbol(node, node.args[0], indices) if family is None else family(*indices)
        return self._symbol(node, node, self._moving_in(node.args[1:], reals=False))

    def _moving_in(self, nodes: Sequence[Node], reals: bool = True) -> list[Term]:
        """The indices on which something depends through these parts."""
        inside = [each for node in nodes for each in symbols_in(node)]
        found = [self.bound.get(each) or self.varying.get(each) for each in inside]
        if reals and any(each is not None and each.sort != INTEGER for each in found):
            raise _Implicit
        return list(dict.fromkeys(each for each in found if each is not None and each.sort == INTEGER))

    def _symbol(self, node: Node, shown: Node, indices: list[Term]) -> Term:
        indices = [*indices, *([self.varying[node]] if node in self.varying else [])]
        text = "bold " * (r"\bm" in head_of(shown)) + str(shown)
        sort = self._sort(node, text, "[]" * len(indices))
        # What was not understood must not reach a page as TeX.
        tex = None if any(part.op == "mark" for part in shown.walk()) else shown.tex
        symbol = Symbol(text, build.function_sort([INTEGER] * len(indices), sort) if indices else sort, tex)
        self.made[symbol] = node
        return symbol(*indices) if indices else symbol

    def _sort(self, node: Node, text: str, suffix: str) -> Sort:
        kind = self.usage.kind(node)
        if kind == "scalar":
            return INTEGER if text in self.integers else REAL
        own = [f"{text}{suffix} vector"] if kind == "column" else [f"{text}{suffix} {each}" for each in "rc"]
        sizes = [self.sizes.own(each) for each in own]
        self.sizes.join(*zip(sizes, map(self.whole, self.usage.sizes.get(node, ())), strict=False))
        return matrix_sort(sizes[0], sizes[1] if len(sizes) > 1 else ONE)

    def _unknown(self, node: Node) -> Term:
        self.opaque.add(node)
        return self._symbol(node, node, self._moving_in([node]))

    _sub = _floor = _ceil = _unknown

    def _add(self, node: Node) -> Term:
        return add(*self.sizes.alike([self.term(each) for each in node.args]))

    def _mul(self, node: Node) -> Term:
        return self.sizes.product([self.term(each) for each in node.args])

    def _frac(self, node: Node) -> Term:
        above, below = map(self.term, node.args)
        self.sizes.join(*((size, ONE) for size in below.sort.shape))
        return above / below

    def _pow(self, node: Node) -> Term:
        base, exponent = node.args[0], self.term(node.args[1])
        if base.text in ("e", r"\mathrm{e}") and base not in self.bound:
            return build.exp(exponent)
        if base.op == "norm" and exponent == Number(2):
            return self._squared_norm(base)
        if exponent.op == "neg" and isinstance(exponent.args[0], Number):
            exponent = Number(-exponent.args[0].value)
        if unbracketed(base).op == "neg" and not isinstance(exponent, Number):
            exponent = self.whole(node.args[1])
        return self.sizes.square(self.term(base)) ** exponent

    def _squared_norm(self, node: Node) -> Term:
        value = self.term(node.args[0])
        return build.tr(value.T * value)

    def _norm(self, node: Node) -> Term:
        return build.sqrt(self._squared_norm(node))

    def _abs(self, node: Node) -> Term:
        value = self.term(node.args[0])
        if self.usage.kind(node.args[0]) in ("column", "row"):
            return self._norm(node)
        return build.det(self.sizes.square(value)) if value.sort.shape else abs(value)

    def _binom(self, node: Node) -> Term:
        return binomial(*map(self.whole, node.args))

    def _stirling1(self, node: Node) -> Term:
        return self.vocabulary[node.op, ","][0].make(*map(self.whole, node.args))

    _stirling2 = _stirling1

    def _matrix(self, node: Node) -> Term:
        rows = [[self.term(cell) for cell in row.args] for row in node.args]
        if not rows or len({len(row) for row in rows}) != 1:
            raise Unreadable("the rows of a matrix differ in length", node.start)
        for axis, lines in enumerate([rows, [list(column) for column in zip(*rows, strict=True)]]):
            self.sizes.join(*((shape(line[0])[axis], shape(cell)[axis]) for line in lines for cell in line))
        return build.block(rows)

    def _apply(self, node: Node) -> Term:
        value, base = self.term(node.args[0]), node.args[1]
        if node.text in ("tr", "det"):
            return (build.tr if node.text == "tr" else build.det)(self.sizes.square(value))
        self.sizes.join(*((size, ONE) for size in value.sort.shape))
        if node.text not in _PLAIN:
            return build.special(node.text.replace("arc", "a"), value)
        return _PLAIN[node.text](value) if base == NOTHING else build.log(value) / build.log(self.term(base))

    def _call(self, node: Node) -> Term:
        head, inside = node.args
        parts = [*(inside.args if inside.op == "list" else [inside]), *head.args[1:]]
        meanings = self.vocabulary.get(signature(node), ())
        if not meanings or any(part.op == "verbatim" for part in parts):
            return self._unknown(node)
        known = meanings[self.reading.choose(head_of(head), *(each.remark for each in meanings))]
        sorts = [each.sort for each in known.like.params] if known.like else [REAL] * len(parts)
        pairs = list(zip(sorts, parts, strict=True))
        values = [self.whole(part) if sort == INTEGER else self.term(part) for sort, part in pairs]
        if arrays := [value for value in values if value.sort.shape]:
            size = arrays[0].sort.shape[0]
            for place, sort in enumerate(sorts):
                blank = build.zeros(size, size if ONE not in sort.shape else 1)
                values[place] = self.sizes.alike([blank, values[place]])[1] if sort.shape else values[place]
        return known.make(*values)

    @contextmanager
    def _with(self, bound: Mapping[Node, Term], varying: Mapping[Node, Symbol]) -> Iterator[None]:
        before = self.bound, self.varying
        self.bound = {key: value for key, value in self.bound.items() if key not in varying} | dict(bound)
        self.varying = {key: value for key, value in self.varying.items() if key not in bound} | dict(varying)
        try:
            yield
        finally:
            self.bound, self.varying = before

    def _over(self, node: Node) -> Term:
        variable, low, high, body = node.args
        fold = build.Sum if node.text == r"\sum" else build.Product
        bare = low == NOTHING and variable.text not in "ijklmnst"
        if low.op == "verbatim" or bare:
            is_index = variable.text in self.usage.indices & set("ijkl")
            index, count = self._finite_set(str(variable if bare else low), self._moving_in([low]))
            member = Symbol(f"member({low})", build.function_sort([INTEGER], INTEGER))(index)
            with self._with({variable: member} if is_index else {}, {variable: index}):
                return fold(index, 1, count, self.term(body))
        index = Symbol(str(variable), INTEGER, variable.tex)
        self.finite |= high == NOTHING
        last = Symbol(f"last {variable}", INTEGER) if high == NOTHING else self.whole(high)
        with self._with({variable: index}, {}):
            term = self.term(body)
        return fold(index, ONE if low == NOTHING else self.whole(low), last, term)

    def _finite_set(self, label: str, outer: Sequence[Term] = ()) -> tuple[Symbol, Term]:
        """An index for it, and its size, which may depend on `outer` indices."""
        self.finite = True
        depth = 1 + max((int(each.name[1:]) for each in self.varying.values()), default=0)
        size = Symbol(
            f"size({label})", build.function_sort([INTEGER] * len(outer), INTEGER) if outer else INTEGER
        )
        return Symbol(f"ω{depth}", INTEGER), size(*outer) if outer else size

    def _integral(self, node: Node) -> Term:
        variable, low, high, body = node.args
        ranges: list[tuple[Term, Term] | None] = [None, (-INFINITY, INFINITY), (ZERO, INFINITY), (ZERO, ONE)]
        remarks = ["", *(f"{variable} runs over {each}" for each in ("all values", "(0, ∞)", "(0, 1)"))]
        if high != NOTHING:
            ranges, remarks = [(self.term(low), self.term(high)), None], ["", ""]
        limits = ranges[self.reading.choose(("range", variable, high == NOTHING), *remarks)]
        if limits and is_symbol(variable):
            point = Symbol(str(variable), self._sort(variable, str(variable), ""), variable.tex)
            try:
                with self._with({variable: point}, {}):
                    term = self.term(body)
                return (
                    build.IntegralOverSpace(point, term)
                    if point.sort.shape
                    else build.Integral(point, *limits, term)
                )
            except _Implicit:
                pass
        label = f"{variable}" if high == NOTHING else f"{variable}, {low}, {high}"
        index, count = self._finite_set(label)
        outer = self._moving_in([low, high])
        weight = Symbol(f"weight({label})", build.function_sort([INTEGER] * (1 + len(outer)), REAL))
        with self._with({}, dict.fromkeys(symbols_in(variable), index)):
            return build.Sum(index, 1, count, weight(index, *outer) * self.term(body))

    def _between(self, node: Node) -> Term:
        """[F(x)] from a to b."""
        inside, *limits = node.args
        variables = [each for each in dict.fromkeys(symbols_in(inside)) if each in self.usage.integrated]
        ends = [self.term(each) for each in limits]
        if len(variables) != 1 or any(part == INFINITY for end in ends for part in end.walk()):
            return self._unknown(node)
        try:
            with self._with({variables[0]: ends[0]}, {}):
                low = self.term(inside)
            with self._with({variables[0]: ends[1]}, {}):
                return self.term(inside) - low
        except _Implicit:
            return self._unknown(node)

    def _derivative(self, node: Node) -> Term:
        variable, body = node.args
        if not is_symbol(variable) or variable not in set(symbols_in(body)):
            return self._unknown(node)
        point = self.term(variable)
        try:
            with self._with({variable: point} if point.op == "symbol" else {}, {}):
                unknown = len(self.opaque)
                term = self.term(body)
            return (
                Derivative(point, term)
                if point.op == "symbol" or len(self.opaque) == unknown
                else self._unknown(node)
            )
        except _Implicit:
            return self._unknown(node)

    def _moment(self, node: Node, moment: str) -> Term:
        parts, law = averaged_in(node), node.args[0].args[1:] if node.op == "call" else node.args[1:]
        inside = [each for part in parts for each in symbols_in(part) if each not in self.bound]
        inside = [each for each in inside if each not in self.constant or each in parts]
        likely = [
            each for each in inside if stem(head_of(each)).lower() in self.usage.random or is_capital(each)
        ]
        if likely and likely != inside:
            inside = [likely, inside][
                self.reading.choose("random", "", "all that is only in expectations is random")
            ]
        if not inside:
            return self._unknown(node)
        self.reading.remark(f"the random quantities are {', '.join(dict.fromkeys(map(str, inside)))}")

        def mean(of: Callable[[], Term]) -> Term:
            index, count = self._finite_set(" ".join(["outcomes", *map(str, law)]))
            with self._with({}, dict.fromkeys(inside, index)):
                return build.Sum(index, 1, count, of()) / count

        def centred(part: Node) -> Term:
            return self.term(part) - mean(lambda: self.term(part))

        if moment == "E":
            return mean(lambda: self.term(parts[0]))
        return mean(lambda: self.sizes.product([centred(parts[0]), centred(parts[-1]).T]))


def _outside_moments(node: Node) -> Iterator[Node]:
    if is_symbol(node):
        yield node
    elif not moment_of(node):
        for arg in node.args[1:] if node.op == "call" else node.args:
            yield from _outside_moments(arg)
