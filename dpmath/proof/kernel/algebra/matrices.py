"""The normal form of a matrix: a sum of words in letters that do not commute.

A stretch of a word that is 1 × 1 is a number. It leaves the word as a trace, which is kept in
the least of its rotations, so that xᵀΛx and tr(Λxxᵀ) are one atom.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

from dpmath.proof.kernel.algebra.atoms import Atom, term_key
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE, Scalar
from dpmath.proof.kernel.caching import cached
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import ONE, Number, Symbol, Term, add
from dpmath.proof.terms.clock import tick
from dpmath.proof.terms.constructors import identity, tr, zeros

MOST_REWRITES = 40


class Letter(NamedTuple):
    atom: Atom
    symmetric: bool
    flipped: bool = False

    @property
    def T(self) -> Letter:
        return self if self.symmetric else self._replace(flipped=not self.flipped)

    @property
    def term(self) -> Term:
        return self.atom.term.T if self.flipped else self.atom.term

    @property
    def shape(self) -> tuple[Term, ...]:
        return self.atom.term.sort.shape[:: -1 if self.flipped else 1]

    @property
    def inverse_of(self) -> Matrix | None:
        """The matrix of which this letter is the inverse, if it is one."""
        inner = self.atom.inner if self.atom.kind == "inverse" else None
        return inner.T if inner is not None and self.flipped else inner

    @property
    def cancellations(self) -> list[tuple[Word, Matrix, Matrix]]:
        """For an inverse W, each (word, P, Q) such that word · W = P − Q · W."""
        return self.atom.cancellations[self.flipped] if self.atom.cancellations else []

    def depends_on(self, var: Symbol) -> bool:
        return var in self.atom.term.free


Word = tuple[Letter, ...]


class Matrix:
    """`terms` maps each word to its coefficient. The empty word is the identity."""

    def __init__(self, shape: tuple[Term, ...], terms: Iterable[tuple[Word, Scalar]] = ()) -> None:
        collected: dict[Word, Scalar] = {}
        for word, coefficient in terms:
            collected[word] = collected[word] + coefficient if word in collected else coefficient
        self.shape = shape
        self.terms = {word: coefficient for word, coefficient in collected.items() if coefficient}

    @staticmethod
    def of(*word: Letter) -> Matrix:
        return Matrix((word[0].shape[0], word[-1].shape[1]), _reduced(word))

    @staticmethod
    def identity(size: Term) -> Matrix:
        return Matrix((size, size), [((), SCALAR_ONE)])

    @cached
    def key(self) -> str:
        terms = sorted(f"{word_key(word)}({value.key})" for word, value in self.terms.items())
        return f"{','.join(map(term_key, self.shape))}:{'+'.join(terms)}"

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self.key == other.key

    def __add__(self, other: Matrix) -> Matrix:
        return Matrix(self.shape, [*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> Matrix:
        return self.scaled(-SCALAR_ONE)

    def __sub__(self, other: Matrix) -> Matrix:
        return self + -other

    def __matmul__(self, other: Matrix) -> Matrix:
        terms = []
        for left, p in self.terms.items():
            tick()
            for right, q in other.terms.items():
                terms += [(word, p * q * factor) for word, factor in _reduced(left + right)]
        return Matrix((self.shape[0], other.shape[1]), terms)

    def scaled(self, factor: Scalar) -> Matrix:
        return Matrix(self.shape, ((word, value * factor) for word, value in self.terms.items()))

    @property
    def T(self) -> Matrix:
        return Matrix(self.shape[::-1], ((transposed(word), value) for word, value in self.terms.items()))

    @property
    def trace(self) -> Scalar:
        return sum((value * _trace(word, self.shape[0]) for word, value in self.terms.items()), Scalar())

    @property
    def words(self) -> list[Word]:
        """The words, simplest first."""
        return sorted(
            self.terms, key=lambda word: (len(word), sum(each.atom.term.weight for each in word), word)
        )

    @cached
    def term(self) -> Term:
        summands = []
        for word in self.words:
            product, value = word_term(word) if word else identity(self.shape[0]), self.terms[word]
            summands.append(product if value == SCALAR_ONE else value.term * product)
        return add(*summands) if summands else zeros(*self.shape)


def word_key(word: Word) -> str:
    return "".join(f"[{letter.atom},{letter.symmetric:d}{letter.flipped:d}]" for letter in word)


def word_term(word: Word) -> Term:
    return reduce(operator.mul, (letter.term for letter in word))


def transposed(word: Word) -> Word:
    return tuple(letter.T for letter in reversed(word))


def rotations(word: Word) -> Iterator[Word]:
    return (word[start:] + word[:start] for start in range(len(word)))


@lru_cache(maxsize=1 << 14)
def _reduced(word: Word, rewrites: int = 0) -> tuple[tuple[Word, Scalar], ...]:
    """The word with its numbers taken out and its inverses cancelled."""
    if (shorter := _cancelled(word)) is not None:
        if rewrites > MOST_REWRITES:  # (A + B)⁻¹ and (2A + B)⁻¹ can trade an A for a B for ever
            raise Unproved("the algebra of", word_term(word), "does not come to an end")
        return _spliced((), shorter, (), rewrites + 1)
    cuts = [place for place, letter in enumerate(word) if letter.shape[0] == ONE]
    if word and word[-1].shape[1] == ONE:
        cuts.append(len(word))
    if len(cuts) > 1:
        start, stop = cuts[:2]
        return _spliced(word[:start], [((), _trace(word[start:stop], ONE, rewrites))], word[stop:], rewrites)
    return ((word, SCALAR_ONE),)


def _spliced(
    before: Word, middle: Iterable[tuple[Word, Scalar]], after: Word, rewrites: int
) -> tuple[tuple[Word, Scalar], ...]:
    tick()
    return tuple(
        (word, value * factor)
        for part, value in middle
        for word, factor in _reduced(before + part + after, rewrites)
    )


@lru_cache(maxsize=1 << 14)
def _cancelled(word: Word) -> list[tuple[Word, Scalar]] | None:
    """The word after one cancellation, to the left of some letter or to its right."""
    if (found := _cancelled_leftwards(word)) is not None:
        return found
    found = _cancelled_leftwards(transposed(word))
    return None if found is None else [(transposed(part), value) for part, value in found]


def _cancelled_leftwards(word: Word) -> list[tuple[Word, Scalar]] | None:
    for place in range(1, len(word)):
        left, letter, after = word[place - 1], word[place], word[place + 1 :]
        if left.atom.kind == letter.atom.kind == "columns" and left.flipped and not letter.flipped:
            if left.atom == letter.atom:
                return [(word[: place - 1] + after, SCALAR_ONE)]
            if all(value > 0 for value in (letter.atom.inner[0] - left.atom.inner[1]).terms.values()):
                return []  # the second run of columns starts after the first has ended
        for lead, plain, rest in letter.cancellations:
            if word[:place][-len(lead) :] == lead:
                before = word[: place - len(lead)]
                others = [((*before, *part, letter, *after), -value) for part, value in rest.terms.items()]
                return [*((before + part + after, value) for part, value in plain.terms.items()), *others]
    return None


def _trace(word: Word, size: Term, rewrites: int = 0) -> Scalar:
    if not word and size.op == "add":
        return sum((_trace((), part) for part in size.args), Scalar())
    if not word:
        return Scalar.of(size.value if isinstance(size, Number) else Atom(size))
    cuts = [turned for turned in rotations(word) if turned[0].shape[0] == ONE]
    cancelling = [turned for turned in rotations(word) if _cancelled(turned) is not None]
    if cancelling or len(cuts) > 1:
        turned = (cancelling or cuts)[0]
        parts = _reduced(turned, rewrites)
        return sum(
            (value * _trace(part, turned[0].shape[0], rewrites + 1) for part, value in parts), Scalar()
        )
    least = min(*rotations(word), *rotations(transposed(word)))
    return Scalar.of(Atom(tr(word_term(least)), "trace", least, word_key(least)))
