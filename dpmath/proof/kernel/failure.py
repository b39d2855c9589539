class Unproved(Exception):
    """A rule does not apply, for the reason given. This refutes nothing.

    The parts are joined only when the reason is read, since most failures are caught unread.
    """

    def __str__(self) -> str:
        return " ".join(map(str, self.args))
