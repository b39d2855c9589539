"""A document's chains, parsed, with what they show of its symbols."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from dpmath.proof.readers.tex.chains import Chain, chains_in
from dpmath.proof.readers.tex.declarations import declare, give_size, symbol_in
from dpmath.proof.readers.tex.macros import Macro
from dpmath.proof.readers.tex.nodes import Node
from dpmath.proof.readers.tex.spelling import tokens_of
from dpmath.proof.readers.tex.syntax import parse
from dpmath.proof.readers.tex.tokens import Token, Unreadable, lex
from dpmath.proofreader.documents import Document
from dpmath.proofreader.edits import Edit
from dpmath.reader.interpreting import Setting
from dpmath.reader.typed import chains_of, conditions_in

NEARBY = 60  # characters from a size to the symbol that it is said of


@dataclass(eq=False)
class Side:
    """`tree` is as parsed and `likeliest` as most likely meant. Without them there is an `obstacle`."""

    start: int
    end: int
    tree: Node | None = None
    likeliest: Node | None = None
    obstacle: Unreadable | None = None
    is_wrong: bool = False
    follows: bool = False  # it equals the side before it, so a later step's slip is not in it


@dataclass(eq=False)
class Statement:
    sides: list[Side]
    signs: list[Token] = field(default_factory=list)


class Page:
    def __init__(self, document: Document, macros: Mapping[str, Macro], assumed: Sequence[str]) -> None:
        self.document, self.macros = document, macros
        self.statements: list[Statement] = []
        chains = list(self._chains())
        for chain in chains:
            self._add(chain)
        conditions = [condition for text in assumed for condition in conditions_in(text)]
        trees = [[side.tree for side in each.sides if side.tree] for each in self.statements]
        alike = [[tree] for sides in trees for tree in sides]
        alike += [
            [left.tree, right.tree]
            for each in self.statements
            for (left, right), sign in zip(pairwise(each.sides), each.signs, strict=True)
            if left.tree and right.tree and sign.text in ("=", ":=")
        ]
        self.setting = Setting(alike, conditions)
        for chain in (*chains, *(chain for text in assumed for chain in chains_of(text))):
            declare(chain, self.setting.usage)
        self._read_sizes(chains)
        self.setting.find_arrays()
        for side in (side for each in self.statements for side in each.sides if side.tree):
            try:
                side.likeliest = side.tree and self.setting.scoped(side.tree)
            except Unreadable as obstacle:
                side.tree, side.obstacle = None, obstacle

    def _chains(self) -> Iterator[Chain]:
        for offset, source in self.document.formulas():
            try:
                yield from chains_in(tokens_of(source, offset, self.macros))
            except Unreadable as obstacle:
                signs = [token for token in lex(source, offset) if token.text in ("=", r"\propto")][:1]
                side = Side(offset, offset + len(source), obstacle=obstacle)
                self.statements.append(Statement([side] * (len(signs) + 1), signs))

    def _add(self, chain: Chain) -> None:
        places = [sign.start for sign in chain.signs]
        sides = [_side(*each) for each in zip(chain.sides, places[:1] + places or [0], strict=True)]
        earlier = next((each for each in reversed(self.statements) if each.signs), None)
        if chain.sides[0] or earlier is None:
            self.statements.append(Statement(sides, chain.signs))
        else:
            earlier.sides += sides[1:]
            earlier.signs += chain.signs

    def _read_sizes(self, chains: Sequence[Chain]) -> None:
        """As in "the $n \\times p$ matrix $X$"."""
        for size, following in pairwise(chains):
            if not size.signs and len(size.sides[0]) == 3 and (symbol := symbol_in(following.sides[0])):
                between = self.document.text[size.sides[0][-1].end : following.sides[0][0].start]
                if len(between) < NEARBY and not set(between) & set(".,;。、"):
                    give_size(symbol, size.sides[0], self.setting.usage)

    def edited(self, side: Side, edit: Edit) -> Node | None:
        """The tree of a side with the edit made, if it still is one side."""
        text = self.document.text
        source = f"{text[side.start : edit.start]} {edit.text} {text[edit.end : side.end]}"
        with suppress(Unreadable):
            chains = chains_in(tokens_of(source, 0, self.macros))
            return parse(chains[0].sides[0]) if len(chains) == 1 and not chains[0].signs else None
        return None


def _side(tokens: list[Token], beside: int) -> Side:
    side = Side(min((t.start for t in tokens), default=beside), max((t.end for t in tokens), default=beside))
    try:
        side.tree = parse(tokens)
    except Unreadable as obstacle:
        side.obstacle = obstacle
    return side
