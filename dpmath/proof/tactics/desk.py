"""Working a formula out part by part, innermost first, with whichever tactic knows each part."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

from dpmath.proof.kernel.claims import Claim, free_symbols
from dpmath.proof.kernel.conditions import neighbourhoods
from dpmath.proof.kernel.context import OPEN, Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.judgement import with_hints
from dpmath.proof.kernel.logic import negation
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.tactics.citations import By, Fact, Source, as_citations
from dpmath.proof.tactics.hints import hints_for
from dpmath.proof.tactics.proofs import Lemma, Proof, Step
from dpmath.proof.tactics.tidying import rebound, tidy
from dpmath.proof.terms import Binder, Sort, Symbol, Term, TermLike, as_term
from dpmath.proof.terms.expectations import is_labelled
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
    _stuck: set[tuple[Context, Term]] = field(default_factory=set, repr=False)

    def fact(self, id: str, **values: TermLike) -> Fact:
        return self.library[id].at().at(**values)

    def within(self, ctx: Context) -> Desk:
        return replace(self, ctx=ctx)

    def noting(self, *lines: Term) -> Desk:
        """The desk that also knows the signs that are plain in these lines, as the kernel will."""
        return self.within(with_hints(self.ctx, hints_for(lines)))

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
        known = sorted(self.ctx.facts.stated, key=str)
        names: dict[Symbol, TermLike] = {}
        for opened in (each for each in free_symbols([lhs, rhs, *known]) if each.name == OPEN):
            names[opened] = self.fresh("lmhuvw", opened.sort, lhs, rhs, *map(as_term, names.values()))
        left, right, *given = (term.subs(names) for term in (lhs, rhs, *known))
        proof = Proof(Claim(left, right, tuple(given)))
        write(self.within(assuming(*given)), proof)
        lemma = Lemma(proof)
        if not lemma.theorem.holds:
            raise Unproved("the lemma", left, "=", right, "was not proved")
        return lemma.at().at(
            **{str(new.label[0]): old for old, new in names.items() if isinstance(new, Term)}
        )

    def work_out(self, term: Term) -> list[Step]:
        """Steps from the term for as long as some tactic knows a part of it."""
        steps: list[Step] = []
        lines = [term]
        for _ in range(MOST_ROUNDS):
            more = self.noting(lines[-1])._next_steps(lines[-1])
            if not more or more[-1].term in lines:
                break
            steps += [
                each
                for each, before in zip(more, [lines[-1], *(s.term for s in more)], strict=False)
                if each.term != before
            ]
            lines.append(more[-1].term)
        return steps

    def _next_steps(self, term: Term) -> list[Step] | None:
        if not term.args or (self.ctx, term) in self._stuck:
            return None
        with suppress(Unproved):
            for ctx, part, put_back in _parts(self.ctx, term):
                if steps := self.within(ctx)._next_steps(part):
                    with suppress(TypeError):  # such as a real number where an index must stand
                        return [replace(each, term=put_back(each.term)) for each in steps]
        for tactic in self.tactics:
            with suppress(Unproved):
                if steps := tactic(self, term):
                    return steps
        self._stuck.add((self.ctx, term))
        return None


def _parts(ctx: Context, term: Term) -> Iterator[tuple[Context, Term, Callable[[Term], Term]]]:
    """Each part with its context, and how to put another term in its place."""
    if isinstance(term, Binder):
        var, inner, body = neighbourhoods.enter(ctx, term)
        yield inner, body, lambda new: rebound(term, var, new)
        return
    for place, arg in enumerate(term.args):
        here = (
            ctx.assume((term.args[0], negation(term.args[0]))[place - 1])
            if term.op == "cases" and place
            else ctx
        )

        def put_back(new: Term, place: int = place) -> Term:
            if is_labelled(term) and not isinstance(new, Binder):
                return new
            return rebuild(term, (*term.args[:place], new, *term.args[place + 1 :]))

        yield here, arg, put_back
