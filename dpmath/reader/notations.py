"""How the terms beside some LaTeX are printed, so that the LaTeX may use their symbols and functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from dpmath.proof.readers.tex.nodes import Node
from dpmath.proof.readers.tex.notation import Form, Notation, pattern_of
from dpmath.proof.readers.tex.templates import HOLES
from dpmath.proof.terms import INTEGER, PARTITION, Apply, Sort, Symbol, Term
from dpmath.proof.terms import constructors as build
from dpmath.proof.typeset.tex import TexPrinter
from dpmath.theory.laws import KL, Cov, E, Var, entropy

Template = tuple[str, Callable[[dict[int, Term]], Term], Sequence[Sort]]
_OF_A_PARTITION: list[tuple[str, Callable[..., Term]]] = [
    (r"#1 \oplus \text{new}", build.open_block),
    (r"#1 \oplus #2", build.join),
    ("n(#1)", build.items),
    ("c(#1)", build.blocks),
    ("n_{#2}(#1)", build.size),
]
_OTHERS: list[tuple[str, Callable[..., Term]]] = [
    (r"\mathbf{I}_{#1}", build.identity),
    (r"\varnothing", lambda: build.empty),
    (r"\gamma_{\mathrm{E}}", lambda: build.special("euler")),
    (r"\mathbb{E}_{#2}[#1]", E),
    (r"\operatorname{Var}_{#2}[#1]", Var),
    (r"\operatorname{Cov}_{#3}[#1, #2]", Cov),
    (r"\operatorname{KL}[#1 \| #2]", KL),
    (r"\mathrm{H}[#1]", entropy),
]


def notation_of(terms: Sequence[Term]) -> Notation:
    printer, notation = TexPrinter(terms), Notation()
    parts = list(dict.fromkeys(part for term in terms for part in term.walk()))
    sizes = (each for part in parts for each in sorted(part.sort.free, key=str))
    for symbol in dict.fromkeys(
        [*printer.names, *(each for each in parts if isinstance(each, Symbol)), *sizes]
    ):
        if node := pattern_of(printer.names.get(symbol) or printer.spell(symbol)):
            notation.symbols.setdefault(node, []).append(symbol)
            notation.free |= {node} if symbol in printer.names else set()
    for template, make, sorts in _templates(parts, printer):
        # A product, as xᵀ A x is, needs no name to be read.
        if (pattern := pattern_of(template)) and pattern not in HOLES and pattern.op != "mul":
            notation.forms.append(Form(pattern, make, sorts))
    notation.forms.sort(key=lambda form: -sum(part not in HOLES for part in form.pattern.parts))
    return notation


def values_in(notation: Notation) -> dict[Node, Term]:
    """What each name stands for on its own."""
    return {
        node: min(each, key=lambda symbol: bool(symbol.sort.takes))
        for node, each in notation.symbols.items()
        if node in notation.free
    }


def _templates(parts: Sequence[Term], printer: TexPrinter) -> Iterator[Template]:
    for part in parts:
        if isinstance(part, Apply):
            sorts = [each.sort for each in part.definition.params]
            for template in filter(None, [part.definition.short, part.definition.tex]):
                # In x^{(i)} the brackets hold an index, but round a longer formula they are read as brackets.
                for each in dict.fromkeys([template, re.sub(r"\^\{\((#\d)\)", r"^{\\{\1\\}", template)]):
                    yield each, partial(_filled, part.definition, part.args), sorts
        elif isinstance(part, Symbol) and "#" in (part.tex or ""):
            yield str(part.tex), partial(_in_order, part), part.sort.takes
    partitions = [part for part in parts if isinstance(part, Symbol) and part.sort == PARTITION]
    for template, make in _OF_A_PARTITION if any(part.sort == PARTITION for part in parts) else ():
        yield template, partial(_in_order, make), [PARTITION, INTEGER]
        if printer.one_partition and template.endswith("(#1)"):
            yield (
                template.removesuffix("(#1)"),
                partial(_in_order, partial(make, partitions[0])),
                [PARTITION, INTEGER],
            )
    yield from ((template, partial(_in_order, make), ()) for template, make in _OTHERS)


def _in_order(make: Callable[..., Term], values: dict[int, Term]) -> Term:
    return make(*(values[at] for at in sorted(values)))


def _filled(make: Callable[..., Term], shown: Sequence[Term], values: dict[int, Term]) -> Term:
    """The arguments that a template hides are as in the term."""
    return make(*(values.get(at, each) for at, each in enumerate(shown, 1)))
