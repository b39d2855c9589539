"""Slips of the pen, found as a spelling checker would: a symbol met nowhere else, but like a familiar one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product

from dpmath.proof.readers.tex.nodes import BINDERS, Node, arguments_of, name
from dpmath.proof.readers.tex.usage import stem
from dpmath.proofreader.edits import Change
from dpmath.reader.premises.laws import density_in
from dpmath.reader.premises.pieces import is_unknown_call, outline, pieces

FEWEST_DENSITIES = 3  # with fewer, a step is likelier an assumption than a rule of probability
Key = tuple[str, frozenset[Node]]  # the sort of a word, and the word whatever the letters of its indices


class Glossary:
    """The symbols and unknown functions of a page, and in how many of its statements each stands."""

    def __init__(self, statements: Iterable[Sequence[Node]]) -> None:
        found = [{key: word for side in sides for key, word in _words(side).items()} for sides in statements]
        self._mentions = Counter(key for words in found for key in words)
        self._familiar = {
            key: word for words in found for key, word in words.items() if self._mentions[key] > 1
        }

    def misprints(self, side: Node, other: Node, is_written: bool) -> Iterator[tuple[Change, bool]]:
        """Each word of the side that the other lacks, changed to one that is nearly the same.

        With it comes whether the word is rare: it stands nowhere else on the page. If it is not, the step
        must be one that `is_written`, and the right word must be one that the side has lost.
        """
        here, there = _words(side), _words(other)
        strays = sorted((key for key in here if key not in there), key=self._mentions.__getitem__)
        rare = [key for key in strays if self._mentions[key] == 1]
        common = [key for key in strays if key not in rare and r"\hat" not in here[key].tex]  # no estimate
        lost = {key: word for key, word in there.items() if key not in here}
        shared = {key: word for key, word in there.items() if key in here}
        others = {key: word for key, word in self._familiar.items() if key not in there}
        for keys, meant in [(rare + common * is_written, lost), (rare, shared), (rare, others)]:
            for stray, (key, word) in product(keys, meant.items()):
                is_a_font = key[0] == "function" and stem(word.text) == stem(here[stray].text) != ""
                if (
                    key[0] == stray[0]
                    and not is_a_font
                    and _are_alike(here[stray], word, is_written and meant is not others)
                ):
                    places = {each.span: each for each in side.parts if each == here[stray] and each.span}
                    yield Change(list(places.values()), "#0", [word]), stray in rare


def turned_conditions(side: Node, other: Node) -> Iterator[Change]:
    """p(θ | y) for p(y | θ), in a step that is all densities."""
    densities = pieces(side) | pieces(other)
    calls = [part for part in (*side.parts, *other.parts) if part in densities and part.span]
    if len(calls) >= FEWEST_DENSITIES and all(map(density_in, densities)):
        for call in (each for each in side.parts if each in calls and each.args[1].text == "|"):
            yield Change([call], r"#0(#2 \mid #1)", [call.args[0], *arguments_of(call)])


def miscopied(side: Node, models: Iterable[Node]) -> Iterator[Change]:
    """Each letter or number in which the side departs from a line that it otherwise follows there."""
    own = _leaves(side)
    for model in map(_leaves, models):
        for kind, start, end, first, last in SequenceMatcher(None, own, model, autojunk=False).get_opcodes():
            if kind == "replace" and end - start == last - first == 1:
                yield Change([own[start]], "#0", [model[first]])


def _leaves(side: Node) -> list[Node]:
    return [part for part in side.parts if part.op in ("name", "number") and part.span]


def _words(side: Node) -> dict[Key, Node]:
    """Its symbols, those in a density's brackets too, and the names of its unknown functions."""
    calls = [part for part in side.parts if is_unknown_call(part)]
    bound = {name("i"), name("j"), *(part.args[0] for part in side.parts if part.op in BINDERS)}
    symbols = (each for each in side.symbols if each not in bound)
    words = [
        *((("symbol", outline(each)), each) for each in symbols if outline(each)),
        *((("function", frozenset([call.args[0]])), call.args[0]) for call in calls),
    ]
    return {key: word for key, word in reversed(words) if word.span}


def _are_alike(one: Node, other: Node, is_near: bool) -> bool:
    """Whether one letter, digit or accent is all that sets them apart. Lone letters must be near."""
    short, long = sorted(
        ([part.text for part in each.parts if not part.args] for each in (one, other)), key=len
    )
    if len(long) == 1:
        return is_near or stem(short[0]) == stem(long[0])
    if len(short) == len(long):
        return sum(old != new for old, new in zip(short, long, strict=True)) == 1
    return any(long[:at] + long[at + 1 :] == short for at in range(1, len(long)))
