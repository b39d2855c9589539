from typing import Any


class Unproved(Exception):
    """A rule does not apply, for the reason given. This refutes nothing.

    The parts are joined only when the reason is read, since most failures are caught unread.
    `about` holds a context and the terms at fault, from which a tactic can work out a better reason.
    `within` holds the binders round them.
    """

    def __init__(self, *parts: object, about: tuple[Any, ...] = (), within: tuple[Any, ...] = ()) -> None:
        super().__init__(*parts)
        self.about, self.within = about, within

    def __str__(self) -> str:
        return " ".join(map(str, self.args))


class Ambiguous(Unproved):
    """The claim can be read in two ways, so it should get no verdict from evaluation either."""
