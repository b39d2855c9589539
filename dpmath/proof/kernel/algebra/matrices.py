"""The normal form of a matrix: a sum of words in letters that do not commute.

A stretch of a word that is 1 × 1 is a number. It leaves the word as a trace, which is kept in
the least of its rotations, so that xᵀΛx and tr(Λxxᵀ) are one atom.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from dpmath.proof.kernel.algebra.atoms import Atom, term_key
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE, Scalar
from dpmath.proof.terms import ONE, Number, Symbol, Term, add
from dpmath.proof.terms.clock import tick
from dpmath.proof.terms.constructors import identity, tr, zeros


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
        inner = self.atom.inner
        return inner.T if inner is not None and self.flipped else inner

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

    @cached_property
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
        return sorted(self.terms, key=lambda word: (len(word), len(word_key(word)), word))

    @cached_property
    def pivot(self) -> Word | None:
        """The simplest word whose coefficient is 1."""
        return next((word for word in self.words if self.terms[word] == SCALAR_ONE), None)

    @cached_property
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
def _reduced(word: Word) -> tuple[tuple[Word, Scalar], ...]:
    """The word with its numbers taken out and its inverses cancelled."""
    cuts = [place for place, letter in enumerate(word) if letter.shape[0] == ONE]
    if word and word[-1].shape[1] == ONE:
        cuts.append(len(word))
    for place in range(len(word) - 1):
        if (product := _cancelled(word[place], word[place + 1])) is not None:
            return _spliced(word[:place], product.terms.items(), word[place + 2 :])
    if len(cuts) > 1:
        start, stop = cuts[:2]
        return _spliced(word[:start], [((), _trace(word[start:stop], ONE))], word[stop:])
    return ((word, SCALAR_ONE),)


def _spliced(
    before: Word, middle: Iterable[tuple[Word, Scalar]], after: Word
) -> tuple[tuple[Word, Scalar], ...]:
    return tuple(
        (word, value * factor) for part, value in middle for word, factor in _reduced(before + part + after)
    )


def _cancelled(left: Letter, right: Letter) -> Matrix | None:
    """With W = (A + R)⁻¹, write WA as I − WR and AW as I − RW. When R is zero, that is I."""
    for inverse, other in ((left, right), (right, left)):
        whole = inverse.inverse_of
        if whole is None or whole.pivot != (other,):
            continue
        rest = whole - Matrix.of(other)
        if other.atom not in rest.key:  # or the rewriting would never end
            product = Matrix.of(inverse) @ rest if inverse is left else rest @ Matrix.of(inverse)
            return Matrix.identity(whole.shape[0]) - product
    return None


def _trace(word: Word, size: Term) -> Scalar:
    if not word:
        return Scalar.of(size.value if isinstance(size, Number) else Atom(size))
    if len(word) > 1 and _cancelled(word[-1], word[0]) is not None:
        return Matrix.of(word[-1], *word[:-1]).trace
    cuts = [turned for turned in rotations(word) if turned[0].shape[0] == ONE]
    if len(cuts) > 1:
        return Matrix.of(*cuts[0]).trace
    least = min(*rotations(word), *rotations(transposed(word)))
    return Scalar.of(Atom(tr(word_term(least)), least, f"trace({word_key(least)})"))
