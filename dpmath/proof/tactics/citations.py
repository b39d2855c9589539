"""What an author writes after ``by=``, and the rule of the kernel that it stands for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol
from weakref import WeakKeyDictionary

from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.goals import Premise
from dpmath.proof.kernel.rules import (
    Instance,
    Linearity,
    Reverse,
    Rule,
    Scope,
    SingleOut,
    SplitAfter,
    Substitution,
    Swap,
    UnderIntegral,
    Unfold,
)
from dpmath.proof.kernel.theorems import Theorem
from dpmath.proof.tactics.matching import guess, may_match, written_out
from dpmath.proof.terms import REAL, Binder, Symbol, Term, TermLike, as_term
from dpmath.proof.terms.constructors import function_sort
from dpmath.proof.terms.definitions import Definition
from dpmath.proof.terms.expectations import unlabelled
from dpmath.proof.terms.substitution import substitute


class Source(Protocol):
    """A result, as far as a proof that cites it needs to know."""

    @property
    def id(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def theorem(self) -> Theorem | None: ...

    def at(self) -> Fact: ...


# Each defined function's place among the results, if it has one.
ENTRIES: WeakKeyDictionary[Definition, Source] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Move:
    """A rule that needs no premise. With no rule, it marks a step that is argued in words."""

    name: str
    rule: Rule | None
    cites: Source | None = None


@dataclass(frozen=True, eq=False)
class Fact:
    """An equation to rewrite by, from left to right.

    Symbols that `values` leaves open are read off the term, or else stand for themselves.
    """

    name: str
    premise: Premise
    cites: Source | None = None
    values: Mapping[Symbol, Term] = field(default_factory=dict)
    suggest: Callable[[Context, Binder], Mapping[str, Term]] | None = None  # one more guess, by name
    target: Term | None = None  # if set, the only term to rewrite, with nothing left to guess

    @property
    def rule(self) -> Rule:
        return Instance(self.name, self.premise, self._guesses)

    def at(self, **values: TermLike) -> Fact:
        """The instance in which the symbols of these names have these values."""
        symbols = {symbol.name: symbol for symbol in self._unknowns}
        if unknown := values.keys() - symbols.keys():
            raise ValueError(f"{self.name} has no symbol {min(unknown)} to set; it has {', '.join(symbols)}")
        return replace(self, values={**self.values, **{symbols[n]: as_term(v) for n, v in values.items()}})

    @property
    def _unknowns(self) -> list[Symbol]:
        return [symbol for symbol in self.premise.claim.symbols if symbol not in self.premise.fixed]

    def _guesses(self, ctx: Context, term: Term, scope: Scope) -> Iterator[Mapping[Symbol, Term]]:
        pattern = unlabelled(self.premise.claim.lhs)
        if self.target is not None:
            yield from [self.values] if term == self.target else []
        elif self.suggest and isinstance(term, Binder) and term.op == pattern.op:
            yield self.at(**self.suggest(ctx, term)).values
        elif may_match(pattern, term) or may_match(
            pattern := written_out(pattern), term := written_out(term)
        ):
            unknowns = self._unknowns
            stated = {symbol: substitute(self.values.get(symbol, symbol), scope) for symbol in unknowns}
            guessed = {s: v for s, v in guess(pattern, term, unknowns).items() if s not in self.values}
            for values in ({**stated, **guessed}, stated) if guessed else (stated,):
                yield {symbol: value for symbol, value in values.items() if symbol != value}


Citation = Move | Fact
Justification = Citation | Definition | Source
By = Justification | Sequence[Justification]


def as_citations(by: By) -> tuple[Citation, ...]:
    return tuple(map(_as_citation, by if isinstance(by, Sequence) and not isinstance(by, str) else [by]))


def _as_citation(cited: object) -> Citation:
    if isinstance(cited, Move | Fact):
        return cited
    if isinstance(cited, Definition):
        return move(Unfold(cited), ENTRIES.get(cited))
    if hasattr(cited, "theorem") and hasattr(cited, "at"):
        return cited.at()
    raise TypeError(
        f"A step may cite a result, a defined function or one of the checker's own moves, not {cited!r}"
    )


def rules_of(citations: Sequence[Citation]) -> tuple[Rule, ...]:
    return tuple(rule for each in citations if (rule := each.rule) is not None)


def move(rule: Rule, cites: Source | None = None) -> Move:
    return Move(rule.name, rule, cites)


def single_out(index: TermLike) -> Move:
    """Take the term at `index` out of a sum or product. What remains knows that it skips `index`."""
    return move(SingleOut(as_term(index)))


def split_after(index: TermLike) -> Move:
    """Cut a sum, series or product in two after the term at `index`, or an integral at that point."""
    return move(SplitAfter(as_term(index)))


def change_of_variable(old: Term, new: Term, lo: TermLike, hi: TermLike) -> Move:
    """Integrate from `lo` to `hi` by a new variable.

    `old` is the `Lambda` that gives the old variable from the new, and `new` is its inverse.
    """
    for each in (old, new):
        if not function_sort([REAL], REAL).accepts(each.sort):
            raise TypeError(f"A change of variable needs functions such as Lambda(u, 2 * u), not {each}")
    return move(Substitution(old, new, as_term(lo), as_term(hi)))


linearity, under_integral = move(Linearity()), move(UnderIntegral())
reverse, swap, argument = move(Reverse()), move(Swap()), Move("an argument in words", None)
