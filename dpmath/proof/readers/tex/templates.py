"""LaTeX with holes, such as ``B_{#1}``: as a tree, and matched against other trees."""

from __future__ import annotations

import re
from collections.abc import Container

from dpmath.proof.readers.tex.chains import chains_in
from dpmath.proof.readers.tex.nodes import ACCENTS, Node, name, without_places
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.scope import Scope
from dpmath.proof.readers.tex.spelling import tokens_of
from dpmath.proof.readers.tex.syntax import parse
from dpmath.proof.readers.tex.usage import Usage, stem

# Letters that no formula of this package has.
HOLES = tuple(name(chr(ord("\N{CYRILLIC SMALL LETTER A}") + number)) for number in range(10))


def read(*texts: str, all_are_calls: bool = False) -> list[Node]:
    """The sides of formulas that are written in this package, with `HOLES` for #0, #1 and so on."""
    texts = tuple(re.sub(r"#(\d)", lambda found: HOLES[int(found[1])].text, text) for text in texts)
    trees = [
        parse(side) for text in texts for chain in chains_in(tokens_of(text, 0, {})) for side in chain.sides
    ]
    usage = Usage(trees, ["F", "M", "Pr", r"\Phi", r"\psi", r"\Gamma"])
    if all_are_calls:
        usage.declared_uses = lambda *_: (True, False)
    return [without_places(Scope(Reading(), usage).of(tree)) for tree in trees]


def matched(pattern: Node, node: Node, variables: Container[Node] = HOLES) -> dict[Node, Node] | None:
    """What stands for each variable of the pattern, if the node has its form."""
    values: dict[Node, Node] = {}

    def matches(one: Node, other: Node) -> bool:
        if one in variables:
            return values.setdefault(one, other) == other and other.op not in ("event", "list", "verbatim")
        if (one.op, len(one.args)) != (other.op, len(other.args)):
            return False
        if one.op == "name" and (letter := stem(one.text)) != one.text and name(letter) in HOLES:  # as in x̄
            return one.text.replace(letter, stem(other.text)) == other.text and matches(
                name(letter), name(stem(other.text))
            )
        return _texts_agree(one, other) and all(map(matches, one.args, other.args))

    return values if matches(pattern, node) else None


def _texts_agree(one: Node, other: Node) -> bool:
    if one.op == "list":
        return one.text.replace("|", ";") == other.text.replace("|", ";")
    if one.text == other.text:
        return True
    is_in_another_font = one.op == "name" and r"\math" in one.text and stem(one.text) == stem(other.text)
    return is_in_another_font and all((each in one.text) == (each in other.text) for each in ACCENTS)
