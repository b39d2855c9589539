"""A document's chains, parsed, with what they show of its symbols."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise

from dpmath.proof.readers.tex.calculus import variables_of_law
from dpmath.proof.readers.tex.chains import STEPS, Chain, chains_in
from dpmath.proof.readers.tex.declarations import declare, give_size, symbol_in
from dpmath.proof.readers.tex.macros import Macro
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, name
from dpmath.proof.readers.tex.shorthand import spelt_out
from dpmath.proof.readers.tex.spelling import tokens_of
from dpmath.proof.readers.tex.splitting import split
from dpmath.proof.readers.tex.syntax import parse
from dpmath.proof.readers.tex.tokens import GREEK, Token, Unreadable, lex
from dpmath.proof.readers.tex.usage import stem
from dpmath.proofreader.documents import Document
from dpmath.proofreader.edits import Edit
from dpmath.proofreader.misprints import Glossary
from dpmath.reader.givens import conditions_in, take_as_given
from dpmath.reader.premises.laws import as_a_density, density_in, is_a_law, variable_of_density
from dpmath.reader.premises.probability import is_known_at
from dpmath.reader.questions import Setting

RECENT = 4  # statements, one of which a formula that starts with a sign goes on from
_SYMMETRIC = re.compile("symm|simétr|definit|covarian|対称|正定|共分散|对称|协方差|대칭", re.IGNORECASE)
_AFTER_A_WORD = re.compile(r"[^\W\d_][`*]* *\$ *\Z")
_BAYESIAN = re.compile("posterior|prior|likelihood|事後分布|事前分布|尤度", re.IGNORECASE)
_PARAMETERS = {r"\lambda", r"\mu", r"\sigma", r"\tau", r"\phi", "p"}
_GIVEN = {"|", r"\mid", r"\|"}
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
    is_disputed: bool = False  # it differs from a side that is said to equal it
    is_borne_out: bool = False  # a step held that rests on it
    follows: bool = False  # it equals the side before it, so a later step's slip is not in it

    @property
    def formula(self) -> Node:
        assert self.likeliest
        return self.likeliest


@dataclass(eq=False)
class Statement:
    sides: list[Side]
    signs: list[Token] = field(default_factory=list)
    is_implied: bool = False  # a ⇒ stands before it
    given: frozenset[str] = frozenset()  # the θ of y | θ ∼ …
    is_derived: bool = False  # its first step follows from the page

    @property
    def subject(self) -> Node | None:
        return self.sides[0].likeliest

    @property
    def density(self) -> Node | None:
        """The subject, with p(θ | y) for the word "posterior" if it is plain what the parameter is."""
        if not (self.subject and _BAYESIAN.fullmatch(stem(head_of(self.subject)))):
            return self.subject
        letters = frozenset().union(*map(_letters, self.sides))
        found = letters & {r"\theta"} or letters & _PARAMETERS
        if len(found) != 1:
            return self.subject
        return Node(
            "call", name("p"), Node("list", *map(name, found), name("x" if "x" in letters else "y"), text="|")
        )

    @property
    def is_a_chain(self) -> bool:
        return bool(self.signs) and all(sign.text in STEPS for sign in self.signs)

    @property
    def is_a_logarithm(self) -> bool:
        return bool(self.subject and self.subject.text in ("log", "ln"))

    @property
    def point(self) -> Node | None:
        """Where a law in it is taken as a density: at the θ of p(θ | y) ∝ …, or at the X of X ∼ …"""
        if self.subject and self.signs and self.signs[0].text == r"\sim":
            return self.subject if is_symbol(self.subject) else name(r"\xi")
        has_a_law = any(sign.text == r"\sim" for sign in self.signs)
        return (self.density and variable_of_density(self.density)) or (name(r"\xi") if has_a_law else None)

    @property
    def names_a_posterior(self) -> bool:
        """As p(θ | y) = Beta(a, b) does. Two densities are equal if they are proportional."""
        found, law = self.density and density_in(self.density), self.sides[1].likeliest
        is_a_parameter = self.point and not GREEK.keys().isdisjoint(self.point.letters)
        return bool(found and found.given and is_a_parameter and law and is_known_at(law, found.of))

    def read_its_laws(self) -> None:
        """In p(θ | y) ∝ … ∼ Beta(a, b) the ∼ means ∝, and so would an =. Between two laws it means =."""
        is_law = [bool(side.likeliest and is_a_law(side.likeliest)) for side in self.sides]
        is_a_density = bool(self.density and variable_of_density(self.density))
        for place, sign in enumerate(self.signs):
            texts = {each.text for each in self.signs[: place + 1]}
            if place and is_law[place + 1] and sign.text in ("=", r"\sim"):
                if is_law[place]:
                    self.signs[place] = sign._replace(text="=")
                elif is_a_density and texts & {r"\propto", r"\sim"}:
                    self.signs[place] = sign._replace(text=r"\propto")
        for side in (side for side in self.sides if side.likeliest and is_a_density):
            side.likeliest = as_a_density(side.formula, self.point)

    @property
    def variables(self) -> tuple[Node, ...]:
        """Those before the bar in a chain that starts with p(α, x | k), or with its logarithm."""
        head = self.subject.args[0] if self.subject and self.subject.op == "apply" else self.density
        if head is None or head.op != "call":
            return ()
        found = variables_of_law(head) or list(head.symbols if head.args[1].op == "list" else ())
        indices = {part for each in found for index in each.args[1:] for part in index.parts}
        return tuple(dict.fromkeys(each for each in found if is_symbol(each) and each not in indices))

    @property
    def parameters(self) -> tuple[Node, ...]:
        """The θ of a likelihood p(y | θ), in which a ∝ may be meant as well."""
        found = self.subject and density_in(self.subject)
        if not found or any(stem(head_of(each)).lower() not in ("x", "y", "d") for each in self.variables):
            return ()
        return tuple(each for each in Node("", *found.given).symbols if stem(head_of(each)) in GREEK)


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
        take_as_given(assumed, self.setting)
        for chain in chains:
            declare(chain, self.setting.kinds)
        self.setting.declared_arrays = set(self.setting.kinds.arrays)
        self._read_prose(chains)
        self.setting.learn()
        for side in (side for each in self.statements for side in each.sides if side.tree):
            try:
                side.likeliest = side.tree and self.setting.scoped(side.tree)
            except Unreadable as obstacle:
                side.tree, side.obstacle = None, obstacle
        for statement in self.statements:
            statement.read_its_laws()
        distinct = {tree for sides in trees for tree in sides}
        self._steps = {pair for each in self.statements for pair in pairwise(each.sides)}
        self.glossary = Glossary(
            [side.likeliest for side in each.sides if side.likeliest] for each in self.statements
        )
        formulas = Node(
            "", *(side.formula for each in self.statements for side in each.sides if side.likeliest)
        )
        folds = (part for part in formulas.parts if part.op == "over")
        self._summed = {
            each for fold in folds for each in fold.args[3].symbols if each.args[-1:] == fold.args[:1]
        }
        self._mentions = Counter(each for tree in distinct for each in set(map(stem, tree.letters)))

    def is_stray(self, symbol: Node) -> bool:
        """Whether its letter stands in one formula only."""
        return self._mentions[stem(head_of(symbol))] == 1

    def is_summed(self, member: Node) -> bool:
        """Whether some ∑ or ∏ of the page runs over its last index."""
        return member in self._summed

    def are_neighbours(self, left: Side, right: Side) -> bool:
        """Whether one sign stands between them."""
        return (left, right) in self._steps

    def _chains(self) -> Iterator[Chain]:
        for offset, source in self.document.formulas():
            try:
                yield from spelt_out(chains_in(tokens_of(source, offset, self.macros)))
            except Unreadable as obstacle:
                signs = [token for token in lex(source, offset) if token.text in ("=", r"\propto")][:1]
                side = Side(offset, offset + len(source), obstacle=obstacle)
                self.statements.append(Statement([side] * (len(signs) + 1), signs))

    def _add(self, chain: Chain) -> None:
        while r"\sim" in (each.text for each in chain.signs[1:]) and _is_given_something(chain.sides[0]):
            chain.sides[:2] = [[*chain.sides[0], chain.signs.pop(0), *chain.sides[1]]]  # y | Z = k ∼ …
        places = [sign.start for sign in chain.signs]
        sides = [_side(*each) for each in zip(chain.sides, places[:1] + places or [0], strict=True)]
        given = frozenset[str]()
        if [sign.text for sign in chain.signs[:1]] == [r"\sim"]:  # y | θ ∼ … is about y
            variable, *rest = split(chain.sides[0], _GIVEN)[0]
            sides[0], given = (
                _side(variable, places[0]),
                frozenset(each.text for part in rest for each in part),
            )
        recent = [
            each for each in reversed(self.statements) if each.signs or len(_letters(each.sides[-1])) > 1
        ]
        if not chain.sides[0] and _AFTER_A_WORD.search(
            self.document.written, max(places[0] - NEARBY, 0), places[0]
        ):
            sides[0] = Side(places[0], places[0], Node("dots"))  # its left side is that word
        if chain.sides[0] or sides[0].tree or not recent:
            self.statements.append(Statement(sides, chain.signs, chain.is_implied, given))
        else:
            # A remark such as "where c = 1" may stand between it and the chain that it continues.
            earlier = max(recent[:RECENT], key=lambda each: _likeness(each.sides[-1], sides[1]))
            earlier.sides += sides[1:]
            earlier.signs += chain.signs

    def _read_prose(self, chains: Sequence[Chain]) -> None:
        """As in "the $n \\times p$ matrix $X$", and "$W$ is symmetric"."""
        text, kinds = self.document.text, self.setting.kinds
        for before, chain in pairwise([Chain(), *chains]):
            if (symbol := symbol_in(chain.sides[0])) is None or symbol.span is None:
                continue
            start, end = symbol.span
            if _SYMMETRIC.search(text[max(start - NEARBY, 0) : end + NEARBY]):
                kinds.symmetric.add(symbol)
            between = text[before.sides[0][-1].end : start] if before.sides[0] and not before.signs else "."
            if (
                len(between) < NEARBY
                and not set(between) & set(".,;。、")
                and split(before.sides[0], {r"\cdot"})[1]
            ):
                give_size(symbol, before.sides[0], kinds)

    def edited(self, side: Side, edit: Edit) -> Node | None:
        """The tree of a side with the edit made, if it still is one side."""
        text = self.document.text
        source = f"{text[side.start : edit.start]} {edit.text} {text[edit.end : side.end]}"
        with suppress(Unreadable):
            chains = chains_in(tokens_of(source, 0, self.macros))
            return parse(chains[0].sides[0]) if len(chains) == 1 and not chains[0].signs else None
        return None


def _letters(side: Side) -> frozenset[str]:
    return side.tree.letters if side.tree else frozenset()


def _is_given_something(side: Sequence[Token]) -> bool:
    return len(split(side, _GIVEN)[1]) == 1


def _is_one_item(side: Side) -> bool:
    items = side.tree and (side.tree.args if side.tree.op == "run" else [side.tree])
    return bool(items and len(items) == 1 and is_symbol(items[0]))


def _likeness(before: Side, side: Side) -> tuple[bool, bool]:
    """Whether it has most of the side's letters, and is more than the name with which a remark may end."""
    is_alike = not before.tree or 2 * len(_letters(before) & _letters(side)) >= len(_letters(side))
    return is_alike, is_alike and not _is_one_item(before)


def _side(tokens: list[Token], beside: int) -> Side:
    side = Side(min((t.start for t in tokens), default=beside), max((t.end for t in tokens), default=beside))
    try:
        side.tree = parse(tokens)
    except Unreadable as obstacle:
        side.obstacle = obstacle
    return side
