"""The tree of a formula as it was typed, before anything is known about its symbols."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import is_

from dpmath.proof.readers.tex.tokens import GREEK

Span = tuple[int, int]
ACCENTS = {r"\bar": "\u0304", r"\hat": "\u0302", r"\tilde": "\u0303", r"\dot": "\u0307", r"\check": "\u030c"}
# Each has its variable first and its body last. "over" is a ∑, a ∏ or a limit, and "stack" a column.
BINDERS = ("over", "integral", "stack", "optimum", "at")
_TEMPLATES = {
    "neg": "-{0}", "frac": r"\frac{{{0}}}{{{1}}}", "pow": "{0}^{{{1}}}", "transpose": r"{0}^\top",
    "factorial": "{0}!", "abs": "|{0}|", "norm": r"\|{0}\|", "sqrt": r"\sqrt{{{0}}}", "bracket": "({0})",
    "binom": r"\binom{{{0}}}{{{1}}}", "derivative": r"\partial_{{{0}}} {1}", "angle": r"\langle {0} \rangle",
    "call": "{0}({1})", "not": r"\neg {0}", "floor": r"\lfloor {0} \rfloor",
    "ceil": r"\lceil {0} \rceil", "indicator": "[{0}]", "kronecker": r"{0} \otimes {1}",
}  # fmt: skip


class Node:
    """An operator, its arguments, and a `text` such as a name. Two nodes are equal wherever they stand."""

    def __init__(self, op: str, *args: Node, text: str = "", span: Span | None = None) -> None:
        self.op, self.args, self.text, self._span = op, args, text, span
        self._hash = hash((op, args, text))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        # Comparing whole trees took a third of the time, and 64 bits are enough for what is not trusted.
        return isinstance(other, Node) and self._hash == other._hash and self.text == other.text

    @cached_property
    def span(self) -> Span | None:
        spans = [each for each in (self._span, *(arg.span for arg in self.args)) if each]
        return (min(s[0] for s in spans), max(s[1] for s in spans)) if spans else None

    @property
    def start(self) -> int | None:
        return self.span[0] if self.span else None

    @cached_property
    def parts(self) -> tuple[Node, ...]:
        """Itself and every node inside it, outermost first."""
        return (self, *chain.from_iterable([arg.parts for arg in self.args]))

    @cached_property
    def symbols(self) -> tuple[Node, ...]:
        """Its symbols and the names in their subscripts, without the names of functions."""
        own = is_symbol(self)
        inner = self.args[1:] if own or self.op == "call" else self.args
        return (*[self] * own, *chain.from_iterable([arg.symbols for arg in inner]))

    @cached_property
    def letters(self) -> frozenset[str]:
        """Every name in it that it does not bind, those in subscripts too."""
        found = frozenset([self.text] if self.op == "name" else ()).union(*(arg.letters for arg in self.args))
        return found - {self.args[0].text} if self.op in ("over", "stack") else found

    def mapped(self, change: Callable[[Node], Node]) -> Node:
        args = tuple(map(change, self.args))
        return (
            self if all(map(is_, args, self.args)) else Node(self.op, *args, text=self.text, span=self.span)
        )

    @cached_property
    def tex(self) -> str:
        """Enough LaTeX to name it."""
        parts = [arg.tex for arg in self.args]
        if self.op in _TEMPLATES:
            return _TEMPLATES[self.op].format(*parts)
        if self.op == "sub":
            return f"{parts[0]}_{{{','.join(parts[1:])}}}"
        if self.op in ("list", "event"):
            marks = [f" {sign} " for sign in self.text.split()] if self.op == "event" else self.text
            return "".join(f"{part}{mark}" for part, mark in zip(parts, [*marks, ""], strict=False))
        if self.op == "infix":
            return f" {self.text} ".join(parts)
        if self.op == "add":
            return " + ".join(parts).replace("+ -", "- ")
        if self.op == "verbatim":
            return " ".join(parts)
        text = f"\\mathrm{{{self.text}}}" if self.op in ("apply", "optimum") else self.text
        return " ".join(filter(None, [text.replace(r"\bm ", r"\boldsymbol "), *parts]))

    @cached_property
    def _plain(self) -> str:
        text = re.sub(r"\\mathcal\{([A-Z])\}", lambda found: _SCRIPT[ord(found[1]) - ord("A")], self.tex)
        text = re.sub(r"\\(?:math[a-z]+|boldsymbol) ?", "", text)
        text = re.sub(r"\\[A-Za-z]+", lambda found: _SIGNS.get(found[0], found[0]), text)
        text = re.sub(r"(\\[a-z]+)\{(.)\}", lambda f: f[2] + ACCENTS[f[1]] if f[1] in ACCENTS else f[0], text)
        return re.sub(r"[{}\\]| (?=[_^])|(?<=[_^]) ", "", text.replace("}{", "/"))

    def __str__(self) -> str:
        """Its name in plain text."""
        return self._plain


_SCRIPT = "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵"  # Symbols are told apart by name, and ℒ is not L.
_SIGNS = GREEK | {r"\leq": "≤", r"\geq": "≥", r"\neq": "≠", r"\in": "∈", r"\dots": "…", r"\top": "T"}
_SIGNS |= {r"\frac": "", r"\sqrt": "√", r"\sum": "∑", r"\prod": "∏", r"\int": "∫", r"\partial": "∂"}
_SIGNS |= {r"\ast": "*", r"\langle": "⟨", r"\rangle": "⟩", r"\bullet": "•", r"\infty": "∞"}
_SIGNS |= {r"\cup": "∪", r"\neg": "¬", r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉"}
_SIGNS |= {r"\otimes": "⊗"}
NOTHING = Node("nothing")


def name(text: str) -> Node:
    return Node("name", text=text)


def number(value: int) -> Node:
    return Node("number", text=str(value))


def is_symbol(node: Node) -> bool:
    return node.op == "name" or (node.op == "sub" and node.args[0].op == "name")


def is_over(node: Node, sign: str) -> bool:
    """Whether it is a whole ∑, ∏ or limit. In a set or a label, the sign is a mark with no arguments."""
    return node.op == "over" and node.text == sign


def head_of(node: Node) -> str:
    """The name of a symbol without its subscript, and nothing for any other node."""
    return (node.args[0] if node.op == "sub" else node).text if is_symbol(node) else ""


def arguments_of(call: Node) -> tuple[Node, ...]:
    inside = call.args[1]
    return inside.args if inside.op == "list" else (inside,)


def unbracketed(node: Node) -> Node:
    return unbracketed(node.args[0]) if node.op == "bracket" else node


def without_brackets(node: Node) -> Node:
    return unbracketed(node).mapped(without_brackets)


def bracketed(node: Node) -> Node:
    return node if is_symbol(node) or node.op in ("number", "bracket", "call") else Node("bracket", node)


def joined(op: str, items: Sequence[Node]) -> Node:
    """Their sum or product, or the only one."""
    return items[0] if len(items) == 1 else Node(op, *items)


def substituted(node: Node, values: Mapping[Node, Node]) -> Node:
    """With parts replaced wherever they stand, all at once."""
    if node in values:
        return values[node]
    return node.mapped(lambda arg: substituted(arg, values)) if values and node.args else node


def without_places(node: Node) -> Node:
    """A copy that stands nowhere in the document."""
    return Node(node.op, *map(without_places, node.args), text=node.text)
