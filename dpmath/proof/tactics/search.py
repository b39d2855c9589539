"""Looking for a proof in which no rule was named. The kernel judges whatever is found.

The search is bounded by counts, not by the clock, so the same claim gets the same verdict.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.equality import equal, proportional
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.ties import tied_to
from dpmath.proof.tactics import equations, induction, inverses, moves
from dpmath.proof.tactics.citations import Fact, Source
from dpmath.proof.tactics.desk import Desk, Tactic
from dpmath.proof.tactics.proofs import Proof, Step, backwards
from dpmath.proof.terms import Term

# Steps from one term to another, for a tactic that needs to see both.
Bridge = Callable[[Desk, Term, Term], list[Step] | None]


@dataclass(frozen=True)
class Search:
    """The tactics to try, the results that they may look up, and the facts to try blindly after them."""

    library: Mapping[str, Source]
    tactics: Sequence[Tactic]
    bridges: Sequence[Bridge]
    facts: Sequence[Fact]

    def desk(self, *given: Term) -> Desk:
        return Desk(assuming(*given), self.library, self.tactics)

    def attempts(self, claim: Claim) -> Iterator[Proof]:
        """Proofs that seem to work: by working both sides out, by a few moves, and by induction."""
        draft = Proof(claim)
        desk = self.desk(*claim.given)
        draft.notes = equations.notes(desk)
        desk = desk.within(desk.ctx.assume(*(note.term for note in draft.notes)))
        draft.notes += inverses.notes(desk, [claim.lhs, claim.rhs])
        for steps in self._chains(draft):
            proof = Proof(claim)
            proof.notes, proof.steps = draft.notes, steps
            yield proof
        yield from induction.attempts(claim, self._complete)

    def _complete(self, chain: Proof) -> bool:
        chain.steps = next(self._chains(chain), [])
        return bool(chain.steps)

    def _chains(self, chain: Proof) -> Iterator[list[Step]]:
        desk, in_ = self.desk(*chain.given), chain.claim.in_
        desk = desk.within(desk.ctx.assume(*(note.term for note in chain.notes)))
        desk = desk.noting(chain.start, chain.goal)
        facts = [*([chain.hypothesis] if chain.hypotheses else []), *self.facts]
        varying = tuple(tied_to(desk.ctx, in_))

        def by_algebra(desk: Desk, left: Term, right: Term) -> list[Step] | None:
            meet = proportional(desk.ctx, left, right, varying) if in_ else equal(desk.ctx, left, right)
            return [Step(right, in_=in_)] if meet else None

        if steps := by_algebra(desk, chain.start, chain.goal):
            yield steps
        forth, back = desk.work_out(chain.start), desk.work_out(chain.goal)
        by_moves = partial(moves.between, facts=facts, meet=by_algebra)
        by_inverses = partial(inverses.between, meet=by_algebra)
        bridges: list[Bridge] = [by_algebra, by_inverses, *(() if in_ else self.bridges), by_moves]
        for before, after in [(forth, back), ([], [])] if forth or back else [([], [])]:
            left, right = before[-1].term if before else chain.start, after[-1].term if after else chain.goal
            for bridge in bridges if before or after else bridges[1:]:
                with suppress(Unproved):
                    if between := bridge(desk.noting(left, right), left, right):
                        yield [*before, *(between if left != right else []), *backwards(chain.goal, after)]
