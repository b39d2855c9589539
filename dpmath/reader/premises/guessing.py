"""Which named density a formula is meant to be, by the way in which its variable stands in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol, name, number, unbracketed
from dpmath.proof.readers.tex.usage import stem
from dpmath.reader.premises.laws import Law, density_in, variable_of_density

MOST_MEMBERS = 2


def guessed_densities(call: Node, formula: Node) -> Iterator[Node]:
    """What a density such as p(x | θ), or a likelihood, may be, if the formula has it written out."""
    if (point := variable_of_density(call)) is not None:
        yield from _densities(point, formula, ())
    is_a_likelihood = density_in(call) or (call.op == "call" and stem(head_of(call.args[0])) == "L")
    folds = (part for part in formula.parts if part.op == "over" and part.text != r"\lim")
    for fold in islice(folds, int(bool(is_a_likelihood))):
        members = (each for each in fold.args[3].symbols if each.args[1:] == fold.args[:1])
        members = (each for each in members if each not in call.parts)
        for member in islice(dict.fromkeys(members), MOST_MEMBERS):
            for density in _densities(member, formula, fold.args[:3]):
                yield Node("over", *fold.args[:3], density, text=r"\prod")


def _densities(point: Node, formula: Node, counters: Sequence[Node]) -> Iterator[Node]:
    for family, *parameters in _laws(point, formula, counters):
        inside = (
            Node("list", *parameters, text="," * (len(parameters) - 1)) if parameters[1:] else parameters[0]
        )
        yield Law(point, Node("call", name(rf"\mathrm{{{family.text}}}"), inside)).at(point)


def _laws(point: Node, formula: Node, counters: Sequence[Node]) -> Iterator[tuple[Node, ...]]:
    def beside(nodes: Sequence[Node]) -> list[Node]:
        """The other symbols in them, σ² counting as one."""
        squares = {part.args[0]: part for node in nodes for part in node.parts if _is_a_square(part)}
        found = (each for node in nodes for each in node.symbols if each not in (*point.parts, *counters))
        return [squares.get(each, each) for each in dict.fromkeys(found) if each.text not in ("e", r"\pi")]

    powers = [part for part in formula.parts if part.op == "pow"]
    exponents = [each.args[1] for each in powers if each.args[0].text == "e"]
    exponents += [part.args[0] for part in formula.parts if part.op == "apply" and part.text == "exp"]
    inside = [each for each in exponents if point in each.parts]
    raised_to = [each.args[1] for each in powers if point in each.args[0].parts and each.args[1].letters]
    bases = [each.args[0] for each in powers if point in each.args[1].parts and each.args[0].text != "e"]
    squared = [
        part.args[0]
        for each in inside
        for part in each.parts
        if part.op == "pow" and part.args[1] == number(2) and point in part.args[0].parts
    ]
    transposed = (part.args[0] for each in inside for part in each.parts if part.op == "transpose")
    if (gaps := [*squared, *(each for each in transposed if point in each.parts)]) and not raised_to:
        gap, means = unbracketed(gaps[0]), beside(gaps[:1])
        scales = [each for each in beside(inside[:1]) if each not in means]
        if gap.op == "add" and len(gap.args) == 2 and gap.args[0] == point and gap.args[1].op == "neg":
            means = [gap.args[1].args[0]]
        if len(means) <= 1 and len(scales) <= 1 and (scales or squared):
            yield name("N"), *(means or [number(0)]), *(scales or [number(1)])
    elif inside and len(rates := beside(inside[:1])) == 1 and len(shapes := beside(raised_to[:1])) <= 1:
        yield from ((name(family), *shapes, *rates) for family in (["Gam", "IG"] if shapes else ["Exp"]))
    elif not inside and len(shapes := beside([each for each in raised_to if point not in each.parts])) == 2:
        yield name("Beta"), *shapes
    if len(chances := beside(bases)) == 1:
        trials = beside([each.args[1] for each in powers if point in each.args[1].parts])
        is_a_rate = any(chances[0] in each.parts for each in exponents)
        yield (
            (name("Poisson"), *chances)
            if is_a_rate
            else (name("Bin" if trials else "Bern"), *trials[:1], *chances)
        )


def _is_a_square(part: Node) -> bool:
    return part.op == "pow" and is_symbol(unbracketed(part.args[0])) and part.args[1] == number(2)
