"""The tree of a formula as it was typed, before anything is known about its symbols."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from dpmath.proof.readers.tex.tokens import GREEK

Span = tuple[int, int]
ACCENTS = {r"\bar": "\u0304", r"\hat": "\u0302", r"\tilde": "\u0303", r"\dot": "\u0307", r"\check": "\u030c"}
_TEMPLATES = {
    "neg": "-{0}", "frac": r"\frac{{{0}}}{{{1}}}", "pow": "{0}^{{{1}}}", "transpose": r"{0}^\top",
    "factorial": "{0}!", "abs": "|{0}|", "norm": r"\|{0}\|", "sqrt": r"\sqrt{{{0}}}", "bracket": "({0})",
    "binom": r"\binom{{{0}}}{{{1}}}", "derivative": r"\partial_{{{0}}} {1}", "angle": r"\langle {0} \rangle",
}  # fmt: skip


class Node:
    """An operator, its arguments, and a `text` such as a name. Two nodes are equal wherever they stand."""

    def __init__(self, op: str, *args: Node, text: str = "", span: Span | None = None) -> None:
        self.op, self.args, self.text = op, args, text
        spans = [each for each in (span, *(arg.span for arg in args)) if each]
        self.span: Span | None = (min(s[0] for s in spans), max(s[1] for s in spans)) if spans else None
        self._hash = hash((op, args, text))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Node)
            and self._hash == other._hash
            and (self.op, self.text, self.args) == (other.op, other.text, other.args)
        )

    @property
    def start(self) -> int | None:
        return self.span[0] if self.span else None

    def walk(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    @cached_property
    def letters(self) -> frozenset[str]:
        """Every name in it that it does not bind, those in subscripts too."""
        found = frozenset([self.text] if self.op == "name" else ()).union(*(arg.letters for arg in self.args))
        return found - {self.args[0].text} if self.op == "over" else found

    def mapped(self, change: Callable[[Node], Node]) -> Node:
        args = tuple(map(change, self.args))
        same = all(new is old for new, old in zip(args, self.args, strict=True))
        return self if same else Node(self.op, *args, text=self.text, span=self.span)

    @cached_property
    def tex(self) -> str:
        """Enough LaTeX to name it."""
        parts = [arg.tex for arg in self.args]
        if self.op in _TEMPLATES:
            return _TEMPLATES[self.op].format(*parts)
        if self.op == "sub":
            return f"{parts[0]}_{{{','.join(parts[1:])}}}"
        if self.op == "list":
            return "".join(f"{part}{mark}" for part, mark in zip(parts, [*self.text, ""], strict=True))
        if self.op == "call":
            return f"{parts[0]}({parts[1]})"
        if self.op == "add":
            return " + ".join(parts).replace("+ -", "- ")
        if self.op == "verbatim":
            return " ".join(parts)
        return " ".join(filter(None, [self.text.replace(r"\bm ", r"\boldsymbol "), *parts]))

    def __str__(self) -> str:
        """Its name in plain text."""
        text = re.sub(r"\\(?:math[a-z]+|boldsymbol) ?", "", self.tex)
        text = re.sub(r"\\[A-Za-z]+", lambda found: GREEK.get(found[0], found[0]), text)
        text = re.sub(r"(\\[a-z]+)\{(.)\}", lambda f: f[2] + ACCENTS[f[1]] if f[1] in ACCENTS else f[0], text)
        return re.sub(r"[{}\\]| (?=[_^])|(?<=[_^]) ", "", text)


def name(text: str) -> Node:
    return Node("name", text=text)


def number(value: int) -> Node:
    return Node("number", text=str(value))


def is_symbol(node: Node) -> bool:
    return node.op == "name" or (node.op == "sub" and node.args[0].op == "name")


def head_of(node: Node) -> str:
    """The name of a symbol without its subscript, and nothing for any other node."""
    return (node.args[0] if node.op == "sub" else node).text if is_symbol(node) else ""


def unbracketed(node: Node) -> Node:
    return unbracketed(node.args[0]) if node.op == "bracket" else node
