"""Finding the mathematics in a file, with its place. Markdown's parsers give no columns, so this scans."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dpmath.proof.readers.tex.chains import LAYOUTS

MOST_BYTES = 20_000_000  # a notebook holds its pictures too
MOST_INPUTS = 100
_INDENTED = r"(?:\n(?:[ \t]*(?=\n)|(?P={0})[ \t]+[^\n]*))*"
# The first alternative that fits wins, so code and comments hide what is in them. `m…` holds a formula.
_FORMULAS = [
    r"^[ \t]*(?P<fence>`{3,}|~{3,})[ \t]*(?:math|\{math\})[^\n]*\n"
    r"(?:[ \t]*:\w+:[^\n]*\n)*(?P<m1>.*?)(?P=fence)",
    r"^[ \t]*(?P<code>`{3,}|~{3,})(?!`)[ \t]*(?:\{(?:code|eval|raw|r\b|python)|[^{\s]|$).*?^[ \t]*(?P=code)",
    r"^(?P<indent>[ \t]*)\.\. math::(?:\n[ \t]+:\w+:[^\n]*)*(?P<m2>[^\n]*" + _INDENTED.format("indent") + ")",
    r"(?::math:|\{math\})`(?P<m3>[^`]+)`",
    r"\$`(?P<m4>[^`]+)`\$",
    r"\[tex:(?P<m5>(?:\\.|[^\]\\])*)\]",
    r"\$\$(?P<m6>.+?)\$\$",
    r"\\\\?\[(?P<m7>(?:(?!\n[ \t]*\n).)+?)\\\\?\]",
    r"\\\\?\((?P<m8>(?:(?!\n[ \t]*\n).)+?)\\\\?\)",
    rf"\\begin\{{(?P<layout>(?:{'|'.join(LAYOUTS.split())})\*?)\}}(?P<m9>.*?)\\end\{{(?P=layout)\}}",
    r"\\[$%\\]",
    r"\$(?P<m10>(?:\\.|[^$\\\n]|\n(?![ \t]*\n))+)\$(?!\d)",
]
_HIDDEN_IN_TEX = [r"%[^\n]*", r"\\begin\{(?P<raw>verbatim|lstlisting|comment)\}.*?\\end\{(?P=raw)\}"]
_HIDDEN_ELSEWHERE = [r"<!--.*?-->", r"`[^`\n]+`"]
_IN_TEX, _ELSEWHERE = (
    re.compile("|".join(_FORMULAS + hidden), re.DOTALL | re.MULTILINE)
    for hidden in (_HIDDEN_IN_TEX, _HIDDEN_ELSEWHERE)
)
_INPUT = re.compile(r"^[^%\n]*?\\(?:input|include|usepackage)\{([^{}]+)\}", re.MULTILINE)
_ASSUME = re.compile(r"dpmath:[ \t]*assume[ \t]+(.+?)[ \t]*(?:-->.*)?$", re.MULTILINE)


class UnreadableFile(ValueError):
    """A file that cannot be proofread at all."""


@dataclass(frozen=True)
class Document:
    """A text. A notebook's is that of its Markdown cells, and `cells` has the offset and number of each."""

    text: str
    name: str = "<text>"
    path: Path | None = None
    cells: tuple[tuple[int, int], ...] = ()

    @classmethod
    def at(cls, path: Path) -> Document:
        text = text_of(path)
        if path.suffix != ".ipynb":
            return cls(text, str(path), path)
        try:
            cells = enumerate(json.loads(text)["cells"], 1)
            sources = {place: "".join(c["source"]) for place, c in cells if c["cell_type"] == "markdown"}
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise UnreadableFile(f"{path} is not a Jupyter notebook: {error!r}") from None
        text, starts = "", []
        for place, source in sources.items():
            starts.append((len(text), place))
            text += source.replace("\r\n", "\n") + "\n\n"
        return cls(text, str(path), path, tuple(starts))

    def formulas(self) -> Iterator[tuple[int, str]]:
        """The offset and the LaTeX of each."""
        is_tex = self.name.endswith(".tex") or r"\begin{document}" in self.text
        for found in (_IN_TEX if is_tex else _ELSEWHERE).finditer(self.text):
            for group, source in found.groupdict().items():
                if source and group[0] == "m":
                    # Hatena escapes Markdown's own marks. A space for each backslash keeps the places.
                    yield (
                        found.start(group),
                        re.sub(r"\\([][_^])", r" \1", source) if group == "m5" else source,
                    )

    def assumptions(self) -> list[str]:
        return [found.strip("$ ") for found in _ASSUME.findall(self.text)]

    def inputs(self) -> list[str]:
        """The texts that it reads in, directly or not. Only files within its own folder are opened."""
        if self.path is None:
            return []
        folder, texts, seen = self.path.resolve().parent, [self.text], set[Path]()
        for text in texts:
            for wanted in _INPUT.findall(text):
                for path in ((folder / f"{wanted}{suffix}").resolve() for suffix in ("", ".tex", ".sty")):
                    if path.is_relative_to(folder) and path not in seen and path.is_file():
                        seen.add(path)
                        texts.append(text_of(path))
                if len(seen) > MOST_INPUTS:
                    raise UnreadableFile(f"{self.name} reads in more than {MOST_INPUTS} files")
        return texts[1:]

    def place(self, offset: int) -> tuple[int | None, int, int]:
        """The cell, if any, the line within it and the column, each counted from 1."""
        start, cell = max((each for each in self.cells if each[0] <= offset), default=(0, None))
        return cell, self.text.count("\n", start, offset) + 1, offset - self.text.rfind("\n", 0, offset)


def text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UnreadableFile(f"{path} is larger than {MOST_BYTES // 10**6} MB")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read: {error.strerror}") from None
    if "\0" in text:
        raise UnreadableFile(f"{path} is not UTF-8 text. Save it again with that encoding")
    return text
