"""Theorems. A claim is `proved` only if it is the claim of a theorem that `holds`."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from dpmath.proof.kernel.budget import OutOfWork, budget, is_limited
from dpmath.proof.kernel.caching import cached
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.goals import Goal, Premise
from dpmath.proof.kernel.judgement import Chain, Gap, Split, gaps
from dpmath.proof.terms.sealed import Sealed

MOST_WORK = 500_000  # far more than any result in the book takes


@dataclass(frozen=True, eq=False)
class Theorem(Sealed):
    """A claim, and a function that gives an argument for it and the lemmas that it uses. An axiom has none.

    The function is called late, when later theorems exist too. Using only earlier ones forbids a circle.
    """

    name: str
    claim: Claim
    argue: Callable[[], tuple[Chain | Split, tuple[Theorem, ...]]] | None
    place: int = field(default_factory=count().__next__, init=False)

    @cached
    def _argued(self) -> tuple[Chain | Split | None, tuple[Theorem, ...]]:
        argument, lemmas = self.argue() if self.argue else (None, ())
        for lemma in lemmas:
            if type(lemma) is not Theorem or lemma.place >= self.place:
                raise ValueError(f"{self.name} cites {lemma.name}, which is not declared before it")
        return argument, tuple(lemmas)

    @cached
    def gaps(self) -> tuple[Gap, ...]:
        """What the rules do not accept in its own argument."""
        argument, lemmas = self._argued
        goal = Goal(self.claim, tuple(Premise(lemma.claim) for lemma in lemmas))
        found = () if self.argue is None else gaps(goal, argument)  # type: ignore[arg-type]
        if is_limited():  # whoever set the limit hears that it was reached
            return tuple(found)
        with suppress(OutOfWork), budget(MOST_WORK):
            return tuple(found)
        return (Gap(None, Unproved("the rules gave up: take smaller steps, or state more conditions")),)

    @cached
    def holds(self) -> bool:
        """Whether the rules accept it, and all that it uses, given the `axioms`."""
        if self.gaps:
            return False
        with budget(math.inf):  # a lemma may or may not have been judged already, so it costs nothing
            return all(lemma.holds for lemma in self._argued[1])

    @cached
    def axioms(self) -> frozenset[Theorem]:
        """The axioms that it rests on."""
        return frozenset([] if self.argue else [self]).union(*(lemma.axioms for lemma in self._argued[1]))
