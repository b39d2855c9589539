"""What the way in which a page uses its symbols says about them: functions, families, indices, variables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from dpmath.proof.readers.tex.dots import is_dots
from dpmath.proof.readers.tex.moments import moments_among, with_moments_bracketed
from dpmath.proof.readers.tex.nodes import NOTHING, Node, head_of, is_symbol

MOMENTS = {"E": "E", "Var": "Var", "var": "Var", "V": "Var", "Cov": "Cov", "cov": "Cov"}
DENSITIES = {"p", "P", "q", "Q", "Pr", "Prob", r"\pi"}  # p(x) and p(y) are two functions
_USUALLY_RANDOM = {*"xyz", r"\epsilon", r"\varepsilon"}
USUAL_FUNCTIONS = {*"fghFGH", r"\Phi"}
_OFTEN_FUNCTIONS = {*USUAL_FUNCTIONS, *"pPqQJLMl", r"\ell", r"\phi", r"\varphi", r"\sigma", r"\pi"}
_USUAL_VARIABLES = ("x", "t", "z", "u", "s", "y", "v", "w", r"\theta", r"\beta")


@lru_cache(maxsize=4096)
def stem(text: str) -> str:
    """The letter or word under any accents, fonts and primes."""
    words = re.findall(r"\\?[^\W_]+", re.sub(r"\\(?:bar|hat|tilde|dot|check|bm|math[a-z]+)\b", "", text))
    return words[0] if words else text


def is_capital(node: Node) -> bool:
    letter = stem(head_of(node.args[0] if node.op == "call" else node))
    return (len(letter) == 1 or letter.startswith("\\")) and letter.lstrip("\\")[:1].isupper()


def moment_of(node: Node) -> str | None:
    """ "E", "Var" or "Cov", if the node is one of those with no condition in it."""
    if node.op != "call":
        return "E" if node.op == "angle" or (node.op == "sub" and node.args[0].op == "angle") else None
    moment, inside = MOMENTS.get(stem(head_of(node.args[0]))), node.args[1]
    marks = inside.text if inside.op == "list" else ""
    is_plain = inside.op not in ("verbatim", "event") and marks in ("", "," * (moment == "Cov"))
    return moment if is_plain and r"\hat" not in head_of(node.args[0]) else None


def averaged_in(moment: Node) -> Sequence[Node]:
    inside = moment.args[1] if moment.op == "call" else moment.args[0] if moment.op == "sub" else moment
    return inside.args if inside.op in ("list", "angle") else [inside]


def averaged_symbols(*sides: Node) -> set[Node]:
    """Those that stand alone in a moment, as X does in Var(X)."""
    moments = (part for side in sides for part in side.parts if moment_of(part))
    return {each for moment in moments for each in averaged_in(moment) if is_symbol(each)}


def law_of(moment: Node) -> Sequence[Node]:
    """What stands in its subscript."""
    return moment.args[0].args[1:] if moment.op == "call" else moment.args[1:]


class Usage:
    """`functions` are the names that are known to be called."""

    def __init__(self, trees: Iterable[Node], functions: Iterable[str]) -> None:
        # A symbol that is only mentioned, as in "the function f", shows nothing of its use.
        parts = [part for tree in trees if len(tree.args) > 1 or len(tree.parts) > 2 for part in tree.parts]
        self.functions = {*functions, *MOMENTS} - {
            "V",
            "N",
            "B",
            r"\beta",
            "G",
            "W",
            "t",
            r"\phi",
            r"\varphi",
        }
        folds = [part for part in parts if part.op == "big" and part.text != r"\lim"]
        self.indices = {"i", "j"} | {fold.args[0].text for fold in folds}
        self.families = {head_of(part) for part in parts if part.op == "sub" and self._has_index(part)}
        dotted = (part for part in parts if _has_dots(part))
        self.families |= {head_of(each) for part in dotted for each in part.symbols if each.op == "sub"}
        ranges = Counter(fold.args for fold in folds if NOTHING not in fold.args and fold.args[1].op == "run")
        self.ranges = {index: (low, high) for (index, low, high), _ in reversed(ranges.most_common())}
        self.variables = {part.args[0] for part in parts if part.op in ("differential", "by") and part.args}
        # Where the page has x̄² too, a bar over x² is not meant for x alone.
        bars = Counter(part.args[1] for part in parts if part.op == "mean" and part.args[1:])
        self.powers_of_means = {each for each, count in bars.items() if parts.count(each) > count}
        self.alone: set[Node] = set()
        self.called: set[Node] = set()
        runs = [part for part in parts if part.op == "run"]
        self.moments = moments_among(runs)
        for items in (with_moments_bracketed(run.args, self.moments) for run in runs):
            for item, following in zip_longest(items, items[1:]):
                if following is None or (inside := _in_brackets(following)) is None:
                    self.alone.add(item.args[0] if item.op in ("pow", "transpose", "factorial") else item)
                elif inside.op in ("list", "event") or (_is_single(inside) and following.op == "bracket"):
                    self.called.add(item)
        self.transposes = {mark for run in runs for mark in _transposes_in(run.args)}
        # What terms beside the LaTeX settle: whether a name is called or has a value, and their symbols.
        self.declared_uses: Callable[[Node, Node], tuple[bool, bool]] = lambda *_: (False, False)
        self.is_declared: Callable[[Node], object] = lambda _: False
        self.is_typeset = False
        self.random: set[str] = set()
        self.integers: set[str] = set()

    def _has_index(self, symbol: Node) -> bool:
        return any(part.letters & self.indices for part in symbol.args[1:]) and not self.is_worded(symbol)

    @staticmethod
    def is_worded(symbol: Node) -> bool:
        """Whether its subscript spells a word, as in x_{new}."""
        letters = "".join(part.text for part in symbol.args[1:])
        is_word = len(letters) > 2 and letters.isalpha() and not set(letters) <= set("ijklmnst")
        return is_word or r"\math" in letters

    def is_surely_called(self, head: Node) -> bool:
        name = stem(head_of(head))
        return (name in self.functions or _is_a_word(name)) and head not in self.alone

    def is_only_called(self, head: Node, inside: Node) -> bool:
        """Nobody writes M(t) for M times t, unless M has a value of its own somewhere."""
        is_a_letter = _is_single(inside) and inside.args[0].op != "number"
        return is_a_letter and head in self.called and head not in self.alone

    def is_surely_a_value(self, head: Node, has_power: bool) -> bool:
        """As in Σ (x − μ) and λ² (a + b), unless the page plainly calls it elsewhere."""
        letter = stem(head_of(head))
        is_a_value = letter in (r"\Sigma", r"\Lambda") or (has_power and letter not in _OFTEN_FUNCTIONS)
        return is_a_value and head in self.alone and head not in self.called

    def is_likely_called(self, head: Node, has_power: bool, inside: Node, is_bare: bool) -> bool:
        """Whether head(inside) is likelier a call than a product. It `is_bare` if no power follows."""
        letter = stem(head_of(head))
        if head in self.called and (
            head not in self.alone or (is_bare and _is_single(inside) and not has_power)
        ):
            return True
        if has_power:
            return letter in USUAL_FUNCTIONS and letter.islower()
        if head in self.alone:
            is_usual = head in self.called and letter in USUAL_FUNCTIONS
            return is_usual or (_is_single(inside) and (letter in _OFTEN_FUNCTIONS or _is_a_word(letter)))
        return _is_single(inside) or letter in _OFTEN_FUNCTIONS or _is_a_word(letter)

    def looks_random(self, letter: str) -> bool:
        return letter.lower() in self.random | _USUALLY_RANDOM

    def is_member(self, symbol: Node) -> bool:
        is_indexed = symbol.op == "sub" and head_of(symbol) in self.families and not self.is_worded(symbol)
        return is_indexed and not any(part.op in ("verbatim", "event", "mark") for part in symbol.parts)

    def variable_of(self, formula: Node) -> Node | None:
        """The symbol in which it is most likely differentiated or integrated."""
        symbols = [
            each for each in formula.symbols if each in self.variables or each.text in _USUAL_VARIABLES
        ]
        order = [*_USUAL_VARIABLES, *(each.text for each in symbols)]
        return min(
            symbols, key=lambda each: (each not in self.variables, order.index(each.text)), default=None
        )


def unmarked(item: Node) -> tuple[Node, str]:
    """X′ or Xᵗ without its mark, and that mark."""
    if item.op == "prime":
        return item.args[0], "'"
    if item.op == "pow" and [part.text for part in item.args[1].parts] == ["", "t"]:
        return item.args[0], "t"
    text = head_of(item)
    if text.endswith("'") and not text.endswith("''") and stem(text) not in USUAL_FUNCTIONS:
        plain = Node("name", text=text[:-1], span=item.span)
        return (Node("sub", plain, *item.args[1:]) if item.args else plain), "'"
    return item, ""


def _transposes_in(items: Sequence[Node]) -> Iterator[str]:
    """The marks that are used as in X′X, xᵗAx and β′x."""
    for at, (plain, mark) in enumerate(map(unmarked, items[:-1])):
        later = items[at + 1 :]
        if mark and plain in later:
            between = Node("", plain, *later[: later.index(plain)])
            yield from [mark] * any(map(is_capital, between.symbols))
        elif mark and stem(head_of(plain)) == r"\beta" and stem(head_of(later[0])) in ("x", "X"):
            yield mark


def _has_dots(part: Node) -> bool:
    items = [cell for row in part.args for cell in row.args] if part.op == "matrix" else part.args
    return len(items) > 1 and part.op in ("add", "run", "list", "matrix") and any(map(is_dots, items))


def _in_brackets(item: Node) -> Node | None:
    if item.op in ("pow", "transpose"):
        return _in_brackets(item.args[0])
    return item.args[0] if item.op == "bracket" else None


def _is_a_word(name: str) -> bool:
    return len(name) > 1 and name[0] != "\\"


def _is_single(inside: Node) -> bool:
    return inside.op == "run" and len(inside.args) == 1 and inside.args[0].op in ("name", "sub", "number")
