"""What the proofreader found about one step, as data and as a compiler would print it."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dpmath.language import mark, tr, translate
from dpmath.proof import display
from dpmath.proofreader.documents import Document
from dpmath.proofreader.judgements import Judgement

WIDTH, NOTE_WIDTH = 100, 88
HEADINGS = {
    "refuted": mark("wrong"),
    "proved": mark("proved"),
    "checked": mark("checked"),
    "undecided": mark("not decided"),
    "unread": mark("not read"),
    "assumed": mark("assumed"),
}
_DIFFERS = {"=": mark("the two sides are not equal"), "∝": mark("the two sides are not proportional")}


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
    marked, marked_at
        The source before, at and after the slip or whatever else the finding points to, and the line and
        column of that place.
    excerpt
        That source, with the place marked under it.
    left, sign, right, repaired
        The step in LaTeX with macros written out, and the side that has the slip as it is after the repair.
    span
        The offsets at which the right side starts and ends.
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
    marked: tuple[str, str, str] | None = None
    marked_at: tuple[int, int] | None = None
    excerpt: str = ""
    left: str = ""
    sign: str = "="
    right: str = ""
    repaired: str = ""
    span: tuple[int, int] = (0, 0)

    @classmethod
    def of(
        cls, judged: Judgement, document: Document, left: tuple[int, int], right: tuple[int, int]
    ) -> Finding:
        details: dict[str, Any] = {"reason": judged.reason, "span": right}
        details["sign"] = "∝" if judged.sign.text == r"\propto" else judged.sign.text
        for name, (start, end) in [("left", left), ("right", right)]:
            details[name] = document.written_out(document.text[start:end], start)
        if judged.verdict is not None and (claim := judged.verdict.claim):
            details["read_as"], details["conditions"] = display.claim_text(claim)
            details["counterexample"] = display.counterexample_text(judged.verdict)
        if judged.read:
            details["reading"] = tuple(judged.read.reading.remarks)
        start, end = judged.edit[:2] if judged.edit else judged.sign[1:]
        cell, line, column = document.place(judged.sign.start)
        if judged.edit and judged.status == "refuted":
            details["slip"] = document.escaped(document.text[start:end])
            details["repair"] = document.escaped(judged.edit.text)
            details["slip_line"] = document.place(start)[1]
            for first, last in (side for side in (left, right) if side[0] <= start and end <= side[1]):
                mended = f"{document.text[first:start]} {judged.edit.text} {document.text[end:last]}"
                details["repaired"] = document.written_out(mended, first)
        if judged.status in ("refuted", "undecided", "unread"):
            details["marked"] = _marked(document, start, end)
            details["excerpt"] = _excerpt(details["marked"], document.place(start)[1])
            if document.place(start)[0] == cell:
                details["marked_at"] = document.place(start)[1:]
        return cls(document.name, cell, line, column, str(judged.status), judged.continues, **details)

    @property
    def place(self) -> str:
        """The file, line and column that the finding points to, as editors read them."""
        line, column = self.marked_at or (self.line, self.column)
        file = self.file if self.cell is None else tr("{file}, cell {cell}", file=self.file, cell=self.cell)
        return f"{file}:{line}:{column}"

    def cause(self) -> str:
        """The reason, in the reader's language."""
        plain = _DIFFERS.get(self.sign, "") if self.status == "refuted" else ""
        return translate(self.reason or plain).rstrip(".")

    def notes(self) -> dict[str, str]:
        """How the step was read and what to try, each under its label, in the reader's language."""
        is_elsewhere = self.slip_line not in (None, self.line)
        notes = {
            tr("step"): tr("the {sign} on line {line}", sign=self.sign, line=self.line) * is_elsewhere,
            tr("read as"): self.read_as,
            tr("for"): self.conditions,
            tr("with"): tr("; ").join(map(translate, self.reading)),
            tr("try"): self.counterexample,
        }
        return {label: " ".join(text.split()) for label, text in notes.items() if text}

    def advice(self, quoted: Callable[[str], str] = "`{}`".format) -> str:
        """The repair as a sentence, with each piece of LaTeX `quoted`. It is empty if there is none."""
        if self.repair is None:
            return ""
        slip, repair = (" ".join(each.split()) for each in (self.slip or "", self.repair))
        if not slip:
            return tr("insert {repair}", repair=quoted(repair))
        if not repair:
            return tr("delete {slip}", slip=quoted(slip))
        return tr("write {repair} in place of {slip}", repair=quoted(repair), slip=quoted(slip))

    def __str__(self) -> str:
        lines = [": ".join(filter(None, [self.place, translate(HEADINGS[self.status]), self.cause()]))]
        if self.status in ("refuted", "unread"):
            lines.append(self.excerpt)
        if self.status == "refuted":
            for label, text in self.notes().items():
                start = _label(label)
                indent = " " * _width(start)
                lines.append(textwrap.fill(text, NOTE_WIDTH, initial_indent=start, subsequent_indent=indent))
            if advice := self.advice():  # not wrapped, as it is there to be copied
                lines.append(_label(tr("repair")) + advice)
        return printable("\n".join(lines))


def printable(text: str) -> str:
    """A document's control characters must not reach a terminal, nor turn its text round."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", " ", text)


def _marked(document: Document, start: int, end: int) -> tuple[str, str, str]:
    """The lines from `start` to `end`, cut short where they run on far from the mark."""
    text, reach = document.written, 2 * WIDTH
    before = text[max(start - reach, 0) : start].rpartition("\n")[2].lstrip()
    inside, after = text[start:end], text[end : end + reach].partition("\n")[0].rstrip()
    room = max(WIDTH - len(inside.partition("\n")[0]), WIDTH // 2)
    kept = max(room // 2, room - len(after))
    before = before if len(before) <= kept else "…" + before[1 - kept :]
    kept = room - len(before)
    after = after if len(after) <= max(kept, 2) else after[: max(kept - 1, 0)] + "…"
    return before, inside, after


def _excerpt(marked: tuple[str, str, str], number: int) -> str:
    before, inside, after = (each.replace("\t", " ") for each in marked)
    parts, lines = inside.split("\n"), []
    for row, part in enumerate(parts):
        start, end = before * (row == 0), after * (row == len(parts) - 1)
        part = part.lstrip() if row else part
        lines.append(f"{number + row:6} | {start}{part}{end}")
        lines.append(f"{'':6} | {' ' * _width(start)}{'^' * max(1, _width(part))}")
    return "\n".join(lines)


def _label(word: str) -> str:
    return f"  {word}:" + " " * max(1, 8 - _width(word))


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text)
    return len(text) + wide - sum(bool(unicodedata.combining(each)) for each in text)
