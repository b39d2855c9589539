"""Named distributions: what X ∼ N(μ, σ²) says of densities, and a name that stands for its density."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from dpmath.proof.readers.tex.meaning import signature
from dpmath.proof.readers.tex.nodes import (
    Node,
    arguments_of,
    head_of,
    is_symbol,
    name,
    substituted,
    unbracketed,
    without_places,
)
from dpmath.proof.readers.tex.tokens import GREEK
from dpmath.proof.readers.tex.usage import stem
from dpmath.reader.vocabulary import VOCABULARY, is_known

_ALIKE = {"p": "p", "P": "p", "Pr": "p", "Prob": "p", "f": "p", "q": "q", "Q": "q", r"\pi": "p"}
_INDICES, _COUNTS = [*map(name, "ijkt")], [*map(name, "nNm")]


class Law(NamedTuple):
    """As in X ∼ N(μ, σ²), or θ | y ∼ Beta(a, b) with the letter y `given`."""

    variable: Node
    distribution: Node
    given: frozenset[str] = frozenset()

    def holds_given(self, letters: Iterable[str]) -> bool:
        """A parameter's prior is not its posterior, nor the other way round."""
        asked, stated, used = (_data_in(each) for each in (letters, self.given, self.distribution.letters))
        is_a_parameter = stem(head_of(self.variable)) in GREEK
        return not is_a_parameter or (bool(stated or used) if asked else not stated)

    def gives_moments(self, letters: frozenset[str]) -> bool:
        """Given these letters. Y ∼ N(X β, σ²) gives E(Y | X), but not E(Y | Z) or E(Y | Y > 1)."""
        if not letters:  # X_t | X_{t−1} ∼ … does not give E(X_t)
            return head_of(self.variable) not in self.given
        said = {twin(name(each)) for each in self.given | self.distribution.letters}
        asked = {twin(name(each)) for each in letters}
        return (
            twin(name(head_of(self.variable))) not in asked
            and bool(said & asked)
            and self.holds_given(letters)
        )

    def at(self, point: Node) -> Node:
        parameters = arguments_of(self.distribution)
        inside = Node("list", point, *parameters, text=";" + "," * (len(parameters) - 1))
        return Node("call", self.distribution.args[0], inside, span=self.distribution.span)

    @property
    def counter(self) -> Node | None:
        """The i of X_i ∼ …, or the n of X_1, …, X_n ∼ …"""
        indices = self.variable.args[1:]
        return indices[0] if len(indices) == 1 and indices[0] in (*_INDICES, *_COUNTS) else None

    def about(self, variable: Node) -> Law | None:
        """The law of that variable, if it is this one or another member of its family."""
        if twin(variable) == twin(self.variable):
            return self
        if (
            not self.counter
            or len(variable.args) != 2
            or twin(variable.args[0]) != twin(self.variable.args[0])
        ):
            return None
        moved = {self.counter: variable.args[1]} if self.counter in _INDICES else {}
        return Law(variable, substituted(self.distribution, moved), self.given)

    def density_for(self, call: Node) -> Node | None:
        """The value of p(x), f_X(x) or Pr(X = x)."""
        if (found := density_in(call)) is None or len(found.of) != 1:
            return None
        (item,), subscript = found.of, call.args[0].args[1:]
        about, point = item.args if item.text == "=" else (subscript[0] if subscript else item, item)
        law = self.about(about)
        known = (each.args[0] if each.op == "event" else each for each in found.given)
        if not law or point.op in ("event", "verbatim") or twin(law.variable) in map(twin, known):
            return None
        return law.at(point) if law.holds_given(Node("", *found.given).letters) else None


def _data_in(letters: Iterable[str]) -> set[str]:
    return {stem(each).lower() for each in letters} & {"x", "y", "d", "data"}


class Density(NamedTuple):
    measure: Node
    of: tuple[Node, ...]
    given: tuple[Node, ...]


def twin(node: Node) -> Node:
    """X and x are one variable."""
    if node.op != "name":
        return node.mapped(twin)
    plain = node.text.replace(r"\bm ", "")
    return name(plain.lower() if len(plain) == 1 else plain)


def density_in(node: Node) -> Density | None:
    """What p(x, y | θ) is a density of, and what it is given."""
    if node.op != "call" or (letter := stem(head_of(node.args[0]))) not in _ALIKE or is_known(node):
        return None
    head, items = node.args[0], arguments_of(node)
    marks = node.args[1].text.replace(";", "|") if node.args[1].op == "list" else ""
    count = marks.find("|") + 1 or len(items)
    is_plain = _is_only_labelled(node) and not any(
        mark in head_of(head) for mark in ("'", "^", "hat", "tilde")
    )
    return Density(name(_ALIKE[letter]) if is_plain else head, items[:count], items[count:])


def _is_only_labelled(call: Node) -> bool:
    """As f_X(t) and p_θ(x) are. The subscripts of p_{θ_0}(x) and P_H(T > c) make them other measures."""
    subscripts = call.args[0].args[1:]
    labels = Node("", *subscripts).letters
    are_named = arguments_of(call)[0].op != "event" or labels <= {
        each.upper() for each in call.args[1].letters
    }
    return subscripts in ((), (name(r"\theta"),)) or (
        bool(labels) and all(map(str.isupper, labels)) and are_named
    )


def variable_of_density(call: Node) -> Node | None:
    """The x of p(x | θ), f(x), φ(x) or Pr(X = x), or the σ² of p(σ²)."""
    found = density_in(call)
    is_normal = call.op == "call" and head_of(call.args[0]) in (r"\phi", r"\varphi")
    items = found.of if found else arguments_of(call) if is_normal else ()
    point = None if len(items) != 1 else items[0].args[1] if items[0].text == "=" else items[0]
    return point if point and is_symbol(point.args[0] if point.op == "pow" else point) else None


def is_a_law(side: Node) -> bool:
    """Whether it names a distribution by its parameters alone."""
    family, marks = signature(law) if (law := unbracketed(side)).op == "call" else ("", "")
    is_distinctive = len(family) > 1 or family == "N"  # G(a, b) is likelier any function
    is_a_family = (family, f";{marks}") in VOCABULARY or is_dirichlet(law)
    return is_distinctive and set(marks) <= {","} and is_a_family


def is_dirichlet(node: Node) -> bool:
    return node.op == "call" and stem(head_of(node.args[0])) in ("Dir", "Dirichlet")


def as_a_density(side: Node, point: Node | None) -> Node:
    """In a chain about p(θ | y), a side that is just Beta(a, b) is that law's density at θ.

    So is Beta(a, b)(θ), anywhere.
    """
    if side.op == "mul" and [each.op for each in side.args] == ["call", "bracket"] and is_a_law(side.args[0]):
        return Law(point := side.args[1].args[0], side.args[0]).at(point)
    if point is None or mentions(side, point) or not is_a_law(side):
        return side
    return Law(point, unbracketed(side)).at(without_places(point))


def mentions(formula: Node, part: Node) -> bool:
    """Whether the part stands in it. The μ of μ_0 does not count."""
    return part in (formula.symbols if is_symbol(part) else formula.parts)
