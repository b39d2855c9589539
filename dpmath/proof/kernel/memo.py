"""Answering each question once, though questions may lead back to themselves."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from dpmath.proof.kernel.budget import spend
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms.clock import tick

T = TypeVar("T")


class Memo:
    """The answers in one context.

    A question that is met again on the way to its own answer gets the safe `meanwhile`, or fails. What
    was found with the help of that is kept only until the circle closes, or later answers would depend on
    what was asked first.
    """

    def __init__(self, beside: Memo | None = None) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._open: dict[Hashable, int] = {}  # each question under way, with its place on the stack
        # For each question under way in any context, the outermost one whose `meanwhile` it has used.
        self._stack: list[int] = beside._stack if beside else []
        # The answers that were found so, each with the place of that outermost question.
        self._provisional: dict[tuple[Memo, Hashable], tuple[Any, int]] = (
            beside._provisional if beside else {}
        )

    def answer(self, question: Hashable, work_out: Callable[[], T], meanwhile: T | None = None) -> T:
        if question in self._answers:
            known = self._answers[question]
        elif question in self._open:
            known = Unproved("the conditions are circular") if meanwhile is None else meanwhile
            self._lean_on(self._open[question])
        elif (self, question) in self._provisional:
            known, place = self._provisional[self, question]
            self._lean_on(place)
        else:
            known = self._worked_out(question, work_out)
        if isinstance(known, Unproved):
            raise Unproved(*known.args)
        return known

    def _worked_out(self, question: Hashable, work_out: Callable[[], T]) -> T | Unproved:
        tick()
        spend(1)
        place = self._open[question] = len(self._stack)
        earlier = len(self._provisional)
        self._stack.append(place)
        try:
            found: T | Unproved = work_out()
        except Unproved as failure:
            found = failure
        finally:
            del self._open[question]
            outermost = self._stack.pop()
            within = [self._provisional.popitem() for _ in range(len(self._provisional) - earlier)]
        if outermost < place:
            self._lean_on(outermost)
            self._provisional.update({key: (value, outermost) for key, (value, _) in within})
            self._provisional[self, question] = found, outermost
        else:
            self._answers[question] = found
        return found

    def _lean_on(self, place: int) -> None:
        self._stack[-1] = min(self._stack[-1], place)
