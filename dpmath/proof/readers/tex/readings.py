"""What a writer leaves open, as named choices. The first option of each is the likeliest."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator, Mapping


class Reading:
    """One way through the choices. It learns which there are as they are put to it."""

    def __init__(self, taken: Mapping[Hashable, int] | None = None) -> None:
        self.taken = dict(taken or {})
        self.offered: dict[Hashable, int] = {}
        self.remarks: dict[str, None] = {}  # what a reader should be told of it, in order

    def choose(self, question: Hashable, *options: str) -> int:
        """The position of the option taken. Each is a remark on that option, or empty."""
        self.offered[question] = len(options)
        taken = min(self.taken.get(question, 0), len(options) - 1)
        self.remark(options[taken])
        return taken

    def remark(self, text: str) -> None:
        self.remarks.update({text: None} if text else {})


def readings(most: int) -> Iterator[Reading]:
    """Readings by the number of unlikely options that they take. Each must be used before the next."""
    queue, seen = deque([Reading()]), set[frozenset[tuple[Hashable, int]]]()
    for _ in range(most):
        if not queue:
            return
        yield (reading := queue.popleft())
        for question, count in reading.offered.items():
            for option in range(1, count) if question not in reading.taken else ():
                taken = {**reading.taken, question: option}
                if frozenset(taken.items()) not in seen:
                    seen.add(frozenset(taken.items()))
                    queue.append(Reading(taken))
