"""The small changes to a formula's source that undo the slips that people make."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def edits_of(side: Node, other: Node, source: str, may_drop: bool) -> Iterator[Edit]:
    """Likeliest first. A part that the other side has too was copied, and is left alone.

    Across a ∝ the writer `may_drop` a factor, so none is put back.
    """
    here, there = Counter(side.walk()), Counter(other.walk())
    copied = {
        part for part in there if len(part.args) > 1 and not is_symbol(part) and here[part] <= there[part]
    }
    parts = [part for part in _fresh(side, copied) if part.span]
    own = _spellings([side], source)
    symbols = _spellings([side, other], source)
    summands = [term for part in parts if part.op == "add" for term in part.args]
    divisors = [part.args[1] for each in (side, other) for part in each.walk() if part.op == "frac"]
    divisors = [each for part in divisors for each in (part.args if part.op == "mul" else [part])]
    over = {rf"\frac{{1}}{{{source[slice(*_span(each))]}}}": None for each in divisors if _is_small(each)}
    terms = [each.args[0] if each.op == "neg" else each for each in summands or [side]]
    spans = [term.span for term in terms if term.span]

    def times(*factors: str) -> Iterator[Edit]:
        return (Edit(*span, f"{factor} {source[slice(*span)]}") for factor in factors for span in spans)

    lost = [each for each in other.args if other.op == "mul" and each.span and each not in here]
    lost = [] if may_drop else lost
    yield from (
        Edit(*_span(side), f"{source[slice(*_span(each))]} {source[slice(*_span(side))]}")
        for each in lost
        if side.op == "mul"
    )
    yield from times("2", r"\frac{1}{2}")
    for part in parts:
        yield from _of_a_part(part, source)
    for part in filter(is_symbol, parts):
        # Writing y for every x is a substitution. It is a slip only if x or y also stands nearby.
        repeated = here[part] > 1
        others = [each for each in (symbols if repeated else own) if each != part]
        for symbol in sorted(others, key=lambda each: head_of(each) != head_of(part)):
            yield Edit(*_span(part), symbols[symbol])
    bound = {part.args[0] for part in here if part.op in ("over", "integral")}
    for stray in (each for each in own if here[each] > 1 and each not in there.keys() | bound):
        yield from (_everywhere(stray, own[symbol], side, source) for symbol in own if symbol in there)
    yield from times(*symbols.values(), *over)
    counts = {part.args[2] for each in (side, other) for part in each.walk() if part.op == "over"}
    for part, count in product(filter(is_symbol, parts), filter(counts.__contains__, symbols)):
        yield Edit(*_span(part), f"{source[slice(*_span(part))]}^{{{symbols[count]}}}")


def _of_a_part(part: Node, source: str) -> Iterator[Edit]:
    start, end = _span(part)
    texts = [source[slice(*arg.span)] if arg.span else "" for arg in part.args]
    if part.op == "neg":
        yield Edit(start, end, f"+ {texts[0]}")
    elif part.op == "number" and part.text.isdigit():
        value = int(part.text)
        yield from (Edit(start, end, str(each)) for each in (value + 1, value - 1, 2 * value) if each)
    elif part.op == "frac":
        yield Edit(start, end, rf"\frac{{{texts[1]}}}{{{texts[0]}}}")
    elif part.op in ("pow", "transpose"):
        yield Edit(start, end, texts[0])
    if part.op == "pow" and part.args[1].op in ("mul", "frac") and part.args[1].span:
        yield Edit(*part.args[1].span, f"-{texts[1]}")
    if part.op == "bracket" and part.args[0].op in ("mul", "frac") and part.args[0].span:
        yield Edit(*part.args[0].span, f"-{texts[0]}")
    if is_symbol(part) or part.op == "bracket":
        powers = ("^2", "^{-1}", r"^\top")
        yield from (Edit(start, end, source[start:end] + each) for each in powers)
    if part.op == "add" and all(term.span for term in part.args):
        for before, term in zip(part.args, part.args[1:], strict=False):
            gap, (first, last) = _span(before)[1], _span(term)
            if (plus := source.rfind("+", gap, first)) >= 0:
                yield Edit(plus, last, f"-{source[plus + 1 : last]}")
    if part.op == "mul":
        yield from (Edit(*_span(factor), "") for factor in part.args if _is_small(factor))
    if part.op == "bracket" and part.args[0].op == "add" and all(each.span for each in part.args[0].walk()):
        yield from _moved_bracket(part, source)


def _everywhere(symbol: Node, text: str, side: Node, source: str) -> Edit:
    spans = sorted({part.span for part in side.walk() if part == symbol and part.span})
    between = (source[before[1] : after[0]] for before, after in pairwise(spans))
    return Edit(spans[0][0], spans[-1][1], text + "".join(gap + text for gap in between))


def _moved_bracket(bracket: Node, source: str) -> Iterator[Edit]:
    """(a + b c) for (a + b) c."""
    last = bracket.args[0].args[-1]
    last = last.args[0] if last.op == "neg" else last
    (start, end), inner_end = _span(bracket), _span(last)[1]
    for before in last.args[:-1] if last.op == "mul" else ():
        cut = _span(before)[1]
        yield Edit(start, end, source[start:cut] + source[inner_end:end].strip() + source[cut:inner_end])


def _fresh(node: Node, copied: set[Node]) -> Iterator[Node]:
    if node not in copied:
        yield node
        for arg in () if is_symbol(node) else node.args[node.op in ("call", "over", "integral") :]:
            yield from _fresh(arg, copied)


def _spellings(sides: Sequence[Node], source: str) -> dict[Node, str]:
    found = (part for side in sides for part in _fresh(side, set()) if is_symbol(part) and part.span)
    return {part: source[slice(*_span(part))] for part in found}


def _is_small(factor: Node) -> bool:
    """Whether it could have been written, or left out, by accident."""
    base = factor.args[0] if factor.op == "pow" and len(factor.args[1].args) < 2 else factor
    return bool(factor.span) and (
        is_symbol(base) or base.op == "number" or (base.op == "frac" and not base.letters)
    )


def _span(node: Node) -> tuple[int, int]:
    assert node.span
    return node.span
