"""One step in LaTeX as a claim, under one reading of what it leaves open."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import cast

from dpmath.proof.evaluator.screening import agree_at_a_glance
from dpmath.proof.kernel.budget import OutOfWork, budget
from dpmath.proof.kernel.claims import Claim, free_symbols
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.readers.tex.domains import positivity, to_have_a_value
from dpmath.proof.readers.tex.meaning import Meaning
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, number, unbracketed
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.scope import Scope
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import Usage, stem, symbols_in
from dpmath.proof.terms import Symbol, Term, relation
from dpmath.proof.terms.constructors import exp, is_positive_definite
from dpmath.proof.terms.operators import Relation
from dpmath.reader.claims import claim_of
from dpmath.reader.vocabulary import VOCABULARY

RELATIONS = {"=": "==", "<": "<", ">": ">", r"\leq": "<=", r"\geq": ">=", r"\neq": "!=", r"\succ": ">"}
WORK_FOR_CONDITIONS = 3_000
_COVARIANCES = {r"\Sigma", r"\Lambda", r"\Omega", r"\Psi", "S", "V"}

Unfold = Callable[[Node, Node, Reading], tuple[Node, Node]]


@dataclass(frozen=True)
class Condition:
    """Such as 0 < p < 1, as it was parsed."""

    sides: tuple[Node, ...]
    signs: tuple[str, ...]


class Setting:
    """What is known around a step: how the page uses its symbols, and what is assumed."""

    def __init__(self, equations: Sequence[Sequence[Node]], conditions: Sequence[Condition] = ()) -> None:
        equations = [*equations, *(each.sides for each in conditions)]
        self.usage = Usage((side for sides in equations for side in sides), (name for name, _ in VOCABULARY))
        self.conditions = conditions
        self.fixed: Mapping[Node, Term] = {}
        self.given: Sequence[Term] = ()
        self._equations = equations

    def scoped(self, tree: Node, reading: Reading | None = None) -> Node:
        return Scope(reading or Reading(), self.usage.is_function, self.usage.is_ever_alone).of(tree)

    def find_arrays(self) -> None:
        """To be called once all that is declared of the symbols has been added to `usage`."""
        for condition in (each for each in self.conditions if each.signs == (r"\succ",)):
            self.usage.arrays.add(self.usage.key(self.scoped(condition.sides[0])))
        self.usage.find_arrays([list(self._readable(sides)) for sides in self._equations])

    def _readable(self, sides: Iterable[Node]) -> Iterator[Node]:
        for side in sides:
            with suppress(Unreadable):
                yield self.scoped(side)


@dataclass(frozen=True)
class Question:
    """Are two parsed sides equal? Or `proportional` in the `variables`, or in any if none is named?"""

    setting: Setting
    left: Node
    right: Node
    proportional: bool = False
    variables: tuple[Node, ...] = ()
    unfold: Unfold = lambda left, right, _: (left, right)


class Interpretation:
    """Raises `Unreadable` if the question makes no sense under the reading."""

    def __init__(self, question: Question, reading: Reading, like: Interpretation | None = None) -> None:
        """With a step that it is `like`, the sizes need not be worked out again."""
        self.question, self.reading, setting = question, reading, question.setting
        sides = (setting.scoped(side, reading) for side in (question.left, question.right))
        self.trees = question.unfold(next(sides), next(sides), reading)
        self._up_to_a_constant = any(map(_is_constant, (p for tree in self.trees for p in tree.walk())))
        trees = [_without_constants(tree) for tree in self.trees]
        self.meaning = meaning = Meaning(self._usage(trees), VOCABULARY, reading)
        meaning.fixed = setting.fixed
        if like:
            meaning.sizes.joined, meaning.integers = (
                dict(like.meaning.sizes.joined),
                set(like.meaning.integers),
            )
        symbols = {each for tree in trees for each in symbols_in(tree)}
        heads = set(map(head_of, symbols))
        conditions = [each for each in setting.conditions if any(side.letters & heads for side in each.sides)]

        def read() -> list[Term]:
            terms = meaning.sizes.alike([meaning.term(tree) for tree in trees])
            return [*terms, *(term for each in conditions for term in self._stated(each))]

        self.lhs, self.rhs, *stated = meaning.settled(trees, read)
        self.stated = [*stated, *setting.given]
        if self._up_to_a_constant and self.lhs.sort.is_scalar and not question.proportional:
            self.lhs, self.rhs = exp(self.lhs), exp(self.rhs)
        self.in_ = self._variables() if question.proportional or self._up_to_a_constant else ()
        self.positive = self._positive()

    def _usage(self, trees: Sequence[Node]) -> Usage:
        usage = self.question.setting.usage
        if not any(usage.kind(each) != "scalar" for tree in trees for each in symbols_in(tree)):
            return usage
        if self.reading.choose("shapes", "", "vectors and matrices are told from this step alone"):
            usage = copy(usage)
            usage.arrays, usage.sizes = set(), {}
            usage.find_arrays([trees])
        return usage

    def _stated(self, condition: Condition) -> Iterator[Term]:
        sides = [self.meaning.term(self.question.setting.scoped(side)) for side in condition.sides]
        for (left, right), sign in zip(pairwise(sides), condition.signs, strict=True):
            if RELATIONS[sign] == ">" and left.sort.shape:
                yield is_positive_definite(self.meaning.sizes.square(left))
            else:
                yield relation(cast(Relation, RELATIONS[sign]), *self.meaning.sizes.alike([left, right]))

    def _variables(self) -> tuple[Symbol, ...]:
        made = {
            symbol: node
            for symbol, node in self.meaning.made.items()
            if symbol in self.lhs.free | self.rhs.free
        }
        made |= {term: node for node, term in self.meaning.fixed.items() if isinstance(term, Symbol)}
        named = self.question.variables
        if not named:
            shared = [n for s, n in made.items() if s in self.lhs.free & self.rhs.free and is_symbol(n)]
            if not shared:
                raise Unreadable("it is not said in what it is proportional")
            named = (
                shared[self.reading.choose("variable", *(f"the variable is {each}" for each in shared))],
            )

        def moves(node: Node) -> bool:
            members = (each.args[0] for each in symbols_in(node) if self.meaning.usage.is_member(each))
            letters = {_light(each) for each in (*symbols_in(node), *members)}
            return not letters.isdisjoint(map(_light, named))

        if not (found := tuple(symbol for symbol, node in made.items() if moves(node))):
            raise Unreadable(f"neither side holds {', '.join(map(str, named))}, in which it is proportional")
        return found

    def _positive(self) -> list[Term]:
        """Where nothing says otherwise, a number may be taken for positive, and Σ for a covariance."""
        if self.reading.choose("signs", "", ""):
            return []
        parts = [part for side in (self.lhs, self.rhs) for part in side.walk()]
        signed = {each for part in parts if part.op == "abs" for each in part.free}
        signed |= {each for term in self.stated if term.op != "==" for each in term.free}
        symbols = [each for each in free_symbols([self.lhs, self.rhs]) if each not in signed]
        symbols = [each for each in symbols if each not in self.meaning.fixed.values()]
        others = [
            each
            for each in symbols
            if (each.sort.gives or each.sort).shape and list(positivity(each))
            if stem(head_of(self.meaning.made[each])) not in _COVARIANCES
        ]
        if others and not self.reading.choose("definite", "", ""):
            symbols = [each for each in symbols if each not in others]
        return [condition for symbol in symbols for condition in positivity(symbol)]

    @property
    def is_transparent(self) -> bool:
        """Whether the terms say all that the sides do, so that a difference between them is one in fact."""
        imaginary = any(node.text == "i" for node in self.meaning.made.values())
        return not (self.meaning.opaque or self.meaning.finite or imaginary)

    @cached_property
    def agrees(self) -> bool | None:
        """At a glance. None if no point was found at which both sides have values."""
        return agree_at_a_glance(self.lhs, self.rhs, [*self.stated, *self.positive], self.in_)

    def claim(self, narrow: bool = True) -> Claim:
        """That the sides agree wherever both have values and, if `narrow`, the symbols are positive."""
        given = [*self.stated, *(self.positive if narrow else ())]
        needed = dict.fromkeys(each for side in (self.lhs, self.rhs) for each in to_have_a_value(side))
        known = assuming(*claim_of(self.lhs, self.rhs, given).given)
        for condition in needed:
            with suppress(OutOfWork, Unproved), budget(WORK_FOR_CONDITIONS):
                if known.holds(condition):
                    continue
            given.append(condition)
        return claim_of(self.lhs, self.rhs, given, self.in_)


def _light(symbol: Node) -> str:
    return symbol.tex.replace(r"\boldsymbol ", "")


def _is_constant(node: Node) -> bool:
    return head_of(node).lower() in (r"\mathrm{const}", r"\mathrm{constant}", r"\mathrm{定数}")


def _without_constants(tree: Node) -> Node:
    return number(0) if _is_constant(unbracketed(tree)) else tree.mapped(_without_constants)
