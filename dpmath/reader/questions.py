"""What is asked about two formulas in LaTeX, and what is known around them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.nodes import Node, is_symbol
from dpmath.proof.readers.tex.notation import Notation
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.scope import Scope
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import Usage, is_capital
from dpmath.proof.terms import Term
from dpmath.reader.premises.conventions import Conventions
from dpmath.reader.premises.laws import Law, as_a_density
from dpmath.reader.premises.pieces import without_copies
from dpmath.reader.premises.search import Condition, Premises
from dpmath.reader.vocabulary import VOCABULARY


class Setting:
    """How a page uses its symbols, and what is assumed. The sides of each equation are of one shape."""

    def __init__(self, equations: Sequence[Sequence[Node]], conditions: Sequence[Condition] = ()) -> None:
        self._equations = [*equations, *(each.sides for each in conditions)]
        self.usage = Usage(
            (side for sides in self._equations for side in sides), (name for name, _ in VOCABULARY)
        )
        self.kinds = Kinds(self.usage)
        self.habits: dict[Hashable, Any] = {}
        self.conditions = [Condition(tuple(map(self.scoped, each.sides)), each.signs) for each in conditions]
        self.fixed: Mapping[Node, Term] = {}
        self.notation = Notation()
        self.given: Sequence[Term] = ()
        self.laws: list[Law] = []
        self.surely_arrays: set[str] = set()  # the families that no reading may take for numbers
        self.declared_arrays: set[str] = set()  # by a page, which may use their letters for numbers too
        self.conventions = Conventions((), self.kinds)

    def adopt(self, notation: Notation) -> None:
        self.notation, self.usage.is_typeset = notation, True
        self.usage.moments = set()
        self.usage.declared_uses, self.usage.is_declared = notation.may_be_called, notation.symbols_named
        for node, symbols in notation.symbols.items():
            for sort in (each.sort for each in symbols):
                self.usage.families |= {node.text} if sort.takes else set()
                self.kinds.arrays |= {self.kinds.family(node)} if (sort.gives or sort).shape else set()

    def scoped(self, tree: Node, reading: Reading | None = None) -> Node:
        return Scope(reading or Reading(habits=self.habits), self.usage).of(tree)

    def multiplies_declared_matrices(self, trees: Sequence[Node]) -> bool:
        """If they were read as numbers, their order would no longer matter."""
        products = (part.args for part in Node("", *trees).parts if part.op == "mul")
        matrices = ({each for each in args if is_symbol(each) and is_capital(each)} for args in products)
        return any(
            sum(self.kinds.family(each) in self.declared_arrays for each in found) > 1 for found in matrices
        )

    def learn(self) -> None:
        """To be called once all that is declared of the symbols has been added to `kinds`."""
        for condition in (each for each in self.conditions if each.signs == (r"\succ",)):
            self.surely_arrays.add(self.kinds.family(condition.sides[0]))
        self.kinds.arrays |= self.surely_arrays
        equations = [list(self._readable(sides)) for sides in self._equations]
        self.kinds.learn(equations)
        self.conventions = Conventions(
            dict.fromkeys(side for sides in equations for side in sides), self.kinds
        )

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
    premises: Premises | None = None
    point: Node | None = None  # the θ of a chain about p(θ | y)
    is_a_logarithm: bool = False  # its chain starts with one
    drops_copies: bool = False  # only what differs between the sides is asked about

    def sides(self, reading: Reading) -> tuple[Node, Node]:
        left, right = (self.setting.scoped(tree, reading) for tree in (self.left, self.right))
        sides = as_a_density(left, self.point), as_a_density(right, self.point)
        return without_copies(*sides) if self.drops_copies else sides
