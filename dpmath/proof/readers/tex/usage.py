"""What the way in which a page uses its symbols says about them: functions, families, vectors, matrices."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Literal

from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, unbracketed

Kind = Literal["scalar", "column", "row", "matrix"]
MOMENTS = {"E": "E", "Var": "Var", "var": "Var", "V": "Var", "Cov": "Cov", "cov": "Cov"}
_SURELY_MATRICES = {r"\Sigma", r"\Lambda"}
_TRANSPOSED: dict[Kind, Kind] = {"column": "row", "row": "column", "scalar": "scalar", "matrix": "matrix"}


def stem(text: str) -> str:
    """The letter or word under any accents, fonts and primes."""
    words = re.findall(r"\\?[^\W_]+", re.sub(r"\\(?:bar|hat|tilde|dot|check|bm|math[a-z]+)\b", "", text))
    return words[0] if words else text


def is_capital(node: Node) -> bool:
    letter = stem(head_of(node.args[0] if node.op == "call" else node))
    return (len(letter) == 1 or letter.startswith("\\")) and letter.lstrip("\\")[:1].isupper()


def moment_of(node: Node) -> str | None:
    """ "E", "Var" or "Cov", if the node is one of those with no condition in it."""
    if node.op != "call":
        return "E" if node.op == "angle" or (node.op == "sub" and node.args[0].op == "angle") else None
    moment, inside = MOMENTS.get(stem(head_of(node.args[0]))), node.args[1]
    marks = inside.text if inside.op == "list" else ""
    return moment if inside.op != "verbatim" and marks == ("," if moment == "Cov" else "") else None


def symbols_in(node: Node) -> Iterator[Node]:
    """Its symbols and the names in their subscripts, without the names of functions."""
    if is_symbol(node):
        yield node
    for arg in node.args[1:] if is_symbol(node) or node.op == "call" else node.args:
        yield from symbols_in(arg)


class Usage:
    """`functions` are the names that are known to be called."""

    def __init__(self, trees: Iterable[Node], functions: Iterable[str]) -> None:
        parts = [part for tree in trees for part in tree.walk()]
        self.functions = {*functions, *MOMENTS} - {"V", "N", "B", r"\beta", "G", "W"}
        self.indices = {"i", "j"} | {part.args[0].text for part in parts if part.op == "big"}
        self.families = {head_of(part) for part in parts if part.op == "sub" and self._has_index(part)}
        dotted = (part for part in parts if part.op in ("add", "run") and _has_dots(part))
        self.families |= {head_of(each) for part in dotted for each in symbols_in(part) if each.op == "sub"}
        self.integrated = {part.args[0] for part in parts if part.op == "differential"}
        self.alone: set[Node] = set()
        for run in (part for part in parts if part.op == "run"):
            for item, following in zip_longest(run.args, run.args[1:]):
                if following is None or not _starts_with_bracket(following):
                    self.alone.add(item.args[0] if item.op in ("pow", "transpose", "factorial") else item)
        self.arrays: set[str] = set()
        self.scalars: set[str] = set()
        self.sizes: dict[Node, tuple[Node, ...]] = {}
        self.random: set[str] = set()
        self.integers: set[str] = set()

    def _has_index(self, symbol: Node) -> bool:
        return any(part.letters & self.indices for part in symbol.args[1:]) and not self.is_worded(symbol)

    @staticmethod
    def is_worded(symbol: Node) -> bool:
        """Whether its subscript spells a word, as in x_{new}."""
        letters = "".join(part.text for part in symbol.args[1:])
        return len(letters) > 2 and letters.isalpha() and not set(letters) <= set("ijklmnst")

    def is_function(self, head: Node, _: Node) -> bool | None:
        return True if stem(head_of(head)) in self.functions and head not in self.alone else None

    def is_ever_alone(self, head: Node) -> bool:
        return head in self.alone

    def is_member(self, symbol: Node) -> bool:
        return symbol.op == "sub" and head_of(symbol) in self.families and not self.is_worded(symbol)

    def key(self, node: Node) -> str:
        """What is of one kind: μ, μ_0 and μ̂; or x_i and x̄; but y and y_i need not be."""
        if node.op == "call":
            return f"{self.key(node.args[0])}()"
        text = head_of(node)
        averaged = text.startswith(r"\bar{") and text[5:-1] in self.families
        bold = r"\bm " if r"\bm" in text else ""
        return f"{bold}{stem(text)}{'[]' if averaged or self.is_member(node) else ''}"

    def kind(self, node: Node) -> Kind:
        if moment := moment_of(node):
            inner = self.kind(averaged_in(node)[0])
            return inner if moment == "E" or inner == "scalar" else "matrix"
        if is_symbol(node) or node.op == "call":
            is_array = self.key(node) in self.arrays
            return "scalar" if not is_array else "matrix" if is_capital(node) else "column"
        if node.op == "transpose":
            return _TRANSPOSED[self.kind(node.args[0])]
        if node.op == "mul":
            kinds: list[Kind] = [kind for kind in map(self.kind, node.args) if kind != "scalar"]
            while "row" in kinds and "column" in kinds[(start := kinds.index("row")) :]:
                del kinds[start : kinds.index("column", start) + 1]
            if len(kinds) < 2:
                return kinds[0] if kinds else "scalar"
            return "row" if kinds[0] == "row" else "column" if kinds[-1] == "column" else "matrix"
        if node.op == "derivative":
            return max(map(self.kind, node.args), key=lambda kind: kind != "scalar")
        kinds = list(map(self.kind, _carriers(node)))
        return "matrix" if node.op == "matrix" else min(kinds, key=_VAGUENESS.index, default="scalar")

    def find_arrays(self, equations: Sequence[Sequence[Node]]) -> None:
        """From transposes, traces and bold type, and from what is added to, or multiplied by, such things."""
        parts = list(dict.fromkeys(part for sides in equations for side in sides for part in side.walk()))
        self.scalars = {self.key(each) for part in parts for each in _surely_scalar(part)}
        evident = any(part.op in ("transpose", "norm") or part.text in ("tr", "det") for part in parts)
        for part in parts:
            inverted = part.op == "pow" and part.args[1].op == "neg" and part.args[1].args[0].text == "1"
            sized = part.op == "abs" and (evident or not _SURELY_MATRICES.isdisjoint(part.letters))
            if inverted or sized or part.text in ("tr", "det"):
                self._mark_capitals(part.args[0])
            if part.op == "name" and r"\bm" in part.text and evident:
                self.arrays |= {self.key(part), f"{self.key(part)}[]"}
        known = -1
        while known < len(self.arrays):
            known = len(self.arrays)
            for part in parts:
                self._learn_from(part)
            for sides in equations:
                self._make_alike(sides)

    def _learn_from(self, part: Node) -> None:
        if part.op in ("transpose", "norm") and self.kind(part.args[0]) == "scalar":
            self._mark(part.args[0])
        elif part.op == "add":
            self._make_alike(part.args)
        elif part.op == "call" and stem(head_of(part.args[0])) == "N" and len(part.args[1].args) == 3:
            if any(self.kind(each) != "scalar" for each in part.args[1].args):
                self._make_alike(part.args[1].args[:2], "column")
                self._mark_capitals(part.args[1].args[2])
        elif part.op == "mul" and any(self.kind(each) != "scalar" for each in part.args):
            self._mark_capitals(part)
            for factor, following in pairwise(part.args):
                plain = is_symbol(following) or following.op in ("bracket", "call")
                if self.kind(factor) in ("row", "matrix") and plain and self.kind(following) == "scalar":
                    self._mark(following, "column")

    def _make_alike(self, nodes: Sequence[Node], kind: Kind = "scalar") -> None:
        kind = min([kind, *map(self.kind, nodes)], key=_VAGUENESS.index)
        for node in nodes if kind != "scalar" else ():
            self._mark(node, kind)

    def _mark(self, node: Node, kind: Kind | None = None) -> None:
        """Make it an array. In a product the scalars come first, so it is the last factor that is one."""
        self._mark_capitals(node)
        if self.kind(node) == kind or (self.kind(node) != "scalar" and kind != "column"):
            return
        if (is_symbol(node) or node.op == "call") and not moment_of(node):
            self._add(node) if kind != "matrix" or is_capital(node) else None
        elif node.op == "mul":
            arrays = [each for each in node.args if self.kind(each) != "scalar"]
            self._mark(node.args[-1], kind) if all(self.kind(each) == "matrix" for each in arrays) else None
        else:
            for part in _carriers(node):
                self._mark(part, kind)

    def _mark_capitals(self, node: Node) -> None:
        if is_symbol(node) and is_capital(node):
            self._add(node)
        for part in node.args if node.op == "mul" else _carriers(node):
            self._mark_capitals(part)

    def _add(self, node: Node) -> None:
        known = node.op == "call" and stem(head_of(node.args[0])) in {*self.functions, "p", "P", "q", "N"}
        if self.key(node) not in self.scalars and not known:
            self.arrays.add(self.key(node))


_VAGUENESS: list[Kind] = ["column", "row", "matrix", "scalar"]


def averaged_in(moment: Node) -> Sequence[Node]:
    inside = moment.args[1] if moment.op == "call" else moment.args[0]
    return inside.args if inside.op in ("list", "angle") else [inside]


def _carriers(node: Node) -> Sequence[Node]:
    """The parts that have the node's own shape, or its transpose's."""
    if moment_of(node) == "E":
        return averaged_in(node)
    if node.op in ("bracket", "neg", "frac", "pow", "transpose"):
        return node.args[:1]
    return node.args if node.op == "add" else node.args[-1:] if node.op in ("over", "integral") else ()


def _surely_scalar(part: Node) -> list[Node]:
    """The symbols that stand bare as a limit, an exponent or a divisor."""
    places = {"over": part.args[:3], "pow": part.args[1:], "frac": part.args[1:], "binom": part.args}
    bare = [unbracketed(each) for each in places.get(part.op, ())]
    bare += [each.args[0] for each in bare if each.op == "frac"]
    return [each for each in bare if is_symbol(each)]


def _has_dots(part: Node) -> bool:
    items = [item for run in part.args for item in run.args] if part.op == "add" else part.args
    return len(part.args) > 1 and any(item.op == "dots" for item in items)


def _starts_with_bracket(item: Node) -> bool:
    return _starts_with_bracket(item.args[0]) if item.op in ("pow", "transpose") else item.op == "bracket"
