"""Marking a reader's answer, in LaTeX, to an exercise that asks for a formula."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from dpmath.language import mark
from dpmath.proof.kernel.claims import Claim, free_symbols
from dpmath.proof.readers.tex.chains import chains_in
from dpmath.proof.readers.tex.spelling import tokens_of
from dpmath.proof.readers.tex.syntax import parse
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.terms import Binder, Symbol, Term
from dpmath.proof.verdict import Status, Verdict
from dpmath.reader.checking import TIMEOUT, verdict_on
from dpmath.reader.questions import Question
from dpmath.reader.strings import DELIMITERS, chains_of
from dpmath.reader.typed import question_about, verdict_on_question

# People type AF(a, n) for \mathrm{AF}(a, n), and a Japanese keyboard may give ＋ for +.
_BARE_NAME = re.compile(r"(?<![\\A-Za-z])(AF|Beta)(?=\s*(?:\\left)?\()")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_EQUALS = ("=", r"\propto")
_FUNCTIONS = {"apply", "gamma", "digamma", "factorial", "det"}


@dataclass(frozen=True)
class Mark:
    """What became of an answer.

    An ``"unfinished"`` one is equal to the expected answer, but still has the `parts` of the question that
    were to be worked out. A ``"foreign"`` one has symbols, its `parts`, that the question lacks. The
    `verdict` compares the expected answer, on the left, with what was read.
    """

    status: Literal["right", "unfinished", "wrong", "foreign", "undecided"]
    verdict: Verdict
    parts: tuple[Term, ...] = ()

    @property
    def read(self) -> Term:
        assert self.verdict.claim is not None
        return self.verdict.claim.rhs


def mark_answer(asked: Claim, text: str) -> Mark:
    """Mark `text` as a way to write the left side of a claim that holds, whose right side is expected.

    Raises `Unreadable` if it is no formula.

    >>> from dpmath.notation import Sum, k, n
    >>> asked = Claim.stating(Sum(k, 1, n, k), n * (n + 1) / 2)
    >>> [mark_answer(asked, each).status for each in (r"(n^2 + n)/2", r"n^2/2", r"\\sum_{j=0}^n j")]
    ['right', 'wrong', 'unfinished']
    """
    verdict = verdict_on_question(_question(asked, text), partial(verdict_on, timeout=TIMEOUT))
    # A repair would give the answer away.
    marked = Mark("undecided", replace(verdict, find_repair=None))
    if verdict.meets("checked"):
        parts = _left_to_do(asked, marked.read)
        return replace(marked, status="unfinished" if parts else "right", parts=parts)
    if foreign := tuple(each for each in free_symbols([marked.read]) if each not in asked.symbols):
        return replace(marked, status="foreign", parts=foreign)
    return replace(marked, status="wrong") if verdict.status == Status.REFUTED else marked


def _question(asked: Claim, text: str) -> Question:
    """Is the expected answer equal to the last side of the text? Names such as x̄ mean what they do there."""
    return question_about([asked.lhs, asked.rhs, _last_side(text)], asked.given, asked.in_ or None)


def _last_side(text: str) -> str:
    """What follows the last = of a formula. It is parsed here, since `check` words its errors for Python."""
    text = _BARE_NAME.sub(r"\\mathrm{\1}", DELIMITERS.sub("", text.translate(_FULL_WIDTH)))
    chains = chains_in(tokens_of(text, 0, {}))
    signs = [sign for chain in chains for sign in chain.signs]
    if len(chains) != 1 or not chains[0].sides[-1] or any(sign.text not in _EQUALS for sign in signs):
        raise Unreadable(mark("one formula is needed"))
    parse(chains[0].sides[-1])
    try:
        chains_of(side := text[signs[-1].end :] if signs else text)
    except Unreadable:
        raise Unreadable(mark(r"it is not LaTeX, which writes \alpha, \log x and x^{2}")) from None
    return side


def _left_to_do(asked: Claim, read: Term) -> tuple[Term, ...]:
    """The question itself, or else what the expected answer has got rid of: its sums, or its functions."""
    whole = _outline(asked.lhs)
    if any(_holds(_outline(part), whole) for part in read.walk()):
        return (read,)
    if gone := _binders(asked.lhs) - _binders(asked.rhs):
        left = gone & (_binders(read) - _binders(asked.rhs))
        return tuple(dict.fromkeys(part for part in read.walk() if part.op in left))
    calls = _calls(asked.lhs).keys() - _calls(asked.rhs).keys()
    return tuple(part for outline, part in _calls(read).items() if outline in calls)


def _binders(term: Term) -> Counter[str]:
    return Counter(part.op for part in term.walk() if isinstance(part, Binder))


def _calls(term: Term) -> dict[Hashable, Term]:
    return {_outline(part): part for part in term.walk() if part.op in _FUNCTIONS}


@dataclass(frozen=True)
class _Unordered:
    """The terms of a sum or the factors of a product, each with the number of times that it occurs."""

    op: str
    members: frozenset[tuple[Hashable, int]]


def _outline(term: Term, bound: tuple[Symbol, ...] = ()) -> Hashable:
    """What is left of a formula without the order of its terms and factors, or the names of its indices."""
    if term in bound:
        return bound.index(term)
    if isinstance(term, Binder):
        return term.op, _outline(term.domain, bound), _outline(term.body, (*bound, term.var))
    if term.op == "add" or (term.op in ("mul", "div") and term.sort.is_scalar and not _has_arrays(term)):
        members = Counter((sign, _outline(each, bound)) for sign, each in _members(term, term.op == "add"))
        return _Unordered("add" if term.op == "add" else "mul", frozenset(members.items()))
    return term.op, term.label, *(_outline(arg, bound) for arg in term.args)


def _has_arrays(term: Term) -> bool:
    return any(arg.sort.shape for arg in term.args)


def _members(term: Term, of_a_sum: bool, sign: int = 1) -> Iterator[tuple[int, Term]]:
    """The terms with their signs, or the factors with their powers of ±1."""
    signs = {"add": [1] * len(term.args), "neg": [-1]} if of_a_sum else {"mul": [1, 1], "div": [1, -1]}
    if term.op in signs and (of_a_sum or not _has_arrays(term)):
        for inner, arg in zip(signs[term.op], term.args, strict=True):
            yield from _members(arg, of_a_sum, sign * inner)
    else:
        yield sign, term


def _holds(outline: Hashable, part: Hashable) -> bool:
    if isinstance(outline, _Unordered) and isinstance(part, _Unordered) and outline.op == part.op:
        return Counter(dict(part.members)) <= Counter(dict(outline.members))
    return outline == part
