"""What a user gives as known, in LaTeX. Unlike what a page says in passing, it binds every reading."""

import re
from collections.abc import Iterable, Iterator

from dpmath.proof.readers.tex.chains import COMPARISONS, Chain, chains_in
from dpmath.proof.readers.tex.declarations import declare, symbol_in
from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.shorthand import spelt_out
from dpmath.proof.readers.tex.syntax import parse
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import Usage
from dpmath.reader.premises.laws import Law
from dpmath.reader.premises.search import Condition
from dpmath.reader.questions import Setting
from dpmath.reader.strings import DELIMITERS, chains_of

_DECLARING = ([r"\in"], [r"\sim"])


def conditions_in(text: str) -> Iterator[Condition]:
    """Those that compare values. Raises if the text holds anything but those and declarations."""
    for chain in _chains(text):
        signs = [sign.text.removeprefix(":") for sign in chain.signs]
        if signs and set(signs) <= COMPARISONS.keys():
            yield Condition(tuple(map(parse, chain.sides)), tuple(signs))
        elif signs not in _DECLARING or not declare(chain, Kinds(Usage((), ()))):
            raise Unreadable(
                f"{text!r} is no condition such as x > 0, p \\in [0, 1], n \\in \\mathbb{{N}}, A = A^T, "
                "A \\succ 0, A \\in \\mathbb{R}^{n \\times p} or X \\sim N(0, 1)"
            )


def take_as_given(texts: Iterable[str], setting: Setting) -> None:
    """Add the kinds and the distributions that the texts declare, before anything else is learnt."""
    for chain in (chain for text in texts for chain in _chains(text)):
        symbol = symbol_in(chain.sides[0])
        if declare(chain, setting.kinds) and symbol and chain.signs[0].text == r"\sim":
            if (law := setting.scoped(parse(chain.sides[1]))).op != "call":
                raise Unreadable(f"{law} is no distribution such as N(0, 1)")
            setting.laws.append(Law(symbol, law))
    setting.surely_arrays = set(setting.kinds.arrays)


def _chains(text: str) -> Iterator[Chain]:
    for chain in spelt_out(chains_of(re.sub(r"\sand\s(?![^{}]*\})", ", ", DELIMITERS.sub("", text)))):
        side = chain.sides[0]
        is_an_aside = not chain.signs and (side[0].text, side[-1].text) == ("(", ")")
        yield from spelt_out(chains_in(side[1:-1])) if is_an_aside else [chain]
