"""What the proofreader found, as data and as a compiler would print it."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from dpmath.proof import display
from dpmath.proofreader.documents import Document
from dpmath.proofreader.steps import Judgement

WIDTH, NOTE_WIDTH = 110, 88
_HEADINGS = {"refuted": "wrong", "undecided": "not decided", "unread": "not read"}


@dataclass(frozen=True)
class Finding:
    """One ``=`` or ``∝`` of a document.

    Attributes
    ----------
    file, cell, line, column
        Where the sign stands, counted from 1. `cell` is None outside a notebook.
    status
        A verdict's ``"proved"``, ``"checked"``, ``"refuted"`` or ``"undecided"``; ``"assumed"`` for a
        definition or a hypothesis; or ``"unread"``.
    continues
        Whether the sign continues a chain.
    reason
        Why it is not proved.
    read_as, conditions, reading
        The claim that was checked, its conditions, and how what it left open was read.
    counterexample
        For a refuted step, numbers to try by hand.
    slip, repair, slip_line
        The LaTeX that is wrong, what to write in its place, and the line on which it starts.
    excerpt
        That line, with the place marked under it.
    """

    file: str
    cell: int | None
    line: int
    column: int
    status: str
    continues: bool
    reason: str = ""
    read_as: str = ""
    conditions: str = ""
    reading: tuple[str, ...] = ()
    counterexample: str = ""
    slip: str | None = None
    repair: str | None = None
    slip_line: int | None = None
    excerpt: str = ""

    @classmethod
    def of(cls, judged: Judgement, document: Document) -> Finding:
        details: dict[str, Any] = {"reason": judged.reason}
        if judged.verdict is not None and (claim := judged.verdict.claim):
            details["read_as"], details["conditions"] = display.claim_text(claim)
            details["counterexample"] = display.counterexample_text(judged.verdict)
        if judged.read:
            details["reading"] = tuple(judged.read.reading.remarks)
        start, end = judged.edit[:2] if judged.edit else judged.sign[1:]
        if judged.edit and judged.status == "refuted":
            details |= {"slip": document.text[start:end], "repair": judged.edit.text}
            details["slip_line"] = document.place(start)[1]
        if judged.status in _HEADINGS:
            details["excerpt"] = _excerpt(document, start, end)
        return cls(
            document.name, *document.place(judged.sign.start), str(judged.status), judged.continues, **details
        )

    @property
    def place(self) -> str:
        return f"{self.file}{'' if self.cell is None else f', cell {self.cell}'}:{self.line}"

    def __str__(self) -> str:
        heading = f"{self.place}: {_HEADINGS.get(self.status, self.status)}"
        heading += f": {self.reason.rstrip('.')}" if self.reason else ""
        if self.status != "refuted":
            return _printable(heading)
        repair = f"write  {self.repair}  in place of  {self.slip}" if self.repair else f"delete  {self.slip}"
        notes = {
            "read as": self.read_as,
            "for": self.conditions,
            "with": "; ".join(self.reading),
            "try": self.counterexample,
            "repair": repair if self.slip else "",
        }
        lines = (_note(label, text) for label, text in notes.items() if text)
        return _printable("\n".join([heading, self.excerpt, *lines]))


@dataclass(frozen=True, repr=False)
class Report:
    """A `Finding` for every step. It is true if no step is wrong, which is not to say that all are right."""

    findings: tuple[Finding, ...]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __bool__(self) -> bool:
        return not self.wrong

    @property
    def wrong(self) -> list[Finding]:
        """The steps that are refuted."""
        return [each for each in self if each.status == "refuted"]

    def to_list(self) -> list[dict[str, Any]]:
        """The findings as ``dpmath check --json`` prints them."""
        return [asdict(each) for each in self]

    def summary(self) -> str:
        """How many steps held, are wrong, and were not decided."""
        if not self.findings:
            return "No = or ∝ was found in any formula. Formulas stand between $ signs or in an environment."
        counts = Counter(each.status for each in self)
        return (
            f"{len(self.findings)} step{'s' * (len(self.findings) > 1)}: {counts['refuted']} wrong, "
            f"{counts['proved'] + counts['checked']} held ({counts['proved']} proved), "
            f"{counts['undecided']} not decided, {counts['unread']} not read, {counts['assumed']} assumed."
        )

    def __repr__(self) -> str:
        open_steps = "\n".join(str(each) for each in self if each.status in ("undecided", "unread"))
        return "\n\n".join(filter(None, [open_steps, *map(str, self.wrong), self.summary()]))


def _note(label: str, text: str) -> str:
    start, words = f"  {label + ':':9}", " ".join(text.split())
    if label == "repair":  # it is there to be copied
        return start + words
    return textwrap.fill(words, NOTE_WIDTH, initial_indent=start, subsequent_indent=" " * len(start))


def _excerpt(document: Document, start: int, end: int) -> str:
    _, number, column = document.place(start)
    line = document.text[start - column + 1 :].partition("\n")[0].replace("\t", " ")
    skipped = max(0, min(column - WIDTH // 2, len(line) - WIDTH))
    shown = "…" * bool(skipped) + line[skipped : skipped + WIDTH] + "…" * (len(line) > skipped + WIDTH)
    before = column - 1 - skipped + bool(skipped)
    marks = " " * _width(shown[:before]) + "^" * max(1, _width(shown[before : before + end - start]))
    return f"{number:6} | {shown}\n{'':6} | {marks}"


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _printable(text: str) -> str:
    """A document's control characters must not reach a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
