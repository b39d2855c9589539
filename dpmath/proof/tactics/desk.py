"""Working a formula out part by part, innermost first, with whichever tactic knows each part."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

from dpmath.proof.kernel.algebra.atoms import term_key
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.conditions import neighbourhoods
from dpmath.proof.kernel.context import OPEN, Context
from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.judgement import with_hints
from dpmath.proof.kernel.logic import negation
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.tactics.citations import By, Fact, Source, as_citations
from dpmath.proof.tactics.hints import hints_for
from dpmath.proof.tactics.proofs import Lemma, Proof, Step, backwards
from dpmath.proof.tactics.tidying import rebound, tidy
from dpmath.proof.terms import Binder, Sort, Symbol, Term, TermLike, as_term
from dpmath.proof.terms.expectations import is_labelled, unlabelled
from dpmath.proof.terms.substitution import rebuild

MOST_ROUNDS = 40

# Steps that take a term somewhere simpler. None, or `Unproved`, if the tactic does not know the term.
Tactic = Callable[["Desk", Term], list[Step] | None]


def step(term: TermLike, why: str, by: By = ()) -> Step:
    return Step(as_term(term), why, as_citations(by))


@dataclass(frozen=True)
class Desk:
    """What a tactic works with: the assumptions at its place, the results by id, and the other tactics."""

    ctx: Context
    library: Mapping[str, Source]
    tactics: Sequence[Tactic]
    names: Mapping[Symbol, Symbol] = field(default_factory=dict)  # what each opened variable was called
    solved: dict[tuple[Context, Term], tuple[Term, Fact] | None] = field(default_factory=dict, repr=False)
    refusals: list[Unproved] = field(default_factory=list, repr=False)  # why tactics that knew a term gave up

    def fact(self, id: str, **values: TermLike) -> Fact:
        return self.library[id].at().at(**values)

    def within(self, ctx: Context) -> Desk:
        return replace(self, ctx=ctx)

    def using(self, *tactics: Tactic) -> Desk:
        """The desk with these tactics and no others."""
        return replace(self, tactics=tactics, solved={})

    def noting(self, *lines: Term) -> Desk:
        """The desk that also knows the signs that are plain in these lines, as the kernel will."""
        return self.within(with_hints(self.ctx, hints_for(lines, lambda: self.ctx)))

    def tidy(self, term: TermLike) -> Term:
        return tidy(self.ctx, as_term(term))

    def fresh(self, names: str, sort: Sort, *beside: Term) -> Symbol:
        """A symbol with the first of these one-letter names that is not in use here or in the terms."""
        used = {
            part.name
            for term in (*beside, *self.ctx.facts.stated)
            for part in term.walk()
            if isinstance(part, Symbol)
        }
        choices = (f"{name}{suffix or ''}" for suffix in count() for name in names)
        return Symbol(next(name for name in choices if name not in used), sort)

    def lemma(self, lhs: Term, rhs: Term, write: Callable[[Desk, Proof], None]) -> Fact:
        """An equation that needs a proof of its own, such as an induction. `Unproved` if that is refused."""
        claim, names = self._as_a_claim(lhs, rhs)
        proof = Proof(claim)
        write(Desk(assuming(*claim.given), self.library, self.tactics), proof)
        return _cited(proof, names)

    def _as_a_claim(self, lhs: Term, rhs: Term) -> tuple[Claim, dict[Symbol, TermLike]]:
        """The equation under the assumptions that bear on it, with a name for each opened variable."""
        symbols, known = lhs.free | rhs.free, set[Term]()
        while more := {each for each in self.ctx.facts.stated - known if each.free & symbols}:
            known |= more
            symbols = symbols.union(*(each.free for each in more))
        given, names = sorted(known, key=term_key), dict[Symbol, TermLike]()
        for opened in sorted((each for each in symbols if each.name == OPEN), key=term_key):
            taken = {each.name for each in (*symbols, *names.values()) if isinstance(each, Symbol)}
            names[opened] = old = self.names.get(opened, opened)
            if old.name in taken | {OPEN}:
                names[opened] = self.fresh("lmhuvw", opened.sort, lhs, rhs, *map(as_term, names.values()))
        left, right, *conditions = (term.subs(names) for term in (lhs, rhs, *given))
        return Claim(left, right, tuple(conditions)), names

    def work_out(self, term: Term) -> list[Step]:
        """Steps from the term for as long as some tactic knows it or a part of it."""
        steps: list[Step] = []
        lines = [term]
        for _ in range(MOST_ROUNDS):
            desk, facts = self.noting(lines[-1]), list[Fact]()
            line = desk._with_parts_solved(unlabelled(lines[-1]), facts)
            if facts:
                more = [step(desk.noting(line).tidy(line), "", list(dict.fromkeys(facts)))]
            else:
                more = desk._by_a_tactic(unlabelled(lines[-1]))
            if not more or more[-1].term in lines:
                break
            steps += more
            lines.append(more[-1].term)
        return steps

    def join(self, left: Term, right: Term) -> list[Step] | None:
        """Steps from one term to the other, if working both out leaves only algebra to do."""
        forth, back = self.work_out(left), self.work_out(right)
        first, second = forth[-1].term if forth else left, back[-1].term if back else right
        if not (forth or back) or not equal(self.noting(first, second).ctx, first, second):
            return None
        return [*forth, *([Step(second)] if first != second else []), *backwards(right, back)]

    def _by_a_tactic(self, term: Term) -> list[Step]:
        for tactic in self.tactics:
            try:
                if steps := tactic(self, term):
                    return steps
            except Unproved as refusal:
                self.refusals.extend([refusal] if refusal.args else [])
        return []

    def _with_parts_solved(self, term: Term, facts: list[Fact]) -> Term:
        """The term with its innermost parts worked out, each by a lemma that is added to `facts`."""
        found = len(facts)
        try:
            if isinstance(term, Binder):
                var, inner, body = neighbourhoods.enter(self.ctx, term)
                inside = replace(self, ctx=inner, names={**self.names, var: term.var})
                body = inside._solved(body, facts)
                return rebound(term, var, body) if len(facts) > found else term
            places = [self.ctx] * len(term.args)
            if term.op == "cases":
                places[1:] = self.ctx.assume(term.args[0]), self.ctx.assume(negation(term.args[0]))
            pairs = zip(places, term.args, strict=True)
            return rebuild(term, tuple(self.within(ctx)._solved(arg, facts) for ctx, arg in pairs))
        except (TypeError, Unproved):  # such as a real number where an index must stand
            del facts[found:]
            return term

    def _solved(self, term: Term, facts: list[Fact]) -> Term:
        if not term.args or term.op == "lambda":
            return term
        found, part = len(facts), unlabelled(term)
        inside = self._with_parts_solved(part, facts)
        if len(facts) > found:
            return rebuild(term, (inside,)) if is_labelled(term) and isinstance(inside, Binder) else inside
        if (self.ctx, part) not in self.solved:
            self.solved[self.ctx, part] = None
            with suppress(Unproved):
                self.solved[self.ctx, part] = self._side_calculation(term, part)
        if (answer := self.solved[self.ctx, part]) is None:
            return term
        facts.append(answer[1])
        return answer[0]

    def _side_calculation(self, term: Term, part: Term) -> tuple[Term, Fact] | None:
        if not (steps := self._by_a_tactic(part)):
            return None
        claim, names = self._as_a_claim(term, term)
        proof = Proof(claim)
        if self.ctx.depth:  # its steps speak of opened variables, and must be found anew outside
            outside = Desk(assuming(*claim.given), self.library, self.tactics, refusals=self.refusals)
            proof.steps = outside.work_out(claim.lhs)
        else:
            proof.steps = [*steps, *self.work_out(steps[-1].term)]
        if not proof.steps:
            return None
        proof.claim = replace(claim, rhs=proof.lines[-1])
        back: dict[Symbol, TermLike] = {new: old for old, new in names.items() if isinstance(new, Symbol)}
        return proof.goal.subs(back), replace(_cited(proof, names), target=part)


def by_algebra(name: str, lhs: Term, rhs: Term, *given: Term) -> Fact:
    """An equation that algebra shows of plain symbols, to be cited at values that would hide it."""
    proof = Proof(Claim.stating(lhs, rhs, given))
    proof.qed()
    return Lemma(proof, known_as=name).at()


def _cited(proof: Proof, names: Mapping[Symbol, TermLike]) -> Fact:
    lemma = Lemma(proof)
    if not lemma.theorem.holds:
        raise Unproved("the lemma", proof.start, "=", proof.goal, "was not proved")
    return replace(lemma.at(), values={new: old for old, new in names.items() if isinstance(new, Symbol)})
