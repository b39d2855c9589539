"""Notation that writers use without defining it. A page's own definition comes first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.nodes import (
    NOTHING,
    Node,
    head_of,
    is_symbol,
    name,
    number,
    substituted,
)
from dpmath.proof.readers.tex.templates import HOLES, read
from dpmath.proof.readers.tex.usage import stem
from dpmath.reader.premises.rules import Rule, key_of

# Each letter in the brackets or the subscript on the left is a variable. \ell is the length of the first.
_EQUATIONS = r"""
\mathrm{Var}(X) = \mathrm{E}(X X^T) - \mathrm{E}(X) \mathrm{E}(X)^T
\mathrm{E}(\mathrm{E}(Y | X)) = \mathrm{E}(Y)
\mathrm{E}(\mathrm{Var}(Y | X)) = \mathrm{Var}(Y) - \mathrm{Var}(\mathrm{E}(Y | X))
\sigma(z) = \frac1{1 + e^{-z}}
\mathrm{sigmoid}(z) = \frac1{1 + e^{-z}}
\mathrm{logit}(p) = \log \frac{p}{1 - p}
F_X(x) = \mathrm{Pr}(X \leq x)
M_X(t) = \mathrm{E}(\exp(t^T X))
\mathrm{Pr}(X > x) = 1 - \mathrm{Pr}(X \leq x)
\mathrm{Pr}(X \geq x) = 1 - \mathrm{Pr}(X < x)
\mathrm{Pr}(X \leq x) = \mathrm{Pr}(X < x) + \mathrm{Pr}(X = x)
\mathrm{Pr}(a < X \leq b) = \mathrm{Pr}(X \leq b) - \mathrm{Pr}(X \leq a)
\Phi(z) = \frac12 + \frac12 \mathrm{erf}(z / \sqrt2)
\phi(z) = \frac1{\sqrt{2 \pi}} e^{-z^2 / 2}
\mathcal{L}(t | x) = p(x | t)
\psi_p(a) = \sum_{j=1}^p \psi(a + \frac{1 - j}2)
\gamma(a, x) = \int_0^x \omega^{a-1} e^{-\omega} d\omega
\Gamma(a, x) = \int_x^\infty \omega^{a-1} e^{-\omega} d\omega
\mathrm{B}(x; a, b) = \int_0^x \omega^{a-1} (1 - \omega)^{b-1} d\omega
I_x(a, b) = \frac1{\mathrm{B}(a, b)} \int_0^x \omega^{a-1} (1 - \omega)^{b-1} d\omega
s_x = \sqrt{\frac1{\ell - 1} \sum_{i=1}^\ell (x_i - \bar x)^2}
s_{xy} = \frac1{\ell - 1} \sum_{i=1}^\ell (x_i - \bar x) \cdot (y_i - \bar y)
S_{xy} = \sum_{i=1}^\ell (x_i - \bar x) \cdot (y_i - \bar y)
\mathrm{Corr}(X, Y) = \frac{\mathrm{Cov}(X, Y)}{\sqrt{\mathrm{Var}(X) \mathrm{Var}(Y)}}
\mathrm{SD}(X) = \sqrt{\mathrm{Var}(X)}
\mathrm{sd}(X) = \sqrt{\mathrm{Var}(X)}
\delta_{ij} = [i = j]
O = 0
\mathbf{O} = 0
r_{xy} = \frac{s_{xy}}{s_x s_y}
\mathrm{Mult}(x; n, p) = n! \prod_{i=1}^\ell \frac{p_i^{x_i}}{x_i!}
"""
_LENGTH = name(r"\ell")
_DEVIATIONS = [rf"\sqrt{{\frac1{{{count}}} \sum_{{i=1}}^{{#2}} (#0 - #1)^2}}" for count in ("#2 - 1", "#2")]
MOST_RANGES = 3
Range = tuple[Node, ...]  # an index and its two ends


@cache
def _standard() -> dict[str, list[Rule]]:
    sides, rules = read(*_EQUATIONS.strip().splitlines()), dict[str, list[Rule]]()
    for pattern, value in zip(sides[::2], sides[1::2], strict=True):
        calls = [pattern, *(part for part in pattern.parts if part.op == "call")]
        heads = {next(part for part in call.parts if part.op == "name") for call in calls}
        variables = frozenset(part for part in pattern.parts if part.op == "name" and part not in heads)
        rules.setdefault(key_of(pattern), []).append(Rule(pattern, value, variables))
    return rules


class Conventions:
    """Those that every writer shares, and those that follow from the ranges that a page sums over."""

    def __init__(self, trees: Iterable[Node], kinds: Kinds) -> None:
        self.kinds = kinds
        parts = dict.fromkeys(part for tree in trees for part in tree.parts)
        self._averaged = [each for each in parts if each.op == "name" and each.text.startswith(r"\bar{")]
        self._squared = {each.args[0] for each in parts if each.op == "pow" and each.args[1] == number(2)}
        # Each member, such as y_i, with the index and the ends of each sum or product in its last index.
        self._ranges: dict[tuple[Node, Range], None] = {}
        for fold in (part for part in parts if part.op in ("over", "stack")):
            is_plain = fold.args[1] == number(1) or fold.args[1] == fold.args[2] == NOTHING
            for member in (each for each in fold.args[-1].parts if is_plain and is_symbol(each)):
                if member.args[-1:] == fold.args[:1] and fold.args[2].op != "infinity":
                    self._ranges[member, fold.args[:3]] = None

    def values_for(self, node: Node) -> Iterator[Node]:
        for rule in _standard().get(key_of(node), ()):
            is_about_data = not is_symbol(node) or all(each.op == "name" for each in node.args)
            if is_about_data and (value := rule.value_for(node)) is not None:
                lengths = (over[2] for each in node.parts for over in self._over(stem(each.text)))
                yield substituted(value, {_LENGTH: next(lengths, name("n"))})
        if is_symbol(node):
            yield from self._means(node) if head_of(node).startswith(r"\bar{") else self._entries(node)
        if node.text in ("s", "S") and node in self._squared:
            yield from self._deviations()

    def range_of(self, member: Node) -> tuple[Node, Node]:
        """The first and the last value of the index of y_i."""
        stated = (over[1:] for over in self._over(stem(head_of(member))))
        low, high = next((each for each in stated if NOTHING not in each), (number(1), name("n")))
        return low, high

    def _over(self, letter: str) -> Iterator[Range]:
        return (over for member, over in self._ranges if letter and stem(head_of(member)) == letter)

    def _means(self, mean: Node) -> Iterator[Node]:
        """x̄ is the mean of the x_i, x̄_i that of the x_ij, and x̄_n that of the first n."""
        family, kept = name(head_of(mean)[5:-1]), mean.args[1:]
        own = (over for member, over in self._ranges if member.args[:-1] == (family, *kept))
        ranges = list({each[1:]: each for each in own if NOTHING not in each}.values())
        if not ranges and len(kept) < 2 and Node("", *kept).letters <= set("nNm"):
            ranges, kept = [(name("i"), number(1), kept[0] if kept else name("n"))], ()
            if not ranges[0][2].letters:
                return
        for index, low, high in ranges[:MOST_RANGES]:
            total = Node("over", index, low, high, Node("sub", family, *kept, index), text=r"\sum")
            yield Node("frac", total, high)

    def _deviations(self) -> Iterator[Node]:
        """s² is the variance of a sample that the page takes the mean of, with n − 1 or with n."""
        for mean in self._averaged[:2]:
            member = Node("sub", name(mean.text[5:-1]), name("i"))
            values = dict(zip(HOLES, [member, mean, self.range_of(member)[1]], strict=False))
            yield from (substituted(each, values) for each in read(*_DEVIATIONS))

    def _entries(self, array: Node) -> Iterator[Node]:
        """y is the column of the y_i, X has rows or columns x_i or entries x_ij, and n is ∑ n_i."""
        kind = self.kinds.of(array)
        plain = head_of(array).replace(r"\bm ", "")
        if array.op != "name":
            return
        if kind == "scalar":
            totals = (pair for pair in self._ranges if pair[0].args[:-1] == (array,) and plain in "nN")
            yield from (Node("over", *over, member, text=r"\sum") for member, over in islice(totals, 1))
            return
        found: dict[Node, Range] = {}
        for member, over in self._ranges:
            if head_of(member).replace(r"\bm ", "").lower() == plain.lower():
                found.setdefault(member, over)
        for member, over in islice(found.items(), 2):
            is_scalar = self.kinds.of(member) == "scalar"
            if len(member.args) == 2 and (is_scalar or kind == "matrix"):
                yield (rows := Node("stack", *over, member if is_scalar else Node("transpose", member)))
                yield from [Node("transpose", rows)] * (not is_scalar)
            elif len(member.args) == 3 and is_scalar and kind == "matrix" and member.args[1].op == "name":
                row = Node("transpose", Node("stack", *over, member))
                ranges = (each[1:] for _, each in self._ranges if each[0] == member.args[1])
                yield Node("stack", member.args[1], *next(ranges, (NOTHING, NOTHING)), row)
        if not found and kind == "column":
            yield Node("stack", name("i"), number(1), name("n"), Node("sub", array, name("i")))
