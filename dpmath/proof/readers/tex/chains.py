"""A formula cut into chains, and each chain into sides, so that one bad side costs only its own steps."""

from dataclasses import dataclass, field
from itertools import takewhile
from unicodedata import east_asian_width

from dpmath.proof.readers.tex.tokens import PROSE, Token, is_letter

STEPS = {"=", ":=", r"\propto"}
COMPARISONS = {"=": "==", "<": "<", ">": ">", r"\leq": "<=", r"\geq": ">=", r"\neq": "!=", r"\succ": ">"}
RELATIONS = {*STEPS, *COMPARISONS, r"\in", r"\notin", r"\approx", r"\sim", r"\to", r"\subset"}
OPENERS = {"(", "[", "{", r"\{", r"\langle", r"\lvert", r"\lfloor", r"\lceil"}
CLOSERS = {")", "]", "}", r"\}", r"\rangle", r"\rvert", r"\rfloor", r"\rceil"}
LAYOUTS = "equation align aligned alignat flalign split eqnarray gather gathered multline displaymath math"
_LAYOUT = {f"\\{end}{{{name}}}" for name in LAYOUTS.split() for end in ("begin", "end")}
_BETWEEN = {",", ";", ":", PROSE, r"\quad", r"\Rightarrow", r"\forall", r"\land", r"\lor", r"\because"}
_JOINING = RELATIONS | {"+", "-", r"\cdot", "/"}
_ROW = "\\\\"


@dataclass
class Chain:
    """One sign stands between each two sides. The first side is empty if the chain continues another."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    is_implied: bool = False  # a ⇒ stands before it


def chains_in(tokens: list[Token]) -> list[Chain]:
    items = _items([token for token in tokens if token.text not in _LAYOUT])
    heads = [item[0].text for item in items]
    items = [
        [item[0]._replace(text=";")] if _parts_two_equations(heads, at) else item
        for at, item in enumerate(items)
        if not _is_in_the_margin(heads, at)
    ]
    items = [item for item in items if item[0].text != "&"]
    heads = [item[0].text for item in items]
    chains = [chain := Chain()]
    leading = chain  # the one that a row which starts with a sign goes on from
    for at, item in enumerate(items):
        if heads[at] in RELATIONS:
            is_after_words = heads[max(at - 2, 0) : at] == [PROSE, _ROW] and len(leading.signs) == 1
            chain = leading if at and heads[at - 1] == _ROW and not is_after_words else chain
            if chain.signs and not chain.sides[-1]:  # some repeat the last sign of a row on the next
                del chain.signs[-1], chain.sides[-1]
            chain.signs.append(item[0])
            chain.sides.append([])
        elif _labels_a_sign(heads, at) or _labels_a_sign(heads, at - 1):
            continue
        elif (
            chain.sides == [[]]
            and _is_in_cjk(list(heads[at]))
            and any(map(is_letter, heads[at + 1 : at + 2]))
        ):
            continue  # a word that says what the symbol after it is
        elif heads[at] not in (_ROW, ".", *_BETWEEN) or _is_decimal_point(heads, at):
            chain.sides[-1] += item
        elif _ends_a_chain(heads, at):
            is_implied = heads[at] == r"\Rightarrow" or (chain.is_implied and chain.sides == [[]])
            chains.append(chain := Chain(is_implied=is_implied))
            leading = chain if heads[at] in (_ROW, r"\Rightarrow") or not leading.signs else leading
    for chain in chains:
        if len(chain.signs) > 1 and not chain.sides[-1]:
            del chain.signs[-1], chain.sides[-1]
    for chain in chains:
        chain.sides = [_without_remarks(side) for side in chain.sides]
    return [chain for chain in chains if chain.signs or chain.sides[0]]


def _without_remarks(side: list[Token]) -> list[Token]:
    """Without a closing "⋯ (1)" or "(∵ …)", or a sign that was left dangling."""
    *before, last = _items(side) or [[]]
    inside = [token.text for token in last[1:-1]]
    if before and inside and last[0].text == "(":
        if inside[0] == r"\because" or set(inside) == {PROSE} or _is_in_cjk(inside):
            return _without_remarks(side[: -len(last)])
        if before[-1][0].text == r"\dots" and (len(inside) < 3 or "".join(inside).replace(".", "").isdigit()):
            return side[: -len(last) - 1]
    is_dangling = before and last[0].text in ("+", r"\cdot") and before[-1][0].text not in ("^", "_")
    return side[:-1] if is_dangling else side


def _is_in_cjk(texts: list[str]) -> bool:
    """Such words are often typed with no \\text round them. One or two may be a name."""
    return sum(len(each) == 1 and east_asian_width(each) == "W" for each in texts) > 2


def _is_in_the_margin(heads: list[str], at: int) -> bool:
    """Whether it is a word in a last column of its own, which gives the reason for its row."""
    is_alone = at > 1 and heads[at - 1] == "&" and heads[at + 1 : at + 2] in ([], [_ROW])
    before = next((each for each in reversed(heads[:at]) if each != "&"), _ROW) if is_alone else _ROW
    return heads[at].startswith(r"\mathrm") and before not in (_ROW, *_JOINING)


def _parts_two_equations(heads: list[str], at: int) -> bool:
    """Whether it is the middle & of a &= b & c &= d."""
    if heads[at] != "&":
        return False
    cells = (takewhile(_ROW.__ne__, each) for each in (reversed(heads[:at]), heads[at + 1 :]))
    before, after = ([each for each in cell if each not in ("&", r"\quad")] for cell in cells)
    has_signs = all(RELATIONS.intersection(each) for each in (before, after))
    return has_signs and before[0] not in _JOINING and after[0] not in _JOINING - {"-"}


def _labels_a_sign(heads: list[str], at: int) -> bool:
    return at > 0 and heads[at] in ("^", "_") and heads[at - 1] in RELATIONS


def _is_decimal_point(heads: list[str], at: int) -> bool:
    return heads[at] == "." and 0 < at < len(heads) - 1 and (heads[at - 1] + heads[at + 1]).isdigit()


def _ends_a_chain(heads: list[str], at: int) -> bool:
    if heads[at] not in (_ROW, r"\quad"):
        return True
    blank = (_ROW, r"\quad")
    before = next((heads[place] for place in range(at - 1, -1, -1) if heads[place] not in blank), "")
    first = next((place for place in range(at, len(heads)) if heads[place] not in blank), len(heads))
    last = next((p for p in range(first, len(heads)) if heads[p] in (_ROW, *_BETWEEN)), len(heads))
    row = heads[first:last]
    if before in _JOINING or not row or row[0] in _JOINING - {"-"}:
        return False
    if RELATIONS.isdisjoint(row):  # more of the last side, unless it is a remark set apart from it
        return _ROW not in heads[at:first] and heads[at - 1] != _ROW and row[0] != "-"
    return True


def _items(tokens: list[Token]) -> list[list[Token]]:
    """Single tokens and whole bracketed groups. A bracket without a partner is a single token."""
    partners, opened = {}, list[int]()
    for at, token in enumerate(tokens):
        if token.text in OPENERS or token.text.startswith(r"\begin"):
            opened.append(at)
        elif opened and (token.text in CLOSERS or token.text.startswith(r"\end")):
            partners[opened.pop()] = at
    items, at = [], 0
    while at < len(tokens):
        end = partners.get(at, at) + 1
        item = tokens[at:end]
        if end - at > 1 and not any(token.text.startswith(r"\begin") for token in item):
            item = [token for token in item if token.text not in ("&", _ROW, r"\quad")]
        items.append(item)
        at = end
    return items
