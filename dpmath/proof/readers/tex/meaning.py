"""The term that a tree stands for, under one reading."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import and_, or_
from typing import NamedTuple, TypeVar, cast

from dpmath.proof.readers.tex.calculus import Calculus, has_constant_parts, outside_moments
from dpmath.proof.readers.tex.chains import COMPARISONS
from dpmath.proof.readers.tex.dots import UNCLEAR, as_row, is_dots, stacked, with_dots_folded
from dpmath.proof.readers.tex.kinds import Kinds, is_constant_vector
from dpmath.proof.readers.tex.kronecker import kronecker
from dpmath.proof.readers.tex.nodes import (
    NOTHING,
    Node,
    arguments_of,
    head_of,
    is_over,
    is_symbol,
    name,
    number,
    unbracketed,
)
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.spelling import WAVES
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import DENSITIES, law_of, moment_of, stem
from dpmath.proof.terms import INFINITY, INTEGER, ONE, PI, REAL, ZERO, Number, Symbol, Term, relation
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.terms.functions import AF, binomial, falling
from dpmath.proof.terms.operators import Relation
from dpmath.proof.terms.tree import add, shape

T = TypeVar("T")
_PLAIN: dict[str, Callable[[Term], Term]] = {
    "exp": build.exp,
    "log": build.log,
    "ln": build.log,
    "sqrt": build.sqrt,
    "factorial": build.factorial,
    "neg": Term.__neg__,
    "percent": lambda term: term / 100,
    "floor": lambda term: build.special("floor", term),
    "ceil": lambda term: build.special("ceil", term),
    "indicator": build.indicator,
}
_RECIPROCALS = {"sec": "cos", "csc": "sin"}


class Known(NamedTuple):
    """One meaning of a function's name. `remark` is for the reader.

    Its parameters are numbers, unless they are `like` a definition's or have these `shapes`: a letter or 1
    for the rows and for the columns of each, or "i" for an integer.
    """

    make: Callable[..., Term]
    like: Definition | None = None
    remark: str = ""
    shapes: str = ""

    def shapes_of(self, count: int) -> list[str]:
        sorts = [each.sort for each in self.like.params] if self.like else [REAL] * count
        own = [
            "i" if each == INTEGER else "11" if not each.shape else "r1" if ONE in each.shape else "rr"
            for each in sorts
        ]
        return self.shapes.split() or own


# By the name and the marks between its arguments, with | written as ;. A subscript is a last argument.
Vocabulary = Mapping[tuple[str, str], Sequence[Known]]


def signature(call: Node) -> tuple[str, str]:
    head, inside = call.args
    marks = inside.text.replace("|", ";") if inside.op == "list" else ""
    is_plain = not re.search(r"\\(?:bar|hat|tilde)|['^]", head_of(head))
    return stem(head_of(head)) if is_plain else "", marks + "_" * len(head.args[1:])


def has_formulas_for_arguments(call: Node) -> bool:
    """As f(x + 1) has, but not p(x) or E[X | Y], whose arguments name what they are about."""
    head, inside = call.args
    has_labels = any(part.op in ("event", "verbatim", "dots") for part in arguments_of(call))
    is_conditional = inside.op == "list" and "|" in inside.text
    return not (has_labels or is_conditional or stem(head_of(head)) in DENSITIES)


class Meaning(Calculus):
    def __init__(
        self, kinds: Kinds, vocabulary: Vocabulary, reading: Reading, fixed: Mapping[Node, Term]
    ) -> None:
        super().__init__(kinds, reading, fixed)
        self.vocabulary, self._functions = vocabulary, set[Node]()

    def settled(self, trees: Sequence[Node], read: Callable[[], T]) -> T:
        self.constant = frozenset(each for tree in trees for each in outside_moments(tree))
        parts = Node("", *trees).parts
        self.integrals = [part for part in parts if part.op == "integral"]
        self.targets = list(dict.fromkeys(part.args[1] for part in parts if is_over(part, r"\lim")))
        self.may_vanish = has_constant_parts(trees)
        self.laws = [law for part in parts if moment_of(part) for law in law_of(part)]
        self._functions, self.random = _functions_of_values(trees), self._random_in(trees)
        return super().settled(trees, read)

    def _read(self, node: Node) -> Term:
        if moment := moment_of(node):
            return self._moment(node, moment)
        if is_symbol(node):
            return self._named(node)
        if node.op == "factorial" == node.args[0].op:  # n!! = n (n − 2) ⋯
            n = self.whole(node.args[0].args[0])
            return 2 ** (n / 2) * build.Gamma(n / 2 + 1) * (2 / PI) ** ((1 - (-ONE) ** n) / 4)
        if node.op in _PLAIN:
            return _PLAIN[node.op](self.term(node.args[0]))
        if node.op in ("dots", "verbatim", "nothing", "mark", "row"):
            cause = UNCLEAR if node.op == "dots" else node.text if node.op == "verbatim" else ""
            raise Unreadable(cause or "it holds something that is no formula", node.start)
        return getattr(self, f"_{node.op}")(node)

    def _number(self, node: Node) -> Term:
        return Number(Fraction(node.text))

    def _infinity(self, _: Node) -> Term:
        return INFINITY

    def _bracket(self, node: Node) -> Term:
        if node.args[0].op == "event":
            return build.indicator(self.term(node.args[0]))
        return self.term(node.args[0])

    def _transpose(self, node: Node) -> Term:
        inside = unbracketed(node.args[0])
        return self._list(inside, as_column=True) if inside.op == "list" else self.term(node.args[0]).T

    def _list(self, node: Node, as_column: bool = False) -> Term:
        if set(node.text) != {","} or any(each.op in ("event", "verbatim") for each in node.args):
            raise Unreadable("it holds a set, or a list that is no vector", node.start)
        if all(each.op == "bracket" and each.args[0].op == "list" for each in node.args):  # [[a, b], [c, d]]
            matrix = self.term(Node("matrix", *(Node("row", *each.args[0].args) for each in node.args)))
            return matrix.T if as_column else matrix
        is_column = as_column or self.reading.choose("list", "", "a list is a column", is_habit=True)
        if any(map(is_dots, node.args)):
            if as_column:
                return self.term(as_row(node.args)).T
            return self.term(stacked(node.args) if is_column else as_row(node.args))
        if is_column and not as_column:
            return self.term(Node("matrix", *(Node("row", each) for each in node.args)))
        row = self.term(Node("matrix", Node("row", *node.args)))
        return row.T if as_column else row

    def _event(self, node: Node) -> Term:
        if node.text.startswith((r"\land", r"\lor")):
            events = (self.term(unbracketed(each)) for each in node.args)
            return reduce(and_ if "and" in node.text else or_, events)
        if node.text in ("=", r"\neq") and all(is_symbol(each) or each.text.isdigit() for each in node.args):
            for label in (each for each in node.args if self.kinds.of(each) == "scalar"):
                self.whole(label)  # in [z = k], real numbers drawn at random would never be equal
        return reduce(and_, self.conditions(node.args, node.text.split()))

    def _infix(self, node: Node) -> Term:
        raise Unreadable(f"the meaning of {node.text} is not known", node.start)

    _not = _infix

    def conditions(self, sides: Sequence[Node], signs: Sequence[str]) -> list[Term]:
        def compared(left: Term, right: Term, sign: str) -> Term:
            if COMPARISONS[sign] == ">" and left.sort.shape:
                return build.is_positive_definite(self.sizes.square(left))
            return relation(cast(Relation, COMPARISONS[sign]), *self.sizes.alike([left, right]))

        pairs = zip(pairwise(map(self.term, sides)), signs, strict=True)
        finite = [(pair, sign) for pair, sign in pairs if not {INFINITY, -INFINITY} & set(pair)]
        return [compared(*pair, sign) for pair, sign in finite] or [relation("==", 0, 0)]

    def _cases(self, node: Node) -> Term:
        values = self.sizes.alike([self.term(each) for each in node.args[::2]])
        term = values[-1]  # the last case is taken to be all that is left
        for value, test in reversed(list(zip(values[:-1], node.args[1::2], strict=False))):
            if test.op != "event":
                raise Unreadable("the condition of a case is not a comparison", test.start or node.start)
            term = build.cases(self.term(test), value, term)
        return term

    def _sub(self, node: Node) -> Term:
        base, *indices = node.args
        if is_constant_vector(node) and base.text == "0":
            return ZERO
        if is_constant_vector(node) and indices[0].op == "event":
            return build.indicator(self.term(indices[0]))
        if is_constant_vector(node) and len(indices) == 1:
            return self.term(Node("stack", name("ι"), number(1), indices[0], base))
        is_entry = len(indices) <= 2 and all(each.op in ("name", "sub", "number", "add") for each in indices)
        if base.op == "bracket" and indices[0].op == "event" and indices[0].text == "=" and len(indices) == 1:
            return self.term(Node("at", *indices[0].args, base))
        if base.op in ("bracket", "matrix") and is_entry and (whole := self.term(base)).sort.shape:
            return build.entry(whole, *map(self.whole, indices))
        is_a_factorial = (
            base.op == "bracket" and len(indices) == 1 and is_entry and indices[0].text not in tuple("ij")
        )
        if is_a_factorial and base.args[0].op != "mul":
            remarks = {"rising": "(a)_k is the rising factorial", "falling": "(a)_k is the falling factorial"}
            return self.term(Node(self.reading.pick("factorial", remarks, is_habit=True), base, *indices))
        return self.unknown(node)

    def _optimum(self, node: Node) -> Term:
        return self.unknown(node)

    def _add(self, node: Node) -> Term:
        return add(*self.sizes.alike([self.term(each) for each in node.args]))

    def _mul(self, node: Node) -> Term:
        return self.sizes.product([self.term(each) for each in node.args])

    def _kronecker(self, node: Node) -> Term:
        left, right = map(self.term, node.args)
        if not (left.sort.shape or right.sort.shape):  # it may be a product of measures, or of vectors
            return self._infix(node)
        return kronecker(left, right)

    def _frac(self, node: Node) -> Term:
        above, below = map(self.term, node.args)
        self.sizes.join(*((size, ONE) for size in below.sort.shape))
        return above / below

    def _pow(self, node: Node) -> Term:
        base, exponent = node.args[0], self.term(node.args[1])
        if base.text in ("e", r"\mathrm{e}") and base not in self.bound and base not in self.fixed:
            if exponent == -INFINITY:
                return ZERO
            return build.exp(exponent)
        is_vector = self.kinds.of(base) in ("column", "row")
        if exponent == Number(2) and (base.op == "norm" or is_vector):
            return self._squared_norm(base.args[0] if base.op == "norm" else base)
        if exponent.op == "neg" and isinstance(exponent.args[0], Number):
            exponent = Number(-exponent.args[0].value)
        if unbracketed(base).op == "neg" and not isinstance(exponent, Number):
            exponent = self.whole(node.args[1])
        value = self.sizes.square(self.term(base))
        is_root = value.sort.shape and not (isinstance(exponent, Number) and exponent.sort == INTEGER)
        if is_root and not exponent.free:
            raise Unreadable("a root of a matrix is not read", node.start)
        return value**exponent

    def _squared_norm(self, node: Node) -> Term:
        value = self.term(node)
        return build.tr(value.T * value)

    def _norm(self, node: Node) -> Term:
        return build.sqrt(self._squared_norm(node.args[0]))

    def _abs(self, node: Node) -> Term:
        value = self.term(node.args[0])
        if value.sort.shape and self.kinds.of(node.args[0]) in ("column", "row"):
            return self._norm(node)
        return build.det(self.sizes.square(value)) if value.sort.shape else abs(value)

    def _binom(self, node: Node) -> Term:
        top, below = node.args
        if below.op != "list":
            return binomial(self.whole(top), self.whole(below))
        factors = [each if is_dots(each) else Node("factorial", each) for each in below.args]
        product = Node("mul", *with_dots_folded(factors, r"\prod"))
        return self.term(Node("frac", Node("factorial", top), product))

    def _falling(self, node: Node) -> Term:
        return (AF if node.op == "rising" else falling)(self.term(node.args[0]), self.whole(node.args[1]))

    _rising = _falling

    def _stirling1(self, node: Node) -> Term:
        return self.vocabulary[node.op, ","][0].make(*map(self.whole, node.args))

    _stirling2 = _stirling1

    def _matrix(self, node: Node) -> Term:
        rows = [[self.term(cell) for cell in row.args] for row in node.args]
        if not rows or len({len(row) for row in rows}) != 1:
            raise Unreadable("the rows of a matrix differ in length", node.start)
        sizes = []
        for axis, lines in enumerate([rows, [list(column) for column in zip(*rows, strict=True)]]):
            known = [[shape(cell)[axis] for cell in line if cell != ZERO] or [ONE] for line in lines]
            self.sizes.join(*((line[0], size) for line in known for size in line))
            sizes.append([line[0] for line in known])
        return build.block(
            [
                build.zeros(height, width) if cell == ZERO else cell
                for cell, width in zip(row, sizes[1], strict=True)
            ]
            for row, height in zip(rows, sizes[0], strict=True)
        )

    def _apply(self, node: Node) -> Term:
        if node.text in WAVES and r"\pi" in node.letters:  # in sin nπ the n counts
            for count in (each for each in node.symbols if each.text in ("k", "m", "n")):
                self.whole(count)
        value, base = self.term(node.args[0]), node.args[1]
        if node.text in ("tr", "det"):
            return (build.tr if node.text == "tr" else build.det)(self.sizes.square(value))
        self.sizes.join(*((size, ONE) for size in value.sort.shape))
        if node.text in _RECIPROCALS:
            return 1 / build.special(_RECIPROCALS[node.text], value)
        if node.text not in _PLAIN:
            return build.special(node.text.replace("arc", "a"), value)
        return _PLAIN[node.text](value) if base == NOTHING else build.log(value) / build.log(self.term(base))

    def _call(self, node: Node) -> Term:
        head = node.args[0]
        # In N(x = a | μ = b, …) the names only say what each argument is.
        parts = [each.args[1] if each.text == "=" else each for each in (*arguments_of(node), *head.args[1:])]
        if stem(head_of(head)) == "diag" and not head.args:
            inside = unbracketed(node.args[1])
            return self.term(Node("diagonal", Node("transpose", inside) if inside.op == "list" else inside))
        meanings = self.vocabulary.get(signature(node), ())
        if not meanings or any(part.op in ("verbatim", "event", "dots") for part in parts):
            return self._unknown_function(node)
        is_a_variance = parts[-1] == Node("pow", name(r"\sigma"), number(2)) and signature(node)[0] == "N"
        remarks = (each.remark for each in meanings[: 1 if is_a_variance else None])
        known = meanings[self.reading.choose(signature(node), *remarks, is_habit=True)]
        pairs = list(zip(known.shapes_of(len(parts)), parts, strict=True))
        values = [self.whole(part) if letters == "i" else self.term(part) for letters, part in pairs]
        sizes: dict[str, Term] = {"1": ONE}
        for value, (letters, _) in zip(values, pairs, strict=True):
            for letter, size in (
                zip(letters, shape(value), strict=False) if letters != "i" and value != ZERO else ()
            ):
                self.sizes.join((sizes.setdefault(letter, size), size))
        for place, (letters, _) in enumerate(pairs):
            if values[place] == ZERO and letters != "i":
                values[place] = build.zeros(*(sizes.get(letter, ONE) for letter in letters))
        return known.make(*values)

    def _unknown_function(self, node: Node) -> Term:
        head, parts = node.args[0], arguments_of(node)
        is_scalar = all(self.kinds.of(each) == "scalar" for each in (node, *parts))
        if head not in self._functions or not is_scalar or not has_formulas_for_arguments(node):
            return self.unknown(node)
        try:
            values = [self.term(each) for each in parts]
        except Unreadable:
            return self.unknown(node)
        indices = self.moving_in(head.args[1:], reals=False)
        sort = build.function_sort([*(each.sort for each in indices), *[REAL] * len(values)], REAL)
        function = Symbol(str(head), sort, None if any(p.op == "mark" for p in head.parts) else head.tex)
        self.made[function] = node
        self.opaque.add(head)
        return function(*indices, *values)


def _functions_of_values(trees: Sequence[Node]) -> set[Node]:
    """The names that are called on more than a symbol, or on one by which they are differentiated."""
    parts = [part for tree in trees for part in tree.parts]
    moving = {part.args[0] for part in parts if part.op in ("derivative", "at")}
    moving |= {part.args[0] for part in parts if part.op == "integral" and part.args[2] != NOTHING}
    calls = (part for part in parts if part.op == "call" and not moment_of(part))
    return {
        call.args[0]
        for call in calls
        if any(each.args and not is_symbol(each) for each in arguments_of(call))
        or not moving.isdisjoint(call.symbols)
    }
