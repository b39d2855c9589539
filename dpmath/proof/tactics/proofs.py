"""Derivations as their authors write them. A `Proof` is only a draft of an argument for the kernel."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from dpmath.proof.kernel import judgement
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.goals import Cases, Goal, Induction, Premise, Probe
from dpmath.proof.kernel.judgement import Gap
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.theorems import Theorem
from dpmath.proof.tactics.citations import By, Citation, Fact, Source, as_citations, rules_of
from dpmath.proof.tactics.hints import hints_for
from dpmath.proof.terms import INTEGER, Symbol, Term, TermLike, as_term, common_sort, condition
from dpmath.proof.terms.constructors import empty, join, open_block
from dpmath.proof.typeset import latex


@dataclass(frozen=True)
class Step:
    """A line, and how it follows from the one before: by =, or by ∝ in the variables `in_`."""

    term: Term
    why: str = ""
    by: tuple[Citation, ...] = ()
    in_: tuple[Symbol, ...] = ()

    def for_kernel(self) -> judgement.Step:
        return judgement.Step(self.term, rules_of(self.by), self.in_)


def backwards(start: Term, steps: Sequence[Step]) -> list[Step]:
    """The steps that lead back to `start` from where these end."""
    lines = [start, *(step.term for step in steps)]
    return [
        replace(step, term=line, why=step.why and f"Read upwards: {step.why[0].lower()}{step.why[1:]}")
        for step, line in reversed(list(zip(steps, lines, strict=False)))
    ]


def as_variables(in_: Term | Iterable[Term]) -> tuple[Symbol, ...]:
    variables = [as_term(each) for each in (in_ if isinstance(in_, Iterable) else [in_])]
    symbols = tuple(each for each in variables if isinstance(each, Symbol))
    if not symbols or len(symbols) < len(variables):
        raise TypeError(f"in_ must name the variables of a proportionality, as symbols, not {in_}")
    return symbols


class Proof:
    """A claim to be shown: by a chain of steps from its left side to its right, or case by case.

    The cases, their conditions and both ends of each chain are set by the kernel, never by the author.
    """

    def __init__(self, claim: Claim, title: str = "", hypotheses: tuple[Premise, ...] = ()) -> None:
        self.claim, self.title, self.hypotheses = claim, title, hypotheses
        self.steps: list[Step] = []
        self.notes: list[Step] = []
        self.split: Cases | Induction | Probe | None = None
        self.parts: tuple[Proof, ...] = ()
        self.block: Symbol | None = None

    @property
    def start(self) -> Term:
        return self.claim.lhs

    @property
    def goal(self) -> Term:
        return self.claim.rhs

    @property
    def given(self) -> tuple[Term, ...]:
        return self.claim.given

    @property
    def lines(self) -> list[Term]:
        return [self.start, *(step.term for step in self.steps)]

    @property
    def hypothesis(self) -> Fact:
        """The claim for the smaller case, with the symbols that no induction runs over free to change."""
        if not self.hypotheses:
            raise ValueError("Only the step of an induction has a hypothesis")
        return Fact("the induction hypothesis", self.hypotheses[-1])

    @property
    def cited(self) -> list[Source]:
        """The results that its steps and notes cite."""
        steps = (step for chain in self.chains() for step in (*chain.steps, *chain.notes))
        return [each.cites for step in steps for each in step.by if each.cites is not None]

    def chains(self) -> Iterator[Proof]:
        """The cases that are not split further, in order."""
        if not self.parts:
            yield self
        for part in self.parts:
            yield from part.chains()

    def step(self, term: TermLike, *, by: By = (), why: str = "") -> None:
        """The next line equals the last. Algebra needs no citing."""
        self._append(Step(as_term(term), why, as_citations(by)))

    def proportional(
        self, term: TermLike, *, in_: Symbol | Iterable[Symbol], by: By = (), why: str = ""
    ) -> None:
        """The next line is the last times something positive that is free of `in_`."""
        self._append(Step(as_term(term), why, as_citations(by), as_variables(in_)))

    def qed(self, *, by: By = (), why: str = "") -> None:
        """The last step, to the right side."""
        self._append(Step(self.goal, why, as_citations(by), self.claim.in_))

    def note(self, fact: Term, *, by: By) -> None:
        """Show a side condition that needs a citation, so that the steps may rely on it."""
        self.notes.append(Step(condition(fact), by=as_citations(by)))

    def _append(self, step: Step) -> None:
        if self.parts:
            raise ValueError("This proof was split: add steps to its cases")
        common_sort(self.start, step.term)
        self.steps.append(step)

    def cases(self, test: Term) -> tuple[Proof, ...]:
        """The case in which `test` holds, and the case in which it does not."""
        for part in self._split(Cases(condition(test))):
            part.title = self._titled(f"${latex(part.given[-1])}$")
        return self.parts

    def induction(self, var: Symbol, start: int = 0, block: Symbol | None = None) -> tuple[Proof, ...]:
        """The cases `start` and n + 1 of an integer, or empty, join and open of a partition."""
        how = Induction(var, start) if block is None else Induction(var, start, block)
        first, *later = self._split(how)
        counts = var.sort == INTEGER
        first.title = self._titled(f"${latex(var)} = {start if counts else latex(empty)}$")
        for part, value in zip(
            later, [var + 1] if counts else [join(var, how.block), open_block(var)], strict=True
        ):
            part.title = self._titled(f"from ${latex(var)}$ to ${latex(value)}$")
        later[0].block = None if counts else how.block
        return self.parts

    def probe(self, matrix: Symbol) -> Proof:
        """For an integral of vectors or matrices: the claim about its inner product with any `matrix`."""
        (part,) = self._split(Probe(matrix))
        part.title = f"{self.title}{', in' if self.title else 'In'} any direction ${latex(matrix)}$"
        return part

    def _titled(self, title: str) -> str:
        if self.title:
            return f"{self.title}, {title}"
        return f"The step {title}" if title.startswith("from") else f"The case {title}"

    def _split(self, how: Cases | Induction | Probe) -> tuple[Proof, ...]:
        if self.steps or self.parts or self.notes:
            raise ValueError("Split a proof once, before its first step")
        goals = how.goals(Goal(self.claim, self.hypotheses))
        self.split, self.parts = how, tuple(Proof(goal.claim, hypotheses=goal.premises) for goal in goals)
        return self.parts

    def for_kernel(self) -> tuple[judgement.Chain | judgement.Split, tuple[Theorem, ...]]:
        """The argument, and the theorems that it uses."""
        lemmas = tuple(dict.fromkeys(each.theorem for each in self.cited if each.theorem is not None))
        if self.split is not None:
            return judgement.Split(self.split, tuple(part.for_kernel()[0] for part in self.parts)), lemmas
        steps, notes = (tuple(map(Step.for_kernel, each)) for each in (self.steps, self.notes))
        return judgement.Chain(steps, notes, hints_for(self.lines, lambda: assuming(*self.given))), lemmas

    def theorem(self, name: str = "the claim") -> Theorem:
        return Theorem(name, self.claim, self.for_kernel)

    def gaps(self) -> Iterator[Gap]:
        """What the rules do not accept, taking as true what it cites and its own hypotheses."""
        argument, lemmas = self.for_kernel()
        premises = (*(Premise(lemma.claim) for lemma in lemmas), *self.hypotheses)
        return judgement.gaps(Goal(self.claim, premises), argument)


class Lemma:
    """An equation that a tactic proves on the way, and then cites like one of the results.

    One that is `known_as` something is too plain to be shown, and is cited by that name.
    """

    id = title = "a lemma"

    def __init__(self, proof: Proof, known_as: str = "") -> None:
        self.proof, self.theorem, self.known_as = proof, proof.theorem(self.id), known_as

    def at(self) -> Fact:
        return Fact(self.id, Premise(self.proof.claim), self)


Chain = Proof  # a case that is not split further
