"""Which of a page's symbols are numbers, which vectors and which matrices."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import Literal

from dpmath.proof.readers.tex.nodes import Node, arguments_of, head_of, is_symbol, unbracketed
from dpmath.proof.readers.tex.usage import Usage, averaged_in, is_capital, moment_of, stem

Kind = Literal["scalar", "column", "row", "matrix"]
_SURELY_MATRICES = {r"\Sigma", r"\Lambda"}
_TRANSPOSED: dict[Kind, Kind] = {"column": "row", "row": "column", "scalar": "scalar", "matrix": "matrix"}
_VAGUENESS: list[Kind] = ["column", "row", "matrix", "scalar"]


class Kinds:
    """Related symbols are of one kind, but for the `exceptions` that the shapes in some step call for."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.arrays: set[str] = set()
        self.scalars: set[str] = set()
        self.sizes: dict[tuple[object, int], Node] = {}  # by a symbol's identity, and the axis
        self.exceptions: dict[object, Kind] = {}
        self.symmetric: set[Node] = set()
        self.transposed: set[Node] = set()

    def but(self, exceptions: Mapping[object, Kind]) -> Kinds:
        other = copy(self)
        other.exceptions = {**self.exceptions, **exceptions}
        return other

    def family(self, node: Node) -> str:
        """What is of one kind: μ, μ_0 and μ̂; or x_i and x̄; but y and y_i need not be."""
        if node.op == "call":
            return f"{self.family(node.args[0])}()"
        text = head_of(node)
        averaged = text.startswith(r"\bar{") and (text[5:-1] in self.usage.families or r"\bm" not in text)
        bold = r"\bm " if r"\bm" in text else ""
        return f"{bold}{stem(text)}{'[]' if averaged or self.usage.is_member(node) else ''}"

    def identity(self, node: Node) -> object:
        """What cannot differ in kind: x_i and x_j, or f(x) and f(y)."""
        if node.op == "call":
            return self.identity(node.args[0]), "()"
        return (head_of(node), len(node.args)) if self.usage.is_member(node) else node

    def of(self, node: Node) -> Kind:
        if moment := moment_of(node):
            inner = self.of(averaged_in(node)[0])
            return inner if moment == "E" or inner == "scalar" else "matrix"
        if _is_vec(node):
            return "column"
        if is_symbol(node) or node.op == "call":
            if self.exceptions and self.identity(node) in self.exceptions:
                return self.exceptions[self.identity(node)]
            is_array = self.family(node) in self.arrays
            return "scalar" if not is_array else "matrix" if is_capital(node) else "column"
        if node.op == "transpose":
            return _TRANSPOSED[self.of(node.args[0])]
        if node.op == "mul":
            kinds: list[Kind] = [kind for kind in map(self.of, node.args) if kind != "scalar"]
            while "row" in kinds and "column" in kinds[(start := kinds.index("row")) :]:
                del kinds[start : kinds.index("column", start) + 1]
            if len(kinds) < 2:
                return kinds[0] if kinds else "scalar"
            return "row" if kinds[0] == "row" else "column" if kinds[-1] == "column" else "matrix"
        if node.op == "kronecker":
            return kinds.pop() if len(kinds := list(set(map(self.of, node.args)))) == 1 else "matrix"
        if node.op == "derivative":
            return next((kind for kind in map(self.of, node.args) if kind != "scalar"), "scalar")
        if node.op in ("matrix", "stack", "diagonal") or is_constant_vector(node):
            is_column = node.op == "sub" or (node.op == "stack" and self.of(node.args[-1]) == "scalar")
            return "column" if is_column or all(len(row.args) == 1 for row in node.args) else "matrix"
        kind: Kind = min(map(self.of, _carriers(node)), key=_VAGUENESS.index, default="scalar")
        return "scalar" if node.op == "pow" and kind in ("column", "row") else kind

    def learn(self, equations: Sequence[Sequence[Node]]) -> None:
        """From transposes, traces and bold type, and from what is added to, or multiplied by, such things."""
        parts = list(dict.fromkeys(part for sides in equations for side in sides for part in side.parts))
        self.scalars |= {self.family(each) for part in parts for each in _surely_scalar(part)}
        evident = any(part.op in ("transpose", "norm") or part.text in ("tr", "det") for part in parts)
        for part in parts:
            inverted = part.op == "pow" and part.args[1].op == "neg" and part.args[1].args[0].text == "1"
            sized = part.op == "abs" and (evident or not _SURELY_MATRICES.isdisjoint(part.letters))
            picked = part.op == "sub" and part.args[0].op == "bracket" and len(part.args) == 3
            if inverted or sized or picked or part.text in ("tr", "det"):
                self._mark_capitals(part.args[0])
            for each in part.args if part.op == "kronecker" else part.args[1:] * _is_vec(part):
                self._mark_capitals(each)
            if part.op == "sub" and stem(head_of(part)) == "I" and side_of_a_square(part.args[1]):
                self._mark_capitals(part)
            if part.op == "name" and r"\bm" in part.text and evident:
                self.arrays |= {self.family(part), f"{self.family(part)}[]"}
        known = -1
        while known < len(self.arrays):
            known = len(self.arrays)
            for part in parts:
                self._learn_from(part)
            for sides in equations:
                self._make_alike(sides)
        self._find_entries(parts)
        self.transposed = {part.args[0] for part in parts if part.op == "transpose"}
        products = (part.args for part in parts if part.op == "mul")
        triples = (each[at : at + 3] for each in products for at in range(len(each) - 2))
        forms = {inner for row, inner, column in triples if row == Node("transpose", column)}
        self.symmetric |= forms - self.transposed

    def _find_entries(self, parts: Sequence[Node]) -> None:
        """Beside a vector x, the x_i are its entries, unless one is itself used as a vector."""
        used = [part.args[0] for part in parts if part.op in ("transpose", "norm") and part.span]
        products = (pair for part in parts if part.op == "mul" for pair in pairwise(part.args))
        used += [after for before, after in products if self.of(before) in ("row", "matrix")]
        for node in used:
            used += _carriers(node)
        vectors = {self.family(each) for each in used if self.usage.is_member(each)}
        self.arrays -= {f"{each}[]" for each in self.arrays if r"\bm" not in each} - vectors

    def _learn_from(self, part: Node) -> None:
        if part.op in ("transpose", "norm") and part.span and self.of(part.args[0]) == "scalar":
            self._mark(part.args[0])
        elif part.op == "add":
            self._make_alike(part.args)
        elif (
            part.op == "call" and stem(head_of(part.args[0])) == "N" and len(given := arguments_of(part)) == 3
        ):
            if any(self.of(each) != "scalar" for each in given):
                self._make_alike(given[:2], "column")
                self._mark_capitals(given[2])
        elif part.op == "mul" and any(self.of(each) != "scalar" for each in part.args):
            self._mark_capitals(part)
            for factor, following in pairwise(part.args):
                plain = is_symbol(following) or following.op in ("bracket", "call")
                if self.of(factor) in ("row", "matrix") and plain and self.of(following) == "scalar":
                    self._mark(following, "column")

    def _make_alike(self, nodes: Sequence[Node], kind: Kind = "scalar") -> None:
        kind = min([kind, *map(self.of, nodes)], key=_VAGUENESS.index)
        for node in nodes if kind != "scalar" else ():
            self._mark(node, kind)

    def _mark(self, node: Node, kind: Kind | None = None) -> None:
        """Make it an array. In a product the scalars come first, so it is the last factor that is one."""
        self._mark_capitals(node)
        if self.of(node) == kind or (self.of(node) != "scalar" and kind != "column"):
            return
        if (is_symbol(node) or node.op == "call") and not moment_of(node):
            self._add(node) if kind != "matrix" or is_capital(node) else None
        elif node.op == "mul":
            arrays = [each for each in node.args if self.of(each) != "scalar"]
            self._mark(node.args[-1], kind) if all(self.of(each) == "matrix" for each in arrays) else None
        elif node.op != "pow" or node.args[1].op == "neg":
            for part in _carriers(node):
                self._mark(part, kind)

    def _mark_capitals(self, node: Node) -> None:
        if is_symbol(node) and is_capital(node):
            self._add(node)
        for part in node.args if node.op == "mul" else _carriers(node):
            self._mark_capitals(part)

    def _add(self, node: Node) -> None:
        known = node.op == "call" and stem(head_of(node.args[0])) in {*self.usage.functions, *"pPqN"}
        if self.family(node) not in self.scalars and not known:
            self.arrays.add(self.family(node))


def is_constant_vector(node: Node) -> bool:
    """1_n or 0_n."""
    return node.op == "sub" and node.args[0].op == "number" and node.args[0].text in "01"


def _is_vec(node: Node) -> bool:
    return node.op == "call" and stem(head_of(node.args[0])) == "vec"


def side_of_a_square(size: Node) -> Node | None:
    """The n of n × n."""
    return size.args[0] if size.op == "mul" and size.args == size.args[:1] * 2 else None


def _carriers(node: Node) -> Sequence[Node]:
    """The parts that have the node's own shape, or its transpose's."""
    if moment_of(node) == "E":
        return averaged_in(node)
    if node.op in ("bracket", "neg", "frac", "pow", "transpose"):
        return node.args[:1]
    return node.args if node.op == "add" else node.args[-1:] if node.op in ("over", "integral", "at") else ()


def _surely_scalar(part: Node) -> list[Node]:
    """The symbols that stand bare as a limit, an exponent or a divisor."""
    places = {"over": part.args[1:3], "pow": part.args[1:], "frac": part.args[1:], "binom": part.args}
    bare = [unbracketed(each) for each in places.get(part.op, ())]
    bare += [each.args[0] for each in bare if each.op == "frac"]
    return [each for each in bare if is_symbol(each)]
