"""How much there is to read, for someone who wants to believe `proved`."""

from pathlib import Path

TRUSTED = ("terms", "kernel")


def trusted_lines() -> dict[str, int]:
    """The lines in each trusted folder, with comments and blank lines."""
    return {
        folder: sum(
            len(path.read_bytes().splitlines()) for path in (Path(__file__).parent / folder).rglob("*.py")
        )
        for folder in TRUSTED
    }
